//! What names stand for.

use super::board::is_cell_name;
use super::frame::{Act, Role};
use super::option::Setting;
use super::types::describe;
use super::{Checker, Global, node, prim};
use crate::Span;
use crate::builtins::Builtin;
use crate::syntax::{self, Word};
use crate::tree::{Expr, ExprKind, LocalId, Per, Prim, Target, Type, VarId};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Local(LocalId),
    Global(Global),
    Builtin(&'static Builtin),
    Cell,
    Unknown,
}

impl<'a> Checker<'a> {
    /// A local hides any name, and a declared name hides a built-in.
    pub(super) fn meaning(&self, name: &str) -> Meaning {
        if let Some(local) = self.frame.local(name) {
            Meaning::Local(local)
        } else if let Some(&(global, _)) = self.globals.get(name) {
            Meaning::Global(global)
        } else if let Some(builtin) = Builtin::named(name) {
            Meaning::Builtin(builtin)
        } else if is_cell_name(name)
            && (self.is_on_board(name) || !self.file.doubtful.contains(name))
        {
            Meaning::Cell
        } else {
            Meaning::Unknown
        }
    }

    pub(super) fn is_on_board(&self, name: &str) -> bool {
        self.info.board.as_ref().is_some_and(|board| board.cell_named(name).is_some())
    }

    /// The type of a declared name, if it is a value by itself.
    pub(super) fn global_type(&mut self, name: &str, span: Span) -> Option<Type> {
        match self.globals.get(name)?.0 {
            Global::Option(setting) => {
                Some(if let Setting::Int(_) = setting? { Type::Int } else { Type::Bool })
            }
            Global::Player(_) => Some(Type::Player),
            Global::Piece(_) => Some(Type::Piece),
            Global::Var(id) => {
                self.vars[id].as_ref().filter(|var| var.per == Per::Game).map(|var| var.ty.clone())
            }
            Global::Def(index) if self.declared_defs[index].0.parameters.as_ref()?.is_empty() => {
                self.summary(index, span)?.result.clone()
            }
            Global::Def(_) => None,
        }
    }

    /// Advice for a name that is used like the built-in that it hides.
    pub(super) fn unless_hiding(&self, name: &str, help: &str) -> String {
        if Builtin::named(name).is_none() || matches!(self.meaning(name), Meaning::Builtin(_)) {
            return help.into();
        }
        format!("your own `{name}` hides the built-in one; give yours another name")
    }

    /// A name by itself.
    pub(super) fn name(&mut self, name: &'a Word) -> Option<Expr> {
        let span = name.span;
        let (kind, ty) = match self.meaning(&name.text) {
            Meaning::Local(local) => {
                (ExprKind::Read(Target::Local(local)), self.read_local(local, name)?)
            }
            Meaning::Global(Global::Option(setting)) => match setting? {
                Setting::Int(n) => (ExprKind::Int(n), Type::Int),
                Setting::Bool(b) => (ExprKind::Bool(b), Type::Bool),
            },
            Meaning::Global(Global::Player(player)) => (ExprKind::Player(player), Type::Player),
            Meaning::Global(Global::Piece(kind)) => (ExprKind::Piece(kind), Type::Piece),
            Meaning::Global(Global::Var(var)) => {
                (ExprKind::Read(Target::Var(var)), self.read_var(var, Per::Game, name, span)?)
            }
            Meaning::Global(Global::Def(index)) => return self.call_def(index, name, &[], span),
            Meaning::Builtin(builtin) => return self.builtin(builtin, &[], span),
            Meaning::Cell => return self.named_cell(name),
            Meaning::Unknown => return self.unknown(name),
        };
        Some(node(kind, ty, span))
    }

    fn read_local(&mut self, local: LocalId, name: &Word) -> Option<Type> {
        let (ty, role) = self.frame.locals[local].clone();
        if local < self.frame.first_constant_local {
            let message = format!(
                "{} must be a constant, but `{}` can vary",
                self.frame.site.name(),
                name.text
            );
            return self.error(
                name.span,
                message,
                "use a number, an option or a `def` of those; `dir(dx, dy)` takes any numbers",
            );
        }
        if let Role::Parameter(position) = role {
            self.frame.parameters_read = self.frame.parameters_read.max(Some(position + 1));
        }
        ty
    }

    /// The type of a variable that is written as if it were `per`.
    fn read_var(&mut self, var: VarId, per: Per, name: &Word, span: Span) -> Option<Type> {
        self.act(Act::ReadsState, span, None)?;
        let (var, text) = (self.vars[var].as_ref()?, &name.text);
        let (has, help) = match var.per {
            _ if var.per == per => return Some(var.ty.clone()),
            Per::Game => (
                "one value for the whole game",
                format!("write just `{text}`, or declare it with `per player` or `per cell`"),
            ),
            Per::Player => {
                ("a value for each player", format!("write `my.{text}` or `their.{text}`"))
            }
            Per::Cell => ("a value for each cell", format!("name the cell: `{text}[c]`")),
        };
        self.error(span, format!("`{text}` has {has}"), help)
    }

    /// `my.name` or `their.name`.
    pub(super) fn owned(&mut self, mine: bool, name: &'a Word, span: Span) -> Option<Expr> {
        // Only a piece or a variable fits here, so a local of another type hides neither.
        let local_piece = self
            .frame
            .local(&name.text)
            .is_some_and(|local| self.frame.locals[local].0 == Some(Type::Piece));
        let kind = match self.globals.get(name.text.as_str()) {
            Some(&(Global::Var(var), _)) if !local_piece => {
                let ty = self.read_var(var, Per::Player, name, span)?;
                return Some(node(
                    ExprKind::Read(if mine { Target::My(var) } else { Target::Their(var) }),
                    ty,
                    span,
                ));
            }
            Some(&(Global::Piece(kind), _)) if !local_piece => {
                if self.info.kinds[kind].neutral {
                    let message =
                        format!("nobody owns a neutral `{}`, so this has no cells", name.text);
                    self.report.warning(span, message, format!("write `pieces({})`", name.text));
                }
                Some(node(ExprKind::Piece(kind), Type::Piece, name.span))
            }
            None if matches!(self.meaning(&name.text), Meaning::Builtin(_)) => None,
            None if matches!(self.meaning(&name.text), Meaning::Unknown) => {
                let help = format!(
                    "add the line `var {0} per player = 0`, or for a kind of piece, `piece {0}`",
                    name.text
                );
                return self.unknown_or(name, &help);
            }
            _ => Some(self.name(name)?).filter(|value| value.ty == Type::Piece),
        };
        let Some(kind) = kind else {
            let message = format!("`{}` is neither a piece nor a variable `per player`", name.text);
            return self.error(name.span, message, "write `mine` or `theirs` for all of a player's pieces; a formula is mine as it stands, and theirs inside `opponent(...)`");
        };
        self.act(Act::ReadsState, span, None)?;
        Some(prim(
            if mine { Prim::MyPieces } else { Prim::TheirPieces },
            vec![kind],
            Type::Cells,
            span,
        ))
    }

    /// `name[cell]`.
    pub(super) fn index(
        &mut self,
        name: &'a Word,
        cell: &'a syntax::Expr,
        span: Span,
    ) -> Option<Expr> {
        let help = match self.meaning(&name.text) {
            Meaning::Global(Global::Var(var)) => {
                let ty = self.read_var(var, Per::Cell, name, span)?;
                let cell =
                    self.typed(cell, &Type::Cell, &format!("the place in `{}[ ]`", name.text))?;
                return Some(node(ExprKind::Read(Target::At(var, Box::new(cell))), ty, span));
            }
            Meaning::Unknown if name.text == "board" && !self.file.doubtful.contains("board") => {
                return self.error(span, "the board isn't indexed", "ask `c in empty`, `c in mine` or `kind_at(c)`, and change it with `put` and `remove`");
            }
            Meaning::Unknown => return self.unknown(name),
            Meaning::Builtin(builtin) if !builtin.signatures[0].parameters.is_empty() => {
                format!("write round brackets: `{}`", builtin.usage(&builtin.signatures[0]))
            }
            _ => "go through a list or a set with `for`, or look in it with `in`".into(),
        };
        self.error(
            span,
            format!("only a variable `per cell` takes `[ ]`, and `{}` isn't one", name.text),
            help,
        )
    }

    /// The statement that someone means by `cells = content`, if that is `empty` or a piece.
    fn change_to(&self, cells: &str, content: &str) -> Option<String> {
        match self.meaning(content) {
            Meaning::Global(Global::Piece(_)) => Some(format!("put({content}, {cells})")),
            Meaning::Builtin(_) if content == "empty" => Some(format!("remove({cells})")),
            _ => None,
        }
    }

    /// The left of an assignment, and its type. `value` serves only for advice.
    pub(super) fn target(
        &mut self,
        expr: &'a syntax::Expr,
        value: &syntax::Expr,
    ) -> Option<(Target, Type)> {
        if let syntax::ExprKind::Brackets(inner) = &expr.kind {
            return self.target(inner, value);
        }
        if let syntax::ExprKind::Name(name) = &expr.kind {
            let text = &name.text;
            let refusal = match self.meaning(text) {
                Meaning::Local(local)
                    if let (Some(Type::Cell | Type::Cells), role) = self.frame.locals[local]
                        && role != Role::Var
                        && let syntax::ExprKind::Name(content) = &value.kind
                        && let Some(change) = self.change_to(text, &content.text) =>
                {
                    Some((
                        "it only names a place",
                        format!("to change the board, write `{change}`"),
                    ))
                }
                Meaning::Local(local) => match self.frame.locals[local].1 {
                    Role::Var => None,
                    Role::Let => {
                        Some(("it is fixed by `let`", "declare it with `var` instead".into()))
                    }
                    _ => Some((
                        "it is a parameter or a loop's member",
                        format!("make a copy that can change: `var copy = {text}`"),
                    )),
                },
                Meaning::Global(Global::Option(_)) => Some((
                    "it is an option",
                    format!("start a variable from it: `var left = {text}`"),
                )),
                Meaning::Global(Global::Def(_)) => {
                    Some(("it is a `def`", "declare it with `var` instead".into()))
                }
                _ => None,
            };
            if let Some((reason, help)) = refusal {
                return self.error(
                    expr.span,
                    format!("`{text}` can't change, because {reason}"),
                    help,
                );
            }
        }
        match self.value(expr)? {
            Expr { kind: ExprKind::Read(target), ty, .. } => {
                if !matches!(target, Target::Local(_)) {
                    self.act(Act::Changes, expr.span, None)?;
                }
                Some((target, ty))
            }
            Expr { ty, .. } => {
                let help = match ty {
                    Type::Cell | Type::Cells | Type::Piece => {
                        "change the board with `put`, `remove` and `carry`"
                    }
                    _ => "only a variable declared with `var` can",
                };
                self.error(
                    expr.span,
                    format!(
                        "this is {}, not a variable, so it can't be given a value",
                        describe(&ty)
                    ),
                    help,
                )
            }
        }
    }
}

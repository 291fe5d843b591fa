//! Formulas, procedures and `evaluate`: the bodies that return a value.

use std::rc::Rc;

use plyground_core::Player;

use super::frame::{Act, Acts, Frame, Role, Site};
use super::recursion::Node;
use super::types::{common, convert, describe, extent};
use super::{Checker, all, node, prim};
use crate::suggest::counted;
use crate::syntax::{self, Block, DefBody, Domain, Word};
use crate::tree::{Body, Def, DefId, Expr, ExprKind, Prim, Stmt, StmtKind, Type};
use crate::{Span, with_stack};

#[derive(Clone)]
pub(super) enum State {
    Unchecked,
    /// It served the board's size or `only`, and is checked again only if the game uses it: it
    /// may well name a hole.
    ServedBoard,
    /// With its position in [`Checker::def_path`].
    Checking(usize),
    Checked(Rc<Summary>),
}

/// What a caller needs to know of a `def`. What has a mistake is `None`.
pub(super) struct Summary {
    id: DefId,
    parameters: Option<Vec<Option<Type>>>,
    pub result: Option<Type>,
    acts: Acts,
    broken: bool,
}

impl<'a> Checker<'a> {
    /// Drops the checked `def`s, because the board that they saw has changed.
    pub(super) fn forget_defs(&mut self) {
        self.defs.clear();
        for state in &mut self.def_states {
            if matches!(state, State::Checked(_)) {
                *state = State::ServedBoard;
            }
        }
    }

    pub(super) fn remaining_defs(&mut self) {
        for index in 0..self.def_states.len() {
            if matches!(self.def_states[index], State::Unchecked) {
                self.summary(index, Span::default());
            }
        }
    }

    /// Checks a `def` if that is still to do. `used_at` is where recursion is reported.
    pub(super) fn summary(&mut self, index: usize, used_at: Span) -> Option<Rc<Summary>> {
        let (def, head) = self.declared_defs[index];
        let name = def.name.text.as_str();
        match &self.def_states[index] {
            State::Checked(summary) => return Some(summary.clone()),
            &State::Checking(position) => {
                let through = &self.def_path[position + 1..];
                let mut message = format!("recursion: `{name}` uses itself");
                if !through.is_empty() {
                    message += &format!(
                        ", through {}",
                        crate::suggest::listed(through.iter().copied(), "and")
                    );
                }
                return self.error(used_at, message, "a `def` can't do that; repeat with `while` or `for`, or spread with `flood` or `run`");
            }
            State::Unchecked | State::ServedBoard => {}
        }
        self.def_states[index] = State::Checking(self.def_path.len());
        self.def_path.push(name);
        let site =
            if matches!(def.body, DefBody::Formula(_)) { Site::Formula } else { Site::Procedure };
        let frame = Frame::new(site, Some(Node::Def(index)));
        let ((parameters, (stmts, result)), frame) =
            self.in_frame(frame, |c| (c.def_parameters(def), c.def_body(def, head)));
        self.def_path.pop();

        self.survey_type(def.name.span, result.as_ref());
        let broken = frame.broken || parameters.is_none() || result.is_none();
        let summary =
            Rc::new(Summary { id: self.defs.len(), parameters, result, acts: frame.acts, broken });
        self.defs.push(Def {
            name: name.into(),
            parameters: summary.parameters.as_ref().map_or(0, Vec::len),
            result: summary.result.clone().unwrap_or(Type::Nothing),
            body: frame.into_body(stmts, head),
        });
        self.def_states[index] = State::Checked(summary.clone());
        Some(summary)
    }

    fn def_parameters(&mut self, def: &'a syntax::Def) -> Option<Vec<Option<Type>>> {
        let mut types = Vec::new();
        for (position, syntax::Parameter { name, domain }) in
            def.parameters.as_ref()?.iter().enumerate()
        {
            let ty = match domain {
                Domain::Type(ty) => self.named_type(ty),
                _ => {
                    let help = format!(
                        "write `{0}: cell` or `{0}: int`, for example; only a move's parameters have choices",
                        name.text
                    );
                    self.error(
                        name.span,
                        format!("the parameter `{}` needs a type", name.text),
                        help,
                    )
                }
            };
            self.declare_local(name, ty.clone(), Role::Parameter(position));
            types.push(ty);
        }
        Some(types)
    }

    fn def_body(&mut self, def: &'a syntax::Def, head: Span) -> (Vec<Stmt>, Option<Type>) {
        match &def.body {
            DefBody::Procedure(block) => self.returning(block, &def.name.text, head, None),
            DefBody::Formula(value) => match self.value(value) {
                Some(value) => {
                    let (ty, span) = (value.ty.clone(), value.span);
                    (vec![Stmt { kind: StmtKind::Return(Some(value)), span }], Some(ty))
                }
                None => (Vec::new(), None),
            },
        }
    }

    pub(super) fn evaluate(&mut self, block: &'a Block, head: Span) -> Body {
        let frame = Frame::new(Site::Pure("`evaluate`"), None);
        let ((stmts, _), frame) =
            self.in_frame(frame, |c| c.returning(block, "evaluate", head, Some(Type::Int)));
        frame.into_body(stmts, head)
    }

    /// The statements of a body, and what it returns: a `wanted`, if that is given.
    fn returning(
        &mut self,
        block: &'a Block,
        name: &str,
        head: Span,
        wanted: Option<Type>,
    ) -> (Vec<Stmt>, Option<Type>) {
        let mut body = self.block(block);
        let returns = std::mem::take(&mut self.frame.returns);
        let first = returns.iter().find_map(|(ty, _)| ty.clone());
        let mut sound = returns.iter().all(|(ty, _)| ty.is_some());
        let mut result = wanted.clone().or(first).unwrap_or(Type::Nothing);
        for (ty, span) in returns {
            let Some(ty) = ty else { continue };
            if let Some(both) = common(&result, &ty) {
                result = both;
                continue;
            }
            sound = false;
            let (found, expected) = (describe(&ty), describe(&result));
            if wanted.is_some() {
                let help = "larger is better for the player to move: `return count(mine) - count(theirs)`, for example";
                self.complain(
                    span,
                    format!("`{name}` must return {expected}, but this returns {found}"),
                    help,
                );
            } else {
                self.complain(
                    span,
                    format!("`{name}` returns {found} here, but {expected} above"),
                    "every `return` must give the same type of value",
                );
            }
        }
        if !sound {
            return (body.stmts, None);
        }
        if result != Type::Nothing && !body.leaves {
            let message = format!("`{name}` can reach its end without returning a value");
            self.complain(head, message, "put a `return` with a value at the end");
        }
        if result == Type::Cells {
            return_sets(&mut body.stmts);
        }
        if result != Type::Nothing && self.frame.end_looks_reachable {
            let (values, depth) = extent(&result);
            if self.spend(values * depth * depth, head).is_none() {
                return (body.stmts, None);
            }
            let kind = StmtKind::Return(self.any_value(&result, head));
            body.stmts.push(Stmt { kind, span: head });
        }
        (body.stmts, Some(result))
    }

    /// Some value of a type, for a `return` that never runs.
    fn any_value(&self, ty: &Type, span: Span) -> Option<Expr> {
        let kind = match ty {
            Type::Int => ExprKind::Int(0),
            Type::Bool => ExprKind::Bool(false),
            Type::Cell => ExprKind::Cell(*self.info.board.as_ref()?.cells.first()?),
            Type::Cells => ExprKind::Cells(Vec::new()),
            Type::Dir => ExprKind::Dir(0, 0),
            Type::Piece => ExprKind::Piece(0),
            Type::Player => ExprKind::Player(Player::First),
            Type::List(member, length) => {
                ExprKind::List(vec![self.any_value(member, span)?; *length])
            }
            Type::Range => {
                return Some(prim(
                    Prim::Range,
                    vec![self.any_value(&Type::Int, span)?; 2],
                    Type::Range,
                    span,
                ));
            }
            Type::Nothing => return None,
        };
        Some(node(kind, ty.clone(), span))
    }

    pub(super) fn call_def(
        &mut self,
        index: usize,
        name: &Word,
        values: &'a [syntax::Expr],
        span: Span,
    ) -> Option<Expr> {
        let values = all(values.iter().map(|value| self.value(value)));
        let summary = self.summary(index, name.span)?;
        self.frame.broken |= summary.broken;
        self.calls.add(self.frame.caller, Node::Def(index));
        for act in Act::ALL {
            if summary.acts[act as usize].is_some() {
                self.act(act, span, Some(&name.text))?;
            }
        }
        let (values, types) = (values?, summary.parameters.as_ref()?);
        let (def, _) = self.declared_defs[index];
        let parameters = def.parameters.as_ref()?;
        if values.len() != types.len() {
            let names: Vec<_> =
                parameters.iter().take(20).map(|parameter| parameter.name.text.as_str()).collect();
            let usage = if names.is_empty() {
                name.text.clone()
            } else {
                format!("{}({})", name.text, names.join(", "))
            };
            let message = format!(
                "`{}` takes {}, but has {} here",
                name.text,
                counted(types.len(), "value"),
                values.len()
            );
            return self.error(span, message, format!("write `{usage}`"));
        }
        let mut converted = Vec::new();
        for ((value, ty), parameter) in values.into_iter().zip(types).zip(parameters) {
            converted.push(self.coerce(
                value,
                ty.as_ref()?,
                &format!("`{}` of `{}`", parameter.name.text, name.text),
            )?);
        }
        Some(node(ExprKind::Call(summary.id, converted), summary.result.clone()?, span))
    }
}

/// Converts each cell that is returned to a set.
fn return_sets(stmts: &mut [Stmt]) {
    for stmt in stmts {
        match &mut stmt.kind {
            StmtKind::Return(value) => {
                *value = value.take().map(|value| convert(value, &Type::Cells));
            }
            StmtKind::If(_, yes, no) => {
                with_stack(|| [yes, no].into_iter().for_each(|arm| return_sets(arm)))
            }
            StmtKind::For(_, _, body) | StmtKind::While(_, body) => return_sets(body),
            _ => {}
        }
    }
}

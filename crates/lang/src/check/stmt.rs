//! Blocks and statements.

use super::frame::{Role, Site};
use super::name::Meaning;
use super::operator::STRETCH;
use super::{Checker, Global, all, node};
use crate::Span;
use crate::builtins::Category;
use crate::syntax::{self, DefBody, Op, StmtKind as Syntax};
use crate::tree::{Expr, ExprKind, Stmt, StmtKind, Target, Type};

/// Checked statements.
#[derive(Default)]
pub(super) struct Block {
    pub stmts: Vec<Stmt>,
    /// Whether no path reaches their end.
    pub leaves: bool,
}

fn block_of(kinds: impl IntoIterator<Item = StmtKind>, span: Span) -> Vec<Stmt> {
    kinds.into_iter().map(|kind| Stmt { kind, span }).collect()
}

impl<'a> Checker<'a> {
    /// A statement with a mistake is left out, so the rest can still be checked.
    pub(super) fn block(&mut self, block: &'a syntax::Block) -> Block {
        self.in_scope(|c| {
            let (mut whole, mut warned) = (Block::default(), false);
            for stmt in &block.stmts {
                if whole.leaves && !warned && !matches!(stmt.kind, Syntax::Return(_)) {
                    warned = true;
                    c.report.warning(
                        stmt.span,
                        "this never runs",
                        "the statement before it always leaves; change their order, or remove this",
                    );
                }
                let returns = c.frame.returns.len();
                match c.level(stmt.span, |c| c.stmt(stmt)) {
                    Some(part) => {
                        whole.stmts.extend(part.stmts);
                        whole.leaves |= part.leaves;
                    }
                    // What it was meant to return, and on which paths, is anybody's guess.
                    None if c.frame.returns.len() > returns
                        || matches!(stmt.kind, Syntax::Broken | Syntax::Do(_)) =>
                    {
                        c.frame.returns.push((None, stmt.span));
                    }
                    None => {}
                }
            }
            whole
        })
    }

    fn stmt(&mut self, stmt: &'a syntax::Stmt) -> Option<Block> {
        let span = stmt.span;
        let mut leaves = false;
        let kind = match &stmt.kind {
            Syntax::Local { mutable, name, ty, value } => {
                let stated = ty.as_ref().map(|ty| self.named_type(ty));
                let value = match &stated {
                    Some(Some(ty)) => self.typed(value, ty, &format!("`{}`", name.text)),
                    _ => self.value(value),
                };
                let ty = stated.unwrap_or_else(|| value.as_ref().map(|value| value.ty.clone()));
                let local =
                    self.declare_local(name, ty, if *mutable { Role::Var } else { Role::Let });
                StmtKind::Assign(Target::Local(local), value?)
            }
            Syntax::Assign { target, op, value } => return self.assign(target, *op, value, span),
            Syntax::If(arms, otherwise) => return self.if_chain(arms, otherwise.as_ref(), span),
            Syntax::For(name, over, body) => {
                let (over, member) = self.members(over, "what `for` goes through").unzip();
                self.in_scope(|c| {
                    let local = c.declare_local(name, member, Role::Member);
                    let (body, _) = c.loop_body(body);
                    Some(StmtKind::For(local, over?, body))
                })?
            }
            Syntax::While(condition, body) => {
                let checked = self.typed(condition, &Type::Bool, "the condition of `while`");
                let (body, breaks) = self.loop_body(body);
                leaves = !breaks && matches!(condition.kind, syntax::ExprKind::Bool(true));
                self.frame.end_looks_reachable |= leaves;
                StmtKind::While(checked?, body)
            }
            Syntax::Break => {
                let Some(breaks) = self.frame.loops.last_mut() else {
                    return self.error(
                        span,
                        "`break` is outside any loop",
                        "write `return` to leave the block early",
                    );
                };
                *breaks = true;
                StmtKind::Break
            }
            Syntax::Return(value) => self.return_stmt(value.as_ref(), span)?,
            Syntax::Continue(rule, values) => self.continue_with(rule, values, span)?,
            Syntax::Do(expr) => self.call_stmt(expr)?,
            Syntax::Broken => return None,
        };
        leaves |= matches!(
            kind,
            StmtKind::Break
                | StmtKind::Return(_)
                | StmtKind::Continue(..)
                | StmtKind::Illegal
                | StmtKind::Finish(_)
        );
        Some(Block { stmts: block_of([kind], span), leaves })
    }

    /// The body of a loop, and whether it has a `break`.
    fn loop_body(&mut self, body: &'a syntax::Block) -> (Vec<Stmt>, bool) {
        self.frame.loops.push(false);
        (self.block(body).stmts, self.frame.loops.pop() == Some(true))
    }

    fn return_stmt(&mut self, value: Option<&'a syntax::Expr>, span: Span) -> Option<StmtKind> {
        let Some(value) = value else {
            self.frame.returns.push((Some(Type::Nothing), span));
            return Some(StmtKind::Return(None));
        };
        if !matches!(self.frame.site, Site::Procedure | Site::Pure(_)) {
            let help = "write `return` alone; end the game with `win`, `lose`, `draw` or `finish(n)`, and refuse a move with `illegal`";
            return self.error(span, format!("{} returns no value", self.frame.site.name()), help);
        }
        let value = self.value(value);
        self.frame.returns.push((value.as_ref().map(|value| value.ty.clone()), span));
        Some(StmtKind::Return(Some(value?)))
    }

    fn call_stmt(&mut self, expr: &'a syntax::Expr) -> Option<StmtKind> {
        let mut help = "use its value, as in `let x = ...`, or remove it".to_owned();
        match (self.builtin_use(expr), &expr.kind) {
            (Some((builtin, values)), _) if builtin.category == Category::Endings => {
                return self.builtin_stmt(builtin, values, expr.span);
            }
            (Some((builtin, _)), _) if builtin.category == Category::Changes => {
                return self.expr(expr).map(StmtKind::Do);
            }
            (Some((builtin, [inner])), _)
                if builtin.name == "opponent"
                    && self.builtin_use(inner).is_some_and(|(inner, _)| {
                        matches!(inner.category, Category::Endings | Category::Changes)
                    }) =>
            {
                let help = "write `lose` for the other player's win, or `put(kind, S, opponent(me))` for their pieces";
                return self.error(expr.span, "`opponent(...)` only computes a value", help);
            }
            (_, syntax::ExprKind::Name(name) | syntax::ExprKind::Call(name, _)) => {
                if let Meaning::Global(Global::Def(index)) = self.meaning(&name.text)
                    && let DefBody::Procedure(_) = self.declared_defs[index].0.body
                {
                    return self.expr(expr).map(StmtKind::Do);
                }
                help = self.unless_hiding(&name.text, &help);
            }
            (_, syntax::ExprKind::Chain(_, links)) => match links[0].op {
                Op::Equal => help = "to give a variable a value, write one `=`".into(),
                op @ (Op::Add | Op::Subtract | Op::Union | Op::Intersection) => {
                    help = format!("to change a variable, write `{}=`", op.symbol())
                }
                _ => {}
            },
            _ => {}
        }
        self.expr(expr)?;
        if self.frame.loops.is_empty() && matches!(self.frame.site, Site::Pure(_)) {
            help = "write `return` before the result".into();
        }
        self.error(expr.span, "this computes a value and does nothing with it", help)
    }

    fn assign(
        &mut self,
        place: &'a syntax::Expr,
        op: Option<Op>,
        value: &'a syntax::Expr,
        span: Span,
    ) -> Option<Block> {
        if let (syntax::ExprKind::Name(name), None) = (&place.kind, op)
            && matches!(self.meaning(&name.text), Meaning::Unknown)
        {
            self.value(value);
            let help = format!(
                "start the line with `let` or `var`, or declare `var {} = ...` outside all blocks to keep it between moves",
                name.text
            );
            self.unknown_or::<()>(name, &help);
            // Its later uses are no new mistakes.
            self.declare_local(name, None, Role::Var);
            return None;
        }
        let (target, value) = (self.target(place, value), self.value(value));
        let ((mut target, ty), mut value) = (target?, value?);
        let mut kinds = Vec::new();
        if let Some(op) = op {
            if let Target::At(_, cell) = &mut target {
                let local = Target::Local(self.frame.temporary(Type::Cell));
                let read = node(ExprKind::Read(local.clone()), Type::Cell, cell.span);
                kinds.push(StmtKind::Assign(local, std::mem::replace(cell, read)));
            }
            let old = node(ExprKind::Read(target.clone()), ty.clone(), place.span);
            value = self.binary(op, span, old, value)?;
        }
        let name = self.quote(place.span, "...");
        if (&ty, &value.ty) == (&Type::Cell, &Type::Cells) {
            let help = format!(
                "declare it as a set, `var {name}: cells = ...`, or take one cell with `first`"
            );
            return self.mismatch(&value, "a cell", &format!("`{name}`"), &help);
        }
        kinds.push(StmtKind::Assign(target, self.coerce(value, &ty, &format!("`{name}`"))?));
        Some(Block { stmts: block_of(kinds, span), leaves: false })
    }

    fn if_chain(
        &mut self,
        arms: &'a [(syntax::Expr, syntax::Block)],
        otherwise: Option<&'a syntax::Block>,
        span: Span,
    ) -> Option<Block> {
        // An ending in one arm skips nothing in another.
        let (mut ending, mut leaves) = (None, true);
        let mut arm = |c: &mut Self, block: Option<&'a syntax::Block>| {
            let before = c.frame.ending_before;
            let block = block.map(|block| c.block(block)).unwrap_or_default();
            ending = ending.or(std::mem::replace(&mut c.frame.ending_before, before));
            leaves &= block.leaves;
            block.stmts
        };
        let arms = all(arms.iter().map(|(condition, block)| {
            let condition = self.typed(condition, &Type::Bool, "the condition of `if`");
            let stmts = arm(self, Some(block));
            Some((condition?, stmts))
        }));
        let last = arm(self, otherwise);
        self.frame.ending_before = ending;
        let arms = arms?;
        self.grow(arms.len().min(STRETCH), span)?;
        let stmts = if arms.len() <= STRETCH {
            nest(arms, last, span)
        } else {
            self.long_chain(arms, last, span)
        };
        Some(Block { stmts, leaves })
    }

    /// Stretches of arms one after another, with a local that says that no arm has run yet.
    fn long_chain(
        &mut self,
        arms: Vec<(Expr, Vec<Stmt>)>,
        mut last: Vec<Stmt>,
        span: Span,
    ) -> Vec<Stmt> {
        self.frame.end_looks_reachable = true;
        let open = Target::Local(self.frame.temporary(Type::Bool));
        let set = |to| {
            block_of(
                [StmtKind::Assign(open.clone(), node(ExprKind::Bool(to), Type::Bool, span))],
                span,
            )
        };
        let (mut stmts, mut arms) = (set(true), arms.into_iter());
        while arms.len() > 0 {
            let stretch = arms.by_ref().take(STRETCH).collect();
            let rest = if arms.len() > 0 { set(true) } else { std::mem::take(&mut last) };
            let mut tried = set(false);
            tried.extend(nest(stretch, rest, span));
            let still_open = node(ExprKind::Read(open.clone()), Type::Bool, span);
            stmts.push(Stmt { kind: StmtKind::If(still_open, tried, Vec::new()), span });
        }
        stmts
    }
}

fn nest(arms: Vec<(Expr, Vec<Stmt>)>, last: Vec<Stmt>, span: Span) -> Vec<Stmt> {
    arms.into_iter().rfold(last, |rest, (condition, stmts)| {
        block_of([StmtKind::If(condition, stmts, rest)], span)
    })
}

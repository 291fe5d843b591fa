//! Expressions other than names, calls and operators.

use super::frame::Role;
use super::types::{common, convert, describe, extent};
use super::{Checker, all, node, prim};
use crate::Span;
use crate::syntax::{self, Each, ExprKind as Syntax};
use crate::tree::{Expr, ExprKind, Fold, Prim, Type};

impl<'a> Checker<'a> {
    /// An expression of the type `wanted`. `what` names its place in messages.
    pub(super) fn typed(
        &mut self,
        expr: &'a syntax::Expr,
        wanted: &Type,
        what: &str,
    ) -> Option<Expr> {
        let value = self.value(expr)?;
        self.coerce(value, wanted, what)
    }

    /// An expression that gives a value.
    pub(super) fn value(&mut self, expr: &'a syntax::Expr) -> Option<Expr> {
        let value = self.expr(expr)?;
        if value.ty != Type::Nothing {
            return Some(value);
        }
        let help =
            "write it as a statement in a block; a procedure gives a value only with `return`";
        self.error(expr.span, format!("`{}` gives no value", self.quote(expr.span, "...")), help)
    }

    pub(super) fn expr(&mut self, expr: &'a syntax::Expr) -> Option<Expr> {
        self.level(expr.span, |c| {
            let checked = c.expr_kind(&expr.kind, expr.span)?;
            c.needs_board_for(&checked.ty, expr.span)?;
            c.spend(extent(&checked.ty).1.saturating_sub(2), expr.span)?;
            c.survey_value(expr.span, &checked);
            Some(checked)
        })
    }

    fn expr_kind(&mut self, kind: &'a Syntax, span: Span) -> Option<Expr> {
        match kind {
            Syntax::Number(digits) => self.number(digits, span),
            Syntax::Bool(b) => Some(node(ExprKind::Bool(*b), Type::Bool, span)),
            Syntax::Name(name) => self.name(name),
            Syntax::Owned { mine, name } => self.owned(*mine, name, span),
            Syntax::Call(name, values) => self.call(name, values, span),
            Syntax::Index(name, cell) => self.index(name, cell, span),
            Syntax::Brackets(inner) => self.value(inner),
            Syntax::List(members) => self.list(members, span),
            Syntax::Filter(each) => {
                let over = self.typed(&each.over, &Type::Cells, "what `[c in S if C]` filters");
                let over = over.map(|over| (over, Type::Cell));
                let kind = self.each_member(
                    Fold::Filter,
                    each,
                    over,
                    &Type::Bool,
                    "a filter's condition",
                )?;
                Some(node(kind, Type::Cells, span))
            }
            Syntax::Fold(name, each) => self.fold(name, each, span),
            Syntax::Negate(inner) => {
                if let Syntax::Number(digits) = &inner.kind {
                    return self.number(&format!("-{digits}"), span);
                }
                let value = self.value(inner)?;
                let ty = value.ty.clone();
                if !matches!(ty, Type::Int | Type::Dir) {
                    let help = "write `all - S` for the cells outside a set, or `not` for the opposite of a condition";
                    return self.mismatch(
                        &value,
                        "a number or a direction",
                        "what follows `-`",
                        help,
                    );
                }
                Some(prim(Prim::Negate, vec![value], ty, span))
            }
            Syntax::Not(inner) => {
                let value = self.value(inner)?;
                if value.ty == Type::Cells {
                    let help = format!(
                        "write `none({0})` to ask whether it has no cell, or `all - {0}` for the other cells",
                        self.quote(value.span, "S")
                    );
                    return self.mismatch(&value, "true or false", "what follows `not`", &help);
                }
                let value = self.coerce(value, &Type::Bool, "what follows `not`")?;
                Some(prim(Prim::Not, vec![value], Type::Bool, span))
            }
            Syntax::Chain(first, links) => self.chain(first, links, span),
            Syntax::If(arms, otherwise) => self.choice(arms, otherwise, span),
            Syntax::Slot => {
                self.error(span, "this slot isn't filled yet", "replace the `?` with a value")
            }
            Syntax::Broken => None,
        }
    }

    fn number(&mut self, text: &str, span: Span) -> Option<Expr> {
        match text.parse() {
            Ok(n) => Some(node(ExprKind::Int(n), Type::Int, span)),
            Err(_) if text.contains('.') => {
                let help =
                    "count in smaller units: with `payoff scale 2`, `finish(15)` is shown as 7.5";
                self.error(span, format!("`{text}` isn't a whole number"), help)
            }
            Err(_) => {
                let help = format!("numbers run from {} to {}", i32::MIN, i32::MAX);
                self.error(span, "this number doesn't fit in 32 bits", help)
            }
        }
    }

    /// Converts values to the one type that they can all stand for. `what` is their name.
    fn alike(&mut self, values: Vec<Expr>, what: &str) -> Option<(Vec<Expr>, Type)> {
        let mut ty = values.first()?.ty.clone();
        for value in &values {
            let Some(both) = common(&ty, &value.ty) else {
                let message = format!(
                    "{what} must be alike, but this is {} and the first is {}",
                    describe(&value.ty),
                    describe(&ty)
                );
                let help = match (&ty, &value.ty) {
                    (Type::List(..), _) | (_, Type::List(..)) => "a list's length is part of its type; join lists with `+`, as in `orthogonal + [north + east]`".into(),
                    _ => self.bridge(value, &ty).unwrap_or("give them all the same type".into()),
                };
                return self.error(value.span, message, help);
            };
            ty = both;
        }
        Some((values.into_iter().map(|value| convert(value, &ty)).collect(), ty))
    }

    fn list(&mut self, members: &'a [syntax::Expr], span: Span) -> Option<Expr> {
        let members = all(members.iter().map(|member| self.value(member)))?;
        if members.iter().any(|member| member.ty != Type::Cell) {
            let (members, ty) = self.alike(members, "the members of a list")?;
            let ty = self.list_type(ty, members.len(), span)?;
            return Some(node(ExprKind::List(members), ty, span));
        }
        let named =
            |member: &Expr| if let ExprKind::Cell(cell) = member.kind { Some(cell) } else { None };
        Some(match members.iter().map(named).collect::<Option<crate::eval::Set>>() {
            Some(cells) => node(ExprKind::Cells(cells.into_iter().collect()), Type::Cells, span),
            None => prim(Prim::SetOf, members, Type::Cells, span),
        })
    }

    /// `if a then b else ...`.
    fn choice(
        &mut self,
        arms: &'a [(syntax::Expr, syntax::Expr)],
        otherwise: &'a syntax::Expr,
        span: Span,
    ) -> Option<Expr> {
        let (mut conditions, mut values) = (Vec::new(), Vec::new());
        for (condition, value) in arms {
            conditions.push(self.typed(condition, &Type::Bool, "the condition of `if`"));
            values.push(self.value(value));
        }
        values.push(self.value(otherwise));
        let (mut values, ty) = self.alike(all(values)?, "the values after `then` and `else`")?;
        let (conditions, last) = (all(conditions)?, values.pop()?);
        self.grow(arms.len(), span)?;
        Some(conditions.into_iter().zip(values).rfold(last, |rest, (condition, value)| {
            node(ExprKind::If(Box::new([condition, value, rest])), ty.clone(), span)
        }))
    }

    /// A set, list or range, and the type of its members.
    pub(super) fn members(&mut self, expr: &'a syntax::Expr, what: &str) -> Option<(Expr, Type)> {
        let value = self.value(expr)?;
        match value.ty.clone() {
            Type::Cell | Type::Cells => Some((convert(value, &Type::Cells), Type::Cell)),
            Type::Range => Some((value, Type::Int)),
            Type::List(member, _) => Some((value, *member)),
            ty => {
                let it = self.quote(value.span, "...");
                let help = match ty {
                    Type::Int => format!("write `1..{it}` for the numbers up to it"),
                    _ => self
                        .bridge(&value, &Type::Cells)
                        .unwrap_or(format!("write `[{it}]` for a list of one")),
                };
                self.mismatch(&value, "a set, a list or a range", what, &help)
            }
        }
    }

    /// A comprehension whose body is a `wanted`.
    pub(super) fn each_member(
        &mut self,
        fold: Fold,
        each: &'a Each,
        over: Option<(Expr, Type)>,
        wanted: &Type,
        what: &str,
    ) -> Option<ExprKind> {
        let (over, member) = over.unzip();
        self.in_scope(|c| {
            let local = c.declare_local(&each.member, member, Role::Member);
            let body = Box::new(c.typed(&each.body, wanted, what)?);
            Some(ExprKind::Fold { fold, local, over: Box::new(over?), body })
        })
    }
}

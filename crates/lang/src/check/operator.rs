//! Operators. A chain may be as long as the file, and still becomes a shallow tree.

use super::types::{common, convert, describe, fits};
use super::{Checker, all, node, prim};
use crate::Span;
use crate::syntax::{self, Link, Op};
use crate::tree::{Expr, ExprKind, Fold, Prim, Target, Type};

/// How many operators or `else if` arms go inside one another before a chain starts afresh.
pub(super) const STRETCH: usize = 256;

/// `a and b and ...` or the same with `or`, as a balanced tree that still stops early.
fn logical(op: Op, mut operands: Vec<Expr>) -> Expr {
    if operands.len() == 1 {
        return operands.swap_remove(0);
    }
    let right = logical(op, operands.split_off(operands.len() / 2));
    let left = logical(op, operands);
    let span = left.span.to(right.span);
    let early = node(ExprKind::Bool(op == Op::Or), Type::Bool, span);
    let parts = if op == Op::And { [left, right, early] } else { [left, early, right] };
    node(ExprKind::If(Box::new(parts)), Type::Bool, span)
}

/// `body`, with `local` standing for `value`: a sum or a union over a list of one.
fn bind((local, value): (usize, Expr), body: Expr) -> Expr {
    let (ty, span) = (body.ty.clone(), body.span);
    let list = Type::List(Box::new(value.ty.clone()), 1);
    let over = Box::new(node(ExprKind::List(vec![value]), list, span));
    let fold = if ty == Type::Int { Fold::Sum } else { Fold::Union };
    node(ExprKind::Fold { fold, local, over, body: Box::new(body) }, ty, span)
}

impl<'a> Checker<'a> {
    pub(super) fn chain(
        &mut self,
        first: &'a syntax::Expr,
        links: &'a [Link],
        span: Span,
    ) -> Option<Expr> {
        let op = links.first()?.op;
        let operands = std::iter::once(first).chain(links.iter().map(|link| &link.operand));
        let operands = all(operands.map(|operand| self.value(operand)))?;
        if matches!(op, Op::And | Op::Or) {
            self.grow(operands.len().ilog2() as usize, span)?;
            return self
                .conditions(op, operands, links[0].span)
                .map(|operands| logical(op, operands));
        }
        // Numbers and sets can be carried from one stretch to the next in a local.
        let carried = [Type::Int, Type::Cells]
            .iter()
            .any(|ty| operands.iter().all(|operand| fits(&operand.ty, ty)));
        let stretch = if carried { STRETCH } else { usize::MAX };
        self.grow(links.len().min(stretch) + 2 * (links.len() / stretch), span)?;
        let mut operands = operands.into_iter();
        let (mut left, mut earlier) = (operands.next()?, None);
        for (done, (link, right)) in links.iter().zip(operands).enumerate() {
            if done > 0 && done % stretch == 0 {
                let local = self.frame.temporary(left.ty.clone());
                let stand_in =
                    node(ExprKind::Read(Target::Local(local)), left.ty.clone(), left.span);
                let value = std::mem::replace(&mut left, stand_in);
                earlier = Some((
                    local,
                    earlier.into_iter().fold(value, |value, before| bind(before, value)),
                ));
            }
            left = self.binary(link.op, link.span, left, right)?;
        }
        Some(earlier.into_iter().fold(left, |value, before| bind(before, value)))
    }

    fn conditions(&mut self, op: Op, operands: Vec<Expr>, at: Span) -> Option<Vec<Expr>> {
        let symbol = op.symbol();
        if operands.iter().all(|operand| fits(&operand.ty, &Type::Cells)) {
            let help = if op == Op::And {
                "write `&` for the cells in both sets"
            } else {
                "write `|` for the cells in either set"
            };
            return self.error(at, format!("`{symbol}` joins conditions, not sets of cells"), help);
        }
        if operands.iter().all(|operand| matches!(operand.ty, Type::Dir | Type::List(..))) {
            let help = "write `[north, east]` to make a list, and `+` to join two lists";
            return self.error(at, format!("`{symbol}` joins conditions, not lists"), help);
        }
        if let [compared, number] = &operands[..]
            && let ExprKind::Prim(Prim::Equal, sides) = &compared.kind
            && (&sides[0].ty, &number.ty) == (&Type::Int, &Type::Int)
        {
            let (name, value) = (self.quote(sides[0].span, "n"), self.quote(number.span, "4"));
            let help = format!("write the second comparison out too: `{symbol} {name} == {value}`");
            return self.mismatch(
                number,
                "true or false",
                &format!("each side of `{symbol}`"),
                &help,
            );
        }
        all(operands
            .into_iter()
            .map(|operand| self.coerce(operand, &Type::Bool, &format!("each side of `{symbol}`"))))
    }

    /// Any operator but `and` and `or`. `at` is the operator's own place.
    pub(super) fn binary(&mut self, op: Op, at: Span, left: Expr, right: Expr) -> Option<Expr> {
        use Type::{Bool, Cell, Cells, Dir, Int, List, Range};
        let span = left.span.to(right.span);
        let (mut left, mut right) = (left, right);
        let (which, ty) = match (op, &left.ty, &right.ty) {
            (Op::Add, Int, Int) | (Op::Add, Dir, Dir) => (Prim::Add, left.ty.clone()),
            (Op::Subtract, Int, Int) | (Op::Subtract, Dir, Dir) => {
                (Prim::Subtract, left.ty.clone())
            }
            (Op::Multiply, Int, Int | Dir) => (Prim::Multiply, right.ty.clone()),
            (Op::Divide, Int, Int) => (Prim::Divide, Int),
            (Op::Remainder, Int, Int) => (Prim::Remainder, Int),
            (Op::Range, Int, Int) => (Prim::Range, Range),
            (Op::Less, Int, Int) => (Prim::Less, Bool),
            (Op::LessOrEqual, Int, Int) => (Prim::LessOrEqual, Bool),
            (Op::Greater, Int, Int) => (Prim::Greater, Bool),
            (Op::GreaterOrEqual, Int, Int) => (Prim::GreaterOrEqual, Bool),
            (Op::Add, List(a, m), List(b, n)) if a == b => {
                (Prim::Join, self.list_type((**a).clone(), m + n, span)?)
            }
            (Op::Union | Op::Intersection | Op::Subtract, Cell | Cells, Cell | Cells) => {
                (left, right) = (convert(left, &Cells), convert(right, &Cells));
                let which = match op {
                    Op::Union => Prim::Union,
                    Op::Intersection => Prim::Intersection,
                    _ => Prim::Difference,
                };
                (which, Cells)
            }
            (Op::Equal | Op::NotEqual, a, b) if let Some(both) = common(a, b) => {
                self.warn_of_cell_as_set(op, at, &left, &right);
                (left, right) = (convert(left, &both), convert(right, &both));
                (Prim::Equal, Bool)
            }
            (Op::In | Op::NotIn, Cell, Cell | Cells) => {
                right = convert(right, &Cells);
                (Prim::In, Bool)
            }
            (Op::In | Op::NotIn, Int, Range) => (Prim::In, Bool),
            (Op::In | Op::NotIn, member, List(listed, _))
                if *member == **listed && *member != Cells =>
            {
                (Prim::In, Bool)
            }
            _ => {
                let (a, b) = (describe(&left.ty), describe(&right.ty));
                let message = match op {
                    Op::In | Op::NotIn if left.ty == Cells => {
                        format!("the left of `{}` can't be a set of cells", op.symbol())
                    }
                    Op::In | Op::NotIn => format!("`{}` can't look for {a} in {b}", op.symbol()),
                    _ if a == b => format!("`{}` can't take {a} on each side", op.symbol()),
                    _ => {
                        format!("`{}` can't take {a} on its left and {b} on its right", op.symbol())
                    }
                };
                return self.error(at, message, self.operator_advice(op, &left, &right));
            }
        };
        let value = prim(which, vec![left, right], ty, span);
        Some(if matches!(op, Op::NotEqual | Op::NotIn) {
            prim(Prim::Not, vec![value], Bool, span)
        } else {
            value
        })
    }

    /// `to == empty` holds only if `to` is the last empty cell, which is seldom meant.
    fn warn_of_cell_as_set(&mut self, op: Op, at: Span, left: &Expr, right: &Expr) {
        use Prim::{Empty, Mine, Occupied, Theirs};
        if left.ty == Type::Cell
            && matches!(right.kind, ExprKind::Prim(Empty | Occupied | Mine | Theirs, _))
        {
            let (cell, set) = (self.quote(left.span, "c"), self.quote(right.span, "S"));
            let meant = if op == Op::Equal { Op::In } else { Op::NotIn }.symbol();
            let message = format!("this compares one cell with all the cells of `{set}`");
            let help = format!("write `{cell} {meant} {set}` to ask about the cell");
            self.report.warning(at, message, help);
        }
    }

    fn operator_advice(&self, op: Op, left: &Expr, right: &Expr) -> String {
        use Type::{Bool, Cell, Cells, Dir, Int, List};
        let (a, b) = (self.quote(left.span, "A"), self.quote(right.span, "B"));
        let general = match (op, &left.ty, &right.ty) {
            (Op::Add, Cell | Cells, Cell | Cells) => "join sets with `|`",
            (Op::Add | Op::Subtract, Cell | Cells, Dir) => {
                return format!(
                    "write `shift({a}, {}{b})` for the cells one step on",
                    if op == Op::Add { "" } else { "-" }
                );
            }
            (Op::Add, List(..), Dir | Int) => {
                return format!("join a list to a list: `{a} + [{b}]`");
            }
            (Op::Multiply, Dir, Int) => return format!("the number comes first: `{b} * {a}`"),
            (Op::Union, Bool, _) | (Op::Union, _, Bool) => "join conditions with `or`",
            (Op::Intersection, Bool, _) | (Op::Intersection, _, Bool) => {
                "join conditions with `and`"
            }
            (Op::Union, Dir | List(..), Dir | List(..)) => {
                "list directions as `[north, east]`, and join lists with `+`"
            }
            (Op::In | Op::NotIn, Cells, _) => {
                return format!(
                    "write `any({a} & {b})` to ask whether some cell is in it, or `none({a} - {b})` whether all are"
                );
            }
            (Op::In | Op::NotIn, Cell, List(member, _)) if **member == Cells => {
                return format!("write `any({a} in s for s in {b})`");
            }
            (Op::In | Op::NotIn, ..) => {
                "`in` looks for a cell in a set, a number in a range, or a value in a list of its type"
            }
            (Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual, Cells, Cells) => {
                return format!("compare their sizes: `count({a}) {} count({b})`", op.symbol());
            }
            (Op::Range, Cell, Cell) => {
                return format!("write `{a} | between({a}, {b}) | {b}` for a line of cells");
            }
            (Op::Equal | Op::NotEqual, ..) => "both sides must be of one type",
            (Op::Union | Op::Intersection, ..) => "it works on sets of cells",
            (Op::Add, ..) => "it adds numbers or directions, and joins lists of one type",
            (Op::Subtract, ..) => {
                "it subtracts numbers or directions, and takes cells out of a set"
            }
            _ => "it works on numbers",
        };
        let bridge = match (&left.ty, &right.ty) {
            (Bool, _) | (_, Bool) if matches!(op, Op::Union | Op::Intersection) => None,
            (_, Int) => self.bridge(left, &Int),
            (Int, _) if !matches!(op, Op::In | Op::NotIn) => self.bridge(right, &Int),
            (Cell, Type::Piece) if matches!(op, Op::Equal | Op::NotEqual) => {
                Some(format!("write `{a} in pieces({b})`"))
            }
            (Cell | Cells, _) => self.bridge(right, &Cells),
            (_, Cell | Cells) => self.bridge(left, &Cells),
            _ => None,
        };
        bridge.unwrap_or(general.into())
    }
}

//! Identities that hold for every input.

use super::{Graph, Node, Sort};
use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::grid::Dir;

impl Graph {
    /// A simpler value that equals this node, if there is one.
    pub(super) fn simplify(&mut self, node: Node) -> Option<Value> {
        let (none, all) = (self.none, self.all);
        Some(match node {
            Node::Unary(Unary::Narrow, a) if self.sort(a).hull(Sort::INT) == Sort::INT => a,
            Node::Binary(op, a, b) => self.simplify_binary(op, a, b)?,
            Node::Select(test, a, b) => self.simplify_select(test, a, b)?,
            Node::First(a) => self.only_cell(a)?,
            Node::Offset(cell, by) if by == self.zero => cell,

            Node::Or(a, b) if self.swapped(a, b) => self.or(b, a),
            Node::And(a, b) if self.swapped(a, b) => self.and(b, a),
            Node::Or(a, b) | Node::And(a, b) if a == b => a,
            Node::Minus(a, b) | Node::Xor(a, b) if a == b => none,
            Node::Or(a, b) | Node::Minus(a, b) | Node::Xor(a, b) if b == none => a,
            Node::Xor(a, b) if a == none => b,
            Node::Or(_, b) if b == all => all,
            Node::And(a, b) if b == all => a,
            Node::And(_, b) | Node::Minus(b, _) if b == none => none,
            Node::Minus(a, b) if self.is_const(b) => {
                let rest = self.minus(all, b);
                self.and(a, rest)
            }
            Node::And(a, b) => match (self.node(a), self.node(b)) {
                (Node::And(inner, mask), _) if self.is_const(mask) && self.is_const(b) => {
                    let mask = self.and(mask, b);
                    self.and(inner, mask)
                }
                (_, Node::Minus(whole, other)) if whole == all => self.minus(a, other),
                (Node::Minus(whole, other), _) if whole == all => self.minus(b, other),
                _ => self.skip_other_rays(node)?,
            },
            Node::Minus(a, b) => match self.node(b) {
                Node::Minus(whole, other) if whole == all => self.and(a, other),
                Node::Minus(whole, kept) if whole == a => match self.node(kept) {
                    Node::Flood(_, within, _) if within == a => kept,
                    _ => self.and(a, kept),
                },
                _ => self.gather(Node::Minus, a, b)?,
            },
            Node::Or(a, b) => {
                self.gather(Node::Or, a, b).or_else(|| self.gather(Node::Or, b, a))?
            }

            Node::Shift(a, Dir::ZERO) => a,
            Node::Shift(_, dir) | Node::Run(_, dir, _) | Node::Slide(_, dir, _)
                if self.grid.longest_ray(dir) == 0 =>
            {
                none
            }
            Node::ShiftBy(a, dx, dy) => {
                let dir = Dir::new(self.as_word(dx)?, self.as_word(dy)?);
                self.shift(a, dir)
            }
            Node::Run(a, _, b) | Node::Flood(a, b, _) if a == none || b == none => none,
            Node::Slide(a, ..) if a == none => none,
            Node::Run(..) | Node::Slide(..) => self.skip_other_rays(node)?,

            Node::Any(a) => match self.node(a) {
                Node::Select(test, a, b) if b == none => {
                    let some = self.any(a);
                    self.both(test, some)
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Two changes in a row that each may not happen, as one. Where cells go from one set to
    /// another, both sets then share it.
    fn gather(
        &mut self,
        change: fn(Value, Value) -> Node,
        set: Value,
        second: Value,
    ) -> Option<Value> {
        let [start, first] = self.node(set).operands().collect::<Vec<_>>()[..] else { return None };
        let optional = |value| matches!(self.node(value), Node::Select(_, _, otherwise) if otherwise == self.none);
        let gathered = |value| {
            optional(value) || matches!(self.node(value), Node::Or(_, last) if optional(last))
        };
        if self.node(set) != change(start, first)
            || gathered(start)
            || !gathered(first)
            || !optional(second)
        {
            return None;
        }
        let both = self.or(first, second);
        Some(self.make(change(start, both)))
    }

    /// Whether two operands are out of order: constants go last.
    fn swapped(&self, a: Value, b: Value) -> bool {
        (self.is_const(a), a) > (self.is_const(b), b)
    }

    /// The cell of a set that is written as one cell.
    pub fn only_cell(&self, set: Value) -> Option<Value> {
        if let Node::Single(cell) = self.node(set) { Some(cell) } else { None }
    }

    /// The test that this one denies.
    pub fn denied(&self, test: Value) -> Option<Value> {
        match self.node(test) {
            Node::Binary(Binary::Xor, inner, one) if one == self.one && self.is_bool(inner) => {
                Some(inner)
            }
            _ => None,
        }
    }

    pub fn is_bool(&self, value: Value) -> bool {
        self.sort(value).hull(Sort::BOOL) == Sort::BOOL
    }

    fn simplify_binary(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        use Binary::*;
        let ((a_low, a_high), (b_low, b_high)) = (self.range(a), self.range(b));
        Some(match (op, self.as_word(b)) {
            _ if op.commutes() && self.swapped(a, b) => self.binary(op, b, a),
            (Add | Sub | Or | Xor | Shl | Shr | Sar, Some(0)) | (Mul | Div, Some(1)) => a,
            (Sub, Some(n)) => self.with(Add, a, n.wrapping_neg()),
            (Eq | AtMost, _) if a == b => self.one,
            (Ne | Less | Sub | Xor, _) if a == b => self.zero,
            (Eq, Some(1)) | (Ne, Some(0)) if self.is_bool(a) => a,
            (Eq, Some(0)) | (Ne, Some(1)) if self.is_bool(a) => self.not(a),
            (Min, _) if a_high <= b_low => a,
            (Min, _) if b_high <= a_low => b,
            (Max, _) if a_low >= b_high => a,
            (Max, _) if b_low >= a_high => b,
            (_, Some(n)) => match (op, self.node(a)) {
                (Add | Xor, Node::Binary(inner_op, inner, m)) if inner_op == op => {
                    let joined = op.apply(self.as_word(m)? as u64, n as u64);
                    self.with(op, inner, joined as i64)
                }
                (Eq, Node::Count(set)) if n == 0 => {
                    let some = self.any(set);
                    self.not(some)
                }
                _ => return None,
            },
            (Less, _) if a == self.zero => match self.node(b) {
                Node::Count(set) => self.any(set),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn simplify_select(&mut self, test: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(inner) = self.denied(test) {
            return Some(self.select(inner, b, a));
        }
        Some(match (self.as_word(test), self.node(a), self.node(b)) {
            (Some(0), ..) => b,
            (Some(_), ..) => a,
            _ if a == b => a,
            _ if (a, b) == (self.one, self.zero) => test,
            _ if (a, b) == (self.zero, self.one) => self.not(test),
            (_, Node::Select(again, a, _), _) if again == test => self.select(test, a, b),
            (_, _, Node::Select(again, _, b)) if again == test => self.select(test, a, b),
            // Choose the change rather than the result: two sets then share the choice.
            (_, Node::Or(x, y), _) if x == b || y == b => {
                let change = self.select(test, if x == b { y } else { x }, self.none);
                self.or(b, change)
            }
            (_, Node::And(x, kept), _) if x == b && self.is_const(kept) => {
                let removed = self.minus(self.all, kept);
                let change = self.select(test, removed, self.none);
                self.minus(b, change)
            }
            (_, Node::Minus(x, y), _) if x == b => {
                let change = self.select(test, y, self.none);
                self.minus(b, change)
            }
            _ => return None,
        })
    }
}

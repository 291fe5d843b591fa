//! Bounds on words, which remove most checks for overflow and for the edge of the board.

use super::{Graph, Node, Sort};
use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::words::up_to;

impl Graph {
    /// The least and greatest value of a word.
    pub fn range(&self, value: Value) -> (i64, i64) {
        let Sort::Word(low, high) = self.sort(value) else { unreachable!("a set has no range") };
        (low, high)
    }

    pub(super) fn sort_of(&self, node: Node) -> Sort {
        use Node::*;
        match node {
            Word(word) => Sort::Word(word, word),
            Given | Slot(_) | Part(..) => Sort::ANY,
            Node::Unary(self::Unary::Narrow, _) => Sort::INT,
            Node::Unary(..) => Sort::Word(0, 64),
            Node::Binary(op, a, b) => bounds(op, self.range(a), self.range(b)).unwrap_or(Sort::ANY),
            Select(_, a, b) => self.sort(a).hull(self.sort(b)),
            Lookup(table, _) => self.table_sorts[table as usize],
            Member(cell, _) => self.sort(cell),
            First(_) | Last(_) | CellOf(..) | Offset(..) => self.cell_sort(),
            HasLine(..) | Rarely(_) | Any(_) => Sort::BOOL,
            Count(_) => Sort::Word(0, self.grid.all.count() as i64),
            Set(_) | Single(_) | Or(..) | And(..) | Minus(..) | Xor(..) | Carry(..) | Rest(_)
            | Shift(..) | ShiftBy(..) | Run(..) | Slide(..) | Flood(..) => Sort::Set,
        }
    }
}

/// Bounds on an operation; `None` if it may wrap or nothing is known.
fn bounds(op: Binary, (a0, a1): (i64, i64), (b0, b1): (i64, i64)) -> Option<Sort> {
    let test = |always: bool, never: bool| (i64::from(always), i64::from(!never));
    let (natural, shift) = (a0 >= 0 && b0 >= 0, (b0 == b1 && (0..63).contains(&b0)).then_some(b0));
    let (low, high) = match op {
        Binary::Add => (a0.checked_add(b0)?, a1.checked_add(b1)?),
        Binary::Sub => (a0.checked_sub(b1)?, a1.checked_sub(b0)?),
        Binary::Mul => {
            let [p, q, r, s] =
                [(a0, b0), (a0, b1), (a1, b0), (a1, b1)].map(|(a, b)| a.checked_mul(b));
            (p?.min(q?).min(r?).min(s?), p?.max(q?).max(r?).max(s?))
        }
        Binary::MulHigh if b0 >= 0 => (0, (b1 - 1).max(0)),
        Binary::Div if natural => (a0 / b1.max(1), a1 / b0.max(1)),
        Binary::And if natural => (0, a1.min(b1)),
        Binary::And if b0 >= 0 => (0, b1),
        Binary::Or | Binary::Xor if natural => (0, up_to(a1.max(b1) as u64) as i64),
        Binary::Shl => (a0.checked_mul(1 << shift?)?, a1.checked_mul(1 << shift?)?),
        Binary::Sar => (a0 >> shift?, a1 >> shift?),
        Binary::Shr if a0 >= 0 => (a0 >> shift?, a1 >> shift?),
        Binary::Min => (a0.min(b0), a1.min(b1)),
        Binary::Max => (a0.max(b0), a1.max(b1)),
        Binary::Eq => test(false, a1 < b0 || b1 < a0),
        Binary::Ne => test(a1 < b0 || b1 < a0, false),
        Binary::Less => test(a1 < b0, a0 >= b1),
        Binary::AtMost => test(a1 <= b0, a0 > b1),
        Binary::Below => test(natural && a1 < b0, natural && a0 >= b1),
        _ => return None,
    };
    Some(Sort::Word(low, high))
}

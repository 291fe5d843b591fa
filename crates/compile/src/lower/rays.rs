//! Runs and slides from one cell: its ray comes from a table, and is cut at the first blocker.

use super::{Lowering, Words};
use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::grid::Dir;
use crate::sets::Node;

impl Lowering<'_> {
    /// The cell of a set that is either that cell or empty.
    fn at_most_one(&self, set: Value) -> Option<Value> {
        match self.graph.node(set) {
            Node::And(a, b) => self.graph.only_cell(a).or(self.graph.only_cell(b)),
            Node::Minus(a, _) => self.graph.only_cell(a),
            _ => self.graph.only_cell(set),
        }
    }

    /// A run or a slide by a table, if it starts from one cell.
    pub(super) fn by_ray(&mut self, node: Node) -> Option<Words> {
        let (Node::Run(from, dir, within) | Node::Slide(from, dir, within)) = node else {
            return None;
        };
        let cell = self.at_most_one(from)?;
        let graph = &mut *self.graph;
        let single = graph.single(cell);
        if single != from {
            let whole = graph.make(match node {
                Node::Run(..) => Node::Run(single, dir, within),
                _ => Node::Slide(single, dir, within),
            });
            let some = graph.any(from);
            let maybe = graph.select(some, whole, graph.none);
            return Some(self.words(maybe));
        }
        Some(self.follow_ray(cell, dir, within, matches!(node, Node::Slide(..))))
    }

    fn follow_ray(&mut self, cell: Value, dir: Dir, within: Value, slides: bool) -> Words {
        let table = self.graph.rays(&[dir]);
        let index = self.word(cell);
        let mut words = self.lookup(table, index);
        let blockers = match self.graph.node(within) {
            Node::Minus(all, blocked) if all == self.graph.all => {
                let blocked = self.words(blocked);
                self.zip(Binary::And, &words, &blocked)
            }
            _ => {
                let within = self.words(within);
                self.zip(Binary::AndNot, &words, &within)
            }
        };
        if !slides {
            words = self.zip(Binary::Xor, &words, &blockers);
        }
        let (code, upward) = (&mut self.code, self.graph.grid.offset(dir) > 0);
        let (zero, top) = (code.constant(0), code.constant(1 << 63));
        // The blockers in the words that the ray has been through.
        let mut met = zero;
        for step in 0..words.len() {
            let at = if upward { step } else { words.len() - 1 - step };
            let reached = if upward {
                let below = code.with(Binary::Sub, blockers[at], 1);
                // The later blockers are in `below` too, but are in no run.
                if slides { code.binary(Binary::Xor, blockers[at], below) } else { below }
            } else {
                let some = code.with(Binary::Or, blockers[at], 1);
                let above = code.unary(Unary::LeadingZeros, some);
                code.binary(Binary::Sar, top, above)
            };
            let passed = code.binary(Binary::And, words[at], reached);
            words[at] = code.select(met, zero, passed);
            met = code.binary(Binary::Or, met, blockers[at]);
        }
        words
    }
}

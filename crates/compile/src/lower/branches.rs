//! Chooses between branching and computing both sides.
//!
//! Branches on the position are hard to predict, so cheap alternatives are both computed.

use rustc_hash::FxHashSet;

use super::{Lowering, Words};
use crate::flow::{Pending, Value};
use crate::sets::Node;

/// The operations that are worth computing in vain to save a branch.
const BRANCH_COST: usize = 48;

impl Lowering<'_> {
    /// Whether these values would take more new operations than a branch is worth.
    fn costly(&self, values: &[Value]) -> bool {
        let (mut cost, mut seen, mut open) = (0, FxHashSet::default(), values.to_vec());
        let words = self.graph.grid.words;
        while let Some(value) = open.pop() {
            if !seen.insert(value) || self.recall(value).is_some() {
                continue;
            }
            let node = self.graph.node(value);
            cost += match node {
                Node::Word(_) | Node::Set(_) | Node::Member(..) => 0,
                Node::Flood(..) | Node::Rarely(_) => return true,
                Node::Run(from, ..) | Node::Slide(from, ..)
                    if self.graph.only_cell(from).is_some() =>
                {
                    6 * words
                }
                Node::Run(..) | Node::Slide(..) | Node::ShiftBy(..) => 14 * words,
                Node::HasLine(..) => 24 * words,
                Node::Shift(..) => 2 * words,
                _ => self.width(value),
            };
            if cost > BRANCH_COST {
                return true;
            }
            open.extend(node.operands());
        }
        false
    }

    /// Some of the values still to compute that a value surely needs, nearest first.
    fn needs(&self, value: Value) -> Vec<Value> {
        let (mut needed, mut at) = (vec![value], 0);
        while let Some(&next) = needed.get(at).filter(|_| at < 16) {
            let node = self.graph.node(next);
            let sure = if matches!(node, Node::Select(..)) { 1 } else { 3 };
            let new = |part: &Value| !self.graph.is_const(*part) && self.recall(*part).is_none();
            needed.extend(node.operands().take(sure).filter(new));
            at += 1;
        }
        needed
    }

    pub(super) fn select(&mut self, test: Value, a: Value, b: Value) -> Words {
        if let Some(words) = (b == self.graph.none).then(|| self.enclosed(test, a)).flatten() {
            return words;
        }
        // What both sides need is no reason to branch, and is computed once.
        if self.costly(&[a, b]) {
            let other = self.needs(b);
            for shared in self.needs(a).into_iter().filter(|value| other.contains(value)) {
                self.words(shared);
            }
        }
        let choice = self.word(test);
        let rare = matches!(self.graph.node(test), Node::Rarely(_));
        if self.code.as_const(choice).is_none() && !rare && !self.costly(&[a, b]) {
            let pairs = self.words(a).into_iter().zip(self.words(b));
            return pairs.map(|(a, b)| self.code.select(choice, a, b)).collect();
        }
        let mut ends = Vec::new();
        for (arm, value) in self.code.branch(choice).into_iter().zip([a, b]) {
            if self.code.land(arm).is_some() {
                if rare && value == a && self.code.as_const(choice).is_none() {
                    self.code.flow.mark_cold();
                }
                let words = self.words(value);
                ends.extend(self.code.flow.leave(words));
            }
        }
        self.code.land(ends).expect("one side of a branch is taken")
    }

    /// An intersection with all cells or none, as a guard makes. Costly cells wait for the test.
    pub(super) fn guarded(&mut self, a: Value, b: Value) -> Option<Words> {
        let (all, none) = (self.graph.all, self.graph.none);
        [(a, b), (b, a)].into_iter().find_map(|(cells, guard)| match self.graph.node(guard) {
            Node::Select(test, yes, no) if (yes, no) == (all, none) && self.costly(&[cells]) => {
                Some(self.select(test, cells, none))
            }
            Node::Select(test, yes, no) if (yes, no) == (none, all) && self.costly(&[cells]) => {
                Some(self.select(test, none, cells))
            }
            _ => None,
        })
    }

    /// Ends the block, and gives the edges on which a test is true and false.
    pub(super) fn branch(&mut self, test: Value) -> [Vec<Pending>; 2] {
        if let Some(inner) = self.graph.denied(test) {
            let [yes, no] = self.branch(inner);
            return [no, yes];
        }
        if let Node::Select(first, a, b) = self.graph.node(test)
            && self.recall(test).is_none()
            && self.costly(&[a, b])
        {
            let mut edges = [Vec::new(), Vec::new()];
            for (arm, test) in crate::deep(|| self.branch(first)).into_iter().zip([a, b]) {
                if let Some(word) = self.graph.as_word(test) {
                    edges[usize::from(word == 0)].extend(arm);
                } else if self.code.land(arm).is_some() {
                    let more = crate::deep(|| self.branch(test));
                    edges.iter_mut().zip(more).for_each(|(edges, more)| edges.extend(more));
                }
            }
            return edges;
        }
        let word = self.word(test);
        self.code.branch(word).map(Vec::from_iter)
    }
}

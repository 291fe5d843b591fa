//! A number that steps towards a bound which has just been tested, as in
//! `while hand > 0 { hand -= 1 }`, can't overflow, and stays between its start and that bound.

use super::Front;
use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::sets::{Node, Sort};

impl Front<'_> {
    /// Bounds on a number here, given the tests that are known to be true.
    fn range_here(&self, number: Value) -> (i64, i64) {
        let (graph, (mut low, mut high)) = (&self.graph, self.graph.range(number));
        for &test in &self.assumed {
            let Node::Binary(op @ (Binary::Less | Binary::AtMost), a, b) = graph.node(test) else {
                continue;
            };
            let gap = i64::from(op == Binary::Less);
            if b == number {
                low = low.max(graph.range(a).0.saturating_add(gap));
            } else if a == number {
                high = high.min(graph.range(b).1.saturating_sub(gap));
            }
        }
        (low, high)
    }

    /// For a number plus a constant that can't overflow here: both of them, and bounds on the sum.
    pub(super) fn safe_step(&self, sum: Value) -> Option<(Value, i64, (i64, i64))> {
        let Node::Binary(Binary::Add, number, step) = self.graph.node(sum) else { return None };
        let (step, (low, high)) = (self.graph.as_word(step)?, self.range_here(number));
        let (low, high) = (low.checked_add(step)?, high.checked_add(step)?);
        (Sort::Word(low, high).hull(Sort::INT) == Sort::INT).then_some((number, step, (low, high)))
    }

    /// What a variable of a loop may hold, given its first value and the one it goes round with here.
    pub(super) fn loop_sort(&self, variable: Value, first: Value, next: Value) -> Sort {
        let graph = &self.graph;
        let sum = if let Node::Unary(Unary::Narrow, sum) = graph.node(next) { sum } else { next };
        match (graph.sort(first), self.safe_step(sum).filter(|step| step.0 == variable)) {
            (Sort::Word(low, high), Some((_, ..0, (least, _)))) => Sort::Word(low.min(least), high),
            (Sort::Word(low, high), Some((_, _, (_, most)))) => Sort::Word(low, high.max(most)),
            (start, _) => start.hull(graph.sort(next)),
        }
    }
}

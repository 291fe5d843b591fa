//! A run from one cell that counts only if it ends at some set, as in a capture by enclosing, lies
//! within the runs back from that set. Finding the moves has often computed those already.

use super::{Lowering, Words};
use crate::flow::Value;
use crate::sets::Node;

impl Lowering<'_> {
    /// `run` where the test is true and otherwise nothing, if the test is whether the step after
    /// the run meets a set whose own runs back are at hand.
    pub(super) fn enclosed(&mut self, test: Value, run: Value) -> Option<Words> {
        let graph = &mut *self.graph;
        let (Node::Any(met), Node::Run(from, dir, within)) = (graph.node(test), graph.node(run))
        else {
            return None;
        };
        let Node::And(a, b) = graph.node(met) else { return None };
        let after = |value| graph.node(value) == Node::Shift(run, dir);
        let ends = if after(a) { b } else { Some(a).filter(|_| after(b))? };
        (graph.only_cell(from).is_some() && graph.surely_apart(ends, within)).then_some(())?;
        let back = graph.inner_run(ends, dir.reverse(), within);
        self.recall(back)?;
        let enclosed = self.graph.make(Node::Run(from, dir, back));
        Some(self.words(enclosed))
    }
}

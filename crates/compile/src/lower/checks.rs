//! Checks hardly ever fail, so each asks its least likely question first.

use super::Lowering;
use super::tabulate::Input;
use crate::flow::{Site, Value};
use crate::sets::{Const, Node};

/// A check on one number is tried for each of its values, if it has no more than this many.
const FEW_VALUES: i64 = 64;
/// The most nodes of a check that are looked at.
const MOST_NODES: usize = 40;

impl Lowering<'_> {
    pub(super) fn check(&mut self, fails: Value, site: Site) {
        if self.never_fails(fails) {
            return;
        }
        let Some(sign) = self.warning_sign(fails) else {
            let fails = self.word(fails);
            return self.code.check(fails, site);
        };
        let sign = self.word(sign);
        let [yes, no] = self.code.branch(sign);
        let mut ends = Vec::from_iter(no);
        if self.code.land(yes).is_some() {
            if !ends.is_empty() {
                self.code.flow.mark_cold();
            }
            let fails = self.without_sign(fails);
            let fails = self.word(fails);
            self.code.check(fails, site);
            ends.extend(self.code.flow.leave(Vec::new()));
        }
        self.code.land(ends);
    }

    /// Whether a check depends on one small number, and passes whatever that is.
    fn never_fails(&mut self, fails: Value) -> bool {
        let Input::Only(input) = self.input(fails) else { return false };
        let (low, high) = self.graph.inputs(input);
        let passes = |recipe: Vec<Value>| {
            (low..=high).all(|word| self.graph.follow(&recipe, input, word) == Const::Word(0))
        };
        high - low < FEW_VALUES && self.graph.recipe(fails, input, MOST_NODES).is_some_and(passes)
    }

    /// The check that is left of one that applies only under a condition.
    fn unguarded(&self, fails: Value) -> Option<Value> {
        match self.graph.node(fails) {
            Node::Select(_, inner, no) | Node::Select(_, no, inner) if no == self.graph.zero => {
                Some(inner)
            }
            _ => None,
        }
    }

    /// A test that is hardly ever true, and without which a check with conditions can't fail.
    fn warning_sign(&self, fails: Value) -> Option<Value> {
        let graph = &*self.graph;
        let parts = std::iter::successors(Some(fails), |&part| self.unguarded(part));
        parts.take(MOST_NODES).find_map(|part| match graph.node(part) {
            Node::Select(test, _, no) if no == graph.zero => {
                matches!(graph.node(test), Node::Rarely(_)).then_some(test)
            }
            _ => None,
        })
    }

    /// A check where its warning sign is known to be true.
    fn without_sign(&mut self, fails: Value) -> Value {
        let zero = self.graph.zero;
        match self.graph.node(fails) {
            Node::Select(test, inner, no) if no == zero => {
                if matches!(self.graph.node(test), Node::Rarely(_)) {
                    return inner;
                }
                let inner = self.without_sign(inner);
                self.graph.select(test, inner, zero)
            }
            Node::Select(test, no, inner) if no == zero => {
                let inner = self.without_sign(inner);
                self.graph.select(test, zero, inner)
            }
            _ => fails,
        }
    }
}

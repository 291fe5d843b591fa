//! Whatever depends only on one cell, one small number or one set of a tiny board is worked out while compiling, for every
//! value that it can have, and then looked up.

use super::{Lowering, Words};
use crate::arith::Binary;
use crate::flow::Value;
use crate::sets::{Node, Sort};

/// The most members of a table, which covers the cells of the largest board and the sets of a tiny one.
const LONGEST: i64 = 2048;
/// The most nodes that are worked out for each member.
const MOST_NODES: usize = 300;

/// What a value depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Nothing,
    Only(Value),
    Much,
}

impl Lowering<'_> {
    fn input(&mut self, value: Value) -> Input {
        if let Some(&known) = self.inputs.get(&value) {
            return known;
        }
        let node = self.graph.node(value);
        let mut input =
            if matches!(node, Node::Given | Node::Slot(_)) { Input::Much } else { Input::Nothing };
        for operand in node.operands() {
            input = match (input, crate::deep(|| self.input(operand))) {
                (Input::Nothing, other) | (other, Input::Nothing) => other,
                (a, b) if a == b => a,
                _ => Input::Much,
            };
        }
        let (low, high) = self.graph.inputs(value);
        if input == Input::Much && (2..LONGEST).contains(&high.saturating_sub(low)) {
            input = Input::Only(value);
        }
        self.inputs.insert(value, input);
        input
    }

    /// A value from a table, if it has one input and takes more than the look-up would.
    pub(super) fn tabulated(&mut self, value: Value) -> Option<Words> {
        let Input::Only(input) = self.input(value) else { return None };
        let recipe = self.graph.recipe(value, input, MOST_NODES)?;
        let words = self.graph.grid.words;
        let cost = |&step: &Value| match self.graph.node(step) {
            _ if self.recall(step).is_some() => 0,
            Node::Member(..) | Node::Part(..) => 0,
            // On one word, the bit of a cell is mostly at hand.
            Node::Single(_) if words == 1 => 0,
            Node::Run(..) | Node::Slide(..) | Node::Flood(..) | Node::HasLine(..) => 20 * words,
            Node::Any(_) | Node::Count(_) | Node::First(_) => words,
            _ => self.width(step),
        };
        // A table by set is long, so it has to save more.
        let least = if self.graph.sort(input) == Sort::Set { 16 } else { self.width(value) + 4 };
        if recipe.iter().map(cost).sum::<usize>() < least {
            return None;
        }
        let table = self.graph.tabulate(&recipe, input);
        let index = self.word(input);
        let index = self.code.with(Binary::Sub, index, self.graph.inputs(input).0 as u64);
        Some(self.lookup(table, index))
    }
}

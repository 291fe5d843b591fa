//! Whatever depends only on one cell, one small number or one set of a tiny board is worked out while compiling, for every
//! value that it can have, and then looked up.

use super::{Lowering, Words};
use crate::arith::Binary;
use crate::flow::Value;
use crate::sets::{Id, Node, Sort};

/// The most members of a table, which covers the cells of the largest board and the sets of a tiny one.
const LONGEST: i64 = 2048;
/// A table shorter than this is made just to see whether it only counts.
const SHORT: i64 = 32;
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
    pub(super) fn input(&mut self, value: Value) -> Input {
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
        let ((low, high), cost) =
            (self.graph.inputs(input), recipe.iter().map(cost).sum::<usize>());
        let may_count = cost > 2 && high - low < SHORT && self.graph.sort(value) != Sort::Set;
        (cost >= least || may_count).then_some(())?;
        let table = self.graph.tabulate(&recipe, input);
        let counting = self.counting(table);
        (cost >= least || counting.is_some()).then_some(())?;
        let index = self.word(input);
        let index = self.code.with(Binary::Sub, index, low as u64);
        let Some((op, first)) = counting else { return Some(self.lookup(table, index)) };
        let first = self.code.constant(first);
        Some(vec![self.code.binary(op, first, index)])
    }

    /// For a table that only counts up or down, and so needs no load: which, and its first member.
    fn counting(&self, table: Id) -> Option<(Binary, u64)> {
        let members = self.graph.table(table);
        let first = self.graph.as_word(members[0])? as u64;
        let op = [Binary::Add, Binary::Sub].into_iter().find(|op| {
            let expected = (0..).map(|at| Some(op.apply(first, at) as i64));
            members.iter().zip(expected).all(|(&member, word)| self.graph.as_word(member) == word)
        })?;
        Some((op, first))
    }
}

//! Between cells as indexes and cells as bits.

use super::{Lowering, Words};
use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::grid::Bits;
use crate::sets::Node;

impl Lowering<'_> {
    pub(super) fn first(&mut self, set: Value) -> Value {
        let mut first = None;
        for (at, word) in self.words(set).into_iter().enumerate().rev() {
            let within = self.code.unary(Unary::TrailingZeros, word);
            let index = self.code.with(Binary::Add, within, 64 * at as u64);
            first = Some(first.map_or(index, |later| self.code.select(word, index, later)));
        }
        first.expect("a set has a word")
    }

    pub(super) fn last(&mut self, set: Value) -> Value {
        let mut last = None;
        for (at, word) in self.words(set).into_iter().enumerate() {
            let some = self.code.with(Binary::Or, word, 1);
            let (above, top) = (
                self.code.unary(Unary::LeadingZeros, some),
                self.code.constant(64 * at as u64 + 63),
            );
            let index = self.code.binary(Binary::Xor, above, top);
            last = Some(last.map_or(index, |earlier| self.code.select(word, index, earlier)));
        }
        last.expect("a set has a word")
    }

    pub(super) fn rest(&mut self, set: Value) -> Words {
        if let [word] = self.words(set)[..] {
            let below = self.code.with(Binary::Sub, word, 1);
            return vec![self.code.binary(Binary::And, word, below)];
        }
        let first = self.graph.make(Node::First(set));
        let first = self.graph.single(first);
        self.wordwise(Binary::AndNot, set, first)
    }

    /// The set of one cell, straight from its bit where that is at hand.
    pub(super) fn single(&mut self, cell: Value) -> Words {
        let words = self.graph.grid.words;
        let bit = match self.graph.node(cell) {
            Node::Member(inner, _) => {
                let inner = self.graph.single(inner);
                return self.words(inner);
            }
            Node::CellOf(bit, base) if words == 2 => {
                let (bit, base, zero) = (self.word(bit), self.word(base), self.code.constant(0));
                let low = self.code.select(base, zero, bit);
                let high = self.code.binary(Binary::Xor, low, bit);
                return self.on_board(&[low, high]);
            }
            _ if words > 1 => {
                let table = self.graph.sets_by_cell("single", &[], |_, at| Bits::single(at));
                let index = self.word(cell);
                return self.lookup(table, index);
            }
            Node::CellOf(bit, _) => self.word(bit),
            Node::First(set) => {
                let (word, zero) = (self.word(set), self.code.constant(0));
                let negated = self.code.binary(Binary::Sub, zero, word);
                self.code.binary(Binary::And, word, negated)
            }
            Node::Offset(other, by) => {
                let other = self.graph.single(other);
                self.wordwise(Binary::Rotate, other, by)[0]
            }
            _ => {
                let (one, index) = (self.code.constant(1), self.word(cell));
                self.code.binary(Binary::Shl, one, index)
            }
        };
        self.on_board(&[bit])
    }

    /// Notes that these words are a set, and so lie on the board.
    fn on_board(&mut self, words: &[Value]) -> Words {
        let all = self.graph.grid.all.0;
        words.iter().zip(all).map(|(&word, all)| self.code.assume(word, all)).collect()
    }
}

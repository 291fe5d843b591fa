//! The word IR: functions on 64-bit words, which both back ends run.

mod build;
mod print;

use crate::arith::{Binary, Unary};
use crate::flow::{Function, Value};

pub use build::{Builder, up_to};

/// How a word is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A constant, which belongs to no block.
    Const(u64),
    /// A parameter, or the result of an instruction.
    Given,
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
    /// The second value if the first isn't zero, or else the third.
    Select(Value, Value, Value),
    /// The word of the program's tables at an index plus an offset.
    Table(Value, u32),
    /// A pointer to an area of the stack frame.
    Slot(u32),
}

impl Op {
    pub fn operands(self) -> impl Iterator<Item = Value> {
        let operands = match self {
            Op::Const(_) | Op::Given | Op::Slot(_) => [None; 3],
            Op::Unary(_, a) | Op::Table(a, _) => [Some(a), None, None],
            Op::Binary(_, a, b) => [Some(a), Some(b), None],
            Op::Select(c, a, b) => [Some(c), Some(a), Some(b)],
        };
        operands.into_iter().flatten()
    }
}

/// A function with the operations that its values stand for.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    pub function: Function,
    pub ops: Vec<Op>,
    /// For each value, the bits that may be set.
    pub possible: Vec<u64>,
    /// How many words it returns.
    pub results: usize,
    /// Whether it may call itself, up to the limit on steps in a move.
    pub recursive: bool,
}

impl Routine {
    /// A constant shift as a rotation of its operand, if the two agree on these bits.
    pub fn as_rotation(&self, value: Value, bits: u64) -> Option<(Value, u32)> {
        let Op::Binary(op @ (Binary::Shl | Binary::Shr), word, by) = self.ops[value.index()] else {
            return None;
        };
        let Op::Const(by @ 1..64) = self.ops[by.index()] else { return None };
        let (may, left) =
            (self.possible[word.index()], if op == Binary::Shl { by } else { 64 - by } as u32);
        ((may.rotate_left(left) & !op.apply(u64::MAX, by)) & bits == 0).then_some((word, left))
    }

    /// Its size in instructions.
    pub fn size(&self) -> usize {
        self.function.blocks.iter().map(|block| block.insts.len() + block.params.len() + 1).sum()
    }
}

/// Functions that call each other, with the constant tables that they read.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub routines: Vec<Routine>,
    pub tables: Vec<u64>,
}

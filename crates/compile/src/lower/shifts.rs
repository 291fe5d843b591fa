//! Shifts across words.

use super::{Lowering, Words};
use crate::arith::Binary;
use crate::flow::{Address, Inst, Value};
use crate::grid::Dir;
use crate::sets::Node;
use crate::words::Op;

/// The most shifts that are looked for in a union.
const MOST_STEPS: usize = 16;

impl Lowering<'_> {
    /// The set and the directions of a union of shifts of one set, such as `around` makes.
    pub(super) fn as_steps(&self, steps: Value) -> Option<(Value, Vec<Dir>)> {
        let (mut open, mut source, mut dirs) = (vec![steps], None, Vec::new());
        while let Some(part) = open.pop() {
            match self.graph.node(part) {
                Node::Or(a, b) if open.len() + dirs.len() < MOST_STEPS => open.extend([a, b]),
                Node::Shift(set, dir) if *source.get_or_insert(set) == set => dirs.push(dir),
                _ => return None,
            }
        }
        Some((source?, dirs))
    }

    /// Moves every bit up by `offset`, without regard to the board's edges.
    pub(super) fn slip(&mut self, words: &[Value], offset: i64) -> Words {
        let (whole, bits) = (offset.div_euclid(64), offset.rem_euclid(64) as u64);
        let zero = self.code.constant(0);
        let get = |at: i64| usize::try_from(at).ok().and_then(|at| words.get(at)).unwrap_or(&zero);
        let word = |at: i64| {
            let high = self.code.with(Binary::Shl, *get(at - whole), bits);
            if bits == 0 {
                return high;
            }
            let low = self.code.with(Binary::Shr, *get(at - whole - 1), 64 - bits);
            // Not `Or`, which Cranelift would turn into `shld`: that is slow on AMD.
            self.code.binary(Binary::Xor, high, low)
        };
        (0..words.len() as i64).map(word).collect()
    }

    pub(super) fn shift(&mut self, words: &[Value], dir: Dir) -> Words {
        let slipped = self.slip(words, self.graph.grid.offset(dir));
        let landings = self.graph.shift(self.graph.all, dir);
        let landings = self.words(landings);
        self.zip(Binary::And, &slipped, &landings)
    }

    pub(super) fn shift_by(&mut self, set: Value, dx: Value, dy: Value) -> Words {
        let graph = &mut *self.graph;
        let (width, height) = (graph.grid.width as i64, graph.grid.height as i64);
        let mut clamp = |part, side: i64| {
            let part = graph.with(Binary::Max, part, -side);
            graph.with(Binary::Min, part, side)
        };
        let (dx, dy) = (clamp(dx, width), clamp(dy, height));
        let rows = graph.with(Binary::Mul, dy, graph.grid.stride as i64);
        let offset = graph.binary(Binary::Add, rows, dx);
        // Rotating is shifting, once the bits that would leave the rectangle are masked away.
        let mut staying = |side: i64, step: Value, along_rows: bool| {
            let mask = |by: i64| {
                graph.set(graph.grid.cells_where(|column, row| {
                    (0..side).contains(&(by + if along_rows { column } else { row } as i64))
                }))
            };
            let masks: Vec<Value> = (-side..=side).map(mask).collect();
            let index = graph.with(Binary::Add, step, side);
            graph.pick(&masks, index)
        };
        let (columns, rows) = (staying(width, dx, true), staying(height, dy, false));
        let staying = graph.and(columns, rows);
        let staying = graph.and(set, staying);
        let (words, offset) = (self.words(staying), self.word(offset));
        let turned: Words =
            words.iter().map(|&w| self.code.binary(Binary::Rotate, w, offset)).collect();
        let moved = if words.len() == 1 { turned } else { self.carry_words(&turned, offset) };
        let all = self.words(self.graph.all);
        self.zip(Binary::And, &moved, &all)
    }

    /// Finishes a shift of several words, each already rotated by `offset`, by way of the stack.
    fn carry_words(&mut self, turned: &[Value], offset: Value) -> Words {
        // The offset is at most a row more than the board, so this margin covers it.
        let (count, margin) = (turned.len(), turned.len() + 3);
        let slots = &mut self.code.flow.function.slots;
        slots.push(count + 2 * margin);
        let slot = Op::Slot(slots.len() as u32 - 1);
        let (base, zero) = (self.code.compute(slot, u64::MAX), self.code.constant(0));
        for at in 0..count + 2 * margin {
            let word = turned.get(at.wrapping_sub(margin)).unwrap_or(&zero);
            self.code.flow.push(Inst::Store(Address::at(base, at), *word));
        }
        let (whole, start) =
            (self.code.with(Binary::Sar, offset, 6), self.code.constant(margin as u64 - 1));
        let start = self.code.binary(Binary::Sub, start, whole);
        let ones = self.code.constant(u64::MAX);
        let stayed = self.code.binary(Binary::Shl, ones, offset);
        let load = |at| {
            let word = self.code.given(u64::MAX);
            self.code.flow.push(Inst::Load(word, Address::indexed(base, start, at)));
            word
        };
        let loaded: Words = (0..=count).map(load).collect();
        let join = |pair: &[Value]| {
            let low = self.code.binary(Binary::AndNot, pair[0], stayed);
            let high = self.code.binary(Binary::And, pair[1], stayed);
            self.code.binary(Binary::Or, low, high)
        };
        loaded.windows(2).map(join).collect()
    }
}

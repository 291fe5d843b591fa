//! Shifts across words, and floods.

use std::collections::BTreeMap;

use super::{Lowering, Words};
use crate::arith::Binary;
use crate::flow::{Address, Inst, Pending, Value};
use crate::grid::{Bits, Dir};
use crate::sets::{Id, Node};
use crate::words::Op;

impl Lowering<'_> {
    /// Moves every bit up by `offset`, without regard to the board's edges.
    fn slip(&mut self, words: &[Value], offset: i64) -> Words {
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

    /// A flood; or, given a goal, whether the flood meets it, which is known as soon as it does.
    pub(super) fn flood(
        &mut self,
        from: Value,
        within: Value,
        dirs: Id,
        goal: Option<Value>,
    ) -> Words {
        let seeds = self.graph.make(Node::And(from, within));
        let (seeds, within, goal) =
            (self.words(seeds), self.words(within), goal.map(|goal| self.words(goal)));
        let possible: Vec<u64> = within.iter().map(|&word| self.code.possible(word)).collect();
        let (head, reached) = self.code.enter_loop(seeds, &possible);
        let mut met = None;
        if let Some(goal) = &goal {
            let common = self.zip(Binary::And, &reached, goal);
            let meets = self.any(&common);
            let [yes, no] = self.code.branch(meets);
            met = yes.map(|edge| Pending { values: vec![self.code.constant(1)], ..edge });
            self.code.land(no);
        }
        let near = self.spread(&reached, &self.graph.dirs(dirs));
        let next = self.zip(Binary::And, &near, &within);
        let changes = self.zip(Binary::Xor, &next, &reached);
        let grew = self.any(&changes);
        let [again, done] = self.code.branch(grew);
        self.code.repeat(again, head, next.clone());
        let values = if goal.is_some() { vec![self.code.constant(0)] } else { next };
        let ends = done.map(|edge| Pending { values, ..edge }).into_iter().chain(met);
        self.code.land(ends).expect("a flood ends")
    }

    /// A set with its neighbours, and perhaps with bits that are no cells. Directions with the same
    /// columns share one shift sideways, and then those with the same rows share one up or down.
    fn spread(&mut self, words: &[Value], dirs: &[Dir]) -> Words {
        let mut rows: BTreeMap<i16, Words> = BTreeMap::from([(0, words.to_vec())]);
        for dir in
            dirs.iter().filter(|&&dir| self.graph.grid.longest_ray(dir) > 0).collect::<Vec<_>>()
        {
            let grid = &self.graph.grid;
            // The cells of the rectangle that the step sideways can land on, holes included.
            let columns = (0..grid.width)
                .filter(|&at| (0..grid.width as i64).contains(&(at as i64 - i64::from(dir.dx))));
            let landings: Bits = columns
                .flat_map(|at| (0..grid.height).map(move |row| row * grid.stride + at))
                .collect();
            let guarded = grid.stride - grid.width >= dir.dx.unsigned_abs().into();
            let mut moved = self.slip(words, dir.dx.into());
            if !guarded {
                moved
                    .iter_mut()
                    .zip(landings.0)
                    .for_each(|(word, mask)| *word = self.code.with(Binary::And, *word, mask));
            }
            let joined = rows.get(&dir.dy).map(|row| self.zip(Binary::Or, row, &moved));
            rows.insert(dir.dy, joined.unwrap_or(moved));
        }
        let stride = self.graph.grid.stride as i64;
        let rows: Vec<Words> =
            rows.iter().map(|(&dy, row)| self.slip(row, i64::from(dy) * stride)).collect();
        (0..words.len())
            .map(|at| {
                self.code.join(Binary::Or, &rows.iter().map(|row| row[at]).collect::<Words>())
            })
            .collect()
    }
}

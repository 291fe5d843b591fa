//! A word in memory for each line of the board, so that placing a piece tests only the lines
//! through it.
//!
//! Each axis keeps its lines in a lane of bits of its own, with a clear bit after it. The lines
//! through a cell can then be joined and tested together.

use super::Front;
use super::loops::Turns;
use crate::arith::Binary;
use crate::flow::{Address, Inst, Value};
use crate::sets::{Id, Node, Sort};

#[derive(Clone)]
pub(super) struct LineWords {
    /// The words during a game, and those at its start.
    current: Value,
    first: Value,
    count: usize,
    axes: Vec<Axis>,
}

#[derive(Clone)]
struct Axis {
    /// Tables by cell: which word holds its line, and its bit there.
    word: Id,
    bit: Id,
    /// Axes with the same number have separate lanes.
    together: usize,
}

impl Front<'_> {
    /// Makes the words for some pieces.
    pub(super) fn line_words(&mut self, pieces: Value, axes: Id) -> Option<LineWords> {
        let (grid, mut count, mut lane, mut together) = (self.graph.grid.clone(), 0, 0, 0);
        let dirs = self.graph.dirs(axes);
        let axis = |&dir| {
            let length = grid.longest_ray(dir) + 1;
            if lane + length > 64 {
                (lane, together) = (0, together + 1);
            }
            let mut places = vec![(0, 0); grid.span()];
            for start in grid.all.iter().filter(|&at| grid.step(at, dir.reverse()).is_none()) {
                let line = [start].into_iter().chain(grid.ray(start, dir));
                line.zip(lane..).for_each(|(at, bit)| places[at] = (count as i64, 1i64 << bit));
                count += 1;
            }
            lane += length + 1;
            let word = self.graph.cell_table(|graph, at| graph.word(places[at].0));
            Axis {
                word,
                bit: self.graph.cell_table(|graph, at| graph.word(places[at].1)),
                together,
            }
        };
        let axes = dirs.iter().map(axis).collect();
        let lines = LineWords {
            current: self.stack_words(count),
            first: self.stack_words(count),
            count,
            axes,
        };
        self.over_words(count, &[], |this, at| {
            this.flow.push(Inst::Store(Address::indexed(lines.first, at, 0), this.graph.zero));
        })?;
        let first = LineWords { current: lines.first, ..lines.clone() };
        self.each_cell(pieces, &Turns::default(), &mut |this, _, cell| {
            this.add_to_lines(&first, cell, this.graph.one, 2);
            Some(())
        })?;
        Some(lines)
    }

    pub(super) fn reset_lines(&mut self, lines: &LineWords) -> Option<()> {
        self.copy_words(lines.first, lines.current, 0..lines.count)
    }

    /// Adds a cell where `joins` is true, and gives whether any line through it has `n` in a row.
    pub(super) fn add_to_lines(
        &mut self,
        lines: &LineWords,
        cell: Value,
        joins: Value,
        n: u32,
    ) -> Value {
        let mut joined =
            vec![self.graph.zero; lines.axes.last().map_or(0, |axis| axis.together + 1)];
        let mut stores = Vec::new();
        for axis in &lines.axes {
            let [at, bit] =
                [axis.word, axis.bit].map(|table| self.graph.make(Node::Lookup(table, cell)));
            let (address, bit) = (
                Address::indexed(lines.current, at, 0),
                self.graph.select(joins, bit, self.graph.zero),
            );
            let old = self.load(Sort::ANY, address);
            let new = self.graph.binary(Binary::Or, old, bit);
            stores.push(Inst::Store(address, new));
            joined[axis.together] = self.graph.binary(Binary::Or, joined[axis.together], new);
        }
        // After all the loads, so that none has to wait to learn that it reads another word.
        stores.into_iter().for_each(|store| self.flow.push(store));
        let graph = &mut self.graph;
        let ends = joined.into_iter().fold(graph.zero, |found, mut ends| {
            let (mut length, n) = (1, i64::from(n).min(64));
            while length < n {
                let more = length.min(n - length);
                let before = graph.with(Binary::Shl, ends, more);
                (ends, length) = (graph.binary(Binary::And, ends, before), length + more);
            }
            graph.binary(Binary::Or, found, ends)
        });
        graph.with(Binary::Ne, ends, 0)
    }
}

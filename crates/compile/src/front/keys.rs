//! The hashes by which positions are known to repeat.

use plyground_core::Rng;
use plyground_lang::tree::Per;

use super::{FIELDS, Front, MEMORY, Values};
use crate::arith::Binary;
use crate::flow::{Address, Value};
use crate::sets::Sort;

impl Front<'_> {
    /// A hash of the pieces alone.
    pub(super) fn board_key(&mut self) -> Value {
        self.key(&self.planes(), 1)
    }

    /// A hash of the state without its clocks, with this player to move. No clock is per cell.
    pub(super) fn repetition_key(&mut self, mover: Value) -> Option<Value> {
        let fields = self.layout.fields.iter().zip(&self.env[FIELDS..]);
        let mut values: Values =
            fields.filter(|(field, _)| !field.clock).map(|(_, &v)| v).collect();
        let (arrays, memory) = (self.layout.arrays.clone(), self.env[MEMORY]);
        if arrays.len() <= 64 {
            values.extend(self.cell_values());
        }
        let key = self.key(&values, 2);
        let mover = self.graph.with(Binary::Mul, mover, Rng::new(3).word() as i64);
        let key = self.graph.binary(Binary::Xor, key, mover);
        self.scoped(|this| {
            let key = this.register(Sort::ANY, key);
            this.over_words(
                if arrays.len() <= 64 { 0 } else { arrays.len() },
                &[key],
                |this, index| {
                    let word = this.load(Sort::ANY, Address::indexed(memory, index, arrays.start));
                    let joined = this.graph.binary(Binary::Xor, this.env[key], word);
                    let mixed = this.graph.with(Binary::Mix, joined, Rng::new(4).word() as i64 | 1);
                    this.env[key] = this.graph.with(Binary::Add, mixed, Rng::new(5).word() as i64);
                },
            )?;
            Some(this.env[key])
        })
    }

    /// What the per-cell variables hold on the cells of the board.
    fn cell_values(&mut self) -> Values {
        let (rules, mut values) = (self.rules, Vec::new());
        for (id, var) in rules.vars.iter().enumerate().filter(|(_, var)| var.per == Per::Cell) {
            let (sort, words) = (self.layout.sorts(rules, &var.ty)[0], self.layout.cell_words(var));
            for cell in self.graph.grid.all.iter() {
                let offset = self.layout.vars[id] + cell * words;
                values.push(self.load(sort, Address::at(self.env[MEMORY], offset)));
            }
        }
        values
    }

    /// One wide multiplication for each two words, none of which waits for another. Numbers have
    /// bits to spare, so a sum of them with random weights makes one word.
    fn key(&mut self, values: &[Value], seed: u64) -> Value {
        let (graph, mut salt) = (&mut self.graph, Rng::new(seed));
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        for &value in values {
            match graph.sort(value) {
                Sort::Set => words.extend(graph.parts(value)),
                _ => numbers.push(graph.with(Binary::Mul, value, salt.word() as i64 | 1)),
            }
        }
        if !numbers.is_empty() {
            words.push(graph.sum(&numbers));
        }
        let mut pair = |pair: &[Value]| {
            let [a, b] = [0, 1].map(|at| {
                let word = pair.get(at).copied().unwrap_or(graph.zero);
                graph.with(Binary::Xor, word, salt.word() as i64)
            });
            graph.binary(Binary::Mix, a, b)
        };
        let mut parts: Values = words.chunks(2).map(&mut pair).collect();
        if parts.is_empty() {
            parts.push(pair(&[]));
        }
        graph.sum(&parts)
    }
}

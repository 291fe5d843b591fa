//! Between states in memory and states in the environment.

use std::ops::Range;

use plyground_core::{Player, Rng};
use plyground_lang::Span;
use plyground_lang::tree::Per;

use super::loops::Turns;
use super::{AGAIN, FIELDS, Front, MEMORY, Values};
use crate::arith::Binary;
use crate::flow::{Address, Inst, Value};
use crate::layout::{self, FormId};
use crate::sets::{Node, Sort};

impl Front<'_> {
    pub(super) fn load(&mut self, sort: Sort, address: Address) -> Value {
        let value = self.graph.given(sort);
        self.flow.push(Inst::Load(value, address));
        value
    }

    pub(super) fn store(&mut self, base: Value, offset: usize, value: Value) {
        self.flow.push(Inst::Store(Address::at(base, offset), value));
    }

    /// Stores values one after another, and gives the offset after them.
    pub(super) fn store_all(&mut self, base: Value, offset: usize, values: &[Value]) -> usize {
        values.iter().fold(offset, |offset, &value| {
            self.store(base, offset, value);
            offset + self.layout.words(&[self.graph.sort(value)])
        })
    }

    /// A pointer to new words in the stack frame.
    pub(super) fn stack_words(&mut self, words: usize) -> Value {
        self.flow.function.slots.push(words);
        self.graph.make(Node::Slot(self.flow.function.slots.len() as u32 - 1))
    }

    /// The part of the environment that a subroutine needs.
    pub(super) fn state_slots(&self) -> Range<usize> {
        0..FIELDS + self.layout.fields.len()
    }

    /// Makes a state in memory the current one, with `again` off, and gives its header.
    pub(super) fn load_state(&mut self, source: Value) -> Value {
        let header = self.load(Sort::ANY, Address::at(source, 0));
        (self.env[AGAIN], self.env[MEMORY]) = (self.graph.zero, source);
        for (at, field) in self.layout.fields.clone().into_iter().enumerate() {
            self.env[FIELDS + at] = self.load(field.sort, Address::at(source, field.offset));
        }
        self.note_planes(header);
        header
    }

    /// Takes up a move in hand from its state in memory, and gives the fixed parameters.
    pub(super) fn resume(&mut self, form: FormId, source: Value, header: Value) -> Values {
        let form = self.layout.forms[form];
        if form.continued.is_some() && self.plays_again() {
            let again = self.graph.with(Binary::And, header, layout::AGAIN as i64);
            self.env[AGAIN] = self.graph.with(Binary::Ne, again, 0);
        }
        let mut offset = self.layout.fixed.start;
        let sorts = self.layout.fixed_sorts(self.rules, form).into_iter();
        let load = |sort| {
            let value = self.load(sort, Address::at(source, offset));
            offset += self.layout.words(&[sort]);
            value
        };
        sorts.map(load).collect()
    }

    /// Writes the current state to a target that already holds its per-cell variables.
    pub(super) fn store_state(&mut self, target: Value, header: Value, fixed: &[Value]) {
        self.store(target, 0, header);
        let end = self.store_all(target, self.layout.fixed.start, fixed);
        (end..self.layout.fixed.end).for_each(|offset| self.store(target, offset, self.graph.zero));
        let fields = self.env[FIELDS..self.state_slots().end].to_vec();
        self.store_all(target, self.layout.fixed.end, &fields);
    }

    /// Copies the per-cell variables to another state in memory.
    pub(super) fn copy_arrays(&mut self, from: Value, to: Value) -> Option<()> {
        self.copy_words(from, to, self.layout.arrays.clone())
    }

    pub(super) fn copy_words(&mut self, from: Value, to: Value, words: Range<usize>) -> Option<()> {
        const TOGETHER: usize = 8;
        let copy = |this: &mut Self, index: Value, offsets: Range<usize>| {
            for offset in offsets {
                let word = this.load(Sort::ANY, Address::indexed(from, index, offset));
                this.flow.push(Inst::Store(Address::indexed(to, index, offset), word));
            }
        };
        let turns = if words.len() > 4 * TOGETHER { words.len() / TOGETHER } else { 0 };
        copy(self, self.graph.zero, words.start + turns * TOGETHER..words.end);
        self.over_words(turns, &[], |this, turn| {
            let index = this.graph.with(Binary::Mul, turn, TOGETHER as i64);
            copy(this, index, words.start..words.start + TOGETHER);
        })
    }

    /// Makes a copy of the per-cell variables in `target` the current ones.
    pub(super) fn move_arrays(&mut self, target: Value) -> Option<()> {
        let source = std::mem::replace(&mut self.env[MEMORY], target);
        self.copy_arrays(source, target)
    }

    /// A turn for each index below `count`, which the budget doesn't pay for.
    pub(super) fn over_words(
        &mut self,
        count: usize,
        slots: &[usize],
        mut turn: impl FnMut(&mut Self, Value),
    ) -> Option<()> {
        if count <= 4 {
            for index in 0..count {
                let index = self.graph.word(index as i64);
                turn(self, index);
            }
            return self.flow.current.map(drop);
        }
        self.scoped(|this| {
            let index = this.register(Sort::COUNT, this.graph.zero);
            this.unbudgeted(
                &Turns { slots: [slots, &[index]].concat(), ..Turns::default() },
                |this| {
                    turn(this, this.env[index]);
                    this.increase(index, this.graph.one);
                    Some(this.graph.with(Binary::Less, this.env[index], count as i64))
                },
            )
        })
    }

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

    /// Builds something once for each player, where the header says that they move. It must leave
    /// the flow.
    pub(super) fn for_mover(
        &mut self,
        header: Value,
        mut build: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let mover = self.graph.with(Binary::And, header, layout::MOVER as i64);
        self.switch(mover, &[0, 1], &mut |this, at| this.playing(Player::BOTH[at], &mut build))
    }

    /// The head of a rule, for faults of the rule as a whole.
    pub(super) fn span_of(&self, form: FormId) -> Span {
        self.rule(form).body.span
    }
}

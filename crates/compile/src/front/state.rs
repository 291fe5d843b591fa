//! Between states in memory and states in the environment.

use std::ops::Range;

use plyground_core::Player;
use plyground_lang::Span;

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

//! A flood in a loop, such as the search for stones that breathe after each move, remembers its
//! last seeds and result. If those cells are all still open, reaching the old seeds reaches them
//! all. So it knows that it fills its set as soon as it has reached the few places that changed.
//!
//! What is remembered is true of any position, so nothing needs to take it back.

use super::{Lowering, Words};
use crate::arith::Binary;
use crate::flow::{Address, Inst, Value};

pub(super) struct LastFlood {
    /// Points to the seeds, and then the result.
    memory: Value,
    /// A flood that reaches these cells fills its set.
    pub doubtful: Words,
}

impl Lowering<'_> {
    /// Takes up the last flood at this place, and notes the seeds of the new one.
    pub(super) fn last_flood(&mut self, seeds: &[Value], within: &[Value]) -> LastFlood {
        let memory = self.code.zeroed_slot(2 * seeds.len());
        let load = |at| {
            let word = self.code.given(u64::MAX);
            self.code.flow.push(Inst::Load(word, Address::at(memory, at)));
            word
        };
        let old: Words = (0..2 * seeds.len()).map(load).collect();
        let (old_seeds, old_result) = old.split_at(seeds.len());
        self.store_words(memory, 0, seeds);

        let lost = self.zip(Binary::AndNot, old_result, within);
        let lost = self.any(&lost);
        let (all, none) = (self.code.constant(u64::MAX), self.code.constant(0));
        let trusted = self.code.select(lost, none, all);
        let implied = self.zip(Binary::AndNot, old_result, old_seeds);
        let implied = self.zip(Binary::And, &implied, &vec![trusted; seeds.len()]);
        LastFlood { memory, doubtful: self.zip(Binary::AndNot, within, &implied) }
    }

    pub(super) fn keep_flood(&mut self, last: &LastFlood, result: &[Value]) {
        self.store_words(last.memory, result.len(), result);
    }

    fn store_words(&mut self, base: Value, offset: usize, words: &[Value]) {
        for (at, &word) in words.iter().enumerate() {
            self.code.flow.push(Inst::Store(Address::at(base, offset + at), word));
        }
    }
}

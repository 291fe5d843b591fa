//! Actions may have any size and padding, so each crosses the ABI as its number in a table.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// The actions met so far. A game has one, and each thread keeps a copy of what it has used.
pub(super) struct Numbering<A> {
    actions: Vec<A>,
    numbers: FxHashMap<A, u64>,
}

impl<A> Default for Numbering<A> {
    fn default() -> Self {
        Numbering { actions: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<A: Copy + Eq + Hash> Numbering<A> {
    #[inline]
    pub fn number(&mut self, action: A, shared: &Mutex<Self>) -> u64 {
        *self.numbers.entry(action).or_insert_with(|| {
            let Numbering { actions, numbers } =
                &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            *numbers.entry(action).or_insert_with(|| {
                actions.push(action);
                actions.len() as u64 - 1
            })
        })
    }

    /// The host passes only numbers that it was given.
    #[inline]
    pub fn action(&mut self, number: u64, shared: &Mutex<Self>) -> A {
        if number >= self.actions.len() as u64 {
            let shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            self.actions.extend_from_slice(&shared.actions[self.actions.len()..]);
        }
        self.actions[number as usize]
    }
}

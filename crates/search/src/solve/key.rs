//! The 128 bits that stand for a position and its history.

use std::hash::Hash;

use plyground_core::wide_hash_of;

/// Two independent hashes of a whole state. `Game::hash` has no part in them, since it may be weak.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key {
    /// Of the state alone. A match of this half is good for a hint.
    pub state: u64,
    /// Of the state and its history. A proof needs both halves to match.
    pub whole: u64,
}

impl Key {
    #[inline]
    pub fn new(state: &impl Hash, history: u64) -> Key {
        let [state, whole] = wide_hash_of(state);
        Key { state, whole: whole ^ history }
    }
}

//! The 128 bits that stand for a position and its history.

use std::hash::{Hash, Hasher};

use plyground_core::mix;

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
        let mut key = Key { state: 0x4528_21e6_38d0_1377, whole: 0xbe54_66cf_34e9_0c6c };
        state.hash(&mut key);
        Key { state: key.finish(), whole: key.whole ^ history }
    }
}

impl Hasher for Key {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks::<8>();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.state = mix(self.state ^ word, 0xa076_1d64_78bd_642f).wrapping_add(self.state);
        self.whole = mix(self.whole.wrapping_add(word), 0xe703_7ed1_a0b4_28db) ^ self.whole;
    }

    #[inline]
    fn finish(&self) -> u64 {
        mix(self.state, 0x8ebc_6af0_9c88_c6e3)
    }
}

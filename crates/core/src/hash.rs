use std::hash::{Hash, Hasher};

/// The two halves of a 128-bit product, joined: each output bit depends on most input bits.
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// A quick 64-bit hash of any value, the same in every run.
#[inline]
pub fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut hash = 0x243f_6a88_85a3_08d3;
    value.hash(&mut Words(|word| {
        hash = mix(hash ^ word, 0x9e37_79b9_7f4a_7c15).wrapping_add(0x1319_8a2e_0370_7344);
    }));
    mix(hash, 0xd6e8_feb8_6659_fd93)
}

/// Two independent hashes of any value, which together are good for a proof.
#[inline]
pub fn wide_hash_of<T: Hash + ?Sized>(value: &T) -> [u64; 2] {
    let (mut one, mut two) = (0x4528_21e6_38d0_1377_u64, 0xbe54_66cf_34e9_0c6c_u64);
    value.hash(&mut Words(|word| {
        one = mix(one ^ word, 0xa076_1d64_78bd_642f).wrapping_add(one);
        two = mix(two.wrapping_add(word), 0xe703_7ed1_a0b4_28db) ^ two;
    }));
    [mix(one, 0x8ebc_6af0_9c88_c6e3), two]
}

/// Hands a value to a function, word by word.
struct Words<F>(F);

impl<F: FnMut(u64)> Hasher for Words<F> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks::<8>();
        for word in words {
            self.write_u64(u64::from_le_bytes(*word));
        }
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0(word);
    }

    /// The function keeps the hash.
    fn finish(&self) -> u64 {
        0
    }
}

use crate::mix;

/// A small, fast random generator (Wang Yi's wyrand). One seed gives one sequence everywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(u64);

impl Rng {
    /// A generator from any seed. Nearby seeds give unrelated sequences.
    pub fn new(seed: u64) -> Rng {
        Rng(seed)
    }

    /// The next 64 bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        mix(self.0, self.0 ^ 0xe703_7ed1_a0b4_28db)
    }

    /// A number in `0..n`, uniform but for a bias below `n / 2^64`. It is 0 if `n` is.
    #[inline]
    pub fn below(&mut self, n: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(n)) >> 64) as u64
    }

    /// A generator of its own for another thread or game.
    #[must_use]
    pub fn split(&mut self) -> Rng {
        Rng(self.word())
    }
}

//! Seeds for the parts of a run.

use plyground_core::Rng;

/// The seed of one numbered part of a run, such as a game, or a player within a game. It depends on
/// nothing else, so parts may be played in any order, anywhere.
pub fn seed_of(seed: u64, number: u64) -> u64 {
    Rng::new(Rng::new(seed).word() ^ number).split().word()
}

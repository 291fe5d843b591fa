//! Counting move sequences.

use std::sync::atomic::AtomicBool;

use crate::{Fault, Game, Line};

/// Counts the sequences of exactly `depth` whole moves from the last position of `line`, or gives
/// `None` once `stop` is set.
///
/// ```
/// use plyground::{Line, native::TicTacToe, perft};
///
/// assert_eq!(perft(&Line::new(&TicTacToe::new()), 3, &false.into())?, Some(9 * 8 * 7));
/// # Ok::<(), plyground::Fault>(())
/// ```
pub fn perft<G: Game>(
    line: &Line<'_, G>,
    depth: usize,
    stop: &AtomicBool,
) -> Result<Option<u64>, Fault> {
    let count = line.onward().ask(|game, at, cx| plyground_core::perft(game, at, depth, stop, cx));
    count.map_err(|fault| line.trace(fault))
}

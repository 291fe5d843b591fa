//! Limits on rules and games. Going past one is a [`Fault`](crate::Fault). They may only grow.

/// Loop turns and calls in one call of the rules.
pub const STEPS_PER_CALL: u64 = 10_000_000;
/// Actions in one move.
pub const STEPS_PER_MOVE: usize = 1024;
/// Actions in one position.
pub const ACTIONS_PER_POSITION: usize = 1 << 20;
/// Moves in one game. A longer game is unfinished, which is neither a draw nor a fault.
pub const MOVES_PER_GAME: usize = 10_000;
/// Bytes in a state of a rule file or a plug-in. It is one limit, so that any rules can be a plug-in.
#[doc(hidden)]
pub const BYTES_PER_STATE: usize = 1 << 20;

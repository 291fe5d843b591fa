//! The [`Game`] trait, and what follows from it alone: legal moves, history, playouts and perft.
//!
//! Internal: use the `plyground` crate. This crate knows no other crate and does no I/O.

mod board;
mod context;
mod fault;
mod game;
mod hash;
mod history;
pub mod limits;
mod line;
pub mod look;
mod moves;
mod perft;
mod player;
mod playout;
mod rng;
mod view;

pub use board::{Board, Cell, Shape};
pub use context::Context;
pub use fault::{Checked, Fault, Faulted, Place};
pub use game::{Game, MAX_PAYOFF, Payoff, Played};
pub use hash::{hash_of, mix, wide_hash_of};
pub use history::{History, Mark};
pub use line::{Line, MoveError, move_named};
pub use look::Look;
pub use moves::{
    Move, endless_move, final_payoff, has_move, legal_actions, legal_moves, try_action,
};
pub use perft::perft;
pub use player::Player;
pub use playout::{
    Buffers, Tally, listed_playout_by_steps, play_random_by_list, playouts_by_steps,
};
pub use rng::Rng;
pub use view::{Description, Info, Notation, Piece, PieceKind, RuleInfo, Value, View, ViewError};

//! Matches, their statistics, and play-testing, for any [`Game`](plyground_core::Game).
//!
//! Internal: use the `plyground` crate. This crate knows neither the terminal nor the rule language.

pub mod cluster;
mod error;
pub mod matches;
pub mod openings;
pub mod playtest;
pub mod pool;
pub mod seeds;
mod sent_line;
pub mod stats;

pub use error::ArenaError;
pub use sent_line::{SentLine, earlier_keys};

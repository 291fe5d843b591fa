//! Matches, their statistics, and play-testing, for any [`Game`](plyground_core::Game).
//!
//! Internal: use the `plyground` crate. This crate knows neither the terminal nor the rule language.

pub mod matches;
pub mod openings;
pub mod playtest;
pub mod pool;
pub mod seeds;
pub mod stats;

//! UCI and GTP, as an engine and as a client, for any [`Game`](plyground_core::Game).
//!
//! Internal: use the `plyground` crate. This crate knows no rule language.

pub mod client;
pub mod gtp;
pub mod uci;

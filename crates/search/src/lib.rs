//! Game-tree search for any [`Game`](plyground_core::Game): see [`Engine`].
//!
//! Internal: use the `plyground` crate. This crate knows no game, no rule language and no terminal.

mod analysis;
mod engine;
mod settings;

pub use analysis::{Analysis, Value};
pub use engine::Engine;
pub use settings::{Limits, Method, Objective, Settings};

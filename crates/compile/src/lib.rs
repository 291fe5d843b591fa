//! Compiles checked rules to a [`Game`](plyground_core::Game). Internal: use the `plyground` crate.
//!
//! ```text
//! checked tree --front--> set IR --lower--> word IR --run--> interpreter, machine code, or a module
//! ```
//!
//! Nothing here knows a game by its name or its shape.

mod arith;
mod dominators;
mod flow;
mod front;
mod game;
mod grid;
mod layout;
mod lower;
mod module;
mod program;
mod prune;
mod run;
mod sets;
mod words;

pub use game::{Backend, CompileError, RuleAction, RuleGame, RuleState};
pub use module::{BuildSettings, Cpu, ModuleError, build_module};

/// Runs one level of a recursion whose depth the rules decide, on more stack if need be.
#[inline]
fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}

//! Game-tree search for any [`Game`](plyground_core::Game): see [`Engine`].
//!
//! Internal: use the `plyground` crate. This crate knows no game, no rule language and no terminal.

mod alphabeta;
mod analysis;
mod clock;
mod crew;
mod engine;
mod evaluate;
mod halt;
mod judge;
mod material;
mod mcts;
mod memory;
mod minimax;
mod montecarlo;
mod nearby;
mod opinion;
mod parts;
mod path;
mod playout;
mod random;
mod report;
mod score;
mod settings;
mod solve;
mod task;
mod trace;
mod traps;

pub use analysis::{Analysis, Evaluation, Mistake, RankedMove, Trap};
pub use clock::Clock;
pub use engine::Engine;
pub use evaluate::{Evaluator, Hints};
pub use mcts::MctsSettings;
pub use opinion::{Opinion, fit_to_opinion, restore_opinions};
pub use parts::Part;
pub use settings::{Limits, Method, Objective, Settings};
pub use solve::{Solution, solve};
pub use trace::{
    Bound, Cutoff, Event, MoveOrder, Pruning, Trace, TraceError, TraceNode, TraceSettings,
    TraceStep, Window, Worth,
};

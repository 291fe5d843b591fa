//! Describe a two-player board game in a page of rules, and get a fast opponent.
//!
//! [`load`] compiles a bundled game or a rule file to machine code. The result is a [`Game`], as a
//! Rust type of your own can be, and everything else works for any `Game`: a [`Line`] keeps the
//! moves played, an [`Engine`] finds the next one, and a [`Picture`] draws the board.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use plyground::{Engine, Line, Settings};
//!
//! let game = plyground::load("tictactoe")?;
//! let mut line = Line::new(&game);
//! for text in ["a1", "a2", "b1", "b2"] {
//!     line.play_text(text)?;
//! }
//! let mut engine = Engine::new(&game, Settings::default());
//! let analysis = engine.search(&line, &AtomicBool::new(false), |_progress| {})?;
//! assert_eq!(analysis.best.unwrap().text, "c1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_game;
mod bundled;
mod explain;
mod format;
mod load;
mod module;
pub mod native;
mod spec;
#[doc(hidden)]
pub mod trial;

pub use any_game::{AnyGame, WithGame};
pub use bundled::bundled_names;
pub use explain::trace_diagram;
pub use load::{Compiled, LoadError, RuleFile, load, load_tree};
#[doc(inline)]
pub use plyground_compile::{Backend, RuleGame};
#[doc(inline)]
pub use plyground_core::{
    Board, Buffers, Cell, Checked, Context, Description, Fault, Faulted, Game, History, Info, Line,
    Mark, Move, MoveError, Notation, Payoff, Piece, PieceKind, Place, Played, Player, Rng,
    RuleInfo, Shape, Tally, Value, View, ViewError, limits, perft,
};
#[doc(inline)]
pub use plyground_draw::{Colour, Diagram, DiagramNode, NodeStyle, Picture};
#[doc(inline)]
pub use plyground_formats::{
    Position, PositionError, TreeError, TreeGame, general_position_text, line_position_text,
    position_text, read_position,
};
#[doc(inline)]
pub use plyground_lang::{GameOption, Problem, Problems, Severity};
#[doc(inline)]
pub use plyground_search::{
    Analysis, Clock, Engine, Evaluator, Hints, Limits, MctsSettings, Method, Mistake, Objective,
    RankedMove, Settings, Trap, Value as Score,
};
#[doc(inline)]
pub use plyground_search::{
    Bound, Cutoff, Event, MoveOrder, Pruning, Trace, TraceError, TraceNode, TraceSettings,
    TraceStep, Window, Worth,
};
#[doc(inline)]
pub use plyground_search::{Solution, solve};
#[doc(hidden)]
pub use spec::{nearest, settings};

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
//! let analysis = engine.analyze(&line, &AtomicBool::new(false), |_progress| {})?;
//! assert_eq!(analysis.best.unwrap().text, "c1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! All are on by default. Without them the crate has the trait, search, drawing, position text, the
//! [`native`] games and [`export_plugin`], and needs no Cranelift.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `rules` | Rule files and classic scripts: [`load`], [`RuleFile`] |
//! | `plugins` | Loading plug-ins: [`Plugin`] |
//! | `cli` | The `plyground` program, and both of the above |

// The command line uses the library as any other program would.
#[cfg(feature = "cli")]
extern crate self as plyground;

#[cfg(all(feature = "rules", feature = "plugins"))]
mod any_game;
#[cfg(feature = "rules")]
mod bundled;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod explain;
#[cfg(feature = "rules")]
mod format;
#[cfg(feature = "rules")]
mod load;
#[cfg(feature = "rules")]
mod module;
pub mod native;
mod perft;
#[cfg(feature = "rules")]
mod spec;
mod trial;

#[cfg(all(feature = "rules", feature = "plugins"))]
pub use any_game::{AnyGame, WithGame};
#[cfg(feature = "rules")]
pub use bundled::bundled_games;
pub use explain::trace_diagram;
#[cfg(feature = "rules")]
pub use load::{Compiled, LoadError, RuleFile, load, load_tree};
#[cfg(feature = "rules")]
pub use module::{BuildError, BuildSettings, Cpu, Module};
pub use perft::perft;
#[cfg(feature = "rules")]
#[doc(inline)]
pub use plyground_compile::{Backend, RuleAction, RuleGame, RuleState};
#[doc(inline)]
pub use plyground_core::{
    Board, Buffers, Cell, Checked, Context, Description, Fault, Faulted, Game, History, Info, Line,
    Look, Mark, Move, MoveError, Notation, Payoff, Piece, PieceKind, Place, Played, Player, Rng,
    RuleInfo, Shape, Tally, Value, View, ViewError, limits,
};
#[doc(inline)]
pub use plyground_draw::{Colour, Diagram, Picture};
#[doc(inline)]
pub use plyground_formats::record::{
    Ending, Judgement, Record, RecordError, RecordFormat, RecordInfo, RecordedRules, Records,
    Remark, StoredGame, Verdict, write_record,
};
#[doc(inline)]
pub use plyground_formats::{
    Position, PositionError, TreeError, TreeGame, general_position_text, line_position_text,
    position_text, read_position,
};
#[cfg(feature = "rules")]
#[doc(inline)]
pub use plyground_lang::{GameOption, Problem, Problems, Severity};
#[doc(inline)]
pub use plyground_plugin::{HEADER as PLUGIN_HEADER, PluginOptions, export_plugin};
#[cfg(feature = "plugins")]
#[doc(inline)]
pub use plyground_plugin::{Plugin, PluginAction, PluginError, PluginState};
#[doc(inline)]
pub use plyground_search::{
    Analysis, Clock, Engine, Evaluation, Evaluator, Hints, Limits, MctsSettings, Method, Mistake,
    Objective, RankedMove, Settings, Trap,
};
#[doc(inline)]
pub use plyground_search::{
    Bound, Cutoff, Event, MoveOrder, Pruning, Trace, TraceError, TraceNode, TraceSettings,
    TraceStep, Window, Worth,
};
#[doc(inline)]
pub use plyground_search::{Solution, solve};
#[cfg(feature = "rules")]
pub use trial::check_rules;
pub use trial::{Finding, FindingKind, Trial, check};

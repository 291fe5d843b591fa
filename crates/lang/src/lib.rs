//! The rule language of Plyground. Internal: use the `plyground` crate.
//!
//! A [`Source`] is parsed into a [`syntax`] tree, which keeps what the author wrote, and [`check`]
//! turns that into the checked [`tree`] that the compiler reads. This crate does no I/O.
//!
//! ```
//! use plyground_lang::{Source, check};
//!
//! let source = Source::new("pass.game", "players A, B\nmove pass { drw }");
//! let problems = check(&source, &[]).unwrap_err();
//! assert!(problems.to_string().contains("did you mean `draw`?"));
//! ```

pub mod builtins;
mod check;
pub mod classic;
mod decode;
pub mod eval;
pub mod format;
mod lex;
mod parse;
mod problem;
mod source;
mod suggest;
pub mod syntax;
pub mod tree;

pub use check::{
    Checked, GameOption, NOTATIONS, Survey, TYPES, Watched, check, is_cell_name, survey,
};
pub use decode::decode;
pub use lex::{RESERVED, is_name, is_space};
pub use parse::{KEYWORDS, parse};
pub use problem::{Problem, Problems, Severity};
pub use source::{Source, Span, is_control};

/// The most bytes in a rule file.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// The most brackets, blocks and prefix operators inside one another.
pub const MAX_NESTING: usize = 200;

/// Runs one level of a recursion whose depth the file decides, on a new stack if need be.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    // The margin also covers dropping the deepest tree that the checker lets through.
    stacker::maybe_grow(1 << 20, 8 << 20, level)
}

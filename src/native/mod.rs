//! Games written by hand in Rust, as bitboards: `native:NAME` on the command line.
//!
//! They use nothing but the public [`Game`](crate::Game) trait, and have the moves, texts, positions
//! and hints of the bundled rule files of the same names.
//!
//! ```
//! use plyground::Line;
//! use plyground::native::Reversi;
//!
//! let game = Reversi::new();
//! let mut line = Line::new(&game);
//! line.play_text("f5")?;
//! assert_eq!(line.legal_moves()?.len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builtin;
mod connect4;
mod layout;
mod placing;
mod reversi;
mod tictactoe;

pub use builtin::Builtin;
pub use connect4::Connect4;
pub use placing::{Placement, State};
pub use reversi::Reversi;
pub use tictactoe::TicTacToe;

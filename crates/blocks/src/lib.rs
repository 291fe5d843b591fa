//! Rule text as blocks, and back. Internal: the studio's `#blocks` view is built on it.
//!
//! One table of [`forms`] says how each block reads and how it is written. An editor draws a
//! [`Program`] from that table and knows no syntax.
//!
//! ```
//! use plyground_blocks::{read, write};
//!
//! let blocks = read("players A,B;move pass{draw}# at once").unwrap();
//! assert_eq!(write(&blocks.program).unwrap().text, "players A, B\nmove pass { draw }  # at once\n");
//! ```

#![allow(missing_docs, reason = "plain fields and variants are named for what they are")]

mod directions;
mod form;
mod light;
mod program;
mod read;
mod ready;
mod table;
mod words;
mod write;

pub use form::{Category, Form, Kind, Shape, Slot};
pub use light::{Case, Spotlight, light};
pub use program::{Error, Fact, Fill, Findings, Node, Program};
pub use read::{Read, read};
pub use ready::{examples, groups};
pub use table::{constants, forms};
pub use write::{Written, write, write_value};

//! The rule language of Plyground. Internal: use the `plyground` crate.

mod source;
pub mod tree;

pub use source::{Source, Span};

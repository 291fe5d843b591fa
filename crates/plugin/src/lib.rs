//! Games behind a C ABI: the [`abi`] itself, loading a plug-in, and exporting a Rust game as one.
//!
//! Internal: use the `plyground` crate. This crate knows no rule language.

pub mod abi;

/// The C header of the [`abi`].
pub const HEADER: &str = include_str!("../include/plyground.h");

//! Games behind a C ABI: the [`abi`] itself, loading a plug-in, and exporting a Rust game as one.
//!
//! Internal: use the `plyground` crate. This crate knows no rule language.
#![allow(unsafe_code, reason = "this is where plug-ins are called, and where they answer")]
#![cfg_attr(not(feature = "load"), allow(dead_code, reason = "only the host reads most items"))]

pub mod abi;
#[doc(hidden)]
pub mod export;
#[cfg(feature = "load")]
mod host;
#[doc(hidden)]
pub mod items;

pub use export::PluginOptions;
#[cfg(feature = "load")]
pub use host::{Plugin, PluginAction, PluginError, PluginState};

/// The C header of the [`abi`].
pub const HEADER: &str = include_str!("../include/plyground.h");

//! A position of any [`Game`](plyground_core::Game) as terminal text or SVG: see [`Picture`].
//!
//! Internal: use the `plyground` crate. This crate draws what a game shows of itself, and doesn't
//! know how that was computed.

mod picture;
mod svg;
mod terminal;
mod theme;

pub use picture::Picture;
pub use terminal::{Colour, printable};

//! A position of any [`Game`](plyground_core::Game) as terminal text or SVG: see [`Picture`].
//! Also searched trees, charts and tables: see [`Diagram`], [`Chart`] and [`Table`].
//!
//! Internal: use the `plyground` crate. This crate draws what a game shows of itself, and doesn't
//! know how that was computed.

mod chart;
mod diagram;
mod geometry;
mod numbers;
mod picture;
mod printable;
mod scene;
mod sheet;
mod svg;
mod table;
mod terminal;
mod theme;

pub use chart::{Axis, Bar, Bars, Chart, HeatMap, Histogram, Plot, Sample, Shading, Spacing};
pub use diagram::{Diagram, DiagramNode, NodeStyle};
pub use numbers::{counted, grouped};
pub use picture::{Fact, Picture, changed_cells};
pub use printable::printable;
pub use scene::{Mark, Rgb, Scene, Spot};
pub use sheet::escaped;
pub use table::Table;
pub use terminal::Colour;

//! Tests of the whole product, through the library and the program. They are one binary, so that
//! Cranelift is linked once.

mod analysis;
mod authoring;
mod classic;
mod commands;
mod compare;
#[cfg(unix)]
mod docs;
mod drawing;
mod engines;
mod faults;
mod formatting;
mod frozen;
mod games;
mod gtp;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod matches;
mod modules;
mod more_games;
mod native;
mod play;
mod playtest;
mod plugins;
mod positions;
mod records;
mod reference;
mod review;
#[cfg(unix)]
mod signals;
mod solving;
mod strength;
mod studio;
mod support;
mod tree_command;
mod tree_games;
mod tutorial;
mod uci;
mod variants;

//! Tests of the whole product, through the library and the program. They are one binary, so that
//! Cranelift is linked once.

mod analysis;
mod authoring;
mod classic;
mod commands;
mod compare;
mod drawing;
mod engines;
mod faults;
mod formatting;
mod games;
mod gtp;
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

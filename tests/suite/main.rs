//! Tests of the whole product, through the library and the program. They are one binary, so that
//! Cranelift is linked once.

mod analysis;
mod authoring;
mod classic;
mod commands;
mod compare;
mod drawing;
mod faults;
mod formatting;
mod games;
mod modules;
mod more_games;
mod native;
mod play;
mod plugins;
mod positions;
mod reference;
#[cfg(unix)]
mod signals;
mod solving;
mod support;
mod tree_command;
mod tree_games;
mod tutorial;
mod variants;

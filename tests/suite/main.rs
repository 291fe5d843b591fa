//! Tests of the whole product, through the library and the program. They are one binary, so that
//! Cranelift is linked once.

mod analysis;
mod commands;
mod compare;
mod drawing;
mod faults;
mod games;
mod more_games;
mod play;
mod positions;
mod reference;
#[cfg(unix)]
mod signals;
mod solving;
mod support;
mod tree_command;
mod tree_games;
mod variants;

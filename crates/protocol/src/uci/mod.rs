//! Our engine over the Universal Chess Interface, for any game: see [`serve`].
//!
//! One thread reads commands and one searches. The caller's thread hears from both, and alone
//! writes.

mod command;
mod info;
mod input;
mod options;
mod position;
mod server;
mod thinker;

use std::io::{self, Read, Write};

use plyground_core::Game;
use plyground_search::Settings;

/// Answers the commands of `input` until `quit` or its end. It fails only if a stream does.
///
/// `undrawn` is the same game without its draws by rule, for an interface that plays on past one.
/// The limits of `settings` hold on top of those of each `go`.
///
/// After `quit`, a thread may be left waiting for the next line of `input`.
pub fn serve<G: Game>(
    game: &G,
    undrawn: Option<&G>,
    settings: Settings,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    server::run(game, undrawn, settings, input, output)
}

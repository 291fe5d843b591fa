//! A loaded plug-in as a [`Game`](plyground_core::Game).
//!
//! A plug-in is trusted to keep to its own memory. What it gives is checked before it is relied on.

mod call;
mod game;
mod library;
mod open;
mod playouts;
mod queries;
mod state;

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};

use plyground_core::{Context, Fault, Faulted};

use crate::abi::PlyGame;
use crate::items::Facts;

pub use open::PluginError;
pub use state::{PluginAction, PluginState};

/// A game from a plug-in.
///
/// Its library stays loaded until the program ends, so a file that is replaced meanwhile isn't read
/// again.
pub struct Plugin {
    /// The file, for messages.
    name: String,
    opened: Opened,
    /// A copy of the game's table.
    table: PlyGame,
    facts: Facts,
    start: PluginState,
    broken: OnceLock<Fault>,
    labels: Mutex<HashSet<&'static str>>,
}

impl std::fmt::Debug for Plugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Plugin").field(&self.name).finish()
    }
}

// SAFETY: the ABI lets any thread call a game at any time, and its table doesn't change.
unsafe impl Send for Plugin {}
// SAFETY: as above.
unsafe impl Sync for Plugin {}

/// Closes a game, even one that is refused.
struct Opened {
    game: *const PlyGame,
    close: Option<unsafe extern "C" fn(*const PlyGame)>,
}

impl Drop for Opened {
    fn drop(&mut self) {
        if let Some(close) = self.close {
            // SAFETY: the game came from `open`, and nothing calls it after this.
            unsafe { close(self.game) };
        }
    }
}

impl Plugin {
    /// The first impossible answer to a question that can't fail, such as
    /// [`Game::view`](plyground_core::Game::view). A harmless answer took its place, and every
    /// later call of [`Game::outcome`](plyground_core::Game::outcome) fails with it.
    pub fn broken(&self) -> Option<&Fault> {
        self.broken.get()
    }

    /// The fault for an answer of `function` that can't be right.
    #[cold]
    fn impossible(&self, function: &str, answer: &str) -> Fault {
        impossible(&self.name, function, answer)
    }

    #[cold]
    fn refuse(&self, function: &str, answer: &str, cx: &mut Context) -> Faulted {
        cx.fail(self.impossible(function, answer))
    }

    #[cold]
    fn note_broken(&self, fault: Fault) {
        self.broken.get_or_init(|| fault);
    }
}

fn impossible(name: &str, function: &str, answer: &str) -> Fault {
    Fault::new(format!("the plug-in {name} is at fault: {function} gives {answer}"))
}

//! Our engine over the Go Text Protocol: see [`Server`].

mod change;
mod commands;
mod handicap;
mod request;
mod show;
mod table;
mod time;
pub mod vertex;

use std::io::{self, BufRead, Write};

use plyground_core::{Fault, Game};
use plyground_search::Settings;

use change::Pending;
use commands::{Answer, Seat};
use request::Request;
use table::{History, Table};
use time::Clocks;
use vertex::Vocabulary;

/// Values for a game's options, by name.
pub type Options = Vec<(String, String)>;

/// Why [`Server::serve`] has returned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::exhaustive_enums, reason = "the caller must act on each")]
pub enum Next {
    /// By `quit`, or at the end of the input.
    Quit,
    /// Load the game with these options and serve the new one. If that fails, call
    /// [`Server::refuse`] and serve the old one again.
    Load(Options),
}

/// One conversation with an interface. It outlives the game, which `boardsize`, `komi` and
/// `loadsgf` replace.
pub struct Server {
    settings: Settings,
    /// What the game in hand was loaded with.
    options: Options,
    /// The game so far, while there is no [`Table`] to hold it.
    history: History,
    clocks: Clocks,
    /// Whether the interface has shown itself to be GoGui, which skips `I` in every game.
    gogui: bool,
    pending: Option<Pending>,
}

impl Server {
    /// A server that chooses its moves with these settings.
    pub fn new(settings: Settings) -> Server {
        Server {
            clocks: Clocks::new(settings.limits.clock),
            settings,
            options: Options::new(),
            history: History::default(),
            gogui: false,
            pending: None,
        }
    }

    /// Says why the options of the last [`Next::Load`] give no game.
    pub fn refuse(&mut self, cause: String) {
        if let Some(pending) = &mut self.pending {
            pending.refusal = Some(cause);
        }
    }

    /// Answers commands until the end, or until the game's options must change. `note` is told the
    /// causes that the standard error texts leave out. A game without a board is refused.
    pub fn serve<G: Game>(
        &mut self,
        game: &G,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
        note: &mut dyn FnMut(&str),
    ) -> io::Result<Next> {
        let Some(words) = Vocabulary::new(&game.info()) else {
            let message = format!("{} has no board, which GTP needs", game.info().title);
            return Err(io::Error::new(io::ErrorKind::Unsupported, message));
        };
        let words = if self.gogui { words.without_i() } else { words };
        let mut seat = Seat { table: Table::new(game), words, engine: None };
        loop {
            if let Some(options) = self.settle(&mut seat, output, note)? {
                return Ok(Next::Load(options));
            }
            let Some(request) = Request::read(input)? else { return Ok(Next::Quit) };
            let reply = match self.answer(&mut seat, &request) {
                Ok(Answer::Change(change)) => {
                    self.history = seat.table.history().clone();
                    self.pending = Some(Pending::new(request, change, &self.options, &seat.words));
                    continue;
                }
                Ok(Answer::Text(text)) => Ok(text),
                Err(failure) => Err(failure),
            };
            request.reply(&reply, output, note)?;
            if request.name == "quit" {
                return Ok(Next::Quit);
            }
        }
    }
}

/// Why a command fails.
#[derive(Clone, Debug)]
struct Failure {
    /// The standard text, where there is one.
    text: String,
    cause: Option<String>,
}

impl Failure {
    fn because(text: &str, cause: impl ToString) -> Failure {
        Failure { text: text.into(), cause: Some(cause.to_string()) }
    }
}

impl From<&str> for Failure {
    fn from(text: &str) -> Failure {
        Failure { text: text.into(), cause: None }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        format!("the rules failed: {fault}").as_str().into()
    }
}

const SYNTAX: &str = "syntax error";
const ILLEGAL: &str = "illegal move";

//! Outside engines as players, with our rules as the referee.
//!
//! A [`Competitor`] is whoever chooses moves: one of our methods, or a program that speaks UCI or
//! GTP. Each has its own clock and its own process, so competitors may play in parallel threads.

mod command;
mod competitor;
mod family;
mod gtp;
mod info;
mod link;
mod outside;
mod timer;
mod uci;

use std::fmt;
use std::time::Duration;

use plyground_core::{Fault, Move};
use plyground_formats::record::Ending;
use plyground_search::{Clock, Limits};

pub use competitor::{Chooser, Competitor, Entrant, Guest};
pub use family::end_all_engines;
pub use info::News;
pub use outside::OutsideEngine;

/// How an outside engine is spoken to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// The Universal Chess Interface.
    Uci,
    /// The Go Text Protocol, version 2.
    Gtp,
}

impl Protocol {
    /// Every protocol.
    pub const ALL: [Protocol; 2] = [Protocol::Uci, Protocol::Gtp];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Protocol::Uci => "uci",
            Protocol::Gtp => "gtp",
        }
    }
}

/// How to run an outside engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutsideSettings {
    /// What it speaks.
    pub protocol: Protocol,
    /// The program and its arguments, quoted as for a shell. No shell runs it.
    pub command: String,
    /// Names and values: UCI options, or GTP commands with their arguments.
    pub options: Vec<(String, String)>,
    /// What it may spend. Neither protocol has `playouts`, and GTP has only the times.
    pub limits: Limits,
    /// How late a move may be. By default 200 ms.
    pub margin: Duration,
    /// When it has stalled: this long after its time is up, by default 5 s, or, without a limit on
    /// time, after a silence this long, by default a minute.
    pub timeout: Option<Duration>,
    /// How long the greeting may take, and any other answer but a move. By default 10 s.
    pub startup: Duration,
}

impl OutsideSettings {
    /// An engine without options or limits.
    pub fn new(protocol: Protocol, command: &str) -> OutsideSettings {
        OutsideSettings {
            protocol,
            command: command.into(),
            options: Vec::new(),
            limits: Limits::default(),
            margin: Duration::from_millis(200),
            timeout: None,
            startup: Duration::from_secs(10),
        }
    }
}

/// What is wanted of an engine besides a move. The default is nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Question<A> {
    /// How many of the best moves to give a [`Variation`] for, if more than one.
    pub rank: usize,
    /// The legal moves to choose among, or none for all.
    pub only: Vec<Move<A>>,
    /// The other player's clock, which UCI passes on.
    pub other_clock: Option<Clock>,
}

impl<A> Default for Question<A> {
    fn default() -> Self {
        Question { rank: 0, only: Vec::new(), other_clock: None }
    }
}

/// A legal move that came in time, and what its player said of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice<A> {
    /// The move.
    pub play: Move<A>,
    /// From the question to the answer.
    pub spent: Duration,
    /// How deep the search went.
    pub depth: Option<u32>,
    /// How many positions it visited.
    pub nodes: Option<u64>,
    /// The lines of the best moves. There is at least one, and the first begins with `play`.
    pub variations: Vec<Variation>,
}

impl<A> Choice<A> {
    fn bare(play: Move<A>, spent: Duration) -> Self {
        let variations = vec![Variation { line: vec![play.text.clone()], claim: None }];
        Choice { play, spent, depth: None, nodes: None, variations }
    }
}

/// A line that a player expects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The texts of its moves, as far as they are legal. There is at least one.
    pub line: Vec<String>,
    /// What an outside engine says that it is worth.
    pub claim: Option<Claim>,
}

/// An outside engine's score, for the player to move. Nothing checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// An estimate, in chess in hundredths of a pawn.
    Estimate(i32),
    /// A win in this many of the player's own moves; if negative, a loss.
    Mate(i32),
}

/// Why a player gave no move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoMove {
    /// It resigned or forfeited, and a sentence says how.
    Lost(Ending, String),
    /// It can't do what was asked, in this game or the next: it is missing, say, or lacks an option.
    Unusable(String),
    /// The game is over.
    Over,
    /// The signal to stop was set.
    Interrupted,
    /// Our rules failed.
    Fault(Fault),
}

impl From<Fault> for NoMove {
    fn from(fault: Fault) -> NoMove {
        NoMove::Fault(fault)
    }
}

impl fmt::Display for NoMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoMove::Lost(_, reason) | NoMove::Unusable(reason) => f.write_str(reason),
            NoMove::Over => f.write_str("the game is over"),
            NoMove::Interrupted => f.write_str("interrupted"),
            NoMove::Fault(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for NoMove {}

/// The start of an engine's text, short enough for a message or a name.
fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let kept: String = text.chars().filter(|c| !c.is_control()).take(LONGEST).collect();
    if text.chars().count() > LONGEST { kept + "..." } else { kept }
}

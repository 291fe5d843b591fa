//! What comes back from the rules: plain data, which can be stored or sent elsewhere.

use std::collections::BTreeMap;

use plyground_core::Payoff;
use serde::{Deserialize, Serialize};

/// How a game came to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    /// The first player won.
    First,
    /// The second player won.
    Second,
    /// Neither did.
    Draw,
    /// It reached the limit on moves.
    Unfinished,
    /// The time ran out. It might have ended in any way.
    CutOff,
}

impl End {
    pub(super) fn of(payoff: Payoff) -> End {
        match payoff {
            1.. => End::First,
            0 => End::Draw,
            _ => End::Second,
        }
    }

    /// The first player's. A game without a result counts like a draw.
    pub(super) fn half_points(self) -> u8 {
        match self {
            End::First => 2,
            End::Second => 0,
            _ => 1,
        }
    }
}

/// One game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// How it stopped.
    pub end: End,
    /// The first player's payoff in shown units, if it ended.
    pub payoff: Option<f64>,
    /// Whole moves.
    pub plies: u32,
    /// A hash of the moves.
    pub digest: u64,
    /// Whether every move came with a proof that it keeps the result of best play.
    pub perfect: bool,
    /// The nodes and the playouts of all its searches.
    pub work: [u64; 2],
    /// More, if the job asked for it.
    pub watched: Option<Watched>,
}

/// What happened along a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watched {
    /// The first move.
    pub opening: Option<Opening>,
    /// How many legal moves there were before each move.
    pub branching: Vec<u32>,
    /// How many moves each player made.
    pub moves: [u64; 2],
    /// For each player, how many of those landed on each cell or, without a board, had each text.
    pub spots: [BTreeMap<String, u64>; 2],
    /// How often each rule fired.
    pub rules: BTreeMap<String, u64>,
}

/// A first move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Opening {
    /// How it is written.
    pub text: String,
    /// The name of the cell that it lands on, if there is one.
    pub cell: Option<String>,
}

/// The result of best play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    /// It is [`End::Unfinished`] if best play goes on past the limit on moves.
    pub end: End,
    /// The first player's exact payoff in shown units, if that is known too.
    pub payoff: Option<f64>,
    /// The winner can force the result within this many moves.
    pub distance: Option<u32>,
    /// A game of best play, or its beginning.
    pub line: Vec<String>,
    /// Positions visited.
    pub nodes: u64,
}

//! What a search finds.

use std::ops::RangeInclusive;

use plyground_core::{Game, Move, Payoff};

use crate::Method;

/// How good a position is for the player to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Evaluation {
    /// A payoff in counted units. It is exact if [`Analysis::proven`]; otherwise it is a win of at
    /// least this much or a loss of at least this much, as [`Analysis::bounds`] shows.
    Payoff(Payoff),
    /// The evaluator's number, which is no payoff.
    Estimate(i32),
    /// The share of playouts won, from 0 to 1. A draw counts as half.
    WinRate(f64),
    /// The mean payoff of playouts, or after the replies to a trap, in shown units.
    MeanPayoff(f64),
    /// The number of an evaluator that gives fractions.
    #[doc(hidden)]
    Opinion(f64),
}

impl Evaluation {
    /// `payoff`, `estimate` or `win_rate`. A mean payoff is an estimate.
    pub fn kind(self) -> &'static str {
        match self {
            Evaluation::Payoff(_) => "payoff",
            Evaluation::Estimate(_) | Evaluation::MeanPayoff(_) | Evaluation::Opinion(_) => {
                "estimate"
            }
            Evaluation::WinRate(_) => "win_rate",
        }
    }

    /// The value in the units that players see.
    pub fn number<G: Game + ?Sized>(self, game: &G) -> f64 {
        match self {
            Evaluation::Payoff(payoff) => game.payoff_number(payoff),
            Evaluation::Estimate(estimate) => estimate.into(),
            Evaluation::WinRate(number)
            | Evaluation::MeanPayoff(number)
            | Evaluation::Opinion(number) => number,
        }
    }
}

/// A best move, and why. Values are for the player to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis<A> {
    /// The move to play. It is `None` only if the game is over; the value is then its payoff.
    pub best: Option<Move<A>>,
    /// How good the position is.
    pub value: Evaluation,
    /// Whether the value is the exact payoff, resting on no estimate or move cap.
    pub proven: bool,
    /// What is proved of the exact payoff. A win by an unknown margin has a positive lower bound.
    pub bounds: RangeInclusive<Payoff>,
    /// For a proved win or loss, the whole moves that the proof takes to end the game.
    pub distance: Option<u32>,
    /// The texts of the moves expected of both players, starting with the best.
    pub line: Vec<String>,
    /// The method that chose the move: never [`Method::Auto`].
    pub method: Method,
    /// Whole moves: the deepest finished search or, for MCTS, the length of the line.
    pub depth: u32,
    /// Positions visited between moves, the root and repeat visits included; not those of playouts.
    pub nodes: u64,
    /// Random games played.
    pub playouts: u64,
    /// Time taken.
    pub seconds: f64,
    /// The best [`Settings::top`](crate::Settings::top) moves, best first. Those that a limit
    /// left unsearched are missing.
    pub moves: Vec<RankedMove<A>>,
    /// The trap that `best` sets, if [`Settings::traps`](crate::Settings::traps) found one.
    pub trap: Option<Trap>,
}

/// Why a move should do better than its value against an opponent who looks two moves ahead.
/// Values are for the player who sets the trap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trap {
    /// The move's value against the best defence. Only a risk makes it less than the position's.
    pub value: Evaluation,
    /// Whether that is the exact payoff.
    pub proven: bool,
    /// The mean value after the likely replies.
    pub mean: Evaluation,
    /// How many replies look best to that opponent.
    pub likely_replies: usize,
    /// Those of them that give something away, the worst first. There is at least one.
    pub mistakes: Vec<Mistake>,
}

/// A reply that falls into a [`Trap`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mistake {
    /// Its text.
    pub reply: String,
    /// The value after it, for the player who set the trap.
    pub value: Evaluation,
    /// Whether that is the exact payoff.
    pub proven: bool,
    /// For a proved win or loss, the whole moves to the end, from the trap's own move on.
    pub distance: Option<u32>,
    /// The trap's move, the reply, and the play that punishes it.
    pub line: Vec<String>,
}

/// One move of a ranking. Its fields mean what those of [`Analysis`] would, were it the only move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedMove<A> {
    /// The move.
    pub play: Move<A>,
    /// How good it is for the player who makes it.
    pub value: Evaluation,
    /// Whether the value is the exact payoff.
    pub proven: bool,
    /// What is proved of the exact payoff.
    pub bounds: RangeInclusive<Payoff>,
    /// For a proved win or loss, the whole moves to the end, this one included.
    pub distance: Option<u32>,
    /// The texts of the moves expected of both players, starting with this one.
    pub line: Vec<String>,
    /// Random games that began with it.
    pub playouts: u64,
}

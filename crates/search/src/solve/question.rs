//! What a search with a null window is asked, and what it answers.

use plyground_core::{Payoff, Player};

/// Can the player to move get at least `target`?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Question {
    pub target: Payoff,
    /// A game that lasts beyond this ply counts against `prover`. So an answer in the prover's
    /// favour is always proved, and the other answer is if it never met the horizon.
    pub horizon: u32,
    pub prover: Player,
    /// Each player has only the likeliest moves. The answer proves nothing about the real game, and
    /// the table keeps such answers apart by giving them another history.
    pub is_rehearsal: bool,
    /// The prover is already known to succeed, and only the move is wanted.
    pub is_promised: bool,
}

/// For the player to move, a lower bound if it reaches the target, and otherwise an upper bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bound {
    pub payoff: Payoff,
    /// The ply by which the proof ends the game, or [`Bound::UNPROVED`].
    pub end: u32,
}

impl Bound {
    pub const UNPROVED: u32 = u32::MAX;
    /// The upper bound of no moves at all.
    pub const NONE: Bound = Bound { payoff: -Payoff::MAX, end: 0 };

    #[inline]
    pub fn is_proved(self) -> bool {
        self.end != Bound::UNPROVED
    }

    /// The same bound for the other player, if the turn has passed.
    #[inline]
    pub fn backed_up(self, turned: bool) -> Bound {
        if turned { Bound { payoff: -self.payoff, ..self } } else { self }
    }

    /// The upper bound of a choice between two that fall short.
    #[inline]
    pub fn or(self, other: Bound) -> Bound {
        Bound { payoff: self.payoff.max(other.payoff), end: self.end.max(other.end) }
    }
}

/// Where a position lies in the search, and what its player must get.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub mover: Player,
    pub target: Payoff,
    /// Whole moves from the position being solved.
    pub ply: u32,
    /// Actions so far in the move in hand.
    pub steps: u16,
    pub history: u64,
    /// Hashes of the last two actions, the latest first.
    pub recent: [u16; 2],
}

/// The target of the next player: "at least 3" fails exactly when the opponent gets at least -2.
#[inline]
pub(super) fn handed_down(target: Payoff, turned: bool) -> Payoff {
    if turned { 1 - target } else { target }
}

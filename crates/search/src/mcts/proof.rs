//! What is proved about a position, and how it follows from the moves.

use std::cmp::{max_by_key, min_by_key};

use plyground_core::Payoff;

use crate::score::Stakes;

/// Bounds on the exact payoff of one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    pub least: Payoff,
    pub most: Payoff,
    /// For a proved win or loss, the moves that its proof takes.
    pub distance: u16,
}

impl Proof {
    pub fn between((least, most): (Payoff, Payoff)) -> Proof {
        Proof { least, most, distance: 0 }
    }

    /// The proof for a finished game.
    pub fn ending(payoff: Payoff) -> Proof {
        Proof::between((payoff, payoff))
    }

    /// The proof for the player who chose the action that led here.
    #[inline]
    pub fn backed_up(self, turned: bool, ends_move: bool) -> Proof {
        let (least, most) =
            if turned { (-self.most, -self.least) } else { (self.least, self.most) };
        Proof { least, most, distance: self.distance.saturating_add(ends_move.into()) }
    }

    /// Whether nothing that matters to the objective is left to find.
    #[inline]
    pub fn is_settled(self, stakes: Stakes) -> bool {
        stakes.worth(self.least) >= stakes.worth(self.most)
    }

    /// Orders proofs by what they guarantee: the quickest of equal wins, the slowest of losses.
    #[inline]
    pub fn floor(self, stakes: Stakes) -> (Payoff, i32, Payoff) {
        let distance = i32::from(self.distance);
        (stakes.worth(self.least), -(self.least.signum() as i32) * distance, self.least)
    }

    /// Orders proofs by what they leave to hope for: the slowest of equal losses.
    #[inline]
    pub fn ceiling(self, stakes: Stakes) -> (Payoff, u16, Payoff) {
        (stakes.worth(self.most), if self.most < 0 { self.distance } else { 0 }, self.most)
    }

    /// The proof for a player who may choose either.
    #[inline]
    pub fn or(self, other: Proof, stakes: Stakes) -> Proof {
        let sure = max_by_key(self, other, |proof| proof.floor(stakes));
        let hoped = max_by_key(self, other, |proof| proof.ceiling(stakes));
        // A win's margin is that of the move to play. A loss's bounds hold whichever is played.
        let least = if sure.least > 0 { sure.least } else { self.least.max(other.least) };
        Proof::of_parts((least, sure.distance), (self.most.max(other.most), hoped.distance))
    }

    /// What two proofs about one position show together.
    #[inline]
    pub fn and(self, other: Proof, stakes: Stakes) -> Proof {
        let sure = max_by_key(self, other, |proof| proof.floor(stakes));
        let hoped = min_by_key(self, other, |proof| proof.ceiling(stakes));
        let least = if sure.least > 0 { sure.least } else { self.least.max(other.least) };
        Proof::of_parts((least, sure.distance), (hoped.most, hoped.distance))
    }

    #[inline]
    fn of_parts((least, to_win): (Payoff, u16), (most, to_lose): (Payoff, u16)) -> Proof {
        let distance = match (least, most) {
            (1.., _) => to_win,
            (_, ..0) => to_lose,
            _ => 0,
        };
        Proof { least, most, distance }
    }
}

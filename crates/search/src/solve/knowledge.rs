//! What has been proved about the position being solved.

use plyground_core::{Payoff, Player};

use super::question::{Bound, Question, handed_down};
use crate::Objective;

/// The payoff that each player can force. The position is solved when the two meet.
#[derive(Clone, Copy)]
pub(super) struct Knowledge {
    pub mover: Player,
    /// For each player. The worst payoff of the game needs no proof, and has none.
    forced: [Bound; 2],
}

impl Knowledge {
    /// What follows from the first player's least and greatest payoff.
    pub fn new(mover: Player, least: Payoff, most: Payoff) -> Knowledge {
        let forced = [least, -most].map(|payoff| Bound { payoff, end: Bound::UNPROVED });
        Knowledge { mover, forced }
    }

    pub fn forced(&self, player: Player) -> Bound {
        self.forced[player.index()]
    }

    /// The least and the greatest that the value can be, for the player to move.
    pub fn bounds(&self) -> (Payoff, Payoff) {
        (self.forced(self.mover).payoff, -self.forced(self.mover.opponent()).payoff)
    }

    pub fn is_enough(&self, objective: Objective) -> bool {
        let (least, most) = self.bounds();
        least >= most || objective == Objective::Outcome && (least > 0 || most < 0)
    }

    /// The player who can force a win, if that is known.
    pub fn winner(&self) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.forced(player).payoff > 0)
    }

    /// Can `prover` force more than is known, by the horizon?
    pub fn next_aim(&self, prover: Player, horizon: u32) -> Question {
        Question::new(prover, self.forced(prover).payoff + 1, horizon, self.mover)
    }

    /// Takes in a proved answer, and says whose guarantee it is.
    pub fn learn(&mut self, question: Question, bound: Bound) -> Player {
        let turned = bound.payoff < question.target;
        let player = if turned { self.mover.opponent() } else { self.mover };
        self.forced[player.index()] = bound.backed_up(turned);
        player
    }
}

impl Question {
    /// Can `prover` force this payoff by the horizon, where `mover` is to move?
    pub fn new(prover: Player, payoff: Payoff, horizon: u32, mover: Player) -> Question {
        Question {
            target: handed_down(payoff, prover != mover),
            horizon,
            prover,
            is_rehearsal: false,
            is_promised: false,
        }
    }

    /// Whether an answer is in the prover's favour.
    pub fn is_granted(self, bound: Bound, mover: Player) -> bool {
        (bound.payoff >= self.target) == (self.prover == mover)
    }
}

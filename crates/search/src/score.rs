//! Scores of depth-limited search, and what they prove.

use std::ops::Neg;

use plyground_core::{Game, Payoff, Player};

use crate::Objective;

/// A value for the player to move, in one order with three bands:
///
/// ```text
/// losses: by payoff, then latest  <  estimates, and the draw at 0  <  wins: by payoff, then soonest
/// ```
///
/// A win is `(payoff << 40) - ply`, where the game ends `ply` moves from the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(i128);

const SHIFT: u32 = 40;

impl Score {
    pub const INFINITE: Score = Score(1 << 110);

    #[inline]
    pub fn estimate(estimate: i64) -> Score {
        Score(estimate.into())
    }

    /// The score of a game that ends at `ply`.
    #[inline]
    pub fn ending(payoff: Payoff, ply: u32) -> Score {
        Score((i128::from(payoff) << SHIFT) - i128::from(payoff.signum() * i64::from(ply)))
    }

    /// The payoff of a win or loss, and 0 throughout the middle band.
    #[inline]
    pub fn payoff(self) -> Payoff {
        ((self.0 + (1 << (SHIFT - 1))) >> SHIFT) as Payoff
    }

    /// Where a win or loss ends the game.
    #[inline]
    pub fn end_ply(self) -> Option<u32> {
        let payoff = self.payoff();
        (payoff != 0).then(|| ((i128::from(payoff) << SHIFT) - self.0).unsigned_abs() as u32)
    }

    /// The estimate, or the nearest there is to a win or loss.
    #[inline]
    pub fn as_estimate(self) -> i64 {
        self.0.clamp(i32::MIN.into(), -i128::from(i32::MIN)) as i64
    }

    /// The same payoff, whenever the game ends. This is the textbook's value.
    #[inline]
    pub fn timeless(self) -> Score {
        match self.payoff() {
            0 => self,
            payoff => Score::ending(payoff, 0),
        }
    }

    /// The greatest score with a lower payoff than this.
    pub fn below_payoff(payoff: Payoff) -> Score {
        Score((i128::from(payoff) << SHIFT) - (1 << (SHIFT - 1)) - 1)
    }

    /// The greatest score below this one.
    #[inline]
    pub fn previous(self) -> Score {
        Score(self.0 - 1)
    }

    /// The least score above this one.
    #[inline]
    pub fn next(self) -> Score {
        Score(self.0 + 1)
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

/// A score at or below `alpha` is an upper bound; one at or above `beta` is a lower bound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Window = Window::above(Score(-Score::INFINITE.0));

    pub const fn above(alpha: Score) -> Window {
        Window { alpha, beta: Score::INFINITE }
    }

    /// Whether a score can lie within. Only such positions can be on the best line.
    #[inline]
    pub fn is_open(self) -> bool {
        self.alpha.next() < self.beta
    }

    /// The same window one action later, where `turned` says that the other player is to move.
    #[inline]
    pub fn handed_down(self, turned: bool) -> Window {
        if turned { Window { alpha: -self.beta, beta: -self.alpha } } else { self }
    }

    /// A window that holds the [`Score::timeless`] of every score in this one.
    pub fn timeless(self) -> Window {
        let above =
            |score: Score| if score.payoff() == 0 { score } else { score.timeless().next() };
        Window { alpha: -above(-self.alpha), beta: above(self.beta) }
    }
}

/// A score, and what is proved about the exact payoff.
///
/// The two flags are facts about the game. They hold whatever window or depth gave the score, so
/// proofs never depend on reading a bound or an estimate rightly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub score: Score,
    /// The exact payoff is at least `score.payoff()`.
    pub at_least: bool,
    /// The exact payoff is at most `score.payoff()`.
    pub at_most: bool,
}

impl Verdict {
    /// Before any move has been searched.
    pub const NO_MOVE: Verdict =
        Verdict { score: Score(-Score::INFINITE.0), at_least: false, at_most: true };

    /// A score that proves nothing.
    #[inline]
    pub fn guess(score: Score) -> Verdict {
        Verdict { score, at_least: false, at_most: false }
    }

    /// The same verdict one action earlier, where `turned` says that the other player was to move.
    #[inline]
    pub fn backed_up(self, turned: bool) -> Verdict {
        match turned {
            true => Verdict { score: -self.score, at_least: self.at_most, at_most: self.at_least },
            false => self,
        }
    }

    /// Takes in one more move, and says whether it is the best so far. Only the best move can
    /// prove `at_least`, so playing it always keeps what was proved.
    #[inline]
    pub fn consider(&mut self, choice: Verdict) -> bool {
        self.at_most &= choice.at_most;
        let better = choice.score > self.score;
        if better {
            (self.score, self.at_least) = (choice.score, choice.at_least);
        }
        better
    }

    #[inline]
    pub fn has_move(self) -> bool {
        self.score > Verdict::NO_MOVE.score
    }
}

/// What is played for: the objective, and the payoffs that the game allows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stakes {
    pub objective: Objective,
    /// The first player's least and greatest payoff.
    range: (Payoff, Payoff),
}

impl Stakes {
    pub fn new<G: Game>(game: &G, objective: Objective) -> Stakes {
        let (least, most) = game.payoff_bounds().into_inner();
        Stakes { objective, range: (least.max(-Payoff::MAX), most.max(-Payoff::MAX)) }
    }

    /// A player's least and greatest payoff.
    #[inline]
    pub fn range(self, player: Player) -> (Payoff, Payoff) {
        match player {
            Player::First => self.range,
            Player::Second => (-self.range.1, -self.range.0),
        }
    }

    /// As much of a payoff as matters to the objective.
    #[inline]
    pub fn worth(self, payoff: Payoff) -> Payoff {
        match self.objective {
            Objective::Outcome => payoff.signum(),
            Objective::Payoff => payoff,
        }
    }

    /// The verdict on a finished game.
    #[inline]
    pub fn ending(self, payoff: Payoff, ply: u32) -> Verdict {
        Verdict { score: Score::ending(self.worth(payoff), ply), at_least: true, at_most: true }
    }

    /// A score that `player` can't beat in a game that lasts until `ply`.
    #[inline]
    pub fn ceiling(self, player: Player, ply: u32) -> Score {
        match self.worth(self.range(player).1) {
            most @ 1.. => Score::ending(most, ply),
            _ => Score::INFINITE,
        }
    }

    /// Whether `player` can get no more than this worth.
    pub fn is_greatest(self, worth: Payoff, player: Player) -> bool {
        worth >= self.worth(self.range(player).1)
    }

    /// Adds what the game's bounds prove: nothing beats the greatest payoff.
    #[inline]
    pub fn sharpen(self, mut verdict: Verdict, player: Player) -> Verdict {
        let ((least, most), payoff) = (self.range(player), verdict.score.payoff());
        verdict.at_least |= payoff <= self.worth(least);
        verdict.at_most |= payoff >= self.worth(most);
        verdict
    }

    /// The bounds that a verdict proves on the exact payoff of `player`.
    pub fn bounds(self, verdict: Verdict, player: Player) -> (Payoff, Payoff) {
        let ((mut least, mut most), payoff) = (self.range(player), verdict.score.payoff());
        // To the outcome, "at least a loss" and "at most a win" say nothing.
        let by_payoff = self.objective == Objective::Payoff;
        if verdict.at_least && (by_payoff || payoff >= 0) {
            least = least.max(payoff);
        }
        if verdict.at_most && (by_payoff || payoff <= 0) {
            most = most.min(payoff);
        }
        (least, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use plyground_core::MAX_PAYOFF;

    #[test]
    fn wins_outrank_estimates_and_keep_their_parts() {
        let endings = [(1, 10_000), (1, 3), (2, 9), (MAX_PAYOFF - 1, 0), (MAX_PAYOFF, 10_000)];
        let mut below = -Score::estimate(i32::MIN.into());
        assert_eq!((below.payoff(), (-below).payoff(), below.end_ply()), (0, 0, None));
        for (payoff, ply) in endings {
            let score = Score::ending(payoff, ply);
            assert!(below < score && score < Score::INFINITE);
            assert_eq!(-score, Score::ending(-payoff, ply));
            assert_eq!((score.payoff(), score.end_ply()), (payoff, Some(ply)));
            assert_eq!(((-score).payoff(), (-score).end_ply()), (-payoff, Some(ply)));
            below = score;
        }
    }
}

//! Sharing the time on a clock among the moves of a game.

use std::time::Duration;

/// In sudden death, each move is paced as if this many were left.
const MOVES_EXPECTED: u32 = 25;
/// A search that is worth finishing may take this many shares.
const STRETCH: u32 = 3;
/// Enough to see a move ahead. It is taken even out of the overhead.
pub(crate) const GLANCE: Duration = Duration::from_millis(1);

/// The clock of the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// The moves to make before more time is given, this one included; `None` in sudden death.
    pub moves_to_go: Option<u32>,
    /// What each move loses outside the search, as on a slow connection. By default 20 ms.
    pub overhead: Duration,
}

impl Clock {
    /// Sudden death without an increment.
    pub fn new(remaining: Duration) -> Clock {
        let overhead = Duration::from_millis(20);
        Clock { remaining, increment: Duration::ZERO, moves_to_go: None, overhead }
    }

    /// The clock after a move that took `spent`, in a game that began with the clock `first`.
    /// When the moves to go are made, its time and its moves are given again.
    #[must_use]
    pub fn after_move(self, spent: Duration, first: Clock) -> Clock {
        let remaining = self.remaining.saturating_sub(spent).saturating_add(self.increment);
        match self.moves_to_go {
            Some(..=1) => Clock { remaining: remaining.saturating_add(first.remaining), ..first },
            moves => Clock { remaining, moves_to_go: moves.map(|moves| moves - 1), ..self },
        }
    }

    /// The time that this move should take.
    pub fn share(self) -> Duration {
        let moves = self.moves_to_go.unwrap_or(MOVES_EXPECTED).max(1);
        let to_come = self.increment.saturating_mul(moves - 1);
        let all = self.remaining.saturating_add(to_come);
        self.affordable(all.saturating_sub(self.overhead.saturating_mul(moves)) / moves)
    }

    /// The most that it may take.
    pub(crate) fn stretched_share(self) -> Duration {
        self.affordable(self.share().saturating_mul(STRETCH))
    }

    /// Leaves the overhead and a reserve, since the increment comes only after the move.
    fn affordable(self, wanted: Duration) -> Duration {
        let usable = self.remaining.saturating_sub(self.overhead);
        let reserve = if matches!(self.moves_to_go, Some(..=1)) { usable / 10 } else { usable / 2 };
        wanted.min(usable - reserve).max(GLANCE.min(self.remaining / 8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_uses_its_time_and_never_runs_out() {
        let ms = Duration::from_millis;
        for (time, increment, moves_to_go) in [
            (60_000, 0, None),
            (1000, 100, None),
            (50, 2000, None),
            (9000, 0, Some(40)),
            (500, 0, Some(1)),
        ] {
            let first = Clock { increment: ms(increment), moves_to_go, ..Clock::new(ms(time)) };
            for pace in [Clock::share, Clock::stretched_share] {
                let (mut clock, mut thought) = (first, Duration::ZERO);
                for _ in 0..79 {
                    let spent = pace(clock) + ms(5);
                    assert!(ms(5) < spent && spent < clock.remaining, "{first:?}: {clock:?}");
                    (clock, thought) = (clock.after_move(spent, first), thought + spent);
                }
                assert!(thought > clock.remaining * 2, "{first:?}: {clock:?}");
            }
        }
    }

    #[test]
    fn extreme_clocks_give_a_share() {
        let endless = Clock { increment: Duration::MAX, ..Clock::new(Duration::MAX) };
        assert!(endless.stretched_share() > Duration::from_secs(1 << 40));
        let spent = Clock { moves_to_go: Some(0), ..Clock::new(Duration::ZERO) };
        assert_eq!(spent.stretched_share(), Duration::ZERO);
    }
}

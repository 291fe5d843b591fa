//! One player's results, with the two games of an opening kept together.
//!
//! The games of a pair aren't independent: a lopsided opening is won once by each player. So a pair
//! is one observation with five outcomes. To test a supposed score, we find the likeliest chances
//! of those outcomes that give it. They may include an outcome that hasn't been seen, so a run of
//! equal results never looks like certainty. For lone games without draws this is Wilson's interval.

use super::{Interval, Z, boundary};

/// Results in half points: 0 for a loss, 1 for a draw, 2 for a win.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scores {
    /// How many pairs gave 0 to 4 half points.
    pub pairs: [u64; 5],
    /// How many games without a partner gave 0 to 2.
    pub singles: [u64; 3],
    /// How many of all those were bound to repeat another. They count for the score, but make it no
    /// surer.
    pub repeats: u64,
}

impl Scores {
    /// Adds the two games of one opening.
    pub fn add_pair(&mut self, half_points: [u8; 2]) {
        self.pairs[usize::from(half_points[0] + half_points[1])] += 1;
    }

    /// Adds a game that is independent of all others.
    pub fn add_single(&mut self, half_points: u8) {
        self.singles[usize::from(half_points)] += 1;
    }

    /// How many games there are.
    pub fn games(&self) -> u64 {
        2 * self.pairs.iter().sum::<u64>() + self.singles.iter().sum::<u64>()
    }

    /// How many pairs and lone games there are.
    pub fn observations(&self) -> u64 {
        self.pairs.iter().chain(&self.singles).sum()
    }

    /// 1 for each win, and a half for each draw.
    pub fn points(&self) -> f64 {
        self.surplus(0.0)
    }

    /// The share of the points. Without games it is all from 0 to 1, around a half.
    pub fn score(&self) -> Interval {
        if self.games() == 0 {
            return Interval::UNKNOWN;
        }
        let value = self.points() / self.games() as f64;
        // Pearson's statistic against the likeliest chances comes down to this product.
        let fits = |score| self.weight() * self.surplus(score) * self.tilt(score) <= Z * Z;
        let end = |edge| if value == edge { edge } else { boundary(value, edge, fits) };
        Interval { value, low: end(0.0), high: end(1.0) }
    }

    /// The logarithm of how much less likely the results are if the true score is `score`, which
    /// lies strictly between 0 and 1, than at best.
    pub fn misfit(&self, score: f64) -> f64 {
        let tilt = self.tilt(score);
        self.weight() * self.sum(score, |surplus| (tilt * surplus).ln_1p())
    }

    /// The share of the observations that are evidence.
    fn weight(&self) -> f64 {
        1.0 - self.repeats as f64 / self.observations().max(1) as f64
    }

    /// The points beyond those that `score` would give.
    fn surplus(&self, score: f64) -> f64 {
        self.sum(score, |surplus| surplus)
    }

    /// Sums a function of each observation's surplus.
    fn sum(&self, score: f64, term: impl Fn(f64) -> f64) -> f64 {
        let mut sum = 0.0;
        for (games, counts) in [(2.0, &self.pairs[..]), (1.0, &self.singles[..])] {
            for (half_points, &count) in counts.iter().enumerate().filter(|(_, n)| **n > 0) {
                sum += count as f64 * term(half_points as f64 / 2.0 - games * score);
            }
        }
        sum
    }

    /// The likeliest chances that give `score` are the seen shares, each divided by
    /// `1 + tilt * surplus`. At either end of its range, the rest goes to an unseen extreme.
    fn tilt(&self, score: f64) -> f64 {
        let games = if self.pairs == [0; 5] { 1.0 } else { 2.0 };
        let too_small = |tilt: f64| self.sum(score, |it| it / (1.0 + tilt * it)) > 0.0;
        boundary(-1.0 / (games * (1.0 - score)), 1.0 / (games * score), too_small)
    }
}

//! The sequential probability ratio test: games go on until they tell two strengths apart.

use super::{Scores, expected_score};

/// A test of whether a player leads by the greater of two amounts of Elo, or only by the lesser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The lesser lead (H0) and the greater (H1).
    pub elo: [f64; 2],
    /// The chance of accepting the greater where the lesser is true.
    pub alpha: f64,
    /// The chance of accepting the lesser where the greater is true.
    pub beta: f64,
}

/// Which lead a test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepted {
    /// H0.
    Lesser,
    /// H1.
    Greater,
}

impl Sprt {
    /// The logarithm of how much likelier the results are with the greater lead.
    pub fn log_ratio(&self, scores: &Scores) -> f64 {
        let [lesser, greater] = self.elo.map(|elo| scores.misfit(expected_score(elo)));
        lesser - greater
    }

    /// Wald's bounds on [`Sprt::log_ratio`].
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The decision, if there is one. Ask after each pair, in the order of the schedule: quick games
    /// finish first, and they aren't typical.
    pub fn decide(&self, scores: &Scores) -> Option<Accepted> {
        let (ratio, [low, high]) = (self.log_ratio(scores), self.bounds());
        (ratio <= low).then_some(Accepted::Lesser).or((ratio >= high).then_some(Accepted::Greater))
    }
}

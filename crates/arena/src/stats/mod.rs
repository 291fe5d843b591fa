//! Statistics of games. Every interval is a 95% one.

mod ratings;
mod scores;
mod sprt;

pub use ratings::ratings;
pub use scores::Scores;
pub use sprt::{Accepted, Sprt};

/// How many standard deviations a 95% interval reaches to either side.
pub const Z: f64 = 1.959_963_984_540_054;

/// A measured value, and the range that holds the true one 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// What was measured.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// What is known of a share before any game.
    const UNKNOWN: Interval = Interval { value: 0.5, low: 0.0, high: 1.0 };

    /// The interval of a function that never falls, such as [`elo`].
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Interval {
        Interval { value: rising(self.value), low: rising(self.low), high: rising(self.high) }
    }
}

/// Wilson's interval for the share of independent trials that succeed. Without trials it is all
/// from 0 to 1, around a half.
pub fn wilson(successes: u64, trials: u64) -> Interval {
    if trials == 0 {
        return Interval::UNKNOWN;
    }
    let (value, doubt) = (successes as f64 / trials as f64, Z * Z / trials as f64);
    let centre = (value + doubt / 2.0) / (1.0 + doubt);
    let reach = (doubt * value * (1.0 - value) + doubt * doubt / 4.0).sqrt() / (1.0 + doubt);
    let low = if successes == 0 { 0.0 } else { centre - reach };
    Interval { value, low, high: if successes == trials { 1.0 } else { centre + reach } }
}

/// The lead in Elo of a player who scores this share of the points. It is infinite at 0 and 1.
pub fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The share of the points that a lead in Elo is worth.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// Where between `holds` and `fails` a condition stops holding. It is asked at neither end.
fn boundary(mut holds: f64, mut fails: f64, condition: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = holds.midpoint(fails);
        *(if condition(middle) { &mut holds } else { &mut fails }) = middle;
    }
    holds.midpoint(fails)
}

//! Playtests of one game under several values of an option.

use std::cmp::Ordering;

use super::{End, Playtest, Sample};
use crate::stats::Interval;

/// The playtests of a sweep.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The name of the option.
    pub option: String,
    /// Each value, with its findings.
    pub tests: Vec<(String, Playtest)>,
}

/// The value that came nearest to an even game.
pub(super) struct Fairest<'s> {
    pub value: &'s str,
    pub test: &'s Playtest,
    /// Whether it was judged by skilled play. If not, that was missing or told no values apart.
    pub skilled: bool,
    /// The others that may be as fair, for all that the games show.
    pub rivals: Vec<&'s str>,
}

impl Sweep {
    pub(super) fn fairest(&self) -> Option<Fairest<'_>> {
        // Unfinished games score a half, which would make an endless game the fairest of all.
        let is_played =
            |Sample { tally, .. }: &Sample| tally.finished() > tally.count(End::Unfinished);
        let played = |pick: fn(&Playtest) -> &Sample| {
            let tests = self.tests.iter().filter(|(_, test)| is_played(pick(test)));
            let scored = tests.map(|(value, test)| (value, test, pick(test).tally.score()));
            scored.collect::<Vec<_>>()
        };
        let mut scored = played(|test| &test.skilled);
        // Where one side always wins, the games that are left to compare are the random ones.
        let skilled = scored.iter().any(|(_, _, score)| bias(score.value) < 0.5);
        if !skilled {
            scored = played(|test| &test.random);
        }
        let &(value, test, score) = scored.iter().min_by(|one, other| {
            let by_games = bias(one.2.value).total_cmp(&bias(other.2.value));
            by_proof(one.1, other.1).then(by_games)
        })?;
        let most = bias(score.low).max(bias(score.high));
        let rivals = scored.iter().filter(|(other, rival, score)| {
            *other != value && by_proof(test, rival).is_eq() && least_bias(*score) <= most
        });
        let rivals = rivals.map(|(value, ..)| value.as_str()).collect();
        Some(Fairest { value, test, skilled, rivals })
    }
}

/// A proved draw is fairer than anything that games can show.
fn by_proof(one: &Playtest, other: &Playtest) -> Ordering {
    let is_draw = |test: &Playtest| test.proof.as_ref().is_some_and(|proof| proof.end == End::Draw);
    is_draw(other).cmp(&is_draw(one))
}

fn bias(score: f64) -> f64 {
    (score - 0.5).abs()
}

fn least_bias(score: Interval) -> f64 {
    bias(0.5_f64.clamp(score.low, score.high))
}

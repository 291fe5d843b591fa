//! The sums of many games, and what follows from them. The order of the games doesn't matter.

use std::collections::{BTreeMap, HashSet};

use super::{End, Opening, Played, Watched};
use crate::stats::{Interval, Scores, Z, wilson};

/// How some games ended.
///
/// Every game that was begun counts, since those that time cuts off are the long ones. Such a game
/// might have ended in any way, so it widens each interval.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    ends: [u64; 5],
    digests: HashSet<u64>,
    imperfect: u64,
    /// Whether a game that comes up twice is more evidence, as it is in random play.
    independent: bool,
}

impl Tally {
    fn add(&mut self, played: &Played) {
        self.ends[played.end as usize] += 1;
        self.digests.insert(played.digest);
        self.imperfect += u64::from(!played.perfect);
        self.independent |= played.work == [0; 2] && played.end != End::CutOff;
    }

    /// How many were begun.
    pub fn games(&self) -> u64 {
        self.ends.iter().sum()
    }

    /// How many stopped in this way.
    pub fn count(&self, end: End) -> u64 {
        self.ends[end as usize]
    }

    /// How many came to an end by the rules.
    pub fn finished(&self) -> u64 {
        self.count(End::First) + self.count(End::Second) + self.count(End::Draw)
    }

    /// How many differ in some move.
    pub fn distinct(&self) -> u64 {
        self.digests.len() as u64
    }

    /// Whether every move of every game was proved to keep the result of best play.
    pub fn is_perfect(&self) -> bool {
        self.games() > 0 && self.imperfect == 0
    }

    /// How many are evidence. A fallible player's repeats show only its habits.
    fn evidence(&self) -> u64 {
        if self.independent || self.is_perfect() { self.games() } else { self.distinct() }
    }

    /// The share that stopped in this way.
    pub fn share(&self, end: End) -> Interval {
        let (count, weight) =
            (self.count(end), self.evidence() as f64 / self.games().max(1) as f64);
        let open = if end == End::CutOff { 0 } else { self.count(End::CutOff) };
        let low = wilson((count as f64 * weight).floor() as u64, self.evidence()).low;
        let most = ((count + open) as f64 * weight).ceil() as u64;
        let high = wilson(most.min(self.evidence()), self.evidence()).high;
        Interval { low, high, ..wilson(count, self.games()) }
    }

    /// The first player's share of the points. A draw or an unfinished game is worth a half.
    pub fn score(&self) -> Interval {
        let with_cut_off_as = |half_points: usize| {
            let level = self.count(End::Draw) + self.count(End::Unfinished);
            let mut singles = [self.count(End::Second), level, self.count(End::First)];
            singles[half_points] += self.count(End::CutOff);
            Scores { singles, repeats: self.games() - self.evidence(), ..Scores::default() }.score()
        };
        Interval {
            low: with_cut_off_as(0).low,
            high: with_cut_off_as(2).high,
            ..with_cut_off_as(1)
        }
    }
}

/// Games of one sort.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// How they ended.
    pub tally: Tally,
    /// How many had each number of moves.
    pub lengths: BTreeMap<u32, u64>,
    /// How many had each payoff, by its bits.
    payoffs: BTreeMap<u64, u64>,
    /// For each move number, the sum of the legal moves and how many games got there.
    choices: Vec<(u64, u64)>,
    /// The most legal moves in one position.
    pub most_choices: u32,
    /// The games that began with each move.
    pub openings: BTreeMap<Opening, Tally>,
    /// The same by the cell that it lands on.
    pub opening_cells: BTreeMap<String, Tally>,
    /// The sum of [`Watched::moves`].
    pub moves: [u64; 2],
    /// The sum of [`Watched::spots`].
    pub spots: [BTreeMap<String, u64>; 2],
    /// In how many games each rule fired.
    pub rules: BTreeMap<String, u64>,
}

impl Sample {
    /// Counts a game.
    pub fn add(&mut self, played: &Played) {
        self.tally.add(played);
        *self.lengths.entry(played.plies).or_default() += 1;
        if let Some(payoff) = played.payoff {
            *self.payoffs.entry(payoff.to_bits()).or_default() += 1;
        }
        let Some(Watched { opening, branching, moves, spots, rules }) = &played.watched else {
            return;
        };
        if let Some(opening) = opening {
            self.openings.entry(opening.clone()).or_default().add(played);
            if let Some(cell) = &opening.cell {
                self.opening_cells.entry(cell.clone()).or_default().add(played);
            }
        }
        self.choices.resize(self.choices.len().max(branching.len()), (0, 0));
        for (&choices, (sum, games)) in branching.iter().zip(&mut self.choices) {
            (*sum, *games) = (*sum + u64::from(choices), *games + 1);
            self.most_choices = self.most_choices.max(choices);
        }
        for side in 0..2 {
            self.moves[side] += moves[side];
            for (spot, count) in &spots[side] {
                *self.spots[side].entry(spot.clone()).or_default() += count;
            }
        }
        rules.keys().for_each(|rule| *self.rules.entry(rule.clone()).or_default() += 1);
    }

    /// The mean number of moves. Games without an end count as far as they went.
    pub fn mean_plies(&self) -> Option<Interval> {
        self.mean(self.lengths.iter().map(|(&plies, &games)| (plies.into(), games)))
    }

    /// The least length that this share of the games doesn't exceed.
    pub fn plies_at(&self, share: f64) -> Option<u32> {
        let (wanted, mut seen) = (share * self.tally.games() as f64, 0);
        let reached = self.lengths.iter().find(|&(_, games)| {
            seen += games;
            seen as f64 >= wanted
        });
        reached.map(|(&plies, _)| plies)
    }

    /// The first player's mean payoff in the games that ended.
    pub fn mean_payoff(&self) -> Option<Interval> {
        self.mean(self.payoffs.iter().map(|(&bits, &games)| (f64::from_bits(bits), games)))
    }

    /// The mean number of legal moves, over all positions.
    pub fn mean_choices(&self) -> Option<f64> {
        let (sum, positions) =
            self.choices.iter().fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1));
        (positions > 0).then(|| sum as f64 / positions as f64)
    }

    /// The same before each move, as far as a tenth of the games went.
    pub fn choices_by_move(&self) -> Vec<f64> {
        let all = self.choices.first().map_or(0, |&(_, games)| games);
        let common = self.choices.iter().take_while(|(_, games)| 10 * games >= all);
        common.map(|&(sum, games)| sum as f64 / games as f64).collect()
    }

    /// The mean of numbers that each come with a count. One game gives it no bounds.
    fn mean(&self, counted: impl Iterator<Item = (f64, u64)> + Clone) -> Option<Interval> {
        let sum = |term: &dyn Fn(f64) -> f64| {
            counted.clone().map(|(number, count)| term(number) * count as f64).sum::<f64>()
        };
        let games = Some(sum(&|_| 1.0)).filter(|&games| games > 0.0)?;
        let value = sum(&|number| number) / games;
        let freedom = games.min(self.tally.evidence() as f64) - 1.0;
        let variance = sum(&|number| (number - value).powi(2)) / games;
        let reach = match freedom > 0.0 {
            true => student(freedom) * (variance / freedom).sqrt(),
            false => f64::INFINITY,
        };
        Some(Interval { value, low: value - reach, high: value + reach })
    }
}

/// Student's t for a 95% interval, to within 1%.
fn student(freedom: f64) -> f64 {
    Z + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.555 / freedom.powi(3) + 3.0 / freedom.powi(5)
}

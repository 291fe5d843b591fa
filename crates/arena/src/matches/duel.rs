//! The games between two players, added up.

use std::collections::{BTreeMap, HashMap, HashSet};

use plyground_core::{hash_of, wide_hash_of};

use super::{End, Fixture, GameResult, Thinking};
use crate::stats::Scores;

/// One player's finished games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcomes {
    /// For any reason.
    pub wins: u64,
    /// By the rules.
    pub draws: u64,
    /// For any reason.
    pub losses: u64,
}

impl Outcomes {
    /// The same games, as the opponent saw them.
    pub fn reversed(self) -> Outcomes {
        Outcomes { wins: self.losses, draws: self.draws, losses: self.wins }
    }

    /// These games and those.
    pub fn plus(self, more: Outcomes) -> Outcomes {
        let (wins, losses) = (self.wins + more.wins, self.losses + more.losses);
        Outcomes { wins, draws: self.draws + more.draws, losses }
    }

    /// 1 for each win, and a half for each draw.
    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, if there are games.
    pub fn score(self) -> Option<f64> {
        let games = self.wins + self.draws + self.losses;
        (games > 0).then(|| self.points() / games as f64)
    }
}

/// How a player behaved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conduct {
    /// Over all its games.
    pub thinking: Thinking,
    /// Its losses other than by the rules.
    pub lost_by: BTreeMap<End, u64>,
    /// The number of the first game that it forfeited, and how.
    pub first_forfeit: Option<(u64, String)>,
    /// What it calls itself, if it is an outside engine.
    pub engine: Option<String>,
}

impl Conduct {
    /// How many games it lost by failing.
    pub fn forfeits(&self) -> u64 {
        self.lost_by.iter().filter(|(end, _)| end.is_forfeit()).map(|(_, count)| count).sum()
    }

    pub(super) fn add(&mut self, more: &Conduct) {
        self.thinking.add(more.thinking);
        for (&end, count) in &more.lost_by {
            *self.lost_by.entry(end).or_default() += count;
        }
        let forfeits = self.first_forfeit.take().into_iter().chain(more.first_forfeit.clone());
        self.first_forfeit = forfeits.min();
        self.engine = self.engine.take().or_else(|| more.engine.clone());
    }

    fn of(result: &GameResult, side: usize) -> Conduct {
        let failed = result.ending != End::Normal && result.half_points(side) == Some(0);
        let reason = result.reason.clone().filter(|_| failed && result.ending.is_forfeit());
        Conduct {
            thinking: result.thinking[side],
            lost_by: failed.then_some((result.ending, 1)).into_iter().collect(),
            first_forfeit: reason.map(|reason| (result.number, reason)),
            engine: result.engines[side].clone(),
        }
    }
}

/// The games between two players, as the first-named saw them. Their order makes no difference.
#[derive(Clone, Debug, Default)]
pub struct Duel {
    /// All of them, the unfinished too.
    pub games: u64,
    /// Those that reached the limit on moves. They count for nobody.
    pub unfinished: u64,
    /// On the first player's side, and on the second's.
    pub by_side: [Outcomes; 2],
    /// Of the first-named player, and of the other.
    pub conduct: [Conduct; 2],
    /// Of the pairs whose games are both in.
    scores: Scores,
    /// By pair, the half points of a game that waits for the other.
    waiting: HashMap<u64, Option<u8>>,
    distinct: HashSet<[u64; 2]>,
    /// By opening and side, a game that was played from there.
    replies: HashMap<(u64, usize), [u64; 2]>,
    /// Whether two games ever differed that had the same opening and sides.
    varied: bool,
    /// The openings that led to a result.
    scored: HashSet<u64>,
}

impl Duel {
    pub(super) fn add(&mut self, Fixture { pair, side, .. }: Fixture, result: &GameResult) {
        let half_points = result.half_points(side);
        self.games += 1;
        *match half_points {
            None => &mut self.unfinished,
            Some(0) => &mut self.by_side[side].losses,
            Some(1) => &mut self.by_side[side].draws,
            Some(_) => &mut self.by_side[side].wins,
        } += 1;
        self.conduct[0].add(&Conduct::of(result, side));
        self.conduct[1].add(&Conduct::of(result, 1 - side));

        match self.waiting.remove(&pair).map(|other| (other, half_points)) {
            None => drop(self.waiting.insert(pair, half_points)),
            Some((Some(one), Some(other))) => self.scores.add_pair([one, other]),
            Some((one, other)) => {
                one.or(other).into_iter().for_each(|it| self.scores.add_single(it))
            }
        }

        let opening = hash_of(&(&result.position, &result.opening));
        let moves = result.opening.split_whitespace().chain(result.moves.split_whitespace());
        let game = wide_hash_of(&(&result.position, moves.collect::<Vec<_>>(), side, half_points));
        self.distinct.insert(game);
        // A crash cuts a game short, and is no sign that the players vary.
        if !result.ending.is_forfeit() {
            self.varied |= *self.replies.entry((opening, side)).or_insert(game) != game;
        }
        self.scored.extend(half_points.map(|_| opening));
    }

    /// On both sides.
    pub fn outcomes(&self) -> Outcomes {
        self.by_side[0].plus(self.by_side[1])
    }

    /// How many games differ in their moves, or in who had which side.
    pub fn distinct(&self) -> u64 {
        self.distinct.len() as u64
    }

    /// The evidence.
    ///
    /// Players who always play the same game from an opening show nothing new by playing it again,
    /// so each opening then counts once. Players who vary may well repeat a short game by chance,
    /// and that is as good a sample as any other.
    pub fn scores(&self) -> Scores {
        let mut scores = self.scores;
        self.waiting.values().flatten().for_each(|&half_points| scores.add_single(half_points));
        if !self.varied {
            scores.repeats = scores.observations().saturating_sub(self.scored.len() as u64);
        }
        scores
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_crash_doesnt_make_copies_of_a_game_into_evidence() {
        let mut duel = Duel::default();
        for number in 0..200 {
            let side = number as usize % 2;
            let (ending, moves) =
                if number == 50 { (End::Crash, "a") } else { (End::Normal, "a b") };
            let result = GameResult {
                number,
                players: Default::default(),
                winner: Some(side),
                ending,
                reason: None,
                payoff: None,
                position: None,
                opening: String::new(),
                moves: moves.into(),
                thinking: Default::default(),
                engines: Default::default(),
            };
            duel.add(Fixture { duel: 0, pair: number / 2, side, players: [0, 1] }, &result);
        }
        assert_eq!(duel.scores().repeats, 99);
    }
}

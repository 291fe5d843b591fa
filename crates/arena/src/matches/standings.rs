//! The results of a whole match so far.

use std::collections::BTreeMap;

use super::{Conduct, Duel, GameResult, Outcomes, Plan};
use crate::stats::{Accepted, Interval, Sprt, ratings};

/// The games of a [`Plan`], added up. The order in which they come makes no difference.
#[derive(Clone, Debug)]
pub struct Standings<'p> {
    /// What is being played.
    pub plan: &'p Plan,
    /// The test that may end a match of two players early.
    pub sprt: Option<Sprt>,
    duels: Vec<Duel>,
    /// Under a test, the games that came before their turn.
    early: BTreeMap<u64, GameResult>,
    accepted: Option<Accepted>,
}

impl<'p> Standings<'p> {
    /// No games yet. A test needs a plan of one duel.
    pub fn new(plan: &'p Plan, sprt: Option<Sprt>) -> Standings<'p> {
        assert!(sprt.is_none() || plan.duels.len() == 1, "a test is of one duel");
        let duels = vec![Duel::default(); plan.duels.len()];
        Standings { plan, sprt, duels, early: BTreeMap::new(), accepted: None }
    }

    /// Adds a game that hasn't been added yet, if the plan has it. A test counts games in the order of
    /// their numbers, and none after its decision.
    pub fn add(&mut self, result: GameResult) {
        let Some(sprt) = self.sprt else { return self.count(&result) };
        self.early.insert(result.number, result);
        while self.accepted.is_none()
            && self.games() < self.plan.games
            && let Some(next) = self.early.remove(&(self.games() + 1))
        {
            self.count(&next);
            if next.number.is_multiple_of(2) {
                self.accepted = sprt.decide(&self.duels[0].scores());
            }
        }
    }

    fn count(&mut self, result: &GameResult) {
        if let Some(fixture) = self.plan.fixture(result.number) {
            self.duels[fixture.duel].add(fixture, result);
        }
    }

    /// How many games have been counted.
    pub fn games(&self) -> u64 {
        self.duels.iter().map(|duel| duel.games).sum()
    }

    /// The decision of the test.
    pub fn accepted(&self) -> Option<Accepted> {
        self.accepted
    }

    /// Each duel with its players, in the order of the plan.
    pub fn duels(&self) -> impl Iterator<Item = ([usize; 2], &Duel)> {
        self.plan.duels.iter().copied().zip(&self.duels)
    }

    /// One player's games against all others.
    pub fn of_player(&self, player: usize) -> (Outcomes, Conduct) {
        let (mut outcomes, mut conduct) = (Outcomes::default(), Conduct::default());
        for (players, duel) in self.duels() {
            if let Some(place) = players.iter().position(|&it| it == player) {
                outcomes = outcomes.plus([duel.outcomes(), duel.outcomes().reversed()][place]);
                conduct.add(&duel.conduct[place]);
            }
        }
        (outcomes, conduct)
    }

    /// For a round robin, each player's Elo above the mean.
    pub fn ratings(&self) -> Vec<Interval> {
        let duels: Vec<_> = self.duels().map(|(players, duel)| (players, duel.scores())).collect();
        ratings(self.plan.players.len(), &duels)
    }
}

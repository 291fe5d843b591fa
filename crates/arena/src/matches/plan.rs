//! Who plays whom in each game.

use serde::{Deserialize, Serialize};

use crate::seeds::seed_of;

/// The schedule of a match.
///
/// Games are numbered from 1, opening by opening: each duel plays the first opening twice, then each
/// the second, and so on. So more [`Plan::games`] leave the earlier ones as they were.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The players' names, which all differ.
    pub players: Vec<String>,
    /// Which two of them meet. There is at least one duel.
    pub duels: Vec<[usize; 2]>,
    /// The games of each duel.
    pub games: u64,
    /// A game is unfinished after this many moves, those of its opening included.
    pub max_moves: usize,
    /// Decides the openings and the players' random choices.
    pub seed: u64,
}

/// One game of a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// The index of its duel.
    pub duel: usize,
    /// The number of its pair within the duel, and so of its opening, from 0.
    pub pair: u64,
    /// The side of the duel's first-named player: 0 in the first game of a pair, and then 1.
    pub side: usize,
    /// Who plays the first player's side, and who the second's.
    pub players: [usize; 2],
}

impl Plan {
    /// Every two of the players.
    pub fn round_robin(players: usize) -> Vec<[usize; 2]> {
        (0..players).flat_map(|one| (one + 1..players).map(move |other| [one, other])).collect()
    }

    /// The names, with a number after each that comes more than once.
    pub fn told_apart(names: &[String]) -> Vec<String> {
        let numbered = names.iter().enumerate().map(|(index, name)| {
            let namesakes = |among: &[String]| among.iter().filter(|other| *other == name).count();
            match namesakes(names) {
                1 => name.clone(),
                _ => format!("{name} #{}", namesakes(&names[..=index])),
            }
        });
        numbered.collect()
    }

    /// How many games there are in all.
    pub fn total(&self) -> u64 {
        self.games * self.duels.len() as u64
    }

    /// The numbers of the games, in order. An odd [`Plan::games`] leaves gaps near the end.
    pub fn numbers(&self) -> impl Iterator<Item = u64> + Send {
        let last = self.games.next_multiple_of(2) * self.duels.len() as u64;
        (1..=last).filter(|&number| self.fixture(number).is_some())
    }

    /// The game with this number, if the plan has it.
    pub fn fixture(&self, number: u64) -> Option<Fixture> {
        let (index, duels) = (number.checked_sub(1)?, self.duels.len() as u64);
        let (pair, duel, side) = (index / 2 / duels, (index / 2 % duels) as usize, index % 2);
        let players = [side, 1 - side].map(|place| self.duels[duel][place as usize]);
        (2 * pair + side < self.games).then_some(Fixture {
            duel,
            pair,
            side: side as usize,
            players,
        })
    }

    /// The seed of the random openings.
    pub fn opening_seed(&self) -> u64 {
        seed_of(self.seed, 0)
    }

    /// The seed of one side's player in one game.
    pub fn player_seed(&self, number: u64, side: usize) -> u64 {
        seed_of(seed_of(self.seed, number), side as u64)
    }
}

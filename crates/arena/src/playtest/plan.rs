//! Which games are played. Each follows from the plan, its stage and its number alone.

use std::fmt;
use std::time::Duration;

use plyground_core::limits::MOVES_PER_GAME;
use plyground_draw::counted;
use plyground_search::Limits;
use serde::{Deserialize, Serialize};

use crate::seeds::seed_of;

/// The most efforts on the ladder, the skilled player's included.
const RUNGS: usize = 4;
/// A search with fewer nodes or playouts can hardly be told from random play.
pub(super) const LEAST_EFFORT: u64 = 8;

/// How much a player thinks about each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    /// Positions visited.
    Nodes(u64),
    /// Random games played.
    Playouts(u64),
    /// Moves looked ahead.
    Depth(u32),
    /// Time taken.
    Time(Duration),
}

impl Effort {
    /// The limit that the ladder varies, if there is any.
    pub(super) fn of(limits: &Limits) -> Option<Effort> {
        let counted = limits.nodes.map(Effort::Nodes).or(limits.playouts.map(Effort::Playouts));
        counted.or(limits.depth.map(Effort::Depth)).or(limits.time.map(Effort::Time))
    }

    pub(super) fn limit(self, mut limits: Limits) -> Limits {
        match self {
            Effort::Nodes(nodes) => limits.nodes = Some(nodes),
            Effort::Playouts(games) => limits.playouts = Some(games),
            Effort::Depth(depth) => limits.depth = Some(depth),
            Effort::Time(time) => limits.time = Some(time),
        }
        limits
    }

    /// The rung below: `factor` times less, or one move less deep.
    fn lesser(self, factor: u32) -> Option<Effort> {
        let part = |count: u64| Some(count / u64::from(factor)).filter(|&it| it >= LEAST_EFFORT);
        match self {
            Effort::Nodes(nodes) => part(nodes).map(Effort::Nodes),
            Effort::Playouts(games) => part(games).map(Effort::Playouts),
            Effort::Depth(depth) => (depth > 1).then(|| Effort::Depth(depth - 1)),
            Effort::Time(time) => {
                (time / factor >= Duration::from_micros(200)).then(|| Effort::Time(time / factor))
            }
        }
    }

    /// As a setting of a PLAYER.
    pub fn setting(self) -> String {
        match self {
            Effort::Nodes(nodes) => format!("nodes={nodes}"),
            Effort::Playouts(games) => format!("playouts={games}"),
            Effort::Depth(depth) => format!("depth={depth}"),
            Effort::Time(time) => format!("time={}ms", time.as_secs_f64() * 1e3),
        }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Effort::Nodes(nodes) => f.write_str(&counted(nodes, "node")),
            Effort::Playouts(games) => f.write_str(&counted(games, "playout")),
            Effort::Depth(depth) => write!(f, "depth {depth}"),
            Effort::Time(time) => write!(f, "{time:?}"),
        }
    }
}

/// The sorts of game in a playtest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stage {
    /// Random games, for their results.
    Random,
    /// A few random games that are watched, which is slow.
    Survey,
    /// The skilled player against itself, watched.
    Skilled,
    /// Each of [`Plan::steps`] in turn, in pairs of games with the colours swapped.
    Ladder,
}

/// All that decides the games, besides the rules and the player's other settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The source of every random choice.
    pub seed: u64,
    /// The skilled player's effort, and then ever smaller ones. It is empty until that is known.
    pub efforts: Vec<Effort>,
    /// By how much of an estimate a move may trail the best, and still be played for variety.
    pub slack: i32,
    /// A game with a thinking player is unfinished after this many moves.
    pub most_moves: u32,
}

/// One game to play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// The source of its random choices.
    pub seed: u64,
    /// The first and the second player. One without an effort plays at random.
    pub sides: [Option<Effort>; 2],
    /// See [`Plan::slack`].
    pub slack: i32,
    /// The game is unfinished after this many moves.
    pub most_moves: u32,
    /// Whether to note the choices, cells and rules along the way.
    pub watched: bool,
}

impl Plan {
    /// A plan that is ready for the random stages.
    pub fn new(seed: u64) -> Plan {
        Plan { seed, efforts: Vec::new(), slack: 0, most_moves: MOVES_PER_GAME as u32 }
    }

    /// Sets the skilled player's effort, with a ladder on which each is `factor` times the next.
    pub fn set_effort(&mut self, effort: Effort, factor: u32) {
        let ladder = std::iter::successors(Some(effort), |effort| effort.lesser(factor));
        self.efforts = ladder.take(RUNGS).collect();
    }

    /// The matches of the ladder: the skilled player against random play, and then each effort
    /// against the one below it, from the bottom up.
    pub fn steps(&self) -> Vec<(Effort, Option<Effort>)> {
        let neighbours = self.efforts.windows(2).rev().map(|two| (two[0], Some(two[1])));
        self.efforts.first().map(|&skilled| (skilled, None)).into_iter().chain(neighbours).collect()
    }

    /// The game with this number. On the ladder, the greater effort moves first in the even ones.
    pub fn job(&self, stage: Stage, number: u64) -> Job {
        let steps = if stage == Stage::Ladder { self.steps() } else { Vec::new() };
        let sides = match (stage, steps.get((number / 2) as usize % steps.len().max(1))) {
            (_, Some(&(more, less))) if number.is_multiple_of(2) => [Some(more), less],
            (_, Some(&(more, less))) => [less, Some(more)],
            (Stage::Skilled, _) => [self.efforts.first().copied(); 2],
            _ => [None; 2],
        };
        Job {
            seed: seed_of(seed_of(self.seed, stage as u64), number),
            sides,
            slack: self.slack,
            most_moves: if sides == [None; 2] { MOVES_PER_GAME as u32 } else { self.most_moves },
            watched: matches!(stage, Stage::Survey | Stage::Skilled),
        }
    }
}

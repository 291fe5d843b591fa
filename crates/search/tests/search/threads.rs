//! Alpha-beta on several threads, in games large enough to keep them busy.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, ThreadId};

use plyground_core::{Checked, Context, Game, Line, Payoff, Played, Player, hash_of};
use plyground_search::{Evaluation, Method};

use crate::graph::Worth;
use crate::{analyze, settings};

/// Layers of positions with random links, so it has transpositions at unequal depths and extra turns.
struct Maze {
    seed: u64,
    layers: u64,
    owner: ThreadId,
    helped: AtomicBool,
}

/// A layer, and a place in it.
type Room = (u64, u64);

impl Maze {
    fn new(seed: u64, layers: u64) -> Maze {
        Maze { seed, layers, owner: thread::current().id(), helped: false.into() }
    }

    fn draw(&self, room: Room, what: u64, choices: u64) -> i64 {
        (hash_of(&(self.seed, room, what)) % choices) as i64
    }

    fn next(&self, room: Room, door: u8) -> Room {
        let skips = self.draw(room, 20 + u64::from(door), 9) == 0;
        (room.0 + 1 + 2 * u64::from(skips), self.draw(room, 10 + u64::from(door), 4000) as u64)
    }

    fn payoff(&self, room: Room) -> Option<Payoff> {
        (room.0 >= self.layers).then(|| self.draw(room, 0, 41) - 20)
    }

    /// Minimax for the player to move. The length of a won game is counted from `room`.
    fn oracle(&self, room: Room, depth: u32, known: &mut HashMap<(Room, u32), Worth>) -> Worth {
        match self.payoff(room) {
            Some(payoff) => (payoff * self.to_move(&room).sign(), 0),
            None if depth == 0 => (0, self.draw(room, 1, 201) - 100),
            None if known.contains_key(&(room, depth)) => known[&(room, depth)],
            None => {
                let best = (0..6).map(|door| self.through(room, door, depth, known)).max().unwrap();
                *known.entry((room, depth)).or_insert(best)
            }
        }
    }

    fn through(
        &self,
        room: Room,
        door: u8,
        depth: u32,
        known: &mut HashMap<(Room, u32), Worth>,
    ) -> Worth {
        let next = self.next(room, door);
        let sign = self.to_move(&room).sign() * self.to_move(&next).sign();
        let depth = if depth == u32::MAX { depth } else { depth - 1 };
        let (payoff, rest) = self.oracle(next, depth, known);
        (sign * payoff, sign * (rest - payoff.signum()))
    }
}

impl Game for Maze {
    type State = Room;
    type Action = u8;

    fn start(&self) -> Room {
        (0, 0)
    }

    fn to_move(&self, &room: &Room) -> Player {
        Player::BOTH[(room.0 as usize + usize::from(self.draw(room, 2, 12) == 0)) % 2]
    }

    fn outcome(&self, &room: &Room, _: &mut Context) -> Checked<Option<Payoff>> {
        Ok(self.payoff(room))
    }

    fn actions(&self, room: &Room, out: &mut Vec<u8>, _: &mut Context) -> Checked<()> {
        if room.0 == 1 && thread::current().id() != self.owner {
            self.helped.store(true, Relaxed);
        }
        out.extend(0..6);
        Ok(())
    }

    fn play(&self, &from: &Room, door: u8, to: &mut Room, _: &mut Context) -> Checked<Played> {
        *to = self.next(from, door);
        Ok(Played::Legal)
    }

    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        -20..=20
    }

    fn estimate(&self, &room: &Room, _: &mut Context) -> Checked<Option<i32>> {
        Ok(Some(self.draw(room, 1, 201) as i32 - 100))
    }
}

#[test]
fn any_number_of_threads_gives_minimaxs_value() {
    let mut helped = 0;
    for seed in 0..8 {
        // To a depth among estimates, and to the end of the game.
        let (layers, depth) = [(40, 10), (13, u32::MAX)][seed as usize % 2];
        let (game, known) = (Maze::new(seed, layers), &mut HashMap::new());
        let best = game.oracle((0, 0), depth, known);
        for (threads, memory, rank) in
            [(1, 1 << 24, 0), (2, 1 << 24, 0), (4, 1 << 16, 0), (2, 1 << 24, 3)]
        {
            let mut settings = settings(Method::AlphaBeta, |to| to.depth = Some(depth));
            (settings.threads, settings.memory, settings.top) = (Some(threads), memory, rank);
            let analysis = analyze(&Line::new(&game), settings);
            let case = format!("seed {seed}, {threads} threads: {best:?} {analysis:?}");
            let value = |(payoff, estimate): Worth| match depth {
                u32::MAX => Evaluation::Payoff(payoff),
                _ => Evaluation::Estimate(estimate as i32),
            };
            assert_eq!(
                (analysis.value, analysis.proven),
                (value(best), depth == u32::MAX),
                "{case}"
            );
            assert_eq!(
                game.through((0, 0), analysis.best.unwrap().actions[0], depth, known),
                best,
                "{case}"
            );
            assert_eq!(analysis.moves.len(), rank);
            for ranked in analysis.moves {
                assert_eq!(
                    ranked.value,
                    value(game.through((0, 0), ranked.play.actions[0], depth, known)),
                    "{case}"
                );
            }
            helped += usize::from(game.helped.swap(false, Relaxed));
        }
    }
    assert!(helped >= 12, "only {helped} searches had help");
}

#[test]
fn threads_keep_to_the_limit_on_nodes() {
    for nodes in [20_001, 33_333, 100_000] {
        let mut settings = settings(Method::AlphaBeta, |to| to.nodes = Some(nodes));
        settings.threads = Some(3);
        let analysis = analyze(&Line::new(&Maze::new(1, 100)), settings);
        assert!((nodes - 3..=nodes).contains(&analysis.nodes), "{analysis:?}");
    }
}

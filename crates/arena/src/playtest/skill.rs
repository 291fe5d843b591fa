//! A skilled player whose games vary.
//!
//! Random openings would hand games to whoever was dealt the better one, and tic-tac-toe would look
//! decisive. So a player departs from its best move only for one that it finds as good: with the
//! same proved result or, by its estimates, within a small slack. Playouts vary by themselves.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use plyground_core::{Fault, Game, Line, Rng, limits};
use plyground_search::{Analysis, Engine, Evaluation};

/// A player stops varying after this many departures, or this many moves of its own.
const DEPARTURES: u32 = 3;
const VARIED_MOVES: u32 = 20;
/// The most moves to draw in one position, and the most searches' worth of nodes to spend on them.
const DRAWS: usize = 32;
const SEARCHES: u64 = 5;
const DRAWS_TO_GAUGE: usize = 24;

pub(super) struct Thinker<'g, G: Game> {
    engine: Engine<'g, G>,
    rng: Rng,
    moves: u32,
    departures: u32,
    /// Whether every move so far came with a proof.
    pub perfect: bool,
    /// Nodes and playouts.
    pub work: [u64; 2],
}

impl<'g, G: Game> Thinker<'g, G> {
    pub fn new(engine: Engine<'g, G>, rng: Rng) -> Self {
        Thinker { engine, rng, moves: 0, departures: 0, perfect: true, work: [0; 2] }
    }

    /// The actions of a move: one drawn evenly from those that are as good as the best.
    pub fn choose(
        &mut self,
        line: &mut Line<'g, G>,
        slack: i32,
        stop: &AtomicBool,
    ) -> Result<Vec<G::Action>, Fault> {
        let found = self.search(line, &[], stop)?;
        let best = found.best.as_ref().map_or(Vec::new(), |best| best.actions.clone());
        self.perfect &= is_settled(&found);
        self.moves += 1;
        // Where all moves lose alike, the first of them would stand out on the map of cells.
        let is_lost = *found.bounds.end() < 0;
        if matches!(found.value, Evaluation::WinRate(_) | Evaluation::MeanPayoff(_)) {
            self.departures += 1;
        } else if is_lost || self.departures < DEPARTURES && self.moves <= VARIED_MOVES {
            let allowed = self.engine.settings().limits.nodes.unwrap_or(found.nodes.max(100));
            let most_work = self.work[0].saturating_add(allowed.saturating_mul(SEARCHES));
            let mut worse = Vec::new();
            for _ in 0..DRAWS {
                let drawn = random_move(line, &mut self.rng)?;
                if drawn == best || self.work[0] > most_work || stop.load(Relaxed) {
                    break;
                } else if worse.contains(&drawn) {
                    continue;
                } else if self.loss(line, &drawn, &found, stop)?.is_some_and(|loss| loss <= slack) {
                    self.departures += 1;
                    return Ok(drawn);
                }
                worse.push(drawn);
            }
        }
        Ok(best)
    }

    /// See [`Subject::gap`](super::Subject::gap).
    pub fn gap(&mut self, line: &mut Line<'g, G>, stop: &AtomicBool) -> Result<Option<i32>, Fault> {
        let found = self.search(line, &[], stop)?;
        let (Evaluation::Estimate(_), Some(best)) = (found.value, &found.best) else {
            return Ok(None);
        };
        let (mut tried, mut losses) = (vec![best.actions.clone()], Vec::new());
        for _ in (0..DRAWS_TO_GAUGE).take_while(|_| !stop.load(Relaxed)) {
            let drawn = random_move(line, &mut self.rng)?;
            if !tried.contains(&drawn) {
                losses.extend(self.loss(line, &drawn, &found, stop)?);
                tried.push(drawn);
            }
        }
        losses.sort_unstable();
        Ok(losses.get(1).or(losses.first()).copied().filter(|_| !stop.load(Relaxed)))
    }

    /// How much worse a move is than the best. It is `None` if the two can't be compared.
    fn loss(
        &mut self,
        line: &mut Line<'g, G>,
        actions: &[G::Action],
        best: &Analysis<G::Action>,
        stop: &AtomicBool,
    ) -> Result<Option<i32>, Fault> {
        let usual = self.engine.settings().limits;
        let mut limits = usual;
        if !is_settled(best) {
            // Estimates swing with the depth, so only those of one depth are compared.
            limits.depth = Some(best.depth.max(1));
        }
        self.engine.set_limits(limits);
        let other = self.search(line, actions, stop);
        self.engine.set_limits(usual);
        Ok(shortfall(best, &other?))
    }

    /// Searches the move with these actions or, without any, all moves.
    fn search(
        &mut self,
        line: &mut Line<'g, G>,
        actions: &[G::Action],
        stop: &AtomicBool,
    ) -> Result<Analysis<G::Action>, Fault> {
        let only = if line.try_play(actions)? { line.undo() } else { None };
        let found = self.engine.analyze_among(line, only.as_slice(), stop, |_| {})?;
        self.work = [self.work[0] + found.nodes, self.work[1] + found.playouts];
        Ok(found)
    }
}

/// Whether it is proved who wins.
fn is_settled<A>(found: &Analysis<A>) -> bool {
    found.proven || found.distance.is_some()
}

fn shortfall<A>(best: &Analysis<A>, other: &Analysis<A>) -> Option<i32> {
    if is_settled(best) {
        // A loser who hurries the end spares the winner a proof that may be out of reach.
        let hurries = *best.bounds.end() < 0 && other.distance < best.distance;
        return (is_settled(other) && other.value == best.value && !hurries).then_some(0);
    }
    let estimate = |found: &Analysis<A>| match found.value {
        Evaluation::Estimate(estimate) if found.depth >= best.depth => Some(estimate),
        Evaluation::Payoff(0) => Some(0),
        _ => None,
    };
    Some(estimate(best)?.saturating_sub(estimate(other)?).max(0))
}

/// The actions of a legal move, each drawn evenly. There are none if the game is over.
pub(super) fn random_move<G: Game>(
    line: &mut Line<'_, G>,
    rng: &mut Rng,
) -> Result<Vec<G::Action>, Fault> {
    line.ask(|game, root, cx| {
        let (mut here, mut next) = (root.clone(), root.clone());
        let (mut actions, mut spare) = (Vec::new(), Vec::new());
        let mut goes_on = game.outcome(root, cx)?.is_none();
        while goes_on {
            let drawn = match actions.len() < limits::STEPS_PER_MOVE {
                true => game.play_random(&here, &mut next, rng, &mut spare, cx),
                false => Err(cx.fail(Fault::endless_move())),
            };
            let drawn = drawn.map_err(|proof| cx.blame_all(proof, game, root, &actions))?;
            actions.extend(drawn);
            goes_on = drawn.is_some() && game.mid_move(&next);
            std::mem::swap(&mut here, &mut next);
        }
        Ok(actions)
    })
}

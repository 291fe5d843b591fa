//! Seeded random openings.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use plyground_core::{Fault, Game, Line, Rng, legal_actions, limits};
use plyground_search::{Engine, Evaluation, Method, Objective, Settings};

/// Openings are at first just long enough for about this many.
const VARIETY: f64 = 1000.0;
/// After this many failures in a row, a length has no more openings.
const PATIENCE: usize = 100;
/// No more are kept; later pairs go through them again.
const MOST_OPENINGS: usize = 100_000;
/// The random games that measure a game, and where they are cut off.
const PROBES: usize = 9;
const PROBE_MOVES: usize = 36;
/// A game with no more lines than this is worth an attempt at a proof, of this many nodes.
const SMALL_GAME: f64 = 1e6;
const PROOF_NODES: u64 = 20_000;

/// An endless series of openings that depends only on the start, the length and the seed.
///
/// None ends the game, or passes by choice. Each leads to a position of its own until there are no more, and then the
/// series begins again.
pub struct RandomOpenings<'g, G: Game> {
    start: Line<'g, G>,
    rng: Rng,
    /// The length in use and the most that it may grow to, once they are known.
    lengths: Option<(usize, usize)>,
    /// In a small game, who wins the start with perfect play.
    winner: Option<i64>,
    found: Vec<Vec<Vec<G::Action>>>,
    seen: HashSet<u64>,
    exhausted: bool,
}

impl<'g, G: Game> RandomOpenings<'g, G> {
    /// Openings of `length` moves, or fewer if the game is too short for that.
    ///
    /// Without a length they are as short as variety allows, and at most a third of a random game.
    /// In a game small enough to solve at once, they then keep the result of perfect play.
    pub fn new(start: Line<'g, G>, length: Option<usize>, seed: u64) -> Self {
        let (found, seen) = (Vec::new(), HashSet::new());
        let (rng, lengths) = (Rng::new(seed), length.map(|length| (length, length)));
        RandomOpenings { start, rng, lengths, winner: None, found, seen, exhausted: false }
    }

    /// The start and the opening with this number, counted from 0. It is `None` if `stop` is set,
    /// and the series is then of no further use.
    pub fn get(&mut self, number: u64, stop: &AtomicBool) -> Result<Option<Line<'g, G>>, Fault> {
        while !self.exhausted && self.found.len() as u64 <= number && !stop.load(Relaxed) {
            self.find_more(stop)?;
        }
        if stop.load(Relaxed) {
            return Ok(None);
        }
        let mut line = self.start.clone();
        for actions in &self.found[(number % self.found.len() as u64) as usize] {
            line.try_play(actions)?;
        }
        Ok(Some(line))
    }

    /// Adds an opening, or else changes the length or gives up.
    fn find_more(&mut self, stop: &AtomicBool) -> Result<(), Fault> {
        let (length, longest) = self.lengths.map_or_else(|| self.measure(stop), Ok)?;
        self.lengths = Some((length, longest));
        let (begun, mut reached) = (self.start.moves().len(), 0);
        for _ in (0..PATIENCE).take_while(|_| !stop.load(Relaxed)) {
            let mut line = self.start.clone();
            let choices = play_randomly(&mut line, length, &mut self.rng, stop)?;
            reached = reached.max(choices.len());
            let mut moves = line.moves()[begun..].iter().zip(&choices);
            let idle = moves.any(|(played, &choices)| played.text == "pass" && choices > 1.0);
            let usable =
                length == 0 || choices.len() == length && !idle && line.payoff()?.is_none();
            if usable
                && self.seen.insert(line.game().hash(line.state()))
                && (length == 0 || self.winner.is_none() || winner(&line, stop)? == self.winner)
            {
                self.found.push(line.moves()[begun..].iter().map(|m| m.actions.clone()).collect());
                self.exhausted = self.found.len() == MOST_OPENINGS;
                return Ok(());
            }
        }
        if length < longest {
            self.lengths = Some((length + 1, longest));
        } else if self.found.is_empty() {
            let shorter = reached.saturating_sub(1);
            self.lengths = Some((shorter, shorter));
            self.seen.clear();
        } else {
            self.exhausted = true;
        }
        Ok(())
    }

    /// The first length and the greatest, from a few random games.
    fn measure(&mut self, stop: &AtomicBool) -> Result<(usize, usize), Fault> {
        let mut probes = Vec::new();
        for _ in 0..PROBES {
            probes.push(play_randomly(&mut self.start.clone(), PROBE_MOVES, &mut self.rng, stop)?);
        }
        probes.sort_by_key(Vec::len);
        let lines = |length: usize| {
            let each = probes.iter().map(|choices| choices.iter().take(length).product::<f64>());
            each.sum::<f64>() / PROBES as f64
        };
        let longest = probes[PROBES / 2].len() / 3;
        if longest > 0 && lines(PROBE_MOVES) <= SMALL_GAME {
            self.winner = winner(&self.start, stop)?;
        }
        Ok(((0..longest).find(|&length| lines(length) >= VARIETY).unwrap_or(longest), longest))
    }
}

/// Plays up to `most` random moves, and says about how many choices there were for each.
fn play_randomly<G: Game>(
    line: &mut Line<'_, G>,
    most: usize,
    rng: &mut Rng,
    stop: &AtomicBool,
) -> Result<Vec<f64>, Fault> {
    let mut counts = Vec::new();
    while counts.len() < most && !stop.load(Relaxed) && line.payoff()?.is_none() {
        let (actions, choices) = line.ask(|game, state, cx| {
            let (mut here, mut next) = (state.clone(), state.clone());
            let (mut actions, mut choices) = (Vec::new(), 1.0);
            while actions.is_empty() || game.mid_move(&here) {
                let legal = legal_actions(game, &here, cx)?;
                let Some(&action) = legal.get(rng.below(legal.len() as u64) as usize) else {
                    break;
                };
                if actions.len() >= limits::STEPS_PER_MOVE {
                    return Err(cx.fail(Fault::endless_move()));
                }
                let _legal = game.play(&here, action, &mut next, cx)?;
                std::mem::swap(&mut here, &mut next);
                actions.push(action);
                choices *= legal.len() as f64;
            }
            Ok((actions, choices))
        })?;
        if !line.try_play(&actions)? {
            return Err(line.trace(Fault::new("the rules offer a move, but can't play it")));
        }
        counts.push(choices);
    }
    Ok(counts)
}

/// The sign of the first player's payoff with perfect play, if a short search proves it.
fn winner<G: Game>(line: &Line<'_, G>, stop: &AtomicBool) -> Result<Option<i64>, Fault> {
    let mut settings = Settings::new(Method::AlphaBeta);
    (settings.threads, settings.memory) = (Some(1), 1 << 20);
    (settings.objective, settings.limits.nodes) = (Some(Objective::Outcome), Some(PROOF_NODES));
    let analysis = Engine::new(line.game(), settings).analyze(line, stop, |_| {})?;
    Ok(match analysis.value {
        Evaluation::Payoff(payoff) => Some(payoff.signum() * line.to_move().sign()),
        _ => None,
    })
}

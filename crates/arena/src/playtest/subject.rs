//! The game under test. Nothing else in a playtest knows its type.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use plyground_core::{Fault, Game, Info, Line, Rng, hash_of};
use plyground_search::{Engine, Evaluator, Hints, Limits, Method, Objective, Settings, solve};

use super::skill::{Thinker, random_move};
use super::{Effort, End, Job, Played, Proof, Watched, watch};

/// A game and its skilled player. Each method returns soon after `stop` is set.
pub trait Subject: Sync {
    /// The title, players, board and rules.
    fn info(&self) -> Info;

    /// The skilled player. A job's effort replaces one of its limits.
    fn player(&self) -> &Settings;

    /// The shown payoff of an even game, if payoffs say more than who won.
    fn even_payoff(&self) -> Option<f64>;

    /// Learns once what each player would otherwise learn in every game. If it is stopped, `auto`
    /// keeps to playouts, which need no such knowledge.
    fn prepare(&self, stop: &AtomicBool);

    /// Plays one game.
    fn play(&self, job: &Job, stop: &AtomicBool) -> Result<Played, Fault>;

    /// By how much the third best move trails the best, after `plies` random moves. It is `None`
    /// where the player goes by proofs or playouts.
    fn gap(&self, seed: u64, plies: u32, stop: &AtomicBool) -> Result<Option<i32>, Fault>;

    /// Tries to solve the game, with the threads and limits of `means`.
    fn prove(&self, means: &Settings, stop: &AtomicBool) -> Result<Option<Proof>, Fault>;

    /// Faults if first moves share a text. It can't be stopped.
    fn check_texts(&self) -> Result<(), Fault>;
}

/// The effort of [`Subject::gap`]. The scale of estimates hardly depends on it.
const TO_GAUGE: u64 = 1000;

/// Any game as a [`Subject`].
pub struct Tested<'g, G: Game> {
    game: &'g G,
    player: Settings,
    hints: Mutex<Hints<G>>,
    unprepared: AtomicBool,
}

impl<'g, G: Game> Tested<'g, G> {
    /// A game whose skilled player has these settings.
    pub fn new(game: &'g G, player: Settings) -> Self {
        Tested::knowing(game, player, Hints::new(game))
    }

    /// The same, with what has been learnt of the game already.
    pub fn knowing(game: &'g G, player: Settings, hints: Hints<G>) -> Self {
        Tested { game, player, hints: hints.into(), unprepared: false.into() }
    }

    fn thinker(&self, limits: Limits, rng: &mut Rng) -> Thinker<'g, G> {
        let mut settings = self.player.clone();
        (settings.limits, settings.seed) = (limits, rng.word());
        if settings.method == Method::Auto && self.unprepared.load(Relaxed) {
            settings.method = Method::Mcts;
        }
        let hints = self.hints.lock().unwrap_or_else(PoisonError::into_inner).fork();
        let hints = hints.unwrap_or_else(|| Hints::new(self.game));
        Thinker::new(Engine::with_evaluator(self.game, settings, hints), rng.split())
    }
}

impl<G: Game> Subject for Tested<'_, G> {
    fn info(&self) -> Info {
        self.game.info()
    }

    fn player(&self) -> &Settings {
        &self.player
    }

    fn even_payoff(&self) -> Option<f64> {
        let (least, most) = self.game.payoff_bounds().into_inner();
        let plain = least >= -1 && most <= 1 && self.game.payoff_number(1) == 1.0;
        (!plain).then(|| self.game.payoff_number(0))
    }

    fn prepare(&self, stop: &AtomicBool) {
        let mut hints = self.hints.lock().unwrap_or_else(PoisonError::into_inner);
        hints.prepare(self.game, &|| !stop.load(Relaxed));
        let needs_search = self.player.limits.depth.is_some() || hints.is_informed();
        self.unprepared.store(stop.load(Relaxed) && !needs_search, Relaxed);
    }

    fn play(&self, job: &Job, stop: &AtomicBool) -> Result<Played, Fault> {
        let (mut line, mut rng) = (Line::new(self.game), Rng::new(job.seed));
        let mut sides = job.sides.map(|effort| {
            effort.map(|effort| self.thinker(effort.limit(self.player.limits), &mut rng))
        });
        let board = job.watched.then(|| self.game.info().board).flatten();
        let (mut watched, mut probes) = (job.watched.then(Watched::default), rng.split());
        let end = loop {
            if let Some(payoff) = line.payoff()? {
                break End::of(payoff);
            } else if line.moves().len() >= job.most_moves as usize {
                break End::Unfinished;
            }
            let actions = match &mut sides[line.to_move().index()] {
                Some(thinker) => thinker.choose(&mut line, job.slack, stop)?,
                None => random_move(&mut line, &mut rng)?,
            };
            if let Some(watched) = &mut watched {
                watch::note(&mut line, &actions, board.as_ref(), watched, &mut probes, stop)?;
            }
            // A search that was stopped gives a move that is not the player's own.
            if stop.load(Relaxed) {
                break End::CutOff;
            } else if !line.try_play(&actions)? {
                return Err(line.trace(Fault::new("a legal move can't be played")));
            }
        };
        let thinkers = || sides.iter().flatten();
        let texts: Vec<_> = line.moves().iter().map(|played| &played.text).collect();
        Ok(Played {
            end,
            plies: texts.len() as u32,
            digest: hash_of(&texts),
            payoff: line.payoff()?.map(|payoff| self.game.payoff_number(payoff)),
            perfect: thinkers().filter(|thinker| thinker.perfect).count() == 2,
            work: [0, 1].map(|part| thinkers().map(|thinker| thinker.work[part]).sum()),
            watched,
        })
    }

    fn gap(&self, seed: u64, plies: u32, stop: &AtomicBool) -> Result<Option<i32>, Fault> {
        let (mut line, mut rng) = (Line::new(self.game), Rng::new(seed));
        for _ in (0..plies).take_while(|_| !stop.load(Relaxed)) {
            let actions = random_move(&mut line, &mut rng)?;
            line.try_play(&actions)?;
        }
        let mut limits = Effort::Nodes(TO_GAUGE).limit(self.player.limits);
        limits.time = None;
        self.thinker(limits, &mut rng).gap(&mut line, stop)
    }

    fn prove(&self, means: &Settings, stop: &AtomicBool) -> Result<Option<Proof>, Fault> {
        let (line, began, mut means) = (Line::new(self.game), Instant::now(), means.clone());
        means.objective = Some(Objective::Outcome);
        let mut solution = solve(&line, &means, stop, |_| {})?;
        let sign = line.to_move().sign();
        let end = match (solution.bounds.start().signum(), solution.bounds.end().signum()) {
            (least, most) if least == most => End::of(least * sign),
            _ if solution.endless => End::Unfinished,
            _ => return Ok(None),
        };
        let mut nodes = solution.nodes;
        if solution.value.is_none() && !solution.endless {
            means.objective = Some(Objective::Payoff);
            means.limits.time = means.limits.time.map(|time| time.saturating_sub(began.elapsed()));
            let exact = solve(&line, &means, stop, |_| {})?;
            nodes += exact.nodes;
            solution = if exact.value.is_some() { exact } else { solution };
        }
        let payoff = solution.value.map(|value| self.game.payoff_number(value * sign));
        Ok(Some(Proof { end, payoff, distance: solution.distance, line: solution.line, nodes }))
    }

    fn check_texts(&self) -> Result<(), Fault> {
        Line::new(self.game).check_texts()
    }
}

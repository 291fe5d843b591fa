//! The front door: one player of one game, and the choice of method for `auto`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use plyground_core::{Fault, Game, Line, Move, MoveError, Rng};

use crate::alphabeta::{self, Table};
use crate::evaluate::Level;
use crate::halt::Halt;
use crate::mcts::{self, Forest, Means};
use crate::report::{Finding, Reporter};
use crate::score::Stakes;
use crate::task::{Answer, Task};
use crate::{
    Analysis, Evaluator, Hints, Limits, Method, Objective, Settings, Value, minimax, montecarlo,
    random,
};

const MOST_THREADS: usize = 256;
/// Parts of a search's time and nodes, in eighths.
const ALL: u32 = 8;
const TO_PREPARE: u32 = 4;
const TO_PROVE: u32 = 1;
/// Where the limit is in playouts, each is worth this many nodes to an attempt at a proof.
const NODES_PER_PLAYOUT: u64 = 32;

/// A player of one game. It keeps its table from one search to the next.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use plyground_core::{Checked, Context, Game, Line, Payoff, Played, Player};
/// use plyground_search::{Engine, Settings, Value};
///
/// /// Take one to three counters. Whoever can't, loses.
/// struct Nim;
///
/// impl Game for Nim {
///     type State = (u8, Player);
///     type Action = u8;
///     fn start(&self) -> (u8, Player) { (22, Player::First) }
///     fn to_move(&self, state: &(u8, Player)) -> Player { state.1 }
///     fn outcome(&self, &(pile, mover): &(u8, Player), _: &mut Context) -> Checked<Option<Payoff>> {
///         Ok((pile == 0).then(|| -mover.sign()))
///     }
///     fn actions(&self, state: &(u8, Player), out: &mut Vec<u8>, _: &mut Context) -> Checked<()> {
///         Ok(out.extend(1..=state.0.min(3)))
///     }
///     fn play(&self, from: &(u8, Player), take: u8, to: &mut (u8, Player), _: &mut Context) -> Checked<Played> {
///         *to = (from.0 - take, from.1.opponent());
///         Ok(Played::Legal)
///     }
/// }
///
/// let mut engine = Engine::new(&Nim, Settings::default());
/// let analysis = engine.search(&Line::new(&Nim), &AtomicBool::new(false), |_| {})?;
/// assert_eq!(analysis.line[0], "2");
/// assert_eq!((analysis.value, analysis.proven), (Value::Payoff(1), true));
/// # Ok::<(), plyground_core::Fault>(())
/// ```
pub struct Engine<'g, G: Game, E = Hints<G>> {
    game: &'g G,
    settings: Settings,
    evaluator: E,
    rng: Rng,
    table: Table,
    forest: Forest<G>,
}

/// One call of [`Engine::search`].
struct Request<'a, G: Game> {
    line: &'a Line<'a, G>,
    stop: &'a AtomicBool,
    started: Instant,
    limits: Limits,
    rank: usize,
    only: &'a [Move<G::Action>],
    reporter: Reporter<'a, G>,
}

impl<'g, G: Game> Engine<'g, G> {
    /// An engine for this game, with the default evaluator. It takes memory only as it searches.
    pub fn new(game: &'g G, settings: Settings) -> Self {
        Engine::with_evaluator(game, settings, Hints::new(game))
    }
}

impl<'g, G: Game, E: Evaluator<G>> Engine<'g, G, E> {
    /// An engine that judges positions with `evaluator`.
    pub fn with_evaluator(game: &'g G, settings: Settings, evaluator: E) -> Self {
        let rng = Rng::new(settings.seed);
        Engine { game, settings, evaluator, rng, table: Table::default(), forest: Forest::new() }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the limits for later searches.
    pub fn set_limits(&mut self, limits: Limits) {
        self.settings.limits = limits;
    }

    /// Searches the last position of `line`, until a limit is reached or `stop` is set. The line
    /// must be of the engine's own game, with the same options.
    ///
    /// `progress` is called on this thread as the result improves.
    pub fn search(
        &mut self,
        line: &Line<'_, G>,
        stop: &AtomicBool,
        progress: impl FnMut(&Analysis<G::Action>),
    ) -> Result<Analysis<G::Action>, Fault> {
        self.search_among(line, &[], stop, progress)
    }

    /// Like [`Engine::search`], but as if `moves` were the only legal moves: the value and the
    /// bounds are those of the best of them. Illegal ones are ignored, and none means all.
    pub fn search_among(
        &mut self,
        line: &Line<'_, G>,
        moves: &[Move<G::Action>],
        stop: &AtomicBool,
        mut progress: impl FnMut(&Analysis<G::Action>),
    ) -> Result<Analysis<G::Action>, Fault> {
        let (started, mut scratch) = (Instant::now(), line.onward());
        let only = &legal_among(&mut scratch, moves).map_err(|fault| line.trace(fault))?[..];
        let fallback = match only.len() as u64 {
            0 => random::choose(&mut scratch, &mut self.rng).map_err(|fault| line.trace(fault))?,
            count => Some(only[self.rng.below(count) as usize].actions.clone()),
        };
        let Some(fallback) = fallback else {
            return self.game_over(&mut scratch, started).map_err(|fault| line.trace(fault));
        };
        let (limits, rank) =
            (self.settings.limits.for_method(self.settings.method), self.settings.rank);
        let reporter = Reporter::new(line, started, fallback, &mut progress).choosing(rank, only);
        self.answer(Request { line, stop, started, limits, rank, only, reporter })
    }

    fn answer(&mut self, mut request: Request<'_, G>) -> Answer<G> {
        let method = self.settings.method;
        let objective = self.objective(method);
        match method {
            Method::Auto => self.auto(&mut request),
            Method::Random => request.stage(ALL, objective, |task, reporter| {
                let found = Finding::nothing(method, task.stakes.range(task.mover()));
                reporter.describe(&found, 1, 0, task.halt)
            }),
            Method::Minimax => {
                self.prepare(&request);
                request.stage(ALL, objective, |task, reporter| {
                    minimax::search(task, &mut self.evaluator, reporter)
                })
            }
            Method::AlphaBeta => {
                self.prepare(&request);
                self.alphabeta(&mut request)
            }
            Method::MonteCarlo => request.stage(ALL, objective, |task, reporter| {
                montecarlo::search(task, self.threads(), &mut self.rng, reporter)
            }),
            Method::Mcts => self.mcts(&mut request, self.settings.memory),
        }
    }

    /// Alpha-beta where there is a judge of positions worth having. Otherwise a short attempt at a
    /// proof, and then MCTS.
    fn auto(&mut self, request: &mut Request<'_, G>) -> Answer<G> {
        let limits = request.limits;
        if limits.playouts.is_none() || limits.depth.is_some() {
            self.prepare(request);
            if limits.depth.is_some() || self.evaluator.is_informed() {
                return self.alphabeta(request);
            }
        }

        let table_bytes = self.settings.memory / 4;
        self.table.limit(table_bytes);
        let objective = self.objective(Method::AlphaBeta);
        let as_nodes = limits.playouts.map(|games| games.saturating_mul(NODES_PER_PLAYOUT));
        request.limits.nodes = limits.nodes.into_iter().chain(as_nodes).min();
        let mut prove = |request: &mut Request<'_, G>, eighths| {
            request.stage(eighths, objective, |task, reporter| {
                alphabeta::search(task, &mut Level, &mut self.table, reporter)
            })
        };
        let mut attempt = prove(request, TO_PROVE)?;
        if attempt.distance.is_some() && !attempt.proven && objective == Objective::Payoff {
            // The winner is known, so playouts have nothing to add. The rest goes on the margin.
            let later = prove(request, ALL)?;
            let width = |of: &Analysis<_>| of.bounds.end().abs_diff(*of.bounds.start());
            let (nodes, seconds) = (later.nodes, later.seconds);
            let keep_later = later.distance.is_some() && width(&later) <= width(&attempt);
            attempt = Analysis { nodes, seconds, ..if keep_later { later } else { attempt } };
        }
        if attempt.proven || attempt.distance.is_some() || request.stop.load(Relaxed) {
            return Ok(attempt);
        }
        request.limits = limits;
        self.mcts(request, self.settings.memory - table_bytes)
    }

    fn alphabeta(&mut self, request: &mut Request<'_, G>) -> Answer<G> {
        self.forest = Forest::new();
        self.table.limit(self.settings.memory);
        request.stage(ALL, self.objective(Method::AlphaBeta), |task, reporter| {
            alphabeta::search(task, &mut self.evaluator, &mut self.table, reporter)
        })
    }

    fn mcts(&mut self, request: &mut Request<'_, G>, memory: usize) -> Answer<G> {
        let (threads, settings) = (self.threads(), self.settings.mcts);
        request.stage(ALL, self.objective(Method::Mcts), |task, reporter| {
            let means =
                Means { forest: &mut self.forest, settings, memory, threads, rng: &mut self.rng };
            mcts::search(task, means, reporter)
        })
    }

    fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.settings.threads.unwrap_or_else(cores).clamp(1, MOST_THREADS)
    }

    fn prepare(&mut self, request: &Request<'_, G>) {
        let deadline = request.deadline(TO_PREPARE);
        let in_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        self.evaluator.prepare(self.game, &|| !request.stop.load(Relaxed) && in_time());
    }

    fn objective(&self, method: Method) -> Objective {
        let usual = if method.plays_out() { Objective::Outcome } else { Objective::Payoff };
        self.settings.objective.unwrap_or(usual)
    }

    fn game_over(&self, line: &mut Line<'_, G>, started: Instant) -> Answer<G> {
        let lost = || Fault::new("the rules offer a move, but can't play one at random");
        let payoff = line.payoff()?.ok_or_else(|| line.trace(lost()))?;
        let payoff = payoff * self.game.to_move(line.state()).sign();
        Ok(Analysis {
            best: None,
            value: Value::Payoff(payoff),
            proven: true,
            bounds: payoff..=payoff,
            distance: (payoff != 0).then_some(0),
            line: Vec::new(),
            method: match self.settings.method {
                Method::Auto => Method::AlphaBeta,
                method => method,
            },
            depth: 0,
            nodes: 1,
            playouts: 0,
            seconds: started.elapsed().as_secs_f64(),
            moves: Vec::new(),
        })
    }
}

/// Those of `moves` that can be played.
fn legal_among<G: Game>(
    line: &mut Line<'_, G>,
    moves: &[Move<G::Action>],
) -> Result<Vec<Move<G::Action>>, Fault> {
    let mut legal = Vec::new();
    for wanted in moves {
        match line.play(&wanted.actions) {
            Ok(()) => legal.extend(line.undo()),
            Err(MoveError::Fault(fault)) => return Err(fault),
            Err(_) => {}
        }
    }
    Ok(legal)
}

impl<G: Game> Request<'_, G> {
    /// When this many eighths of the time are gone.
    fn deadline(&self, eighths: u32) -> Option<Instant> {
        self.started.checked_add(self.limits.time? / ALL * eighths)
    }

    /// Runs a method until this many eighths of the time and the nodes are gone.
    fn stage(
        &mut self,
        eighths: u32,
        objective: Objective,
        method: impl FnOnce(&Task<'_, G>, &mut Reporter<'_, G>) -> Answer<G>,
    ) -> Answer<G> {
        let nodes = self.limits.nodes.map(|all| (u128::from(all) * u128::from(eighths) / 8) as u64);
        let nodes = nodes.map(|nodes| nodes.saturating_sub(self.reporter.earlier_nodes));
        let (line, limits) = (self.line, Limits { nodes, ..self.limits });
        let stakes = Stakes::new(line.game(), objective);
        let analysis = Halt::within(self.stop, self.deadline(eighths), |halt| {
            let (rank, only) = (self.rank, self.only);
            method(&Task { line, limits, stakes, halt, rank, only }, &mut self.reporter)
        })?;
        self.reporter.earlier_nodes = analysis.nodes;
        Ok(analysis)
    }
}

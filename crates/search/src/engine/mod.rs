//! The front door: one player of one game.

mod auto;
mod request;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use plyground_core::{Fault, Game, Line, Move, MoveError, Rng};

use crate::alphabeta::{self, Searcher, Table};
use crate::judge::Pass;
use crate::mcts::{self, Forest, Means};
use crate::minimax::Textbook;
use crate::report::{Finding, Reporter};
use crate::task::{Answer, Task};
use crate::traps;
use crate::{
    Analysis, Evaluation, Evaluator, Hints, Limits, Method, Objective, Settings, crew, minimax,
    montecarlo, random,
};
use request::{ALL, Request};

/// Parts of a search's time and nodes, in eighths.
const BEFORE_TRAPS: u32 = 4;
const TO_PREPARE: u32 = 4;

/// A player of one game. It keeps its table from one search to the next.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use plyground_core::{Checked, Context, Game, Line, Payoff, Played, Player};
/// use plyground_search::{Engine, Settings, Evaluation};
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
/// let analysis = engine.analyze(&Line::new(&Nim), &AtomicBool::new(false), |_| {})?;
/// assert_eq!(analysis.line[0], "2");
/// assert_eq!((analysis.value, analysis.proven), (Evaluation::Payoff(1), true));
/// # Ok::<(), plyground_core::Fault>(())
/// ```
pub struct Engine<'g, G: Game, E = Hints<G>> {
    game: &'g G,
    settings: Settings,
    evaluator: E,
    rng: Rng,
    table: Table,
    forest: Forest<G>,
    cores: OnceLock<usize>,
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
        let (table, forest) = (Table::default(), Forest::new());
        Engine { game, settings, evaluator, rng, table, forest, cores: OnceLock::new() }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the limits for later searches.
    pub fn set_limits(&mut self, limits: Limits) {
        self.settings.limits = limits;
    }

    /// Changes the method for later searches.
    pub fn set_method(&mut self, method: Method) {
        self.settings.method = method;
    }

    /// Changes [`Settings::top`] for later searches.
    pub fn set_top(&mut self, top: usize) {
        self.settings.top = top;
    }

    /// The move to play in the last position of `line`, or `None` if the game is over.
    pub fn best_move(&mut self, line: &Line<'_, G>) -> Result<Option<Move<G::Action>>, Fault> {
        Ok(self.analyze(line, &AtomicBool::new(false), |_| {})?.best)
    }

    /// Searches the last position of `line`, until a limit is reached or `stop` is set. The line
    /// must be of the engine's own game, with the same options.
    ///
    /// `progress` is called on this thread as the result improves.
    pub fn analyze(
        &mut self,
        line: &Line<'_, G>,
        stop: &AtomicBool,
        progress: impl FnMut(&Analysis<G::Action>),
    ) -> Result<Analysis<G::Action>, Fault> {
        self.analyze_among(line, &[], stop, progress)
    }

    /// Like [`Engine::analyze`], but as if `moves` were the only legal moves: the value and the
    /// bounds are those of the best of them. Illegal ones are ignored, and none means all.
    pub fn analyze_among(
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
        let limits = self.settings.limits.for_method(self.settings.method, self.game.info().depth);
        let rank = self.settings.top;
        let reporter = Reporter::new(line, started, fallback, &mut progress).choosing(rank, only);
        self.answer(Request { line, stop, started, limits, late: None, rank, only, reporter })
    }

    fn answer(&mut self, mut request: Request<'_, G>) -> Answer<G> {
        let method = self.settings.method;
        let objective = self.objective(method);
        request.spare_the_clock()?;
        match method {
            Method::Auto => self.auto(&mut request),
            Method::Random => request.stage(ALL, objective, |task, reporter| {
                let nothing = Finding::nothing(method, task.stakes.range(task.mover()));
                let listed = Pass::before(task, &mut task.path())?.moves.into_iter();
                let ranking = listed.map(|play| Finding { steps: play.steps, ..nothing.clone() });
                let mut ranking: Vec<_> = ranking.collect();
                let chosen = |found: &Finding<_>| reporter.is_fallback(&found.steps);
                ranking.sort_by_key(|found| !chosen(found));
                reporter.describe(&Finding { ranking, ..nothing }, 1, 0, task.halt)
            }),
            Method::AlphaBeta if !self.settings.plain => {
                self.prepare(&request);
                self.alphabeta(&mut request)
            }
            Method::Minimax | Method::AlphaBeta => {
                self.prepare(&request);
                self.textbook(&mut request, method)
            }
            Method::MonteCarlo => request.stage(ALL, objective, |task, reporter| {
                montecarlo::search(task, self.threads(), &mut self.rng, reporter)
            }),
            Method::Mcts => self.mcts(&mut request, self.settings.memory),
        }
    }

    fn textbook(&mut self, request: &mut Request<'_, G>, method: Method) -> Answer<G> {
        let (part, objective) = (self.first_part(), self.objective(method));
        let analysis = request.stage(part, objective, |task, reporter| {
            minimax::search(task, method, &mut self.evaluator, reporter)
        })?;
        with_trap(&self.settings, request, analysis, |task, analysis, risk, reporter| {
            let judge = Textbook::new(task, method, &mut self.evaluator);
            traps::lay(task, judge, analysis, risk, reporter)
        })
    }

    fn alphabeta(&mut self, request: &mut Request<'_, G>) -> Answer<G> {
        self.forest = Forest::new();
        self.table.limit(self.settings.memory);
        match self.settings.traps {
            // Searching the ties and the replies costs several times as much as the last pass.
            true => request.late = request.limits.time.map(|time| time / 6),
            false => request.pace_passes(self.settings.limits.time),
        }
        let means = means(&self.settings, &self.table, self.threads());
        let (part, objective) = (self.first_part(), self.objective(Method::AlphaBeta));
        let analysis = request.stage(part, objective, |task, reporter| {
            alphabeta::search(task, means, &mut self.evaluator, reporter)
        })?;
        with_trap(&self.settings, request, analysis, |task, analysis, risk, reporter| {
            let judge = Searcher::new(task, means, &mut self.evaluator);
            traps::lay(task, judge, analysis, risk, reporter)
        })
    }

    /// The eighths that a depth-limited search gets, before any traps.
    fn first_part(&self) -> u32 {
        if self.settings.traps { BEFORE_TRAPS } else { ALL }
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
        self.settings
            .threads
            .unwrap_or_else(|| *self.cores.get_or_init(crew::cores))
            .clamp(1, crew::MOST_THREADS)
    }

    fn prepare(&mut self, request: &Request<'_, G>) {
        let deadline = request.deadline(TO_PREPARE);
        let in_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        self.evaluator.prepare(self.game, &|| !request.stop.load(Relaxed) && in_time());
    }

    fn objective(&self, method: Method) -> Objective {
        // In a textbook tree of positive numbers every line wins, and only the payoff tells moves apart.
        let to_win = method.plays_out() && self.game.payoff_bounds().contains(&0);
        self.settings.objective.unwrap_or(if to_win {
            Objective::Outcome
        } else {
            Objective::Payoff
        })
    }

    fn game_over(&self, line: &mut Line<'_, G>, started: Instant) -> Answer<G> {
        let lost = || Fault::new("the rules offer a move, but can't play one at random");
        let payoff = line.payoff()?.ok_or_else(|| line.trace(lost()))?;
        let payoff = payoff * self.game.to_move(line.state()).sign();
        Ok(Analysis {
            best: None,
            value: Evaluation::Payoff(payoff),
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
            trap: None,
        })
    }
}

fn means<'a>(settings: &Settings, table: &'a Table, threads: usize) -> alphabeta::Means<'a> {
    let (quiescence, whole_passes) = (settings.quiescence, settings.traps);
    // A trap needs to know which moves tie.
    let selective = settings.selective && !settings.traps;
    alphabeta::Means { table, threads, quiescence, selective, whole_passes }
}

/// Spends the rest of the budget on laying a trap, if the settings ask for one.
fn with_trap<G: Game>(
    settings: &Settings,
    request: &mut Request<'_, G>,
    analysis: Analysis<G::Action>,
    lay: impl FnOnce(&Task<'_, G>, Analysis<G::Action>, f64, &mut Reporter<'_, G>) -> Answer<G>,
) -> Answer<G> {
    if !settings.traps {
        return Ok(analysis);
    }
    request.late = request.limits.time.map(|time| time / 4 * 3);
    let (objective, risk) =
        (settings.objective.unwrap_or(Objective::Payoff), settings.risk.max(0.0));
    request.stage(ALL, objective, |task, reporter| lay(task, analysis, risk, reporter))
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

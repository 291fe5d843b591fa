//! `--parts`: Monte Carlo or MCTS as independent searches, on threads or on a cluster.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use plyground::{Analysis, Engine, Game, Limits, Line, Method, Move, Settings};
use plyground_arena::cluster::{Batch, Cluster, Spread};
use plyground_arena::pool::Pool;
use plyground_arena::seeds::seed_of;
use plyground_arena::{ArenaError, SentLine};
use plyground_search::Part;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::cli::args::AnalyzeArgs;
use crate::cli::caller::Caller;
use crate::cli::report::Failure;
use crate::cli::{Session, cluster, player};

/// By default `n` parts have at least `n` times this many playouts each, so that a search gets both
/// wider and deeper as it grows.
const PLAYOUTS_PER_PAIR: u64 = 2500;
const NODES_PER_PLAYOUT: u64 = 10;
const MOST_BY_DEFAULT: u64 = 256;

/// A search in parts, as any machine can do one of them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    player: String,
    seed: u64,
    parts: u64,
    /// For each part.
    time: Option<Duration>,
    rank: usize,
    line: SentLine,
    only: Vec<String>,
}

/// How many parts a search has, unless it is an ordinary one.
///
/// A program gets the same result from a seed with workers and without. So where it might want that,
/// the number follows from the player alone.
pub fn count(
    args: &AnalyzeArgs,
    settings: Option<&Settings>,
    session: &Session,
) -> Result<Option<u64>, Failure> {
    let plays_out = |it: &&Settings| matches!(it.method, Method::MonteCarlo | Method::Mcts);
    let (given, caller) = (args.parts.map(u64::from), session.caller);
    let Some(settings) = settings.filter(plays_out) else {
        return match given.is_some() || caller.has_workers() {
            true => Err(Failure::new(
                "in --player: only `montecarlo` and `mcts` can search in parts or on a cluster",
            )),
            false => Ok(None),
        };
    };
    let Limits { playouts, nodes, .. } = settings.limits;
    let most = playouts.into_iter().chain(nodes).min().unwrap_or(u64::MAX);
    let repeats = session.global.seed.is_some() && time_of(settings.limits).is_none();
    let threads = player::own(&args.player)?.threads.map(|threads| threads as u64);
    let parts = match (given, caller) {
        (Some(parts), _) => parts,
        _ if repeats && caller.is_program() => threads.unwrap_or_else(|| {
            let work = playouts.into_iter().chain(nodes.map(|it| it / NODES_PER_PLAYOUT)).min();
            (work.unwrap_or(0) / PLAYOUTS_PER_PAIR).isqrt().min(MOST_BY_DEFAULT)
        }),
        (_, Caller::Program { workers: Some(workers), .. }) => {
            threads.map_or_else(|| workers.slots().map(|slots| slots as u64), Ok)?
        }
        _ => return Ok(None),
    };
    Ok(Some(parts.clamp(1, most)))
}

/// The time that a search with these limits takes at most.
fn time_of(limits: Limits) -> Option<Duration> {
    let usual = (limits == Limits::default()).then_some(Limits::DEFAULT_TIME);
    limits.time.into_iter().chain(limits.clock.map(|clock| clock.share())).min().or(usual)
}

/// Searches a position that has a legal move.
pub fn search<G: Game>(
    line: &Line<'_, G>,
    only: &[Move<G::Action>],
    (player, settings): (&str, &Settings),
    parts: u64,
    caller: Caller<'_>,
) -> Result<Analysis<G::Action>, Failure> {
    let (began, stop) = (Instant::now(), caller.stop());
    let mut order = Order {
        player: player.into(),
        seed: settings.seed,
        parts,
        time: None,
        rank: settings.top,
        line: SentLine::of(line),
        only: only.iter().map(|play| play.text.clone()).collect(),
    };
    let threads =
        player::own(player)?.threads.unwrap_or_else(crate::cli::cores).min(parts as usize);
    let team = |order: &Order| caller.team(|| cluster::Order::Analyze(order.clone()), None);
    let hands = team(&order).map_or(Ok(threads), |team| team.slots())?.max(1);
    order.time = time_of(settings.limits).map(|time| time / parts.div_ceil(hands as u64) as u32);

    let mut results = BTreeMap::new();
    let hear = &mut |news: Option<(u64, Result<Part, ArenaError>)>| {
        let failed = news.as_ref().is_some_and(|(_, result)| result.is_err());
        results.extend(news);
        if failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    match team(&order) {
        Some(team) => {
            Spread::untimed(&team, stop).watch(
                &mut (0..parts),
                parts,
                &|_| Ok(Json::Null),
                hear,
            )?;
        }
        None => {
            let part = |index, halt: &AtomicBool| Some(order.part(line, only, index, halt));
            let pool = Pool { threads, stop, deadline: None };
            pool.watch(&mut (0..parts), &|| Box::new(part), hear)?;
        }
    }
    let found = results.into_values().collect::<Result<Vec<_>, _>>()?;
    if found.is_empty() {
        return Err(Failure::interrupted());
    }
    let mut analysis = Part::merge(line, settings, &found)?;
    analysis.seconds = began.elapsed().as_secs_f64();
    Ok(analysis)
}

impl Order {
    /// Does a worker's share.
    pub fn work<G: Game>(
        &self,
        game: &G,
        batch: &Batch,
        stop: &AtomicBool,
    ) -> Result<String, Failure> {
        let mut line = self.line.line(game)?;
        let mut only = if self.only.is_empty() { Vec::new() } else { line.legal_moves()? };
        only.sort_by_key(|play| self.only.iter().position(|text| *text == play.text));
        only.retain(|play| self.only.contains(&play.text));
        let part = |index, halt: &AtomicBool| Some(self.part(&line, &only, index, halt));
        Ok(batch.work(stop, &|| Box::new(part))?)
    }

    fn part<G: Game>(
        &self,
        line: &Line<'_, G>,
        only: &[Move<G::Action>],
        index: u64,
        stop: &AtomicBool,
    ) -> Result<Part, ArenaError> {
        let mut whole = player::own(&self.player).map_err(|it| it.cause().to_owned())?;
        (whole.top, whole.limits.time, whole.limits.clock) = (self.rank, self.time, None);
        let mut settings = Part::settings(&whole, index, self.parts);
        settings.seed = if self.parts == 1 { self.seed } else { seed_of(self.seed, index) };
        Ok(Part::of(Engine::new(line.game(), settings).analyze_among(line, only, stop, |_| {})?))
    }
}

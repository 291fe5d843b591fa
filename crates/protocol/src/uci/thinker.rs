//! The search behind one `go`.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use plyground_core::{Fault, Game, Move, MoveError};
use plyground_search::{Analysis, Clock, Engine, Evaluator, Hints, Limits, Method, Settings};

use super::command::Go;
use super::info::{Voice, note, quoted};
use super::position::{Root, play};

/// The most that learning the worth of pieces may delay the first answer. Searches do the rest.
const TO_PREPARE: Duration = Duration::from_secs(2);
/// After this many reports of progress, the rest are at least this far apart.
const FREE_REPORTS: u32 = 40;
const REPORT_GAP: Duration = Duration::from_millis(100);

/// What to search for.
pub struct Task<'a, 'g, G: Game> {
    pub root: &'a Root<'g, G>,
    pub go: &'a Go,
    /// The limits are those that the search would have if it didn't wait.
    pub settings: Settings,
    pub stop: &'a AtomicBool,
}

/// A player of one game, ready before any clock runs.
pub struct Thinker<'g, G: Game> {
    game: &'g G,
    hints: Hints<G>,
    engine: Option<Engine<'g, G>>,
}

/// The time that a move should take, unless only counts limit it.
pub fn time_for(limits: Limits) -> Option<Duration> {
    let default = (limits == Limits::default()).then_some(Limits::DEFAULT_TIME);
    [limits.time, limits.clock.map(Clock::share), default].into_iter().flatten().min()
}

impl<'g, G: Game> Thinker<'g, G> {
    pub fn new(game: &'g G) -> Self {
        let (mut hints, began) = (Hints::new(game), Instant::now());
        hints.prepare(game, &|| began.elapsed() < TO_PREPARE);
        Thinker { game, hints, engine: None }
    }

    /// Lets go of the table and the trees. The next search takes its settings anew.
    pub fn forget(&mut self) {
        self.engine = None;
    }

    /// Searches, tells its progress, and gives its last word: `info` lines and `bestmove`.
    pub fn think(&mut self, task: Task<'_, 'g, G>, tell: &dyn Fn(String)) -> Result<String, Fault> {
        let Task { root, go, settings, stop } = task;
        let (began, only) = (Instant::now(), legal_among(root, &go.only, tell)?);
        let voice = Voice { root, pawn: self.hints.cheapest_piece().unwrap_or(100).into() };
        let Settings { method, mut limits, top, .. } = settings;
        // Here `auto` spends a part of its time on a proof, and so needs a time that has parts.
        let proves_first =
            method == Method::Auto && limits.depth.is_none() && !self.hints.is_informed();
        let mut endless = limits;
        (endless.time, endless.clock) = (Some(Duration::MAX), None);
        if go.waits() {
            let time = time_for(limits).or(Some(Limits::DEFAULT_TIME));
            limits = endless;
            if proves_first && limits.nodes.is_none() && limits.playouts.is_none() {
                limits.time = time;
            }
        }

        let engine = self.engine.get_or_insert_with(|| {
            let hints = self.hints.fork().unwrap_or_else(|| Hints::new(self.game));
            Engine::with_evaluator(self.game, settings, hints)
        });
        engine.set_top(top);
        let (mut reports, mut last_report) = (0, Duration::ZERO);
        let mut search = |method, limits, earlier_nodes: u64| {
            engine.set_method(method);
            engine.set_limits(limits);
            engine.analyze_among(&root.line, &only, stop, |so_far: &Analysis<_>| {
                if go.mate.is_some_and(|moves| voice.mates_within(so_far, moves)) && top < 2 {
                    stop.store(true, Relaxed);
                }
                // An attempt at a proof has no opinion until it succeeds.
                let is_blank = proves_first && so_far.playouts == 0 && so_far.distance.is_none();
                let now = began.elapsed();
                if !is_blank && (reports < FREE_REPORTS || now >= last_report + REPORT_GAP) {
                    (reports, last_report) = (reports + 1, now);
                    voice
                        .lines(so_far, earlier_nodes + so_far.nodes, now)
                        .into_iter()
                        .for_each(tell);
                }
            })
        };
        let mut found = search(method, limits, 0)?;
        let mut nodes = found.nodes;
        if go.waits() && limits != endless && !found.proven && !stop.load(Relaxed) {
            let later = search(found.method, endless, nodes)?;
            nodes += later.nodes;
            // It may have been stopped before it knew as much.
            if (later.playouts, later.depth) >= (found.playouts, found.depth) || later.proven {
                found = later;
            }
        }
        let lines = voice.lines(&found, nodes, began.elapsed());
        // The last word may be held back for long.
        if go.waits() && !stop.load(Relaxed) {
            lines.iter().cloned().for_each(tell);
        }
        Ok(format!("{}\n{}", lines.join("\n"), voice.best_move(&found)))
    }
}

/// The moves of `searchmoves`. None means all.
fn legal_among<G: Game>(
    root: &Root<'_, G>,
    texts: &[String],
    tell: &dyn Fn(String),
) -> Result<Vec<Move<G::Action>>, Fault> {
    let (mut line, mut moves) = (root.line.onward(), Vec::new());
    let (mut seen, mut illegal) = (HashSet::new(), None);
    for text in texts.iter().filter(|&text| seen.insert(text)) {
        match play(&mut line, text) {
            Ok(()) => moves.extend(line.undo().filter(|legal| !moves.contains(legal))),
            Err(MoveError::Fault(fault)) => return Err(root.line.trace(fault)),
            Err(_) => illegal = illegal.or(Some(text)),
        }
    }
    if let Some(text) = illegal {
        tell(note(&format!("error: in searchmoves: {} is not legal", quoted(text))));
    }
    Ok(moves)
}

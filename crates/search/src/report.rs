//! Turning what a method found into an [`Analysis`].

use std::time::{Duration, Instant};

use plyground_core::{Fault, Game, Line, Move, MoveError, Payoff, Player};

use crate::halt::Halt;
use crate::path::Step;
use crate::score::{Stakes, Verdict};
use crate::{Analysis, Evaluation, Method, RankedMove, random};

/// How long the texts of a line may take once the search is due to stop.
const GRACE: Duration = Duration::from_millis(3);

/// Tells when the texts of lines should be cut short.
pub(crate) fn hurry(halt: Halt<'_>) -> impl Fn() -> bool {
    let begun = Instant::now();
    move || halt.is_due() && begun.elapsed() > GRACE
}

/// A method's result, before it has texts.
#[derive(Clone, Debug)]
pub(crate) struct Finding<A> {
    /// The expected play. It may be empty, or stop in mid-move.
    pub steps: Vec<Step<A>>,
    /// The value, unless the bounds say more.
    pub guess: Evaluation,
    pub bounds: (Payoff, Payoff),
    pub distance: Option<u32>,
    pub method: Method,
    pub depth: u32,
    /// If the task asks for a ranking: a finding for each move, best first. The steps of each
    /// start with that whole move, and its values are still for the player at the root.
    pub ranking: Vec<Finding<A>>,
    /// In a ranking, the random games that began with this move.
    pub playouts: u64,
}

impl<A> Finding<A> {
    /// The result of no search at all.
    pub fn nothing(method: Method, bounds: (Payoff, Payoff)) -> Self {
        let (steps, guess, ranking) = (Vec::new(), Evaluation::Estimate(0), Vec::new());
        Finding { steps, guess, bounds, distance: None, method, depth: 0, ranking, playouts: 0 }
    }

    /// The result of a depth-limited search.
    pub fn scored(
        method: Method,
        steps: Vec<Step<A>>,
        verdict: Verdict,
        depth: u32,
        stakes: Stakes,
        mover: Player,
    ) -> Self {
        let guess = Evaluation::Estimate(verdict.score.as_estimate().min(i32::MAX.into()) as i32);
        let nothing = Finding::nothing(method, stakes.bounds(verdict, mover));
        Finding { steps, guess, distance: verdict.score.end_ply(), depth, ..nothing }
    }

    /// The payoff if the bounds name it or the winner, and otherwise the guess.
    pub fn value(&self) -> Evaluation {
        match self.bounds {
            (least, most) if least == most => Evaluation::Payoff(least),
            (least @ 1.., _) if self.distance.is_some() => Evaluation::Payoff(least),
            (_, most @ ..0) if self.distance.is_some() => Evaluation::Payoff(most),
            _ => self.guess,
        }
    }
}

/// Reports on one search, which may have several stages.
pub(crate) struct Reporter<'a, G: Game> {
    /// The game so far.
    origin: &'a Line<'a, G>,
    /// Goes on from there, and stands at the root between reports.
    line: Line<'a, G>,
    started: Instant,
    /// A legal move, for a search that found none.
    fallback: Vec<G::Action>,
    progress: &'a mut dyn FnMut(&Analysis<G::Action>),
    /// The nodes of earlier stages.
    pub earlier_nodes: u64,
    rank: usize,
    only: &'a [Move<G::Action>],
}

impl<'a, G: Game> Reporter<'a, G> {
    pub fn new(
        origin: &'a Line<'a, G>,
        started: Instant,
        fallback: Vec<G::Action>,
        progress: &'a mut dyn FnMut(&Analysis<G::Action>),
    ) -> Self {
        let line = origin.onward();
        Reporter { origin, line, started, fallback, progress, earlier_nodes: 0, rank: 0, only: &[] }
    }

    /// Reports the best `rank` moves too, and keeps to the moves of `only`, if it has any.
    pub fn choosing(self, rank: usize, only: &'a [Move<G::Action>]) -> Self {
        Reporter { rank, only, ..self }
    }

    /// Some legal action of the root.
    pub fn any_action(&self) -> G::Action {
        self.fallback[0]
    }

    /// Whether these steps are the move of a finding that has none.
    pub fn is_fallback(&self, steps: &[Step<G::Action>]) -> bool {
        steps.iter().map(|step| &step.action).eq(&self.fallback)
    }

    /// Tells the caller of a better result.
    pub fn announce(&mut self, analysis: &Analysis<G::Action>) {
        (self.progress)(analysis);
    }

    /// Brings the counts of an analysis up to date.
    pub fn count(&self, analysis: &mut Analysis<G::Action>, nodes: u64, playouts: u64) {
        analysis.nodes = (self.earlier_nodes + nodes).max(1);
        analysis.playouts = playouts;
        analysis.seconds = self.started.elapsed().as_secs_f64();
    }

    /// The analysis of a finding, which always has a legal move.
    pub fn describe(
        &mut self,
        finding: &Finding<G::Action>,
        nodes: u64,
        playouts: u64,
        halt: Halt<'_>,
    ) -> Result<Analysis<G::Action>, Fault> {
        let hurried = &hurry(halt);
        let best = self.spell(finding, hurried)?;
        let ranked = finding.ranking.iter().take(self.rank);
        let mut moves: Vec<_> =
            ranked.map(|finding| self.spell(finding, hurried)).collect::<Result<_, _>>()?;
        if moves.is_empty() && self.rank > 0 {
            moves.push(best.clone());
        }
        let mut analysis = Analysis {
            best: Some(best.play),
            value: best.value,
            proven: best.proven,
            bounds: best.bounds,
            distance: best.distance,
            line: best.line,
            method: finding.method,
            depth: finding.depth,
            nodes: 0,
            playouts: 0,
            seconds: 0.0,
            moves,
            trap: None,
        };
        self.count(&mut analysis, nodes, playouts);
        Ok(analysis)
    }

    /// The last analysis of a search: `described`, if that was made in time, or that of `finding`.
    pub fn conclude(
        &mut self,
        described: Option<Analysis<G::Action>>,
        finding: &Finding<G::Action>,
        nodes: u64,
        halt: Halt<'_>,
    ) -> Result<Analysis<G::Action>, Fault> {
        let mut analysis = described.map_or_else(|| self.describe(finding, 0, 0, halt), Ok)?;
        self.count(&mut analysis, nodes, 0);
        Ok(analysis)
    }

    /// Gives a finding its texts: the first move's always, and the rest until `hurried`.
    pub fn spell(
        &mut self,
        finding: &Finding<G::Action>,
        hurried: &dyn Fn() -> bool,
    ) -> Result<RankedMove<G::Action>, Fault> {
        let line = self.play_line(&finding.steps, hurried).map_err(|at| self.origin.trace(at))?;
        let play = line.iter().filter_map(|_| self.line.undo()).last();
        let (least, most) = finding.bounds;
        Ok(RankedMove {
            play: play.expect("a line has a first move"),
            value: finding.value(),
            proven: least == most,
            bounds: least..=most,
            distance: finding.distance.filter(|_| least > 0 || most < 0),
            line,
            playouts: finding.playouts,
        })
    }

    fn play_line(
        &mut self,
        steps: &[Step<G::Action>],
        hurried: &dyn Fn() -> bool,
    ) -> Result<Vec<String>, Fault> {
        let actions = |steps: &[Step<G::Action>]| steps.iter().map(|step| step.action).collect();
        let mut moves = steps.split_inclusive(|step| step.ends_move);
        let first: Vec<_> = match moves.next() {
            None => self.fallback.clone(),
            Some(steps @ [.., last]) if last.ends_move => actions(steps),
            Some(steps) => self.finish_move(actions(steps))?,
        };
        let mut line = vec![self.play(&first)?];
        for steps in moves.filter(|steps| steps.last().is_some_and(|last| last.ends_move)) {
            if hurried() {
                break;
            }
            line.push(self.play(&actions(steps))?);
        }
        Ok(line)
    }

    fn finish_move(&mut self, begun: Vec<G::Action>) -> Result<Vec<G::Action>, Fault> {
        match self.only.iter().find(|allowed| allowed.actions.starts_with(&begun)) {
            Some(allowed) => Ok(allowed.actions.clone()),
            None => random::finish_move(&mut self.line, begun),
        }
    }

    /// Plays a move, and gives its text.
    fn play(&mut self, actions: &[G::Action]) -> Result<String, Fault> {
        match self.line.play(actions) {
            Ok(()) => Ok(self.line.moves().last().map(|m| m.text.clone()).unwrap_or_default()),
            Err(MoveError::Fault(fault)) => Err(fault),
            Err(_) => Err(self.line.trace(Fault::refused_move())),
        }
    }
}

//! Turning what a method found into an [`Analysis`].

use std::time::{Duration, Instant};

use plyground_core::{Fault, Game, Line, MoveError, Payoff, Player};

use crate::halt::Halt;
use crate::path::Step;
use crate::score::{Stakes, Verdict};
use crate::{Analysis, Method, Value, random};

/// How long the texts of a line may take once the search is due to stop.
const GRACE: Duration = Duration::from_millis(3);

/// A method's result, before it has texts.
#[derive(Clone, Debug)]
pub(crate) struct Finding<A> {
    /// The expected play. It may be empty, or stop in mid-move.
    pub steps: Vec<Step<A>>,
    /// The value, unless the bounds say more.
    pub guess: Value,
    pub bounds: (Payoff, Payoff),
    pub distance: Option<u32>,
    pub method: Method,
    pub depth: u32,
}

impl<A> Finding<A> {
    /// The result of no search at all.
    pub fn nothing(method: Method, bounds: (Payoff, Payoff)) -> Self {
        let guess = Value::Estimate(0);
        Finding { steps: Vec::new(), guess, bounds, distance: None, method, depth: 0 }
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
        let guess = Value::Estimate(verdict.score.as_estimate().min(i32::MAX.into()) as i32);
        let bounds = stakes.bounds(verdict, mover);
        Finding { steps, guess, bounds, distance: verdict.score.end_ply(), method, depth }
    }
}

/// Reports on one search, which may have several stages.
pub(crate) struct Reporter<'a, G: Game> {
    /// Stands at the root between reports.
    line: Line<'a, G>,
    started: Instant,
    /// A legal move, for a search that found none.
    fallback: Vec<G::Action>,
    progress: &'a mut dyn FnMut(&Analysis<G::Action>),
    /// The nodes of earlier stages.
    pub earlier_nodes: u64,
}

impl<'a, G: Game> Reporter<'a, G> {
    pub fn new(
        line: Line<'a, G>,
        started: Instant,
        fallback: Vec<G::Action>,
        progress: &'a mut dyn FnMut(&Analysis<G::Action>),
    ) -> Self {
        Reporter { line, started, fallback, progress, earlier_nodes: 0 }
    }

    /// Some legal action of the root.
    pub fn any_action(&self) -> G::Action {
        self.fallback[0]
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
        let begun = Instant::now();
        let actions = |steps: &[Step<G::Action>]| steps.iter().map(|step| step.action).collect();
        let mut moves = finding.steps.split_inclusive(|step| step.ends_move);
        let first: Vec<_> = match moves.next() {
            None => self.fallback.clone(),
            Some(steps @ [.., last]) if last.ends_move => actions(steps),
            Some(steps) => random::finish_move(&mut self.line, actions(steps))?,
        };
        let mut line = vec![self.play(&first)?];
        for steps in moves.filter(|steps| steps.last().is_some_and(|last| last.ends_move)) {
            if halt.is_due() && begun.elapsed() > GRACE {
                break;
            }
            line.push(self.play(&actions(steps))?);
        }
        let best = line.iter().filter_map(|_| self.line.undo()).last();

        let (least, most) = finding.bounds;
        let value = match finding.bounds {
            _ if least == most || least > 0 && finding.distance.is_some() => Value::Payoff(least),
            _ if most < 0 && finding.distance.is_some() => Value::Payoff(most),
            _ => finding.guess,
        };
        let mut analysis = Analysis {
            best,
            value,
            proven: least == most,
            bounds: least..=most,
            distance: finding.distance.filter(|_| least > 0 || most < 0),
            line,
            method: finding.method,
            depth: finding.depth,
            nodes: 0,
            playouts: 0,
            seconds: 0.0,
        };
        self.count(&mut analysis, nodes, playouts);
        Ok(analysis)
    }

    /// Plays a move, and gives its text.
    fn play(&mut self, actions: &[G::Action]) -> Result<String, Fault> {
        match self.line.play(actions) {
            Ok(()) => Ok(self.line.moves().last().map(|m| m.text.clone()).unwrap_or_default()),
            Err(MoveError::Fault(fault)) => Err(fault),
            Err(_) => Err(self.line.trace(Fault::new("the rules refuse a move that they offered"))),
        }
    }
}

//! The choice of method for `auto`.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use plyground_core::Game;

use super::request::Request;
use super::{Engine, means, with_trap};
use crate::alphabeta::{self, Searcher};
use crate::evaluate::Level;
use crate::task::Answer;
use crate::{Analysis, Evaluator, Method, Objective, traps};

/// The eighths of the budget for an attempt at a proof.
const TO_PROVE: u32 = 1;
/// A search that goes on until it is stopped makes the attempt of one with this much time.
const AS_IF: Duration = Duration::from_secs(4);
/// Where the limit is in playouts, each is worth this many nodes to an attempt at a proof.
const NODES_PER_PLAYOUT: u64 = 32;

impl<G: Game, E: Evaluator<G>> Engine<'_, G, E> {
    /// Alpha-beta where there is a judge of positions worth having. Otherwise a short attempt at a
    /// proof, and then MCTS.
    pub(super) fn auto(&mut self, request: &mut Request<'_, G>) -> Answer<G> {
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
        let means = means(&self.settings, &self.table, self.threads());
        let rank = std::mem::take(&mut request.rank);
        let prove = |request: &mut Request<'_, G>, eighths| {
            request.stage(eighths, objective, |task, reporter| {
                alphabeta::search(task, means, &mut Level, reporter)
            })
        };
        request.limits.time =
            limits.time.map(|time| if time == Duration::MAX { AS_IF } else { time });
        let mut attempt = prove(request, TO_PROVE)?;
        (request.rank, request.limits.time) = (rank, limits.time);
        if !attempt.proven && attempt.distance.is_none() && !request.stop.load(Relaxed) {
            request.limits = limits;
            return self.mcts(request, self.settings.memory - table_bytes);
        }

        // The winner is known, so playouts have nothing to add. The rest goes on the margin, the
        // other moves and the traps.
        if !attempt.proven && objective == Objective::Payoff || rank > 1 {
            attempt = keep_the_better_proof(attempt, prove(request, self.first_part())?, rank);
        }
        with_trap(&self.settings, request, attempt, |task, analysis, risk, reporter| {
            traps::lay(task, Searcher::new(task, means, &mut Level), analysis, risk, reporter)
        })
    }
}

/// The later of two attempts at a proof, unless it was stopped before it knew as much.
fn keep_the_better_proof<A: Eq>(
    first: Analysis<A>,
    later: Analysis<A>,
    rank: usize,
) -> Analysis<A> {
    let width = |of: &Analysis<_>| of.bounds.end().abs_diff(*of.bounds.start());
    if (later.proven || later.distance.is_some()) && width(&later) <= width(&first) {
        return later;
    }
    let others = later.moves.into_iter().filter(|other| Some(&other.play) != first.best.as_ref());
    let moves = first.moves.into_iter().chain(others).take(rank).collect();
    Analysis { nodes: later.nodes, seconds: later.seconds, moves, ..first }
}

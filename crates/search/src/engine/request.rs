//! One call of the engine: its limits, and their division among stages.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use plyground_core::{Fault, Game, Line, Move};

use crate::clock::GLANCE;
use crate::halt::Halt;
use crate::path::Path;
use crate::report::Reporter;
use crate::score::Stakes;
use crate::task::{Answer, Task};
use crate::{Limits, Objective};

/// Parts of a search's time and nodes are given in eighths.
pub(crate) const ALL: u32 = 8;

pub(crate) struct Request<'a, G: Game> {
    pub line: &'a Line<'a, G>,
    pub stop: &'a AtomicBool,
    pub started: Instant,
    pub limits: Limits,
    /// See [`Task::late`].
    pub late: Option<Duration>,
    pub rank: usize,
    pub only: &'a [Move<G::Action>],
    pub reporter: Reporter<'a, G>,
}

impl<G: Game> Request<'_, G> {
    /// When this many eighths of the time are gone.
    pub fn deadline(&self, eighths: u32) -> Option<Instant> {
        self.started.checked_add(self.limits.time? / ALL * eighths)
    }

    /// On a clock, a forced move gets only a glance.
    pub fn spare_the_clock(&mut self) -> Result<(), Fault> {
        if self.limits.clock.is_none() {
            return Ok(());
        }
        let moves = Halt::within(self.stop, None, |halt| {
            let mut path = Path::new(self.line, None, halt).among(self.only);
            let moves = path.first_moves(2);
            path.settle(moves).map_err(|fault| self.line.trace(fault))
        })?;
        if moves.is_some_and(|moves| moves.len() == 1) {
            (self.limits.time, self.limits.clock) = (self.limits.time.min(Some(GLANCE)), None);
        }
        Ok(())
    }

    /// Paces a search that deepens, in which an unfinished pass is mostly wasted. On a clock it
    /// begins none past half its share, and may overrun the share, but not `most`, to finish one.
    pub fn pace_passes(&mut self, most: Option<Duration>) {
        if let Some(clock) = self.limits.clock {
            self.late = Some(clock.share() / 2);
            self.limits.time = Some(clock.stretched_share().min(most.unwrap_or(Duration::MAX)));
        }
    }

    /// Runs a method until this many eighths of the time and the nodes are gone.
    pub fn stage(
        &mut self,
        eighths: u32,
        objective: Objective,
        method: impl FnOnce(&Task<'_, G>, &mut Reporter<'_, G>) -> Answer<G>,
    ) -> Answer<G> {
        let nodes = self.limits.nodes.map(|all| (u128::from(all) * u128::from(eighths) / 8) as u64);
        let nodes = nodes.map(|nodes| nodes.saturating_sub(self.reporter.earlier_nodes));
        let (line, limits) = (self.line, Limits { nodes, ..self.limits });
        let stakes = Stakes::new(line.game(), objective);
        let late = self.late.and_then(|late| self.started.checked_add(late));
        let (rank, only) = (self.rank, self.only);
        let analysis = Halt::within(self.stop, self.deadline(eighths), |halt| {
            method(&Task { line, limits, stakes, halt, late, rank, only }, &mut self.reporter)
        })?;
        self.reporter.earlier_nodes = analysis.nodes;
        Ok(analysis)
    }
}

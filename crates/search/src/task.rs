//! What a method is handed.

use std::time::Instant;

use plyground_core::{Fault, Game, Line, Move, Player};

use crate::halt::{Going, Halt};
use crate::path::Path;
use crate::score::Stakes;
use crate::{Analysis, Limits};

/// One stage of a search, from a position that has a legal move.
pub(crate) struct Task<'a, G: Game> {
    pub line: &'a Line<'a, G>,
    /// The time limit is already in `halt`.
    pub limits: Limits,
    pub stakes: Stakes,
    pub halt: Halt<'a>,
    /// After this, work that would be long isn't begun.
    pub late: Option<Instant>,
    /// How many moves are wanted in [`Finding::ranking`](crate::report::Finding::ranking).
    pub rank: usize,
    /// The legal moves to choose among, or none for all. [`Task::path`] lists no others.
    pub only: &'a [Move<G::Action>],
}

/// What every method returns.
pub(crate) type Answer<G> = Result<Analysis<<G as Game>::Action>, Fault>;

impl<'a, G: Game> Task<'a, G> {
    pub fn mover(&self) -> Player {
        self.line.game().to_move(self.line.state())
    }

    pub fn is_late(&self) -> bool {
        self.late.is_some_and(|late| late <= Instant::now())
    }

    pub fn path(&self) -> Path<'a, G> {
        Path::new(self.line, self.limits.nodes, self.halt).among(self.only)
    }

    /// A path that the limit on nodes doesn't stop.
    pub fn uncounted_path(&self) -> Path<'a, G> {
        Path::new(self.line, None, self.halt).among(self.only)
    }

    /// [`Path::settle`], with the moves before the root in the trail of a fault.
    pub fn settle<T>(&self, path: &mut Path<'_, G>, result: Going<T>) -> Result<Option<T>, Fault> {
        path.settle(result).map_err(|fault| self.line.trace(fault))
    }
}

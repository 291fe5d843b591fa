//! The result so far.

use std::time::{Duration, Instant};

use plyground_core::Move;

use super::Solution;
use super::knowledge::Knowledge;

/// The time between reports of progress that have nothing new but their counts.
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// The result so far, and who is told of it.
pub(super) struct Bulletin<'a, A> {
    pub solution: Solution<A>,
    progress: &'a mut dyn FnMut(&Solution<A>),
    started: Instant,
    reported: Instant,
}

impl<'a, A: Clone> Bulletin<'a, A> {
    pub fn new(
        solution: Solution<A>,
        started: Instant,
        progress: &'a mut dyn FnMut(&Solution<A>),
    ) -> Self {
        Bulletin { solution, progress, started, reported: started }
    }

    /// Reports new bounds, with the moves that go with them if those have changed.
    pub fn show(&mut self, known: &Knowledge, moves: Option<&[Move<A>]>) {
        let (least, most) = known.bounds();
        (self.solution.value, self.solution.bounds) =
            ((least >= most).then_some(least), least..=most);
        let proof = known.winner().map(|winner| known.forced(winner));
        self.solution.distance = proof.filter(|proof| proof.is_proved()).map(|proof| proof.end);
        moves.inspect(|moves| self.set_line(moves));
        self.report();
    }

    pub fn set_line(&mut self, moves: &[Move<A>]) {
        self.solution.best = moves.first().cloned();
        self.solution.line = moves.iter().map(|played| played.text.clone()).collect();
    }

    pub fn count(&mut self, nodes: u64) {
        self.solution.nodes = 1 + nodes;
        if self.reported.elapsed() >= REPORT_EVERY {
            self.report();
        }
    }

    fn report(&mut self) {
        self.reported = Instant::now();
        self.solution.seconds = (self.reported - self.started).as_secs_f64();
        (self.progress)(&self.solution);
    }
}

//! What commands ask of a caller's workers.

use std::time::Duration;

use plyground_arena::ArenaError;
use plyground_arena::cluster::{Batch, Cluster};
use serde::{Deserialize, Serialize};

use super::{analyze, matches, playtest};

/// A cluster whose workers can get the game of the command.
pub trait Workers: Sync {
    fn slots(&self) -> Result<usize, ArenaError>;
    fn submit(&self, order: &Order, batch: Batch) -> Result<(), ArenaError>;
    fn receive(&self, wait: Duration) -> Result<Option<String>, ArenaError>;
}

/// What all the batches of a run have in common.
#[derive(Clone, Serialize, Deserialize)]
pub enum Order {
    Analyze(analyze::Order),
    Match(matches::Order),
    Playtest(playtest::Order),
}

/// Workers with their order.
pub struct Team<'a> {
    pub workers: &'a dyn Workers,
    pub order: Order,
    pub jobs: Option<usize>,
}

impl Cluster for Team<'_> {
    fn slots(&self) -> Result<usize, ArenaError> {
        Ok(self.workers.slots()?.min(self.jobs.unwrap_or(usize::MAX)))
    }

    fn may_queue(&self) -> bool {
        self.jobs.is_none()
    }

    fn submit(&self, batch: Batch) -> Result<(), ArenaError> {
        self.workers.submit(&self.order, batch)
    }

    fn receive(&self, wait: Duration) -> Result<Option<String>, ArenaError> {
        self.workers.receive(wait)
    }
}

//! A playtest, as a worker of a cluster sees it.

use std::sync::atomic::AtomicBool;

use plyground::{Game, Hints};
use plyground_arena::cluster::Batch;
use plyground_arena::playtest::{Plan, Stage, Subject, Tested};
use serde::{Deserialize, Serialize};

use crate::cli::player;
use crate::cli::report::Failure;

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub player: String,
    /// Those that a sweep sets.
    pub options: Vec<(String, String)>,
}

impl Order {
    /// Plays the games of a batch. `hints` have been prepared.
    pub fn work<G: Game>(
        &self,
        game: &G,
        hints: Hints<G>,
        batch: &Batch,
        stop: &AtomicBool,
    ) -> Result<String, Failure> {
        let tested = Tested::knowing(game, super::modest(player::own(&self.player)?), hints);
        let (plan, stage): (Plan, Stage) = batch.details()?;
        let play = |number, halt: &AtomicBool| {
            Some(tested.play(&plan.job(stage, number), halt).map_err(Into::into))
        };
        Ok(batch.work(stop, &|| Box::new(play))?)
    }
}

//! Tasks as text, from the caller that hands them out to the worker that answers.

use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plyground_arena::ArenaError;
use plyground_arena::cluster::Batch;
use serde::{Deserialize, Serialize};

use super::recipe::Recipe;
use super::{Error, Game, Guest, from_text, refuse, to_text};
use crate::cli::cluster::{Order, Workers};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Carries each task to some worker's [`work`], and its one answer back. It sees to retries.
pub trait Transport: Sync {
    /// How many tasks can run at once now.
    fn slots(&self) -> Result<usize, String>;

    fn submit(&self, task: String) -> Result<(), String>;

    /// The answer of any task, if one comes in time.
    fn receive(&self, wait: Duration) -> Result<Option<String>, String>;
}

#[derive(Serialize, Deserialize)]
pub struct Task {
    version: String,
    game: Recipe,
    pub(super) order: Order,
    pub(super) batch: Batch,
}

/// Answers a task. It needs a stack of [`super::STACK`].
pub fn work(task: &str, guests: &[Option<Guest>], stop: &AtomicBool) -> Result<String, Error> {
    #[derive(Deserialize)]
    struct Head {
        version: String,
    }
    // Another version may play other moves from the same seed.
    let Head { version } = from_text("the task", task)?;
    if version != VERSION {
        return refuse(format!("a worker has Plyground {VERSION}, and its client has {version}"));
    }
    let task: Task = from_text("the task", task)?;
    Ok(Game::of(&task.game)?.work(&task, guests, stop)?)
}

/// The workers of one call.
pub struct Dispatch<'a> {
    transport: &'a dyn Transport,
    game: &'a Recipe,
    note: &'a (dyn Fn(&str) + Sync),
    no_workers: Once,
}

impl<'a> Dispatch<'a> {
    pub fn new(
        transport: &'a dyn Transport,
        game: &'a Recipe,
        note: &'a (dyn Fn(&str) + Sync),
    ) -> Self {
        Dispatch { transport, game, note, no_workers: Once::new() }
    }
}

impl Workers for Dispatch<'_> {
    fn slots(&self) -> Result<usize, ArenaError> {
        let slots = self.transport.slots()?;
        if slots == 0 {
            self.no_workers
                .call_once(|| (self.note)("the cluster has no workers; waiting for one"));
        }
        Ok(slots)
    }

    fn submit(&self, order: &Order, batch: Batch) -> Result<(), ArenaError> {
        let options = if let Order::Playtest(order) = order { &order.options[..] } else { &[] };
        let game = self.game.with_options(options);
        let task = Task { version: VERSION.into(), game, order: order.clone(), batch };
        Ok(self.transport.submit(to_text(&task))?)
    }

    fn receive(&self, wait: Duration) -> Result<Option<String>, ArenaError> {
        Ok(self.transport.receive(wait)?)
    }
}

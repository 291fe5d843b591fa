//! A match, as a worker of a cluster sees it.

use std::sync::atomic::AtomicBool;

use plyground::{Game, RecordedRules};
use plyground_arena::cluster::Batch;
use plyground_arena::matches::{Openings, Plan, Referee, Resources};
use serde::{Deserialize, Serialize};

use super::field::Player;
use crate::cli::guests::Guests;
use crate::cli::report::Failure;

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub plan: Plan,
    pub players: Vec<Player>,
    pub records: bool,
}

impl Order {
    /// Plays the games of a batch, one after another, on one core.
    pub fn work<G: Game>(
        &self,
        (game, rules): (&G, &RecordedRules),
        guests: &Guests<'_, G>,
        batch: &Batch,
        stop: &AtomicBool,
    ) -> Result<String, Failure> {
        let entries = self.players.iter().map(|player| player.entry(guests));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        let resources = Resources::share(&entries, 1, Some(1), 1, game.info().depth.is_some());
        let referee = Referee {
            plan: &self.plan,
            entrants: &resources.entrants,
            guests: &|player| (guests.invite)(self.players[player].place),
            rules,
            openings: Openings::Sent(game, batch.details()?),
            records: self.records,
        };
        Ok(batch.work(stop, &|| guests.attending(referee.worker()))?)
    }
}

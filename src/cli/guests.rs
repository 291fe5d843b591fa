//! Functions of a calling program, as players or as their evaluators.

use plyground::Game;
use plyground_arena::pool::Worker;
use plyground_protocol::client::Guest;
use plyground_search::fit_to_opinion;

use super::player::Contestant;
use super::report::Failure;

/// What is known of a function without calling it.
#[derive(Clone)]
pub struct Role {
    pub name: String,
    /// If not, it chooses moves.
    pub evaluates: bool,
}

impl Role {
    /// The name of the player that has this text and this guest.
    pub fn player_name(&self, text: &str) -> String {
        if self.evaluates { format!("{text} with {}", self.name) } else { self.name.clone() }
    }

    /// Fits a player to its guest.
    pub fn fit(&self, player: &mut Contestant) -> Result<(), Failure> {
        let fitted = match player {
            _ if !self.evaluates => Ok(()),
            Contestant::Computer(settings) => fit_to_opinion(settings),
            _ => Err("only our own methods take an evaluator"),
        };
        fitted.map_err(|why| Failure::new(format!("in the player with `{}`: {why}", self.name)))
    }
}

/// The guests of a command, by the places of their players among its arguments.
pub struct Guests<'a, G: Game> {
    pub roles: &'a [Option<Role>],
    /// Makes one for a game.
    pub invite: &'a (dyn Fn(usize) -> Option<Guest<G>> + Sync),
    pub around: Around,
}

/// Does some work that may call guests, with whatever makes that quick on this thread.
pub type Around = fn(&mut (dyn FnMut() + Send));

impl<G: Game> Guests<'_, G> {
    pub fn none() -> Self {
        Guests { roles: &[], invite: &|_| None, around: |work| work() }
    }

    /// The result of work that may call guests.
    pub fn attend<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (mut work, mut result) = (Some(work), None);
        (self.around)(&mut || result = work.take().map(|work| work()));
        result.expect("`around` does the work once")
    }

    /// A worker whose jobs may call guests.
    pub fn attending<'w, T: Send + 'w>(&'w self, mut worker: Worker<'w, T>) -> Worker<'w, T> {
        Box::new(move |job, stop| self.attend(|| worker(job, stop)))
    }

    pub fn role(&self, place: usize) -> Option<&Role> {
        self.roles.get(place)?.as_ref()
    }
}

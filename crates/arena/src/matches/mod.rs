//! Matches and round robins.
//!
//! A [`Plan`] numbers the games. A [`Referee`] plays any one of them, and gives a [`GameResult`].
//! [`Standings`] add those up in any order, and a [`Store`] keeps them. [`run`] does all of it, on
//! threads or on a cluster.

mod book;
mod duel;
mod plan;
mod referee;
mod resources;
mod result;
mod run;
mod standings;
mod store;

use crate::ArenaError;

pub use book::Book;
pub use duel::{Conduct, Duel, Outcomes};
pub use plan::{Fixture, Plan};
pub use referee::{Guests, Openings, Referee};
pub use resources::{Entry, Resources};
pub use result::{End, Finished, GameResult, Thinking};
pub use run::{Hands, News, run};
pub use standings::Standings;
pub use store::Store;

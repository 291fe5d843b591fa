//! Matches and round robins.
//!
//! A [`Plan`] numbers the games. A [`Referee`] plays any one of them, and gives a [`GameResult`].
//! [`Standings`] add those up in any order, and a [`Store`] keeps them. [`run`] does all of it on the
//! threads of one machine.

mod book;
mod duel;
mod plan;
mod referee;
mod resources;
mod result;
mod run;
mod standings;
mod store;

use std::fmt;

use plyground_core::Fault;

pub use book::Book;
pub use duel::{Conduct, Duel, Outcomes};
pub use plan::{Fixture, Plan};
pub use referee::{Openings, Referee};
pub use resources::{Entry, Resources};
pub use result::{End, Finished, GameResult, Thinking};
pub use run::{News, run};
pub use standings::Standings;
pub use store::Store;

/// Why a match can't go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MatchError {
    /// The rules failed.
    Fault(Fault),
    /// Anything else, in a sentence that names the place.
    Other(String),
}

impl From<Fault> for MatchError {
    fn from(fault: Fault) -> MatchError {
        MatchError::Fault(fault)
    }
}

impl From<String> for MatchError {
    fn from(message: String) -> MatchError {
        MatchError::Other(message)
    }
}

impl fmt::Display for MatchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            MatchError::Fault(fault) => fault.fmt(f),
            MatchError::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for MatchError {}

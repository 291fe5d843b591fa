//! The commands, games and states for a program in another language. The Python package wraps this.
//!
//! Nothing here has a type parameter, reads the terminal or ends the process. A call takes the flags of
//! its command, so it is checked and answered by the same code.

mod call;
mod game;
mod guests;
mod planes;
mod recipe;
mod state;
mod table;
mod task;

pub use call::Call;
pub use game::{Game, compilations};
pub use guests::{Function, Guest};
pub use planes::Planes;
pub use plyground_arena::pool::STACK;
pub use state::{Position, State};
pub use table::Rules;
pub use task::{Transport, work};

use super::report::Failure;

/// Why a call has no result.
#[derive(Debug)]
pub struct Error {
    pub message: String,
    /// The `problems` of the JSON output, as JSON.
    pub problems: String,
}

impl<F: Into<Failure>> From<F> for Error {
    fn from(failure: F) -> Error {
        let failure = failure.into();
        let message = failure.cause().into();
        Error { message, problems: serde_json::Value::from(failure.problems).to_string() }
    }
}

fn refuse<T>(message: impl std::fmt::Display) -> Result<T, Error> {
    Err(Failure::new(message).into())
}

fn to_text(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("our types have only text and numbers as keys")
}

fn from_text<T: serde::de::DeserializeOwned>(what: &str, text: &str) -> Result<T, Failure> {
    serde_json::from_str(text).map_err(|error| Failure::new(format!("{what} is garbled: {error}")))
}

//! Why a run can't go on.

use std::fmt;

use plyground_core::{Fault, Place};
use serde::{Deserialize, Serialize};

/// Why a match or a playtest can't go on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Sent", into = "Sent")]
pub enum ArenaError {
    /// The rules failed.
    Fault(Fault),
    /// Anything else, in a sentence that names the place.
    Other(String),
}

impl From<Fault> for ArenaError {
    fn from(fault: Fault) -> ArenaError {
        ArenaError::Fault(fault)
    }
}

impl From<String> for ArenaError {
    fn from(message: String) -> ArenaError {
        ArenaError::Other(message)
    }
}

impl fmt::Display for ArenaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ArenaError::Fault(fault) => fault.fmt(f),
            ArenaError::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for ArenaError {}

/// An error on its way from a worker. Only a fault has a trail.
#[derive(Serialize, Deserialize)]
struct Sent {
    message: String,
    trail: Option<String>,
    place: Option<(String, usize, usize, String)>,
}

impl From<ArenaError> for Sent {
    fn from(error: ArenaError) -> Sent {
        match error {
            ArenaError::Other(message) => Sent { message, trail: None, place: None },
            ArenaError::Fault(Fault { message, place, trail, .. }) => Sent {
                message,
                trail: Some(trail),
                place: place.map(|at| (at.file, at.line, at.column, at.source_line)),
            },
        }
    }
}

impl From<Sent> for ArenaError {
    fn from(Sent { message, trail, place }: Sent) -> ArenaError {
        let Some(trail) = trail else { return message.into() };
        let place = place.map(|(file, line, column, text)| Place::new(&file, line, column, &text));
        let mut fault = Fault::new(message).at(place);
        fault.trail = trail;
        fault.into()
    }
}

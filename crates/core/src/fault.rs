use std::fmt;

use crate::limits;

/// The result of a call of the rules. After an error, [`Context::take_fault`] has the cause.
///
/// [`Context::take_fault`]: crate::Context::take_fault
pub type Checked<T> = Result<T, Faulted>;

/// Proof that a [`Fault`] waits in the context. It has no size, so hot calls pay nothing for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faulted(pub(crate) ());

/// A place in a rule file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's name, as the user gave it.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The text of that line.
    pub source_line: String,
}

impl Place {
    /// A place from its parts.
    pub fn new(file: &str, line: usize, column: usize, source_line: &str) -> Place {
        Place { file: file.into(), line, column, source_line: source_line.into() }
    }
}

/// A mistake in the rules that shows only in play, such as a division by zero. It is never a result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What went wrong.
    pub message: String,
    /// Where in the rules, if they are a file.
    pub place: Option<Place>,
    /// The moves that led there, with spaces between. The last may be the one that failed.
    pub trail: String,
}

impl Fault {
    /// A fault without a place or a trail.
    pub fn new(message: impl Into<String>) -> Fault {
        Fault { message: message.into(), place: None, trail: String::new() }
    }

    /// The same fault, at a place.
    #[must_use]
    pub fn at(self, place: Option<Place>) -> Fault {
        Fault { place, ..self }
    }

    /// The fault for a move that goes past [`limits::STEPS_PER_MOVE`].
    #[doc(hidden)]
    pub fn endless_move() -> Fault {
        let limit = limits::STEPS_PER_MOVE;
        Fault::new(format!("a move goes on past the limit of {limit} steps in one move"))
    }

    /// The fault for a position that goes past [`limits::ACTIONS_PER_POSITION`].
    #[doc(hidden)]
    pub fn too_many_actions() -> Fault {
        let limit = limits::ACTIONS_PER_POSITION;
        Fault::new(format!("there are more moves than the limit of {limit} in one position"))
    }

    /// The fault for a move that was legal, and in the same position no longer is.
    #[doc(hidden)]
    pub fn refused_move() -> Fault {
        Fault::new("the rules refuse a move that they offered")
    }

    /// Puts earlier text before the trail: whole moves, or else the first steps of its first move.
    #[doc(hidden)]
    pub fn prepend(&mut self, text: &str, ends_move: bool) {
        let gap = if ends_move && !text.is_empty() && !self.trail.is_empty() { " " } else { "" };
        self.trail = format!("{text}{gap}{}", self.trail);
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { file, line, column, .. }) = &self.place {
            write!(f, "{file}:{line}:{column}: ")?;
        }
        write!(f, "{}", self.message)?;
        if let Some(place) = &self.place {
            write!(f, "\n  {} | {}", place.line, place.source_line.trim())?;
        }
        if self.trail.is_empty() {
            write!(f, "\n  before any move")
        } else {
            write!(f, "\n  after the moves: {}", self.trail)
        }
    }
}

impl std::error::Error for Fault {}

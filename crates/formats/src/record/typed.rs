//! Moves as people type them.

use plyground_core::{Game, Line, MoveError, Notation};

use super::movetext::Refusal;
use super::pgn::play_san;
use crate::text::only;

/// Why a typed move was refused.
#[derive(Debug)]
pub enum Mistyped {
    /// No legal move is written so.
    Illegal {
        /// The texts of the legal moves.
        legal: Vec<String>,
        /// The end of a sentence about the move, where its notation tells why.
        reason: Option<String>,
    },
    /// The game is over, or the rules failed.
    Other(MoveError),
}

impl From<MoveError> for Mistyped {
    fn from(error: MoveError) -> Mistyped {
        match error {
            MoveError::Illegal(legal) => Mistyped::Illegal { legal, reason: None },
            other => Mistyped::Other(other),
        }
    }
}

/// Plays a move in its own text, with or without dashes between cells, or in a game with
/// `notation chess`, in SAN.
pub fn play_typed<G: Game + ?Sized>(line: &mut Line<'_, G>, text: &str) -> Result<(), Mistyped> {
    let legal = match line.play_text(text) {
        Err(MoveError::Illegal(legal)) => legal,
        played => return Ok(played?),
    };
    let typed = undashed(text);
    if let Some(own) = only(legal.iter().filter(|own| undashed(own) == typed)) {
        return Ok(line.play_text(own)?);
    }
    let is_chess = line.game().info().notation == Some(Notation::Chess);
    let reason = match is_chess.then(|| play_san(line, text)) {
        Some(Ok(())) => return Ok(()),
        Some(Err(Refusal::Because(reason))) => Some(reason),
        _ => None,
    };
    Err(Mistyped::Illegal { legal, reason })
}

/// In small letters, and `c2c3` for `c2-c3`. Other dashes may be signs, or keep numbers apart.
fn undashed(text: &str) -> String {
    let mut parts = text.split('-');
    let mut joined = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if !(joined.ends_with(char::is_numeric) && part.starts_with(char::is_alphabetic)) {
            joined.push('-');
        }
        joined += part;
    }
    joined.to_lowercase()
}

/// Calls `play` for each move of `text`. Spaces divide moves, and so do commas and semicolons
/// unless `play` takes the word whole.
pub fn each_typed<E>(text: &str, mut play: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
    const MARKS: [char; 2] = [',', ';'];
    for word in text.trim_matches('\u{feff}').split_whitespace() {
        if !word.contains(MARKS) || play(word).is_err() {
            word.split(MARKS).filter(|text| !text.is_empty()).try_for_each(&mut play)?;
        }
    }
    Ok(())
}

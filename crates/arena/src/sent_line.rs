//! A game in progress as plain data.

use plyground_core::{Game, History, Line, MoveError};
use plyground_formats::{general_position_text, read_position};
use serde::{Deserialize, Serialize};

use crate::ArenaError;

/// A [`Line`] for another process that has the same rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SentLine {
    /// Where it starts, unless that is the game's own start.
    position: Option<String>,
    /// What positions before that left in the history.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keys: Vec<u64>,
    moves: Vec<String>,
}

impl SentLine {
    /// All of a line.
    pub fn of<G: Game>(line: &Line<'_, G>) -> SentLine {
        let (game, states) = (line.game(), line.states());
        SentLine {
            position: (states[0] != game.start()).then(|| general_position_text(game, &states[0])),
            keys: earlier_keys(game, states, line.context().history()),
            moves: line.moves().iter().map(|played| played.text.clone()).collect(),
        }
    }

    /// The line again.
    pub fn line<'g, G: Game>(&self, game: &'g G) -> Result<Line<'g, G>, ArenaError> {
        let start = read_position(game, self.position.as_deref().unwrap_or(""));
        let start =
            start.map_err(|error| format!("the rules refuse their own position: {error}"))?;
        let mut line = Line::resumed(game, start.state, &self.keys);
        for text in &self.moves {
            line.play_text(text).map_err(|error| match error {
                MoveError::Fault(fault) => ArenaError::Fault(fault),
                _ => format!("the rules refuse their own move `{text}`").into(),
            })?;
        }
        Ok(line)
    }
}

/// The keys of a history before those of the `states` that it ends with.
pub fn earlier_keys<G: Game>(game: &G, states: &[G::State], history: &History) -> Vec<u64> {
    let own = states.iter().flat_map(|state| [game.repetition_key(state), game.board_key(state)]);
    let mut keys: Vec<_> = history.keys().collect();
    keys.truncate(keys.len().saturating_sub(own.flatten().count()));
    keys
}

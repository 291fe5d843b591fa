//! Portable Draughts Notation.
//!
//! A result gives the points of the side that moves first in the game: `1-0` is a win for Black in
//! English draughts, and for White in Russian.

mod game_type;
mod moves;

use plyground_core::{Game, Line, Value};

use super::input::Input;
use super::movetext::{self, Dialect, Head, Scanned};
use super::{Record, RecordError, RecordInfo, RecordedRules};
use crate::{QUIET, position_text};
use game_type::GameType;
use moves::Squares;

pub(super) struct Stored(Scanned);

/// The next game, or `None` at the end of the file. It always takes some input, even on an error.
pub(super) fn next(input: &mut Input<'_>) -> Option<Result<Stored, RecordError>> {
    Some(movetext::scan(input, Dialect::Draughts)?.map(Stored))
}

impl Stored {
    pub fn rules(&self) -> RecordedRules {
        let script = self.0.script();
        script.rules(game_type::bundled_name(&script))
    }

    pub fn replay<'g, G: Game + ?Sized>(
        &self,
        game: &'g G,
        most: Option<usize>,
    ) -> Result<Record<'g, G>, RecordError> {
        let (script, info) = (self.0.script(), game.info());
        game_type::check(&script, &info)?;
        let mut squares = Squares::new(game, &info)?;
        if let (None, Some(first)) = (script.tag("FEN"), script.moves.first()) {
            squares.orient(&first.text);
        }
        let names = (script.rules(game_type::bundled_name(&script)), squares.white());
        script.replay(game, most, names, |line, text| squares.play(line, text))
    }
}

pub(super) fn write<G: Game + ?Sized>(
    line: &Line<'_, G>,
    info: &RecordInfo,
) -> Result<String, RecordError> {
    let (game, start) = (line.game(), &line.states()[0]);
    let about = game.info();
    let (squares, mut again) =
        (Squares::new(game, &about)?, Line::starting_at(game, start.clone()));
    let moves = line.moves().iter().map(|played| squares.write(&mut again, played));
    let moves = moves.collect::<Result<Vec<_>, _>>()?;
    let (mut position, number) = (position_text(game, start, 1), info.first_move_number.max(1));
    // The clock is an extension of the format, so it is written only where it matters.
    let quiet = match game.view(start).variable(QUIET) {
        Some(&Value::Int(quiet)) => quiet,
        _ => 0,
    };
    if crate::pdn::resembles(&position) && (quiet != 0 || number > 1) {
        position += &format!(":H{quiet}:F{number}");
    }
    let head = Head {
        dialect: Dialect::Draughts,
        white: squares.white(),
        game: Some(match GameType::of_rules(&about) {
            Some(kind) => ("GameType", kind.number.to_string()),
            None => ("Variant", about.title.clone()),
        }),
        position: (*start != game.start() || number > 1).then_some(position),
    };
    movetext::write(line, info, head, &moves)
}

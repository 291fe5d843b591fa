//! Tells a file's format from its start, since people save records under any name.

use super::input::{self, Input};
use super::movetext::{self, Dialect};
use super::othello::{self, OPENINGS, Row};
use super::{RecordError, RecordFormat, own};

pub(super) fn format(
    start: &[u8],
    expected: Option<RecordFormat>,
) -> Result<RecordFormat, RecordError> {
    let text = String::from_utf8_lossy(start).to_lowercase();
    let squeezed: String = text.chars().filter(|c| !c.is_whitespace()).collect();
    Ok(match expected {
        _ if squeezed.is_empty() => return Err(RecordError::new("the file is empty")),
        _ if own::resembles(&text) => RecordFormat::Plyground,
        _ if squeezed.starts_with("(;") => RecordFormat::Sgf,
        _ if text.contains('\0') => return Err(RecordError::new("the file isn't plain text")),
        Some(RecordFormat::Sgf) | None if squeezed.contains("(;") && squeezed.contains("gm[") => {
            RecordFormat::Sgf
        }
        _ if let Some(format) = by_moves(start, expected) => format,
        Some(RecordFormat::Plyground) | None if squeezed.starts_with(['[', '{', '%', ';']) => {
            RecordFormat::Pgn
        }
        None if squeezed.contains("(;") => RecordFormat::Sgf,
        Some(format) => format,
        None => {
            return Err(RecordError::new(
                "the file is not a Plyground record, PGN, SGF, PDN or an Othello transcript",
            ));
        }
    })
}

/// Tells chess, draughts and Othello apart by the first game. Where its moves would suit several,
/// `expected` decides.
fn by_moves(start: &[u8], expected: Option<RecordFormat>) -> Option<RecordFormat> {
    use RecordFormat::{Othello, Pdn, Pgn, Sgf};
    let text = input::text(start);
    let row = text.lines().map(Row::new).find(|row| row.has_cells());
    if row.is_some_and(|row| row.position.is_some()) {
        return Some(Othello);
    }
    let script = movetext::scan(&mut Input::new(start), Dialect::Draughts)?.ok()?.script();
    let tag = |name| script.tag(name).map(|tag| tag.value.to_lowercase());
    if let Some(game_type) = tag("GameType") {
        return Some(match game_type.split(',').next().map(str::trim) {
            Some("0") => Pgn,
            Some("50") => Othello,
            _ if expected == Some(Pgn) && !game_type.starts_with(char::is_numeric) => Pgn,
            _ => Pdn,
        });
    }
    let usual = expected.filter(|format| matches!(format, Pgn | Pdn | Othello));
    match tag("FEN") {
        Some(position) if position.contains('/') => return usual.or(Some(Pgn)),
        Some(position) if Row::new(&position).position.is_some() => return Some(Othello),
        Some(position) if position.contains(':') => return Some(Pdn),
        _ => {}
    }
    let words: Vec<_> = script.moves.iter().map(|word| word.text.to_lowercase()).collect();
    let first = words.first()?.as_bytes();
    let rank = |at: usize| words.get(at).and_then(|word| word.as_bytes().get(1).copied());
    let cells = words.iter().take_while(|it| othello::is_cell(it) || othello::is_pass(it)).count();
    let opens_othello = OPENINGS.iter().any(|cell| first.starts_with(cell.as_bytes()));
    // `1. c4 c5` is chess too, but no pawn goes past the middle at once, and pieces move in the end.
    let is_no_chess =
        rank(0) > Some(b'4') || cells > 1 && rank(1).is_some_and(|rank| rank < b'5') || cells > 24;
    match first {
        [b'1'..=b'9', b'-' | b'x', b'0'..=b'9', ..]
        | [b'0'..=b'9', b'0'..=b'9', b'-' | b'x', b'0'..=b'9', ..] => Some(Pdn),
        [from @ b'a'..=b'j', b'3' | b'6', b'-', to @ b'a'..=b'j', b'4' | b'5']
            if from.abs_diff(*to) == 1 =>
        {
            Some(Pdn)
        }
        [_, _, b'a'..=b'h', b'1'..=b'8', ..] if opens_othello && tag("Variant").is_none() => {
            Some(Othello)
        }
        _ if opens_othello && is_no_chess && tag("Variant").is_none() => Some(Othello),
        _ if expected == Some(Sgf) => None,
        _ if opens_othello && words.len() == 1 && !text.contains('.') => usual.or(Some(Othello)),
        _ => usual.or(Some(Pgn)),
    }
}

//! Tells a file's format from its start, since people save records under any name.

use super::{RecordError, RecordFormat, own};

pub(super) fn format(
    start: &[u8],
    expected: Option<RecordFormat>,
) -> Result<RecordFormat, RecordError> {
    let text = String::from_utf8_lossy(start).to_lowercase();
    let squeezed: String = text.chars().filter(|c| !c.is_whitespace()).collect();
    let is_cell = |pair: &[u8]| matches!(pair, [b'a'..=b'h', b'1'..=b'8']);
    let first_line: Vec<u8> =
        text.bytes().take_while(|&byte| byte != b'\n').filter(u8::is_ascii_alphanumeric).collect();
    Ok(match expected {
        _ if squeezed.is_empty() => return Err(RecordError::new("the file is empty")),
        _ if own::resembles(&text) => RecordFormat::Plyground,
        _ if squeezed.starts_with("(;") => RecordFormat::Sgf,
        _ if text.contains('\0') => return Err(RecordError::new("the file isn't plain text")),
        Some(RecordFormat::Pgn) | None if squeezed.contains("[gametype\"") => RecordFormat::Pdn,
        Some(format @ (RecordFormat::Pgn | RecordFormat::Pdn | RecordFormat::Sgf)) => format,
        _ if first_line.len() > 1 && first_line.chunks(2).all(is_cell) => RecordFormat::Othello,
        Some(RecordFormat::Othello) => RecordFormat::Othello,
        _ if squeezed.starts_with(['[', '{', '1', '%', ';']) => RecordFormat::Pgn,
        _ if squeezed.contains("(;") => RecordFormat::Sgf,
        Some(format) => format,
        None => {
            return Err(RecordError::new(
                "the file is not a Plyground record, PGN, SGF, PDN or an Othello transcript",
            ));
        }
    })
}

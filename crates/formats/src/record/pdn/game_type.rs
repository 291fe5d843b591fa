//! The kinds of draughts that the tag `GameType` tells apart.

use plyground_core::Info;

use crate::record::RecordError;
use crate::record::movetext::{Script, squeezed};
use crate::text::quoted;

/// A kind of draughts.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct GameType {
    pub number: u8,
    name: &'static str,
    /// Columns and rows.
    size: (u8, u8),
}

const fn kind(number: u8, name: &'static str, size: (u8, u8)) -> GameType {
    GameType { number, name, size }
}

const INTERNATIONAL: GameType = kind(20, "international", (10, 10));
const ENGLISH: GameType = kind(21, "English", (8, 8));
const RUSSIAN: GameType = kind(25, "Russian", (8, 8));
const ALL: [GameType; 14] = [
    INTERNATIONAL,
    ENGLISH,
    kind(22, "Italian", (8, 8)),
    kind(23, "pool", (8, 8)),
    kind(24, "Spanish", (8, 8)),
    RUSSIAN,
    kind(26, "Brazilian", (8, 8)),
    kind(27, "Canadian", (12, 12)),
    kind(28, "Portuguese", (8, 8)),
    kind(29, "Czech", (8, 8)),
    kind(30, "Turkish", (8, 8)),
    kind(31, "Thai", (8, 8)),
    kind(40, "Frisian", (10, 10)),
    kind(41, "Spantsiretti", (10, 8)),
];

impl GameType {
    /// The kind that a title such as `Russian draughts` names.
    fn named(title: &str) -> Option<GameType> {
        let title = squeezed(title);
        match title.trim_end_matches("draughts").trim_end_matches("checkers") {
            "" if title == "checkers" => Some(ENGLISH),
            "american" => Some(ENGLISH),
            name => ALL.into_iter().find(|known| known.name.eq_ignore_ascii_case(name)),
        }
    }

    /// The kind that some rules say they are.
    pub fn of_rules(info: &Info) -> Option<GameType> {
        GameType::named(&info.title).filter(|kind| Some(kind.size) == size(info))
    }
}

fn size(info: &Info) -> Option<(u8, u8)> {
    info.board.as_ref().map(|board| (board.width, board.height))
}

/// What the tags say that a game is.
struct Claim {
    line: usize,
    /// For messages.
    words: String,
    kind: Option<GameType>,
    size: Option<(u8, u8)>,
}

fn claim(script: &Script) -> Option<Claim> {
    let Some(tag) = script.tag("GameType") else {
        let tag = script.tag("Variant")?;
        let (words, kind) =
            (format!("the variant {}", quoted(&tag.value)), GameType::named(&tag.value));
        return Some(Claim { line: tag.line, words, kind, size: kind.map(|kind| kind.size) });
    };
    // `21`, or `21,B,8,8,N1,0`.
    let fields: Vec<Option<u8>> = tag.value.split(',').map(|it| it.trim().parse().ok()).collect();
    let kind = ALL.into_iter().find(|kind| Some(kind.number) == fields[0]);
    let kind = kind.or_else(|| GameType::named(&tag.value));
    let size = match fields[..] {
        [_, _, Some(width), Some(height), ..] => Some((width, height)),
        _ => kind.map(|kind| kind.size),
    };
    let name = kind.map_or(String::new(), |kind| format!(" ({} draughts)", kind.name));
    let words = format!("GameType {}{name}", quoted(&tag.value));
    Some(Claim { line: tag.line, words, kind, size })
}

/// The kind that the squares and the first move suggest.
fn guess(script: &Script) -> GameType {
    let position = script.tag("FEN").map(|tag| tag.value.as_str());
    let numbers = |text: &str| -> Vec<u32> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
    };
    let pieces = position.into_iter().flat_map(|position| position.split(':').take(3));
    let first = script.moves.first().map(|first| first.text.as_str());
    // A bare number is a square, and a letter before it makes a cell; `B1` is Black's square 1.
    let is_algebraic = match first {
        Some(first) => first.starts_with(char::is_alphabetic),
        None => position.is_some_and(|text| text.contains(['a', 'c', 'd', 'e', 'g'])),
    };
    let opening = first.and_then(|first| numbers(first).first().copied());
    match opening {
        _ if is_algebraic => RUSSIAN,
        _ if pieces.flat_map(numbers).any(|square| square > 32) => INTERNATIONAL,
        Some(31..=35) if position.is_none() => INTERNATIONAL,
        Some(21..=24) if position.is_none() => RUSSIAN,
        _ => ENGLISH,
    }
}

/// The bundled game that is nearest to a script's.
pub(super) fn bundled_name(script: &Script) -> &'static str {
    let kind = claim(script).and_then(|claim| claim.kind).unwrap_or_else(|| guess(script));
    if kind == RUSSIAN { "russian-draughts" } else { "checkers" }
}

/// Refuses rules that are known to be of another kind, or that have another board.
pub(super) fn check(script: &Script, info: &Info) -> Result<(), RecordError> {
    let guessed = || {
        let line =
            script.tag("FEN").map(|tag| tag.line).or(script.moves.first().map(|it| it.line))?;
        let words = "international draughts, to judge by its squares".into();
        let size = Some(INTERNATIONAL.size);
        let is_too_large = guess(script) == INTERNATIONAL && self::size(info) == Some((8, 8));
        is_too_large.then_some(Claim { line, words, kind: None, size })
    };
    let Some(claim) = claim(script).or_else(guessed) else { return Ok(()) };
    let kind_fits = GameType::of_rules(info).is_none_or(|kind| Some(kind) == claim.kind);
    if kind_fits && claim.size.is_none_or(|claimed| Some(claimed) == size(info)) {
        return Ok(());
    }
    let help = match claim.kind {
        Some(kind @ (ENGLISH | RUSSIAN)) if claim.size == Some(kind.size) => {
            format!("its rules are `{}`", bundled_name(script))
        }
        _ => "it needs a rule file of its own".into(),
    };
    let message = format!("the game is of {}, not {}; {help}", claim.words, info.title);
    Err(RecordError::at(claim.line, message))
}

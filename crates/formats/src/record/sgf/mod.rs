//! Smart Game Format, for Go, Reversi, Gomoku and Hex.

mod charset;
mod facts;
mod handicap;
mod point;
mod replay;
mod scan;
mod write;

use plyground_core::{Game, Notation};

use super::input::Input;
use super::{Record, RecordError, RecordInfo, RecordedRules};
use crate::text::quoted;
pub use handicap::fixed_handicap;
pub use point::black_player;
use scan::{Property, Tree};
pub(super) use write::write;

/// A game that SGF has a number for.
struct Kind {
    notation: Notation,
    /// The value of `GM`.
    number: u32,
    /// The bundled rules.
    name: &'static str,
    title: &'static str,
    /// The side of the board if there is no `SZ`.
    size: u8,
}

static KINDS: [Kind; 4] = [
    Kind { notation: Notation::Go, number: 1, name: "go", title: "Go", size: 19 },
    Kind { notation: Notation::Othello, number: 2, name: "reversi", title: "Reversi", size: 8 },
    Kind { notation: Notation::Gomoku, number: 4, name: "gomoku", title: "Gomoku", size: 15 },
    Kind { notation: Notation::Hex, number: 11, name: "hex", title: "Hex", size: 11 },
];

pub(super) struct Stored {
    tree: Tree,
    kind: &'static Kind,
    /// Columns and rows.
    size: (u8, u8),
    /// Little Golem writes Black's moves in Hex as `W`, and White's as `B`.
    reversed: bool,
    /// With Black as the first player.
    info: RecordInfo,
    notes: Vec<String>,
}

/// The next game, or `None` at the end of the file. It always takes some input, even on an error.
pub(super) fn next(input: &mut Input<'_>) -> Option<Result<Stored, RecordError>> {
    Some(scan::next(input)?.and_then(Stored::new))
}

impl Stored {
    fn new(tree: Tree) -> Result<Stored, RecordError> {
        let event = tree.text("EV").unwrap_or_default().to_lowercase();
        let little_golem = tree.find("GM").is_none() && event.starts_with("hex.");
        let kind = match tree.find("GM") {
            Some(game) => kind(game)?,
            None => &KINDS[if little_golem { 3 } else { 0 }],
        };
        let size = tree.find("SZ").map_or(Ok((kind.size, kind.size)), size)?;
        let first_move = tree.properties.iter().find(|it| matches!(it.name.as_str(), "B" | "W"));
        let reversed = little_golem && first_move.is_some_and(|it| it.name == "W");
        let mut notes = Vec::new();
        let info = facts::read(&tree, kind, size, &mut notes);
        match tree.variations {
            0 => {}
            1 => notes.push("a variation is left out".into()),
            many => notes.push(format!("{many} variations are left out")),
        }
        Ok(Stored { tree, kind, size, reversed, info, notes })
    }

    pub fn rules(&self) -> RecordedRules {
        self.info.rules.clone()
    }

    pub fn replay<'g, G: Game + ?Sized>(
        &self,
        game: &'g G,
        most: Option<usize>,
    ) -> Result<Record<'g, G>, RecordError> {
        replay::replay(self, game, most.unwrap_or(usize::MAX))
    }
}

fn kind(game: &Property) -> Result<&'static Kind, RecordError> {
    let value = game.value();
    let named =
        |kind: &&Kind| value.parse() == Ok(kind.number) || value.eq_ignore_ascii_case(kind.name);
    KINDS.iter().find(named).ok_or_else(|| {
        let known = "1 for Go, 2 for Reversi, 4 for Gomoku and 11 for Hex";
        RecordError::at(game.line, format!("`GM` is {}, but only {known} are read", quoted(value)))
    })
}

fn size(size: &Property) -> Result<(u8, u8), RecordError> {
    let value = size.value();
    let (width, height) = value.split_once([':', 'x', 'X']).unwrap_or((value, value));
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=52).contains(side));
    side(width).zip(side(height)).ok_or_else(|| {
        let message = format!("`SZ` is {}, which is no size such as `19` or `7:5`", quoted(value));
        RecordError::at(size.line, message)
    })
}

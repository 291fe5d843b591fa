//! Drawing hints, and the one table of them that the checker, drawing and editors read.

use crate::Value;

/// A hint on how to draw a game, as `look` gives it in a rule file. It never changes the rules,
/// and drawing ignores one that it doesn't understand.
///
/// ```
/// # use plyground_core::{Info, Look, Player, Value};
/// let mut info = Info::default();
/// info.looks.push(Look::new("board", vec![], "crossings"));
/// info.looks.push(Look::new("colour", vec![Value::Player(Player::First)], "#cc3322"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// The name after `look`.
    pub hint: String,
    /// The players, pieces, cells and directions in its brackets.
    pub values: Vec<Value>,
    /// The style, colour, shape, text or variable that comes last, or else nothing.
    pub word: String,
}

impl Look {
    /// A hint from its parts.
    pub fn new(hint: &str, values: Vec<Value>, word: &str) -> Look {
        Look { hint: hint.into(), values, word: word.into() }
    }
}

/// What may follow `look`.
#[derive(Debug)]
pub struct Hint {
    /// Its name.
    pub name: &'static str,
    /// What goes in its brackets. Only the last may be a word.
    pub takes: &'static [Takes],
    /// How it reads as a block. `%1` is its first value.
    pub phrase: &'static str,
    /// A use of it.
    pub example: &'static str,
    /// What it does, in one line.
    pub meaning: &'static str,
}

/// What fits a place in a [`Hint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// A player.
    Player,
    /// A player, or a kind of piece.
    Pieces,
    /// A set of cells.
    Cells,
    /// A set of cells, or a list of sets.
    Lines,
    /// A direction, or a list of them.
    Directions,
    /// One of the [`STYLES`].
    Style,
    /// What [`colour`] reads.
    Colour,
    /// One of the [`SHAPES`], or a sign of one or two characters.
    Shape,
    /// Any text.
    Text,
    /// The name of a variable.
    Variable,
}

const fn hint(
    name: &'static str,
    takes: &'static [Takes],
    phrase: &'static str,
    example: &'static str,
    meaning: &'static str,
) -> Hint {
    Hint { name, takes, phrase, example, meaning }
}

/// Every hint.
#[rustfmt::skip]
pub const HINTS: &[Hint] = &[
    hint("board", &[Takes::Style], "draw the board as %1", "board(crossings)", "The style of the board."),
    hint("ground", &[Takes::Colour], "paint the board %1", "ground(green)", "The colour of the board."),
    hint("colour", &[Takes::Pieces, Takes::Colour], "paint %1 in %2", "colour(Black, red)", "The colour of a player's pieces, or of a kind of piece."),
    hint("shape", &[Takes::Pieces, Takes::Shape], "draw %1 as %2", "shape(stone, star)", "The shape of a player's pieces, or of a kind of piece."),
    hint("tint", &[Takes::Cells, Takes::Colour], "tint %1 in %2", "tint(row(1), blue)", "Colours these cells."),
    hint("dots", &[Takes::Cells], "draw dots on %1", "dots([c3, g7])", "Puts a dot on each of these cells."),
    hint("lines", &[Takes::Lines], "draw lines through %1", "lines([row(1), column(1)])", "Draws a line through the cells of each set."),
    hint("edge", &[Takes::Player, Takes::Directions], "colour for %1 the edges at %2", "edge(Black, [north, south])", "Gives these edges of the board a player's colour."),
    hint("label", &[Takes::Cells, Takes::Text], "label %1 with %2", "label([a1, b1], \"in out\")", "Writes a word at each of these cells, row by row."),
    hint("store", &[Takes::Cells], "make the pits %1 tall", "store([a2, h1])", "Makes these pits as tall as the board."),
    hint("counters", &[Takes::Variable], "show %1 as counters", "counters(pile)", "Shows a number as that many counters."),
    hint("hide", &[Takes::Variable], "don't show %1", "hide(quiet)", "Leaves a variable out."),
];

/// The styles of a board.
pub const STYLES: [&str; 6] = ["squares", "chequered", "crossings", "points", "pits", "rack"];

/// The shapes of a piece.
pub const SHAPES: [&str; 14] = [
    "disc", "crowned", "square", "diamond", "triangle", "star", "cross", "ring", "king", "queen",
    "rook", "bishop", "knight", "pawn",
];

/// The colours that have names.
pub const COLOURS: [(&str, u32); 13] = [
    ("black", 0x26292e),
    ("white", 0xfaf8f2),
    ("grey", 0xa3a8ae),
    ("red", 0xd23b30),
    ("orange", 0xf08a24),
    ("yellow", 0xf7cb2d),
    ("green", 0x2f8657),
    ("blue", 0x2662c6),
    ("purple", 0x7a4bb0),
    ("pink", 0xee8fb6),
    ("brown", 0x96633a),
    ("wood", 0xe4bd76),
    ("paper", 0xf7f2e6),
];

/// The red, green and blue of one of the [`COLOURS`], or of `#rrggbb`.
pub fn colour(word: &str) -> Option<[u8; 3]> {
    let number = match word.strip_prefix('#') {
        Some(digits) if digits.len() == 6 && !digits.starts_with('+') => {
            u32::from_str_radix(digits, 16).ok()?
        }
        _ => COLOURS.iter().find(|(name, _)| *name == word)?.1,
    };
    let [_, red, green, blue] = number.to_be_bytes();
    Some([red, green, blue])
}

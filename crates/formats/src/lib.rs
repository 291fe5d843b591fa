//! Position text for any [`Game`]: a general format, and FEN, PDN FEN and OBF where the game's
//! [`Notation`] asks for them. Also games that are written out as trees: see [`TreeGame`].
//!
//! Internal: use the `plyground` crate. Position text is built on [`Game::info`], [`Game::view`]
//! and [`Game::from_view`]. This crate knows neither search nor the compiler.

mod fen;
mod general;
mod numbering;
mod obf;
mod pdn;
mod probe;
pub mod record;
mod symbols;
mod text;
mod tree;
mod value;

use std::fmt;

use plyground_core::{Game, Line, Notation, Player, View, ViewError};

pub use numbering::square_numbers;
pub use symbols::Symbols;
pub use tree::{TreeError, TreeGame};
pub use value::value_text;

/// A position that was read from text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position<S> {
    /// The position itself.
    pub state: S,
    /// The number of the pair of moves now being played, as FEN counts; 1 if the text has none.
    pub move_number: u32,
    /// What the text claimed that can't be so and was left out, such as a right to castle.
    pub repairs: Vec<String>,
}

impl<S> Position<S> {
    fn new(state: S) -> Position<S> {
        Position { state, move_number: 1, repairs: Vec::new() }
    }
}

/// Why a text is no position of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PositionError(String);

impl fmt::Display for PositionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PositionError {}

impl From<ViewError> for PositionError {
    fn from(error: ViewError) -> PositionError {
        PositionError(error.to_string())
    }
}

type Parsed<T> = Result<T, PositionError>;

/// Returns a [`PositionError`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::PositionError(format!($($message)*))) };
}
use refuse;

/// Reads a position in the general format or in the game's conventional one.
/// An empty text, or `startpos`, is the start.
pub fn read_position<G: Game + ?Sized>(
    game: &G,
    text: &str,
) -> Result<Position<G::State>, PositionError> {
    let text = text::tidy(text);
    if text.is_empty() || text.eq_ignore_ascii_case("startpos") {
        return Ok(Position::new(game.start()));
    }
    let info = game.info();
    // On a board of one row, the general format has no `/` to be known by.
    if info.board.as_ref().is_some_and(|board| board.height == 1)
        && let Ok(position) = general::read(game, &info, &text)
    {
        return Ok(position);
    }
    match (info.notation, &info.board) {
        (Some(Notation::Chess), Some(board)) if fen::resembles(game, &text) => {
            fen::read(game, &info, board, &text)
        }
        (Some(Notation::Draughts), Some(board)) if pdn::resembles(&text) => {
            pdn::read(game, &info, board, &text)
        }
        (Some(Notation::Othello), Some(board)) if obf::resembles(&text) => {
            obf::read(game, &info, board, &text)
        }
        _ => general::read(game, &info, &text).map_err(|error| {
            let start = position_text(game, &game.start(), 1);
            PositionError(format!("{error}\n  the start position is written: {start}"))
        }),
    }
}

/// A position between moves as text: in the game's conventional format if that says everything,
/// and otherwise in the general one. PDN FEN is written although it drops the clock `quiet`.
///
/// Only FEN shows `move_number`.
pub fn position_text<G: Game + ?Sized>(game: &G, state: &G::State, move_number: u32) -> String {
    let (info, view) = (game.info(), game.view(state));
    let conventional = info.board.as_ref().and_then(|board| match info.notation? {
        Notation::Chess => fen::write(game, &info, board, &view, move_number),
        Notation::Draughts => Some(pdn::write(game, &info, board, &view)),
        Notation::Othello => obf::write(board, &view),
        _ => None,
    });
    let kept = |mut view: View| {
        if info.notation == Some(Notation::Draughts) {
            view.variables.retain(|(name, _)| name != QUIET);
        }
        view
    };
    let reads_back = |text: &String| {
        read_position(game, text)
            .is_ok_and(|read| kept(game.view(&read.state)) == kept(view.clone()))
    };
    conventional.filter(reads_back).unwrap_or_else(|| general::write(game, &info, &view))
}

/// The text of the position that a line has reached, if it began at `first_move_number`.
pub fn line_position_text<G: Game + ?Sized>(line: &Line<'_, G>, first_move_number: u32) -> String {
    let game = line.game();
    let completes_pair = |pair: &&[G::State]| {
        game.to_move(&pair[0]) == Player::Second && game.to_move(&pair[1]) == Player::First
    };
    let pairs = line.states().windows(2).filter(completes_pair).count();
    position_text(game, line.state(), first_move_number.saturating_add(pairs as u32))
}

/// A position between moves in the general format, which loses nothing of its [`View`].
pub fn general_position_text<G: Game + ?Sized>(game: &G, state: &G::State) -> String {
    general::write(game, &game.info(), &game.view(state))
}

/// The clock of chess and draughts: moves since a capture, or since a pawn or a man moved.
const QUIET: &str = "quiet";

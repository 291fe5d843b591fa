//! What a game shows of itself. Drawing, clicks and position formats are built on these.

use std::collections::BTreeMap;
use std::fmt;

use crate::{Board, Cell, Look, Payoff, Place, Player};

/// What stays the same throughout a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The game's name.
    pub title: String,
    /// The rules in words.
    pub about: String,
    /// The names of the first and the second player.
    pub players: [String; 2],
    /// The board, if there is one.
    pub board: Option<Board>,
    /// The kinds of piece, which [`Piece::kind`] indexes.
    pub kinds: Vec<PieceKind>,
    /// The conventional formats that suit the game.
    pub notation: Option<Notation>,
    /// How many moves minimax and alpha-beta look ahead when they are given no limit; at least 1.
    pub depth: Option<u32>,
    /// Every rule that a [`Description`] can name, or none if the game doesn't list them.
    pub rules: Vec<RuleInfo>,
    /// Hints on how to draw the game.
    pub looks: Vec<Look>,
}

impl Default for Info {
    fn default() -> Info {
        Info {
            title: "Game".into(),
            about: String::new(),
            players: ["First".into(), "Second".into()],
            board: None,
            kinds: Vec::new(),
            notation: None,
            depth: None,
            rules: Vec::new(),
            looks: Vec::new(),
        }
    }
}

/// A rule of a game: a kind of move, or a step that continues one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleInfo {
    /// Its name, as in [`Description::rule`].
    pub name: String,
    /// Where it is written, if in a file.
    pub place: Option<Place>,
}

impl RuleInfo {
    /// A rule from its parts.
    pub fn new(name: &str, place: Option<Place>) -> RuleInfo {
        RuleInfo { name: name.into(), place }
    }
}

/// A family of conventional position and record formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// FEN.
    Chess,
    /// PDN FEN.
    Draughts,
    /// The conventions of Go.
    Go,
    /// The conventions of Gomoku.
    Gomoku,
    /// The conventions of Hex.
    Hex,
    /// OBF.
    Othello,
}

/// A kind of piece, such as a pawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceKind {
    /// Its name.
    pub name: String,
    /// Its letter in move and position text.
    pub letter: Option<char>,
    /// Whether nobody owns it.
    pub neutral: bool,
}

impl PieceKind {
    /// A kind from its parts.
    pub fn new(name: &str, letter: Option<char>, neutral: bool) -> PieceKind {
        PieceKind { name: name.into(), letter, neutral }
    }
}

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Piece {
    /// An index into [`Info::kinds`].
    pub kind: usize,
    /// `None` for a neutral piece.
    pub owner: Option<Player>,
}

impl Piece {
    /// A piece from its parts.
    pub fn new(kind: usize, owner: Option<Player>) -> Piece {
        Piece { kind, owner }
    }
}

/// The value of a variable, or of a parameter of a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Int(i32),
    /// True or false.
    Bool(bool),
    /// One cell.
    Cell(Cell),
    /// A set of cells, sorted.
    Cells(Vec<Cell>),
    /// A direction, in columns and rows.
    Dir(i32, i32),
    /// An index into [`Info::kinds`].
    Kind(usize),
    /// A player.
    Player(Player),
    /// Several values in order.
    List(Vec<Value>),
    /// The first and the second player's value of one variable.
    PerPlayer(Box<[Value; 2]>),
    /// A value for each cell of the board, such as the seeds in a pit.
    PerCell(BTreeMap<Cell, Value>),
}

/// What a player sees of a state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// Whose turn it is.
    pub to_move: Player,
    /// The occupied cells.
    pub pieces: BTreeMap<Cell, Piece>,
    /// Variables and clocks by name, in the game's order.
    pub variables: Vec<(String, Value)>,
    /// The payoff, if the last move ended the game. Endings that follow from the position itself,
    /// such as checkmate, are not here: ask [`Game::outcome`](crate::Game::outcome).
    pub ended: Option<Payoff>,
}

impl View {
    /// An empty board without variables.
    pub fn new(to_move: Player) -> View {
        View { to_move, pieces: BTreeMap::new(), variables: Vec::new(), ended: None }
    }

    /// The worth of a player's pieces less the opponent's, given that of each kind.
    pub fn material(&self, worth: &[i32], player: Player) -> i32 {
        self.pieces.values().fold(0, |lead: i32, piece| {
            let side = piece.owner.map_or(0, |owner| if owner == player { 1 } else { -1 });
            lead.wrapping_add(worth.get(piece.kind).unwrap_or(&0).wrapping_mul(side))
        })
    }

    /// The value of a variable.
    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.variables.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Sets a variable, adding it if it is new.
    pub fn set_variable(&mut self, name: &str, value: Value) {
        match self.variables.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value,
            None => self.variables.push((name.into(), value)),
        }
    }
}

/// Why a [`View`] is no position of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ViewError(String);

impl ViewError {
    /// An error with this message.
    pub fn new(message: impl Into<String>) -> ViewError {
        ViewError(message.into())
    }
}

impl fmt::Display for ViewError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ViewError {}

/// An action as the rules see it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The name of the rule.
    pub rule: String,
    /// Its parameters by name, in order, with those that an earlier step fixed.
    pub parameters: Vec<(String, Value)>,
    /// Where the rule is written, if in a file.
    pub place: Option<Place>,
}

impl Description {
    /// A rule without parameters.
    pub fn new(rule: &str) -> Description {
        Description { rule: rule.into(), parameters: Vec::new(), place: None }
    }
}

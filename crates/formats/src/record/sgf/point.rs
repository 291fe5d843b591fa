//! Points, moves and colours, as each game writes them.

use plyground_core::{Board, Cell, Description, Info, Notation, Piece, Player, Value};

/// What a move does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Play {
    Stone(Cell),
    Pass,
    Swap,
}

impl Play {
    /// What an action does, if SGF can say it.
    pub fn of(description: &Description) -> Option<Play> {
        match (description.rule.as_str(), &description.parameters[..]) {
            (_, [(_, Value::Cell(cell))]) => Some(Play::Stone(*cell)),
            ("pass", []) => Some(Play::Pass),
            ("swap", []) => Some(Play::Swap),
            _ => None,
        }
    }
}

/// One game's board and players in the terms of SGF.
pub(super) struct Grid {
    /// With every column letter, as SGF has.
    pub board: Board,
    pub notation: Notation,
    /// Black and White.
    pub sides: [Player; 2],
    /// The kind of piece that is a stone.
    kind: usize,
}

impl Grid {
    pub fn new(info: &Info) -> Option<Grid> {
        let mut board = info.board.clone()?;
        board.without_i = false;
        let kind = info.kinds.iter().position(|kind| !kind.neutral)?;
        let black = black_player(info);
        Some(Grid { board, notation: info.notation?, sides: [black, black.opponent()], kind })
    }

    pub fn stone(&self, player: Player) -> Piece {
        Piece::new(self.kind, Some(player))
    }

    /// `B` or `W`.
    pub fn letter(&self, player: Player) -> char {
        if player == self.sides[0] { 'B' } else { 'W' }
    }

    /// Whether points are written as cells are named, such as `f5`, rather than as two letters.
    fn by_name(&self) -> bool {
        matches!(self.notation, Notation::Hex | Notation::Othello)
    }

    /// Turns a row into its distance from the top, and back.
    fn turned(&self, row: i64) -> i64 {
        let from_top = self.by_name() || self.board.flipped;
        if from_top { row } else { i64::from(self.board.height) - 1 - row }
    }

    pub fn point_text(&self, cell: Cell) -> String {
        if self.by_name() {
            return self.board.name(cell);
        }
        [cell.column, self.turned(cell.row.into()) as u8]
            .map(|at| self.board.letter(at))
            .iter()
            .collect()
    }

    /// Two letters are read in every game, since many programs write nothing else.
    pub fn point(&self, text: &str) -> Option<Cell> {
        match *text.trim().to_ascii_lowercase().as_bytes() {
            [column @ b'a'..=b'z', row @ b'a'..=b'z'] => {
                self.board.cell_at((column - b'a').into(), self.turned((row - b'a').into()))
            }
            _ if self.notation == Notation::Go => None,
            _ => self.board.cell_named(text.trim()),
        }
    }

    /// A point, or the rectangle between two.
    pub fn points(&self, text: &str) -> Option<impl Iterator<Item = Cell> + use<>> {
        let (from, to) = text.split_once(':').unwrap_or((text, text));
        let (from, to) = (self.point(from)?, self.point(to)?);
        let span = |a: u8, b: u8| a.min(b)..=a.max(b);
        let row = move |row| span(from.column, to.column).map(move |column| Cell::new(column, row));
        Some(span(from.row, to.row).flat_map(row))
    }

    pub fn play_text(&self, play: Play) -> String {
        match play {
            Play::Stone(cell) => self.point_text(cell),
            Play::Pass if self.notation == Notation::Hex => "pass".into(),
            Play::Pass => String::new(),
            Play::Swap => "swap-pieces".into(),
        }
    }

    /// Reads a move in lower case. `tt` is a pass only where it is off the board.
    pub fn play(&self, text: &str) -> Option<Play> {
        self.point(text).map(Play::Stone).or(match text {
            "" | "pass" | "tt" => Some(Play::Pass),
            "pa" | "--" if self.notation == Notation::Othello => Some(Play::Pass),
            _ => is_swap(text).then_some(Play::Swap),
        })
    }
}

pub(super) fn is_swap(text: &str) -> bool {
    text.eq_ignore_ascii_case("swap-pieces") || text.eq_ignore_ascii_case("swap")
}

/// Who has the black stones in SGF and GTP: the first player, unless the names say otherwise.
pub fn black_player(info: &Info) -> Player {
    crate::numbering::black_by_name(info).unwrap_or(Player::First)
}

//! The colours of a board in a terminal.

use plyground_core::{Board, Cell, Info, Notation, Player, Shape};

/// One of the terminal's colours 16 to 255, which no colour scheme changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Paint(pub(crate) u8);

impl Paint {
    pub(crate) const BLACK: Paint = Paint(16);
    pub(crate) const WHITE: Paint = Paint(231);
    /// Neutral pieces.
    pub(crate) const PURPLE: Paint = Paint(54);
    /// The dots of empty cells in text.
    pub(crate) const DOT: Paint = Paint(235);

    /// White pieces have no outline in text, so they need darker wood.
    pub(crate) fn behind_text(self) -> Paint {
        match self.0 {
            137 => Paint(94),
            179 | 180 => Paint(137),
            107 => Paint(64),
            _ => self,
        }
    }

    fn rgb(self) -> [u8; 3] {
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        match self.0 {
            grey @ 232.. => [8 + 10 * (grey - 232); 3],
            colour => [36, 6, 1].map(|place| level((colour - 16) / place % 6)),
        }
    }

    fn brightness(self) -> u32 {
        self.rgb().iter().zip([299, 587, 114]).map(|(&part, weight)| u32::from(part) * weight).sum()
    }

    /// Black or white, whichever can be read on this colour.
    pub(crate) fn ink(self) -> Paint {
        if self.brightness() > 140_000 { Paint::BLACK } else { Paint::WHITE }
    }
}

/// The colours of one game.
#[derive(Clone, Debug)]
pub(crate) struct Theme {
    players: [Paint; 2],
    /// The dark cells and the light ones.
    cells: [Paint; 2],
    pub(crate) mark: Paint,
    /// Whether the holes are the unused colour of a chequered board, and are drawn as that.
    pub(crate) solid: bool,
}

impl Theme {
    pub(crate) fn new(info: &Info) -> Theme {
        let players = match info.players.each_ref().map(|name| paint_named(name)) {
            [Some(first), Some(second)] if first != second => [first, second],
            [Some(first), _] => [first, first.ink()],
            [None, Some(second)] => [second.ink(), second],
            [None, None] => [Paint::BLACK, Paint::WHITE],
        };
        let solid = info.board.as_ref().is_some_and(uses_one_colour);
        let square = info.board.as_ref().is_some_and(|board| board.shape == Shape::Square);
        // Where pieces travel, chequers help the eye along the diagonals.
        let chequered = square && (solid || info.kinds.len() > 1);
        let has = |name| paint_named(name).is_some_and(|paint| players.contains(&paint));
        let (cells, mark) = match info.notation {
            Some(Notation::Othello) => ([29, 29], 106),
            _ if chequered => ([137, 180], 107),
            _ if (has("yellow") || has("orange")) && !has("blue") => ([32, 32], 44),
            _ if has("yellow") || has("orange") => ([244, 244], 65),
            _ => ([179, 179], 107),
        };
        Theme { players, cells: cells.map(Paint), mark: Paint(mark), solid }
    }

    pub(crate) fn owner(&self, owner: Option<Player>) -> Paint {
        owner.map_or(Paint::PURPLE, |player| self.players[player.index()])
    }

    pub(crate) fn ground(&self, cell: Cell) -> Paint {
        self.cells[usize::from((cell.row + cell.column) % 2)]
    }

    pub(crate) fn chequered(&self) -> bool {
        self.cells[0] != self.cells[1]
    }
}

fn uses_one_colour(board: &Board) -> bool {
    let colour = |cell: &Cell| (cell.row + cell.column) % 2;
    let area = usize::from(board.width) * usize::from(board.height);
    board.shape == Shape::Square
        && board.cells.len() < area
        && board.cells.len() >= area / 2
        && board.cells.iter().all(|cell| colour(cell) == colour(&board.cells[0]))
}

/// Players who are named after a colour get it.
fn paint_named(name: &str) -> Option<Paint> {
    Some(match name.to_lowercase().as_str() {
        "black" | "dark" => Paint::BLACK,
        "white" | "light" => Paint::WHITE,
        "red" => Paint(196),
        "yellow" | "gold" => Paint(226),
        "blue" => Paint(20),
        "green" => Paint(22),
        "orange" => Paint(215),
        "purple" => Paint(91),
        "silver" | "grey" | "gray" => Paint(253),
        _ => return None,
    })
}

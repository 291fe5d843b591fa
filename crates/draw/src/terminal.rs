//! A picture as lines of text.

use plyground_core::{Board, Cell, Notation, Piece, Player, Shape};
use unicode_width::UnicodeWidthStr;

use crate::Picture;
use crate::picture::{Figure, rows_from_top};
use crate::theme::Paint;

/// Whether text may hold the escape codes for colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Letters tell the players apart, and brackets mark the last move.
    Off,
    /// For terminals with 256 colours and Unicode.
    On,
}

/// The width that the shared variables are wrapped to.
const LINE: usize = 78;

pub(crate) fn draw(picture: &Picture, colour: Colour) -> String {
    let mut lines = Vec::new();
    if let Some(board) = &picture.info.board {
        lines = Grid::new(picture, board, colour).lines();
        lines.push(String::new());
    }
    lines.extend(picture.legend().into_iter().map(|entry| legend(picture, entry, colour)));
    let mut facts = String::new();
    for fact in picture.key().into_iter().chain(picture.shared_facts()) {
        if !facts.is_empty() && facts.width() + fact.width() > LINE {
            lines.push(std::mem::take(&mut facts));
        }
        facts = facts + &fact + "   ";
    }
    lines.push(facts);
    let text: String = lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if text.trim().is_empty() { String::new() } else { format!("{}\n", text.trim_end()) }
}

fn legend(picture: &Picture, (emblem, text): (Option<Piece>, String), colour: Colour) -> String {
    let emblem = emblem.map_or(String::new(), |piece| match colour {
        Colour::Off if text.starts_with(&format!("{}:", picture.symbol(piece))) => String::new(),
        Colour::Off => format!("{} ", picture.symbol(piece)),
        Colour::On => {
            let (ink, ground) =
                (picture.theme.owner(piece.owner), picture.theme.ground(Cell::new(0, 0)));
            painted(&format!(" {} ", sign(picture, piece)), ink, ground) + " "
        }
    });
    emblem + &text
}

fn sign(picture: &Picture, piece: Piece) -> char {
    match picture.figure(piece) {
        Figure::Disc => '●',
        Figure::Block => '◆',
        Figure::Token(sign) | Figure::Sign(sign) => sign,
    }
}

fn painted(text: &str, ink: Paint, ground: Paint) -> String {
    format!("\x1b[1;38;5;{};48;5;{}m{text}\x1b[0m", ink.0, ground.behind_text().0)
}

/// Pads to a width, with the odd space on the left so that digits line up.
fn centred(text: &str, width: usize) -> String {
    let spare = width.saturating_sub(text.width());
    format!("{}{text}{}", " ".repeat(spare.div_ceil(2)), " ".repeat(spare / 2))
}

struct Grid<'p> {
    picture: &'p Picture,
    board: &'p Board,
    colour: Colour,
    /// Columns of text for one cell, with room for the brackets.
    width: usize,
}

impl<'p> Grid<'p> {
    fn new(picture: &'p Picture, board: &'p Board, colour: Colour) -> Grid<'p> {
        let mut grid = Grid { picture, board, colour, width: 0 };
        let widest = board.cells.iter().map(|&cell| grid.content(cell).width()).max().unwrap_or(1);
        // Counters get room to grow, and a hexagon's row must shift by half a cell.
        grid.width = widest.max(if picture.info.kinds.is_empty() { 2 } else { 1 }) + 2;
        if board.shape == Shape::Hex {
            grid.width = grid.width.next_multiple_of(2);
        }
        grid
    }

    fn lines(&self) -> Vec<String> {
        let mut rows: Vec<u8> = (0..self.board.height).collect();
        rows.sort_by_key(|&row| rows_from_top(self.board, row));
        let mut lines = vec![self.letters(rows[0])];
        for &row in &rows {
            let cells: String =
                (0..self.board.width).map(|at| self.cell(Cell::new(at, row))).collect();
            let [left, right] = [format!("{:>2} ", row + 1), format!(" {:<2}", row + 1)]
                .map(|label| self.label(&label, Player::Second));
            lines.push(format!("{}{left}{cells}{right}{}", self.indent(row), self.key(row)));
        }
        lines.push(self.letters(rows[rows.len() - 1]));
        lines
    }

    fn indent(&self, row: u8) -> String {
        " ".repeat(if self.board.shape == Shape::Hex {
            usize::from(row) * self.width / 2
        } else {
            0
        })
    }

    fn letters(&self, beside: u8) -> String {
        let letter = |column| centred(&self.board.letter(column).to_string(), self.width);
        let letters: String = (0..self.board.width).map(letter).collect();
        format!("{}   {}", self.indent(beside), self.label(&letters, Player::First))
    }

    /// In Hex, the coordinates along an edge have the colour of the player who must reach it.
    fn label(&self, text: &str, edge_owner: Player) -> String {
        if self.colour == Colour::Off || self.picture.info.notation != Some(Notation::Hex) {
            return text.into();
        }
        let ground = self.picture.theme.owner(Some(edge_owner));
        painted(text, ground.ink(), ground)
    }

    /// A row of the key to the squares' numbers, which stands beside the board.
    fn key(&self, row: u8) -> String {
        let Some(numbers) = &self.picture.square_numbers else { return String::new() };
        let width = numbers.len().to_string().len() + 1;
        let number = |at| numbers.get(&Cell::new(at, row)).map_or(String::new(), usize::to_string);
        let row: String =
            (0..self.board.width).map(|at| format!("{:>width$}", number(at))).collect();
        format!("   {row}")
    }

    fn content(&self, cell: Cell) -> String {
        let numbers = self.picture.numbers(cell);
        match (self.picture.view.pieces.get(&cell), self.colour) {
            (Some(&piece), Colour::On) => format!("{}{numbers}", sign(self.picture, piece)),
            (Some(&piece), Colour::Off) => format!("{}{numbers}", self.picture.symbol(piece)),
            (None, _) if !numbers.is_empty() => numbers,
            (None, Colour::On) if self.picture.theme.chequered() => " ".into(),
            (None, Colour::On) => "·".into(),
            (None, Colour::Off) => ".".into(),
        }
    }

    fn cell(&self, cell: Cell) -> String {
        let (theme, marked) = (&self.picture.theme, self.picture.marked.contains(&cell));
        let present = self.board.contains(cell);
        let content = if present { self.content(cell) } else { String::new() };
        // Where dots show the cells, the holes between them are bare board.
        let dotted = self.board.shape == Shape::Square
            && !theme.chequered()
            && !self.picture.info.kinds.is_empty();
        if self.colour == Colour::Off || !(present || theme.solid || dotted) {
            return centred(&if marked { format!("[{content}]") } else { content }, self.width);
        }
        let ink = match self.picture.view.pieces.get(&cell) {
            Some(piece) => theme.owner(piece.owner),
            None if content == "·" => Paint::DOT,
            None => Paint::BLACK,
        };
        let ground = if marked { theme.mark } else { theme.ground(cell) };
        painted(&centred(&content, self.width), ink, ground)
    }
}

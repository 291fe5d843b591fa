/// A cell by its coordinates, counted from 0. Cells sort row by row from `a1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// 0 for row 1.
    pub row: u8,
    /// 0 for column a.
    pub column: u8,
}

impl Cell {
    /// The cell in a column and a row, both counted from 0.
    pub fn new(column: u8, row: u8) -> Cell {
        Cell { row, column }
    }
}

/// How cells touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangle of squares.
    Square,
    /// A rhombus of hexagons: a cell also touches those at (+1, -1) and (-1, +1).
    Hex,
}

/// The cells of a board, their names and the way up that it is drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Board {
    /// How cells touch.
    pub shape: Shape,
    /// Columns, at most [`Board::MAX_SIDE`].
    pub width: u8,
    /// Rows, at most [`Board::MAX_SIDE`].
    pub height: u8,
    /// The cells that aren't holes, sorted.
    pub cells: Vec<Cell>,
    /// Whether row 1 is drawn at the top.
    pub flipped: bool,
    /// Whether column letters skip `i`.
    pub without_i: bool,
}

impl Board {
    /// The most columns or rows.
    pub const MAX_SIDE: u8 = 26;

    /// A board without holes.
    pub fn new(shape: Shape, width: u8, height: u8) -> Board {
        let cells = (0..height).flat_map(|row| (0..width).map(move |column| Cell { row, column }));
        Board { shape, width, height, cells: cells.collect(), flipped: false, without_i: false }
    }

    /// Whether the cell is on the board and not a hole.
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    /// The cell at coordinates counted from 0, unless that is off the board or a hole.
    pub fn cell_at(&self, column: i64, row: i64) -> Option<Cell> {
        let cell = Cell::new(column.try_into().ok()?, row.try_into().ok()?);
        self.contains(cell).then_some(cell)
    }

    /// The letter of a column counted from 0.
    pub fn letter(&self, column: u8) -> char {
        self.letters().nth(column.into()).unwrap_or('?')
    }

    /// The name of a cell, such as `e4`.
    pub fn name(&self, cell: Cell) -> String {
        format!("{}{}", self.letter(cell.column), u32::from(cell.row) + 1)
    }

    /// The cell of that name, in either letter case, unless it is off the board or a hole.
    pub fn cell_named(&self, name: &str) -> Option<Cell> {
        let mut chars = name.chars();
        let letter = chars.next()?.to_ascii_lowercase();
        let digits = chars.as_str();
        if digits.starts_with(['0', '+']) {
            return None;
        }
        let column = self.letters().position(|l| l == letter)?;
        self.cell_at(column as i64, i64::from(digits.parse::<u8>().ok()?) - 1)
    }

    fn letters(&self) -> impl Iterator<Item = char> {
        ('a'..='z').filter(|&letter| !(self.without_i && letter == 'i'))
    }
}

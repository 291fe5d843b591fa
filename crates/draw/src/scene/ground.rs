//! An empty board: its frame, cells, lines and lettering.

use plyground_core::{Board, Cell, Shape, Value};

use super::mark::{Mark, Rgb, circle, line, polygon, rounded};
use super::style::{Style, cells, hints, members};
use crate::Picture;
use crate::geometry::{PITCH, centre, corners};
use crate::sheet::Point;

const HALF: f64 = PITCH / 2.0;
/// The radius of a pit, and of a hole in a rack.
const PIT: f64 = 21.0;
const SQUARE_SIDES: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const HEX_SIDES: [(i32, i32); 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];

pub(super) struct Ground<'p> {
    picture: &'p Picture,
    board: &'p Board,
    pub style: Style,
    pub colour: Rgb,
    /// The top left corner, in the coordinates of [`centre`].
    origin: Point,
    pub size: Point,
    turned: bool,
}

impl<'p> Ground<'p> {
    pub fn new(picture: &'p Picture, board: &'p Board, turned: bool) -> Self {
        let style = picture.style();
        let whole = Board::new(board.shape, board.width, board.height).cells;
        let is_hex = board.shape == Shape::Hex && !board.cells.is_empty();
        let centres = if is_hex { &board.cells } else { &whole }
            .iter()
            .map(|cell| centre(board, cell.column.into(), cell.row.into()));
        let [low, high] = [f64::min, f64::max].map(|pick| {
            centres.clone().reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))).unwrap_or_default()
        });
        let reach = match style {
            _ if is_hex => 58.0,
            Style::Pits => 40.0,
            _ => 44.0,
        };
        Ground {
            picture,
            board,
            style,
            colour: picture.ground_colour(),
            origin: (low.0 - reach, low.1 - reach),
            size: (high.0 - low.0 + 2.0 * reach, high.1 - low.1 + 2.0 * reach),
            turned: turned && style != Style::Rack,
        }
    }

    fn placed(&self, (x, y): Point) -> Point {
        let (x, y) = (x - self.origin.0, y - self.origin.1);
        if self.turned { (self.size.0 - x, self.size.1 - y) } else { (x, y) }
    }

    /// A point so many columns and rows from the middle of a cell.
    fn beside(&self, cell: Cell, columns: f64, rows: f64) -> Point {
        let (column, row) = (f64::from(cell.column) + columns, f64::from(cell.row) + rows);
        self.placed(centre(self.board, column, row))
    }

    pub fn is_store(&self, cell: Cell) -> bool {
        let mut stores = hints(&self.picture.info, "store").flat_map(members).flat_map(cells);
        self.style == Style::Pits && stores.any(|&store| store == cell)
    }

    pub fn centre(&self, cell: Cell) -> Point {
        let (x, y) = self.beside(cell, 0.0, 0.0);
        (x, if self.is_store(cell) { self.size.1 / 2.0 } else { y })
    }

    pub fn outline(&self, cell: Cell) -> String {
        let (x, y) = self.centre(cell);
        match self.style {
            _ if self.is_store(cell) => rounded((x - PIT, 19.0), (x + PIT, 2.0 * y - 19.0), PIT),
            Style::Pits => circle((x, y), PIT),
            _ => self.tile(cell),
        }
    }

    fn tile(&self, cell: Cell) -> String {
        polygon(corners(self.board, cell).into_iter().map(|corner| self.placed(corner)))
    }

    fn neighbour(&self, cell: Cell, (columns, rows): (i32, i32)) -> Option<Cell> {
        let column = i64::from(cell.column) + i64::from(columns);
        self.board.cell_at(column, i64::from(cell.row) + i64::from(rows))
    }

    fn sides(&self) -> &'static [(i32, i32)] {
        if self.board.shape == Shape::Hex { &HEX_SIDES } else { &SQUARE_SIDES }
    }

    /// One path with a part for each cell.
    fn each(&self, part: impl Fn(Cell) -> String) -> String {
        self.board.cells.iter().map(|&cell| part(cell)).collect()
    }

    pub fn marks(&self) -> Vec<Mark> {
        let frame = match self.style {
            Style::Squares | Style::Chequered => self.colour.shaded(0.56),
            _ => self.colour,
        };
        let mut marks = vec![match self.board.shape {
            Shape::Hex => Mark::outlined(self.each(|cell| self.tile(cell)), frame, frame, 58.0),
            _ => {
                let radius = if self.style == Style::Pits { 30.0 } else { 8.0 };
                Mark::filled(rounded((0.0, 0.0), self.size, radius), frame)
            }
        }];
        marks.extend(self.edges());
        marks.extend(self.surface());
        marks.extend(self.ornaments());
        marks.extend(self.coordinates(frame.mixed(frame.ink(), 0.8)));
        marks.extend(self.labels());
        marks
    }

    fn surface(&self) -> Vec<Mark> {
        let (colour, ink) = (self.colour, self.colour.ink());
        let tiles = |wanted: &dyn Fn(Cell) -> bool| {
            self.each(|cell| if wanted(cell) { self.tile(cell) } else { String::new() })
        };
        let pale = colour.mixed(Rgb([255, 244, 220]), 0.74);
        match self.style {
            Style::Chequered if self.board.shape == Shape::Square => {
                let dark = |cell: Cell| (cell.row + cell.column).is_multiple_of(2);
                let light = match self.picture.theme.solid {
                    true => rounded((20.0, 20.0), (self.size.0 - 20.0, self.size.1 - 20.0), 0.0),
                    false => tiles(&|_| true),
                };
                let used = tiles(&|cell| self.picture.theme.solid || dark(cell));
                vec![Mark::filled(light, pale), Mark::filled(used, colour)]
            }
            Style::Chequered => Vec::from_iter([0_u8, 1, 2].map(|shade| {
                let cells = tiles(&|cell| (cell.column + 2 * cell.row) % 3 == shade);
                Mark::filled(cells, colour.mixed(pale, f64::from(shade) / 2.0))
            })),
            Style::Squares => {
                vec![Mark::outlined(tiles(&|_| true), colour, colour.shaded(0.56), 1.2)]
            }
            Style::Crossings => {
                let joins = |cell| {
                    let onward = self.sides()[..self.sides().len() / 2].iter();
                    let next = onward.filter_map(|&side| self.neighbour(cell, side));
                    next.map(|next| line([self.centre(cell), self.centre(next)])).collect()
                };
                vec![Mark::stroked(self.each(joins), ink, 1.2)]
            }
            Style::Points => {
                vec![Mark::filled(self.each(|cell| circle(self.centre(cell), 5.5)), ink)]
            }
            Style::Pits => {
                let pits = self.each(|cell| self.outline(cell));
                vec![Mark::outlined(pits, colour.shaded(0.5), colour.mixed(pale, 0.4), 1.2)]
            }
            Style::Rack => {
                let holes = self.each(|cell| circle(self.centre(cell), PIT - 1.0));
                vec![Mark::outlined(holes, colour.mixed(Rgb::WHITE, 0.9), colour.shaded(0.3), 2.0)]
            }
        }
    }

    /// The cells of a value that are on the board: those of a plug-in or a Rust game may not be.
    fn cells<'v>(&'v self, value: &'v Value) -> impl Iterator<Item = Cell> + 'v {
        cells(value).iter().copied().filter(|&cell| self.board.contains(cell))
    }

    fn ornaments(&self) -> Vec<Mark> {
        let (info, ink, mut marks) = (&self.picture.info, self.colour.ink(), Vec::new());
        for look in hints(info, "tint") {
            let cells = members(look).flat_map(|set| self.cells(set));
            let path: String = cells.map(|cell| self.outline(cell)).collect();
            marks.extend(Rgb::named(&look.word).map(|tint| Mark::filled(path, tint).faded(0.45)));
        }
        for set in hints(info, "lines").flat_map(members) {
            let stops: Vec<_> = self.cells(set).map(|cell| self.centre(cell)).collect();
            marks.extend((stops.len() > 1).then(|| Mark::stroked(line(stops), ink, 2.6)));
        }
        let dotted = hints(info, "dots").flat_map(members).flat_map(|set| self.cells(set));
        let dots: String = dotted.map(|cell| circle(self.centre(cell), 4.0)).collect();
        marks.extend((!dots.is_empty()).then(|| Mark::filled(dots, ink)));
        marks
    }

    /// Thick lines along the outer sides of cells, whose inner halves the cells then cover.
    fn edges(&self) -> Vec<Mark> {
        let reach = if self.board.shape == Shape::Hex { 0.5 / 3_f64.sqrt() } else { 0.5 };
        let side = |cell: Cell, (columns, rows): (i32, i32)| {
            let (from, to) =
                (self.beside(cell, 0.0, 0.0), self.beside(cell, columns.into(), rows.into()));
            let (across, down) = (to.0 - from.0, to.1 - from.1);
            let (x, y) = (from.0 + across / 2.0, from.1 + down / 2.0);
            line([-reach, reach].map(|way| (x + way * down, y - way * across)))
        };
        let mut marks = Vec::new();
        for look in hints(&self.picture.info, "edge") {
            let Some(&Value::Player(player)) = look.values.first() else { continue };
            for way in members(look) {
                let &Value::Dir(columns, rows) = way else { continue };
                let way = (columns.signum(), rows.signum());
                let path = self.each(|cell| {
                    let facing = self.sides().iter().filter(|to| to.0 * way.0 + to.1 * way.1 > 0);
                    let is_open = |to| self.neighbour(cell, to).is_none();
                    let outer = facing.filter(|&&to| is_open(to) && is_open(way));
                    outer.map(|&to| side(cell, to)).collect()
                });
                marks.push(Mark::stroked(path, self.picture.player_colour(player), 12.0));
            }
        }
        marks
    }

    fn coordinates(&self, ink: Rgb) -> Vec<Mark> {
        let board = self.board;
        if self.style == Style::Pits || self.picture.square_numbers.is_some() {
            return Vec::new();
        }
        let is_hex = board.shape == Shape::Hex;
        let whole = Board::new(board.shape, board.width, board.height);
        let cells = if is_hex { &board.cells } else { &whole.cells };
        // Letters go below and numbers to the left, whichever way up the board is.
        let (down, left) = (board.flipped != self.turned, !self.turned);
        let way = |forwards: bool| if forwards { 1.0 } else { -1.0 };
        let end = |of: &dyn Fn(&&Cell) -> bool, last: bool| {
            let mut line = cells.iter().filter(of);
            if last { line.next_back() } else { line.next() }.copied()
        };
        // On hexagons, letters and numbers meet at a blunt corner, where they have room.
        let (out, down) = if is_hex { (0.86, left) } else { (0.71, down) };
        let letters = (0..board.width).filter_map(|column| {
            let cell = end(&|cell| cell.column == column, down)?;
            let out = if is_hex { 1.02 } else { out };
            let at =
                self.beside(cell, if is_hex { -0.3 * way(down) } else { 0.0 }, out * way(down));
            Some(Mark::text(board.letter(column), at, 12.0, ink))
        });
        let numbers = (0..board.height).filter(|_| self.style != Style::Rack).filter_map(|row| {
            let cell = end(&|cell| cell.row == row, !left)?;
            Some(Mark::text(row + 1, self.beside(cell, out * way(!left), 0.0), 12.0, ink))
        });
        letters.chain(numbers).collect()
    }

    fn labels(&self) -> Vec<Mark> {
        let numbers = self.picture.square_numbers.iter().flatten();
        let mut labels: Vec<_> = numbers.map(|(&cell, it)| (cell, it.to_string())).collect();
        for look in hints(&self.picture.info, "label") {
            let cells: Vec<_> = members(look).flat_map(|set| self.cells(set)).collect();
            let words: Vec<_> = match cells.len() {
                1 => vec![look.word.as_str()],
                _ => look.word.split_whitespace().collect(),
            };
            labels.extend(cells.into_iter().zip(words.into_iter().cycle().map(String::from)));
        }
        let label = |(cell, text): (Cell, String)| {
            let ((x, y), length) = (self.centre(cell), text.chars().count() as f64);
            let size = (66.0 / length).min(8.5);
            let at = match self.style {
                Style::Pits if self.beside(cell, 0.0, 0.0).1 < self.size.1 / 2.0 => {
                    (x, self.beside(cell, 0.0, 0.0).1 - PIT - 9.0)
                }
                Style::Pits => (x, self.beside(cell, 0.0, 0.0).1 + PIT + 9.0),
                _ if self.board.shape == Shape::Hex => (x, y - HALF + 9.0),
                _ => (x - HALF + 1.0 + 0.34 * size * length, y - HALF + 5.5),
            };
            Mark::text(text, at, size, self.colour.ink())
        };
        labels.into_iter().map(label).collect()
    }
}

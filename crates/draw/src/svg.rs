//! A picture as an SVG document.

use plyground_core::{Board, Cell, Notation, Piece, Player, Shape};
use unicode_width::UnicodeWidthStr;

use crate::Picture;
use crate::picture::{Figure, rows_from_top};
use crate::sheet::{Point, document, points, text_element};
use crate::theme::Paint;

/// From one cell's centre to the next in its row.
pub(crate) const PITCH: f64 = 48.0;
/// From a hexagon's centre to a corner.
const CORNER: f64 = PITCH / 1.732_050_8;
/// Around the board, for the coordinates.
const MARGIN: f64 = 36.0;
/// The height of a line under the board, its font size, and a generous width of one character.
const LINE: (f64, f64, f64) = (26.0, 15.0, 9.5);

pub(crate) fn draw(picture: &Picture, caption: &str) -> String {
    let mut canvas = Canvas { picture, body: String::new() };
    let (mut width, mut y) = match &picture.info.board {
        Some(board) => canvas.board(board),
        None => (0.0, MARGIN / 2.0),
    };
    let (line_height, font_size, character) = LINE;

    let facts = picture.shared_facts().into_iter().map(|fact| (None, fact));
    let caption = [(None, caption.to_owned())].into_iter().filter(|_| !caption.is_empty());
    for (emblem, text) in caption.chain(picture.legend()).chain(facts) {
        let mut x = MARGIN;
        if let Some(piece) = emblem {
            canvas.piece(piece, (x + 10.0, y + line_height / 2.0), 10.0);
            x += 28.0;
        }
        canvas.text(&text, (x, y + line_height / 2.0), font_size, r#"text-anchor="start""#);
        width = f64::max(width, x + text.width() as f64 * character + MARGIN / 2.0);
        y += line_height;
    }
    document(&picture.info.title, (width, y + MARGIN / 2.0), &canvas.body)
}

/// The centre of a cell, or of the place of a coordinate just off the board.
pub(crate) fn centre(board: &Board, column: f64, row: f64) -> Point {
    let first_row = f64::from(rows_from_top(board, 0));
    let down = if board.flipped { row } else { first_row - row };
    match board.shape {
        Shape::Hex => (
            1.5 * MARGIN + (column + row / 2.0 + 0.5) * PITCH,
            MARGIN + (1.5 * down + 1.0) * CORNER,
        ),
        _ => (MARGIN + (column + 0.5) * PITCH, MARGIN + (down + 0.5) * PITCH),
    }
}

/// The width and the height of a board with its margins.
pub(crate) fn extent(board: &Board) -> Point {
    let (last_column, last_row) = (f64::from(board.width - 1), f64::from(board.height - 1));
    let (right, one_end) = centre(board, last_column, last_row);
    let bottom = one_end.max(centre(board, 0.0, 0.0).1);
    let slant = if board.shape == Shape::Hex { MARGIN / 2.0 } else { 0.0 };
    (right + PITCH / 2.0 + MARGIN + slant, bottom + PITCH / 2.0 + MARGIN + slant / 2.0)
}

pub(crate) fn corners(board: &Board, cell: Cell) -> Vec<Point> {
    let (x, y) = centre(board, cell.column.into(), cell.row.into());
    let (half, rise) = (PITCH / 2.0, CORNER / 2.0);
    let corners: &[Point] = match board.shape {
        Shape::Hex => &[
            (0.0, -CORNER),
            (half, -rise),
            (half, rise),
            (0.0, CORNER),
            (-half, rise),
            (-half, -rise),
        ],
        _ => &[(-half, -half), (half, -half), (half, half), (-half, half)],
    };
    corners.iter().map(|(right, down)| (x + right, y + down)).collect()
}

/// The letters and the numbers around a board, each with its place.
pub(crate) fn coordinates(board: &Board) -> Vec<(String, Point)> {
    let out = if board.shape == Shape::Hex { 1.1 } else { 0.8 };
    let mut names = Vec::new();
    for column in 0..board.width {
        for row in [-out, f64::from(board.height - 1) + out] {
            names.push((board.letter(column).to_string(), centre(board, column.into(), row)));
        }
    }
    for row in 0..board.height {
        for column in [-out, f64::from(board.width - 1) + out] {
            names.push(((row + 1).to_string(), centre(board, column, row.into())));
        }
    }
    names
}

struct Canvas<'p> {
    picture: &'p Picture,
    body: String,
}

impl Canvas<'_> {
    fn add(&mut self, element: String) {
        self.body += &element;
        self.body.push('\n');
    }

    /// Text whose middle is at the height of `y`.
    fn text(&mut self, text: &str, at: Point, size: f64, attributes: &str) {
        self.add(text_element(text, at, size, attributes));
    }

    /// Draws the board, and gives its width and height with the margins.
    fn board(&mut self, board: &Board) -> Point {
        let Picture { theme, marked, view, square_numbers, .. } = self.picture;
        let at = |cell: Cell| centre(board, cell.column.into(), cell.row.into());
        if board.shape == Shape::Hex && self.picture.info.notation == Some(Notation::Hex) {
            self.hex_edges(board);
        }
        for cell in Board::new(board.shape, board.width, board.height).cells {
            if board.contains(cell) || theme.solid {
                let ground = if marked.contains(&cell) { theme.mark } else { theme.ground(cell) };
                self.cell(board, cell, ground);
            } else if board.shape == Shape::Square {
                let ((x, y), half) = (at(cell), PITCH / 2.0);
                let (x, y, fill) = (x - half, y - half, Paint::HOLE);
                self.body.insert_str(0, &format!("<rect x=\"{x}\" y=\"{y}\" width=\"{PITCH}\" height=\"{PITCH}\" fill=\"{fill}\"/>\n"));
            }
        }
        for &cell in &board.cells {
            let ((x, y), piece) = (at(cell), view.pieces.get(&cell));
            if let Some(&piece) = piece {
                self.piece(piece, (x, y), 0.39 * PITCH);
            }
            let numbers = self.picture.numbers(cell);
            let fitting = 1.3 * PITCH / numbers.len().max(3) as f64;
            if piece.is_some() && !numbers.is_empty() {
                let halo = r##"font-weight="bold" stroke="#ffffff" stroke-width="3" paint-order="stroke""##;
                self.text(&numbers, (x, y + 0.3 * PITCH), fitting.min(13.0), halo);
            } else if !numbers.is_empty() {
                self.text(&numbers, (x, y), fitting, "");
            }
            if let Some(number) = square_numbers.as_ref().and_then(|numbers| numbers.get(&cell)) {
                let corner = (x - PITCH / 2.0 + 1.0, y - PITCH / 2.0 + 5.5);
                self.text(&number.to_string(), corner, 9.0, r#"text-anchor="start""#);
            }
        }
        self.coordinates(board);
        extent(board)
    }

    fn cell(&mut self, board: &Board, cell: Cell, ground: Paint) {
        let corners = points(corners(board, cell));
        let edge =
            if self.picture.theme.chequered() { "none".into() } else { Paint::FAINT.to_string() };
        self.add(format!(r#"<polygon points="{corners}" fill="{ground}" stroke="{edge}"/>"#));
    }

    /// In Hex, each edge has the colour of the player who must reach it.
    fn hex_edges(&mut self, board: &Board) {
        let (columns, rows) = (f64::from(board.width - 1), f64::from(board.height - 1));
        let frame = |out: f64| {
            [(-out, -out), (columns + out, -out), (columns + out, rows + out), (-out, rows + out)]
                .map(|(column, row)| centre(board, column, row))
        };
        let (outer, inner) = (frame(0.8), frame(0.0));
        for side in 0..4 {
            let next = (side + 1) % 4;
            let band = points([outer[side], outer[next], inner[next], inner[side]]);
            let fill = self.picture.theme.owner(Some(Player::BOTH[side % 2]));
            self.add(format!(
                r#"<polygon points="{band}" fill="{fill}" stroke="{}"/>"#,
                Paint::FAINT
            ));
        }
    }

    fn coordinates(&mut self, board: &Board) {
        let style = format!(r#"fill="{}""#, Paint::FAINT);
        for (name, at) in coordinates(board) {
            self.text(&name, at, 14.0, &style);
        }
    }

    fn piece(&mut self, piece: Piece, (x, y): Point, radius: f64) {
        let (figure, paint) = (self.picture.figure(piece), self.picture.theme.owner(piece.owner));
        let black = Paint::BLACK;
        if matches!(figure, Figure::Disc | Figure::Token(_)) {
            self.add(format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{paint}" stroke="{black}"/>"#
            ));
        }
        match figure {
            Figure::Disc => {}
            Figure::Token(sign) => {
                let style = format!(r#"fill="{}""#, paint.ink());
                self.text(&sign.to_string(), (x, y), 1.3 * radius, &style);
            }
            Figure::Block => {
                let reach = 0.8 * radius;
                let corners =
                    points([(x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y)]);
                self.add(format!(
                    r#"<polygon points="{corners}" fill="{paint}" stroke="{black}"/>"#
                ));
            }
            Figure::Sign(sign) => {
                let style = format!(
                    r#"fill="{paint}" stroke="{black}" stroke-width="{:.1}" stroke-linejoin="round" paint-order="stroke""#,
                    if paint == black { 0.0 } else { 2.0 },
                );
                // The selector asks for the pawn as text, not as an emoji with its own colour.
                let text = if sign == '♟' { "♟\u{fe0e}".into() } else { sign.to_string() };
                self.text(&text, (x, y), 2.2 * radius, &style);
            }
        }
    }
}

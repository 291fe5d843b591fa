//! A picture as an SVG document, and where the cells of a board lie.

use plyground_core::{Board, Cell, Piece, Player, Shape};
use unicode_width::UnicodeWidthStr;

use crate::picture::rows_from_top;
use crate::sheet::{Point, Sheet, document, text_element};
use crate::{Mark, Picture, Scene};

/// From one cell's centre to the next in its row.
pub(crate) const PITCH: f64 = 48.0;
/// From a hexagon's centre to a corner.
const CORNER: f64 = PITCH / 1.732_050_8;
/// Around the board, for the coordinates.
const MARGIN: f64 = 36.0;
/// The height of a line under the board, its font size, and a generous width of one character.
const LINE: (f64, f64, f64) = (26.0, 15.0, 9.5);

pub(crate) fn draw(picture: &Picture, caption: &str) -> String {
    const BORDER: f64 = 12.0;
    let (scene, picture) = (picture.scene(false), picture.without_hidden());
    let figure = |piece: Piece| scene.figures[Scene::figure_of(piece)].as_slice();
    let mut sheet = Sheet::default();
    add(&mut sheet, &scene.ground, (BORDER, BORDER), 1.0);
    for spot in &scene.spots {
        add(&mut sheet, &spot.under, (BORDER, BORDER), 1.0);
        let at = (BORDER + spot.centre.0, BORDER + spot.centre.1);
        add(&mut sheet, spot.piece.map_or(&[], figure), at, 1.0);
        add(&mut sheet, &spot.over, (BORDER, BORDER), 1.0);
    }

    let (mut width, mut y) = (scene.size.0 + 2.0 * BORDER, scene.size.1 + 1.5 * BORDER);
    let (line_height, font_size, character) = LINE;
    let kinds = picture.info.kinds.iter().enumerate().filter(|_| picture.key().is_some());
    let key = kinds.map(|(index, kind)| {
        (Some(Piece::new(index, (!kind.neutral).then_some(Player::First))), kind.name.clone())
    });
    let facts = picture.shared_facts().into_iter().map(|fact| (None, fact));
    let caption = [(None, caption.to_owned())].into_iter().filter(|_| !caption.is_empty());
    for (emblem, text) in caption.chain(picture.legend()).chain(key).chain(facts) {
        let (x, middle) =
            (BORDER + if emblem.is_some() { 28.0 } else { 0.0 }, y + line_height / 2.0);
        add(&mut sheet, emblem.map_or(&[], figure), (BORDER + 10.0, middle), 0.5);
        sheet.add(text_element(&text, (x, middle), font_size, r#"text-anchor="start""#));
        width = f64::max(width, x + text.width() as f64 * character + BORDER);
        y += line_height;
    }
    let body =
        format!("<g stroke-linecap=\"round\" stroke-linejoin=\"round\">\n{}</g>\n", sheet.body);
    document(&picture.info.title, (width, y + BORDER), &body)
}

fn add(sheet: &mut Sheet, marks: &[Mark], (x, y): Point, scale: f64) {
    if !marks.is_empty() {
        let marks: String = marks.iter().map(Mark::svg).collect();
        sheet.add(format_args!(
            r#"<g transform="translate({x:.1} {y:.1}) scale({scale})">{marks}</g>"#
        ));
    }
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

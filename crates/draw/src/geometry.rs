//! Where the cells of a board lie in a drawing.

use plyground_core::{Board, Cell, Shape};

use crate::picture::rows_from_top;
use crate::sheet::Point;

/// From one cell's centre to the next in its row.
pub(crate) const PITCH: f64 = 48.0;
/// From a hexagon's centre to a corner.
const CORNER: f64 = PITCH / 1.732_050_8;
/// Around the board, for the coordinates.
const MARGIN: f64 = 36.0;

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

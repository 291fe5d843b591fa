//! Steps, lines and groups, one cell at a time.

use plyground_core::{Board, Cell, Shape};

use super::Set;

pub(crate) type Dir = (i32, i32);

pub(crate) const ORTHOGONAL: [Dir; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
pub(crate) const DIAGONAL: [Dir; 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];

pub(crate) fn compass(shape: Shape) -> Vec<Dir> {
    let slants: &[Dir] = if shape == Shape::Hex { &[(1, -1), (-1, 1)] } else { &DIAGONAL };
    [&ORTHOGONAL, slants].concat()
}

pub(crate) fn neighbours(shape: Shape) -> Vec<Dir> {
    if shape == Shape::Hex { compass(shape) } else { ORTHOGONAL.to_vec() }
}

/// The coordinates that lie `times` steps away.
fn offset(from: Cell, (dx, dy): Dir, times: i64) -> (i64, i64) {
    (i64::from(from.column) + times * i64::from(dx), i64::from(from.row) + times * i64::from(dy))
}

fn step(board: &Board, from: Cell, dir: Dir, times: i64) -> Option<Cell> {
    let (column, row) = offset(from, dir, times);
    board.cell_at(column, row)
}

pub(super) fn shift(board: &Board, from: &Set, dirs: &[Dir]) -> Set {
    let steps = |&dir| from.iter().filter_map(move |&cell| step(board, cell, dir, 1));
    dirs.iter().flat_map(steps).collect()
}

pub(super) fn run(board: &Board, from: &Set, dirs: &[Dir], within: &Set) -> Set {
    dirs.iter().flat_map(|&dir| flood(board, &shift(board, from, &[dir]), within, &[dir])).collect()
}

pub(super) fn slide(board: &Board, from: &Set, dirs: &[Dir], empty: &Set) -> Set {
    let ray = |&dir| shift(board, &(from | &run(board, from, &[dir], empty)), &[dir]);
    dirs.iter().flat_map(ray).collect()
}

pub(super) fn flood(board: &Board, from: &Set, within: &Set, dirs: &[Dir]) -> Set {
    let mut reached = from & within;
    let mut edge: Vec<Cell> = reached.iter().copied().collect();
    while let Some(cell) = edge.pop() {
        for next in dirs.iter().filter_map(|&dir| step(board, cell, dir, 1)) {
            if within.contains(&next) && reached.insert(next) {
                edge.push(next);
            }
        }
    }
    reached
}

pub(super) fn between(board: &Board, a: Cell, b: Cell) -> Set {
    let distance = i64::from(a.column.abs_diff(b.column).max(a.row.abs_diff(b.row)));
    let leads_there = |&dir: &Dir| step(board, a, dir, distance) == Some(b);
    let Some(dir) = compass(board.shape).into_iter().find(leads_there) else { return Set::new() };
    (1..distance).filter_map(|times| step(board, a, dir, times)).collect()
}

pub(super) fn lines(board: &Board, cells: &Set, length: i32, dirs: &[Dir]) -> Set {
    let beyond = |cell, dir, sign: i64| {
        let member =
            |&n: &i64| step(board, cell, dir, sign * n).is_some_and(|c| cells.contains(&c));
        (1..).take_while(member).count() as i32
    };
    let in_line =
        |cell, dir| dir != (0, 0) && 1 + beyond(cell, dir, 1) + beyond(cell, dir, -1) >= length;
    cells
        .iter()
        .copied()
        .filter(|&cell| length <= 1 || dirs.iter().any(|&dir| in_line(cell, dir)))
        .collect()
}

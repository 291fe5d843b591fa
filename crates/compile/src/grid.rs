//! Where each cell lies among the bits of a set, and constant sets.
//!
//! Cells are numbered row by row from `a1`, so that the lowest bit is the first cell in the game's
//! own order. A spare column ends each row where that adds no word: it saves masks after shifts.

use std::ops::{BitAnd, BitOr, Sub};

use plyground_core::{Board, Cell, Shape};

/// Words in a set on the largest board.
pub const MAX_WORDS: usize = 11;

/// A constant set of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(pub [u64; MAX_WORDS]);

impl Bits {
    pub const NONE: Bits = Bits([0; MAX_WORDS]);

    /// The set of one cell; empty for an index past the last word.
    pub fn single(index: usize) -> Bits {
        let mut bits = Bits::NONE;
        if let Some(word) = bits.0.get_mut(index / 64) {
            *word = 1 << (index % 64);
        }
        bits
    }

    pub fn from_words(words: &[u64]) -> Bits {
        Bits(std::array::from_fn(|at| words.get(at).copied().unwrap_or(0)))
    }

    pub fn is_empty(&self) -> bool {
        *self == Bits::NONE
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The indexes of the cells, in order.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..MAX_WORDS).flat_map(move |at| {
            let rests = std::iter::successors(Some(self.0[at]), |w| Some(w & w.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |w| at * 64 + w.trailing_zeros() as usize)
        })
    }

    fn zip(self, other: Bits, join: impl Fn(u64, u64) -> u64) -> Bits {
        Bits(std::array::from_fn(|at| join(self.0[at], other.0[at])))
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<I: IntoIterator<Item = usize>>(indexes: I) -> Bits {
        let mut bits = Bits::NONE;
        indexes.into_iter().for_each(|index| bits.0[index / 64] |= 1 << (index % 64));
        bits
    }
}

impl BitOr for Bits {
    type Output = Bits;
    fn bitor(self, other: Bits) -> Bits {
        self.zip(other, |a, b| a | b)
    }
}

impl BitAnd for Bits {
    type Output = Bits;
    fn bitand(self, other: Bits) -> Bits {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for Bits {
    type Output = Bits;
    fn sub(self, other: Bits) -> Bits {
        self.zip(other, |a, b| a & !b)
    }
}

/// A constant direction. Parts beyond any board's size are clamped, which changes no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dir {
    pub dx: i16,
    pub dy: i16,
}

impl Dir {
    pub const ZERO: Dir = Dir { dx: 0, dy: 0 };

    pub fn new(dx: i64, dy: i64) -> Dir {
        Dir { dx: dx.clamp(-64, 64) as i16, dy: dy.clamp(-64, 64) as i16 }
    }

    pub fn times(self, n: i64) -> Dir {
        Dir::new(i64::from(self.dx) * n, i64::from(self.dy) * n)
    }

    pub fn plus(self, other: Dir) -> Dir {
        Dir::new((self.dx + other.dx).into(), (self.dy + other.dy).into())
    }

    /// Whether steps in both directions from one cell can meet.
    pub fn heads_like(self, other: Dir) -> bool {
        self.dx * other.dy == self.dy * other.dx && self.dx * other.dx + self.dy * other.dy > 0
    }

    pub fn reverse(self) -> Dir {
        self.times(-1)
    }
}

/// The board as bits. A game without a board has a grid of one cell, which it never uses.
#[derive(Clone, Debug)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    /// Bits from one row to the next.
    pub stride: usize,
    /// Words in a set.
    pub words: usize,
    /// The cells that aren't holes.
    pub all: Bits,
    shape: Shape,
}

impl Grid {
    pub fn new(board: Option<&Board>) -> Grid {
        let unit = Board::new(Shape::Square, 1, 1);
        let board = board.unwrap_or(&unit);
        let (width, height) = (usize::from(board.width), usize::from(board.height));
        let words = (width * height).div_ceil(64);
        let stride = if (width + 1) * height - 1 <= 64 * words { width + 1 } else { width };
        let mut grid = Grid { width, height, stride, words, all: Bits::NONE, shape: board.shape };
        grid.all = grid.bits(&board.cells);
        grid
    }

    /// One more than the highest index of the rectangle.
    pub fn span(&self) -> usize {
        self.stride * (self.height - 1) + self.width
    }

    pub fn index(&self, cell: Cell) -> usize {
        usize::from(cell.row) * self.stride + usize::from(cell.column)
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new((index % self.stride) as u8, (index / self.stride) as u8)
    }

    pub fn bits(&self, cells: &[Cell]) -> Bits {
        cells.iter().map(|&cell| self.index(cell)).collect()
    }

    /// The index at coordinates counted from 0, unless that is off the board or a hole.
    pub fn at(&self, column: i64, row: i64) -> Option<usize> {
        let inside =
            (0..self.width as i64).contains(&column) && (0..self.height as i64).contains(&row);
        let index = inside.then(|| row as usize * self.stride + column as usize)?;
        self.all.contains(index).then_some(index)
    }

    /// The cells whose column and row, counted from 0, pass a test.
    pub fn cells_where(&self, test: impl Fn(usize, usize) -> bool) -> Bits {
        self.all.iter().filter(|index| test(index % self.stride, index / self.stride)).collect()
    }

    /// How far a step in this direction moves a bit.
    pub fn offset(&self, dir: Dir) -> i64 {
        i64::from(dir.dy) * self.stride as i64 + i64::from(dir.dx)
    }

    pub fn step(&self, index: usize, dir: Dir) -> Option<usize> {
        let (column, row) = ((index % self.stride) as i64, (index / self.stride) as i64);
        self.at(column + i64::from(dir.dx), row + i64::from(dir.dy))
    }

    pub fn shift(&self, set: Bits, dir: Dir) -> Bits {
        set.iter().filter_map(|index| self.step(index, dir)).collect()
    }

    /// The cells from `index` onwards, without it, up to an edge or a hole. `dir` isn't zero.
    pub fn ray(&self, index: usize, dir: Dir) -> impl Iterator<Item = usize> {
        std::iter::successors(self.step(index, dir), move |&at| self.step(at, dir))
    }

    /// The most steps that fit on the rectangle in a direction that isn't zero.
    pub fn longest_ray(&self, dir: Dir) -> usize {
        let fit = |side: usize, step: i16| (side - 1).checked_div(step.unsigned_abs().into());
        [fit(self.width, dir.dx), fit(self.height, dir.dy)].into_iter().flatten().min().unwrap_or(0)
    }

    /// The cells of `within` that one or more steps in `dirs` reach from `from`, all within it.
    pub fn reach(&self, from: Bits, dirs: &[Dir], within: Bits) -> Bits {
        let (mut reached, mut open) = (Bits::NONE, from.iter().collect::<Vec<_>>());
        while let Some(index) = open.pop() {
            for next in dirs.iter().filter_map(|&dir| self.step(index, dir)) {
                if within.contains(next) && !reached.contains(next) {
                    reached.0[next / 64] |= 1 << (next % 64);
                    open.push(next);
                }
            }
        }
        reached
    }

    /// The directions of lines on this board.
    pub fn compass(&self) -> Vec<Dir> {
        let dirs = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, -1), (-1, 1), (1, 1), (-1, -1)];
        let count = if self.shape == Shape::Hex { 6 } else { 8 };
        dirs[..count].iter().map(|&(dx, dy)| Dir::new(dx, dy)).collect()
    }

    /// The cells beyond `index` in a direction, across holes.
    pub fn beyond(&self, index: usize, dir: Dir) -> Bits {
        (1..=self.longest_ray(dir) as i64).filter_map(|n| self.step(index, dir.times(n))).collect()
    }

    /// The cells strictly between two cells on one compass line.
    pub fn between(&self, a: usize, b: usize) -> Bits {
        let (from, to) = (self.cell(a), self.cell(b));
        let dx = i64::from(to.column) - i64::from(from.column);
        let dy = i64::from(to.row) - i64::from(from.row);
        let (dir, steps) = (Dir::new(dx.signum(), dy.signum()), dx.abs().max(dy.abs()));
        let slants = self.shape != Shape::Hex || dir.dx != dir.dy;
        if dir.times(steps) != Dir::new(dx, dy) || !slants {
            return Bits::NONE;
        }
        (1..steps).filter_map(|n| self.step(a, dir.times(n))).collect()
    }

    /// The index opposite this one, top to bottom. It may be a hole.
    pub fn mirror(&self, index: usize) -> usize {
        (self.height - 1 - index / self.stride) * self.stride + index % self.stride
    }
}

//! Operators and built-ins. An error is the message of a fault.

use plyground_core::{Board, Cell, Piece, Player};

use super::geometry::{self, Dir};
use super::{Machine, Set, Val};
use crate::tree::Prim;

pub(super) fn narrow(n: i64) -> Result<i32, String> {
    n.try_into().map_err(|_| format!("overflow: {n} doesn't fit in 32 bits"))
}

/// About how much work a prim is beyond making its result, on a board of that many cells.
pub(super) fn cost(prim: Prim, values: &[Val], cells: usize) -> usize {
    let list = || {
        values.iter().filter(|value| matches!(value, Val::List(_))).map(Val::size).sum::<usize>()
    };
    match prim {
        Prim::Shift => values[0].size() * list(),
        Prim::Run | Prim::Flood => cells * list(),
        Prim::Lines | Prim::HasLine => values[0].size() * list() * usize::from(Board::MAX_SIDE),
        Prim::Row | Prim::Column => cells / 8,
        _ => 0,
    }
}

fn dirs(list: &[Val]) -> Vec<Dir> {
    let dir = |value: &Val| match *value {
        Val::Dir(dx, dy) => (dx, dy),
        _ => unreachable!("{value:?} is no direction"),
    };
    list.iter().map(dir).collect()
}

fn arithmetic(prim: Prim, a: i32, b: i32) -> Result<i32, String> {
    let (a, b) = (i64::from(a), i64::from(b));
    let quotient = || match b {
        0 => Err("division by zero".to_owned()),
        1.. => Ok(a.div_euclid(b)),
        _ => Ok((-a).div_euclid(-b)),
    };
    narrow(match prim {
        Prim::Add => a + b,
        Prim::Subtract => a - b,
        Prim::Multiply => a * b,
        Prim::Divide => quotient()?,
        Prim::Remainder => a - b * quotient()?,
        Prim::Min => a.min(b),
        Prim::Max => a.max(b),
        _ => unreachable!("{prim:?} is no arithmetic"),
    })
}

impl<'a> Machine<'a> {
    pub(super) fn prim(&mut self, prim: Prim, values: &[Val]) -> Result<Val, String> {
        use Val::{Bool, Cells, Int, List};
        Ok(match (prim, values) {
            (Prim::Equal, [a, b]) => Bool(a == b),
            (Prim::Less, [Int(a), Int(b)]) => Bool(a < b),
            (Prim::LessOrEqual, [Int(a), Int(b)]) => Bool(a <= b),
            (Prim::Greater, [Int(a), Int(b)]) => Bool(a > b),
            (Prim::GreaterOrEqual, [Int(a), Int(b)]) => Bool(a >= b),
            (Prim::Not, [Bool(b)]) => Bool(!b),
            (Prim::In, [Val::Cell(cell), Cells(cells)]) => Bool(cells.contains(cell)),
            (Prim::In, [Int(n), Val::Range(low, high)]) => Bool(low <= n && n <= high),
            (Prim::In, [member, List(members)]) => Bool(members.contains(member)),
            (Prim::Range, [Int(low), Int(high)]) => Val::Range(*low, *high),
            (Prim::Join, [List(a), List(b)]) => List([a.as_slice(), b].concat()),
            (Prim::Dir, [Int(dx), Int(dy)]) => Val::Dir(*dx, *dy),
            (Prim::Me, []) => Val::Player(self.me),
            (Prim::Forward, []) => Val::Dir(0, self.me.sign() as i32),
            (Prim::Abs, [Int(n)]) => Int(narrow(i64::from(*n).abs())?),
            (Prim::Negate, [value]) => return self.prim(Prim::Multiply, &[Int(-1), value.clone()]),
            (Prim::Multiply, [Int(n), Val::Dir(dx, dy)]) => {
                Val::Dir(arithmetic(prim, *n, *dx)?, arithmetic(prim, *n, *dy)?)
            }
            (Prim::Add | Prim::Subtract, [Val::Dir(ax, ay), Val::Dir(bx, by)]) => {
                Val::Dir(arithmetic(prim, *ax, *bx)?, arithmetic(prim, *ay, *by)?)
            }
            (Prim::Cell, [Int(column), Int(row)]) => {
                let cell = self.board().cell_at(i64::from(*column) - 1, i64::from(*row) - 1);
                let missing = || format!("`cell({column}, {row})` is off the board or in a hole");
                Val::Cell(cell.ok_or_else(missing)?)
            }
            (_, [Int(a), Int(b)]) => Int(arithmetic(prim, *a, *b)?),
            (Prim::RowOf, [Val::Cell(cell)]) => Int(i32::from(cell.row) + 1),
            (Prim::ColumnOf, [Val::Cell(cell)]) => Int(i32::from(cell.column) + 1),
            (Prim::Home, [Val::Cell(cell)]) => Val::Cell(self.home(*cell)?),
            (Prim::HasLine, _) => Bool(!self.set(Prim::Lines, values)?.is_empty()),
            (Prim::Count, [Cells(cells)]) => Int(cells.len() as i32),
            (Prim::Any, [Cells(cells)]) => Bool(!cells.is_empty()),
            (Prim::First, [Cells(cells)]) => {
                Val::Cell(*cells.first().ok_or("`first` of an empty set")?)
            }
            (Prim::KindAt, [Val::Cell(cell)]) => {
                Val::Piece(self.piece_at(*cell, "`kind_at` of")?.kind)
            }
            (Prim::Put, [Val::Piece(kind), Cells(cells), Val::Player(player)]) => {
                let piece = Piece::new(*kind, (!self.info.kinds[*kind].neutral).then_some(*player));
                self.position.pieces.extend(cells.iter().map(|&cell| (cell, piece)));
                Val::Nothing
            }
            (Prim::Remove, [Cells(cells)]) => {
                self.position.pieces.retain(|cell, _| !cells.contains(cell));
                Val::Nothing
            }
            (Prim::Carry, [Val::Cell(from), Val::Cell(to)]) => {
                let piece = self.piece_at(*from, "`carry` from")?;
                self.position.pieces.remove(from);
                self.position.pieces.insert(*to, piece);
                Val::Nothing
            }
            _ => Cells(self.set(prim, values)?),
        })
    }

    /// The prims that give a set.
    fn set(&self, prim: Prim, values: &[Val]) -> Result<Set, String> {
        use Val::{Cells, Int, List};
        let board = self.board();
        let (me, them) = (Some(self.me), Some(self.me.opponent()));
        Ok(match (prim, values) {
            (Prim::SetOf, cells) => cells.iter().map(Val::cell).collect(),
            (Prim::Union, [Cells(a), Cells(b)]) => a | b,
            (Prim::Intersection, [Cells(a), Cells(b)]) => a & b,
            (Prim::Difference, [Cells(a), Cells(b)]) => a - b,
            (Prim::All, []) => self.cells(|_| true),
            (Prim::Dark, []) => self.cells(|cell| (cell.row + cell.column) % 2 == 0),
            (Prim::Light, []) => self.cells(|cell| (cell.row + cell.column) % 2 == 1),
            (Prim::Row, [Int(n)]) => self.cells(|cell| i32::from(cell.row) + 1 == *n),
            (Prim::Column, [Int(n)]) => self.cells(|cell| i32::from(cell.column) + 1 == *n),
            (Prim::Rank, [Int(n)]) => self.cells(|cell| i32::from(self.rank_of(cell)) + 1 == *n),
            (Prim::Home, [Cells(cells)]) => {
                cells.iter().map(|&cell| self.home(cell)).collect::<Result<_, _>>()?
            }
            (Prim::Empty, []) => self.cells(|cell| !self.position.pieces.contains_key(&cell)),
            (Prim::Occupied, []) => self.holding(|_| true),
            (Prim::Mine, []) => self.holding(|piece| piece.owner == me),
            (Prim::Theirs, []) => self.holding(|piece| piece.owner == them),
            (Prim::MyPieces, [Val::Piece(kind)]) => {
                self.holding(|piece| piece == Piece::new(*kind, me))
            }
            (Prim::TheirPieces, [Val::Piece(kind)]) => {
                self.holding(|piece| piece == Piece::new(*kind, them))
            }
            (Prim::Pieces, [Val::Piece(kind)]) => self.holding(|piece| piece.kind == *kind),
            (Prim::Shift, [Cells(from), List(d)]) => geometry::shift(board, from, &dirs(d)),
            (Prim::Run, [Cells(from), List(d), Cells(within)]) => {
                geometry::run(board, from, &dirs(d), within)
            }
            (Prim::Slide, [Cells(from), List(d)]) => {
                geometry::slide(board, from, &dirs(d), &self.set(Prim::Empty, &[])?)
            }
            (Prim::Flood, [Cells(from), Cells(within), List(d)]) => {
                geometry::flood(board, from, within, &dirs(d))
            }
            (Prim::Between, [Val::Cell(a), Val::Cell(b)]) => geometry::between(board, *a, *b),
            (Prim::Lines, [Cells(cells), Int(n), List(d)]) => {
                geometry::lines(board, cells, *n, &dirs(d))
            }
            _ => unreachable!("{prim:?} doesn't take {values:?}"),
        })
    }

    fn board(&self) -> &'a Board {
        self.info.board.as_ref().expect("only a game with a board has cells")
    }

    fn cells(&self, keep: impl Fn(Cell) -> bool) -> Set {
        self.board().cells.iter().copied().filter(|&cell| keep(cell)).collect()
    }

    fn holding(&self, keep: impl Fn(Piece) -> bool) -> Set {
        self.position
            .pieces
            .iter()
            .filter(|(_, piece)| keep(**piece))
            .map(|(cell, _)| *cell)
            .collect()
    }

    /// The row of a cell, counted from 0 on my side.
    fn rank_of(&self, cell: Cell) -> u8 {
        if self.me == Player::First { cell.row } else { self.board().height - 1 - cell.row }
    }

    fn home(&self, cell: Cell) -> Result<Cell, String> {
        let mirrored = Cell::new(cell.column, self.rank_of(cell));
        if self.board().contains(mirrored) {
            return Ok(mirrored);
        }
        Err(format!("`home({})` lands in a hole", self.board().name(cell)))
    }

    fn piece_at(&self, cell: Cell, action: &str) -> Result<Piece, String> {
        let empty = || format!("{action} the empty cell {}", self.board().name(cell));
        self.position.pieces.get(&cell).copied().ok_or_else(empty)
    }
}

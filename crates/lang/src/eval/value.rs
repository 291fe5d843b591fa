use std::collections::BTreeSet;

use plyground_core::{Cell, Player, Value};

/// A set of cells, which is visited row by row from `a1`.
pub type Set = BTreeSet<Cell>;

/// A value of any [`Type`](crate::tree::Type). Its accessors panic on another type than their own,
/// which the checker rules out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum Val {
    Int(i32),
    Bool(bool),
    Cell(Cell),
    Cells(Set),
    Dir(i32, i32),
    Piece(usize),
    Player(Player),
    List(Vec<Val>),
    Range(i32, i32),
    Nothing,
}

impl Val {
    /// The number.
    pub fn int(&self) -> i32 {
        let Val::Int(n) = self else { unreachable!("{self:?} is no int") };
        *n
    }

    /// The truth value.
    pub fn bool(&self) -> bool {
        let Val::Bool(b) = self else { unreachable!("{self:?} is no bool") };
        *b
    }

    /// The cell.
    pub fn cell(&self) -> Cell {
        let Val::Cell(cell) = self else { unreachable!("{self:?} is no cell") };
        *cell
    }

    /// The set.
    pub fn cells(&self) -> &Set {
        let Val::Cells(cells) = self else { unreachable!("{self:?} is no set") };
        cells
    }

    /// The members of a set, list or range, in order.
    pub fn members(self) -> Box<dyn Iterator<Item = Val>> {
        match self {
            Val::Cells(cells) => Box::new(cells.into_iter().map(Val::Cell)),
            Val::List(members) => Box::new(members.into_iter()),
            Val::Range(low, high) => Box::new((low..=high).map(Val::Int)),
            other => unreachable!("{other:?} has no members"),
        }
    }

    /// The value as a view shows it. A range is the list of its members.
    pub fn to_value(&self) -> Value {
        match self {
            Val::Int(n) => Value::Int(*n),
            Val::Bool(b) => Value::Bool(*b),
            Val::Cell(cell) => Value::Cell(*cell),
            Val::Cells(cells) => Value::Cells(cells.iter().copied().collect()),
            Val::Dir(dx, dy) => Value::Dir(*dx, *dy),
            Val::Piece(kind) => Value::Kind(*kind),
            Val::Player(player) => Value::Player(*player),
            Val::List(members) => Value::List(members.iter().map(Val::to_value).collect()),
            Val::Range(low, high) => Value::List((*low..=*high).map(Value::Int).collect()),
            Val::Nothing => Value::List(Vec::new()),
        }
    }

    /// About how much work it is to make one.
    pub(super) fn size(&self) -> usize {
        match self {
            Val::Cells(cells) => 2 + cells.len(),
            Val::List(members) => 2 + members.iter().map(Val::size).sum::<usize>(),
            _ => 1,
        }
    }
}

//! The one table of built-in names. The checker, the reference page and editors all read it.

use std::fmt;

use crate::tree::{Fold, Prim};

/// A built-in name.
#[derive(Debug)]
pub struct Builtin {
    /// The name.
    pub name: &'static str,
    /// Where it is listed.
    pub category: Category,
    /// The ways to use it. The first that fits is taken.
    pub signatures: &'static [Signature],
    /// What it means, in one line.
    pub meaning: &'static str,
}

/// A group of built-ins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// Sets of cells and coordinates that don't depend on the pieces.
    Board,
    /// Where the pieces are.
    Pieces,
    /// Directions and lists of them.
    Directions,
    /// Steps, lines and groups.
    Geometry,
    /// Questions about sets, and loops that give a value.
    Sets,
    /// Arithmetic.
    Numbers,
    /// The players and their moves.
    Players,
    /// Changes to the pieces.
    Changes,
    /// Statements about the move and the game.
    Endings,
}

/// One way to use a built-in.
#[derive(Debug)]
pub struct Signature {
    /// The name and type of each value in its brackets. With none, it has no brackets.
    pub parameters: &'static [(&'static str, Slot)],
    /// What it gives.
    pub result: Slot,
    /// How it reads as a block. `%1` is its first value; a loop's member and list come last.
    pub phrase: &'static str,
    pub(crate) form: Form,
}

/// What fits a place in a built-in, or comes out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A number.
    Int,
    /// True or false.
    Bool,
    /// A cell.
    Cell,
    /// A set of cells, or one cell.
    Cells,
    /// A direction.
    Dir,
    /// A list of directions; as a parameter, also one direction.
    Dirs,
    /// A kind of piece.
    Piece,
    /// A player.
    Player,
    /// The name of a move rule.
    Rule,
    /// Part of a move's text.
    Text,
    /// Any value; the result is of the same type.
    Value,
    /// No value: the built-in is a statement.
    Nothing,
}

/// How the checker turns a use into the checked tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Plain(Prim),
    /// The prim, with one more argument.
    Plus(Prim, Implied),
    /// A constant that the board's shape decides, or that never varies.
    Value(Implied),
    Dir(i32, i32),
    Backward,
    None,
    Leaps,
    Letter,
    Opponent,
    Can,
    Fold(Fold),
    Illegal,
    Again,
    /// An ending with this payoff, or else that of its argument.
    Finish(Option<i32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Implied {
    Orthogonal,
    Diagonal,
    Compass,
    Neighbours,
    Me,
}

impl Builtin {
    /// The built-in of that name.
    pub fn named(name: &str) -> Option<&'static Builtin> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    /// How one of its signatures is written, such as `shift(S, D)`.
    pub fn usage(&self, signature: &Signature) -> String {
        let names: Vec<_> = signature.parameters.iter().map(|&(name, _)| name).collect();
        let tail = if signature.loops() { " for x in L" } else { "" };
        match names.as_slice() {
            [] => self.name.into(),
            _ => format!("{}({}{tail})", self.name, names.join(", ")),
        }
    }
}

impl Signature {
    /// Whether its one parameter is followed by `for x in L`.
    pub fn loops(&self) -> bool {
        matches!(self.form, Form::Fold(_))
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

macro_rules! table {
    ($($category:ident { $($name:literal $(($($parameter:ident: $slot:ident),*) -> $result:ident = $form:expr => $phrase:literal,)+ $meaning:literal;)* })*) => {
        &[$($(Builtin {
            name: $name,
            category: Category::$category,
            signatures: &[$(Signature {
                parameters: &[$((stringify!($parameter), Slot::$slot)),*],
                result: Slot::$result,
                phrase: $phrase,
                form: $form,
            }),+],
            meaning: $meaning,
        },)*)*]
    };
}

use Form::{Plain, Plus};

/// Every built-in, by category.
pub static BUILTINS: &[Builtin] = table! {
    Board {
        "all" () -> Cells = Plain(Prim::All) => "every cell",
            "Every cell of the board.";
        "dark" () -> Cells = Plain(Prim::Dark) => "dark cells",
            "The dark cells of a chequered board; `a1` is one.";
        "light" () -> Cells = Plain(Prim::Light) => "light cells",
            "The cells that aren't dark.";
        "row" (n: Int) -> Cells = Plain(Prim::Row) => "row %1",
            "Row n, counted from 1; no cells if there is no such row.";
        "column" (n: Int) -> Cells = Plain(Prim::Column) => "column %1",
            "Column n, counted from 1; no cells if there is no such column.";
        "rank" (n: Int) -> Cells = Plain(Prim::Rank) => "my row %1",
            "Row n, counted from my side of the board.";
        "home" (c: Cell) -> Cell = Plain(Prim::Home) => "%1 seen from my side",
            (S: Cells) -> Cells = Plain(Prim::Home) => "all of %1 seen from my side",
            "The same for the first player; mirrored top to bottom for the second.";
        "cell" (column: Int, row: Int) -> Cell = Plain(Prim::Cell) => "cell in column %1 and row %2",
            "The cell at those coordinates, counted from 1.";
        "row_of" (c: Cell) -> Int = Plain(Prim::RowOf) => "row number of %1",
            "The number of the cell's row.";
        "column_of" (c: Cell) -> Int = Plain(Prim::ColumnOf) => "column number of %1",
            "The number of the cell's column.";
        "letter" (c: Cell) -> Text = Form::Letter => "column letter of %1",
            "The letter of the cell's column, as a placeholder in `written`.";
    }
    Pieces {
        "empty" () -> Cells = Plain(Prim::Empty) => "empty cells",
            "The cells without a piece.";
        "occupied" () -> Cells = Plain(Prim::Occupied) => "all pieces",
            "The cells with a piece, neutral ones included.";
        "mine" () -> Cells = Plain(Prim::Mine) => "my pieces",
            "The cells with one of my pieces.";
        "theirs" () -> Cells = Plain(Prim::Theirs) => "their pieces",
            "The cells with one of the other player's pieces.";
        "pieces" (kind: Piece) -> Cells = Plain(Prim::Pieces) => "every %1",
            "The cells with a piece of that kind, whoever owns it.";
        "kind_at" (c: Cell) -> Piece = Plain(Prim::KindAt) => "kind of piece on %1",
            "The kind of the piece on the cell, which must not be empty.";
    }
    Directions {
        "north" () -> Dir = Form::Dir(0, 1) => "north",
            "Towards higher rows.";
        "south" () -> Dir = Form::Dir(0, -1) => "south",
            "Towards lower rows.";
        "east" () -> Dir = Form::Dir(1, 0) => "east",
            "Towards later columns.";
        "west" () -> Dir = Form::Dir(-1, 0) => "west",
            "Towards earlier columns.";
        "forward" () -> Dir = Plain(Prim::Forward) => "forward",
            "North for the first player, south for the second.";
        "backward" () -> Dir = Form::Backward => "backward",
            "The opposite of `forward`.";
        "dir" (dx: Int, dy: Int) -> Dir = Plain(Prim::Dir) => "%1 east and %2 north",
            "A step of dx columns east and dy rows north.";
        "orthogonal" () -> Dirs = Form::Value(Implied::Orthogonal) => "straight ways",
            "North, east, south and west.";
        "diagonal" () -> Dirs = Form::Value(Implied::Diagonal) => "diagonal ways",
            "The four diagonals, clockwise from north-east.";
        "compass" () -> Dirs = Form::Value(Implied::Compass) => "all ways",
            "`orthogonal + diagonal`; on a hex board, `orthogonal + [dir(1, -1), dir(-1, 1)]`.";
        "leaps" (a: Int, b: Int) -> Dirs = Form::Leaps => "leaps of %1 by %2",
            "Each reflection of `dir(a, b)` and `dir(b, a)` once, sorted by dx and then dy; a and b are constants.";
    }
    Geometry {
        "shift" (S: Cells, D: Dirs) -> Cells = Plain(Prim::Shift) => "one step from %1 going %2",
            "Each cell of S moved one step; what lands off the board or in a hole is dropped.";
        "around" (S: Cells) -> Cells = Plus(Prim::Shift, Implied::Neighbours) => "neighbours of %1",
            "The neighbours of the cells of S: four each on a square board, six on a hex board.";
        "run" (S: Cells, D: Dirs, T: Cells) -> Cells = Plain(Prim::Run) => "line from %1 going %2 over %3",
            "The cells reached from S by one or more steps in one direction, each landing in T.";
        "slide" (S: Cells, D: Dirs) -> Cells = Plain(Prim::Slide) => "slide from %1 going %2",
            "The empty cells in a line from S, and the first occupied one; a hole stops the line.";
        "flood" (S: Cells, T: Cells) -> Cells = Plus(Prim::Flood, Implied::Neighbours) => "group of %1 within %2",
            (S: Cells, T: Cells, D: Dirs) -> Cells = Plain(Prim::Flood) => "group of %1 within %2 joined by %3",
            "`S & T`, and the cells connected to it within T: through neighbours, or by steps in D.";
        "between" (a: Cell, b: Cell) -> Cells = Plain(Prim::Between) => "cells between %1 and %2",
            "The cells strictly between two cells on one `compass` line, across holes; otherwise none.";
        "lines" (S: Cells, n: Int) -> Cells = Plus(Prim::Lines, Implied::Compass) => "those of %1 in a line of %2",
            (S: Cells, n: Int, D: Dirs) -> Cells = Plain(Prim::Lines) => "those of %1 in a line of %2 going %3",
            "The cells of S that lie in a line of n or more, along `compass` or D.";
        "has_line" (S: Cells, n: Int) -> Bool = Plus(Prim::HasLine, Implied::Compass) => "%1 have %2 in a line",
            (S: Cells, n: Int, D: Dirs) -> Bool = Plain(Prim::HasLine) => "%1 have %2 in a line going %3",
            "Whether S has a line of n or more, along `compass` or D.";
    }
    Sets {
        "count" (S: Cells) -> Int = Plain(Prim::Count) => "number of %1",
            "How many cells S has.";
        "any" (S: Cells) -> Bool = Plain(Prim::Any) => "there are some %1",
            (C: Bool) -> Bool = Form::Fold(Fold::Any) => "%1 for some %2 in %3",
            "Whether S has a cell; whether C holds for some member of L.";
        "none" (S: Cells) -> Bool = Form::None => "there are no %1",
            "Whether S has no cell.";
        "every" (C: Bool) -> Bool = Form::Fold(Fold::Every) => "%1 for every %2 in %3",
            "Whether C holds for every member of L.";
        "first" (S: Cells) -> Cell = Plain(Prim::First) => "first of %1",
            "The first cell of S, row by row from `a1`; S must have one.";
        "union" (S: Cells) -> Cells = Form::Fold(Fold::Union) => "all of %1 for each %2 in %3",
            "The cells that are in S for some member of L.";
        "sum" (n: Int) -> Int = Form::Fold(Fold::Sum) => "total of %1 for each %2 in %3",
            "The total of n over the members of L.";
    }
    Numbers {
        "min" (a: Int, b: Int) -> Int = Plain(Prim::Min) => "smaller of %1 and %2",
            "The smaller number.";
        "max" (a: Int, b: Int) -> Int = Plain(Prim::Max) => "larger of %1 and %2",
            "The larger number.";
        "abs" (n: Int) -> Int = Plain(Prim::Abs) => "%1 without its sign",
            "The number without its sign.";
    }
    Players {
        "me" () -> Player = Plain(Prim::Me) => "me",
            "The player from whose side the rule is being read.";
        "opponent" (E: Value) -> Value = Form::Opponent => "for the other player: %1",
            "E as the other player sees it.";
        "can" (rule: Rule) -> Bool = Form::Can => "I can play %1",
            "Whether that rule has a legal move now, whatever `otherwise` says.";
    }
    Changes {
        "put" (kind: Piece, S: Cells) -> Nothing = Plus(Prim::Put, Implied::Me) => "put my %1 on %2",
            (kind: Piece, S: Cells, player: Player) -> Nothing = Plain(Prim::Put) => "put a %1 of %3 on %2",
            "Puts a piece on each cell of S, in place of what was there: mine, that player's, or neutral.";
        "remove" (S: Cells) -> Nothing = Plain(Prim::Remove) => "remove the pieces on %1",
            "Empties the cells of S.";
        "carry" (from: Cell, to: Cell) -> Nothing = Plain(Prim::Carry) => "move the piece on %1 onto %2",
            "Moves a piece, in place of what was at `to`; `from` must not be empty.";
    }
    Endings {
        "win" () -> Nothing = Form::Finish(Some(1)) => "I win",
            "Ends the game with payoff 1 for me.";
        "lose" () -> Nothing = Form::Finish(Some(-1)) => "I lose",
            "Ends the game with payoff -1 for me.";
        "draw" () -> Nothing = Form::Finish(Some(0)) => "it is a draw",
            "Ends the game with payoff 0.";
        "finish" (n: Int) -> Nothing = Form::Finish(None) => "end the game with %1 points for me",
            "Ends the game with payoff n for me.";
        "illegal" () -> Nothing = Form::Illegal => "this move isn't allowed",
            "Takes the move back: it was never legal.";
        "again" () -> Nothing = Form::Again => "I move again",
            "Gives me the next turn too.";
    }
};

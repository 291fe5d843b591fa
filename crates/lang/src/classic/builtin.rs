//! The dialect's built-in functions, and those of the original that it refuses.

use std::ops::RangeInclusive;

/// A family of lines across the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lines {
    Columns,
    Rows,
    DownRight,
    DownLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    SetWidth,
    SetHeight,
    SetCellSize,
    SetDepth,
    CellEmpty,
    GetCell,
    SetCell,
    Count(Lines),
    Longest(Lines),
    SetScore,
    AddScore,
    GetScore,
    Add,
    Sub,
    Mul,
    Div,
    Negative,
    Inc,
    Dec,
    Abs,
    Equal,
    NotEqual,
    Less,
    More,
    LessEq,
    MoreEq,
    And,
    Or,
    Xor,
    Not,
    True,
    False,
}

use Builtin::*;

const ANY: usize = usize::MAX;

/// Each built-in with its name, how many values it takes, and what they are.
const TABLE: &[(Builtin, &str, RangeInclusive<usize>, &str)] = &[
    (SetWidth, "setWidth", 1..=1, "{8}"),
    (SetHeight, "setHeight", 1..=1, "{8}"),
    (SetCellSize, "setCellSize", 1..=1, "{50}"),
    (SetDepth, "setDepth", 1..=1, "{3}"),
    (CellEmpty, "cellEmpty", 2..=2, "x, y"),
    (GetCell, "getCell", 2..=2, "x, y"),
    (SetCell, "setCell", 3..=3, "x, y, colour"),
    (Count(Lines::Columns), "VNum", 2..=2, "colour, x"),
    (Count(Lines::Rows), "HNum", 2..=2, "colour, y"),
    (Count(Lines::DownRight), "DRNum", 2..=2, "colour, diagonal"),
    (Count(Lines::DownLeft), "DLNum", 2..=2, "colour, diagonal"),
    (Longest(Lines::Columns), "VMaxCNum", 2..=2, "colour, x"),
    (Longest(Lines::Rows), "HMaxCNum", 2..=2, "colour, y"),
    (Longest(Lines::DownRight), "DRMaxCNum", 2..=2, "colour, diagonal"),
    (Longest(Lines::DownLeft), "DLMaxCNum", 2..=2, "colour, diagonal"),
    (SetScore, "setScore", 2..=2, "player, score"),
    (AddScore, "addScore", 2..=2, "player, points"),
    (GetScore, "getScore", 1..=1, "player"),
    (Add, "add", 1..=ANY, "a, b"),
    (Sub, "sub", 1..=ANY, "a, b"),
    (Mul, "muln", 2..=2, "a, b"),
    (Div, "divn", 2..=2, "a, b"),
    (Negative, "negative", 1..=1, "a"),
    (Inc, "inc", 1..=1, "a"),
    (Dec, "dec", 1..=1, "a"),
    (Abs, "abs", 1..=1, "a"),
    (Equal, "equal", 2..=ANY, "a, b"),
    (NotEqual, "notequal", 2..=2, "a, b"),
    (Less, "less", 2..=2, "a, b"),
    (More, "more", 2..=2, "a, b"),
    (LessEq, "lesseq", 2..=2, "a, b"),
    (MoreEq, "moreeq", 2..=2, "a, b"),
    (And, "and", 2..=ANY, "a, b"),
    (Or, "or", 2..=ANY, "a, b"),
    (Xor, "xor", 2..=2, "a, b"),
    (Not, "not", 1..=1, "a"),
    (True, "true", 0..=0, ""),
    (False, "false", 0..=0, ""),
];

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        TABLE.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        TABLE.iter().map(|row| row.1)
    }

    fn row(self) -> &'static (Builtin, &'static str, RangeInclusive<usize>, &'static str) {
        TABLE.iter().find(|row| row.0 == self).expect("every built-in is in the table")
    }

    pub fn name(self) -> &'static str {
        self.row().1
    }

    /// How many values it takes.
    pub fn takes(self) -> RangeInclusive<usize> {
        self.row().2.clone()
    }

    /// A call of it, for a message.
    pub fn usage(self) -> String {
        format!("{}({})", self.name(), self.row().3)
    }

    pub fn changes_position(self) -> bool {
        matches!(self, SetCell | SetScore | AddScore)
    }

    /// Whether it gives only 0 or 1.
    pub fn is_test(self) -> bool {
        matches!(self, Equal | NotEqual | Less | More | LessEq | MoreEq | CellEmpty)
            || matches!(self, And | Or | Xor | Not | True | False)
    }
}

/// Why a function of the original program is refused, and what to do instead.
pub(super) fn refusal(name: &str) -> Option<(&'static str, &'static str)> {
    const VECTORS: &str = "mulv divv copy concat sum aseq gseq mean sort min max find size unique \
        trim assign subseq reverse resize";
    const FRACTIONS: &str = "round floor ceil sqrt sqr pow degrad raddeg sin cos tan asin acos \
        atan log log10 logn exp pi";
    const TALK: &str = "print read say sayYes sayNo sil hello warning error _SP _CR _PL _DS _SL \
        _BS _OB _CB _DT _CM";
    let among = |names: &str| names.split_whitespace().any(|known| known == name);
    let is_letter = matches!(name.as_bytes(), [b'_', b'A'..=b'Z' | b'0'..=b'9']);
    if among(VECTORS) {
        Some(("it works on vectors", "values are whole numbers: give each its own variable"))
    } else if among(FRACTIONS) {
        Some(("it works on fractions", "values are whole numbers: use `muln` and `divn`"))
    } else if among(TALK) || is_letter {
        Some(("rules have no input or output", "remove it"))
    } else if among("rand srand shuffle") {
        Some(("rules have no random numbers", "a game must follow from its moves alone"))
    } else {
        None
    }
}

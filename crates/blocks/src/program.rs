//! Blocks as data.

use std::fmt;

use plyground_core::{Board, Cell};
use plyground_lang::{Problems, Source, Span, Survey};
use serde::{Deserialize, Serialize};

use crate::Kind;

/// All the blocks of a game. They name one another by their index, so its JSON is shallow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// A block comes after all that are in it.
    pub nodes: Vec<Node>,
    /// From the top down. Declarations make a paragraph; steps, or one value, make a draft.
    pub stacks: Vec<Vec<usize>>,
}

/// A block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    pub form: String,
    /// The rows of each part.
    pub parts: Vec<Vec<Row>>,
    /// Whether a blank line comes before it in a stack.
    pub blank: bool,
    /// The pairs of brackets round it, if the author wrote more than it needs.
    pub brackets: usize,
    pub remarks: Vec<Remark>,
}

impl Node {
    pub(crate) fn is_note(&self) -> bool {
        matches!(self.form.as_str(), "note" | "step_note")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub way: usize,
    pub fills: Vec<Fill>,
}

/// What is in a slot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Fill {
    Word(String),
    Value(Option<usize>),
    Stack(Vec<usize>),
}

/// A comment in a block or at its end. One on a line between two blocks is a block itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remark {
    pub text: String,
    /// How many of the block's tokens and slots come before it, unless all do.
    pub after: Option<usize>,
    pub own_line: bool,
}

/// What is known of blocks once they are text.
#[derive(Debug, Serialize)]
pub struct Findings {
    /// For each node.
    pub facts: Vec<Fact>,
    pub board: Option<Grid>,
}

/// Where a block is in the text, and its types unless a mistake hides them.
#[derive(Debug, Serialize)]
pub struct Fact {
    /// In bytes.
    pub span: [u32; 2],
    /// Lines and columns, as in messages.
    pub from: [usize; 2],
    pub to: [usize; 2],
    pub gives: Option<Kind>,
    /// For each name that it declares.
    pub declares: Vec<Option<Kind>>,
}

/// The board, for picking cells.
#[derive(Debug, Serialize)]
pub struct Grid {
    hex: bool,
    flipped: bool,
    /// From row 1, each cell's name and whether it is a hole.
    rows: Vec<Vec<(String, bool)>>,
}

/// Where a block is in a text, and the names that it declares.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spans {
    pub whole: Span,
    pub names: Vec<Span>,
}

impl Findings {
    pub(crate) fn new(source: &Source, survey: &Survey, spans: &[Spans]) -> Findings {
        let kind = |span: &Span| survey.types.get(span).map(Kind::of);
        let place = |at| {
            let place = source.place(Span { start: at, end: at });
            [place.line, place.column]
        };
        let fact = |Spans { whole, names }: &Spans| Fact {
            span: [whole.start, whole.end],
            from: place(whole.start),
            to: place(whole.end),
            gives: kind(whole),
            declares: names.iter().map(kind).collect(),
        };
        Findings { facts: spans.iter().map(fact).collect(), board: survey.board.as_ref().map(grid) }
    }
}

fn grid(board: &Board) -> Grid {
    let cell = |cell| (board.name(cell), !board.contains(cell));
    let row = |row| (0..board.width).map(|column| cell(Cell::new(column, row))).collect();
    let hex = board.shape == plyground_core::Shape::Hex;
    Grid { hex, flipped: board.flipped, rows: (0..board.height).map(row).collect() }
}

/// Why text can't become blocks, or blocks text.
#[derive(Debug)]
pub enum Error {
    /// The text doesn't parse.
    Syntax(Problems),
    /// A block isn't as its form says.
    Block(String),
    /// The text would be this many blocks, which is too many.
    TooMany(usize),
}

/// More than this would stall a browser. Chess has about 700.
pub(crate) const MOST_BLOCKS: usize = 10_000;

impl From<Problems> for Error {
    fn from(problems: Problems) -> Error {
        Error::Syntax(problems)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Syntax(problems) => problems.fmt(f),
            Error::Block(cause) => f.write_str(cause),
            Error::TooMany(count) => {
                write!(f, "these rules would be {count} blocks, and the limit is {MOST_BLOCKS}")
            }
        }
    }
}

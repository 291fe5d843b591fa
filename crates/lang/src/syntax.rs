//! The syntax tree: a file as its author wrote it, with comments and brackets.
//!
//! Chains of operators and of `else if` are flat, so its depth follows the file's nesting alone.
//! Where the parser met a mistake, it holds a `Broken` node.

#![allow(missing_docs, reason = "each node is shown by its syntax, which names its parts")]

use std::collections::HashSet;

use crate::Span;

/// A whole file.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub decls: Vec<Decl>,
    /// Each comment from its `#`, in order. Spans place them among the nodes.
    pub comments: Vec<Span>,
    /// Names in text that didn't parse, which may have been meant to declare them.
    pub(crate) doubtful: HashSet<String>,
    /// Whether the parser gave up before the end.
    pub(crate) cut_short: bool,
}

/// A name, or the inside of quoted text, in NFC.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// A declaration.
#[derive(Clone, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    pub span: Span,
    /// The part before its block.
    pub head: Span,
}

#[derive(Clone, Debug)]
pub enum DeclKind {
    /// `game "Title"`
    Game(Word),
    /// `about "Text"`
    About(Word),
    /// `option name = default in range`
    Option {
        name: Word,
        default: Expr,
        range: Option<Expr>,
    },
    /// `players A, B`
    Players(Vec<Word>),
    Board(Board),
    /// `neutral piece name "letter", ...`
    Pieces {
        neutral: bool,
        kinds: Vec<(Word, Option<Word>)>,
    },
    Var(Var),
    Def(Def),
    /// `setup each player { }`
    Setup {
        each_player: bool,
        body: Block,
    },
    Rule(Box<Rule>),
    /// `otherwise`
    Otherwise,
    /// `after move { }`
    AfterMove(Block),
    /// `when condition { }`; also `when stuck { }`.
    When(Expr, Block),
    /// `when repeated times { }`
    WhenRepeated(Expr, Block),
    /// `forbid repeated board`
    Forbid,
    /// `payoff scale N`
    PayoffScale(Expr),
    /// `evaluate { }`
    Evaluate(Block),
    /// `depth N`
    Depth(Expr),
    /// `notation name`
    Notation(Word),
    /// `look hint(values)`
    Look(Word, Vec<LookValue>),
    /// `draft { }`, whose inside is never checked.
    Draft(Draft),
    /// What didn't parse, with the word that began it if that is known.
    Broken(Option<&'static str>),
}

/// What stands in the brackets of a `look`.
#[derive(Clone, Debug)]
pub enum LookValue {
    Value(Expr),
    /// `"text"`
    Text(Word),
}

impl LookValue {
    pub fn span(&self) -> Span {
        match self {
            LookValue::Value(value) => value.span,
            LookValue::Text(text) => text.span,
        }
    }
}

/// The inside of a `draft`, as the first of these that it can be read as. Spans include the braces.
#[derive(Clone, Debug)]
pub enum Draft {
    Decls(Vec<Decl>, Span),
    /// A value alone counts as a statement.
    Stmts(Block),
    Text(Span),
}

/// `board shape(width, height) only cells flipped without_i`
#[derive(Clone, Debug)]
pub struct Board {
    pub shape: Word,
    pub width: Expr,
    pub height: Expr,
    pub only: Option<Expr>,
    pub flipped: bool,
    pub without_i: bool,
}

/// `var name: type per player = initial`, or the same with `clock`.
#[derive(Clone, Debug)]
pub struct Var {
    pub clock: bool,
    pub name: Word,
    pub ty: Option<Word>,
    pub per: Option<Word>,
    pub initial: Expr,
}

/// `def name(parameters) = value` or `def name(parameters) { }`
#[derive(Clone, Debug)]
pub struct Def {
    pub name: Word,
    /// `None` if they didn't parse.
    pub parameters: Option<Vec<Parameter>>,
    pub body: DefBody,
}

#[derive(Clone, Debug)]
pub enum DefBody {
    Formula(Expr),
    Procedure(Block),
}

/// `move name(parameters) if guard written "text" priority p noisy n { effect }`, or a `step`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub step: bool,
    pub name: Word,
    /// `None` if they didn't parse.
    pub parameters: Option<Vec<Parameter>>,
    pub guard: Option<Expr>,
    pub written: Option<Vec<TextPart>>,
    pub priority: Option<Expr>,
    pub noisy: Option<Expr>,
    pub effect: Block,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Word,
    pub domain: Domain,
}

/// What a parameter may be.
#[derive(Clone, Debug)]
pub enum Domain {
    /// `name: type`
    Type(Word),
    /// `name in choices`
    Choices(Expr),
    /// A name alone, which is a mistake.
    Missing,
}

#[derive(Clone, Debug)]
pub enum TextPart {
    Literal(Word),
    /// `{value}`
    Placeholder(Expr),
}

/// `{ statements }`
#[derive(Clone, Debug)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// `let name: type = value`, or the same with `var`.
    Local {
        mutable: bool,
        name: Word,
        ty: Option<Word>,
        value: Expr,
    },
    /// `target = value`, or with an operator, `target += value`.
    Assign {
        target: Expr,
        op: Option<Op>,
        value: Expr,
    },
    /// `if a { } else if b { } else { }`
    If(Vec<(Expr, Block)>, Option<Block>),
    /// `for name in values { }`
    For(Word, Expr, Block),
    /// `while condition { }`
    While(Expr, Block),
    Break,
    Return(Option<Expr>),
    /// `continue with rule(values)`
    Continue(Word, Vec<Expr>),
    /// A call, or a word such as `win`.
    Do(Expr),
    Broken,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// The digits as written, perhaps with a decimal point.
    Number(String),
    Bool(bool),
    Name(Word),
    /// `my.name` or `their.name`
    Owned {
        mine: bool,
        name: Word,
    },
    /// `name(values)`
    Call(Word, Vec<Expr>),
    /// `name[cell]`
    Index(Word, Box<Expr>),
    /// `(inner)`
    Brackets(Box<Expr>),
    /// `[members]`
    List(Vec<Expr>),
    /// `[member in over if body]`
    Filter(Box<Each>),
    /// `name(body for member in over)`
    Fold(Word, Box<Each>),
    /// `-value`
    Negate(Box<Expr>),
    /// `not value`
    Not(Box<Expr>),
    /// Operators of one strength, applied from left to right.
    Chain(Box<Expr>, Vec<Link>),
    /// `if a then b else if c then d else e`
    If(Vec<(Expr, Expr)>, Box<Expr>),
    /// `?`
    Slot,
    Broken,
}

/// The parts of a comprehension.
#[derive(Clone, Debug)]
pub struct Each {
    pub member: Word,
    pub over: Expr,
    pub body: Expr,
}

/// An operator and what stands to its right.
#[derive(Clone, Debug)]
pub struct Link {
    pub op: Op,
    pub span: Span,
    pub operand: Expr,
}

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Range,
    Union,
    Intersection,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Each operator with its symbol and how tightly it binds. `not` comes between 2 and 4.
const OPS: [(Op, &str, u8); 18] = [
    (Op::Or, "or", 1),
    (Op::And, "and", 2),
    (Op::Equal, "==", 4),
    (Op::NotEqual, "!=", 4),
    (Op::Less, "<", 4),
    (Op::LessOrEqual, "<=", 4),
    (Op::Greater, ">", 4),
    (Op::GreaterOrEqual, ">=", 4),
    (Op::In, "in", 4),
    (Op::NotIn, "not in", 4),
    (Op::Range, "..", 5),
    (Op::Union, "|", 6),
    (Op::Intersection, "&", 7),
    (Op::Add, "+", 8),
    (Op::Subtract, "-", 8),
    (Op::Multiply, "*", 9),
    (Op::Divide, "/", 9),
    (Op::Remainder, "%", 9),
];

impl Op {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        OPS[self as usize].1
    }

    /// Larger binds tighter.
    pub fn strength(self) -> u8 {
        OPS[self as usize].2
    }

    pub(crate) fn from_symbol(symbol: &str) -> Option<Op> {
        OPS.iter().find(|op| op.1 == symbol).map(|op| op.0)
    }
}

//! A script as it is written.

use super::builtin::Builtin;
use crate::Span;

/// How many numbers `param0` holds in `checkMove` and `makeMove`: the colour, x and y.
pub(super) const MOVE_PARTS: usize = 3;

/// A parsed script.
#[derive(Debug, Default)]
pub struct Script {
    pub(super) functions: Vec<Function>,
    /// Each name after `set`, once.
    pub(super) globals: Vec<(String, Span)>,
    /// The assignments of the `set` lines outside functions.
    pub(super) prelude: Vec<Stmt>,
    /// Each from its `#` to the end of its line.
    pub(super) comments: Vec<Span>,
}

#[derive(Debug)]
pub(super) struct Function {
    pub name: String,
    /// `function` and the name.
    pub head: Span,
    /// The last word or brace.
    pub end: Span,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub(super) struct Stmt {
    pub kind: StmtKind,
    /// Without the statements that it governs.
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum StmtKind {
    Do(Expr),
    /// An `if` with its `else if`s, and the last `else`.
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    Break,
    Continue,
    Return(Option<Expr>),
}

#[derive(Debug)]
pub(super) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum ExprKind {
    Number(i32),
    /// A variable, and its index.
    Read(String, Option<Box<Expr>>),
    /// A variable, its index, and the value.
    Assign(String, Option<usize>, Box<Expr>),
    Call(String, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
}

/// The number in a name such as `param2`.
pub(super) fn parameter(name: &str) -> Option<usize> {
    let number: u8 = name.strip_prefix("param")?.parse().ok()?;
    (name == format!("param{number}")).then_some(number.into())
}

impl Expr {
    /// The variable, if this is one without an index.
    pub fn variable(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Read(name, None) => Some(name),
            _ => None,
        }
    }

    /// The variable that this itself reads or assigns.
    pub fn mentions(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Read(name, _) | ExprKind::Assign(name, ..) => Some(name),
            _ => None,
        }
    }

    /// The variable that this itself assigns.
    pub fn assigns(&self) -> Option<&str> {
        self.mentions().filter(|_| matches!(self.kind, ExprKind::Assign(..)))
    }

    /// This and every expression within it.
    pub fn parts(&self) -> Vec<&Expr> {
        let (mut found, mut waiting) = (Vec::new(), vec![self]);
        while let Some(expr) = waiting.pop() {
            found.push(expr);
            match &expr.kind {
                ExprKind::Number(_) | ExprKind::Read(_, None) => {}
                ExprKind::Read(_, Some(inner)) | ExprKind::Assign(_, _, inner) => {
                    waiting.push(inner);
                }
                ExprKind::Call(_, values) | ExprKind::Builtin(_, values) => {
                    waiting.extend(values.iter().rev());
                }
            }
        }
        found
    }
}

impl Stmt {
    /// The blocks that it governs.
    pub fn blocks(&self) -> Vec<&[Stmt]> {
        match &self.kind {
            StmtKind::If(arms, last) => {
                arms.iter().map(|(_, block)| &block[..]).chain([&last[..]]).collect()
            }
            StmtKind::While(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    /// Whether it may run a `continue` of the loop around it.
    pub fn may_continue(&self) -> bool {
        match &self.kind {
            StmtKind::Continue => true,
            StmtKind::If(..) => self.blocks().into_iter().flatten().any(Stmt::may_continue),
            _ => false,
        }
    }
}

/// These statements and all within them.
pub(super) fn statements(block: &[Stmt]) -> Vec<&Stmt> {
    let within =
        |stmt| std::iter::once(stmt).chain(Stmt::blocks(stmt).into_iter().flat_map(statements));
    block.iter().flat_map(within).collect()
}

/// Every expression in these statements.
pub(super) fn expressions(block: &[Stmt]) -> Vec<&Expr> {
    let own = statements(block).into_iter().flat_map(|stmt| match &stmt.kind {
        StmtKind::If(arms, _) => arms.iter().map(|(condition, _)| condition).collect(),
        StmtKind::Do(expr) | StmtKind::While(expr, _) | StmtKind::Return(Some(expr)) => vec![expr],
        _ => Vec::new(),
    });
    own.flat_map(Expr::parts).collect()
}

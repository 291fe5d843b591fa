//! Blocks and statements.

use super::Printer;
use super::layout::{Layout, line_end, row, space};
use crate::Span;
use crate::syntax::{Block, Expr, ExprKind, Stmt, StmtKind, Word};

impl Printer<'_> {
    /// A block after its `{`. Its gaps belong to the group round its whole statement.
    pub(super) fn block(&mut self, block: &Block) -> Layout {
        let short = match &block.stmts[..] {
            [only] => is_plain(only) || inner_block(only).is_some_and(is_plain_block),
            _ => false,
        };
        self.braced(&block.stmts, block.span, short, |stmt| stmt.span, Self::stmt)
    }

    /// Items between braces, after the `{`. They may stay on its line if they are `short`.
    pub(super) fn braced<T>(
        &mut self,
        items: &[T],
        braces: Span,
        short: bool,
        span: impl Fn(&T) -> Span,
        print: impl Fn(&mut Self, &T) -> Layout,
    ) -> Layout {
        let (end, first) = (braces.end - 1, items.first().map(|item| span(item).start));
        let commented = self.has_comment(end);
        let trailing = self.trailing(first.unwrap_or(end));
        if items.is_empty() && !self.has_comment(end) {
            return row![trailing.map(|comment| row![comment, line_end()]), "}"];
        }
        let gap = || if short && !commented { space() } else { line_end() };
        let inside = self.lines(items, end, span, print);
        row![trailing, row![gap(), inside].indented(), gap(), "}"]
    }

    /// `keyword value { }`. After a condition of several lines, the `{` starts a line.
    pub(super) fn headed(&mut self, keyword: Layout, value: &Expr, block: &Block) -> Layout {
        let head = row![keyword, self.expr(value)];
        let head = match value.kind {
            ExprKind::Chain(..) | ExprKind::If(..) => {
                row![head, self.trailing(block.span.start), space(), "{"].grouped()
            }
            _ => row![head, " {"],
        };
        row![head, self.block(block)]
    }

    fn stmt(&mut self, stmt: &Stmt) -> Layout {
        crate::with_stack(|| match &stmt.kind {
            StmtKind::Local { mutable, name, ty, value } => {
                let keyword = if *mutable { "var " } else { "let " };
                row![keyword, name, annotation(ty.as_ref()), " =", self.value(value)]
            }
            StmtKind::Assign { target, op, value } => {
                let op = op.map_or("", |op| op.symbol());
                row![self.expr(target), " ", op, "=", self.value(value)]
            }
            StmtKind::If(arms, last) => self.if_chain(arms, last.as_ref()),
            StmtKind::For(name, over, body) => {
                self.headed(row!["for ", name, " in "], over, body).grouped()
            }
            StmtKind::While(condition, body) => {
                self.headed("while ".into(), condition, body).grouped()
            }
            StmtKind::Break => "break".into(),
            StmtKind::Return(value) => {
                row!["return", value.as_ref().map(|value| row![" ", self.expr(value)])]
            }
            StmtKind::Continue(rule, values) => {
                let values = (!values.is_empty()).then(|| self.arguments(values, stmt.span.end));
                row!["continue with ", rule, values]
            }
            StmtKind::Do(value) => self.expr(value),
            StmtKind::Broken => self.text[stmt.span.range()].into(),
        })
    }

    fn if_chain(&mut self, arms: &[(Expr, Block)], last: Option<&Block>) -> Layout {
        // The blocks between two comments are all on one line, or else all opened out.
        let (mut groups, mut parts) = (Vec::new(), Vec::new());
        for (position, (condition, block)) in arms.iter().enumerate() {
            parts.push(self.headed("if ".into(), condition, block));
            if position + 1 < arms.len() || last.is_some() {
                let word = self.find(block.span.end, |_, _| true);
                if self.has_comment(word) {
                    groups.push(Layout::from(std::mem::take(&mut parts)).grouped());
                    groups.push(self.gap(word, ""));
                }
                parts.push(if parts.is_empty() { "else " } else { " else " }.into());
            }
        }
        parts.extend(last.map(|block| row!["{", self.block(block)]));
        row![groups, Layout::from(parts).grouped()]
    }
}

/// `: type`
pub(super) fn annotation(ty: Option<&Word>) -> Option<Layout> {
    ty.map(|ty| row![": ", ty])
}

/// Whether a statement has no block.
fn is_plain(stmt: &Stmt) -> bool {
    !matches!(stmt.kind, StmtKind::If(..) | StmtKind::For(..) | StmtKind::While(..))
}

fn is_plain_block(block: &Block) -> bool {
    block.stmts.iter().all(is_plain)
}

/// The block of a statement that has just one.
fn inner_block(stmt: &Stmt) -> Option<&Block> {
    match &stmt.kind {
        StmtKind::If(arms, None) if arms.len() == 1 => Some(&arms[0].1),
        StmtKind::For(_, _, body) | StmtKind::While(_, body) => Some(body),
        _ => None,
    }
}

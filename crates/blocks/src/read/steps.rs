//! Statements as blocks.

use plyground_lang::builtins::Builtin;
use plyground_lang::is_cell_name;
use plyground_lang::syntax::{Block, Expr, ExprKind, Stmt, StmtKind};

use super::{Made, Reader, each, made, once, row, said, word};
use crate::program::Row;
use crate::{Fill, Shape};

impl<'a> Reader<'a> {
    /// The row that holds the statements of a block.
    pub(super) fn body(&mut self, block: &'a Block) -> Vec<Row> {
        once([self.steps(block)])
    }

    fn steps(&mut self, block: &'a Block) -> Fill {
        Fill::Stack(self.stack(&block.stmts, block.span, "step_note", |it| it.span, Self::step))
    }

    fn step(&mut self, stmt: &'a Stmt) -> Made {
        match &stmt.kind {
            StmtKind::Local { mutable, name, ty, value } => {
                let parts = [once([word(name)]), each(ty.iter().map(word)), self.values([value])];
                self.locals.insert(&name.text);
                made(if *mutable { "local" } else { "let" }, parts).declaring([name])
            }
            StmtKind::Assign { target, op, value } => {
                let symbol = format!("{}=", op.map_or("", |op| op.symbol()));
                made("assign", [once([self.value(target), said(&symbol), self.value(value)])])
            }
            StmtKind::If(arms, last) => {
                let arm =
                    |(condition, body): &'a _| row(0, [self.value(condition), self.steps(body)]);
                let mut first: Vec<_> = arms.iter().map(arm).collect();
                let others = first.split_off(1);
                made("if", [first, others, last.as_ref().map_or(Vec::new(), |it| self.body(it))])
            }
            StmtKind::For(name, over, body) => {
                let head = once([word(name), self.value(over)]);
                self.locals.insert(&name.text);
                made("for", [head, self.body(body)]).declaring([name])
            }
            StmtKind::While(condition, body) => {
                made("while", [self.values([condition]), self.body(body)])
            }
            StmtKind::Break => made("break", [once([])]),
            StmtKind::Return(None) => made("stop", [once([])]),
            StmtKind::Return(value) => made("return", [self.values(value)]),
            StmtKind::Continue(rule, values) => {
                made("continue", [once([word(rule)]), self.values(values)])
            }
            StmtKind::Do(value) => {
                self.deed(value).unwrap_or_else(|| made("discard", [self.values([value])]))
            }
            StmtKind::Broken => unreachable!("only text that parses is read"),
        }
    }

    /// A call of a built-in statement or of a procedure.
    fn deed(&mut self, call: &'a Expr) -> Option<Made> {
        let (name, values) = match &call.kind {
            ExprKind::Name(name) => (name, &[][..]),
            ExprKind::Call(name, values) if !values.is_empty() => (name, &values[..]),
            _ => return None,
        };
        let text = name.text.as_str();
        if !self.is_declared(text) && (Builtin::named(text).is_some() || is_cell_name(text)) {
            return self.builtin(name, values, Shape::Step);
        }
        let is_procedure = self.procedures.contains(text);
        is_procedure.then(|| made("perform", [once([word(name)]), self.values(values)]))
    }
}

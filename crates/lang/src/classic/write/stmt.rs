//! Statements. Each method that writes one says whether it always leaves its block.

use super::code::{Binds, Code};
use super::function::Writer;
use crate::classic::builtin::Builtin;
use crate::classic::origin::Line;
use crate::classic::survey::{Gives, Survey};
use crate::classic::syntax::{Expr, ExprKind, Stmt, StmtKind, expressions};
use crate::{Span, with_stack};

/// How many `if ... continue` in one loop become nested `if`s, before a flag takes over.
const MOST_GUARDS: usize = 8;

/// The dialect's way to count: `i = {-1}`, and then `while less(i = inc(i), END)`.
pub(super) struct Counting<'s> {
    pub counter: &'s str,
    first: i32,
    end: &'s Expr,
    includes_end: bool,
    body: &'s [Stmt],
}

/// The counting loop that these statements start with, if its end and its counter are left alone.
pub(super) fn counting<'s>(stmts: &'s [Stmt], survey: &Survey) -> Option<Counting<'s>> {
    let [
        Stmt { kind: StmtKind::Do(start), .. },
        Stmt { kind: StmtKind::While(test, body), .. },
        ..,
    ] = stmts
    else {
        return None;
    };
    let ExprKind::Assign(counter, None, start) = &start.kind else { return None };
    let ExprKind::Number(before) = start.kind else { return None };
    let ExprKind::Builtin(test @ (Builtin::Less | Builtin::LessEq), values) = &test.kind else {
        return None;
    };
    let [Expr { kind: ExprKind::Assign(stepped, None, step), .. }, end] = &values[..] else {
        return None;
    };
    let ExprKind::Builtin(Builtin::Inc, from) = &step.kind else { return None };
    let assigned = |name| expressions(body).iter().any(|expr| expr.assigns() == Some(name));
    let is_steady = match (&end.kind, end.variable()) {
        (ExprKind::Number(end), _) => (i32::MIN + 1..i32::MAX).contains(end),
        (_, Some(name)) => name != counter && !survey.changing.contains(name) && !assigned(name),
        _ => false,
    };
    let counts = stepped == counter && from[0].variable() == Some(counter) && !assigned(counter);
    let (first, includes_end) = (before.checked_add(1)?, *test == Builtin::LessEq);
    (counts && is_steady).then_some(Counting { counter, first, end, includes_end, body })
}

impl<'s> Writer<'_, 's> {
    /// Starts on a part of the script, and gives the comment beside it.
    fn begin(&mut self, span: Span) -> String {
        self.span = span;
        self.lines.extend(self.comments.before(span).lines());
        self.comments.beside(span)
    }

    /// Puts a comment beside the line at this index, or else on a new line.
    fn annotate(&mut self, at: usize, comment: String) {
        match self.lines.get_mut(at) {
            _ if comment.is_empty() => {}
            Some(line) if line.comment.is_empty() => line.comment = comment,
            _ => self.lines.insert(at, Line::comment(comment)),
        }
    }

    pub fn block(&mut self, stmts: &'s [Stmt]) -> bool {
        self.guarded_block(stmts, 0)
    }

    /// `guards` is how many `if ... continue` may still be turned into an `if` around the rest,
    /// which is right only in a loop's own body.
    fn guarded_block(&mut self, mut rest: &'s [Stmt], guards: usize) -> bool {
        let (mut leaves, mut unskipped) = (false, false);
        while let [stmt, after @ ..] = rest {
            let comment = self.begin(stmt.span);
            let at = self.lines.len();
            let found = counting(rest, self.game.survey);
            rest = after;
            if let Some(found) = found.filter(|found| self.counters.contains(found.counter)) {
                self.annotate(at, comment);
                self.for_loop(&found, rest[0].span);
                rest = &rest[1..];
                continue;
            }
            if let Some(condition) = continues_if(stmt).filter(|_| guards > 0) {
                let go_on = self.value(condition).negated();
                self.line(format!("if {} {{", go_on.text()));
                self.annotate(at, comment);
                self.guarded_block(rest, guards - 1);
                self.line("}");
                break;
            }
            leaves = self.stmt(stmt);
            self.annotate(at, comment);
            if leaves || matches!(stmt.kind, StmtKind::Continue) {
                break;
            }
            if let (true, [_, ..], Some(Some(skip))) =
                (stmt.may_continue(), rest, self.skips.last())
            {
                let opener = format!("if not {skip} {{");
                if std::mem::replace(&mut unskipped, true) {
                    self.line("}");
                }
                self.line(opener);
            }
        }
        if unskipped {
            self.line("}");
        }
        leaves && !unskipped
    }

    fn stmt(&mut self, stmt: &'s Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Do(expr) => self.discard(expr),
            StmtKind::If(arms, last) => return self.if_chain(arms, last),
            StmtKind::While(condition, body) => return self.while_loop(condition, body),
            StmtKind::Break => self.line("break"),
            StmtKind::Continue => {
                let skip = self.skips.last_mut().expect("`continue` is in a loop");
                let code =
                    format!("{} = true", skip.get_or_insert_with(|| self.names.take("skip")));
                self.line(code);
            }
            StmtKind::Return(value) => self.return_stmt(value.as_ref()),
        }
        matches!(stmt.kind, StmtKind::Break | StmtKind::Return(_))
    }

    pub fn return_stmt(&mut self, value: Option<&'s Expr>) {
        let value = value.map_or(Code::int(0), |value| self.value(value));
        self.line(match self.facts.gives {
            Gives::Nothing => "return".into(),
            Gives::Truth => format!("return {}", value.truth().text()),
            Gives::Number => format!("return {}", value.number().text()),
        });
    }

    fn if_chain(&mut self, arms: &'s [(Expr, Vec<Stmt>)], last: &'s [Stmt]) -> bool {
        let (mut leaves, mut open) = (true, 0);
        for (at, (condition, block)) in arms.iter().enumerate() {
            let comment = if at > 0 { self.begin(condition.span) } else { String::new() };
            let before = self.lines.len();
            let condition = self.value(condition).truth().text();
            if at > 0 && self.lines.len() == before {
                self.line(format!("}} else if {condition} {{"));
            } else {
                // The condition needs statements of its own, which only an `else` block can hold.
                if at > 0 {
                    self.lines.insert(before, Line::new("} else {", self.span));
                }
                self.line(format!("if {condition} {{"));
                open += 1;
            }
            self.annotate(before, comment);
            leaves &= with_stack(|| self.block(block));
        }
        if !last.is_empty() {
            self.line("} else {");
        }
        leaves &= self.block(last);
        (0..open).for_each(|_| self.close());
        leaves
    }

    /// Ends a block. An `if` with one short statement goes on one line.
    fn close(&mut self) {
        if let [.., head, only] = &mut self.lines[..]
            && head.code.starts_with("if ")
            && head.code.ends_with('{')
            && (only.code == "break" || only.code.starts_with("return"))
            && (head.comment.is_empty() || only.comment.is_empty())
        {
            head.code += &format!(" {} }}", only.code);
            head.comment += &only.comment;
            self.lines.pop();
        } else {
            self.line("}");
        }
    }

    fn while_loop(&mut self, condition: &'s Expr, body: &'s [Stmt]) -> bool {
        let before = self.lines.len();
        let condition = self.value(condition).truth();
        let mut endless = condition.literal == Some(1);
        if self.lines.len() == before {
            self.line(format!("while {} {{", condition.text()));
        } else {
            self.lines.insert(before, Line::new("while true {", self.span));
            self.line(format!("if {} {{ break }}", condition.negated().text()));
            endless = false;
        }
        self.loop_body(body);
        endless && !breaks(body)
    }

    fn for_loop(&mut self, found: &Counting<'s>, span: Span) {
        let comment = self.begin(span);
        let end = self.value(found.end);
        let last = match end.literal {
            _ if found.includes_end => end,
            Some(end) => Code::int(end - 1),
            None => Code::chain([end, Code::int(1)], "-", Binds::Sum),
        };
        let (counter, first) = (&self.locals[found.counter][0], found.first);
        self.line(format!("for {counter} in {first}..{} {{", last.text()));
        self.annotate(self.lines.len() - 1, comment);
        self.loop_body(found.body);
    }

    /// The rule language has no `continue` for loops, so a flag skips the rest of a turn.
    fn loop_body(&mut self, body: &'s [Stmt]) {
        let (top, span) = (self.lines.len(), self.span);
        let guards = if self.skips.len() < 4 { MOST_GUARDS } else { 0 };
        self.skips.push(None);
        with_stack(|| self.guarded_block(body, guards));
        if let Some(Some(skip)) = self.skips.pop() {
            self.lines.insert(top, Line::new(format!("var {skip} = false"), span));
        }
        self.line("}");
    }
}

/// The condition of a plain `if ... continue`.
fn continues_if(stmt: &Stmt) -> Option<&Expr> {
    match &stmt.kind {
        StmtKind::If(arms, last) if last.is_empty() => match &arms[..] {
            [(condition, block)]
                if matches!(block[..], [Stmt { kind: StmtKind::Continue, .. }]) =>
            {
                Some(condition)
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether a loop's body has a `break` of its own.
fn breaks(body: &[Stmt]) -> bool {
    body.iter().any(|stmt| match stmt.kind {
        StmtKind::Break => true,
        StmtKind::If(..) => stmt.blocks().into_iter().any(breaks),
        _ => false,
    })
}

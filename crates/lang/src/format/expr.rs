//! Expressions.

use super::Printer;
use super::layout::{Layout, line_end, row, seam, space, table};
use crate::parse::KEYWORDS;
use crate::syntax::{Expr, ExprKind, Link, Op};

impl Printer<'_> {
    /// An expression whose further lines are indented.
    pub(super) fn expr(&mut self, expr: &Expr) -> Layout {
        let layout = self.flush(expr);
        match &expr.kind {
            ExprKind::Chain(_, links) if is_pair(links) => layout,
            ExprKind::Chain(..) | ExprKind::If(..) => layout.indented(),
            _ => layout,
        }
    }

    /// What follows `=`, with the space or line end before it.
    pub(super) fn value(&mut self, value: &Expr) -> Layout {
        if self.has_comment(value.span.start) && may_start_line(value) {
            return row![self.gap(value.span.start, space()), self.flush(value)].indented();
        }
        match &value.kind {
            ExprKind::Chain(..) | ExprKind::If(..) if may_start_line(value) => {
                row![space(), self.flush(value)].indented().grouped()
            }
            ExprKind::List(_) => row![" ", self.expr(value)],
            _ if is_atom(value) => row![" ", self.expr(value)],
            _ => self.expr(value).hanging(),
        }
    }

    /// An expression that starts a line if it needs several, which then start in the same column.
    fn flush(&mut self, expr: &Expr) -> Layout {
        let end = expr.span.end;
        crate::with_stack(|| match &expr.kind {
            ExprKind::Number(digits) => digits.as_str().into(),
            ExprKind::Bool(value) => value.to_string().into(),
            ExprKind::Name(name) => name.into(),
            ExprKind::Owned { mine, name } => row![if *mine { "my." } else { "their." }, name],
            ExprKind::Call(name, values) => row![name, self.arguments(values, end)],
            ExprKind::Index(name, cell) => row![name, "[", self.expr(cell), "]"],
            ExprKind::Brackets(inner) if self.has_comment(inner.span.start) => {
                let inside = row![self.gap(inner.span.start, seam()), self.flush(inner)];
                self.enclosed("(", inside, ")", end)
            }
            ExprKind::Brackets(inner) => row!["(", self.expr(inner), ")"],
            ExprKind::List(members) => self.list(members, end),
            ExprKind::Filter(each) => {
                let inside = row![
                    self.gap(each.member.span.start, seam()),
                    row![&each.member, " in ", self.expr(&each.over)],
                    self.gap(each.body.span.start, space()),
                    row!["if ", self.expr(&each.body)],
                ];
                self.enclosed("[", inside, "]", end)
            }
            ExprKind::Fold(name, each) => {
                let inside = row![
                    self.gap(each.body.span.start, seam()),
                    self.flush(&each.body),
                    self.gap(each.over.span.start, space()),
                    row!["for ", &each.member, " in ", self.expr(&each.over)],
                ];
                row![name, self.enclosed("(", inside, ")", end)]
            }
            ExprKind::Negate(inner) => row!["-", self.expr(inner)],
            ExprKind::Not(inner) => row!["not ", self.expr(inner)],
            ExprKind::Chain(first, links) => self.chain(first, links),
            ExprKind::If(arms, last) => self.choice(arms, last),
            ExprKind::Slot | ExprKind::Broken => "?".into(),
        })
    }

    fn chain(&mut self, first: &Expr, links: &[Link]) -> Layout {
        // Many short operands fill their lines; otherwise each has its own.
        let fills = is_atom(first) && links.iter().all(|link| is_atom(&link.operand));
        let mut parts = vec![self.expr(first)];
        for Link { op, operand, .. } in links {
            if *op == Op::Range {
                parts.push(row!["..", self.expr(operand)]);
                continue;
            }
            parts.push(row![" ", op.symbol()]);
            let start = operand.span.start;
            parts.push(if !may_start_line(operand) {
                row![" ", self.expr(operand)]
            } else if is_pair(links) {
                self.value(operand)
            } else if fills {
                row![self.gap(start, space()), self.expr(operand)].grouped()
            } else {
                row![self.gap(start, space()), self.expr(operand)]
            });
        }
        Layout::from(parts).grouped()
    }

    fn choice(&mut self, arms: &[(Expr, Expr)], last: &Expr) -> Layout {
        let mut parts = Vec::new();
        for (position, (condition, value)) in arms.iter().enumerate() {
            let condition = row!["if ", self.expr(condition)];
            let then = row![self.gap(value.span.start, space()), "then ", self.expr(value)];
            parts.push(row![condition, then.indented()].grouped());
            let next = arms.get(position + 1).map_or(last, |(condition, _)| condition);
            parts.push(row![self.gap(next.span.start, space()), "else "]);
        }
        parts.push(self.expr(last));
        Layout::from(parts).grouped()
    }

    /// `inside` starts with a gap. `end` is just after the closer.
    fn enclosed(&mut self, opener: &str, inside: Layout, closer: &str, end: u32) -> Layout {
        row![opener, row![inside, self.comments(end)].indented(), seam(), closer].grouped()
    }

    /// Items in round brackets, on one line or each on its own. `end` is just after the `)`.
    pub(super) fn bracketed<T>(
        &mut self,
        items: &[T],
        end: u32,
        start: impl Fn(&T) -> u32,
        print: impl Fn(&mut Self, &T) -> Layout,
    ) -> Layout {
        let mut parts = Vec::new();
        for item in items {
            let (comma, gap) = if parts.is_empty() { ("", seam()) } else { (",", space()) };
            parts.push(row![comma, self.gap(start(item), gap), print(self, item)]);
        }
        self.enclosed("(", parts.into(), ")", end)
    }

    pub(super) fn arguments(&mut self, values: &[Expr], end: u32) -> Layout {
        let clear = match values.last() {
            Some(last) if ends_in_list(values) => !self.has_comment(last.span.start),
            _ => values.len() <= 1 && values.iter().all(is_atom) && !self.has_comment(end),
        };
        if clear {
            let parts = values.iter().enumerate().map(|(position, value)| {
                row![if position > 0 { ", " } else { "" }, self.expr(value)]
            });
            return row!["(", parts.collect::<Vec<_>>(), ")"];
        }
        let print = if values.len() == 1 { Self::flush } else { Self::expr };
        self.bracketed(values, end, |value| value.span.start, print)
    }

    /// The members between two comments make one table.
    fn list(&mut self, members: &[Expr], end: u32) -> Layout {
        if members.is_empty() && !self.has_comment(end) {
            return "[]".into();
        }
        let (mut parts, mut run) = (Vec::new(), Vec::new());
        for (position, member) in members.iter().enumerate() {
            if position == 0 {
                parts.push(self.gap(member.span.start, seam()));
            } else if self.has_comment(member.span.start) {
                parts.push(table(std::mem::take(&mut run)));
                parts.push(self.gap(member.span.start, line_end()));
            }
            run.push(row![self.expr(member), if position + 1 < members.len() { "," } else { "" }]);
        }
        parts.extend((!run.is_empty()).then(|| table(run)));
        self.enclosed("[", parts.into(), "]", end)
    }
}

/// Whether the chain is a comparison or a range, which is kept together if it can be.
fn is_pair(links: &[Link]) -> bool {
    links.iter().all(|link| link.op == Op::Range || link.op.strength() == Op::Equal.strength())
}

fn is_atom(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Negate(inner) => is_atom(inner),
        ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Slot => true,
        ExprKind::Name(_) | ExprKind::Owned { .. } => true,
        _ => false,
    }
}

/// Whether the values are like those of `put(pawn, home([a1, b1]))`, where only the list is long.
fn ends_in_list(values: &[Expr]) -> bool {
    let Some((last, others)) = values.split_last() else { return false };
    others.len() <= 1
        && others.iter().all(is_atom)
        && match &last.kind {
            ExprKind::List(members) => members.len() > 4,
            ExprKind::Call(_, values) => ends_in_list(values),
            _ => false,
        }
}

/// A line that starts with a name such as `board` could be taken for a declaration.
fn may_start_line(expr: &Expr) -> bool {
    !matches!(&expr.kind, ExprKind::Name(name) if KEYWORDS.contains(&name.text.as_str()))
}

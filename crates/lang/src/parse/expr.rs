//! Expressions.

use super::{Failed, Parsed, Parser};
use crate::Span;
use crate::lex::Kind;
use crate::suggest::NO_PRINTING;
use crate::syntax::{Each, Expr, ExprKind, Link, Op, Word};

impl Parser<'_, '_> {
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.binary(0)
    }

    /// An expression that leaves a following `in` alone.
    pub(super) fn expr_before_in(&mut self) -> Parsed<Expr> {
        self.binary(Op::Range.strength())
    }

    /// An expression, or else a broken one that reaches to the next block or statement.
    pub(super) fn expr_or_skip(&mut self) -> Expr {
        let start = self.peek().span;
        let followers = ["{", "if", "written", "priority", "noisy"];
        match self.expr() {
            Ok(expr) if self.at_statement_end() || followers.iter().any(|word| self.is(word)) => {
                return expr;
            }
            // The caller reports what follows. The part before it says little about the whole.
            Ok(_) => {}
            Err(Failed) => self.skip_to_block(),
        }
        Expr { kind: ExprKind::Broken, span: self.since(start) }
    }

    fn operator(&self) -> Option<Op> {
        let token = self.peek();
        match token.kind {
            Kind::Symbol("not") if self.spelling(self.ahead(1)) == "in" => Some(Op::NotIn),
            Kind::Symbol("=") if !token.starts_line => Some(Op::Equal),
            Kind::Symbol(symbol) => Op::from_symbol(symbol),
            _ => None,
        }
    }

    /// Operands joined by operators of at least this strength.
    fn binary(&mut self, weakest: u8) -> Parsed<Expr> {
        let mut left = self.operand()?;
        while let Some(strength) = self.operator().map(Op::strength).filter(|&s| s >= weakest) {
            let mut links = Vec::new();
            while let Some(op) = self.operator().filter(|op| op.strength() == strength) {
                let token = self.bump();
                if op == Op::NotIn {
                    self.bump();
                }
                let span = self.since(token.span);
                if token.starts_line {
                    let help = format!(
                        "put `{}` at the end of the line above, or brackets round the whole",
                        op.symbol()
                    );
                    self.slip(span, "a line can't start with an operator", &help);
                } else if self.spelling(token) == "=" {
                    self.slip(
                        span,
                        "`=` gives a variable a value; it doesn't compare",
                        "write `==`",
                    );
                }
                if !links.is_empty() && strength == Op::Equal.strength() {
                    let help = "join two comparisons with `and`: `1 < n and n < 5`";
                    return Err(self.fail(span, "comparisons don't chain", help));
                }
                links.push(Link { op, span, operand: self.binary(strength + 1)? });
            }
            if strength == Op::Union.strength() {
                self.demand_brackets(&left, &links);
            }
            left =
                Expr { span: self.since(left.span), kind: ExprKind::Chain(Box::new(left), links) };
        }
        Ok(left)
    }

    /// People disagree on what `a | b - c` means, so it must be spelt out.
    fn demand_brackets(&mut self, first: &Expr, unions: &[Link]) {
        let operands = std::iter::once(first).chain(unions.iter().map(|link| &link.operand));
        let clash = operands.enumerate().find_map(|(position, operand)| match &operand.kind {
            ExprKind::Chain(_, links) => {
                let link =
                    links.iter().find(|link| matches!(link.op, Op::Intersection | Op::Subtract))?;
                Some((position, link.op.symbol()))
            }
            _ => None,
        });
        if let Some((position, op)) = clash {
            let help = match position {
                0 => format!("say which comes first: `(a {op} b) | c` or `a {op} (b | c)`"),
                _ => format!("say which comes first: `(a | b) {op} c` or `a | (b {op} c)`"),
            };
            let span = unions[position.saturating_sub(1)].span;
            self.slip(span, &format!("`|` needs brackets when it meets `{op}`"), &help);
        }
    }

    /// Whether the token `by` ahead opens a set written as in mathematics: `{a1, b1}`.
    pub(super) fn at_braced_set(&self, by: usize) -> bool {
        self.spelling(self.ahead(by)) == "{" && self.spelling(self.ahead(by + 2)) == ","
    }

    pub(super) fn operand(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        let kind = match token.kind {
            Kind::Name if !self.at_declaration() => self.named()?,
            Kind::Number => ExprKind::Number(self.take_spelling().into()),
            Kind::Symbol("true" | "false") => ExprKind::Bool(self.take_spelling() == "true"),
            Kind::Symbol("?") => {
                self.bump();
                ExprKind::Slot
            }
            Kind::Symbol(owner @ ("my" | "their")) => {
                self.bump();
                let help = format!(
                    "write `{owner}.pawn` for pieces of one kind, or `mine` and `theirs` for all"
                );
                self.expect(".", &help)?;
                ExprKind::Owned {
                    mine: owner == "my",
                    name: self.name("a piece or a variable", &help)?,
                }
            }
            Kind::Symbol("-") => ExprKind::Negate(self.after_prefix(Self::operand)?),
            Kind::Symbol("not") => {
                ExprKind::Not(self.after_prefix(|p| p.binary(Op::Equal.strength()))?)
            }
            Kind::Symbol("if") => self.nested(Self::if_value)?,
            Kind::Symbol("(") => {
                let inner = self.after_prefix(Self::expr)?;
                if self.is(",") {
                    let help = "write `cell(column, row)` for a cell, `dir(dx, dy)` for a direction, or `[a, b]` for a list";
                    return Err(self.expected("`)`", help));
                }
                self.close(token, ")")?;
                ExprKind::Brackets(inner)
            }
            Kind::Symbol("[") => self.list()?,
            Kind::Symbol("{") if self.at_braced_set(0) => {
                self.slip(token.span, "a set goes in square brackets", "write `[a1, b1]`");
                ExprKind::List(self.bracketed("}", Self::expr)?)
            }
            Kind::Text(_) => {
                let help = match self.spelling(self.tokens[self.start]) {
                    "print" | "log" | "say" | "alert" => NO_PRINTING,
                    _ => "write a cell, piece or player without quotes",
                };
                return Err(self.fail(token.span, "quoted text isn't a value", help));
            }
            _ => {
                return Err(self.expected(
                    "a value",
                    "write a number, a name, or a formula such as `count(mine) + 1`",
                ));
            }
        };
        if self.is_on_line(".") {
            return Err(self.fail(
                self.peek().span,
                "a value has no parts to name with `.`",
                &self.dot_advice(),
            ));
        }
        Ok(Expr { kind, span: self.since(token.span) })
    }

    fn take_spelling(&mut self) -> &str {
        let token = self.bump();
        self.spelling(token)
    }

    fn after_prefix(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Parsed<Box<Expr>> {
        self.nested(|p| {
            p.bump();
            inner(p).map(Box::new)
        })
    }

    fn if_value(&mut self) -> Parsed<ExprKind> {
        let help = "a choice between values is written `if C then A else B`";
        let mut arms = Vec::new();
        while self.eat("if") {
            let condition = self.expr()?;
            self.expect("then", help)?;
            arms.push((condition, self.expr()?));
            self.expect("else", help)?;
        }
        Ok(ExprKind::If(arms, Box::new(self.expr()?)))
    }

    fn named(&mut self) -> Parsed<ExprKind> {
        let span = self.bump().span;
        let name = self.word(span);
        if self.is_on_line("[") {
            let opener = self.peek();
            let index = self.after_prefix(Self::expr)?;
            self.close(opener, "]")?;
            return Ok(ExprKind::Index(name, index));
        }
        if !self.is_on_line("(") {
            return Ok(ExprKind::Name(name));
        }
        let mut looped = None;
        let mut values = self.bracketed(")", |p| {
            let value = p.expr()?;
            if p.eat_on_line("for") {
                looped = Some(p.for_clause()?);
            }
            Ok(value)
        })?;
        let Some((member, over)) = looped else { return Ok(ExprKind::Call(name, values)) };
        match (values.pop(), values.is_empty()) {
            (Some(body), true) => Ok(ExprKind::Fold(name, Box::new(Each { member, over, body }))),
            _ => Err(self.fail(
                self.since(span),
                "a `for` in brackets has just one value before it",
                "write `sum(E for x in L)`",
            )),
        }
    }

    fn for_clause(&mut self) -> Parsed<(Word, Expr)> {
        let help = "write `union(E for x in L)`, or the same with `sum`, `any` or `every`";
        let member = self.name("a name", help)?;
        self.expect("in", help)?;
        let over = self.expr()?;
        if self.is_on_line("if") {
            return Err(self.expected("`)`", "filter the set first: `for c in [c in S if C]`"));
        }
        if self.is_on_line("for") || self.is(",") {
            return Err(self.expected(
                "`)`",
                "for two loops, put one inside the other: `sum(sum(E for x in A) for y in B)`",
            ));
        }
        Ok((member, over))
    }

    fn list(&mut self) -> Parsed<ExprKind> {
        let help = "the cells of S for which C holds are written `[c in S if C]`";
        let mut condition: Option<(Span, Expr)> = None;
        let mut members = self.bracketed("]", |p| {
            let member = p.expr()?;
            if p.is_on_line("for") {
                return Err(p.expected(
                    "`]`",
                    &format!("{help}; to join sets, write `union(E for x in L)`"),
                ));
            }
            if p.eat_on_line("if") {
                condition = Some((p.previous().span, p.expr()?));
            }
            Ok(member)
        })?;
        let Some((span, body)) = condition else { return Ok(ExprKind::List(members)) };
        if let (Some(ExprKind::Chain(left, mut links)), true) =
            (members.pop().map(|member| member.kind), members.is_empty())
            && let ExprKind::Name(member) = left.kind
            && let Some(Link { op: Op::In, operand: over, .. }) = links.pop()
        {
            return Ok(ExprKind::Filter(Box::new(Each { member, over, body })));
        }
        Err(self.fail(span, "this `if` doesn't follow `NAME in SET`", help))
    }
}

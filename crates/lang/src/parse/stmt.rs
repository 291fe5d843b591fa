//! Blocks and statements.

use super::{Failed, Parsed, Parser};
use crate::lex::{Kind, Token};
use crate::syntax::{Block, Expr, ExprKind, Op, Stmt, StmtKind};

impl Parser<'_, '_> {
    /// `{ statements }`. `help` is for when the `{` is missing.
    pub(super) fn block(&mut self, help: &str) -> Parsed<Block> {
        if (self.is("then") || self.is("do") || self.is(":")) && self.spelling(self.ahead(1)) == "{"
        {
            let extra = self.bump();
            self.slip(
                extra.span,
                &format!("no `{}` comes before a block", self.spelling(extra)),
                "remove it",
            );
        }
        if self.is(":") {
            self.expected(
                "`{`",
                "write `{` in place of the `:`, and `}` after the block's last statement",
            );
        } else if !self.is("{") {
            self.expected("`{`", help);
        }
        let indent = self.previous().indent;
        if !self.is("{") {
            self.skip_to_block();
        }
        if !self.is("{") {
            self.skip_unbraced(indent);
            return Err(Failed);
        }
        self.nested(|p| {
            let (opener, mut stmts) = (p.bump(), Vec::new());
            loop {
                while p.eat(";") {}
                if p.is("}") {
                    let closer = p.bump();
                    let one_line = !p.text[opener.span.to(closer.span).range()].contains('\n');
                    if !one_line && closer.indent < opener.indent {
                        p.suspect_brace.get_or_insert(opener.span);
                    }
                    break;
                }
                if p.left_open(opener) {
                    stmts.push(Stmt { kind: StmtKind::Broken, span: opener.span });
                    break;
                }
                stmts.push(p.stmt());
            }
            Ok(Block { stmts, span: p.since(opener.span) })
        })
    }

    /// Skips the lines that are indented like a block, but lack its `{`.
    fn skip_unbraced(&mut self, indent: u32) {
        while self.peek().kind != Kind::End
            && self.peek().starts_line
            && self.peek().indent > indent
        {
            self.bump();
            while !self.peek().starts_line {
                self.bump();
            }
        }
        if self.is("}") && self.peek().starts_line && self.peek().indent == indent {
            self.bump();
        }
    }

    /// Whether the block has run into the next declaration or the end of the file.
    fn left_open(&mut self, opener: Token) -> bool {
        let token = self.peek();
        let outer_var = self.is("var") && token.starts_line && token.indent == 0;
        let at_next = self.missing_braces > 0 && (outer_var || self.at_declaration());
        if token.kind != Kind::End && !at_next {
            return false;
        }
        let brace = self.suspect_brace.take().unwrap_or(opener.span);
        self.quiet = self.missing_braces == 0 && self.report.has_errors();
        self.missing_braces = self.missing_braces.saturating_sub(1);
        self.fail(
            brace,
            "this `{` is never closed",
            "add the missing `}` after its last statement",
        );
        true
    }

    fn stmt(&mut self) -> Stmt {
        let (start, first) = (self.at, self.peek());
        (self.start, self.quiet) = (start, false);
        if self.at_declaration() {
            let help = match self.spelling(first) {
                "when" => "inside a block, write `if`",
                "def" => "move it out of the block, or name a value with `let`",
                _ => "move it out of the block",
            };
            self.fail(
                first.span,
                &format!("`{}` can't stand inside a block", self.spelling(first)),
                help,
            );
        }
        let parsed = if self.quiet { Err(Failed) } else { self.stmt_kind() };
        let kind = match parsed {
            Ok(kind) if self.at_statement_end() || self.spelling(self.previous()) == "}" => kind,
            Ok(StmtKind::Local { mutable, name, ty, value }) => {
                self.leftover();
                self.recover(self.at);
                StmtKind::Local {
                    mutable,
                    name,
                    ty,
                    value: Expr { kind: ExprKind::Broken, ..value },
                }
            }
            other => {
                if other.is_ok() {
                    self.leftover();
                }
                self.recover(start);
                StmtKind::Broken
            }
        };
        Stmt { kind, span: self.since(first.span) }
    }

    /// Reports what follows a whole statement or declaration on its line.
    pub(super) fn leftover(&mut self) {
        let help = match (self.spelling(self.previous()), self.spelling(self.peek())) {
            (_, ")" | "]") if self.missing_braces > 0 => "a block ends with `}`",
            (_, "{") if matches!(self.previous().kind, Kind::Text(_)) => {
                "remove the `{`: the rules follow without braces round them"
            }
            (_, "{") => "a block follows `if`, `for` or `while`: write `if CONDITION { ... }`",
            (_, ")" | "]" | "}") => "it closes nothing: remove it, or add its partner",
            (_, "?") => "to choose between two values, write `if C then A else B`",
            (_, "if") => "the condition comes first: `if CONDITION { ... }`",
            ("int" | "bool" | "cell" | "cells" | "const", _) => {
                "a new name starts with `let`, or with `var` if it changes"
            }
            ("put" | "remove" | "carry" | "finish", _) => {
                "its values go in brackets, as in `put(stone, to)` and `finish(1)`"
            }
            ("win" | "lose" | "draw", _) => {
                "`win`, `lose` and `draw` stand alone, and speak of the player to move"
            }
            _ => "start a new line, or put `;` between two statements",
        };
        self.expected("the end of the line", help);
    }

    fn stmt_kind(&mut self) -> Parsed<StmtKind> {
        self.mend_word(&["let", "var", "if", "for", "while"]);
        let first = self.peek();
        let Kind::Symbol(
            word @ ("let" | "var" | "if" | "else" | "for" | "while" | "break" | "return"
            | "continue"),
        ) = first.kind
        else {
            return self.assignment_or_call();
        };
        self.bump();
        Ok(match word {
            "let" | "var" => {
                let name = self.name("a name", &format!("write `{word} name = VALUE`"))?;
                let ty = self.annotation()?;
                if self.is_on_line("per") {
                    return Err(self
                        .expected("`=`", "a variable with `per` is declared outside all blocks"));
                }
                let value = self.initial_value(word, &name);
                StmtKind::Local { mutable: word == "var", name, ty, value }
            }
            "if" => self.if_chain()?,
            "else" => {
                return Err(self.fail(
                    first.span,
                    "this `else` has no `if`",
                    "write `if CONDITION { } else { }`",
                ));
            }
            "for" => {
                let help = "write `for c in mine { }` or `for n in 1..6 { }`";
                if self.is("(") {
                    let failed =
                        self.expected("a name", &format!("{help}, without round brackets"));
                    // The `;` of a loop as in C must not start further statements.
                    while !self.is("{") && !self.peek().starts_line {
                        self.bump();
                    }
                    return Err(failed);
                }
                let name = self.name("a name", help)?;
                self.expect("in", help)?;
                StmtKind::For(name, self.expr_or_skip(), self.block(help)?)
            }
            "while" => {
                StmtKind::While(self.expr_or_skip(), self.block("write `while CONDITION { }`")?)
            }
            "break" => StmtKind::Break,
            "return" => StmtKind::Return((!self.at_statement_end()).then(|| self.expr_or_skip())),
            _ => {
                let help = "write `continue with RULE(VALUES)`; to skip a turn of a loop, put the rest of it in an `if`";
                if !self.eat_on_line("with") {
                    return Err(self.expected("`with`", help));
                }
                let rule = self.name("a rule's name", help)?;
                let values = if self.is_on_line("(") {
                    self.bracketed(")", Self::expr)?
                } else {
                    Vec::new()
                };
                StmtKind::Continue(rule, values)
            }
        })
    }

    fn if_chain(&mut self) -> Parsed<StmtKind> {
        let help = "a statement is written `if CONDITION { ... }`, with braces even round one word";
        let mut arms = Vec::new();
        loop {
            arms.push((self.expr_or_skip(), self.block(help)?));
            self.quiet = false;
            self.mend_word(&["else"]);
            if self.at_elif() {
                let token = self.bump();
                self.slip(
                    token.span,
                    &format!("there is no `{}`", self.spelling(token)),
                    "write `else if`",
                );
            } else if !self.eat("else") {
                return Ok(StmtKind::If(arms, None));
            } else if !self.eat("if") {
                return Ok(StmtKind::If(
                    arms,
                    Some(self.block("write `else { }` or `else if CONDITION { }`")?),
                ));
            }
        }
    }

    /// `elif` is no reserved word, so it is a slip only where a condition and a block follow.
    fn at_elif(&self) -> bool {
        matches!(self.spelling(self.peek()), "elif" | "elsif" | "elseif") && self.opens_block()
    }

    fn assignment_or_call(&mut self) -> Parsed<StmtKind> {
        let start = self.at;
        let target = self.operand()?;
        let token = self.peek();
        let symbol = self.spelling(token);
        let next = self.ahead(1);
        let doubled = self.spelling(next) == symbol && next.span.start == token.span.end;
        let op = match symbol {
            _ if self.at_statement_end() && Op::from_symbol(symbol).is_none() => {
                return Ok(StmtKind::Do(target));
            }
            "=" => None,
            "+=" | "-=" | "|=" | "&=" => Op::from_symbol(&symbol[..1]),
            "*=" | "/=" => {
                let help = format!("write it out: `x = x {} 2`", &symbol[..1]);
                return Err(self.fail(token.span, &format!("there is no `{symbol}`"), &help));
            }
            "+" | "-" if doubled => {
                let message = format!("there is no `{symbol}{symbol}`");
                return Err(self.fail(
                    token.span.to(next.span),
                    &message,
                    &format!("write `{symbol}= 1`"),
                ));
            }
            _ => {
                self.at = start;
                return self.expr().map(StmtKind::Do);
            }
        };
        self.bump();
        Ok(StmtKind::Assign { target, op, value: self.expr()? })
    }
}

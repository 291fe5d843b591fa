//! Declarations with parameters: `def`, `move` and `step`.

use super::{Failed, Parsed, Parser};
use crate::Span;
use crate::lex::{self, Kind};
use crate::suggest::did_you_mean;
use crate::syntax::{Def, DefBody, Domain, Expr, ExprKind, Parameter, Rule, TextPart};

const CLAUSES: [&str; 4] = ["if", "written", "priority", "noisy"];

impl Parser<'_, '_> {
    pub(super) fn def(&mut self) -> Parsed<Def> {
        let help = "write `def name = VALUE` for a formula, or `def name { }` for a procedure";
        let name = self.name("the name of a `def`", help)?;
        let parameters = self.parameters();
        let body = if self.is("=") && self.spelling(self.ahead(1)) == "{" && !self.at_braced_set(1)
        {
            let equals = self.bump();
            self.slip(equals.span, "a procedure has no `=` before its block", help);
            DefBody::Procedure(self.block(help)?)
        } else if self.eat("=") {
            DefBody::Formula(self.expr_or_skip())
        } else if self.is("{") {
            DefBody::Procedure(self.block(help)?)
        } else if self.is("-") || self.is(":") {
            return Err(self
                .expected("`=` or `{`", &format!("the type of the result isn't written; {help}")));
        } else {
            return Err(self.expected("`=` or `{`", help));
        };
        Ok(Def { name, parameters, body })
    }

    fn parameters(&mut self) -> Option<Vec<Parameter>> {
        if !self.is("(") {
            return Some(Vec::new());
        }
        let start = self.at;
        let parsed = self.bracketed(")", |p| {
            let name = p.name("a parameter's name", "write `(to in empty)` in a move, or `(at: cell)` in a `def`")?;
            let domain = match p.annotation()? {
                Some(ty) if p.eat("in") => {
                    p.slip(ty.span, "a parameter with choices has no type written", "leave the type out");
                    Domain::Choices(p.expr()?)
                }
                Some(ty) => Domain::Type(ty),
                None if p.eat("in") => Domain::Choices(p.expr()?),
                None if p.is(",") || p.is(")") => Domain::Missing,
                None => {
                    let help = "write `NAME in CHOICES` in a move, or `NAME: TYPE` in a `def`";
                    return Err(p.expected("`in` or `:`", help));
                }
            };
            if p.is_on_line("if") {
                let help = "put the condition after the brackets: `move place(to in empty) if CONDITION { }`";
                return Err(p.expected("`)`", help));
            }
            Ok(Parameter { name, domain })
        });
        if parsed.is_err() {
            self.skip_to_block();
            self.doubt(start);
        }
        parsed.ok()
    }

    pub(super) fn rule(&mut self, step: bool) -> Parsed<Rule> {
        let help = "write `move place(to in empty) { put(stone, to) }`, for example";
        let name = self.name("the rule's name", help)?;
        let mut parameters = self.parameters();
        let (mut guard, mut written, mut priority, mut noisy) = (None, None, None, None);
        while !self.is("{") {
            let (start, token) = (self.at, self.peek());
            let word = self.spelling(token);
            let repeated = if self.eat("if") {
                guard.replace(self.expr_or_skip()).is_some()
            } else if self.eat("priority") {
                priority.replace(self.expr_or_skip()).is_some()
            } else if self.eat("noisy") {
                if self.is("{") {
                    self.expected("a condition", "write `noisy true` if the move is always noisy");
                }
                noisy.replace(self.expr_or_skip()).is_some()
            } else if self.eat("written") {
                let parts = self.written().unwrap_or_else(|Failed| {
                    self.skip_to_block();
                    Vec::new()
                });
                written.replace(parts).is_some()
            } else if token.starts_line || word == ":" {
                break;
            } else {
                let help = match word {
                    "when" | "where" | "unless" | "while" => "a move's condition follows `if`",
                    _ if self.spelling(self.ahead(1)) == "in" => {
                        "the choices go in brackets: `move place(to in empty) {`"
                    }
                    _ => {
                        "a rule's name is one word; then come `(parameters)`, `if`, `written`, `priority` and `noisy`, if any, and the effect in `{ }`"
                    }
                };
                self.expected("`{`", &did_you_mean(word, CLAUSES, help));
                self.skip_to_block();
                if parameters.as_ref().is_some_and(Vec::is_empty) {
                    parameters = None;
                    self.doubt(start);
                }
                break;
            };
            if repeated {
                let help = if word == "if" { "join the conditions with `and`" } else { "keep one" };
                self.slip(token.span, &format!("`{}` has `{word}` twice", name.text), help);
            }
        }
        let effect = self.block("every rule has an effect in `{ }`, even an empty one")?;
        Ok(Rule { step, name, parameters, guard, written, priority, noisy, effect })
    }

    fn written(&mut self) -> Parsed<Vec<TextPart>> {
        let inside = self.quoted("write `written \"{from}-{to}\"`, for example")?.span;
        let (mut parts, mut at, end) = (Vec::new(), inside.start as usize, inside.end as usize);
        while at < end {
            let rest = &self.text[at..end];
            let brace = rest.find(['{', '}']).unwrap_or(rest.len());
            if brace > 0 {
                parts.push(TextPart::Literal(self.word(Span::new(at, at + brace))));
                at += brace;
            } else if let (true, Some(close)) = (rest.starts_with('{'), rest.find('}')) {
                parts.push(TextPart::Placeholder(self.placeholder(Span::new(at + 1, at + close))));
                at += close + 1;
            } else {
                let message = format!("this `{}` has no partner", &rest[..1]);
                self.slip(Span::new(at, at + 1), &message, "a placeholder is written `{to}`");
                break;
            }
        }
        Ok(parts)
    }

    fn placeholder(&mut self, inside: Span) -> Expr {
        let (tokens, comments) = lex::lex(self.text, inside, self.report);
        let outer = (std::mem::replace(&mut self.tokens, tokens), self.at, self.quiet);
        let start = std::mem::take(&mut self.start);
        self.at = 0;
        let help = "a placeholder holds one value, such as `{to}`";
        let parsed = match comments.first() {
            Some(&comment) => Err(self.fail(comment, "a placeholder can't hold a comment", help)),
            None if self.peek().kind == Kind::End => {
                Err(self.fail(inside, "this placeholder is empty", help))
            }
            None => self.expr().and_then(|value| match self.peek().kind {
                Kind::End => Ok(value),
                _ => Err(self.expected("`}`", help)),
            }),
        };
        (self.tokens, self.at, self.quiet) = outer;
        self.start = start;
        parsed.unwrap_or(Expr { kind: ExprKind::Broken, span: inside })
    }
}

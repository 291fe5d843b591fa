//! From tokens to a [`Script`]. After a mistake, reading goes on at the next function.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::builtin::{Builtin, refusal};
use super::lex::{Kind, Token, tokens};
use super::syntax::{Expr, ExprKind, Function, Script, Stmt, StmtKind, parameter};
use crate::Span;
use crate::problem::Report;
use crate::suggest::{counted, did_you_mean};

/// Low enough for the translation to stay within the rule language's own limit, unless a long chain
/// of `else if` has conditions that need statements.
const MAX_NESTING: usize = 64;

/// The words that open a function; the second is the original's synonym.
const FUNCTION: [&str; 2] = ["function", "subprogram"];

pub(super) fn script(text: &str, report: &mut Report) -> Script {
    let (tokens, comments) = tokens(text, report);
    let pairs = || tokens.iter().zip(&tokens[1..]);
    let assigned =
        pairs().filter(|(_, next)| next.text == "=").map(|(name, _)| name.text).collect();
    let defined = pairs().filter(|(word, _)| FUNCTION.contains(&word.text));
    let defined = defined.map(|(_, name)| name.text).collect();
    let script = Script { comments, ..Script::default() };
    let globals = HashSet::new();
    let mut parser =
        Parser { tokens, at: 0, report, script, assigned, defined, globals, depth: 0, loops: 0 };
    while parser.peek().kind != Kind::End {
        let from = parser.at;
        if parser.declaration().is_none() {
            (parser.at, parser.depth, parser.loops) = (parser.at.max(from + 1), 0, 0);
            while !parser.at_boundary() {
                parser.bump();
            }
        }
    }
    parser.script
}

struct Parser<'s, 'r, 'p> {
    tokens: Vec<Token<'s>>,
    at: usize,
    report: &'r mut Report<'p>,
    script: Script,
    /// The words that stand before an `=` somewhere.
    assigned: HashSet<&'s str>,
    /// The names of the script's functions.
    defined: HashSet<&'s str>,
    globals: HashSet<String>,
    depth: usize,
    loops: usize,
}

impl<'s> Parser<'s, '_, '_> {
    fn peek(&self) -> Token<'s> {
        self.tokens[self.at]
    }

    fn bump(&mut self) -> Token<'s> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn last(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    /// The next token as a keyword. Before `=`, any word is a variable.
    fn keyword(&self) -> &'s str {
        let assigned = self.tokens.get(self.at + 1).is_some_and(|next| next.text == "=");
        if assigned { "" } else { self.peek().text }
    }

    fn eat(&mut self, sign: &str) -> bool {
        let found = self.peek().text == sign;
        self.at += usize::from(found);
        found
    }

    fn eat_on_line(&mut self, sign: &str) -> bool {
        !self.peek().starts_line && self.eat(sign)
    }

    fn at_boundary(&self) -> bool {
        self.peek().kind == Kind::End || FUNCTION.contains(&self.keyword())
    }

    fn error<T>(&mut self, span: Span, message: &str, help: &str) -> Option<T> {
        self.report.error(span, message, help);
        None
    }

    /// Reports the next token. What is missing at the end of a line is reported on that line.
    fn expected<T>(&mut self, what: &str, help: &str) -> Option<T> {
        let found = self.peek();
        if found.starts_line {
            return self.error(self.last(), &format!("expected {what} after this"), help);
        }
        self.unexpected(what, help)
    }

    fn unexpected<T>(&mut self, what: &str, help: &str) -> Option<T> {
        let Token { kind, text, span, .. } = self.peek();
        let call = match text {
            "+" => "add",
            "-" => "sub",
            "*" => "muln",
            "/" => "divn",
            "<" => "less",
            ">" => "more",
            "=" => "equal",
            "!" => "notequal",
            "&" => "and",
            "|" => "or",
            _ => "",
        };
        let help = match (kind, text) {
            (Kind::Digits, _) => format!("a number goes in braces: `{{{text}}}`"),
            (_, ";") => "a statement ends with its line; remove the `;`".into(),
            (_, "/") if self.tokens[self.at + 1].text == "/" => "a comment starts with `#`".into(),
            _ if call.is_empty() => help.into(),
            _ => format!("scripts have no infix operators: write `{call}(a, b)`"),
        };
        self.error(span, &format!("expected {what}, but found `{text}`"), &help)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_NESTING {
            let message = format!("this is nested past the limit of {MAX_NESTING} levels");
            return self.error(self.peek().span, &message, "move a part into a function");
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    fn name(&mut self, what: &str) -> Option<String> {
        if self.peek().kind != Kind::Word || self.peek().starts_line {
            return self.expected(what, "a name starts with a letter");
        }
        Some(self.bump().text.nfc().collect())
    }

    fn declaration(&mut self) -> Option<()> {
        if self.keyword() == "set" {
            let assignment = self.global()?;
            self.script.prelude.extend(assignment);
            return Some(());
        }
        if !FUNCTION.contains(&self.keyword()) {
            let help = "statements belong in a function; is there a `}` or `end` too many above?";
            let help = did_you_mean(self.peek().text, ["function", "set", "endprogram"], help);
            return self.unexpected("`function` or `set`", &help);
        }
        let first = self.bump().span;
        let name = self.name("the function's name")?;
        let head = first.to(self.last());
        if !matches!(self.keyword(), "{" | "block") {
            let help =
                "write `{` or `block`; a function's values arrive as `param0`, `param1`, ...";
            return self.expected("the function's block", help);
        }
        let body = self.governed()?;
        self.script.functions.push(Function { name, head, end: self.last(), body });
        Some(())
    }

    /// A `set` line, and its assignment if it has one.
    fn global(&mut self) -> Option<Option<Stmt>> {
        let first = self.bump().span;
        let (name, span) = (self.name("the global's name")?, self.last());
        if parameter(&name).is_some() {
            let message = format!("`{name}` is a function's parameter, and can't be a global");
            return self.error(span, &message, "choose another name");
        }
        if self.globals.insert(name.clone()) {
            self.script.globals.push((name.clone(), span));
        }
        let is_number = matches!(self.peek().kind, Kind::Number(_));
        if !self.eat_on_line("=") && !is_number {
            return Some(None);
        }
        let kind = ExprKind::Assign(name, None, Box::new(self.expr()?));
        let span = first.to(self.last());
        Some(Some(Stmt { kind: StmtKind::Do(Expr { kind, span }), span }))
    }

    /// One statement or block.
    fn governed(&mut self) -> Option<Vec<Stmt>> {
        if self.at_boundary() || matches!(self.keyword(), "}" | "end" | "endblock") {
            return self.expected("a statement", "a condition governs one statement or block");
        }
        self.nested(|parser| {
            let mut stmts = Vec::new();
            parser.stmt(&mut stmts)?;
            Some(stmts)
        })
    }

    fn block(&mut self, into: &mut Vec<Stmt>) -> Option<()> {
        let opener = self.bump();
        let closer = if opener.text == "{" { "}" } else { "end" };
        while !matches!(self.keyword(), "}" | "end" | "endblock") {
            if self.at_boundary() {
                let message = format!("this `{}` is never closed", opener.text);
                return self.error(
                    opener.span,
                    &message,
                    &format!("end its block with `{closer}`"),
                );
            }
            let (returns, before) = (self.keyword() == "return", self.at);
            self.stmt(into)?;
            // What follows a bare `return` is its value or is never reached, and we can't tell which.
            let others = [
                "}", "end", "endblock", "if", "while", "return", "break", "continue", "{", "block",
            ];
            if returns
                && self.at == before + 1
                && !others.contains(&self.keyword())
                && !self.at_boundary()
            {
                let help = "put its value on the same line, or remove what follows it";
                return self.error(
                    self.last(),
                    "what follows this `return` is never reached",
                    help,
                );
            }
        }
        if !self.keyword().starts_with(closer) {
            let help = "`{` goes with `}`, and `block` with `end`";
            return self.unexpected(&format!("`{closer}`"), help);
        }
        self.bump();
        Some(())
    }

    fn stmt(&mut self, into: &mut Vec<Stmt>) -> Option<()> {
        let (first, word) = (self.peek().span, self.keyword());
        let mut head = None;
        let kind = match word {
            "{" | "block" => return self.nested(|parser| parser.block(into)),
            "set" => return self.global().map(|assignment| into.extend(assignment)),
            "if" => {
                let (arms, last) = self.if_chain()?;
                head = Some(arms[0].0.span);
                StmtKind::If(arms, last)
            }
            "while" => {
                let condition = self.condition()?;
                head = Some(condition.span);
                self.loops += 1;
                let body = self.governed()?;
                self.loops -= 1;
                StmtKind::While(condition, body)
            }
            "break" | "continue" => {
                self.bump();
                if self.loops == 0 {
                    let message = format!("`{word}` is outside any `while`");
                    self.report.error(first, message, "`return` leaves a function");
                }
                if word == "break" { StmtKind::Break } else { StmtKind::Continue }
            }
            "return" => {
                self.bump();
                let next = self.peek();
                let closes = matches!(next.text, "}" | "end" | "endblock" | "else");
                let alone = next.starts_line || (closes && !self.assigned.contains(next.text));
                StmtKind::Return(if alone { None } else { Some(self.expr()?) })
            }
            "else" => {
                let help = "`if` governs one statement; put several in a block";
                return self.error(first, "this `else` has no `if`", help);
            }
            "free" | "unset" => {
                let help = "remove it, or assign `{0}`";
                return self.error(first, &format!("`{word}` isn't supported"), help);
            }
            _ if self.peek().kind != Kind::Word && word != "$" => {
                let help = "write a call, an assignment or `return`; a statement stays on one line";
                return self.unexpected("a statement", help);
            }
            _ => StmtKind::Do(self.expr()?),
        };
        if let StmtKind::Do(Expr { kind: ExprKind::Read(name, _), span }) = &kind {
            let words = ["if", "else", "while", "break", "continue", "return", "block", "end"];
            let help = did_you_mean(name, words, "write a call, an assignment or `return`");
            if self.peek().kind == Kind::Sign && !self.peek().starts_line {
                return self.unexpected("`=` or `(`", &help);
            }
            return self.error(*span, &format!("`{name}` alone isn't a statement"), &help);
        }
        into.push(Stmt { kind, span: first.to(head.unwrap_or(self.last())) });
        Some(())
    }

    /// `if` or `while`, and its condition.
    fn condition(&mut self) -> Option<Expr> {
        self.bump();
        if self.peek().starts_line {
            return self.expected("a condition", "write it on the same line");
        }
        self.expr()
    }

    fn if_chain(&mut self) -> Option<(Vec<Arm>, Vec<Stmt>)> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.condition()?, self.governed()?));
            if self.keyword() != "else" {
                return Some((arms, Vec::new()));
            }
            self.bump();
            if self.keyword() != "if" {
                return Some((arms, self.governed()?));
            }
        }
    }

    fn expr(&mut self) -> Option<Expr> {
        self.nested(|parser| {
            let first = parser.peek();
            let kind = match (first.kind, first.text) {
                (Kind::Number(value), _) => {
                    parser.bump();
                    ExprKind::Number(value)
                }
                (Kind::Word, _) => parser.named()?,
                (_, "$") => {
                    parser.bump();
                    let name = parser.name("a function's name")?;
                    let values =
                        if parser.eat_on_line("(") { parser.values()? } else { Vec::new() };
                    ExprKind::Call(name, values)
                }
                (_, "(") => {
                    parser.bump();
                    let inner = parser.expr()?;
                    parser.close(")")?;
                    inner.kind
                }
                (_, "-") => {
                    return parser.error(
                        first.span,
                        "a sign goes inside the braces",
                        "write `{-1}`, or `negative(a)`",
                    );
                }
                _ => {
                    return parser
                        .expected("a value", "write a number such as `{3}`, a variable or a call");
                }
            };
            Some(Expr { kind, span: first.span.to(parser.last()) })
        })
    }

    fn close(&mut self, sign: &str) -> Option<()> {
        if self.eat(sign) {
            Some(())
        } else {
            self.expected(&format!("`{sign}`"), "close the bracket")
        }
    }

    /// What follows the `(` of a call.
    fn values(&mut self) -> Option<Vec<Expr>> {
        let mut values = Vec::new();
        while !self.eat(")") {
            if !values.is_empty() && !self.eat(",") {
                return self
                    .expected("`,` or `)`", "commas part a call's values, and `)` ends them");
            }
            values.push(self.expr()?);
        }
        Some(values)
    }

    /// A variable, an assignment, or a call of a built-in.
    fn named(&mut self) -> Option<ExprKind> {
        let word = self.bump();
        if self.eat_on_line("(") {
            return self.builtin(word);
        }
        if let ("true" | "false", false) = (word.text, self.assigned.contains(word.text)) {
            return Some(ExprKind::Number((word.text == "true").into()));
        }
        let (name, mut index) = (word.text.nfc().collect(), None);
        if self.eat_on_line("[") {
            index = Some(Box::new(self.expr()?));
            if matches!(self.peek().text, "," | ":" | ";" | ".") {
                let message = "ranges of a vector aren't supported: values are whole numbers";
                return self.error(self.peek().span, message, "give one index");
            }
            self.close("]")?;
        }
        if !self.eat_on_line("=") {
            return Some(ExprKind::Read(name, index));
        }
        if self.peek().starts_line {
            return self.expected("a value", "write it on the same line");
        }
        let index = match index.map(|index| (index.span, index.kind)) {
            None => None,
            Some((_, ExprKind::Number(at @ 0..))) => Some(at as usize),
            Some((span, _)) => {
                let message = "vectors aren't supported: values are whole numbers";
                return self.error(span, message, "give each number its own variable");
            }
        };
        Some(ExprKind::Assign(name, index, Box::new(self.expr()?)))
    }

    fn builtin(&mut self, word: Token) -> Option<ExprKind> {
        let (name, builtin) = (word.text, Builtin::named(word.text));
        match (builtin, refusal(name)) {
            (Some(_), _) => {}
            _ if self.defined.contains(name) || name == "win" => {
                let help = format!("a script's function is called with `$`: `${name}(...)`");
                self.report.error(word.span, format!("there is no built-in `{name}`"), help);
            }
            (_, Some((why, help))) => {
                self.report.error(word.span, format!("`{name}` isn't supported: {why}"), help);
            }
            _ => {
                let help = did_you_mean(name, Builtin::names(), "docs/classic.md lists them");
                self.report.error(word.span, format!("there is no built-in `{name}`"), help);
            }
        }
        let values = self.values()?;
        let Some(builtin) = builtin else { return Some(ExprKind::Number(0)) };
        let takes = builtin.takes();
        if !takes.contains(&values.len()) {
            let least = if takes.start() < takes.end() { "at least " } else { "" };
            let (wanted, given) = (counted(*takes.start(), "value"), values.len());
            let message = format!("`{name}` takes {least}{wanted}, but has {given} here");
            let help = format!("write `{}`", builtin.usage());
            self.report.error(word.span.to(self.last()), message, help);
        }
        Some(ExprKind::Builtin(builtin, values))
    }
}

type Arm = (Expr, Vec<Stmt>);

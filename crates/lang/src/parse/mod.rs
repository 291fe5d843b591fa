//! From tokens to the syntax tree. Parsing always gives a tree.
//!
//! After a mistake the parser stays quiet until the next statement or declaration, and keeps
//! whatever the broken text declared, so that one mistake gives one message.

mod decl;
mod draft;
mod expr;
mod habits;
mod rule;
mod stmt;

use unicode_normalization::UnicodeNormalization;

use crate::lex::{self, Kind, RESERVED, Token};
use crate::problem::Report;
use crate::syntax::{File, Op, Word};
use crate::{MAX_FILE_BYTES, MAX_NESTING, Problems, Source, Span, decode, with_stack};
pub use decl::KEYWORDS;

/// The syntax tree of a file, and its syntax errors.
pub fn parse(source: &Source) -> (File, Problems) {
    if source.text().len() > MAX_FILE_BYTES {
        return (File::default(), decode::too_large(source.name()));
    }
    let mut report = Report::new(source);
    (file(source, &mut report), report.finish())
}

pub(crate) fn file<'s>(source: &'s Source, report: &mut Report<'s>) -> File {
    let text = source.text();
    if text.starts_with("{\\rtf") {
        let help = "save it as plain text; in TextEdit, choose Format, then Make Plain Text";
        report.error(Span::new(0, 5), "the file was saved as rich text (RTF)", help);
        return File { cut_short: true, ..File::default() };
    }
    let (tokens, comments) = lex::lex(text, Span::new(0, text.len()), report);
    let mut parser = Parser::new(text, tokens, report);
    parser.file.comments = comments;
    parser.decls();
    parser.file
}

/// A mistake has been reported, and the caller must find its feet again.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a, 's> {
    text: &'s str,
    tokens: Vec<Token>,
    at: usize,
    /// The first token of the statement or declaration in hand.
    start: usize,
    report: &'a mut Report<'s>,
    file: File,
    nesting: usize,
    /// Whether the statement in hand has had its message.
    quiet: bool,
    /// How many more `{` than `}` the file has, less those reported.
    missing_braces: usize,
    /// A `{` whose `}` is indented as if it belonged to an outer block.
    suspect_brace: Option<Span>,
    /// Whether the file has `def repeated(...)`, which `when repeated(2)` then calls.
    defines_repeated: bool,
}

impl<'a, 's> Parser<'a, 's> {
    fn new(text: &'s str, tokens: Vec<Token>, report: &'a mut Report<'s>) -> Self {
        let count = |brace| tokens.iter().filter(|token| token.kind == Kind::Symbol(brace)).count();
        Parser {
            text,
            missing_braces: count("{").saturating_sub(count("}")),
            suspect_brace: None,
            defines_repeated: tokens.windows(3).any(|three| {
                three.iter().map(|it| &text[it.span.range()]).eq(["def", "repeated", "("])
            }),
            tokens,
            at: 0,
            start: 0,
            report,
            file: File::default(),
            nesting: 0,
            quiet: false,
        }
    }

    fn peek(&self) -> Token {
        self.ahead(0)
    }

    fn ahead(&self, by: usize) -> Token {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    fn bump(&mut self) -> Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    /// A symbol as it was meant, or a name as it is written.
    fn spelling(&self, token: Token) -> &'s str {
        match token.kind {
            Kind::Symbol(symbol) => symbol,
            _ => &self.text[token.span.range()],
        }
    }

    /// Whether the next token is this symbol or word.
    fn is(&self, text: &str) -> bool {
        self.spelling(self.peek()) == text
    }

    fn is_on_line(&self, text: &str) -> bool {
        self.is(text) && !self.peek().starts_line
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.at += usize::from(found);
        found
    }

    fn eat_on_line(&mut self, text: &str) -> bool {
        !self.peek().starts_line && self.eat(text)
    }

    fn expect(&mut self, text: &str, help: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"), help)) }
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous().span)
    }

    fn word(&self, span: Span) -> Word {
        Word { text: self.text[span.range()].nfc().collect(), span }
    }

    fn name(&mut self, what: &str, help: &str) -> Parsed<Word> {
        let token = self.peek();
        let may_start_line = self.spelling(self.previous()) == "," && !self.at_declaration();
        match token.kind {
            _ if token.starts_line && !may_start_line => Err(self.expected(what, help)),
            Kind::Name => {
                self.bump();
                Ok(self.word(token.span))
            }
            Kind::Symbol(word) if RESERVED.contains(&word) && self.spelled_out(token) => {
                let message = format!("`{word}` is a reserved word, so it can't be {what}");
                Err(self.fail(token.span, &message, &format!("choose another name; {help}")))
            }
            _ => Err(self.expected(what, help)),
        }
    }

    fn spelled_out(&self, token: Token) -> bool {
        self.spelling(token) == &self.text[token.span.range()]
    }

    fn quoted(&mut self, help: &str) -> Parsed<Word> {
        let Kind::Text(inside) = self.peek().kind else {
            return Err(self.expected("quoted text", help));
        };
        self.bump();
        Ok(self.word(inside))
    }

    /// Reports a mistake after which the text can be read as it was meant.
    fn slip(&mut self, span: Span, message: &str, help: &str) {
        if !self.quiet && !self.file.cut_short {
            self.report.error(span, message, help);
        }
    }

    fn fail(&mut self, span: Span, message: &str, help: &str) -> Failed {
        self.slip(span, message, help);
        self.quiet = true;
        Failed
    }

    fn expected(&mut self, what: &str, help: &str) -> Failed {
        let token = self.peek();
        let next = self.ahead(1);
        let touches_bad = next.kind == Kind::Bad && next.span.start == token.span.end;
        self.quiet |= token.kind == Kind::Bad || touches_bad || self.report.is_full();
        if token.starts_line && self.at > 0 {
            let end = self.previous().span.end;
            let message = format!("expected {what} after `{}`", self.spelling(self.previous()));
            return self.fail(Span { start: end, end }, &message, help);
        }
        let found = self.spelling(token);
        let help = if self.quiet { None } else { self.habit(what) }.unwrap_or(help.into());
        self.fail(token.span, &format!("expected {what}, but found `{found}`"), &help)
    }

    /// Parses something one level further in.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            self.quiet = false;
            let message = format!("this is nested deeper than the limit of {MAX_NESTING} levels");
            let failed =
                self.fail(self.peek().span, &message, "give a part of it a name with `def`");
            self.file.cut_short = true;
            self.at = self.tokens.len() - 1;
            return Err(failed);
        }
        self.nesting += 1;
        let result = with_stack(|| inner(self));
        self.nesting -= 1;
        result
    }

    /// Items with commas between, from the bracket that is the next token to its `closer`.
    fn bracketed<T>(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.nested(|p| {
            let (opener, mut items) = (p.bump(), Vec::new());
            while !p.is(closer) && !p.peek().starts_line || p.more_after_comma(closer) {
                items.push(item(p)?);
                if !p.eat(",") {
                    break;
                }
            }
            p.close(opener, closer)?;
            Ok(items)
        })
    }

    /// Inside a bracket that is never closed, lines still go on after a comma.
    fn more_after_comma(&self, closer: &str) -> bool {
        !self.is(closer) && self.peek().kind != Kind::End && !self.at_declaration() && !self.is("}")
    }

    fn close(&mut self, opener: Token, closer: &str) -> Parsed<()> {
        if self.eat(closer) {
            return Ok(());
        }
        if self.peek().starts_line || self.is("{") || self.is("}") {
            let message = format!("this `{}` is never closed", self.spelling(opener));
            return Err(self.fail(opener.span, &message, &format!("add the missing `{closer}`")));
        }
        let help = match self.spelling(self.peek()) {
            ")" | "]" => format!("`{}` is closed by `{closer}`", self.spelling(opener)),
            _ => format!("put commas between the values, and `{closer}` after the last"),
        };
        Err(self.expected(&format!("`{closer}`"), &help))
    }

    fn at_statement_end(&self) -> bool {
        self.peek().starts_line || self.is(";") || self.is("}")
    }

    /// Skips to the next block, or to the end of the statement.
    fn skip_to_block(&mut self) {
        loop {
            let last = self.spelling(self.previous());
            let goes_on =
                matches!(last, "," | "(" | "[" | "=" | "then") || Op::from_symbol(last).is_some();
            let stops = self.peek().starts_line && (!goes_on || self.at_declaration());
            if stops || self.peek().kind == Kind::End || ["{", "}", ";"].iter().any(|s| self.is(s))
            {
                return;
            }
            self.bump();
        }
    }

    /// Skips the block that is the next token, without reading it.
    fn skip_block(&mut self) -> Parsed<()> {
        let (opener, mut depth) = (self.bump(), 1);
        while depth > 0 {
            match self.bump().kind {
                Kind::Symbol("{") => depth += 1,
                Kind::Symbol("}") => depth -= 1,
                Kind::End => {
                    return Err(self.fail(
                        opener.span,
                        "this `{` is never closed",
                        "add the missing `}`",
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Skips the rest of a broken statement or declaration that began at token `start`.
    fn recover(&mut self, start: usize) {
        if self.at == start && !self.is("{") {
            self.bump();
        }
        self.skip_to_block();
        self.doubt(start);
        while self.is("{") {
            // It is read for the sake of its own syntax errors.
            let _ = self.block("");
            if self.is("else") {
                self.bump();
                self.skip_to_block();
            }
        }
    }

    /// Notes that the names from token `start` up to here may have been declarations.
    fn doubt(&mut self, start: usize) {
        for token in &self.tokens[start..self.at] {
            // Quotes that don't pair up may have swallowed some.
            let words = self.text[token.span.range()].split(|c| !unicode_ident::is_xid_continue(c));
            self.file.doubtful.extend(words.map(|word| word.nfc().collect::<String>()));
        }
    }
}

//! `draft { }`, whose inside is read if it can be, and is otherwise kept as tokens.

use super::{Parsed, Parser};
use crate::Span;
use crate::lex::{Kind, Token};
use crate::syntax::Draft;

impl<'s> Parser<'_, 's> {
    /// From the `{` that is the next token.
    pub(super) fn draft(&mut self) -> Parsed<Draft> {
        let (start, opener) = (self.at, self.peek());
        self.skip_block()?;
        let span = self.since(opener.span);
        // A draft in a draft stays text, so that no token is tried more than twice.
        if self.report.is_trial() {
            return Ok(Draft::Text(span));
        }
        let braced = &self.tokens[start..self.at];
        let decls = self.attempt(&braced[1..braced.len() - 1], span, |p| {
            p.decls();
            Some(Draft::Decls(std::mem::take(&mut p.file.decls), span))
        });
        let stmts = || self.attempt(braced, span, |p| p.block("").ok().map(Draft::Stmts));
        Ok(decls.or_else(stmts).unwrap_or(Draft::Text(span)))
    }

    /// What `read` makes of some tokens of a draft, if it finds no mistake.
    fn attempt(
        &self,
        tokens: &[Token],
        draft: Span,
        read: impl FnOnce(&mut Parser<'_, 's>) -> Option<Draft>,
    ) -> Option<Draft> {
        let span = Span { start: draft.end, end: draft.end };
        let end = Token { kind: Kind::End, span, starts_line: true, indent: 0 };
        let mut report = self.report.trial();
        let found = read(&mut Parser::new(self.text, [tokens, &[end]].concat(), &mut report));
        found.filter(|_| !report.has_errors())
    }
}

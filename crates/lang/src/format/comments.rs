//! Comments and blank lines.
//!
//! Each place where the layout may end a line takes the comments before it, so a comment anywhere
//! else moves on to the next such place. Places are byte offsets in the source.

use super::layout::{Layout, line_end, remark, row};
use super::{Comment, Printer};
use crate::Span;

/// How many line ends come just before a place in a text. Its start counts as one.
pub fn line_ends_before(text: &str, place: u32) -> usize {
    let before = &text[..place as usize];
    let code = before.trim_end_matches(|c| crate::lex::is_space(c) || c == ';');
    before[code.len()..].matches('\n').count() + usize::from(code.is_empty())
}

impl<'a> Comment<'a> {
    /// The comment that is written at a span of a text.
    pub fn at(text: &'a str, span: Span) -> Self {
        let line_ends = line_ends_before(text, span.start);
        Comment { place: span.start, text: text[span.range()].trim_end(), line_ends }
    }
}

impl<'a> Printer<'a> {
    pub(super) fn has_comment(&self, before: u32) -> bool {
        self.comments.first().is_some_and(|comment| comment.place < before)
    }

    fn take_comment(&mut self, before: u32) -> Option<Comment<'a>> {
        self.has_comment(before).then(|| self.comments.split_off_first().copied())?
    }

    /// Leaves out the comments up to a place, which are printed as part of some text.
    pub(super) fn skip_comments(&mut self, before: u32) {
        while self.take_comment(before).is_some() {}
    }

    /// The next comment, if it shares its line with code. A line end must follow.
    pub(super) fn trailing(&mut self, before: u32) -> Option<Layout> {
        if !self.has_comment(before) || self.comments[0].line_ends > 0 {
            return None;
        }
        self.take_comment(before).map(|comment| remark(comment.text))
    }

    /// The comments before a place, each on a new line. A line end must follow.
    pub(super) fn own_lines(&mut self, before: u32) -> Layout {
        let comments = std::iter::from_fn(|| self.take_comment(before));
        comments.map(|comment| row![line_end(), comment.text]).collect::<Vec<_>>().into()
    }

    /// All the comments before a place. A line end must follow.
    pub(super) fn comments(&mut self, before: u32) -> Layout {
        row![self.trailing(before), self.own_lines(before)]
    }

    /// The comments before a place and a line end, or `plain` if there are none.
    pub(super) fn gap(&mut self, before: u32, plain: impl Into<Layout>) -> Layout {
        if self.has_comment(before) {
            row![self.comments(before), line_end()]
        } else {
            plain.into()
        }
    }

    /// Items and the comments among them up to `end`, each on a line of its own, with one blank
    /// line where the author left any. The caller starts the first line and ends the last.
    pub(super) fn lines<T>(
        &mut self,
        items: &[T],
        end: u32,
        span: impl Fn(&T) -> Span,
        print: impl Fn(&mut Self, &T) -> Layout,
    ) -> Layout {
        let mut parts = Vec::new();
        let start_line = |parts: &mut Vec<Layout>, line_ends: usize| {
            if !parts.is_empty() {
                parts.extend((0..line_ends.clamp(1, 2)).map(|_| line_end()));
            }
        };
        let start = |position| items.get(position).map_or(end, |item| span(item).start);
        for position in 0..=items.len() {
            while let Some(comment) = self.take_comment(start(position)) {
                start_line(&mut parts, comment.line_ends);
                parts.push(comment.text.into());
            }
            let Some(item) = items.get(position) else { break };
            start_line(&mut parts, line_ends_before(self.text, start(position)));
            parts.push(print(self, item));
            // Without the `;`, a minus on the next line would be read as part of this one.
            let next = start(position + 1);
            if self.text[next as usize..].starts_with('-') {
                parts.push(";".into());
            }
            parts.extend(self.trailing(next));
        }
        parts.into()
    }
}

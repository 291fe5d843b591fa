//! Carries a script's comments over to the translation.

use crate::classic::origin::Line;
use crate::source::printable;
use crate::{Source, Span};

/// Comments that are still to be written, in order.
#[derive(Clone, Copy)]
pub(super) struct Comments<'s> {
    source: &'s Source,
    spans: &'s [Span],
}

impl<'s> Comments<'s> {
    pub fn new(source: &'s Source, spans: &'s [Span]) -> Self {
        Comments { source, spans }
    }

    fn split(&mut self, count: usize) -> Comments<'s> {
        let (taken, rest) = self.spans.split_at(count);
        self.spans = rest;
        Comments { spans: taken, ..*self }
    }

    /// Takes those before a span.
    pub fn before(&mut self, span: Span) -> Comments<'s> {
        self.split(self.spans.partition_point(|comment| comment.start < span.start))
    }

    /// Takes those up to the end of the line where a span starts.
    pub fn through(&mut self, span: Span) -> Comments<'s> {
        let (source, line) = (self.source, self.source.line(span));
        self.split(self.spans.partition_point(|&comment| source.line(comment) <= line))
    }

    /// Each on a line of its own.
    pub fn lines(self) -> Vec<Line> {
        let line = |span: &Span| {
            let text = printable(self.source.text()[span.range()][1..].trim_end());
            let gap = if text.starts_with([' ', '#']) || text.is_empty() { "" } else { " " };
            Line::comment(format!("#{gap}{text}"))
        };
        self.spans.iter().map(line).collect()
    }

    /// Takes the comment at the end of a span's line, once those before the span are taken.
    pub fn beside(&mut self, span: Span) -> String {
        self.through(span).lines().pop().map(|line| line.comment).unwrap_or_default()
    }
}

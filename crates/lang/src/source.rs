use std::ops::Range;
use std::sync::Arc;

use plyground_core::{Fault, Place};

use crate::classic::Origin;
use crate::{Problems, decode};

/// A range of bytes in [`Source::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.start) }
    }

    /// Its bytes, to index the text with.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The decoded text of a rule file. Copies share the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
    line_starts: Arc<[usize]>,
    /// The script that the text was translated from. Places are then the script's.
    origin: Option<Arc<Origin>>,
}

/// How many bytes of a line are shown on either side of a place.
const SHOWN: usize = 240;

impl Source {
    /// Rules from text. `name` stands for the file in messages.
    ///
    /// A BOM is dropped, every line end becomes `\n`, and no-break spaces become spaces.
    pub fn new(name: &str, text: &str) -> Source {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let clean = |c| match c {
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ' ',
            c => c,
        };
        let text: String = text.chars().map(clean).collect();
        let after_line_ends = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(after_line_ends).collect();
        Source { name: printable(name).into(), text: text.into(), line_starts, origin: None }
    }

    /// The same text, as the translation of a script.
    pub(crate) fn translated_from(self, origin: Origin) -> Source {
        Source { origin: Some(Arc::new(origin)), ..self }
    }

    /// Rules from the bytes of a file, in UTF-8 or UTF-16.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Source, Problems> {
        decode::source(name, bytes)
    }

    /// What stands for the file in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text that spans index.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and column where a span starts. The source line is safe to print: control
    /// characters are replaced, and the far ends of a very long line are cut off.
    pub fn place(&self, span: Span) -> Place {
        self.excerpt(span).0
    }

    /// A fault at a span. Where a translation raises a fault on purpose, it has its own message.
    pub fn fault(&self, span: Span, message: &str) -> Fault {
        let own = self.origin.as_ref().and_then(|origin| origin.message(span));
        Fault::new(own.unwrap_or(message)).at(Some(self.place(span)))
    }

    /// The line where a span starts, counted from 1.
    pub(crate) fn line(&self, span: Span) -> usize {
        if let Some(origin) = &self.origin {
            return origin.script.line(origin.span(span));
        }
        self.line_starts.partition_point(|&line_start| line_start <= span.start as usize)
    }

    /// The place of a span, and the bytes of its source line that the span covers.
    pub(crate) fn excerpt(&self, span: Span) -> (Place, Range<usize>) {
        if let Some(origin) = &self.origin {
            return origin.script.excerpt(origin.span(span));
        }
        let text = self.text();
        let start = text.floor_char_boundary(span.start as usize);
        let line = self.line(span);
        let line_start = self.line_starts[line - 1];
        let line_end = self.line_starts.get(line).map_or(text.len(), |next| next - 1);
        let from = text.floor_char_boundary(start.saturating_sub(SHOWN).max(line_start));
        let to = text.floor_char_boundary((start + SHOWN).min(line_end));
        let end = text.floor_char_boundary(span.end as usize).clamp(start, to);

        let mut shown = String::from(if from > line_start { "..." } else { "" });
        shown += &printable(&text[from..start]);
        let marked_from = shown.len();
        shown += &printable(&text[start..end]);
        let marked = marked_from..shown.len();
        shown += &printable(&text[end..to]);
        shown += if to < line_end { "..." } else { "" };
        let column = text[line_start..start].chars().count() + 1;
        (Place::new(&self.name, line, column, &shown), marked)
    }
}

/// Whether a terminal would obey the character instead of showing it.
pub fn is_control(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with a stand-in for each control character.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if is_control(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

//! From blocks to text: first their tokens, with no thought of lines, and then the formatter.

mod bare;

use plyground_lang::format::{Comment, format_with};
use plyground_lang::{Source, Span, is_space, parse, survey};
use serde::Serialize;

pub(crate) use bare::Bare;

use crate::program::Spans;
use crate::{Error, Findings, Program};

/// Blocks as text.
#[derive(Debug, Serialize)]
pub struct Written {
    /// In the standard layout.
    pub text: String,
    #[serde(flatten)]
    pub findings: Findings,
}

/// The text of some blocks, which may have any mistakes but always parses.
pub fn write(program: &Program) -> Result<Written, Error> {
    let bare = Bare::of(program)?;
    let comments = bare.remarks.iter().map(|(place, text, own_line)| Comment {
        place: *place,
        text,
        line_ends: usize::from(*own_line),
    });
    let text = format_with(&Source::new("", &bare.text), &comments.collect::<Vec<_>>())?;
    let source = Source::new("", &text);
    let file = parse(&source).0;

    let (from, to) = (Ink::of_text(&bare.text), Ink::of(&text, &file.comments));
    let moved = |span: &Span| to.span(from.before(span.start), from.before(span.end));
    let spans = bare.spans.iter().map(|Spans { whole, names }| Spans {
        whole: moved(whole),
        names: names.iter().map(moved).collect(),
    });
    let survey = survey(&source, &file, &[], None);
    Ok(Written { findings: Findings::new(&source, &survey, &spans.collect::<Vec<_>>()), text })
}

/// The last block of a program, which must be a value, as text on one line.
pub fn write_value(program: &Program) -> Result<String, Error> {
    Bare::of_value(program).map(|bare| bare.text)
}

/// The characters of a text that its layout doesn't change: all but spaces, `;` and comments.
pub(crate) struct Ink(Vec<Span>);

impl Ink {
    pub fn of_text(text: &str) -> Ink {
        Ink::of(text, &parse(&Source::new("", text)).0.comments)
    }

    pub fn of(text: &str, mut comments: &[Span]) -> Ink {
        let mut ink = Vec::new();
        for (at, c) in text.char_indices() {
            let (start, end) = (at as u32, (at + c.len_utf8()) as u32);
            comments = &comments[usize::from(comments.first().is_some_and(|it| it.end <= start))..];
            if !is_space(c) && c != ';' && comments.first().is_none_or(|it| start < it.start) {
                ink.push(Span { start, end });
            }
        }
        Ink(ink)
    }

    /// How many come before a place.
    pub fn before(&self, place: u32) -> usize {
        self.0.partition_point(|it| it.start < place)
    }

    /// Those within a span of their text.
    pub fn within(&self, text: &str, span: Span) -> String {
        let ink = &self.0[self.before(span.start)..self.before(span.end)];
        ink.iter().map(|it| &text[it.range()]).collect()
    }

    fn span(&self, first: usize, end: usize) -> Span {
        match self.0.get(first..end) {
            Some(ink @ [first, ..]) => Span { start: first.start, end: ink[ink.len() - 1].end },
            _ => Span::default(),
        }
    }
}

//! The way back from translated text to the script.
//!
//! While text is put together, each part carries its span in the script between control
//! characters, which neither names nor comments can hold. [`join`] takes them out.

use crate::{MAX_FILE_BYTES, Problems, Source, Span};

const OPEN: char = '\u{1}';
const TEXT: char = '\u{2}';
const CLOSE: char = '\u{3}';

/// Text that stands for a span of the script.
pub(super) fn marked(text: &str, span: Span) -> String {
    format!("{OPEN}{} {}{TEXT}{text}{CLOSE}", span.start, span.end)
}

/// A line of the translation, without its indent.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub code: String,
    /// With its `#`, or empty.
    pub comment: String,
    /// What it stands for in the script.
    pub span: Span,
    /// What a fault on this line really means.
    pub fault: Option<String>,
}

impl Line {
    pub fn new(code: impl Into<String>, span: Span) -> Line {
        Line { code: code.into(), span, ..Line::default() }
    }

    pub fn comment(comment: impl Into<String>) -> Line {
        Line { comment: comment.into(), ..Line::default() }
    }
}

/// Where each part of a translation comes from.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub script: Source,
    lines: Vec<Traced>,
}

#[derive(Debug, PartialEq, Eq)]
struct Traced {
    start: u32,
    span: Span,
    /// A span of the translation and one of the script. Inner parts come first.
    parts: Vec<(Span, Span)>,
    fault: Option<String>,
}

impl Origin {
    fn line(&self, span: Span) -> &Traced {
        &self.lines[self.lines.partition_point(|line| line.start <= span.start) - 1]
    }

    /// The span of the script that a span of the translation comes from.
    pub fn span(&self, span: Span) -> Span {
        let line = self.line(span);
        let holds = |(part, _): &&(Span, Span)| part.start <= span.start && span.end <= part.end;
        line.parts.iter().find(holds).map_or(line.span, |&(_, origin)| origin)
    }

    /// The message for a fault there, if the translation raises it on purpose.
    pub fn message(&self, span: Span) -> Option<&str> {
        self.line(span).fault.as_deref()
    }
}

/// Indents and joins the lines, of which there is at least one.
pub(super) fn join(script: &Source, lines: &[Line]) -> Result<Source, Problems> {
    let (mut text, mut traced, mut depth) = (String::new(), Vec::new(), 0);
    for line in lines {
        let start = text.len() as u32;
        depth -= usize::from(line.code.starts_with('}'));
        text += &"  ".repeat(depth);
        depth += usize::from(line.code.ends_with('{'));
        let parts = unmark(&line.code, &mut text);
        if !line.code.is_empty() && !line.comment.is_empty() {
            text += "  ";
        }
        text += &line.comment;
        text.push('\n');
        if text.len() > MAX_FILE_BYTES {
            let message = "the script's translation is larger than the limit of 1 MiB";
            let help = "shorten it, above all the functions that call themselves";
            return Err(Problems::error(script, line.span, message, help));
        }
        traced.push(Traced { start, span: line.span, parts, fault: line.fault.clone() });
    }
    let origin = Origin { script: script.clone(), lines: traced };
    Ok(Source::new(script.name(), &text).translated_from(origin))
}

/// Appends the code without its marks, and gives the parts that they marked.
fn unmark(mut code: &str, text: &mut String) -> Vec<(Span, Span)> {
    let (mut open, mut parts) = (Vec::new(), Vec::new());
    while let Some(at) = code.find([OPEN, CLOSE]) {
        text.push_str(&code[..at]);
        let opens = code[at..].starts_with(OPEN);
        code = &code[at + 1..];
        if opens {
            let (numbers, rest) = code.split_once(TEXT).expect("a mark is whole");
            let (start, end) = numbers.split_once(' ').expect("a mark has two numbers");
            let [start, end] = [start, end].map(|number| number.parse().expect("it is a number"));
            open.push((text.len(), Span { start, end }));
            code = rest;
        } else {
            let (start, origin) = open.pop().expect("marks come in pairs");
            parts.push((Span::new(start, text.len()), origin));
        }
    }
    text.push_str(code);
    parts
}

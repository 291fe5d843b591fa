//! The standard layout of a rule file.
//!
//! It is printed from the syntax tree. Of the author's spacing only two things count: whether a
//! comment has a line to itself, and whether a blank line comes before a declaration, a statement
//! or a comment among them.

mod comments;
mod decl;
mod expr;
mod layout;
mod render;
mod stmt;

pub use comments::line_ends_before;

use crate::problem::Report;
use crate::{MAX_FILE_BYTES, Problems, Source, Span, lex, parse, with_stack};

/// The text in the standard layout, with every comment, and `\n` at the end of each line.
///
/// The error has the file's syntax errors. Other mistakes don't matter here.
///
/// ```
/// use plyground_lang::{Source, format::format};
///
/// let source = Source::new("pass.game", "players A,B;move pass{draw}# at once");
/// assert_eq!(format(&source).unwrap(), "players A, B\nmove pass { draw }  # at once\n");
/// ```
pub fn format(source: &Source) -> Result<String, Problems> {
    format_with(source, &[])
}

/// A comment and its place.
#[derive(Clone, Copy, Debug)]
pub struct Comment<'a> {
    /// The byte of the source that it comes before.
    pub place: u32,
    /// The comment, from its `#`.
    pub text: &'a str,
    /// How many line ends come just before it.
    pub line_ends: usize,
}

/// Like [`format()`], with more comments. They may stand even where a line can't end.
pub fn format_with(source: &Source, more: &[Comment<'_>]) -> Result<String, Problems> {
    let printed = print(source, more)?;
    let text = &printed.text;
    let refuse = |message, help| Err(Problems::error(source, Span::default(), message, help));
    if text.len() > MAX_FILE_BYTES {
        let message = "once laid out, the file would be larger than the limit of 1 MiB";
        return refuse(message, "shorten it: a `def` or a loop can stand for text that repeats");
    }
    // A line end can change how text is read, so the result is read back before it is trusted.
    let is_same = text == source.text() && more.is_empty();
    if !is_same && print(&Source::new(source.name(), text), &[]).as_ref() != Ok(&printed) {
        let message = "this file can't be laid out without changing how it is read";
        return refuse(message, "rename what is named like a declaration, such as `otherwise`");
    }
    Ok(printed.text)
}

#[derive(PartialEq)]
struct Printed {
    text: String,
    /// How many the source had.
    comments: usize,
}

fn print(source: &Source, more: &[Comment<'_>]) -> Result<Printed, Problems> {
    with_stack(|| {
        let (file, problems) = parse(source);
        if !problems.is_empty() {
            return Err(problems);
        }
        let text = source.text();
        let (tokens, _) = lex::lex(text, Span::new(0, text.len()), &mut Report::new(source));
        let written = file.comments.iter().map(|&span| Comment::at(text, span));
        let mut comments: Vec<_> = more.iter().copied().chain(written).collect();
        comments.sort_by_key(|comment| comment.place);
        let mut printer = Printer { text, tokens: &tokens, comments: &comments };
        Ok(Printed { text: render::render(&printer.file(&file)), comments: comments.len() })
    })
}

/// Turns the nodes into a layout, in the order of the text.
struct Printer<'a> {
    text: &'a str,
    /// For the places of words and brackets that have no span in the tree.
    tokens: &'a [lex::Token],
    /// Those that are still to be placed.
    comments: &'a [Comment<'a>],
}

impl Printer<'_> {
    /// Where the first token from `from` on that `wanted` accepts starts.
    fn find(&self, from: u32, wanted: impl Fn(lex::Kind, &str) -> bool) -> u32 {
        let rest = &self.tokens[self.tokens.partition_point(|token| token.span.start < from)..];
        let found = rest.iter().find(|token| wanted(token.kind, &self.text[token.span.range()]));
        found.map_or(from, |token| token.span.start)
    }
}

//! Going through the text of a tree, and pointing at its mistakes.

use std::fmt;

use plyground_core::Place;

use super::TreeGame;
use super::number::{self, Exact};
use crate::text::quoted;

/// Why a text is no tree that can be played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeError {
    /// What is wrong.
    pub message: String,
    /// Where, unless it is about the whole text. The far ends of a long line are cut off.
    pub place: Option<Place>,
}

impl TreeError {
    /// The error for a text of more than [`TreeGame::MAX_BYTES`].
    #[doc(hidden)]
    pub fn too_large(name: &str) -> TreeError {
        let limit = TreeGame::MAX_BYTES >> 20;
        let message = format!("{name} is larger than the limit of {limit} MiB for a tree");
        TreeError { message, place: None }
    }
}

impl fmt::Display for TreeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Place { file, line, column, source_line, .. }) = &self.place else {
            return f.write_str(&self.message);
        };
        write!(f, "{file}:{line}:{column}: {}", self.message)?;
        if source_line.is_empty() { Ok(()) } else { write!(f, "\n  {line} | {source_line}") }
    }
}

impl std::error::Error for TreeError {}

pub(super) type Read<T> = Result<T, TreeError>;

/// How many bytes of a line are shown on either side of a mistake.
const SHOWN: usize = 60;

pub(super) struct Scanner<'t> {
    pub name: &'t str,
    text: &'t str,
    /// Always at the start of a token, or at the end.
    at: usize,
    /// Whether a number has had a decimal point or an exponent.
    pub decimals: bool,
}

/// White space, and what editors leave that can't be seen.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

impl<'t> Scanner<'t> {
    pub fn new(name: &'t str, text: &'t str) -> Read<Self> {
        if text.len() > TreeGame::MAX_BYTES {
            return Err(TreeError::too_large(name));
        }
        let text = text.trim_start_matches('\u{feff}').trim_end_matches(is_blank);
        let mut scanner = Scanner { name, text, at: 0, decimals: false };
        scanner.skip(0);
        Ok(scanner)
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Passes this many bytes, and the blanks after them.
    pub fn skip(&mut self, bytes: usize) {
        self.at = self.text.len() - self.rest()[bytes..].trim_start_matches(is_blank).len();
    }

    /// Passes `mark`, if it comes next.
    pub fn take(&mut self, mark: char) -> bool {
        let found = self.rest().starts_with(mark);
        if found {
            self.skip(mark.len_utf8());
        }
        found
    }

    /// The run of characters that comes next. It is empty before punctuation and at the end.
    pub fn word(&self) -> &'t str {
        let ends = |c| is_blank(c) || matches!(c, '"' | ',' | '{' | '}' | '[' | ']' | '(' | ')');
        let rest = self.rest();
        &rest[..rest.find(ends).unwrap_or(rest.len())]
    }

    /// Reads a number. `wanted` describes all that may stand here.
    pub fn number(&mut self, wanted: &str) -> Read<Exact> {
        let word = self.word();
        if word.is_empty() {
            return Err(self.expected(wanted));
        }
        let number = number::parse(word).map_err(|message| self.error(self.at, message))?;
        self.decimals |= word.contains(['.', 'e', 'E']);
        self.skip(word.len());
        Ok(number)
    }

    /// The error for finding something else than `wanted` next.
    pub fn expected(&self, wanted: &str) -> TreeError {
        let found = match (self.word(), self.rest().chars().next()) {
            (_, None) => "the end of the text".into(),
            (_, Some('"')) => "a label in quotes".into(),
            (_, Some(curly @ ('“' | '”' | '„' | '«' | '»' | '‘' | '’' | '\''))) => {
                format!("`{curly}`; labels need straight double quotes")
            }
            ("", Some(mark)) => format!("`{mark}`"),
            (word, _) => quoted(word),
        };
        self.error(self.at, format!("expected {wanted}, but found {found}"))
    }

    pub fn error(&self, at: usize, message: impl Into<String>) -> TreeError {
        TreeError { message: message.into(), place: Some(self.place(at)) }
    }

    /// `line 3, column 1`, for a message that speaks of a second place.
    pub fn place_text(&self, at: usize) -> String {
        let Place { line, column, .. } = self.place(at);
        format!("line {line}, column {column}")
    }

    fn place(&self, at: usize) -> Place {
        let (text, ends) = (self.text, ['\n', '\r']);
        let before = &text[..at];
        let line = 1 + before.matches(ends).count() - before.matches("\r\n").count();
        let start = before.rfind(ends).map_or(0, |end| end + 1);
        let end = text[at..].find(ends).map_or(text.len(), |end| at + end);
        let from = text.floor_char_boundary(at.saturating_sub(SHOWN).max(start));
        let to = text.floor_char_boundary((at + SHOWN).min(end));
        let dots = |cut| if cut { "..." } else { "" };
        let shown = format!("{}{}{}", dots(from > start), text[from..to].trim(), dots(to < end));
        Place::new(self.name, line, before[start..].chars().count() + 1, &shown)
    }
}

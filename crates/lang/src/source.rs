use plyground_core::Place;

/// A range of bytes in [`Source::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

/// The decoded text of a rule file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Rules from text. `name` stands for the file in messages.
    pub fn new(name: &str, text: &str) -> Source {
        Source { name: name.into(), text: text.into() }
    }

    /// The text that spans index.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and column where a span starts.
    pub fn place(&self, span: Span) -> Place {
        let before = &self.text[..span.start as usize];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[line_start..].lines().next().unwrap_or("");
        let column = before[line_start..].chars().count() + 1;
        Place::new(&self.name, before.matches('\n').count() + 1, column, line)
    }
}

//! Text with the places where its lines may end.

/// The width of what can't stand on one line.
const NEVER: usize = usize::MAX;

pub(super) struct Layout {
    pub shape: Shape,
    /// Its width on one line.
    pub width: usize,
    /// Its width up to the first place where a line may end, if it has one.
    pub lead: Option<usize>,
}

pub(super) enum Shape {
    Text(String),
    /// This text if the enclosing group is on one line, and otherwise a line end.
    Gap(&'static str),
    /// A comment after code. A line end follows it.
    Remark(String),
    Row(Vec<Layout>),
    /// The lines that start inside it are one level further in.
    Indent(Box<Layout>),
    /// On one line if that fits, and otherwise with a line end at each of its own gaps.
    Group(Box<Layout>),
    /// A value after a space, or on the next line if only there it fits whole.
    Hanging(Box<Layout>),
    /// Members in rows of equal length.
    Table(Vec<Layout>),
}

/// Layouts and texts, one after the other.
macro_rules! row {
    ($($part:expr),* $(,)?) => {
        $crate::format::layout::Layout::from(vec![$($crate::format::layout::Layout::from($part)),*])
    };
}
pub(super) use row;

/// A space or a line end.
pub(super) fn space() -> Layout {
    Layout { shape: Shape::Gap(" "), width: 1, lead: Some(0) }
}

/// Nothing or a line end.
pub(super) fn seam() -> Layout {
    Layout { shape: Shape::Gap(""), width: 0, lead: Some(0) }
}

pub(super) fn line_end() -> Layout {
    Layout { width: NEVER, ..seam() }
}

pub(super) fn remark(comment: &str) -> Layout {
    Layout { shape: Shape::Remark(comment.into()), ..line_end() }
}

pub(super) fn table(members: Vec<Layout>) -> Layout {
    let width = total(&members).saturating_add(members.len().saturating_sub(1));
    Layout { shape: Shape::Table(members), width, lead: Some(0) }
}

pub(super) fn total(parts: &[Layout]) -> usize {
    parts.iter().fold(0, |sum, part| sum.saturating_add(part.width))
}

impl Layout {
    pub fn indented(self) -> Layout {
        Layout { width: self.width, lead: self.lead, shape: Shape::Indent(Box::new(self)) }
    }

    pub fn grouped(self) -> Layout {
        Layout { width: self.width, lead: self.lead, shape: Shape::Group(Box::new(self)) }
    }

    pub fn hanging(self) -> Layout {
        let width = self.width.saturating_add(1);
        Layout { width, lead: Some(0), shape: Shape::Hanging(Box::new(self)) }
    }

    /// The width up to the first place where a line may end, if `after` is that of what follows.
    pub fn reach(&self, after: usize) -> usize {
        self.lead.unwrap_or(self.width.saturating_add(after))
    }
}

impl From<String> for Layout {
    fn from(text: String) -> Layout {
        Layout { width: columns(&text), lead: None, shape: Shape::Text(text) }
    }
}

impl From<&str> for Layout {
    fn from(text: &str) -> Layout {
        text.to_owned().into()
    }
}

impl From<&crate::syntax::Word> for Layout {
    fn from(word: &crate::syntax::Word) -> Layout {
        word.text.as_str().into()
    }
}

impl From<Option<Layout>> for Layout {
    fn from(part: Option<Layout>) -> Layout {
        part.unwrap_or_else(|| "".into())
    }
}

impl From<Vec<Layout>> for Layout {
    fn from(parts: Vec<Layout>) -> Layout {
        let first = parts.iter().position(|part| part.lead.is_some());
        let lead = first.map(|at| total(&parts[..at]).saturating_add(parts[at].reach(0)));
        Layout { width: total(&parts), lead, shape: Shape::Row(parts) }
    }
}

/// How many columns a text takes.
pub(super) fn columns(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}

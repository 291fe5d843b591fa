//! From a layout to lines.

use super::layout::{Layout, Shape, columns, total};
use crate::with_stack;

/// The columns that a line should keep within.
const WIDTH: usize = 100;
const INDENT: usize = 2;
/// The least space between code and its comment.
const MARGIN: usize = 2;

pub(super) fn render(layout: &Layout) -> String {
    let mut page = Page::default();
    page.broken(layout, 0, 0);
    page.finish()
}

/// The text of a layout without comments, however long.
pub(super) fn one_line(layout: &Layout) -> String {
    let mut page = Page::default();
    page.flat(layout);
    page.line.code
}

#[derive(Default)]
struct Line<'a> {
    code: String,
    remark: Option<&'a str>,
}

#[derive(Default)]
struct Page<'a> {
    done: Vec<Line<'a>>,
    line: Line<'a>,
    column: usize,
}

impl<'a> Page<'a> {
    fn write(&mut self, text: &str, width: usize) {
        self.line.code += text;
        self.column += width;
    }

    fn end_line(&mut self, indent: usize) {
        let next = Line { code: " ".repeat(indent), remark: None };
        self.done.push(std::mem::replace(&mut self.line, next));
        self.column = indent;
    }

    fn flat(&mut self, layout: &Layout) {
        with_stack(|| match &layout.shape {
            Shape::Text(text) => self.write(text, layout.width),
            Shape::Gap(text) => self.write(text, text.len()),
            Shape::Remark(_) => unreachable!("a comment never fits on one line with what follows"),
            Shape::Row(parts) => parts.iter().for_each(|part| self.flat(part)),
            Shape::Indent(inner) | Shape::Group(inner) => self.flat(inner),
            Shape::Hanging(inner) => {
                self.write(" ", 1);
                self.flat(inner);
            }
            Shape::Table(members) => {
                for (position, member) in members.iter().enumerate() {
                    if position > 0 {
                        self.write(" ", 1);
                    }
                    self.flat(member);
                }
            }
        })
    }

    /// `after` is the width of what must follow on the same line.
    fn broken(&mut self, layout: &'a Layout, indent: usize, after: usize) {
        let fits = |column: usize, layout: &Layout| {
            column.saturating_add(layout.width).saturating_add(after) <= WIDTH
        };
        with_stack(|| match &layout.shape {
            Shape::Text(text) => self.write(text, layout.width),
            Shape::Gap(_) => self.end_line(indent),
            Shape::Remark(comment) if self.line.remark.is_some() => {
                self.end_line(indent);
                self.write(comment, 0);
            }
            Shape::Remark(comment) => self.line.remark = Some(comment),
            Shape::Row(parts) => {
                let mut afters = vec![after; parts.len()];
                for at in (1..parts.len()).rev() {
                    afters[at - 1] = parts[at].reach(afters[at]);
                }
                parts.iter().zip(afters).for_each(|(part, after)| self.broken(part, indent, after));
            }
            Shape::Indent(inner) => self.broken(inner, indent + INDENT, after),
            _ if fits(self.column, layout) => self.flat(layout),
            Shape::Group(inner) => self.broken(inner, indent, after),
            Shape::Hanging(inner) if fits(indent + INDENT, inner) => {
                self.end_line(indent + INDENT);
                self.flat(inner);
            }
            Shape::Hanging(inner) => {
                self.write(" ", 1);
                self.broken(inner, indent, after);
            }
            Shape::Table(members) => {
                let length = row_length(members, WIDTH.saturating_sub(indent));
                for (position, member) in members.iter().enumerate() {
                    match position % length {
                        0 if position == 0 => {}
                        0 => self.end_line(indent),
                        _ => self.write(" ", 1),
                    }
                    self.broken(member, indent, 0);
                }
            }
        })
    }

    /// The comments of neighbouring lines start in one column, if there is room.
    fn finish(mut self) -> String {
        if !self.line.code.is_empty() {
            self.end_line(0);
        }
        let mut text = String::new();
        for run in self.done.chunk_by(|a, b| a.remark.is_some() && b.remark.is_some()) {
            let column = run.iter().map(|line| last_width(&line.code)).max().unwrap_or(0) + MARGIN;
            let aligned =
                run.iter().flat_map(|line| line.remark).all(|r| column + columns(r) <= WIDTH);
            for Line { code, remark } in run {
                text += code.trim_end();
                if let Some(remark) = remark {
                    text += &" ".repeat(if aligned { column - last_width(code) } else { MARGIN });
                    text += remark;
                }
                text.push('\n');
            }
        }
        text
    }
}

/// The text of a draft may hold line ends.
fn last_width(code: &str) -> usize {
    code.lines().next_back().map_or(0, columns)
}

/// How many members stand in each row. A square is best, since a table often has a value for each
/// cell; then full rows; then rows of nearly equal length.
fn row_length(members: &[Layout], room: usize) -> usize {
    let count = members.len();
    let fits = |&length: &usize| {
        members.chunks(length).all(|row| total(row).saturating_add(row.len() - 1) <= room)
    };
    let longest = (1..=count.min(room / 2)).rev().find(fits).unwrap_or(1);
    let square = Some(count.isqrt()).filter(|side| side * side == count && *side >= 3);
    let full = (longest.div_ceil(2)..=longest).rev().filter(|&length| count.is_multiple_of(length));
    let even = count.div_ceil(count.div_ceil(longest));
    square.into_iter().chain(full).chain([even]).find(fits).unwrap_or(longest)
}

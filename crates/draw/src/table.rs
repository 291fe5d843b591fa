//! Columns of text for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::printable;

const BETWEEN_COLUMNS: &str = "  ";
const BETWEEN_GROUPS: &str = "    ";

/// A table that is built column by column. Columns stand in groups, each under a heading.
#[derive(Clone, Debug, Default)]
pub struct Table {
    groups: Vec<(String, Vec<Column>)>,
}

#[derive(Clone, Debug)]
struct Column {
    /// The heading, the body and the footer, which rules set apart.
    parts: [Vec<String>; 3],
    right: bool,
    width: usize,
}

impl Table {
    /// Puts the columns that follow under this heading.
    pub fn group(&mut self, heading: &str) -> &mut Table {
        self.groups.push((printable(heading), Vec::new()));
        self
    }

    /// Adds a column of words.
    pub fn left(&mut self, heading: &str, cells: impl IntoIterator<Item = String>) {
        self.add([vec![heading.into()], Vec::from_iter(cells), Vec::new()], false);
    }

    /// Adds a column of numbers, with a footer such as their total.
    pub fn right(
        &mut self,
        heading: &str,
        cells: impl IntoIterator<Item = String>,
        footer: impl IntoIterator<Item = String>,
    ) {
        self.add([vec![heading.into()], Vec::from_iter(cells), Vec::from_iter(footer)], true);
    }

    fn add(&mut self, mut parts: [Vec<String>; 3], right: bool) {
        parts.iter_mut().flatten().for_each(|cell| *cell = printable(cell));
        let width = parts.iter().flatten().map(|cell| cell.width()).max().unwrap_or(0);
        let column = Column { parts, right, width };
        match self.groups.last_mut() {
            Some((_, columns)) => columns.push(column),
            None => self.groups.push((String::new(), vec![column])),
        }
    }

    /// The lines of the table.
    pub fn text(&self) -> String {
        let widths = self
            .groups
            .iter()
            .map(|(heading, columns)| heading.width().max(cells(columns, 0, 0).width()));
        let widths: Vec<_> = widths.collect();
        let line = |text: &dyn Fn(&str, &[Column], usize) -> String| {
            let groups = self.groups.iter().zip(&widths).map(|((heading, columns), &width)| {
                padded(&text(heading, columns, width), width, false)
            });
            groups.collect::<Vec<_>>().join(BETWEEN_GROUPS).trim_end().to_owned() + "\n"
        };
        let mut text = line(&|heading, _, _| heading.into());
        for part in 0..3 {
            let columns = self.groups.iter().flat_map(|(_, columns)| columns);
            let rows = columns.map(|column| column.parts[part].len()).max().unwrap_or(0);
            if part > 0 && rows > 0 {
                text += &line(&|_, _, width| "-".repeat(width));
            }
            text.extend((0..rows).map(|row| line(&|_, columns, _| cells(columns, part, row))));
        }
        text
    }
}

fn cells(columns: &[Column], part: usize, row: usize) -> String {
    let cell = |column: &Column| {
        padded(column.parts[part].get(row).map_or("", String::as_str), column.width, column.right)
    };
    columns.iter().map(cell).collect::<Vec<_>>().join(BETWEEN_COLUMNS)
}

fn padded(text: &str, width: usize, right: bool) -> String {
    let spare = " ".repeat(width.saturating_sub(text.width()));
    if right { spare + text } else { text.to_owned() + &spare }
}

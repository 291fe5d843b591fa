//! The value inside a node, set so that it takes little room.

use crate::sheet::{Anchor, Font, INK, Point, Sheet};

const LARGE: Font = Font::new(14.0, INK);
const SMALL: Font = Font::new(11.0, INK);
/// A wider value is set small, or in two lines.
const WIDEST: f64 = 40.0;

/// A number with a true minus sign: a hyphen is easily missed in print.
pub(super) fn with_minus(number: &str) -> String {
    number.replace('-', "\u{2212}")
}

pub(super) struct Face {
    /// What stands to the left of a fraction, such as its sign.
    lead: String,
    lines: Vec<String>,
    fraction: bool,
    font: Font,
}

impl Face {
    pub fn new(value: &str) -> Face {
        let value = &*with_minus(value);
        let (mut lead, mut lines) = ("", vec![value]);
        let (fraction, wide) = (value.split_once('/'), LARGE.width(value) > WIDEST);
        if let Some((above, below)) = fraction {
            lead = above.trim_end_matches(|c: char| c.is_ascii_digit());
            lines = vec![&above[lead.len()..], below];
        } else if wide {
            lines = value.splitn(2, ' ').collect();
        }
        Face {
            lead: lead.trim_end().into(),
            lines: lines.into_iter().map(String::from).collect(),
            fraction: fraction.is_some(),
            font: if wide || fraction.is_some() { SMALL } else { LARGE },
        }
    }

    /// That of a circle around it.
    pub fn diameter(&self) -> f64 {
        let (lead, lines) = self.widths();
        (lead + lines).hypot(12.0 * self.lines.len() as f64)
    }

    fn widths(&self) -> (f64, f64) {
        let lead = if self.lead.is_empty() { 0.0 } else { self.font.width(&self.lead) + 2.0 };
        (lead, self.font.widest(&self.lines))
    }

    pub fn draw(&self, sheet: &mut Sheet, (x, y): Point, colour: &'static str) {
        let ((lead, width), font) = (self.widths(), Font { colour, ..self.font });
        let (x, top) = (x + lead / 2.0, y - self.lines.len() as f64 * font.line_height() / 2.0);
        sheet.text(&self.lead, (x - width / 2.0 - 2.0, y), Anchor::End, font);
        sheet.lines(&self.lines, (x, top), Anchor::Middle, font);
        if self.fraction {
            let bar = [(x - width / 2.0, y), (x + width / 2.0, y)];
            sheet.line(bar, &format!(r#"stroke="{colour}" stroke-width="0.8""#));
        }
    }
}

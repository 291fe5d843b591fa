//! What every SVG shares: the document, and text that stays text.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use crate::printable;

pub(crate) type Point = (f64, f64);

/// Renderers refuse larger images, so a larger sheet asks to be shown smaller.
const LARGEST_SIDE: f64 = 16_000.0;

pub(crate) const INK: &str = "#1a1a1a";
pub(crate) const GREY: &str = "#666666";

/// A white sheet that holds `body`. Text is centred unless it says otherwise.
pub(crate) fn document(title: &str, (width, height): Point, body: &str) -> String {
    let (width, height) = (width.ceil(), height.ceil());
    let scale = (LARGEST_SIDE / width.max(height)).min(1.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" text-anchor=\"middle\" \
         font-family=\"'DejaVu Sans', 'Segoe UI Symbol', Verdana, sans-serif\">\n\
         <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n{body}</svg>\n",
        (width * scale).ceil(),
        (height * scale).ceil(),
        escaped(title),
    )
}

/// Text that is safe between tags, in SVG or HTML.
pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(crate) fn points(corners: impl IntoIterator<Item = Point>) -> String {
    corners.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// A text element whose middle is at the height of `y`.
pub(crate) fn text_element(text: &str, (x, y): Point, size: f64, attributes: &str) -> String {
    let (y, text) = (y + 0.36 * size, escaped(text));
    format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" {attributes}>{text}</text>"#)
}

/// Which part of a text stands at its point.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// A style of text.
#[derive(Clone, Copy)]
pub(crate) struct Font {
    pub size: f64,
    pub colour: &'static str,
    pub bold: bool,
    pub italic: bool,
}

impl Font {
    pub const TITLE: Font = Font { bold: true, ..Font::new(17.0, INK) };
    pub const BODY: Font = Font::new(13.0, INK);

    pub const fn new(size: f64, colour: &'static str) -> Font {
        Font { size, colour, bold: false, italic: false }
    }

    pub fn line_height(self) -> f64 {
        1.3 * self.size
    }

    /// About how wide a text is. The reader's font is unknown, so this errs on the wide side.
    pub fn width(self, text: &str) -> f64 {
        let ems = |c: char| match c {
            _ if c.width() == Some(0) => 0.0,
            _ if c.width() == Some(2) => 1.1,
            ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | '\'' | '/' => 0.33,
            '₀'..='₉' => 0.42,
            'f' | 'r' | 't' | '-' | '(' | ')' => 0.41,
            'm' | 'w' | 'M' | '…' | '%' | '@' | 'ж' | 'ш' | 'щ' | 'ю' | 'ф' | 'ы' => 0.95,
            'W' | 'Ж' | 'Ш' | 'Щ' | 'Ю' => 1.1,
            '=' | '+' | '−' | '<' | '>' | '#' | '≤' | '≥' | '∞' => 0.84,
            _ if c.is_uppercase() => 0.76,
            _ => 0.64,
        };
        printable(text).chars().map(ems).sum::<f64>()
            * self.size
            * if self.bold { 1.1 } else { 1.0 }
    }

    pub fn widest(self, lines: &[String]) -> f64 {
        lines.iter().map(|line| self.width(line)).fold(0.0, f64::max)
    }

    /// Breaks a text into lines of at most `width`. Past `most_lines`, it ends in an ellipsis.
    pub fn wrap(self, text: &str, width: f64, most_lines: usize) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::<String>::new(), text.trim());
        while !rest.is_empty() {
            let mut used = 0.0;
            let overflow = rest.char_indices().find(|&(at, c)| {
                used += self.width(c.encode_utf8(&mut [0; 4]));
                at > 0 && used > width
            });
            let cut = match overflow {
                None => rest.len(),
                Some((at, _)) if lines.len() + 1 == most_lines => {
                    lines.push(format!("{}…", rest[..at].trim_end()));
                    break;
                }
                Some((at, ' ')) => at,
                Some((at, _)) => rest[..at].rfind(' ').unwrap_or(at),
            };
            lines.push(rest[..cut].trim_end().into());
            rest = rest[cut..].trim_start();
        }
        lines
    }
}

/// The elements of a drawing, from the back to the front.
#[derive(Default)]
pub(crate) struct Sheet {
    pub body: String,
}

impl Sheet {
    pub fn add(&mut self, element: impl std::fmt::Display) {
        let _ = writeln!(self.body, "{element}");
    }

    pub fn line(&mut self, corners: impl IntoIterator<Item = Point>, stroke: &str) {
        let corners = points(corners);
        self.add(format_args!(
            r#"<polyline points="{corners}" fill="none" stroke-linejoin="round" {stroke}/>"#
        ));
    }

    pub fn text(&mut self, text: &str, at: Point, anchor: Anchor, font: Font) {
        let attributes = [
            &format!(r#"fill="{}""#, font.colour),
            ["", r#" font-weight="bold""#][usize::from(font.bold)],
            ["", r#" font-style="italic""#][usize::from(font.italic)],
            [r#" text-anchor="start""#, "", r#" text-anchor="end""#][anchor as usize],
        ];
        if !text.is_empty() {
            self.add(text_element(text, at, font.size, &attributes.concat()));
        }
    }

    /// Lines of text that begin at the height of `top`. It gives the height at which they end.
    pub fn lines(&mut self, lines: &[String], (x, top): Point, anchor: Anchor, font: Font) -> f64 {
        for (index, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (index as f64 + 0.5) * font.line_height()), anchor, font);
        }
        top + lines.len() as f64 * font.line_height()
    }

    /// A title and a line about it, from the top left corner. It gives the height at which they end.
    pub fn heading(&mut self, title: &str, about: &str, (x, top): Point, width: f64) -> f64 {
        let quiet = Font { colour: GREY, ..Font::BODY };
        let y =
            self.lines(&Font::TITLE.wrap(title, width, 3), (x, top), Anchor::Start, Font::TITLE);
        let about: Vec<_> = about.lines().flat_map(|line| quiet.wrap(line, width, 4)).collect();
        self.lines(&about, (x, y + 3.0), Anchor::Start, quiet)
    }
}

/// Sets the entries of a legend side by side, in as many rows as `width` needs. It gives the
/// left end and the row of each.
pub(crate) fn in_rows(widths: impl IntoIterator<Item = f64>, width: f64) -> Vec<(f64, f64)> {
    let (mut x, mut row) = (0.0, 0.0);
    let place = |entry: f64| {
        if x > 0.0 && x + entry > width {
            (x, row) = (0.0, row + 1.0);
        }
        x += entry + 22.0;
        (x - entry - 22.0, row)
    };
    widths.into_iter().map(place).collect()
}

//! The two things that a scene is made of: shapes and text.

use std::fmt;

use crate::sheet::{Point, points, text_element};

/// A colour, which displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub(super) [u8; 3]);

impl Rgb {
    pub(super) const BLACK: Rgb = Rgb([0; 3]);
    pub(super) const WHITE: Rgb = Rgb([255; 3]);

    pub(super) fn named(word: &str) -> Option<Rgb> {
        plyground_core::look::colour(word).map(Rgb)
    }

    /// This colour with a share of another.
    pub(super) fn mixed(self, other: Rgb, share: f64) -> Rgb {
        let part =
            |at: usize| f64::from(self.0[at]) * (1.0 - share) + f64::from(other.0[at]) * share;
        Rgb([0, 1, 2].map(|at| part(at).round() as u8))
    }

    /// Darker and a little warmer, as wood is in shadow.
    pub(super) fn shaded(self, share: f64) -> Rgb {
        self.mixed(Rgb([38, 14, 0]), share)
    }

    pub(super) fn is_light(self) -> bool {
        let [red, green, blue] = self.0.map(u32::from);
        299 * red + 587 * green + 114 * blue > 135_000
    }

    /// A colour that can be read on this one.
    pub(super) fn ink(self) -> Rgb {
        if self.is_light() { self.shaded(0.85) } else { self.mixed(Rgb::WHITE, 0.88) }
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Something to draw.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are named as in SVG")]
pub enum Mark {
    /// An SVG path. Its stroke has a width, and round ends and corners.
    Shape { path: String, fill: Option<Rgb>, stroke: Option<(Rgb, f64)>, opacity: f64 },
    /// Bold text, centred on a point.
    Text { text: String, at: Point, size: f64, fill: Rgb },
}

impl Mark {
    pub(super) fn filled(path: impl Into<String>, fill: Rgb) -> Mark {
        Mark::Shape { path: path.into(), fill: Some(fill), stroke: None, opacity: 1.0 }
    }

    pub(super) fn stroked(path: impl Into<String>, colour: Rgb, width: f64) -> Mark {
        Mark::Shape { path: path.into(), fill: None, stroke: Some((colour, width)), opacity: 1.0 }
    }

    pub(super) fn outlined(path: impl Into<String>, fill: Rgb, edge: Rgb, width: f64) -> Mark {
        let (fill, stroke) = (Some(fill), Some((edge, width)));
        Mark::Shape { path: path.into(), fill, stroke, opacity: 1.0 }
    }

    pub(super) fn text(text: impl ToString, at: Point, size: f64, fill: Rgb) -> Mark {
        Mark::Text { text: text.to_string(), at, size, fill }
    }

    pub(super) fn faded(mut self, to: f64) -> Mark {
        if let Mark::Shape { opacity, .. } = &mut self {
            *opacity = to;
        }
        self
    }

    pub(crate) fn svg(&self) -> String {
        match self {
            Mark::Text { text, at, size, fill } => {
                text_element(text, *at, *size, &format!(r#"fill="{fill}" font-weight="bold""#))
            }
            Mark::Shape { path, fill, stroke, opacity } => {
                let fill = fill.map_or("none".into(), |fill| fill.to_string());
                let stroke = stroke.map_or(String::new(), |(colour, width)| {
                    format!(r#" stroke="{colour}" stroke-width="{width}""#)
                });
                format!(r#"<path d="{path}" fill="{fill}"{stroke} opacity="{opacity}"/>"#)
            }
        }
    }
}

pub(super) fn line(corners: impl IntoIterator<Item = Point>) -> String {
    format!("M{}", points(corners))
}

pub(super) fn polygon(corners: impl IntoIterator<Item = Point>) -> String {
    line(corners) + "Z"
}

pub(super) fn circle((x, y): Point, radius: f64) -> String {
    let half = |to: f64| format!("A{radius:.1},{radius:.1} 0 0 1 {to:.1},{y:.1}");
    format!("M{:.1},{y:.1}{}{}Z", x - radius, half(x + radius), half(x - radius))
}

/// A rectangle with round corners.
pub(super) fn rounded((left, top): Point, (right, bottom): Point, radius: f64) -> String {
    let corner = |x: f64, y: f64, to: Point| {
        format!("L{x:.1},{y:.1}A{radius:.1},{radius:.1} 0 0 1 {:.1},{:.1}", to.0, to.1)
    };
    [
        format!("M{:.1},{top:.1}", left + radius),
        corner(right - radius, top, (right, top + radius)),
        corner(right, bottom - radius, (right - radius, bottom)),
        corner(left + radius, bottom, (left, bottom - radius)),
        corner(left, top + radius, (left + radius, top)),
        "Z".into(),
    ]
    .concat()
}

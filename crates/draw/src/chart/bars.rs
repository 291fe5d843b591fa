//! Shares as bars that lie on their side, with their intervals.

use super::{MARGIN, TICK, WIDTH, colour};
use crate::sheet::{Anchor, Font, GREY, INK, Sheet, document, in_rows};

const BAR_HEIGHT: f64 = 18.0;
const BETWEEN_BARS: f64 = 3.0;
const BETWEEN_ROWS: f64 = 10.0;
const WIDEST_LABEL: f64 = 240.0;
const NOTE: Font = Font::new(12.0, INK);

/// Rows of bars on a scale from 0 to 100%.
#[derive(Clone, Debug, Default)]
pub struct Bars {
    /// The heading.
    pub title: String,
    /// A sentence under it.
    pub about: String,
    /// The name of each series. There is a legend if there are several.
    pub names: Vec<String>,
    /// Each row's label, and its bar for each series that has one.
    pub rows: Vec<(String, Vec<Option<Bar>>)>,
    /// A share to mark with a dashed line, such as an even score.
    pub reference: Option<f64>,
}

/// One share.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// From 0 to 1.
    pub share: f64,
    /// The ends of its error bar.
    pub interval: Option<[f64; 2]>,
    /// What stands to the right of the scale.
    pub note: String,
}

impl Bars {
    /// An SVG document.
    pub fn svg(&self) -> String {
        let mut sheet = Sheet::default();
        let top = sheet.heading(&self.title, &self.about, (MARGIN, MARGIN), WIDTH);
        let top = legend(&mut sheet, &self.names, top + 6.0) + 8.0;
        let fitted = |(label, _): &(String, _)| Font::BODY.wrap(label, WIDEST_LABEL, 1).concat();
        let labels: Vec<_> = self.rows.iter().map(fitted).collect();
        let bars = self.rows.iter().flat_map(|(_, bars)| bars).flatten();
        let notes: Vec<_> = bars.map(|bar| bar.note.clone()).collect();
        let left = MARGIN + Font::BODY.widest(&labels) + 10.0;
        let right = MARGIN + WIDTH - NOTE.widest(&notes).clamp(10.0, WIDEST_LABEL) - 12.0;
        let across = |share: f64| left + share.clamp(0.0, 1.0) * (right - left);
        let step = BAR_HEIGHT + BETWEEN_BARS;
        let height = |bars: &Vec<_>| bars.len() as f64 * step + BETWEEN_ROWS;
        let bottom = top + self.rows.iter().map(|(_, bars)| height(bars)).sum::<f64>();

        for quarter in 0..=4 {
            let x = across(f64::from(quarter) / 4.0);
            sheet.line([(x, top), (x, bottom)], r##"stroke="#e2e2e2""##);
            sheet.text(&format!("{}%", 25 * quarter), (x, bottom + 12.0), Anchor::Middle, TICK);
        }
        let mut y = top;
        for (label, (_, bars)) in labels.iter().zip(&self.rows) {
            sheet.text(label, (left - 10.0, y + height(bars) / 2.0), Anchor::End, Font::BODY);
            for (series, bar) in bars.iter().enumerate() {
                let Some(Bar { share, interval, note }) = bar else { continue };
                let middle = y + BETWEEN_ROWS / 2.0 + (series as f64 + 0.5) * step;
                let corner = (left, middle - BAR_HEIGHT / 2.0);
                block(&mut sheet, series, corner, (across(*share) - left, BAR_HEIGHT));
                if let Some(ends) = interval {
                    let cap = |x| [0.0, -4.0, 4.0, 0.0].map(|down| (x, middle + down));
                    let stroke = format!(r#"stroke="{INK}" stroke-width="1.3""#);
                    sheet.line(ends.map(across).into_iter().flat_map(cap), &stroke);
                }
                sheet.text(note, (right + 12.0, middle), Anchor::Start, NOTE);
            }
            y += height(bars);
        }
        if let Some(x) = self.reference.map(across) {
            let dashed = format!(r#"stroke="{GREY}" stroke-dasharray="4 3""#);
            sheet.line([(x, top), (x, bottom)], &dashed);
        }
        document(&self.title, (WIDTH + 2.0 * MARGIN, bottom + 32.0), &sheet.body)
    }
}

/// A rectangle of a series. Later series are paler, so that they differ without colour too.
pub(super) fn block(sheet: &mut Sheet, series: usize, (x, y): (f64, f64), size: (f64, f64)) {
    let (fill, opacity, (width, height)) = (colour(series), [0.8, 0.45][series % 2], size);
    sheet.add(format_args!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}" fill-opacity="{opacity}"/>"#
    ));
}

/// The key to several series of blocks. It gives the height at which it ends.
pub(super) fn legend(sheet: &mut Sheet, names: &[String], top: f64) -> f64 {
    const ROW: f64 = 22.0;
    if names.len() < 2 {
        return top;
    }
    let places = in_rows(names.iter().map(|name| 20.0 + Font::BODY.width(name)), WIDTH);
    for (series, (name, (left, row))) in names.iter().zip(&places).enumerate() {
        let (x, y) = (MARGIN + left, top + (row + 0.5) * ROW);
        block(sheet, series, (x, y - 6.0), (12.0, 12.0));
        sheet.text(name, (x + 18.0, y), Anchor::Start, Font::BODY);
    }
    top + places.last().map_or(0.0, |(_, row)| (row + 1.0) * ROW)
}

//! A number for each cell, as shades on the board itself.

use std::collections::BTreeMap;

use plyground_core::{Board, Cell};

use super::{MARGIN, TICK, WIDTH, colour};
use crate::geometry::{PITCH, centre, coordinates, corners, extent};
use crate::sheet::{Anchor, Font, GREY, INK, Sheet, document, escaped, points};

/// A board whose cells would be smaller than this on half a page gets a whole one.
const SMALLEST_CELL: f64 = 17.0;
const SMALLEST_LABELLED_CELL: f64 = 28.0;
/// The darkest shade, on which text can still be read.
const DARKEST: f64 = 0.72;
const KEY_STEPS: u32 = 11;

/// A heat map of shares. Two fit side by side in the width of a chart, unless the board is large.
#[derive(Clone, Debug)]
pub struct HeatMap<'b> {
    /// The heading.
    pub title: String,
    /// A sentence under it.
    pub about: String,
    /// The board.
    pub board: &'b Board,
    /// A share from 0 to 1 for each cell that has one, and what a pointer resting there shows.
    pub cells: BTreeMap<Cell, (f64, String)>,
    /// How shares become shades.
    pub shading: Shading,
}

/// The scale of a [`HeatMap`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shading {
    /// One colour, from nothing up to this share.
    UpTo(f64),
    /// One colour below a half and another above it.
    AroundHalf,
}

impl Shading {
    fn most(self) -> f64 {
        if let Shading::UpTo(most) = self { most.max(f64::MIN_POSITIVE) } else { 1.0 }
    }

    fn fill(self, share: f64) -> String {
        let (fill, strength) = match self {
            Shading::UpTo(_) => (colour(0), 0.1 + 0.9 * share / self.most()),
            Shading::AroundHalf if (share - 0.5).abs() < 0.025 => (GREY, 0.2),
            Shading::AroundHalf => {
                (colour(usize::from(share < 0.5)), 0.1 + 1.8 * (share - 0.5).abs())
            }
        };
        format!(r#"fill="{fill}" fill-opacity="{:.2}""#, DARKEST * strength.min(1.0))
    }
}

impl HeatMap<'_> {
    /// An SVG document.
    pub fn svg(&self) -> String {
        let (board, page) = (self.board, WIDTH + 2.0 * MARGIN);
        let (board_width, board_height) = extent(board);
        let fit = |width: f64| ((width - MARGIN) / board_width).min(560.0 / board_height).min(1.2);
        let width = if fit(page / 2.0) * PITCH < SMALLEST_CELL { page } else { page / 2.0 };
        let (scale, mut sheet) = (fit(width), Sheet::default());
        let top = sheet.heading(&self.title, &self.about, (MARGIN, MARGIN), width - 2.0 * MARGIN);
        let left = (width - scale * board_width) / 2.0;
        let place = |(x, y): (f64, f64)| (left + scale * x, top + 6.0 + scale * y);

        for &cell in &board.cells {
            let (outline, heat) =
                (points(corners(board, cell).into_iter().map(place)), self.cells.get(&cell));
            let fill = heat.map_or(r#"fill="none""#.into(), |heat| self.shading.fill(heat.0));
            let tip = heat.map_or(String::new(), |(_, note)| {
                format!("<title>{}: {}</title>", board.name(cell), escaped(note))
            });
            sheet.add(format_args!(
                r#"<polygon points="{outline}" {fill} stroke="{GREY}" stroke-width="0.5">{tip}</polygon>"#
            ));
            if let Some((share, _)) = heat.filter(|_| scale * PITCH >= SMALLEST_LABELLED_CELL) {
                let at = place(centre(board, cell.column.into(), cell.row.into()));
                let font = Font::new((0.3 * scale * PITCH).min(13.0), INK);
                sheet.text(&percent(*share), at, Anchor::Middle, font);
            }
        }
        for (name, at) in coordinates(board) {
            sheet.text(&name, place(at), Anchor::Middle, Font::new(9.0 + 2.0 * scale, GREY));
        }
        let bottom = self.key(&mut sheet, (width / 2.0, top + scale * board_height + 12.0));
        document(&self.title, (width, bottom), &sheet.body)
    }

    /// Draws the scale under the middle of the board, and gives the height at which it ends.
    fn key(&self, sheet: &mut Sheet, (middle, top): (f64, f64)) -> f64 {
        const STEP: f64 = 14.0;
        let (half, most) = (STEP * f64::from(KEY_STEPS) / 2.0, self.shading.most());
        for step in 0..KEY_STEPS {
            let fill = self.shading.fill(most * f64::from(step) / f64::from(KEY_STEPS - 1));
            let x = middle - half + STEP * f64::from(step);
            sheet.add(format_args!(
                r#"<rect x="{x:.1}" y="{top:.1}" width="{STEP}" height="10" {fill}/>"#
            ));
        }
        sheet.text("0%", (middle - half - 6.0, top + 5.0), Anchor::End, TICK);
        sheet.text(&percent(most), (middle + half + 6.0, top + 5.0), Anchor::Start, TICK);
        top + 24.0
    }
}

/// Small shares keep a decimal, so that a cell in use doesn't read as unused.
fn percent(share: f64) -> String {
    let decimals = usize::from(share > 0.0 && share < 0.0295);
    format!("{:.decimals$}%", if share > 0.0 { (100.0 * share).max(0.1) } else { 0.0 })
}

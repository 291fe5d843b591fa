//! Line charts as SVG.

mod axis;
mod bars;
mod heat;
mod histogram;

pub use axis::{Axis, Spacing};
pub use bars::{Bar, Bars};
pub use heat::{HeatMap, Shading};
pub use histogram::Histogram;

use crate::sheet::{
    Anchor, Font, GREY, INK, Point, Sheet, document, in_rows, points, text_element,
};

const MARGIN: f64 = 24.0;
/// The width of the page within its margins.
const WIDTH: f64 = 720.0;
/// The room for the title and the numbers of a y axis.
const LEFT: f64 = 84.0;
const PLOT_HEIGHT: f64 = 230.0;
/// A longer series has no markers, which would hide its line.
const MOST_MARKERS: usize = 70;
const TICK: Font = Font::new(11.0, GREY);

/// Colours that stay apart for the colour-blind. Markers and dashes do so without colour.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK];
const DASHES: [&str; 3] = ["none", "7 3", "2 3"];

/// Plots one above the other, with one legend. A series looks the same in each.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// The heading.
    pub title: String,
    /// A sentence under it.
    pub about: String,
    /// The name of each series.
    pub names: Vec<String>,
    /// From the top down.
    pub plots: Vec<Plot>,
}

/// Two axes, and the lines between them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plot {
    /// Along the bottom.
    pub x: Axis,
    /// Up the left side.
    pub y: Axis,
    /// For each of [`Chart::names`], its samples from left to right.
    pub series: Vec<Vec<Sample>>,
    /// A height to compare with, such as an even score. It gets a dashed line.
    pub level: Option<f64>,
}

/// A point of a series.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Where it was taken.
    pub x: f64,
    /// What was measured.
    pub y: f64,
    /// The ends of its error bar. One that the axis can't show runs to the edge of the plot.
    pub interval: Option<[f64; 2]>,
}

impl Sample {
    /// A sample without an interval.
    pub fn new(x: f64, y: f64) -> Sample {
        Sample { x, y, interval: None }
    }
}

impl Chart {
    /// A chart of the series with these names, still without plots.
    pub fn new(title: &str, about: &str, names: Vec<String>) -> Chart {
        Chart { title: title.into(), about: about.into(), names, plots: Vec::new() }
    }

    /// An SVG document, which can be read in black and white too.
    pub fn svg(&self) -> String {
        let mut sheet = Sheet::default();
        let mut y = sheet.heading(&self.title, &self.about, (MARGIN, MARGIN), WIDTH);
        y = self.legend(&mut sheet, y + 8.0);
        for plot in &self.plots {
            y = plot.draw(&mut sheet, y + 20.0);
        }
        document(&self.title, (WIDTH + 2.0 * MARGIN, y + MARGIN / 2.0), &sheet.body)
    }

    fn legend(&self, sheet: &mut Sheet, top: f64) -> f64 {
        const SIGN: f64 = 36.0;
        const ROW: f64 = 22.0;
        let font = Font::BODY;
        let fitted = |name: &String| font.wrap(name, WIDTH - 2.0 * SIGN, 1).concat();
        let names: Vec<_> = self.names.iter().map(fitted).collect();
        let places = in_rows(names.iter().map(|name| SIGN + 8.0 + font.width(name)), WIDTH);
        for (series, (name, (left, row))) in names.iter().zip(&places).enumerate() {
            let (x, y) = (MARGIN + left, top + (row + 0.5) * ROW);
            sheet.line([(x, y), (x + SIGN, y)], &stroke(series));
            marker(sheet, series, (x + SIGN / 2.0, y));
            sheet.text(name, (x + SIGN + 8.0, y), Anchor::Start, font);
        }
        top + places.last().map_or(0.0, |(_, row)| (row + 1.0) * ROW)
    }
}

impl Plot {
    /// A plot of these series.
    pub fn new(x: Axis, y: Axis, series: Vec<Vec<Sample>>) -> Plot {
        Plot { x, y, series, level: None }
    }

    /// Draws the plot from `top` down, and gives the height at which it ends.
    fn draw(&self, sheet: &mut Sheet, top: f64) -> f64 {
        let (left, right, bottom) = (MARGIN + LEFT, MARGIN + WIDTH - 10.0, top + PLOT_HEIGHT);
        let samples = || self.series.iter().flatten();
        let ends = samples().flat_map(|sample| sample.interval).flatten();
        let (x_ticks, x_labels) = self.x.labelled(samples().map(|sample| sample.x));
        let (y_ticks, y_labels) =
            self.y.labelled(samples().map(|sample| sample.y).chain(ends).chain(self.level));
        // Samples stand at the marks, and their error bars shouldn't lie on the frame.
        let inset = if self.x.marks.is_empty() { 0.0 } else { 36.0 };
        let across = |x| left + inset + self.x.share(&x_ticks, x) * (right - left - 2.0 * inset);
        let up = |y| bottom - self.y.share(&y_ticks, y) * PLOT_HEIGHT;

        let (grid, frame) = (r##"stroke="#e2e2e2""##, format!(r#"stroke="{GREY}""#));
        for (&tick, label) in y_ticks.iter().zip(&y_labels) {
            sheet.line([(left, up(tick)), (right, up(tick))], grid);
            sheet.text(label, (left - 8.0, up(tick)), Anchor::End, TICK);
        }
        if let Some(level) = self.level.filter(|&level| self.y.can_show(level)) {
            sheet.line(
                [(left, up(level)), (right, up(level))],
                &format!(r#"{frame} stroke-dasharray="4 4""#),
            );
        }
        let mut taken = f64::NEG_INFINITY;
        for (&tick, label) in x_ticks.iter().zip(&x_labels) {
            sheet.line([(across(tick), bottom), (across(tick), bottom + 4.0)], &frame);
            let half = TICK.width(label) / 2.0;
            if across(tick) - half > taken {
                sheet.text(label, (across(tick), bottom + 14.0), Anchor::Middle, TICK);
                taken = across(tick) + half + 4.0;
            }
        }
        sheet.line([(left, top), (left, bottom), (right, bottom)], &frame);
        sheet.text(
            &self.x.title,
            ((left + right) / 2.0, bottom + 34.0),
            Anchor::Middle,
            Font::BODY,
        );
        let (x, y) = (MARGIN + 6.0, (top + bottom) / 2.0);
        let turned = format!(r#"fill="{INK}" transform="rotate(-90 {x} {y:.1})""#);
        sheet.add(text_element(&self.y.title, (x, y), Font::BODY.size, &turned));

        let shown = |sample: &&Sample| self.x.can_show(sample.x) && self.y.can_show(sample.y);
        for (series, samples) in self.series.iter().enumerate() {
            let place = |sample: &Sample| (across(sample.x), up(sample.y));
            sheet.line(samples.iter().filter(shown).map(place), &stroke(series));
            for sample in samples.iter().filter(shown) {
                if let Some([low, high]) = sample.interval {
                    let end = |end, edge| if self.y.can_show(end) { up(end) } else { edge };
                    error_bar(sheet, series, across(sample.x), [end(low, bottom), end(high, top)]);
                }
                if samples.len() <= MOST_MARKERS {
                    marker(sheet, series, place(sample));
                }
            }
        }
        bottom + 44.0
    }
}

fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

fn stroke(series: usize) -> String {
    let (colour, dashes) = (colour(series), DASHES[series % DASHES.len()]);
    format!(r#"stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}""#)
}

fn marker(sheet: &mut Sheet, series: usize, (x, y): Point) {
    let fill = format!(r##"fill="{}" stroke="#ffffff" stroke-width="0.8""##, colour(series));
    let corners: &[Point] = match series % 4 {
        0 => return sheet.add(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4.2" {fill}/>"#)),
        1 => &[(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0)],
        2 => &[(0.0, -5.5), (5.5, 4.0), (-5.5, 4.0)],
        _ => &[(0.0, -5.5), (5.5, 0.0), (0.0, 5.5), (-5.5, 0.0)],
    };
    let corners = points(corners.iter().map(|(right, down)| (x + right, y + down)));
    sheet.add(format_args!(r#"<polygon points="{corners}" {fill}/>"#));
}

fn error_bar(sheet: &mut Sheet, series: usize, x: f64, ends: [f64; 2]) {
    let caps = ends.into_iter().flat_map(|y| [(x, y), (x - 4.0, y), (x + 4.0, y), (x, y)]);
    sheet.line(caps, &format!(r#"stroke="{}" stroke-width="1.2""#, colour(series)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_widens_the_axis_or_runs_to_its_edge() {
        let samples = [[0.0, 100.0], [f64::NEG_INFINITY, f64::INFINITY]]
            .map(|interval| Sample { interval: Some(interval), ..Sample::new(0.0, 50.0) });
        let axis = || Axis::new("", Spacing::Linear);
        let mut sheet = Sheet::default();
        Plot::new(axis(), axis(), vec![samples.into()]).draw(&mut sheet, 0.0);
        let whole_height = |line: &&str| line.contains("112.0,230.0") && line.contains("112.0,0.0");
        assert_eq!(sheet.body.lines().filter(whole_height).count(), 2, "{}", sheet.body);
    }
}

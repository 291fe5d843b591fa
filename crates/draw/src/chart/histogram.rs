//! How whole numbers are spread.

use std::collections::BTreeMap;

use super::bars::{block, legend};
use super::{Axis, MARGIN, Spacing, TICK, WIDTH};
use crate::sheet::{Anchor, Font, GREY, Sheet, document};

const HEIGHT: f64 = 170.0;
const MOST_BINS: u64 = 36;
const MOST_LABELS: u64 = 12;

/// Series side by side in shared bins, each as shares of its own total.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// The heading.
    pub title: String,
    /// A sentence under it.
    pub about: String,
    /// What the numbers are.
    pub unit: String,
    /// The name of each series.
    pub names: Vec<String>,
    /// For each series, how often each number came up.
    pub series: Vec<BTreeMap<u32, u64>>,
}

impl Histogram {
    /// An SVG document.
    pub fn svg(&self) -> String {
        let mut sheet = Sheet::default();
        let top = sheet.heading(&self.title, &self.about, (MARGIN, MARGIN), WIDTH);
        let top = legend(&mut sheet, &self.names, top + 6.0) + 14.0;
        let (left, right, bottom) = (MARGIN + 40.0, MARGIN + WIDTH - 10.0, top + HEIGHT);
        let (first, size, percents) = self.bins();
        let count = percents.first().map_or(1, Vec::len) as u64;

        let axis = Axis::new("", Spacing::Whole);
        let ticks = axis.ticks(percents.iter().flatten().copied().chain([0.0]));
        let up = |percent| bottom - axis.share(&ticks, percent) * HEIGHT;
        for &tick in &ticks {
            sheet.line([(left, up(tick)), (right, up(tick))], r##"stroke="#e2e2e2""##);
            sheet.text(&format!("{tick}%"), (left - 8.0, up(tick)), Anchor::End, TICK);
        }
        let slot = (right - left) / count as f64;
        let width = (0.84 * slot / percents.len().max(1) as f64).min(44.0);
        for (series, bins) in percents.iter().enumerate() {
            for (bin, &percent) in bins.iter().enumerate().filter(|(_, percent)| **percent > 0.0) {
                let aside = series as f64 - percents.len() as f64 / 2.0;
                let x = left + (bin as f64 + 0.5) * slot + aside * width;
                let height = (bottom - up(percent)).max(1.0);
                block(&mut sheet, series, (x, bottom - height), (width, height));
            }
        }
        // A bin of one number has it in the middle, and a wider one has its least at the left.
        let inset = if size == 1 { 0.5 } else { 0.0 };
        let stride = round_step(count.div_ceil(MOST_LABELS));
        for bin in (0..count).filter(|bin| (first / size + bin).is_multiple_of(stride)) {
            let at = (left + (bin as f64 + inset) * slot, bottom + 13.0);
            sheet.text(&(first + bin * size).to_string(), at, Anchor::Middle, TICK);
        }
        sheet.line([(left, bottom), (right, bottom)], &format!(r#"stroke="{GREY}""#));
        sheet.text(&self.unit, ((left + right) / 2.0, bottom + 33.0), Anchor::Middle, Font::BODY);
        document(&self.title, (WIDTH + 2.0 * MARGIN, bottom + 54.0), &sheet.body)
    }

    /// The least number of the first bin, the size of a bin, and each series' percents by bin.
    fn bins(&self) -> (u64, u64, Vec<Vec<f64>>) {
        let numbers = || self.series.iter().flat_map(BTreeMap::keys).map(|&it| u64::from(it));
        let (least, most) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
        let size = round_step((most - least + 1).div_ceil(MOST_BINS));
        let first = least / size * size;
        let percents = |counts: &BTreeMap<u32, u64>| {
            let total = counts.values().sum::<u64>().max(1) as f64;
            let mut bins = vec![0; ((most - first) / size + 1) as usize];
            for (&number, count) in counts {
                bins[((u64::from(number) - first) / size) as usize] += count;
            }
            bins.into_iter().map(|count| 100.0 * count as f64 / total).collect()
        };
        (first, size, self.series.iter().map(percents).collect())
    }
}

/// The first of 1, 2, 4, 10, 20, 40... from `least` up. Beyond 1 they are even, so that no bin has
/// more of the games that end on one player's move than another.
fn round_step(least: u64) -> u64 {
    let mut steps = (0..18).flat_map(|power| [1, 2, 4].map(|digit| digit * 10u64.pow(power)));
    steps.find(|&step| step >= least).unwrap_or(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_are_round_and_hold_every_number() {
        let series = vec![[(13, 1), (15, 2), (112, 1)].into(), BTreeMap::new()];
        let (first, size, percents) = Histogram { series, ..Histogram::default() }.bins();
        assert_eq!((first, size, percents[0].len()), (12, 4, 26));
        assert_eq!((percents[0][0], percents[0][25]), (75.0, 25.0));
        assert_eq!(percents[1], [0.0; 26]);
    }
}

//! The range and the ticks of an axis.

/// How an axis spaces its numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spacing {
    /// Evenly.
    #[default]
    Linear,
    /// Evenly, with ticks at whole numbers only.
    Whole,
    /// By powers of ten. Numbers that aren't above 0 are left out.
    Log,
}

/// One side of a plot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Axis {
    /// What it measures.
    pub title: String,
    /// How it spaces its numbers.
    pub spacing: Spacing,
    /// Writes the number at a tick.
    pub format: fn(f64) -> String,
    /// Numbers with their labels, to stand in place of round ticks. They must span the data.
    pub marks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis with plain numbers.
    pub fn new(title: &str, spacing: Spacing) -> Axis {
        Axis {
            title: title.into(),
            spacing,
            format: |number| number.to_string(),
            marks: Vec::new(),
        }
    }

    /// The marks in order or, without any, the [`Axis::ticks`] for `numbers`.
    pub(super) fn labelled(&self, numbers: impl Iterator<Item = f64>) -> (Vec<f64>, Vec<String>) {
        let mut marks = self.marks.clone();
        marks.retain(|(number, _)| self.can_show(*number));
        marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        if marks.is_empty() {
            marks.extend(self.ticks(numbers).into_iter().map(|tick| (tick, (self.format)(tick))));
        }
        marks.into_iter().unzip()
    }

    pub(super) fn can_show(&self, number: f64) -> bool {
        number.is_finite() && (self.spacing != Spacing::Log || number > 0.0)
    }

    /// Round numbers, at least two, whose range holds all of `numbers` that can be shown.
    pub(super) fn ticks(&self, numbers: impl Iterator<Item = f64>) -> Vec<f64> {
        const MOST_STEPS: f64 = 10.0;
        let range = numbers.filter(|&number| self.can_show(number)).map(|number| (number, number));
        let (least, most) = range.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0));
        let steps = |least: f64, most: f64| {
            least.floor() as i64..=(most.ceil() as i64).max(least.floor() as i64 + 1)
        };
        if self.spacing == Spacing::Log {
            let stride = ((most.log10() - least.log10()) / MOST_STEPS).ceil().max(1.0);
            let powers = steps(least.log10() / stride, most.log10() / stride);
            return powers.map(|power| decimal(1, power * stride as i64)).collect();
        }
        // A range too narrow for the size of its numbers is taken for one number.
        let span = Some(most - least).filter(|&span| span > most.abs() * 1e-9);
        let finest = if self.spacing == Spacing::Whole { 1.0 } else { 1e-300 };
        let rough = (span.unwrap_or(most.abs().max(1.0)) / MOST_STEPS).clamp(finest, 1e300);
        let power = rough.log10().floor() as i64;
        let factor = [1, 2, 5].into_iter().find(|&factor| decimal(factor, power) >= rough);
        let (factor, step) = (factor.unwrap_or(10), decimal(factor.unwrap_or(10), power));
        let clamped = |number: f64| (number / step).clamp(-1e12, 1e12);
        steps(clamped(least), clamped(most)).map(|count| decimal(count * factor, power)).collect()
    }

    /// How far along the axis with these ticks a number lies, from 0 to 1.
    pub(super) fn share(&self, ticks: &[f64], number: f64) -> f64 {
        let spaced =
            |number: f64| if self.spacing == Spacing::Log { number.log10() } else { number };
        let (first, last) = (spaced(ticks[0]), spaced(ticks[ticks.len() - 1]));
        if first == last { 0.5 } else { (spaced(number) - first) / (last - first) }
    }
}

/// `digits` times a power of ten, by way of text, so that it prints without rounding errors.
fn decimal(digits: i64, power: i64) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_hold_the_data() {
        for (spacing, numbers, ticks) in [
            (Spacing::Log, &[0.0, 15.0, 2000.0, f64::NAN][..], &[10.0, 100.0, 1e3, 1e4][..]),
            (Spacing::Log, &[0.002], &[0.001, 0.01]),
            (Spacing::Log, &[], &[1.0, 10.0]),
            (Spacing::Whole, &[0.0, 2.0], &[0.0, 1.0, 2.0]),
            (Spacing::Whole, &[7.0], &[7.0, 8.0]),
            (Spacing::Linear, &[-0.05, 0.48], &[-0.1, 0.0, 0.1, 0.2, 0.3, 0.4, 0.5]),
        ] {
            assert_eq!(Axis::new("", spacing).ticks(numbers.iter().copied()), ticks);
        }
    }
}

//! Numbers and lists as people read them.

pub use plyground_draw::{counted, grouped};

use crate::stats::Interval;

/// Only never and always are written as 0% and 100%.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        whole @ (0.0 | 100.0) => format!("{whole}%"),
        near @ (..1.0 | 99.0..) => format!("{:.1}%", near.clamp(0.1, 99.9)),
        percent => format!("{percent:.0}%"),
    }
}

/// A share and its interval, whose ends are rounded outwards: `54% (47–61%)`.
pub fn share(Interval { value, low, high }: Interval) -> String {
    let near_even = |end: f64| (end - 0.5).abs() < 0.01;
    let fine = high - low < 0.05 || near_even(low) || near_even(high);
    let (steps, decimals) = if fine { (10.0, 1) } else { (1.0, 0) };
    let low = (100.0 * steps * low).floor() / steps;
    let high = (100.0 * steps * high).ceil() / steps;
    let value = match fine && (0.01..=0.99).contains(&value) {
        true => format!("{:.1}%", 100.0 * value),
        false => percent(value),
    };
    format!("{value} ({low:.decimals$}–{high:.decimals$}%)")
}

/// A mean, with decimals only if it is small.
pub fn amount(number: f64) -> String {
    match number.abs() {
        ..0.0005 => "0".into(),
        ..0.0995 => format!("{number:.3}").trim_end_matches('0').into(),
        ..100.0 => format!("{number:.1}").trim_end_matches(".0").into(),
        _ => format!(
            "{}{}",
            if number < 0.0 { "-" } else { "" },
            grouped(number.abs().round() as u64)
        ),
    }
}

/// A mean and, where there is doubt that can be measured, its interval: `41.5 ± 1.2`.
pub fn mean(Interval { value, high, .. }: Interval) -> String {
    match high - value {
        reach @ 0.0005..f64::INFINITY if reach >= 0.05 || value.abs() < 0.1 => {
            format!("{} ± {}", amount(value), amount(reach))
        }
        _ => amount(value),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_claims_no_more_than_was_measured() {
        assert_eq!(
            [0.0, 0.0002, 0.456, 0.9999, 1.0].map(percent),
            ["0%", "0.1%", "46%", "99.9%", "100%"]
        );
        assert_eq!(share(Interval { value: 0.7, low: 0.619, high: 0.771 }), "70% (61–78%)");
        assert_eq!(
            share(Interval { value: 0.56, low: 0.5034, high: 0.6155 }),
            "56.0% (50.3–61.6%)"
        );
        assert_eq!([10.0, -0.04, -1e-9, -1234.5].map(amount), ["10", "-0.04", "0", "-1,235"]);
    }
}

//! Exact numbers, as they are written in trees.

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, Signed};

use crate::text::quoted;

pub(super) type Exact = Ratio<i128>;

/// The most digits above or below the line of a fraction.
const DIGITS: u32 = 36;

/// The message for a number past [`DIGITS`].
pub(super) fn too_long(what: &str) -> String {
    format!("as an exact fraction, {what} goes past the limit of {DIGITS} digits")
}

fn within_limit(number: Exact) -> Option<Exact> {
    let limit = 10u128.pow(DIGITS);
    (number.numer().unsigned_abs() < limit && number.denom().unsigned_abs() < limit)
        .then_some(number)
}

pub(super) fn add(a: Exact, b: Exact) -> Option<Exact> {
    within_limit(match (a.is_integer(), b.is_integer()) {
        (true, true) => Exact::from_integer(a.numer().checked_add(b.numer())?),
        _ => a.checked_add(&b)?,
    })
}

/// Reads `3`, `-0.25`, `.5`, `1e-3` or `2/7`, or says what is wrong.
pub(super) fn parse(word: &str) -> Result<Exact, String> {
    let plain = word.replace(['\u{2212}', '\u{2013}'], "-");
    let read = |text| match Decimal::split(text) {
        Some(decimal) => decimal.value().ok_or_else(|| too_long(&quoted(word))),
        None => Err(format!("{} is not a number, such as 3, -0.25 or 2/7", quoted(word))),
    };
    let Some((above, below)) = plain.split_once('/') else { return read(&plain) };
    let (above, below) = (read(above)?, read(below)?);
    if *below.numer() == 0 {
        return Err(format!("{} divides by zero", quoted(word)));
    }
    above.checked_div(&below).and_then(within_limit).ok_or_else(|| too_long(&quoted(word)))
}

/// The parts of a well-formed decimal number.
struct Decimal<'t> {
    negative: bool,
    whole: &'t str,
    fraction: &'t str,
    exponent: &'t str,
}

impl<'t> Decimal<'t> {
    fn split(text: &'t str) -> Option<Self> {
        let unsigned = |text: &'t str| text.strip_prefix(['+', '-']).unwrap_or(text);
        let (digits, exponent) =
            unsigned(text).split_once(['e', 'E']).unwrap_or((unsigned(text), "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let parts = [whole, fraction, unsigned(exponent)];
        let sound = parts.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
            && whole.len() + fraction.len() > 0
            && !unsigned(exponent).is_empty();
        let (negative, fraction) = (text.starts_with('-'), fraction.trim_end_matches('0'));
        sound.then_some(Decimal { negative, whole, fraction, exponent })
    }

    fn value(&self) -> Option<Exact> {
        let mut digits = self.whole.bytes().chain(self.fraction.bytes());
        let size = digits.try_fold(0i128, |sum, digit| {
            sum.checked_mul(10)?.checked_add((digit - b'0').into())
        })?;
        let signed = if self.negative { -size } else { size };
        let places = i32::try_from(self.fraction.len()).ok()?;
        let exponent = self.exponent.parse::<i32>().ok()?.checked_sub(places)?;
        let power = 10i128.checked_pow(exponent.unsigned_abs())?;
        within_limit(match exponent {
            0.. => Exact::from_integer(signed.checked_mul(power)?),
            _ => Exact::new(signed, power),
        })
    }
}

/// The number in decimals, if they come to an end.
pub(super) fn decimal_text(number: Exact) -> Option<String> {
    let (size, below) = (number.numer().unsigned_abs(), number.denom().unsigned_abs());
    let mut odd = below >> below.trailing_zeros();
    while odd.is_multiple_of(5) {
        odd /= 5;
    }
    if odd != 1 {
        return None;
    }
    let sign = if number.is_negative() { "-" } else { "" };
    let (mut text, mut rest) = (format!("{sign}{}", size / below), size % below);
    if rest > 0 {
        text.push('.');
    }
    while rest > 0 {
        rest = rest.checked_mul(10)?;
        text.push(char::from(b'0' + (rest / below) as u8));
        rest %= below;
    }
    Some(text)
}

/// The nearest `f64` or, for a long fraction without decimals, one next to it.
pub(super) fn approximate(number: Exact) -> f64 {
    let (above, below) = number.into_raw();
    let long = above.unsigned_abs().max(below.unsigned_abs()) > 1 << f64::MANTISSA_DIGITS;
    let by_text = || decimal_text(number)?.parse().ok();
    long.then(by_text).flatten().unwrap_or(above as f64 / below as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_exactly() {
        for (word, above, below) in [
            ("+3", 3, 1),
            ("\u{2212}0.125", -1, 8),
            (".80", 4, 5),
            ("5.", 5, 1),
            ("1.5E+2", 150, 1),
            ("25e-3", 1, 40),
            ("-6/4", -3, 2),
            ("1/-3", -1, 3),
            ("1.0000000000000000000000000000000000000000000000", 1, 1),
        ] {
            assert_eq!(parse(word), Ok(Exact::new(above, below)), "{word}");
        }
        for word in ["", "-", ".", "1e", "e1", "--1", "1/2/3", "1.2.3", "nan", "inf", "0x10", "1/"]
        {
            assert!(parse(word).unwrap_err().contains("not a number"), "{word}");
        }
        for word in ["1e36", "1e-36", "1e99999999999", "1e30/1e-30", &"9".repeat(50)] {
            assert!(parse(word).unwrap_err().contains("36 digits"), "{word}");
        }
        assert!(parse("1/0").unwrap_err().contains("zero"));
    }

    #[test]
    fn decimals_come_back_as_written() {
        for word in ["0", "-0.125", "12", "0.30000000000000004", "-123456.78901234567"] {
            let number = parse(word).unwrap();
            assert_eq!(decimal_text(number).as_deref(), Some(word));
            assert_eq!(Ok(approximate(number)), word.parse());
        }
        assert_eq!(decimal_text(Exact::new(1, 3)), None);
    }
}

//! Changes to rules that the checker still accepts. Few changes to single bytes are.

use std::sync::LazyLock;

use plyground_core::Rng;
use plyground_lang::{Source, check};

use crate::games::BUNDLED;

const TRIES: usize = 40;
const NUMBERS: [&str; 12] =
    ["0", "1", "2", "3", "7", "8", "9", "26", "63", "64", "65", "9223372036854775807"];

static KNOWN: LazyLock<String> =
    LazyLock::new(|| BUNDLED.iter().map(|(_, text)| without_comments(text)).collect());

/// The rules with other words or lines, taken from themselves or from the bundled games.
pub fn reword(data: &[u8], seed: u64) -> Option<String> {
    let (text, mut rng) = (without_comments(str::from_utf8(data).ok()?), Rng::new(seed));
    let accepted = |new: &String| *new != text && check(&Source::new("", new), &[]).is_ok();
    (0..TRIES).filter_map(|_| change(&text, &mut rng)).find(accepted)
}

fn without_comments(text: &str) -> String {
    let code = text.lines().filter_map(|line| line.split('#').next());
    code.filter(|line| !line.trim().is_empty()).flat_map(|line| [line, "\n"]).collect()
}

fn change(text: &str, rng: &mut Rng) -> Option<String> {
    let mut below = |count: usize| rng.below(count.max(1) as u64) as usize;
    let donor = if below(2) == 0 { text } else { &KNOWN };
    let cut = if below(4) == 0 { lines } else { words };
    let (mut parts, spare) = (cut(text), cut(donor));
    let (at, from) = (below(parts.len()), below(spare.len()));
    let is_number = parts.get(at)?.starts_with(|c: char| c.is_ascii_digit());
    let (removed, added) = match below(4) {
        _ if is_number && below(2) == 0 => (1, &NUMBERS[below(NUMBERS.len())..][..1]),
        0 => (below(6), spare.get(from..from + below(6))?),
        1 => (0, spare.get(from..from + 1 + below(4))?),
        _ => (1, spare.get(from..=from)?),
    };
    parts.splice(at..parts.len().min(at + removed), added.iter().copied());
    Some(parts.concat())
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Names, numbers and single signs, each with the spaces after it.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let name = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let rest = text[name.max(first.len_utf8())..].trim_start_matches(' ');
        words.push(&text[..text.len() - rest.len()]);
        text = rest;
    }
    words
}

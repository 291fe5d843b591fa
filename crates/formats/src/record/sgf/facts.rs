//! What a record says besides its moves: options, names, the result and judgements.

use plyground_core::{Notation, Player};

use super::Kind;
use super::point::is_swap;
use super::scan::{Property, Tree};
use crate::record::{Ending, Judgement, RecordInfo, RecordedRules, Verdict};
use crate::text::quoted;

/// Our name in `AP`.
pub(super) const PROGRAM: &str = "Plyground";

/// Properties that are kept as tags.
pub(super) const TAGS: [(&str, &str); 17] = [
    ("EV", "Event"),
    ("PC", "Site"),
    ("DT", "Date"),
    ("RO", "Round"),
    ("GN", "GameName"),
    ("BR", "BlackRank"),
    ("WR", "WhiteRank"),
    ("BT", "BlackTeam"),
    ("WT", "WhiteTeam"),
    ("RU", "Rules"),
    ("TM", "TimeControl"),
    ("OT", "Overtime"),
    ("ON", "Opening"),
    ("AN", "Annotator"),
    ("SO", "Source"),
    ("CP", "Copyright"),
    ("GC", "GameComment"),
];

/// The tag for a comment that comes before the first move.
pub(super) const COMMENT: &str = "Comment";

/// Each with its property and value.
pub(super) const JUDGEMENTS: [(Judgement, &str, &str); 6] = [
    (Judgement::Brilliant, "TE", "2"),
    (Judgement::Good, "TE", "1"),
    (Judgement::Blunder, "BM", "2"),
    (Judgement::Mistake, "BM", "1"),
    (Judgement::Interesting, "IT", ""),
    (Judgement::Dubious, "DO", ""),
];

/// Options that are on if `RU` has one of some words. The first word is the one that we write.
pub(super) const RULES: [(Notation, &str, &[&str]); 2] = [
    (Notation::Gomoku, "exact", &["Standard", "exact", "1"]),
    (Notation::Hex, "swap", &["swap", "swap-pieces"]),
];

pub(super) fn judgement(property: &Property) -> Option<Judgement> {
    let mut named = JUDGEMENTS.iter().filter(|(_, name, _)| *name == property.name);
    let exact = named.clone().find(|(_, _, value)| *value == property.value());
    exact.or(named.next_back()).map(|(judgement, ..)| *judgement)
}

/// The facts, with Black as the first player.
pub(super) fn read(
    tree: &Tree,
    kind: &Kind,
    (width, height): (u8, u8),
    notes: &mut Vec<String>,
) -> RecordInfo {
    let mut rules = RecordedRules::named(kind.name);
    let mut option = |name: &str, value: String| rules.options.push((name.into(), value));
    if width != height {
        option("width", width.to_string());
        option("height", height.to_string());
    } else if kind.notation != Notation::Othello || width != kind.size {
        option("size", width.to_string());
    }
    if kind.notation == Notation::Go {
        option("komi", komi(tree, notes).to_string());
    }
    let swaps = |it: &Property| matches!(it.name.as_str(), "B" | "W") && is_swap(it.value());
    let named = tree.text("RU").unwrap_or_default();
    for (_, name, words) in RULES.iter().filter(|(notation, ..)| *notation == kind.notation) {
        if words.iter().any(|word| word.eq_ignore_ascii_case(named))
            || (*name == "swap" && tree.properties.iter().any(swaps))
        {
            option(name, "true".into());
        }
    }

    let tag = |&(property, tag): &(&str, &str)| {
        let value = tree.text(property)?;
        Some((
            tag.into(),
            match property {
                "DT" => date(value),
                "GC" => value.into(),
                _ => one_line(value),
            },
        ))
    };
    let result = tree.text("RE").unwrap_or("?");
    let verdict = verdict(result);
    if verdict.is_none() && !["?", "void", "unknown"].contains(&result.to_lowercase().as_str()) {
        notes.push(format!("the result {} is not understood, and is left out", quoted(result)));
    }
    RecordInfo {
        rules,
        players: ["PB", "PW"].map(|name| one_line(tree.text(name).unwrap_or_default())),
        verdict,
        tags: TAGS.iter().filter_map(tag).collect(),
        ..RecordInfo::default()
    }
}

pub(super) fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() && c.is_control(), " ")
}

pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

fn komi(tree: &Tree, notes: &mut Vec<String>) -> f64 {
    let Some(text) = tree.text("KM") else { return 0.0 };
    let Some(given) = number(text) else {
        notes.push(format!("the komi {} is no number, and is taken as 0", quoted(text)));
        return 0.0;
    };
    let program = tree.text("AP").unwrap_or_default();
    if program.starts_with(PROGRAM) {
        return given;
    }
    // Some servers count in hundredths, and Chinese records in stones, which are two points each.
    let hundredths = given.abs() > 361.0 || (given.abs() >= 50.0 && program.starts_with("fox"));
    let mut komi = if hundredths { given / 100.0 } else { given };
    if (2.0..5.0).contains(&komi) && (komi * 2.0).fract() == 0.5 {
        komi *= 2.0;
    } else if komi.fract() != 0.0 {
        // The half between two whole numbers names the same winner as any other fraction.
        komi = komi.floor() + 0.5;
    }
    if komi != given {
        notes.push(format!("the komi {} is taken as {komi}", quoted(text)));
    }
    komi
}

/// `2010-05-31` as PGN has it. Anything else, such as a list of days, stays as it is.
fn date(text: &str) -> String {
    let parts: Vec<_> = text.split('-').collect();
    let fits = |(part, digits): (&&str, usize)| {
        part.len() == digits && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    if parts.len() > 3 || !parts.iter().zip([4, 2, 2]).all(fits) {
        return one_line(text);
    }
    [&parts[..], &["??"; 2]].concat()[..3].join(".")
}

/// A PGN date as SGF has it, which is empty if the year is unknown.
pub(super) fn date_text(date: &str) -> String {
    if !date.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '?')) {
        return date.into();
    }
    date.split('.').take_while(|part| !part.contains('?')).collect::<Vec<_>>().join("-")
}

fn verdict(text: &str) -> Option<Verdict> {
    let text = text.to_lowercase();
    let (side, how) = text.split_once('+').unwrap_or((&text, ""));
    let winner = match side.trim() {
        "0" | "draw" | "jigo" | "d" => return Some(Verdict::new(None, Ending::Normal)),
        "b" | "black" => Player::First,
        "w" | "white" => Player::Second,
        _ => return None,
    };
    let ending = match how.trim().chars().next() {
        Some('r') => Ending::Resignation,
        Some('t') => Ending::Time,
        Some('f') => Ending::Forfeit,
        _ => Ending::Normal,
    };
    let margin = number(how).filter(|margin| *margin > 0.0);
    Some(Verdict { winner: Some(winner), margin, ending })
}

/// What follows `B+` or `W+`.
pub(super) fn ending_text(verdict: Verdict) -> String {
    match verdict.ending {
        Ending::Normal => verdict.margin.map_or(String::new(), |margin| margin.to_string()),
        Ending::Resignation => "R".into(),
        Ending::Time => "T".into(),
        _ => "F".into(),
    }
}

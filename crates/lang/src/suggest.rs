//! Wording that several kinds of message share.

pub(crate) const NO_PRINTING: &str =
    "rules can't print; keep the value in a `var` outside all blocks, and `play` shows it";

pub(crate) const COMMAND: &str = "type commands in the terminal, not in the rule file";

/// The candidate that `name` is most likely a slip for. Earlier candidates win ties.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST: usize = 80;
    const MOST: usize = 1000;
    let lower = name.to_lowercase();
    let allowed = match name.chars().count() {
        0..=2 => 0,
        3..=5 => 1,
        6..=9 => 2,
        _ => 3,
    };
    let alike = |other: &&str| {
        *other != name && other.len() <= LONGEST && other.len().abs_diff(name.len()) <= 2 * allowed
    };
    (candidates.into_iter().take(MOST).filter(alike))
        .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}

/// "did you mean ...?" if a candidate is near, or else `otherwise`.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    nearest(name, candidates).map_or(otherwise.into(), |near| format!("did you mean `{near}`?"))
}

/// "`a`, `b` or `c`", with `last` as the final joint.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>, last: &str) -> String {
    let names: Vec<_> = names.into_iter().take(50).map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((end, others)) if !others.is_empty() => format!("{} {last} {end}", others.join(", ")),
        _ => names.concat(),
    }
}

/// "no values", "1 value", "2 values".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

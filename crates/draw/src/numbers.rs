//! Counts as people read them.

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    let digits = count.to_string().into_bytes();
    let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count and its noun: `1 game`, `2,000 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

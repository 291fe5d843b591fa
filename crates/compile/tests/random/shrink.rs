//! Rule text that knows its parts, so that a failing file can be made small.
//!
//! A part is written `‹`, a letter for its sort, its text, and `›`.

const OPEN: char = '‹';
const CLOSE: char = '›';

/// The sort of statements and declarations.
pub const LINES: char = 'l';

pub fn mark(sort: char, text: impl AsRef<str>) -> String {
    format!("{OPEN}{sort}{}{CLOSE}", text.as_ref())
}

/// The text without its marks.
pub fn plain(marked: &str) -> String {
    let mut pieces = marked.split(OPEN);
    let start = pieces.next().unwrap_or_default();
    pieces.fold(start.to_owned(), |text, piece| text + &piece[1..]).replace(CLOSE, "")
}

/// The sort, start and end of each part, outer ones first.
fn parts(marked: &str) -> Vec<(char, usize, usize)> {
    let (mut parts, mut open) = (Vec::new(), Vec::new());
    for (at, letter) in marked.char_indices() {
        if letter == OPEN {
            open.push(parts.len());
            parts.push((char::from(marked.as_bytes()[at + OPEN.len_utf8()]), at, at));
        } else if letter == CLOSE {
            parts[open.pop().expect("marks are paired")].2 = at + CLOSE.len_utf8();
        }
    }
    parts
}

fn simplest(sort: char) -> &'static [&'static str] {
    match sort {
        LINES => &[""],
        'i' => &["1", "0"],
        'b' => &["true", "false"],
        'c' => &["a1"],
        's' => &["all", "[]", "mine", "empty"],
        'd' => &["north"],
        'D' => &["[north]"],
        'k' => &["man"],
        'p' => &["me"],
        _ => &[],
    }
}

/// Replaces parts by simpler ones for as long as the file still `fails`, within that many tries.
pub fn shrink(marked: &str, mut tries: usize, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut best = marked.to_owned();
    loop {
        let before = best.len();
        // Whole lines go first, from the end, since later ones use the names of earlier ones.
        for only_lines in [true, false] {
            let mut done = 0;
            loop {
                let mut all = parts(&best);
                if only_lines {
                    all.retain(|part| part.0 == LINES);
                    all.sort_by_key(|part| std::cmp::Reverse(part.2));
                }
                let Some(&(sort, start, end)) = all.get(done) else { break };
                let within = all.iter().filter(|p| p.0 == sort && p.1 > start && p.2 < end);
                let within = within.take(if only_lines { 0 } else { 4 }).map(|p| &best[p.1..p.2]);
                let smaller = (simplest(sort).iter().copied().chain(within))
                    .map(|part| format!("{}{part}{}", &best[..start], &best[end..]))
                    .find(|text| {
                        tries = tries.saturating_sub(1);
                        tries > 0 && fails(&plain(text))
                    });
                match smaller {
                    Some(smaller) => best = smaller,
                    None => done += 1,
                }
            }
        }
        if best.len() == before {
            return plain(&best);
        }
    }
}

//! The dialect's built-ins in the rule language. None may fault: it has no place in the script.

use std::collections::HashMap;

use crate::Span;
use crate::classic::origin::Line;

pub(super) struct Helper {
    pub name: &'static str,
    /// The helpers that it uses, which come later in [`HELPERS`].
    needs: &'static [&'static str],
    text: &'static str,
}

const fn helper(name: &'static str, needs: &'static [&'static str], text: &'static str) -> Helper {
    Helper { name, needs, text }
}

/// What stands for the supplied `win` in [`HELPERS`]; no script can clash with it.
pub(super) const WIN: &str = "$win";

/// In the texts, `W` and `H` with a `$` are the board's last x and y, and `$K` its last diagonal.
pub(super) const HELPERS: &[Helper] = &[
    helper(
        WIN,
        &["stones"],
        "# Supplied by Plyground: the colour with $N in a line, or 0.
        def $win = if has_line(stones(1), $N) then 1 else if has_line(stones(2), $N) then 2 else 0",
    ),
    helper("cellEmpty", &["cell_at"], "def cellEmpty(x: int, y: int) = any(cell_at(x, y) & empty)"),
    helper(
        "getCell",
        &["cell_at", "stones"],
        "def getCell(x: int, y: int) {
            let place = cell_at(x, y)
            return if any(place & stones(1)) then 1 else if any(place & stones(2)) then 2 else 0
        }",
    ),
    helper(
        "setCell",
        &["cell_at"],
        "def setCell(x: int, y: int, c: int) {
            if c == 0 { remove(cell_at(x, y)) }
            if c == 1 { put(stone, cell_at(x, y), First) }
            if c == 2 { put(stone, cell_at(x, y), Second) }
        }",
    ),
    helper(
        "getScore",
        &["mover"],
        "def getScore(p: int) = if p == mover then my.score else if p == 3 - mover then their.score else 0",
    ),
    helper(
        "setScore",
        &["mover"],
        "def setScore(p: int, value: int) {
            if p == mover { my.score = value }
            if p == 3 - mover { their.score = value }
        }",
    ),
    helper(
        "VNum",
        &["stones", "column_at"],
        "def VNum(c: int, x: int) = count(stones(c) & column_at(x))",
    ),
    helper(
        "HNum",
        &["stones", "row_at"],
        "def HNum(c: int, y: int) = count(stones(c) & row_at(y))",
    ),
    helper(
        "DRNum",
        &["stones", "down_right"],
        "def DRNum(c: int, k: int) = count(stones(c) & down_right(k))",
    ),
    helper(
        "DLNum",
        &["stones", "down_left"],
        "def DLNum(c: int, k: int) = count(stones(c) & down_left(k))",
    ),
    helper(
        "VMaxCNum",
        &["longest_run", "stones", "column_at"],
        "def VMaxCNum(c: int, x: int) = longest_run(stones(c) & column_at(x), north)",
    ),
    helper(
        "HMaxCNum",
        &["longest_run", "stones", "row_at"],
        "def HMaxCNum(c: int, y: int) = longest_run(stones(c) & row_at(y), east)",
    ),
    helper(
        "DRMaxCNum",
        &["longest_run", "stones", "down_right"],
        "def DRMaxCNum(c: int, k: int) = longest_run(stones(c) & down_right(k), dir(1, 1))",
    ),
    helper(
        "DLMaxCNum",
        &["longest_run", "stones", "down_left"],
        "def DLMaxCNum(c: int, k: int) = longest_run(stones(c) & down_left(k), dir(-1, 1))",
    ),
    helper(
        "longest_run",
        &[],
        "def longest_run(line: cells, way: dir) {
            var rest = line
            var length = 0
            while any(rest) {
                rest &= shift(rest, way)
                length += 1
            }
            return length
        }",
    ),
    helper(
        "down_right",
        &["cell_at"],
        "def down_right(k: int) {
            if k not in 0..$K { return [] }
            let top = cell_at(max(k - $H, 0), max($H - k, 0))
            return top | run(top, dir(1, 1), all)
        }",
    ),
    helper(
        "down_left",
        &["cell_at"],
        "def down_left(k: int) {
            if k not in 0..$K { return [] }
            let top = cell_at(min($K - k, $W), max($H - k, 0))
            return top | run(top, dir(-1, 1), all)
        }",
    ),
    helper("column_at", &[], "def column_at(x: int) = if x in 0..$W then column(x + 1) else []"),
    helper("row_at", &[], "def row_at(y: int) = if y in 0..$H then row(y + 1) else []"),
    helper(
        "cell_at",
        &[],
        "def cell_at(x: int, y: int) = if x in 0..$W and y in 0..$H then [cell(x + 1, y + 1)] else []",
    ),
    helper(
        "stones",
        &["mover"],
        "def stones(c: int) {
            if c == mover { return mine }
            if c == 3 - mover { return theirs }
            return if c == 0 then empty else []
        }",
    ),
    helper("mover", &[], "def mover = if me == First then 1 else 2"),
];

/// The helpers in `used`, and those that they need. Each is placed at its first use.
pub(super) fn definitions(mut used: HashMap<&str, Span>, size: (i32, i32), win: &str) -> Vec<Line> {
    let (width, height) = size;
    let numbers = [
        ("$W", width - 1),
        ("$H", height - 1),
        ("$K", width + height - 2),
        ("$N", width.min(height)),
    ];
    let mut lines = Vec::new();
    for helper in HELPERS {
        let Some(&span) = used.get(helper.name) else { continue };
        for name in helper.needs {
            used.entry(name).or_insert(span);
        }
        let fill = |text: String, (key, value): &(&str, i32)| text.replace(key, &value.to_string());
        let text = numbers.iter().fold(helper.text.replace(WIN, win), fill);
        lines.push(Line::default());
        lines.extend(text.lines().map(|line| Line::new(line.trim(), span)));
    }
    lines
}

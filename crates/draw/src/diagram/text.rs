//! A diagram as lines of text.

use unicode_width::UnicodeWidthStr;

use super::{Diagram, DiagramNode, Key, NodeStyle};
use crate::printable;

/// Deeper nodes give their depth as a number, so that a long chain doesn't take a square of text.
const MOST_INDENTS: usize = 24;
/// The width that prose is wrapped to.
const LINE: usize = 79;

pub(super) fn draw(diagram: &Diagram) -> String {
    let mut lines = vec![diagram.title.clone(), String::new()];
    // Each node still to draw, and whether it is its parent's last child.
    let mut waiting = Vec::from_iter(diagram.nodes.first().map(|_| (0, true)));
    let mut rails = Vec::new();
    while let Some((index, last)) = waiting.pop() {
        let (node, depth) = (&diagram.nodes[index], diagram.depths[index]);
        rails.truncate(depth.saturating_sub(1));
        let mut line: String = rails.iter().take(MOST_INDENTS).copied().collect();
        if rails.len() > MOST_INDENTS {
            line += &format!("{depth}: ");
        }
        if depth > 0 {
            line += if last { "└" } else { "├" };
            line += if node.style == NodeStyle::Pruned { "╌╌ " } else { "── " };
            rails.push(if last { "    " } else { "│   " });
        }
        lines.push(line + &node_text(node));
        let children = diagram.children[index].iter().rev().enumerate();
        waiting.extend(children.map(|(from_end, &child)| (child, from_end == 0)));
    }

    let entries = diagram.legend().into_iter().filter_map(|(key, meaning)| {
        let sign = match key {
            Key::Mover(mover) => ["[ ]", "( )"][mover.index()],
            Key::Style(NodeStyle::Bound) => "≥ ≤",
            Key::Style(NodeStyle::Pruned) => "╌╌",
            Key::Style(_) => return None,
            Key::Best => "*",
            Key::Window => "α, β",
        };
        Some(format!("{sign} {meaning}  "))
    });
    lines.extend([String::new(), wrapped("", entries), String::new()]);
    for (mark, note) in &diagram.notes {
        lines.push(wrapped(&format!("{mark:<3} "), note.split(' ')));
    }
    lines.extend(diagram.notes.first().map(|_| String::new()));
    lines.extend(diagram.summary.lines().map(|line| wrapped("", line.split(' '))));
    printable(&(lines.join("\n") + "\n"))
}

fn node_text(node: &DiagramNode) -> String {
    let [open, close] = [['[', ']'], ['(', ')']][node.mover.index()];
    let value = if node.value.is_empty() { " " } else { &node.value };
    let name = if node.name.is_empty() { String::new() } else { format!("“{}”", node.name) };
    let best = if node.best { "*" } else { "" };
    let joined = |parts: &[&str], gap| {
        parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(gap)
    };
    let main = joined(&[&node.label, &format!("{open}{value}{close}"), &name, best], " ");
    let mark = if node.mark.is_empty() { String::new() } else { format!("cut-off {}", node.mark) };
    let pruned = if node.style == NodeStyle::Pruned { "pruned" } else { "" };
    joined(&[&main, &node.window.join(", "), &mark, pruned], "   ")
}

/// Words after a lead, in lines that hang below its end.
fn wrapped(lead: &str, words: impl Iterator<Item = impl AsRef<str>>) -> String {
    let (mut text, mut used) = (lead.to_owned(), lead.width());
    for word in words {
        let word = word.as_ref();
        if used > lead.width() && used + word.trim_end().width() > LINE {
            text = format!("{}\n{}", text.trim_end(), " ".repeat(lead.width()));
            used = lead.width();
        }
        text = text + word + " ";
        used += word.width() + 1;
    }
    text.trim_end().into()
}

//! A diagram in the language of Graphviz.

use super::{BEST, CUT, Diagram, DiagramNode, Key, NodeStyle, PRUNED};
use crate::printable;
use crate::sheet::{Font, INK};

pub(super) fn draw(diagram: &Diagram) -> String {
    let mut lines = vec![
        "digraph tree {".into(),
        "  graph [ordering=out, nodesep=0.2, ranksep=0.35, pad=0.2];".into(),
        r#"  graph [fontname="DejaVu Sans", fontsize=11, labeljust=l, labelloc=b];"#.into(),
        r#"  node [fontname="DejaVu Sans", fontsize=12, width=0.45, margin=0.02];"#.into(),
        r#"  edge [fontname="DejaVu Sans", fontsize=11, arrowhead=none];"#.into(),
        format!("  label = {};", caption(diagram)),
    ];
    for (index, node) in diagram.nodes.iter().enumerate() {
        let (shape, fill) = (["square", "circle"][node.mover.index()], node.style.fill());
        let (value, look) = (escaped(&node.value), look(node, "filled"));
        let tooltip = escaped(&node.window.join(", "));
        lines.push(format!(
            r#"  n{index} [shape={shape}, label="{value}", tooltip="{tooltip}", fillcolor="{fill}", {look}];"#
        ));
    }
    // Graphviz makes room for the labels of edges, but not for those beside nodes.
    if let Some(root) = diagram.nodes.first().filter(|root| !root.name.is_empty()) {
        lines.push(format!(r#"  n0 [xlabel="{}"];"#, label(root, "")));
    }
    for (parent, children) in diagram.children.iter().enumerate() {
        let first_pruned =
            children.iter().find(|&&child| diagram.nodes[child].style == NodeStyle::Pruned);
        for child in children {
            let node = &diagram.nodes[*child];
            let mark = if first_pruned == Some(child) { &diagram.nodes[parent].mark } else { "" };
            let (label, mut look) = (label(node, mark), look(node, "solid"));
            if !mark.is_empty() {
                look += &format!(r#", fontcolor="{CUT}""#);
            }
            lines.push(format!(r#"  n{parent} -> n{child} [label="{label}", {look}];"#));
        }
    }
    lines.join("\n") + "\n}\n"
}

fn label(node: &DiagramNode, mark: &str) -> String {
    let name = if node.name.is_empty() { String::new() } else { format!("“{}”", node.name) };
    let texts = [mark, &node.label, &name].map(|text| Font::BODY.wrap(text, 130.0, 3));
    texts.iter().flatten().map(|line| left_aligned(line)).collect()
}

/// The attributes that a node shares with the edge to it.
fn look(node: &DiagramNode, usual_style: &str) -> String {
    match node.style {
        NodeStyle::Pruned => format!(r#"style=dashed, color="{PRUNED}", fontcolor="{PRUNED}""#),
        _ if node.best => format!(r#"style={usual_style}, color="{BEST}", penwidth=3"#),
        _ => format!(r#"style={usual_style}, color="{INK}""#),
    }
}

/// One string for each line, since Graphviz limits the length of a string.
fn caption(diagram: &Diagram) -> String {
    let entries = diagram.legend().into_iter().filter_map(|(key, meaning)| {
        let sign = match key {
            Key::Mover(mover) => ["Square", "Circle"][mover.index()],
            Key::Style(NodeStyle::Leaf) => "Grey",
            Key::Style(NodeStyle::Bound) => "≥ or ≤",
            Key::Style(NodeStyle::Pruned) => "Dashed",
            Key::Best => "Thick",
            Key::Style(_) | Key::Window => return None,
        };
        Some(format!("{sign}: {meaning}."))
    });
    let legend = entries.collect::<Vec<_>>().join(" ");
    let opening = [&*diagram.title].into_iter().chain(diagram.summary.lines()).chain([&*legend]);
    let notes = diagram.notes.iter().map(|(mark, note)| format!("{mark}  {note}"));
    let texts = opening.map(String::from).chain(notes);
    let lines = texts.flat_map(|text| Font::BODY.wrap(&text, 720.0, usize::MAX));
    let strings = lines.map(|line| format!("\n    + \"{}\"", left_aligned(&line)));
    format!("\"\\n\"{}", strings.collect::<String>())
}

fn left_aligned(line: &str) -> String {
    format!(" {}\\l", escaped(line))
}

/// Graphviz reads HTML entities even in plain strings.
fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

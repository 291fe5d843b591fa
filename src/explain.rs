//! From the trace of a search to its picture.

use plyground_draw::{Diagram, DiagramNode, NodeStyle};

use crate::{Bound, Cutoff, Pruning, Trace, TraceNode};

/// More skipped moves than this are drawn as one branch, unless the trace has their subtrees.
const MOST_STUBS: usize = 3;

/// The tree that a trace searched, to be drawn as text, DOT or SVG.
///
/// ```
/// use std::sync::atomic::AtomicBool;
///
/// use plyground::{Line, Trace, TraceSettings, load_tree, trace_diagram};
///
/// let game = load_tree("[[3, 5], [2, 9]]")?;
/// let trace = Trace::new(&Line::new(&game), TraceSettings::default(), &AtomicBool::new(false))?;
/// assert_eq!((trace.number(trace.value()), trace.visited), (3.0, 6));
/// assert!(trace.reason(&trace.cutoffs[0]).starts_with("Alpha cut-off after “b”"));
/// assert!(trace_diagram(&trace).svg().starts_with("<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn trace_diagram(trace: &Trace) -> Diagram {
    let mut diagram = Diagram::default();
    diagram.title = trace.info.title.clone();
    diagram.summary = trace.summary();
    diagram.players = trace.info.players.clone();
    let first = &trace.info.players[0];
    diagram.leaf_meaning = match trace.estimates {
        0 => format!("payoff for {first}"),
        all if all == trace.leaves => format!("estimate for {first}"),
        _ => format!("estimate, or how the game ends, for {first}"),
    };
    let notes = trace.cutoffs.iter().enumerate();
    diagram.notes =
        notes.map(|(index, cutoff)| (mark(trace, index), trace.reason(cutoff))).collect();

    let mut best = vec![false; trace.nodes.len()];
    trace.best_line().into_iter().chain([0]).for_each(|node| best[node] = true);
    // Each node still to draw, and the number of its parent in the diagram.
    let mut waiting = vec![(0, None)];
    let mut bundles = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = &trace.nodes[index];
        let number = diagram.add(parent, figure(trace, node, best[index]));
        let cutoff = node.cutoff.map(|index| &trace.cutoffs[index]);
        let bundled = cutoff.filter(|cutoff| !trace.unfolded && cutoff.skipped > MOST_STUBS);
        bundles.extend(bundled.map(|cutoff| (number, bundle(trace, cutoff))));
        let shown = |&&child: &&usize| bundled.is_none() || !trace.nodes[child].pruned;
        waiting
            .extend(node.children.iter().rev().filter(shown).map(|&child| (child, Some(number))));
    }
    for (parent, bundle) in bundles {
        diagram.add(Some(parent), bundle);
    }
    diagram
}

/// The number is a subscript, so that it isn't taken for the value of alpha or beta.
fn mark(trace: &Trace, cutoff: usize) -> String {
    let lowered = |digit: char| char::from_u32(u32::from('₀') + digit.to_digit(10)?);
    let number: String = (cutoff + 1).to_string().chars().filter_map(lowered).collect();
    format!("{}{number}", trace.cutoffs[cutoff].letter())
}

fn figure(trace: &Trace, node: &TraceNode, best: bool) -> DiagramNode {
    let (style, sign) = match node.bound {
        _ if node.pruned => (NodeStyle::Pruned, ""),
        _ if node.leaf => (NodeStyle::Leaf, ""),
        Bound::Exact => (NodeStyle::Exact, ""),
        Bound::AtLeast => (NodeStyle::Bound, "≥"),
        Bound::AtMost => (NodeStyle::Bound, "≤"),
    };
    let mut figure = DiagramNode::new(node.mover, style);
    figure.label = node.label.clone();
    figure.name = node.name.clone().filter(|name| *name != node.label).unwrap_or_default();
    figure.value =
        node.value.map_or(String::new(), |value| sign.to_owned() + &trace.value_text(value));
    figure.mark = node.cutoff.map_or(String::new(), |cutoff| mark(trace, cutoff));
    figure.best = best;
    if !node.pruned && !node.leaf && trace.settings.pruning != Pruning::Off {
        figure.window = trace.window_texts(node.window).into();
    }
    figure
}

/// One branch for all the moves that a cut-off skips.
fn bundle(trace: &Trace, cutoff: &Cutoff) -> DiagramNode {
    let one = trace.nodes[cutoff.node].children.last().map_or(cutoff.node, |&child| child);
    let mut figure = DiagramNode::new(trace.nodes[one].mover, NodeStyle::Pruned);
    figure.label = format!("{}{} more", cutoff.skipped, if cutoff.uncounted { "+" } else { "" });
    figure.value = "…".into();
    figure
}

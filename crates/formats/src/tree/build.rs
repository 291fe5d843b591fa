//! Putting a tree together from its nodes, in the order in which they are written.

use std::collections::HashMap;

use plyground_core::{Info, Player, limits};

use super::number::Exact;
use super::scale::Scale;
use super::{Node, Span, TreeGame};

#[derive(Default)]
pub(super) struct Builder {
    /// Until the end, the payoff of a leaf is an index into `payoffs`.
    nodes: Vec<Node>,
    /// For each node but the root.
    parents: Vec<u32>,
    labels: String,
    /// The first player's payoffs, each once.
    payoffs: Vec<Exact>,
    indices: HashMap<(i128, i128), usize>,
}

/// The move that leads to a node.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub parent: u32,
    pub label: Span,
}

/// A label on one line, with single spaces.
pub(super) fn tidy(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The message for a node with more than [`limits::ACTIONS_PER_POSITION`] children.
pub(super) fn too_wide() -> String {
    format!("this node has more moves than the limit of {}", limits::ACTIONS_PER_POSITION)
}

impl Builder {
    pub fn label(&mut self, text: &str) -> Span {
        let start = self.labels.len();
        match text.contains(char::is_whitespace) {
            true => self.labels += &tidy(text),
            false => self.labels += text,
        }
        Span { start: start as u32, length: (self.labels.len() - start) as u32 }
    }

    /// Whose turn it is after `branch`, if the players take turns.
    pub fn next_mover(&self, branch: Option<Branch>) -> Player {
        branch.map_or(Player::First, |branch| self.nodes[branch.parent as usize].mover.opponent())
    }

    pub fn child_count(&self, node: u32) -> usize {
        self.nodes[node as usize].children.length as usize
    }

    /// Adds a node that is to get children. Only the first node has no branch.
    pub fn decision(&mut self, branch: Option<Branch>, name: Span, mover: Player) -> u32 {
        if let Some(Branch { parent, .. }) = branch {
            self.parents.push(parent);
            self.nodes[parent as usize].children.length += 1;
        }
        let (label, children) =
            (branch.map(|branch| branch.label).unwrap_or_default(), Span::default());
        self.nodes.push(Node { payoff: 0, children, name, label, numbered: false, mover });
        self.nodes.len() as u32 - 1
    }

    pub fn leaf(&mut self, branch: Option<Branch>, name: Span, payoff: Exact) {
        let node = self.decision(branch, name, self.next_mover(branch));
        let index = *self.indices.entry(payoff.into_raw()).or_insert_with(|| {
            self.payoffs.push(payoff);
            self.payoffs.len() - 1
        });
        self.nodes[node as usize].payoff = index as i64;
    }

    /// The game in which the players share `sum`, or `None` if its numbers are too long.
    pub fn finish(self, info: Info, sum: Exact, decimals: bool) -> Option<TreeGame> {
        let Builder { mut nodes, parents, labels, payoffs, .. } = self;
        let (scale, counted) = Scale::new(&payoffs, sum, decimals)?;
        // Each span begins at its end, and grows backwards as its children are filled in.
        let mut end = 0;
        for node in &mut nodes {
            end += node.children.length;
            node.children.start = end;
            if node.children.length == 0 {
                node.payoff = counted[node.payoff as usize];
            }
        }
        let mut children = vec![0; parents.len()];
        for (index, &parent) in parents.iter().enumerate().rev() {
            let span = &mut nodes[parent as usize].children;
            span.start -= 1;
            children[span.start as usize] = index as u32 + 1;
        }
        let mut game = TreeGame { info, nodes, children, labels, scale };
        for node in 0..game.nodes.len() {
            let span = game.nodes[node].children;
            number_alike_moves(&mut game, span);
        }
        Some(game)
    }
}

/// Numbers the moves of a node that share a text. If the new texts clash too, it numbers them all.
fn number_alike_moves(game: &mut TreeGame, span: Span) {
    let unlabelled = |&child: &u32| game.node(child).label.length == 0;
    if span.length < 2 || game.children[span.range()].iter().all(unlabelled) {
        return;
    }
    for everyone in [false, true] {
        let children = &game.children[span.range()];
        let mut texts: Vec<_> =
            (0..).zip(children).map(|(at, &child)| (game.move_text(child, at), child)).collect();
        texts.sort_unstable();
        if texts.windows(2).all(|pair| pair[0].0 != pair[1].0) {
            return;
        }
        let groups = texts.chunk_by(|a, b| a.0 == b.0).filter(|group| everyone || group.len() > 1);
        for &(_, child) in groups.flatten() {
            game.nodes[child as usize].numbered = true;
        }
    }
}

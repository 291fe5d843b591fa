//! A searched tree as text, DOT or SVG.

mod dot;
mod face;
mod layout;
mod svg;
mod text;

use plyground_core::Player;

/// A tree with values at its nodes, ready to be drawn.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Diagram {
    /// The heading.
    #[doc(hidden)]
    pub title: String,
    /// A line or two under it.
    #[doc(hidden)]
    pub summary: String,
    /// The maximiser's name and the minimiser's.
    #[doc(hidden)]
    pub players: [String; 2],
    /// What the value of a leaf is, for the legend.
    #[doc(hidden)]
    pub leaf_meaning: String,
    /// What a mark beside a node stands for, for each such mark.
    #[doc(hidden)]
    pub notes: Vec<(String, String)>,
    nodes: Vec<DiagramNode>,
    children: Vec<Vec<usize>>,
    depths: Vec<usize>,
}

/// What is known of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeStyle {
    /// Its value was read off, not searched for.
    Leaf,
    /// Its value is exact.
    Exact,
    /// Its value is only a bound.
    Bound,
    /// It was never visited.
    Pruned,
}

/// A node of a [`Diagram`]. Any of its texts may be empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiagramNode {
    /// The first player's nodes are squares, and the second's circles.
    pub mover: Player,
    /// How it is drawn.
    pub style: NodeStyle,
    /// The move that leads to it.
    pub label: String,
    /// Its own name.
    pub name: String,
    /// What stands inside it.
    pub value: String,
    /// Alpha and beta.
    pub window: Vec<String>,
    /// The mark of one of [`Diagram::notes`].
    pub mark: String,
    /// Whether it is on the line of best play.
    pub best: bool,
}

impl DiagramNode {
    /// A node without texts.
    pub fn new(mover: Player, style: NodeStyle) -> DiagramNode {
        let [label, name, value, mark] = Default::default();
        DiagramNode { mover, style, label, name, value, window: Vec::new(), mark, best: false }
    }
}

/// What an entry of the legend shows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Mover(Player),
    Style(NodeStyle),
    Best,
    Window,
}

impl Diagram {
    /// More nodes than this make no picture that anyone can read.
    pub const MOST_NODES: usize = 2000;

    /// Adds a node as the last child of `parent`, and gives its number. Only the first node has no
    /// parent.
    ///
    /// # Panics
    ///
    /// If `parent` isn't the number of a node.
    #[doc(hidden)]
    pub fn add(&mut self, parent: Option<usize>, node: DiagramNode) -> usize {
        assert_eq!(parent.is_none(), self.nodes.is_empty(), "a tree has one root");
        let number = self.nodes.len();
        if let Some(parent) = parent {
            self.children[parent].push(number);
        }
        self.depths.push(parent.map_or(0, |parent| self.depths[parent] + 1));
        self.children.push(Vec::new());
        self.nodes.push(node);
        number
    }

    /// Lines for a terminal: a line for each node, and then the legend, the notes and the summary.
    pub fn text(&self) -> String {
        text::draw(self)
    }

    /// A graph for Graphviz.
    pub fn dot(&self) -> String {
        dot::draw(self)
    }

    /// An SVG document, which can be read in black and white too.
    pub fn svg(&self) -> String {
        svg::draw(self)
    }

    /// The entries of the legend that this tree needs.
    fn legend(&self) -> Vec<(Key, String)> {
        let [max, min] = &self.players;
        let entries = [
            (Key::Mover(Player::First), format!("{max} maximises")),
            (Key::Mover(Player::Second), format!("{min} minimises")),
            (Key::Style(NodeStyle::Leaf), self.leaf_meaning.clone()),
            (Key::Style(NodeStyle::Exact), "exact value".into()),
            (Key::Style(NodeStyle::Bound), "only a bound".into()),
            (Key::Style(NodeStyle::Pruned), "pruned".into()),
            (Key::Best, "best line".into()),
            (Key::Window, "bounds on arrival".into()),
        ];
        let shows = |key: Key, node: &DiagramNode| match key {
            Key::Mover(_) => true,
            Key::Style(style) => node.style == style,
            Key::Best => node.best,
            Key::Window => !node.window.is_empty(),
        };
        let needed = |(key, _): &(Key, String)| self.nodes.iter().any(|node| shows(*key, node));
        entries.into_iter().filter(needed).collect()
    }
}

/// The colours that SVG and DOT share.
const BEST: &str = "#0b5cad";
const CUT: &str = "#b3261e";
const PRUNED: &str = "#808080";

impl NodeStyle {
    fn fill(self) -> &'static str {
        match self {
            NodeStyle::Leaf => "#e6e6e6",
            NodeStyle::Bound => "#fff1cc",
            NodeStyle::Exact | NodeStyle::Pruned => "#ffffff",
        }
    }
}

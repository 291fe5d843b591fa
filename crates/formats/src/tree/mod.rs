//! Games that are written out as trees: Gambit `.efg` files, and nested lists.

mod build;
mod efg;
mod lists;
mod number;
mod scale;
mod scan;

use std::ops::RangeInclusive;

use plyground_core::{
    Checked, Context, Game, Info, Payoff, Played, Player, Rng, Value, View, ViewError,
};

use scale::Scale;
pub use scan::TreeError;

/// The variable that gives a position: the node's number in the order of the text, from 1.
const NODE: &str = "node";

/// A game whose every position is written down.
///
/// Payoffs are exact. They are counted from an even split, so in a game for a sum of 10 a payoff of
/// 5 is the draw. [`Game::payoff_text`] and [`Game::payoff_number`] give them as they were written.
///
/// ```
/// use plyground_core::{Game, Line};
/// use plyground_formats::TreeGame;
///
/// let game = TreeGame::from_lists("[[1/3, 5], [2, 9]]")?;
/// let mut line = Line::new(&game);
/// line.play_text("a")?;
/// line.play_text("a")?;
/// assert_eq!(game.payoff_text(line.payoff()?.unwrap()), "1/3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TreeGame {
    info: Info,
    /// Each node comes before its children.
    nodes: Vec<Node>,
    /// The children of each node, side by side.
    children: Vec<u32>,
    /// Every label, run together.
    labels: String,
    scale: Scale,
}

#[derive(Clone, Debug)]
struct Node {
    /// Only a leaf's has a meaning.
    payoff: Payoff,
    /// Its part of `TreeGame::children`.
    children: Span,
    name: Span,
    /// The label of the move that leads here.
    label: Span,
    /// Whether that move needs its number to be told from the others.
    numbered: bool,
    mover: Player,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    length: u32,
}

impl Span {
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

impl TreeGame {
    /// The most bytes in the text of a tree.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads a Gambit extensive game. `name` stands for the file in messages.
    pub fn from_efg(name: &str, text: &str) -> Result<TreeGame, TreeError> {
        efg::read(&mut scan::Scanner::new(name, text)?)
    }

    /// Reads nested lists, such as `[[3, 5], [2, 9]]`. The maximiser moves first and the players
    /// take turns, unless a list names its player: `max(min(3, 5), max(2, 9))`.
    pub fn from_lists(text: &str) -> Result<TreeGame, TreeError> {
        lists::read(&mut scan::Scanner::new("tree", text)?)
    }

    /// Reads either kind of tree. `name` stands for the file in messages.
    #[doc(hidden)]
    pub fn from_text(name: &str, text: &str) -> Result<TreeGame, TreeError> {
        let read = if TreeGame::resembles_lists(text) { lists::read } else { efg::read };
        read(&mut scan::Scanner::new(name, text)?)
    }

    /// Whether a text begins as [`TreeGame::from_efg`] expects.
    #[doc(hidden)]
    pub fn resembles_efg(text: &str) -> bool {
        scan::Scanner::new("tree", text).is_ok_and(|it| it.word().eq_ignore_ascii_case("efg"))
    }

    /// Whether a text begins as [`TreeGame::from_lists`] expects.
    #[doc(hidden)]
    pub fn resembles_lists(text: &str) -> bool {
        scan::Scanner::new("tree", text).is_ok_and(|mut scanner| lists::begins(&mut scanner))
    }

    /// How many nodes there are, leaves included.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    fn child(&self, node: u32, action: u32) -> Option<u32> {
        self.children[self.node(node).children.range()].get(action as usize).copied()
    }

    fn label(&self, span: Span) -> Option<&str> {
        Some(&self.labels[span.range()]).filter(|label| !label.is_empty())
    }

    /// The text of the move to `child`, which is its parent's `action`.
    fn move_text(&self, child: u32, action: u32) -> String {
        let Node { label, numbered, .. } = *self.node(child);
        let text =
            self.label(label).map_or_else(|| letters(action), |label| label.replace(' ', "_"));
        if numbered { format!("{text}#{}", action + 1) } else { text }
    }
}

/// `a` to `z`, then `aa`, `ab` and so on.
fn letters(index: u32) -> String {
    let last = char::from(b'a' + (index % 26) as u8);
    if index < 26 { last.into() } else { format!("{}{last}", letters(index / 26 - 1)) }
}

impl Game for TreeGame {
    type State = u32;
    type Action = u32;

    fn start(&self) -> u32 {
        0
    }

    #[inline]
    fn to_move(&self, &node: &u32) -> Player {
        self.node(node).mover
    }

    #[inline]
    fn outcome(&self, &node: &u32, _: &mut Context) -> Checked<Option<Payoff>> {
        let node = self.node(node);
        Ok((node.children.length == 0).then_some(node.payoff))
    }

    #[inline]
    fn actions(&self, &node: &u32, out: &mut Vec<u32>, _: &mut Context) -> Checked<()> {
        out.extend(0..self.node(node).children.length);
        Ok(())
    }

    #[inline]
    fn play(&self, &from: &u32, action: u32, to: &mut u32, _: &mut Context) -> Checked<Played> {
        let Some(child) = self.child(from, action) else { return Ok(Played::Illegal) };
        *to = child;
        Ok(Played::Legal)
    }

    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        self.scale.bounds()
    }

    fn payoff_number(&self, payoff: Payoff) -> f64 {
        self.scale.number(payoff)
    }

    fn payoff_text(&self, payoff: Payoff) -> String {
        self.scale.text(payoff)
    }

    fn info(&self) -> Info {
        self.info.clone()
    }

    fn action_text(&self, &node: &u32, action: u32, _: &mut Context) -> Checked<String> {
        Ok(self.child(node, action).map(|child| self.move_text(child, action)).unwrap_or_default())
    }

    fn state_label(&self, &node: &u32) -> Option<&str> {
        self.label(self.node(node).name)
    }

    fn action_label(&self, &node: &u32, action: u32) -> Option<&str> {
        let child = self.node(self.child(node, action)?);
        self.label(child.label).filter(|_| !child.numbered)
    }

    fn view(&self, node: &u32) -> View {
        let mut view = View::new(self.to_move(node));
        view.set_variable(NODE, Value::Int(*node as i32 + 1));
        view
    }

    fn from_view(&self, view: &View) -> Result<u32, ViewError> {
        let count = self.nodes.len();
        let node = match view.variable(NODE) {
            None => 0,
            Some(&Value::Int(number @ 1..)) if number as usize <= count => number as u32 - 1,
            Some(_) => return Err(ViewError::new(format!("`{NODE}` must be from 1 to {count}"))),
        };
        let mover = self.to_move(&node);
        if view.to_move != mover {
            let (number, name) = (node + 1, &self.info.players[mover.index()]);
            return Err(ViewError::new(format!("at node {number} it is {name} who moves")));
        }
        let Node { children, payoff, .. } = *self.node(node);
        if view.ended.is_some_and(|ended| children.length > 0 || ended != payoff) {
            return Err(ViewError::new(format!("node {} doesn't end the game so", node + 1)));
        }
        Ok(node)
    }

    /// A tree tells nothing of a node but its leaves. Counting moves would only mislead.
    fn estimate(&self, _: &u32, _: &mut Context) -> Checked<Option<i32>> {
        Ok(Some(0))
    }

    #[inline]
    fn count_moves(&self, &node: &u32, _: &mut Context) -> Option<u64> {
        Some(self.node(node).children.length.into())
    }

    #[inline]
    fn play_random(
        &self,
        from: &u32,
        to: &mut u32,
        rng: &mut Rng,
        _: &mut Vec<u32>,
        cx: &mut Context,
    ) -> Checked<Option<u32>> {
        let action = rng.below(self.node(*from).children.length.into()) as u32;
        Ok((self.play(from, action, to, cx)? == Played::Legal).then_some(action))
    }
}

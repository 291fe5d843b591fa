//! Textbook alpha-beta that writes down all that it does, for people to learn from.
//!
//! As in textbooks, every value is the first player's: that player maximises, and the second
//! minimises. Equal payoffs are equal, however soon they come.

mod choices;
mod walk;
mod words;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use plyground_core::{Fault, Game, Info, Line, Payoff, Player};

use crate::{Evaluator, Hints};

/// When a node's remaining moves are skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pruning {
    /// Once its value reaches alpha or beta.
    #[default]
    OnTies,
    /// Once its value passes alpha or beta.
    Strict,
    /// Never, which is minimax.
    Off,
}

/// The order in which the moves of each node are tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveOrder {
    /// The game's own.
    #[default]
    Given,
    /// The game's own, backwards.
    Reversed,
    /// By their minimax values, which are found beforehand: the best case of alpha-beta.
    BestFirst,
    /// The reverse of that: the worst case.
    WorstFirst,
}

/// What to trace. The default is the textbook's search to the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceSettings {
    /// Whole moves to look ahead, or `None` for no limit.
    pub depth: Option<u32>,
    /// When to cut.
    pub pruning: Pruning,
    /// What to try first.
    pub order: MoveOrder,
    /// The most nodes to visit. It can't raise [`Trace::MOST_NODES`].
    pub most_nodes: usize,
    /// The pruned branches are kept whole if they have at most this many nodes in all. Otherwise
    /// only the first few skipped moves of each cut-off are kept.
    pub unfold: usize,
}

impl Default for TraceSettings {
    fn default() -> TraceSettings {
        TraceSettings {
            depth: None,
            pruning: Pruning::default(),
            order: MoveOrder::default(),
            most_nodes: Trace::MOST_NODES,
            unfold: 0,
        }
    }
}

/// Why there is no trace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceError {
    /// The search would visit more nodes than this.
    TooLarge(usize),
    /// The order needs minimax's values, and minimax would pass [`Trace::MOST_NODES`].
    TooLargeToOrder,
    /// The search was told to stop.
    Stopped,
    /// The rules failed.
    Fault(Fault),
}

impl fmt::Display for TraceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TraceError::TooLarge(most) => write!(f, "the search visits more than {most} nodes"),
            TraceError::TooLargeToOrder => {
                write!(f, "a tree of more than {} nodes can't be sorted", Trace::MOST_NODES)
            }
            TraceError::Stopped => f.write_str("the search was stopped"),
            TraceError::Fault(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for TraceError {}

/// A value for the first player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    /// The payoff of a finished game, in counted units.
    Payoff(Payoff),
    /// The evaluator's number at the depth limit.
    Estimate(i64),
}

impl Worth {
    /// A key by which `player` likes greater ones better. Every win is above every estimate, and
    /// a draw equals the estimate 0.
    #[doc(hidden)]
    pub fn rank(self, player: Player) -> (i64, i64) {
        match self {
            Worth::Payoff(payoff) => (payoff * player.sign(), 0),
            Worth::Estimate(estimate) => (0, estimate * player.sign()),
        }
    }
}

/// How the number at a node relates to what minimax would give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// They are equal.
    Exact,
    /// Minimax gives this or more.
    AtLeast,
    /// Minimax gives this or less.
    AtMost,
}

/// What each player is already sure of elsewhere. `None` is infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Window {
    /// The least that the first player will settle for.
    pub alpha: Option<Worth>,
    /// The most that the second player will allow.
    pub beta: Option<Worth>,
}

/// A position between moves. Nodes refer to each other by their index in [`Trace::nodes`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceNode {
    /// `None` for the root.
    pub parent: Option<usize>,
    /// In the order in which they were tried, the pruned ones last.
    pub children: Vec<usize>,
    /// Whole moves from the root.
    pub depth: usize,
    /// The text of the move that leads here; empty for the root.
    pub text: String,
    /// That move for people: [`Game::action_label`], or else the text.
    pub label: String,
    /// [`Game::state_label`].
    pub name: Option<String>,
    /// Whose turn it is.
    pub mover: Player,
    /// Whether the search skipped it.
    pub pruned: bool,
    /// Whether the game is over here, or the depth is used up.
    pub leaf: bool,
    /// What the search found. A pruned node has a value only if it ends the game.
    pub value: Option<Worth>,
    /// What that value tells.
    pub bound: Bound,
    /// As it was on arrival.
    pub window: Window,
    /// The first child that gave the value.
    pub best: Option<usize>,
    /// An index into [`Trace::cutoffs`], if moves were skipped here.
    pub cutoff: Option<usize>,
}

/// A node at which at least one move was skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cutoff {
    /// Where.
    pub node: usize,
    /// Who moves there: see [`Cutoff::name`].
    pub mover: Player,
    /// The move by which the other player, higher up, can keep the game away from the node. Its
    /// value is the alpha or the beta that was reached.
    pub rival: usize,
    /// How many moves were skipped.
    pub skipped: usize,
    /// Whether there are more still: counting ends after some hundreds.
    pub uncounted: bool,
}

impl Cutoff {
    /// `beta` at a node of the maximiser, whose value rose to beta. `alpha` at one of the minimiser.
    pub fn name(&self) -> &'static str {
        ["beta", "alpha"][self.mover.index()]
    }

    /// The same as a Greek letter.
    #[doc(hidden)]
    pub fn letter(&self) -> char {
        ['β', 'α'][self.mover.index()]
    }
}

/// What happens in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The search comes to a node that has moves to try.
    Enter,
    /// It comes to a leaf, and takes its value.
    Leaf,
    /// The value of this child comes back, and is the best so far.
    Better(usize),
    /// The value of this child comes back, and changes nothing.
    NoBetter(usize),
    /// The remaining moves are skipped: an index into [`Trace::cutoffs`].
    Cut(usize),
    /// The node's value is settled.
    Leave,
}

/// One moment of the search. It needs no other step to be shown, so a viewer can jump to any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceStep {
    /// What happens.
    pub event: Event,
    /// Where.
    pub node: usize,
    /// Alpha and beta of that node afterwards.
    pub window: Window,
    /// Its best value so far.
    pub value: Option<Worth>,
}

/// The tree that textbook alpha-beta searched, and each of its steps.
///
/// ```
/// # fn explain<G: plyground_core::Game>(game: &G) -> Result<(), plyground_search::TraceError> {
/// # use std::sync::atomic::AtomicBool;
/// # use plyground_core::Line;
/// # use plyground_search::{Trace, TraceSettings};
/// let mut settings = TraceSettings::default();
/// settings.depth = Some(2);
/// let trace = Trace::new(&Line::new(game), settings, &AtomicBool::new(false))?;
/// for step in &trace.steps {
///     println!("{}", trace.sentence(step));
/// }
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The game's title and players.
    pub info: Info,
    /// What was asked for.
    pub settings: TraceSettings,
    /// The root, and then each node before its children.
    pub nodes: Vec<TraceNode>,
    /// In the order in which they happened.
    pub cutoffs: Vec<Cutoff>,
    /// All that happened, in order.
    pub steps: Vec<TraceStep>,
    /// Nodes visited, the root included.
    pub visited: usize,
    /// How many of them are leaves.
    pub leaves: usize,
    /// How many of those have an estimate.
    pub estimates: usize,
    /// Whether the pruned branches are here whole: see [`TraceSettings::unfold`].
    pub unfolded: bool,
    /// Each payoff that occurs, as the game shows it.
    payoffs: BTreeMap<Payoff, (f64, String)>,
    /// Whether one win can be greater than another.
    margins: bool,
}

impl Trace {
    /// The most nodes that a trace visits.
    pub const MOST_NODES: usize = 100_000;

    /// Searches the last position of `line`, with the default evaluator.
    pub fn new<G: Game>(
        line: &Line<'_, G>,
        settings: TraceSettings,
        stop: &AtomicBool,
    ) -> Result<Trace, TraceError> {
        Trace::with_evaluator(line, settings, &mut Hints::new(line.game()), stop)
    }

    /// The same, with `evaluator` to judge the positions at the depth limit.
    pub fn with_evaluator<G: Game>(
        line: &Line<'_, G>,
        settings: TraceSettings,
        evaluator: &mut impl Evaluator<G>,
        stop: &AtomicBool,
    ) -> Result<Trace, TraceError> {
        if settings.depth.is_some() {
            evaluator.prepare(line.game(), &|| !stop.load(Relaxed));
        }
        walk::trace(
            line,
            settings,
            &mut |state, cx| evaluator.evaluate(line.game(), state, cx),
            stop,
        )
    }

    /// The value of the root, which is minimax's.
    pub fn value(&self) -> Worth {
        self.nodes[0].value.expect("the root is never pruned")
    }

    /// The nodes of best play, after the root.
    pub fn best_line(&self) -> Vec<usize> {
        std::iter::successors(self.nodes[0].best, |&node| self.nodes[node].best).collect()
    }

    /// The texts of the moves from the root to a node.
    pub fn moves_to(&self, node: usize) -> Vec<&str> {
        let mut texts: Vec<_> = self.way_up(node).map(|node| node.text.as_str()).collect();
        texts.reverse();
        texts
    }

    /// A value of this trace in the units that players see.
    pub fn number(&self, worth: Worth) -> f64 {
        match worth {
            Worth::Payoff(payoff) => self.payoffs.get(&payoff).map_or(f64::NAN, |shown| shown.0),
            Worth::Estimate(estimate) => estimate as f64,
        }
    }

    /// A node and those above it, but for the root.
    fn way_up(&self, node: usize) -> impl Iterator<Item = &TraceNode> {
        std::iter::successors(self.nodes.get(node), |node| Some(&self.nodes[node.parent?]))
            .filter(|node| node.parent.is_some())
    }
}

//! The search behind a trace. Its path is on the heap, so any depth is safe.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use plyground_core::{Checked, Context, Faulted, Game, Line, Mark, Player, final_payoff};

use super::choices::{Choice, Choices};
use super::{
    Bound, Cutoff, Event, MoveOrder, Pruning, Trace, TraceError, TraceNode, TraceSettings,
    TraceStep, Window, Worth,
};

/// How many of the moves that a cut-off skips are kept as nodes, and how many are counted.
const KEPT: usize = 4;
const COUNTED: usize = 500;

/// An evaluator behind a pointer, so that the walk is compiled once for each type of game.
type Estimator<'a, G> = dyn FnMut(&<G as Game>::State, &mut Context) -> Checked<i32> + 'a;

pub(super) fn trace<G: Game>(
    line: &Line<'_, G>,
    settings: TraceSettings,
    evaluator: &mut Estimator<'_, G>,
    stop: &AtomicBool,
) -> Result<Trace, TraceError> {
    let mut run = |settings: TraceSettings, guide: Option<&Trace>| {
        let mut unfold = settings.unfold;
        loop {
            let (trace, cx) = (empty(line.game(), settings), line.context().clone());
            let (game, path, evaluator) = (line.game(), Vec::new(), &mut *evaluator);
            let mut walk = Walk { game, evaluator, guide, cx, trace, path, unfold, at: 0 };
            match walk.run(line.state(), stop) {
                Ok(()) => return Ok(Trace { unfolded: unfold > 0, ..walk.trace }),
                Err(Cease::Fold) => unfold = 0,
                Err(Cease::Error(error)) => return Err(error),
                Err(Cease::Fault(proof)) => {
                    let mut fault = walk.cx.take_fault(proof);
                    fault.prepend(&walk.trace.moves_to(walk.at).join(" "), true);
                    return Err(TraceError::Fault(line.trace(fault)));
                }
            }
        }
    };
    if matches!(settings.order, MoveOrder::Given | MoveOrder::Reversed) {
        return run(settings, None);
    }
    let whole =
        TraceSettings { depth: settings.depth, pruning: Pruning::Off, ..Default::default() };
    match run(whole, None) {
        Ok(guide) => run(settings, Some(&guide)),
        Err(TraceError::TooLarge(_)) => Err(TraceError::TooLargeToOrder),
        Err(error) => Err(error),
    }
}

fn empty<G: Game>(game: &G, settings: TraceSettings) -> Trace {
    let bounds = game.payoff_bounds();
    Trace {
        info: game.info(),
        settings,
        nodes: Vec::new(),
        cutoffs: Vec::new(),
        steps: Vec::new(),
        visited: 0,
        leaves: 0,
        estimates: 0,
        unfolded: false,
        payoffs: BTreeMap::new(),
        margins: *bounds.start() < -1 || *bounds.end() > 1 || game.payoff_number(1) != 1.0,
    }
}

/// Why a walk ends early.
enum Cease {
    /// The pruned branches are too large to be kept whole.
    Fold,
    Fault(Faulted),
    Error(TraceError),
}

impl From<Faulted> for Cease {
    fn from(proof: Faulted) -> Cease {
        Cease::Fault(proof)
    }
}

/// For each player, the child higher up that is best for them so far. Their values are alpha and beta.
type Rivals = [Option<usize>; 2];

/// A node on the path.
struct Frame<G: Game> {
    node: usize,
    /// The same position in the guide.
    twin: usize,
    choices: Choices<G>,
    /// The history before this position.
    mark: Mark,
    rivals: Rivals,
    /// Whether the mover surely gets the node's value or better, and that value or worse.
    sure_of: bool,
    held_to: bool,
}

struct Walk<'a, G: Game> {
    game: &'a G,
    evaluator: &'a mut Estimator<'a, G>,
    /// Minimax's whole tree, to order moves by.
    guide: Option<&'a Trace>,
    cx: Context,
    trace: Trace,
    path: Vec<Frame<G>>,
    /// The most pruned nodes; 0 for not looking into pruned branches.
    unfold: usize,
    /// The node that the rules are being asked about.
    at: usize,
}

impl<G: Game> Walk<'_, G> {
    fn run(&mut self, root: &G::State, stop: &AtomicBool) -> Result<(), Cease> {
        self.add_node(root, Default::default(), false)?;
        self.enter(root.clone(), 0, self.cx.history().mark())?;
        while let Some(frame) = self.path.last_mut() {
            if stop.load(Relaxed) {
                return Err(Cease::Error(TraceError::Stopped));
            }
            self.at = frame.node;
            match frame.choices.next(self.game, &mut self.cx)? {
                Some(choice) => self.consider(choice)?,
                None => self.leave(),
            }
        }
        Ok(())
    }

    /// Goes down a move of the node in hand, or notes that it is skipped.
    fn consider(&mut self, choice: Choice<G>) -> Result<(), Cease> {
        let cutoff = self.cutoff();
        if let Some(cutoff) = cutoff.map(|index| &mut self.trace.cutoffs[index]) {
            if cutoff.skipped == COUNTED && self.unfold == 0 {
                cutoff.uncounted = true;
                self.leave();
                return Ok(());
            }
            cutoff.skipped += 1;
            if cutoff.skipped > KEPT && self.unfold == 0 {
                return Ok(());
            }
        }
        let frame = self.path.last().expect("a move belongs to a node");
        let pruned = cutoff.is_some() || self.trace.nodes[frame.node].pruned;
        let twin = self.guide.map_or(0, |guide| guide.nodes[frame.twin].children[choice.index]);
        let names = frame.choices.names(self.game, &choice, &mut self.cx)?;
        self.add_node(&choice.after, names, pruned)?;
        let mark = self.cx.enter(self.game, &choice.after);
        self.enter(choice.after, twin, mark)
    }

    /// The cut-off at the node in hand, if the other player has a move higher up that avoids it.
    fn cutoff(&mut self) -> Option<usize> {
        let frame = self.path.last_mut()?;
        let TraceNode { mover, value, cutoff, pruned: false, .. } = self.trace.nodes[frame.node]
        else {
            return None;
        };
        if cutoff.is_some() {
            return cutoff;
        }
        let rival = frame.rivals[mover.opponent().index()]?;
        let (reached, allowed) = (value?.rank(mover), self.trace.nodes[rival].value?.rank(mover));
        let cuts = match self.trace.settings.pruning {
            Pruning::OnTies => reached >= allowed,
            Pruning::Strict => reached > allowed,
            Pruning::Off => false,
        };
        if !cuts {
            return None;
        }
        frame.held_to = false;
        let (node, index) = (frame.node, self.trace.cutoffs.len());
        self.trace.cutoffs.push(Cutoff { node, mover, rival, skipped: 0, uncounted: false });
        self.trace.nodes[node].cutoff = Some(index);
        self.note(Event::Cut(index), node);
        Some(index)
    }

    fn add_node(
        &mut self,
        state: &G::State,
        (text, label): (String, String),
        pruned: bool,
    ) -> Result<(), Cease> {
        let (window, trace) = (self.window(), &mut self.trace);
        let most = trace.settings.most_nodes.min(Trace::MOST_NODES);
        if !pruned && trace.visited == most {
            return Err(Cease::Error(TraceError::TooLarge(most)));
        }
        if pruned && self.unfold > 0 && trace.nodes.len() - trace.visited == self.unfold {
            return Err(Cease::Fold);
        }
        trace.visited += usize::from(!pruned);
        self.at = trace.nodes.len();
        let parent = self.path.last().map(|frame| frame.node);
        if let Some(parent) = parent {
            trace.nodes[parent].children.push(self.at);
        }
        trace.nodes.push(TraceNode {
            parent,
            children: Vec::new(),
            depth: self.path.len(),
            text,
            label,
            name: self.game.state_label(state).map(String::from),
            mover: self.game.to_move(state),
            pruned,
            leaf: false,
            value: None,
            bound: Bound::Exact,
            window: if pruned { Window::default() } else { window },
            best: None,
            cutoff: None,
        });
        Ok(())
    }

    /// Judges the newest node if it is a leaf, and otherwise puts it on the path.
    fn enter(&mut self, state: G::State, twin: usize, mark: Mark) -> Result<(), Cease> {
        let (game, node) = (self.game, self.at);
        let TraceNode { mover, pruned, .. } = self.trace.nodes[node];
        let at_limit =
            self.trace.settings.depth.is_some_and(|most| self.path.len() >= most as usize);
        let value = match final_payoff(game, &state, &mut self.cx)? {
            Some(payoff) => {
                let shown = || (game.payoff_number(payoff), game.payoff_text(payoff));
                self.trace.payoffs.entry(payoff).or_insert_with(shown);
                Some(Worth::Payoff(payoff))
            }
            None if at_limit && !pruned => {
                self.trace.estimates += 1;
                let estimate = (self.evaluator)(&state, &mut self.cx)?;
                Some(Worth::Estimate(i64::from(estimate) * mover.sign()))
            }
            None => None,
        };
        let leaf = at_limit || value.is_some();
        (self.trace.nodes[node].value, self.trace.nodes[node].leaf) = (value, leaf);
        if leaf || pruned && self.unfold == 0 {
            self.cx.leave(mark);
            if !pruned {
                self.trace.leaves += 1;
                self.note(Event::Leaf, node);
                self.back_up(node);
            }
            return Ok(());
        }
        let choices = self.choices(state, twin)?;
        let rivals = self.path.last().map(|frame| frame.rivals).unwrap_or_default();
        self.path.push(Frame { node, twin, choices, mark, rivals, sure_of: false, held_to: true });
        if !pruned {
            self.note(Event::Enter, node);
        }
        Ok(())
    }

    fn choices(&mut self, state: G::State, twin: usize) -> Result<Choices<G>, Faulted> {
        let (game, cx, order) = (self.game, &mut self.cx, self.trace.settings.order);
        let mut choices = Choices::new(game, state, cx)?;
        if let Some(Trace { nodes, .. }) = self.guide {
            let TraceNode { mover, children, .. } = &nodes[twin];
            let judge = if order == MoveOrder::WorstFirst { *mover } else { mover.opponent() };
            let rank = |index: usize| nodes[children[index]].value.map(|value| value.rank(judge));
            choices.sort_by(game, cx, rank)?;
        } else if order == MoveOrder::Reversed {
            choices.sort_by(game, cx, Reverse)?;
        }
        Ok(choices)
    }

    /// Settles the node in hand.
    fn leave(&mut self) {
        let Some(&Frame { node, mark, sure_of, held_to, .. }) = self.path.last() else { return };
        self.cx.leave(mark);
        let TraceNode { mover, pruned, .. } = self.trace.nodes[node];
        if pruned {
            self.path.pop();
            return;
        }
        self.trace.nodes[node].bound = match (sure_of, held_to) {
            (true, true) => Bound::Exact,
            (true, false) => or_better(mover),
            (false, _) => or_better(mover.opponent()),
        };
        self.note(Event::Leave, node);
        self.path.pop();
        self.back_up(node);
    }

    /// Hands the value of `child` to the node in hand.
    fn back_up(&mut self, child: usize) {
        let Some(frame) = self.path.last_mut() else { return };
        let (node, nodes) = (frame.node, &mut self.trace.nodes);
        let (mover, TraceNode { value, bound, .. }) = (nodes[node].mover, &nodes[child]);
        // No value ranks below any.
        let rank = |node: usize| nodes[node].value.map(|value| value.rank(mover));
        let (value, better) = (*value, rank(child) > rank(node));
        if rank(child) >= rank(node) {
            frame.sure_of = frame.sure_of && !better || *bound != or_better(mover.opponent());
        }
        frame.held_to &= *bound != or_better(mover);
        let own = &mut frame.rivals[mover.index()];
        if rank(child) > own.and_then(rank) && self.trace.settings.pruning != Pruning::Off {
            *own = Some(child);
        }
        if better {
            (nodes[node].value, nodes[node].best) = (value, Some(child));
        }
        self.note(if better { Event::Better(child) } else { Event::NoBetter(child) }, node);
    }

    /// Alpha and beta at the node in hand.
    fn window(&self) -> Window {
        let rivals = self.path.last().map(|frame| frame.rivals).unwrap_or_default();
        let [alpha, beta] = rivals.map(|rival| self.trace.nodes[rival?].value);
        Window { alpha, beta }
    }

    fn note(&mut self, event: Event, node: usize) {
        let (window, value) = (self.window(), self.trace.nodes[node].value);
        self.trace.steps.push(TraceStep { event, node, window, value });
    }
}

/// The bound that says "this, or better for `player`".
fn or_better(player: Player) -> Bound {
    [Bound::AtLeast, Bound::AtMost][player.index()]
}

//! A trace in words.

use plyground_core::Player;

use super::{
    Bound, Cutoff, Event, MoveOrder, Pruning, Trace, TraceSettings, TraceStep, Window, Worth,
};

/// A sentence names at most this many moves in a row.
const MOST_MOVES: usize = 4;
/// The most characters of a label in a sentence.
const LONGEST: usize = 60;

fn short(label: &str) -> String {
    match label.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &label[..cut]),
        None => label.into(),
    }
}

/// A move needs quotes to stand out from its sentence: it may be called `a`.
fn cited(label: &str) -> String {
    format!("“{}”", short(label))
}

impl Trace {
    /// A value as the game writes it. Beside estimates, whose numbers aren't payoffs, a finished
    /// game is the first player's `win`, `draw` or `loss`, with its payoff where that varies.
    pub fn value_text(&self, worth: Worth) -> String {
        let payoff = match worth {
            Worth::Estimate(estimate) => return estimate.to_string(),
            Worth::Payoff(payoff) => payoff,
        };
        let shown = self.payoffs.get(&payoff).map_or("", |shown| &shown.1);
        let result = if payoff > 0 { "win" } else { "loss" };
        match payoff {
            _ if self.estimates == 0 => shown.into(),
            0 => "draw".into(),
            _ if self.margins => format!("{result} {shown}"),
            _ => result.into(),
        }
    }

    /// Alpha and beta, as `α = -∞` and `β = 3`.
    #[doc(hidden)]
    pub fn window_texts(&self, Window { alpha, beta }: Window) -> [String; 2] {
        [("α", alpha, "-∞"), ("β", beta, "+∞")].map(|(letter, value, infinite)| {
            format!("{letter} = {}", value.map_or(infinite.into(), |value| self.value_text(value)))
        })
    }

    /// The name of a cut-off and its reason, in one sentence.
    pub fn reason(&self, cutoff: &Cutoff) -> String {
        let (node, rival) = (&self.nodes[cutoff.node], &self.nodes[cutoff.rival]);
        let [max, min] = self.info.players.each_ref().map(|name| short(name));
        let [reached, allowed] = [node, rival].map(|node| self.amount(node.value));
        let by = node.best.map_or(String::new(), |best| cited(&self.nodes[best].label));
        let elsewhere =
            format!("{} {}", cited(&rival.label), self.place(rival.parent.unwrap_or(0)));
        let (place, skipped) = (self.place(cutoff.node), self.skipped(cutoff));
        let (title, gain, other) = match cutoff.mover {
            Player::First => ("Beta", format!("{max} can get at least {reached}"), &min),
            Player::Second => ("Alpha", format!("{min} can hold {max} to {reached}"), &max),
        };
        let way_out = match cutoff.mover {
            _ if reached == allowed => "get the same value".into(),
            Player::First => format!("hold {max} to {allowed}"),
            Player::Second => format!("get {allowed}"),
        };
        format!(
            "{title} cut-off {place}: {gain} by playing {by}, but {other} can already {way_out} \
             ({}) by playing {elsewhere}, so {skipped}.",
            cutoff.letter()
        )
    }

    /// The result, and the work that it took, in a line each.
    pub fn summary(&self) -> String {
        let TraceSettings { depth, pruning, order, .. } = self.settings;
        let (first, root) = (short(&self.info.players[0]), &self.nodes[0]);
        let estimated = matches!(root.value, Some(Worth::Estimate(_)));
        let value = if estimated { "estimated value" } else { "value" };
        let no_best = if estimated { "no move is searched" } else { "the game is over" };
        let best = root.best.map_or(no_best.into(), |best| {
            let mover = short(&self.info.players[root.mover.index()]);
            let whose =
                if root.mover == Player::First { "the".into() } else { format!("{mover}'s") };
            format!("{whose} best move is {}", cited(&self.nodes[best].label))
        });
        let method = match pruning {
            Pruning::OnTies => "Alpha-beta",
            Pruning::Strict => "Strict alpha-beta",
            Pruning::Off => "Minimax",
        };
        let depth = depth.map_or(String::new(), |depth| format!(" to depth {depth}"));
        let order = match order {
            MoveOrder::Given => "",
            MoveOrder::Reversed => ", last move first,",
            MoveOrder::BestFirst => ", best move first,",
            MoveOrder::WorstFirst => ", worst move first,",
        };
        let counted = |count, one, many| format!("{count} {}", if count == 1 { one } else { many });
        format!(
            "The {value} for {first} is {}, and {best}.\n{method}{depth}{order} visits {}, \
             including {}, and makes {}.",
            self.amount(root.value),
            counted(self.visited, "node", "nodes"),
            counted(self.leaves, "leaf", "leaves"),
            counted(self.cutoffs.len(), "cut-off", "cut-offs"),
        )
    }

    /// What happens in a step.
    pub fn sentence(&self, step: &TraceStep) -> String {
        let node = &self.nodes[step.node];
        let (mover, value) =
            (short(&self.info.players[node.mover.index()]), self.amount(step.value));
        let place = self.place(step.node);
        let place = place[..1].to_uppercase() + &place[1..];
        let gives = |child: usize| {
            let child = &self.nodes[child];
            let bound = if child.bound == Bound::Exact { "" } else { bound_words(child.bound) };
            format!("{} gives {bound}{}", cited(&child.label), self.amount(child.value))
        };
        match step.event {
            Event::Enter => {
                let aim = ["greatest", "least"][node.mover.index()];
                format!("{place}, {mover} looks for the {aim} value.")
            }
            Event::Leaf if matches!(step.value, Some(Worth::Estimate(_))) => {
                format!("{place}, the depth is used up, and the estimate is {value}.")
            }
            Event::Leaf => format!("{place}, the game ends with {value}."),
            Event::Better(child) => {
                let change = match step.window == self.nodes[child].window {
                    true => String::new(),
                    false => {
                        format!(", so {} to {value}", ["α rises", "β falls"][node.mover.index()])
                    }
                };
                format!("{place}, {}, the best so far for {mover}{change}.", gives(child))
            }
            Event::NoBetter(child) => {
                format!("{place}, {}, no better for {mover} than {value}.", gives(child))
            }
            Event::Cut(index) => self.reason(&self.cutoffs[index]),
            Event::Leave => format!("{place}, the value is {}{value}.", bound_words(node.bound)),
        }
    }

    /// A value within a sentence.
    fn amount(&self, value: Option<Worth>) -> String {
        match value {
            Some(worth @ Worth::Payoff(_)) if self.estimates > 0 => {
                format!("a {}", self.value_text(worth).replacen(' ', " with ", 1))
            }
            Some(worth) => self.value_text(worth),
            None => "nothing".into(),
        }
    }

    /// `at the root`, `at h` for a node with a name, or else `after “b, a”`.
    fn place(&self, node: usize) -> String {
        match &self.nodes[node].name {
            _ if node == 0 => "at the root".into(),
            Some(name) if name.contains(' ') => format!("at {}", cited(name)),
            Some(name) => format!("at {}", short(name)),
            None => {
                let labels = self.way_up(node).take(MOST_MOVES + 1).map(|node| short(&node.label));
                let mut labels: Vec<_> = labels.collect();
                if let Some(earliest) = labels.get_mut(MOST_MOVES) {
                    *earliest = "…".into();
                }
                labels.reverse();
                format!("after “{}”", labels.join(", "))
            }
        }
    }

    fn skipped(&self, cutoff: &Cutoff) -> String {
        let children = self.nodes[cutoff.node].children.iter().map(|&child| &self.nodes[child]);
        let pruned = children.filter(|child| child.pruned).take(MOST_MOVES);
        match &pruned.map(|child| cited(&child.label)).collect::<Vec<_>>()[..] {
            [only] => format!("{only} is skipped"),
            [others @ .., last] if cutoff.skipped <= MOST_MOVES => {
                format!("{} and {last} are skipped", others.join(", "))
            }
            _ if cutoff.uncounted => format!("over {} other moves are skipped", cutoff.skipped),
            _ => format!("the other {} moves are skipped", cutoff.skipped),
        }
    }
}

fn bound_words(bound: Bound) -> &'static str {
    match bound {
        Bound::Exact => "exactly ",
        Bound::AtLeast => "at least ",
        Bound::AtMost => "at most ",
    }
}

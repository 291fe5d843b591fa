//! Which action to look into next.

use super::MctsSettings;
use super::tree::{CLOSED, Edge, Id, LANES, Tree};

// The numbers in this file come from self-play in games of several kinds.

/// The weight of exploration in a node that is new, and in one that is well known. A search that
/// stays greedy follows a few deep lines, and trusts what luck made of them.
const EXPLORATION: (f32, f32) = (0.4, 1.0);
/// A node is half way between the two at this many games, times the square of its width.
const WELL_KNOWN: f32 = 100.0;
/// The weight while shared results guide a node. More would only drown them.
const GUIDED_EXPLORATION: f32 = 0.03;
/// A node is half way past that when it has this many times the games that they are worth.
const HANDOVER: f32 = 50.0;
/// With fewer actions than this, it gets there far sooner: trying them all costs little.
const WIDE: f32 = 25.0;

/// How many games shared results may be worth, given the freedom of the order of moves.
fn trust(freedom: f32) -> f32 {
    match freedom {
        ..0.12 => 0.0,
        ..0.8 => 100.0,
        ..0.95 => 100.0 * 20f32.powf((freedom - 0.8) / 0.15),
        _ => 2000.0,
    }
}

/// The payoffs so far. They scale exploration, since the game's bounds may be far wider.
#[derive(Default)]
pub(crate) struct Spread {
    count: f64,
    mean: f64,
    squares: f64,
    /// The farthest that one has been from the mean.
    farthest: f64,
}

/// How much rewards vary. A win or a loss has a deviation of 1, and no excess.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    deviation: f32,
    /// How much further than that a reward may stray.
    excess: f32,
}

impl Spread {
    #[inline]
    pub fn note(&mut self, reward: f64) {
        let gap = reward - self.mean;
        self.count += 1.0;
        self.mean += gap / self.count;
        self.squares += gap * (reward - self.mean);
        self.farthest = self.farthest.max((reward - self.mean).abs());
    }

    #[inline]
    pub fn scale(&self) -> Scale {
        let deviation = (self.squares / self.count.max(1.0)).sqrt().max(1.0);
        let excess = (self.farthest - 2.0 * deviation).max(0.0);
        Scale { deviation: deviation as f32, excess: excess as f32 }
    }
}

/// The weights of the upper confidence bound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    /// For rewards from 0 to 1, if it is the same in every node.
    exploration: Option<f32>,
    /// The most games that shared results are worth; 0 if none are shared.
    rave: f32,
}

impl Policy {
    /// `freedom` is the share of the game's moves that can be played in any order.
    pub fn new(settings: MctsSettings, freedom: f32) -> Policy {
        let rave = settings.rave.map_or_else(|| trust(freedom), |games| games as f32);
        let weight = settings.exploration.filter(|weight| !weight.is_nan());
        let exploration = weight.map(|weight| weight.clamp(0.0, 1e6) as f32);
        Policy { exploration, rave }
    }

    #[inline]
    pub fn shares_results(self) -> bool {
        self.rave > 0.0
    }

    /// The weight of exploration in a node with this many games and actions.
    #[inline]
    fn exploration(self, games: f32, width: f32) -> f32 {
        let between = |(from, to): (f32, f32), half| from + (to - from) * (games / (games + half));
        self.exploration.unwrap_or_else(|| {
            let unguided = between(EXPLORATION, WELL_KNOWN * width * width);
            let part = (width / WIDE).min(1.0);
            between((GUIDED_EXPLORATION, unguided), HANDOVER * self.rave * part * part * part)
        })
    }

    /// The open action with the best bound.
    ///
    /// An action's value is the mean of its own `n` games and its `s` shared ones, which count as
    /// `1 / (1/s + 1/rave)` of its own. That is Gelly and Silver's schedule of least squared error.
    #[inline]
    pub fn select<A: Copy + Eq>(self, tree: &Tree<A>, id: Id, scale: Scale) -> Edge {
        let all = tree.node(id).results.games as f32 + 2.0;
        // Rewards run from -1 to 1, which is twice the usual range.
        let curiosity = 2.0 * self.exploration(all, tree.node(id).width as f32) * ln(all).sqrt();
        // As in Bernstein's bound, payoffs that are rare but large call for more first tries.
        let patience = curiosity * curiosity * scale.excess / scale.deviation;
        // Without shared results to go by, every action is tried once first.
        let (bias, head_start) = match self.shares_results() {
            true => (self.rave.recip(), 1.0),
            false => (1e6, 1e-6),
        };
        let (mut best, mut blocks) = ([CLOSED; LANES], [id; LANES]);
        for at in tree.chain(id) {
            let block = &tree[at];
            for lane in 0..LANES {
                let (games, shared) = (block.games[lane], block.shared_games[lane]);
                let own = games * (1.0 + bias * shared);
                let value = (own * block.mean[lane] + block.shared_total[lane]) / (own + shared);
                let doubt = 1.0 / (games + head_start);
                let hope = curiosity * doubt.sqrt() + (patience + block.bonus[lane]) * doubt;
                let bound = value + scale.deviation * hope;
                let better = bound > best[lane];
                best[lane] = if better { bound } else { best[lane] };
                blocks[lane] = if better { at } else { blocks[lane] };
            }
        }
        let lane = (1..LANES).fold(0, |top, lane| if best[lane] > best[top] { lane } else { top });
        Edge { block: blocks[lane], lane }
    }
}

/// The natural logarithm to within 0.06, read off the bits of a number from 1 up.
#[inline]
fn ln(number: f32) -> f32 {
    (number.to_bits() - 1f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

/// For a ranking: the action with the fewest games, among those that lead to an unsettled move.
pub(crate) fn most_neglected<A: Copy + Eq>(tree: &Tree<A>, id: Id) -> Option<Edge> {
    let is_open = |&edge: &Edge| {
        let goes_on = |child| tree.is_expanded(child) && !tree.node(child).ranked;
        !tree.proof(id, edge).is_settled(tree.stakes)
            || !tree.step(edge).ends_move && tree.child(edge).is_some_and(goes_on)
    };
    tree.edges(id).filter(is_open).min_by_key(|&edge| tree.results(edge).games)
}

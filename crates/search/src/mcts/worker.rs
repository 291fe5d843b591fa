//! One thread's walks: select, expand, play out, back up.

use plyground_core::{Game, Rng, Tally};

use super::playout::Playouts;
use super::tree::{Node, Proof, Tree};
use crate::Objective;
use crate::halt::Going;
use crate::path::{Path, Step};
use crate::score::Stakes;

/// The weight of exploration in UCT, for rewards from -1 to 1.
const EXPLORATION: f64 = 0.9;
/// A leaf is expanded after one visit and one more for each `SIBLINGS_PER_VISIT` siblings, up to
/// `LATEST_EXPANSION`. That keeps wide trees small.
const SIBLINGS_PER_VISIT: usize = 4;
const LATEST_EXPANSION: usize = 16;
/// Up to this many moves at the root have their replies looked at early, to rule out blunders.
const WIDE_ROOT: usize = 512;

pub(crate) struct Worker<'a, G: Game> {
    pub path: Path<'a, G>,
    pub tree: &'a mut Tree<G::Action>,
    pub games: u64,
    game_limit: u64,
    stakes: Stakes,
    playouts: Playouts<G>,
    rng: Rng,
    /// The nodes of the walk in hand, from the root.
    walked: Vec<usize>,
    candidates: Vec<G::Action>,
    /// The least and greatest reward so far. They scale exploration to the payoffs that occur,
    /// which the game's bounds may not show.
    seen: (f64, f64),
    /// Whether an expansion has been refused for want of memory.
    full: bool,
}

impl<'a, G: Game> Worker<'a, G> {
    /// A worker on an empty tree. `any_action` fills the root's slot for an action.
    pub fn new(
        path: Path<'a, G>,
        tree: &'a mut Tree<G::Action>,
        any_action: G::Action,
        stakes: Stakes,
        playouts: Playouts<G>,
        game_limit: u64,
        rng: Rng,
    ) -> Self {
        let step = Step { action: any_action, ends_move: false };
        tree.push(Node::new(step, false, Proof::between(stakes.range(path.mover()))));
        Worker {
            path,
            tree,
            games: 0,
            game_limit,
            stakes,
            playouts,
            rng,
            walked: Vec::new(),
            candidates: Vec::new(),
            seen: (f64::INFINITY, f64::NEG_INFINITY),
            full: false,
        }
    }

    /// Whether the root has been looked at, and has nothing left to find.
    pub fn is_solved(&self) -> bool {
        !self.tree[0].children().is_empty() && self.tree[0].proof().is_settled(self.stakes)
    }

    pub fn is_done(&self) -> bool {
        self.is_solved() || self.games >= self.game_limit || self.tree[0].visits == u32::MAX
    }

    /// Walks from the root to a leaf, and learns from it. Every walk plays a game or adds to a proof.
    pub fn walk(&mut self) -> Going<()> {
        self.path.rewind();
        self.path.visit()?;
        self.walked.clear();
        let (mut at, mut ripe_at, mut news) = (0, 0, false);
        loop {
            self.walked.push(at);
            if self.tree[at].children().is_empty() {
                let ripe = self.tree[at].visits as usize >= ripe_at;
                if !ripe || self.path.at_cap() || !self.expand(at)? {
                    break;
                }
                news = true;
                if self.tree[at].proof().is_settled(self.stakes) {
                    break;
                }
            }
            let siblings = self.tree[at].children().len();
            ripe_at = match at == 0 && siblings <= WIDE_ROOT {
                true => 1,
                false => LATEST_EXPANSION.min(1 + siblings / SIBLINGS_PER_VISIT),
            };
            at = self.select(at);
            if !self.path.push(self.tree[at].action)? {
                let fault = plyground_core::Fault::new("the rules refuse a move that they offered");
                return Err(self.path.here().1.fail(fault).into());
            }
        }

        let leaf = self.tree[at];
        let reward = if leaf.proof().is_settled(self.stakes) {
            self.stakes.worth(leaf.least) as f64
        } else {
            let tally =
                self.playouts.play(&mut self.path, self.game_limit - self.games, &mut self.rng)?;
            self.games += tally.games();
            if tally.moves == 0 && !self.path.has_move()? {
                let payoff = self.path.stuck()?;
                news |= self.tree[at].prove(Proof::between((payoff, payoff)));
            }
            let chooser =
                if leaf.turned { self.path.mover().opponent() } else { self.path.mover() };
            self.reward(tally) * chooser.sign() as f64
        };
        self.back_up(reward, news);
        Ok(())
    }

    /// The first player's mean reward. An unfinished game counts as a draw, but proves nothing.
    fn reward(&mut self, tally: Tally) -> f64 {
        let games = tally.games() as f64;
        match self.stakes.objective {
            Objective::Outcome => (tally.first_wins as f64 - tally.second_wins as f64) / games,
            Objective::Payoff => {
                let reward = tally.payoff as f64 / games;
                self.seen = (self.seen.0.min(reward), self.seen.1.max(reward));
                reward
            }
        }
    }

    /// The child with the best upper confidence bound, among those that could beat what is proved.
    #[inline]
    fn select(&self, at: usize) -> usize {
        let node = &self.tree[at];
        let assured = self.stakes.worth(node.proof().turn(node.turned).least);
        let scale = match self.stakes.objective {
            Objective::Outcome => 1.0,
            Objective::Payoff => ((self.seen.1 - self.seen.0) / 2.0).max(1.0),
        };
        let curiosity = EXPLORATION * scale * f64::from((node.visits as f32 + 1.0).ln().sqrt());
        let first = node.children().start;
        let mut best = (f64::NEG_INFINITY, first);
        for (index, child) in (first..).zip(&self.tree[node.children()]) {
            if self.stakes.worth(child.most) <= assured {
                continue;
            }
            if child.visits == 0 {
                return index;
            }
            let doubt = f64::from((child.visits as f32).sqrt().recip());
            let bound = (child.total * doubt + curiosity) * doubt;
            if bound > best.0 {
                best = (bound, index);
            }
        }
        best.1
    }

    /// Gives a leaf its legal children, in a random order, and notes those that end the game.
    /// Gives `false` if they don't fit. The root's always do.
    fn expand(&mut self, at: usize) -> Going<bool> {
        if self.full {
            return Ok(false);
        }
        self.path.list(&mut self.candidates)?;
        let first = self.tree.len();
        if at == 0 {
            self.tree.reserve_exact(self.candidates.len());
        } else if first + self.candidates.len() > self.tree.capacity() {
            self.full = true;
            return Ok(false);
        }
        for &action in &self.candidates {
            if !self.path.push(action)? {
                continue;
            }
            let range = self.path.outcome()?.map(|payoff| (payoff, payoff));
            let proof = Proof::between(range.unwrap_or(self.stakes.range(self.path.mover())));
            let turned = self.path.turned();
            self.tree.push(Node::new(self.path.pop(), turned, proof));
            let last = self.tree.len() - 1;
            self.tree.swap(last, first + self.rng.below((last - first + 1) as u64) as usize);
        }
        let children = first..self.tree.len();
        if children.is_empty() {
            let payoff = self.path.stuck()?;
            self.tree[at].prove(Proof::between((payoff, payoff)));
        } else {
            self.tree[at].adopt(children);
            self.review(at);
        }
        Ok(true)
    }

    /// Works out a node's proof from its children's, and says whether it changed.
    #[inline]
    fn review(&mut self, at: usize) -> bool {
        let children = &self.tree[self.tree[at].children()];
        let proof = Proof::of_choices(children.iter().map(Node::proof));
        self.tree[at].prove(proof)
    }

    /// Adds a reward, which is for the player who chose the leaf, to every node of the walk.
    fn back_up(&mut self, mut reward: f64, news: bool) {
        while let Some(at) = self.walked.pop() {
            let node = &mut self.tree[at];
            node.visits += 1;
            node.total += reward;
            let mean = node.total / f64::from(node.visits);
            let Some(&above) = self.walked.last() else { break };
            if news {
                self.review(above);
            }
            // A player who is sure of more by another move wouldn't really play this one.
            let parent = &self.tree[above];
            let assured = self.stakes.worth(parent.proof().turn(parent.turned).least) as f64;
            if mean < assured {
                reward = assured;
            }
            if parent.turned {
                reward = -reward;
            }
        }
    }
}

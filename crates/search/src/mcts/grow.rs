//! When and how the tree grows, and what gives way when it is full.

use plyground_core::{Game, Payoff};

use super::proof::Proof;
use super::tree::{Edge, Id, LANES, Tree};
use super::worker::Worker;
use crate::halt::{Going, Halt};
use crate::path::{Step, priority};

/// A leaf is expanded after two visits for every eight siblings, up to this many.
/// That keeps wide trees small.
const LATEST_EXPANSION: u64 = 16;
/// A full tree first loses its nodes with fewer games than this.
const FIRST_THINNING: u64 = 8;
/// A new node starts with the shared results of its player's turn before, as this many games at most.
const INHERITED_GAMES: f32 = 30.0;
/// The bonus of the greatest priority among siblings.
const PRIORITY_BONUS: f32 = 1.0;
/// The most that is added to a bonus to break ties.
const JITTER: f32 = 0.001;

/// A legal action of the node that is being expanded.
struct Shoot<A> {
    step: Step<A>,
    turned: bool,
    priority: i32,
    /// If it ends the game, the payoff of the player who would move next.
    ending: Option<Payoff>,
}

impl<A> Shoot<A> {
    fn proof(&self) -> Option<Proof> {
        Some(Proof::ending(self.ending?).backed_up(self.turned, self.step.ends_move))
    }
}

pub(crate) struct Gardener<A> {
    /// Whether games end nearby for want of a move, so that new leaves are worth checking for it.
    pub sees_stuck_players: bool,
    /// For each player, the last action that won at once.
    winners: [Option<A>; 2],
    candidates: Vec<A>,
    shoots: Vec<Shoot<A>>,
    full: bool,
    /// Nodes with fewer games than this have been let go, and those with under a quarter of it
    /// aren't expanded.
    thinned: u64,
}

impl<A: Copy + Eq> Gardener<A> {
    pub fn new() -> Self {
        Gardener {
            sees_stuck_players: false,
            winners: [None; 2],
            candidates: Vec::new(),
            shoots: Vec::new(),
            full: false,
            thinned: 0,
        }
    }

    /// Frees half of a full tree, by its least visited nodes. If proofs fill it, it stops growing.
    #[inline]
    pub fn make_room(&mut self, tree: &mut Tree<A>, halt: Halt<'_>) -> Going<()> {
        if !std::mem::take(&mut self.full) {
            return Ok(());
        }
        loop {
            self.thinned = self.thinned.saturating_mul(2).max(FIRST_THINNING);
            if tree.thin(self.thinned, halt)? <= tree.capacity() / 2
                || self.thinned > tree.node(tree.root).results.games
            {
                return Ok(());
            }
        }
    }
}

impl<G: Game> Worker<'_, G> {
    /// The node after an action, if it is time to expand it. The root's actions, and those beside
    /// one that lost at once, are expanded before they are tried, which shows up blunders.
    #[inline]
    pub(super) fn ripen(&mut self, id: Id, edge: Edge) -> Option<Id> {
        let games = self.tree.results(edge).games;
        if games < self.gardener.thinned / 4 || self.gardener.full || self.path.at_cap() {
            return None;
        }
        let at_once = id == self.tree.root || self.path.ply() == 0 || self.tree.node(id).sharp;
        let visits = LATEST_EXPANSION.min(2 * u64::from(self.tree.node(id).width).div_ceil(8));
        if !at_once && games < visits * self.games_per_leaf {
            return None;
        }
        let child = self.tree.sprout(id, edge);
        self.gardener.full = child.is_none();
        child
    }

    /// Gives the node of the position in hand its legal actions if they fit, and proves what those
    /// that end the game prove.
    pub(super) fn expand(&mut self, id: Id) -> Going<()> {
        let win = self.find_shoots()?;
        if self.gardener.shoots.is_empty() {
            self.gardener.sees_stuck_players = true;
            self.tree.prove(id, Proof::ending(self.path.stuck()?));
            return Ok(());
        }
        if id == self.tree.root {
            let shoots = &self.gardener.shoots;
            let endings = shoots.iter().filter(|shoot| shoot.ending.is_some()).count();
            self.tree.make_room(shoots.len() / LANES + endings);
        }
        if self.attach_shoots(id).is_none() {
            self.tree.strip(id);
            self.gardener.full = true;
        } else if let Some(proof) = win {
            self.tree.node_mut(id).partial = true;
            self.tree.prove(id, proof);
        } else {
            self.inherit(id);
            self.tree.review(id);
        }
        Ok(())
    }

    /// Lists the legal actions. Past the first move, one that wins all that there is to win is
    /// listed alone, and its proof is given.
    fn find_shoots(&mut self) -> Going<Option<Proof>> {
        let (path, gardener, stakes) = (&mut self.path, &mut self.gardener, self.tree.stakes);
        let (mover, game) = (path.mover(), path.game);
        let looks_for_stuck = gardener.sees_stuck_players || path.top() <= 1;
        let may_stop = path.ply() > 0;
        gardener.shoots.clear();
        path.list(&mut gardener.candidates)?;
        let winner = gardener.winners[mover.index()];
        if let Some(at) = gardener.candidates.iter().position(|&action| Some(action) == winner) {
            gardener.candidates.swap(0, at);
        }
        for &action in &gardener.candidates {
            if !path.push(action)? {
                continue;
            }
            let mut ending = path.outcome()?;
            if ending.is_none() && looks_for_stuck && !path.has_move()? {
                ending = Some(path.stuck()?);
            }
            let (turned, step) = (path.turned(), path.pop());
            let (state, cx) = path.here();
            let shoot =
                Shoot { step, turned, ending, priority: priority(game, state, action, cx)? };
            let win = shoot.proof().map(|proof| Proof { most: stakes.range(mover).1, ..proof });
            if may_stop && win.is_some_and(|win| win.least > 0 && win.is_settled(stakes)) {
                gardener.winners[mover.index()] = Some(action);
                gardener.shoots.clear();
                gardener.shoots.push(shoot);
                return Ok(win);
            }
            gardener.shoots.push(shoot);
        }
        Ok(None)
    }

    fn attach_shoots(&mut self, id: Id) -> Option<()> {
        let (tree, shoots) = (&mut *self.tree, &self.gardener.shoots);
        let greatest = shoots.iter().map(|shoot| shoot.priority.unsigned_abs()).max()?.max(1);
        let expected = match (tree.node(id).results, self.walked.last()) {
            (results, Some(&(above, edge))) if results.games == 0 => {
                tree.node(above).results.turn(tree.turned(edge)).mean()
            }
            (results, _) => results.mean(),
        };
        tree.node_mut(id).width = shoots.len() as u32;
        let (per_priority, mut last) = (PRIORITY_BONUS / greatest as f32, id);
        for shoot in shoots {
            let edge @ Edge { block, lane } = tree.append(last, shoot.step, shoot.turned)?;
            let jitter = JITTER / 65536.0 * f32::from(self.rng.word() as u16);
            tree[block].bonus[lane] = per_priority * shoot.priority as f32 + jitter;
            tree[block].keys[lane] = self.ledger.key(self.path.game, shoot.step.action);
            tree[block].shared_total[lane] = expected as f32;
            if let Some(payoff) = shoot.ending {
                let end = tree.sprout(id, edge)?;
                tree.prove(end, Proof::ending(payoff));
            }
            last = block;
        }
        Some(())
    }

    /// Starts a node's shared results from those of the same step of its player's last move, which
    /// rest on far more games. This is the idea of Cazenave's GRAVE, at no cost to later walks.
    fn inherit(&mut self, id: Id) {
        if !self.policy.shares_results() {
            return;
        }
        let tree = &mut *self.tree;
        // Whether a node's first action ends its move tells the steps of most moves apart.
        let (mover, ends) =
            (tree.node(id).mover, |id: Id| tree.step(Edge { block: id, lane: 0 }).ends_move);
        let alike = |above: &Id| tree.node(*above).mover == mover && ends(*above) == ends(id);
        if let Some(above) = self.walked.iter().rev().map(|&(above, _)| above).find(alike) {
            self.ledger.copy_from(tree, above, INHERITED_GAMES);
            self.ledger.pay(tree, id);
            self.ledger.clear();
        }
    }
}

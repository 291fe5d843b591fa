//! One thread's walks: select, expand, play out, back up.

use plyground_core::{Game, Player, Rng};

use super::grow::Gardener;
use super::proof::Proof;
use super::rave::Ledger;
use super::select::{Policy, Scale, Spread, most_neglected};
use super::tree::{Edge, Id, Results, Tree};
use crate::Objective;
use crate::halt::Going;
use crate::path::Path;
use crate::playout::{Playouts, mean_reward};

/// In a ranking, one walk in this many goes to the move with the fewest games.
const RANKING_TURN: u64 = 3;
/// A walk costs about as much as this many moves of a quick playout.
const MOVES_PER_WALK: u64 = 90;
const MOST_PER_LEAF: u64 = 4;

pub(crate) struct Worker<'a, G: Game> {
    pub path: Path<'a, G>,
    pub tree: &'a mut Tree<G::Action>,
    pub policy: Policy,
    pub playouts: Playouts<G>,
    pub rng: Rng,
    pub ledger: Ledger,
    pub gardener: Gardener<G::Action>,
    /// The walk in hand: each node from the root, and the action taken there.
    pub walked: Vec<(Id, Edge)>,
    pub spread: Spread,
    /// Whether every move needs a value, and not just the best.
    pub ranks: bool,
    pub games_per_leaf: u64,
    /// The other threads hear at once of a proof about a node that has been walked this often.
    pub newsworthy: u64,
    pub game_limit: u64,
    pub games: u64,
    /// In all those games.
    pub moves: u64,
    pub walks: u64,
}

impl<G: Game> Worker<'_, G> {
    /// Whether the root has been looked at, and has nothing left to find.
    pub fn is_solved(&self) -> bool {
        let (tree, root) = (&*self.tree, self.tree.node(self.tree.root));
        let settled = if self.ranks { root.ranked } else { root.proof.is_settled(tree.stakes) };
        settled && tree.is_expanded(tree.root)
    }

    pub fn is_done(&self) -> bool {
        self.is_solved() || self.games >= self.game_limit
    }

    /// For a search against the clock: games that are much quicker than a walk come several to a leaf.
    pub fn fit_games_to_walks(&mut self) {
        if self.playouts.are_quick() {
            let fitting = MOVES_PER_WALK.saturating_mul(self.games) / self.moves.max(1);
            self.games_per_leaf = fitting.clamp(1, MOST_PER_LEAF);
        }
    }

    /// Walks from the root to a leaf, and learns from it. Every walk plays a game or adds to a proof.
    pub fn walk(&mut self) -> Going<()> {
        self.gardener.make_room(self.tree, self.path.halt)?;
        self.path.rewind();
        self.path.visit()?;
        self.walked.clear();
        self.walks += 1;
        let (mut id, stakes, scale) = (self.tree.root, self.tree.stakes, self.spread.scale());
        if !self.tree.is_expanded(id) {
            return self.expand(id);
        }
        // The deepest node whose proof is new, by the number of steps to it.
        let mut proved = 0;
        loop {
            let Some(edge) = self.choose(id, scale) else {
                self.tree.node_mut(id).ranked = true;
                return Ok(());
            };
            self.walked.push((id, edge));
            self.path.replay(self.tree.step(edge).action)?;
            if let Some(child) = self.tree.child(edge).filter(|&child| self.tree.is_expanded(child))
            {
                id = child;
                continue;
            }
            let Some(child) = self.ripen(id, edge) else { break };
            self.expand(child)?;
            let proof = self.tree.node(child).proof;
            if proof != Proof::between(stakes.range(self.path.mover())) {
                proved = self.walked.len();
            }
            if proof.is_settled(stakes) || !self.tree.is_expanded(child) {
                break;
            }
            id = child;
        }

        let &(id, edge) = self.walked.last().expect("the walk has left the root");
        let proof = self.tree.proof(id, edge);
        if !proof.is_settled(stakes) {
            let (results, stuck) = self.play_out(id, edge)?;
            self.spread_proof(if stuck { self.walked.len() } else { proved });
            self.back_up(results);
            return Ok(());
        }
        self.spread_proof(self.walked.len());
        self.tree.node_mut(id).sharp |= proof.most < 0;
        // A blunder that is seen before it is tried says nothing of the position.
        if proof.most >= 0 || self.tree.results(edge).games > 0 || self.is_settled(id) {
            let total = (stakes.worth(proof.least) * self.tree.node(id).mover.sign()) as f64;
            self.back_up(Results { games: 1, total });
        }
        Ok(())
    }

    fn is_settled(&self, id: Id) -> bool {
        self.tree.node(id).proof.is_settled(self.tree.stakes)
    }

    #[inline]
    fn choose(&self, id: Id, scale: Scale) -> Option<Edge> {
        let in_ranking = self.ranks && self.path.ply() == 0;
        if in_ranking && (self.walks.is_multiple_of(RANKING_TURN) || self.is_settled(id)) {
            return most_neglected(self.tree, id);
        }
        Some(self.policy.select(self.tree, id, scale))
    }

    /// Plays games after the last action of the walk. Gives the first player's results, and whether
    /// the position is newly proved to have no move.
    #[inline]
    fn play_out(&mut self, id: Id, edge: Edge) -> Going<(Results, bool)> {
        let (game, objective) = (self.path.game, self.tree.stakes.objective);
        let wanted = self.games_per_leaf.min(self.game_limit - self.games);
        let (mut results, mut moves) = (Results::default(), 0);
        while results.games < wanted {
            let tally = if self.policy.shares_results() {
                let (tally, played) = self.playouts.play_listed(&mut self.path, &mut self.rng)?;
                self.ledger.note_playout(game, played, mean_reward(&tally, objective) as f32);
                tally
            } else {
                self.playouts.play(&mut self.path, wanted - results.games, &mut self.rng)?
            };
            let (games, reward) = (tally.games().max(1), mean_reward(&tally, objective));
            if objective == Objective::Payoff {
                self.spread.note(reward);
            }
            results.add(Results { games, total: reward * games as f64 });
            moves += tally.moves;
        }
        self.games += results.games;
        self.moves += moves;
        if moves > 0 || self.path.has_move()? {
            return Ok((results, false));
        }
        self.gardener.sees_stuck_players = true;
        let proof = Proof::ending(self.path.stuck()?);
        let stuck = self.tree.sprout(id, edge).is_some_and(|leaf| self.tree.prove(leaf, proof));
        Ok((results, stuck))
    }

    /// Carries new proofs up, from the node that is `depth` steps along the walk.
    #[inline]
    fn spread_proof(&mut self, depth: usize) {
        let mut urgent = false;
        for &(id, edge) in self.walked[..depth].iter().rev() {
            let Some(child) = self.tree.child(edge) else { continue };
            let node = self.tree.node(child);
            let unknown = Proof::between(self.tree.stakes.range(node.mover));
            let is_news = node.proof != unknown;
            urgent |= is_news && node.results.games >= self.newsworthy * self.games_per_leaf;
            self.tree.node_mut(child).urgent |= urgent;
            if is_news {
                self.tree.review(id);
            }
        }
    }

    /// Adds the first player's results to every action of the walk.
    #[inline]
    fn back_up(&mut self, mut results: Results) {
        let tree = &mut *self.tree;
        for &(id, edge) in self.walked.iter().rev() {
            let mover = tree.node(id).mover;
            let mut own = results.turn(mover == Player::Second);
            let mean = tree.record(edge, own);
            if let Some(child) = tree.child(edge) {
                let untold = own.turn(tree.turned(edge));
                tree.node_mut(child).untold.add(untold);
            }
            if self.policy.shares_results() {
                self.ledger.note_step(tree[edge.block].keys[edge.lane], mover, own);
                self.ledger.pay(tree, id);
            }
            // A player who is sure of more by another move wouldn't really play this one.
            let assured = tree.stakes.worth(tree.node(id).proof.least) as f64;
            if mean < assured {
                own.total = assured * own.games as f64;
                results = own.turn(mover == Player::Second);
            }
            if id == tree.root {
                tree.node_mut(id).results.add(own);
            }
        }
        self.ledger.clear();
    }
}

//! Sharing results between moves: a game also counts for each action that its player made later on.

use plyground_core::{Game, Player, hash_of};

use super::tree::{Id, LANES, Results, Tree};

/// A game with more actions than this has them hashed.
const MOST_KEYS: usize = 1 << 15;
const HASHED_KEYS: usize = 1 << 12;
/// Counts are halved here, long before an `f32` would stop growing.
const FADE_AT: f32 = (1 << 20) as f32;

/// What one walk has to say of an action, by player.
#[derive(Clone, Copy, Default)]
struct Credit {
    games: [f32; 2],
    total: [f32; 2],
    /// The last game in which it was played.
    stamp: u32,
}

/// The results of the walk in hand, by action. It is empty between walks.
pub(crate) struct Ledger {
    credits: Vec<Credit>,
    indexed: bool,
    touched: Vec<u16>,
    stamp: u32,
}

impl Ledger {
    pub fn new<G: Game>(game: &G) -> Ledger {
        let count = game.action_count().filter(|count| (1..=MOST_KEYS).contains(count));
        let credits = vec![Credit::default(); count.unwrap_or(HASHED_KEYS)];
        Ledger { credits, indexed: count.is_some(), touched: Vec::new(), stamp: 0 }
    }

    #[inline]
    pub fn key<G: Game>(&self, game: &G, action: G::Action) -> u16 {
        key(game, action, self.indexed, self.credits.len())
    }

    /// Credits a playout's `reward`, which is the first player's, to whoever played each action first.
    #[inline]
    pub fn note_playout<G: Game>(&mut self, game: &G, played: &[(Player, G::Action)], reward: f32) {
        self.stamp = self.stamp.wrapping_add(1);
        let (stamp, indexed, rewards) = (self.stamp, self.indexed, [reward, -reward]);
        let (credits, before) = (&mut self.credits[..], self.touched.len());
        let keys = played.iter().map(|&(_, action)| key(game, action, indexed, credits.len()));
        self.touched.extend(keys);
        for (&key, &(player, _)) in self.touched[before..].iter().zip(played) {
            let credit = &mut credits[usize::from(key)];
            let first = f32::from(std::mem::replace(&mut credit.stamp, stamp) != stamp);
            credit.games[player.index()] += first;
            credit.total[player.index()] += first * rewards[player.index()];
        }
    }

    /// Credits all the walk's games to an action in the tree, which comes before those so far.
    #[inline]
    pub fn note_step(&mut self, key: u16, player: Player, results: Results) {
        self.set(key, player, results.games as f32, results.total as f32);
    }

    #[inline]
    fn set(&mut self, key: u16, player: Player, games: f32, total: f32) {
        let mut credit = Credit::default();
        (credit.games[player.index()], credit.total[player.index()]) = (games, total);
        self.credits[usize::from(key)] = credit;
        self.touched.push(key);
    }

    /// Fills the ledger with the shared results of a node, each cut down to `most` games.
    pub fn copy_from<A: Copy + Eq>(&mut self, tree: &Tree<A>, id: Id, most: f32) {
        let player = tree.node(id).mover;
        for block in tree.chain(id).map(|block| &tree[block]) {
            for lane in 0..block.len.into() {
                let (games, total) = (block.shared_games[lane], block.shared_total[lane]);
                let part = (most / games).min(1.0);
                self.set(block.keys[lane], player, part * games, part * total);
            }
        }
    }

    /// Adds the credits to the shared results of a node's actions.
    #[inline]
    pub fn pay<A: Copy + Eq>(&self, tree: &mut Tree<A>, id: Id) {
        let (player, mut next) = (tree.node(id).mover.index(), Some(id));
        while let Some(at) = next {
            let block = &mut tree[at];
            let (mut games, mut total) = ([0.0; LANES], [0.0; LANES]);
            for lane in 0..LANES {
                let credit = &self.credits[usize::from(block.keys[lane])];
                (games[lane], total[lane]) = (credit.games[player], credit.total[player]);
            }
            for lane in 0..LANES {
                let fade = if block.shared_games[lane] > FADE_AT { 0.5 } else { 1.0 };
                block.shared_games[lane] = fade * block.shared_games[lane] + games[lane];
                block.shared_total[lane] = fade * block.shared_total[lane] + total[lane];
            }
            next = block.next();
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        let credits = &mut self.credits[..];
        if self.touched.len() > credits.len() / 2 {
            credits.fill(Credit::default());
        } else {
            self.touched.iter().for_each(|&key| credits[usize::from(key)] = Credit::default());
        }
        self.touched.clear();
    }
}

#[inline]
fn key<G: Game>(game: &G, action: G::Action, indexed: bool, count: usize) -> u16 {
    match indexed {
        true => game.action_index(action).min(count - 1) as u16,
        false => (hash_of(&action) as usize % HASHED_KEYS) as u16,
    }
}

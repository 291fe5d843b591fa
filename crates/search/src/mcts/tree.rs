//! The tree of one thread.
//!
//! A node is a chain of blocks of one size, each with up to eight actions. So the numbers of
//! sibling actions lie side by side for vector instructions, and any block can be used again.
//! Letting go of a subtree takes no time: it is taken apart only as its blocks are needed.

use std::ops::{Index, IndexMut};

use plyground_core::Player;

use super::proof::Proof;
use crate::halt::{Going, Halt};
use crate::path::Step;
use crate::score::Stakes;

pub(crate) const LANES: usize = 8;
/// The bonus of an empty lane, and of an action that can't beat what is proved.
pub(crate) const CLOSED: f32 = f32::NEG_INFINITY;

/// A block's place in the tree. A node goes by that of its first block.
pub(crate) type Id = u32;
const NONE: Id = Id::MAX;

/// A legal action of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub block: Id,
    pub lane: usize,
}

/// Some games, and the sum of their rewards for one player.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Results {
    pub games: u64,
    pub total: f64,
}

impl Results {
    #[inline]
    pub fn mean(self) -> f64 {
        self.total / self.games.max(1) as f64
    }

    /// The same for the other player, if `turned`.
    #[inline]
    pub fn turn(self, turned: bool) -> Results {
        Results { total: if turned { -self.total } else { self.total }, ..self }
    }

    #[inline]
    pub fn add(&mut self, more: Results) {
        self.games += more.games;
        self.total += more.total;
    }
}

/// A position. Its numbers are for the player to move. An action has no node of its own until
/// there is something to prove about it or it is worth expanding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub proof: Proof,
    pub results: Results,
    /// This thread's results that the others haven't heard of.
    pub untold: Results,
    /// How many actions it has, once it is expanded.
    pub width: u32,
    pub mover: Player,
    /// Whether the others should hear of a proof here or further down.
    pub urgent: bool,
    /// Whether it lists only an action that wins at once.
    pub partial: bool,
    /// Whether one of its actions has lost at once, so that others may too.
    pub sharp: bool,
    /// In a ranking: whether every move from here is settled.
    pub ranked: bool,
}

impl Node {
    pub fn new(mover: Player, proof: Proof) -> Node {
        let (results, untold) = Default::default();
        let [urgent, partial, sharp, ranked] = [false; _];
        Node { proof, results, untold, width: 0, mover, urgent, partial, sharp, ranked }
    }
}

/// Actions of one node. Their numbers are for the player who chooses among them.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Block<A> {
    /// The games that began with the action, and their mean reward. Its node has them exactly.
    pub games: [f32; LANES],
    pub mean: [f32; LANES],
    /// The games in which the player played the action at any time, and their total reward.
    pub shared_games: [f32; LANES],
    pub shared_total: [f32; LANES],
    /// A head start that fades with the action's games, or [`CLOSED`].
    pub bonus: [f32; LANES],
    /// Under which results are shared.
    pub keys: [u16; LANES],
    next: Id,
    pub len: u8,
    pub ends_move: [bool; LANES],
    /// Whether the other player moves next.
    pub turned: [bool; LANES],
    children: [Id; LANES],
    pub actions: [A; LANES],
    /// Only in the first block of a node.
    node: Node,
    /// In the stack of spare subtrees, the one below.
    below: Id,
}

const _: () = assert!(size_of::<Block<u64>>() <= 376);

impl<A> Block<A> {
    #[inline]
    pub fn next(&self) -> Option<Id> {
        (self.next != NONE).then_some(self.next)
    }
}

/// It is aligned so that no cache line is shared with another thread's.
#[repr(align(128))]
pub(crate) struct Tree<A> {
    /// It is full when this vector is, and there is no spare block.
    blocks: Vec<Block<A>>,
    pub root: Id,
    spare: Id,
    pub stakes: Stakes,
}

impl<A> Index<Id> for Tree<A> {
    type Output = Block<A>;

    #[inline]
    fn index(&self, id: Id) -> &Block<A> {
        &self.blocks[id as usize]
    }
}

impl<A> IndexMut<Id> for Tree<A> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Block<A> {
        &mut self.blocks[id as usize]
    }
}

impl<A: Copy + Eq> Tree<A> {
    /// A tree with room for `bytes`. It has no root until [`Tree::restart`].
    pub fn new(bytes: usize, stakes: Stakes) -> Self {
        let most = size_of::<Block<A>>().saturating_mul(NONE as usize / 2);
        Tree { blocks: crate::memory::reserve(bytes.min(most)), root: NONE, spare: NONE, stakes }
    }

    /// Forgets everything. `filler` is any action, for the lanes that have none.
    pub fn restart(&mut self, mover: Player, filler: A) {
        self.blocks.clear();
        self.blocks.reserve_exact(1);
        self.spare = NONE;
        let root = Node::new(mover, Proof::between(self.stakes.range(mover)));
        self.root = self.allot(root, filler).expect("there is room for one block");
    }

    /// Makes room for the actions of a new root, which must fit whatever the limit.
    pub fn make_room(&mut self, blocks: usize) {
        self.blocks.reserve_exact(blocks);
    }

    /// How many blocks fit.
    pub fn capacity(&self) -> usize {
        self.blocks.capacity()
    }

    #[inline]
    pub fn node(&self, id: Id) -> &Node {
        &self[id].node
    }

    #[inline]
    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self[id].node
    }

    #[inline]
    pub fn is_expanded(&self, id: Id) -> bool {
        self[id].len > 0
    }

    #[inline]
    pub fn chain(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&block| self[block].next())
    }

    #[inline]
    pub fn edges(&self, id: Id) -> impl Iterator<Item = Edge> {
        let lanes = |block| (0..self[block].len.into()).map(move |lane| Edge { block, lane });
        self.chain(id).flat_map(lanes)
    }

    pub fn find(&self, id: Id, action: A) -> Option<Edge> {
        self.chain(id).find_map(|block| {
            let actions = &self[block].actions[..self[block].len.into()];
            Some(Edge { block, lane: actions.iter().position(|&other| other == action)? })
        })
    }

    #[inline]
    pub fn step(&self, Edge { block, lane }: Edge) -> Step<A> {
        Step { action: self[block].actions[lane], ends_move: self[block].ends_move[lane] }
    }

    #[inline]
    pub fn turned(&self, Edge { block, lane }: Edge) -> bool {
        self[block].turned[lane]
    }

    #[inline]
    pub fn child(&self, Edge { block, lane }: Edge) -> Option<Id> {
        Some(self[block].children[lane]).filter(|&child| child != NONE)
    }

    /// The results of an action, for the player who chooses it.
    #[inline]
    pub fn results(&self, edge @ Edge { block, lane }: Edge) -> Results {
        if let Some(child) = self.child(edge) {
            return self.node(child).results.turn(self.turned(edge));
        }
        let games = f64::from(self[block].games[lane]);
        Results { games: games as u64, total: games * f64::from(self[block].mean[lane]) }
    }

    /// Adds to the results of an action, and gives their new mean.
    #[inline]
    pub fn record(&mut self, edge @ Edge { block, lane }: Edge, more: Results) -> f64 {
        let mut results = self.results(edge);
        results.add(more);
        if let Some(child) = self.child(edge) {
            self.node_mut(child).results = results.turn(self.turned(edge));
        }
        let mean = results.mean();
        (self[block].games[lane], self[block].mean[lane]) = (results.games as f32, mean as f32);
        mean
    }

    /// The proof for an action of the node `id`. Its distance includes the move in hand.
    #[inline]
    pub fn proof(&self, id: Id, edge: Edge) -> Proof {
        let ends_move = self.step(edge).ends_move;
        match self.child(edge) {
            Some(child) => self.node(child).proof.backed_up(self.turned(edge), ends_move),
            None => self.unknown(id).backed_up(false, ends_move),
        }
    }

    /// What the game's bounds alone prove of a node.
    #[inline]
    fn unknown(&self, id: Id) -> Proof {
        Proof::between(self.stakes.range(self.node(id).mover))
    }

    /// Takes in a proof about a node, and says whether it is news.
    pub fn prove(&mut self, id: Id, proof: Proof) -> bool {
        let (old, stakes) = (self.node(id).proof, self.stakes);
        // The game's bounds may name the winner, but they know nothing of the distance.
        let new = if old == self.unknown(id) { proof } else { old.and(proof, stakes) };
        self.node_mut(id).proof = new;
        new != old
    }

    /// Works out a node's proof from those of its actions, and closes the actions that can't beat
    /// it. Says whether the proof has changed.
    pub fn review(&mut self, id: Id) -> bool {
        let stakes = self.stakes;
        let proof = self.edges(id).map(|edge| self.proof(id, edge)).reduce(|a, b| a.or(b, stakes));
        let Some(proof) = proof.filter(|_| !self.node(id).partial) else { return false };
        // Only this tree's own guarantee counts, so that an action stays open while it is unsettled.
        let (assured, mut next) = (stakes.worth(proof.least), Some(id));
        while let Some(block) = next {
            for lane in 0..self[block].len.into() {
                if stakes.worth(self.proof(id, Edge { block, lane }).most) <= assured {
                    self[block].bonus[lane] = CLOSED;
                }
            }
            next = self[block].next();
        }
        self.prove(id, proof)
    }

    /// The node after an action of the node `id`, which is made if there is room.
    pub fn sprout(&mut self, id: Id, edge: Edge) -> Option<Id> {
        if let Some(child) = self.child(edge) {
            return Some(child);
        }
        let (chooser, turned) = (self.node(id).mover, self.turned(edge));
        let mover = if turned { chooser.opponent() } else { chooser };
        let mut node = Node::new(mover, Proof::between(self.stakes.range(mover)));
        node.results = self.results(edge).turn(turned);
        let child = self.allot(node, self.step(edge).action)?;
        self[edge.block].children[edge.lane] = child;
        Some(child)
    }

    /// Adds an action to the node whose last block is `last`, if there is room.
    #[inline]
    pub fn append(&mut self, last: Id, step: Step<A>, turned: bool) -> Option<Edge> {
        let mut block = last;
        if usize::from(self[last].len) == LANES {
            block = self.allot(*self.node(last), step.action)?;
            self[last].next = block;
        }
        let (lane, to) = (self[block].len.into(), &mut self[block]);
        (to.actions[lane], to.ends_move[lane], to.turned[lane]) =
            (step.action, step.ends_move, turned);
        to.len += 1;
        Some(Edge { block, lane })
    }

    /// Takes a node's actions away.
    pub fn strip(&mut self, id: Id) {
        self.release_rest(id);
        self[id] = Self::empty(*self.node(id), self[id].actions[0]);
    }

    /// Makes the node after an action the root, and lets go of the rest. `false` if there is none.
    pub fn advance(&mut self, action: A) -> bool {
        let Some(edge) = self.find(self.root, action) else { return false };
        let Some(child) = self.child(edge) else { return false };
        self[edge.block].children[edge.lane] = NONE;
        self.release(self.root);
        self.root = child;
        true
    }

    /// Makes the root's proof rest on its actions, as it may not if another thread told of it.
    /// `false` if it doesn't list them all.
    pub fn reopen(&mut self) -> bool {
        let root = self.root;
        if !self.is_expanded(root) || self.node(root).partial {
            return false;
        }
        self.node_mut(root).proof = self.unknown(root);
        self.review(root);
        true
    }

    /// Lets go of the nodes that have fewer than `games` and prove nothing, and counts the blocks
    /// that are left. Their actions keep their results.
    pub fn thin(&mut self, games: u64, halt: Halt<'_>) -> Going<usize> {
        let (mut kept, mut waiting) = (0, vec![self.root]);
        while let Some(block) = waiting.pop() {
            halt.check()?;
            kept += 1;
            waiting.extend(self[block].next());
            for lane in 0..self[block].len.into() {
                let Some(child) = self.child(Edge { block, lane }) else { continue };
                let node = self.node(child);
                if node.results.games < games && node.proof == self.unknown(child) {
                    self[block].children[lane] = NONE;
                    self.release(child);
                } else {
                    waiting.push(child);
                }
            }
        }
        Ok(kept)
    }

    fn release(&mut self, id: Id) {
        if id != NONE {
            self[id].below = std::mem::replace(&mut self.spare, id);
        }
    }

    /// Lets go of all that a block leads to. The next block of its chain is the first to be reused.
    fn release_rest(&mut self, id: Id) {
        let Block { children, next, .. } = self[id];
        children.into_iter().chain([next]).for_each(|other| self.release(other));
    }

    /// An empty block. Spare ones come first, so that no more memory is touched than is needed.
    fn allot(&mut self, node: Node, filler: A) -> Option<Id> {
        if self.spare != NONE {
            let id = self.spare;
            self.spare = self[id].below;
            self.release_rest(id);
            self[id] = Self::empty(node, filler);
            return Some(id);
        }
        let id = self.blocks.len();
        (id < self.blocks.capacity()).then(|| {
            self.blocks.push(Self::empty(node, filler));
            id as Id
        })
    }

    #[inline]
    fn empty(node: Node, filler: A) -> Block<A> {
        Block {
            games: [0.0; _],
            mean: [0.0; _],
            shared_games: [1.0; _],
            shared_total: [0.0; _],
            bonus: [CLOSED; _],
            keys: [0; _],
            next: NONE,
            len: 0,
            ends_move: [false; _],
            turned: [false; _],
            children: [NONE; _],
            actions: [filler; _],
            node,
            below: NONE,
        }
    }
}

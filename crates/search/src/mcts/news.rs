//! Keeping the threads' trees alike.
//!
//! In one tree for all, the threads would fight over the same few cache lines on every walk, and a
//! playout is often quicker than that. In trees wholly apart, each would find out the same things.
//! So each thread has its own, and every so often tells the others its new results and proofs for
//! the nodes that it visits most.

use std::sync::Mutex;

use super::proof::Proof;
use super::tree::{Edge, Id, Results, Tree};
use crate::crew::lock;

/// The most notes that wait for one thread. One that falls further behind does without the rest.
const MOST_NOTES: usize = 1024;

/// News of the node after an action, for the player to move there.
#[derive(Clone, Copy)]
struct Note<A> {
    /// The action follows the last note whose depth is one less.
    depth: usize,
    action: A,
    results: Results,
    proof: Proof,
}

/// An inbox for each thread.
pub(crate) struct Post<A>(Vec<Mutex<Vec<Note<A>>>>);

impl<A> Post<A> {
    /// About the most that the notes of one thread take.
    pub const BYTES: usize = 3 * MOST_NOTES * size_of::<Note<A>>();

    pub fn new(threads: usize) -> Self {
        Post((0..threads).map(|_| Mutex::default()).collect())
    }
}

/// One thread's use of the post.
pub(crate) struct Courier<'p, A> {
    post: &'p Post<A>,
    thread: usize,
    notes: Vec<Note<A>>,
    waiting: Vec<(usize, Edge)>,
    nodes: Vec<Id>,
}

impl<'p, A: Copy + Eq> Courier<'p, A> {
    pub fn new(post: &'p Post<A>, thread: usize) -> Self {
        Courier { post, thread, notes: Vec::new(), waiting: Vec::new(), nodes: Vec::new() }
    }

    /// Tells of the nodes that have at least `games` new games, or an urgent proof.
    pub fn send(&mut self, tree: &mut Tree<A>, games: u64) {
        let has_news = |tree: &Tree<A>, edge: Edge| {
            let node = |child| tree.node(child);
            tree[edge.block].games[edge.lane] >= games as f32
                && tree
                    .child(edge)
                    .map(node)
                    .is_some_and(|at| at.urgent || at.untold.games >= games)
        };
        self.notes.clear();
        self.waiting.clear();
        let (mut id, mut depth) = (tree.root, 0);
        while self.notes.len() < MOST_NOTES / 2 {
            let busy = tree.edges(id).filter(|&edge| has_news(tree, edge));
            self.waiting.extend(busy.map(|edge| (depth, edge)));
            let Some((at, edge)) = self.waiting.pop() else { break };
            (id, depth) = (tree.child(edge).expect("it has news"), at + 1);
            let (action, node) = (tree.step(edge).action, tree.node_mut(id));
            let results = std::mem::take(&mut node.untold);
            node.urgent = false;
            self.notes.push(Note { depth: at, action, results, proof: node.proof });
        }
        for (_, inbox) in self.post.0.iter().enumerate().filter(|(to, _)| *to != self.thread) {
            let mut inbox = lock(inbox);
            if inbox.len() + self.notes.len() <= MOST_NOTES {
                inbox.extend_from_slice(&self.notes);
            }
        }
    }

    /// Takes in what the others have told of the actions that this tree has.
    pub fn receive(&mut self, tree: &mut Tree<A>) {
        self.notes.clear();
        std::mem::swap(&mut self.notes, &mut lock(&self.post.0[self.thread]));
        self.nodes.clear();
        self.nodes.push(tree.root);
        for note in &self.notes {
            self.nodes.truncate(note.depth + 1);
            let Some(&id) = self.nodes.get(note.depth) else { continue };
            let Some(edge) = tree.find(id, note.action) else { continue };
            let results = note.results.turn(tree.turned(edge));
            tree.record(edge, results);
            if note.depth == 0 {
                tree.node_mut(id).results.add(results);
            }
            let Some(child) = tree.sprout(id, edge) else { continue };
            // In mid-move, a proof is no use without the action that keeps it.
            let both = tree.node(child).proof.and(note.proof, tree.stakes);
            if tree.step(edge).ends_move
                && both != tree.node(child).proof
                && tree.prove(child, both)
            {
                self.nodes.iter().rev().all(|&above| tree.review(above));
            }
            self.nodes.push(child);
        }
    }
}

//! The parts that no result shows: the use of room, and the news between threads.

use std::sync::atomic::AtomicBool;

use plyground_core::{Checked, Context, Game, Line, Payoff, Played, Player, Rng};

use super::freedom;
use super::news::{Courier, Post};
use super::proof::Proof;
use super::tree::{Block, Id, Results, Tree};
use crate::Objective;
use crate::halt::Halt;
use crate::path::{Path, Step};
use crate::score::Stakes;

/// Players take turns to name an unused number below 40, for 30 moves. The state has each one's
/// numbers and, if `ordered`, a digest of the order.
struct Naming {
    ordered: bool,
}

impl Game for Naming {
    type State = [u64; 3];
    type Action = u8;

    fn start(&self) -> [u64; 3] {
        [0; 3]
    }

    fn to_move(&self, state: &[u64; 3]) -> Player {
        Player::BOTH[(state[0] | state[1]).count_ones() as usize % 2]
    }

    fn outcome(&self, state: &[u64; 3], _: &mut Context) -> Checked<Option<Payoff>> {
        Ok((state[1].count_ones() == 15).then_some(0))
    }

    fn actions(&self, state: &[u64; 3], out: &mut Vec<u8>, _: &mut Context) -> Checked<()> {
        out.extend((0..40).filter(|number| (state[0] | state[1]) >> number & 1 == 0));
        Ok(())
    }

    fn play(
        &self,
        from: &[u64; 3],
        number: u8,
        to: &mut [u64; 3],
        _: &mut Context,
    ) -> Checked<Played> {
        *to = *from;
        to[self.to_move(from).index()] |= 1 << number;
        to[2] = from[2].wrapping_mul(41).wrapping_add(u64::from(self.ordered) * u64::from(number));
        Ok(Played::Legal)
    }
}

fn unhalted<T>(work: impl FnOnce(Halt<'_>) -> T) -> T {
    Halt::within(&AtomicBool::new(false), None, work)
}

fn tree(blocks: usize) -> Tree<u8> {
    let stakes = Stakes::new(&Naming { ordered: false }, Objective::Outcome);
    let mut tree = Tree::new(blocks * size_of::<Block<u8>>(), stakes);
    tree.restart(Player::First, 0);
    tree
}

fn expand(tree: &mut Tree<u8>, id: Id, actions: u8) -> Option<Id> {
    (0..actions).try_fold(id, |last, action| {
        Some(tree.append(last, Step { action, ends_move: true }, true)?.block)
    })
}

/// Adds random walks until there is no room.
fn fill(tree: &mut Tree<u8>, rng: &mut Rng) -> Option<()> {
    loop {
        let mut id = tree.root;
        while tree.is_expanded(id) {
            let edge = tree.find(id, rng.below(3) as u8).or(tree.find(id, 0))?;
            tree.record(edge, Results { games: 1, total: 1.0 });
            id = tree.sprout(id, edge)?;
        }
        expand(tree, id, 1 + rng.below(20) as u8)?;
    }
}

#[test]
fn every_block_that_is_let_go_is_used_again_once() {
    let (mut tree, mut rng) = (tree(300), Rng::new(1));
    let thin = |tree: &mut Tree<u8>, games| unhalted(|halt| tree.thin(games, halt).unwrap());
    for round in 0..40 {
        fill(&mut tree, &mut rng);
        assert_eq!(thin(&mut tree, 0), 300);
        let first = tree.find(tree.root, 0).unwrap();
        let games = tree.results(first).games;
        if round % 2 == 0 {
            assert!(thin(&mut tree, games) < 200);
            assert_eq!(tree.results(first).games, games);
        } else {
            assert!(tree.advance(0));
            assert_eq!(tree.node(tree.root).results.games, games);
        }
    }
}

#[test]
fn results_and_proofs_reach_the_other_threads_once() {
    let post = Post::new(2);
    let [(mut from, mut sender), (mut to, mut receiver)] = [0, 1].map(|thread| {
        let mut tree = tree(20);
        expand(&mut tree, 0, 10);
        (tree, Courier::new(&post, thread))
    });
    let [busy, quiet] = [9, 2].map(|action| from.find(0, action).unwrap());
    for (edge, games) in [(busy, 20), (quiet, 5)] {
        let (results, child) = (Results { games, total: 5.0 }, from.sprout(0, edge).unwrap());
        from.record(edge, results);
        from.node_mut(child).untold = results.turn(true);
    }
    let mut exchange = |from: &mut Tree<u8>, to: &mut Tree<u8>| {
        sender.send(from, 16);
        receiver.receive(to);
        [busy, quiet].map(|edge| (to.results(edge).games, to.results(edge).total))
    };
    assert_eq!(exchange(&mut from, &mut to), [(20, 5.0), (0, 0.0)]);

    let child = from.child(busy).unwrap();
    from.prove(child, Proof::ending(-3));
    from.node_mut(child).urgent = true;
    assert_eq!(exchange(&mut from, &mut to), [(20, 5.0), (0, 0.0)]);
    let Proof { least, distance, .. } = to.node(0).proof;
    assert_eq!((least, distance), (3, 1));
}

#[test]
fn freedom_tells_whether_the_order_of_moves_matters() {
    for (ordered, expected) in [(false, 1.0), (true, 0.0)] {
        let game = Naming { ordered };
        let line = Line::new(&game);
        let measure = |halt: Halt<'_>| {
            freedom::measure(&mut Path::new(&line, None, halt), &mut Rng::new(1)).unwrap()
        };
        assert_eq!(unhalted(measure), expected);
    }
}

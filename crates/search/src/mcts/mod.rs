//! Monte Carlo tree search: UCT with proved bounds on each node, and a tree for each thread.

mod choice;
mod playout;
mod tree;
mod worker;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use plyground_core::{Fault, Game, Rng};

use crate::report::Reporter;
use crate::task::{Answer, Task};
use playout::Playouts;
pub(crate) use tree::Forest;
use tree::Tree;
use worker::Worker;

/// Small budgets go to fewer threads, since many small trees are weaker than one large one.
const PLAYOUTS_PER_THREAD: u64 = 2000;
const NODES_PER_THREAD: u64 = 20_000;
const BYTES_PER_THREAD: usize = 1 << 20;
/// Walks between updates of the shared counts. Progress comes after 1, 2, 4... times as many.
const ROUND: u32 = 256;

/// What the search may use.
pub(crate) struct Means<'a, A> {
    pub forest: &'a mut Forest<A>,
    pub memory: usize,
    pub threads: usize,
    pub rng: &'a mut Rng,
}

/// What the threads share.
struct Team<'a, G: Game> {
    task: &'a Task<'a, G>,
    size: u64,
    any_action: G::Action,
    nodes: AtomicU64,
    games: AtomicU64,
}

pub(crate) fn search<G: Game>(
    task: &Task<'_, G>,
    means: Means<'_, G::Action>,
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let size = (means.threads.min(means.memory / BYTES_PER_THREAD) as u64)
        .min(task.limits.playouts.unwrap_or(u64::MAX) / PLAYOUTS_PER_THREAD)
        .min(task.limits.nodes.unwrap_or(u64::MAX) / NODES_PER_THREAD)
        .max(1);
    let (any_action, nodes, games) = (reporter.any_action(), 0.into(), 0.into());
    let team = &Team { task, size, any_action, nodes, games };
    let trees = means.forest.plant(size as usize, means.memory);
    let describe = |trees: &[Tree<G::Action>], reporter: &mut Reporter<'_, G>| {
        let found = choice::best_line(task.line.game(), trees, task.stakes, task.mover());
        reporter.describe(&found, team.nodes.load(Relaxed), team.games.load(Relaxed), task.halt)
    };

    thread::scope(|scope| {
        let (own, others) = trees.split_first_mut().expect("there is at least one tree");
        // A thread that the system refuses is done without.
        let spawn = |(index, tree)| {
            let rng = means.rng.split();
            let work = move || team.work(index, tree, rng, |_| Ok(()));
            thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        let helpers: Vec<_> = (1..).zip(others).filter_map(spawn).collect();
        let result = team.work(0, own, means.rng.split(), |tree| {
            let analysis = describe(std::slice::from_ref(tree), reporter)?;
            reporter.announce(&analysis);
            Ok(())
        });
        let join = |helper: thread::ScopedJoinHandle<'_, _>| {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        result.and(helpers.into_iter().try_for_each(join))
    })?;
    describe(trees, reporter)
}

impl<G: Game> Team<'_, G> {
    /// Grows one tree with this thread's share of the limits.
    fn work(
        &self,
        index: u64,
        tree: &mut Tree<G::Action>,
        rng: Rng,
        mut progress: impl FnMut(&Tree<G::Action>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let task = self.task;
        let share = |limit: Option<u64>| {
            limit.map_or(u64::MAX, |all| all / self.size + u64::from(index < all % self.size))
        };
        let mut path = task.path();
        path.node_limit = share(task.limits.nodes);
        let playouts = Playouts::new(path.game, self.size == 1 && task.limits.time.is_none());
        let game_limit = share(task.limits.playouts);
        // The vector moves to this thread's stack, so that no cache line is shared with another's.
        let mut own = std::mem::take(tree);
        let mut worker =
            Worker::new(path, &mut own, self.any_action, task.stakes, playouts, game_limit, rng);

        let mut result = Ok(());
        for round in 1u64.. {
            let (nodes, games) = (worker.path.nodes, worker.games);
            let walks =
                (0..ROUND).try_for_each(|_| if worker.is_done() { Ok(()) } else { worker.walk() });
            self.nodes.fetch_add(worker.path.nodes - nodes, Relaxed);
            self.games.fetch_add(worker.games - games, Relaxed);
            let going = task.settle(&mut worker.path, walks);
            let goes_on = matches!(going, Ok(Some(()))) && !worker.is_done();
            result = going.map(drop);
            if goes_on && round.is_power_of_two() {
                result = progress(worker.tree);
            }
            if !goes_on || result.is_err() {
                break;
            }
        }
        if self.size > 1 && (result.is_err() || worker.is_solved()) {
            task.halt.end();
        }
        *tree = own;
        result
    }
}

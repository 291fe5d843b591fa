//! Monte Carlo tree search: UCT with shared results and proved bounds, on a tree for each thread.

mod choice;
mod forest;
mod freedom;
mod grow;
mod news;
mod proof;
mod rave;
mod select;
mod settings;
#[cfg(test)]
mod tests;
mod tree;
mod worker;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyground_core::{Fault, Game, Rng};

use crate::crew;
use crate::playout::Playouts;
use crate::report::Reporter;
use crate::task::{Answer, Task};
pub(crate) use forest::Forest;
use grow::Gardener;
use news::{Courier, Post};
use rave::Ledger;
use select::{Policy, Spread};
pub use settings::MctsSettings;
use tree::Tree;
use worker::Worker;

/// Small budgets go to fewer threads, which would have no time to learn from each other.
const PLAYOUTS_PER_THREAD: u64 = 2000;
const NODES_PER_THREAD: u64 = 20_000;
const BYTES_PER_THREAD: usize = 1 << 20;
/// Walks between exchanges of news. Progress comes after 2, 4, 8... times as many.
const ROUND: u32 = 128;
/// A node's results are news after this many walks for each other thread, so that the work of
/// reading them doesn't grow with the threads.
const NEWS_WALKS: u64 = 16;

/// What the search may use.
pub(crate) struct Means<'a, G: Game> {
    pub forest: &'a mut Forest<G>,
    pub settings: MctsSettings,
    pub memory: usize,
    pub threads: usize,
    pub rng: &'a mut Rng,
}

/// What the threads share.
struct Team<'a, G: Game> {
    task: &'a Task<'a, G>,
    size: u64,
    policy: Policy,
    post: Post<G::Action>,
    nodes: AtomicU64,
    games: AtomicU64,
}

type Progress<'p, A> = &'p mut dyn FnMut(&Tree<A>) -> Result<(), Fault>;

pub(crate) fn search<G: Game>(
    task: &Task<'_, G>,
    Means { forest, settings, memory, threads, rng }: Means<'_, G>,
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let size = (threads.min(memory / BYTES_PER_THREAD) as u64)
        .min(task.limits.playouts.unwrap_or(u64::MAX) / PLAYOUTS_PER_THREAD)
        .min(task.limits.nodes.unwrap_or(u64::MAX) / NODES_PER_THREAD)
        .max(1) as usize;
    let for_news = if size > 1 { Post::<G::Action>::BYTES } else { 0 };
    let bytes = (memory / size).saturating_sub(for_news);
    let trees = forest.plant(task, (size, bytes), settings.reuse, reporter.any_action());

    let mut path = task.uncounted_path();
    let freedom = freedom::measure(&mut path, rng);
    let freedom = task.settle(&mut path, freedom)?.unwrap_or(0.0);
    let policy = Policy::new(settings, freedom);
    let (post, nodes, games) = (Post::new(size), 0.into(), 0.into());
    let team = &Team { task, size: size as u64, policy, post, nodes, games };
    let describe = |trees: &[Tree<G::Action>], reporter: &mut Reporter<'_, G>| {
        let (nodes, games) = (team.nodes.load(Relaxed), team.games.load(Relaxed));
        reporter.describe(&choice::read(task, trees), nodes, games, task.halt)
    };

    let mut hands = (0..).zip(trees.iter_mut()).map(|(index, tree)| (index, tree, rng.split()));
    let own = hands.next().expect("there is at least one tree");
    let lead = || {
        team.work(own, &mut |tree| {
            let analysis = describe(std::slice::from_ref(tree), reporter)?;
            reporter.announce(&analysis);
            Ok(())
        })
    };
    crew::run(task.halt, lead, hands, |hand| team.work(hand, &mut |_| Ok(())))?;
    describe(trees, reporter)
}

impl<G: Game> Team<'_, G> {
    /// Grows one tree with this thread's share of the limits.
    fn work(
        &self,
        (index, tree, rng): (u64, &mut Tree<G::Action>, Rng),
        progress: Progress<'_, G::Action>,
    ) -> Result<(), Fault> {
        let (task, game) = (self.task, self.task.line.game());
        let share = |limit: Option<u64>| crew::share(limit.unwrap_or(u64::MAX), index, self.size);
        let mut path = task.path();
        path.node_limit = share(task.limits.nodes);
        let mut courier = Courier::new(&self.post, index as usize);
        let mut worker = Worker {
            path,
            tree,
            policy: self.policy,
            playouts: Playouts::guided(game, self.size == 1 && task.limits.time.is_none()),
            rng,
            ledger: Ledger::new(game),
            gardener: Gardener::new(),
            walked: Vec::new(),
            spread: Spread::default(),
            ranks: task.rank > 1,
            games_per_leaf: 1,
            newsworthy: NEWS_WALKS * (self.size - 1),
            game_limit: share(task.limits.playouts),
            games: 0,
            moves: 0,
            walks: 0,
        };

        for round in 1u64.. {
            let (nodes, games) = (worker.path.nodes, worker.games);
            let walks =
                (0..ROUND).try_for_each(|_| if worker.is_done() { Ok(()) } else { worker.walk() });
            self.nodes.fetch_add(worker.path.nodes - nodes, Relaxed);
            self.games.fetch_add(worker.games - games, Relaxed);
            if task.settle(&mut worker.path, walks)?.is_none() || worker.is_done() {
                break;
            }
            if task.limits.time.is_some() && task.limits.playouts.is_none() {
                worker.fit_games_to_walks();
            }
            if self.size > 1 {
                courier.send(worker.tree, worker.newsworthy * worker.games_per_leaf);
                courier.receive(worker.tree);
            }
            if round > 1 && round.is_power_of_two() {
                progress(worker.tree)?;
            }
        }
        if self.size > 1 && worker.is_solved() {
            task.halt.end();
        }
        Ok(())
    }
}

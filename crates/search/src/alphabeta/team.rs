//! Threads that make one pass together.
//!
//! Each searches the whole tree, and they share the table. A thread puts off a move that another
//! is searching, and usually finds its result in the table later. The first to finish ends the pass.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use plyground_core::{Fault, Game};

use super::Means;
use super::root::Plan;
use super::search::Searcher;
use crate::judge::Pass;
use crate::task::Task;
use crate::{Evaluator, crew};

const CLAIMS: usize = 1 << 12;

/// What the threads tell each other during a pass. Races here change only who searches what.
pub(super) struct Board {
    over: AtomicBool,
    /// Names of the moves being searched, each in the one place that it hashes to.
    claims: Box<[AtomicU64]>,
}

impl Board {
    #[inline]
    pub fn is_over(&self) -> bool {
        self.over.load(Relaxed)
    }

    /// Notes that this thread searches a move, or gives `false` if another does.
    #[inline]
    pub fn claim(&self, name: u64) -> bool {
        let claim = &self.claims[name as usize % CLAIMS];
        let is_free = claim.load(Relaxed) != name;
        if is_free {
            claim.store(name, Relaxed);
        }
        is_free
    }

    #[inline]
    pub fn release(&self, name: u64) {
        self.claims[name as usize % CLAIMS].store(0, Relaxed);
    }
}

pub(super) struct Team<'a, G: Game, E> {
    task: &'a Task<'a, G>,
    means: Means<'a>,
    /// The first runs on the caller's thread.
    searchers: Vec<Searcher<'a, G, E>>,
    /// Room for the helpers' evaluators, until they are hired.
    forks: Option<&'a mut Vec<E>>,
}

impl<'a, G: Game, E: Evaluator<G>> Team<'a, G, E> {
    /// A team of one.
    pub fn new(
        task: &'a Task<'a, G>,
        means: Means<'a>,
        evaluator: &'a mut E,
        forks: &'a mut Vec<E>,
    ) -> Self {
        let searchers = vec![Searcher::new(task, means, evaluator)];
        Team { task, means, searchers, forks: Some(forks) }
    }

    pub fn leader(&mut self) -> &mut Searcher<'a, G, E> {
        &mut self.searchers[0]
    }

    pub fn nodes(&self) -> u64 {
        self.searchers.iter().map(|searcher| searcher.path.nodes).sum()
    }

    pub fn deepest(&self) -> u32 {
        self.searchers.iter().map(|searcher| searcher.path.deepest()).max().unwrap_or(0)
    }

    /// Brings in the other threads, if that hasn't been done and the evaluator can be forked.
    pub fn hire(&mut self) {
        let Some(forks) = self.forks.take() else { return };
        forks.extend((1..self.means.threads).map_while(|_| self.searchers[0].evaluator.fork()));
        if forks.is_empty() {
            return;
        }
        for evaluator in forks {
            let helper = self.searchers[0].helper(self.task, evaluator);
            self.searchers.push(helper);
        }
        let claims = (0..CLAIMS).map(|_| AtomicU64::new(0)).collect();
        let board = Arc::new(Board { over: false.into(), claims });
        self.searchers.iter_mut().for_each(|searcher| searcher.board = Some(board.clone()));
    }

    /// Makes a pass, which is cut short if the nodes of all passes reach `node_limit`.
    pub fn pass(
        &mut self,
        plan: &Plan<'_, G::Action>,
        node_limit: u64,
    ) -> Result<Pass<G::Action>, Fault> {
        let task = self.task;
        let share = node_limit.saturating_sub(self.nodes()) / self.searchers.len() as u64;
        for searcher in &mut self.searchers {
            searcher.path.node_limit = searcher.path.nodes.saturating_add(share);
        }
        self.means.table.begin_pass();
        let (leader, helpers) = self.searchers.split_first_mut().expect("a team has a leader");
        let Some(board) = leader.board.clone() else { return leader.pass(task, plan) };

        board.over.store(false, Relaxed);
        board.claims.iter().for_each(|claim| claim.store(0, Relaxed));
        let work = &|searcher: &mut Searcher<'a, G, E>| {
            let pass = searcher.pass(task, plan);
            if !matches!(pass, Ok(Pass { finished: false, .. })) {
                board.over.store(true, Relaxed);
            }
            pass
        };
        let wanted = helpers.iter_mut().take_while(|_| !board.is_over() && !task.halt.is_due());
        let mut passes = crew::gather(|| work(leader), wanted, work).into_iter();
        let mut best = passes.next().expect("the leader makes a pass")?;
        for pass in passes {
            let pass = pass?;
            if !best.finished && (pass.finished || pass.verdict.score > best.verdict.score) {
                best = pass;
            }
        }
        Ok(best)
    }
}

//! The threads' trees, which are kept from one search to the next.

use plyground_core::{Game, Line};

use super::tree::Tree;
use crate::Objective;
use crate::task::Task;

pub(crate) struct Forest<G: Game> {
    trees: Vec<Tree<G::Action>>,
    /// What the trees were planted for: the bytes of each, and the objective.
    plan: Option<(usize, Objective)>,
    /// The game that led to their root: its first position and its actions. Rules on repetition
    /// and the limit on moves make a proof depend on all of it.
    story: Option<(G::State, Vec<G::Action>)>,
}

impl<G: Game> Forest<G> {
    pub fn new() -> Self {
        Forest { trees: Vec::new(), plan: None, story: None }
    }

    /// `count` trees of `bytes` each, rooted at the task's position. With `reuse`, they keep what
    /// they know of it, if its game goes on from that of the last search.
    pub(super) fn plant(
        &mut self,
        task: &Task<'_, G>,
        (count, bytes): (usize, usize),
        reuse: bool,
        filler: G::Action,
    ) -> &mut Vec<Tree<G::Action>> {
        let plan = Some((bytes, task.stakes.objective));
        if (count, plan) != (self.trees.len(), self.plan) {
            *self = Forest { plan, ..Forest::new() };
            self.trees.resize_with(count, || Tree::new(bytes, task.stakes));
        }
        let (before, (first, actions)) = (self.story.take(), story(task.line));
        // A tree that lacks some moves of its root must not be mixed with one that has them all.
        let whole = task.only.is_empty();
        let since = before
            .filter(|before| reuse && whole && task.rank <= 1 && before.0 == first)
            .and_then(|before| actions.strip_prefix(&before.1[..]));
        for tree in &mut self.trees {
            let follows = since.is_some_and(|since| since.iter().all(|&step| tree.advance(step)));
            if !(follows && tree.reopen()) {
                tree.restart(task.mover(), filler);
            }
        }
        self.story = whole.then_some((first, actions));
        &mut self.trees
    }
}

fn story<G: Game>(line: &Line<'_, G>) -> (G::State, Vec<G::Action>) {
    let actions = line.moves().iter().flat_map(|played| &played.actions);
    (line.states()[0].clone(), actions.copied().collect())
}

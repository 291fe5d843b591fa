//! One pass over the root, within aspiration windows.

use plyground_core::{Fault, Game};

use super::search::Searcher;
use crate::Evaluator;
use crate::halt::Going;
use crate::judge::{Judge, Pass, Scored, first_move};
use crate::score::{Score, Window};
use crate::task::Task;

/// A window that has missed this often is opened all the way.
const WIDENINGS: u32 = 2;

/// What a pass is asked to do.
pub(super) struct Plan<'p, A> {
    pub depth: u32,
    pub selective: bool,
    /// The last finished pass, whose best move is searched first.
    pub last: &'p Pass<A>,
    pub aspiration: Option<Aspiration>,
}

/// A guess at the score of a pass. A narrow window around it cuts more, if it holds the score.
#[derive(Clone, Copy)]
pub(super) struct Aspiration {
    centre: i64,
    reach: i64,
}

impl Aspiration {
    /// From the scores of the passes so far. Estimates have no known scale, so the reach comes from
    /// how they have moved; and they often swing with who moves last, so every other pass counts.
    pub fn after(scores: &[Score]) -> Option<Aspiration> {
        let recent: [Score; 4] = *scores.last_chunk()?;
        if recent.iter().any(|score| score.payoff() != 0) {
            return None;
        }
        let [a, b, c, d] = recent.map(Score::as_estimate);
        Some(Aspiration { centre: c, reach: 1 + ((c - a).abs() + (d - b).abs()) / 2 })
    }
}

impl<'a, G: Game, E: Evaluator<G>> Searcher<'a, G, E> {
    pub(super) fn pass(
        &mut self,
        task: &Task<'a, G>,
        plan: &Plan<'_, G::Action>,
    ) -> Result<Pass<G::Action>, Fault> {
        self.selective = plan.selective;
        if plan.last.ranked > 0 {
            return plan.last.rank_again(task, self, plan.depth);
        }
        self.favourite.clear();
        self.favourite.extend(plan.last.moves.iter().flat_map(|best| first_move(&best.steps)));
        let mut best = None;
        let result = self.aspire(plan, &mut best);
        Ok(Pass::of_best(best, task.settle(&mut self.path, result)?.is_some()))
    }

    /// Searches until the score falls inside the window. `best` is kept up even if it is cut short.
    fn aspire(
        &mut self,
        plan: &Plan<'_, G::Action>,
        best: &mut Option<Scored<G::Action>>,
    ) -> Going<()> {
        let (mut window, mut reach) = (Window::FULL, 0);
        if let Some(guess) = plan.aspiration {
            reach = guess.reach;
            window.alpha = Score::estimate(guess.centre - reach);
            window.beta = Score::estimate(guess.centre + reach);
        }
        for misses in 0.. {
            self.path.visit()?;
            let result = self.judge(plan.depth, window);
            let verdict = result.unwrap_or(self.best_so_far());
            if verdict.score > window.alpha {
                *best =
                    Some(Scored { steps: self.line().iter().rev().copied().collect(), verdict });
            }
            let score = result?.score;
            reach *= 3;
            let beyond = |score: Score| match misses < WIDENINGS && score.payoff() == 0 {
                true => Score::estimate(score.as_estimate() + reach),
                false => Score::INFINITE,
            };
            if score <= window.alpha {
                window.alpha = -beyond(-score);
            } else if score >= window.beta {
                window.beta = beyond(score);
            } else {
                break;
            }
        }
        Ok(())
    }
}

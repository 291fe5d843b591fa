//! What the depth-limited searches have in common, and the ranking of moves that is built on it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plyground_core::{Fault, Game};

use crate::halt::Going;
use crate::path::{Path, Step};
use crate::report::Finding;
use crate::score::{Score, Verdict, Window};
use crate::task::Task;
use crate::{Evaluator, Method};

/// A search of the position in hand to a fixed depth.
pub(crate) trait Judge<'a, G: Game + 'a> {
    type Evaluator: Evaluator<G>;

    fn tools(&mut self) -> (&mut Path<'a, G>, &mut Self::Evaluator);

    /// The verdict on the position in hand, looking as far as `depth` moves from the root.
    fn judge(&mut self, depth: u32, window: Window) -> Going<Verdict>;

    /// The best play from the position that was judged, last step first.
    fn line(&self) -> &[Step<G::Action>];

    fn path(&mut self) -> &mut Path<'a, G> {
        self.tools().0
    }

    /// Judges the play that starts with these legal steps from the root. The verdict is for the
    /// player at the root, and is only an upper bound unless it is above `alpha`.
    fn after(
        &mut self,
        steps: &[Step<G::Action>],
        depth: u32,
        alpha: Score,
    ) -> Going<Scored<G::Action>> {
        let turned = self.path().follow(steps)?;
        let verdict = self.judge(depth, Window::above(alpha).handed_down(turned))?;
        self.path().rewind();
        let steps = steps.iter().chain(self.line().iter().rev()).copied().collect();
        Ok(Scored { steps, verdict: verdict.backed_up(turned) })
    }
}

/// Play from the root, and its worth to the player there.
#[derive(Clone, Debug)]
pub(crate) struct Scored<A> {
    pub steps: Vec<Step<A>>,
    pub verdict: Verdict,
}

impl<A> Scored<A> {
    pub fn finding<G: Game>(&self, task: &Task<'_, G>, method: Method, depth: u32) -> Finding<A>
    where
        A: Copy,
    {
        let verdict = task.stakes.sharpen(self.verdict, task.mover());
        Finding::scored(method, self.steps.clone(), verdict, depth, task.stakes, task.mover())
    }
}

/// The steps of the first move of some play.
pub(crate) fn first_move<A>(steps: &[Step<A>]) -> &[Step<A>] {
    steps.split_inclusive(|step| step.ends_move).next().unwrap_or_default()
}

/// What one pass over the root found.
pub(crate) struct Pass<A> {
    /// Best first: every move that was searched in a ranking, and otherwise the best alone.
    pub moves: Vec<Scored<A>>,
    /// The verdict on the root.
    pub verdict: Verdict,
    pub finished: bool,
    /// How many of the moves are ranked. The scores of the rest are upper bounds.
    pub ranked: usize,
}

impl<A: Copy> Pass<A> {
    /// What comes before the first pass. It holds the moves to rank, if the task asks for that and
    /// they can be listed.
    pub fn before<G: Game<Action = A>>(
        task: &Task<'_, G>,
        path: &mut Path<'_, G>,
    ) -> Result<Self, Fault> {
        let listed = if task.rank > 0 { path.all_moves() } else { Ok(Vec::new()) };
        let moves = task.settle(path, listed)?.unwrap_or_default();
        let verdict = Verdict::NO_MOVE;
        let moves: Vec<_> = moves.into_iter().map(|steps| Scored { steps, verdict }).collect();
        Ok(Pass { ranked: task.rank.min(moves.len()), moves, verdict, finished: false })
    }

    /// A pass that looked only for the best move.
    pub fn of_best(best: Option<Scored<A>>, finished: bool) -> Self {
        let mut verdict = best.as_ref().map_or(Verdict::NO_MOVE, |best| best.verdict);
        verdict.at_most &= finished;
        Pass { moves: best.into_iter().collect(), verdict, finished, ranked: 0 }
    }

    /// The next pass of a ranking: each move in turn, asked only whether it is among the best.
    pub fn rank_again<'a, G: Game<Action = A>>(
        &self,
        task: &Task<'a, G>,
        judge: &mut impl Judge<'a, G>,
        depth: u32,
    ) -> Result<Self, Fault> {
        let (mut moves, mut leaders) = (Vec::new(), BinaryHeap::new());
        let searched = judge.path().visit().and_then(|()| {
            self.moves.iter().try_for_each(|earlier| {
                let to_beat = if leaders.len() == self.ranked { leaders.pop() } else { None };
                let alpha = to_beat.map_or(-Score::INFINITE, |Reverse(score)| score);
                let scored = judge.after(first_move(&earlier.steps), depth, alpha)?;
                leaders.push(Reverse(alpha.max(scored.verdict.score)));
                moves.push(scored);
                Ok(())
            })
        });
        let finished = task.settle(judge.path(), searched)?.is_some();
        // The sort is stable, so a bound stays behind the exact score that it equals.
        moves.sort_by_key(|scored| Reverse(scored.verdict.score));
        let mut verdict = Verdict { at_most: finished, ..Verdict::NO_MOVE };
        for scored in &moves {
            verdict.consider(scored.verdict);
        }
        let verdict = task.stakes.sharpen(verdict, task.mover());
        Ok(Pass { ranked: self.ranked.min(moves.len()), moves, verdict, finished })
    }

    /// Whether no deeper pass can change the ranking, if there is one.
    pub fn ranking_is_final<G: Game>(&self, task: &Task<'_, G>, depth: u32) -> bool {
        let sharp = |scored: &Scored<A>| task.stakes.sharpen(scored.verdict, task.mover());
        let (ranked, rest) = self.moves.split_at(self.ranked);
        let Some(last) = ranked.last() else { return true };
        let is_exact = |verdict: Verdict| {
            verdict.at_least && verdict.at_most && verdict.score.end_ply() <= Some(depth)
        };
        ranked.iter().map(sharp).all(is_exact)
            && (task.stakes.is_greatest(last.verdict.score.payoff(), task.mover())
                || rest.iter().all(|scored| scored.verdict.at_most))
    }

    /// The result, unless no move was searched.
    pub fn finding<G: Game>(
        &self,
        task: &Task<'_, G>,
        method: Method,
        depth: u32,
    ) -> Option<Finding<A>> {
        let best = Scored { steps: self.moves.first()?.steps.clone(), verdict: self.verdict };
        let ranked = self.moves[..self.ranked].iter();
        let ranking = ranked.map(|scored| scored.finding(task, method, depth)).collect();
        Some(Finding { ranking, ..best.finding(task, method, depth) })
    }
}

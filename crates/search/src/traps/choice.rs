//! Choosing among the candidates, and naming the trap.

use plyground_core::{Fault, Game};

use super::{Candidate, Hunt, Reply};
use crate::judge::Scored;
use crate::report::{Reporter, hurry};
use crate::task::Task;
use crate::{Analysis, Evaluation, Mistake, RankedMove, Trap};

impl<G: Game, J> Hunt<'_, '_, G, J> {
    /// The mean payoff after the likely replies, and then the mean estimate.
    fn mean(&self, candidate: &Candidate<G::Action>) -> Mean {
        let own = &candidate.play;
        let plays = candidate.replies.iter().map(|reply| reply.punishment.as_ref().unwrap_or(own));
        let mut mean = Mean { payoffs: 0, estimates: 0, count: 0 };
        for play in plays.chain(candidate.replies.is_empty().then_some(own)) {
            let score = play.verdict.score;
            mean.payoffs += i128::from(score.payoff());
            if score.payoff() == 0 && !self.by_payoff {
                mean.estimates += i128::from(score.as_estimate());
            }
            mean.count += 1;
        }
        mean
    }

    /// The candidate with the best mean, if it has a reply that errs. Among equals it is the one
    /// with the best value.
    pub(super) fn choice(&self) -> Option<&Candidate<G::Action>> {
        let errs =
            |candidate: &&Candidate<_>| candidate.replies.iter().any(|r| r.punishment.is_some());
        let mut chosen = self.candidates.first()?;
        for candidate in self.candidates.iter().filter(errs) {
            let by_value = candidate.play.verdict.score.cmp(&chosen.play.verdict.score);
            if self.mean(candidate).compare(self.mean(chosen)).then(by_value).is_gt() {
                chosen = candidate;
            }
        }
        Some(chosen).filter(errs)
    }

    /// Puts a trap, its move and its line into the analysis.
    pub(super) fn name(
        &self,
        chosen: &Candidate<G::Action>,
        analysis: &mut Analysis<G::Action>,
        reporter: &mut Reporter<'_, G>,
    ) -> Result<(), Fault> {
        let (task, hurried) = (self.task, &hurry(self.task.halt));
        let finding = |play: &Scored<_>| play.finding(task, analysis.method, self.depth);
        let own = reporter.spell(&finding(&chosen.play), hurried)?;
        let mut errors: Vec<_> =
            chosen.replies.iter().filter_map(|r| Some((r, r.punishment.as_ref()?))).collect();
        errors.sort_by_key(|(_, punishment)| std::cmp::Reverse(punishment.verdict.score));
        let mut mistakes = Vec::new();
        for (reply, punishment) in errors {
            let moves = reply.steps.iter().filter(|step| step.ends_move).count();
            let after = reporter.spell(&finding(punishment), hurried)?;
            let bait = Scored { steps: reply.steps.clone(), verdict: punishment.verdict };
            let line = match after.line.len() < moves {
                true => reporter.spell(&finding(&bait), &|| false)?.line,
                false => after.line,
            };
            let RankedMove { value, proven, distance, .. } = after;
            mistakes.push(Mistake {
                reply: line[moves - 1].clone(),
                value,
                proven,
                distance,
                line,
            });
        }

        let Mean { payoffs, estimates, count } = self.mean(chosen);
        let mean = match self.by_payoff || payoffs != 0 {
            true => Evaluation::MeanPayoff(shown_mean(task, chosen)),
            false => Evaluation::Estimate((estimates / count).min(i32::MAX.into()) as i32),
        };
        if let (Evaluation::Estimate(now), Evaluation::Estimate(before)) =
            (own.value, &mut analysis.value)
        {
            // The table may have learned more since the first search.
            *before = now.max(*before);
        }
        let keeps_value = own.value == analysis.value;
        analysis.distance = own.distance.filter(|_| keeps_value);
        (analysis.best, analysis.line) = (Some(own.play), own.line);
        let (value, proven, likely_replies) = (own.value, own.proven, chosen.replies.len());
        analysis.trap = Some(Trap { value, proven, mean, likely_replies, mistakes });
        Ok(())
    }
}

/// The mean payoff after a candidate's likely replies, in shown units.
fn shown_mean<G: Game>(task: &Task<'_, G>, candidate: &Candidate<G::Action>) -> f64 {
    let after = |reply: &Reply<_>| reply.punishment.as_ref().unwrap_or(&candidate.play).verdict;
    let shown = |reply| task.line.game().payoff_number(after(reply).score.payoff());
    candidate.replies.iter().map(shown).sum::<f64>() / candidate.replies.len() as f64
}

/// Sums and their count, so that equal means are exactly equal.
#[derive(Clone, Copy)]
struct Mean {
    payoffs: i128,
    estimates: i128,
    count: i128,
}

impl Mean {
    fn compare(self, other: Mean) -> std::cmp::Ordering {
        let scaled = |mean: Mean, by: Mean| (mean.payoffs * by.count, mean.estimates * by.count);
        scaled(self, other).cmp(&scaled(other, self))
    }
}

//! Traps: among the moves that keep the value, the one that does best against a hasty opponent.
//!
//! This stage follows a search. It may be cut short anywhere: a move is chosen only once its own
//! value is known, and a reply is taken to gain nothing until a search shows that it does.

mod choice;

use plyground_core::{Game, Payoff};

use crate::evaluate::Level;
use crate::halt::Going;
use crate::judge::{Judge, Scored};
use crate::minimax::Negamax;
use crate::path::Step;
use crate::report::Reporter;
use crate::score::{Score, Verdict, Window};
use crate::task::{Answer, Task};
use crate::{Analysis, Evaluation, Evaluator, Method};

/// How many moves the opponent looks ahead: its reply, and the answer to that.
const SIGHT: u32 = 2;

/// A move that may be played.
struct Candidate<A> {
    /// The move, and the best play after it.
    play: Scored<A>,
    /// The replies that look best to the opponent.
    replies: Vec<Reply<A>>,
}

struct Reply<A> {
    /// From the root to the end of the reply.
    steps: Vec<Step<A>>,
    /// The best play after it, if that is better than the move's own value.
    punishment: Option<Scored<A>>,
    /// Whether no deeper search can change that.
    settled: bool,
}

struct Hunt<'t, 'a, G: Game, J> {
    task: &'t Task<'a, G>,
    judge: J,
    opponent: Negamax<G::Action>,
    /// The depth of the search that found the value.
    depth: u32,
    /// Whether the value is a payoff, so that estimates are of no account.
    by_payoff: bool,
    proven: bool,
    /// A candidate must score above this.
    floor: Score,
    /// Moves that aren't yet known to be above or below the floor.
    undecided: Vec<Vec<Step<G::Action>>>,
    /// The search's own choice comes first.
    candidates: Vec<Candidate<G::Action>>,
}

/// Changes the move of `analysis` to the best trap that gives up at most `risk`, if there is one.
pub(crate) fn lay<'a, G: Game>(
    task: &Task<'a, G>,
    judge: impl Judge<'a, G>,
    mut analysis: Analysis<G::Action>,
    risk: f64,
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let (game, stakes) = (task.line.game(), task.stakes);
    let floor = match analysis.value {
        Evaluation::Payoff(payoff) if !is_worth_trying(task, stakes.worth(payoff)) => None,
        Evaluation::Payoff(payoff) => Some(payoff_floor(game, task, stakes.worth(payoff), risk)),
        Evaluation::Estimate(estimate) => {
            Some(Score::estimate(i64::from(estimate) - risk.min(u32::MAX.into()) as i64 - 1))
        }
        _ => None,
    };
    let (Some(floor), Some(best), 1..) = (floor, &analysis.best, analysis.depth) else {
        return Ok(analysis);
    };
    let mut hunt = Hunt {
        task,
        judge,
        opponent: Negamax::new(Method::AlphaBeta, stakes),
        depth: analysis.depth,
        by_payoff: matches!(analysis.value, Evaluation::Payoff(_)),
        proven: analysis.proven,
        floor,
        undecided: Vec::new(),
        candidates: Vec::new(),
    };
    let result = hunt.run(&best.actions);
    task.settle(hunt.judge.path(), result)?;
    if let Some(chosen) = hunt.choice() {
        hunt.name(chosen, &mut analysis, reporter)?;
    }
    let nodes = hunt.judge.path().nodes;
    reporter.count(&mut analysis, nodes, 0);
    Ok(analysis)
}

/// Nothing beats the greatest payoff. And a win that has come round to the same position is taken,
/// since the opponent has declined the trap.
fn is_worth_trying<G: Game>(task: &Task<'_, G>, payoff: Payoff) -> bool {
    let earlier = &task.line.states()[..task.line.moves().len()];
    !(task.stakes.is_greatest(payoff, task.mover())
        || payoff > 0 && earlier.contains(task.line.state()))
}

/// The greatest score whose payoff is more than `risk`, in shown units, below `payoff`.
fn payoff_floor<G: Game>(game: &G, task: &Task<'_, G>, payoff: Payoff, risk: f64) -> Score {
    let shown = |payoff: Payoff| game.payoff_number(payoff * task.mover().sign());
    let allows = |less| risk > 0.0 && (shown(payoff) - shown(less)).abs() <= risk * (1.0 + 1e-12);
    let (mut low, mut high) = (task.stakes.range(task.mover()).0.min(payoff), payoff);
    while low < high {
        let middle = low + (high.abs_diff(low) / 2) as Payoff;
        (low, high) = if allows(middle) { (low, middle) } else { (middle + 1, high) };
    }
    if high == 0 { Score::estimate(-1) } else { Score::below_payoff(high) }
}

impl<'a, G: Game, J: Judge<'a, G>> Hunt<'_, 'a, G, J> {
    fn run(&mut self, best: &[G::Action]) -> Going<()> {
        let mut moves = self.judge.path().all_moves()?;
        let is_best = |steps: &Vec<Step<_>>| steps.iter().map(|step| &step.action).eq(best);
        let Some(best) = moves.iter().position(is_best) else { return Ok(()) };
        let play = self.judge.after(&moves.remove(best), self.depth, -Score::INFINITE)?;
        self.admit(play)?;
        self.undecided = moves;
        self.sift(self.depth)?;

        self.punish(0, self.depth)?;

        // A proof of the value needn't have reached the end of every other line.
        let last_depth =
            self.task.limits.depth.unwrap_or(u32::MAX).min(self.judge.path().last_ply());
        for depth in self.depth + 1..=last_depth {
            let mut replies = self.candidates.iter().flat_map(|candidate| &candidate.replies);
            if !self.proven || self.undecided.is_empty() && replies.all(|reply| reply.settled) {
                break;
            }
            self.sift(depth)?;
            self.punish(0, depth)?;
        }
        Ok(())
    }

    /// Searches the undecided moves again, since all that a search leaves of them is a bound.
    fn sift(&mut self, depth: u32) -> Going<()> {
        for steps in std::mem::take(&mut self.undecided) {
            // The last part of the budget is kept for the replies.
            let nodes = self.judge.path().nodes;
            if self.task.is_late() || self.task.limits.nodes.is_some_and(|all| nodes > all / 2) {
                break;
            }
            let play = self.judge.after(&steps, depth, self.floor)?;
            let Verdict { score, at_least, at_most } =
                self.task.stakes.sharpen(play.verdict, self.task.mover());
            let is_guess = !at_least && (self.proven || score.payoff() == 0);
            if score > self.floor && !(self.by_payoff && is_guess) {
                self.admit(play)?;
            } else if score > self.floor || !at_most {
                self.undecided.push(steps);
            }
        }
        Ok(())
    }

    /// Makes a candidate of a move, with the replies that the opponent may choose.
    fn admit(&mut self, play: Scored<G::Action>) -> Going<()> {
        let (path, evaluator) = self.judge.tools();
        // After an extra turn, the best line says how the opponent's turn is reached.
        let mut turn = 0;
        while turn < play.steps.len() && path.mover() == self.task.mover() {
            path.follow(&play.steps[turn..=turn])?;
            turn += 1;
        }
        let replies_here = path.mover() != self.task.mover() && !path.at_cap();
        let moves = match replies_here && path.outcome()?.is_none() {
            true => path.all_moves()?,
            false => Vec::new(),
        };

        let (top, depth) = (path.top(), path.ply() + SIGHT);
        let (mut replies, mut best) = (Vec::new(), -Score::INFINITE);
        for reply in moves {
            let turned = path.follow(&reply)?;
            let window = Window::above(best.previous()).handed_down(turned);
            // Mobility alone is no judgement: an opponent with no more than that sees only endings.
            let verdict = match evaluator.is_informed() {
                true => self.opponent.run(path, evaluator, depth, window)?,
                false => self.opponent.run(path, &mut Level, depth, window)?,
            };
            path.back_to(top);
            let looks = verdict.backed_up(turned).score;
            if looks > best {
                replies.clear();
            }
            if looks >= best {
                let steps = [&play.steps[..turn], &reply].concat();
                replies.push(Reply { steps, punishment: None, settled: false });
                best = looks;
            }
        }
        path.rewind();
        self.candidates.push(Candidate { play, replies });

        // A budget may not last, so shallow searches first find the replies that lose soon.
        let (limits, mut shallow) = (self.task.limits, SIGHT + 2);
        while shallow < self.depth && (limits.time.is_some() || limits.nodes.is_some()) {
            self.punish(self.candidates.len() - 1, shallow)?;
            shallow += shallow / 2;
        }
        Ok(())
    }

    /// Searches what follows each likely reply, for the candidates from `first` on.
    fn punish(&mut self, first: usize, depth: u32) -> Going<()> {
        for Candidate { play, replies } in &mut self.candidates[first..] {
            let own = play.verdict.score;
            // Winning sooner or losing later is no gain.
            let alpha = if own.payoff() == 0 { own } else { Score::below_payoff(own.payoff() + 1) };
            for reply in replies.iter_mut().filter(|reply| !reply.settled) {
                let mut after = self.judge.after(&reply.steps, depth, alpha)?;
                after.verdict = self.task.stakes.sharpen(after.verdict, self.task.mover());
                let Verdict { score, at_least, at_most } = after.verdict;
                // Estimates can be compared only at one depth.
                let gains = match score.payoff() > own.payoff() {
                    true => at_least || depth >= self.depth,
                    false => score > alpha && !self.by_payoff && depth == self.depth,
                };
                reply.settled = self.by_payoff && at_most && (at_least || score <= alpha);
                if gains || depth >= self.depth && !reply.is_proved() {
                    reply.punishment = gains.then_some(after);
                }
            }
        }
        Ok(())
    }
}

impl<A> Reply<A> {
    fn is_proved(&self) -> bool {
        self.punishment.as_ref().is_some_and(|play| play.verdict.at_least)
    }
}

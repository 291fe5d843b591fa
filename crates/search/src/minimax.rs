//! The textbook searches, in the game's own move order: minimax, and alpha-beta, which is minimax
//! with a window. They are the slow twins of the tuned search.
//!
//! Both are negamax: a score is for the player to move, and changes sign when the turn does. Frames
//! on the heap stand in for recursion, so any depth is safe.

use plyground_core::Game;

use crate::evaluate::leaf;
use crate::halt::Going;
use crate::judge::{Judge, Pass, Scored};
use crate::path::{Path, Step};
use crate::report::{Finding, Reporter};
use crate::score::{Stakes, Verdict, Window};
use crate::task::{Answer, Task};
use crate::{Evaluator, Method};

/// A position on the path.
struct Frame<A> {
    /// Last first.
    untried: Vec<A>,
    /// The mover can already get `alpha`, and the opponent needn't allow more than `beta`.
    window: Window,
    best: Verdict,
    /// The best play from here, last step first.
    line: Vec<Step<A>>,
}

pub(crate) struct Negamax<A> {
    frames: Vec<Frame<A>>,
    stakes: Stakes,
    prunes: bool,
}

impl<A: Copy> Negamax<A> {
    /// Alpha-beta if that is the method, and otherwise minimax.
    pub fn new(method: Method, stakes: Stakes) -> Self {
        Negamax { frames: Vec::new(), stakes, prunes: method == Method::AlphaBeta }
    }

    /// The verdict on the position in hand, looking as far as `depth` moves from the root.
    pub fn run<G: Game<Action = A>>(
        &mut self,
        path: &mut Path<'_, G>,
        evaluator: &mut impl Evaluator<G>,
        depth: u32,
        window: Window,
    ) -> Going<Verdict> {
        let Negamax { ref mut frames, stakes, prunes } = *self;
        let (base, mut arriving) = (path.top(), Some(window.timeless()));
        loop {
            let top = path.top() - base;
            if frames.len() == top {
                let (untried, line) = (Vec::new(), Vec::new());
                frames.push(Frame { untried, window, best: Verdict::NO_MOVE, line });
            }
            let frame = &mut frames[top];

            // A new position is either judged at once, or has its candidates listed.
            let mut judged = None;
            if let Some(window) = arriving.take() {
                (frame.window, frame.best) = (window, Verdict::NO_MOVE);
                frame.line.clear();
                judged = leaf(path, depth, stakes, evaluator)?;
                if judged.is_none() {
                    path.list(&mut frame.untried)?;
                    frame.untried.reverse();
                }
            }

            // Go down while there are candidates left.
            let verdict = if let Some(verdict) = judged {
                verdict
            } else if let Some(action) = frame.untried.pop() {
                arriving = path.push(action)?.then(|| frame.window.handed_down(path.turned()));
                continue;
            } else if frame.best.has_move() {
                stakes.sharpen(frame.best, path.mover())
            } else {
                stakes.ending(path.stuck()?, path.ply())
            };

            // Hand the verdict to the position before.
            let [.., parent, child] = &mut frames[..=top] else { return Ok(verdict) };
            let (mut verdict, step) = (verdict.backed_up(path.turned()), path.pop());
            let value = verdict.score.timeless();
            if prunes && value == parent.best.score.timeless() && !verdict.at_least {
                // A bound is no tie, however soon it seems to win.
                verdict.score = parent.best.score;
            }
            if parent.best.consider(verdict) {
                std::mem::swap(&mut parent.line, &mut child.line);
                parent.line.push(step);
            }

            // The cut-off: the opponent won't come here, so the other moves don't matter.
            parent.window.alpha = parent.window.alpha.max(value);
            if prunes && parent.window.alpha >= parent.window.beta && !parent.untried.is_empty() {
                parent.untried.clear();
                parent.best.at_most = false;
            }
        }
    }
}

/// A textbook search with its path and its evaluator.
pub(crate) struct Textbook<'a, G: Game, E> {
    path: Path<'a, G>,
    evaluator: &'a mut E,
    negamax: Negamax<G::Action>,
}

impl<'a, G: Game, E: Evaluator<G>> Textbook<'a, G, E> {
    pub fn new(task: &Task<'a, G>, method: Method, evaluator: &'a mut E) -> Self {
        Textbook { path: task.path(), evaluator, negamax: Negamax::new(method, task.stakes) }
    }
}

impl<'a, G: Game, E: Evaluator<G>> Judge<'a, G> for Textbook<'a, G, E> {
    type Evaluator = E;

    fn tools(&mut self) -> (&mut Path<'a, G>, &mut E) {
        (&mut self.path, self.evaluator)
    }

    fn judge(&mut self, depth: u32, window: Window) -> Going<Verdict> {
        self.negamax.run(&mut self.path, self.evaluator, depth, window)
    }

    fn line(&self) -> &[Step<G::Action>] {
        self.negamax.frames.first().map_or(&[], |frame| &frame.line)
    }
}

/// Makes one pass to the depth limit or, without one, a pass at each depth in turn.
pub(crate) fn search<G: Game>(
    task: &Task<'_, G>,
    method: Method,
    evaluator: &mut impl Evaluator<G>,
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let mut searcher = Textbook::new(task, method, evaluator);
    let mut found = Finding::nothing(method, task.stakes.range(task.mover()));
    let (mut pass, mut described) = (Pass::before(task, &mut searcher.path)?, None);
    for depth in task.limits.depth.map_or(1..=searcher.path.last_ply(), |depth| depth..=depth) {
        pass = if pass.ranked > 0 {
            pass.rank_again(task, &mut searcher, depth)?
        } else {
            let result = searcher.path.visit().and_then(|()| searcher.judge(depth, Window::FULL));
            let verdict = task.settle(&mut searcher.path, result)?;
            let steps: Vec<_> = searcher.line().iter().rev().copied().collect();
            let root = searcher.negamax.frames.first().filter(|root| root.best.has_move());
            let so_far = root.map_or(Verdict::default(), |root| root.best);
            let best = Scored { steps, verdict: verdict.unwrap_or(so_far) };
            Pass::of_best(Some(best), verdict.is_some())
        };
        let reached = if pass.finished { searcher.path.deepest() } else { 0 };
        if pass.finished || described.is_none() {
            found = pass.finding(task, method, reached).unwrap_or(found);
        }
        if !pass.finished {
            break;
        }
        let analysis = reporter.describe(&found, searcher.path.nodes, 0, task.halt)?;
        reporter.announce(described.insert(analysis));
        if pass.verdict.at_least && pass.verdict.at_most && pass.ranking_is_final(task, depth) {
            break;
        }
    }
    reporter.conclude(described, &found, searcher.path.nodes, task.halt)
}

//! Full negamax: no pruning and no table. It is the slow twin of alpha-beta.

use plyground_core::Game;

use crate::evaluate::leaf;
use crate::halt::Going;
use crate::path::{Path, Step};
use crate::report::{Finding, Reporter};
use crate::score::{Stakes, Verdict};
use crate::task::{Answer, Task};
use crate::{Evaluator, Method};

/// A position on the path.
struct Frame<A> {
    /// Last first.
    untried: Vec<A>,
    best: Verdict,
    /// The best play from here, last step first.
    line: Vec<Step<A>>,
}

/// Makes one pass to the depth limit or, without one, a pass at each depth in turn.
pub(crate) fn search<G: Game>(
    task: &Task<'_, G>,
    evaluator: &mut impl Evaluator<G>,
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let (stakes, mover) = (task.stakes, task.mover());
    let (mut path, mut frames) = (task.path(), Vec::new());
    let mut found = Finding::nothing(Method::Minimax, stakes.range(mover));
    let depths = task.limits.depth.map_or(1..=path.last_ply(), |depth| depth..=depth);
    for depth in depths {
        let result = pass(&mut path, &mut frames, depth, stakes, evaluator);
        let finished = task.settle(&mut path, result)?;
        let Some(root) = frames.first() else { break };
        let steps = root.line.iter().rev().copied().collect();
        let Some(verdict) = finished else {
            if found.steps.is_empty() {
                found.steps = steps;
            }
            break;
        };
        found = Finding::scored(Method::Minimax, steps, verdict, path.deepest(), stakes, mover);
        let analysis = reporter.describe(&found, path.nodes, 0, task.halt)?;
        reporter.announce(&analysis);
        if verdict.at_least && verdict.at_most {
            break;
        }
    }
    reporter.describe(&found, path.nodes, 0, task.halt)
}

/// The verdict on the root.
fn pass<G: Game>(
    path: &mut Path<'_, G>,
    frames: &mut Vec<Frame<G::Action>>,
    depth: u32,
    stakes: Stakes,
    evaluator: &mut impl Evaluator<G>,
) -> Going<Verdict> {
    path.visit()?;
    let mut arrived = true;
    loop {
        let top = path.top();
        if frames.len() == top {
            frames.push(Frame { untried: Vec::new(), best: Verdict::NO_MOVE, line: Vec::new() });
        }
        let frame = &mut frames[top];

        // A new position is either judged at once, or has its candidates listed.
        let mut judged = None;
        if arrived {
            frame.best = Verdict::NO_MOVE;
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
            arrived = path.push(action)?;
            continue;
        } else if frame.best.has_move() {
            stakes.sharpen(frame.best, path.mover())
        } else {
            stakes.ending(path.stuck()?, path.ply())
        };

        // Hand the verdict to the position before.
        let [.., parent, child] = &mut frames[..=top] else { return Ok(verdict) };
        let better = parent.best.consider(verdict.backed_up(path.turned()));
        let step = path.pop();
        if better {
            std::mem::swap(&mut parent.line, &mut child.line);
            parent.line.push(step);
        }
        arrived = false;
    }
}

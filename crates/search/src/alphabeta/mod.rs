//! Alpha-beta, deepened pass by pass until a limit is reached or the value is proved.

mod order;
mod pass;
mod table;

use plyground_core::Game;

use crate::report::{Finding, Reporter};
use crate::task::{Answer, Task};
use crate::{Evaluator, Method};
use pass::Searcher;
pub(crate) use table::Table;

/// A pass this deep that takes under `NARROW * depth^3` nodes shows a long, narrow game. One move
/// more at a time would be slow there, so the next pass leaps to the end.
const FIRST_LEAP: u32 = 12;
const NARROW: u64 = 4;
/// A leap is given up when the search has taken this many times the nodes that it had before. The
/// next one waits for twice the depth.
const LEAP_COST: u64 = 32;

pub(crate) fn search<G: Game>(
    task: &Task<'_, G>,
    evaluator: &mut impl Evaluator<G>,
    table: &mut Table,
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let (stakes, mover) = (task.stakes, task.mover());
    let mut searcher = Searcher::new(task, evaluator, table);
    let node_limit = searcher.path.node_limit;
    let last_depth = task.limits.depth.unwrap_or(u32::MAX).min(searcher.path.last_ply());
    let mut found = Finding::nothing(Method::AlphaBeta, stakes.range(mover));
    // The analysis of `found`, made while there was still time for it.
    let mut described = None;
    let (mut leap, mut leap_from) = (false, FIRST_LEAP);

    loop {
        let before = searcher.path.nodes;
        let depth = if leap { last_depth } else { found.depth + 1 };
        let allowance = if leap { before.saturating_mul(LEAP_COST) } else { u64::MAX };
        searcher.path.node_limit = node_limit.min(allowance);
        let result = searcher.pass(depth, task.limits.depth == Some(depth));
        let finished = task.settle(&mut searcher.path, result)?;
        if finished.is_none() && leap && searcher.path.nodes < node_limit && !task.halt.is_due() {
            (leap, leap_from) = (false, 2 * found.depth);
            continue;
        }

        let Some((steps, so_far)) = searcher.best_so_far() else { break };
        let verdict = finished.unwrap_or(so_far);
        let mut newer = Finding::scored(Method::AlphaBeta, steps, verdict, depth, stakes, mover);
        // A win that came from the table may lie beyond this pass's sight.
        let forgets_a_win = found.distance.is_some() && newer.bounds.0.max(0) < found.bounds.0;
        if finished.is_none() {
            // The last best move was searched first, so any other that leads now has beaten it.
            if newer.steps.first() != found.steps.first() && !forgets_a_win {
                if verdict.score.payoff() < 0 {
                    newer = Finding { steps: newer.steps, ..found };
                }
                (found, described) = (Finding { depth: found.depth, ..newer }, None);
            }
            break;
        }
        found = if forgets_a_win { Finding { depth, ..found } } else { newer };
        let proved = verdict.at_least && verdict.at_most || found.bounds.0 == found.bounds.1;
        if proved && leap {
            found.depth = depth.min(searcher.path.deepest());
        }
        let analysis = reporter.describe(&found, searcher.path.nodes, 0, task.halt)?;
        reporter.announce(described.insert(analysis));

        // A win further off than the depth came from the table, and a shorter one may exist.
        if depth == last_depth || proved && found.distance.is_none_or(|far| far <= depth) {
            break;
        }
        leap =
            depth >= leap_from && searcher.path.nodes - before < NARROW * u64::from(depth).pow(3);
    }

    let mut analysis = match described {
        Some(analysis) => analysis,
        None => reporter.describe(&found, 0, 0, task.halt)?,
    };
    reporter.count(&mut analysis, searcher.path.nodes, 0);
    Ok(analysis)
}

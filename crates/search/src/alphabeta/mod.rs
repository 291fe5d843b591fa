//! The tuned alpha-beta, deepened pass by pass until a limit is reached or the value is proved.

mod order;
mod root;
mod search;
mod selection;
mod table;
mod team;

use std::time::{Duration, Instant};

use plyground_core::Game;

use crate::judge::{Pass, first_move};
use crate::report::{Finding, Reporter};
use crate::task::{Answer, Task};
use crate::{Evaluator, Method};
use root::{Aspiration, Plan};
pub(crate) use search::Searcher;
pub(crate) use table::Table;
use team::Team;

/// A pass this deep that takes under `NARROW * depth^3` nodes shows a long, narrow game. One move
/// more at a time would be slow there, so the next pass leaps to the end.
const FIRST_LEAP: u32 = 12;
const NARROW: u64 = 4;
/// A leap is given up when the search has taken this many times the nodes that it had before. The
/// next one waits for twice the depth.
const LEAP_COST: u64 = 32;
/// Selective passes are small in wide games too, so there a leap is risked less.
const SELECTIVE_LEAP_COST: u64 = 2;
/// Other threads join a search that has taken this many nodes or, on a time limit, this long.
const NODES_ALONE: u64 = 20_000;
const TIME_ALONE: Duration = Duration::from_millis(2);

/// What the search may use.
#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    pub table: &'a Table,
    pub threads: usize,
    /// Whether to follow noisy moves past the depth.
    pub quiescence: bool,
    /// Whether passes may reduce and prune, where there is no limit on depth.
    pub selective: bool,
    /// Whether the move must be that of a finished pass, so that others can be compared with it.
    pub whole_passes: bool,
}

pub(crate) fn search<G: Game>(
    task: &Task<'_, G>,
    means: Means<'_>,
    evaluator: &mut impl Evaluator<G>,
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let (began, mut forks) = (Instant::now(), Vec::new());
    let mut selective = means.selective && task.limits.depth.is_none() && evaluator.is_informed();
    let mut team = Team::new(task, means, evaluator, &mut forks);
    let node_limit = task.limits.nodes.unwrap_or(u64::MAX);
    let last_depth = task.limits.depth.unwrap_or(u32::MAX).min(team.leader().path.last_ply());
    let mut last = Pass::before(task, &mut team.leader().path)?;
    let mut found = Finding::nothing(Method::AlphaBeta, task.stakes.range(task.mover()));
    // The analysis of `found`, made while there was still time for it.
    let (mut described, mut scores) = (None, Vec::new());
    let (mut leap, mut leap_from) = (false, FIRST_LEAP);

    loop {
        let before = team.nodes();
        if before >= NODES_ALONE || task.limits.time.is_some() && began.elapsed() >= TIME_ALONE {
            team.hire();
        }
        let depth = if leap { last_depth } else { found.depth + 1 };
        let cost = if selective { SELECTIVE_LEAP_COST } else { LEAP_COST };
        let allowance = if leap { before.saturating_mul(cost) } else { u64::MAX };
        let aspiration = Aspiration::after(&scores);
        let plan = Plan { depth, selective: selective && !leap, last: &last, aspiration };
        let pass = team.pass(&plan, node_limit.min(allowance))?;
        if !pass.finished && allowance < node_limit && !task.halt.is_due() {
            (leap, leap_from) = (false, 2 * found.depth);
            continue;
        }

        let Some(mut newer) = pass.finding(task, Method::AlphaBeta, depth) else { break };
        // A win that came from the table may lie beyond this pass's sight.
        let forgets_a_win = found.distance.is_some() && newer.bounds.0.max(0) < found.bounds.0;
        if !pass.finished {
            // The last best move was searched first, so any other that leads now has beaten it.
            let is_news = first_move(&newer.steps) != first_move(&found.steps) && !forgets_a_win;
            if found.depth == 0 || is_news && last.ranked == 0 && !means.whole_passes {
                if pass.verdict.score.payoff() < 0 {
                    newer = Finding { steps: newer.steps, ranking: newer.ranking, ..found };
                }
                (found, described) = (Finding { depth: found.depth, ..newer }, None);
            }
            break;
        }
        found = if forgets_a_win { Finding { depth, ..found } } else { newer };
        let proved =
            found.bounds.0 == found.bounds.1 || pass.verdict.at_least && pass.verdict.at_most;
        if proved && leap {
            found.depth = depth.min(team.deepest());
        }
        let analysis = reporter.describe(&found, team.nodes(), 0, task.halt)?;
        reporter.announce(described.insert(analysis));

        // A win may not be the shortest if it is further off than the depth, or lines were left out.
        let is_final = proved
            && !plan.selective
            && found.distance <= Some(depth)
            && pass.ranking_is_final(task, depth);
        selective &= !proved && pass.verdict.score.payoff() == 0;
        if depth == last_depth || is_final || task.is_late() {
            break;
        }
        leap = depth >= leap_from && team.nodes() - before < NARROW * u64::from(depth).pow(3);
        scores.push(pass.verdict.score);
        last = pass;
    }
    reporter.conclude(described, &found, team.nodes(), task.halt)
}

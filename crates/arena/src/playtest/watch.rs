//! Noting the choices, the cells and the rules of a move.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use plyground_core::{
    Board, Cell, Checked, Context, Description, Fault, Game, Line, Played, Rng, Value,
    legal_actions, limits,
};
use plyground_draw::changed_cells;

use super::{Opening, Watched};

/// Notes a legal move that is about to be played, unless `stop` is set first.
pub(super) fn note<G: Game>(
    line: &mut Line<'_, G>,
    actions: &[G::Action],
    board: Option<&Board>,
    watched: &mut Watched,
    rng: &mut Rng,
    stop: &AtomicBool,
) -> Result<(), Fault> {
    let choices = line.ask(|game, state, cx| count_moves(game, state, rng, stop, cx))?;
    if stop.load(Relaxed) {
        return Ok(());
    }
    let (mover, mut text, mut steps) = (line.to_move().index(), String::new(), Vec::new());
    let after = line.ask(|game, state, cx| {
        let (mut here, mut next) = (state.clone(), state.clone());
        for &action in actions {
            text += &game.action_text(&here, action, cx)?;
            steps.push(game.describe(&here, action, cx)?);
            let _legal = game.play(&here, action, &mut next, cx)?;
            std::mem::swap(&mut here, &mut next);
        }
        Ok(here)
    })?;
    let mut cells: Vec<_> = steps.iter().filter_map(destination).collect();
    let mut landing = cells.first().copied();
    if cells.is_empty() && board.is_some() {
        cells.extend(changed_cells(&line.game().view(line.state()), &line.game().view(&after)));
        landing = cells.first().copied().filter(|_| cells.len() == 1);
    }
    watched.opening.get_or_insert_with(|| Opening {
        text: text.clone(),
        cell: board.zip(landing).map(|(board, cell)| board.name(cell)),
    });
    watched.branching.push(choices);
    watched.moves[mover] += 1;
    let spots = board.map_or(vec![text], |board| names(board, cells));
    spots.into_iter().for_each(|spot| *watched.spots[mover].entry(spot).or_default() += 1);
    steps.into_iter().for_each(|step| *watched.rules.entry(step.rule).or_default() += 1);
    Ok(())
}

/// The last cell that a step names: the `to` of `from` and `to`.
fn destination(step: &Description) -> Option<Cell> {
    step.parameters.iter().rev().find_map(|(_, value)| match value {
        Value::Cell(cell) => Some(*cell),
        _ => None,
    })
}

fn names(board: &Board, mut cells: Vec<Cell>) -> Vec<String> {
    cells.sort_unstable();
    cells.dedup();
    cells.into_iter().map(|cell| board.name(cell)).collect()
}

/// The number of legal moves. It is exact for moves of up to two steps. Longer ones can be too many
/// to list, so the choices along one random path are multiplied, which is right on average.
fn count_moves<G: Game>(
    game: &G,
    state: &G::State,
    rng: &mut Rng,
    stop: &AtomicBool,
    cx: &mut Context,
) -> Checked<u32> {
    if let Some(count) = game.count_moves(state, cx) {
        return Ok(count.try_into().unwrap_or(u32::MAX));
    }
    let (mut candidates, mut here, mut next) = (Vec::new(), state.clone(), state.clone());
    game.actions(state, &mut candidates, cx)?;
    let (mut count, mut path) = (0u32, Vec::new());
    for first in candidates.into_iter().take_while(|_| !stop.load(Relaxed)) {
        path.clear();
        path.push(first);
        let mut follow = || {
            if game.play(state, first, &mut here, cx)? == Played::Illegal {
                return Ok(0);
            }
            let mut ways = 1u32;
            while game.mid_move(&here) && path.len() < limits::STEPS_PER_MOVE {
                let legal = legal_actions(game, &here, cx)?;
                let Some(&step) = legal.get(rng.below(legal.len() as u64) as usize) else { break };
                ways = ways.saturating_mul(legal.len() as u32);
                path.push(step);
                let _legal = game.play(&here, step, &mut next, cx)?;
                std::mem::swap(&mut here, &mut next);
            }
            Ok(ways)
        };
        let ways = follow().map_err(|proof| cx.blame_all(proof, game, state, &path))?;
        count = count.saturating_add(ways);
    }
    Ok(count)
}

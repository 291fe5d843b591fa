use std::sync::atomic::{AtomicBool, Ordering};

use crate::moves::{endless_move, try_action};
use crate::{Checked, Context, Game, Mark, limits};

/// A position on the path, with its untried candidates. Levels are kept and reused.
struct Level<G: Game + ?Sized> {
    state: G::State,
    actions: Vec<G::Action>,
    tried: usize,
    /// Whole moves still to play.
    depth: usize,
    /// Actions so far in the move in hand.
    steps: usize,
    mark: Mark,
}

/// Counts the sequences of exactly `depth` whole moves. A game that ends sooner counts for nothing.
///
/// Gives `None` once `stop` is set. The path is on the heap, so any depth is safe.
pub fn perft<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    depth: usize,
    stop: &AtomicBool,
    cx: &mut Context,
) -> Checked<Option<u64>> {
    if depth == 0 {
        return Ok(Some(1));
    }
    let mark = cx.history().mark();
    let root = Level { state: state.clone(), actions: Vec::new(), tried: 0, depth, steps: 0, mark };
    let (mut levels, mut top) = (vec![root], 0);
    let leaves = walk(game, &mut levels, &mut top, stop, cx);
    cx.leave(mark);
    leaves.map_err(|proof| {
        let path: Vec<_> = levels[..top].iter().map(|at| at.actions[at.tried - 1]).collect();
        cx.blame_all(proof, game, state, &path)
    })
}

fn walk<G: Game + ?Sized>(
    game: &G,
    levels: &mut Vec<Level<G>>,
    top: &mut usize,
    stop: &AtomicBool,
    cx: &mut Context,
) -> Checked<Option<u64>> {
    let mut leaves = open(game, &mut levels[0], cx)?;
    loop {
        if levels.len() == *top + 1 {
            let here = &levels[*top];
            levels.push(Level { state: here.state.clone(), actions: Vec::new(), ..*here });
        }
        let [here, next] = &mut levels[*top..*top + 2] else { unreachable!("two levels") };
        let Some(&action) = here.actions.get(here.tried) else {
            cx.leave(here.mark);
            if *top == 0 {
                return Ok(Some(leaves));
            }
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            *top -= 1;
            continue;
        };
        here.tried += 1;
        if !try_action(game, &here.state, action, &mut next.state, cx)? {
            continue;
        }
        (next.depth, next.steps) = match game.mid_move(&next.state) {
            true => (here.depth, here.steps + 1),
            false => (here.depth - 1, 0),
        };
        if next.steps == limits::STEPS_PER_MOVE {
            return Err(endless_move(game, &here.state, action, cx));
        }
        if next.depth == 0 {
            leaves += 1;
            continue;
        }
        next.mark = cx.enter(game, &next.state);
        *top += 1;
        leaves += open(game, next, cx)?;
    }
}

/// Lists the candidates of a level, or gives its leaves at once where the game can count them.
fn open<G: Game + ?Sized>(game: &G, level: &mut Level<G>, cx: &mut Context) -> Checked<u64> {
    level.actions.clear();
    level.tried = 0;
    if game.outcome(&level.state, cx)?.is_some() {
        return Ok(0);
    }
    if level.depth == 1
        && !game.mid_move(&level.state)
        && let Some(count) = game.count_moves(&level.state, cx)
    {
        return Ok(count);
    }
    game.actions(&level.state, &mut level.actions, cx)?;
    Ok(0)
}

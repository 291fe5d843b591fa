//! How far a game's moves can be played in any order.
//!
//! RAVE judges a move by games in which it was played later. That is sound where the order makes no
//! difference, as with stones that are only placed, and misleads where each move changes what the
//! others do. So each search first measures which kind of position it has.

use plyground_core::{Game, Rng};

use crate::halt::Going;
use crate::path::Path;

const GAMES: usize = 6;
const MOVES_PER_GAME: usize = 24;

/// From 0 to 1: how often, in short random games, a player's move could change places with their
/// next one and still give the same position. A move that they soon play again doesn't count, since
/// results can't tell such moves apart.
pub(crate) fn measure<G: Game>(path: &mut Path<'_, G>, rng: &mut Rng) -> Going<f32> {
    let (mut free, mut tried, mut spare) = (0, 0, Vec::new());
    for _ in 0..GAMES {
        path.rewind();
        let mut moves = Vec::new();
        while moves.len() < MOVES_PER_GAME {
            let (mover, top) = (path.mover(), path.top());
            let Some(actions) = play_any(path, rng, &mut spare)? else { break };
            moves.push((mover, top, actions, path.here().0.clone()));
        }
        // From the end back, so that the path always holds the moves before the first of the two.
        for (first, (mover, top, actions, _)) in moves.iter().enumerate().rev() {
            let mut own = (first + 1..moves.len()).filter(|&at| moves[at].0 == *mover);
            let Some(second) = own.clone().next() else { continue };
            tried += 1;
            if own.by_ref().take(4).any(|at| moves[at].2 == *actions) {
                continue;
            }
            while path.top() > *top {
                path.pop();
            }
            let order = [second].into_iter().chain(first + 1..second).chain([first]);
            let swapped = order.flat_map(|at| &moves[at].2).copied();
            if follow(path, swapped, &mut spare)? && *path.here().0 == moves[second].3 {
                free += 1;
            }
        }
    }
    Ok(free as f32 / tried.max(1) as f32)
}

/// Plays a random whole move and gives its actions, unless the game is over.
fn play_any<G: Game>(
    path: &mut Path<'_, G>,
    rng: &mut Rng,
    candidates: &mut Vec<G::Action>,
) -> Going<Option<Vec<G::Action>>> {
    let mut actions = Vec::new();
    if path.outcome()?.is_some() {
        return Ok(None);
    }
    path.list(candidates)?;
    while !candidates.is_empty() {
        let action = candidates.swap_remove(rng.below(candidates.len() as u64) as usize);
        if path.push(action)? {
            actions.push(action);
            if path.between_moves() {
                return Ok(Some(actions));
            }
            path.list(candidates)?;
        }
    }
    Ok(None)
}

/// Plays the actions, and says whether they were all legal.
fn follow<G: Game>(
    path: &mut Path<'_, G>,
    actions: impl Iterator<Item = G::Action>,
    candidates: &mut Vec<G::Action>,
) -> Going<bool> {
    for action in actions {
        if path.outcome()?.is_some() {
            return Ok(false);
        }
        path.list(candidates)?;
        if !candidates.contains(&action) || !path.push(action)? {
            return Ok(false);
        }
    }
    Ok(true)
}

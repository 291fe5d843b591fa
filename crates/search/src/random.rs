//! Moves chosen without search.

use plyground_core::{Fault, Game, Line, Rng, endless_move, limits, try_action};

/// A legal whole move with each action drawn evenly, or `None` if the game is over.
pub(crate) fn choose<G: Game>(
    line: &mut Line<'_, G>,
    rng: &mut Rng,
) -> Result<Option<Vec<G::Action>>, Fault> {
    if line.ask(|game, state, cx| game.outcome(state, cx))?.is_some() {
        return Ok(None);
    }
    extend(line, Vec::new(), rng).map(|actions| (!actions.is_empty()).then_some(actions))
}

/// A legal whole move that starts with the legal actions `begun`.
pub(crate) fn finish_move<G: Game>(
    line: &mut Line<'_, G>,
    begun: Vec<G::Action>,
) -> Result<Vec<G::Action>, Fault> {
    extend(line, begun, &mut Rng::new(0))
}

fn extend<G: Game>(
    line: &mut Line<'_, G>,
    mut actions: Vec<G::Action>,
    rng: &mut Rng,
) -> Result<Vec<G::Action>, Fault> {
    line.ask(|game, root, cx| {
        let (mut here, mut next, mut spare) = (root.clone(), root.clone(), Vec::new());
        for done in 0.. {
            let step = match actions.get(done) {
                Some(&action) => try_action(game, &here, action, &mut next, cx).map(|_| None),
                None => game.play_random(&here, &mut next, rng, &mut spare, cx),
            };
            actions
                .extend(step.map_err(|proof| cx.blame_all(proof, game, root, &actions[..done]))?);
            if actions.len() == done || !game.mid_move(&next) {
                break;
            }
            if done + 1 == limits::STEPS_PER_MOVE {
                let proof = endless_move(game, &here, actions[done], cx);
                return Err(cx.blame_all(proof, game, root, &actions[..done]));
            }
            std::mem::swap(&mut here, &mut next);
        }
        Ok(actions)
    })
}

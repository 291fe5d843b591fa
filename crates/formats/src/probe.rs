//! Questions that the formats put to the rules, since a variant may differ from the usual game.

use plyground_core::{Context, Game, Info, Line, Played, Rng, View, legal_actions};

/// How many actions of random play [`ever`] looks at, and how many of them in one game.
const SURVEY: (usize, usize) = (4000, 400);

/// Whether some position of a few seeded random games is like this.
///
/// A position that the usual game can't reach is refused only if the rules at hand don't seem to
/// reach it either: in losing chess, kings do get taken.
pub(crate) fn ever<G: Game + ?Sized>(game: &G, like: impl Fn(&View) -> bool) -> bool {
    let (mut rng, mut spare, mut next) = (Rng::new(0), Vec::new(), game.start());
    let (mut left, per_game) = SURVEY;
    while left > 0 {
        let mut here = game.start();
        let mut cx = Context::starting_at(game, &here);
        for _ in 0..per_game.min(left) {
            left -= 1;
            if !game.mid_move(&here) && like(&game.view(&here)) {
                return true;
            }
            if game.outcome(&here, &mut cx) != Ok(None) {
                break;
            }
            let Ok(Some(_)) = game.play_random(&here, &mut next, &mut rng, &mut spare, &mut cx)
            else {
                break;
            };
            std::mem::swap(&mut here, &mut next);
            cx.enter(game, &here);
        }
    }
    false
}

/// The views after each legal action; none if the view is no position or the rules fail on it.
pub(crate) fn successors<G: Game + ?Sized>(game: &G, view: &View) -> Vec<View> {
    let Ok(state) = game.from_view(view) else { return Vec::new() };
    let views = Line::starting_at(game, state).ask(|game, state, cx| {
        let (mut views, mut next) = (Vec::new(), state.clone());
        if game.outcome(state, cx)?.is_none() {
            for action in legal_actions(game, state, cx)? {
                if game.play(state, action, &mut next, cx)? == Played::Legal {
                    views.push(game.view(&next));
                }
            }
        }
        Ok(views)
    });
    views.unwrap_or_default()
}

/// The owned kind with this name.
pub(crate) fn kind(info: &Info, name: &str) -> Option<usize> {
    info.kinds.iter().position(|kind| !kind.neutral && kind.name == name)
}

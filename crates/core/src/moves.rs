//! Legal actions and whole moves, derived from a game's candidates.

use std::collections::HashMap;
use std::fmt;

use crate::{Checked, Context, Fault, Faulted, Game, Payoff, Played, limits};

/// A whole legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move<A> {
    /// Its steps, at least one.
    pub actions: Vec<A>,
    /// How it is written.
    pub text: String,
}

impl<A> fmt::Display for Move<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// Plays a candidate, and names it in the trail if it faults.
#[inline]
pub fn try_action<G: Game + ?Sized>(
    game: &G,
    from: &G::State,
    action: G::Action,
    to: &mut G::State,
    cx: &mut Context,
) -> Checked<bool> {
    match game.play(from, action, to, cx) {
        Ok(played) => Ok(played == Played::Legal),
        Err(proof) => Err(cx.blame(proof, game, from, action, true)),
    }
}

/// The legal actions of a state whose [`Game::outcome`] is `None`, in the game's own order.
pub fn legal_actions<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    cx: &mut Context,
) -> Checked<Vec<G::Action>> {
    let (mut candidates, mut legal, mut next) = (Vec::new(), Vec::new(), state.clone());
    game.actions(state, &mut candidates, cx)?;
    for action in candidates {
        if try_action(game, state, action, &mut next, cx)? {
            legal.push(action);
        }
    }
    Ok(legal)
}

/// Whether a state whose [`Game::outcome`] is `None` has a legal action. It stops at the first.
/// `spare` and `next` are working space.
pub fn has_move<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    spare: &mut Vec<G::Action>,
    next: &mut G::State,
    cx: &mut Context,
) -> Checked<bool> {
    spare.clear();
    game.actions(state, spare, cx)?;
    for &action in spare.iter() {
        if try_action(game, state, action, next, cx)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The payoff if the game is over for any reason, having no legal move included.
pub fn final_payoff<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    cx: &mut Context,
) -> Checked<Option<Payoff>> {
    if let Some(payoff) = game.outcome(state, cx)? {
        return Ok(Some(payoff));
    }
    if has_move(game, state, &mut Vec::new(), &mut state.clone(), cx)? {
        return Ok(None);
    }
    game.stuck(state, cx).map(Some)
}

/// Every legal whole move with its text, in the game's own order; none if the game is over.
/// An empty text, a text with a space or a text that two moves share is a fault.
pub fn legal_moves<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    cx: &mut Context,
) -> Checked<Vec<Move<G::Action>>> {
    first_moves(game, state, usize::MAX, cx)
}

/// The first `most` of the [`legal_moves`].
pub(crate) fn first_moves<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    most: usize,
    cx: &mut Context,
) -> Checked<Vec<Move<G::Action>>> {
    if game.outcome(state, cx)?.is_some() {
        return Ok(Vec::new());
    }
    let mut moves = Vec::new();
    let mut begun = Move { actions: Vec::new(), text: String::new() };
    // One level for each step of the move in hand: its state, its untried actions, its text so far.
    let mut levels = vec![(state.clone(), legal_actions(game, state, cx)?.into_iter(), 0)];
    let mut next = state.clone();
    while let Some(depth) = levels.len().checked_sub(1).filter(|_| moves.len() < most) {
        let (from, untried, text_length) = &mut levels[depth];
        let Some(action) = untried.next() else {
            levels.pop();
            continue;
        };
        begun.actions.truncate(depth);
        begun.text.truncate(*text_length);
        let step = (|| {
            let text = game.action_text(from, action, cx)?;
            try_action(game, from, action, &mut next, cx)?;
            begun.actions.push(action);
            begun.text.push_str(&text);
            if !game.mid_move(&next) {
                return Ok(None);
            }
            if begun.actions.len() >= limits::STEPS_PER_MOVE {
                return Err(endless_move(game, from, action, cx));
            }
            legal_actions(game, &next, cx).map(Some)
        })();
        match step {
            Ok(Some(actions)) => levels.push((next.clone(), actions.into_iter(), begun.text.len())),
            Ok(None) if moves.len() < limits::ACTIONS_PER_POSITION => moves.push(begun.clone()),
            Ok(None) => {
                return Err(fault_in_rule(game, from, action, Fault::too_many_actions(), cx));
            }
            Err(proof) => {
                let mut fault = cx.take_fault(proof);
                fault.prepend(&begun.text, false);
                return Err(cx.fail(fault));
            }
        }
    }
    check_texts(game, state, &moves, cx)?;
    Ok(moves)
}

fn check_texts<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    moves: &[Move<G::Action>],
    cx: &mut Context,
) -> Checked<()> {
    let mut seen = HashMap::with_capacity(moves.len());
    for Move { actions, text } in moves {
        let message = if text.is_empty() {
            "a legal move has an empty text".to_owned()
        } else if text.contains(char::is_whitespace) {
            format!("the move text \"{text}\" has a space in it")
        } else if let Some(other) = seen.insert(text, actions[0]) {
            let first = game.describe(state, other, cx)?.rule;
            let second = game.describe(state, actions[0], cx)?.rule;
            let rules = if first == second { first } else { format!("{first}` and `{second}") };
            format!("two legal moves of `{rules}` share the text \"{text}\"")
        } else {
            continue;
        };
        let fault = Fault::new(format!("{message}; each move needs a text of its own"));
        return Err(fault_in_rule(game, state, actions[0], fault, cx));
    }
    Ok(())
}

/// Leaves the fault for an action that takes its move past [`limits::STEPS_PER_MOVE`].
#[cold]
pub fn endless_move<G: Game + ?Sized>(
    game: &G,
    from: &G::State,
    action: G::Action,
    cx: &mut Context,
) -> Faulted {
    fault_in_rule(game, from, action, Fault::endless_move(), cx)
}

/// Leaves a fault that points at the rule behind an action.
#[cold]
fn fault_in_rule<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    action: G::Action,
    fault: Fault,
    cx: &mut Context,
) -> Faulted {
    let place = game.describe(state, action, cx).ok().and_then(|description| description.place);
    cx.fail(fault.at(place))
}

//! Asking the rules everything about one position.

use super::{Tester, promises};
use crate::{Checked, Context, Fault, Game, Line, Move, RuleInfo};

/// What a position costs besides its moves, in moves.
const POSITION_EFFORT: usize = 4;

impl<G: Game> Tester<'_, G> {
    /// The legal moves of a line's last position, or `None` after a fault, which is noted.
    pub(super) fn examine(&mut self, line: &mut Line<'_, G>) -> Option<Vec<Move<G::Action>>> {
        let examined = self.questions(line);
        self.spend(examined.as_ref().map_or(0, Vec::len));
        examined.map_err(|fault| self.note(fault)).ok()
    }

    pub(super) fn spend(&mut self, moves: usize) {
        self.effort = self.effort.saturating_sub(moves + POSITION_EFFORT);
    }

    fn questions(&mut self, line: &mut Line<'_, G>) -> Result<Vec<Move<G::Action>>, Fault> {
        line.ask(promises::candidates)?;
        let (moves, payoff) = (line.legal_moves()?, line.payoff()?);
        line.ask(|game, state, cx| {
            promises::position(game, state, payoff, self.reads_views, cx)?;
            promises::moves(game, state, &moves, &mut self.rng, cx)?;
            strike_off(game, state, &moves, &mut self.unused, cx)
        })?;
        Ok(moves)
    }

    /// Plays a move that was found legal, and says whether that worked. A fault is noted.
    pub(super) fn play(&mut self, line: &mut Line<'_, G>, chosen: &Move<G::Action>) -> bool {
        let fault = match line.try_play(&chosen.actions) {
            Ok(true) => return true,
            Ok(false) => {
                line.trace(Fault::new(format!("a legal move can't be played: `{chosen}`")))
            }
            Err(fault) => fault,
        };
        self.note(fault);
        false
    }

    /// One of the items, each equally likely.
    pub(super) fn choose<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        items.get(self.below(items.len()))
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        self.rng.below(count as u64) as usize
    }
}

/// Takes the rule of every step of these legal moves out of `unused`.
fn strike_off<G: Game>(
    game: &G,
    state: &G::State,
    moves: &[Move<G::Action>],
    unused: &mut Vec<RuleInfo>,
    cx: &mut Context,
) -> Checked<()> {
    let (mut here, mut next) = (state.clone(), state.clone());
    for legal in moves {
        here.clone_from(state);
        for (done, &action) in legal.actions.iter().enumerate() {
            if unused.is_empty() {
                return Ok(());
            }
            let name = game.describe(&here, action, cx)?.rule;
            unused.retain(|rule| rule.name != name);
            if done + 1 < legal.actions.len() {
                let _legal = game.play(&here, action, &mut next, cx)?;
                std::mem::swap(&mut here, &mut next);
            }
        }
    }
    Ok(())
}

//! Looking for a move that ends the game at once, in games where there often is one.

use plyground_core::{Game, Payoff};

use super::level::Level;
use super::prover::Prover;
use super::question::Bound;
use crate::halt::Going;

/// The look is made while at least one in this many finds a move. Otherwise it is rare.
const MISSES_PER_FIND: i32 = 8;
const RARELY: i32 = 256;

/// What a thread has learned about sudden ends.
pub(super) struct Finishes<A> {
    /// Above zero while looking pays. Below, it counts the positions since the last look.
    credit: i32,
    /// Each player's last finishing action.
    latest: [Option<A>; 2],
}

impl<A> Default for Finishes<A> {
    fn default() -> Self {
        Finishes { credit: RARELY, latest: [None, None] }
    }
}

impl<A> Finishes<A> {
    #[inline]
    pub fn are_common(&self) -> bool {
        self.credit > 0
    }
}

impl<G: Game> Prover<'_, G> {
    /// The bound of a listed candidate that ends the game and reaches the target, if the look is
    /// made and finds one.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        state: &G::State,
        target: Payoff,
        ply: u32,
        level: &mut Level<G>,
    ) -> Going<Option<Bound>> {
        let credit = &mut self.finishes.credit;
        *credit -= 1;
        if (-RARELY..0).contains(credit) {
            return Ok(None);
        }
        *credit = (*credit).max(0);
        self.find_finish(state, target, ply, level)
    }

    fn find_finish(
        &mut self,
        state: &G::State,
        target: Payoff,
        ply: u32,
        level: &mut Level<G>,
    ) -> Going<Option<Bound>> {
        let (game, mover) = (self.game, self.game.to_move(state));
        let latest = self.finishes.latest[mover.index()];
        let first = level.actions.iter().position(|&action| Some(action) == latest).unwrap_or(0);
        for index in (first..level.actions.len()).chain(0..first) {
            let action = level.actions[index];
            if !self.play(state, action, level)? || game.mid_move(&level.next) {
                continue;
            }
            self.count(&level.next)?;
            let mark = self.keeps_history.then(|| self.cx.enter(game, &level.next));
            let ended = self.outcome(&level.next, mover, ply + 1);
            mark.inspect(|&mark| self.cx.leave(mark));
            let ended = ended.map_err(|halted| self.blame(halted, state, action, &level.next))?;
            if ended.is_some_and(|bound| bound.payoff >= target) {
                self.finishes.credit = (self.finishes.credit + MISSES_PER_FIND).min(RARELY);
                self.finishes.latest[mover.index()] = Some(action);
                return Ok(ended);
            }
        }
        Ok(None)
    }
}

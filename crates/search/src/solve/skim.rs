//! The last few moves, where a table and an order of moves would cost more than they save.

use plyground_core::{Game, Payoff};

use super::level::Level;
use super::prover::Prover;
use super::question::{Bound, handed_down};
use crate::halt::Going;

impl<G: Game> Prover<'_, G> {
    /// [`Prover::search`] in the game's own order. The limit on work keeps it shallow.
    pub(super) fn skim(
        &mut self,
        state: &G::State,
        target: Payoff,
        ply: u32,
        level: &mut Level<G>,
    ) -> Going<Bound> {
        if ply == self.question.horizon {
            return self.at_horizon(state, target, ply, level);
        }
        let (game, mut most) = (self.game, Bound::NONE);
        let mover = game.to_move(state);
        level.actions.clear();
        game.actions(state, &mut level.actions, &mut self.cx)?;
        if let Some(bound) = self.finish(state, target, ply, level)? {
            return Ok(bound);
        }
        for index in 0..level.actions.len() {
            let action = level.actions[index];
            if !self.play(state, action, level)? {
                continue;
            }
            let (next, deeper) = level.down();
            self.count(next)?;
            let mark = self.keeps_history.then(|| self.cx.enter(game, next));
            let (turned, ply) =
                (game.to_move(next) != mover, ply + u32::from(!game.mid_move(next)));
            let result = self.outcome(next, mover, ply).and_then(|ended| match ended {
                Some(bound) => Ok(bound),
                None => {
                    Ok(self.skim(next, handed_down(target, turned), ply, deeper)?.backed_up(turned))
                }
            });
            mark.inspect(|&mark| self.cx.leave(mark));
            let bound = result.map_err(|halted| self.blame(halted, state, action, next))?;
            if bound.payoff >= target {
                return Ok(bound);
            }
            most = most.or(bound);
        }
        if most == Bound::NONE { self.stuck(state, mover, ply) } else { Ok(most) }
    }

    /// The bound of a position that may be searched no further.
    pub(super) fn at_horizon(
        &mut self,
        state: &G::State,
        target: Payoff,
        ply: u32,
        level: &mut Level<G>,
    ) -> Going<Bound> {
        let mover = self.game.to_move(state);
        level.actions.clear();
        self.game.actions(state, &mut level.actions, &mut self.cx)?;
        for index in 0..level.actions.len() {
            if self.play(state, level.actions[index], level)? {
                self.effort.cut_short += 1;
                return Ok(self.unproved(mover, target));
            }
        }
        self.stuck(state, mover, ply)
    }
}

//! The order of moves: fewest replies first, corrected by the game's hints and by what has worked.

use plyground_core::{Game, hash_of};

use super::key::Key;
use super::level::Level;
use super::prover::Prover;
use super::question::{Bound, Place};
use crate::halt::Going;
use crate::path::priority;

const CREDITS: usize = 1 << 13;
/// How far a credit moves at a time, and the most that it can reach, in replies.
const RATE: f32 = 0.015;
const MOST_CREDIT: f32 = 2.5;
/// What the usual difference in a hint is worth, in replies.
const ESTIMATE_WEIGHT: f32 = 0.35;
const PRIORITY_WEIGHT: f32 = 2.0;
/// The usual work below a position from which it pays to ask for estimates, and to look up each
/// choice before searching any.
const WORTH_ESTIMATES: f32 = 100.0;
const WORTH_LOOKUPS: f32 = 300.0;
/// Up to this many choices, picking each in turn is quicker than sorting.
const FEW: usize = 24;

/// A legal action that needs a search.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// Its place among the candidates.
    pub index: u32,
    /// Part of the key of the position after it, where that is worth a key.
    pub key: u32,
    /// What its search took.
    pub work: f32,
    /// Larger is tried sooner. The unit is one reply.
    merit: f32,
    /// Where its credits are.
    traits: [u16; 3],
}

/// What a thread has learned about the order of moves.
pub(super) struct Lessons {
    /// For an action, alone and after each of the two actions before it, by hash.
    credits: Box<[f32; CREDITS]>,
    estimates: Spread,
    priorities: Spread,
}

impl Default for Lessons {
    fn default() -> Lessons {
        let (estimates, priorities) = Default::default();
        Lessons { credits: Box::new([0.0; CREDITS]), estimates, priorities }
    }
}

impl Lessons {
    /// Credits the choice that reached the target, at the cost of those that were tried before it:
    /// the more so, the more work they wasted.
    #[inline]
    pub fn learn(&mut self, tried: &[Choice], good: Choice) {
        for bad in tried.iter().take_while(|choice| choice.index != good.index) {
            let rate = RATE * (bad.work / good.work).min(2.0);
            for (choice, change) in [(bad, -rate), (&good, rate)] {
                for at in choice.traits {
                    let credit = &mut self.credits[usize::from(at) % CREDITS];
                    *credit += change - *credit * rate / MOST_CREDIT;
                }
            }
        }
    }
}

/// The usual difference in a hint between two choices, since hints have no unit.
#[derive(Default)]
struct Spread(Option<f32>);

impl Spread {
    /// How many usual differences a hint lies above the first of its position.
    #[inline]
    fn lead(&mut self, hint: f32, first: &mut Option<f32>) -> f32 {
        let difference = hint - *first.get_or_insert(hint);
        if difference == 0.0 {
            return 0.0;
        }
        let usual = self.0.get_or_insert(difference.abs());
        *usual += (difference.abs() - *usual) / 1024.0;
        difference / *usual
    }
}

/// What one look at a position shows, for the player who moved there.
enum Look {
    Settled(Bound),
    Open { replies: u64, estimate: Option<i32> },
}

impl<G: Game> Prover<'_, G> {
    /// Looks one action ahead at each candidate but `skip`. Gives one that surely reaches the
    /// target, if it meets any. Those that surely don't go into `most`, and the rest into the
    /// level's choices, best first.
    #[inline]
    pub(super) fn rank(
        &mut self,
        state: &G::State,
        at: &Place,
        size: f32,
        skip: Option<usize>,
        most: &mut Bound,
        level: &mut Level<G>,
    ) -> Going<Option<(usize, Bound)>> {
        let (mut first_estimate, mut first_priority) = (None, None);
        level.choices.clear();
        self.keys.clear();
        for index in 0..level.actions.len() {
            let action = level.actions[index];
            if Some(index) == skip || !self.play(state, action, level)? {
                continue;
            }
            let (next, deeper) = level.down();
            self.count(next)?;
            let (there, mark) = self.enter(state, at, action, next)?;
            let look = self.look(next, at, &there, size, deeper);
            self.cx.leave(mark);
            let (replies, estimate) =
                match look.map_err(|halted| self.blame(halted, state, action, next))? {
                    Look::Settled(bound) if bound.payoff >= at.target => {
                        return Ok(Some((index, bound)));
                    }
                    Look::Settled(bound) => {
                        *most = most.or(bound);
                        continue;
                    }
                    Look::Open { replies, estimate } => (replies, estimate),
                };

            let own = hash_of(&(action, at.mover));
            let traits = [0, at.recent[0], !at.recent[1]].map(|before| own as u16 ^ before);
            let credit = |at: u16| self.lessons.credits[usize::from(at) % CREDITS];
            let mut merit = credit(traits[0]) + credit(traits[1]) + credit(traits[2]);
            if there.mover != at.mover {
                merit -= replies as u32 as f32;
            }
            if let Some(estimate) = estimate {
                let sign = if there.mover == at.mover { 1.0 } else { -1.0 };
                let lead = self.lessons.estimates.lead(sign * estimate as f32, &mut first_estimate);
                merit += ESTIMATE_WEIGHT * lead;
            }
            let hint = priority(self.game, state, action, &mut self.cx)? as f32;
            merit += PRIORITY_WEIGHT * self.lessons.priorities.lead(hint, &mut first_priority);
            let mut choice = Choice { index: index as u32, key: 0, work: 0.0, merit, traits };
            if size >= WORTH_LOOKUPS {
                let key = Key::new(next, there.history);
                self.team.table.expect(key);
                self.keys.push((key, there));
                choice.key = key.whole as u32;
            }
            level.choices.push(choice);
        }

        for (choice, (key, there)) in level.choices.iter().zip(&self.keys) {
            let known = self.recall(&self.team.table.get(*key, self.team.borrowed()), there);
            let bound = known.map(|bound| bound.backed_up(there.mover != at.mover));
            if let Some(bound) = bound.filter(|bound| bound.payoff >= at.target) {
                return Ok(Some((choice.index as usize, bound)));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn look(
        &mut self,
        state: &G::State,
        from: &Place,
        at: &Place,
        size: f32,
        level: &mut Level<G>,
    ) -> Going<Look> {
        if let Some(bound) = self.outcome(state, from.mover, at.ply)? {
            return Ok(Look::Settled(bound));
        }
        if at.steps > 0 {
            return Ok(Look::Open { replies: 0, estimate: None });
        }
        let replies = match self.game.count_moves(state, &mut self.cx) {
            Some(0) => return Ok(Look::Settled(self.stuck(state, from.mover, at.ply)?)),
            Some(count) => count,
            None => {
                level.actions.clear();
                self.game.actions(state, &mut level.actions, &mut self.cx)?;
                level.actions.len() as u64
            }
        };
        let estimate =
            if size >= WORTH_ESTIMATES { self.game.estimate(state, &mut self.cx)? } else { None };
        Ok(Look::Open { replies, estimate })
    }
}

/// Brings the best of the untried choices to its turn. Most searches need only the first one or two.
#[inline]
pub(super) fn bring_forward(choices: &mut [Choice], turn: usize) {
    if choices.len() > FEW && turn > 0 {
        if turn == 1 {
            choices[1..].sort_by(|a, b| b.merit.total_cmp(&a.merit));
        }
        return;
    }
    let (mut best, mut most) = (turn, f32::NEG_INFINITY);
    for (at, choice) in choices.iter().enumerate().skip(turn) {
        (best, most) = if choice.merit > most { (at, choice.merit) } else { (best, most) };
    }
    choices.swap(turn, best);
}

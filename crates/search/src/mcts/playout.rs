//! Random games from a leaf.
//!
//! [`Game::playouts`] is the fastest way, but it can't be interrupted. So the first games are played
//! action by action, and show whether it is safe.

use std::time::{Duration, Instant};

use plyground_core::{Buffers, Context, Game, Payoff, Rng, Tally, limits};

use crate::halt::{Going, Halt, Halted};
use crate::path::{Path, endless_move, priority, try_action};

const TRIAL_GAMES: u32 = 8;
/// Games that take longer than this on average stay interruptible.
const SLOW_GAME: Duration = Duration::from_micros(500);
/// About the cost of a walk down the tree. Trial games that are quicker come several to a leaf.
const WALK: Duration = Duration::from_micros(6);
const MOST_PER_LEAF: u128 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    /// As `Guided`, while counting games and time.
    Trial(u32, Duration),
    /// Action by action, avoiding those of negative priority.
    Guided,
    /// Action by action, each equally likely.
    Stepwise,
    /// This many at once by [`Game::playouts`].
    Whole(u64),
}

pub(crate) struct Playouts<G: Game> {
    style: Style,
    /// Whether the clock may have no say in the results.
    repeatable: bool,
    saw_negative_priority: bool,
    buffers: Buffers<G>,
    here: G::State,
    next: G::State,
    actions: Vec<G::Action>,
    shunned: Vec<(i32, u32, G::Action)>,
    /// The game in hand, for the trail of a fault.
    played: Vec<G::Action>,
}

impl<G: Game> Playouts<G> {
    pub fn new(game: &G, repeatable: bool) -> Self {
        Playouts {
            style: Style::Trial(0, Duration::ZERO),
            repeatable,
            saw_negative_priority: false,
            buffers: Buffers::new(game),
            here: game.start(),
            next: game.start(),
            actions: Vec::new(),
            shunned: Vec::new(),
            played: Vec::new(),
        }
    }

    /// Plays from one to `most` games from the position in hand.
    #[inline]
    pub fn play(&mut self, path: &mut Path<'_, G>, most: u64, rng: &mut Rng) -> Going<Tally> {
        let (game, halt, steps) = (path.game, path.halt, path.steps());
        let (state, cx) = path.here();
        if let Style::Whole(games) = self.style {
            let tally = game.playouts(state, games.min(most), rng, &mut self.buffers, cx)?;
            if tally.unfinished > 0 {
                self.style = Style::Stepwise;
            }
            return Ok(tally);
        }

        let began = matches!(self.style, Style::Trial(..)).then(Instant::now);
        let mark = cx.history().mark();
        self.here.clone_from(state);
        let result = self.by_steps(game, steps, rng, halt, cx);
        cx.leave(mark);
        let (payoff, moves) = result.map_err(|halted| match halted {
            Halted::Fault(proof) => cx.blame_all(proof, game, state, &self.played).into(),
            Halted::Limit => halted,
        })?;
        if let (Style::Trial(games, time), Some(began)) = (self.style, began) {
            self.style = self.after_trial(games + 1, time + began.elapsed());
        }
        let mut tally = Tally::default();
        tally.record(payoff, moves);
        Ok(tally)
    }

    fn after_trial(&self, games: u32, time: Duration) -> Style {
        let each = time / games;
        if games < TRIAL_GAMES {
            Style::Trial(games, time)
        } else if self.saw_negative_priority {
            Style::Guided
        } else if self.repeatable || each > SLOW_GAME {
            Style::Stepwise
        } else {
            Style::Whole((WALK.as_nanos() / each.as_nanos().max(1)).clamp(1, MOST_PER_LEAF) as u64)
        }
    }

    /// One game from `self.here`: its payoff unless it is unfinished, and its length.
    fn by_steps(
        &mut self,
        game: &G,
        mut steps: usize,
        rng: &mut Rng,
        halt: Halt<'_>,
        cx: &mut Context,
    ) -> Going<(Option<Payoff>, u64)> {
        self.played.clear();
        let mut moves = 0;
        loop {
            halt.check()?;
            if let Some(payoff) = game.outcome(&self.here, cx)? {
                return Ok((Some(payoff), moves));
            }
            let action = match self.style {
                Style::Stepwise => {
                    game.play_random(&self.here, &mut self.next, rng, &mut self.actions, cx)?
                }
                _ => self.play_guided(game, rng, halt, cx)?,
            };
            let Some(action) = action else {
                return Ok((Some(game.stuck(&self.here, cx)?), moves));
            };
            if moves == limits::MOVES_PER_GAME as u64 {
                return Ok((None, moves));
            }
            (moves, steps) =
                if game.mid_move(&self.next) { (moves, steps + 1) } else { (moves + 1, 0) };
            if steps == limits::STEPS_PER_MOVE {
                return Err(endless_move(game, &self.here, action, cx).into());
            }
            self.played.push(action);
            std::mem::swap(&mut self.here, &mut self.next);
            cx.enter(game, &self.here);
        }
    }

    /// Plays any legal action of priority 0 or more or, if there is none, one of the highest.
    fn play_guided(
        &mut self,
        game: &G,
        rng: &mut Rng,
        halt: Halt<'_>,
        cx: &mut Context,
    ) -> Going<Option<G::Action>> {
        let Playouts { here, next, actions, shunned, .. } = self;
        actions.clear();
        shunned.clear();
        game.actions(here, actions, cx)?;
        while !actions.is_empty() {
            halt.check()?;
            let action = actions.swap_remove(rng.below(actions.len() as u64) as usize);
            let priority = priority(game, here, action, cx)?;
            if priority < 0 {
                self.saw_negative_priority = true;
                shunned.push((priority, shunned.len() as u32, action));
            } else if try_action(game, here, action, next, cx)? {
                return Ok(Some(action));
            }
        }
        // They were drawn in a random order, which breaks ties evenly.
        shunned.sort_unstable_by_key(|&(priority, drawn, _)| (priority, drawn));
        for &(_, _, action) in shunned.iter().rev() {
            halt.check()?;
            if try_action(game, here, action, next, cx)? {
                return Ok(Some(action));
            }
        }
        Ok(None)
    }
}

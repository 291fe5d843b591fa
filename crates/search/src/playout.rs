//! Random games from the position in hand.
//!
//! The game's own whole playouts are the fastest, but they can't be interrupted, and they ignore
//! priorities. So the first games are played action by action, and show whether those will do.

use std::time::{Duration, Instant};

use plyground_core::{
    Buffers, Context, Game, Payoff, Player, Rng, Tally, endless_move, limits, try_action,
};

use crate::halt::{Going, Halt, Halted};
use crate::nearby::Nearby;
use crate::path::{Path, priority};
use crate::{Evaluation, Objective};

const TRIAL_GAMES: u32 = 8;
/// The most play between two looks at the signal to stop: in time or, for a search whose result
/// must not depend on the clock, in actions.
const STRETCH: Duration = Duration::from_micros(500);
const STRETCH_ACTIONS: usize = 4000;

/// The actions of a game, each with its player.
type Played<A> = [(Player, A)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pace {
    /// Action by action, while taking their measure.
    Trial(Trial),
    Stepwise,
    /// Up to this many games in one call of the rules.
    Whole(u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Trial {
    games: u32,
    actions: usize,
    time: Duration,
    /// It is left out of the mean, since the system may have paused the thread.
    slowest: Duration,
}

pub(crate) struct Playouts<G: Game> {
    pace: Pace,
    /// Whether the clock may have no say in the results.
    repeatable: bool,
    /// Whether to avoid actions of negative priority.
    guided: bool,
    saw_negative_priority: bool,
    nearby: Option<Nearby<G::Action>>,
    /// The action before the position of the game in hand.
    last: Option<G::Action>,
    buffers: Buffers<G>,
    here: G::State,
    next: G::State,
    actions: Vec<G::Action>,
    shunned: Vec<(i32, u32, G::Action)>,
    /// The actions of the last game that was listed, each with its player.
    played: Vec<(Player, G::Action)>,
}

impl<G: Game> Playouts<G> {
    /// Playouts in which each legal action is equally likely.
    pub fn uniform(game: &G, repeatable: bool) -> Self {
        Playouts {
            pace: Pace::Trial(Trial::default()),
            repeatable,
            guided: false,
            saw_negative_priority: false,
            nearby: Nearby::new(game),
            last: None,
            buffers: Buffers::new(game),
            here: game.start(),
            next: game.start(),
            actions: Vec::new(),
            shunned: Vec::new(),
            played: Vec::new(),
        }
    }

    /// Playouts that avoid actions of negative priority, if the first games meet any.
    pub fn guided(game: &G, repeatable: bool) -> Self {
        Playouts { guided: true, ..Playouts::uniform(game, repeatable) }
    }

    /// Whether a game takes no more than a few microseconds.
    pub fn are_quick(&self) -> bool {
        matches!(self.pace, Pace::Whole(32..))
    }

    /// Plays from one to `most` games.
    #[inline]
    pub fn play(&mut self, path: &mut Path<'_, G>, most: u64, rng: &mut Rng) -> Going<Tally> {
        let Pace::Whole(games) = self.pace else { return self.play_stepwise(path, rng) };
        path.halt.check()?;
        let (game, (state, cx)) = (path.game, path.here());
        let tally = game.playouts(state, games.min(most), rng, &mut self.buffers, cx)?;
        Ok(self.watched(tally))
    }

    /// Plays one game, and gives its actions too.
    #[inline]
    pub fn play_listed(
        &mut self,
        path: &mut Path<'_, G>,
        rng: &mut Rng,
    ) -> Going<(Tally, &Played<G::Action>)> {
        while let Pace::Whole(_) = self.pace {
            path.halt.check()?;
            self.played.clear();
            let (game, (state, cx)) = (path.game, path.here());
            match game.listed_playout(state, &mut self.played, rng, &mut self.buffers, cx)? {
                Some(tally) => return Ok((self.watched(tally), &self.played)),
                None if self.repeatable => std::thread::sleep(STRETCH),
                None => break,
            }
        }
        Ok((self.play_stepwise(path, rng)?, &self.played))
    }

    /// Games that don't end take far longer than the trial showed.
    #[inline]
    fn watched(&mut self, tally: Tally) -> Tally {
        if tally.unfinished > 0 {
            self.pace = Pace::Stepwise;
        }
        tally
    }

    fn play_stepwise(&mut self, path: &mut Path<'_, G>, rng: &mut Rng) -> Going<Tally> {
        let (game, halt, steps) = (path.game, path.halt, path.steps());
        self.last = path.last_action();
        let (state, cx) = path.here();
        let began = matches!(self.pace, Pace::Trial(..)).then(Instant::now);
        let mark = cx.history().mark();
        self.here.clone_from(state);
        let result = self.by_steps(game, steps, rng, halt, cx);
        cx.leave(mark);
        let (payoff, moves) = result.map_err(|halted| match halted {
            Halted::Fault(proof) => {
                let trail: Vec<_> = self.played.iter().map(|&(_, action)| action).collect();
                cx.blame_all(proof, game, state, &trail).into()
            }
            Halted::Limit => halted,
        })?;
        if let (Pace::Trial(trial), Some(began)) = (self.pace, began) {
            self.note_trial(trial, began.elapsed());
        }
        let mut tally = Tally::default();
        tally.record(payoff, moves);
        Ok(tally)
    }

    fn note_trial(&mut self, mut trial: Trial, time: Duration) {
        (trial.games, trial.actions) = (trial.games + 1, trial.actions + self.played.len());
        (trial.time, trial.slowest) = (trial.time + time, trial.slowest.max(time));
        if trial.games < TRIAL_GAMES {
            self.pace = Pace::Trial(trial);
            return;
        }
        self.guided = self.saw_negative_priority;
        let each = (trial.time - trial.slowest) / (TRIAL_GAMES - 1);
        let by_time = (STRETCH.as_nanos() / each.as_nanos().max(1)) as u64;
        let by_actions = (STRETCH_ACTIONS * TRIAL_GAMES as usize / trial.actions.max(1)) as u64;
        self.pace = match if self.repeatable { by_actions } else { by_time } {
            most @ 1.. if !self.guided => Pace::Whole(most),
            _ => Pace::Stepwise,
        };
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
            let action = match self.guided {
                true => self.play_guided(game, rng, halt, cx)?,
                false => {
                    game.play_random(&self.here, &mut self.next, rng, &mut self.actions, cx)?
                }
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
            self.played.push((game.to_move(&self.here), action));
            self.last = Some(action);
            std::mem::swap(&mut self.here, &mut self.next);
            cx.enter(game, &self.here);
        }
    }

    /// Plays any legal action of priority 0 or more, unless one next to the last has a higher. If
    /// there is none, it plays one of the highest.
    fn play_guided(
        &mut self,
        game: &G,
        rng: &mut Rng,
        halt: Halt<'_>,
        cx: &mut Context,
    ) -> Going<Option<G::Action>> {
        let Playouts { here, next, actions, shunned, nearby, last, .. } = self;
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
                continue;
            }
            if let Some((nearby, last)) = nearby.as_ref().zip(last.take()) {
                let replies = nearby.to(game, last).iter().filter(|it| actions.contains(it));
                if let Some(reply) = most_urgent(game, here, replies, priority, rng, cx)?
                    && try_action(game, here, reply, next, cx)?
                {
                    return Ok(Some(reply));
                }
            }
            if try_action(game, here, action, next, cx)? {
                nearby.as_mut().map_or(Ok(()), |nearby| nearby.note(game, here, action, cx))?;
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

/// Any of the candidates of the highest priority, if that is above `usual`.
#[inline]
fn most_urgent<'a, G: Game>(
    game: &'a G,
    state: &G::State,
    candidates: impl Iterator<Item = &'a G::Action>,
    usual: i32,
    rng: &mut Rng,
    cx: &mut Context,
) -> Going<Option<G::Action>> {
    let (mut chosen, mut highest, mut ties) = (None, usual, 0);
    for &action in candidates {
        let priority = priority(game, state, action, cx)?;
        if priority > usual && priority >= highest {
            ties = if priority > highest { 1 } else { ties + 1 };
            highest = priority;
            chosen = if rng.below(ties) == 0 { Some(action) } else { chosen };
        }
    }
    Ok(chosen)
}

/// The first player's mean reward in some games: the payoff or, for the outcome, from -1 for a loss
/// to 1 for a win. An unfinished game counts as a draw.
#[inline]
pub(crate) fn mean_reward(tally: &Tally, objective: Objective) -> f64 {
    let sum = match objective {
        Objective::Outcome => tally.first_wins as f64 - tally.second_wins as f64,
        Objective::Payoff => tally.payoff as f64,
    };
    sum / tally.games().max(1) as f64
}

/// A mean reward as it is reported.
pub(crate) fn reward_value<G: Game>(game: &G, mean: f64, objective: Objective) -> Evaluation {
    match objective {
        Objective::Outcome => Evaluation::WinRate((mean.clamp(-1.0, 1.0) + 1.0) / 2.0),
        Objective::Payoff => {
            let (whole, part) = (mean.floor() as i64, mean - mean.floor());
            let (below, above) = (game.payoff_number(whole), game.payoff_number(whole + 1));
            Evaluation::MeanPayoff(below + part * (above - below))
        }
    }
}

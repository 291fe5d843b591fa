//! How a check ends early, and the random games that checks start from.

use plyground_compile::{RuleAction, RuleGame, RuleState};
use plyground_core::{Checked, Context, Fault, Game, Rng};

pub enum Stop {
    /// The file is too much work, which says nothing about the compiler.
    TooLarge,
    /// `what` names the check, and stays the same while a file is shrunk.
    Wrong { what: String, detail: String },
}

pub type Verdict<T = ()> = Result<T, Stop>;

pub fn wrong<T>(what: impl Into<String>, detail: impl Into<String>) -> Verdict<T> {
    Err(Stop::Wrong { what: what.into(), detail: detail.into() })
}

/// Whether a message is about a limit on work, which is approximate in compiled code.
pub fn is_limit(message: &str) -> bool {
    message.contains("past the limit of") || message.contains("more moves than the limit")
}

/// Calls the rules. Going past a limit ends the check.
pub fn ask<T>(
    cx: &mut Context,
    call: impl FnOnce(&mut Context) -> Checked<T>,
) -> Verdict<Result<T, Fault>> {
    match call(cx).map_err(|proof| cx.take_fault(proof)) {
        Err(fault) if is_limit(&fault.message) => Err(Stop::TooLarge),
        answer => Ok(answer),
    }
}

/// Calls the rules where they must not fault.
pub fn must<T>(
    what: &str,
    cx: &mut Context,
    call: impl FnOnce(&mut Context) -> Checked<T>,
) -> Verdict<T> {
    ask(cx, call)?.or_else(|fault| wrong(format!("{what} faults"), fault.to_string()))
}

/// A game played with `play_random`.
pub struct Record {
    /// One more than there are actions.
    pub states: Vec<RuleState>,
    pub actions: Vec<RuleAction>,
    pub fault: Option<Fault>,
    /// Whether it came to an end, or was left.
    pub ends: bool,
}

impl Record {
    pub fn play(game: &RuleGame, rng: &mut Rng, most: usize) -> Verdict<Record> {
        let mut record =
            Record { states: vec![game.start()], actions: Vec::new(), fault: None, ends: false };
        let (cx, mut spare) = (&mut Context::starting_at(game, &record.states[0]), Vec::new());
        while record.actions.len() < most {
            let (here, mut next) = (&record.states[record.actions.len()], game.start());
            let drawn = ask(cx, |cx| match game.outcome(here, cx)? {
                Some(_) => Ok(None),
                None => game.play_random(here, &mut next, rng, &mut spare, cx),
            })?;
            let Ok(Some(action)) = drawn else {
                (record.fault, record.ends) = (drawn.err(), true);
                break;
            };
            cx.enter(game, &next);
            record.states.push(next);
            record.actions.push(action);
        }
        Ok(record)
    }

    /// The context of the state after that many actions.
    pub fn context(&self, game: &RuleGame, actions: usize) -> Context {
        let mut cx = Context::default();
        self.states[..=actions].iter().for_each(|state| _ = cx.enter(game, state));
        cx
    }

    /// Adds the moves that lead to a state to what a check found there.
    pub fn locate<T>(&self, game: &RuleGame, actions: usize, verdict: Verdict<T>) -> Verdict<T> {
        let Err(Stop::Wrong { what, mut detail }) = verdict else { return verdict };
        detail += &format!("\nwith {:?}, after the moves:", game.backend());
        for (at, (state, &action)) in
            self.states.iter().zip(&self.actions).take(actions).enumerate()
        {
            let text = game.action_text(state, action, &mut self.context(game, at));
            detail += if game.mid_move(state) { "" } else { " " };
            detail += text.as_deref().unwrap_or("?");
        }
        wrong(what, detail)
    }
}

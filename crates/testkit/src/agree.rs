//! Two implementations of one game, side by side.

use std::fmt::Debug;

use plyground_core::{
    Checked, Context, Description, Fault, Game, Payoff, Place, Played, Rng, legal_actions, limits,
};

use crate::{Failure, MOST_MOVES};

/// Plays seeded random games in both at once. At every action they must agree on the final payoff,
/// the player, being in mid-move, the legal actions in order (by text and description), the view,
/// the hints, and on whether and on which line the rules fault. A shared fault ends that game.
pub fn agree<A: Game + ?Sized, B: Game + ?Sized>(
    a: &A,
    b: &B,
    seed: u64,
    games: u64,
) -> Result<(), Failure> {
    let mut rng = Rng::new(seed);
    for game in 0..games {
        let mut moves = String::new();
        if let Err(cause) = one_game(Side::new(a), Side::new(b), &mut rng, &mut moves) {
            return Err(Failure::new(&a.info().title, seed, game, &moves, &cause));
        }
    }
    Ok(())
}

/// A place without its text, since two files may word the same rule differently.
fn comparable(place: Option<Place>, placed: bool) -> Option<Place> {
    place.filter(|_| placed).map(|place| Place::new(&place.file, place.line, place.column, ""))
}

fn one_game<A: Game + ?Sized, B: Game + ?Sized>(
    mut a: Side<A>,
    mut b: Side<B>,
    rng: &mut Rng,
    moves: &mut String,
) -> Result<(), String> {
    /// Asks both the same, and gives their answer, or `None` if both fault.
    macro_rules! ask {
        ($what:expr, $method:ident($($argument:expr),*)) => {
            same($what, a.$method($($argument),*), b.$method($($argument),*))?
        };
    }
    let mut infos = [a.game.info(), b.game.info()];
    // A game that isn't a file has no places to compare.
    let placed = infos.iter().all(|info| info.rules.iter().any(|rule| rule.place.is_some()));
    for rule in infos.iter_mut().flat_map(|info| &mut info.rules) {
        rule.place = comparable(rule.place.take(), placed);
    }
    let [first, second] = infos;
    same("the game's description", Ok(first), Ok(second))?;
    let (mut played, mut steps) = (0, 0);
    while played < MOST_MOVES && steps < limits::STEPS_PER_MOVE {
        same("the player", Ok(a.game.to_move(&a.state)), Ok(b.game.to_move(&b.state)))?;
        same("the view", Ok(a.game.view(&a.state)), Ok(b.game.view(&b.state)))?;
        let Some(payoff) = ask!("the final payoff", survey()) else { break };
        if let Some(payoff) = payoff {
            same(
                "the payoff's text",
                Ok(a.game.payoff_text(payoff)),
                Ok(b.game.payoff_text(payoff)),
            )?;
            break;
        }
        let Some(texts) = ask!("the legal actions", texts()) else { break };
        for (index, text) in texts.iter().enumerate() {
            ask!(&format!("the description of `{text}`"), describe(index, placed));
            ask!(&format!("the priority of `{text}`"), priority(index));
            ask!(&format!("whether `{text}` is noisy"), noisy(index));
        }
        if steps == 0 {
            ask!("the estimate", estimate());
        }
        let index = rng.below(texts.len() as u64) as usize;
        *moves += &texts[index];
        match ask!("whether the move goes on", play(index)) {
            Some(true) => steps += 1,
            Some(false) => {
                (played, steps) = (played + 1, 0);
                moves.push(' ');
            }
            None => break,
        }
    }
    Ok(())
}

/// The answer that both gave, or `None` if both faulted on the same line.
fn same<T: PartialEq + Debug>(
    what: &str,
    a: Result<T, Fault>,
    b: Result<T, Fault>,
) -> Result<Option<T>, String> {
    let line = |fault: &Fault| fault.place.as_ref().map(|place| place.line);
    match (a, b) {
        (Ok(a), Ok(b)) if a == b => Ok(Some(a)),
        (Err(a), Err(b)) if line(&a) == line(&b) => Ok(None),
        (a, b) => {
            let show = |answer: Result<T, Fault>| {
                answer.map_or_else(
                    |fault| format!("a fault: {fault}"),
                    |answer| format!("{answer:?}"),
                )
            };
            Err(format!("they differ on {what}\n  first:  {}\n  second: {}", show(a), show(b)))
        }
    }
}

struct Side<'g, G: Game + ?Sized> {
    game: &'g G,
    state: G::State,
    cx: Context,
    legal: Vec<G::Action>,
}

impl<'g, G: Game + ?Sized> Side<'g, G> {
    fn new(game: &'g G) -> Self {
        let state = game.start();
        Side { game, cx: Context::starting_at(game, &state), state, legal: Vec::new() }
    }

    fn ask<T>(
        &mut self,
        question: impl FnOnce(&G, &G::State, &[G::Action], &mut Context) -> Checked<T>,
    ) -> Result<T, Fault> {
        question(self.game, &self.state, &self.legal, &mut self.cx)
            .map_err(|proof| self.cx.take_fault(proof))
    }

    /// Finds the legal actions and the final payoff together: a game is free to notice in either
    /// call that the player is stuck, and so to meet a fault in either.
    fn survey(&mut self) -> Result<Option<Payoff>, Fault> {
        let (payoff, legal) = self.ask(|game, state, _, cx| {
            if let Some(payoff) = game.outcome(state, cx)? {
                return Ok((Some(payoff), Vec::new()));
            }
            let legal = legal_actions(game, state, cx)?;
            Ok((if legal.is_empty() { Some(game.stuck(state, cx)?) } else { None }, legal))
        })?;
        self.legal = legal;
        Ok(payoff)
    }

    fn texts(&mut self) -> Result<Vec<String>, Fault> {
        self.ask(|game, state, legal, cx| {
            legal.iter().map(|&action| game.action_text(state, action, cx)).collect()
        })
    }

    fn describe(&mut self, index: usize, placed: bool) -> Result<Description, Fault> {
        let mut description =
            self.ask(|game, state, legal, cx| game.describe(state, legal[index], cx))?;
        description.place = comparable(description.place, placed);
        Ok(description)
    }

    fn priority(&mut self, index: usize) -> Result<i32, Fault> {
        self.ask(|game, state, legal, cx| game.priority(state, legal[index], cx))
    }

    fn noisy(&mut self, index: usize) -> Result<bool, Fault> {
        self.ask(|game, state, legal, cx| game.noisy(state, legal[index], cx))
    }

    fn estimate(&mut self) -> Result<Option<i32>, Fault> {
        self.ask(|game, state, _, cx| game.estimate(state, cx))
    }

    /// Plays a legal action, and gives whether that leaves its player in mid-move.
    fn play(&mut self, index: usize) -> Result<bool, Fault> {
        let mut next = self.state.clone();
        if self.ask(|game, state, legal, cx| game.play(state, legal[index], &mut next, cx))?
            == Played::Illegal
        {
            return Err(Fault::new("an action that was legal is now illegal"));
        }
        self.state = next;
        self.cx.enter(self.game, &self.state);
        Ok(self.game.mid_move(&self.state))
    }
}

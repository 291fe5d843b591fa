//! Holds the positions of a random game against the oracle.
//!
//! `agree` has the oracle play every action of every position, which is too slow on large boards.
//! Here the compiled game leads, and the oracle looks at some positions and some of their actions.

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::atomic::AtomicBool;

use plyground_compile::{RuleAction, RuleGame, RuleState};
use plyground_core::{
    Checked, Context, Fault, Game, Payoff, Played, Rng, Value, legal_actions, perft,
};
use plyground_testkit::{Oracle, OracleAction, OracleState};

use crate::verdict::{Record, Stop, Verdict, ask, must, wrong};

/// Of the legal actions of a position, and of the illegal ones, the oracle plays about this many.
const SAMPLE: usize = 5;
const MOST_ACTIONS: usize = 6000;
/// The oracle's step budget, which is low so that a heavy file is left soon.
const STEPS: u64 = 1_000_000;

/// The oracle and the compiled game in one position.
pub struct Pair<'g> {
    oracle: &'g Oracle,
    game: &'g RuleGame,
    slow: Context,
    fast: Context,
    may_fault: bool,
}

/// Asks both the same. Gives their answer, or leaves the function if both fault on one line.
macro_rules! same {
    ($pair:ident, $what:expr, |$cx:ident| $slow:expr, $fast:expr) => {{
        let answers = (ask(&mut $pair.slow, |$cx| $slow)?, ask(&mut $pair.fast, |$cx| $fast)?);
        match $pair.compare($what, answers.0, answers.1)? {
            Some(answer) => answer,
            None => return Ok(None),
        }
    }};
}

fn equal<T: PartialEq + Debug>(what: &str, oracle: T, compiled: T) -> Verdict {
    if oracle == compiled {
        return Ok(());
    }
    // Long answers are cut down to the place where they differ.
    let (a, b) = (format!("{oracle:?}"), format!("{compiled:?}"));
    let from = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count().saturating_sub(200);
    let [a, b] = [a, b].map(|text| text.chars().skip(from).take(500).collect::<String>());
    wrong(what, format!("oracle:   {a}\ncompiled: {b}"))
}

/// The final payoff, or else the legal actions.
fn survey<G: Game>(
    game: &G,
    state: &G::State,
    cx: &mut Context,
) -> Checked<(Option<Payoff>, Vec<G::Action>)> {
    if let Some(payoff) = game.outcome(state, cx)? {
        return Ok((Some(payoff), Vec::new()));
    }
    let legal = legal_actions(game, state, cx)?;
    Ok((if legal.is_empty() { Some(game.stuck(state, cx)?) } else { None }, legal))
}

fn occurrences<G: Game>(game: &G, state: &G::State, cx: &Context) -> [Option<usize>; 2] {
    [game.repetition_key(state), game.board_key(state)].map(|key| Some(cx.history().count(key?)))
}

type Choice = (String, Vec<(String, Value)>);

fn choices<G: Game>(
    game: &G,
    state: &G::State,
    actions: &[G::Action],
    cx: &mut Context,
) -> Verdict<Vec<Choice>> {
    let choice = |&action| {
        must("`describe`", cx, |cx| game.describe(state, action, cx))
            .map(|d| (d.rule, d.parameters))
    };
    actions.iter().map(choice).collect()
}

/// The number of legal whole moves, unless finding it takes more than `budget` actions.
pub fn whole_moves(
    game: &RuleGame,
    state: &RuleState,
    budget: &mut usize,
    cx: &mut Context,
) -> Option<u64> {
    let legal = legal_actions(game, state, cx).ok()?;
    *budget = budget.checked_sub(legal.len())?;
    let (mut next, mut count) = (state.clone(), 0);
    for action in legal {
        _ = game.play(state, action, &mut next, cx).ok()?;
        count += if game.mid_move(&next) { whole_moves(game, &next, budget, cx)? } else { 1 };
    }
    Some(count)
}

impl<'g> Pair<'g> {
    /// Checks about `count` positions of the game, its first and last among them.
    pub fn follow(
        oracle: &'g Oracle,
        game: &'g RuleGame,
        record: &Record,
        may_fault: bool,
        count: usize,
        rng: &mut Rng,
    ) -> Verdict {
        let mut pair =
            Pair { oracle, game, slow: Context::default(), fast: Context::default(), may_fault };
        pair.slow.set_step_budget(STEPS);
        equal("the start", oracle.view(&oracle.start()), game.view(&record.states[0]))?;
        let (last, mut twin) = (record.actions.len(), None);
        let remembers =
            oracle.repetition_key(&oracle.start()).or(oracle.board_key(&oracle.start())).is_some();
        let mut perft_done = false;
        for (at, state) in record.states.iter().enumerate() {
            pair.fast.enter(game, state);
            let mut step = || {
                if !game.mid_move(state) {
                    let chosen = at + 2 > last || rng.below(last as u64) < count as u64;
                    twin = if chosen || remembers { Some(pair.twin_of(state)?) } else { None };
                    twin = twin.take().filter(|_| chosen);
                }
                let Some(here) = twin.take() else { return Ok(()) };
                twin = pair.position(&here, state, record.actions.get(at).copied(), rng)?;
                if twin.is_some() && !may_fault && !perft_done && !game.mid_move(state) {
                    perft_done = pair.perft(&here, state)?;
                }
                Ok(())
            };
            record.locate(game, at, step())?;
        }
        let lone = record
            .fault
            .as_ref()
            .filter(|_| survey(game, &record.states[last], &mut pair.fast).is_ok());
        record.locate(
            game,
            last,
            lone.map_or(Ok(()), |fault| wrong("only `play_random` faults", fault.to_string())),
        )
    }

    /// Brings the oracle to a position between moves.
    fn twin_of(&mut self, state: &RuleState) -> Verdict<OracleState> {
        let view = self.game.view(state);
        equal("the state from a view", Ok(state), self.game.from_view(&view).as_ref())?;
        let twin = self
            .oracle
            .from_view(&view)
            .or_else(|error| wrong("the view is refused", error.to_string()))?;
        self.slow.enter(self.oracle, &twin);
        equal(
            "how often the position has occurred",
            occurrences(self.oracle, &twin, &self.slow),
            occurrences(self.game, state, &self.fast),
        )?;
        Ok(twin)
    }

    fn compare<T: PartialEq + Debug>(
        &self,
        what: &str,
        slow: Result<T, Fault>,
        fast: Result<T, Fault>,
    ) -> Verdict<Option<T>> {
        let line = |fault: &Fault| fault.place.as_ref().map(|place| place.line);
        match (slow, fast) {
            (Ok(slow), Ok(fast)) => equal(what, &slow, &fast).map(|()| Some(slow)),
            (Err(slow), Err(_)) if !self.may_fault => {
                wrong("a file that should be safe faults", slow.to_string())
            }
            (Err(slow), Err(fast)) if line(&slow) == line(&fast) => Ok(None),
            (Err(slow), Err(fast)) => wrong(
                format!("{what}: the faults differ"),
                format!("oracle: {slow}\ncompiled: {fast}"),
            ),
            (Err(fault), _) => wrong(format!("{what}: only the oracle faults"), fault.to_string()),
            (_, Err(fault)) => {
                wrong(format!("{what}: only compiled code faults"), fault.to_string())
            }
        }
    }

    /// Checks one state, and gives the oracle's state after the action that was `played`.
    fn position(
        &mut self,
        twin: &OracleState,
        state: &RuleState,
        played: Option<RuleAction>,
        rng: &mut Rng,
    ) -> Verdict<Option<OracleState>> {
        let (oracle, game) = (self.oracle, self.game);
        let legal = match ask(&mut self.fast, |cx| survey(game, state, cx))? {
            Ok((None, legal)) => legal,
            end => {
                let expected = ask(&mut self.slow, |cx| survey(oracle, twin, cx))?;
                let payoff =
                    self.compare("the final payoff", expected.map(|s| s.0), end.map(|s| s.0))?;
                if payoff.flatten().is_some_and(|payoff| !game.payoff_bounds().contains(&payoff)) {
                    return wrong(
                        "the payoff's bounds",
                        format!("{payoff:?} is outside {:?}", game.payoff_bounds()),
                    );
                }
                if payoff.is_some() && played.is_some() {
                    return wrong("`play_random` plays on after the end", "");
                }
                return Ok(None);
            }
        };
        if legal.len() > MOST_ACTIONS {
            return Err(Stop::TooLarge);
        }
        let mut candidates = Vec::new();
        same!(
            self,
            "whether the game goes on",
            |cx| match oracle.outcome(twin, cx)? {
                None => oracle.actions(twin, &mut candidates, cx).map(|()| None),
                payoff => Ok(payoff),
            },
            {
                _ = cx;
                Ok(None)
            }
        );

        let listed = choices(game, state, &legal, &mut self.fast)?;
        let known: HashSet<&Choice> = listed.iter().collect();
        let described = choices(oracle, twin, &candidates, &mut self.slow)?;
        let (kept, dropped): (Vec<_>, Vec<_>) =
            described.iter().zip(candidates).partition(|(choice, _)| known.contains(choice));
        equal(
            "the legal actions",
            kept.iter().map(|pair| pair.0).collect::<Vec<_>>(),
            listed.iter().collect(),
        )?;
        for &(choice, action) in &dropped {
            if rng.below(dropped.len() as u64) < 2 * SAMPLE as u64
                && must("the oracle alone", &mut self.slow, |cx| {
                    oracle.play(twin, action, &mut twin.clone(), cx)
                })? == Played::Legal
            {
                return wrong("a legal action is missing", format!("{choice:?}"));
            }
        }
        if !game.mid_move(state) {
            self.between_moves(twin, state)?;
        }
        if played.is_some_and(|played| !legal.contains(&played)) {
            return wrong("`play_random` gives an illegal action", format!("{played:?}"));
        }
        let mut reached = None;
        for (&action, &(choice, twin_action)) in legal.iter().zip(&kept) {
            if Some(action) == played || rng.below(legal.len() as u64) < SAMPLE as u64 {
                let next = match self.action((twin, twin_action), (state, action)) {
                    Err(Stop::Wrong { what, detail }) => {
                        wrong(what, format!("{detail}\nfor {choice:?}"))
                    }
                    next => next,
                }?;
                reached = if Some(action) == played { next } else { reached };
            }
        }
        Ok(reached)
    }

    fn between_moves(&mut self, twin: &OracleState, state: &RuleState) -> Verdict<Option<()>> {
        let (oracle, game) = (self.oracle, self.game);
        if let Some(count) = whole_moves(game, state, &mut 2000, &mut self.fast) {
            equal(
                "`count_moves`",
                count,
                game.count_moves(state, &mut self.fast).unwrap_or(count),
            )?;
        }
        same!(self, "the estimate", |cx| oracle.estimate(twin, cx), game.estimate(state, cx));
        Ok(Some(()))
    }

    fn action(
        &mut self,
        (twin, slow): (&OracleState, OracleAction),
        (state, fast): (&RuleState, RuleAction),
    ) -> Verdict<Option<OracleState>> {
        let (oracle, game) = (self.oracle, self.game);
        let (mut twin_next, mut next) = (twin.clone(), game.start());
        _ = same!(
            self,
            "whether an action is legal",
            |cx| oracle.play(twin, slow, &mut twin_next, cx),
            game.play(state, fast, &mut next, cx)
        );
        equal("whether the move goes on", oracle.mid_move(&twin_next), game.mid_move(&next))?;
        equal("the position after an action", oracle.view(&twin_next), game.view(&next))?;
        same!(
            self,
            "the text",
            |cx| oracle.action_text(twin, slow, cx),
            game.action_text(state, fast, cx)
        );
        same!(
            self,
            "the priority",
            |cx| oracle.priority(twin, slow, cx),
            game.priority(state, fast, cx)
        );
        same!(self, "`noisy`", |cx| oracle.noisy(twin, slow, cx), game.noisy(state, fast, cx));
        Ok(Some(twin_next))
    }

    /// Compares perft at depth 2 if the tree is small, and says whether it was.
    fn perft(&mut self, twin: &OracleState, state: &RuleState) -> Verdict<bool> {
        let (oracle, game, stop) = (self.oracle, self.game, &AtomicBool::new(false));
        if whole_moves(game, state, &mut 30, &mut self.fast).is_none() {
            return Ok(false);
        }
        let count = must("perft", &mut self.fast, |cx| perft(game, state, 2, stop, cx))?;
        let cells = game.info().board.map_or(0, |board| board.cells.len() as u64);
        if count > Some(20_000 / (cells + 20)) {
            return Ok(false);
        }
        let expected =
            must("the oracle's perft", &mut self.slow, |cx| perft(oracle, twin, 2, stop, cx))?;
        equal("perft", expected, count).map(|()| true)
    }
}

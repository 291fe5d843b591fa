//! A rule file as a [`Game`], by evaluating its checked tree: the slow twin of the compiler.

mod moves;
mod refusal;
mod view;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use plyground_core::{
    Checked, Context, Description, Fault, Game, Info, Payoff, Played, Player, View, ViewError,
    hash_of,
};
use plyground_lang::eval::{Flow, Locals, Machine, PAYOFF_LIMIT, Position, Stop, Val, parameters};
use plyground_lang::tree::{Expr, RuleId, Rules, TextPart, Trigger};

use moves::{After, Referee};

/// The rules of a file, evaluated as they stand.
pub struct Oracle {
    rules: Rules,
    start: OracleState,
    /// For each rule, whether a choice that passes its guard may yet be illegal.
    refusable: Vec<bool>,
    choices: Mutex<Choices>,
}

/// A position of an [`Oracle`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OracleState {
    position: Position,
    to_move: Player,
    /// In mid-move: the rule to go on with, and its fixed parameters.
    pending: Option<(RuleId, Vec<Val>)>,
    /// In mid-move: whether `again` has run.
    again: bool,
    ended: Option<Payoff>,
}

/// An action of an [`Oracle`]: the number that it gave to a rule with its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OracleAction(usize);

/// A rule with a value for each parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Choice {
    rule: RuleId,
    values: Vec<Val>,
    /// How many equal choices came before it, since a list may name a member twice.
    twin: usize,
}

/// Every choice met so far. An action must be `Copy`, and a choice has any size.
#[derive(Default)]
struct Choices {
    listed: Vec<Arc<Choice>>,
    numbers: HashMap<Arc<Choice>, usize>,
}

impl OracleState {
    fn between_moves(position: Position, to_move: Player) -> OracleState {
        OracleState { position, to_move, pending: None, again: false, ended: None }
    }
}

fn board_key(position: &Position) -> u64 {
    hash_of(&("board", &position.pieces))
}

impl Oracle {
    /// The game of these rules. It fails if `setup` does.
    pub fn new(rules: Rules) -> Result<Oracle, Fault> {
        let start = OracleState::between_moves(view::blank(&rules), Player::First);
        let mut oracle = Oracle {
            refusable: refusal::refusable(&rules),
            rules,
            start,
            choices: Mutex::default(),
        };
        let mut cx = Context::default();
        let built = oracle.call(&oracle.start, &mut cx, |_, machine| {
            for setup in &oracle.rules.setup {
                for player in Player::BOTH.into_iter().take(1 + usize::from(setup.each_player)) {
                    machine.me = player;
                    machine.body(&setup.body.stmts, &mut Locals::new())?;
                }
            }
            Ok(machine.position.clone())
        });
        oracle.start.position = built.map_err(|proof| cx.take_fault(proof))?;
        Ok(oracle)
    }

    /// One call of the rules, on a copy of the state.
    fn call<T>(
        &self,
        state: &OracleState,
        cx: &mut Context,
        question: impl FnOnce(&Referee, &mut Machine) -> Flow<T>,
    ) -> Checked<T> {
        let referee = Referee { oracle: self, history: cx.history() };
        let can = |machine: &mut Machine, rule| referee.has_legal_choice(machine, rule, &[], 0);
        let mut machine = Machine::new(&self.rules.info, &self.rules.defs, &can, cx.step_budget());
        (machine.position, machine.me, machine.again) =
            (state.position.clone(), state.to_move, state.again);
        match question(&referee, &mut machine) {
            Ok(answer) => Ok(answer),
            Err(Stop::Fault(span, message)) => {
                Err(cx.fail(self.rules.source.fault(span, &message)))
            }
            Err(stop) => unreachable!("the checker let {stop:?} stand where nothing catches it"),
        }
    }

    fn action(&self, choice: Choice) -> OracleAction {
        let Choices { listed, numbers } =
            &mut *self.choices.lock().expect("no panic holds the lock");
        OracleAction(*numbers.entry(Arc::new(choice)).or_insert_with_key(|choice| {
            listed.push(choice.clone());
            listed.len() - 1
        }))
    }

    fn choice(&self, action: OracleAction) -> Arc<Choice> {
        self.choices.lock().expect("no panic holds the lock").listed[action.0].clone()
    }

    fn locals(&self, rule: RuleId, values: &[Val]) -> Locals {
        parameters(&self.rules.rules[rule], values)
    }

    fn hint(
        &self,
        state: &OracleState,
        choice: &Choice,
        hint: Option<&Expr>,
        cx: &mut Context,
    ) -> Checked<Option<Val>> {
        let mut locals = self.locals(choice.rule, &choice.values);
        hint.map(|hint| self.call(state, cx, |_, machine| machine.eval(hint, &mut locals)))
            .transpose()
    }

    /// Tries the `when` blocks in order. Unless `stuck` is known, it is found out when needed.
    fn ending(
        &self,
        state: &OracleState,
        mut stuck: Option<bool>,
        cx: &mut Context,
    ) -> Checked<Option<Payoff>> {
        self.call(state, cx, |referee, machine| {
            for when in &self.rules.whens {
                let mut locals = Locals::new();
                let applies = match (&when.trigger, stuck) {
                    (Trigger::Holds(condition), _) => machine.eval(condition, &mut locals)?.bool(),
                    (Trigger::Stuck, Some(known)) => known,
                    (Trigger::Stuck, None) => *stuck.insert(!referee.has_move(machine, |_| true)?),
                    (&Trigger::Repeated(times), _) => self
                        .repetition_key(state)
                        .is_some_and(|key| referee.history.count(key) >= times as usize),
                };
                if applies {
                    match machine.body(&when.body.stmts, &mut locals) {
                        Err(Stop::Finish(payoff)) => return Ok(Some(payoff)),
                        other => other?,
                    };
                }
            }
            Ok(None)
        })
    }
}

impl Game for Oracle {
    type State = OracleState;
    type Action = OracleAction;

    fn start(&self) -> OracleState {
        self.start.clone()
    }

    fn to_move(&self, state: &OracleState) -> Player {
        state.to_move
    }

    fn outcome(&self, state: &OracleState, cx: &mut Context) -> Checked<Option<Payoff>> {
        if state.ended.is_some() || state.pending.is_some() {
            return Ok(state.ended);
        }
        self.ending(state, None, cx)
    }

    fn stuck(&self, state: &OracleState, cx: &mut Context) -> Checked<Payoff> {
        Ok(self.ending(state, Some(true), cx)?.unwrap_or(0))
    }

    fn actions(
        &self,
        state: &OracleState,
        out: &mut Vec<OracleAction>,
        cx: &mut Context,
    ) -> Checked<()> {
        let candidates = self.call(state, cx, |referee, machine| {
            referee.candidates(machine, state.pending.as_ref())
        })?;
        let mut seen = HashMap::new();
        for (rule, values) in candidates {
            let twin =
                *seen.entry((rule, values.clone())).and_modify(|count| *count += 1).or_insert(0);
            out.push(self.action(Choice { rule, values, twin }));
        }
        Ok(())
    }

    fn play(
        &self,
        from: &OracleState,
        action: OracleAction,
        to: &mut OracleState,
        cx: &mut Context,
    ) -> Checked<Played> {
        let choice = self.choice(action);
        self.call(from, cx, |referee, machine| {
            let after = referee.apply(machine, choice.rule, &choice.values, 1)?;
            *to = OracleState::between_moves(
                std::mem::take(&mut machine.position),
                from.to_move.opponent(),
            );
            match after {
                After::Illegal => return Ok(Played::Illegal),
                After::Ended(payoff) => to.ended = Some(payoff),
                After::Complete if machine.again => to.to_move = from.to_move,
                After::Complete => {}
                After::Continues(rule, fixed) => {
                    (to.to_move, to.pending, to.again) =
                        (from.to_move, Some((rule, fixed)), machine.again)
                }
            }
            Ok(Played::Legal)
        })
    }

    fn mid_move(&self, state: &OracleState) -> bool {
        state.pending.is_some()
    }

    fn repetition_key(&self, state: &OracleState) -> Option<u64> {
        let needed =
            self.rules.whens.iter().any(|when| matches!(when.trigger, Trigger::Repeated(_)));
        needed.then(|| {
            let vars =
                state.position.vars.iter().filter(|((var, _), _)| !self.rules.vars[*var].clock);
            hash_of(&("position", &state.position.pieces, vars.collect::<Vec<_>>(), state.to_move))
        })
    }

    fn board_key(&self, state: &OracleState) -> Option<u64> {
        self.rules.forbid_repeated_board.then(|| board_key(&state.position))
    }

    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        -Payoff::from(PAYOFF_LIMIT)..=PAYOFF_LIMIT.into()
    }

    fn payoff_number(&self, payoff: Payoff) -> f64 {
        payoff as f64 / f64::from(self.rules.payoff_scale)
    }

    fn info(&self) -> Info {
        self.rules.info.clone()
    }

    fn action_text(
        &self,
        state: &OracleState,
        action: OracleAction,
        cx: &mut Context,
    ) -> Checked<String> {
        let choice = self.choice(action);
        let fixed = state.pending.as_ref().map_or(0, |(_, values)| values.len());
        let mut locals = self.locals(choice.rule, &choice.values);
        self.call(state, cx, |_, machine| {
            let part_text = |part: &TextPart| match part {
                TextPart::Literal(text) => Ok(text.clone()),
                TextPart::Placeholder { hidden_from: Some(fewest), .. } if fixed >= *fewest => {
                    Ok(String::new())
                }
                TextPart::Placeholder { value, letter, .. } => {
                    Ok(view::text(&self.rules.info, machine.eval(value, &mut locals)?, *letter))
                }
            };
            self.rules.rules[choice.rule].text.iter().map(part_text).collect()
        })
    }

    fn describe(
        &self,
        _: &OracleState,
        action: OracleAction,
        _: &mut Context,
    ) -> Checked<Description> {
        let choice = self.choice(action);
        let rule = &self.rules.rules[choice.rule];
        let mut description = Description::new(&rule.name);
        let names = rule.parameters.iter().map(|parameter| parameter.name.clone());
        description.parameters = names.zip(choice.values.iter().map(Val::to_value)).collect();
        description.place = Some(self.rules.source.place(rule.body.span));
        Ok(description)
    }

    fn view(&self, state: &OracleState) -> View {
        view::of_state(&self.rules, state)
    }

    fn from_view(&self, view: &View) -> Result<OracleState, ViewError> {
        view::to_state(&self.rules, view)
    }

    fn estimate(&self, state: &OracleState, cx: &mut Context) -> Checked<Option<i32>> {
        let Some(body) = &self.rules.evaluate else { return Ok(None) };
        self.call(state, cx, |_, machine| {
            Ok(Some(machine.body(&body.stmts, &mut Locals::new())?.int()))
        })
    }

    fn priority(
        &self,
        state: &OracleState,
        action: OracleAction,
        cx: &mut Context,
    ) -> Checked<i32> {
        let choice = self.choice(action);
        let hint = self.rules.rules[choice.rule].priority.as_ref();
        Ok(self.hint(state, &choice, hint, cx)?.map_or(0, |value| value.int()))
    }

    fn noisy(&self, state: &OracleState, action: OracleAction, cx: &mut Context) -> Checked<bool> {
        let choice = self.choice(action);
        let hint = self.rules.rules[choice.rule].noisy.as_ref();
        Ok(self.hint(state, &choice, hint, cx)?.is_some_and(|value| value.bool()))
    }
}

//! The cells that a value stands for in a position.

use std::cell::RefCell;
use std::collections::BTreeMap;

use plyground_core::{Cell, Fault, Info, Player, Value, View, limits};
use plyground_lang::eval::{Flow, Key, Locals, Machine, Position, Set, Stop, Val, parameters};
use plyground_lang::tree::{Body, Expr, RuleId, Rules, TextPart, Trigger};
use plyground_lang::{Source, Span, Watched, parse, survey, with_stack};
use serde::Serialize;

/// Loop turns and calls for trying the rules, which keeps the answer prompt.
const STEPS: u64 = 300_000;
const MOST_CASES: usize = 400;
/// The name under which a value is added to the rules.
const PROBE: &str = "_lit_on_the_board";

/// A value to show.
#[derive(Debug)]
pub enum Spotlight {
    /// The text of one that uses no locals. It needn't be part of the rules.
    Text(String),
    /// The bytes of one in the rules. They are tried out, to see what it comes to.
    Span([u32; 2]),
}

/// What a value came to, for some values of the parameters and loops round it.
#[derive(Debug, PartialEq, Serialize)]
pub struct Case {
    /// Those values, as in `from b1, way north`.
    pub label: String,
    /// The cells among them.
    pub given: Vec<String>,
    pub cells: Vec<String>,
}

/// The cases of a set of cells in a position, or why there are none.
pub fn light(
    text: &str,
    options: &[(String, String)],
    view: &View,
    spotlight: &Spotlight,
) -> Result<Vec<Case>, String> {
    let (text, [start, end]) = match spotlight {
        Spotlight::Span(span) => (text.to_owned(), *span),
        Spotlight::Text(value) => {
            let head = format!("{text}\ndef {PROBE} = (");
            let span = [head.len() - 1, head.len() + value.len() + 1].map(|at| at as u32);
            (format!("{head}{value})"), span)
        }
    };
    let source = Source::new("", &text);
    let (file, problems) = parse(&source);
    let found = survey(&source, &file, options, Some(Span { start, end }));
    let (Some(rules), Some(watched), true) = (found.rules, found.watched, problems.is_empty())
    else {
        return Err("it has an empty slot or a mistake".into());
    };

    let seen = RefCell::new(BTreeMap::<Player, Vec<Case>>::new());
    let observe = |expr: &Expr, value: &Val, me, locals: &Locals| {
        if expr.span == watched.span && matches!(value, Val::Cell(_) | Val::Cells(_)) {
            note(
                seen.borrow_mut().entry(me).or_default(),
                case(&rules.info, &watched, value, locals),
            );
        }
    };
    let can = |machine: &mut Machine, rule| is_possible(&rules, machine, rule);
    let mut machine = Machine::new(&rules.info, &rules.defs, &can, STEPS);
    (machine.position, machine.me) = (position(&rules, view), view.to_move);
    machine.observer = Some(&observe);
    let ending = match rules.defs.iter().find(|def| def.name == PROBE) {
        Some(probe) => machine.body(&probe.body.stmts, &mut Locals::new()).map(drop),
        None => try_all(&rules, &mut machine),
    };

    // A definition may serve both players, and then the one to move is meant.
    let mut seen = seen.take();
    match (seen.remove(&view.to_move).or(seen.into_values().next()), ending) {
        (Some(cases), _) => Ok(cases),
        (None, Err(Stop::Fault(_, cause))) => Err(cause),
        (None, _) => Err("the rules don't come to it in this position".into()),
    }
}

fn note(cases: &mut Vec<Case>, case: Case) {
    if cases.len() < MOST_CASES && !cases.contains(&case) {
        cases.push(case);
    }
}

fn case(info: &Info, watched: &Watched, value: &Val, locals: &Locals) -> Case {
    let choices = watched.choices.iter().filter_map(|(name, id)| Some((name, locals.get(id)?)));
    let words: Vec<_> =
        choices.clone().map(|(name, it)| format!("{name} {}", said(info, it))).collect();
    let given = choices.flat_map(|(_, value)| names(info, value)).collect();
    Case { label: words.join(", "), given, cells: names(info, value) }
}

fn names(info: &Info, value: &Val) -> Vec<String> {
    let cells: Vec<Cell> = match value {
        Val::Cell(cell) => vec![*cell],
        Val::Cells(cells) => cells.iter().copied().collect(),
        _ => Vec::new(),
    };
    info.board.iter().flat_map(|board| cells.iter().map(|&cell| board.name(cell))).collect()
}

fn said(info: &Info, value: &Val) -> String {
    match value {
        Val::Int(n) => n.to_string(),
        Val::Bool(truth) => truth.to_string(),
        Val::Cells(cells) if !(1..=3).contains(&cells.len()) => format!("{} cells", cells.len()),
        Val::Cell(_) | Val::Cells(_) => names(info, value).join(" "),
        &Val::Dir(dx @ -1..=1, dy @ -1..=1) if (dx, dy) != (0, 0) => {
            crate::directions::tokens([dx, dy], false).concat().replace('+', "-")
        }
        Val::Dir(dx, dy) => format!("({dx}, {dy})"),
        Val::Piece(kind) => info.kinds[*kind].name.clone(),
        Val::Player(player) => info.players[player.index()].clone(),
        Val::List(_) | Val::Range(..) | Val::Nothing => "a list".into(),
    }
}

fn position(rules: &Rules, view: &View) -> Position {
    let held = |value: &Value| match value {
        Value::Bool(truth) => Val::Bool(*truth),
        Value::Cells(cells) => Val::Cells(Set::from_iter(cells.iter().copied())),
        Value::Int(n) => Val::Int(*n),
        other => unreachable!("no variable holds {other:?}"),
    };
    let mut position = Position { pieces: view.pieces.clone(), ..Position::default() };
    for (id, var) in rules.vars.iter().enumerate() {
        let value = view.variables.iter().find(|(name, _)| *name == var.name).map(|it| &it.1);
        let parts: Vec<_> = match value.unwrap_or(&var.initial) {
            Value::PerPlayer(both) => {
                Player::BOTH.map(Key::Player).into_iter().zip(&**both).collect()
            }
            Value::PerCell(each) => each.iter().map(|(&cell, it)| (Key::Cell(cell), it)).collect(),
            one => vec![(Key::Game, one)],
        };
        position.vars.extend(parts.into_iter().map(|(key, value)| ((id, key), held(value))));
    }
    position
}

/// Runs something, and then puts the position back.
fn trying<T>(machine: &mut Machine, run: impl FnOnce(&mut Machine) -> Flow<T>) -> Flow<T> {
    let before = machine.position.clone();
    let result = with_stack(|| run(machine));
    machine.position = before;
    result
}

/// Runs all that the rules may run in this position. Only a fault stops it.
fn try_all(rules: &Rules, machine: &mut Machine) -> Flow<()> {
    let run = |machine: &mut Machine, body: &Body| match trying(machine, |machine| {
        machine.body(&body.stmts, &mut Locals::new())
    }) {
        Err(fault @ Stop::Fault(..)) => Err(fault),
        _ => Ok(()),
    };
    for rule in (0..rules.rules.len()).filter(|&id| rules.rules[id].tier.is_some()) {
        try_rule(rules, machine, (rule, 1), Vec::new(), true)?;
    }
    for when in &rules.whens {
        if let Trigger::Holds(condition) = &when.trigger {
            machine.eval(condition, &mut Locals::new())?;
        }
        run(machine, &when.body)?;
    }
    let mut others = rules.evaluate.iter().chain(rules.setup.iter().map(|setup| &setup.body));
    others.try_for_each(|body| run(machine, body))
}

fn is_possible(rules: &Rules, machine: &mut Machine, rule: RuleId) -> Flow<bool> {
    let observer = machine.observer.take();
    let possible = try_rule(rules, machine, (rule, 1), Vec::new(), false);
    machine.observer = observer;
    possible
}

/// Whether a rule has a legal choice as this step of a move, `forbid` aside. With `thorough`, it
/// tries them all, with their hints and texts.
fn try_rule(
    rules: &Rules,
    machine: &mut Machine,
    (id, step): (RuleId, usize),
    mut fixed: Vec<Val>,
    thorough: bool,
) -> Flow<bool> {
    let (rule, mut any) = (&rules.rules[id], false);
    if step > limits::STEPS_PER_MOVE {
        return Err(Stop::Fault(rule.body.span, Fault::endless_move().message));
    }
    let placeholders = rule.text.iter().filter_map(|part| match part {
        TextPart::Placeholder { value, .. } => Some(value),
        TextPart::Literal(_) => None,
    });
    let asides: Vec<_> = placeholders.chain(&rule.priority).chain(&rule.noisy).collect();
    machine.step(rule.body.span)?;
    machine.choices(rule, &mut fixed, &mut |machine, values| {
        let mut locals = parameters(rule, values);
        for aside in asides.iter().filter(|_| thorough) {
            machine.eval(aside, &mut locals)?;
        }
        let played = trying(machine, |machine| {
            let goes_on = match machine.body(&rule.body.stmts, &mut locals) {
                Err(Stop::Continue(next, fixed)) => {
                    try_rule(rules, machine, (next, step + 1), fixed, thorough)?
                }
                other => other.map(|_| false)?,
            };
            let mut after = rules.after_move.iter().filter(|_| !goes_on);
            after.try_for_each(|body| machine.body(&body.stmts, &mut Locals::new()).map(drop))
        });
        match played {
            Err(fault @ Stop::Fault(..)) => return Err(fault),
            played => any |= !matches!(played, Err(Stop::Illegal)),
        }
        Ok(any && !thorough)
    })?;
    Ok(any)
}

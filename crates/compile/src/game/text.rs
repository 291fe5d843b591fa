//! The text and the description of an action.

use plyground_core::{Checked, Context, Description, Player, Value};
use plyground_lang::tree::{Rule, TextPart, Type};

use super::{RuleAction, RuleGame, RuleState};
use crate::front::Entry;
use crate::grid::Bits;
use crate::layout::Form;

impl RuleGame {
    fn rule_of(
        &self,
        state: &RuleState,
        action: RuleAction,
        cx: &mut Context,
    ) -> Checked<(Form, &Rule)> {
        if !self.allows(state, action) {
            return Err(super::calls::foreign_action(cx));
        }
        let form = self.code.compiled.layout.forms[action.form()];
        Ok((form, &self.rules.rules[form.rule]))
    }

    /// The values of these types that an entry writes for an action.
    fn typed_values(
        &self,
        entry: Entry,
        step: (&RuleState, RuleAction),
        types: &[&Type],
        cx: &mut Context,
    ) -> Checked<Vec<Value>> {
        let layout = &self.code.compiled.layout;
        let size = types.iter().map(|ty| layout.words(&layout.sorts(&self.rules, ty))).sum();
        let words = self.values(entry, step, size, cx)?;
        let mut rest = &words[..];
        Ok(types.iter().map(|ty| self.take_value(ty, &mut rest)).collect())
    }

    /// Reads a value from the front of some words.
    pub(super) fn take_value(&self, ty: &Type, words: &mut &[u64]) -> Value {
        let grid = &self.code.compiled.layout.grid;
        let mut take = |count: usize| words.split_off(..count).expect("a value has all its words");
        match ty {
            Type::Int => Value::Int(take(1)[0] as i32),
            Type::Bool => Value::Bool(take(1)[0] != 0),
            Type::Cell => Value::Cell(grid.cell(take(1)[0] as usize)),
            Type::Cells => Value::Cells(
                Bits::from_words(take(grid.words)).iter().map(|at| grid.cell(at)).collect(),
            ),
            Type::Dir => Value::Dir(take(1)[0] as i32, take(1)[0] as i32),
            Type::Piece => Value::Kind(take(1)[0] as usize),
            Type::Player => Value::Player(Player::BOTH[take(1)[0] as usize]),
            Type::Range => Value::List(take(2).iter().map(|&end| Value::Int(end as i32)).collect()),
            Type::List(member, length) => {
                Value::List((0..*length).map(|_| self.take_value(member, words)).collect())
            }
            Type::Nothing => Value::List(Vec::new()),
        }
    }

    pub(super) fn description(
        &self,
        state: &RuleState,
        action: RuleAction,
        cx: &mut Context,
    ) -> Checked<Description> {
        let (_, rule) = self.rule_of(state, action, cx)?;
        let types: Vec<&Type> =
            rule.parameters.iter().map(|p| &rule.body.locals[p.local]).collect();
        let values = self.typed_values(Entry::Describe, (state, action), &types, cx)?;
        let mut description = Description::new(&rule.name);
        description.parameters =
            rule.parameters.iter().map(|p| p.name.clone()).zip(values).collect();
        description.place = Some(self.rules.source.place(rule.body.span));
        Ok(description)
    }

    pub(super) fn text(
        &self,
        state: &RuleState,
        action: RuleAction,
        cx: &mut Context,
    ) -> Checked<String> {
        let (form, rule) = self.rule_of(state, action, cx)?;
        let parts = || rule.text.iter().filter(|part| form.shows(part));
        let types: Vec<&Type> = parts()
            .filter_map(|part| match part {
                TextPart::Placeholder { value, .. } => Some(&value.ty),
                TextPart::Literal(_) => None,
            })
            .collect();
        let mut values = self.typed_values(Entry::Text, (state, action), &types, cx)?.into_iter();
        let mut text = String::new();
        for part in parts() {
            match part {
                TextPart::Literal(literal) => text += literal,
                TextPart::Placeholder { letter, .. } => {
                    values.next().inspect(|value| self.write_value(value, *letter, &mut text));
                }
            }
        }
        Ok(text)
    }

    fn write_value(&self, value: &Value, letter: bool, text: &mut String) {
        let info = &self.rules.info;
        match (value, &info.board) {
            (Value::Int(n), _) => *text += &n.to_string(),
            (Value::Bool(truth), _) => *text += &truth.to_string(),
            (Value::Cell(cell), Some(board)) if letter => text.push(board.letter(cell.column)),
            (Value::Cell(cell), Some(board)) => *text += &board.name(*cell),
            (Value::Cells(cells), Some(board)) => {
                text.extend(cells.iter().map(|&cell| board.name(cell)))
            }
            (&Value::Dir(dx @ -1..=1, dy @ -1..=1), _) if (dx, dy) != (0, 0) => {
                *text += ["south", "", "north"][(dy + 1) as usize];
                *text += ["west", "", "east"][(dx + 1) as usize];
            }
            (Value::Dir(dx, dy), _) => *text += &format!("({dx},{dy})"),
            (Value::Kind(kind), _) => match info.kinds[*kind].letter {
                Some(letter) => text.push(letter),
                None => *text += &info.kinds[*kind].name,
            },
            (Value::Player(player), _) => *text += &info.players[player.index()],
            (Value::List(members), _) => {
                members.iter().for_each(|m| self.write_value(m, false, text))
            }
            _ => unreachable!("a parameter has no such value"),
        }
    }
}

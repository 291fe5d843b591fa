//! States as views, and values as text.

use plyground_core::{Cell, Info, Player, Value, View, ViewError};
use plyground_lang::eval::{Key, PAYOFF_LIMIT, Position, Val};
use plyground_lang::tree::{Per, Rules, Type, Var};

use super::OracleState;

fn cells(rules: &Rules) -> &[Cell] {
    rules.info.board.as_ref().map_or(&[], |board| &board.cells)
}

fn keys(rules: &Rules, var: &Var) -> Vec<Key> {
    match var.per {
        Per::Game => vec![Key::Game],
        Per::Player => Player::BOTH.map(Key::Player).to_vec(),
        Per::Cell => cells(rules).iter().copied().map(Key::Cell).collect(),
    }
}

/// The value, if a variable of that type can hold it.
fn held(rules: &Rules, ty: &Type, value: &Value) -> Option<Val> {
    match (ty, value) {
        (Type::Int, Value::Int(n)) => Some(Val::Int(*n)),
        (Type::Bool, Value::Bool(b)) => Some(Val::Bool(*b)),
        (Type::Cells, Value::Cells(set)) if set.iter().all(|cell| cells(rules).contains(cell)) => {
            Some(Val::Cells(set.iter().copied().collect()))
        }
        _ => None,
    }
}

/// An empty board, with each variable at its first value.
pub(super) fn blank(rules: &Rules) -> Position {
    let mut position = Position::default();
    for (id, var) in rules.vars.iter().enumerate() {
        let initial =
            held(rules, &var.ty, &var.initial).expect("a first value has its variable's type");
        position.vars.extend(keys(rules, var).into_iter().map(|key| ((id, key), initial.clone())));
    }
    position
}

pub(super) fn of_state(rules: &Rules, state: &OracleState) -> View {
    let mut view = View::new(state.to_move);
    (view.pieces, view.ended) = (state.position.pieces.clone(), state.ended);
    for (id, var) in rules.vars.iter().enumerate() {
        let at = |key| state.position.vars[&(id, key)].to_value();
        let value = match var.per {
            Per::Game => at(Key::Game),
            Per::Player => Value::PerPlayer(Box::new(Player::BOTH.map(Key::Player).map(at))),
            Per::Cell => Value::PerCell(
                cells(rules).iter().map(|&cell| (cell, at(Key::Cell(cell)))).collect(),
            ),
        };
        view.variables.push((var.name.clone(), value));
    }
    view
}

pub(super) fn to_state(rules: &Rules, view: &View) -> Result<OracleState, ViewError> {
    let mut position = blank(rules);
    for (cell, piece) in &view.pieces {
        let kind = rules.info.kinds.get(piece.kind);
        if !cells(rules).contains(cell)
            || kind.is_none_or(|kind| kind.neutral != piece.owner.is_none())
        {
            return Err(ViewError::new(format!("the game can't have {piece:?} on {cell:?}")));
        }
        position.pieces.insert(*cell, *piece);
    }
    for (name, value) in &view.variables {
        let wrong =
            || ViewError::new(format!("the game has no variable `{name}` that can be {value:?}"));
        let id = rules.vars.iter().position(|var| var.name == *name).ok_or_else(wrong)?;
        let parts: Vec<_> = match value {
            Value::PerPlayer(both) => {
                Player::BOTH.map(Key::Player).into_iter().zip(&**both).collect()
            }
            Value::PerCell(each) => {
                each.iter().map(|(&cell, value)| (Key::Cell(cell), value)).collect()
            }
            _ => vec![(Key::Game, value)],
        };
        for (key, part) in parts {
            let slot = position.vars.get_mut(&(id, key)).ok_or_else(wrong)?;
            *slot = held(rules, &rules.vars[id].ty, part).ok_or_else(wrong)?;
        }
    }
    if view.ended.is_some_and(|payoff| payoff.unsigned_abs() > PAYOFF_LIMIT as u64) {
        return Err(ViewError::new("the payoff is beyond a million"));
    }
    Ok(OracleState { ended: view.ended, ..OracleState::between_moves(position, view.to_move) })
}

/// A value in a move's text. With `letter`, a cell is written as its column.
pub(super) fn text(info: &Info, value: Val, letter: bool) -> String {
    let board = || info.board.as_ref().expect("only a game with a board has cells");
    match value {
        Val::Int(n) => n.to_string(),
        Val::Bool(b) => b.to_string(),
        Val::Cell(cell) if letter => board().letter(cell.column).into(),
        Val::Cell(cell) => board().name(cell),
        Val::Piece(kind) => {
            info.kinds[kind].letter.map_or(info.kinds[kind].name.clone(), String::from)
        }
        Val::Player(player) => info.players[player.index()].clone(),
        Val::Dir(dx @ -1..=1, dy @ -1..=1) if (dx, dy) != (0, 0) => {
            ["south", "", "north"][(dy + 1) as usize].to_owned()
                + ["west", "", "east"][(dx + 1) as usize]
        }
        Val::Dir(dx, dy) => format!("({dx},{dy})"),
        Val::Nothing => String::new(),
        many => many.members().map(|member| text(info, member, false)).collect(),
    }
}

//! The values of variables as text without spaces. A value is read by the type of an example.

use std::collections::BTreeMap;

use plyground_core::{Board, Cell, Info, Player, Value};

use crate::general::{player_named, player_text, rows};
use crate::text::{find_name, quoted};
use crate::{Parsed, refuse};

/// A value as the general format writes it: `7`, `true`, `a1,h8`, `-` for no cells, `9/8` for one
/// value per player.
pub fn value_text(info: &Info, value: &Value) -> String {
    let name = |cell: &Cell| info.board.as_ref().map_or("?".into(), |board| board.name(*cell));
    let inner = |value: &Value, separators: &[char]| {
        let text = value_text(info, value);
        if text.contains(separators) || text.starts_with('(') { format!("({text})") } else { text }
    };
    match value {
        Value::Int(number) => number.to_string(),
        Value::Bool(truth) => truth.to_string(),
        Value::Cell(cell) => name(cell),
        Value::Cells(cells) if cells.is_empty() => "-".into(),
        Value::Cells(cells) => join(cells.iter().map(name), ","),
        Value::Dir(columns, rows) => format!("{columns},{rows}"),
        Value::Kind(kind) => info.kinds.get(*kind).map_or("?".into(), |kind| word(&kind.name)),
        Value::Player(player) => player_text(info, *player).into(),
        Value::List(members) => {
            format!("[{}]", join(members.iter().map(|m| inner(m, &[';'])), ";"))
        }
        Value::PerPlayer(both) => join(both.iter().map(|each| inner(each, &['/'])), "/"),
        Value::PerCell(values) => {
            let text = |value| inner(value, &[',', '/', ':']);
            let notable = values.iter().filter(|(_, value)| blank(value).as_ref() != Some(value));
            let sparse =
                join(notable.map(|(at, value)| format!("{}:{}", name(at), text(value))), ",");
            let dense =
                info.board.as_ref().filter(|board| values.keys().eq(&board.cells)).map(|board| {
                    let row =
                        |cells: Vec<Cell>| join(cells.iter().map(|cell| text(&values[cell])), ",");
                    join(cell_rows(board).map(row), "/")
                });
            match dense {
                _ if sparse.is_empty() => "-".into(),
                Some(dense) if dense.len() <= sparse.len() => dense,
                _ => sparse,
            }
        }
        _ => "?".into(),
    }
}

/// Reads a value of the same type as `like`.
pub(crate) fn read_value(info: &Info, like: &Value, text: &str) -> Parsed<Value> {
    let inner = |like: &Value, text: &str| {
        let bare = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        read_value(info, like, bare.unwrap_or(text))
    };
    Ok(match like {
        Value::Int(_) => Value::Int(int(text)?),
        Value::Bool(_) => Value::Bool(match text.to_ascii_lowercase().as_str() {
            "true" => true,
            "false" => false,
            _ => refuse!("{} is neither `true` nor `false`", quoted(text)),
        }),
        Value::Cell(_) => Value::Cell(cell(info, text)?),
        Value::Cells(_) => {
            let names = text.trim_start_matches('[').trim_end_matches(']').split(',');
            let names = names.filter(|name| !matches!(*name, "" | "-"));
            let mut cells = names.map(|name| cell(info, name)).collect::<Parsed<Vec<_>>>()?;
            cells.sort();
            cells.dedup();
            Value::Cells(cells)
        }
        Value::Dir(..) => match text.split_once(',') {
            Some((columns, rows)) => Value::Dir(int(columns)?, int(rows)?),
            None => refuse!("{} is not a direction such as `1,-1`", quoted(text)),
        },
        Value::Kind(_) => Value::Kind(kind_named(info, text)?),
        Value::Player(_) => Value::Player(player_named(info, text)?),
        Value::List(examples) => {
            let Some(list) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
                refuse!("{} is not a list such as `[1;2]`", quoted(text));
            };
            let like = |at| examples.get(at).or(examples.last()).unwrap_or(&Value::Int(0));
            let members = split(list, ';').filter(|_| !list.is_empty()).enumerate();
            Value::List(members.map(|(at, text)| inner(like(at), text)).collect::<Parsed<_>>()?)
        }
        Value::PerPlayer(like) => {
            let [first, second] = split(text, '/').collect::<Vec<_>>()[..] else {
                let names = Player::BOTH.map(|player| player_text(info, player));
                refuse!("it needs two values, {}'s and {}'s, with `/` between", names[0], names[1]);
            };
            Value::PerPlayer(Box::new([inner(&like[0], first)?, inner(&like[1], second)?]))
        }
        Value::PerCell(examples) => {
            let like = examples.values().next().unwrap_or(&Value::Int(0));
            let blanks = examples.keys().filter_map(|&cell| Some((cell, blank(like)?)));
            let mut values: BTreeMap<_, _> = blanks.collect();
            for (cell, text) in cell_texts(info, text)? {
                values.insert(cell, inner(like, text)?);
            }
            Value::PerCell(values)
        }
        _ => refuse!("a value of this type can't be read"),
    })
}

/// Pairs cells with their texts, given by name (`a1:3,b2:1`) or row by row (`3,0/0,1`).
fn cell_texts<'t>(info: &Info, text: &'t str) -> Parsed<Vec<(Cell, &'t str)>> {
    let Some(board) = info.board.as_ref().filter(|_| text != "-") else { return Ok(Vec::new()) };
    if split(text, ':').count() > 1 {
        let pair = |item: &'t str| match item.split_once(':') {
            Some((name, value)) => Ok((cell(info, name)?, value)),
            None => refuse!("{} is not a cell and its value, such as `a1:3`", quoted(item)),
        };
        return split(text, ',').map(pair).collect();
    }
    let (wanted, given): (Vec<_>, Vec<_>) =
        (cell_rows(board).collect(), split(text, '/').collect());
    if wanted.len() != given.len() {
        refuse!("it needs {} rows with `/` between them, not {}", wanted.len(), given.len());
    }
    let mut pairs = Vec::new();
    for (cells, row) in wanted.into_iter().zip(given) {
        let (number, count) = (cells[0].row + 1, split(row, ',').count());
        if count != cells.len() {
            refuse!("row {number} needs {} values, not {count}", cells.len());
        }
        pairs.extend(cells.into_iter().zip(split(row, ',')));
    }
    Ok(pairs)
}

/// The cells of each row that has some, from the top of the drawing.
fn cell_rows(board: &Board) -> impl Iterator<Item = Vec<Cell>> {
    let cells =
        |row| board.cells.iter().copied().filter(|cell| cell.row == row).collect::<Vec<_>>();
    rows(board).map(cells).filter(|cells| !cells.is_empty())
}

/// The value that a cell has when the text doesn't name it.
fn blank(like: &Value) -> Option<Value> {
    match like {
        Value::Int(_) => Some(Value::Int(0)),
        Value::Bool(_) => Some(Value::Bool(false)),
        Value::Cells(_) => Some(Value::Cells(Vec::new())),
        _ => None,
    }
}

fn int(text: &str) -> Parsed<i32> {
    let Ok(number) = text.parse() else {
        refuse!("{} is not a whole number from {} to {}", quoted(text), i32::MIN, i32::MAX);
    };
    Ok(number)
}

fn cell(info: &Info, name: &str) -> Parsed<Cell> {
    let Some(cell) = info.board.as_ref().and_then(|board| board.cell_named(name)) else {
        refuse!("{} is not a cell of the board", quoted(name));
    };
    Ok(cell)
}

pub(crate) fn kind_named(info: &Info, name: &str) -> Parsed<usize> {
    let names: Vec<_> = info.kinds.iter().map(|kind| word(&kind.name)).collect();
    let Some(kind) = find_name(names.iter().map(String::as_str), name) else {
        refuse!("{} is not a kind of piece; the kinds are: {}", quoted(name), names.join(", "));
    };
    Ok(kind)
}

/// A name without the characters that have a meaning in the format. Only games written in Rust
/// can have such names.
pub(crate) fn word(name: &str) -> String {
    name.replace(|c: char| c.is_whitespace() || (c.is_ascii() && !c.is_ascii_alphanumeric()), "_")
}

fn join(texts: impl Iterator<Item = String>, separator: &str) -> String {
    texts.collect::<Vec<_>>().join(separator)
}

/// Splits at the separators that are outside parentheses.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0isize;
    text.split(move |c| {
        depth += isize::from(c == '(') - isize::from(c == ')');
        c == separator && depth == 0
    })
}

#[cfg(test)]
mod tests {
    use plyground_core::{PieceKind, Shape};

    use super::*;

    #[test]
    fn every_type_of_value_round_trips() {
        let mut info = Info::default();
        let board = Board::new(Shape::Square, 2, 2);
        let per_cell =
            |values: [Value; 4]| Value::PerCell(board.cells.iter().copied().zip(values).collect());
        let both = |first, second| Value::PerPlayer(Box::new([first, second]));
        let pits = |seeds: [i32; 4]| per_cell(seeds.map(Value::Int));
        info.board = Some(board.clone());
        info.kinds = vec![PieceKind::new("wild boar", None, false)];
        for (value, text) in [
            (Value::Int(i32::MIN), "-2147483648"),
            (Value::Cell(Cell::new(1, 0)), "b1"),
            (Value::Dir(1, -1), "1,-1"),
            (Value::Kind(0), "wild_boar"),
            (Value::Player(Player::Second), "Second"),
            (Value::List(vec![]), "[]"),
            (Value::List(vec![Value::List(vec![Value::Int(1); 2]); 2]), "[([1;1]);([1;1])]"),
            (both(Value::Cells(board.cells[..2].into()), Value::Cells(vec![])), "a1,b1/-"),
            (pits([1, 2, 3, -4]), "3,-4/1,2"),
            (pits([0, 0, 7, 0]), "a2:7"),
            (pits([0; 4]), "-"),
            (per_cell([false, true, false, false].map(Value::Bool)), "b1:true"),
            (per_cell([2, 0, 0, 0].map(|n| Value::Cells(board.cells[..n].into()))), "a1:(a1,b1)"),
            (both(pits([1; 4]), pits([0, 5, 0, 0])), "(1,1/1,1)/b1:5"),
        ] {
            assert_eq!(value_text(&info, &value), text);
            assert_eq!(read_value(&info, &value, text), Ok(value));
        }
    }
}

//! From unchecked items to trusted values. An error finishes the sentence "the plug-in gives ...".

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::vec::IntoIter;

use plyground_core::{
    Board, Cell, Description, Fault, Info, Look, MAX_PAYOFF, Payoff, Piece, PieceKind, Place,
    Player, RuleInfo, Shape, Value, View,
};

use super::{Item, NOTATIONS};
use crate::abi;

type Read<T> = Result<T, String>;

/// The most values inside one another.
const DEEPEST: usize = 200;

/// The answer to `PLY_ASK_INFO`.
pub(crate) struct Facts {
    pub info: Info,
    pub payoffs: RangeInclusive<Payoff>,
    pub payoff_scale: i64,
    pub action_count: Option<usize>,
}

impl Default for Facts {
    fn default() -> Facts {
        let payoffs = -MAX_PAYOFF..=MAX_PAYOFF;
        Facts { info: Info::default(), payoffs, payoff_scale: 1, action_count: None }
    }
}

pub(crate) struct Reader(Peekable<IntoIter<Item>>);

impl Reader {
    pub fn new(items: Vec<Item>) -> Reader {
        Reader(items.into_iter().peekable())
    }

    fn next_if(&mut self, tag: u32) -> Option<Item> {
        self.0.next_if(|item| item.tag == tag)
    }

    pub fn facts(mut self) -> Read<Facts> {
        let Facts { mut info, mut payoffs, mut payoff_scale, mut action_count } = Facts::default();
        while let Some(item) = self.0.next() {
            match item.tag {
                abi::PLY_TITLE => info.title = line(&item, "title")?,
                abi::PLY_ABOUT => info.about = prose(&item),
                abi::PLY_PLAYER_NAME => {
                    info.players[player(item.a)?.index()] = name(&item, "player's name")?;
                }
                abi::PLY_BOARD => info.board = Some(self.board(&item)?),
                abi::PLY_KIND_NAME => info.kinds.push(kind_of_piece(&item)?),
                abi::PLY_NOTATION => {
                    let text = name(&item, "notation")?;
                    let known = NOTATIONS.iter().find(|(_, name)| *name == text);
                    info.notation = Some(known.ok_or(format!("the unknown notation `{text}`"))?.0);
                }
                abi::PLY_PAYOFF_BOUNDS => {
                    let least = within(item.a, -MAX_PAYOFF..=MAX_PAYOFF, "least payoff")?;
                    payoffs = least..=within(item.b, least..=MAX_PAYOFF, "greatest payoff")?;
                }
                abi::PLY_PAYOFF_SCALE => {
                    payoff_scale = within(item.a, 1..=MAX_PAYOFF, "payoff scale")?;
                }
                abi::PLY_ACTION_COUNT => {
                    let count = within(item.a, 0..=isize::MAX as i64, "count of actions")?;
                    action_count = Some(count as usize);
                }
                abi::PLY_DEPTH => info.depth = Some(within(item.a, 1..=10_000, "depth")? as u32),
                abi::PLY_RULE => {
                    info.rules.push(RuleInfo::new(&name(&item, "rule's name")?, self.place()?));
                }
                abi::PLY_LOOK => info.looks.push(self.look(&item, &info)?),
                _ => return Err(misplaced(&item)),
            }
        }
        Ok(Facts { info, payoffs, payoff_scale, action_count })
    }

    fn look(&mut self, item: &Item, info: &Info) -> Read<Look> {
        let mut look = Look::new(&name(item, "hint's name")?, Vec::new(), "");
        while self.next_if(abi::PLY_END).is_none() {
            match self.next_if(abi::PLY_TEXT) {
                Some(word) => look.word = prose(&word),
                None => look.values.push(self.value(info, 0)?),
            }
        }
        Ok(look)
    }

    fn board(&mut self, item: &Item) -> Read<Board> {
        let flags = within(item.c, 0..=7, "sum of board flags")?;
        let without_i = flags & abi::PLY_BOARD_WITHOUT_I != 0;
        let most = i64::from(Board::MAX_SIDE);
        let width = within(item.a, 1..=most - i64::from(without_i), "board width")?;
        let height = within(item.b, 1..=most, "board height")?;
        let shape = if flags & abi::PLY_BOARD_HEX == 0 { Shape::Square } else { Shape::Hex };
        let mut board = Board::new(shape, width as u8, height as u8);
        (board.flipped, board.without_i) = (flags & abi::PLY_BOARD_FLIPPED != 0, without_i);
        while let Some(hole) = self.next_if(abi::PLY_HOLE) {
            let hole = cell_on(Some(&board), hole.a)?;
            board.cells.retain(|&cell| cell != hole);
        }
        Ok(board)
    }

    fn place(&mut self) -> Read<Option<Place>> {
        let Some(item) = self.next_if(abi::PLY_PLACE) else { return Ok(None) };
        let row = within(item.a, 1..=u32::MAX.into(), "line number")? as usize;
        let column = within(item.b, 1..=u32::MAX.into(), "column number")? as usize;
        let source = self.next_if(abi::PLY_SOURCE_LINE).map(|item| prose(&item));
        Ok(Some(Place::new(&prose(&item), row, column, &source.unwrap_or_default())))
    }

    /// A fault, with the place and the trail that came last, after any unfinished answer.
    pub fn fault(mut self, message: &str) -> Fault {
        let mut fault = Fault::new(without_controls(message));
        while let Some(tag) = self.0.peek().map(|item| item.tag) {
            match tag {
                abi::PLY_PLACE => fault.place = self.place().unwrap_or(None),
                abi::PLY_TRAIL => {
                    fault.trail = self.0.next().map(|i| prose(&i)).unwrap_or_default()
                }
                _ => drop(self.0.next()),
            }
        }
        fault
    }

    /// Pieces of one line of text, joined.
    pub fn text(self, info: &Info) -> Read<String> {
        let board = info.board.as_ref();
        let piece = |item: Item| match (item.tag, board) {
            (abi::PLY_TEXT, _) => line(&item, "text"),
            (abi::PLY_INT, _) => Ok(item.a.to_string()),
            (abi::PLY_CELL, Some(known)) => Ok(known.name(cell_on(board, item.a)?)),
            _ => Err(misplaced(&item)),
        };
        self.0.map(piece).collect()
    }

    pub fn description(mut self, info: &Info) -> Read<Description> {
        let rule = self.next_if(abi::PLY_RULE).ok_or("no PLY_RULE at the start")?;
        let mut description = Description::new(&name(&rule, "rule's name")?);
        description.place = self.place()?;
        while let Some(item) = self.0.next() {
            description.parameters.push(self.named(&item, info)?);
        }
        Ok(description)
    }

    /// A view in which `to_move` moves, unless the items name a player.
    pub fn view(mut self, info: &Info, to_move: Player) -> Read<View> {
        let mut view = View::new(to_move);
        while let Some(item) = self.0.next() {
            match item.tag {
                abi::PLY_TURN => view.to_move = player(item.a)?,
                abi::PLY_ENDED => view.ended = Some(item.a),
                abi::PLY_PIECE => {
                    let cell = cell_on(info.board.as_ref(), item.a)?;
                    if view.pieces.insert(cell, piece(&item, info)?).is_some() {
                        return Err(format!("two pieces on cell {}", item.a));
                    }
                }
                _ => {
                    let (name, value) = self.named(&item, info)?;
                    if view.variable(&name).is_some() {
                        return Err(format!("two variables called `{name}`"));
                    }
                    view.variables.push((name, value));
                }
            }
        }
        Ok(view)
    }

    fn named(&mut self, item: &Item, info: &Info) -> Read<(String, Value)> {
        if item.tag != abi::PLY_NAME {
            return Err(misplaced(item));
        }
        Ok((name(item, "name")?, self.value(info, 0)?))
    }

    fn value(&mut self, info: &Info, depth: usize) -> Read<Value> {
        let item = self.0.next().ok_or("too few items: a value or a PLY_END is missing")?;
        let int = |number| within(number, i32::MIN.into()..=i32::MAX.into(), "number");
        Ok(match item.tag {
            abi::PLY_INT => Value::Int(int(item.a)? as i32),
            abi::PLY_BOOL => Value::Bool(within(item.a, 0..=1, "truth value")? == 1),
            abi::PLY_CELL => Value::Cell(cell_on(info.board.as_ref(), item.a)?),
            abi::PLY_DIRECTION => Value::Dir(int(item.a)? as i32, int(item.b)? as i32),
            abi::PLY_KIND => Value::Kind(kind(item.a, info)?),
            abi::PLY_PLAYER => Value::Player(player(item.a)?),
            abi::PLY_CELLS..=abi::PLY_PER_CELL if depth == DEEPEST => {
                return Err(format!("values nested past the limit of {DEEPEST}"));
            }
            abi::PLY_CELLS..=abi::PLY_PER_CELL => {
                let mut members = Vec::new();
                while self.next_if(abi::PLY_END).is_none() {
                    members.push(self.value(info, depth + 1)?);
                }
                group(item.tag, members)?
            }
            _ => return Err(misplaced(&item)),
        })
    }
}

fn group(tag: u32, members: Vec<Value>) -> Read<Value> {
    let cell = |value: &Value| match value {
        &Value::Cell(cell) => Ok(cell),
        other => Err(format!("{other:?} where a PLY_CELL belongs")),
    };
    Ok(match tag {
        abi::PLY_CELLS => {
            let cells: Read<BTreeSet<_>> = members.iter().map(cell).collect();
            Value::Cells(cells?.into_iter().collect())
        }
        abi::PLY_PER_PLAYER => {
            let wrong = |all: Vec<_>| format!("{} values for the two players", all.len());
            Value::PerPlayer(Box::new(members.try_into().map_err(wrong)?))
        }
        abi::PLY_PER_CELL => {
            let (pairs, []) = members.as_chunks() else {
                return Err("a cell without its value".into());
            };
            let pairs = pairs.iter().map(|[at, value]| Ok((cell(at)?, value.clone())));
            Value::PerCell(pairs.collect::<Read<BTreeMap<_, _>>>()?)
        }
        _ => Value::List(members),
    })
}

fn misplaced(item: &Item) -> String {
    format!("an item with the tag {}, which doesn't belong there", item.tag)
}

#[inline]
pub(crate) fn within(number: i64, range: RangeInclusive<i64>, what: &str) -> Read<i64> {
    let (least, most) = (range.start(), range.end());
    let refusal = || format!("the {what} {number}, which is not from {least} to {most}");
    range.contains(&number).then_some(number).ok_or_else(refusal)
}

#[inline]
pub(crate) fn player(number: i64) -> Read<Player> {
    let known = usize::try_from(number).ok().and_then(|index| Player::BOTH.get(index));
    known.copied().ok_or_else(|| format!("the player {number}, but the players are 0 and 1"))
}

fn cell_on(board: Option<&Board>, number: i64) -> Read<Cell> {
    let board = board.ok_or("a cell, but no board")?;
    let (column, row) = (number.rem_euclid(abi::PLY_ROW), number.div_euclid(abi::PLY_ROW));
    let refusal = || format!("a cell in column {column} and row {row}, which is not on the board");
    board.cell_at(column, row).ok_or_else(refusal)
}

fn kind(number: i64, info: &Info) -> Read<usize> {
    let count = info.kinds.len();
    let known = usize::try_from(number).ok().filter(|&kind| kind < count);
    known.ok_or_else(|| format!("the kind of piece {number}, but has named only {count}, from 0"))
}

fn kind_of_piece(item: &Item) -> Read<PieceKind> {
    let letter = u32::try_from(item.a).ok().and_then(char::from_u32);
    let letter = letter.filter(|&letter| letter == '\0' || letter.is_alphabetic());
    let letter =
        letter.ok_or(format!("the letter with the code {}, which is no letter", item.a))?;
    let letter = (letter != '\0').then_some(letter);
    Ok(PieceKind::new(&name(item, "piece's name")?, letter, item.b != 0))
}

fn piece(item: &Item, info: &Info) -> Read<Piece> {
    let kind = kind(item.b, info)?;
    let owner = (item.c != abi::PLY_NOBODY.into()).then(|| player(item.c)).transpose()?;
    match (&info.kinds[kind], owner) {
        (PieceKind { neutral: true, name, .. }, Some(_)) => {
            Err(format!("an owner for a `{name}`, which is neutral"))
        }
        (PieceKind { neutral: false, name, .. }, None) => Err(format!("a `{name}` with no owner")),
        _ => Ok(Piece::new(kind, owner)),
    }
}

/// Text of any shape, which can't steer a terminal.
fn prose(item: &Item) -> String {
    without_controls(item.text.as_deref().unwrap_or(""))
}

fn without_controls(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

fn line(item: &Item, what: &str) -> Read<String> {
    match &item.text {
        None => Err(format!("NULL for a {what}")),
        Some(text) if text.contains(|c: char| c.is_control() && c != '\t') => {
            let start: String = text.chars().take(40).collect();
            Err(format!("the {what} {start:?}, which has a control character"))
        }
        Some(text) => Ok(text.clone()),
    }
}

fn name(item: &Item, what: &str) -> Read<String> {
    let text = line(item, what)?;
    if text.trim().is_empty() { Err(format!("an empty {what}")) } else { Ok(text) }
}

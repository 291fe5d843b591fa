//! From values to items.

use plyground_core::{Cell, Description, Fault, Info, Place, Player, Shape, Value, View};

use super::{Item, NOTATIONS};
use crate::abi;

#[derive(Default)]
pub struct Writer(pub Vec<Item>);

fn cell_number(cell: Cell) -> i64 {
    i64::from(cell.row) * abi::PLY_ROW + i64::from(cell.column)
}

impl Writer {
    pub fn numbers(&mut self, tag: u32, [a, b, c]: [i64; 3]) {
        self.0.push(Item { tag, a, b, c, text: None });
    }

    pub fn number(&mut self, tag: u32, a: i64) {
        self.numbers(tag, [a, 0, 0]);
    }

    pub fn text(&mut self, tag: u32, text: &str) {
        self.text_with(tag, text, [0, 0]);
    }

    fn text_with(&mut self, tag: u32, text: &str, [a, b]: [i64; 2]) {
        self.0.push(Item { tag, a, b, c: 0, text: Some(text.into()) });
    }

    pub fn info(&mut self, info: &Info) {
        self.text(abi::PLY_TITLE, &info.title);
        self.text(abi::PLY_ABOUT, &info.about);
        for (player, name) in (0..).zip(&info.players) {
            self.text_with(abi::PLY_PLAYER_NAME, name, [player, 0]);
        }
        if let Some(board) = &info.board {
            let flags = i64::from(board.shape == Shape::Hex) * abi::PLY_BOARD_HEX
                + i64::from(board.flipped) * abi::PLY_BOARD_FLIPPED
                + i64::from(board.without_i) * abi::PLY_BOARD_WITHOUT_I;
            self.numbers(abi::PLY_BOARD, [board.width.into(), board.height.into(), flags]);
            let whole = plyground_core::Board::new(board.shape, board.width, board.height);
            for hole in whole.cells.into_iter().filter(|&cell| !board.contains(cell)) {
                self.number(abi::PLY_HOLE, cell_number(hole));
            }
        }
        for kind in &info.kinds {
            let letter = kind.letter.map_or(0, |letter| letter as i64);
            self.text_with(abi::PLY_KIND_NAME, &kind.name, [letter, kind.neutral.into()]);
        }
        if let Some((_, name)) = NOTATIONS.iter().find(|(known, _)| Some(*known) == info.notation) {
            self.text(abi::PLY_NOTATION, name);
        }
        if let Some(depth) = info.depth {
            self.number(abi::PLY_DEPTH, depth.into());
        }
        for rule in &info.rules {
            self.text(abi::PLY_RULE, &rule.name);
            self.place(&rule.place);
        }
        for look in &info.looks {
            self.text(abi::PLY_LOOK, &look.hint);
            look.values.iter().for_each(|value| self.value(value));
            self.text(abi::PLY_TEXT, &look.word);
            self.number(abi::PLY_END, 0);
        }
    }

    pub fn place(&mut self, place: &Option<Place>) {
        if let Some(place) = place {
            self.text_with(abi::PLY_PLACE, &place.file, [place.line as i64, place.column as i64]);
            self.text(abi::PLY_SOURCE_LINE, &place.source_line);
        }
    }

    /// All of a fault but its message.
    pub fn fault(&mut self, fault: &Fault) {
        self.place(&fault.place);
        self.text(abi::PLY_TRAIL, &fault.trail);
    }

    pub fn description(&mut self, description: &Description) {
        self.text(abi::PLY_RULE, &description.rule);
        self.place(&description.place);
        self.named(&description.parameters);
    }

    pub fn view(&mut self, view: &View) {
        self.number(abi::PLY_TURN, view.to_move as i64);
        for (&cell, piece) in &view.pieces {
            let owner = piece.owner.map_or(abi::PLY_NOBODY.into(), |owner: Player| owner as i64);
            self.numbers(abi::PLY_PIECE, [cell_number(cell), piece.kind as i64, owner]);
        }
        self.named(&view.variables);
        if let Some(payoff) = view.ended {
            self.number(abi::PLY_ENDED, payoff);
        }
    }

    fn named(&mut self, values: &[(String, Value)]) {
        for (name, value) in values {
            self.text(abi::PLY_NAME, name);
            self.value(value);
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            &Value::Int(number) => self.number(abi::PLY_INT, number.into()),
            &Value::Bool(truth) => self.number(abi::PLY_BOOL, truth.into()),
            &Value::Cell(cell) => self.number(abi::PLY_CELL, cell_number(cell)),
            &Value::Dir(dx, dy) => self.numbers(abi::PLY_DIRECTION, [dx.into(), dy.into(), 0]),
            &Value::Kind(kind) => self.number(abi::PLY_KIND, kind as i64),
            &Value::Player(player) => self.number(abi::PLY_PLAYER, player as i64),
            Value::Cells(cells) => self.group(abi::PLY_CELLS, |items| {
                cells.iter().for_each(|&cell| items.value(&Value::Cell(cell)));
            }),
            Value::PerPlayer(values) => self.group(abi::PLY_PER_PLAYER, |items| {
                values.iter().for_each(|value| items.value(value));
            }),
            Value::PerCell(values) => self.group(abi::PLY_PER_CELL, |items| {
                for (&cell, value) in values {
                    items.value(&Value::Cell(cell));
                    items.value(value);
                }
            }),
            Value::List(values) => self.group(abi::PLY_LIST, |items| {
                values.iter().for_each(|value| items.value(value));
            }),
            other => unreachable!("the ABI has no tag for {other:?}"),
        }
    }

    fn group(&mut self, tag: u32, members: impl FnOnce(&mut Writer)) {
        self.number(tag, 0);
        members(self);
        self.number(abi::PLY_END, 0);
    }
}

//! What a drawing shows, whatever it is drawn on.

use std::collections::{BTreeMap, BTreeSet};

use plyground_core::{
    Board, Cell, Context, Game, Info, Line, Notation, Piece, PieceKind, Played, Player, Value, View,
};
use plyground_formats::{Symbols, square_numbers, value_text};

use crate::scene::hints;
use crate::theme::Theme;
use crate::{Colour, printable};

/// A position, ready to be drawn.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(crate) info: Info,
    pub(crate) view: View,
    /// The start of the game.
    pub(crate) first_view: View,
    pub(crate) theme: Theme,
    symbols: Symbols,
    /// The cells of the last move.
    pub(crate) marked: BTreeSet<Cell>,
    /// The numbers that moves are written in, as in checkers.
    pub(crate) square_numbers: Option<BTreeMap<Cell, usize>>,
}

/// Something to say beside the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    /// What it is.
    pub name: String,
    /// Its value, or that of each player.
    pub values: Vec<String>,
}

/// How a piece looks where no hint says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    /// A plain disc.
    Disc,
    /// A neutral piece without a letter.
    Block,
    /// A disc with a sign on it.
    Token(char),
    /// A sign by itself, such as a chessman or the X of tic-tac-toe.
    Sign(char),
}

impl Picture {
    /// The position that a line has reached, with its last move marked.
    pub fn new<G: Game + ?Sized>(line: &Line<'_, G>) -> Picture {
        let game = line.game();
        let (info, view) = (game.info(), game.view(line.state()));
        Picture {
            theme: Theme::new(&info),
            symbols: Symbols::new(&info),
            marked: last_move_cells(line, &view),
            square_numbers: square_numbers(game),
            first_view: game.view(&game.start()),
            info,
            view,
        }
    }

    /// The same game in the middle of a move, with these cells marked.
    #[doc(hidden)]
    #[must_use]
    pub fn midway(self, view: View, marked: BTreeSet<Cell>) -> Picture {
        Picture { view, marked, ..self }
    }

    /// The count of pieces, and each variable that neither the board shows nor a hint hides.
    #[doc(hidden)]
    pub fn facts(&self) -> Vec<Fact> {
        let count = |player| self.count(player).to_string();
        let pieces =
            self.info.kinds.iter().any(|kind| !kind.neutral).then(|| Fact {
                name: "on the board".into(),
                values: Player::BOTH.map(count).into(),
            });
        let fact = |(name, value): (String, Value)| {
            let values = match &value {
                Value::PerPlayer(both) => both.iter().map(|it| self.value_text(it)).collect(),
                _ => vec![self.value_text(&value)],
            };
            counters(&value).is_none().then_some(Fact { name, values })
        };
        let variables = self.without_hidden().view.variables.into_iter().filter_map(fact);
        pieces.into_iter().chain(variables).collect()
    }

    pub(crate) fn without_hidden(&self) -> Picture {
        let mut picture = self.clone();
        let is_hidden = |name: &String| hints(&self.info, "hide").any(|look| look.word == *name);
        picture.view.variables.retain(|(name, _)| !is_hidden(name));
        picture
    }

    fn count(&self, player: Player) -> usize {
        self.view.pieces.values().filter(|piece| piece.owner == Some(player)).count()
    }

    fn value_text(&self, value: &Value) -> String {
        match value {
            _ if counters(value).is_some() => "as on the cells".into(),
            Value::PerCell(values) if values.values().all(|v| matches!(v, Value::Bool(_))) => {
                let set = values.iter().filter(|(_, value)| **value == Value::Bool(true));
                value_text(&self.info, &Value::Cells(set.map(|(&cell, _)| cell).collect()))
            }
            _ => value_text(&self.info, value),
        }
    }

    /// The board with its coordinates, the players and the variables, as lines for a terminal.
    pub fn text(&self, colour: Colour) -> String {
        crate::terminal::draw(self, colour)
    }

    /// The same as an SVG document, with `caption` under the board.
    pub fn svg(&self, caption: &str) -> String {
        crate::svg::draw(self, caption)
    }

    /// The character of a piece where there is no colour.
    pub(crate) fn symbol(&self, piece: Piece) -> char {
        self.symbols.of(piece).unwrap_or('?')
    }

    pub(crate) fn figure(&self, piece: Piece) -> Figure {
        let symbol = self.symbol(piece);
        let (Some(kind), Some(owner)) = (self.info.kinds.get(piece.kind), piece.owner) else {
            return if symbol == '*' { Figure::Block } else { Figure::Sign(symbol) };
        };
        let sole = self.info.kinds.iter().filter(|kind| !kind.neutral).count() == 1;
        match (self.info.notation, kind.name.as_str()) {
            (Some(Notation::Chess), "king") => Figure::Sign('♚'),
            (Some(Notation::Chess), "queen") => Figure::Sign('♛'),
            (Some(Notation::Chess), "rook") => Figure::Sign('♜'),
            (Some(Notation::Chess), "bishop") => Figure::Sign('♝'),
            (Some(Notation::Chess), "knight") => Figure::Sign('♞'),
            (Some(Notation::Chess), "pawn") => Figure::Sign('♟'),
            (Some(Notation::Draughts), "man") => Figure::Disc,
            (Some(Notation::Draughts), "king") => Figure::Token('♛'),
            _ if sole && self.info.players[owner.index()] == symbol.to_string() => {
                Figure::Sign(symbol)
            }
            _ if sole => Figure::Disc,
            _ => Figure::Token(symbol.to_uppercase().next().unwrap_or(symbol)),
        }
    }

    /// The numbers that variables put on a cell. Zeros show only where there are no pieces to see.
    pub(crate) fn numbers(&self, cell: Cell) -> String {
        let counters = self.view.variables.iter().filter_map(|(_, value)| counters(value));
        let values: Vec<_> = counters.filter_map(|values| values.get(&cell)).collect();
        if !self.info.kinds.is_empty() && values.iter().all(|&value| *value == Value::Int(0)) {
            return String::new();
        }
        values.iter().map(|value| value_text(&self.info, value)).collect::<Vec<_>>().join("/")
    }

    /// For each player of whom there is something to say: a piece of theirs, and their name, number
    /// of pieces and own variables.
    pub(crate) fn legend(&self) -> Vec<(Option<Piece>, String)> {
        let kind = self.info.kinds.iter().position(|kind| !kind.neutral);
        let entry = |player: Player| {
            let count = self.count(player);
            let mut facts = Vec::from_iter(kind.map(|_| format!("{count} on the board")));
            for (name, value) in &self.view.variables {
                if let Value::PerPlayer(both) = value {
                    facts.push(format!("{name} {}", value_text(&self.info, &both[player.index()])));
                }
            }
            let name = &self.info.players[player.index()];
            let emblem = kind.map(|kind| Piece::new(kind, Some(player)));
            (!facts.is_empty())
                .then(|| (emblem, printable(&format!("{name}: {}", facts.join(", ")))))
        };
        Player::BOTH.into_iter().filter_map(entry).collect()
    }

    /// What the letters on the board stand for, in a game with several kinds and no convention.
    pub(crate) fn key(&self) -> Option<String> {
        let entry = |(index, kind): (usize, &PieceKind)| {
            let piece = Piece::new(index, (!kind.neutral).then_some(Player::First));
            let lettered = matches!(self.figure(piece), Figure::Token(_) | Figure::Sign(_));
            lettered.then(|| format!("{} {}", self.symbol(piece), kind.name))
        };
        let entries: Vec<_> = self.info.kinds.iter().enumerate().filter_map(entry).collect();
        let needed =
            self.info.notation.is_none() && self.info.kinds.len() > 1 && !entries.is_empty();
        needed.then(|| printable(&entries.join(", ")))
    }

    /// Each variable that belongs to neither player, with its value.
    pub(crate) fn shared_facts(&self) -> Vec<String> {
        let shared = self.view.variables.iter().filter(|it| !matches!(it.1, Value::PerPlayer(_)));
        shared
            .map(|(name, value)| printable(&format!("{name}: {}", self.value_text(value))))
            .collect()
    }
}

/// The values of a variable that has a number for each cell.
fn counters(value: &Value) -> Option<&BTreeMap<Cell, Value>> {
    let Value::PerCell(values) = value else { return None };
    values.values().all(|value| matches!(value, Value::Int(_))).then_some(values)
}

/// How far down the drawing a row is.
pub(crate) fn rows_from_top(board: &Board, row: u8) -> u8 {
    if board.flipped { row } else { board.height - 1 - row }
}

/// The cells that the last move names or, if it names none, those that it changed.
fn last_move_cells<G: Game + ?Sized>(line: &Line<'_, G>, after: &View) -> BTreeSet<Cell> {
    let (game, mut cells) = (line.game(), BTreeSet::new());
    let (Some(last), [.., from, _]) = (line.moves().last(), line.states()) else { return cells };
    let (mut here, mut next, mut cx) =
        (from.clone(), from.clone(), Context::starting_at(game, from));
    for &action in &last.actions {
        let Ok(description) = game.describe(&here, action, &mut cx) else { break };
        for (_, value) in description.parameters {
            if let Value::Cell(cell) = value {
                cells.insert(cell);
            }
        }
        if game.play(&here, action, &mut next, &mut cx) != Ok(Played::Legal) {
            break;
        }
        std::mem::swap(&mut here, &mut next);
    }
    if cells.is_empty() { changed_cells(&game.view(from), after) } else { cells }
}

/// The cells whose piece, or whose value of some variable, differs between two views.
pub fn changed_cells(before: &View, after: &View) -> BTreeSet<Cell> {
    let occupied = before.pieces.keys().chain(after.pieces.keys()).copied();
    let mut cells: BTreeSet<_> =
        occupied.filter(|cell| before.pieces.get(cell) != after.pieces.get(cell)).collect();
    for ((_, old), (_, new)) in before.variables.iter().zip(&after.variables) {
        if let (Value::PerCell(old), Value::PerCell(new)) = (old, new) {
            cells.extend(new.keys().filter(|cell| old.get(cell) != new.get(cell)));
        }
    }
    cells
}

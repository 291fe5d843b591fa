//! Between states and views.

use plyground_core::{Cell, Game, Piece, Player, Value, View, ViewError};
use plyground_lang::tree::{Per, Type};

use super::{RuleGame, RuleState};
use crate::grid::Bits;
use crate::layout::{ENDED, PAYOFF_SHIFT};

impl RuleGame {
    pub(super) fn read_view(&self, state: &RuleState) -> View {
        let (layout, words) = (&self.code.compiled.layout, self.words(state));
        let grid = &layout.grid;
        let plane = |at: usize| Bits::from_words(&words[layout.fields[at].offset..][..grid.words]);
        let mut view = View::new(self.to_move(state));
        view.ended = state.ended();
        for (kind, field) in layout.kinds.iter().enumerate() {
            for at in field.map_or_else(|| plane(0) | plane(1), plane).iter() {
                let owner = Player::BOTH.into_iter().find(|side| plane(side.index()).contains(at));
                view.pieces.insert(grid.cell(at), Piece::new(kind, owner));
            }
        }
        for (var, &place) in self.rules.vars.iter().zip(&layout.vars) {
            let read = |offset: usize| self.take_value(&var.ty, &mut &words[offset..]);
            let field = |at: usize| read(layout.fields[place + at].offset);
            let value = match var.per {
                Per::Game => field(0),
                Per::Player => Value::PerPlayer(Box::new([field(0), field(1)])),
                Per::Cell => Value::PerCell(
                    grid.all
                        .iter()
                        .map(|at| (grid.cell(at), read(place + at * layout.cell_words(var))))
                        .collect(),
                ),
            };
            view.variables.push((var.name.clone(), value));
        }
        view
    }

    /// [`View::material`] for the player to move, straight from the sets of pieces.
    pub(super) fn count_material(&self, state: &RuleState, worth: &[i32]) -> i32 {
        let (layout, words) = (&self.code.compiled.layout, self.words(state));
        let plane = |at: usize| &words[layout.fields[at].offset..][..layout.grid.words];
        let count = |kind: Option<usize>, side: Player| {
            let both = plane(side.index()).iter().zip(plane(kind.unwrap_or(side.index())));
            both.map(|(owned, of_kind)| (owned & of_kind).count_ones() as i32).sum::<i32>()
        };
        let mover = self.to_move(state);
        layout.kinds.iter().zip(worth).fold(0, |lead: i32, (&kind, worth)| {
            lead.wrapping_add(
                worth.wrapping_mul(count(kind, mover) - count(kind, mover.opponent())),
            )
        })
    }

    /// An empty board, with every variable at its first value.
    pub(crate) fn bare_state(&self) -> RuleState {
        let layout = &self.code.compiled.layout;
        let mut state = RuleState { game: self.id, words: vec![0; layout.size()].into() };
        for (var, &place) in self.rules.vars.iter().zip(&layout.vars) {
            let offsets: Vec<usize> = match var.per {
                Per::Game => vec![layout.fields[place].offset],
                Per::Player => layout.fields[place..place + 2].iter().map(|f| f.offset).collect(),
                Per::Cell => {
                    layout.grid.all.iter().map(|at| place + at * layout.cell_words(var)).collect()
                }
            };
            for offset in offsets {
                let written = self.write(&var.ty, &var.initial, &mut state.words[offset..]);
                written.expect("the checker has seen to first values");
            }
        }
        state
    }

    pub(super) fn write_view(&self, view: &View) -> Result<RuleState, ViewError> {
        let mut state = self.bare_state();
        state.words[0] = view.to_move.index() as u64;
        if let Some(payoff) = view.ended {
            if !self.payoff_bounds().contains(&payoff) {
                let payoff = self.payoff_text(payoff);
                return Err(ViewError::new(format!(
                    "this game can't end with the payoff {payoff}"
                )));
            }
            state.words[0] |= ENDED | (payoff as u64) << PAYOFF_SHIFT;
        }
        for (&cell, piece) in &view.pieces {
            self.write_piece(cell, *piece, &mut state.words).map_err(ViewError::new)?;
        }
        for (name, value) in &view.variables {
            self.write_variable(name, value, &mut state.words).map_err(ViewError::new)?;
        }
        Ok(state)
    }

    fn index(&self, cell: Cell) -> Result<usize, String> {
        match &self.rules.info.board {
            Some(board) if board.contains(cell) => Ok(self.code.compiled.layout.grid.index(cell)),
            Some(board) => Err(format!("{} is not a cell of the board", board.name(cell))),
            None => Err("this game has no board".into()),
        }
    }

    fn write_piece(&self, cell: Cell, piece: Piece, words: &mut [u64]) -> Result<(), String> {
        let (layout, at) = (&self.code.compiled.layout, self.index(cell)?);
        let kind =
            self.rules.info.kinds.get(piece.kind).ok_or("this game has no such kind of piece")?;
        match (kind.neutral, piece.owner) {
            (true, Some(_)) => {
                return Err(format!("`{}` is neutral, so no player can own one", kind.name));
            }
            (false, None) => return Err(format!("each `{}` must belong to a player", kind.name)),
            _ => {}
        }
        for field in piece.owner.map(Player::index).into_iter().chain(layout.kinds[piece.kind]) {
            words[layout.fields[field].offset + at / 64] |= 1 << (at % 64);
        }
        Ok(())
    }

    fn write_variable(&self, name: &str, value: &Value, words: &mut [u64]) -> Result<(), String> {
        let layout = &self.code.compiled.layout;
        let mut vars = self.rules.vars.iter().zip(&layout.vars);
        let (var, &place) = vars
            .find(|(var, _)| var.name == name)
            .ok_or(format!("this game has no variable `{name}`"))?;
        let mut write = |offset: usize, value: &Value| {
            self.write(&var.ty, value, &mut words[offset..])
                .map_err(|why| format!("`{name}`: {why}"))
        };
        match (var.per, value) {
            (Per::Game, _) => write(layout.fields[place].offset, value),
            (Per::Player, Value::PerPlayer(values)) => {
                (0..2).try_for_each(|at| write(layout.fields[place + at].offset, &values[at]))
            }
            (Per::Cell, Value::PerCell(values)) => values.iter().try_for_each(|(&cell, value)| {
                write(place + self.index(cell)? * layout.cell_words(var), value)
            }),
            (Per::Player, _) => Err(format!("`{name}` needs a value for each player")),
            (Per::Cell, _) => Err(format!("`{name}` needs a value for each cell")),
        }
    }

    /// Writes the value of a variable at the front of some words.
    fn write(&self, ty: &Type, value: &Value, words: &mut [u64]) -> Result<(), String> {
        match (ty, value) {
            (Type::Int, Value::Int(n)) => words[0] = i64::from(*n) as u64,
            (Type::Bool, Value::Bool(truth)) => words[0] = u64::from(*truth),
            (Type::Cells, Value::Cells(cells)) => {
                let bits: Bits =
                    cells.iter().map(|&cell| self.index(cell)).collect::<Result<_, _>>()?;
                let count = self.code.compiled.layout.grid.words;
                words[..count].copy_from_slice(&bits.0[..count]);
            }
            (Type::Int, _) => return Err("the value must be a whole number".into()),
            (Type::Bool, _) => return Err("the value must be true or false".into()),
            _ => return Err("the value must be a set of cells".into()),
        }
        Ok(())
    }
}

//! Squares, as a plug-in in Rust. Players take turns to shade a cell. Whoever completes a block of
//! two by two scores a point for it, and moves again.
//!
//! ```text
//! cargo build --release -p squares
//! plyground play target/release/libsquares.so:size=4
//! ```

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use plyground::{
    Board, Cell, Checked, Context, Game, Info, Payoff, Piece, PieceKind, Played, Player, Shape,
    Value, View, ViewError,
};

plyground::export_plugin!(|options| {
    match options.get("size").map_or(Ok(5), |size| size.parse()) {
        Ok(size @ 2..=12) => Ok(Squares(Board::new(Shape::Square, size, size))),
        _ => Err("`size` takes a number from 2 to 12"),
    }
});

struct Squares(Board);

/// Any state can be exported, even one that owns memory. A flat one would be faster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    shaded: BTreeSet<Cell>,
    /// The first player's points less the second's.
    lead: i32,
    mover: Player,
}

impl Squares {
    /// How many whole blocks have this cell.
    fn blocks(&self, shaded: &BTreeSet<Cell>, cell: Cell) -> i32 {
        let has = |dx: i64, dy: i64| {
            let other = self.0.cell_at(i64::from(cell.column) + dx, i64::from(cell.row) + dy);
            other.is_some_and(|other| shaded.contains(&other))
        };
        let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter();
        corners.filter(|&(dx, dy)| has(dx, 0) && has(0, dy) && has(dx, dy)).count() as i32
    }
}

impl Game for Squares {
    type State = State;
    type Action = Cell;

    fn start(&self) -> State {
        State { shaded: BTreeSet::new(), lead: 0, mover: Player::First }
    }

    fn to_move(&self, state: &State) -> Player {
        state.mover
    }

    fn outcome(&self, state: &State, _: &mut Context) -> Checked<Option<Payoff>> {
        Ok((state.shaded.len() == self.0.cells.len()).then_some(state.lead.into()))
    }

    fn actions(&self, state: &State, out: &mut Vec<Cell>, _: &mut Context) -> Checked<()> {
        out.extend(self.0.cells.iter().filter(|cell| !state.shaded.contains(cell)));
        Ok(())
    }

    fn play(&self, from: &State, cell: Cell, to: &mut State, _: &mut Context) -> Checked<Played> {
        to.clone_from(from);
        to.shaded.insert(cell);
        match self.blocks(&to.shaded, cell) {
            0 => to.mover = from.mover.opponent(),
            points => to.lead += points * from.mover.sign() as i32,
        }
        Ok(Played::Legal)
    }

    // The rest is optional.

    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        let blocks = Payoff::from(self.0.width - 1).pow(2);
        -blocks..=blocks
    }

    fn estimate(&self, state: &State, _: &mut Context) -> Checked<Option<i32>> {
        Ok(Some(state.lead * state.mover.sign() as i32))
    }

    fn noisy(&self, state: &State, cell: Cell, _: &mut Context) -> Checked<bool> {
        Ok(self.blocks(&state.shaded, cell) > 0)
    }

    fn info(&self) -> Info {
        let mut info = Info::default();
        info.title = "Squares".into();
        info.about = "Shade a cell. Each block of 2x2 that you complete scores; go again.".into();
        info.board = Some(self.0.clone());
        info.kinds = vec![PieceKind::new("shade", None, true)];
        info
    }

    fn action_text(&self, _: &State, cell: Cell, _: &mut Context) -> Checked<String> {
        Ok(self.0.name(cell))
    }

    fn view(&self, state: &State) -> View {
        let mut view = View::new(state.mover);
        view.pieces = state.shaded.iter().map(|&cell| (cell, Piece::new(0, None))).collect();
        view.set_variable("lead", Value::Int(state.lead));
        view
    }

    fn from_view(&self, view: &View) -> Result<State, ViewError> {
        let shaded: BTreeSet<_> = view.pieces.keys().copied().collect();
        let blocks = shaded.iter().map(|&cell| self.blocks(&shaded, cell)).sum::<i32>() / 4;
        match view.variable("lead").unwrap_or(&Value::Int(0)) {
            &Value::Int(lead) if (-blocks..=blocks).contains(&lead) => {
                Ok(State { shaded, lead, mover: view.to_move })
            }
            _ => Err(ViewError::new("`lead` must be a number within the blocks so far")),
        }
    }
}

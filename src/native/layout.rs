//! How a game's bits look to players: names, texts and views.

use std::ops::RangeInclusive;

use super::placing::{PASS, Placement, State};
use crate::{
    Board, Cell, Description, Info, Look, Notation, Payoff, Piece, PieceKind, Player, RuleInfo,
    Shape, Value, View,
};

/// The fixed facts of a game.
pub(super) struct Layout {
    pub title: &'static str,
    pub about: &'static str,
    pub players: [&'static str; 2],
    pub piece: &'static str,
    /// The name of the move that puts a piece on the board.
    pub rule: &'static str,
    /// Whether pieces fall down their column, so that its letter alone names a move.
    pub falls: bool,
    pub passes: bool,
    /// Each drawing hint, with the player that it is about, if any, and its word.
    pub looks: &'static [(&'static str, Option<Player>, &'static str)],
    pub width: u8,
    pub height: u8,
    /// The bits from one row to the next.
    pub stride: u8,
    pub flipped: bool,
    pub notation: Option<Notation>,
    /// The first and the second player's pieces.
    pub start: [u64; 2],
    pub greatest_payoff: i8,
}

impl Layout {
    #[inline]
    pub fn payoffs(&self) -> RangeInclusive<Payoff> {
        (-self.greatest_payoff).into()..=self.greatest_payoff.into()
    }

    pub fn action_count(&self) -> usize {
        usize::from(if self.passes { PASS + 1 } else { self.stride * self.height })
    }

    fn board(&self) -> Board {
        let mut board = Board::new(Shape::Square, self.width, self.height);
        board.flipped = self.flipped;
        board
    }

    fn cell(&self, bit: u8) -> Cell {
        Cell::new(bit % self.stride, bit / self.stride)
    }

    pub fn info(&self) -> Info {
        let mut info = Info::default();
        info.title = self.title.into();
        info.about = self.about.into();
        info.players = self.players.map(String::from);
        info.board = Some(self.board());
        info.kinds = vec![PieceKind::new(self.piece, None, false)];
        info.notation = self.notation;
        let rules = [self.rule].into_iter().chain(self.passes.then_some("pass"));
        info.rules = rules.map(|name| RuleInfo::new(name, None)).collect();
        for &(hint, player, word) in self.looks {
            info.looks.push(Look::new(hint, player.map(Value::Player).into_iter().collect(), word));
        }
        info
    }

    pub fn text(&self, Placement(bit): Placement) -> String {
        let Cell { column, row } = self.cell(bit);
        let letter = char::from(b'a' + column);
        match bit {
            PASS => "pass".into(),
            _ if self.falls => letter.into(),
            _ => format!("{letter}{}", row + 1),
        }
    }

    pub fn describe(&self, Placement(bit): Placement) -> Description {
        if bit == PASS {
            return Description::new("pass");
        }
        let mut description = Description::new(self.rule);
        description.parameters.push(("to".into(), Value::Cell(self.cell(bit))));
        description
    }

    pub fn view(&self, state: &State) -> View {
        let mut view = View::new(state.mover);
        view.ended = state.ended.then_some(state.payoff.into());
        for (set, owner) in [(state.mine, state.mover), (state.theirs, state.mover.opponent())] {
            let bits = (0..64).filter(|bit| set >> bit & 1 != 0);
            view.pieces.extend(bits.map(|bit| (self.cell(bit), Piece::new(0, Some(owner)))));
        }
        view
    }

    /// The mover's pieces, the other player's, and the payoff if a move has ended the game.
    pub fn read(&self, view: &View) -> Result<(u64, u64, Option<i8>), String> {
        if let Some(payoff) = view.ended.filter(|payoff| !self.payoffs().contains(payoff)) {
            return Err(format!("this game can't end with the payoff {payoff}"));
        }
        let mut sets = [0u64; 2];
        for (&cell, piece) in &view.pieces {
            if cell.column >= self.width || cell.row >= self.height {
                return Err(format!("{} is not a cell of the board", self.board().name(cell)));
            }
            if piece.kind != 0 {
                return Err("this game has no such kind of piece".into());
            }
            let Some(owner) = piece.owner else {
                return Err(format!("each `{}` must belong to a player", self.piece));
            };
            sets[usize::from(owner != view.to_move)] |= 1 << (cell.row * self.stride + cell.column);
        }
        if let Some((name, _)) = view.variables.first() {
            return Err(format!("this game has no variable `{name}`"));
        }
        let occupied = sets[0] | sets[1];
        let gaps = occupied >> self.stride & !occupied;
        if self.falls && gaps != 0 {
            let cell = self.board().name(self.cell(gaps.trailing_zeros() as u8 + self.stride));
            return Err(format!("the {} on {cell} has nothing under it", self.piece));
        }
        Ok((sets[0], sets[1], view.ended.map(|payoff| payoff as i8)))
    }
}

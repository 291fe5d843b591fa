//! The hand-written games as one type.

use super::layout::Layout;
use super::placing::{Note, Placing, State};
use super::{Connect4, Reversi, TicTacToe};
use crate::{Player, Rng, Tally};

/// Any of the hand-written games, chosen at run time. Generic code is compiled once for all of
/// them, at the price of one predictable branch in each move.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Builtin {
    /// `connect4`.
    Connect4(Connect4),
    /// `reversi`.
    Reversi(Reversi),
    /// `tictactoe`.
    TicTacToe(TicTacToe),
}

impl Builtin {
    /// The names of the games, in alphabetical order.
    pub const NAMES: &[&str] = &["connect4", "reversi", "tictactoe"];

    /// The game with one of the [`Builtin::NAMES`], in any letter case.
    pub fn named(name: &str) -> Option<Builtin> {
        match name.to_ascii_lowercase().as_str() {
            "connect4" => Some(Builtin::Connect4(Connect4::new())),
            "reversi" => Some(Builtin::Reversi(Reversi::new())),
            "tictactoe" => Some(Builtin::TicTacToe(TicTacToe::new())),
            _ => None,
        }
    }

    /// The same game, without optional instructions.
    #[must_use]
    #[cfg(all(feature = "rules", feature = "plugins"))]
    pub(crate) fn baseline(self) -> Builtin {
        match self {
            Builtin::Reversi(_) => Builtin::Reversi(Reversi::baseline()),
            portable => portable,
        }
    }
}

macro_rules! dispatch {
    ($builtin:ident.$method:ident($($argument:expr),*)) => {
        match $builtin {
            Builtin::Connect4(game) => game.$method($($argument),*),
            Builtin::Reversi(game) => game.$method($($argument),*),
            Builtin::TicTacToe(game) => game.$method($($argument),*),
        }
    };
}

impl Placing for Builtin {
    #[inline]
    fn layout(&self) -> &'static Layout {
        dispatch!(self.layout())
    }

    fn state(&self, mine: u64, theirs: u64, mover: Player) -> State {
        dispatch!(self.state(mine, theirs, mover))
    }

    #[inline(always)]
    fn after(&self, from: &State, cell: u8) -> State {
        dispatch!(self.after(from, cell))
    }

    #[inline]
    fn judge(&self, state: &State) -> Option<i32> {
        dispatch!(self.judge(state))
    }

    fn play_out(&self, from: &State, games: u64, rng: &mut Rng, note: impl Note) -> Tally {
        dispatch!(self.play_out(from, games, rng, note))
    }
}

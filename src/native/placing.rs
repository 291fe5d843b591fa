//! What the games share: in each, a move puts a piece on one of at most 64 cells.

use std::hash::{Hash, Hasher};

use super::layout::Layout;
use super::{Builtin, Connect4, Reversi, TicTacToe};
use crate::{
    Buffers, Checked, Context, Description, Game, Info, Payoff, Played, Player, Rng, Tally, View,
    ViewError,
};

/// A position of one of the hand-written games. It has a meaning only in the game that gave it.
///
/// Sets have a bit for each cell, row by row from `a1`. The legal moves are found once, as the
/// state is made, since search asks about them several times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) mine: u64,
    pub(super) theirs: u64,
    /// Where the mover may put a piece.
    pub(super) open: u64,
    /// The number of legal moves: 1 for a forced pass, and 0 when the game is over.
    pub(super) moves: u8,
    pub(super) mover: Player,
    /// Whether the last move ended the game, as in [`View::ended`].
    pub(super) ended: bool,
    /// For the first player, and 0 until the game is over.
    pub(super) payoff: i8,
}

impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // The legal moves follow from the rest.
        hasher.write_u64(self.mine);
        hasher.write_u64(self.theirs);
        let rest = [self.mover as u8, self.ended.into(), self.payoff as u8, 0];
        hasher.write_u64(u32::from_le_bytes(rest).into());
    }
}

impl State {
    /// A state with `moves` legal moves, or else a draw.
    #[inline(always)]
    pub(super) fn new(mine: u64, theirs: u64, mover: Player, open: u64, moves: u8) -> State {
        State { mine, theirs, open, moves, mover, ended: false, payoff: 0 }
    }

    /// The same pieces, after a move that ended the game.
    #[inline(always)]
    pub(super) fn ended_with(self, payoff: i8) -> State {
        State { open: 0, moves: 0, ended: true, payoff, ..self }
    }

    #[inline(always)]
    fn allows(&self, Placement(cell): Placement) -> bool {
        if cell < PASS { self.open >> cell & 1 != 0 } else { self.open == 0 && self.moves == 1 }
    }

    /// A legal move, each equally likely. There must be one.
    #[inline]
    fn random_move(&self, rng: &mut Rng) -> Placement {
        let skipped = 0..rng.below(self.moves.into());
        Placement(skipped.fold(self.open, |rest, _| rest & (rest - 1)).trailing_zeros() as u8)
    }
}

/// A move in one of the hand-written games: a piece put on a cell, or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement(pub(super) u8);

/// The cell of a pass, which is also what `trailing_zeros` makes of an empty set.
pub(super) const PASS: u8 = 64;

/// What differs between the games. Their [`Game`] follows from it.
pub(super) trait Placing {
    fn layout(&self) -> &'static Layout;

    /// The state with these pieces, which no move has ended.
    fn state(&self, mine: u64, theirs: u64, mover: Player) -> State;

    /// The state after a legal move.
    fn after(&self, from: &State, cell: u8) -> State;

    /// As [`Game::estimate`].
    #[inline]
    fn judge(&self, _state: &State) -> Option<i32> {
        None
    }

    /// Plays random games from a state that has a move, and shows `note` each move.
    fn play_out(&self, from: &State, games: u64, rng: &mut Rng, note: impl Note) -> Tally;
}

/// Takes the player and the cell of a move.
pub(super) trait Note: FnMut(Player, u8) {}

impl<F: FnMut(Player, u8)> Note for F {}

/// Plays `games` games, each of which gives its payoff and its length.
#[inline(always)]
pub(super) fn tally(
    games: u64,
    rng: &mut Rng,
    mut game: impl FnMut(&mut Rng) -> (i64, u64),
) -> Tally {
    // A copy of the generator stays in a register, and these sums need no unpredictable branch.
    let (mut tally, mut own, mut sum) = (Tally::default(), rng.clone(), 0);
    for _ in 0..games {
        let (payoff, moves) = game(&mut own);
        tally.first_wins += u64::from(payoff > 0);
        tally.second_wins += u64::from(payoff < 0);
        tally.moves += moves;
        sum += payoff;
    }
    tally.draws = games - tally.first_wins - tally.second_wins;
    tally.payoff = sum.into();
    *rng = own;
    tally
}

/// [`Placing::play_out`] by one state after another.
pub(super) fn play_out_by_states(
    game: &impl Placing,
    from: &State,
    games: u64,
    rng: &mut Rng,
    mut note: impl Note,
) -> Tally {
    tally(games, rng, |rng| {
        let (mut state, mut moves) = (*from, 0);
        while state.moves > 0 {
            let Placement(cell) = state.random_move(rng);
            note(state.mover, cell);
            (state, moves) = (game.after(&state, cell), moves + 1);
        }
        (state.payoff.into(), moves)
    })
}

#[inline]
fn playouts(
    game: &impl Placing,
    from: &State,
    games: u64,
    rng: &mut Rng,
    note: impl Note,
) -> Tally {
    match from.moves {
        0 => tally(games, rng, |_| (from.payoff.into(), 0)),
        _ => game.play_out(from, games, rng, note),
    }
}

/// A macro, because a foreign trait can't be implemented for every [`Placing`] at once.
macro_rules! games {
    ($($game:ty),*) => {$(
        impl Game for $game {
            type State = State;
            type Action = Placement;

            fn start(&self) -> State {
                let [first, second] = self.layout().start;
                self.state(first, second, Player::First)
            }

            #[inline]
            fn to_move(&self, state: &State) -> Player {
                state.mover
            }

            #[inline]
            fn outcome(&self, state: &State, _: &mut Context) -> Checked<Option<Payoff>> {
                Ok((state.moves == 0).then_some(state.payoff.into()))
            }

            #[inline]
            fn actions(
                &self,
                state: &State,
                out: &mut Vec<Placement>,
                _: &mut Context,
            ) -> Checked<()> {
                let mut rest = state.open;
                out.extend((0..state.moves).map(|_| {
                    let cell = rest.trailing_zeros() as u8;
                    rest &= rest.wrapping_sub(1);
                    Placement(cell)
                }));
                Ok(())
            }

            #[inline(always)]
            fn play(
                &self,
                from: &State,
                action: Placement,
                to: &mut State,
                _: &mut Context,
            ) -> Checked<Played> {
                if !from.allows(action) {
                    return Ok(Played::Illegal);
                }
                *to = self.after(from, action.0);
                Ok(Played::Legal)
            }

            fn stuck(&self, state: &State, _: &mut Context) -> Checked<Payoff> {
                Ok(state.payoff.into())
            }

            #[inline]
            fn payoff_bounds(&self) -> std::ops::RangeInclusive<Payoff> {
                self.layout().payoffs()
            }

            fn info(&self) -> Info {
                self.layout().info()
            }

            fn action_text(&self, _: &State, action: Placement, _: &mut Context) -> Checked<String> {
                Ok(self.layout().text(action))
            }

            fn describe(
                &self,
                _: &State,
                action: Placement,
                _: &mut Context,
            ) -> Checked<Description> {
                Ok(self.layout().describe(action))
            }

            fn view(&self, state: &State) -> View {
                self.layout().view(state)
            }

            fn from_view(&self, view: &View) -> Result<State, ViewError> {
                let (mine, theirs, ended) = self.layout().read(view).map_err(ViewError::new)?;
                let state = self.state(mine, theirs, view.to_move);
                Ok(ended.map_or(state, |payoff| state.ended_with(payoff)))
            }

            fn action_count(&self) -> Option<usize> {
                Some(self.layout().action_count())
            }

            #[inline]
            fn action_index(&self, action: Placement) -> usize {
                action.0.into()
            }

            #[inline]
            fn estimate(&self, state: &State, _: &mut Context) -> Checked<Option<i32>> {
                Ok(self.judge(state))
            }

            #[inline]
            fn has_noisy_moves(&self) -> bool {
                false
            }

            #[inline]
            fn material(&self, state: &State, worth: &[i32]) -> i32 {
                let lead = state.mine.count_ones() as i32 - state.theirs.count_ones() as i32;
                worth.first().map_or(0, |worth| worth.wrapping_mul(lead))
            }

            #[inline]
            fn count_moves(&self, state: &State, _: &mut Context) -> Option<u64> {
                Some(state.moves.into())
            }

            #[inline]
            fn play_random(
                &self,
                from: &State,
                to: &mut State,
                rng: &mut Rng,
                _: &mut Vec<Placement>,
                _: &mut Context,
            ) -> Checked<Option<Placement>> {
                let action = (from.moves > 0).then(|| from.random_move(rng));
                Ok(action.inspect(|action| *to = self.after(from, action.0)))
            }

            fn playouts(
                &self,
                from: &State,
                games: u64,
                rng: &mut Rng,
                _: &mut Buffers<Self>,
                _: &mut Context,
            ) -> Checked<Tally> {
                Ok(playouts(self, from, games, rng, |_, _| ()))
            }

            fn listed_playout(
                &self,
                from: &State,
                list: &mut Vec<(Player, Placement)>,
                rng: &mut Rng,
                _: &mut Buffers<Self>,
                _: &mut Context,
            ) -> Checked<Option<Tally>> {
                let note = |player, cell| list.push((player, Placement(cell)));
                Ok(Some(playouts(self, from, 1, rng, note)))
            }
        }
    )*};
}

games!(TicTacToe, Connect4, Reversi, Builtin);

//! Tic-tac-toe, with cell `3 * row + column`. Nine bits are few enough for tables.

use super::layout::Layout;
use super::placing::{Note, Placing, State, tally};
use crate::{Player, Rng, Tally};

/// Tic-tac-toe.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TicTacToe;

impl TicTacToe {
    /// The game.
    pub fn new() -> TicTacToe {
        TicTacToe
    }
}

const BOARD: u64 = 0o777;
const LINES: [usize; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Whether each set has a line.
static HAS_LINE: [bool; 512] = {
    let (mut table, mut at) = ([false; 512], 0);
    while at < 512 * 8 {
        let (set, line) = (at / 8, LINES[at % 8]);
        table[set] |= set & line == line;
        at += 1;
    }
    table
};

/// The cells of each set, four bits each, the lowest first.
static CELLS: [u64; 512] = {
    let (mut table, mut set) = ([0; 512], 1usize);
    while set < 512 {
        table[set] = table[set & (set - 1)] << 4 | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

#[inline(always)]
fn has_line(set: u64) -> bool {
    HAS_LINE[(set & BOARD) as usize]
}

impl Placing for TicTacToe {
    #[inline]
    fn layout(&self) -> &'static Layout {
        &Layout {
            title: "Tic-tac-toe",
            about: "Mark an empty cell. Three of your marks in a line, across, upright or \
                    diagonal, win. A full board is a draw.",
            players: ["X", "O"],
            piece: "mark",
            rule: "place",
            falls: false,
            passes: false,
            looks: &[
                ("ground", None, "paper"),
                ("colour", Some(Player::First), "red"),
                ("colour", Some(Player::Second), "blue"),
            ],
            width: 3,
            height: 3,
            stride: 3,
            flipped: false,
            notation: None,
            start: [0, 0],
            greatest_payoff: 1,
        }
    }

    fn state(&self, mine: u64, theirs: u64, mover: Player) -> State {
        let empty = BOARD & !(mine | theirs);
        State::new(mine, theirs, mover, empty, empty.count_ones() as u8)
    }

    #[inline(always)]
    fn after(&self, from: &State, cell: u8) -> State {
        let (mine, open) = (from.mine | 1 << cell, from.open ^ 1 << cell);
        let next = State::new(from.theirs, mine, from.mover.opponent(), open, from.moves - 1);
        if has_line(mine) { next.ended_with(from.mover.sign() as i8) } else { next }
    }

    fn play_out(&self, from: &State, games: u64, rng: &mut Rng, mut note: impl Note) -> Tally {
        let (most, cells) = (u64::from(from.moves), CELLS[(from.open & BOARD) as usize]);
        tally(games, rng, |rng| {
            let (mut mine, mut theirs, mut mover) = (from.mine, from.theirs, from.mover);
            // One random word holds all the choices of a game, as digits of a falling base.
            let (mut digits, mut cells) = (rng.word(), cells);
            for left in (1..=most).rev() {
                let product = u128::from(digits) * u128::from(left);
                digits = product as u64;
                let at = 4 * (product >> 64) as u32;
                let cell = cells >> at & 15;
                // The first cell of the list takes the place of the chosen one.
                cells = (cells ^ (cell ^ cells & 15) << at) >> 4;
                note(mover, cell as u8);
                mine |= 1 << cell;
                if has_line(mine) {
                    return (mover.sign(), most - left + 1);
                }
                (mine, theirs, mover) = (theirs, mine, mover.opponent());
            }
            (0, most)
        })
    }
}

//! Reversi, with cell `8 * row + column`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod judge;

use judge::judge;

use super::layout::Layout;
use super::placing::{Note, PASS, Placing, State, play_out_by_states};
use crate::{Notation, Player, Rng, Tally};

/// Reversi on 8 by 8 cells. The payoff is the lead in discs, with the empty cells for the winner.
#[derive(Clone, Copy, Debug)]
pub struct Reversi {
    #[cfg(target_arch = "x86_64")]
    avx2: Option<avx2::Avx2>,
}

impl Reversi {
    /// The game, with AVX2 and BMI2 if this processor has them.
    pub fn new() -> Reversi {
        Reversi {
            #[cfg(target_arch = "x86_64")]
            avx2: avx2::Avx2::detect(),
        }
    }

    /// The same game, without optional instructions.
    pub fn baseline() -> Reversi {
        Reversi {
            #[cfg(target_arch = "x86_64")]
            avx2: None,
        }
    }
}

impl Default for Reversi {
    fn default() -> Reversi {
        Reversi::new()
    }
}

/// The bits from a cell to the next along each of the four lines through it.
const STEPS: [u64; 4] = [1, 7, 8, 9];
/// Where a disc can be turned along each line. Leaving out the sides keeps shifts from wrapping.
const INNER: [u64; 4] = [0x7e7e_7e7e_7e7e_7e7e, 0x7e7e_7e7e_7e7e_7e7e, !0, 0x7e7e_7e7e_7e7e_7e7e];

/// The cells in line with one, on each line. It fills one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rays {
    /// Towards higher bits.
    up: [u64; 4],
    down: [u64; 4],
}

static RAYS: [Rays; 64] = {
    const fn ray(cell: usize, dx: i32, dy: i32) -> u64 {
        let (mut x, mut y, mut cells) = (cell as i32 % 8 + dx, cell as i32 / 8 + dy, 0);
        while 0 <= x && x < 8 && 0 <= y && y < 8 {
            cells |= 1 << (8 * y + x);
            (x, y) = (x + dx, y + dy);
        }
        cells
    }
    let (mut rays, mut at) = ([Rays { up: [0; 4], down: [0; 4] }; 64], 0);
    while at < 64 * 4 {
        let (cell, line) = (at / 4, at % 4);
        let (dx, dy) = [(1, 0), (-1, 1), (0, 1), (1, 1)][line];
        rays[cell].up[line] = ray(cell, dx, dy);
        rays[cell].down[line] = ray(cell, -dx, -dy);
        at += 1;
    }
    rays
};

/// The cells where the owner of `mine` can place a disc.
#[inline]
fn targets(mine: u64, theirs: u64) -> u64 {
    let mut ends = 0;
    for line in 0..4 {
        let (step, inner) = (STEPS[line], theirs & INNER[line]);
        let pairs = inner & inner << step;
        let (mut up, mut down) = (inner & mine << step, inner & mine >> step);
        up |= inner & up << step;
        down |= inner & down >> step;
        for _ in 0..2 {
            up |= pairs & up << (2 * step);
            down |= pairs >> step & down >> (2 * step);
        }
        ends |= up << step | down >> step;
    }
    ends & !(mine | theirs)
}

/// The discs that a disc on `cell` turns: each ray up to its nearest other cell, if that is mine.
#[inline]
fn flips(mine: u64, theirs: u64, cell: u8) -> u64 {
    let (Rays { up, down }, mut flips) = (&RAYS[usize::from(cell % 64)], 0);
    for line in 0..4 {
        let stops = up[line] & !theirs;
        flips |= up[line] & (stops & stops.wrapping_neg() & mine).saturating_sub(1);
        let nearest = 1 << (down[line] & !theirs | 1).ilog2() & down[line] & mine;
        flips |= down[line] & (nearest << 1).wrapping_neg();
    }
    flips
}

/// The payoff for the owner of `mine`, when neither player can move.
#[inline(always)]
fn margin(mine: u64, theirs: u64) -> i64 {
    let lead = i64::from(mine.count_ones()) - i64::from(theirs.count_ones());
    lead + lead.signum() * i64::from((mine | theirs).count_zeros())
}

// The next three take `targets` and `flips`, so that both kinds of processor share the rules.

#[inline(always)]
fn state(mine: u64, theirs: u64, mover: Player, targets: impl Fn(u64, u64) -> u64) -> State {
    let open = targets(mine, theirs);
    let mut state = State::new(mine, theirs, mover, open, open.count_ones() as u8);
    if open == 0 {
        if mine | theirs != !0 && targets(theirs, mine) != 0 {
            state.moves = 1;
        } else {
            state.payoff = (mover.sign() * margin(mine, theirs)) as i8;
        }
    }
    state
}

#[inline(always)]
fn after(
    from: &State,
    cell: u8,
    targets: impl Fn(u64, u64) -> u64,
    flips: impl Fn(u64, u64, u8) -> u64,
) -> State {
    let gained = if cell == PASS { 0 } else { flips(from.mine, from.theirs, cell) | 1 << cell };
    state(from.theirs & !gained, from.mine | gained, from.mover.opponent(), targets)
}

impl Placing for Reversi {
    #[inline]
    fn layout(&self) -> &'static Layout {
        &Layout {
            title: "Reversi",
            about: "Place a disc so that a straight line of the other player's discs lies between \
                    it and another of yours. Every such line turns to your colour. If you can't \
                    place a disc, you pass. When neither player can, whoever has more discs wins, \
                    and counts the empty cells too.",
            players: ["Black", "White"],
            piece: "disc",
            rule: "place",
            falls: false,
            passes: true,
            looks: &[],
            width: 8,
            height: 8,
            stride: 8,
            flipped: true,
            notation: Some(Notation::Othello),
            start: [1 << 28 | 1 << 35, 1 << 27 | 1 << 36],
            greatest_payoff: 64,
        }
    }

    fn state(&self, mine: u64, theirs: u64, mover: Player) -> State {
        state(mine, theirs, mover, targets)
    }

    #[inline(always)]
    fn after(&self, from: &State, cell: u8) -> State {
        /// Out of line, to keep its bulk out of the loops of search.
        #[inline(never)]
        fn baseline(from: &State, cell: u8) -> State {
            after(from, cell, targets, flips)
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.after(from, cell);
        }
        baseline(from, cell)
    }

    #[inline]
    fn judge(&self, state: &State) -> Option<i32> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return Some(avx2.judge(state));
        }
        Some(judge(state, targets))
    }

    fn play_out(&self, from: &State, games: u64, rng: &mut Rng, note: impl Note) -> Tally {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.play_out(from, games, rng, note);
        }
        play_out_by_states(self, from, games, rng, note)
    }
}

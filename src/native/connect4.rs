//! Connect Four, with cell `8 * row + column`. The spare eighth column keeps lines from wrapping.

use super::layout::Layout;
use super::placing::{Note, Placing, State, tally};
use crate::{Player, Rng, Tally};

/// Connect Four, with seven columns and six rows.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Connect4;

impl Connect4 {
    /// The game.
    pub fn new() -> Connect4 {
        Connect4
    }
}

const BOTTOM: u64 = 0x7f;
const COLUMN_A: u64 = 0x0101_0101_0101;
const ODD_ROWS: u64 = BOTTOM * 0x0001_0001_0001;
const BOARD: u64 = BOTTOM * COLUMN_A;

#[inline(always)]
fn has_line(discs: u64) -> bool {
    let fours = |step: u32| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step)
    };
    fours(1) | fours(7) | fours(8) | fours(9) != 0
}

/// One player's part of the same estimate as the rule file's.
#[inline]
fn strength(discs: u64, empty: u64, player: Player) -> i32 {
    let gaps = |step: u32| {
        let (up, down) = (discs << step & discs << (2 * step), discs >> step & discs >> (2 * step));
        up & (discs << (3 * step) | discs >> step) | down & (discs >> (3 * step) | discs << step)
    };
    let threats = empty & (gaps(1) | gaps(7) | gaps(8) | gaps(9));
    let own_rows = ODD_ROWS << (8 * player.index());
    let count = |cells: u64| cells.count_ones() as i32;
    let [one, three, five] = [0x08, 0x1c, 0x3e].map(|middle| count(discs & (middle * COLUMN_A)));
    8 * count(threats) + 20 * count(threats & own_rows) + 3 * one + 2 * three + five
}

/// Takes a random cell out of `tops`, the lowest empty cell of each column, and puts in the next.
#[inline(always)]
fn drop_at_random(tops: &mut u64, rng: &mut Rng) -> u64 {
    // Drawing again on a full column keeps the choice even, and needs no count of the open ones.
    loop {
        let disc = *tops & COLUMN_A << rng.below(7);
        if disc != 0 {
            *tops ^= disc | disc << 8;
            return disc;
        }
    }
}

impl Placing for Connect4 {
    #[inline]
    fn layout(&self) -> &'static Layout {
        &Layout {
            title: "Connect Four",
            about: "Drop a disc into a column, where it falls to the lowest empty cell. Four of \
                    your discs in a line, across, upright or diagonal, win. A full board is a draw.",
            players: ["Red", "Yellow"],
            piece: "disc",
            rule: "drop",
            falls: true,
            passes: false,
            looks: &[("board", None, "rack")],
            width: 7,
            height: 6,
            stride: 8,
            flipped: false,
            notation: None,
            start: [0, 0],
            greatest_payoff: 1,
        }
    }

    fn state(&self, mine: u64, theirs: u64, mover: Player) -> State {
        let occupied = mine | theirs;
        let open = (BOTTOM | occupied << 8) & BOARD & !occupied;
        State::new(mine, theirs, mover, open, open.count_ones() as u8)
    }

    #[inline(always)]
    fn after(&self, from: &State, cell: u8) -> State {
        let disc = 1 << cell;
        let mine = from.mine | disc;
        let above = disc << 8 & BOARD;
        let (open, moves) = (from.open ^ disc | above, from.moves - u8::from(above == 0));
        let next = State::new(from.theirs, mine, from.mover.opponent(), open, moves);
        if has_line(mine) { next.ended_with(from.mover.sign() as i8) } else { next }
    }

    #[inline]
    fn judge(&self, &State { mine, theirs, mover, .. }: &State) -> Option<i32> {
        let empty = BOARD & !(mine | theirs);
        Some(strength(mine, empty, mover) - strength(theirs, empty, mover.opponent()))
    }

    fn play_out(&self, from: &State, games: u64, rng: &mut Rng, mut note: impl Note) -> Tally {
        let occupied = from.mine | from.theirs;
        let most = u64::from((BOARD & !occupied).count_ones());
        // Until a player has four discs, there is no line to look for.
        let ahead = from.mine.count_ones().max(from.theirs.count_ones());
        let quiet = 2 * u64::from(3u32.saturating_sub(ahead));
        let (me, other) = (from.mover, from.mover.opponent());
        tally(games, rng, |rng| {
            let (mut mine, mut theirs, mut tops) = (from.mine, from.theirs, from.open);
            let mut drop = |player| {
                let disc = drop_at_random(&mut tops, rng);
                note(player, disc.trailing_zeros() as u8);
                disc
            };
            for _ in 0..quiet / 2 {
                mine |= drop(me);
                theirs |= drop(other);
            }
            let mut moves = quiet;
            while moves < most {
                mine |= drop(me);
                if has_line(mine) {
                    return (me.sign(), moves + 1);
                }
                moves += 2;
                if moves > most {
                    break;
                }
                theirs |= drop(other);
                if has_line(theirs) {
                    return (other.sign(), moves);
                }
            }
            (0, most)
        })
    }
}

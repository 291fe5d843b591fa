//! The same estimate as the rule file's.

use crate::native::placing::State;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const RIM: u64 = 0xff81_8181_8181_81ff;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

#[inline(always)]
pub(super) fn judge(state: &State, targets: impl Fn(u64, u64) -> u64) -> i32 {
    let (empty, replies) = (!(state.mine | state.theirs), targets(state.theirs, state.mine));
    strength(state.mine, state.open, empty) - strength(state.theirs, replies, empty) - 25
        + 16 * (count(empty) % 2)
}

#[inline(always)]
fn strength(discs: u64, open: u64, empty: u64) -> i32 {
    let footing = 8 * count(discs & CORNERS)
        - 5 * count(discs & diagonal(empty & CORNERS))
        - 2 * count(discs & orthogonal(empty & CORNERS))
        + count(discs & RIM)
        - 2 * count(discs & RIM & orthogonal(empty & RIM));
    let anchored = anchored(discs, east)
        | anchored(discs, west)
        | anchored(discs, |cells| cells << 8)
        | anchored(discs, |cells| cells >> 8);
    (footing * count(empty)).div_euclid(2)
        + 12 * count(open)
        + 40 * count(open & CORNERS)
        + 10 * count(anchored)
        - 10 * count(discs & (orthogonal(empty) | diagonal(empty)))
}

/// The discs that follow on from one in a corner, step by step.
#[inline(always)]
fn anchored(discs: u64, step: impl Fn(u64) -> u64) -> u64 {
    let (mut run, mut tip) = (0, discs & CORNERS);
    while tip != 0 {
        tip = step(tip) & discs;
        run |= tip;
    }
    run
}

#[inline(always)]
fn count(cells: u64) -> i32 {
    cells.count_ones() as i32
}

#[inline(always)]
fn east(cells: u64) -> u64 {
    cells << 1 & !FIRST_COLUMN
}

#[inline(always)]
fn west(cells: u64) -> u64 {
    (cells & !FIRST_COLUMN) >> 1
}

#[inline(always)]
fn orthogonal(cells: u64) -> u64 {
    east(cells) | west(cells) | cells << 8 | cells >> 8
}

#[inline(always)]
fn diagonal(cells: u64) -> u64 {
    let beside = east(cells) | west(cells);
    beside << 8 | beside >> 8
}

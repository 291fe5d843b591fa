//! Reversi with one of the four lines in each lane of a vector.

#![allow(unsafe_code, reason = "only the processor can say whether it has these instructions")]

use std::arch::x86_64::{
    __m256i as Lanes, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64 as add,
    _mm256_and_si256 as and, _mm256_andnot_si256 as not_and, _mm256_castsi256_si128,
    _mm256_cmpeq_epi64 as equal, _mm256_cmpgt_epi64 as greater, _mm256_extracti128_si256,
    _mm256_or_si256 as or, _mm256_permute4x64_epi64, _mm256_set_epi64x, _mm256_set1_epi64x,
    _mm256_shuffle_epi32, _mm256_sllv_epi64 as left, _mm256_srlv_epi64 as right, _pdep_u64,
};

use super::{INNER, RAYS, STEPS, margin};
use crate::native::placing::{Note, PASS, State, tally};
use crate::{Rng, Tally};

/// Proof that the processor has every feature that this file enables.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let vectors = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
        let bits = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (vectors && bits).then_some(Avx2(()))
    }

    #[inline(always)]
    pub fn after(self, from: &State, cell: u8) -> State {
        // SAFETY: `self` comes from `detect`.
        unsafe { after(from, cell) }
    }

    #[inline(always)]
    pub fn judge(self, state: &State) -> i32 {
        // SAFETY: `self` comes from `detect`.
        unsafe { judge(state) }
    }

    pub fn play_out(self, from: &State, games: u64, rng: &mut Rng, note: impl Note) -> Tally {
        // SAFETY: `self` comes from `detect`.
        unsafe { play_out(from, games, rng, note) }
    }
}

/// Compiles functions for the features that [`Avx2::detect`] looks for.
macro_rules! with_features {
    ($($function:item)*) => {
        $(#[inline] #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")] $function)*
    };
}

/// On each line, the other player's discs that follow one of mine without a gap.
#[derive(Clone, Copy)]
struct Runs {
    up: Lanes,
    down: Lanes,
}

with_features! {
    fn lanes(sets: [u64; 4]) -> Lanes {
        _mm256_set_epi64x(sets[3] as i64, sets[2] as i64, sets[1] as i64, sets[0] as i64)
    }

    fn splat(set: u64) -> Lanes {
        _mm256_set1_epi64x(set as i64)
    }

    fn first(sets: Lanes) -> u64 {
        _mm_cvtsi128_si64(_mm256_castsi256_si128(sets)) as u64
    }

    fn union(sets: Lanes) -> u64 {
        let half = _mm_or_si128(_mm256_castsi256_si128(sets), _mm256_extracti128_si256::<1>(sets));
        _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
    }

    fn union_in_each_lane(sets: Lanes) -> Lanes {
        let pairs = or(sets, _mm256_shuffle_epi32::<0x4e>(sets));
        or(pairs, _mm256_permute4x64_epi64::<0x4e>(pairs))
    }

    fn runs(mine: Lanes, theirs: Lanes) -> Runs {
        let (step, inner) = (lanes(STEPS), and(theirs, lanes(INNER)));
        let (twice, pairs) = (add(step, step), and(inner, left(inner, step)));
        let (mut up, mut down) = (and(inner, left(mine, step)), and(inner, right(mine, step)));
        up = or(up, and(inner, left(up, step)));
        down = or(down, and(inner, right(down, step)));
        for _ in 0..2 {
            up = or(up, and(pairs, left(up, twice)));
            down = or(down, and(right(pairs, step), right(down, twice)));
        }
        Runs { up, down }
    }

    /// The cells just past the runs, whether or not they are empty.
    fn ends(runs: Runs) -> u64 {
        union(or(left(runs.up, lanes(STEPS)), right(runs.down, lanes(STEPS))))
    }

    fn targets(mine: u64, theirs: u64) -> u64 {
        ends(runs(splat(mine), splat(theirs))) & !(mine | theirs)
    }

    /// The cells of upward rays before the first one that is not in `run`, and that one.
    fn climb(rays: Lanes, run: Lanes) -> (Lanes, Lanes) {
        let stops = not_and(run, rays);
        let before = add(stops, splat(!0));
        (and(and(rays, run), before), not_and(before, stops))
    }

    /// The cells of downward rays before the first one that is not in `run`.
    fn descend(rays: Lanes, run: Lanes) -> Lanes {
        let (mut shadow, mut step) = (not_and(run, rays), lanes(STEPS));
        for _ in 0..3 {
            shadow = or(shadow, right(shadow, step));
            step = add(step, step);
        }
        not_and(shadow, rays)
    }

    fn flips(mine: u64, theirs: u64, cell: u8) -> u64 {
        let rays = &RAYS[usize::from(cell % 64)];
        let (occupied, mine, theirs) = (splat(mine | theirs), splat(mine), splat(theirs));
        let (up, stop) = climb(lanes(rays.up), theirs);
        let up = not_and(equal(and(stop, mine), splat(0)), up);
        // The nearest stop is the highest, and no downward ray has the sign bit.
        let down = lanes(rays.down);
        let closed = greater(and(down, mine), not_and(occupied, down));
        union(or(up, and(closed, descend(down, theirs))))
    }

    fn after(from: &State, cell: u8) -> State {
        super::after(from, cell, |a, b| targets(a, b), |a, b, cell| flips(a, b, cell))
    }

    fn judge(state: &State) -> i32 {
        super::judge(state, |a, b| targets(a, b))
    }

    /// The discs stay in vectors throughout, and the runs that gave the moves give the flips too.
    fn play_out(from: &State, games: u64, rng: &mut Rng, mut note: impl Note) -> Tally {
        tally(games, rng, |rng| {
            let (mut mine, mut theirs) = (splat(from.mine), splat(from.theirs));
            let (mut mover, mut moves) = (from.mover, 0);
            loop {
                let (found, empty) = (runs(mine, theirs), !first(or(mine, theirs)));
                let open = ends(found) & empty;
                if open != 0 {
                    let disc = _pdep_u64(1 << rng.below(open.count_ones().into()), open);
                    let cell = disc.trailing_zeros() % 64;
                    let rays = &RAYS[cell as usize];
                    let (up, _) = climb(lanes(rays.up), found.down);
                    let flips = union_in_each_lane(or(up, descend(lanes(rays.down), found.up)));
                    (mine, theirs) = (or(or(mine, splat(disc)), flips), not_and(flips, theirs));
                    note(mover, cell as u8);
                } else if empty != 0 && ends(runs(theirs, mine)) & empty != 0 {
                    note(mover, PASS);
                } else {
                    return (mover.sign() * margin(first(mine), first(theirs)), moves);
                }
                (mine, theirs, mover, moves) = (theirs, mine, mover.opponent(), moves + 1);
            }
        })
    }
}

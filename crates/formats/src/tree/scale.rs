//! From the fractions of a tree to the whole numbers that search compares, and back.
//!
//! A counted payoff stands for a margin over an even split. So 0 is a draw, and the negative of a
//! counted payoff is the other player's share of the same outcome.

use std::ops::RangeInclusive;

use num_integer::Integer;
use num_traits::{CheckedMul, Signed};
use plyground_core::{MAX_PAYOFF, Payoff};

use super::number::{Exact, add, approximate, decimal_text};

#[derive(Clone, Debug)]
pub(super) struct Scale {
    /// Half of what the players share.
    even: Exact,
    unit: Unit,
    bounds: (Payoff, Payoff),
    /// Whether the tree has numbers with a decimal point.
    decimals: bool,
}

#[derive(Clone, Debug)]
enum Unit {
    /// A margin is counted in parts of this common denominator.
    Part(i128),
    /// Where parts would overflow, a margin is counted by its rank among these sizes, which rise
    /// from 0. That keeps the order of all payoffs, which is all that minimax needs.
    Rank(Vec<Exact>),
}

impl Scale {
    /// The scale for the first player's `payoffs` out of `sum`, and each of them as it is counted.
    pub fn new(payoffs: &[Exact], sum: Exact, decimals: bool) -> Option<(Scale, Vec<Payoff>)> {
        let even = sum.checked_mul(&Exact::new(1, 2))?;
        let margins = payoffs.iter().map(|&payoff| add(payoff, -even));
        let margins = margins.collect::<Option<Vec<_>>>()?;
        let (unit, counted) = in_parts(&margins).unwrap_or_else(|| by_rank(&margins));
        let bounds = (*counted.iter().min()?, *counted.iter().max()?);
        Some((Scale { even, unit, bounds, decimals }, counted))
    }

    pub fn bounds(&self) -> RangeInclusive<Payoff> {
        self.bounds.0..=self.bounds.1
    }

    fn margin(&self, payoff: Payoff) -> Exact {
        match &self.unit {
            Unit::Part(parts) => Exact::new(payoff.into(), *parts),
            Unit::Rank(sizes) => {
                let size = sizes[payoff.unsigned_abs().min(sizes.len() as u64 - 1) as usize];
                if payoff < 0 { -size } else { size }
            }
        }
    }

    pub fn number(&self, payoff: Payoff) -> f64 {
        let margin = self.margin(payoff);
        let roughly = || approximate(self.even) + approximate(margin);
        add(self.even, margin).map_or_else(roughly, approximate)
    }

    pub fn text(&self, payoff: Payoff) -> String {
        let Some(share) = add(self.even, self.margin(payoff)) else {
            return self.number(payoff).to_string();
        };
        decimal_text(share).filter(|_| self.decimals).unwrap_or_else(|| share.to_string())
    }
}

fn in_parts(margins: &[Exact]) -> Option<(Unit, Vec<Payoff>)> {
    let parts = margins.iter().try_fold(1i128, |parts, margin| {
        parts.checked_mul(margin.denom() / parts.gcd(margin.denom()))
    })?;
    let count = |margin: &Exact| {
        let count =
            Payoff::try_from(margin.numer().checked_mul(&(parts / margin.denom()))?).ok()?;
        (-MAX_PAYOFF..=MAX_PAYOFF).contains(&count).then_some(count)
    };
    Some((Unit::Part(parts), margins.iter().map(count).collect::<Option<_>>()?))
}

fn by_rank(margins: &[Exact]) -> (Unit, Vec<Payoff>) {
    let mut order: Vec<_> = margins.iter().map(Signed::abs).zip(0..).collect();
    order.sort_unstable_by(|a, b| compare(&a.0, &b.0));
    let (mut sizes, mut counted) = (vec![Exact::from_integer(0)], vec![0; margins.len()]);
    for (size, index) in order {
        if sizes.last().map(|last| last.into_raw()) != Some(size.into_raw()) {
            sizes.push(size);
        }
        let rank = sizes.len() as Payoff - 1;
        counted[index] = if margins[index].is_negative() { -rank } else { rank };
    }
    (Unit::Rank(sizes), counted)
}

/// `Ord::cmp`, which is slow for fractions, unless cross-multiplying will do.
fn compare(a: &Exact, b: &Exact) -> std::cmp::Ordering {
    match (a.numer().checked_mul(b.denom()), b.numer().checked_mul(a.denom())) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => a.cmp(b),
    }
}

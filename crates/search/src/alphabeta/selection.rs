//! What a selective pass searches less deeply, or not at all.
//!
//! Estimates have no known scale, and mean more in some games than in others. So no margin is
//! fixed: each search counts how often a lead of each size has misled it.

/// Leads are trusted with at most this many moves left.
const MOST_LEFT: usize = 6;
/// Two classes for each doubling of a lead.
const SIZES: usize = 68;
/// A class is forgotten by half at this many trials.
const MEMORY: u16 = 2048;
/// A class is trusted while at most one forecast in this many has missed.
const ODDS: u32 = 12;
/// One trusted lead in this many is put to the test all the same.
const AUDIT: u8 = 16;

/// How many moves less deeply to search a quiet move at first, when `tried` have come before it.
#[inline]
pub(super) fn reduction(left: u32, tried: u32) -> u32 {
    if left < 3 || tried < 2 {
        return 0;
    }
    // A quarter of the product of the binary logarithms, rounded.
    let eighths = |n: u32| LOG[n.min(63) as usize];
    ((eighths(left) * eighths(tried + 1) + 128) / 256).min(left - 2)
}

/// Eight times the binary logarithm, rounded down.
const LOG: [u32; 64] = {
    let (mut logs, mut n) = ([0; 64], 1);
    while n < 64 {
        logs[n] = (n as u64).pow(8).ilog2();
        n += 1;
    }
    logs
};

/// A guess at how a search will end, by the estimate before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Forecast {
    /// Whether the estimate is above the window, so some move should be too. Otherwise it is
    /// below, and no quiet move should make that up.
    pub is_ahead: bool,
    left: u8,
    size: u8,
}

impl Forecast {
    /// Whether a forecast is worth making with this many moves left.
    #[inline]
    pub fn reaches(left: u32) -> bool {
        left as usize <= MOST_LEFT
    }

    /// For an estimate that is `lead` above the alpha of a null window.
    #[inline]
    pub fn new(lead: i64, left: u32) -> Forecast {
        let gap = lead.unsigned_abs() + 2;
        let size = 2 * gap.ilog2() + (gap >> (gap.ilog2() - 1) & 1) as u32;
        Forecast { is_ahead: lead > 0, left: left as u8, size: size.min(SIZES as u32 - 1) as u8 }
    }
}

#[derive(Clone, Copy, Default)]
struct Class {
    trials: u16,
    misses: u16,
    asked: u8,
}

/// How the forecasts of one search have turned out.
#[derive(Clone)]
pub(super) struct Experience(Box<[[[Class; SIZES]; MOST_LEFT]; 2]>);

impl Experience {
    pub fn new() -> Experience {
        Experience(Box::new([[[Class::default(); SIZES]; MOST_LEFT]; 2]))
    }

    #[inline]
    fn class(&mut self, Forecast { is_ahead, left, size }: Forecast) -> &mut Class {
        &mut self.0[usize::from(is_ahead)][usize::from(left) - 1][usize::from(size)]
    }

    /// Whether to take the forecast in place of a search.
    #[inline]
    pub fn trusts(&mut self, forecast: Forecast) -> bool {
        let class = self.class(forecast);
        class.asked = class.asked.wrapping_add(1);
        (u32::from(class.misses) + 1) * ODDS <= u32::from(class.trials)
            && !class.asked.is_multiple_of(AUDIT)
    }

    #[inline]
    pub fn note(&mut self, forecast: Forecast, missed: bool) {
        let class = self.class(forecast);
        class.trials += 1;
        class.misses += u16::from(missed);
        if class.trials == MEMORY {
            (class.trials, class.misses) = (class.trials / 2, class.misses / 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_moves_are_reduced_more_but_never_to_the_horizon() {
        assert_eq!([1, 2, 7, 40].map(|tried| reduction(8, tried)), [0, 1, 2, 4]);
        assert_eq!([1, 2, 3, 4].map(|left| reduction(left, 500)), [0, 0, 1, 2]);
    }

    #[test]
    fn a_lead_is_trusted_only_where_it_has_held() {
        let (mut experience, large) = (Experience::new(), Forecast::new(900, 2));
        let others = [Forecast::new(20, 2), Forecast::new(-900, 2), Forecast::new(900, 3)];
        (0..20).for_each(|_| experience.note(large, false));
        assert_eq!((0..32).filter(|_| experience.trusts(large)).count(), 30, "two are audited");
        assert!(others.iter().all(|&other| !experience.trusts(other)));
        experience.note(large, true);
        assert!(!experience.trusts(large));
    }
}

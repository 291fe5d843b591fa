//! A player's clock, and the wait for a move that tells lateness from a stall.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plyground_formats::record::Ending;
use plyground_search::Limits;

use super::link::Link;
use super::{NoMove, OutsideSettings};

/// The defaults of [`OutsideSettings::timeout`].
const AFTER_THE_TIME: Duration = Duration::from_secs(5);
const SILENCE: Duration = Duration::from_secs(60);
/// Without a limit on time, an engine that keeps talking may take this many timeouts.
const TALKATIVE: u32 = 10;

/// The limits of one player through one game.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    first: Limits,
    /// The limits of the next move.
    pub limits: Limits,
    /// What the clock was overdrawn by. It is carried over, so the margin isn't free time each move.
    debt: Duration,
}

impl Timer {
    pub fn new(limits: Limits) -> Timer {
        Timer { first: limits, limits, debt: Duration::ZERO }
    }

    pub fn reset(&mut self) {
        *self = Timer::new(self.first);
    }

    /// The most that the next move may take, if there is a limit on time.
    pub fn allowed(&self, margin: Duration) -> Option<Duration> {
        let on_clock = |left: Duration| left.saturating_add(margin).saturating_sub(self.debt);
        let by_clock = self.limits.clock.map(|clock| on_clock(clock.remaining));
        self.limits.time.map(|time| time.saturating_add(margin)).into_iter().chain(by_clock).min()
    }

    /// Says how a move that took `spent` was late, if it was.
    pub fn lateness(&self, spent: Duration, margin: Duration) -> Option<String> {
        let allowed = self.allowed(margin).filter(|&allowed| spent > allowed)?;
        let [spent, had, margin] =
            [spent, allowed.saturating_sub(margin), margin].map(|time| time.as_millis());
        Some(format!("lost on time: it took {spent} ms, with {had} ms and a margin of {margin} ms"))
    }

    pub fn charge(&mut self, spent: Duration) {
        if let Some((clock, first)) = self.limits.clock.zip(self.first.clock) {
            let owed = spent.saturating_add(self.debt);
            self.debt = owed.saturating_sub(clock.remaining);
            self.limits.clock = Some(clock.after_move(owed, first));
        }
    }
}

/// The wait for one move. It goes on after the time is up, to see whether a move comes at all.
pub(super) struct Wait<'a> {
    pub timer: Timer,
    pub settings: &'a OutsideSettings,
    /// What to tell an engine whose time is up.
    pub reminder: Option<&'static str>,
}

impl Wait<'_> {
    pub fn line(&mut self, link: &mut Link, stop: &AtomicBool) -> Result<String, NoMove> {
        let OutsideSettings { margin, timeout, .. } = *self.settings;
        let limit = match self.timer.allowed(margin) {
            Some(allowed) => {
                if let Some(line) = link.line_within(allowed, stop)? {
                    return Ok(line);
                }
                self.reminder.take().inspect(|reminder| link.tell(reminder));
                allowed.saturating_add(timeout.unwrap_or(AFTER_THE_TIME))
            }
            None => {
                let silence = timeout.unwrap_or(SILENCE);
                link.spent().saturating_add(silence).min(silence.saturating_mul(TALKATIVE))
            }
        };
        link.line_within(limit, stop)?.ok_or_else(|| link.stalled("timeout"))
    }

    /// The time that the answer took, unless that was too long.
    pub fn end(self, link: &Link) -> Result<Duration, NoMove> {
        match self.timer.lateness(link.spent(), self.settings.margin) {
            Some(how) => Err(link.lost(Ending::Time, &how)),
            None => Ok(link.spent()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use plyground_search::Clock;

    #[test]
    fn the_margin_of_a_clock_is_given_once() {
        let ms = Duration::from_millis;
        let mut limits = Limits::default();
        assert_eq!(Timer::new(limits).lateness(Duration::MAX, ms(0)), None);
        limits.clock = Some(Clock::new(ms(100)));
        let mut timer = Timer::new(limits);
        for allowed in [300, 210, 120, 30] {
            assert_eq!(timer.allowed(ms(200)), Some(ms(allowed)));
            assert_eq!(timer.lateness(ms(90), ms(200)).is_some(), allowed < 90);
            timer.charge(ms(90));
        }
        timer.reset();
        timer.limits.time = Some(ms(50));
        assert_eq!(timer.allowed(ms(200)), Some(ms(250)));
    }
}

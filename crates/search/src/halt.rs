//! Telling a search to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use plyground_core::Faulted;

/// Why a search was cut short.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Halted {
    Limit,
    Fault(Faulted),
}

impl From<Faulted> for Halted {
    fn from(proof: Faulted) -> Halted {
        Halted::Fault(proof)
    }
}

/// The result of any part of a search.
pub(crate) type Going<T> = Result<T, Halted>;

/// The signal to stop. It is cheap enough to read before every call of the rules, so a search is
/// late by one call at most, however slow its nodes are.
#[derive(Clone, Copy)]
pub(crate) struct Halt<'a> {
    stop: &'a AtomicBool,
    ended: &'a AtomicBool,
    deadline: Option<Instant>,
    /// Whether no thread is watching the deadline.
    unwatched: bool,
}

impl Halt<'_> {
    /// Runs `work` with a signal that is due when `stop` is set or the deadline passes.
    pub fn within<T>(
        stop: &AtomicBool,
        deadline: Option<Instant>,
        work: impl FnOnce(Halt<'_>) -> T,
    ) -> T {
        let ended = &AtomicBool::new(deadline.is_some_and(|deadline| deadline <= Instant::now()));
        let halt = Halt { stop, ended, deadline, unwatched: false };
        let Some(deadline) = deadline else { return work(halt) };
        thread::scope(|scope| {
            // Dropping the sender wakes the watcher, even if `work` panics.
            let (_working, done) = mpsc::channel::<()>();
            let watcher = thread::Builder::new().spawn_scoped(scope, move || {
                let _ = done.recv_timeout(deadline.saturating_duration_since(Instant::now()));
                ended.store(true, Relaxed);
            });
            work(Halt { unwatched: watcher.is_err(), ..halt })
        })
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.stop.load(Relaxed) || self.ended.load(Relaxed) || self.unwatched && self.is_overdue()
    }

    fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= Instant::now())
    }

    /// Reads the clock. While every core is busy, the watcher may wake many milliseconds late.
    #[cold]
    pub fn glance(&self) {
        if self.is_overdue() {
            self.end();
        }
    }

    #[inline]
    pub fn check(&self) -> Going<()> {
        if self.is_due() { Err(Halted::Limit) } else { Ok(()) }
    }

    /// Stops every thread that shares this signal.
    pub fn end(&self) {
        self.ended.store(true, Relaxed);
    }
}

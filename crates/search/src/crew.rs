//! Sharing work among threads.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use plyground_core::Fault;

use crate::halt::Halt;

pub(crate) const MOST_THREADS: usize = 256;

/// Runs `lead` on this thread, and `work` on a new thread for each job. The lead's result is first.
pub(crate) fn gather<J: Send, T: Send>(
    lead: impl FnOnce() -> T,
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> T + Sync,
) -> Vec<T> {
    thread::scope(|scope| {
        // A thread that the system refuses is done without.
        let start = |job| thread::Builder::new().spawn_scoped(scope, || work(job)).ok();
        let others: Vec<_> = jobs.filter_map(start).collect();
        let join = |other: thread::ScopedJoinHandle<'_, _>| {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        [lead()].into_iter().chain(others.into_iter().map(join)).collect()
    })
}

/// [`gather`] for work that has no result. A fault in one thread stops all.
pub(crate) fn run<J: Send>(
    halt: Halt<'_>,
    lead: impl FnOnce() -> Result<(), Fault>,
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> Result<(), Fault> + Sync,
) -> Result<(), Fault> {
    let watched = |result: Result<(), Fault>| result.inspect_err(|_| halt.end());
    let jobs = jobs.take_while(|_| !halt.is_due());
    gather(|| watched(lead()), jobs, |job| watched(work(job))).into_iter().collect()
}

/// How many threads can run at once.
pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Part number `index` of `all`, when it is cut into `parts` that differ by one at most.
pub(crate) fn share(all: u64, index: u64, parts: u64) -> u64 {
    all / parts + u64::from(index < all % parts)
}

/// A panic in another thread comes out when that thread is joined, so it is ignored here.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Numbered jobs on several threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::ArenaError;

/// How often the calling thread looks at the stop flag and the deadline.
const GLANCE: Duration = Duration::from_millis(2);
/// As much as a main thread has, and more: searches recurse.
pub const STACK: usize = 16 << 20;

/// Does the job with a number, on one thread, and may keep state from job to job. It gives `None`
/// if it gave up because the flag was set.
pub type Worker<'w, T> = Box<dyn FnMut(u64, &AtomicBool) -> Option<T> + Send + 'w>;

/// The numbers of the jobs to do, in order.
pub type Jobs<'a> = &'a mut (dyn Iterator<Item = u64> + Send);

/// Hears of each result with its job, and `None` every so often without one. It may end the run.
pub type Listener<'a, T> = &'a mut dyn FnMut(Option<(u64, T)>) -> ControlFlow<()>;

/// How jobs are run.
#[derive(Clone, Copy, Debug)]
pub struct Pool<'a> {
    /// How many run at once.
    pub threads: usize,
    /// Ends the run when it is set. It is never written.
    pub stop: &'a AtomicBool,
    /// Ends the run when it comes.
    pub deadline: Option<Instant>,
}

impl Pool<'_> {
    /// Hands out `jobs` in order, to a worker that each thread makes for itself.
    ///
    /// `done` listens on the calling thread. Once it ends the run, jobs in progress are told to give
    /// up, and it still hears of those that finish. The only error is that a thread can't be started.
    pub fn watch<'w, T: Send>(
        self,
        jobs: Jobs<'_>,
        worker: &(dyn Fn() -> Worker<'w, T> + Sync),
        done: Listener<'_, T>,
    ) -> Result<(), ArenaError> {
        let (jobs, halt) = (&Mutex::new(jobs), &AtomicBool::new(self.is_over()));
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        thread::scope(|scope| {
            let _guard = HaltOnPanic(halt);
            // Without room to queue up, a result is with `done` before its worker goes on.
            let (sender, results) = mpsc::sync_channel(0);
            for _ in 0..self.threads.max(1) {
                let sender = sender.clone();
                let work = move || {
                    let (_guard, mut own) = (HaltOnPanic(halt), None);
                    while !halt.load(Relaxed)
                        && let Some(job) = next()
                        && let Some(result) = own.get_or_insert_with(worker)(job, halt)
                        && sender.send((job, result)).is_ok()
                    {}
                };
                let started = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
                started.map_err(|error| {
                    halt.store(true, Relaxed);
                    format!("can't run {} threads at once: {error}", self.threads)
                })?;
            }
            drop(sender);
            loop {
                let news = match results.recv_timeout(GLANCE) {
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    news => news.ok(),
                };
                if done(news).is_break() || self.is_over() {
                    halt.store(true, Relaxed);
                }
            }
        })
    }

    fn is_over(&self) -> bool {
        self.stop.load(Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Keeps the other threads from playing on for hours before a panic is reported.
struct HaltOnPanic<'a>(&'a AtomicBool);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}

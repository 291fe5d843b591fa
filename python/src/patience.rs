//! Long work, without the GIL and open to Ctrl-C.
//!
//! Python handles signals only on its main thread, between its own steps. So the work gets a thread of
//! its own, and the caller's waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use plyground::cli::embed::STACK;
use pyo3::prelude::*;

const GLANCE: Duration = Duration::from_millis(20);
/// How long work has to stop. Slow rules or a slow function of the user's are then left to end alone.
const GRACE: Duration = Duration::from_secs(1);

/// Does `work`, and sets its flag if a signal handler raises, or if `should_stop` says so.
pub fn await_work<T: Send + 'static>(
    py: Python<'_>,
    should_stop: impl Fn() -> PyResult<bool>,
    work: impl FnOnce(&Arc<AtomicBool>) -> T + Send + 'static,
) -> PyResult<T> {
    let (stop, (sender, mut receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let flag = stop.clone();
    let thread =
        thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(work(&flag))))?;
    let mut wait = |time| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time))
    };
    loop {
        match wait(GLANCE) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(thread.join().expect_err("only a panic leaves no result"));
            }
        }
        match py.check_signals().and_then(|()| should_stop()) {
            Ok(wanted) => drop(stop.fetch_or(wanted, Relaxed)),
            Err(error) => {
                stop.store(true, Relaxed);
                let _given_up = wait(GRACE);
                return Err(error);
            }
        }
    }
}

/// Does work that can't be stopped, but needn't be waited for either.
pub fn await_brief<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    await_work(py, || Ok(false), |_| work())
}

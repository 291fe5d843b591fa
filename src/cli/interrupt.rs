//! Ctrl-C. Commands watch [`STOP`]; one that can't, because it waits for input or for slow rules,
//! is ended for it with the last report that it left here.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use super::output::Output;
use super::report::{Failure, Report, Status};

/// Set by Ctrl-C.
pub static STOP: AtomicBool = AtomicBool::new(false);

static SO_FAR: Mutex<Option<Report>> = Mutex::new(None);

/// How long a command has to stop by itself.
const GRACE: Duration = Duration::from_millis(50);
/// How long the last report may take after that, if its reader has stalled.
const LAST_WORD: Duration = Duration::from_millis(500);

pub fn stopped() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// Leaves the best result so far.
pub fn so_far(report: Report) {
    *SO_FAR.lock().unwrap_or_else(PoisonError::into_inner) = Some(report);
}

/// A finished report, marked if Ctrl-C cut its work short.
pub fn marked(report: Report) -> Report {
    if stopped() { report.interrupted() } else { report }
}

pub fn watch(output: Output) {
    // Without a handler, Ctrl-C still ends the program, only without a report.
    let _ = ctrlc::set_handler(move || {
        STOP.store(true, Ordering::Relaxed);
        thread::sleep(GRACE);
        thread::spawn(|| {
            thread::sleep(LAST_WORD);
            process::exit(Status::Interrupted as i32)
        });
        let report = SO_FAR.lock().unwrap_or_else(PoisonError::into_inner).take();
        output.finish(report.map_or_else(|| Failure::interrupted().into(), Report::interrupted))
    });
}

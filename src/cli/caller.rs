//! Who runs a command: a person at a terminal, or a program that has us as a library.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cluster::{Order, Team, Workers};
use super::interrupt;
use super::output::Output;
use super::report::Report;

#[derive(Clone, Copy)]
pub enum Caller<'a> {
    Terminal(Output),
    Program {
        stop: &'a AtomicBool,
        note: &'a (dyn Fn(&str) + Sync),
        workers: Option<&'a dyn Workers>,
    },
}

impl<'a> Caller<'a> {
    pub fn stop(self) -> &'a AtomicBool {
        match self {
            Caller::Terminal(_) => &interrupt::STOP,
            Caller::Program { stop, .. } => stop,
        }
    }

    pub fn stopped(self) -> bool {
        self.stop().load(Relaxed)
    }

    pub fn is_program(self) -> bool {
        matches!(self, Caller::Program { .. })
    }

    /// A remark that is no part of the result.
    pub fn note(self, text: &str) {
        match self {
            Caller::Terminal(output) => output.note(&format!("note: {text}")),
            Caller::Program { note, .. } => note(text),
        }
    }

    /// A row of progress, which a program has no use for.
    pub fn row(self, text: impl FnOnce() -> String) {
        if let Caller::Terminal(output) = self {
            output.note(&text());
        }
    }

    /// Leaves the best result so far, for Ctrl-C.
    pub fn so_far(self, report: impl FnOnce() -> Report) {
        if !self.is_program() {
            interrupt::so_far(report());
        }
    }

    /// A finished report, marked if its work was cut short.
    pub fn marked(self, report: Report) -> Report {
        if self.stopped() { report.interrupted() } else { report }
    }

    /// The caller's workers, if it has any, with what they are to do. At most `jobs` work at once.
    pub fn team(self, order: impl FnOnce() -> Order, jobs: Option<u16>) -> Option<Team<'a>> {
        let Caller::Program { workers, .. } = self else { return None };
        Some(Team { workers: workers?, order: order(), jobs: jobs.map(usize::from) })
    }

    pub fn has_workers(self) -> bool {
        matches!(self, Caller::Program { workers: Some(_), .. })
    }
}

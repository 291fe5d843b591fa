//! The two back ends, behind one way of calling them.

mod emit;
pub mod interpret;
mod native;

use plyground_core::{Context, History, Mark};

use crate::flow::{Host, Site};

pub use native::{Features, Native};

/// A call of the rules met the fault at this site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed(pub Site);

/// The inputs of an entry.
pub struct Call<'a> {
    /// A whole state, which is only read.
    pub source: &'a [u64],
    /// As much room as that entry writes.
    pub target: &'a mut [u64],
    pub argument: u64,
    pub host: Services<'a>,
}

/// What the rules can reach of the caller's context.
pub struct Services<'a> {
    budget: u64,
    history: Option<(&'a mut History, Mark)>,
}

impl<'a> Services<'a> {
    #[inline]
    pub fn of(cx: &'a mut Context) -> Services<'a> {
        let (budget, mark) = (cx.step_budget(), cx.history().mark());
        Services { budget, history: Some((cx.history_mut(), mark)) }
    }

    /// For an entry that needs no context: the history is empty.
    #[inline]
    pub fn none() -> Services<'a> {
        Services { budget: plyground_core::limits::STEPS_PER_CALL, history: None }
    }

    #[inline]
    fn serve(&mut self, service: Host, key: u64) -> u64 {
        let Some((history, mark)) = &mut self.history else { return 0 };
        match service {
            Host::Count => history.count(key) as u64,
            Host::ReturnsTo => history.returns_to(key).into(),
            Host::Push => {
                history.push(Some(key), None);
                history.count(key) as u64
            }
            Host::Rewind => {
                history.rewind(*mark);
                0
            }
        }
    }
}

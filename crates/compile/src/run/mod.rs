//! The two back ends, behind one way of calling them.

pub mod codegen;
pub mod emit;
pub mod interpret;
mod native;

use plyground_core::{Context, History, Mark, limits};

use crate::flow::{Host, Site};

pub use native::{Features, Machine, Native};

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
    /// Without a context, the history is empty.
    #[inline(always)]
    pub fn of(cx: Option<&'a mut Context>) -> Services<'a> {
        let Some(cx) = cx else {
            return Services { budget: limits::STEPS_PER_CALL, history: None };
        };
        let (budget, mark) = (cx.step_budget(), cx.history().mark());
        Services { budget, history: Some((cx.history_mut(), mark)) }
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

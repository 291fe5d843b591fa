//! Is a game any good? Random and skilled games, a ladder of efforts and a proof, as a report.
//!
//! A [`Plan`] turns a stage and a number into a [`Job`], a [`Subject`] plays that and gives a
//! [`Played`], and a [`Playtest`] adds those up in any order. [`run`] does all of it within a
//! [`Budget`].

mod fit;
mod plan;
mod played;
mod report;
mod results;
mod sample;
mod schedule;
mod skill;
mod subject;
mod sweep;
mod watch;

pub use plan::{Effort, Job, Plan, Stage};
pub use played::{End, Opening, Played, Proof, Watched};
pub use report::is_report;
pub use results::{Playtest, Reach, Step};
pub use sample::{Sample, Tally};
pub use schedule::{Budget, Hunt, Request, run};
pub use subject::{Subject, Tested};
pub use sweep::Sweep;

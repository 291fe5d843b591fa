//! `gtp`.

use clap::Args;

use super::args::Global;
use super::output::Output;
use super::report::{Failure, Report};

#[derive(Args)]
pub struct GtpArgs {}

pub fn run(_: &GtpArgs, _: &Global, _: Output) -> Result<Report, Failure> {
    Err(Failure::new("this version has no `gtp`"))
}

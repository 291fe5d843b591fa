//! `build`.

use clap::Args;

use super::args::Global;
use super::output::Output;
use super::report::{Failure, Report};

#[derive(Args)]
pub struct BuildArgs {}

pub fn run(_: &BuildArgs, _: &Global, _: Output) -> Result<Report, Failure> {
    Err(Failure::new("this version has no `build`"))
}

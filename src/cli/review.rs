//! `analyze --review`.

use std::collections::BTreeMap;

use plyground::{Game, Remark, Settings};

use super::Session;
use super::report::{Failure, Report};
use super::start::Start;

pub fn run<G: Game>(
    _: Start<'_, G>,
    _: Settings,
    _: bool,
    _: &Session,
) -> Result<(Report, BTreeMap<usize, Remark>), Failure> {
    Err(Failure::new("this version has no `--review`"))
}

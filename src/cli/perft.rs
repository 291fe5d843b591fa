//! `perft`.

use std::time::Instant;

use plyground::{Game, limits, perft};
use serde_json::json;

use super::Session;
use super::args::PerftArgs;
use super::report::{Failure, Report, grouped};
use super::start::Start;

pub fn run<G: Game>(
    start: Start<'_, G>,
    args: &PerftArgs,
    session: &Session,
) -> Result<Report, Failure> {
    let depth = args.depth;
    if depth > limits::MOVES_PER_GAME {
        let limit = grouped(limits::MOVES_PER_GAME as u64);
        return Err(Failure::new(format!(
            "depth {depth} is past the limit of {limit} moves in one game"
        )));
    }
    let began = Instant::now();
    let leaves = perft(&start.line, depth, session.caller.stop())?;
    let (leaves, seconds) =
        (leaves.ok_or_else(Failure::interrupted)?, began.elapsed().as_secs_f64());
    let json = json!({ "depth": depth, "leaves": leaves, "seconds": seconds });
    Ok(Report::new(json, format!("{leaves} leaves at depth {depth}, in {seconds:.3} s")))
}

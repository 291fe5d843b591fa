//! `bench`.

use std::time::{Duration, Instant};

use plyground::{Buffers, Fault, Game, Line, Rng, Tally, limits};
use serde_json::json;

use super::Session;
use super::args::BenchArgs;
use super::report::{Failure, Report, counted, grouped};
use super::start::Start;

/// Batches grow until one takes this long, so that reading the clock costs nothing.
const BATCH_TIME: Duration = Duration::from_millis(3);
/// Or this many moves, in a run that must repeat: the games depend on the sizes of the batches.
const BATCH_MOVES: u64 = 30_000;

pub fn run<G: Game>(
    start: Start<'_, G>,
    args: &BenchArgs,
    session: &Session,
) -> Result<Report, Failure> {
    let (mut line, caller) = (start.line, session.caller);
    let default_time = if args.games.is_some() { Duration::MAX } else { Duration::from_secs(1) };
    let (time, games) = (args.seconds.unwrap_or(default_time), args.games.unwrap_or(u64::MAX));
    let players = line.game().info().players;
    let report = |tally: &Tally, taken| report(&players, tally, taken, session.compile_time);
    let (tally, taken) =
        play_batches(&mut line, (games, time), &mut session.global.rng(), |tally, taken| {
            caller.so_far(|| report(tally, taken));
            !caller.stopped()
        })?;
    Ok(caller.marked(report(&tally, taken)))
}

/// Plays up to `games` random games within `time`, and shows `watch` the results so far. It says
/// whether to go on.
fn play_batches<G: Game>(
    line: &mut Line<'_, G>,
    (games, time): (u64, Duration),
    rng: &mut Rng,
    mut watch: impl FnMut(&Tally, Duration) -> bool,
) -> Result<(Tally, Duration), Fault> {
    let (mut tally, mut buffers, mut batch) = (Tally::default(), Buffers::new(line.game()), 1);
    let (began, mut before) = (Instant::now(), Duration::ZERO);
    loop {
        let size = u64::min(batch, games - tally.games());
        let more = line.ask(|game, state, cx| game.playouts(state, size, rng, &mut buffers, cx))?;
        tally += more;
        let taken = began.elapsed();
        if tally.games() >= games || taken >= time || !watch(&tally, taken) {
            return Ok((tally, taken));
        }
        let untimed = time == Duration::MAX;
        let small =
            if untimed { more.moves.max(size) < BATCH_MOVES } else { taken - before < BATCH_TIME };
        if small {
            batch = batch.saturating_mul(2);
        }
        before = taken;
    }
}

fn report(players: &[String; 2], tally: &Tally, taken: Duration, compile_time: Duration) -> Report {
    let (games, seconds) = (tally.games(), taken.as_secs_f64().max(1e-9));
    let per_game = |count: u64| count as f64 / games as f64;
    let (rate, compile_ms) = (games as f64 / seconds, compile_time.as_secs_f64() * 1e3);
    let json = json!({
        "playouts_per_s": rate,
        "mean_plies": per_game(tally.moves),
        "first_wins": per_game(tally.first_wins),
        "second_wins": per_game(tally.second_wins),
        "draws": per_game(tally.draws),
        "unfinished": per_game(tally.unfinished),
        "compile_ms": compile_ms,
        "playouts": games,
        "seconds": seconds,
    });
    let share = |count| format!("{:.1}%", 100.0 * per_game(count));
    let rate = if rate < 100.0 { format!("{rate:.2}") } else { grouped(rate as u64) };
    let [first, second] = players;
    let mut lines = vec![
        format!("{rate} playouts a second ({} in {seconds:.2} s)", counted(games, "game")),
        format!("{:.2} moves a game", per_game(tally.moves)),
        format!(
            "{first} wins {}, {second} wins {}, draws {}",
            share(tally.first_wins),
            share(tally.second_wins),
            share(tally.draws),
        ),
    ];
    if tally.unfinished > 0 {
        let limit = grouped(limits::MOVES_PER_GAME as u64);
        lines.push(format!("{} unfinished at the limit of {limit} moves", share(tally.unfinished)));
    }
    lines.push(format!("Compiled in {compile_ms:.1} ms"));
    Report::new(json, lines.join("\n"))
}

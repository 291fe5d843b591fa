//! `check`: the mistakes that the compiler finds, and then the faults that random games meet.

use std::time::{Duration, Instant};

use clap::Args;
use plyground::{
    Checked, Context, Fault, Game, Line, MoveError, Problems, Rng, Severity, Tally, limits,
};
use serde_json::json;

use super::args::GameArg;
use super::report::{Failure, Report, counted, grouped, placed, problems_json};
use super::{Session, bench, interrupt};

/// Games in which every legal move is listed with its text, and the most moves to list in all.
const CAREFUL: (u64, usize) = (40, 300_000);
/// Plain playouts after those, for rarer faults, and the most moves to play in all.
const QUICK: (u64, u64) = (2000, 300_000);
/// The most time for each sort. Only very slow rules get here before the counts above.
const TIME: Duration = Duration::from_secs(3);

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub game: GameArg,
}

pub fn run<G: Game>(game: &G, _: &CheckArgs, session: &Session) -> Report {
    let mut rng = Rng::new(session.global.seed.unwrap_or(0));
    let tally = match try_out(game, &mut rng) {
        Ok(tally) => tally,
        Err(fault) => return failed(fault.into(), &session.warnings),
    };
    if interrupt::stopped() {
        return Failure::interrupted().into();
    }
    let mut warnings = problems_json(&session.warnings, Severity::Warning);
    let mut message = warnings_text(&session.warnings);
    let games = counted(tally.games(), "random game");
    let warning = if tally.unfinished > 0 {
        let (count, limit) = (grouped(tally.unfinished), grouped(limits::MOVES_PER_GAME as u64));
        Some(format!("{count} of {games} stayed unfinished at the limit of {limit} moves"))
    } else if tally.games() == 0 {
        Some(format!("the rules are so slow that no random game ended in {} s", TIME.as_secs()))
    } else {
        (tally.moves == 0).then(|| "the game is over before its first move".into())
    };
    if let Some(warning) = warning {
        message += &format!("warning: {warning}\n");
        warnings.push(placed(None, &warning));
    }
    let mut text = format!("{}: no problems in the rules or in {games}", game.info().title);
    if !warnings.is_empty() {
        text += &format!("; {}", counted(warnings.len() as u64, "warning"));
    }
    let json =
        json!({ "ok": true, "problems": [], "warnings": warnings, "playouts": tally.games() });
    Report { message, ..Report::new(json, text + ".") }
}

/// The report of a check that found problems.
pub fn failed(mut failure: Failure, warnings: &Problems) -> Report {
    if failure.problems.is_empty() {
        failure.problems.push(placed(None, failure.cause()));
    }
    let listed = [problems_json(warnings, Severity::Warning), failure.warnings.clone()].concat();
    let mut report = Report::from(failure);
    report.json["ok"] = false.into();
    report.json["warnings"] = listed.into();
    report.message.insert_str(0, &warnings_text(warnings));
    report
}

fn warnings_text(warnings: &Problems) -> String {
    if warnings.is_empty() { String::new() } else { format!("{warnings}\n\n") }
}

fn try_out<G: Game>(game: &G, rng: &mut Rng) -> Result<Tally, Fault> {
    let began = Instant::now();
    let mut tally = play_carefully(game, rng, began + TIME)?;
    // A playout can't be stopped halfway, so rules that have used up their time get none.
    if began.elapsed() >= TIME && tally.games() == 0 {
        return Ok(tally);
    }
    let go_on = |tally: &Tally, taken| tally.moves < QUICK.1 && taken < TIME;
    tally += bench::play_batches(&mut Line::new(game), QUICK.0, rng, go_on)?.0;
    Ok(tally)
}

/// Plays as a person's game would go, so that texts and hints are computed too.
fn play_carefully<G: Game>(game: &G, rng: &mut Rng, deadline: Instant) -> Result<Tally, Fault> {
    let (mut listed, mut tally) = (0, Tally::default());
    for _ in 0..CAREFUL.0 {
        let mut line = Line::new(game);
        while line.payoff()?.is_none() && !line.at_move_limit() {
            if listed > CAREFUL.1 || Instant::now() >= deadline || interrupt::stopped() {
                return Ok(tally);
            }
            let moves = line.legal_moves()?;
            listed += moves.len();
            let Some(chosen) = moves.get(rng.below(moves.len() as u64) as usize) else { break };
            let firsts = moves.iter().map(|legal| legal.actions[0]);
            line.ask(|game, state, cx| ask_hints(game, state, firsts, cx))?;
            match line.play(&chosen.actions) {
                Ok(()) => {}
                Err(MoveError::Fault(fault)) => return Err(fault),
                Err(_) => {
                    let message = format!("the legal move `{}` can't be played", chosen.text);
                    return Err(line.trace(Fault::new(message)));
                }
            }
        }
        tally.record(line.payoff()?, line.moves().len() as u64);
    }
    Ok(tally)
}

fn ask_hints<G: Game>(
    game: &G,
    state: &G::State,
    actions: impl Iterator<Item = G::Action>,
    cx: &mut Context,
) -> Checked<()> {
    game.estimate(state, cx)?;
    for action in actions {
        game.priority(state, action, cx)?;
        game.noisy(state, action, cx)?;
    }
    Ok(())
}

//! `compare`: several players search the same positions of one game.

mod results;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use plyground::{
    Analysis, Engine, Evaluator, Game, Hints, Limits, Line, MoveError, Player, Rng, Settings,
};

use super::args::StartArgs;
use super::player::{self, Contestant};
use super::report::{Failure, Report, Status, grouped};
use super::start::Start;
use super::{Session, interrupt, output};
use results::{Effort, Finding, Results, Row};

/// How many positions are compared if no game is given.
const POSITIONS: usize = 10;

#[derive(Args)]
#[command(mut_arg("moves", |moves| moves.help("The game to follow [default: the first PLAYER's]")))]
pub struct CompareArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// Two or more methods, with their limits: minimax:depth=6 alphabeta:depth=6
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// How many positions to search [default: all those of --moves, or else 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Search only where this side is to move
    #[arg(long, value_enum, ignore_case = true)]
    side: Option<Side>,
    /// Begin after this many moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// Also plot nodes and time in this file
    #[arg(short, long, value_name = "FILE.svg")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    First,
    Second,
}

pub fn run<G: Game>(game: &G, args: &CompareArgs, session: &Session) -> Result<Report, Failure> {
    let mut rng = session.global.rng();
    let players = read_players(args, session, &mut rng)?;
    args.output.as_deref().map(output::expect_svg).transpose()?;
    let mut line = Start::new(game, &args.start, session)?.line;
    let given = line.moves().to_vec();
    while line.undo().is_some() {}
    let most = args.positions.map(|most| most as usize).or(given.is_empty().then_some(POSITIONS));

    // What the evaluator learns of the game is learnt once, and off the clock.
    let mut judge = Hints::new(game);
    judge.prepare(game, &|| !interrupt::stopped());
    let mut results = Results::new(game.info(), &args.players);
    while line.payoff()?.is_none() && !line.at_move_limit() && !interrupt::stopped() {
        let (played, mover) = (line.moves().len(), game.to_move(line.state()));
        let mut choice = given.get(played).cloned();
        line.check_texts()?;
        if played >= args.skip && args.side.is_none_or(|side| Player::BOTH[side as usize] == mover)
        {
            let mut findings = Vec::new();
            for settings in &players {
                let analysis = search(&line, &judge, settings, &mut rng)?;
                findings.push(finding(game, &analysis));
                choice = choice.or(analysis.best);
            }
            if interrupt::stopped() {
                break;
            }
            let after = line.moves().last().map(|last| last.text.clone());
            results.add(Row { played, after, mover, findings });
            session.output.progress(|| results.progress());
            // A report costs as much as the table is long.
            if results.len() < 500 || results.len().is_multiple_of(100) {
                interrupt::so_far(results.report());
            }
        }
        if most.map_or(played == given.len(), |most| results.len() == most) {
            break;
        }
        if choice.is_none() {
            choice = search(&line, &judge, &players[0], &mut rng)?.best;
        }
        let Some(choice) = choice else { break };
        line.play(&choice.actions).map_err(|error| match error {
            MoveError::Fault(fault) => fault.into(),
            other => Failure::new(other),
        })?;
    }
    finish(&results, args, line.moves().len())
}

fn read_players(
    args: &CompareArgs,
    session: &Session,
    rng: &mut Rng,
) -> Result<Vec<Settings>, Failure> {
    if args.players.len() < 2 {
        let message =
            "`compare` needs two or more players, such as: minimax:depth=4 alphabeta:depth=4";
        return Err(Failure::new(message).with_status(Status::Usage));
    }
    let read = |text: &String| match player::read(&format!("`{text}`"), text, session.global, rng)?
    {
        Contestant::Human => Err(Failure::new("`human` can't be compared; try `auto`")),
        Contestant::Computer(mut settings) => {
            // Threads would make the count of nodes differ from run to run.
            if settings.limits.time.is_none() && settings.limits != Limits::default() {
                settings.threads.get_or_insert(1);
            }
            Ok(settings)
        }
    };
    args.players.iter().map(read).collect()
}

/// Each search has a new engine, so that none gains from the positions before.
fn search<G: Game>(
    line: &Line<'_, G>,
    judge: &Hints<G>,
    settings: &Settings,
    rng: &mut Rng,
) -> Result<Analysis<G::Action>, Failure> {
    let mut settings = settings.clone();
    settings.seed = rng.word();
    let judge = judge.fork().unwrap_or_else(|| Hints::new(line.game()));
    Ok(Engine::with_evaluator(line.game(), settings, judge).search(
        line,
        &interrupt::STOP,
        |_| {},
    )?)
}

fn finding<G: Game>(game: &G, analysis: &Analysis<G::Action>) -> Finding {
    let Analysis { nodes, playouts, seconds, depth, value, proven, .. } = *analysis;
    Finding {
        effort: Effort { nodes, playouts, seconds },
        best: analysis.best.as_ref().map(|best| best.text.clone()).unwrap_or_default(),
        value: value.number(game),
        value_kind: value.kind(),
        proven,
        depth,
    }
}

fn finish(results: &Results, args: &CompareArgs, played: usize) -> Result<Report, Failure> {
    match (results.len(), &args.output) {
        (0, _) if interrupt::stopped() => return Err(Failure::interrupted()),
        (0, _) => {
            let played = grouped(played as u64);
            return Err(Failure::new(format!(
                "there is no position to search: the game stops after move {played}, and none so \
                 far has a legal move and suits --skip and --side"
            )));
        }
        (_, Some(path)) => output::save(path, results.chart().svg())?,
        (_, None) => {}
    }
    Ok(interrupt::marked(results.report()))
}

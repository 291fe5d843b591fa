//! `compare`: several players search the same positions of one game.

mod results;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use plyground::{
    Analysis, Engine, Evaluator, Game, Hints, Limits, Line, Method, Move, MoveError, Player, Rng,
    Settings,
};
use plyground_protocol::client::{Choice, OutsideEngine, Question};

use super::analyze::claim_number;
use super::args::StartArgs;
use super::player::{self, Contestant};
use super::report::{Failure, Report, grouped};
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

enum Searcher<G: Game> {
    Own(Settings),
    Outside(Box<OutsideEngine<G>>),
}

pub fn run<G: Game>(game: &G, args: &CompareArgs, session: &Session) -> Result<Report, Failure> {
    let mut rng = session.global.rng();
    let mut players = read_players(args, session, &mut rng)?;
    args.output.as_deref().map(output::expect_writable_svg).transpose()?;
    let mut line = Start::new(game, &args.start, session)?.line;
    let given = line.moves().to_vec();
    while line.undo().is_some() {}
    let most = args.positions.map(|most| most as usize).or(given.is_empty().then_some(POSITIONS));

    for (name, player) in args.players.iter().zip(&players) {
        if matches!(player, Searcher::Own(settings) if repeats_textbook_passes(game, settings)) {
            session.caller.note(&format!(
                "`{name}` searches to depth 1, then 2 and so on, and all passes count; give it \
                 `depth=N` for the count of a textbook"
            ));
        }
    }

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
            for player in &mut players {
                if let Some((best, finding)) = search(&line, &judge, player, &mut rng)? {
                    findings.push(finding);
                    choice.get_or_insert(best);
                }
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
            choice = search(&line, &judge, &mut players[0], &mut rng)?.map(|(best, _)| best);
        }
        let Some(choice) = choice else { break };
        line.play(&choice.actions).map_err(|error| match error {
            MoveError::Fault(fault) => fault.into(),
            other => Failure::new(other),
        })?;
    }
    finish(&results, args, line.moves().len())
}

fn read_players<G: Game>(
    args: &CompareArgs,
    session: &Session,
    rng: &mut Rng,
) -> Result<Vec<Searcher<G>>, Failure> {
    if args.players.len() < 2 {
        let message =
            "`compare` needs two or more players, such as: minimax:depth=4 alphabeta:depth=4";
        return Err(Failure::usage(message));
    }
    let read = |text: &String| match player::read(&format!("`{text}`"), text, session.global, rng)?
    {
        Contestant::Human => Err(Failure::new("`human` can't be compared; try `auto`")),
        Contestant::Computer(mut settings) => {
            // Threads would make the count of nodes differ from run to run.
            if settings.limits.time.is_none() && settings.limits != Limits::default() {
                settings.threads.get_or_insert(1);
            }
            Ok(Searcher::Own(settings))
        }
        Contestant::Outside(settings) => {
            Ok(Searcher::Outside(Box::new(OutsideEngine::new(settings, session.rules))))
        }
    };
    args.players.iter().map(read).collect()
}

fn repeats_textbook_passes(game: &impl Game, settings: &Settings) -> bool {
    let Settings { method, limits, plain, .. } = settings;
    let depth = if *limits == Limits::default() { game.info().depth } else { limits.depth };
    (*method == Method::Minimax || *plain) && depth.is_none()
}

type Found<G> = (Move<<G as Game>::Action>, Finding);

/// Each search has a new engine or a new game, so that none gains from the positions before.
/// Ctrl-C may leave it with nothing.
fn search<G: Game>(
    line: &Line<'_, G>,
    judge: &Hints<G>,
    player: &mut Searcher<G>,
    rng: &mut Rng,
) -> Result<Option<Found<G>>, Failure> {
    let (game, stop) = (line.game(), &interrupt::STOP);
    match player {
        Searcher::Own(settings) => {
            let mut settings = settings.clone();
            settings.seed = rng.word();
            let judge = judge.fork().unwrap_or_else(|| Hints::new(game));
            let analysis =
                Engine::with_evaluator(game, settings, judge).analyze(line, stop, |_| {})?;
            let finding = finding(game, &analysis);
            Ok(analysis.best.map(|best| (best, finding)))
        }
        Searcher::Outside(engine) => {
            let ready = engine.new_game(line, stop);
            match ready.and_then(|()| engine.choose(line, &Question::default(), stop, None)) {
                Ok(choice) => Ok(Some((choice.play.clone(), claimed(choice)))),
                Err(_) if interrupt::stopped() => Ok(None),
                Err(no_move) => Err(no_move.into()),
            }
        }
    }
}

fn finding<G: Game>(game: &G, analysis: &Analysis<G::Action>) -> Finding {
    let Analysis { nodes, playouts, seconds, depth, value, proven, .. } = *analysis;
    Finding {
        effort: Effort { nodes: Some(nodes), playouts, seconds },
        best: analysis.best.as_ref().map(|best| best.text.clone()).unwrap_or_default(),
        value: Some((value.number(game), value.kind())),
        proven,
        depth: Some(depth),
    }
}

fn claimed<A>(Choice { play, spent, depth, nodes, variations, .. }: Choice<A>) -> Finding {
    Finding {
        effort: Effort { nodes, playouts: 0, seconds: spent.as_secs_f64() },
        best: play.text,
        value: variations[0].claim.and_then(claim_number).map(|value| (value, "estimate")),
        proven: false,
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

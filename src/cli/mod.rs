//! The command line. Each command turns its arguments into a `Report`, for any `Game`.
//!
//! Internal: it is in the library so that the Python package can have it too.

mod analyze;
mod args;
mod bench;
mod build;
mod caller;
mod check;
mod cluster;
mod compare;
mod completions;
mod convert;
pub mod embed;
mod encoding;
mod fmt;
mod game_name;
mod games;
mod gtp;
mod guests;
mod help;
mod interrupt;
mod matches;
mod new;
mod output;
mod perft;
mod play;
mod player;
mod playtest;
mod record;
mod report;
mod review;
mod save;
mod show;
mod solve;
mod source;
mod start;
mod studio;
mod sweep;
mod tree;
mod uci;
mod verdict;
mod worth;

use std::ffi::OsString;
use std::time::{Duration, Instant};

use clap::FromArgMatches;
use plyground::{AnyGame, Game, PLUGIN_HEADER, Problems, RecordedRules, WithGame};

use args::{Cli, Command, GameCommand, Global};
use caller::Caller;
use guests::Guests;
use output::Output;
use report::{Failure, Report, Status};
use source::Source;
use start::Start;

/// Runs the command that has these words after the program's name, and ends the process.
pub fn main(words: Vec<OsString>) -> ! {
    let words = if words.is_empty() && uci::is_greeted() { vec!["uci".into()] } else { words };
    let found =
        help::command().try_get_matches_from([&"plyground".into()].into_iter().chain(&words));
    let cli = found.and_then(|found| Cli::from_arg_matches(&found));
    let cli = cli.unwrap_or_else(|error| answer_without_command(&error, &words));
    let output = Output::new(cli.global.json, cli.global.color);
    interrupt::watch(output);
    let report = match &cli.command {
        Command::Games => games::run(),
        Command::New(args) => new::run(args, output),
        Command::Fmt(args) => fmt::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Build(args) => build::run(args, output),
        Command::Playtest(args) => playtest::run(args, &cli.global, output),
        Command::Studio(args) => studio::run(args, &cli.global, output),
        Command::Uci(args) => uci::run(args, &cli.global),
        Command::Gtp(args) => gtp::run(args, &cli.global, output),
        Command::Header => {
            Ok(Report::new(serde_json::json!({ "header": PLUGIN_HEADER }), PLUGIN_HEADER.into()))
        }
        Command::Completions(args) => Ok(completions::run(args)),
        Command::OnGame(command) => load_and_run(command, &cli.global, output),
    };
    output.finish(report.unwrap_or_else(Report::from))
}

/// Help, the version, or wrong usage: with `--json`, each is one object too.
fn answer_without_command(error: &clap::Error, words: &[OsString]) -> ! {
    let json = words.iter().take_while(|&arg| arg != "--").any(|arg| arg == "--json");
    let text = error.render().to_string();
    let report = match error.use_stderr() {
        true => Failure::rendered(text).with_status(Status::Usage).into(),
        false => Report::new(serde_json::json!({ "text": text }), text),
    };
    Output::new(json, clap::ColorChoice::Never).finish(report)
}

fn load_and_run(command: &GameCommand, global: &Global, output: Output) -> Result<Report, Failure> {
    let began = Instant::now();
    let source = match command.start() {
        Ok(start) => {
            Source::of(start, global.backend.into(), &|it| Caller::Terminal(output).note(it))
        }
        Err(game) => Source::named(game, global.backend.into()),
    };
    let report = source.and_then(|Source { game, rules, file, record }| {
        let (rules, file, record) = (&rules, file.as_deref(), record.as_ref());
        let (compile_time, warnings) = (began.elapsed(), game.warnings());
        let written_out = matches!(game, AnyGame::Tree(_));
        let session = Session {
            global,
            output,
            caller: Caller::Terminal(output),
            compile_time,
            warnings,
            written_out,
            rules,
            file,
            record,
        };
        let report = game.visit(Run(command, &session));
        game.broken().map_or(report, |fault| Err(fault.clone().into()))
    });
    match (report, command) {
        (Err(failure), GameCommand::Check(_)) => Ok(check::failed(failure, &Problems::default())),
        (report, _) => report,
    }
}

/// What every command has besides its game and its own arguments.
struct Session<'a> {
    global: &'a Global,
    output: Output,
    /// The commands that a program can call speak through this, not through `output`.
    caller: Caller<'a>,
    /// From the text of the rules to a game that can be played.
    compile_time: Duration,
    warnings: Problems,
    /// Whether the game lists its positions, as a tree does, and so has an end within reach.
    written_out: bool,
    /// The game's name, its rules, and the values of all its options.
    rules: &'a RecordedRules,
    /// The file of a game that has no rule text.
    file: Option<&'a str>,
    record: Option<&'a record::Opened>,
}

/// A command that waits for its game.
struct Run<'a>(&'a GameCommand, &'a Session<'a>);

impl WithGame for Run<'_> {
    type Output = Result<Report, Failure>;

    fn with<G: Game>(self, game: &G) -> Self::Output {
        run(self.0, game, self.1)
    }
}

fn run<G: Game>(command: &GameCommand, game: &G, session: &Session) -> Result<Report, Failure> {
    let start = |args| Start::new(game, args, session);
    match command {
        GameCommand::Play(args) => play::run(game, args, session),
        GameCommand::Show(args) => show::run(game, args, session),
        GameCommand::Analyze(args) => {
            analyze::run(start(&args.start)?, args, &Guests::none(), session)
        }
        GameCommand::Tree(args) => tree::run(game, args, session),
        GameCommand::Compare(args) => compare::run(game, args, session),
        GameCommand::Match(args) => {
            matches::run(start(&args.start)?, args, &Guests::none(), session)
        }
        GameCommand::Solve(args) => solve::run(start(&args.start)?, args, session),
        GameCommand::Perft(args) => perft::run(start(&args.start)?, args, session),
        GameCommand::Bench(args) => bench::run(start(&args.start)?, args, session),
        GameCommand::Check(args) => Ok(check::run(game, args, session)),
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

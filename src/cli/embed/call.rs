//! A command on a state.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::{ColorChoice, Parser};
use plyground::{AnyGame, Game};

use super::guests::{self, Guest};
use super::state::State;
use super::table::{Rules, Table};
use super::task::{Dispatch, Transport};
use super::{Error, refuse};
use crate::cli::args::{Cli, Command, GameCommand};
use crate::cli::caller::Caller;
use crate::cli::cluster::Workers;
use crate::cli::output::Output;
use crate::cli::report::{Failure, Report, Status};
use crate::cli::start::Start;
use crate::cli::{Session, analyze, bench, matches, perft, playtest, solve};

/// `analyze`, `bench`, `match`, `perft`, `playtest` or `solve`.
pub struct Call<'a> {
    pub command: &'a str,
    pub flags: &'a [String],
    /// What follows GAME.
    pub words: &'a [String],
    /// One for each player, or fewer.
    pub guests: &'a [Option<Guest>],
    pub cluster: Option<&'a dyn Transport>,
    pub note: &'a (dyn Fn(&str) + Sync),
    pub stop: &'a AtomicBool,
}

impl Call<'_> {
    /// The JSON and the text that the command would print. It needs a stack of [`super::STACK`].
    pub fn run(&self, state: &State) -> Result<(String, String), Error> {
        let report = state.answer(self)?;
        match (report.status, report.json["error"].as_str()) {
            (Status::Interrupted, _) => return Err(Failure::interrupted().into()),
            (_, Some(error)) if report.text.is_empty() => return refuse(error),
            // A result that took long to find outlives a failure after it.
            (_, Some(error)) => (self.note)(error),
            _ => {}
        }
        Ok((report.json.to_string(), plyground_draw::printable(report.text.trim_end())))
    }

    fn parse(&self, game: &str) -> Result<Cli, Failure> {
        let words = ["plyground", self.command, "--json"]
            .into_iter()
            .chain(self.flags.iter().map(Deref::deref));
        let words = words.chain(["--", game]).chain(self.words.iter().map(Deref::deref));
        Cli::try_parse_from(words).map_err(|error| {
            let text = error.render().to_string();
            // The rest is on how to use the command line.
            Failure::rendered(text.split("\n\n").next().unwrap_or(&text).into())
        })
    }
}

pub fn answer<G: Game + 'static>(
    table: &Arc<Table<G>>,
    start: Start<'_, G>,
    call: &Call<'_>,
) -> Result<Report, Failure> {
    let (made, game) = (table.made(), super::Game(table.clone()));
    let Cli { command, global } = &call.parse(&made.rules.name)?;
    let dispatch = call.cluster.map(|it| Dispatch::new(it, &made.recipe, call.note));
    let workers = dispatch.as_ref().map(|it| it as &dyn Workers);
    let caller = Caller::Program { stop: call.stop, note: call.note, workers };
    let session = &Session {
        global,
        output: Output::new(true, ColorChoice::Never),
        caller,
        compile_time: made.compile_time,
        warnings: Default::default(),
        written_out: matches!(made.game, AnyGame::Tree(_)),
        rules: &made.rules,
        file: None,
        record: None,
    };
    let unknown = || Err(Failure::new(format!("`{}` can't be called", call.command)));
    let report = guests::with(table, call.guests, |guests| match command {
        Command::Playtest(args) => playtest::run_on(
            &|options| game.with_options(options).map(Untyped),
            args,
            global,
            caller,
        ),
        Command::OnGame(command) => match &**command {
            GameCommand::Analyze(args) => analyze::run(start, args, guests, session),
            GameCommand::Bench(args) => bench::run(start, args, session),
            GameCommand::Match(args) => matches::run(start, args, guests, session),
            GameCommand::Perft(args) => perft::run(start, args, session),
            GameCommand::Solve(args) => solve::run(start, args, session),
            _ => unknown(),
        },
        _ => unknown(),
    });
    table.sound(report)?
}

struct Untyped(super::Game);

impl Deref for Untyped {
    type Target = AnyGame;

    fn deref(&self) -> &AnyGame {
        &self.0.made().game
    }
}

//! `playtest`: a report on the balance of a game, for its designer.

mod order;

use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use plyground::{AnyGame, Game, Limits, Method, RuleFile, Settings, WithGame};
use plyground_arena::ArenaError;
use plyground_arena::cluster::Cluster;
use plyground_arena::playtest::{
    self, Budget, Effort, Playtest, Reach, Request, Sweep, Tested, is_report,
};
use plyground_draw::printable;
use serde_json::Value as Json;

use super::args::{GameArg, Global, seconds};
use super::caller::Caller;
use super::output::{self, Output};
use super::player::{self, Contestant};
use super::report::{Failure, Report, counted, wrapped};
use super::{cluster, sweep};
use crate::cli::game_name::GameName;
use crate::trial::missing::{Missing, look_for_rules};
pub use order::Order;

/// For each of the two players of each game.
const MEMORY: usize = 16 << 20;
/// How often the findings so far are put by for Ctrl-C.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Args)]
pub struct PlaytestArgs {
    #[command(flatten)]
    game: GameArg,
    /// Write the report to this file [default: NAME-playtest.html, and none with --json]
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    /// How long to take, for all values of a sweep together
    #[arg(long, value_name = "S", default_value = "30", value_parser = seconds)]
    #[arg(allow_negative_numbers = true)]
    seconds: Duration,
    /// Play this many skilled games, however long they take; with --seed, the run repeats exactly
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000))]
    #[arg(conflicts_with = "seconds")]
    games: Option<u64>,
    /// The skilled player; without a limit, it gets the effort that there is time for
    #[arg(long, default_value = "auto")]
    player: String,
    /// Compare values of one of the game's options: komi=5.5,6.5,7.5 or size=5..9
    #[arg(long, value_name = "OPTION=VALUES")]
    sweep: Option<String>,
    /// How many games run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &PlaytestArgs, global: &Global, output: Output) -> Result<Report, Failure> {
    let (name, backend) = (&args.game.game, global.backend.into());
    let load = |options: &Options| Ok(Box::new(AnyGame::load_with(name, options, backend)?));
    run_on(&load, args, global, Caller::Terminal(output))
}

type Options = [(String, String)];

/// Tests the game that `load` gives, with the options that a sweep sets.
pub fn run_on<L: Deref<Target = AnyGame>>(
    load: &dyn Fn(&Options) -> Result<L, Failure>,
    args: &PlaytestArgs,
    global: &Global,
    caller: Caller<'_>,
) -> Result<Report, Failure> {
    let sweep = args.sweep.as_deref().map(|text| sweep::read(text, "komi=5.5,6.5,7.5"));
    let (sweep, player) = (sweep.transpose()?, skilled_player(&args.player, global)?);
    // A value that the game refuses should say so before the long part.
    let games = match &sweep {
        None => vec![load(&[])?],
        Some((option, values)) => {
            let load = |value: &String| {
                let game = load(&[(option.clone(), value.clone())])?;
                match *game {
                    AnyGame::Rules(_) | AnyGame::Plugin(_) => Ok(game),
                    _ => Err(Failure::new(format!("{} has no options to sweep", args.game.game))),
                }
            };
            values.iter().map(load).collect::<Result<_, Failure>>()?
        }
    };
    let games: Vec<&AnyGame> = games.iter().map(Deref::deref).collect();
    let path = report_path(args, global, caller)?;
    let request = Request {
        seed: global.seed.unwrap_or_else(|| global.rng().below(1_000_000_000)),
        budget: args.games.map_or(Budget::Time(args.seconds / games.len() as u32), Budget::Games),
        threads: args.jobs.map_or_else(super::cores, usize::from),
        cluster: None,
        balance_only: sweep.is_some(),
        usual_nodes: None,
        hunt: None,
        stop: caller.stop(),
    };
    let tester = Tester { args, caller, request, player, bar: spinner(args.quiet) };
    let found = match sweep {
        None => tester.single(games[0]),
        Some((option, values)) => tester.sweep(option, values, &games),
    };
    tester.bar.finish_and_clear();
    let (mut report, page) = found?;
    if let Some(path) = path {
        match output::save(&path, page) {
            Ok(()) => {
                report.text += &format!("\nThe charts are in {}\n", path.display());
                report.json["report"] = path.to_string_lossy().into();
            }
            Err(failure) => report = report.but(failure),
        }
    }
    Ok(caller.marked(report))
}

fn skilled_player(text: &str, global: &Global) -> Result<Settings, Failure> {
    let refusal = |why| Err(Failure::new(format!("in --player: {why}")));
    match player::read("--player", text, global, &mut global.rng())? {
        Contestant::Computer(settings) if settings.method == Method::Random => {
            refusal("a playtest has random games anyway; name a player that thinks")
        }
        Contestant::Computer(Settings { limits: Limits { clock: Some(_), .. }, .. }) => {
            refusal("a playtest has no clocks; limit each move, as in `auto:nodes=5000`")
        }
        Contestant::Computer(settings) => Ok(modest(settings)),
        _ => refusal("the skilled player is one of our methods, such as `auto` or `mcts`"),
    }
}

/// Many games run at once, so each player gets one thread and little memory, unless it has asked.
pub fn modest(mut settings: Settings) -> Settings {
    settings.threads.get_or_insert(1);
    if settings.memory == Settings::default().memory {
        settings.memory = MEMORY;
    }
    settings
}

/// Where the page goes. A name that the user didn't choose replaces only an earlier report.
fn report_path(
    args: &PlaytestArgs,
    global: &Global,
    caller: Caller<'_>,
) -> Result<Option<PathBuf>, Failure> {
    if let Some(path) = &args.output {
        output::expect_ending(path, &["html", "htm"])?;
        return output::expect_writable(path).map(|()| Some(path.clone()));
    } else if global.json {
        return Ok(None);
    }
    let short = GameName::new(&args.game.game)?.short;
    let stem =
        Path::new(&short).file_stem().unwrap_or_default().to_string_lossy().replace(':', "-");
    let stem = if stem.starts_with('[') { "tree" } else { &stem };
    let is_free = |path: &PathBuf| {
        let mut beginning = Vec::new();
        let read = |file: File| file.take(1024).read_to_end(&mut beginning);
        !path.exists()
            || path.is_file() && File::open(path).and_then(read).is_ok() && is_report(&beginning)
    };
    let numbers =
        (1..).map(|number| if number == 1 { String::new() } else { format!("-{number}") });
    let path = numbers.map(|number| format!("{stem}-playtest{number}.html").into()).find(is_free);
    Ok(path.filter(|path| {
        let refusal = output::expect_writable(path).err();
        refusal
            .inspect(|it| caller.note(&format!("{}; `-o` names another file", it.cause())))
            .is_none()
    }))
}

/// It is drawn only on a terminal.
fn spinner(quiet: bool) -> ProgressBar {
    let target = if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
    let style = ProgressStyle::with_template("{elapsed:>4}  {prefix}{wide_msg}");
    let bar = ProgressBar::with_draw_target(None, target);
    bar.set_style(style.expect("the template is well formed"));
    bar.enable_steady_tick(PAUSE);
    bar
}

struct Tester<'a> {
    args: &'a PlaytestArgs,
    caller: Caller<'a>,
    request: Request<'a>,
    player: Settings,
    bar: ProgressBar,
}

impl Tester<'_> {
    /// The report and its page.
    fn single(&self, game: &AnyGame) -> Result<(Report, String), Failure> {
        let report = |test: &Playtest| {
            let findings = test.summary().into_iter().map(|(heading, text)| {
                wrapped(&format!("{heading:<9}"), text.split(' '), 10) + "\n"
            });
            let body = findings.collect::<String>();
            self.report(test.json(), [&test.title(), &test.verdict(), &body, &test.effort()])
        };
        let test = self.test((game, &[]), self.request, &report)?;
        Ok((report(&test), test.html()))
    }

    fn sweep(
        &self,
        option: String,
        values: Vec<String>,
        games: &[&AnyGame],
    ) -> Result<(Report, String), Failure> {
        let report = |sweep: &Sweep| {
            self.report(
                sweep.json(),
                [&sweep.title(), &sweep.verdict(), &sweep.table(), &sweep.effort()],
            )
        };
        let (mut sweep, mut request) = (Sweep { option, tests: Vec::new() }, self.request);
        for (value, game) in values.into_iter().zip(games).take_while(|_| !self.caller.stopped()) {
            self.bar.set_prefix(printable(&format!("{}={value}: ", sweep.option)));
            let options = [(sweep.option.clone(), value.clone())];
            let test = self.test((game, &options), request, &|_| report(&sweep))?;
            // Values are best compared at one effort.
            if let Some(&Effort::Nodes(nodes)) = test.plan.efforts.first() {
                request.usual_nodes = Some(nodes);
            }
            sweep.tests.push((value, test));
        }
        Ok((report(&sweep), sweep.html()))
    }

    fn report(&self, mut json: Json, [title, verdict, body, effort]: [&String; 4]) -> Report {
        let seed = self.request.seed;
        json["seed"] = seed.into();
        let [verdict, effort] = [verdict, effort].map(|text| wrapped("", text.split(' '), 0));
        Report::new(json, format!("{title}, with --seed {seed}\n\n{verdict}\n\n{body}\n{effort}\n"))
    }

    fn test(
        &self,
        (game, options): (&AnyGame, &Options),
        request: Request<'_>,
        so_far: &dyn Fn(&Playtest) -> Report,
    ) -> Result<Playtest, Failure> {
        let mut next = Instant::now();
        let progress = &mut |test: &Playtest, doing| {
            let now = Instant::now();
            if now >= next {
                self.bar.set_message(format!("{doing}; {} so far", counted(test.games(), "game")));
                self.caller.so_far(|| so_far(test));
                next = now + PAUSE.max(now.elapsed() * 50);
            }
        };
        let order = Order { player: self.args.player.clone(), options: options.into() };
        let team = self.caller.team(|| cluster::Order::Playtest(order), self.args.jobs);
        let cluster = team.as_ref().map(|team| team as &dyn Cluster);
        test(game, &self.player, Request { cluster, ..request }, progress)
    }
}

/// Tests one game, and tells `progress` the findings so far and what it is doing.
pub fn test(
    game: &AnyGame,
    player: &Settings,
    request: Request<'_>,
    progress: &mut dyn FnMut(&Playtest, &'static str),
) -> Result<Playtest, Failure> {
    let rules = if let AnyGame::Rules(compiled) = game { Some(&compiled.file) } else { None };
    let test = game.visit(Test { player, rules, request, progress });
    game.broken().map_or(Ok(()), |fault| Err(fault.clone()))?;
    let mut test = test?;
    test.options = game.option_values();
    Ok(test)
}

/// A playtest that waits for its game.
struct Test<'a> {
    player: &'a Settings,
    rules: Option<&'a RuleFile>,
    request: Request<'a>,
    progress: &'a mut dyn FnMut(&Playtest, &'static str),
}

impl WithGame for Test<'_> {
    type Output = Result<Playtest, ArenaError>;

    fn with<G: Game>(self, game: &G) -> Self::Output {
        let Test { player, rules, request, progress } = self;
        let hunt = |names: &[String], stop: &AtomicBool| {
            let missing = look_for_rules(game, rules, names, request.seed, stop)?;
            Ok(names.iter().map(|name| reach(name, &missing)).collect())
        };
        let request = Request { hunt: (!request.balance_only).then_some(&hunt), ..request };
        playtest::run(&Tested::new(game, player.clone()), &request, progress)
    }
}

fn reach(rule: &String, missing: &Missing) -> Reach {
    match missing {
        _ if missing.elsewhere.contains(rule) => Reach::OtherOptions,
        _ if !missing.nowhere.contains(rule) => Reach::Rare,
        Missing { seen_all: true, .. } => Reach::Never,
        Missing { thorough: true, .. } => Reach::NotFound,
        _ => Reach::Unknown,
    }
}

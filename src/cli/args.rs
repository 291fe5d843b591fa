//! Commands and flags. The comments here are the help text.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, Args, ColorChoice, Parser, Subcommand, ValueEnum};
use plyground::{Backend, Rng};

use super::build::BuildArgs;
use super::check::CheckArgs;
use super::compare::CompareArgs;
use super::completions::CompletionsArgs;
use super::convert::ConvertArgs;
use super::fmt::FmtArgs;
use super::gtp::GtpArgs;
use super::matches::MatchArgs;
use super::new::NewArgs;
use super::playtest::PlaytestArgs;
use super::solve::SolveArgs;
use super::studio::StudioArgs;
use super::tree::TreeArgs;
use super::uci::UciArgs;

/// Describe a two-player board game in a page of rules, and get a fast opponent.
#[derive(Parser)]
#[command(name = "plyground", bin_name = "plyground", version)]
#[command(args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Print one JSON object, which on failure has `error`
    #[arg(long, global = true)]
    pub json: bool,
    /// Seed for random choices; with one thread and no time limit, a run repeats exactly
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// How the rules are run
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t = BackendName::Native)]
    pub backend: BackendName,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, alias = "colour", value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

impl Global {
    /// A generator from `--seed`, or else one that differs from run to run.
    pub fn rng(&self) -> Rng {
        Rng::new(self.seed.unwrap_or_else(any_seed))
    }
}

/// A number that differs each time.
pub fn any_seed() -> u64 {
    RandomState::new().hash_one(0)
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BackendName {
    #[value(alias = "cranelift")]
    Native,
    /// Machine code without optional instructions, such as BMI2 and AVX2
    Baseline,
    Interpreter,
}

impl From<BackendName> for Backend {
    fn from(name: BackendName) -> Backend {
        match name {
            BackendName::Native => Backend::Native,
            BackendName::Baseline => Backend::Baseline,
            BackendName::Interpreter => Backend::Interpreter,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// List the bundled games
    Games,
    /// Play, analyse, watch the search and edit rules in a browser
    Studio(StudioArgs),
    #[command(flatten)]
    OnGame(Box<GameCommand>),
    /// Find out whether a game is balanced, how long it lasts, and whether thinking helps
    Playtest(PlaytestArgs),
    /// Be an engine for a chess interface, over UCI
    Uci(UciArgs),
    /// Be an engine for a Go-style interface, over GTP
    Gtp(GtpArgs),
    /// Start a rule file of your own
    New(NewArgs),
    /// Lay out rule files in the standard way
    Fmt(FmtArgs),
    /// Turn a classic script into a rule file
    Convert(ConvertArgs),
    /// Compile rules to a plug-in
    Build(BuildArgs),
    /// Print plyground.h, the C header for plug-ins
    Header,
    /// Print a script that completes commands, flags and games in a shell
    Completions(CompletionsArgs),
}

#[derive(Subcommand)]
pub enum GameCommand {
    /// Play a game in the terminal
    #[command(mut_arg("game", optional))]
    Play(PlayArgs),
    /// Show the board, the legal moves and the position text
    #[command(mut_arg("game", optional))]
    Show(ShowArgs),
    /// Find the best move, and say why
    #[command(alias = "analyse")]
    #[command(mut_arg("game", optional))]
    Analyze(AnalyzeArgs),
    /// Draw the tree that textbook alpha-beta searches, with the reason for each cut-off
    #[command(mut_arg("game", optional))]
    Tree(TreeArgs),
    /// Measure the nodes and time of several methods along a game
    Compare(CompareArgs),
    /// Play games between programs, and measure which is the stronger
    Match(MatchArgs),
    /// Find the exact value, a best move and the line
    #[command(mut_arg("game", optional))]
    Solve(SolveArgs),
    /// Count the move sequences of exactly DEPTH moves
    Perft(PerftArgs),
    /// Measure random games on one thread
    #[command(mut_arg("game", optional))]
    Bench(BenchArgs),
    /// Report the mistakes in a rule file, and try it in random games
    Check(CheckArgs),
}

impl GameCommand {
    /// What says where the command starts, or else just its game.
    pub fn start(&self) -> Result<&StartArgs, &str> {
        match self {
            GameCommand::Play(PlayArgs { start, .. })
            | GameCommand::Show(ShowArgs { start, .. })
            | GameCommand::Analyze(AnalyzeArgs { start, .. })
            | GameCommand::Tree(TreeArgs { start, .. })
            | GameCommand::Compare(CompareArgs { start, .. })
            | GameCommand::Match(MatchArgs { start, .. })
            | GameCommand::Solve(SolveArgs { start, .. })
            | GameCommand::Perft(PerftArgs { start, .. })
            | GameCommand::Bench(BenchArgs { start, .. }) => Ok(start),
            GameCommand::Check(args) => Err(&args.game.game),
        }
    }
}

/// For the commands in which nothing follows GAME, so that `--record` can stand for it.
fn optional(game: Arg) -> Arg {
    game.required(false).required_unless_present("record")
}

#[derive(Args)]
pub struct GameArg {
    /// A bundled name or the path of a rule file, with options after a colon: go:size=13.
    /// Or native:NAME, a classic script, a plug-in, an .efg file or nested lists
    pub game: String,
}

#[derive(Args, Default)]
pub struct StartArgs {
    /// A bundled name or a path, with options after a colon: go:size=13. Or a record
    #[arg(required = true)]
    pub game: Option<String>,
    /// Start from this position, written as `show` prints it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub position: Option<String>,
    /// Play these moves first: "f5 d6"
    #[arg(long, allow_hyphen_values = true)]
    pub moves: Option<String>,
    /// Start from the end of this game: a record of ours, PGN, SGF, PDN or an Othello transcript
    #[arg(long, value_name = "FILE", help_heading = "Records")]
    pub record: Option<PathBuf>,
    /// Take this game of the file, counted from 1
    #[arg(long = "game", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(help_heading = "Records")]
    pub game_number: Option<u64>,
    /// Stop after N moves of the record, counting both players'
    #[arg(long = "move", alias = "ply", value_name = "N", help_heading = "Records")]
    pub move_number: Option<usize>,
    /// Play the record by GAME as it is now, not by the rules that the record holds
    #[arg(long, help_heading = "Records")]
    pub new_rules: bool,
}

impl StartArgs {
    pub fn picks_from_record(&self) -> bool {
        self.game_number.is_some() || self.move_number.is_some() || self.new_rules
    }
}

#[derive(Args)]
pub struct PlayArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// Who plays the first player's side
    #[arg(long, value_name = "PLAYER", default_value = "human")]
    pub first: String,
    /// Who plays the second player's side
    #[arg(long, value_name = "PLAYER", default_value = "auto")]
    pub second: String,
    /// Write the game after every move: as .pgn, .sgf, .pdn or .oth, or else as our own .record
    #[arg(long, value_name = "FILE", help_heading = "Records")]
    pub save: Option<PathBuf>,
}

#[derive(Args)]
pub struct ShowArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// Also draw the board in this file
    #[arg(short, long, value_name = "FILE.svg")]
    pub output: Option<PathBuf>,
    /// Write the moves so far as a record: .pgn, .sgf, .pdn or .oth, or else our own .record
    #[arg(long, value_name = "FILE", help_heading = "Records")]
    pub save: Option<PathBuf>,
}

#[derive(Args)]
pub struct AnalyzeArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// The method and its limits
    #[arg(long, default_value = "auto")]
    pub player: String,
    /// Rank all the moves
    #[arg(long, conflicts_with = "top")]
    pub all: bool,
    /// Rank the best N moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub top: Option<u32>,
    /// Consider only these moves: "e2e4 d2d4"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub only: Option<String>,
    /// Split montecarlo or mcts into N searches and merge them; with --seed, it repeats on any cores
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub parts: Option<u16>,
    /// Go through all the moves so far, and mark the mistakes
    #[arg(long, conflicts_with_all = ["all", "top", "only", "parts"])]
    pub review: bool,
    /// With --review, write the game and its marks as a record
    #[arg(long, value_name = "FILE", help_heading = "Records", requires = "review")]
    pub save: Option<PathBuf>,
    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct PerftArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// Whole moves in each sequence
    pub depth: usize,
}

#[derive(Args)]
pub struct BenchArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// How long to play [default: 1]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<Duration>,
    /// Stop after this many games, however long they take
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub games: Option<u64>,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|&number| number > 0.0);
    let duration = number.and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration.ok_or("write a number of seconds above 0, such as 0.5")
}

//! The flags of `match`. The comments here are the help text.

use std::path::PathBuf;

use clap::{Args, value_parser};
use plyground::limits;
use plyground_arena::stats::Sprt;

use crate::cli::args::StartArgs;

const GAMES: u64 = 100;
const GAMES_OF_A_TEST: u64 = 20_000;
const MOST_MOVES: u64 = limits::MOVES_PER_GAME as u64;

#[derive(Args)]
pub struct MatchArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// Two players, or more for a round robin: alphabeta:depth=4 mcts:playouts=1000
    #[arg(value_name = "PLAYER", required = true)]
    pub players: Vec<String>,
    /// How many games each two players play [default: 100; with --sprt, at most 20000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// How many games run at once [default: as many as the cores have room for]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Keep each game in this folder as it ends; the same command then resumes
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Leave a game unfinished after this many moves, counting both players'
    #[arg(long, value_name = "N", default_value_t = MOST_MOVES)]
    #[arg(value_parser = value_parser!(u64).range(1..=MOST_MOVES))]
    pub max_moves: u64,
    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,

    /// Take the openings from this file: lines of moves or positions, or a collection of records
    #[arg(long, value_name = "FILE", help_heading = "Openings")]
    #[arg(conflicts_with_all = ["position", "moves", "record"])]
    pub openings: Option<PathBuf>,
    /// The length of a random opening, 0 for none; or the most moves to take from each of --openings
    #[arg(long, value_name = "N", help_heading = "Openings")]
    #[arg(value_parser = value_parser!(u64).range(0..MOST_MOVES))]
    pub opening_moves: Option<u64>,

    /// Stop once it is clear whether the first PLAYER leads by ELO1, or only by ELO0: 0,10
    #[arg(long, value_name = "ELO0,ELO1", value_parser = leads, allow_hyphen_values = true)]
    #[arg(help_heading = "Sequential test", conflicts_with = "sweep")]
    sprt: Option<[f64; 2]>,
    /// The chance of accepting ELO1 where ELO0 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = risk)]
    #[arg(help_heading = "Sequential test", requires = "sprt")]
    alpha: f64,
    /// The chance of accepting ELO0 where ELO1 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = risk)]
    #[arg(help_heading = "Sequential test", requires = "sprt")]
    beta: f64,

    /// Play the first PLAYER with each value of a setting against the others: playouts=10,100,1000
    #[arg(long, value_name = "SETTING=VALUES", help_heading = "Sweep")]
    pub sweep: Option<String>,
    /// Plot the sweep in this file
    #[arg(short, long, value_name = "FILE.svg", help_heading = "Sweep", requires = "sweep")]
    pub output: Option<PathBuf>,
}

impl MatchArgs {
    pub fn games(&self) -> u64 {
        self.games.unwrap_or(if self.sprt.is_some() { GAMES_OF_A_TEST } else { GAMES })
    }

    pub fn sprt(&self) -> Option<Sprt> {
        self.sprt.map(|elo| Sprt { elo, alpha: self.alpha, beta: self.beta })
    }
}

fn leads(text: &str) -> Result<[f64; 2], &'static str> {
    let lead = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
    let both = text.split_once(',').and_then(|(low, high)| Some([lead(low)?, lead(high)?]));
    both.filter(|[low, high]| low < high)
        .ok_or("write two leads in Elo from -1000 to 1000, the lesser first, such as 0,10")
}

fn risk(text: &str) -> Result<f64, &'static str> {
    let chance = text.parse().ok().filter(|&chance| 0.0 < chance && chance < 0.5);
    chance.ok_or("write a chance above 0 and below 0.5, such as 0.05")
}

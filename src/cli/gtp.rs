//! `gtp`.

use std::io::{self, ErrorKind};

use clap::Args;
use plyground::{AnyGame, Game, WithGame};
use plyground_protocol::gtp::{Next, Server};
use serde_json::json;

use super::args::Global;
use super::output::Output;
use super::player::{self, Contestant};
use super::report::{Failure, Report};

#[derive(Args)]
pub struct GtpArgs {
    /// Any game in which pieces are placed on a board, with options after a colon: hex:swap=true
    #[arg(default_value = "go")]
    game: String,
    /// The method and its limits, which hold beside the interface's clock
    #[arg(long, default_value = "auto")]
    player: String,
}

pub fn run(args: &GtpArgs, global: &Global, output: Output) -> Result<Report, Failure> {
    if global.json {
        return Err(Failure::usage("`gtp` writes its protocol, so it takes no `--json`"));
    }
    let Contestant::Computer(settings) =
        player::read("--player", &args.player, global, &mut global.rng())?
    else {
        return Err(Failure::new("in --player: `gtp` needs a method, such as `auto` or `mcts`"));
    };
    let mut game = AnyGame::load(&args.game, global.backend.into())?;
    let mut server = Server::new(settings);
    loop {
        let next = game.visit(Serve(&mut server, output));
        if let Some(fault) = game.broken() {
            return Err(fault.clone().into());
        }
        match next {
            Ok(Next::Load(options)) => {
                match AnyGame::load_with(&args.game, &options, global.backend.into()) {
                    Ok(loaded) => game = loaded,
                    Err(error) => server.refuse(Failure::from(error).cause().into()),
                }
            }
            Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(Failure::new(error)),
            Ok(Next::Quit) | Err(_) => return Ok(Report::new(json!({}), String::new())),
        }
    }
}

struct Serve<'s>(&'s mut Server, Output);

impl WithGame for Serve<'_> {
    type Output = io::Result<Next>;

    fn with<G: Game>(self, game: &G) -> Self::Output {
        let mut note = |text: &str| self.1.note(text);
        // Standard output stays unlocked, or Ctrl-C would wait for it.
        self.0.serve(game, &mut io::stdin().lock(), &mut io::stdout(), &mut note)
    }
}

//! `uci`.

use std::io::{self, BufRead, ErrorKind, IsTerminal};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use clap::Args;
use plyground::{AnyGame, Game, Settings, WithGame};
use plyground_protocol::uci::serve;
use serde_json::json;

use super::args::Global;
use super::player::{self, Contestant};
use super::report::{Failure, Report};
use super::source::DRAW_RULES;

/// Some interfaces wait a moment for a banner before they speak.
const GREETING: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct UciArgs {
    /// A bundled name or the path of a rule file, with options after a colon; or any other game
    #[arg(default_value = "chess")]
    game: String,
    /// The method, and limits that hold on top of those of each `go`
    #[arg(long, default_value = "auto")]
    player: String,
}

/// Whether standard input begins with `uci`, which is left there to be read. Many interfaces can't
/// give a program arguments.
pub fn is_greeted() -> bool {
    if io::stdin().is_terminal() {
        return false;
    }
    let (tell, hear) = mpsc::channel();
    thread::spawn(move || {
        let greets = |start: &[u8]| {
            let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
            start.trim_ascii_start().starts_with(b"uci")
        };
        tell.send(io::stdin().lock().fill_buf().is_ok_and(greets))
    });
    hear.recv_timeout(GREETING).unwrap_or(false)
}

pub fn run(args: &UciArgs, global: &Global) -> Result<Report, Failure> {
    if global.json {
        let message = "`uci` has no --json, since standard output carries the protocol";
        return Err(Failure::usage(message));
    }
    let Contestant::Computer(settings) =
        player::read("--player", &args.player, global, &mut global.rng())?
    else {
        return Err(Failure::new("in --player: `uci` needs one of our own methods; try `auto`"));
    };
    let game = AnyGame::load(&args.game, global.backend.into())?;
    let has_draw_rules =
        game.options().iter().any(|option| option.name == DRAW_RULES && option.value == "true");
    let served = match &game {
        AnyGame::Rules(rules) if has_draw_rules => {
            let file = rules.file.clone().with_option(DRAW_RULES, "false");
            let undrawn = file.compile(global.backend.into())?;
            serve(&rules.game, Some(&undrawn.game), settings, io::stdin(), io::stdout())
        }
        _ => game.visit(Serve(settings)),
    };
    match (game.broken(), served) {
        (Some(fault), _) => Err(fault.clone().into()),
        (_, Err(error)) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("can't talk to the interface: {error}")))
        }
        _ => Ok(Report::new(json!({}), String::new())),
    }
}

struct Serve(Settings);

impl WithGame for Serve {
    type Output = io::Result<()>;

    fn with<G: Game>(self, game: &G) -> Self::Output {
        serve(game, None, self.0, io::stdin(), io::stdout())
    }
}

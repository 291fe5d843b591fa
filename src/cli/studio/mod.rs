//! `studio`: the answers behind the web page.
//!
//! A request holds all that it is about: rules, by their text or a bundled name, and the moves so
//! far. None names a path, a command or a player in the command line's syntax.

mod blocks;
mod choices;
mod editor;
mod games;
mod launch;
mod place;
mod position;
mod records;
mod scene;
mod search;
mod tree;
mod work;

use std::io::{self, ErrorKind};

use clap::Args;
use plyground_studio::{Api, Job, Server};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::args::Global;
use super::interrupt;
use super::output::Output;
use super::report::{Failure, Report};
use games::Games;
use work::Work;

/// A browser keeps its tabs and settings by port, so the studio asks for the same one each time.
const USUAL_PORT: u16 = 7594;

#[derive(Args)]
pub struct StudioArgs {
    /// The game or the record to open [default: the gallery]
    game: Option<String>,
    /// The port on 127.0.0.1, or 0 for any free one [default: 7594 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &StudioArgs, global: &Global, output: Output) -> Result<Report, Failure> {
    if let Some(cause) = plyground_studio::missing() {
        return Err(Failure::new(format!(
            "this program was built without the studio ({cause}); install Node.js 20.19 or later \
             with npm, from https://nodejs.org, and build it again"
        )));
    }
    let (games, work) = (Games::new(global.backend.into()), Work::new()?);
    let mut studio = Studio { games, work, launch: Json::Null, seed: global.seed };
    if let Some(game) = &args.game {
        studio.launch = launch::open(game, &mut studio)?;
    }
    let server = bind(args.port)?;
    let (url, folder) = (server.url(), studio.work.folder().display().to_string());
    let text = format!("The studio is at {url}\nYour games are kept in {folder}\nCtrl-C ends it.");
    output.announce(&Report::new(json!({ "url": url }), text));
    interrupt::so_far(Report::silent());
    if !args.no_open && open::that_detached(&url).is_err() {
        output.note("note: no browser could be started; open the address yourself");
    }
    let ending = server.run(studio).err().unwrap_or(io::Error::other("it stopped"));
    Err(Failure::new(format!("the studio can't go on: {ending}")))
}

fn bind(port: Option<u16>) -> Result<Server, Failure> {
    let Some(port) = port else { return bind(Some(USUAL_PORT)).or_else(|_| bind(Some(0))) };
    Server::bind(port).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => "another program has it".into(),
            _ => error.to_string(),
        };
        Failure::new(format!("can't listen on port {port}: {cause}; `--port 0` takes a free one"))
    })
}

struct Studio {
    games: Games,
    work: Work,
    /// What the command line asked to open.
    launch: Json,
    seed: Option<u64>,
}

type Answer = Result<Json, Failure>;

impl Studio {
    fn answer(&self, route: &str, request: Json, job: &Job) -> Answer {
        match route {
            "start" => Ok(json!({ "launch": self.launch, "language": editor::language() })),
            "gallery" => games::gallery(self),
            "game" => games::describe(self, &read(request)?),
            "position" => place::ask::<position::Show>(self, read(request)?, job),
            "think" => place::ask::<search::Think>(self, read(request)?, job),
            "analyse" => place::ask::<search::Analyse>(self, read(request)?, job),
            "tree" => place::ask::<tree::Explain>(self, read(request)?, job),
            "write-record" => place::ask::<records::Write>(self, read(request)?, job),
            "read-record" => records::open(self, &read(request)?),
            "decode" => editor::decode(&read(request)?),
            "format" => editor::format(&read(request)?),
            "plugin" => editor::plugin(self, &read(request)?),
            "block-table" => blocks::table(),
            "read-blocks" => blocks::read(&read(request)?),
            "write-blocks" => blocks::write(&read(request)?),
            "light" => place::ask::<blocks::Light>(self, read(request)?, job),
            "trial" => editor::trial(self, &read(request)?, job),
            "playtest" => editor::playtest(self, &read(request)?, job),
            "read-work" => Ok(json!(self.work.read(&read(request)?)?)),
            "save-work" => self.work.save(&read(request)?),
            "remove-work" => self.work.remove(&read(request)?),
            _ => Err(Failure::new("there is no such route")),
        }
    }

    /// That of `--seed`, or else a new one each time.
    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(super::args::any_seed)
    }
}

fn read<T: DeserializeOwned>(request: Json) -> Result<T, Failure> {
    serde_json::from_value(request)
        .map_err(|error| Failure::new(format!("in the request: {error}")))
}

impl Api for Studio {
    fn is_search(&self, route: &str) -> bool {
        matches!(route, "think" | "analyse" | "tree" | "trial" | "playtest")
    }

    fn call(&self, route: &str, request: Json, job: &Job) -> Result<Json, Json> {
        self.answer(route, request, job).map_err(|failure| {
            json!({ "error": failure.cause(), "problems": failure.problems, "warnings": failure.warnings })
        })
    }
}

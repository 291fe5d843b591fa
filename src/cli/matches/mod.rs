//! `match`: games between programs, and what they show.

mod args;
mod field;
mod json;
mod order;
mod progress;
mod sweep;
mod terms;
mod text;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use plyground::{Game, Info, LoadError, RecordFormat};
use plyground_arena::ArenaError;
use plyground_arena::cluster::Cluster;
use plyground_arena::matches::{
    self, Book, Hands, News, Openings, Plan, Referee, Resources, Standings, Store,
};

use super::guests::Guests;
use super::report::{Failure, Report, counted};
use super::source::file_hash;
use super::start::Start;
use super::{Session, cluster, output};
pub use args::MatchArgs;
use field::Field;
pub use order::Order;
use progress::Progress;

const LARGEST_BOOK: u64 = 1 << 30;

pub fn run<G: Game>(
    start: Start<'_, G>,
    args: &MatchArgs,
    guests: &Guests<'_, G>,
    session: &Session,
) -> Result<Report, Failure> {
    let (game, start, field) = (start.line.game(), start.line, Field::read(args, guests)?);
    args.output.as_deref().map(|path| output::expect_ending(path, &["svg"])).transpose()?;
    let length = args.opening_moves.map(|moves| moves as usize);
    let book = args.openings.as_deref().map(|path| read_book(game, path, args, session));
    let (book, fingerprint) = book.transpose()?.unzip();
    let given_start = terms::of_start(&start);
    // Whoever names a position wants it played as it is.
    let length = length.or(given_start.as_ref().map(|_| 0));

    let mut rules = session.rules.clone();
    rules.hash = rules.hash.or_else(|| session.file.and_then(file_hash));
    let terms = terms::all(args, &field, &rules, given_start, fingerprint);
    // A caller's functions may have state, and seldom gain from threads.
    let jobs = args.jobs.or(guests.roles.iter().any(Option::is_some).then_some(1));
    let players = field.players.clone();
    let (mut event, store) = Event::new(args, field, jobs, &terms, game.info(), session)?;
    let (plan, records) = (event.plan.clone(), store.is_some());
    let order = || cluster::Order::Match(Order { plan, players: players.clone(), records });
    let team = session.caller.team(order, args.jobs);
    if let Some(team) = &team {
        event.resources.jobs = team.slots()?.max(1);
    }
    let referee = Referee {
        plan: &event.plan,
        entrants: &event.resources.entrants,
        guests: &|player| (guests.invite)(players[player].place),
        rules: &rules,
        openings: book.map_or_else(|| Openings::random(start, length, &event.plan), Openings::Book),
        records,
    };
    let stop = session.caller.stop();
    let openings = |games: &[u64]| Ok(serde_json::json!(referee.openings_for(games, stop)?));
    match &team {
        Some(team) => event.play(store, Hands::Cluster(team, &openings)),
        None => event.play(
            store,
            Hands::Threads(event.resources.jobs, &|| guests.attending(referee.worker())),
        ),
    }
}

/// The openings of a file, and its fingerprint.
fn read_book<'g, G: Game>(
    game: &'g G,
    path: &Path,
    args: &MatchArgs,
    session: &Session,
) -> Result<(Book<'g, G>, String), Failure> {
    let (name, format) = (path.display().to_string(), RecordFormat::of_path(path));
    let (bytes, text) = read_text(path)?;
    let length = args.opening_moves.map(|moves| moves as usize);
    let book = Book::read(game, &bytes, &text, format, length, args.games().div_ceil(2));
    let book = book.map_err(|error| match error {
        ArenaError::Other(why) => Failure::new(format!("in {name}: {why}")),
        fault => fault.into(),
    })?;
    if let Some(first) = book.over.first() {
        let count = counted(book.over.len() as u64, "opening");
        session.caller.note(&format!(
            "in {name}: left out {count} after which the game is over, first at {first}"
        ));
    }
    if book.is_empty() {
        return Err(Failure::new(match book.over.is_empty() {
            true => format!("{name} has no openings"),
            false => {
                format!("every opening of {name} ends the game; `--opening-moves` cuts them short")
            }
        }));
    }
    Ok((book, terms::of_text(&text)))
}

fn read_text(path: &Path) -> Result<(Vec<u8>, String), Failure> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    let read = File::open(path).and_then(|file| file.take(LARGEST_BOOK).read_to_end(&mut bytes));
    if read.map_err(|error| Failure::new(format!("can't read {name}: {error}")))? as u64
        == LARGEST_BOOK
    {
        return Err(Failure::new(format!("{name} is past the limit of 1 GiB for openings")));
    }
    let text = match plyground_lang::decode(&name, &bytes) {
        Ok(text) => text,
        // Records and comments come in old encodings, which spell moves alike.
        Err(_) if !bytes.contains(&0) => String::from_utf8_lossy(&bytes).into(),
        Err(problems) => return Err(LoadError::Problems(problems).into()),
    };
    Ok((bytes, text))
}

/// A match that is ready to be played.
struct Event<'a> {
    args: &'a MatchArgs,
    session: &'a Session<'a>,
    info: Info,
    plan: Plan,
    sweep: Option<sweep::Sweep>,
    resources: Resources,
}

impl<'a> Event<'a> {
    fn new(
        args: &'a MatchArgs,
        field: Field,
        jobs: Option<u16>,
        terms: &terms::Terms,
        info: Info,
        session: &'a Session<'a>,
    ) -> Result<(Event<'a>, Option<Store>), Failure> {
        // A short seed is easy to type again, and survives any reader of JSON.
        let (given, fresh) = (session.global.seed, session.global.rng().below(1_000_000_000));
        let store =
            args.out.as_deref().map(|out| Store::open(out, terms, given, fresh)).transpose()?;
        let plan = Plan {
            players: field.names,
            duels: field.duels,
            games: args.games(),
            max_moves: args.max_moves as usize,
            seed: store.as_ref().map(Store::seed).or(given).unwrap_or(fresh),
        };
        let (cores, jobs, has_depth) =
            (super::cores(), jobs.map(usize::from), info.depth.is_some());
        let resources = Resources::share(&field.entries, cores, jobs, plan.total(), has_depth);
        if resources.crowded && !session.caller.has_workers() {
            session.caller.note(&format!(
                "{} games at once are too many for {}, so players with a time limit will be \
                 weaker",
                resources.jobs,
                counted(cores as u64, "core")
            ));
        }
        Ok((Event { args, session, info, plan, sweep: field.sweep, resources }, store))
    }

    fn play(&self, mut store: Option<Store>, hands: Hands<'_, '_>) -> Result<Report, Failure> {
        let caller = self.session.caller;
        let mut standings = Standings::new(&self.plan, self.args.sprt());
        let mut progress = Progress::new(self.args.quiet, caller);
        // A file that can't be written should say so before the long part.
        self.args.output.as_deref().map(output::expect_writable).transpose()?;
        let played =
            matches::run(&mut standings, store.as_mut(), hands, caller.stop(), &mut |news| {
                match news {
                    News::Note(note) => progress.note(note),
                    News::Standings(standings) => {
                        caller.so_far(|| self.report(standings));
                        progress.show(standings);
                    }
                    News::Stopped(standings) => {
                        caller.so_far(|| self.report(standings));
                        progress.clear();
                        // The program may be ended before its players stop. If not, this is tried again.
                        let _ = self.plot(standings);
                    }
                }
            });
        progress.clear();
        played?;
        let report = self.report(&standings);
        Ok(caller.marked(self.plot(&standings).err().into_iter().fold(report, Report::but)))
    }

    fn report(&self, standings: &Standings<'_>) -> Report {
        Report::new(json::all(self, standings), text::all(self, standings))
    }

    fn plot(&self, standings: &Standings<'_>) -> Result<(), Failure> {
        match self.sweep.as_ref().zip(self.args.output.as_ref()).filter(|_| standings.games() > 0) {
            Some((sweep, path)) => {
                output::save(path, sweep.chart(&self.info.title, standings).svg())
            }
            None => Ok(()),
        }
    }
}

//! The conversation: which command is answered when.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use plyground_core::{Game, Line};
use plyground_search::Settings;

use super::command::{Command, Go, Setup};
use super::info::{NO_ANSWER, note, one_line};
use super::input;
use super::options::Options;
use super::position::{Follower, Root};
use super::thinker::{Task, Thinker, time_for};

/// The reader and the search wait when this many events are unheard.
const BACKLOG: usize = 256;

enum Event {
    Command(Command),
    /// The input has ended.
    End(io::Result<()>),
    Info(String),
    /// The search has ended, with its last word or a panic.
    Found(thread::Result<String>),
}

pub fn run<G: Game>(
    game: &G,
    undrawn: Option<&G>,
    settings: Settings,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let (sender, events) = mpsc::sync_channel(BACKLOG);
    let reader = sender.clone();
    thread::Builder::new().spawn(move || {
        let read = input::read(input, |command| reader.send(Event::Command(command)).is_ok());
        let _ = reader.send(Event::End(read));
    })?;
    let mut server = Server {
        link: Link { output, events, put_off: VecDeque::new(), ended: false, error: None },
        sender,
        title: one_line(&game.info().title),
        options: Options::new(&settings),
        settings,
        follower: Follower::new(game, undrawn),
        root: Ok(Root { line: Line::new(game), drawn: false }),
        thinker: Thinker::new(game),
        undrawn: undrawn.map(Thinker::new),
    };
    while let Some(command) = server.link.next_command() {
        match command {
            Command::Uci => server.introduce(),
            Command::IsReady => server.link.say("readyok"),
            Command::NewGame => server.forget(),
            Command::SetOption { name, value } => server.set_option(&name, &value),
            Command::Position(setup) => server.set_position(setup),
            Command::Go(go) => server.go(&go)?,
            Command::Stop | Command::PonderHit => {}
            Command::Quit => break,
            Command::Unknown(word) => server.link.complain(&format!("there is no command {word}")),
        }
    }
    server.link.error.map_or(Ok(()), Err)
}

struct Server<'g, G: Game, W> {
    link: Link<W>,
    sender: SyncSender<Event>,
    title: String,
    settings: Settings,
    options: Options,
    follower: Follower<'g, G>,
    /// The position, or why it was refused.
    root: Result<Root<'g, G>, String>,
    thinker: Thinker<'g, G>,
    undrawn: Option<Thinker<'g, G>>,
}

impl<G: Game, W: Write> Server<'_, G, W> {
    fn introduce(&mut self) {
        self.link.say(&format!("id name Plyground {} ({})", env!("CARGO_PKG_VERSION"), self.title));
        self.link.say("id author The Plyground project");
        self.options.declarations().for_each(|line| self.link.say(&line));
        self.link.say("uciok");
    }

    fn forget(&mut self) {
        self.thinker.forget();
        self.undrawn.iter_mut().for_each(Thinker::forget);
    }

    fn set_option(&mut self, name: &str, value: &str) {
        if name.eq_ignore_ascii_case("Clear Hash") {
            return self.forget();
        }
        let means = |options: &Options| (options.hash.value, options.threads.value);
        let before = means(&self.options);
        if let Err(error) = self.options.set(name, value) {
            self.link.complain(&error);
        }
        if means(&self.options) != before {
            self.forget();
        }
    }

    fn set_position(&mut self, setup: Result<Setup, String>) {
        let mut notes = Vec::new();
        self.root = setup.and_then(|setup| self.follower.follow(&setup, &mut notes));
        notes.iter().for_each(|text| self.link.say(&note(&format!("note: in position: {text}"))));
        if let Err(error) = &self.root {
            self.link.complain(&format!("in position: {error}"));
        }
    }

    fn go(&mut self, go: &Go) -> io::Result<()> {
        go.complaints.iter().for_each(|text| self.link.complain(&format!("in go: {text}")));
        let stop = &AtomicBool::new(false);
        let root = match &self.root {
            Ok(root) => root,
            Err(error) => {
                self.link.complain(&format!("no move, since the position was refused: {error}"));
                self.link.attend(go, None, stop, Some(NO_ANSWER.into()));
                return Ok(());
            }
        };
        let (mut settings, options) = (self.settings.clone(), &self.options);
        settings.limits = go.limits(root.line.to_move(), settings.limits, options.overhead());
        settings.memory = options.hash.value << 20;
        settings.threads = Some(options.threads.value);
        settings.top = if options.lines.value > 1 { options.lines.value } else { 0 };
        let time = time_for(settings.limits);

        let thinker = self.undrawn.as_mut().filter(|_| root.drawn).unwrap_or(&mut self.thinker);
        let sender = &self.sender;
        let tell = move |line| drop(sender.send(Event::Info(line)));
        let think = move || {
            thinker.think(Task { root, go, settings, stop }, &tell).unwrap_or_else(|fault| {
                tell(note(&format!("error: {fault}")));
                NO_ANSWER.into()
            })
        };
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, move || {
                let _ = sender.send(Event::Found(panic::catch_unwind(AssertUnwindSafe(think))));
            })?;
            self.link.attend(go, time, stop, None);
            Ok(())
        })
    }
}

/// Both streams.
struct Link<W> {
    output: W,
    events: Receiver<Event>,
    /// Commands that came during a search, and wait for its end.
    put_off: VecDeque<Command>,
    /// Whether no more commands will be heard.
    ended: bool,
    error: Option<io::Error>,
}

impl<W: Write> Link<W> {
    fn say(&mut self, line: &str) {
        let output = &mut self.output;
        let written =
            output.write_all(format!("{line}\n").as_bytes()).and_then(|()| output.flush());
        self.error = self.error.take().or(written.err());
    }

    fn complain(&mut self, text: &str) {
        self.say(&note(&format!("error: {text}")));
    }

    fn next_command(&mut self) -> Option<Command> {
        while self.error.is_none() && self.put_off.is_empty() && !self.ended {
            match self.events.recv().ok()? {
                Event::Command(command) => return Some(command),
                Event::End(read) => (self.ended, self.error) = (true, read.err()),
                Event::Info(_) | Event::Found(_) => {}
            }
        }
        self.put_off.pop_front().filter(|_| self.error.is_none())
    }

    /// Hears commands during a search, and says `bestmove` when it is both `found` and due.
    /// After `ponderhit`, the search stops once it has had its `time` in all.
    fn attend(
        &mut self,
        go: &Go,
        time: Option<Duration>,
        stop: &AtomicBool,
        mut found: Option<String>,
    ) {
        let began = Instant::now();
        let (mut waits, mut stopped, mut deadline) = (go.waits(), go.stopped, None::<Instant>);
        loop {
            // Nothing could end the wait any more, or the interface has gone on to another search.
            stopped |= waits && (self.ended || self.later_searches().next().is_some());
            stopped |= self.error.is_some() || deadline.is_some_and(|at| at <= Instant::now());
            stop.fetch_or(stopped, Relaxed);
            if let Some(best_move) = found.as_ref().filter(|_| stopped || !waits) {
                return self.say(best_move);
            }
            let left = deadline
                .filter(|_| !stopped)
                .map(|at| at.saturating_duration_since(Instant::now()));
            let Ok(event) = self.events.recv_timeout(left.unwrap_or(Duration::MAX)) else {
                continue;
            };
            match event {
                Event::Info(line) => self.say(&line),
                Event::Found(best) => {
                    found = Some(best.unwrap_or_else(|cause| panic::resume_unwind(cause)))
                }
                _ if self.ended => {}
                Event::End(read) => {
                    (self.ended, self.error) = (true, self.error.take().or(read.err()))
                }
                // After `stop` it waits for the move, so that `readyok` means all is done.
                Event::Command(Command::IsReady)
                    if !stopped || self.later_searches().next().is_some() =>
                {
                    self.say("readyok");
                }
                Event::Command(command @ (Command::Stop | Command::Quit)) => {
                    (stopped, self.ended) = (true, matches!(command, Command::Quit));
                    self.later_searches().for_each(|go| go.stopped = true);
                }
                Event::Command(Command::PonderHit) => match self.later_searches().last() {
                    Some(later) => later.ponder = false,
                    None if go.ponder && !go.infinite => {
                        (waits, deadline) = (false, time.and_then(|time| began.checked_add(time)));
                    }
                    None => {}
                },
                Event::Command(mut command) => {
                    if let Command::Go(later) = &mut command {
                        later.heard = None;
                    }
                    self.put_off.push_back(command);
                }
            }
        }
    }

    fn later_searches(&mut self) -> impl Iterator<Item = &mut Go> {
        self.put_off.iter_mut().filter_map(|command| match command {
            Command::Go(go) => Some(&mut **go),
            _ => None,
        })
    }
}

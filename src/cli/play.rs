//! `play`.

use std::io::{self, BufRead, ErrorKind, IsTerminal, Read};
use std::time::Instant;

use plyground::{
    Ending, Engine, Game, MoveError, Payoff, Picture, Player, Settings, Verdict, limits,
};
use plyground_formats::record::{Mistyped, play_typed};
use plyground_protocol::client::{Competitor, Entrant, NoMove};
use serde_json::json;

use super::args::PlayArgs;
use super::output::Output;
use super::player::{self, Contestant};
use super::report::{
    Failure, Report, grouped, legal_moves_text, payoff_json, result_text, wrapped,
};
use super::save::Saver;
use super::start::Start;
use super::verdict::{verdict_json, verdict_text};
use super::worth::Worth;
use super::{Session, interrupt};

const HELP: &str = "Type a move, or: moves, hint, undo, board, position, rules, help, quit.";

pub fn run<G: Game>(game: &G, args: &PlayArgs, session: &Session) -> Result<Report, Failure> {
    let mut rng = session.global.rng();
    let mut read = |flag, text| player::read(flag, text, session.global, &mut rng);
    let players = [read("--first", &args.first)?, read("--second", &args.second)?];
    let start = Start::new(game, &args.start, session)?;
    let saver = args.save.as_deref().map(|path| Saver::new(path, game, &start.info, session));
    let saver = saver.transpose()?;
    let [first, second] = players;
    let engines =
        [seat("--first", first, &start, session)?, seat("--second", second, &start, session)?];
    let mut advice = Settings::default();
    advice.seed = rng.word();
    let mut table = Table {
        resumed_at: start.line.moves().len(),
        start,
        names: game.info().players,
        engines,
        loss: None,
        saver,
        successors: [None, None],
        adviser: Engine::new(game, advice),
        output: session.output,
    };
    table.sign([&args.first, &args.second]);
    let (played, saved) = (table.play(), table.save());
    let played = match played {
        Ok(_) | Err(Stop::Left) => saved.and(played),
        failed => failed,
    };
    let report = match played {
        Ok(payoff) => table.report(payoff),
        Err(Stop::Left) => table.report(None),
        Err(Stop::Failed(failure)) => return Err(failure),
    };
    table.engines.iter_mut().flatten().for_each(Competitor::quit);
    // Freeing large tables takes time that the end of the program doesn't.
    std::mem::forget(table);
    Ok(interrupt::marked(report))
}

/// A program that is ready to play, or `None` for a person.
fn seat<'g, G: Game>(
    flag: &str,
    contestant: Contestant,
    start: &Start<'g, G>,
    session: &Session,
) -> Result<Option<Competitor<'g, G>>, Failure> {
    let (seed, entrant) = match contestant {
        Contestant::Human => return Ok(None),
        Contestant::Computer(settings) => (settings.seed, Entrant::Own(settings)),
        Contestant::Outside(settings) => (0, Entrant::Outside(settings)),
    };
    let mut program = Competitor::new(start.line.game(), entrant, session.rules);
    program.new_game(&start.line, seed, &interrupt::STOP).map_err(|error| match error {
        NoMove::Lost(_, why) | NoMove::Unusable(why) => Failure::new(format!("in {flag}: {why}")),
        other => other.into(),
    })?;
    if let Some(note) = program.outside().and_then(|engine| engine.note()) {
        session.output.note(&format!("note: {note}"));
    }
    Ok(Some(program))
}

/// A resignation or a forfeit.
struct Loss {
    loser: Player,
    ending: Ending,
    reason: String,
}

/// Why a game stops before its end.
enum Stop {
    /// By `quit`, Ctrl-C, the end of the input or a closed pipe.
    Left,
    Failed(Failure),
}

impl From<plyground::Fault> for Stop {
    fn from(fault: plyground::Fault) -> Stop {
        Stop::Failed(fault.into())
    }
}

impl From<MoveError> for Stop {
    fn from(error: MoveError) -> Stop {
        match error {
            MoveError::Fault(fault) => fault.into(),
            other => Stop::Failed(Failure::new(other)),
        }
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        match error.kind() {
            ErrorKind::BrokenPipe => Stop::Left,
            _ => Stop::Failed(Failure::new(format!("can't use the terminal: {error}"))),
        }
    }
}

struct Table<'g, G: Game> {
    start: Start<'g, G>,
    names: [String; 2],
    /// `None` for a person.
    engines: [Option<Competitor<'g, G>>; 2],
    loss: Option<Loss>,
    saver: Option<Saver>,
    /// The names that programs get in the record, once they have played in another's place.
    successors: [Option<String>; 2],
    /// How many moves there were at the start.
    resumed_at: usize,
    /// Gives hints.
    adviser: Engine<'g, G>,
    output: Output,
}

impl<G: Game> Table<'_, G> {
    /// Plays to the end, or to a `loss` or the limit on moves, where there is no payoff.
    fn play(&mut self) -> Result<Option<Payoff>, Stop> {
        let people = self.engines.iter().any(Option::is_none);
        self.say(&self.start.line.game().info().title)?;
        if people {
            self.say(&format!("{}{HELP}", self.rules()))?;
        }
        // Between two programs, a board for each move is of use only to someone watching.
        let watched = people || io::stdout().is_terminal();
        let mut next_save = Instant::now();
        loop {
            // A record takes as long to write as the game is long, and programs can move faster.
            let now = Instant::now();
            if people || now >= next_save {
                self.save()?;
                next_save = now + 10 * now.elapsed();
            }
            let payoff = self.start.line.payoff()?;
            let ended = payoff.is_some() || self.loss.is_some() || self.start.line.at_move_limit();
            if watched || ended {
                self.draw()?;
            }
            if ended {
                return Ok(payoff);
            }
            let mover = self.mover();
            // A report costs as much as the game is long, and a program heeds Ctrl-C by itself.
            let played = self.start.line.moves().len();
            if self.engines[mover].is_none() || played < 500 || played.is_multiple_of(100) {
                interrupt::so_far(self.report(None));
            }
            let other_clock = self.engines[1 - mover].as_ref().and_then(Competitor::clock);
            let Some(engine) = &mut self.engines[mover] else {
                self.ask_person()?;
                continue;
            };
            self.start.line.check_texts()?;
            let chosen = engine.choose(&self.start.line, other_clock, &interrupt::STOP);
            if interrupt::stopped() {
                return Err(Stop::Left);
            }
            if let (Some(saver), Some(name)) = (&mut self.saver, self.successors[mover].take()) {
                saver.info.players[mover] = name;
            }
            match chosen {
                Ok(choice) => {
                    self.start.line.play(&choice.play.actions)?;
                    self.say(&format!("{} plays {}.", self.names[mover], choice.play))?;
                }
                Err(NoMove::Lost(ending, reason)) => {
                    self.loss = Some(Loss { loser: Player::BOTH[mover], ending, reason });
                }
                Err(other) => return Err(Stop::Failed(other.into())),
            }
        }
    }

    /// Names the players in the record. A person who resumes a game keeps the name that it has.
    fn sign(&mut self, given: [&str; 2]) {
        let own_names = self.engine_names().map(|name| name.map(String::from));
        let Some(saver) = &mut self.saver else { return };
        for (side, name) in saver.info.players.iter_mut().enumerate() {
            let new = own_names[side].clone().unwrap_or_else(|| given[side].into());
            if name.is_empty() {
                *name = new;
            } else {
                self.successors[side] = Some(new);
            }
        }
    }

    fn save(&mut self) -> Result<(), Stop> {
        let verdict = self.saver.as_ref().and_then(|_| self.verdict());
        let line = &self.start.line;
        let Some(saver) = &mut self.saver else { return Ok(()) };
        // A result that the record came with, such as a resignation, stands until play goes on.
        if verdict.is_some() || line.moves().len() != self.resumed_at {
            saver.info.verdict = verdict;
        }
        saver.info.remarks.retain(|&index, _| index < line.moves().len());
        saver.write(line).map_err(Stop::Failed)
    }

    /// The result, by the rules or by a loss, once there is one.
    fn verdict(&self) -> Option<Verdict> {
        match &self.loss {
            Some(loss) => Some(Verdict::new(Some(loss.loser.opponent()), loss.ending)),
            // A fault here has already ended the game with its own report.
            None => Verdict::of_line(&self.start.line).ok()?,
        }
    }

    /// What each outside engine calls itself.
    fn engine_names(&self) -> [Option<&str>; 2] {
        self.engines.each_ref().map(|engine| Some(engine.as_ref()?.outside()?.name()))
    }

    fn mover(&self) -> usize {
        self.start.line.game().to_move(self.start.line.state()).index()
    }

    fn say(&self, text: &str) -> io::Result<()> {
        self.output.show("", &format!("{text}\n"))
    }

    fn draw(&self) -> io::Result<()> {
        let picture = Picture::new(&self.start.line).text(self.output.colour);
        self.output.show(&format!("\n{picture}"), "")
    }

    fn rules(&self) -> String {
        let about = self.start.line.game().info().about;
        if about.is_empty() { about } else { wrapped("", about.split_whitespace(), 0) + "\n" }
    }

    /// Reads lines until one of them changes the position.
    fn ask_person(&mut self) -> Result<(), Stop> {
        let legal: Vec<_> =
            self.start.line.legal_moves()?.into_iter().map(|legal| legal.text).collect();
        let forced =
            if let [only] = &legal[..] { format!(" (only {only})") } else { String::new() };
        let prompt = format!("{} to move{forced}> ", self.names[self.mover()]);
        loop {
            self.output.show("", &prompt)?;
            let typed = read_line()?;
            // A terminal has echoed the line already.
            if typed.is_none() || !io::stdin().is_terminal() {
                self.say(typed.as_deref().unwrap_or(""))?;
            }
            let typed = typed.filter(|_| !interrupt::stopped()).ok_or(Stop::Left)?;
            // A move comes before a command of the same name, which `/` then reaches.
            let words: Vec<_> = typed.split_whitespace().collect();
            let mut why = None;
            for text in [words.join("_"), words.concat()] {
                match play_typed(&mut self.start.line, &text) {
                    Err(Mistyped::Illegal { reason, .. }) => why = reason,
                    Err(Mistyped::Other(error)) => return Err(error.into()),
                    Ok(()) => return Ok(()),
                }
            }
            match typed.strip_prefix('/').unwrap_or(&typed).to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" => return Err(Stop::Left),
                "help" | "?" => self.say(HELP)?,
                "rules" if self.rules().is_empty() => {
                    self.say("The rule file has no `about` text.")?
                }
                "rules" => self.say(self.rules().trim_end())?,
                "board" => self.draw()?,
                "position" => self.say(&self.start.position_text())?,
                "moves" => {
                    self.say(&wrapped("Legal moves:", legal.iter().map(String::as_str), 2))?
                }
                "hint" => self.hint()?,
                "undo" if self.undo()? => return Ok(()),
                "undo" => self.say("There is no move of yours to take back.")?,
                _ => {
                    let shown: String = typed.chars().take(60).collect();
                    let why = why.as_deref().unwrap_or("is not a legal move");
                    self.say(&format!("`{shown}` {why}.\n{}", legal_moves_text(&legal, &typed)))?;
                }
            }
        }
    }

    fn hint(&mut self) -> Result<(), Stop> {
        let analysis = self.adviser.analyze(&self.start.line, &interrupt::STOP, |_| {})?;
        if interrupt::stopped() {
            return Err(Stop::Left);
        }
        let value = Worth::of(&analysis).text(self.start.line.game());
        let best = analysis.best.map_or(String::new(), |best| best.text);
        Ok(self.say(&format!("Hint: {best} ({value})"))?)
    }

    /// Takes back a person's last move and the replies to it, if there is such a move.
    fn undo(&mut self) -> io::Result<bool> {
        let line = &mut self.start.line;
        let by_person =
            |state: &G::State| self.engines[line.game().to_move(state).index()].is_none();
        let Some(kept) = line.states()[..line.moves().len()].iter().rposition(by_person) else {
            return Ok(false);
        };
        let texts: Vec<_> = line.moves()[kept..].iter().map(|played| played.text.clone()).collect();
        for _ in &texts {
            line.undo();
        }
        self.say(&format!("Took back {}.", texts.join(" "))).map(|()| true)
    }

    fn report(&self, payoff: Option<Payoff>) -> Report {
        let (line, game) = (&self.start.line, self.start.line.game());
        let moves: Vec<_> = line.moves().iter().map(|played| played.text.as_str()).collect();
        let verdict = (payoff.is_some() || self.loss.is_some()).then(|| self.verdict()).flatten();
        let unfinished = verdict.is_none() && line.at_move_limit();
        let result = match payoff {
            Some(payoff) => result_text(game, payoff),
            None if let Some(verdict) = verdict => format!("{}.", verdict_text(game, verdict)),
            None if unfinished => {
                let limit = grouped(limits::MOVES_PER_GAME as u64);
                format!("The game is unfinished at the limit of {limit} moves.")
            }
            None => "The game was left before its end.".into(),
        };
        let record =
            if moves.is_empty() { String::new() } else { wrapped("Moves:", moves.clone(), 2) };
        let awarded = self.loss.as_ref().map(|loss| -loss.loser.sign());
        let forfeit = self.loss.as_ref().filter(|loss| loss.ending != Ending::Resignation);
        let json = json!({
            "moves": moves,
            "payoff": awarded.map_or_else(|| payoff_json(game, payoff), Into::into),
            "over": verdict.is_some(),
            "unfinished": unfinished,
            "result": verdict_json(verdict),
            "forfeit": forfeit.map(|it| json!({ "player": it.loser.index(), "reason": it.reason })),
            "engines": self.engine_names(),
        });
        let blame = |loss: &Loss| format!("{}: {}", self.names[loss.loser.index()], loss.reason);
        let message = forfeit.map(blame).unwrap_or_default();
        Report { message, ..Report::new(json, format!("{record}\n{result}")) }
    }
}

/// The next line, in whatever encoding and cut to a sane length, or `None` at the end of the input.
fn read_line() -> io::Result<Option<String>> {
    const LONGEST: u64 = 1 << 16;
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    if input.by_ref().take(LONGEST).read_until(b'\n', &mut bytes)? as u64 == LONGEST
        && !bytes.ends_with(b"\n")
    {
        input.skip_until(b'\n')?;
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok((!bytes.is_empty()).then(|| text.trim_start_matches('\u{feff}').trim().to_owned()))
}

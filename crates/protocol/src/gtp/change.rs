//! Commands that change the game's options.
//!
//! A plug-in doesn't list its options, so each likely set is loaded in turn until the command
//! succeeds. If it never does, the old game is loaded again, and the board is as it was.

use std::fs::File;
use std::io::{self, Write};

use plyground_core::Game;
use plyground_formats::record::{RecordFormat, Records, StoredGame};

use super::commands::Seat;
use super::request::Request;
use super::table::{History, Table};
use super::vertex::Vocabulary;
use super::{Failure, Options, SYNTAX, Server};

const UNACCEPTABLE: &str = "unacceptable size";
const UNLOADABLE: &str = "cannot load file";

pub(super) enum Change {
    /// Columns and rows.
    Size(u8, u8),
    Komi(f64),
    /// With how many of its moves to play.
    Record(Box<StoredGame>, Option<usize>),
}

impl Change {
    pub fn size(request: &Request, words: &Vocabulary) -> Result<Change, Failure> {
        let side =
            |at| u8::try_from(request.number::<i64>(at)?).map_err(|_| Failure::from(UNACCEPTABLE));
        let (width, board) = (side(0)?, words.board());
        Ok(match request.arguments.len() {
            // An interface that knows only squares is told the longer side, and sends that back.
            1 if width == board.width.max(board.height) => Change::Size(board.width, board.height),
            1 => Change::Size(width, width),
            _ => Change::Size(width, side(1)?),
        })
    }

    pub fn komi(request: &Request) -> Result<Change, Failure> {
        let komi = request.word(0)?.replace(',', ".").parse().ok();
        Ok(Change::Komi(komi.filter(|komi: &f64| komi.is_finite()).ok_or(SYNTAX)?))
    }

    /// The file's name may have spaces. The number is of the first move that isn't played.
    pub fn record(request: &Request) -> Result<Change, Failure> {
        let (last, rest) = request.arguments.split_last().ok_or(SYNTAX)?;
        let before = last.parse::<usize>().ok().filter(|_| !rest.is_empty());
        let name = if before.is_some() { rest } else { &request.arguments }.join(" ");
        let name = name.trim_matches('"');
        let failure = |cause: &dyn std::fmt::Display| {
            Failure::because(UNLOADABLE, format!("{name}: {cause}"))
        };
        let file = File::open(name).map_err(|error| failure(&error))?;
        let format = RecordFormat::of_path(name).or(Some(RecordFormat::Sgf));
        let first = Records::new(file, format).map_err(|error| failure(&error))?.next();
        let stored = first.ok_or_else(|| failure(&"it holds no game"))?;
        let most = before.map(|before| before.saturating_sub(1));
        Ok(Change::Record(stored.map_err(|error| failure(&error))?.into(), most))
    }

    /// The sets of options to try, best first. An empty one is the game in hand.
    fn attempts(&self, words: &Vocabulary) -> Vec<Options> {
        let option = |name: &str, value: &dyn ToString| (name.to_owned(), value.to_string());
        let board = words.board();
        match self {
            Change::Size(width, height) if (*width, *height) == (board.width, board.height) => {
                vec![Vec::new()]
            }
            Change::Size(width, height) => {
                let square = (width == height).then(|| vec![option("size", width)]);
                let names = [("width", "height"), ("columns", "rows")];
                let oblong =
                    names.map(|(across, up)| vec![option(across, width), option(up, height)]);
                square.into_iter().chain(oblong).collect()
            }
            Change::Komi(komi) => {
                // These name the same winner, as far as the rules' units and range allow.
                let most = board.cells.len() as f64;
                let half = if komi.fract() == 0.0 { *komi } else { komi.floor() + 0.5 };
                let within = |most: f64| half.clamp(-most, most);
                let near = [*komi, half, komi.round(), within(most + 0.5), within(most)];
                near.iter().map(|komi| vec![option("komi", komi)]).chain([Vec::new()]).collect()
            }
            Change::Record(stored, _) => {
                let all = stored.rules().options;
                let only = |names: &[&str]| {
                    all.iter().filter(|(name, _)| names.contains(&name.as_str())).cloned().collect()
                };
                vec![all.clone(), only(&["size", "width", "height"]), only(&["komi"]), Vec::new()]
            }
        }
    }

    /// The board after the command, if this game is one that it asks for.
    fn apply<'g, G: Game>(
        &self,
        game: &'g G,
        history: &History,
        note: &mut dyn FnMut(&str),
    ) -> Result<Table<'g, G>, Failure> {
        match self {
            Change::Size(width, height) => {
                let size = game.info().board.map(|board| (board.width, board.height));
                (size == Some((*width, *height)))
                    .then(|| Table::new(game))
                    .ok_or(UNACCEPTABLE.into())
            }
            Change::Komi(_) => Table::replay(game, history),
            Change::Record(stored, most) => {
                let record = stored.replay(game, *most);
                let record = record.map_err(|error| Failure::because(UNLOADABLE, error))?;
                record.notes.iter().for_each(|text| note(&format!("loadsgf: {text}")));
                Ok(Table::of_line(record.line))
            }
        }
    }
}

/// A command that waits for its game.
pub(super) struct Pending {
    request: Request,
    change: Change,
    /// Whole sets of options, the next one last.
    untried: Vec<Options>,
    before: Options,
    /// What the caller has been asked to load.
    asked: Option<Options>,
    /// Why it couldn't.
    pub refusal: Option<String>,
    /// The first failure with a game that did load, and the first refusal.
    failure: Option<Failure>,
    first_refusal: Option<String>,
    /// Whether every attempt has failed, and the old game has been asked for.
    retreating: bool,
}

impl Pending {
    pub fn new(request: Request, change: Change, before: &Options, words: &Vocabulary) -> Pending {
        let mut untried = Vec::new();
        // What an earlier record switched on isn't part of this one's rules.
        if let Change::Record(stored, _) = &change {
            untried.push(stored.rules().options);
            untried[0].sort();
        }
        for mut options in change.attempts(words) {
            let is_kept =
                |(name, _): &&(String, String)| options.iter().all(|(set, _)| set != name);
            options.extend(before.iter().filter(is_kept).cloned().collect::<Options>());
            options.sort();
            if !untried.contains(&options) {
                untried.insert(0, options);
            }
        }
        Pending {
            request,
            change,
            untried,
            before: before.clone(),
            asked: None,
            refusal: None,
            failure: None,
            first_refusal: None,
            retreating: false,
        }
    }

    /// The reply when every attempt has failed.
    fn last_word(self) -> (Request, Result<String, Failure>) {
        let cause = self.failure.and_then(|failure| failure.cause).or(self.first_refusal);
        let reply = match self.change {
            Change::Size(..) => Err(Failure { text: UNACCEPTABLE.into(), cause }),
            Change::Komi(_) => Ok(String::new()),
            Change::Record(..) => Err(Failure { text: UNLOADABLE.into(), cause }),
        };
        (self.request, reply)
    }
}

impl Server {
    /// Takes a waiting command as far as it goes with this game, and gives the options that it
    /// needs next, if any.
    pub(super) fn settle<G: Game>(
        &mut self,
        seat: &mut Seat<'_, G>,
        output: &mut dyn Write,
        note: &mut dyn FnMut(&str),
    ) -> io::Result<Option<Options>> {
        let Some(mut pending) = self.pending.take() else { return Ok(None) };
        let game = seat.table.line.game();
        match (pending.asked.take(), pending.refusal.take()) {
            (_, Some(refusal)) => pending.first_refusal = pending.first_refusal.or(Some(refusal)),
            (Some(loaded), None) => {
                self.options.clone_from(&loaded);
                pending.untried.extend((!pending.retreating).then_some(loaded));
            }
            (None, None) => {}
        }
        while pending.untried.pop_if(|options| *options == self.options).is_some() {
            match pending.change.apply(game, &self.history, note) {
                Ok(table) => {
                    seat.table = table;
                    match (&pending.change, self.options.iter().find(|(name, _)| name == "komi")) {
                        (Change::Komi(wanted), Some((_, set))) if *set != wanted.to_string() => {
                            note(&format!("komi: the rules don't take {wanted}, so it is {set}"));
                        }
                        (Change::Komi(_), _) => {}
                        _ => self.clocks.reset(),
                    }
                    return pending.request.reply(&Ok(String::new()), output, note).map(|()| None);
                }
                Err(failure) => pending.failure = pending.failure.or(Some(failure)),
            }
        }
        pending.asked = pending.untried.pop();
        if pending.asked.is_none() && !pending.retreating && self.options != pending.before {
            (pending.asked, pending.retreating) = (Some(pending.before.clone()), true);
        }
        if let Some(options) = pending.asked.clone() {
            self.pending = Some(pending);
            return Ok(Some(options));
        }
        seat.table = Table::replay(game, &self.history).unwrap_or_else(|_| {
            note("the rules have changed on disk, so the board is cleared");
            Table::new(game)
        });
        let (request, reply) = pending.last_word();
        request.reply(&reply, output, note).map(|()| None)
    }
}

//! Openings from a file.

use plyground_core::{Fault, Game, Line, MoveError};
use plyground_formats::read_position;
use plyground_formats::record::{RecordFormat, Records, StoredGame, each_typed};

use super::ArenaError;

/// The openings of a file, in its order. After the last comes the first again.
pub struct Book<'g, G: Game> {
    game: &'g G,
    openings: Vec<Opening<G>>,
    /// The places of those that were left out because the game is over.
    pub over: Vec<String>,
}

struct Opening<G: Game> {
    start: G::State,
    moves: Vec<Vec<G::Action>>,
}

impl<'g, G: Game> Book<'g, G> {
    /// Reads the first `most` openings, each cut to `length` moves. The file is a collection of
    /// records, or else its `text` has an opening on each line. `format` is what its name promises.
    pub fn read(
        game: &'g G,
        bytes: &[u8],
        text: &str,
        format: Option<RecordFormat>,
        length: Option<usize>,
        most: u64,
    ) -> Result<Self, ArenaError> {
        let mut book = Book { game, openings: Vec::new(), over: Vec::new() };
        let mut lines = entries(text);
        let openings: &mut dyn Iterator<Item = _> = if is_collection(text, format) {
            let records = Records::new(bytes, format).map_err(|error| error.to_string())?;
            &mut records.zip(1..).map(|(stored, number)| {
                let line = stored.map_err(|error| error.to_string());
                (format!("game {number}"), line.and_then(|it| replay(game, &it, length)))
            })
        } else {
            &mut lines
                .by_ref()
                .map(|(number, text)| (format!("line {number}"), read_line(game, text, length)))
        };
        while (book.openings.len() as u64) < most
            && let Some((place, line)) = openings.next()
        {
            let mut line = line.map_err(|error| format!("{place}: {error}"))?;
            while length.is_some_and(|length| line.moves().len() > length) {
                line.undo();
            }
            if line.payoff()?.is_some() {
                book.over.push(place);
            } else {
                let moves = line.moves().iter().map(|played| played.actions.clone()).collect();
                book.openings.push(Opening { start: line.states()[0].clone(), moves });
            }
        }
        Ok(book)
    }

    /// Whether it has no opening, and so can't be played.
    pub fn is_empty(&self) -> bool {
        self.openings.is_empty()
    }

    pub(super) fn get(&self, number: u64) -> Result<Line<'g, G>, Fault> {
        let opening = &self.openings[(number % self.openings.len() as u64) as usize];
        let mut line = Line::starting_at(self.game, opening.start.clone());
        for actions in &opening.moves {
            line.try_play(actions)?;
        }
        Ok(line)
    }
}

/// The lines that say something, with their numbers.
fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let trimmed = lines.map(move |line| line.trim_matches(blank));
    (1..).zip(trimmed).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// Whether games take more than a line each, as tags, SGF and our own records show.
fn is_collection(text: &str, format: Option<RecordFormat>) -> bool {
    let start = entries(text).next().map_or(String::new(), |(_, line)| line.to_lowercase());
    let is_tag = start.starts_with('[') && start.contains('"');
    let is_sgf =
        start.strip_prefix('(').is_some_and(|rest| rest.is_empty() || rest.trim().starts_with(';'));
    format.is_some() || is_tag || is_sgf || start.starts_with("plyground record")
}

fn replay<'g, G: Game>(
    game: &'g G,
    stored: &StoredGame,
    length: Option<usize>,
) -> Result<Line<'g, G>, String> {
    stored.replay(game, length).map(|record| record.line).map_err(|error| error.to_string())
}

/// Moves, a position, `POSITION moves MOVES`, or a game in the notation of its records.
fn read_line<'g, G: Game>(
    game: &'g G,
    text: &str,
    length: Option<usize>,
) -> Result<Line<'g, G>, String> {
    let mut words: Vec<_> = text.split_whitespace().take_while(|word| *word != "#").collect();
    let from_start = play(Line::new(game), &words);
    let Err((played, not_moves)) = from_start else { return from_start.map_err(|(_, why)| why) };

    words.drain(..usize::from(words[0].eq_ignore_ascii_case("position")));
    let split = words.iter().position(|word| word.eq_ignore_ascii_case("moves"));
    let (position, moves) =
        split.map_or((&words[..], &[][..]), |at| (&words[..at], &words[at + 1..]));
    let not_position = match read_position(game, &position.join(" ")) {
        Ok(start) => {
            return play(Line::starting_at(game, start.state), moves).map_err(|(_, why)| why);
        }
        Err(error) => error.to_string(),
    };

    let formats = [RecordFormat::Pgn, RecordFormat::Pdn, RecordFormat::Othello];
    let format = formats.into_iter().find(|format| format.suits(game.info().notation));
    let text = words.join(" ");
    let stored = format.and_then(|it| Records::new(text.as_bytes(), Some(it)).ok()?.next()?.ok());
    match stored.map(|stored| replay(game, &stored, length)) {
        Some(Ok(line)) if line.moves().len() > played || Some(line.moves().len()) == length => {
            Ok(line)
        }
        _ if played > 0 => Err(not_moves),
        _ if split.is_some() || text.contains(['/', ':', '=']) => Err(not_position),
        Some(Err(error)) => Err(error.strip_prefix("line 1: ").unwrap_or(&error).into()),
        _ => Err(not_moves),
    }
}

/// Plays moves that have spaces or commas between them. An error comes with how many were legal.
fn play<'g, G: Game>(
    mut line: Line<'g, G>,
    words: &[&str],
) -> Result<Line<'g, G>, (usize, String)> {
    each_typed(&words.join(" "), |text| {
        let (played, shown) = (line.moves().len(), text.chars().take(40).collect::<String>());
        let why = match line.play_text(text) {
            Ok(()) => return Ok(()),
            Err(MoveError::Illegal(_)) => "is not legal".into(),
            Err(other) => format!("can't be played: {other}"),
        };
        Err((played, format!("move {}, `{shown}`, {why}", played + 1)))
    })?;
    Ok(line)
}

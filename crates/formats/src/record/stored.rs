//! A file as a stream of games.

use std::io::Read;

use plyground_core::Game;

use super::input::Input;
use super::{Record, RecordError, RecordFormat, RecordedRules, othello, own, pdn, pgn, sgf, sniff};

/// The games of a file, one at a time, so a collection may have any size.
///
/// A broken game is an error in its place. The games after it still come, if their starts can be
/// found.
pub struct Records<'r> {
    input: Input<'r>,
    format: RecordFormat,
    /// Whether each line of an Othello transcript is a game.
    a_game_a_line: bool,
}

impl<'r> Records<'r> {
    /// Reads bytes in UTF-8, UTF-16 or a legacy encoding. Their start tells the format; where it
    /// doesn't, `expected` does.
    pub fn new(
        source: impl Read + 'r,
        expected: Option<RecordFormat>,
    ) -> Result<Records<'r>, RecordError> {
        let mut input = Input::new(source);
        input.skip_space();
        let format = sniff::format(input.ahead(), expected);
        input.failure().map_or(Ok(()), Err)?;
        let format = format?;
        let a_game_a_line =
            format == RecordFormat::Othello && othello::has_a_game_a_line(input.ahead());
        Ok(Records { format, input, a_game_a_line })
    }

    /// The format of the file.
    pub fn format(&self) -> RecordFormat {
        self.format
    }
}

impl Iterator for Records<'_> {
    type Item = Result<StoredGame, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let input = &mut self.input;
        input.begin_game();
        let next = match self.format {
            RecordFormat::Plyground => own::next(input).map(|game| game.map(Stored::Own)),
            RecordFormat::Pgn => pgn::next(input).map(|game| game.map(Stored::Pgn)),
            RecordFormat::Sgf => sgf::next(input).map(|game| game.map(Stored::Sgf)),
            RecordFormat::Pdn => pdn::next(input).map(|game| game.map(Stored::Pdn)),
            RecordFormat::Othello => {
                othello::next(input, self.a_game_a_line).map(|game| game.map(Stored::Othello))
            }
        };
        input.failure().map(Err).or(next).map(|game| game.map(StoredGame))
    }
}

/// One game of a file, whose moves haven't been checked yet.
pub struct StoredGame(Stored);

enum Stored {
    Own(own::Stored),
    Pgn(pgn::Stored),
    Sgf(sgf::Stored),
    Pdn(pdn::Stored),
    Othello(othello::Stored),
}

impl StoredGame {
    /// The rules that it asks for.
    pub fn rules(&self) -> RecordedRules {
        match &self.0 {
            Stored::Own(game) => game.rules(),
            Stored::Pgn(game) => game.rules(),
            Stored::Sgf(game) => game.rules(),
            Stored::Pdn(game) => game.rules(),
            Stored::Othello(game) => game.rules(),
        }
    }

    /// The format that it is in.
    pub fn format(&self) -> RecordFormat {
        match &self.0 {
            Stored::Own(_) => RecordFormat::Plyground,
            Stored::Pgn(_) => RecordFormat::Pgn,
            Stored::Sgf(_) => RecordFormat::Sgf,
            Stored::Pdn(_) => RecordFormat::Pdn,
            Stored::Othello(_) => RecordFormat::Othello,
        }
    }

    /// Plays the main line by these rules. With `most`, it stops after that many of the moves that
    /// the file gives, so what comes before an illegal move can still be seen.
    pub fn replay<'g, G: Game + ?Sized>(
        &self,
        game: &'g G,
        most: Option<usize>,
    ) -> Result<Record<'g, G>, RecordError> {
        let (format, info) = (self.format(), game.info());
        if !format.suits(info.notation) {
            return Err(RecordError::new(format!(
                "the file is {format}, which can't hold a game of {}",
                info.title
            )));
        }
        match &self.0 {
            Stored::Own(stored) => stored.replay(game, most),
            Stored::Pgn(stored) => stored.replay(game, most),
            Stored::Sgf(stored) => stored.replay(game, most),
            Stored::Pdn(stored) => stored.replay(game, most),
            Stored::Othello(stored) => stored.replay(game, most),
        }
    }
}

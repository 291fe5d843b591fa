//! Records of games: our own format for any game, and PGN, SGF, PDN and Othello transcripts.
//!
//! Reading has two steps. [`Records`] cuts a file into [`StoredGame`]s without knowing any rules,
//! and each says which game it needs. [`StoredGame::replay`] then plays it by those rules.

mod input;
mod movetext;
mod othello;
mod own;
mod pdn;
mod pgn;
mod sgf;
mod sniff;
mod stored;
mod typed;

use std::fmt;
use std::path::Path;

use plyground_core::{Fault, Game, Line, Notation, Player};

pub use sgf::{black_player, fixed_handicap};
pub use stored::{Records, StoredGame};
pub use typed::{Mistyped, each_typed, play_typed};

/// A way of writing games down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordFormat {
    /// Our own, for any game. It holds the rules too.
    Plyground,
    /// Portable Game Notation, for chess.
    Pgn,
    /// Smart Game Format, for Go, Reversi, Gomoku and Hex.
    Sgf,
    /// Portable Draughts Notation.
    Pdn,
    /// The cells of a game of Reversi, run together.
    Othello,
}

impl RecordFormat {
    /// The format that a file's extension promises, in any letter case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<RecordFormat> {
        Some(match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "record" => RecordFormat::Plyground,
            "pgn" => RecordFormat::Pgn,
            "sgf" | "hsgf" => RecordFormat::Sgf,
            "pdn" => RecordFormat::Pdn,
            "oth" | "othello" => RecordFormat::Othello,
            _ => return None,
        })
    }

    /// Whether it can hold games of this notation.
    pub fn suits(self, notation: Option<Notation>) -> bool {
        use Notation::{Chess, Draughts, Go, Gomoku, Hex, Othello};
        matches!(
            (self, notation),
            (RecordFormat::Plyground, _)
                | (RecordFormat::Pgn, Some(Chess))
                | (RecordFormat::Sgf, Some(Go | Gomoku | Hex | Othello))
                | (RecordFormat::Pdn, Some(Draughts))
                | (RecordFormat::Othello, Some(Othello))
        )
    }
}

impl fmt::Display for RecordFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            RecordFormat::Plyground => "a Plyground record",
            RecordFormat::Pgn => "PGN",
            RecordFormat::Sgf => "SGF",
            RecordFormat::Pdn => "PDN",
            RecordFormat::Othello => "an Othello transcript",
        })
    }
}

/// The rules that a record was played by.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedRules {
    /// A bundled name, `native:NAME` or the name of a file. Nothing loads a file because of this.
    pub name: String,
    /// Values of options, such as `size` and `komi`.
    pub options: Vec<(String, String)>,
    /// The text of the rule file.
    pub text: Option<String>,
    /// For rules that have no text, the SHA-256 of their file, in hexadecimal.
    pub hash: Option<String>,
}

impl RecordedRules {
    /// A game by its name alone.
    pub fn named(name: &str) -> RecordedRules {
        RecordedRules { name: name.into(), ..RecordedRules::default() }
    }

    /// The value of an option.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// By the rules, by agreement, or for a reason that the record doesn't give.
    Normal,
    /// The loser gave up.
    Resignation,
    /// The loser overstepped the time.
    Time,
    /// The loser played an illegal move.
    IllegalMove,
    /// The loser's program ended.
    Crash,
    /// The loser's program stopped answering.
    Stall,
    /// The loser's program wrote too much.
    Flood,
    /// The loser broke some other rule, or didn't turn up.
    Forfeit,
}

/// The result of a game, as its record gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// `None` for a draw.
    pub winner: Option<Player>,
    /// By how much, in shown units, in a game that is scored.
    pub margin: Option<f64>,
    /// Why.
    pub ending: Ending,
}

impl Verdict {
    /// A result without a margin.
    pub fn new(winner: Option<Player>, ending: Ending) -> Verdict {
        Verdict { winner, margin: None, ending }
    }

    /// The result by the rules, if the line has reached its end.
    pub fn of_line<G: Game + ?Sized>(line: &Line<'_, G>) -> Result<Option<Verdict>, Fault> {
        let (game, payoff) = (line.game(), line.onward().payoff().map_err(|it| line.trace(it))?);
        let scored = *game.payoff_bounds().start() < -1 || *game.payoff_bounds().end() > 1;
        Ok(payoff.map(|payoff| Verdict {
            winner: (payoff != 0).then(|| Player::BOTH[usize::from(payoff < 0)]),
            margin: (scored && payoff != 0).then(|| game.payoff_number(payoff).abs()),
            ending: Ending::Normal,
        }))
    }
}

/// A judgement of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judgement {
    /// `!!`
    Brilliant,
    /// `!`
    Good,
    /// `!?`
    Interesting,
    /// `?!`
    Dubious,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Judgement {
    const ALL: [Judgement; 6] = {
        use Judgement::{Blunder, Brilliant, Dubious, Good, Interesting, Mistake};
        [Brilliant, Good, Interesting, Dubious, Mistake, Blunder]
    };

    /// Its usual sign.
    pub fn sign(self) -> &'static str {
        ["!!", "!", "!?", "?!", "?", "??"][self as usize]
    }

    /// The judgement with this sign.
    pub fn of_sign(sign: &str) -> Option<Judgement> {
        Judgement::ALL.into_iter().find(|judgement| judgement.sign() == sign)
    }
}

/// What a record says of one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// How good it was.
    pub judgement: Option<Judgement>,
    /// Any text.
    pub comment: String,
}

/// All that a record holds besides its moves.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RecordInfo {
    /// The game. A writer expects every option here, those left at their defaults too.
    pub rules: RecordedRules,
    /// Who played the first and the second player's side; empty if unknown.
    pub players: [String; 2],
    /// The result. If it is `None`, a writer gives that of the rules, where the game is over.
    pub verdict: Option<Verdict>,
    /// Other facts by their PGN names, such as `Event`, `Site`, `Round` and `Date` (`2010.05.31`).
    pub tags: Vec<(String, String)>,
    /// By the index of the move in the line.
    pub remarks: std::collections::BTreeMap<usize, Remark>,
    /// The number of the pair of moves at the start of the line, as FEN counts. 0 means 1.
    pub first_move_number: u32,
}

/// A stored game, played by some rules.
#[non_exhaustive]
pub struct Record<'g, G: Game + ?Sized> {
    /// The main line. It has the forced passes that the file may leave out.
    pub line: Line<'g, G>,
    /// The rest.
    pub info: RecordInfo,
    /// What the file has that was mended or left out, such as variations.
    pub notes: Vec<String>,
}

/// The text of one game. Games in one format can be joined into a collection.
pub fn write_record<G: Game + ?Sized>(
    format: RecordFormat,
    line: &Line<'_, G>,
    info: &RecordInfo,
) -> Result<String, RecordError> {
    let about = line.game().info();
    if !format.suits(about.notation) {
        return Err(RecordError::new(format!(
            "{} can't be written as {format}; a `.record` file holds any game",
            about.title
        )));
    }
    let verdict = info.verdict.map_or_else(|| Verdict::of_line(line), |given| Ok(Some(given)))?;
    let info = &RecordInfo { verdict, ..info.clone() };
    match format {
        RecordFormat::Plyground => Ok(own::write(line, info)),
        RecordFormat::Pgn => pgn::write(line, info),
        RecordFormat::Sgf => sgf::write(line, info),
        RecordFormat::Pdn => pdn::write(line, info),
        RecordFormat::Othello => othello::write(line, info),
    }
}

/// Why a record can't be read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordError {
    /// The cause, with the number and the text of the move if it is about one.
    pub message: String,
    /// The line of the file, counted from 1.
    pub line: Option<usize>,
    /// Whether the rules ended the game while the file has more moves. People play on past draws
    /// that nobody claimed, so rules without those draws may get further.
    pub past_the_end: bool,
}

impl RecordError {
    fn new(message: impl Into<String>) -> RecordError {
        RecordError { message: message.into(), line: None, past_the_end: false }
    }

    fn at(line: usize, message: impl Into<String>) -> RecordError {
        RecordError { message: message.into(), line: Some(line), past_the_end: false }
    }
}

impl From<Fault> for RecordError {
    fn from(fault: Fault) -> RecordError {
        RecordError::new(fault.to_string())
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for RecordError {}

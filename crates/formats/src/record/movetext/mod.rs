//! Tags and movetext, which PGN, PDN and some Othello files share. Only their moves differ.
//!
//! [`scan`] cuts a game from the stream and does no more, so skipping games is cheap. [`Script`] is
//! such a game as text, and [`Script::replay`] plays it.

mod replay;
mod scan;
mod script;
mod write;

use plyground_core::{Cell, Checked, Context, Game, Player, Value};

use super::{Ending, Judgement};

pub(super) use replay::{Refusal, legal_moves};
pub(super) use scan::{Scanned, scan};
pub(super) use script::{Script, Written};
pub(super) use write::{Head, write};

/// The family of games that a text is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Chess,
    Draughts,
    Othello,
}

/// What a result says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Score {
    Unfinished,
    /// The points of the side that moves first in the game, and of the other.
    Points(u16, u16),
}

impl Dialect {
    /// The result that a word is, if it is one.
    fn score(self, word: &str) -> Option<Score> {
        let word: String = word.chars().filter(|c| !c.is_whitespace()).map(plain_dash).collect();
        let (first, second) = match (self, word.as_str()) {
            (_, "*") | (Dialect::Draughts, "0-0") => return Some(Score::Unfinished),
            (_, "1/2-1/2" | "½-½" | "1/2" | "½" | "0.5-0.5" | "1/2:1/2" | "½:½") => (1, 1),
            (_, "1-0" | "1:0") | (Dialect::Draughts, "2-0") => (1, 0),
            (_, "0-1" | "0:1") | (Dialect::Draughts, "0-2") => (0, 1),
            (Dialect::Draughts, "1-1") => (1, 1),
            (Dialect::Othello, _) => {
                let (first, second) = word.split_once('-')?;
                (first.parse().ok()?, second.parse().ok()?)
            }
            _ => return None,
        };
        Some(Score::Points(first, second))
    }
}

impl Score {
    fn winner(self) -> Option<Player> {
        let Score::Points(first, second) = self else { return None };
        (first != second).then_some(Player::BOTH[usize::from(first < second)])
    }
}

fn plain_dash(c: char) -> char {
    if matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}') { '-' } else { c }
}

/// The judgements `$1` to `$6`.
const GLYPHS: [Judgement; 6] = {
    use Judgement::{Blunder, Brilliant, Dubious, Good, Interesting, Mistake};
    [Good, Mistake, Brilliant, Blunder, Interesting, Dubious]
};

/// The tag for the options of the rules, as in `draw_rules=false`.
const OPTIONS: &str = "RuleOptions";
/// The tag that says what `Termination` has no word for.
const DETAILS: &str = "TerminationDetails";

/// Each ending with its `Termination`, and its [`DETAILS`] if that doesn't tell it apart.
const ENDINGS: [(Ending, &str, Option<&str>); 8] = [
    (Ending::Normal, "normal", None),
    (Ending::Resignation, "normal", Some("resignation")),
    (Ending::Time, "time forfeit", None),
    (Ending::Forfeit, "rules infraction", None),
    (Ending::IllegalMove, "rules infraction", Some("illegal move")),
    (Ending::Flood, "rules infraction", Some("flood")),
    (Ending::Crash, "abandoned", Some("crash")),
    (Ending::Stall, "abandoned", Some("stall")),
];

/// The ending in a `Termination` as servers write it, such as `Anna won on time`.
fn ending_in_words(said: &str) -> Option<Ending> {
    let phrases = [
        ("on time", Ending::Time),
        ("resignation", Ending::Resignation),
        ("resigns", Ending::Resignation),
        ("illegal move", Ending::IllegalMove),
        ("stalled connection", Ending::Stall),
        ("abandoned", Ending::Forfeit),
        ("unterminated", Ending::Normal),
    ];
    let said = said.to_lowercase();
    phrases.iter().find(|(phrase, _)| said.ends_with(phrase)).map(|it| it.1)
}

/// The tags that are worked out from the game and its result, and so are never carried over.
const DERIVED: [&str; 10] = [
    "White", "Black", "Result", "SetUp", "FEN", "GameType", "Variant", "PlyCount", OPTIONS, DETAILS,
];

/// A name as it is compared: its letters and digits, in small letters.
pub(super) fn squeezed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The parameters of a move's steps, in order.
pub(super) struct Parameters(pub Vec<(String, Value)>);

impl Parameters {
    /// Those of a legal move.
    pub fn of<G: Game + ?Sized>(
        game: &G,
        state: &G::State,
        actions: &[G::Action],
        cx: &mut Context,
    ) -> Checked<Parameters> {
        let mut all = game.describe(state, actions[0], cx)?.parameters;
        for done in 1..actions.len() {
            let here = after(game, state, &actions[..done], cx)?;
            all.extend(game.describe(&here, actions[done], cx)?.parameters);
        }
        Ok(Parameters(all))
    }

    /// The cells among them, each with its name.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = (&str, Cell)> {
        self.0.iter().filter_map(|(name, value)| match value {
            Value::Cell(cell) => Some((name.as_str(), *cell)),
            _ => None,
        })
    }
}

/// The state after the first steps of a legal move, or all of them.
pub(super) fn after<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    actions: &[G::Action],
    cx: &mut Context,
) -> Checked<G::State> {
    let (mut here, mut next) = (state.clone(), state.clone());
    for &action in actions {
        let _legal = game.play(&here, action, &mut next, cx)?;
        std::mem::swap(&mut here, &mut next);
    }
    Ok(here)
}

//! Portable Game Notation, for chess and its variants.

mod san;
mod shape;

use plyground_core::{Game, Info, Line, Player};

use super::input::Input;
use super::movetext::{self, Dialect, Head, Refusal, Scanned, squeezed};
use super::{Record, RecordError, RecordInfo, RecordedRules};
use crate::numbering::black_by_name;
use crate::position_text;
use crate::text::quoted;
use san::San;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// What `Variant` tags and rule files call the usual game.
const USUAL: [&str; 7] =
    ["chess", "standard", "standardchess", "normal", "classical", "orthodox", "fromposition"];

pub(super) struct Stored(Scanned);

/// The next game, or `None` at the end of the file. It always takes some input, even on an error.
pub(super) fn next(input: &mut Input<'_>) -> Option<Result<Stored, RecordError>> {
    Some(movetext::scan(input, Dialect::Chess)?.map(Stored))
}

fn is_usual(name: &str) -> bool {
    USUAL.contains(&squeezed(name).as_str())
}

impl Stored {
    pub fn rules(&self) -> RecordedRules {
        self.0.script().rules("chess")
    }

    pub fn replay<'g, G: Game + ?Sized>(
        &self,
        game: &'g G,
        most: Option<usize>,
    ) -> Result<Record<'g, G>, RecordError> {
        let (script, info) = (self.0.script(), game.info());
        let variant = script.tag("Variant").filter(|tag| !is_usual(&tag.value));
        if let Some(tag) = variant.filter(|_| is_usual(&info.title)) {
            return Err(RecordError::at(
                tag.line,
                format!(
                    "the game is of the variant {}, not chess; it needs a rule file of its own",
                    quoted(&tag.value)
                ),
            ));
        }
        let mut san = San::new(&info)?;
        san.learn_case(script.moves.iter().map(|written| written.text.as_str()));
        let names = (script.rules("chess"), white(&info));
        let mut record = script.replay(game, most, names, |line, text| san.play(line, text))?;
        if let Some(tag) = variant.filter(|tag| squeezed(&tag.value) != squeezed(&info.title)) {
            let variant = quoted(&tag.value);
            record.notes.push(format!("the variant {variant} is played as {}", info.title));
        }
        Ok(record)
    }
}

/// Plays one move in SAN, which may have signs such as `+` and `!`.
pub(super) fn play_san<G: Game + ?Sized>(
    line: &mut Line<'_, G>,
    word: &str,
) -> Result<(), Refusal> {
    let info = line.game().info();
    let mut san = San::new(&info).map_err(|_| Refusal::Because("is not legal".into()))?;
    let (text, _) = Dialect::Chess.bare_move(word);
    san.learn_case([text].into_iter());
    san.play(line, text)
}

fn white(info: &Info) -> Player {
    black_by_name(info).map_or(Player::First, Player::opponent)
}

pub(super) fn write<G: Game + ?Sized>(
    line: &Line<'_, G>,
    info: &RecordInfo,
) -> Result<String, RecordError> {
    let (game, start) = (line.game(), &line.states()[0]);
    let about = game.info();
    let (san, mut again) = (San::new(&about)?, Line::starting_at(game, start.clone()));
    let moves = line.moves().iter().map(|played| san.write(&mut again, played));
    let moves = moves.collect::<Result<Vec<_>, _>>()?;
    let position = position_text(game, start, info.first_move_number.max(1));
    let head = Head {
        dialect: Dialect::Chess,
        white: white(&about),
        game: (!is_usual(&about.title)).then(|| ("Variant", about.title.clone())),
        position: (position != START || *start != game.start()).then_some(position),
    };
    movetext::write(line, info, head, &moves)
}

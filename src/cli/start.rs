//! The line that `--position` or `--record`, and then `--moves`, lead to.

use plyground::{
    Game, Line, Move, MoveError, RecordInfo, limits, line_position_text, read_position,
};

use super::Session;
use super::args::StartArgs;
use super::report::{Failure, grouped, legal_moves_text};

/// The line that a command starts from.
pub struct Start<'g, G: Game> {
    pub line: Line<'g, G>,
    /// What its record says of it. The result is gone unless the line ends where the record does.
    pub info: RecordInfo,
}

impl<'g, G: Game> Start<'g, G> {
    pub fn new(game: &'g G, args: &StartArgs, session: &Session) -> Result<Self, Failure> {
        let (mut line, mut info, notes, place) = match session.record {
            Some(opened) => {
                let mut record = opened.replay(game)?;
                if opened.is_cut(&record) {
                    let played = record.line.moves().len();
                    record.info.verdict = None;
                    record.info.remarks.retain(|&index, _| index < played);
                }
                (record.line, record.info, record.notes, opened.path.display().to_string())
            }
            None => {
                let position = read_position(game, args.position.as_deref().unwrap_or(""))
                    .map_err(|error| Failure::new(format!("in --position: {error}")))?;
                let mut info = RecordInfo::default();
                info.first_move_number = position.move_number;
                (
                    Line::starting_at(game, position.state),
                    info,
                    position.repairs,
                    "--position".into(),
                )
            }
        };
        for note in notes {
            session.output.note(&format!("note: in {place}: {note}"));
        }
        for word in args.moves.as_deref().unwrap_or("").trim_matches('\u{feff}').split_whitespace()
        {
            info.verdict = None;
            // Commas divide moves too, unless they are part of one.
            if word.contains(',') && !line.at_move_limit() && line.play_text(word).is_ok() {
                continue;
            }
            for text in word.split(',').filter(|text| !text.is_empty()) {
                play(&mut line, text)?;
            }
        }
        Ok(Start { line, info })
    }

    /// The legal moves that `--only` names.
    pub fn only(&mut self, texts: &str) -> Result<Vec<Move<G::Action>>, Failure> {
        let mut moves = Vec::new();
        for word in texts.trim_matches('\u{feff}').split_whitespace() {
            if word.contains(',') && self.line.play_text(word).is_ok() {
                moves.extend(self.line.undo());
                continue;
            }
            for text in word.split(',').filter(|text| !text.is_empty()) {
                let place = format!("in --only: `{text}`");
                self.line.play_text(text).map_err(|error| refusal(&place, text, error))?;
                moves.extend(self.line.undo());
            }
        }
        if moves.is_empty() {
            Err(Failure::new("in --only: name at least one move"))
        } else {
            Ok(moves)
        }
    }

    /// The text of the position that the line has reached.
    pub fn position_text(&self) -> String {
        line_position_text(&self.line, self.info.first_move_number.max(1))
    }
}

fn play<G: Game>(line: &mut Line<'_, G>, text: &str) -> Result<(), Failure> {
    let place = format!("in --moves: move {}, `{text}`,", line.moves().len() + 1);
    if line.at_move_limit() {
        let limit = grouped(limits::MOVES_PER_GAME as u64);
        return Err(Failure::new(format!(
            "{place} is past the limit of {limit} moves in one game"
        )));
    }
    line.play_text(text).map_err(|error| refusal(&place, text, error))
}

fn refusal(place: &str, text: &str, error: MoveError) -> Failure {
    match error {
        MoveError::Fault(fault) => fault.into(),
        MoveError::Illegal(legal) => {
            Failure::new(format!("{place} is not legal\n{}", legal_moves_text(&legal, text)))
        }
        other => Failure::new(format!("{place} can't be played: {other}")),
    }
}

//! The line that `--position` or `--record`, and then `--moves`, lead to.

use plyground::{
    Game, Line, Move, MoveError, RecordInfo, limits, line_position_text, read_position,
};
use plyground_formats::record::{Mistyped, each_typed, play_typed};

use super::Session;
use super::args::StartArgs;
use super::record::Opened;
use super::report::{Failure, grouped, legal_moves_text};

/// The line that a command starts from.
pub struct Start<'g, G: Game> {
    pub line: Line<'g, G>,
    /// What its record says of it. The result is gone unless the line ends where the record does.
    pub info: RecordInfo,
}

impl<'g, G: Game> Start<'g, G> {
    pub fn new(game: &'g G, args: &StartArgs, session: &Session) -> Result<Self, Failure> {
        let note = |text: &str| session.caller.note(text);
        let mut start = match session.record {
            Some(opened) => Start::of_record(game, opened, &note)?,
            None => Start::at(game, args.position.as_deref().unwrap_or(""), &note)?,
        };
        start.play_all(args.moves.as_deref().unwrap_or(""))?;
        Ok(start)
    }

    /// The line that a record holds. `note` hears of what had to be mended in it.
    pub fn of_record(game: &'g G, opened: &Opened, note: &dyn Fn(&str)) -> Result<Self, Failure> {
        let mut record = opened.replay(game)?;
        if opened.is_cut(&record) {
            let played = record.line.moves().len();
            record.info.verdict = None;
            record.info.remarks.retain(|&index, _| index < played);
        }
        record.notes.iter().for_each(|it| note(&format!("in {}: {it}", opened.path.display())));
        Ok(Start { line: record.line, info: record.info })
    }

    /// The position that `--position` gives. `note` hears of what had to be mended in it.
    pub fn at(game: &'g G, position: &str, note: &dyn Fn(&str)) -> Result<Self, Failure> {
        let position = read_position(game, position)
            .map_err(|error| Failure::new(format!("in --position: {error}")))?;
        position.repairs.iter().for_each(|repair| note(&format!("in --position: {repair}")));
        let mut info = RecordInfo::default();
        info.first_move_number = position.move_number;
        Ok(Start { line: Line::starting_at(game, position.state), info })
    }

    /// Plays what `--moves` gives.
    pub fn play_all(&mut self, moves: &str) -> Result<(), Failure> {
        each_typed(moves, |text| {
            self.info.verdict = None;
            play(&mut self.line, text)
        })
    }

    /// The legal moves that `--only` names.
    pub fn only(&mut self, texts: &str) -> Result<Vec<Move<G::Action>>, Failure> {
        let mut moves = Vec::new();
        each_typed(texts, |text| {
            play_typed(&mut self.line, text)
                .map(|()| moves.extend(self.line.undo()))
                .map_err(|error| refusal(&format!("in --only: `{text}`"), text, error))
        })?;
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
    expect_room(&place, line.moves().len())?;
    // Moves may be numbered, as in `1. e4 e5` or `1...e5`.
    let unnumbered = text.split_once('.').filter(|(number, _)| number.parse::<u32>().is_ok());
    let played = match (play_typed(line, text), unnumbered) {
        (Err(Mistyped::Illegal { .. }), Some((_, rest))) => match rest.trim_start_matches('.') {
            "" => Ok(()),
            rest => play_typed(line, rest),
        },
        (played, _) => played,
    };
    played.map_err(|error| refusal(&place, text, error))
}

/// Refuses a move after `played` others, if that is too many.
pub fn expect_room(place: &str, played: usize) -> Result<(), Failure> {
    if played < limits::MOVES_PER_GAME {
        return Ok(());
    }
    let limit = grouped(limits::MOVES_PER_GAME as u64);
    Err(Failure::new(format!("{place} is past the limit of {limit} moves in one game")))
}

pub fn refusal(place: &str, text: &str, mistyped: Mistyped) -> Failure {
    match mistyped {
        Mistyped::Other(MoveError::Fault(fault)) => fault.into(),
        Mistyped::Illegal { legal, reason } => {
            let reason = reason.as_deref().unwrap_or("is not legal");
            Failure::new(format!("{place} {reason}\n{}", legal_moves_text(&legal, text)))
        }
        Mistyped::Other(other) => Failure::new(format!("{place} can't be played: {other}")),
    }
}

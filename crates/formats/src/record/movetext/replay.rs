//! Plays a script, and reads its tags.

use std::collections::BTreeMap;

use plyground_core::{Fault, Game, Line, Move, MoveError, Player, limits};

use super::{DERIVED, DETAILS, Dialect, ENDINGS, Score, Script, ending_in_words};
use crate::read_position;
use crate::record::{Ending, Record, RecordError, RecordInfo, RecordedRules, Remark, Verdict};
use crate::text::quoted;

/// Why a written move can't be played.
pub(in crate::record) enum Refusal {
    /// The rules have ended the game.
    Over,
    /// The end of a sentence about the move, such as `is not legal`.
    Because(String),
}

impl Refusal {
    /// A move that could be any of these.
    pub fn ambiguous<'t>(candidates: impl Iterator<Item = &'t str>) -> Refusal {
        Refusal::Because(format!("is ambiguous: it could be {}", listed(candidates, " or ")))
    }

    /// A move that is none of these.
    pub fn illegal<A>(legal: &[Move<A>]) -> Refusal {
        let legal = listed(legal.iter().map(|legal| legal.text.as_str()), " ");
        Refusal::Because(format!("is not legal; the legal moves are {legal}"))
    }
}

fn listed<'t>(mut texts: impl Iterator<Item = &'t str>, between: &str) -> String {
    let first: Vec<_> = texts.by_ref().take(20).collect();
    first.join(between) + if texts.next().is_some() { " ..." } else { "" }
}

impl From<MoveError> for Refusal {
    fn from(error: MoveError) -> Refusal {
        Refusal::Because(format!("can't be played: {error}"))
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        MoveError::from(fault).into()
    }
}

/// The legal moves, of which there is at least one.
pub(in crate::record) fn legal_moves<G: Game + ?Sized>(
    line: &mut Line<'_, G>,
) -> Result<Vec<Move<G::Action>>, Refusal> {
    Some(line.legal_moves()?).filter(|legal| !legal.is_empty()).ok_or(Refusal::Over)
}

impl Script {
    /// Plays each move with `play`. `white` is the player whom the tag `White` names.
    pub fn replay<'g, G: Game + ?Sized>(
        &self,
        game: &'g G,
        most: Option<usize>,
        (rules, white): (RecordedRules, Player),
        mut play: impl FnMut(&mut Line<'g, G>, &str) -> Result<(), Refusal>,
    ) -> Result<Record<'g, G>, RecordError> {
        let (at, position) = self.tag("FEN").map_or((0, ""), |tag| (tag.line, &tag.value));
        let position = read_position(game, position)
            .map_err(|error| RecordError::at(at, format!("in the start position: {error}")))?;
        let mut line = Line::starting_at(game, position.state);
        let (mut remarks, mut number) = (BTreeMap::new(), position.move_number);
        for written in self.moves.iter().take(most.unwrap_or(usize::MAX)) {
            let (mover, before) = (line.to_move(), line.moves().len());
            let played = if line.at_move_limit() {
                Err(Refusal::Because(format!("is past the limit of {}", limits::MOVES_PER_GAME)))
            } else {
                play(&mut line, &written.text)
            };
            if let Err(refusal) = played {
                let who = &game.info().players[line.to_move().index()];
                let why = match &refusal {
                    Refusal::Over => "comes after the end of the game",
                    Refusal::Because(why) => why,
                };
                let message = format!("move {number}, {who}'s {}, {why}", quoted(&written.text));
                let past_the_end = matches!(refusal, Refusal::Over);
                return Err(RecordError { past_the_end, ..RecordError::at(written.line, message) });
            }
            if line.moves().len() > before && written.remark != Remark::default() {
                remarks.insert(line.moves().len() - 1, written.remark.clone());
            }
            // Othello counts each disc, and the others each pair of moves.
            let ends_pair = mover == Player::Second && line.to_move() == Player::First;
            let counts = match self.dialect {
                Dialect::Othello => written.text.ends_with(|c: char| c.is_ascii_digit()),
                _ => ends_pair,
            };
            number = number.saturating_add(counts.into());
        }
        if let Some(flaw) = &self.flaw
            && most.is_none_or(|most| most > self.moves.len())
        {
            return Err(flaw.clone());
        }

        let mut notes = [position.repairs, self.notes.clone()].concat();
        let verdict = self.verdict(Verdict::of_line(&line)?, &game.info().players, &mut notes);
        let name = |who| self.tag(if who == white { "White" } else { "Black" });
        let players = Player::BOTH.map(|who| name(who).map(|tag| tag.value.clone()));
        let info = RecordInfo {
            rules,
            players: players.map(Option::unwrap_or_default),
            verdict,
            tags: self.other_tags(),
            remarks,
            first_move_number: position.move_number,
        };
        Ok(Record { line, info, notes })
    }

    /// The file's result, unless the moves win the game for somebody else.
    fn verdict(
        &self,
        by_rules: Option<Verdict>,
        sides: &[String; 2],
        notes: &mut Vec<String>,
    ) -> Option<Verdict> {
        let finished = |score: &Score| *score != Score::Unfinished;
        let tag = self.tag("Result").map(|tag| (tag, self.dialect.score(&tag.value)));
        if let Some((tag, None)) = tag {
            notes
                .push(format!("the tag `Result` holds {}, which is no result", quoted(&tag.value)));
        }
        let tagged = tag.and_then(|(_, score)| score).filter(finished);
        let Some(score) = self.score.filter(finished).or(tagged) else { return by_rules };
        if tagged.is_some_and(|tagged| tagged.winner() != score.winner()) {
            notes.push("the tag `Result` differs from the result after the moves".into());
        }
        let mut verdict = Verdict::new(score.winner(), self.ending().unwrap_or(Ending::Normal));
        if let Score::Points(first, second) = score
            && first != second
            && first.max(second) > 1
        {
            verdict.margin = Some(first.abs_diff(second).into());
        }
        match by_rules.and_then(|by_rules| by_rules.winner) {
            Some(winner) if verdict.winner != Some(winner) && verdict.ending == Ending::Normal => {
                let winner = &sides[winner.index()];
                notes
                    .push(format!("the file gives another result, but the moves win for {winner}"));
                by_rules
            }
            _ => Some(verdict),
        }
    }

    /// The ending, if the tags give one that [`Ending`] has a name for.
    fn ending(&self) -> Option<Ending> {
        let lower = |name| self.tag(name).map(|tag| tag.value.to_lowercase());
        let (details, said) = (lower(DETAILS), lower("Termination")?);
        let exact = |details| ENDINGS.iter().find(|known| (known.1, known.2) == (&said, details));
        let known = exact(details.as_deref()).or(exact(None));
        known.map(|known| known.0).or_else(|| ending_in_words(&said))
    }

    fn other_tags(&self) -> Vec<(String, String)> {
        // A sentence says more than its ending does, and goes back into the file.
        let in_words = self.tag("Termination").and_then(|tag| ending_in_words(&tag.value));
        let is_retold = |ending: &Ending| *ending == Ending::Normal || in_words != Some(*ending);
        let understood = self.ending().filter(is_retold).map(|_| "Termination");
        let is_read = |name: &str| {
            DERIVED.iter().chain(&understood).any(|known| known.eq_ignore_ascii_case(name))
        };
        let kept = self.tags.iter().filter(|tag| tag.is_known() && !is_read(&tag.name));
        kept.map(|tag| (tag.name.clone(), tag.value.clone())).collect()
    }
}

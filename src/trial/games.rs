//! The plain parts of a trial: every opening, and random games.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use super::{Tester, promises};
use crate::{Buffers, Game, Line, Move, Place, Tally};

/// The effort for the openings, and how many moves deep they go.
const OPENINGS: (usize, usize) = (20_000, 32);
/// Games in which every position is examined, and the effort for all of them.
const CAREFUL: (u64, usize) = (40, 200_000);
/// Such a game is left after this many moves. Playouts go on to the limit.
pub(super) const CAREFUL_MOVES: usize = 1000;
/// Plain playouts, for rarer faults, and the most moves to play in all.
const QUICK: (u64, usize) = (2000, 300_000);

/// How a game can go on and on.
pub(super) struct Circle {
    /// Moves from the start to a position that they have passed before, if there are any.
    pub moves: Option<Vec<String>>,
    /// The rule that was played last.
    pub place: Option<Place>,
}

impl<G: Game> Tester<'_, G> {
    /// Examines the positions nearest to the start, which in a small game are all.
    pub(super) fn survey_openings(&mut self) {
        self.allow(OPENINGS.0);
        let mut waiting = VecDeque::from([Vec::<Move<G::Action>>::new()]);
        let (mut line, mut seen, mut whole) = (Line::new(self.game), HashSet::new(), true);
        while let Some(path) = waiting.pop_front() {
            if !self.goes_on() {
                return;
            }
            let shared = line.moves().iter().zip(&path).take_while(|(a, b)| a == b).count();
            while line.moves().len() > shared {
                line.undo();
            }
            if !path[shared..].iter().all(|next| self.play(&mut line, next))
                || !seen.insert(line.state().clone())
            {
                continue;
            }
            let moves = self.examine(&mut line).unwrap_or_default();
            let room = if path.len() < OPENINGS.1 { self.effort } else { 0 };
            // Under rules on repetition, a position may have other moves when it is reached again.
            whole &= moves.len() <= room && line.context().history().is_empty();
            waiting.extend(moves.into_iter().take(room).map(|next| [&path[..], &[next]].concat()));
        }
        self.seen_all = whole;
    }

    pub(super) fn play_games(&mut self) {
        self.play_carefully(CAREFUL.1);
        // A playout can't be stopped halfway, so rules that have used up their time get none.
        if self.tally.games() > 0 || Instant::now() < self.deadline {
            self.play_quickly();
        }
    }

    /// Plays as a person's game would go, so that texts and hints are computed too.
    pub(super) fn play_carefully(&mut self, effort: usize) {
        self.allow(effort);
        for _ in 0..CAREFUL.0 {
            let (mut line, mut seen) = (Line::new(self.game), HashSet::new());
            while self.goes_on() && line.moves().len() < CAREFUL_MOVES {
                if !seen.insert(line.state().clone()) {
                    self.note_circle(&line, true);
                }
                let Some(moves) = self.examine(&mut line) else { break };
                let Some(chosen) = self.choose(&moves) else {
                    self.tally.record(line.payoff().ok().flatten(), line.moves().len() as u64);
                    break;
                };
                if !self.play(&mut line, chosen) {
                    break;
                }
            }
            if line.moves().len() == CAREFUL_MOVES {
                self.note_circle(&line, false);
            }
        }
    }

    /// Keeps the shortest line that has `returned` to a position, or else any long one.
    fn note_circle(&mut self, line: &Line<'_, G>, returned: bool) {
        let moves = line.moves();
        let is_better = |known: &Circle| {
            returned && known.moves.as_ref().is_none_or(|known| moves.len() < known.len())
        };
        if !self.circle.as_ref().is_none_or(is_better) {
            return;
        }
        let mut before = line.clone();
        let described = before.undo().and_then(|last| {
            before.ask(|game, state, cx| game.describe(state, last.actions[0], cx)).ok()
        });
        self.circle = Some(Circle {
            moves: returned.then(|| moves.iter().map(|played| played.text.clone()).collect()),
            place: described.and_then(|description| description.place),
        });
    }

    fn play_quickly(&mut self) {
        self.allow(QUICK.1);
        let (mut line, mut buffers) = (Line::new(self.game), Buffers::new(self.game));
        for _ in 0..QUICK.0 {
            if !self.goes_on() {
                return;
            }
            let played = line.ask(|game, state, cx| -> crate::Checked<Tally> {
                let tally = game.playouts(state, 1, &mut self.rng, &mut buffers, cx)?;
                promises::playouts(game, 1, &tally, cx).map(|()| tally)
            });
            match played {
                Ok(tally) => {
                    self.effort = self.effort.saturating_sub(tally.moves as usize);
                    self.tally += tally;
                }
                Err(fault) => {
                    self.spend(super::length(&fault));
                    // A tally has no moves, so it must not displace a fault that has some.
                    if !fault.trail.is_empty() || self.faults.is_empty() {
                        self.note(fault);
                    }
                }
            }
        }
    }
}

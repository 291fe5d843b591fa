//! Finding a shorter way to a fault, by leaving out moves and by playing others.

use super::{Tester, length};
use crate::{Game, Line, Move};

/// The effort for each trail.
const EFFORT: usize = 400_000;
/// A trail is left as it is after this many tries in a row that didn't shorten it.
const PATIENCE: usize = 600;

impl<G: Game> Tester<'_, G> {
    /// Shortens the trails of the faults, but for the first `skipped`.
    pub(super) fn shorten_trails(&mut self, skipped: usize) {
        for at in skipped..self.faults.len() {
            self.allow(EFFORT);
            while self.shorten_once(at) {}
        }
    }

    fn shorten_once(&mut self, at: usize) -> bool {
        let (before, mut line) = (length(&self.faults[at]), Line::new(self.game));
        for text in self.faults[at].trail.split_whitespace() {
            if !self.goes_on() || line.play_text(text).is_err() {
                break;
            }
        }
        for _ in 0..PATIENCE {
            if before == 0 || !self.goes_on() {
                break;
            }
            let moves = self.vary(line.moves().iter().collect());
            // Random moves are dear, and are for when leaving out has had its turn.
            let most = if self.below(8) == 0 { before } else { 0 };
            self.replay(&moves, most);
            if length(&self.faults[at]) < before {
                return true;
            }
        }
        false
    }

    /// A random part of a trail.
    fn vary<T: Copy>(&mut self, mut moves: Vec<T>) -> Vec<T> {
        let (count, at) = (moves.len(), self.below(moves.len()));
        match self.below(4) {
            _ if count < 2 => moves.clear(),
            0 => moves.truncate(at),
            1 => {
                let most = 1 + self.below(count - at);
                moves.drain(at..=at + self.below(most));
            }
            // One move of each player goes, and where they take turns, the rest keep their players.
            _ => {
                for start in [at & !1, self.below(count) | 1] {
                    (start..count - 2).step_by(2).for_each(|at| moves[at] = moves[at + 2]);
                }
                moves.truncate(count - 2);
            }
        }
        moves
    }

    /// Plays those of the moves that are still legal, and then random ones, up to `most` in all.
    fn replay(&mut self, moves: &[&Move<G::Action>], most: usize) {
        let mut line = Line::new(self.game);
        for earlier in moves {
            self.spend(0);
            // An action may mean something else here, but any legal move will do.
            match line.try_play(&earlier.actions) {
                Ok(_) if self.goes_on() => {}
                Ok(_) => return,
                Err(fault) => return self.note(fault),
            }
        }
        while let Some(moves) = self.examine(&mut line) {
            let room = line.moves().len() + 1 < most && self.goes_on();
            if !room || !self.choose(&moves).is_some_and(|chosen| self.play(&mut line, chosen)) {
                return;
            }
        }
    }
}

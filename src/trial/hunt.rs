//! Looking for a position in which a rare rule is legal.
//!
//! Random games keep to the common positions. So the hunt keeps each line that shows something new,
//! such as a piece on a cell, a fuller row or a variable's value, and plays on from those.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::games::CAREFUL_MOVES;
use super::{TIME, Tester};
use crate::{Game, Line, Move, Value, View};

/// The effort before a rule is reported.
pub(super) const LONG: usize = 1_000_000;
/// The most lines to keep, and how many of the newest get half of the effort.
const KEPT: (usize, usize) = (256, 4);
/// A walk ends after this many moves without news.
const PATIENCE: usize = 40;

impl<G: Game> Tester<'_, G> {
    /// Plays until every rule has been legal, or the effort is spent.
    pub(super) fn hunt(&mut self, effort: usize) {
        self.allow(effort);
        // A slow machine should not be the cause of a warning.
        self.deadline += 2 * TIME;
        let (mut kept, mut known) = (vec![Line::new(self.game)], HashSet::new());
        while self.is_hunting() {
            let at = match self.below(8) {
                0 => 0,
                1..4 => self.below(kept.len()),
                _ => kept.len() - 1 - self.below(kept.len().min(KEPT.1)),
            };
            let mut line = kept[at].clone();
            let (taste, mut idle) = (self.rng.word(), 0);
            // A walk from the start is a whole game, since some rules wait for the end of one.
            while (at == 0 || idle < PATIENCE) && self.is_hunting() {
                let Some(moves) = self.examine(&mut line) else { return };
                if moves.is_empty() || line.moves().len() >= CAREFUL_MOVES {
                    break;
                }
                idle += 1;
                if learn(&self.game.view(line.state()), &mut known) {
                    if kept.len() == KEPT.0 {
                        kept.remove(1 + self.below(KEPT.0 - KEPT.1));
                    }
                    kept.push(line.clone());
                    idle = 0;
                }
                let chosen = self.choose_by_taste(&moves, taste);
                if !self.play(&mut line, chosen) {
                    return;
                }
            }
        }
    }

    fn is_hunting(&self) -> bool {
        !self.unused.is_empty() && !self.seen_all && self.goes_on()
    }

    /// Half of all walks rank the moves in an order of their own and mostly keep to it, which takes
    /// them far in one direction.
    fn choose_by_taste<'m>(
        &mut self,
        moves: &'m [Move<G::Action>],
        taste: u64,
    ) -> &'m Move<G::Action> {
        let favourite = (taste & 1 == 0 && self.below(8) > 0)
            .then(|| moves.iter().max_by_key(|legal| digest((taste, &legal.text))));
        favourite.flatten().unwrap_or_else(|| &moves[self.below(moves.len())])
    }
}

/// Adds the facts of a view to those known, and says whether any was new.
fn learn(view: &View, known: &mut HashSet<u64>) -> bool {
    let before = known.len();
    // The pieces of each player, and of each sort in each row and column.
    let (mut owned, mut in_line) = ([0u16; 2], HashMap::<_, u8>::new());
    for (cell, piece) in &view.pieces {
        known.insert(digest((cell, piece)));
        piece.owner.inspect(|owner| owned[owner.index()] += 1);
        for line in [("row", cell.row), ("column", cell.column)] {
            *in_line.entry((line, piece)).or_default() += 1;
        }
    }
    known.insert(digest(owned));
    known.extend(in_line.iter().map(digest));
    for (name, value) in &view.variables {
        match value {
            Value::PerCell(values) => known.extend(values.iter().map(|at| digest((name, at)))),
            Value::Cells(cells) => {
                known.extend(cells.iter().map(|cell| digest((name, cell))));
                known.insert(digest((name, cells.len())));
            }
            whole => _ = known.insert(digest((name, whole))),
        }
    }
    known.len() > before
}

/// A hash that is the same in every run.
fn digest(fact: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(fact)
}

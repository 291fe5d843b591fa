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
/// The effort under each setting of the options.
#[cfg(feature = "rules")]
pub(super) const SHORT: usize = 20_000;
/// The most lines to keep.
const KEPT: usize = 512;
/// How many moves without news a walk may take. Short walks are cheap, so there are more of them.
const PATIENCE: [usize; 6] = [3, 3, 3, 3, 10, 40];

impl<G: Game> Tester<'_, G> {
    /// Plays until every rule has been legal, or the effort is spent.
    pub(super) fn hunt(&mut self, effort: usize) {
        self.allow(effort);
        // A slow machine should not be the cause of a warning.
        self.deadline += 2 * TIME;
        let (mut kept, mut known) = (vec![(Line::new(self.game), 0u32)], HashSet::new());
        while self.is_hunting() {
            // Of a few lines, the one with the fewest walks so far; so new ones get the most.
            let few = [(); 16].map(|()| self.below(kept.len()));
            let fresh = few.into_iter().min_by_key(|&at| kept[at].1);
            let at = fresh.filter(|_| self.below(32) > 0).unwrap_or(0);
            kept[at].1 += 1;
            let (mut line, taste, mut idle) = (kept[at].0.clone(), self.rng.word(), 0);
            let patience = PATIENCE[self.below(PATIENCE.len())];
            // A walk from the start is a whole game, since some rules wait for the end of one.
            while (at == 0 || idle < patience) && self.is_hunting() {
                let Some(moves) = self.examine(&mut line) else { return };
                if moves.is_empty() || line.moves().len() >= CAREFUL_MOVES {
                    break;
                }
                idle += 1;
                if learn(&self.game.view(line.state()), &mut known) {
                    if kept.len() == KEPT {
                        kept.remove(1 + self.below(KEPT / 2));
                    }
                    kept.push((line.clone(), 0));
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
    // How many pieces each player has, in all and in each row and column.
    let (mut owned, mut in_line) = ([0u16; 2], HashMap::<_, [u8; 2]>::new());
    for (cell, piece) in &view.pieces {
        known.insert(digest((cell, piece)));
        let Some(owner) = piece.owner else { continue };
        owned[owner.index()] += 1;
        for line in [("row", cell.row), ("column", cell.column)] {
            in_line.entry(line).or_default()[owner.index()] += 1;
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

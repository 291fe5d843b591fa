//! Floods: a loop that spreads a set until it stops growing.

use std::collections::BTreeMap;

use super::{Lowering, Words};
use crate::arith::Binary;
use crate::flow::{Pending, Value};
use crate::grid::{Bits, Dir};
use crate::sets::{Id, Node};

const EAST: Dir = Dir { dx: 1, dy: 0 };

impl Lowering<'_> {
    /// A flood; or, given a goal, whether the flood meets it, which is known as soon as it does.
    pub(super) fn flood(
        &mut self,
        from: Value,
        within: Value,
        dirs: Id,
        goal: Option<Value>,
    ) -> Words {
        let dirs = self.graph.dirs(dirs);
        // A flood of what some pieces leave free has far to go, and one from many cells mostly fills its set.
        let roomy =
            matches!(self.graph.node(within), Node::Minus(whole, _) if self.graph.is_const(whole));
        let may_fill = goal.is_none()
            && self.graph.only_cell(from).is_none()
            && !matches!(self.graph.node(from), Node::Select(..));
        let mut seeds = self.graph.and(from, within);
        if self.graph.only_cell(from).is_some() && goal.is_none() {
            // The first step from one cell is a look-up.
            let near: Vec<Value> =
                dirs.iter().map(|&dir| self.graph.shift(from, dir)).chain([from]).collect();
            let near = self.graph.union(&near);
            let (near, inside) = (self.graph.and(near, within), self.graph.any(seeds));
            seeds = self.graph.select(inside, near, self.graph.none);
        }
        let (seeds, within, goal) =
            (self.words(seeds), self.words(within), goal.map(|goal| self.words(goal)));
        let possible: Vec<u64> = within.iter().map(|&word| self.code.possible(word)).collect();
        let (head, reached) = self.code.enter_loop(seeds, &possible);
        let mut met = None;
        if let Some(goal) = &goal {
            let common = self.zip(Binary::And, &reached, goal);
            let meets = self.any(&common);
            let [yes, no] = self.code.branch(meets);
            met = yes.map(|edge| Pending { values: vec![self.code.constant(1)], ..edge });
            self.code.land(no);
        }

        // Where steps along rows and along columns share nothing, one after the other go further.
        let straight = dirs.iter().all(|dir| dir.dx == 0 || dir.dy == 0);
        let (first, second): (Vec<Dir>, Vec<Dir>) =
            dirs.iter().partition(|dir| straight && dir.dy == 0);
        let mut next = if roomy && dirs.contains(&EAST) {
            self.run_east(&reached, &within)
        } else {
            reached.clone()
        };
        for dirs in [first, second].iter().filter(|dirs| !dirs.is_empty()) {
            let near = self.spread(&next, dirs);
            next = self.zip(Binary::And, &near, &within);
        }

        let changes = self.zip(Binary::Xor, &next, &reached);
        let mut goes_on = self.any(&changes);
        if may_fill {
            let left = self.zip(Binary::Xor, &next, &within);
            let unfilled = self.any(&left);
            goes_on = self.code.binary(Binary::And, goes_on, unfilled);
        }
        let [again, done] = self.code.branch(goes_on);
        self.code.repeat(again, head, next.clone());
        let values = if goal.is_some() { vec![self.code.constant(0)] } else { next };
        let ends = done.map(|edge| Pending { values, ..edge }).into_iter().chain(met);
        self.code.land(ends).expect("a flood ends")
    }

    /// A set with its runs to the east as far as the end of each word: a carry runs through them.
    fn run_east(&mut self, words: &[Value], within: &[Value]) -> Words {
        let (landings, code) = (self.landings(1), &mut self.code);
        let word = |at: usize| {
            let (open, first) = (
                code.with(Binary::And, within[at], landings.0[at]),
                code.with(Binary::Shl, words[at], 1),
            );
            let first = code.binary(Binary::And, first, open);
            let carried = code.binary(Binary::Add, open, first);
            let run = code.binary(Binary::AndNot, open, carried);
            code.binary(Binary::Or, words[at], run)
        };
        (0..words.len()).map(word).collect()
    }

    /// The cells of the rectangle, holes included, that a step sideways can land on.
    fn landings(&self, dx: i16) -> Bits {
        let grid = &self.graph.grid;
        let columns = (0..grid.width)
            .filter(|&at| (0..grid.width as i64).contains(&(at as i64 - i64::from(dx))));
        columns.flat_map(|at| (0..grid.height).map(move |row| row * grid.stride + at)).collect()
    }

    /// A set with its neighbours, and perhaps with bits that are no cells. Directions with the same
    /// columns share one shift sideways, and then those with the same rows share one up or down.
    fn spread(&mut self, words: &[Value], dirs: &[Dir]) -> Words {
        let (grid, mut rows) = (self.graph.grid.clone(), BTreeMap::from([(0, words.to_vec())]));
        for dir in dirs.iter().filter(|&&dir| grid.longest_ray(dir) > 0) {
            let mut moved = self.slip(words, dir.dx.into());
            if grid.stride - grid.width < dir.dx.unsigned_abs().into() {
                let masks = self.landings(dir.dx).0;
                moved
                    .iter_mut()
                    .zip(masks)
                    .for_each(|(word, mask)| *word = self.code.with(Binary::And, *word, mask));
            }
            let joined = rows.get(&dir.dy).map(|row| self.zip(Binary::Or, row, &moved));
            rows.insert(dir.dy, joined.unwrap_or(moved));
        }
        let rows: Vec<Words> = rows
            .iter()
            .map(|(&dy, row)| self.slip(row, i64::from(dy) * grid.stride as i64))
            .collect();
        (0..words.len())
            .map(|at| {
                self.code.join(Binary::Or, &rows.iter().map(|row| row[at]).collect::<Words>())
            })
            .collect()
    }
}

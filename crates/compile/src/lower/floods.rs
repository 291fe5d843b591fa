//! Floods: a loop that spreads a set until it stops growing.

use std::collections::BTreeMap;

use super::{Lowering, Words};
use crate::arith::Binary;
use crate::flow::{Pending, Value};
use crate::grid::{Bits, Dir};
use crate::sets::{Id, Node};

const EAST: Dir = Dir { dx: 1, dy: 0 };
/// Two sets of this many words are more than the registers hold.
const MANY_WORDS: usize = 4;

impl Lowering<'_> {
    /// A flood; or, given a goal, whether the flood meets it, which is known as soon as it does.
    pub(super) fn flood(
        &mut self,
        from: Value,
        within: Value,
        dirs: Id,
        goal: Option<Value>,
    ) -> Words {
        // A flood of what some pieces leave free has far to go, and one from many cells mostly fills its set.
        let roomy =
            matches!(self.graph.node(within), Node::Minus(whole, _) if self.graph.is_const(whole));
        let fills = goal.is_none()
            && self.graph.only_cell(from).is_none()
            && !matches!(self.graph.node(from), Node::Select(..));
        let recurs = fills && !roomy && self.in_loop && !self.graph.is_const(from);
        let may_fill = fills && !recurs;
        let seeds = self.seeds(from, within, dirs, goal.is_some());
        let (mut first, within, goal) =
            (self.words(seeds), self.words(within), goal.map(|goal| self.words(goal)));
        let last = recurs.then(|| self.last_flood(&first, &within));

        let mut possible: Vec<u64> = within.iter().map(|&word| self.code.possible(word)).collect();
        // Where registers are short, growth shows in the size, and the last set needn't be kept.
        let by_size = within.len() >= MANY_WORDS;
        let room = (by_size && may_fill).then(|| self.size(&within));
        if by_size {
            first.push(self.size(&first));
            possible.push(u64::MAX);
        }
        let (head, mut reached) = self.code.enter_loop(first, &possible);
        let last_size = reached.split_off(within.len()).pop();
        let mut early = None;
        if let Some(goal) = &goal {
            let [yes, no] = self.branch_on_any(Binary::And, &reached, goal);
            early = yes.map(|edge| Pending { values: vec![self.code.constant(1)], ..edge });
            self.code.land(no);
        } else if let Some(last) = &last {
            let [yes, no] = self.branch_on_any(Binary::AndNot, &last.doubtful, &reached);
            early = no.map(|edge| Pending { values: within.clone(), ..edge });
            self.code.land(yes);
        }

        let next = self.flood_step(&reached, &within, &self.graph.dirs(dirs), roomy);
        let size = by_size.then(|| self.size(&next));
        let mut goes_on = self.differs((&next, size), (&reached, last_size));
        if may_fill {
            let unfilled = self.differs((&next, size), (&within, room));
            goes_on = self.code.binary(Binary::And, goes_on, unfilled);
        }
        let [again, done] = self.code.branch(goes_on);
        self.code.repeat(again, head, next.iter().copied().chain(size).collect());
        let values = if goal.is_some() { vec![self.code.constant(0)] } else { next };
        let ends = done.map(|edge| Pending { values, ..edge }).into_iter().chain(early);
        let result = self.code.land(ends).expect("a flood ends");
        last.inspect(|last| self.keep_flood(last, &result));
        result
    }

    /// Where a flood starts: its seeds, and what tables say that it reaches from them.
    fn seeds(&mut self, from: Value, within: Value, dirs: Id, has_goal: bool) -> Value {
        let seeds = self.graph.and(from, within);
        if let Some(known) = self.head_start(from, within, dirs) {
            return self.graph.or(seeds, known);
        }
        if has_goal || self.graph.only_cell(from).is_none() {
            return seeds;
        }
        // The first step from one cell is a look-up.
        let dirs = self.graph.dirs(dirs);
        let near: Vec<Value> =
            dirs.iter().map(|&dir| self.graph.shift(from, dir)).chain([from]).collect();
        let near = self.graph.union(&near);
        let (near, inside) = (self.graph.and(near, within), self.graph.any(seeds));
        self.graph.select(inside, near, self.graph.none)
    }

    fn branch_on_any(&mut self, op: Binary, a: &[Value], b: &[Value]) -> [Option<Pending>; 2] {
        let cells = self.zip(op, a, b);
        let some = self.any(&cells);
        self.code.branch(some)
    }

    /// A set with at least one more step in each direction.
    fn flood_step(
        &mut self,
        words: &[Value],
        within: &[Value],
        dirs: &[Dir],
        roomy: bool,
    ) -> Words {
        // Where steps along rows and along columns share nothing, one after the other go further.
        let straight = dirs.iter().all(|dir| dir.dx == 0 || dir.dy == 0);
        let (first, second): (Vec<Dir>, Vec<Dir>) =
            dirs.iter().partition(|dir| straight && dir.dy == 0);
        let mut next = if roomy && dirs.contains(&EAST) {
            self.run_east(words, within)
        } else {
            words.to_vec()
        };
        for dirs in [first, second].iter().filter(|dirs| !dirs.is_empty()) {
            let near = self.spread(&next, dirs);
            next = self.zip(Binary::And, &near, within);
        }
        next
    }

    /// Whether two sets differ, of which one holds the other. Each may come with its size.
    fn differs(&mut self, a: (&[Value], Option<Value>), b: (&[Value], Option<Value>)) -> Value {
        if let (Some(a), Some(b)) = (a.1, b.1) {
            return self.code.binary(Binary::Ne, a, b);
        }
        let changes = self.zip(Binary::Xor, a.0, b.0);
        self.any(&changes)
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

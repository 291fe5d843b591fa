//! Finds the moves of all pieces at once, a direction at a time, where a rule chooses a cell and
//! then a cell that is a fixed leap or a straight run away from it.

use super::Front;
use super::batches::{Batch, Kind};
use super::choices::{Last, Walk};
use crate::flow::Value;
use crate::grid::{Dir, Grid};
use crate::sets::{Inverter, Node, Paths};

/// More directions than this are better followed piece by piece.
const MOST_DIRECTIONS: usize = 16;

/// Where pieces land by one direction, and whether by a run or else a leap.
struct Landings {
    dir: Dir,
    runs: bool,
    cells: Value,
}

impl Front<'_> {
    /// The batches of the last two choices, which are cells, given the earlier ones.
    pub(super) fn batches_by_direction(
        &mut self,
        walk: Walk,
        made: &[Value],
    ) -> Option<Vec<Batch>> {
        let (parameter, choices) = self.free(walk.form)[made.len()];
        let (starts, landings) = self.if_pure(|this| {
            let (starts, any_cell) =
                (this.scalar(choices)?, this.graph.given(this.graph.cell_sort()));
            let (from, mut targets) = (this.graph.member(any_cell, starts), None);
            this.set_local(parameter.local, &[from]);
            this.last_choices(walk, &[made, &[from]].concat(), &mut |_, _, last| {
                targets = if let Last::Cells(cells) = last { Some(cells) } else { None };
                Some(())
            })?;
            let paths = Inverter::new(&mut this.graph, from).paths(targets?)?;
            Some((starts, this.landings(starts, paths)?))
        })?;
        let (grid, indexes) = (self.graph.grid.clone(), 64 * self.graph.grid.words + 1);
        let mut kind = Kind::Leaps;
        if landings.iter().any(|landing| landing.runs) {
            let downward = landings.iter().filter(|landing| grid.offset(landing.dir) < 0).count();
            let mut ways = Vec::new();
            for &Landings { dir, runs, .. } in &landings {
                let back = [dir.reverse()];
                let leap = |grid: &Grid, at| grid.step(at, back[0]).into_iter().collect();
                let table = if runs {
                    self.graph.rays(&back)
                } else {
                    self.graph.sets_by_cell("leap", &back, leap)
                };
                ways.extend(self.graph.table(table).iter());
            }
            kind = Kind::Rays {
                starts,
                ways_back: self.graph.table_id(ways),
                downward: (downward * indexes) as i64,
            };
        }
        let mut batches = Vec::new();
        for (at, Landings { dir, cells, .. }) in landings.into_iter().enumerate() {
            let back = if kind == Kind::Leaps { -grid.offset(dir) } else { (at * indexes) as i64 };
            let known = [made, &[self.graph.word(back)]].concat();
            batches.extend(self.cell_batches(kind, &known, cells));
        }
        Some(batches)
    }

    /// The landings by each path, lowest direction first, if each is one move of its own.
    fn landings(&mut self, starts: Value, Paths { leaps, runs }: Paths) -> Option<Vec<Landings>> {
        (leaps.len() + runs.len() <= MOST_DIRECTIONS).then_some(())?;
        let (graph, mut all) = (&mut self.graph, Vec::new());
        for (dir, mask) in leaps {
            let moved = graph.shift(starts, dir);
            all.push(Landings { dir, runs: false, cells: graph.and(moved, mask) });
        }
        for run in runs {
            // No piece may pass over another, or two could land on one cell.
            graph.surely_apart(starts, run.within).then_some(())?;
            let from = graph.and(starts, run.from);
            let path = if run.slides { Node::Slide } else { Node::Run };
            let cells = graph.make(path(from, run.dir, run.within));
            let mut cells = graph.and(cells, run.mask);
            for other in all.iter().filter(|other| other.dir.heads_like(run.dir)) {
                // A leap by one step of the run is a move that the run has too.
                (!other.runs && other.dir == run.dir).then_some(())?;
                cells = graph.minus(cells, other.cells);
            }
            all.push(Landings { dir: run.dir, runs: true, cells });
        }
        all.sort_by_key(|landing| graph.grid.offset(landing.dir));
        Some(all)
    }
}

//! Where every move fills the one empty cell that it chooses, a playout draws from a list of the
//! empty cells. That is quicker than counting bits, and much quicker on a board of several words.
//!
//! A drawn cell is swapped to the end of the list, so the list stays whole for the next game.

use super::batches::{Batch, Kind};
use super::loops::Turns;
use super::{FIELDS, Front};
use crate::arith::Binary;
use crate::flow::{Address, Inst, Value};
use crate::sets::{Node, Sort};

/// What the turns of a playout have shown so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum PoolPlan {
    #[default]
    Unknown,
    /// Each draws among the empty cells of this constant set.
    Among(Value),
    Unfit,
}

#[derive(Clone, Copy)]
pub(super) struct Pool {
    cells: Value,
    /// The register of how many are still empty.
    pub left: usize,
}

impl Front<'_> {
    /// Notes the candidates of a draw: `None` unless they are one form's, found without a loop.
    pub(super) fn survey_draw(&mut self, batches: Option<&[Batch]>) {
        let region = batches.and_then(|batches| self.empty_region(batches));
        if let Some(survey) = &mut self.survey {
            survey.pool = match (survey.pool, region) {
                (PoolPlan::Unknown, Some(region)) => PoolPlan::Among(region),
                (PoolPlan::Among(known), Some(region)) if known == region => survey.pool,
                _ => PoolPlan::Unfit,
            };
        }
    }

    /// The constant set whose empty cells are exactly these batches.
    fn empty_region(&mut self, batches: &[Batch]) -> Option<Value> {
        let (first, occupied) = (batches.first()?, self.occupied());
        let Node::Part(cells, _) = self.graph.node(first.word) else { return None };
        let Node::Minus(region, taken) = self.graph.node(cells) else { return None };
        let one_choice = first.kind == Kind::Cells && first.known.len() == 1;
        let fits = one_choice && taken == occupied && self.graph.is_const(region);
        fits.then_some(region)
    }

    /// Notes a whole move from the pieces `before`, which must only have filled the cell drawn.
    pub(super) fn survey_move(&mut self, before: &[Value], drawn: Option<Value>) {
        let is_drawn = |set| {
            self.graph.only_cell(set).is_some_and(|cell| {
                Some(cell) == drawn
                    || matches!(self.graph.node(cell), Node::Member(c, _) if Some(c) == drawn)
            })
        };
        let owners = (0..before.len().min(2)).chain(self.layout.neutral.iter().copied());
        let mut changes =
            owners.map(|at| (before[at], self.env[FIELDS + at])).filter(|(a, b)| a != b);
        let fills = changes.next().is_some_and(|(old, new)| match self.graph.node(new) {
            Node::Or(a, b) => a == old && is_drawn(b),
            _ => false,
        });
        let fits = fills && changes.next().is_none();
        if let (Some(survey), false) = (&mut self.survey, fits) {
            survey.pool = PoolPlan::Unfit;
        }
    }

    /// Lists the empty cells of a region.
    pub(super) fn fill_pool(&mut self, region: Value) -> Option<Pool> {
        let (cells, occupied) = (self.stack_words(self.graph.grid.span()), self.occupied());
        let (left, empty) = (
            self.register(Sort::Word(0, 1 << 10), self.graph.zero),
            self.graph.minus(region, occupied),
        );
        for batch in self.cell_batches(Kind::Cells, &[], empty) {
            self.each_in_batch(
                &batch,
                &Turns { slots: vec![left], ..Turns::default() },
                &mut |this, cell| {
                    this.flow
                        .push(Inst::Store(Address::indexed(cells, this.env[left], 0), cell[0]));
                    this.increase(left, this.graph.one);
                    Some(())
                },
            )?;
        }
        Some(Pool { cells, left })
    }

    /// Takes the cell at a place among those left.
    pub(super) fn take_from_pool(&mut self, pool: Pool, place: Value) -> Value {
        self.env[pool.left] = self.graph.with(Binary::Sub, self.env[pool.left], 1);
        let ends = [place, self.env[pool.left]].map(|at| Address::indexed(pool.cells, at, 0));
        let [drawn, last] = ends.map(|address| self.load(self.graph.cell_sort(), address));
        self.flow.push(Inst::Store(ends[0], last));
        self.flow.push(Inst::Store(ends[1], drawn));
        drawn
    }
}

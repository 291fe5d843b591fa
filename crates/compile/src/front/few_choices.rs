//! A parameter with a few constant choices, such as a direction, is best taken one choice at a
//! time: what depends on it is then constant too.

use plyground_lang::tree::{Expr, Fold, Type};

use super::batches::{Batch, Kind};
use super::choices::Walk;
use super::{Front, Values};
use crate::flow::Value;
use crate::layout::FormId;

const FEW: usize = 8;
/// The most weight that copies of one effect may add up to.
const MOST_WEIGHT: usize = 2000;

impl Front<'_> {
    /// The number and the value of each choice, if there are few and all are constant.
    fn few_choices(&mut self, choices: &Expr) -> Option<Vec<(usize, Values)>> {
        let values = self.if_pure(|this| this.expr(choices))?;
        values.iter().all(|&value| self.graph.is_const(value)).then_some(())?;
        let graph = &mut self.graph;
        let all: Vec<(usize, Values)> = match choices.ty {
            Type::List(_, length) => values
                .chunks(values.len() / length)
                .map(<[_]>::to_vec)
                .enumerate()
                .take(FEW + 1)
                .collect(),
            Type::Range => {
                let members = graph.as_word(values[0])?..=graph.as_word(values[1])?;
                members.take(FEW + 1).map(|n| vec![graph.word(n)]).enumerate().collect()
            }
            _ => graph
                .as_set(values[0])?
                .iter()
                .take(FEW + 1)
                .map(|at| (at, vec![graph.word(at as i64)]))
                .collect(),
        };
        (1..=FEW).contains(&all.len()).then_some(all)
    }

    /// The batches of a cell and then one of a few choices, given the earlier ones: for each of
    /// those few, all the cells at once.
    pub(super) fn batches_by_last(&mut self, walk: Walk, made: &[Value]) -> Option<Vec<Batch>> {
        let [.., (cell, cells), (last, choices)] = self.free(walk.form)[..] else { return None };
        self.if_pure(|this| {
            let (all, any_cell) = (this.expr(cells)?, this.graph.given(this.graph.cell_sort()));
            this.set_local(cell.local, &[any_cell]);
            let mut batches = Vec::new();
            for (number, value) in this.few_choices(choices)? {
                this.set_local(last.local, &value);
                let passing = match &this.rule(walk.form).guard {
                    Some(guard) => {
                        this.fold(Fold::Filter, cell.local, (&all, &Type::Cells), guard)?
                    }
                    None => all[0],
                };
                let known = [made, &[this.graph.word(number as i64)]].concat();
                batches.extend(this.cell_batches(Kind::CellsBefore, &known, passing));
            }
            Some(batches)
        })
    }

    /// Builds an effect for each of the few choices of one parameter, where that pays for the
    /// branch. It must leave the flow. The rule is in scope.
    pub(super) fn by_choice(
        &mut self,
        form: FormId,
        numbers: &[Value],
        build: &mut dyn FnMut(&mut Self, &[Value]) -> Option<()>,
    ) -> Option<()> {
        let effect = &self.summaries.effects[self.layout.forms[form].rule];
        let (weight, loops) = (effect.weight, effect.loops);
        // Numbers seldom gain: tables serve them as well.
        let gains = |ty: &Type| match ty {
            Type::List(member, _) if **member == Type::Dir => loops || self.graph.grid.words > 1,
            Type::List(..) | Type::Cells => loops,
            _ => false,
        };
        let free = self.free(form);
        let open = (0..free.len())
            .filter(|&at| gains(&free[at].1.ty) && !self.graph.is_const(numbers[at]));
        for at in open.rev().collect::<Vec<_>>() {
            self.bind(form, &numbers[..at])?;
            let Some(choices) =
                self.few_choices(free[at].1).filter(|few| few.len() * weight <= MOST_WEIGHT)
            else {
                continue;
            };
            let cases: Vec<usize> = choices.iter().map(|(number, _)| *number).collect();
            return self.switch(numbers[at], &cases, &mut |this, number| {
                let mut numbers = numbers.to_vec();
                numbers[at] = this.graph.word(number as i64);
                build(this, &numbers)
            });
        }
        build(self, numbers)
    }
}

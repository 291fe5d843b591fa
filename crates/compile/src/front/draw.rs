//! Draws one legal action, each equally likely, and plays it.
//!
//! Candidates are counted in batches, and only the one drawn is tested for legality. After an
//! illegal one the draw is repeated, which keeps it uniform.

use super::census::Census;
use super::codes::Coding;
use super::control::LabelId;
use super::effects::{GoesOn, Step};
use super::pool::Pool;
use super::{Front, MEMORY, Values};
use crate::arith::Binary;
use crate::flow::{Inst, Value};
use crate::layout::FormId;
use crate::sets::Sort;

/// A multiplier for a congruential generator from Steele and Vigna's tables. Only the high bits
/// of its state are used.
const MULTIPLIER: u64 = 0xf135_7aea_2e62_a9c5;
/// After this many illegal draws, make sure that there is a legal action.
const PATIENCE: i64 = 24;

pub(super) struct Drawn {
    pub form: FormId,
    pub action: Value,
    /// The number of its last choice.
    pub last: Option<Value>,
}

/// What to draw among, and what to do then.
pub(super) struct Draw<'a, 'r> {
    pub forms: &'a [FormId],
    pub fixed: &'a [Value],
    /// The register of the random generator, whose state is odd.
    pub rng: usize,
    /// Where to go if there is no legal action. The state is then as it was.
    pub none: LabelId,
    /// Where to go, with the payoff, if the action ends the game.
    pub finished: LabelId,
    /// Gets each action before it is tried.
    pub drawn: &'a mut dyn FnMut(&mut Front<'r>, Drawn) -> Option<()>,
    /// As for [`Front::complete`].
    pub goes_on: GoesOn<'a, 'r>,
    /// Whether having no candidate completes the move instead of leading to `none`.
    pub optional: bool,
    /// The list to draw from, which holds all the candidates.
    pub pool: Option<Pool>,
    /// The register of the count at the last draw, if the count is likely to stay.
    pub last_count: Option<usize>,
}

impl<'r> Front<'r> {
    /// A number below `bound`.
    pub(super) fn random(&mut self, rng: usize, bound: Value) -> Value {
        self.env[rng] = self.graph.with(Binary::Mul, self.env[rng], MULTIPLIER as i64);
        self.graph.binary(Binary::MulHigh, self.env[rng], bound)
    }

    /// The count, by way of a branch on its being the last one. While the processor predicts that
    /// branch, it draws the number without waiting for the count.
    fn expect_count(&mut self, last: usize, count: Value) -> Option<Value> {
        let (known, same) = (self.label(), self.graph.binary(Binary::Eq, self.env[last], count));
        self.goto_if(same, known, &[]);
        self.env[last] = count;
        self.goto::<()>(known, &[]);
        self.land(known).map(|_| self.env[last])
    }

    /// Plays a random action, and goes on if that completes the move.
    pub(super) fn draw(&mut self, draw: Draw<'_, 'r>) -> Option<()> {
        let Draw { forms, fixed, rng, none, finished, drawn, goes_on, optional, pool, last_count } =
            draw;
        let mut counted: Vec<Census> =
            forms.iter().map(|&form| self.census(form, fixed)).collect::<Option<_>>()?;
        counted.retain(|census| census.count != self.graph.zero);
        self.survey_draw(if let [only] = &counted[..] { only.batches() } else { None });
        let counts: Values = counted.iter().map(|counted| counted.count).collect();
        let total = pool.map_or(self.graph.sum(&counts), |pool| self.env[pool.left]);
        self.limit_actions(total, forms[0])?;
        let (done, no_candidate) = (self.label(), self.graph.with(Binary::Eq, total, 0));

        let fallible = forms.iter().any(|&form| self.fallible(form));
        let keeps_arrays = fallible && forms.iter().any(|&form| self.writes_arrays(form));
        let backup = keeps_arrays.then(|| self.stack_words(self.layout.size()));
        let tries = self.register(Sort::ANY, self.graph.zero);
        let step = Step { finished, ..self.step_labels(forms) };
        let (mut retry, mut before) = (None, self.save());
        if self.goto_if(no_candidate, if optional { step.complete } else { none }, &[]).is_some() {
            backup.inspect(|&backup| _ = self.copy_arrays(self.env[MEMORY], backup));
            let total = last_count.and_then(|last| self.expect_count(last, total)).unwrap_or(total);
            retry = if fallible { self.enter_loop(&[rng, tries]) } else { None };
            self.flow.push(Inst::Refill);
            let place = self.random(rng, total);
            before = self.save();
            self.play_place((&counted, pool), fixed, place, &step, drawn);
        }
        self.complete(&step, goes_on);
        self.goto::<()>(done, &[]);

        if let (Some(_), Some(retry)) = (self.land(step.illegal), retry) {
            self.restore(&before);
            backup.inspect(|&backup| _ = self.copy_arrays(backup, self.env[MEMORY]));
            self.increase(tries, self.graph.one);
            let (doubt, doubting) =
                (self.graph.with(Binary::Eq, self.env[tries], PATIENCE), self.label());
            self.goto_if(doubt, doubting, &[]);
            self.repeat::<()>(&retry);
            if self.land(doubting).is_some() {
                self.flow.mark_cold();
                forms.iter().try_for_each(|&form| {
                    let (further, step) = (self.label(), self.graph.one);
                    self.can(form, fixed, step).and_then(|can| self.goto_unless(can, further, &[]));
                    self.repeat::<()>(&retry);
                    self.land(further).map(drop)
                });
                self.goto::<()>(none, &[]);
            }
        }
        self.land(done).map(drop)
    }

    /// Plays the candidate at a place among those counted.
    fn play_place(
        &mut self,
        (counted, pool): (&[Census], Option<Pool>),
        fixed: &[Value],
        mut place: Value,
        step: &Step,
        drawn: &mut dyn FnMut(&mut Self, Drawn) -> Option<()>,
    ) -> Option<()> {
        for (at, census @ &Census { form, count, .. }) in counted.iter().enumerate() {
            let (later, mut here) = (self.label(), self.graph.one);
            if at + 1 < counted.len() {
                here = self.graph.binary(Binary::Less, place, count);
            }
            self.goto_unless(here, later, &[]).and_then(|()| {
                let numbers = match pool {
                    Some(pool) => vec![self.take_from_pool(pool, place)],
                    None => self.candidate(census, fixed, place)?,
                };
                let packed = self.codings[form] != Coding::Place;
                let action =
                    self.encode(form, if packed { &numbers } else { std::slice::from_ref(&place) });
                drawn(self, Drawn { form, action, last: numbers.last().copied() })?;
                self.effect(form, fixed, &numbers, step)
            });
            self.land(later)?;
            place = self.graph.binary(Binary::Sub, place, count);
        }
        None
    }
}

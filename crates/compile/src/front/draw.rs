//! Draws one legal action, each equally likely, and plays it.
//!
//! Candidates are counted in batches, and only the one drawn is tested for legality. After an
//! illegal one the draw is repeated, which keeps it uniform.

use super::choices::{Batch, Kind, Walk};
use super::codes::Coding;
use super::control::LabelId;
use super::effects::Step;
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

/// The candidates of a form, with their batches if those took no loop to find.
struct Counted {
    form: FormId,
    count: Value,
    batches: Option<Vec<Batch>>,
}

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
    pub goes_on: &'a mut dyn FnMut(&mut Front<'r>, FormId, &[Value]) -> Option<()>,
    /// Whether having no candidate completes the move instead of leading to `none`.
    pub optional: bool,
    /// The list to draw from, which holds all the candidates.
    pub pool: Option<Pool>,
}

impl<'r> Front<'r> {
    /// A number below `bound`.
    pub(super) fn random(&mut self, rng: usize, bound: Value) -> Value {
        self.env[rng] = self.graph.with(Binary::Mul, self.env[rng], MULTIPLIER as i64);
        self.graph.binary(Binary::MulHigh, self.env[rng], bound)
    }

    /// Plays a random action, and goes on if that completes the move.
    pub(super) fn draw(&mut self, draw: Draw<'_, 'r>) -> Option<()> {
        let Draw { forms, fixed, rng, none, finished, drawn, goes_on, optional, pool } = draw;
        let count = |&form: &FormId| self.count_candidates(form, fixed);
        let counted: Vec<_> = forms.iter().map(count).collect::<Option<_>>()?;
        let possible =
            forms.iter().zip(counted).filter(|(_, (count, _))| *count != self.graph.zero);
        let counted: Vec<_> =
            possible.map(|(&form, (count, batches))| Counted { form, count, batches }).collect();
        self.survey_draw(if let [only] = &counted[..] { only.batches.as_deref() } else { None });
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
                for &form in forms {
                    let (further, step) = (self.label(), self.graph.one);
                    self.can(form, fixed, step).and_then(|can| self.goto_unless(can, further, &[]));
                    self.repeat::<()>(&retry);
                    self.land(further)?;
                }
                self.goto::<()>(none, &[]);
            }
        }
        self.land(done).map(drop)
    }

    /// Plays the candidate at a place among those counted.
    fn play_place(
        &mut self,
        (counted, pool): (&[Counted], Option<Pool>),
        fixed: &[Value],
        mut place: Value,
        step: &Step,
        drawn: &mut dyn FnMut(&mut Self, Drawn) -> Option<()>,
    ) -> Option<()> {
        for (at, &Counted { form, count, ref batches }) in counted.iter().enumerate() {
            let (later, mut here) = (self.label(), self.graph.one);
            if at + 1 < counted.len() {
                here = self.graph.binary(Binary::Less, place, count);
            }
            self.goto_unless(here, later, &[]).and_then(|()| {
                let numbers = match pool {
                    Some(pool) => vec![self.take_from_pool(pool, place)],
                    None => self.candidate(form, fixed, batches.as_deref(), place)?,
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

    /// The numbers of the candidate at a place below their count.
    fn candidate(
        &mut self,
        form: FormId,
        fixed: &[Value],
        batches: Option<&[Batch]>,
        place: Value,
    ) -> Option<Values> {
        let (lost, found, saved) = (self.bare_label(), self.label(), self.save());
        let alike = |batches: &&[Batch]| batches.iter().all(|batch| batch.kind == batches[0].kind);
        let numbers = match batches.filter(alike) {
            _ if self.codings[form] == Coding::Place => self.candidate_at(form, fixed, place, lost),
            Some(batches) => return Some(self.pick(batches, place)),
            None => {
                let left = self.register(Sort::ANY, place);
                self.each_batch(
                    Walk { form, fixed, registers: &[left], weight: 24 },
                    &mut |this, batches| {
                        let sizes: Values =
                            batches.iter().map(|batch| this.batch_size(batch)).collect();
                        let (size, later) = (this.graph.sum(&sizes), this.label());
                        let here = this.graph.binary(Binary::Below, this.env[left], size);
                        if this.goto_unless(here, later, &[]).is_some() {
                            let numbers = this.pick(&batches, this.env[left]);
                            this.goto::<()>(found, &numbers);
                        }
                        this.land(later)?;
                        this.env[left] = this.graph.binary(Binary::Sub, this.env[left], size);
                        Some(())
                    },
                );
                self.goto::<()>(lost, &[]);
                None
            }
        };
        numbers.and_then(|numbers| self.goto::<()>(found, &numbers));
        if self.land(lost).is_some() {
            self.restore(&saved);
            self.flow.mark_cold();
            self.fault_if(
                self.graph.one,
                self.span_of(form),
                "a move was counted and then not found",
            );
        }
        self.land(found)
    }

    /// The numbers of the candidate at a place in batches of one kind, found without a branch.
    fn pick(&mut self, batches: &[Batch], place: Value) -> Values {
        let (batch, place) = self.pick_batch(batches, place);
        let member = match batch.kind {
            Kind::Whole | Kind::Span => place,
            _ => self.graph.binary(Binary::NthBit, batch.word, place),
        };
        self.numbers(&batch, member)
    }

    /// The batch that holds a place, and the place within it. Every test looks at the place alone,
    /// so none waits for another.
    fn pick_batch(&mut self, batches: &[Batch], place: Value) -> (Batch, Value) {
        let (mut chosen, mut before, mut passed) =
            (batches[0].clone(), self.graph.zero, self.graph.zero);
        for pair in batches.windows(2) {
            let size = self.batch_size(&pair[0]);
            passed = self.graph.binary(Binary::Add, passed, size);
            let earlier = self.graph.binary(Binary::Less, place, passed);
            let mut keep =
                |old: &mut Value, new: Value| *old = self.graph.select(earlier, *old, new);
            keep(&mut before, passed);
            keep(&mut chosen.word, pair[1].word);
            chosen.known.iter_mut().zip(&pair[1].known).for_each(|(old, &new)| keep(old, new));
        }
        (chosen, self.graph.binary(Binary::Sub, place, before))
    }
}

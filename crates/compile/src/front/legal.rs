//! Looking ahead: whether a rule has a legal move, and how many.

use plyground_core::{Fault, Player, limits};
use plyground_lang::tree::RuleId;

use super::choices::Walk;
use super::{AGAIN, Built, Front, Subroutine};
use crate::arith::Binary;
use crate::flow::Value;
use crate::layout::FormId;
use crate::sets::Sort;

impl Front<'_> {
    pub(super) fn can_rule(&mut self, rule: RuleId) -> Option<Value> {
        let form = self.layout.forms.iter().position(|form| form.rule == rule && form.fixed() == 0);
        self.can(form.expect("a rule that `can` names has a form"), &[], self.graph.one)
    }

    /// Whether a form has a legal choice, as this step of a move, counted from 1.
    pub(super) fn can(&mut self, form: FormId, fixed: &[Value], step: Value) -> Option<Value> {
        let moves = self.moves(form, fixed, step, self.graph.one)?;
        Some(self.graph.with(Binary::Ne, moves, 0))
    }

    /// Whether any of these forms has a legal move.
    pub(super) fn can_any(&mut self, forms: impl IntoIterator<Item = FormId>) -> Option<Value> {
        let found = self.block(|this, found| {
            for form in forms {
                let can = this.can(form, &[], this.graph.one)?;
                this.goto_if(can, found, &[this.graph.one])?;
            }
            Some(vec![this.graph.zero])
        })?;
        Some(found[0])
    }

    /// Counts the legal whole moves that go on with a form. If `one_will_do` is true, it may stop
    /// at the first.
    pub(super) fn moves(
        &mut self,
        form: FormId,
        fixed: &[Value],
        step: Value,
        one_will_do: Value,
    ) -> Option<Value> {
        let inlined = self.summaries.inlines_choices(self.layout.forms[form].rule);
        let call = |this: &mut Self| {
            let args = [fixed, &[step, one_will_do]].concat();
            Some(this.call(Subroutine::Moves(form, this.me), &args, &[Sort::COUNT]))
        };
        let moves = if !inlined {
            call(self)
        } else if self.fallible(form) {
            let some = self.if_pure(|this| this.any_candidate(form, fixed));
            self.choose(some.unwrap_or(self.graph.one), |this, some| {
                if some { call(this) } else { Some(vec![this.graph.zero]) }
            })
        } else {
            self.choose(one_will_do, |this, one_will_do| match one_will_do {
                true => Some(vec![this.any_candidate(form, fixed)?]),
                false if this.is_plain(form, fixed) => {
                    Some(vec![this.count_candidates(form, fixed)?])
                }
                false => call(this),
            })
        };
        Some(moves?[0])
    }

    /// Whether each candidate of a form that can't be illegal is a whole move without a fault.
    fn is_plain(&mut self, form: FormId, fixed: &[Value]) -> bool {
        let Some(start) = self.flow.checkpoint().filter(|_| self.next_forms(form).is_empty())
        else {
            return false;
        };
        let (saved, owed, step) = (self.save(), self.owed, self.step_labels(&[form]));
        let number = Sort::Word(0, 1 << 24);
        let numbers: Vec<_> = self.free(form).iter().map(|_| self.graph.given(number)).collect();
        self.effect(form, fixed, &numbers, &step);
        self.complete(&step, &mut |_, _, _| None);
        let plain = !self.flow.may_fault_since(start);
        self.flow.undo(start);
        self.restore(&saved);
        self.owed = owed;
        plain
    }

    pub(super) fn build_moves(&mut self, form: FormId, me: Player) -> Built {
        let mut sorts = self.layout.fixed_sorts(self.rules, self.layout.forms[form]);
        sorts.extend([Sort::COUNT, Sort::BOOL]);
        let params =
            self.begin_subroutine(&format!("moves by {}", self.rule(form).name), me, &sorts);
        let [fixed @ .., step, one_will_do] = &params[..] else { unreachable!("two were added") };
        self.count_moves(form, fixed, *step, *one_will_do);
        let recursive = self.forms_after([form]).contains(&form);
        self.end(vec![Sort::COUNT], recursive)
    }

    fn count_moves(
        &mut self,
        form: FormId,
        fixed: &[Value],
        step: Value,
        one_will_do: Value,
    ) -> Option<()> {
        let span = self.span_of(form);
        self.env[AGAIN] = self.graph.zero;
        if !self.fallible(form) {
            self.choose(one_will_do, |this, one_will_do| {
                if !one_will_do {
                    return Some(Vec::new());
                }
                let some = this.any_candidate(form, fixed)?;
                this.charge(span);
                this.give(&[some])
            })?;
        }
        let (enough, size) = (self.bare_label(), self.layout.size());
        let copy = self.writes_arrays(form).then(|| self.stack_words(size));
        let total = self.register(Sort::COUNT, self.graph.zero);
        let effect = &self.summaries.effects[self.layout.forms[form].rule];
        let weight = 40 + 8 * (effect.weight + self.summaries.after_move.weight);
        self.each_candidate(
            Walk { form, fixed, registers: &[total], weight },
            &mut |this, numbers| {
                if this.layout.forms[form].continued.is_some() {
                    this.limit_steps(step, form)?;
                }
                let moves = this.moves_after(form, (fixed, numbers), (step, one_will_do), copy)?;
                this.increase(total, moves);
                let some = this.graph.with(Binary::Ne, moves, 0);
                let stop = this.graph.both(one_will_do, some);
                this.goto_if(stop, enough, &[])
            },
        );
        if self.flow.current.is_some() {
            self.charge(span);
            self.give::<()>(&[self.env[total]]);
        }
        self.land(enough)?;
        self.charge(span);
        self.give(&[self.graph.one])
    }

    /// Faults if this step of a move, counted from 1, is past the limit.
    pub(super) fn limit_steps(&mut self, step: Value, form: FormId) -> Option<()> {
        let within = self.graph.with(Binary::AtMost, step, limits::STEPS_PER_MOVE as i64);
        self.fault_unless(within, self.span_of(form), &Fault::endless_move().message)
    }

    /// Counts the legal whole moves that go on with one candidate, and leaves the state as it was.
    /// `copy` is room for the per-cell variables, if the step may change them.
    fn moves_after(
        &mut self,
        form: FormId,
        (fixed, numbers): (&[Value], &[Value]),
        (step, one_will_do): (Value, Value),
        copy: Option<Value>,
    ) -> Option<Value> {
        let (saved, start, counted) = (self.save(), self.flow.checkpoint()?, self.bare_label());
        let labels = self.step_labels(&[form]);
        if copy.is_none_or(|copy| self.move_arrays(copy).is_some()) {
            self.effect(form, fixed, numbers, &labels);
        }
        self.complete(&labels, &mut |this, next, fixed| {
            let step = this.graph.with(Binary::Add, step, 1);
            let moves = this.moves(next, fixed, step, one_will_do)?;
            let some = this.graph.with(Binary::Ne, moves, 0);
            this.goto_if(some, counted, &[moves])
        });
        self.goto::<()>(counted, &[self.graph.one]);
        for (label, moves) in [(labels.finished, self.graph.one), (labels.illegal, self.graph.zero)]
        {
            self.land(label);
            self.goto::<()>(counted, &[moves]);
        }
        let moves = self.land_flat(start, counted);
        self.restore(&saved);
        Some(moves?[0])
    }
}

//! The effect of a step, and all the ways in which it can end.

use std::collections::{BTreeMap, BTreeSet};

use plyground_lang::Span;
use plyground_lang::tree::RuleId;

use super::control::LabelId;
use super::{AGAIN, Front};
use crate::arith::Binary;
use crate::flow::{Host, Inst, Value};
use crate::layout::{Form, FormId};
use crate::sets::Sort;

/// No payoff of a rule file lies beyond this, either way.
const MOST_PAYOFF: i64 = plyground_lang::eval::PAYOFF_LIMIT as i64;

/// Where the statements that end an effect lead.
#[derive(Clone, Default)]
pub(super) struct Ends {
    pub illegal: Option<LabelId>,
    /// Carries the first player's payoff.
    pub finished: Option<LabelId>,
    /// Carries the fixed parameters of each form that is continued with.
    pub continued: BTreeMap<FormId, LabelId>,
}

/// The labels of a step. Each but `illegal` keeps the environment as it was laid out at first.
#[derive(Clone)]
pub(super) struct Step {
    pub illegal: LabelId,
    pub finished: LabelId,
    /// The effect has ended, and `after move` is still to run.
    pub complete: LabelId,
    pub continued: BTreeMap<FormId, LabelId>,
}

/// Gets a form that the move may go on with, and its fixed parameters.
pub(super) type GoesOn<'a, 'r> = &'a mut dyn FnMut(&mut Front<'r>, FormId, &[Value]) -> Option<()>;

impl<'r> Front<'r> {
    /// The labels for a step by one of these forms.
    pub(super) fn step_labels(&mut self, forms: &[FormId]) -> Step {
        let next: Vec<FormId> = forms.iter().flat_map(|&form| self.next_forms(form)).collect();
        Step {
            illegal: self.bare_label(),
            finished: self.label(),
            complete: self.label(),
            continued: next.into_iter().map(|form| (form, self.label())).collect(),
        }
    }

    /// The forms that a form's effect may continue with.
    pub(super) fn next_forms(&self, form: FormId) -> Vec<FormId> {
        let continues = self.summaries.effects[self.layout.forms[form].rule].continues.iter();
        continues.map(|&(rule, fixed)| self.continued_form(rule, fixed)).collect()
    }

    /// Every form that a move can go on with, sooner or later, after one of these.
    pub(super) fn forms_after(&self, forms: impl IntoIterator<Item = FormId>) -> BTreeSet<FormId> {
        let (mut seen, mut open) = (BTreeSet::new(), Vec::from_iter(forms));
        while let Some(form) = open.pop() {
            open.extend(self.next_forms(form).into_iter().filter(|&next| seen.insert(next)));
        }
        seen
    }

    fn continued_form(&self, rule: RuleId, fixed: usize) -> FormId {
        let (moves, key) = (self.layout.moves(), |form: &Form| (form.rule, form.fixed()));
        let at = self.layout.forms[moves..].binary_search_by_key(&(rule, fixed), key);
        moves + at.expect("every continuation has a form")
    }

    pub(super) fn fallible(&self, form: FormId) -> bool {
        self.summaries.fallible(self.layout.forms[form].rule)
    }

    /// Whether any effect can say `again`.
    pub(super) fn plays_again(&self) -> bool {
        self.summaries.effects.iter().any(|effect| effect.again)
    }

    /// Whether a step by this form may change per-cell variables.
    pub(super) fn writes_arrays(&self, form: FormId) -> bool {
        self.summaries.effects[self.layout.forms[form].rule].writes_arrays
            || self.summaries.after_move.writes_arrays
    }

    pub(super) fn with_ends<T>(&mut self, ends: Ends, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ends, ends);
        let result = build(self);
        self.ends = outer;
        result
    }

    fn in_step<T>(&mut self, step: &Step, build: impl FnOnce(&mut Self) -> T) -> T {
        let (illegal, finished) = (Some(step.illegal), Some(step.finished));
        self.with_ends(Ends { illegal, finished, continued: step.continued.clone() }, build)
    }

    /// Runs the effect of a candidate, and leaves for one of the step's labels.
    pub(super) fn effect(
        &mut self,
        form: FormId,
        fixed: &[Value],
        numbers: &[Value],
        step: &Step,
    ) -> Option<()> {
        self.in_rule(form, fixed, |this| {
            this.by_choice(form, numbers, &mut |this, numbers| {
                this.bind(form, numbers)?;
                this.in_step(step, |this| this.run(&this.rule(form).body))?;
                this.goto(step.complete, &[])
            })
        })
    }

    /// Lands on each continuation of a step. Where `goes_on` leaves the flow, the move goes on
    /// from there; where it doesn't, the move is complete. Then runs `after move` and `forbid`.
    pub(super) fn complete(&mut self, step: &Step, goes_on: GoesOn<'_, 'r>) -> Option<()> {
        for (&form, &label) in &step.continued {
            if let Some(fixed) = self.land(label) {
                goes_on(self, form, &fixed);
                self.goto::<()>(step.complete, &[]);
            }
        }
        self.land(step.complete)?;
        self.after_move(step)
    }

    fn after_move(&mut self, step: &Step) -> Option<()> {
        for body in &self.rules.after_move {
            self.in_step(step, |this| this.within(body, |this| this.run(body)))?;
        }
        if self.rules.forbid_repeated_board {
            let key = self.board_key();
            let repeats = self.ask_history(Host::ReturnsTo, key, Sort::BOOL);
            self.goto_if(repeats, step.illegal, &[])?;
        }
        Some(())
    }

    pub(super) fn ask_history(&mut self, service: Host, arg: Value, sort: Sort) -> Value {
        let result = self.graph.given(sort);
        self.flow.push(Inst::Host { service, arg, result });
        result
    }

    /// Who moves after the move that has just been completed.
    pub(super) fn next_mover(&mut self) -> Value {
        self.graph.with(Binary::Xor, self.env[AGAIN], self.me.opponent().index() as i64)
    }

    pub(super) fn continue_with(
        &mut self,
        rule: RuleId,
        fixed: usize,
        values: &[Value],
    ) -> Option<()> {
        self.goto(self.ends.continued[&self.continued_form(rule, fixed)], values)
    }

    /// Ends the game with a payoff for `me`.
    pub(super) fn finish(&mut self, payoff: Value, span: Span) -> Option<()> {
        let [low, high] = [-MOST_PAYOFF, MOST_PAYOFF].map(|limit| self.graph.word(limit));
        let within = self.is_between(payoff, low, high);
        self.fault_unless(
            within,
            span,
            "the payoff goes beyond the limit of a million either way",
        )?;
        let payoff = self.graph.with(Binary::Mul, payoff, self.me.sign());
        let (low, high) = self.graph.range(payoff);
        self.payoffs.0 = self.payoffs.0.min(low.max(-MOST_PAYOFF));
        self.payoffs.1 = self.payoffs.1.max(high.min(MOST_PAYOFF));
        self.goto(self.ends.finished?, &[payoff])
    }
}

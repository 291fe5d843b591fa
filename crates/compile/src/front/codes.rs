//! Between actions, the numbers of their choices, and the values of their parameters.

use plyground_core::Player;
use plyground_lang::tree::Type;

use super::choices::Walk;
use super::control::LabelId;
use super::{Front, Values};
use crate::arith::Binary;
use crate::flow::Value;
use crate::layout::{FORM_SHIFT, FormId};
use crate::sets::Sort;

/// No loop has as many turns as this many bits can count, since the step budget ends it first.
const WIDEST: u32 = 24;

/// How an action holds the choices of a form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Coding {
    /// The number of each choice, in this many bits.
    Packed(Vec<u32>),
    /// The place of the candidate in the game's own order, where the numbers don't fit.
    Place,
}

impl Coding {
    pub fn bits(&self) -> u32 {
        match self {
            Coding::Packed(widths) => widths.iter().sum(),
            Coding::Place => WIDEST,
        }
    }
}

impl Front<'_> {
    pub(super) fn coding(&mut self, form: FormId) -> Coding {
        let free = self.free(form);
        let bits = |most: i64| (64 - (most.max(0) as u64).leading_zeros()).min(WIDEST);
        let width = |ty: &Type| match ty {
            Type::List(_, length) => bits(*length as i64 - 1),
            Type::Range => 0,
            _ => bits(self.layout.grid.span() as i64 - 1),
        };
        let mut widths: Vec<u32> = free.iter().map(|(_, choices)| width(&choices.ty)).collect();
        // A range is as wide as its bounds allow, whatever the earlier choices are.
        for me in Player::BOTH.into_iter().filter(|_| free.iter().any(|f| f.1.ty == Type::Range)) {
            let fixed = self.layout.fixed_sorts(self.rules, self.layout.forms[form]);
            let fixed = self.begin_subroutine("trial", me, &fixed);
            self.in_rule(form, &fixed, |this| {
                for (width, (parameter, choices)) in widths.iter_mut().zip(&free) {
                    let slots = this.scope.locals[parameter.local].clone();
                    let mut sorts = this.sorts[slots].to_vec();
                    if choices.ty == Type::Range {
                        let ends = this.expr(choices)?;
                        let (low, high) =
                            (this.graph.range(ends[0]).0, this.graph.range(ends[1]).1);
                        (*width, sorts[0]) =
                            (bits(high - low).max(*width), Sort::Word(low, high.max(low)));
                    }
                    let values: Values = sorts.iter().map(|&sort| this.graph.given(sort)).collect();
                    this.set_local(parameter.local, &values);
                }
                Some(())
            });
        }
        if widths.iter().sum::<u32>() <= FORM_SHIFT {
            Coding::Packed(widths)
        } else {
            Coding::Place
        }
    }

    /// The action with these numbers; for [`Coding::Place`], with this one place.
    pub(super) fn encode(&mut self, form: FormId, numbers: &[Value]) -> Value {
        let mut action = self.graph.word((form as i64) << FORM_SHIFT);
        let Coding::Packed(widths) = &self.codings[form] else {
            return self.graph.binary(Binary::Or, action, numbers[0]);
        };
        let mut shift: u32 = widths.iter().sum();
        for (&number, width) in numbers.iter().zip(widths) {
            shift -= width;
            let part = self.graph.with(Binary::Shl, number, shift.into());
            action = self.graph.binary(Binary::Or, action, part);
        }
        action
    }

    /// The numbers of an action. One that names no cell goes to `invalid`, so that no action
    /// can make the code reach outside its memory.
    pub(super) fn decode(
        &mut self,
        form: FormId,
        fixed: &[Value],
        action: Value,
        invalid: LabelId,
    ) -> Option<Values> {
        let Coding::Packed(widths) = self.codings[form].clone() else {
            let place = self.graph.with(Binary::And, action, (1 << WIDEST) - 1);
            return self.candidate_at(form, fixed, place, invalid);
        };
        let (mut shift, mut numbers) = (widths.iter().sum::<u32>(), Vec::new());
        for ((_, choices), width) in self.free(form).into_iter().zip(widths) {
            shift -= width;
            let number = self.graph.with(Binary::Shr, action, shift.into());
            let mut number = self.graph.with(Binary::And, number, (1 << width) - 1);
            if choices.ty == Type::Cells {
                number =
                    self.graph.with(Binary::Min, number, 64 * self.graph.grid.words as i64 - 1);
                if self.graph.grid.all.count() < 1 << width {
                    let present = self.is_cell(number);
                    self.goto_unless(present, invalid, &[])?;
                }
            }
            numbers.push(number);
        }
        Some(numbers)
    }

    /// The numbers of the candidate at a place in the game's own order.
    pub(super) fn candidate_at(
        &mut self,
        form: FormId,
        fixed: &[Value],
        place: Value,
        missing: LabelId,
    ) -> Option<Values> {
        let found = self.label();
        let passed = self.register(Sort::COUNT, self.graph.zero);
        self.each_candidate(
            Walk { form, fixed, registers: &[passed], weight: 8 },
            &mut |this, numbers| {
                let here = this.graph.binary(Binary::Eq, this.env[passed], place);
                this.goto_if(here, found, numbers)?;
                this.increase(passed, this.graph.one);
                Some(())
            },
        );
        self.goto::<()>(missing, &[]);
        self.land(found)
    }

    /// Gives the free parameters of the rule in scope the values that these numbers stand for.
    pub(super) fn bind(&mut self, form: FormId, numbers: &[Value]) -> Option<()> {
        for ((parameter, choices), &number) in self.free(form).into_iter().zip(numbers) {
            let values = match &choices.ty {
                Type::List(_, length) => {
                    let members = self.expr(choices)?;
                    self.member_of(&members, *length, number)
                }
                Type::Range => {
                    let ends = self.expr(choices)?;
                    let number = self.clamped(number, 0, (1 << WIDEST) - 1);
                    let value = self.graph.binary(Binary::Add, ends[0], number);
                    vec![self.graph.binary(Binary::Min, value, ends[1])]
                }
                // The set costs nothing, and tells the effect what the cell may hold.
                _ => match self.if_pure(|this| this.scalar(choices)) {
                    Some(set) => vec![self.graph.member(number, set)],
                    None => vec![number],
                },
            };
            self.set_local(parameter.local, &values);
        }
        self.flow.current.map(drop)
    }
}

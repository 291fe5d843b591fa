//! The candidates of a rule: the choices of its parameters that pass its guard.
//!
//! A choice is known by its *number*: a cell's index, or a place in a list or range.

use plyground_core::{Fault, limits};
use plyground_lang::tree::{Expr, Fold, Parameter, Rule, Type};

use super::Front;
use super::batches::{Batch, Kind};
use super::loops::Turns;
use crate::arith::Binary;
use crate::flow::Value;
use crate::layout::FormId;
use crate::sets::{Node, Sort};

/// The choices of the last parameter that pass the guard.
pub(super) enum Last {
    Cells(Value),
    Other(Kind, Value),
}

/// A rule being gone through.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub form: FormId,
    pub fixed: &'a [Value],
    /// The registers that the visitor changes.
    pub registers: &'a [usize],
    /// The weight of the visitor.
    pub weight: usize,
}

/// Gets the numbers of some first choices.
pub(super) type Visit<'a, 'r> = &'a mut dyn FnMut(&mut Front<'r>, &[Value]) -> Option<()>;
type VisitLast<'a, 'r> = &'a mut dyn FnMut(&mut Front<'r>, &[Value], Last) -> Option<()>;
pub(super) type VisitBatches<'a, 'r> = &'a mut dyn FnMut(&mut Front<'r>, Vec<Batch>) -> Option<()>;

impl<'r> Front<'r> {
    pub(super) fn rule(&self, form: FormId) -> &'r Rule {
        &self.rules.rules[self.layout.forms[form].rule]
    }

    /// The parameters that a player chooses, with their choices.
    pub(super) fn free(&self, form: FormId) -> Vec<(&'r Parameter, &'r Expr)> {
        let free = self.rule(form).parameters[self.layout.forms[form].fixed()..].iter();
        free.map(|free| (free, free.choices.as_ref().expect("a free parameter has choices")))
            .collect()
    }

    /// Builds something in the scope of a rule whose fixed parameters have these values.
    pub(super) fn in_rule<T>(
        &mut self,
        form: FormId,
        mut fixed: &[Value],
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let rule = self.rule(form);
        self.within(&rule.body, |this| {
            for parameter in &rule.parameters[..this.layout.forms[form].fixed()] {
                let (own, rest) = fixed.split_at(this.scope.locals[parameter.local].len());
                this.set_local(parameter.local, own);
                fixed = rest;
            }
            build(this)
        })
    }

    fn walk_turns(&mut self, walk: Walk) -> Turns {
        let weight = walk.weight + self.summaries.choices_weight(self.layout.forms[walk.form].rule);
        Turns { slots: walk.registers.to_vec(), weight, span: self.span_of(walk.form) }
    }

    /// Visits each way to make the choices after `made`, until `count` are made.
    fn each_start(
        &mut self,
        walk: Walk,
        made: &[Value],
        count: usize,
        visit: Visit<'_, 'r>,
    ) -> Option<()> {
        if made.len() == count {
            return visit(self, made);
        }
        let (parameter, choices) = self.free(walk.form)[made.len()];
        let (members, turns) = (self.expr(choices)?, self.walk_turns(walk));
        self.each(&members, &choices.ty, &turns, &mut |this, member, number| {
            this.set_local(parameter.local, member);
            crate::deep(|| this.each_start(walk, &[made, &[number]].concat(), count, visit))
        })
    }

    /// Visits the last choices that pass the guard, given all the earlier ones.
    pub(super) fn last_choices(
        &mut self,
        walk: Walk,
        made: &[Value],
        visit: VisitLast<'_, 'r>,
    ) -> Option<()> {
        let (guard, span) = (self.rule(walk.form).guard.as_ref(), self.span_of(walk.form));
        let passes =
            |this: &mut Self| guard.map_or(Some(this.graph.one), |guard| this.scalar(guard));
        let Some(&(parameter, choices)) = self.free(walk.form).get(made.len()) else {
            let passes = passes(self)?;
            return visit(self, made, Last::Other(Kind::Whole, passes));
        };
        let members = self.expr(choices)?;
        let count = match (&choices.ty, guard) {
            (Type::List(_, length), _) => self.graph.word(*length as i64),
            (Type::Range, _) => {
                let count = self.graph.binary(Binary::Sub, members[1], members[0]);
                let count = self.graph.with(Binary::Add, count, 1);
                self.graph.with(Binary::Max, count, 0)
            }
            (_, None) => return visit(self, made, Last::Cells(members[0])),
            (ty, Some(guard)) => {
                let cells = self.fold(Fold::Filter, parameter.local, (&members, ty), guard)?;
                return visit(self, made, Last::Cells(cells));
            }
        };
        if guard.is_none() {
            let count = self.limit_actions(count, walk.form)?;
            return visit(self, made, Last::Other(Kind::Span, count));
        }
        let turns = self.walk_turns(walk);
        if self.graph.range(count).1 > 64 {
            return self.each(&members, &choices.ty, &turns, &mut |this, member, number| {
                this.set_local(parameter.local, member);
                this.last_choices(walk, &[made, &[number]].concat(), visit)
            });
        }
        let bits = self.scoped(|this| {
            let bits = this.register(Sort::ANY, this.graph.zero);
            let turns = Turns { slots: vec![bits], weight: turns.weight - walk.weight, span };
            // The bits of unrolled turns, which are joined at the end so that none waits for another.
            let (mut unrolled, depth) = (Vec::new(), this.depth);
            this.each(&members, &choices.ty, &turns, &mut |this, member, number| {
                this.set_local(parameter.local, member);
                let passes = passes(this)?;
                let bit = this.graph.binary(Binary::Shl, passes, number);
                if this.depth == depth {
                    unrolled.push(bit);
                } else {
                    this.env[bits] = this.graph.binary(Binary::Or, this.env[bits], bit);
                }
                Some(())
            })?;
            let join = |a, b| Node::Binary(Binary::Or, a, b);
            Some(this.graph.balanced(&unrolled, this.env[bits], &join))
        })?;
        visit(self, made, Last::Other(Kind::Numbers, bits))
    }

    /// Faults if a count of actions is past the limit, and gives it back.
    pub(super) fn limit_actions(&mut self, count: Value, form: FormId) -> Option<Value> {
        let limit = self.graph.word(limits::ACTIONS_PER_POSITION as i64);
        let too_many = self.graph.binary(Binary::Less, limit, count);
        self.fault_if(too_many, self.span_of(form), &Fault::too_many_actions().message)?;
        Some(self.graph.binary(Binary::Min, count, limit))
    }

    fn batches_of(&mut self, made: &[Value], last: Last) -> Vec<Batch> {
        match last {
            Last::Cells(cells) => self.cell_batches(Kind::Cells, made, cells),
            Last::Other(kind, word) => vec![Batch { kind, word, known: made.to_vec() }],
        }
    }

    /// Visits the candidates in the game's own order, some batches at a time.
    pub(super) fn each_batch_in_order(
        &mut self,
        walk: Walk,
        visit: VisitBatches<'_, 'r>,
    ) -> Option<()> {
        let before_last = self.free(walk.form).len().saturating_sub(1);
        self.in_rule(walk.form, walk.fixed, |this| {
            this.each_start(walk, &[], before_last, &mut |this, made| {
                this.last_batches(walk, made, visit)
            })
        })
    }

    fn last_batches(
        &mut self,
        walk: Walk,
        made: &[Value],
        visit: VisitBatches<'_, 'r>,
    ) -> Option<()> {
        self.last_choices(walk, made, &mut |this, made, last| {
            let batches = this.batches_of(made, last);
            visit(this, batches)
        })
    }

    /// Visits the candidates in any order, which lets all pieces move at once.
    pub(super) fn each_batch(&mut self, walk: Walk, visit: VisitBatches<'_, 'r>) -> Option<()> {
        let free = self.free(walk.form);
        let [.., (_, from), (_, to)] = free[..] else {
            return self.each_batch_in_order(walk, visit);
        };
        if from.ty != Type::Cells {
            return self.each_batch_in_order(walk, visit);
        }
        self.in_rule(walk.form, walk.fixed, |this| {
            this.each_start(walk, &[], free.len() - 2, &mut |this, made| {
                let by_direction =
                    (to.ty == Type::Cells).then(|| this.batches_by_direction(walk, made)).flatten();
                if let Some(batches) = by_direction.or_else(|| this.batches_by_last(walk, made)) {
                    return visit(this, batches);
                }
                this.each_start(walk, made, free.len() - 1, &mut |this, made| {
                    this.last_batches(walk, made, visit)
                })
            })
        })
    }

    /// Visits each candidate in the game's own order, by the numbers of all its choices.
    pub(super) fn each_candidate(&mut self, walk: Walk, visit: Visit<'_, 'r>) -> Option<()> {
        let (before_last, turns) =
            (self.free(walk.form).len().saturating_sub(1), self.walk_turns(walk));
        self.in_rule(walk.form, walk.fixed, |this| {
            this.each_start(walk, &[], before_last, &mut |this, made| {
                this.last_choices(walk, made, &mut |this, made, last| match last {
                    Last::Cells(cells) => this.each_cell(cells, &turns, &mut |this, _, cell| {
                        visit(this, &[made, &[cell]].concat())
                    }),
                    Last::Other(kind, word) => this.each_in_batch(
                        &Batch { kind, word, known: made.to_vec() },
                        &turns,
                        visit,
                    ),
                })
            })
        })
    }
}

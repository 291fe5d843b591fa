//! The candidates of a rule: the choices of its parameters that pass its guard.
//!
//! A choice is known by its *number*: a cell's index, or a place in a list or range. The last
//! choices come in batches, as the bits of a word, so that they are counted and drawn without a list.

use plyground_core::{Fault, limits};
use plyground_lang::tree::{Expr, Fold, Parameter, Rule, Type};

use super::loops::Turns;
use super::{Front, Values};
use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::layout::FormId;
use crate::sets::{Inverter, Node, Sort};

/// More leaps than this are better found piece by piece.
const MOST_LEAPS: usize = 16;

/// What the members of a batch stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The word is true if the known numbers are a whole candidate.
    Whole,
    /// The word is a count, and each number below it is a last choice.
    Span,
    /// Each bit is a last choice.
    Numbers,
    /// Each bit is a last cell. The last known value is the index of the word's lowest bit.
    Cells,
    /// As `Cells`, and the value before that is the distance from it to the cell chosen before.
    Leaps,
}

/// Candidates that differ only in their last choices.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub kind: Kind,
    pub word: Value,
    /// The numbers of the earlier choices, and then what the kind needs.
    pub known: Values,
}

/// The choices of the last parameter that pass the guard.
enum Last {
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
    fn last_choices(
        &mut self,
        walk: Walk,
        made: &[Value],
        visit: &mut dyn FnMut(&mut Self, &[Value], Last) -> Option<()>,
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
            this.each(&members, &choices.ty, &turns, &mut |this, member, number| {
                this.set_local(parameter.local, member);
                let passes = passes(this)?;
                let bit = this.graph.binary(Binary::Shl, passes, number);
                this.env[bits] = this.graph.binary(Binary::Or, this.env[bits], bit);
                Some(())
            })?;
            Some(this.env[bits])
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

    pub(super) fn cell_batches(&mut self, kind: Kind, known: &[Value], cells: Value) -> Vec<Batch> {
        let words = self.graph.parts(cells).into_iter().zip(0i64..);
        let batch =
            |(word, at)| Batch { kind, word, known: [known, &[self.graph.word(64 * at)]].concat() };
        words.map(batch).collect()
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

    /// Visits the candidates in any order, which lets all pieces leap at once.
    pub(super) fn each_batch(&mut self, walk: Walk, visit: VisitBatches<'_, 'r>) -> Option<()> {
        let free = self.free(walk.form);
        let [.., (_, from), (_, to)] = free[..] else {
            return self.each_batch_in_order(walk, visit);
        };
        if from.ty != Type::Cells || to.ty != Type::Cells {
            return self.each_batch_in_order(walk, visit);
        }
        self.in_rule(walk.form, walk.fixed, |this| {
            this.each_start(walk, &[], free.len() - 2, &mut |this, made| {
                if let Some(batches) = this.leap_batches(walk, made) {
                    return visit(this, batches);
                }
                this.each_start(walk, made, free.len() - 1, &mut |this, made| {
                    this.last_batches(walk, made, visit)
                })
            })
        })
    }

    /// The batches of the last two choices, if both are cells and the second is a few fixed leaps
    /// from the first.
    fn leap_batches(&mut self, walk: Walk, made: &[Value]) -> Option<Vec<Batch>> {
        let (parameter, choices) = self.free(walk.form)[made.len()];
        let (starts, leaps) = self.if_pure(|this| {
            let (starts, any_cell) =
                (this.scalar(choices)?, this.graph.given(this.graph.cell_sort()));
            let (from, mut landings) = (this.graph.member(any_cell, starts), None);
            this.set_local(parameter.local, &[from]);
            this.last_choices(walk, &[made, &[from]].concat(), &mut |_, _, last| {
                landings = if let Last::Cells(cells) = last { Some(cells) } else { None };
                Some(())
            })?;
            let leaps = Inverter::new(&mut this.graph, from).leaps(landings?)?;
            (leaps.len() <= MOST_LEAPS).then_some((starts, leaps))
        })?;
        let mut batches = Vec::new();
        for (dir, mask) in leaps {
            let (moved, back) = (self.graph.shift(starts, dir), -self.graph.grid.offset(dir));
            let (landings, back) = (self.graph.and(moved, mask), self.graph.word(back));
            batches.extend(self.cell_batches(Kind::Leaps, &[made, &[back]].concat(), landings));
        }
        Some(batches)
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

    pub(super) fn each_in_batch(
        &mut self,
        batch: &Batch,
        turns: &Turns,
        visit: Visit<'_, 'r>,
    ) -> Option<()> {
        let mut turn = |this: &mut Self, member: Value| {
            let numbers = this.numbers(batch, member);
            visit(this, &numbers)
        };
        match batch.kind {
            Kind::Whole => {
                let arm = |this: &mut Self, passes: bool| match passes {
                    true => turn(this, batch.word).map(|()| Vec::new()),
                    false => Some(Vec::new()),
                };
                self.choose(batch.word, arm).map(drop)
            }
            Kind::Span => {
                let last = self.graph.with(Binary::Sub, batch.word, 1);
                self.each_number(self.graph.zero, last, turns, &mut |this, _, n| turn(this, n))
            }
            Kind::Numbers | Kind::Cells | Kind::Leaps => self.each_bit(batch.word, turns, turn),
        }
    }

    /// The numbers of all the choices of a member of a batch: a bit, or a number in a span.
    pub(super) fn numbers(&mut self, batch: &Batch, member: Value) -> Values {
        let (graph, mut numbers) = (&mut self.graph, batch.known.clone());
        let mut needed = || numbers.pop().expect("a batch has what its kind needs");
        let last = match batch.kind {
            Kind::Whole => vec![],
            Kind::Span => vec![member],
            Kind::Numbers => vec![graph.make(Node::Unary(Unary::TrailingZeros, member))],
            Kind::Cells => vec![graph.make(Node::CellOf(member, needed()))],
            Kind::Leaps => {
                let to = graph.make(Node::CellOf(member, needed()));
                vec![graph.make(Node::Offset(to, needed())), to]
            }
        };
        [numbers, last].concat()
    }

    pub(super) fn batch_size(&mut self, batch: &Batch) -> Value {
        match batch.kind {
            Kind::Whole | Kind::Span => batch.word,
            _ => self.graph.make(Node::Unary(Unary::Count, batch.word)),
        }
    }

    /// Counts the candidates. Also gives their batches, if they took no loop to find.
    pub(super) fn count_candidates(
        &mut self,
        form: FormId,
        fixed: &[Value],
    ) -> Option<(Value, Option<Vec<Batch>>)> {
        self.scoped(|this| {
            let (total, depth) = (this.register(Sort::COUNT, this.graph.zero), this.depth);
            let mut all = Some(Vec::new());
            this.each_batch(
                Walk { form, fixed, registers: &[total], weight: 8 },
                &mut |this, batches| {
                    let sizes: Values =
                        batches.iter().map(|batch| this.batch_size(batch)).collect();
                    let size = this.graph.sum(&sizes);
                    this.increase(total, size);
                    all = all
                        .take()
                        .filter(|_| this.depth == depth)
                        .map(|all| [all, batches].concat());
                    Some(())
                },
            )?;
            Some((this.env[total], all))
        })
    }

    pub(super) fn any_candidate(&mut self, form: FormId, fixed: &[Value]) -> Option<Value> {
        let found = self.block(|this, found| {
            this.each_batch(
                Walk { form, fixed, registers: &[], weight: 4 },
                &mut |this, batches| {
                    let words: Values = batches.iter().map(|batch| batch.word).collect();
                    let joined = this
                        .graph
                        .balanced(&words, this.graph.zero, &|a, b| Node::Binary(Binary::Or, a, b));
                    let some = this.graph.with(Binary::Ne, joined, 0);
                    this.goto_if(some, found, &[this.graph.one])
                },
            )?;
            Some(vec![this.graph.zero])
        })?;
        Some(found[0])
    }
}

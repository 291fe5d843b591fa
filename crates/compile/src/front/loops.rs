//! Loops over sets, lists and ranges, and the step budget that bounds them.

use plyground_core::limits::STEPS_PER_CALL;
use plyground_lang::Span;
use plyground_lang::tree::Type;

use super::summary::Summary;
use super::{AGAIN, FIELDS, Front, UNSET, Values};
use crate::arith::Binary;
use crate::flow::{BlockId, Edge, Exit, Inst, Value};
use crate::grid::Bits;
use crate::sets::{Node, Sort};

/// The most weight that unrolling may make of one place.
const UNROLLED_WEIGHT: usize = 6000;
/// Past this much work on one function, nothing more is unrolled.
const UNROLLING_WORK: usize = 60_000;
/// The most cells that are tried in turn to save a loop.
const FEW_CELLS: usize = 12;
/// A loop of at most this many turns, outside any other, needs no budget.
const SHORT: i64 = 1000;

/// The head of a loop, and the places in the environment that change in it.
pub(super) struct Head {
    block: BlockId,
    slots: Vec<usize>,
}

/// What a loop needs to know of its body.
#[derive(Clone, Default)]
pub(super) struct Turns {
    /// The places in the environment that it changes.
    pub slots: Vec<usize>,
    pub weight: usize,
    pub span: Span,
}

/// Builds one turn of a loop, given the member and its number: for a cell, the cell.
pub(super) type Turn<'a, 'r> = &'a mut dyn FnMut(&mut Front<'r>, &[Value], Value) -> Option<()>;

impl<'r> Front<'r> {
    pub(super) fn enter_loop(&mut self, slots: &[usize]) -> Option<Head> {
        let slots: Vec<usize> = slots.iter().copied().filter(|&at| self.env[at] != UNSET).collect();
        let args = slots.iter().map(|&at| self.env[at]).collect();
        let params: Values = slots.iter().map(|&at| self.graph.given(self.sorts[at])).collect();
        slots.iter().zip(&params).for_each(|(&at, &param)| self.env[at] = param);
        if let Some(&first) = params.first() {
            self.note_planes(first);
        }
        Some(Head { block: self.flow.enter_loop(params, args)?, slots })
    }

    pub(super) fn repeat<T>(&mut self, head: &Head) -> Option<T> {
        if self.flow.current.is_some() {
            let args = head.slots.iter().map(|&at| self.env[at]).collect();
            self.flow.end(Exit::Jump(Edge { to: head.block, args }));
        }
        None
    }

    /// What a loop with this body in the current scope needs to know.
    pub(super) fn turns(&self, body: &Summary, span: Span) -> Turns {
        let (planes, fields) = (FIELDS + self.layout.planes, FIELDS + self.layout.fields.len());
        let slots = (body.assigns.iter().flat_map(|&local| self.scope.locals[local].clone()))
            .chain(Some(AGAIN).filter(|_| body.again))
            .chain((FIELDS..planes).filter(|_| body.writes_pieces))
            .chain(self.trackers.iter().map(|t| t.register).filter(|_| body.writes_pieces))
            .chain((planes..fields).filter(|_| body.writes_vars));
        Turns { slots: slots.collect(), weight: body.weight, span }
    }

    /// Charges the budget for one step, and for those that are owed.
    pub(super) fn charge(&mut self, span: Span) {
        let message = format!(
            "the rules go past the limit of {STEPS_PER_CALL} steps in one call; does a loop never end?"
        );
        let (steps, site) = (1 + std::mem::take(&mut self.owed), self.site(span, message));
        self.flow.push(Inst::Charge(steps, site));
    }

    /// Notes an unrolled turn or an inlined call.
    pub(super) fn spend(&mut self, span: Span) {
        self.owed += 1;
        if self.depth > 0 && self.owed > SHORT as u32 {
            self.charge(span);
        }
    }

    /// A loop. `turn` builds its body, and gives the test for going round again. What it assumes
    /// lasts until the end of the turn.
    pub(super) fn looping(
        &mut self,
        turns: &Turns,
        short: bool,
        turn: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<()> {
        let (done, owed) = (self.label(), std::mem::take(&mut self.owed));
        let (first, assumed) = (self.env.clone(), self.assumed.len());
        let head = self.enter_loop(&turns.slots)?;
        self.depth += 1;
        if let Some(more) = turn(self) {
            if !short || self.depth > 1 {
                self.charge(turns.span);
            }
            if self.goto_unless(more, done, &[]).is_some() {
                // Tighter bounds come too late for the checks, but still allow tables.
                for (&at, &param) in
                    head.slots.iter().zip(&self.flow.function.blocks[head.block].params)
                {
                    self.graph.narrow(param, self.loop_sort(param, first[at], self.env[at]));
                }
                self.repeat::<()>(&head);
            }
        }
        self.assumed.truncate(assumed);
        (self.depth, self.owed) = (self.depth - 1, owed);
        self.land(done).map(drop)
    }

    /// A loop of the compiler's own, which is short and which the budget doesn't pay for.
    pub(super) fn unbudgeted(
        &mut self,
        turns: &Turns,
        turn: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<()> {
        let depth = std::mem::take(&mut self.depth);
        let done = self.looping(turns, true, turn);
        self.depth = depth;
        done
    }

    /// A loop with a register of its own, which is skipped unless `enters` is true and takes at most `most` turns. `turn` gets the
    /// register's value, and gives its next value and the test for going round again.
    fn stepping(
        &mut self,
        turns: &Turns,
        (enters, most): (Value, i64),
        (sort, first): (Sort, Value),
        turn: impl FnOnce(&mut Self, Value) -> Option<(Value, Value)>,
    ) -> Option<()> {
        let done = self.label();
        if self.goto_unless(enters, done, &[]).is_some() {
            let register = self.register(sort, first);
            let turns = Turns { slots: [&turns.slots[..], &[register]].concat(), ..*turns };
            let repeats = self.repeats;
            self.repeats = repeats.saturating_mul(most.max(2) as usize);
            self.looping(&turns, most <= SHORT, |this| {
                let (next, more) = turn(this, this.env[register])?;
                this.env[register] = next;
                Some(more)
            });
            self.repeats = repeats;
            self.goto::<()>(done, &[]);
        }
        self.land(done).map(drop)
    }

    /// Whether a loop of this many turns is unrolled.
    pub(super) fn unrolls(&self, count: usize, turns: &Turns) -> bool {
        let weight = count.saturating_mul(self.copies).saturating_mul(turns.weight.max(1));
        count <= 1 || (weight <= UNROLLED_WEIGHT && self.work - self.work_before < UNROLLING_WORK)
    }

    fn unrolled(
        &mut self,
        members: &[(Values, i64)],
        span: Span,
        turn: Turn<'_, 'r>,
    ) -> Option<()> {
        let copies = self.copies;
        self.copies *= members.len().max(1);
        let done = members.iter().try_for_each(|(member, number)| {
            self.spend(span);
            let number = self.graph.word(*number);
            turn(self, member, number)
        });
        self.copies = copies;
        done
    }

    /// A turn for each member of a set, list or range, in order.
    pub(super) fn each(
        &mut self,
        over: &[Value],
        ty: &Type,
        turns: &Turns,
        turn: Turn<'_, 'r>,
    ) -> Option<()> {
        match ty {
            Type::List(_, length) if self.unrolls(*length, turns) => {
                let members = over.chunks(over.len() / length).map(<[_]>::to_vec).zip(0..);
                self.unrolled(&members.collect::<Vec<_>>(), turns.span, turn)
            }
            Type::List(_, length) => {
                let last = self.graph.word(*length as i64 - 1);
                self.each_number(self.graph.zero, last, turns, &mut |this, _, number| {
                    let member = this.member_of(over, *length, number);
                    turn(this, &member, number)
                })
            }
            Type::Range => match (self.graph.as_word(over[0]), self.graph.as_word(over[1])) {
                (Some(low), Some(high))
                    if high - low < 32 && self.unrolls((high - low + 1).max(0) as usize, turns) =>
                {
                    let members = (low..=high).map(|n| (vec![self.graph.word(n)], n - low));
                    let members: Vec<_> = members.collect();
                    self.unrolled(&members, turns.span, turn)
                }
                _ => self.each_number(over[0], over[1], turns, turn),
            },
            _ => match self.graph.as_set(over[0]) {
                Some(cells) if cells.count() <= 8 && self.unrolls(cells.count(), turns) => {
                    let members =
                        cells.iter().map(|at| (vec![self.graph.word(at as i64)], at as i64));
                    let members: Vec<_> = members.collect();
                    self.unrolled(&members, turns.span, turn)
                }
                _ => self.each_cell(over[0], turns, turn),
            },
        }
    }

    /// A turn for each cell of a set that lies within a few known cells, if that takes no branch:
    /// each of those cells is tried in turn. The body must jump to no label outside itself.
    pub(super) fn each_possible_cell(
        &mut self,
        set: Value,
        turns: &Turns,
        turn: Turn<'_, 'r>,
    ) -> bool {
        let Node::And(_, known) = self.graph.node(set) else { return false };
        let few = |cells: &Bits| cells.count() <= FEW_CELLS && self.unrolls(cells.count(), turns);
        let Some(cells) = self.graph.as_set(known).filter(few) else { return false };
        let members: Vec<_> =
            cells.iter().map(|at| (vec![self.graph.word(at as i64)], at as i64)).collect();
        let all = self.if_pure(|this| {
            this.unrolled(&members, turns.span, &mut |this, member, cell| {
                let present = this.graph.holds(set, cell);
                let mut arm = |this: &mut Self, present| {
                    if present { turn(this, member, cell) } else { Some(()) }
                };
                this.choose(present, |this, present| arm(this, present).map(|()| Vec::new()))
                    .map(drop)
            })
        });
        all.is_some()
    }

    /// The member of a list of this length, by its number.
    pub(super) fn member_of(&mut self, list: &[Value], length: usize, number: Value) -> Values {
        let width = list.len() / length;
        self.work += list.len() / 16;
        let part = |at| {
            let parts: Values = list.iter().copied().skip(at).step_by(width).collect();
            self.graph.pick(&parts, number)
        };
        (0..width).map(part).collect()
    }

    /// A real loop from `low` to `high`, both included.
    pub(super) fn each_number(
        &mut self,
        low: Value,
        high: Value,
        turns: &Turns,
        turn: Turn<'_, 'r>,
    ) -> Option<()> {
        let (least, most) = (self.graph.range(low).0, self.graph.range(high).1);
        let enters = (self.graph.binary(Binary::AtMost, low, high), most - least + 1);
        self.stepping(turns, enters, (Sort::Word(least, most.max(least)), low), |this, n| {
            let number = this.graph.binary(Binary::Sub, n, low);
            turn(this, &[n], number)?;
            Some((this.graph.with(Binary::Add, n, 1), this.graph.binary(Binary::Less, n, high)))
        })
    }

    /// A real loop over a set.
    pub(super) fn each_cell(
        &mut self,
        set: Value,
        turns: &Turns,
        turn: Turn<'_, 'r>,
    ) -> Option<()> {
        let enters = (self.graph.any(set), self.graph.grid.all.count() as i64);
        self.stepping(turns, enters, (Sort::Set, set), |this, rest| {
            let first = this.graph.make(Node::First(rest));
            let cell = this.graph.member(first, set);
            turn(this, &[cell], cell)?;
            let rest = this.graph.make(Node::Rest(rest));
            Some((rest, this.graph.any(rest)))
        })
    }

    /// A real loop over the set bits of a word. Each turn gets the word of that bit alone.
    pub(super) fn each_bit(
        &mut self,
        word: Value,
        turns: &Turns,
        turn: impl FnOnce(&mut Self, Value) -> Option<()>,
    ) -> Option<()> {
        let enters = (self.graph.with(Binary::Ne, word, 0), 64);
        self.stepping(turns, enters, (Sort::ANY, word), |this, rest| {
            let negated = this.graph.binary(Binary::Sub, this.graph.zero, rest);
            let bit = this.graph.binary(Binary::And, rest, negated);
            turn(this, bit)?;
            let below = this.graph.with(Binary::Sub, rest, 1);
            let rest = this.graph.binary(Binary::And, rest, below);
            Some((rest, this.graph.with(Binary::Ne, rest, 0)))
        })
    }
}

//! The functions that the host calls. Each takes a source state, a target and one word.

use plyground_core::{Player, limits};
use plyground_lang::tree::{Expr, Rule, TextPart, Trigger};

use super::batches::{Batch, Kind};
use super::choices::Walk;
use super::codes::Coding;
use super::control::LabelId;
use super::draw::Draw;
use super::effects::Step;
use super::loops::Turns;
use super::{AGAIN, Built, Front};
use crate::arith::Binary;
use crate::flow::{Address, Host, Inst, Value};
use crate::layout::{self, FormId};
use crate::sets::Sort;

/// A function that the host calls. One that takes an action needs it to be of a form that the
/// state allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Runs `setup` on the source, into the target.
    Setup,
    /// Gives twice the payoff plus one if a `when` block ends the game, or else 0.
    Outcome,
    /// Gives the payoff of a position without a legal move.
    Stuck,
    /// Writes the candidates to a target of `word` actions. Gives their count, or more than
    /// `word` if they don't fit.
    Actions,
    /// Plays the action `word` into the target, and gives whether it is legal.
    Play,
    Estimate,
    Priority,
    Noisy,
    RepetitionKey,
    BoardKey,
    /// Writes the parameters of the action `word` to the target, and gives whether it could.
    Describe,
    /// The same for the placeholders of its text.
    Text,
    /// Counts the legal whole moves.
    Count,
    /// Plays a random legal action into the target, with the odd seed `word`. Gives one more than
    /// the action, or 0 if there is none.
    PlayRandom,
    /// Plays `word` random games, and adds them to the [`report`](super::report) in the target.
    Playouts,
    /// Plays the same games, and keeps the actions of the last in the report.
    LoggedPlayouts,
}

impl Entry {
    pub const COUNT: usize = Entry::LoggedPlayouts as usize + 1;
}

impl Front<'_> {
    /// Builds an entry, unless the rules have no use for it.
    pub fn entry(&mut self, entry: Entry) -> Option<Built> {
        let rules = self.rules;
        let wanted = match entry {
            Entry::Outcome => {
                rules.whens.iter().any(|when| !matches!(when.trigger, Trigger::Stuck))
            }
            Entry::Estimate => rules.evaluate.is_some(),
            Entry::Priority => rules.rules.iter().any(|rule| rule.priority.is_some()),
            Entry::Noisy => rules.rules.iter().any(|rule| rule.noisy.is_some()),
            Entry::RepetitionKey => self.counts_repeats(),
            Entry::BoardKey => rules.forbid_repeated_board,
            _ => true,
        };
        if matches!(entry, Entry::Playouts | Entry::LoggedPlayouts) {
            return Some(self.playouts(entry == Entry::LoggedPlayouts));
        }
        wanted.then(|| {
            let params = self.begin(&format!("{entry:?}"), &[Sort::ANY; 3]);
            self.build_entry(entry, params[0], params[1], params[2]);
            self.end(vec![Sort::ANY], false)
        })
    }

    fn build_entry(
        &mut self,
        entry: Entry,
        source: Value,
        target: Value,
        word: Value,
    ) -> Option<()> {
        let header = self.load_state(source);
        let call = Call { source, target, word, header };
        match entry {
            Entry::Setup => return self.setup(target),
            Entry::RepetitionKey => {
                let mover = self.graph.with(Binary::And, header, layout::MOVER as i64);
                let key = self.repetition_key(mover)?;
                return self.give(&[key]);
            }
            Entry::BoardKey => {
                let key = self.board_key();
                return self.give(&[key]);
            }
            Entry::Play | Entry::PlayRandom => self.move_arrays(target)?,
            _ => {}
        }
        self.for_mover(header, |this| match entry {
            Entry::Outcome | Entry::Stuck => this.outcome(entry == Entry::Stuck),
            Entry::Actions => this.actions(call),
            Entry::Play => this.play(call),
            Entry::Estimate => {
                let body = this.rules.evaluate.as_ref()?;
                let estimate = this.within(body, |this| this.run(body))?;
                this.give(&estimate)
            }
            Entry::Priority => this.hint(call, |rule| rule.priority.as_ref()),
            Entry::Noisy => this.hint(call, |rule| rule.noisy.as_ref()),
            Entry::Describe | Entry::Text => this.describe(call, entry == Entry::Text),
            Entry::Count => this.count(),
            _ => this.play_random(call),
        })
    }

    fn setup(&mut self, target: Value) -> Option<()> {
        self.move_arrays(target)?;
        for setup in &self.rules.setup {
            for me in &Player::BOTH[..1 + usize::from(setup.each_player)] {
                self.playing(*me, |this| this.within(&setup.body, |this| this.run(&setup.body)))?;
            }
        }
        self.store_state(target, self.graph.zero, &[]);
        self.give(&[self.graph.zero])
    }

    fn outcome(&mut self, is_stuck: bool) -> Option<()> {
        let (me, over, open) =
            (self.graph.word(self.me.index() as i64), self.label(), self.label());
        let repeats = self.repeats(Host::Count, me)?;
        match is_stuck {
            true => self.stuck_ending(repeats, over),
            false => self.endings(repeats, over, open),
        };
        self.goto::<()>(open, &[]);
        self.land(open).and_then(|_| self.give::<()>(&[self.graph.zero]));
        let payoff = self.land(over)?[0];
        let twice = self.graph.with(Binary::Shl, payoff, 1);
        let tagged = self.graph.with(Binary::Or, twice, 1);
        self.give(&[if is_stuck { payoff } else { tagged }])
    }

    /// Builds `start` for a state between moves, and `step` for each form that a move in hand may
    /// go on with. Each must leave the flow.
    fn for_phase(
        &mut self,
        call: Call,
        start: impl FnOnce(&mut Self) -> Option<()>,
        mut step: impl FnMut(&mut Self, FormId, &[Value]) -> Option<()>,
    ) -> Option<()> {
        let phases: Vec<usize> = (self.layout.moves() + 1..=self.layout.forms.len()).collect();
        let phase = self.graph.with(Binary::Shr, call.header, layout::PHASE_SHIFT.into());
        let (phase, in_hand) =
            (self.graph.with(Binary::And, phase, layout::PHASE_MASK as i64), self.label());
        if !phases.is_empty() {
            let begun = self.graph.with(Binary::Ne, phase, 0);
            self.goto_if(begun, in_hand, &[]);
        }
        start(self);
        self.land(in_hand)?;
        self.switch(phase, &phases, &mut |this, phase| {
            let fixed = this.resume(phase - 1, call.source, call.header);
            step(this, phase - 1, &fixed)
        })
    }

    fn actions(&mut self, call: Call) -> Option<()> {
        let count = self.register(Sort::COUNT, self.graph.zero);
        let start = |this: &mut Self| {
            this.give_nothing_if_full()?;
            let tiers = this.layout.tiers.clone();
            for tier in &tiers {
                let lower = this.label();
                let checked =
                    tier.end < this.layout.moves() && tier.clone().any(|form| this.fallible(form));
                let applies = if checked { this.can_any(tier.clone())? } else { this.graph.one };
                this.goto_unless(applies, lower, &[]).and_then(|()| {
                    tier.clone().try_for_each(|form| this.list(call, count, form, &[]))?;
                    let none = this.graph.with(Binary::Eq, this.env[count], 0);
                    this.goto_if(none, lower, &[])?;
                    this.give::<()>(&[this.env[count]])
                });
                this.land(lower)?;
                this.env[count] = this.graph.zero;
            }
            this.give(&[this.graph.zero])
        };
        self.for_phase(call, start, |this, form, fixed| {
            this.list(call, count, form, fixed)?;
            this.give(&[this.env[count]])
        })
    }

    /// Appends the candidates of a form to the target.
    fn list(&mut self, call: Call, count: usize, form: FormId, fixed: &[Value]) -> Option<()> {
        let (full, done) = (self.bare_label(), self.label());
        let turns = Turns { slots: vec![count], weight: 8, span: self.span_of(form) };
        let mut append = |this: &mut Self, batches: Vec<Batch>| {
            let size = this.total_size(&batches);
            let needed = this.graph.binary(Binary::Add, this.env[count], size);
            let lacking = this.graph.binary(Binary::Less, call.word, needed);
            this.goto_if(lacking, full, &[needed])?;
            // The room is the limit here, so the budget needn't be.
            let depth = std::mem::take(&mut this.depth);
            let done = batches.iter().try_for_each(|batch| {
                this.each_in_batch(batch, &turns, &mut |this, numbers| {
                    let action = this.encode(form, numbers);
                    this.flow.push(Inst::Store(
                        Address::indexed(call.target, this.env[count], 0),
                        action,
                    ));
                    this.increase(count, this.graph.one);
                    Some(())
                })
            });
            this.depth = depth;
            done
        };
        if self.codings[form] == Coding::Place {
            let word = self.count_candidates(form, fixed)?;
            append(self, vec![Batch { kind: Kind::Span, word, known: Vec::new() }]);
        } else {
            self.each_batch_in_order(
                Walk { form, fixed, registers: &[count], weight: 24 },
                &mut append,
            );
        }
        self.goto::<()>(done, &[]);
        if let Some(needed) = self.land(full) {
            self.flow.mark_cold();
            self.limit_actions(needed[0], form).and_then(|_| self.give::<()>(&needed));
        }
        self.land(done).map(drop)
    }

    /// Builds `then` for each form that the action may have, given its fixed parameters and the
    /// numbers of its choices. It must leave the flow.
    fn for_action(
        &mut self,
        call: Call,
        invalid: LabelId,
        mut then: impl FnMut(&mut Self, FormId, &[Value], &[Value]) -> Option<()>,
    ) -> Option<()> {
        let forms: Vec<FormId> = (0..self.layout.forms.len()).collect();
        if forms.is_empty() {
            return self.goto(invalid, &[]);
        }
        let form = self.graph.with(Binary::Shr, call.word, layout::FORM_SHIFT.into());
        self.switch(form, &forms, &mut |this, form| {
            let fixed = this.resume(form, call.source, call.header);
            let numbers = this.decode(form, &fixed, call.word, invalid)?;
            then(this, form, &fixed, &numbers)
        })
    }

    fn play(&mut self, call: Call) -> Option<()> {
        let step = self.step_labels(&(0..self.layout.forms.len()).collect::<Vec<_>>());
        self.for_action(call, step.illegal, |this, form, fixed, numbers| {
            this.effect(form, fixed, numbers, &step)
        });
        let legal = |this: &mut Self| this.graph.one;
        self.complete(&step, &mut |this, form, fixed| this.pause(call, form, fixed, legal));
        self.store_move(call, step.finished, legal);
        self.land(step.illegal)?;
        self.give(&[self.graph.zero])
    }

    /// Returns with the move in hand stored, if it can go on with this form.
    fn pause(
        &mut self,
        call: Call,
        form: FormId,
        fixed: &[Value],
        result: impl Fn(&mut Self) -> Value,
    ) -> Option<()> {
        let (ends, second) = (self.label(), self.graph.word(2));
        let can = self.can(form, fixed, second)?;
        if self.goto_unless(can, ends, &[]).is_some() {
            let again = self.graph.with(Binary::Mul, self.env[AGAIN], layout::AGAIN as i64);
            let rest = (form as i64 + 1) << layout::PHASE_SHIFT | self.me.index() as i64;
            let (header, result) = (self.graph.with(Binary::Or, again, rest), result(self));
            self.store_state(call.target, header, fixed);
            self.give::<()>(&[result]);
        }
        self.land(ends).map(drop)
    }

    /// Returns with the state stored, both here, where a move is complete, and at `finished`.
    fn store_move(
        &mut self,
        call: Call,
        finished: LabelId,
        result: impl Fn(&mut Self) -> Value,
    ) -> Option<()> {
        let stored = self.label_like(finished);
        if self.flow.current.is_some() {
            let header = self.next_mover();
            self.goto::<()>(stored, &[header]);
        }
        if let Some(payoff) = self.land(finished) {
            let payoff = self.graph.with(Binary::Shl, payoff[0], layout::PAYOFF_SHIFT.into());
            let rest = layout::ENDED as i64 | self.me.opponent().index() as i64;
            let header = self.graph.with(Binary::Or, payoff, rest);
            self.goto::<()>(stored, &[header]);
        }
        let (header, result) = (self.land(stored)?[0], result(self));
        self.store_state(call.target, header, &[]);
        self.give(&[result])
    }

    fn play_random(&mut self, call: Call) -> Option<()> {
        let (rng, action) =
            (self.register(Sort::ANY, call.word), self.register(Sort::ANY, self.graph.zero));
        let Step { finished, complete: moved, .. } = self.step_labels(&[]);
        let result = move |this: &mut Self| this.graph.with(Binary::Add, this.env[action], 1);
        let draw = |this: &mut Self, forms: &[FormId], fixed: &[Value]| {
            let none = this.label();
            this.draw(Draw {
                forms,
                fixed,
                rng,
                none,
                finished,
                optional: false,
                pool: None,
                last_count: None,
                drawn: &mut |this, drawn| {
                    this.env[action] = drawn.action;
                    Some(())
                },
                goes_on: &mut |this, form, fixed| this.pause(call, form, fixed, result),
            });
            this.goto::<()>(moved, &[]);
            this.land(none).map(drop)
        };
        let start = |this: &mut Self| {
            for tier in this.layout.tiers.clone() {
                draw(this, &tier.collect::<Vec<_>>(), &[])?;
            }
            this.give(&[this.graph.zero])
        };
        self.for_phase(call, start, |this, form, fixed| {
            draw(this, &[form], fixed)?;
            this.give(&[this.graph.zero])
        });
        self.land(moved);
        self.store_move(call, finished, result)
    }

    fn count(&mut self) -> Option<()> {
        let (first, all) = (self.graph.one, self.graph.zero);
        for tier in self.layout.tiers.clone() {
            let counts =
                tier.map(|form| self.moves(form, &[], first, all)).collect::<Option<Vec<_>>>()?;
            let (total, lower) = (self.graph.sum(&counts), self.label());
            let none = self.graph.with(Binary::Eq, total, 0);
            if self.goto_if(none, lower, &[]).is_some() {
                // Past the limit, the host goes the long way, and finds out which limit applies.
                let total =
                    self.graph.with(Binary::Min, total, limits::ACTIONS_PER_POSITION as i64 + 1);
                self.give::<()>(&[total]);
            }
            self.land(lower)?;
        }
        self.give(&[self.graph.zero])
    }

    /// Gives what `answer` makes of the action's rule, with its parameters set; 0 for no action.
    fn ask_rule(
        &mut self,
        call: Call,
        mut answer: impl FnMut(&mut Self, FormId) -> Option<Value>,
    ) -> Option<()> {
        let invalid = self.bare_label();
        self.for_action(call, invalid, |this, form, fixed, numbers| {
            this.in_rule(form, fixed, |this| {
                this.bind(form, numbers)?;
                let result = answer(this, form)?;
                this.give(&[result])
            })
        });
        self.land(invalid)?;
        self.give(&[self.graph.zero])
    }

    fn hint(&mut self, call: Call, hint: impl Fn(&Rule) -> Option<&Expr>) -> Option<()> {
        self.ask_rule(call, |this, form| {
            hint(this.rule(form)).map_or(Some(this.graph.zero), |hint| this.scalar(hint))
        })
    }

    fn describe(&mut self, call: Call, text: bool) -> Option<()> {
        self.ask_rule(call, |this, form| {
            let (rule, mut values) = (this.rule(form), Vec::new());
            if text {
                for part in &rule.text {
                    if let TextPart::Placeholder { value, .. } = part
                        && this.layout.forms[form].shows(part)
                    {
                        values.extend(this.expr(value)?);
                    }
                }
            } else {
                let slots = rule.parameters.iter().flat_map(|p| this.scope.locals[p.local].clone());
                values.extend(slots.map(|at| this.env[at]));
            }
            this.store_all(call.target, 0, &values);
            Some(this.graph.one)
        })
    }
}

/// The arguments of an entry, and the header of its source.
#[derive(Clone, Copy)]
struct Call {
    source: Value,
    target: Value,
    word: Value,
    header: Value,
}

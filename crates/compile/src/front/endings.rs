//! The `when` blocks.
//!
//! Whether the player is stuck is known for free once their moves have been gone through, and is
//! costly before. So the blocks are first tried as if there were a move.

use plyground_lang::tree::{Trigger, When};

use super::Front;
use super::control::LabelId;
use super::effects::Ends;
use crate::arith::Binary;
use crate::flow::{Host, Value};
use crate::sets::Sort;

impl Front<'_> {
    pub(super) fn counts_repeats(&self) -> bool {
        self.rules.whens.iter().any(|when| matches!(when.trigger, Trigger::Repeated(_)))
    }

    /// How often the current position has occurred, if the rules care.
    pub(super) fn repeats(&mut self, service: Host, mover: Value) -> Option<Value> {
        if !self.counts_repeats() {
            return Some(self.graph.zero);
        }
        let key = self.repetition_key(mover)?;
        Some(self.ask_history(service, key, Sort::COUNT))
    }

    fn try_whens(
        &mut self,
        whens: &[When],
        stuck: bool,
        repeats: Value,
        over: LabelId,
    ) -> Option<()> {
        self.with_ends(Ends { finished: Some(over), ..Ends::default() }, |this| {
            whens.iter().try_for_each(|when| {
                this.within(&when.body, |this| {
                    let runs = match &when.trigger {
                        Trigger::Holds(test) => this.scalar(test)?,
                        Trigger::Stuck => this.graph.word(stuck.into()),
                        Trigger::Repeated(times) => {
                            let times = this.graph.word((*times).into());
                            this.graph.binary(Binary::AtMost, times, repeats)
                        }
                    };
                    let arm = |this: &mut Self, runs| {
                        if runs { this.run(&when.body) } else { Some(Vec::new()) }
                    };
                    this.choose(runs, arm).map(drop)
                })
            })
        })
    }

    /// Goes to `over` with the payoff if the game has ended although there may be a move, and to
    /// `stuck` if it had to find out that there is none.
    pub(super) fn endings(&mut self, repeats: Value, over: LabelId, stuck: LabelId) -> Option<()> {
        let whens = &self.rules.whens[..];
        let first_stuck = whens.iter().position(|when| matches!(when.trigger, Trigger::Stuck));
        let (before, after) = whens.split_at(first_stuck.unwrap_or(whens.len()));
        self.try_whens(before, false, repeats, over)?;

        let (start, saved) = (self.flow.checkpoint()?, self.save());
        let (ended, going_on) = (self.label(), self.label());
        let need_move = |this: &mut Self| {
            let can = this.can_any(0..this.layout.moves())?;
            this.goto_unless(can, stuck, &[])
        };
        self.try_whens(after, false, repeats, ended);
        if self.flow.may_fault_since(start) {
            // `when stuck` may be what keeps these blocks from their fault.
            self.flow.undo(start);
            self.restore(&saved);
            need_move(self)?;
            return self.try_whens(after, false, repeats, over);
        }
        self.goto::<()>(going_on, &[]);
        if let Some(payoff) = self.land(ended) {
            self.flow.mark_cold();
            need_move(self);
            self.goto::<()>(over, &payoff);
        }
        self.land(going_on).map(drop)
    }

    /// Goes to `over` with the payoff of a position without a legal move.
    pub(super) fn stuck_ending(&mut self, repeats: Value, over: LabelId) -> Option<()> {
        self.try_whens(&self.rules.whens, true, repeats, over)?;
        self.goto(over, &[self.graph.zero])
    }
}

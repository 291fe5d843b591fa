//! Choices, effects and what makes a move legal.

use plyground_core::{Fault, History, Payoff, limits};
use plyground_lang::eval::{Flow, Locals, Machine, Stop, Val};
use plyground_lang::tree::RuleId;

use super::{Oracle, board_key};

/// How one step of a move turned out.
pub(super) enum After {
    Illegal,
    Ended(Payoff),
    Complete,
    /// The mover has a legal choice in this rule, with its first parameters fixed.
    Continues(RuleId, Vec<Val>),
}

/// The rules together with the game so far.
pub(super) struct Referee<'a> {
    pub oracle: &'a Oracle,
    pub history: &'a History,
}

impl Referee<'_> {
    /// Whether a rule has a choice that leads to a whole legal move, after `steps` steps of it.
    pub fn has_legal_choice(
        &self,
        machine: &mut Machine,
        rule: RuleId,
        fixed: &[Val],
        steps: usize,
    ) -> Flow<bool> {
        machine.choices(
            &self.oracle.rules.rules[rule],
            &mut fixed.to_vec(),
            &mut |machine, values| {
                if !self.oracle.refusable[rule] {
                    return Ok(true);
                }
                let before = (machine.position.clone(), machine.again);
                let after = stacker::maybe_grow(1 << 18, 1 << 23, || {
                    self.apply(machine, rule, values, steps + 1)
                });
                (machine.position, machine.again) = before;
                Ok(!matches!(after?, After::Illegal))
            },
        )
    }

    /// Whether some `move` of the tiers that `among` accepts is legal.
    pub fn has_move(&self, machine: &mut Machine, among: impl Fn(usize) -> bool) -> Flow<bool> {
        for (id, rule) in self.oracle.rules.rules.iter().enumerate() {
            if rule.tier.is_some_and(&among) && self.has_legal_choice(machine, id, &[], 0)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The choices that pass their guards: of the pending rule, or of the tier that applies.
    pub fn candidates(
        &self,
        machine: &mut Machine,
        pending: Option<&(RuleId, Vec<Val>)>,
    ) -> Flow<Vec<(RuleId, Vec<Val>)>> {
        let rules = &self.oracle.rules.rules;
        let open: Vec<_> = match pending {
            Some(pending) => vec![pending.clone()],
            None => {
                let last = rules.iter().filter_map(|rule| rule.tier).max().unwrap_or(0);
                let mut tier = 0;
                while tier < last && !self.has_move(machine, |other| other == tier)? {
                    tier += 1;
                }
                (0..rules.len())
                    .filter(|&id| rules[id].tier == Some(tier))
                    .map(|id| (id, Vec::new()))
                    .collect()
            }
        };
        let mut candidates = Vec::new();
        for (id, mut fixed) in open {
            machine.choices(&rules[id], &mut fixed, &mut |_, values| {
                if candidates.len() == limits::ACTIONS_PER_POSITION {
                    return Err(Stop::Fault(
                        rules[id].body.span,
                        Fault::too_many_actions().message,
                    ));
                }
                candidates.push((id, values.to_vec()));
                Ok(false)
            })?;
        }
        Ok(candidates)
    }

    /// Runs the effect of step number `step` of a move and, if that completes it, what follows.
    pub fn apply(
        &self,
        machine: &mut Machine,
        rule: RuleId,
        values: &[Val],
        step: usize,
    ) -> Flow<After> {
        match self.run_step(machine, rule, values, step) {
            Err(Stop::Illegal) => Ok(After::Illegal),
            Err(Stop::Finish(payoff)) => Ok(After::Ended(payoff)),
            other => other,
        }
    }

    fn run_step(
        &self,
        machine: &mut Machine,
        rule: RuleId,
        values: &[Val],
        step: usize,
    ) -> Flow<After> {
        let rules = &self.oracle.rules;
        let effect = &rules.rules[rule].body;
        if step > limits::STEPS_PER_MOVE {
            return Err(Stop::Fault(effect.span, Fault::endless_move().message));
        }
        match machine.body(&effect.stmts, &mut self.oracle.locals(rule, values)) {
            Err(Stop::Continue(next, fixed)) => {
                if self.has_legal_choice(machine, next, &fixed, step)? {
                    return Ok(After::Continues(next, fixed));
                }
            }
            other => drop(other?),
        }
        for body in &rules.after_move {
            machine.body(&body.stmts, &mut Locals::new())?;
        }
        let repeats =
            rules.forbid_repeated_board && self.history.returns_to(board_key(&machine.position));
        Ok(if repeats { After::Illegal } else { After::Complete })
    }
}

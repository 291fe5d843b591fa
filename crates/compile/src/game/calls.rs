//! Calls entries, each with the room that it needs.
#![allow(unsafe_code, reason = "machine code trusts the sizes that are checked here")]

use plyground_core::{Checked, Context, Fault, Faulted, limits};

use super::{Code, RuleAction, RuleGame, RuleState};
use crate::front::{Entry, report};
use crate::run::{Call, Failed, Services, interpret};

impl Code {
    /// # Safety
    /// The source must be a state of these rules, and the target as large as the entry needs. An
    /// action must be of a form that the state allows.
    #[inline]
    unsafe fn run(&self, entry: Entry, call: Call<'_>) -> Result<u64, Failed> {
        let id = self.compiled.entries[entry as usize].expect("the entry was compiled");
        match self.native.as_ref().and_then(|native| native.entry(id)) {
            // SAFETY: the caller vouches for the buffers.
            Some(code) => unsafe {
                code.run(call.source.as_ptr(), call.target.as_mut_ptr(), call.argument, call.host)
            },
            None => interpret::run(&self.compiled.program, id, call),
        }
    }
}

impl RuleGame {
    #[inline]
    pub(super) fn words<'s>(&self, state: &'s RuleState) -> &'s [u64] {
        assert!(state.game == self.id, "a state of one game was given to another");
        &state.words
    }

    #[cold]
    pub(super) fn fault(&self, code: &Code, Failed(site): Failed, cx: &mut Context) -> Faulted {
        let (span, message) = &code.compiled.sites[site as usize];
        cx.fail(Fault::new(message).at(Some(self.rules.source.place(*span))))
    }

    /// Calls an entry that writes nothing. An action must be one that the state allows.
    #[inline]
    pub(super) fn query(
        &self,
        entry: Entry,
        state: &RuleState,
        argument: u64,
        host: Services<'_>,
    ) -> Result<u64, Failed> {
        let call = Call { source: self.words(state), target: &mut [], argument, host };
        // SAFETY: the state is this game's, and these entries have no target.
        unsafe { self.code.run(entry, call) }
    }

    /// [`RuleGame::query`], with a fault left in the context.
    #[inline]
    pub(super) fn ask(
        &self,
        entry: Entry,
        state: &RuleState,
        argument: u64,
        cx: &mut Context,
    ) -> Checked<u64> {
        let result = self.query(entry, state, argument, Services::of(cx));
        result.map_err(|failed| self.fault(&self.code, failed, cx))
    }

    /// Calls an entry that writes a state. An action must be one that the state allows.
    #[inline]
    pub(super) fn advance(
        &self,
        entry: Entry,
        from: &RuleState,
        to: &mut RuleState,
        argument: u64,
        cx: &mut Context,
    ) -> Checked<u64> {
        self.words(to);
        let call = Call {
            source: self.words(from),
            target: &mut to.words,
            argument,
            host: Services::of(cx),
        };
        // SAFETY: both states are this game's, and so have its size.
        unsafe { self.code.run(entry, call) }.map_err(|failed| self.fault(&self.code, failed, cx))
    }

    /// Calls an entry that writes the values of an action, which is always interpreted.
    pub(super) fn values(
        &self,
        entry: Entry,
        (state, action): (&RuleState, RuleAction),
        words: usize,
        cx: &mut Context,
    ) -> Checked<Vec<u64>> {
        let (compiled, mut target) = (&self.code.compiled, vec![0; words]);
        let id = compiled.entries[entry as usize].expect("the entry was compiled");
        let call = Call {
            source: self.words(state),
            target: &mut target,
            argument: action.0,
            host: Services::of(cx),
        };
        match interpret::run(&compiled.program, id, call) {
            Ok(0) => Err(cx.fail(Fault::new("the action is not one of this position's"))),
            Ok(_) => Ok(target),
            Err(failed) => Err(self.fault(&self.code, failed, cx)),
        }
    }

    /// Appends the candidates, with more room each time that they don't fit.
    #[inline]
    pub(super) fn list(
        &self,
        state: &RuleState,
        out: &mut Vec<RuleAction>,
        cx: &mut Context,
    ) -> Checked<()> {
        let (source, mut wanted) = (self.words(state), 64);
        loop {
            out.reserve(wanted);
            let spare = out.spare_capacity_mut();
            let room = spare.len().min(limits::ACTIONS_PER_POSITION);
            let pointer = spare.as_mut_ptr().cast::<u64>();
            let id =
                self.code.compiled.entries[Entry::Actions as usize].expect("every game has it");
            let result = match self.code.native.as_ref().and_then(|native| native.entry(id)) {
                // SAFETY: the state is this game's, and the entry writes at most `room` actions,
                // which are plain words.
                Some(code) => unsafe {
                    code.run(source.as_ptr(), pointer, room as u64, Services::of(cx))
                },
                None => {
                    let mut target = vec![0; room.min(wanted)];
                    let argument = target.len() as u64;
                    let call =
                        Call { source, target: &mut target, argument, host: Services::of(cx) };
                    match interpret::run(&self.code.compiled.program, id, call) {
                        Ok(count) if count <= argument => {
                            out.extend(
                                target[..count as usize].iter().map(|&word| RuleAction(word)),
                            );
                            return Ok(());
                        }
                        other => other.map(|needed| needed.max(room as u64 + 1)),
                    }
                }
            };
            let count = result.map_err(|failed| self.fault(&self.code, failed, cx))? as usize;
            if count <= room {
                // SAFETY: the machine code has written that many.
                unsafe { out.set_len(out.len() + count) };
                return Ok(());
            }
            wanted = (2 * count).min(limits::ACTIONS_PER_POSITION);
        }
    }

    /// Calls one of the playout entries of `code`, for at least one game from between moves.
    #[inline]
    pub(super) fn run_playouts(
        &self,
        (code, entry): (&Code, Entry),
        from: &RuleState,
        games: u64,
        target: &mut [u64],
        cx: &mut Context,
    ) -> Result<u64, Failed> {
        let needed =
            if entry == Entry::Playouts { report::WORDS } else { report::LOG + report::LOG_LENGTH };
        assert!(target.len() >= needed && games > 0);
        let call =
            Call { source: self.words(from), target, argument: games, host: Services::of(cx) };
        // SAFETY: all code of this game is made from its rules, and the report has its room.
        unsafe { code.run(entry, call) }
    }
}

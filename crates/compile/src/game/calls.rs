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
    #[inline(always)]
    unsafe fn run(
        &self,
        entry: Entry,
        source: &[u64],
        target: &mut [u64],
        argument: u64,
        cx: Option<&mut Context>,
    ) -> Result<u64, Failed> {
        match &self.machine[entry as usize] {
            // SAFETY: `self` keeps the code alive, and the caller vouches for the buffers.
            Some(code) => unsafe { code.run(source.as_ptr(), target.as_mut_ptr(), argument, cx) },
            None => self.interpret(entry, source, target, argument, cx),
        }
    }

    #[cold]
    fn interpret(
        &self,
        entry: Entry,
        source: &[u64],
        target: &mut [u64],
        argument: u64,
        cx: Option<&mut Context>,
    ) -> Result<u64, Failed> {
        let id = self.compiled.entries[entry as usize].expect("the entry was compiled");
        interpret::run(
            &self.compiled.program,
            id,
            Call { source, target, argument, host: Services::of(cx) },
        )
    }
}

impl RuleGame {
    #[inline]
    pub(crate) fn words<'s>(&self, state: &'s RuleState) -> &'s [u64] {
        assert!(state.game == self.id, "a state of one game was given to another");
        &state.words
    }

    #[cold]
    pub(super) fn fault(&self, code: &Code, Failed(site): Failed, cx: &mut Context) -> Faulted {
        let (span, message) = &code.compiled.sites[site as usize];
        cx.fail(self.rules.source.fault(*span, message))
    }

    /// Calls an entry that writes nothing. An action must be one that the state allows.
    #[inline(always)]
    pub(super) fn query(
        &self,
        entry: Entry,
        state: &RuleState,
        argument: u64,
        cx: Option<&mut Context>,
    ) -> Result<u64, Failed> {
        // SAFETY: the state is this game's, and these entries have no target.
        unsafe { self.code.run(entry, self.words(state), &mut [], argument, cx) }
    }

    /// [`RuleGame::query`], with a fault left in the context.
    #[inline(always)]
    pub(super) fn ask(
        &self,
        entry: Entry,
        state: &RuleState,
        argument: u64,
        cx: &mut Context,
    ) -> Checked<u64> {
        let result = self.query(entry, state, argument, Some(cx));
        result.map_err(|failed| self.fault(&self.code, failed, cx))
    }

    /// Calls an entry that writes a state. An action must be one that the state allows.
    #[inline(always)]
    pub(super) fn advance(
        &self,
        entry: Entry,
        from: &RuleState,
        to: &mut RuleState,
        argument: u64,
        cx: &mut Context,
    ) -> Checked<u64> {
        self.words(to);
        // SAFETY: both states are this game's, and so have its size.
        let result =
            unsafe { self.code.run(entry, self.words(from), &mut to.words, argument, Some(cx)) };
        result.map_err(|failed| self.fault(&self.code, failed, cx))
    }

    /// Calls an entry that writes the values of an action, which is always interpreted.
    pub(super) fn values(
        &self,
        entry: Entry,
        (state, action): (&RuleState, RuleAction),
        words: usize,
        cx: &mut Context,
    ) -> Checked<Vec<u64>> {
        let mut target = vec![0; words];
        match self.code.interpret(entry, self.words(state), &mut target, action.0, Some(cx)) {
            Ok(0) => Err(foreign_action(cx)),
            Ok(_) => Ok(target),
            Err(failed) => Err(self.fault(&self.code, failed, cx)),
        }
    }

    /// Appends the candidates, with more room each time that they don't fit.
    #[inline(always)]
    pub(super) fn list(
        &self,
        state: &RuleState,
        out: &mut Vec<RuleAction>,
        cx: &mut Context,
    ) -> Checked<()> {
        let Some(code) = &self.code.machine[Entry::Actions as usize] else {
            return self.list_slowly(state, out, cx);
        };
        loop {
            let spare = out.spare_capacity_mut();
            let room = spare.len().min(limits::ACTIONS_PER_POSITION);
            let (source, target) = (self.words(state).as_ptr(), spare.as_mut_ptr().cast());
            // SAFETY: the state is this game's, and the entry writes at most `room` actions, which
            // are plain words.
            let result = unsafe { code.run(source, target, room as u64, Some(cx)) };
            let count = result.map_err(|failed| self.fault(&self.code, failed, cx))? as usize;
            if count <= room {
                // SAFETY: the machine code has written that many.
                unsafe { out.set_len(out.len() + count) };
                return Ok(());
            }
            out.reserve(more_room(count));
        }
    }

    #[cold]
    fn list_slowly(
        &self,
        state: &RuleState,
        out: &mut Vec<RuleAction>,
        cx: &mut Context,
    ) -> Checked<()> {
        let mut count = 0;
        loop {
            let room = more_room(count);
            let (source, target) = (self.words(state), &mut vec![0; room]);
            let result = self.code.interpret(Entry::Actions, source, target, room as u64, Some(cx));
            count = result.map_err(|failed| self.fault(&self.code, failed, cx))? as usize;
            if let Some(words) = target.get(..count) {
                out.extend(words.iter().map(|&word| RuleAction(word)));
                return Ok(());
            }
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
        // SAFETY: all code of this game is made from its rules, and the report has its room.
        unsafe { code.run(entry, self.words(from), target, games, Some(cx)) }
    }
}

pub(super) fn foreign_action(cx: &mut Context) -> Faulted {
    cx.fail(Fault::new("the action is not one of this position's"))
}

/// The room to offer a list that needs at least this much.
fn more_room(needed: usize) -> usize {
    (2 * needed).clamp(64, limits::ACTIONS_PER_POSITION)
}

//! The methods of the trait, each as a checked call.

use std::ffi::c_void;
use std::ops::RangeInclusive;

use plyground_core::{
    Buffers, Checked, Context, Description, Fault, Game, Info, Payoff, Played, Player, Rng, Tally,
    View, ViewError, limits, play_random_by_list,
};

use super::call::{Call, with_stack};
use super::{Plugin, PluginAction, PluginState};
use crate::abi::{self, PLY_NO, PLY_YES, PlyGame, PlyHost};
use crate::items::{player, within};

type PayoffFn = unsafe extern "C" fn(*const PlyGame, *const c_void, *mut i64, *mut PlyHost) -> i32;
type KeyFn = unsafe extern "C" fn(*const PlyGame, *const c_void) -> u64;

const REQUIRED: &str = "`open` has seen to the required functions";

impl Plugin {
    #[inline(always)]
    pub(super) fn bytes(&self, state: &PluginState) -> *mut c_void {
        let ours = std::ptr::eq(state.form, self.start.form);
        assert!(ours, "a state of one game was given to another");
        state.pointer()
    }

    /// Makes a call that answers yes or no, or faults.
    #[inline(always)]
    fn ask(
        &self,
        function: &str,
        cx: &mut Context,
        work: impl FnOnce(*const PlyGame, *mut PlyHost) -> i32,
    ) -> Checked<bool> {
        let mut call = Call::new(cx);
        match call.run(self.table.stack_size, |host| work(self.opened.game, host)) {
            status @ (PLY_NO | PLY_YES) => Ok(status == PLY_YES),
            status => {
                let fault = call.fault(&self.name, function, status.into());
                Err(call.cx.fail(fault))
            }
        }
    }

    /// Notes who moves in a state that the plug-in has just written, after a step of `mover`.
    #[inline(always)]
    pub(super) fn settle(
        &self,
        state: &mut PluginState,
        mover: Option<Player>,
    ) -> Result<(), Fault> {
        let (game, bytes) = (self.opened.game, self.bytes(state));
        // SAFETY: the state is this game's.
        let (number, mid_move) = unsafe {
            let mid_move = self.table.mid_move.map_or(PLY_NO, |mid_move| mid_move(game, bytes));
            (self.table.to_move.expect(REQUIRED)(game, bytes), mid_move)
        };
        state.mover = player(number.into()).map_err(|it| self.impossible("`to_move`", &it))?;
        state.mid_move = mid_move != PLY_NO;
        if state.mid_move && mover.is_some_and(|mover| mover != state.mover) {
            return Err(self.impossible("`to_move`", "another player in the middle of a move"));
        }
        Ok(())
    }

    #[inline(always)]
    fn payoff(
        &self,
        (function, ask): (&str, PayoffFn),
        state: &PluginState,
        cx: &mut Context,
    ) -> Checked<Option<Payoff>> {
        let (bytes, mut payoff) = (self.bytes(state), 0);
        // SAFETY: the state is this game's.
        if !self.ask(function, cx, |game, host| unsafe { ask(game, bytes, &mut payoff, host) })? {
            return Ok(None);
        }
        self.bounded(function, payoff, cx).map(Some)
    }

    /// A payoff outside the bounds would make search wrong.
    #[inline]
    fn bounded(&self, function: &str, payoff: Payoff, cx: &mut Context) -> Checked<Payoff> {
        within(payoff, self.payoff_bounds(), "payoff").map_err(|it| self.refuse(function, &it, cx))
    }

    #[inline]
    fn key(&self, key: Option<KeyFn>, state: &PluginState) -> Option<u64> {
        let (key, bytes) = (key?, self.bytes(state));
        // SAFETY: the state is this game's.
        Some(with_stack(self.table.stack_size, || unsafe { key(self.opened.game, bytes) }))
    }
}

impl Game for Plugin {
    type State = PluginState;
    type Action = PluginAction;

    fn start(&self) -> PluginState {
        self.start.clone()
    }

    #[inline]
    fn to_move(&self, state: &PluginState) -> Player {
        state.mover
    }

    #[inline]
    fn outcome(&self, state: &PluginState, cx: &mut Context) -> Checked<Option<Payoff>> {
        if let Some(fault) = self.broken() {
            return Err(cx.fail(fault.clone()));
        }
        self.payoff(("`outcome`", self.table.outcome.expect(REQUIRED)), state, cx)
    }

    #[inline]
    fn actions(
        &self,
        state: &PluginState,
        out: &mut Vec<PluginAction>,
        cx: &mut Context,
    ) -> Checked<()> {
        const MOST: usize = limits::ACTIONS_PER_POSITION;
        let (actions, bytes) = (self.table.actions.expect(REQUIRED), self.bytes(state));
        out.reserve(abi::PLY_LEAST_ROOM);
        loop {
            let (spare, mut call) = (out.spare_capacity_mut(), Call::new(cx));
            let (room, target) = (spare.len().min(MOST), spare.as_mut_ptr().cast());
            // SAFETY: the state is this game's, and the target has that room for plain words.
            let count = call.run(self.table.stack_size, |host| unsafe {
                actions(self.opened.game, bytes, target, room, host)
            });
            match usize::try_from(count) {
                Ok(count) if count <= room => {
                    // SAFETY: the plug-in has written that many.
                    unsafe { out.set_len(out.len() + count) };
                    return Ok(());
                }
                Ok(count) if count <= MOST => out.reserve((2 * count).min(MOST)),
                Ok(count) => {
                    let answer = format!("the count {count}, past the limit of {MOST} actions");
                    return Err(self.refuse("`actions`", &answer, call.cx));
                }
                Err(_) => {
                    let fault = call.fault(&self.name, "`actions`", count);
                    return Err(call.cx.fail(fault));
                }
            }
        }
    }

    #[inline]
    fn play(
        &self,
        from: &PluginState,
        action: PluginAction,
        to: &mut PluginState,
        cx: &mut Context,
    ) -> Checked<Played> {
        let (play, source, target) =
            (self.table.play.expect(REQUIRED), self.bytes(from), self.bytes(to));
        // SAFETY: both states are this game's, and `to` is ours to write.
        let work = |game, host| unsafe { play(game, source, action.0, target, host) };
        if !self.ask("`play`", cx, work)? {
            return Ok(Played::Illegal);
        }
        self.settle(to, Some(from.mover)).map_err(|fault| cx.fail(fault))?;
        Ok(Played::Legal)
    }

    fn stuck(&self, state: &PluginState, cx: &mut Context) -> Checked<Payoff> {
        let given = self.table.stuck.map(|stuck| self.payoff(("`stuck`", stuck), state, cx));
        match given.transpose()?.flatten() {
            Some(payoff) => Ok(payoff),
            None => self.bounded("a position without moves", 0, cx),
        }
    }

    #[inline]
    fn mid_move(&self, state: &PluginState) -> bool {
        state.mid_move
    }

    #[inline]
    fn repetition_key(&self, state: &PluginState) -> Option<u64> {
        self.key(self.table.repetition_key, state)
    }

    #[inline]
    fn board_key(&self, state: &PluginState) -> Option<u64> {
        self.key(self.table.board_key, state)
    }

    #[inline]
    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        self.facts.payoffs.clone()
    }

    fn payoff_number(&self, payoff: Payoff) -> f64 {
        self.ask_payoff_number(payoff).unwrap_or(payoff as f64 / self.facts.payoff_scale as f64)
    }

    fn payoff_text(&self, payoff: Payoff) -> String {
        self.ask_payoff_text(payoff).unwrap_or_else(|| self.payoff_number(payoff).to_string())
    }

    fn info(&self) -> Info {
        self.facts.info.clone()
    }

    fn action_text(
        &self,
        state: &PluginState,
        action: PluginAction,
        cx: &mut Context,
    ) -> Checked<String> {
        let text = self.ask_action_text(state, action, cx).map_err(|fault| cx.fail(fault))?;
        Ok(text.unwrap_or_else(|| action.0.to_string()))
    }

    fn state_label(&self, state: &PluginState) -> Option<&str> {
        self.ask_label(state, None)
    }

    fn action_label(&self, state: &PluginState, action: PluginAction) -> Option<&str> {
        self.ask_label(state, Some(action))
    }

    fn describe(
        &self,
        state: &PluginState,
        action: PluginAction,
        cx: &mut Context,
    ) -> Checked<Description> {
        let known = self.ask_description(state, action, cx).map_err(|fault| cx.fail(fault))?;
        Ok(known.unwrap_or_else(|| Description::new("move")))
    }

    fn view(&self, state: &PluginState) -> View {
        self.ask_view(state).unwrap_or_else(|| View::new(state.mover))
    }

    fn from_view(&self, view: &View) -> Result<PluginState, ViewError> {
        self.ask_for_state(view)
    }

    fn action_count(&self) -> Option<usize> {
        self.facts.action_count.filter(|_| self.table.action_index.is_some())
    }

    #[inline]
    fn action_index(&self, action: PluginAction) -> usize {
        let Some((index, count)) = self.table.action_index.zip(self.facts.action_count) else {
            return 0;
        };
        // SAFETY: the game is open.
        let index = unsafe { index(self.opened.game, action.0) };
        if index < count as u64 {
            return index as usize;
        }
        let answer = format!("{index}, which is not below the count of {count}");
        self.note_broken(self.impossible("`action_index`", &answer));
        0
    }

    #[inline]
    fn estimate(&self, state: &PluginState, cx: &mut Context) -> Checked<Option<i32>> {
        let Some(estimate) = self.table.estimate else { return Ok(None) };
        let (bytes, mut value) = (self.bytes(state), 0);
        // SAFETY: the state is this game's.
        let given = self.ask("`estimate`", cx, |game, host| unsafe {
            estimate(game, bytes, &mut value, host)
        })?;
        Ok(given.then_some(value))
    }

    #[inline]
    fn priority(
        &self,
        state: &PluginState,
        action: PluginAction,
        cx: &mut Context,
    ) -> Checked<i32> {
        let Some(priority) = self.table.priority else { return Ok(0) };
        let (bytes, mut value) = (self.bytes(state), 0);
        // SAFETY: the state is this game's.
        self.ask("`priority`", cx, |game, host| unsafe {
            priority(game, bytes, action.0, &mut value, host)
        })?;
        Ok(value)
    }

    #[inline]
    fn noisy(&self, state: &PluginState, action: PluginAction, cx: &mut Context) -> Checked<bool> {
        let Some(noisy) = self.table.noisy else { return Ok(false) };
        let bytes = self.bytes(state);
        // SAFETY: the state is this game's.
        self.ask("`noisy`", cx, |game, host| unsafe { noisy(game, bytes, action.0, host) })
    }

    #[inline]
    fn has_noisy_moves(&self) -> bool {
        self.table.noisy.is_some()
    }

    #[inline]
    fn material(&self, state: &PluginState, worth: &[i32]) -> i32 {
        let Some(material) = self.table.material else {
            return self.view(state).material(worth, state.mover);
        };
        // SAFETY: the state is this game's, and the list has that length.
        with_stack(self.table.stack_size, || unsafe {
            material(self.opened.game, self.bytes(state), worth.as_ptr(), worth.len())
        })
    }

    #[inline]
    fn count_moves(&self, state: &PluginState, cx: &mut Context) -> Option<u64> {
        let (count_moves, bytes) = (self.table.count_moves?, self.bytes(state));
        // SAFETY: the state is this game's.
        let count = Call::new(cx).run(self.table.stack_size, |host| unsafe {
            count_moves(self.opened.game, bytes, host)
        });
        match within(count, -1..=limits::ACTIONS_PER_POSITION as i64, "count") {
            Ok(count) => count.try_into().ok(),
            Err(answer) => {
                self.note_broken(self.impossible("`count_moves`", &answer));
                None
            }
        }
    }

    #[inline]
    fn play_random(
        &self,
        from: &PluginState,
        to: &mut PluginState,
        rng: &mut Rng,
        spare: &mut Vec<PluginAction>,
        cx: &mut Context,
    ) -> Checked<Option<PluginAction>> {
        let Some(play_random) = self.table.play_random else {
            return play_random_by_list(self, from, to, rng, spare, cx);
        };
        let (source, target, mut action) = (self.bytes(from), self.bytes(to), 0);
        // SAFETY: both states are this game's, and `to` is ours to write.
        let played = self.ask("`play_random`", cx, |game, host| unsafe {
            play_random(game, source, rng.word(), &mut action, target, host)
        });
        match played {
            Ok(false) => Ok(None),
            Ok(true) => {
                self.settle(to, Some(from.mover)).map_err(|fault| cx.fail(fault))?;
                Ok(Some(PluginAction(action)))
            }
            // Trying every action finds one with that fault, and so names it in the trail.
            Err(proof) => {
                let fault = cx.take_fault(proof);
                plyground_core::legal_actions(self, from, cx)?;
                Err(cx.fail(fault))
            }
        }
    }

    #[inline]
    fn playouts(
        &self,
        from: &PluginState,
        games: u64,
        rng: &mut Rng,
        buffers: &mut Buffers<Plugin>,
        cx: &mut Context,
    ) -> Checked<Tally> {
        self.play_out(from, games, rng, buffers, cx)
    }

    #[inline]
    fn listed_playout(
        &self,
        from: &PluginState,
        list: &mut Vec<(Player, PluginAction)>,
        rng: &mut Rng,
        buffers: &mut Buffers<Plugin>,
        cx: &mut Context,
    ) -> Checked<Option<Tally>> {
        self.play_out_listed(from, list, rng, buffers, cx).map(Some)
    }
}

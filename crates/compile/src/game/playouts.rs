//! Random games in generated code, with or without a list of their actions.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::{process, thread};

use plyground_core::{
    Buffers, Checked, Context, Fault, Faulted, Player, Rng, Tally, listed_playout_by_steps,
    playouts_by_steps,
};
use plyground_lang::tree::Rules;

use super::{Backend, Code, RuleAction, RuleGame, RuleState};
use crate::front::{Entry, report};
use crate::program::compile;
use crate::run::Failed;

/// The most games in one call, which keeps the sums within a word and a replay short.
const BATCH: u64 = 1 << 14;

thread_local! {
    /// Kept from game to game, since its log is large. Only the part in use takes memory.
    static LOGGED_REPORT: RefCell<Vec<u64>> = RefCell::new(vec![0; report::LOG + report::LOG_LENGTH]);
}

/// The playouts that log their actions. Few runs need them, so they are compiled on first use, and
/// on a thread of their own, so that no search waits for them past its time.
#[derive(Default)]
pub(super) struct Logging(OnceLock<Pending>);

struct Pending {
    code: Arc<OnceLock<Option<Code>>>,
    /// The process whose thread compiles it. A fork has no such thread.
    process: u32,
}

impl RuleGame {
    #[inline]
    pub(super) fn play_out(
        &self,
        from: &RuleState,
        mut games: u64,
        rng: &mut Rng,
        buffers: &mut Buffers<RuleGame>,
        cx: &mut Context,
    ) -> Checked<Tally> {
        if !self.generates_playouts(from) {
            return playouts_by_steps(self, from, games, rng, buffers, cx);
        }
        let (mut tally, mark) = (Tally::default(), cx.history().mark());
        while games > 0 {
            let (batch, seed, mut report) = (games.min(BATCH), rng.word() | 1, [0; report::WORDS]);
            report[report::SEED] = seed;
            if let Err(failed) =
                self.run_playouts((&self.code, Entry::Playouts), from, batch, &mut report, cx)
            {
                cx.leave(mark);
                return Err(self.replay(failed, from, batch, seed, cx));
            }
            tally += read_tally(&report);
            games -= batch;
        }
        Ok(tally)
    }

    /// Plays a batch that faulted again, with code that keeps its moves, to give the fault a trail.
    #[cold]
    fn replay(
        &self,
        failed: Failed,
        from: &RuleState,
        games: u64,
        seed: u64,
        cx: &mut Context,
    ) -> Faulted {
        match self.logged_playouts(from, games, seed, cx) {
            Some(Err(fault)) => cx.fail(fault),
            _ => self.fault(&self.code, failed, cx),
        }
    }

    pub(super) fn play_out_listed(
        &self,
        from: &RuleState,
        list: &mut Vec<(Player, RuleAction)>,
        rng: &mut Rng,
        buffers: &mut Buffers<RuleGame>,
        cx: &mut Context,
    ) -> Checked<Option<Tally>> {
        match self.generates_playouts(from).then(|| self.logging_code().get()) {
            Some(None) => Ok(None),
            Some(Some(Some(code))) => {
                self.run_logged(code, from, (1, rng.word()), list, cx).map(Some)
            }
            _ => listed_playout_by_steps(self, from, list, rng, buffers, cx).map(Some),
        }
    }

    /// Plays games as [`Game::playouts`](plyground_core::Game::playouts) does, and also gives the
    /// actions of the last. It waits for its code; `None` where playouts aren't generated.
    #[doc(hidden)]
    pub fn logged_playouts(
        &self,
        from: &RuleState,
        games: u64,
        seed: u64,
        cx: &mut Context,
    ) -> Option<Result<(Tally, Vec<RuleAction>), Fault>> {
        self.generates_playouts(from).then_some(())?;
        let (code, mut list) = (self.logging_code().wait().as_ref()?, Vec::new());
        Some(match self.run_logged(code, from, (games, seed), &mut list, cx) {
            Ok(tally) => Ok((tally, list.into_iter().map(|(_, action)| action).collect())),
            Err(proof) => Err(cx.take_fault(proof)),
        })
    }

    /// Appends the actions of the last game to `list`. They are also the trail of a fault.
    fn run_logged(
        &self,
        code: &Code,
        from: &RuleState,
        (games, seed): (u64, u64),
        list: &mut Vec<(Player, RuleAction)>,
        cx: &mut Context,
    ) -> Checked<Tally> {
        let (mark, first) = (cx.history().mark(), list.len());
        let result = LOGGED_REPORT.with_borrow_mut(|report| {
            report[..report::LOG].fill(0);
            report[report::SEED] = seed | 1;
            let result = self.run_playouts((code, Entry::LoggedPlayouts), from, games, report, cx);
            let length = (report[report::PLAYED] + report[report::TRYING]) as usize;
            let log = &report[report::LOG..][..length.min(report::LOG_LENGTH - 1)];
            list.extend(log.iter().map(|&word| {
                let player =
                    if word & report::SECOND == 0 { Player::First } else { Player::Second };
                (player, RuleAction(word & !report::SECOND))
            }));
            result.map(|_| read_tally(report))
        });
        cx.leave(mark);
        result.map_err(|failed| {
            let actions: Vec<_> = list[first..].iter().map(|&(_, action)| action).collect();
            let proof = self.fault(code, failed, cx);
            cx.blame_all(proof, self, from, &actions)
        })
    }

    /// Where the code that logs will be. The first call starts to compile it.
    #[inline]
    fn logging_code(&self) -> &OnceLock<Option<Code>> {
        let pending = self.logging.0.get_or_init(|| {
            let slot = Arc::new(OnceLock::new());
            let (rules, backend, target) = (self.rules.clone(), self.backend(), slot.clone());
            let work = move || {
                // Others wait for the slot, so even a bug in the compiler must fill it.
                let code = catch_unwind(AssertUnwindSafe(|| compile_logging(&rules, backend)));
                let _ = target.set(code.ok().flatten());
            };
            if thread::Builder::new().stack_size(8 << 20).spawn(work).is_err() {
                let _ = slot.set(compile_logging(&self.rules, backend));
            }
            Pending { code: slot, process: process::id() }
        });
        if pending.code.get().is_none() && pending.process != process::id() {
            pending.code.get_or_init(|| compile_logging(&self.rules, self.backend()));
        }
        &pending.code
    }

    #[inline]
    fn generates_playouts(&self, from: &RuleState) -> bool {
        self.code.has(Entry::Playouts) && from.phase() == 0 && from.ended().is_none()
    }
}

fn compile_logging(rules: &Rules, backend: Backend) -> Option<Code> {
    let entries = &[Entry::LoggedPlayouts];
    Some(Code::new(compile(rules, entries, &[]).ok()?, entries, backend))
}

fn read_tally(report: &[u64]) -> Tally {
    let mut tally = Tally::default();
    tally.second_wins = report[report::RESULTS];
    tally.draws = report[report::RESULTS + 1];
    tally.first_wins = report[report::RESULTS + 2];
    tally.unfinished = report[report::UNFINISHED];
    tally.moves = report[report::MOVES];
    tally.payoff = (report[report::PAYOFF] as i64).into();
    tally
}

//! Random games in generated code, and the moves that led to a fault in one.

use plyground_core::{Buffers, Checked, Context, Fault, Faulted, Rng, Tally, playouts_by_steps};

use super::{Code, RuleAction, RuleGame, RuleState};
use crate::front::{Entry, report};
use crate::program::compile;
use crate::run::Failed;

/// The most games in one call, which keeps the sums within a word and a replay short.
const BATCH: u64 = 1 << 14;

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

    /// Plays games as [`Game::playouts`](plyground_core::Game::playouts) does, and also gives the
    /// actions of the last. It compiles anew on each call; `None` where playouts aren't generated.
    #[doc(hidden)]
    pub fn logged_playouts(
        &self,
        from: &RuleState,
        games: u64,
        seed: u64,
        cx: &mut Context,
    ) -> Option<Result<(Tally, Vec<RuleAction>), Fault>> {
        let (entry, mark) = (Entry::LoggedPlayouts, cx.history().mark());
        self.generates_playouts(from).then_some(())?;
        let code = Code::new(compile(&self.rules, &[entry], &[]).ok()?, &[entry], self.backend());
        let mut report = vec![0; report::LOG + report::LOG_LENGTH];
        report[report::SEED] = seed | 1;
        let result = self.run_playouts((&code, entry), from, games, &mut report, cx);
        cx.leave(mark);
        let length = (report[report::PLAYED] + report[report::TRYING]) as usize;
        let log = &report[report::LOG..][..length.min(report::LOG_LENGTH - 1)];
        let actions: Vec<RuleAction> = log.iter().map(|&action| RuleAction(action)).collect();
        let Err(failed) = result else { return Some(Ok((read_tally(&report), actions))) };
        let proof = self.fault(&code, failed, cx);
        let proof = cx.blame_all(proof, self, from, &actions);
        Some(Err(cx.take_fault(proof)))
    }

    #[inline]
    fn generates_playouts(&self, from: &RuleState) -> bool {
        self.code.has(Entry::Playouts) && from.phase() == 0 && from.ended().is_none()
    }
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

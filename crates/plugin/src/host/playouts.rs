//! Whole random games inside a plug-in.

use std::ffi::c_void;

use plyground_core::{
    Buffers, Checked, Context, Fault, Faulted, Player, Rng, Tally, limits, listed_playout_by_steps,
    playouts_by_steps,
};

use super::call::Call;
use super::{Plugin, PluginAction, PluginState};
use crate::abi::{PLY_NO, PLY_YES, PlyGame, PlyHost, PlyTally};

type PlayoutsFn = unsafe extern "C" fn(
    *const PlyGame,
    *const c_void,
    u64,
    u64,
    *mut PlyTally,
    *mut PlyHost,
) -> i32;
type List = Vec<(Player, PluginAction)>;

/// The most games in one call.
const BATCH: u64 = 1 << 14;

/// Some games from one state.
#[derive(Clone, Copy)]
struct Batch<'s> {
    from: &'s PluginState,
    games: u64,
    seed: u64,
}

impl Plugin {
    pub(super) fn play_out(
        &self,
        from: &PluginState,
        mut games: u64,
        rng: &mut Rng,
        buffers: &mut Buffers<Plugin>,
        cx: &mut Context,
    ) -> Checked<Tally> {
        let mut tally = Tally::default();
        while let (Some(playouts), 1..) = (self.table.playouts, games) {
            // A call that is declined takes no seed, so the same games are played without it.
            let before = rng.clone();
            let batch = Batch { from, games: self.batch_size(games), seed: rng.word() };
            match self.run_batch(("`playouts`", playouts), batch, None, cx) {
                Ok(Some(more)) => tally += more,
                Ok(None) => {
                    *rng = before;
                    break;
                }
                Err(fault) => return Err(self.find_trail(fault, batch, buffers, cx)),
            }
            games -= batch.games;
        }
        tally += playouts_by_steps(self, from, games, rng, buffers, cx)?;
        Ok(tally)
    }

    /// As many of these games as one call takes, and as keep the sum of payoffs within a word.
    fn batch_size(&self, games: u64) -> u64 {
        let largest = self.facts.payoffs.start().abs().max(self.facts.payoffs.end().abs());
        let fitting = if largest >> 48 == 0 { BATCH } else { (i64::MAX / largest) as u64 };
        games.min(BATCH).min(fitting)
    }

    pub(super) fn play_out_listed(
        &self,
        from: &PluginState,
        list: &mut List,
        rng: &mut Rng,
        buffers: &mut Buffers<Plugin>,
        cx: &mut Context,
    ) -> Checked<Tally> {
        let before = rng.clone();
        match self.run_listed(Batch { from, games: 1, seed: rng.word() }, list, cx)? {
            Some(tally) => Ok(tally),
            None => {
                *rng = before;
                listed_playout_by_steps(self, from, list, rng, buffers, cx)
            }
        }
    }

    /// Plays a batch that faulted again, so that the fault has the moves that led to it.
    #[cold]
    fn find_trail(
        &self,
        fault: Fault,
        batch: Batch<'_>,
        buffers: &mut Buffers<Plugin>,
        cx: &mut Context,
    ) -> Faulted {
        if !fault.trail.is_empty() {
            return cx.fail(fault);
        }
        let Batch { from, games, seed } = batch;
        let again = self
            .run_listed(batch, &mut Vec::new(), cx)
            .and_then(|_| playouts_by_steps(self, from, games, &mut Rng::new(seed), buffers, cx));
        again.err().unwrap_or_else(|| cx.fail(fault))
    }

    fn run_listed(
        &self,
        batch: Batch<'_>,
        list: &mut List,
        cx: &mut Context,
    ) -> Checked<Option<Tally>> {
        let Some(listed) = self.table.listed_playouts else { return Ok(None) };
        let first = list.len();
        match self.run_batch(("`listed_playouts`", listed), batch, Some(list), cx) {
            Ok(tally) => Ok(tally),
            Err(fault) if !fault.trail.is_empty() => Err(cx.fail(fault)),
            Err(fault) => {
                let actions: Vec<_> = list[first..].iter().map(|&(_, action)| action).collect();
                let proof = cx.fail(fault);
                Err(cx.blame_all(proof, self, batch.from, &actions))
            }
        }
    }

    /// `None` if the plug-in declines.
    #[inline]
    fn run_batch(
        &self,
        (function, playouts): (&str, PlayoutsFn),
        Batch { from, games, seed }: Batch<'_>,
        list: Option<&mut List>,
        cx: &mut Context,
    ) -> Result<Option<Tally>, Fault> {
        let (mut call, mut given, bytes) = (Call::new(cx), PlyTally::default(), self.bytes(from));
        call.list = list;
        // SAFETY: the state is this game's.
        let status = call.run(self.table.stack_size, |host| unsafe {
            playouts(self.opened.game, bytes, games, seed, &mut given, host)
        });
        match (status, call.take_mistake()) {
            (_, Some(mistake)) => Err(self.impossible(function, &mistake)),
            (PLY_NO, _) => Ok(None),
            (PLY_YES, _) => self
                .tally(given, games)
                .map(Some)
                .ok_or_else(|| self.impossible(function, &format!("{given:?} for {games} games"))),
            _ => Err(call.fault(&self.name, function, status.into())),
        }
    }

    /// The tally, if this many games can have it.
    #[inline]
    fn tally(&self, given: PlyTally, games: u64) -> Option<Tally> {
        let mut tally = Tally::default();
        (tally.first_wins, tally.second_wins) = (given.first_wins, given.second_wins);
        (tally.draws, tally.unfinished) = (given.draws, given.unfinished);
        (tally.moves, tally.payoff) = (given.moves, given.payoff.into());
        let ended = given.first_wins.checked_add(given.second_wins)?.checked_add(given.draws)?;
        let [least, most] = [self.facts.payoffs.start(), self.facts.payoffs.end()]
            .map(|&bound| i128::from(bound) * i128::from(ended));
        let possible = ended.checked_add(given.unfinished)? == games
            && given.moves <= games * limits::MOVES_PER_GAME as u64
            && (least..=most).contains(&tally.payoff);
        possible.then_some(tally)
    }
}

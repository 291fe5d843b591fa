//! The functions of the table, for one type of game.
//!
//! Each is sound for one reason: the ABI gives it the table that `open` made, states of that game,
//! room for what it writes, and a live host.

use std::ffi::c_void;

use plyground_core::{Context, Game, Played, Rng, Tally};

use super::states::States;
use super::{Exported, Host, answers};
use crate::abi::{PLY_NO, PLY_YES, PlyGame, PlyHost, PlyTally};

pub(super) fn table<G: Game + 'static>(game: &G, start: &G::State, cx: &mut Context) -> PlyGame {
    let estimates = game.estimate(start, cx) != Ok(None);
    PlyGame {
        state_size: size_of::<G::State>().max(1),
        state_align: align_of::<G::State>(),
        state_methods: States::<G::State>::METHODS,
        start: Some(self::start::<G>),
        to_move: Some(to_move::<G>),
        outcome: Some(outcome::<G>),
        actions: Some(actions::<G>),
        play: Some(play::<G>),
        stuck: Some(stuck::<G>),
        mid_move: Some(mid_move::<G>),
        repetition_key: game.repetition_key(start).map(|_| repetition_key::<G> as _),
        board_key: game.board_key(start).map(|_| board_key::<G> as _),
        query: Some(answers::query::<G>),
        close: Some(close::<G>),
        estimate: estimates.then_some(estimate::<G>),
        priority: Some(priority::<G>),
        noisy: game.has_noisy_moves().then_some(noisy::<G>),
        action_index: game.action_count().map(|_| action_index::<G> as _),
        material: Some(material::<G>),
        count_moves: Some(count_moves::<G>),
        play_random: Some(play_random::<G>),
        playouts: Some(playouts::<G>),
        listed_playouts: Some(listed_playouts::<G>),
        ..PlyGame::default()
    }
}

/// # Safety
/// As at the head of this file.
#[inline]
unsafe fn parts<'a, G: Game>(
    game: *const PlyGame,
    state: *const c_void,
) -> (&'a Exported<G>, &'a G::State) {
    // SAFETY: the caller's promise.
    unsafe { (Exported::of(game), &*state.cast()) }
}

unsafe extern "C" fn close<G: Game>(game: *const PlyGame) {
    // SAFETY: `open` boxed it, and nothing uses it after this.
    drop(unsafe { Box::from_raw((*game).data.cast::<Exported<G>>()) });
}

unsafe extern "C" fn start<G: Game>(game: *const PlyGame, state: *mut c_void) {
    // SAFETY: as at the head of this file.
    unsafe { state.cast::<G::State>().write(Exported::<G>::of(game).start.clone()) }
}

unsafe extern "C" fn to_move<G: Game>(game: *const PlyGame, state: *const c_void) -> i32 {
    // SAFETY: as at the head of this file.
    let (it, state) = unsafe { parts::<G>(game, state) };
    it.quietly(|game| game.to_move(state) as i32)
}

unsafe extern "C" fn mid_move<G: Game>(game: *const PlyGame, state: *const c_void) -> i32 {
    // SAFETY: as at the head of this file.
    let (it, state) = unsafe { parts::<G>(game, state) };
    it.quietly(|game| game.mid_move(state).into())
}

unsafe extern "C" fn repetition_key<G: Game>(game: *const PlyGame, state: *const c_void) -> u64 {
    // SAFETY: as at the head of this file.
    let (it, state) = unsafe { parts::<G>(game, state) };
    it.quietly(|game| game.repetition_key(state).unwrap_or(0))
}

unsafe extern "C" fn board_key<G: Game>(game: *const PlyGame, state: *const c_void) -> u64 {
    // SAFETY: as at the head of this file.
    let (it, state) = unsafe { parts::<G>(game, state) };
    it.quietly(|game| game.board_key(state).unwrap_or(0))
}

unsafe extern "C" fn outcome<G: Game>(
    game: *const PlyGame,
    state: *const c_void,
    payoff: *mut i64,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: as at the head of this file.
    let ((it, state), payoff) = unsafe { (parts::<G>(game, state), &mut *payoff) };
    it.serve(Host(host), |game, space| Ok(given(game.outcome(state, &mut space.cx)?, payoff)))
}

unsafe extern "C" fn stuck<G: Game>(
    game: *const PlyGame,
    state: *const c_void,
    payoff: *mut i64,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: as at the head of this file.
    let ((it, state), payoff) = unsafe { (parts::<G>(game, state), &mut *payoff) };
    it.serve(Host(host), |game, space| Ok(given(Some(game.stuck(state, &mut space.cx)?), payoff)))
}

unsafe extern "C" fn actions<G: Game>(
    game: *const PlyGame,
    state: *const c_void,
    out: *mut u64,
    room: usize,
    host: *mut PlyHost,
) -> i64 {
    // SAFETY: as at the head of this file.
    let (it, state) = unsafe { parts::<G>(game, state) };
    it.serve(Host(host), |game, space| {
        space.actions.clear();
        game.actions(state, &mut space.actions, &mut space.cx)?;
        for (at, &action) in (0..room).zip(&space.actions) {
            // SAFETY: it is within the room.
            unsafe { out.add(at).write(space.numbering.number(action, &it.numbering)) };
        }
        Ok(space.actions.len() as i64)
    })
}

unsafe extern "C" fn play<G: Game>(
    game: *const PlyGame,
    from: *const c_void,
    action: u64,
    to: *mut c_void,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: as at the head of this file.
    let ((it, from), to) = unsafe { (parts::<G>(game, from), &mut *to.cast()) };
    it.serve(Host(host), |game, space| {
        let action = space.numbering.action(action, &it.numbering);
        Ok((game.play(from, action, to, &mut space.cx)? == Played::Legal).into())
    })
}

unsafe extern "C" fn estimate<G: Game>(
    game: *const PlyGame,
    state: *const c_void,
    value: *mut i32,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: as at the head of this file.
    let ((it, state), value) = unsafe { (parts::<G>(game, state), &mut *value) };
    it.serve(Host(host), |game, space| Ok(given(game.estimate(state, &mut space.cx)?, value)))
}

unsafe extern "C" fn priority<G: Game>(
    game: *const PlyGame,
    state: *const c_void,
    action: u64,
    value: *mut i32,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: as at the head of this file.
    let ((it, state), value) = unsafe { (parts::<G>(game, state), &mut *value) };
    it.serve(Host(host), |game, space| {
        let action = space.numbering.action(action, &it.numbering);
        Ok(given(Some(game.priority(state, action, &mut space.cx)?), value))
    })
}

unsafe extern "C" fn noisy<G: Game>(
    game: *const PlyGame,
    state: *const c_void,
    action: u64,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: as at the head of this file.
    let (it, state) = unsafe { parts::<G>(game, state) };
    it.serve(Host(host), |game, space| {
        let action = space.numbering.action(action, &it.numbering);
        Ok(game.noisy(state, action, &mut space.cx)?.into())
    })
}

unsafe extern "C" fn action_index<G: Game>(game: *const PlyGame, action: u64) -> u64 {
    // SAFETY: as at the head of this file.
    let it = unsafe { Exported::<G>::of(game) };
    it.quietly(|game| {
        game.action_index(it.workspace().numbering.action(action, &it.numbering)) as u64
    })
}

unsafe extern "C" fn material<G: Game>(
    game: *const PlyGame,
    state: *const c_void,
    worth: *const i32,
    kinds: usize,
) -> i32 {
    // SAFETY: as at the head of this file.
    let ((it, state), worth) =
        unsafe { (parts::<G>(game, state), std::slice::from_raw_parts(worth, kinds)) };
    it.quietly(|game| game.material(state, worth))
}

unsafe extern "C" fn count_moves<G: Game>(
    game: *const PlyGame,
    state: *const c_void,
    host: *mut PlyHost,
) -> i64 {
    // SAFETY: as at the head of this file.
    let (it, state) = unsafe { parts::<G>(game, state) };
    it.serve(Host(host), |game, space| {
        Ok(game.count_moves(state, &mut space.cx).map_or(-1, |count| count as i64))
    })
}

unsafe extern "C" fn play_random<G: Game>(
    game: *const PlyGame,
    from: *const c_void,
    seed: u64,
    action: *mut u64,
    to: *mut c_void,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: as at the head of this file.
    let ((it, from), action, to) =
        unsafe { (parts::<G>(game, from), &mut *action, &mut *to.cast()) };
    it.serve(Host(host), |game, space| {
        let rng = &mut Rng::new(seed);
        let drawn = game.play_random(from, to, rng, &mut space.actions, &mut space.cx)?;
        Ok(given(drawn.map(|drawn| space.numbering.number(drawn, &it.numbering)), action))
    })
}

unsafe extern "C" fn playouts<G: Game>(
    game: *const PlyGame,
    from: *const c_void,
    games: u64,
    seed: u64,
    tally: *mut PlyTally,
    host: *mut PlyHost,
) -> i32 {
    // SAFETY: as at the head of this file.
    let ((it, from), tally) = unsafe { (parts::<G>(game, from), &mut *tally) };
    it.serve(Host(host), |game, space| {
        let rng = &mut Rng::new(seed);
        let played = game.playouts(from, games, rng, &mut space.buffers, &mut space.cx)?;
        Ok(given(Some(c_tally(played)), tally))
    })
}

unsafe extern "C" fn listed_playouts<G: Game>(
    game: *const PlyGame,
    from: *const c_void,
    games: u64,
    seed: u64,
    tally: *mut PlyTally,
    host: *mut PlyHost,
) -> i32 {
    // Several games are asked for only to find a trail, which the faults of a `Game` already have.
    if games != 1 {
        return PLY_NO;
    }
    // SAFETY: as at the head of this file.
    let ((it, from), tally, host) = unsafe { (parts::<G>(game, from), &mut *tally, Host(host)) };
    it.serve(host, |game, space| {
        space.list.clear();
        let (list, rng) = (&mut space.list, &mut Rng::new(seed));
        let played = game.listed_playout(from, list, rng, &mut space.buffers, &mut space.cx)?;
        for &(player, action) in list.iter() {
            let action = space.numbering.number(action, &it.numbering);
            // SAFETY: the host is live.
            unsafe { (host.services().list)(host.0, player as i32, action) };
        }
        Ok(given(played.map(c_tally), tally))
    })
}

/// Writes an answer if there is one, and says whether there is.
#[inline]
fn given<T>(answer: Option<T>, out: &mut T) -> i32 {
    answer.map_or(PLY_NO, |answer| {
        *out = answer;
        PLY_YES
    })
}

fn c_tally(tally: Tally) -> PlyTally {
    let Tally { first_wins, second_wins, draws, unfinished, moves, payoff, .. } = tally;
    // The host asks for so few games that the sum fits.
    PlyTally { first_wins, second_wins, draws, unfinished, moves, payoff: payoff as i64 }
}

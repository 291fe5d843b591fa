//! Holds generated random play against the compiled game's own lists and `play`.

use std::collections::HashMap;

use plyground_compile::{RuleGame, RuleState};
use plyground_core::{
    Buffers, Context, Game, Played, Rng, Tally, final_payoff, legal_actions, limits,
    playouts_by_steps,
};

use crate::verdict::{Verdict, ask, is_limit, must, wrong};

/// How many standard deviations count as a difference. Chance gives that about once in 10^9 tests.
const SIGMAS: f64 = 7.0;
const BATCHES: usize = 40;

/// Checks that `play_random` gives each legal action equally often, and the state after it.
pub fn uniform(
    game: &RuleGame,
    state: &RuleState,
    draws: usize,
    rng: &mut Rng,
    cx: &mut Context,
) -> Verdict {
    let Ok(None) = ask(cx, |cx| game.outcome(state, cx))? else { return Ok(()) };
    let Ok(legal) = ask(cx, |cx| legal_actions(game, state, cx))? else { return Ok(()) };
    if legal.is_empty() || legal.len() > draws / 3 {
        return Ok(());
    }
    let (mut seen, mut next, mut spare) = (HashMap::new(), game.start(), Vec::new());
    for &action in &legal {
        _ = must("`play`", cx, |cx| game.play(state, action, &mut next, cx))?;
        seen.insert(action, (next.clone(), 0.0));
    }
    let each = (draws / legal.len()).max(20);
    for _ in 0..each * legal.len() {
        let drawn = must("`play_random`", cx, |cx| {
            game.play_random(state, &mut next, rng, &mut spare, cx)
        })?;
        match drawn.and_then(|action| seen.get_mut(&action)) {
            Some((expected, times)) if *expected == next => *times += 1.0,
            _ => return wrong("`play_random` differs from `play`", format!("it gives {drawn:?}")),
        }
    }
    let (each, freedom) = (each as f64, (legal.len() as f64 - 1.0).max(1.0));
    let times: Vec<f64> = legal.iter().map(|action| seen[action].1).collect();
    let chi_square: f64 = times.iter().map(|times| (times - each).powi(2) / each).sum();
    // Wilson and Hilferty: the cube root of a chi-square is close to normal.
    let variance = 2.0 / (9.0 * freedom);
    if ((chi_square / freedom).cbrt() - 1.0 + variance) / variance.sqrt() > SIGMAS {
        return wrong(
            "`play_random` isn't uniform",
            format!("the actions were drawn {times:?} times"),
        );
    }
    Ok(())
}

/// Compares about `moves` moves of generated playouts with as many played step by step.
pub fn tallies(
    game: &RuleGame,
    state: &RuleState,
    moves: u64,
    rng: &mut Rng,
    cx: &mut Context,
) -> Verdict {
    let (buffers, mark) = (&mut Buffers::new(game), cx.history().mark());
    let trial =
        must("a playout by steps", cx, |cx| playouts_by_steps(game, state, 3, rng, buffers, cx))?;
    let games = moves / (trial.moves / 3 + 2) / BATCHES as u64;
    if games == 0 {
        return Ok(());
    }
    let (mut whole, mut by_steps) = (Vec::new(), Vec::new());
    for _ in 0..BATCHES {
        whole.push(must("a playout", cx, |cx| game.playouts(state, games, rng, buffers, cx))?);
        by_steps.push(must("a playout by steps", cx, |cx| {
            playouts_by_steps(game, state, games, rng, buffers, cx)
        })?);
    }
    if cx.history().mark() != mark {
        return wrong("playouts change the history", "");
    }
    let figures = |t: &Tally| {
        let counts = [t.games(), t.first_wins, t.second_wins, t.draws, t.unfinished, t.moves];
        [&counts.map(|count| count as f64)[..], &[t.payoff as f64]].concat()
    };
    let names =
        ["games", "first wins", "second wins", "draws", "unfinished games", "moves", "payoff"];
    for (at, name) in names.iter().enumerate() {
        // Welch's test on the batches. Without variance, as in a forced game, it is exact.
        let [(a, a_error), (b, b_error)] = [&whole, &by_steps].map(|tallies| {
            let (values, n) = (tallies.iter().map(|tally| figures(tally)[at]), BATCHES as f64);
            let mean = values.clone().sum::<f64>() / n;
            (mean, values.map(|value| (value - mean).powi(2)).sum::<f64>() / (n - 1.0) / n)
        });
        if (a - b).abs() > SIGMAS * (a_error + b_error).sqrt() {
            return wrong(
                "the tally of playouts",
                format!("{name} in {games} games: {a} generated, but {b} by steps"),
            );
        }
    }
    Ok(())
}

/// Replays the last of `games` generated playouts, and says whether there was one.
pub fn replay(
    game: &RuleGame,
    state: &RuleState,
    games: u64,
    may_fault: bool,
    seed: u64,
    cx: &mut Context,
) -> Verdict<bool> {
    let mut logs = Vec::new();
    for games in [games - 1, games] {
        let log = if games == 0 {
            Some(Ok(Default::default()))
        } else {
            game.logged_playouts(state, games, seed, cx)
        };
        match log {
            Some(Ok(log)) => logs.push(log),
            Some(Err(fault)) if !may_fault && !is_limit(&fault.message) => {
                return wrong("a logged playout faults", fault.to_string());
            }
            _ => return Ok(false),
        }
    }
    let ((mut expected, _), (tally, actions)) = (logs.remove(0), logs.remove(0));
    let (mut here, mut next, mut moves, mut trail) =
        (state.clone(), state.clone(), 0, String::new());
    let cx = &mut cx.clone();
    for action in actions {
        let mut candidates = Vec::new();
        let legal = must("replaying a playout", cx, |cx| {
            if game.outcome(&here, cx)?.is_some() {
                return Ok(false);
            }
            game.actions(&here, &mut candidates, cx)?;
            Ok(candidates.contains(&action)
                && game.play(&here, action, &mut next, cx)? == Played::Legal)
        })?;
        trail += game.action_text(&here, action, cx).as_deref().unwrap_or("?");
        if !legal {
            return wrong("a playout has an illegal action", format!("the last of: {trail}"));
        }
        std::mem::swap(&mut here, &mut next);
        cx.enter(game, &here);
        if !game.mid_move(&here) {
            moves += 1;
            trail.push(' ');
        }
    }
    let limit = limits::MOVES_PER_GAME as u64;
    let payoff = if moves > limit {
        None
    } else {
        must("replaying a playout", cx, |cx| final_payoff(game, &here, cx))?
    };
    expected.record(payoff, moves.min(limit));
    if tally != expected || (payoff.is_none() && moves < limit) {
        return wrong(
            "the end of a playout",
            format!("{tally:?}, but the replay gives {expected:?}\nthe playout: {trail}"),
        );
    }
    Ok(true)
}

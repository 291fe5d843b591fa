//! Flat Monte Carlo: play random games after each move, and choose the move whose games went best.

use std::sync::Mutex;

use plyground_core::{Fault, Game, Rng, Tally, limits};

use crate::Method;
use crate::crew;
use crate::halt::Going;
use crate::path::{Path, Step};
use crate::playout::{Playouts, mean_reward, reward_value};
use crate::report::{Finding, Reporter};
use crate::task::{Answer, Task};

/// Fewer games than this aren't worth another thread.
const GAMES_PER_THREAD: u64 = 64;

/// A whole move, and the games that began with it.
struct Candidate<A> {
    steps: Vec<Step<A>>,
    tally: Mutex<Tally>,
}

pub(crate) fn search<G: Game>(
    task: &Task<'_, G>,
    threads: usize,
    rng: &mut Rng,
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let mut path = task.uncounted_path();
    let listed = whole_moves(&mut path);
    let moves = &task.settle(&mut path, listed)?.unwrap_or_default()[..];

    // Each game visits the position after its move, so it is also a node.
    let games = task.limits.playouts.map_or(u64::MAX, |games| games.max(moves.len() as u64));
    let games = games.min(task.limits.nodes.map_or(u64::MAX, |nodes| nodes.saturating_sub(1)));
    let threads = (threads as u64).min(games / GAMES_PER_THREAD).max(1);
    let work = |(thread, rng), progress: &mut dyn FnMut() -> Result<(), Fault>| {
        play_share(task, moves, games, (thread, threads), rng, progress)
    };
    let mut hands =
        (0..threads).map(|thread| (thread, rng.split())).collect::<Vec<_>>().into_iter();
    let own = hands.next().expect("there is at least one thread");
    let lead = || {
        work(own, &mut || {
            let analysis = describe(task, moves, reporter)?;
            reporter.announce(&analysis);
            Ok(())
        })
    };
    crew::run(task.halt, lead, hands, |hand| work(hand, &mut || Ok(())))?;
    describe(task, moves, reporter)
}

/// The legal whole moves, in the game's own order.
fn whole_moves<G: Game>(path: &mut Path<'_, G>) -> Going<Vec<Candidate<G::Action>>> {
    let (mut moves, mut steps, mut actions) = (Vec::new(), Vec::new(), Vec::new());
    path.list(&mut actions)?;
    // The actions yet to try, last first, each with the number of steps before it.
    let mut untried: Vec<_> = actions.iter().rev().map(|&action| (0, action)).collect();
    while let Some((before, action)) = untried.pop() {
        for _ in steps.drain(before..) {
            path.pop();
        }
        if !path.push(action)? {
            continue;
        }
        steps.push(Step { action, ends_move: path.between_moves() });
        if !path.between_moves() {
            path.list(&mut actions)?;
            untried.extend(actions.iter().rev().map(|&action| (before + 1, action)));
        } else if moves.len() < limits::ACTIONS_PER_POSITION {
            moves.push(Candidate { steps: steps.clone(), tally: Mutex::default() });
        } else {
            return Err(path.here().1.fail(Fault::too_many_actions()).into());
        }
    }
    Ok(moves)
}

/// Plays one thread's share of the games. It goes round the moves, so that all are judged alike
/// whenever time runs out.
fn play_share<G: Game>(
    task: &Task<'_, G>,
    moves: &[Candidate<G::Action>],
    games: u64,
    (thread, threads): (u64, u64),
    mut rng: Rng,
    progress: &mut dyn FnMut() -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut path = task.uncounted_path();
    let mut playouts = Playouts::uniform(path.game, task.limits.time.is_none());
    let count = moves.len() as u64;
    let share = |at| crew::share(crew::share(games, at, count), (thread + at) % threads, threads);
    let mut left: Vec<u64> = (0..count).map(share).collect();
    for round in 1u64.. {
        let played = moves.iter().zip(&mut left).filter(|(_, left)| **left > 0).try_for_each(
            |(candidate, left)| {
                path.rewind();
                candidate.steps.iter().try_for_each(|step| path.replay(step.action))?;
                let tally = playouts.play(&mut path, round.min(*left), &mut rng)?;
                *crew::lock(&candidate.tally) += tally;
                *left -= tally.games();
                Ok(())
            },
        );
        if task.settle(&mut path, played)?.is_none() || left.iter().all(|&left| left == 0) {
            break;
        }
        if round.is_power_of_two() {
            progress()?;
        }
    }
    Ok(())
}

/// Ranks the moves by their mean rewards. Of two that are equal, one that wins sooner or loses
/// later comes first.
fn describe<G: Game>(
    task: &Task<'_, G>,
    moves: &[Candidate<G::Action>],
    reporter: &mut Reporter<'_, G>,
) -> Answer<G> {
    let (objective, mover) = (task.stakes.objective, task.mover());
    let judged = moves.iter().filter_map(|candidate| {
        let tally = *crew::lock(&candidate.tally);
        // Adding 0 turns -0 into 0.
        let reward = mean_reward(&tally, objective) * mover.sign() as f64 + 0.0;
        let haste = -reward * tally.moves as f64 / tally.games() as f64;
        (tally.games() > 0).then_some(((reward, haste), tally.games(), candidate))
    });
    let mut judged: Vec<_> = judged.collect();
    let games: u64 = judged.iter().map(|&(_, games, _)| games).sum();
    judged.sort_by(|(a, ..), (b, ..)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));

    let nothing = || Finding::nothing(Method::MonteCarlo, task.stakes.range(mover));
    let mut findings = judged.iter().map(|&((reward, _), playouts, candidate)| Finding {
        steps: candidate.steps.clone(),
        guess: reward_value(task.line.game(), reward, objective),
        depth: 1,
        playouts,
        ..nothing()
    });
    let ranking = findings.clone().take(task.rank).collect();
    let even = || Finding { guess: reward_value(task.line.game(), 0.0, objective), ..nothing() };
    let best = Finding { ranking, ..findings.next().unwrap_or_else(even) };
    reporter.describe(&best, 1 + games, games, task.halt)
}

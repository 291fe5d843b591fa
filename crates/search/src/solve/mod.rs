//! The exact solver.

mod bulletin;
mod crew;
mod dive;
mod effort;
mod finish;
mod key;
mod knowledge;
mod level;
mod line;
mod order;
mod plan;
mod prover;
mod question;
mod skim;
mod table;

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use plyground_core::{Fault, Game, Line, MAX_PAYOFF, Move, Payoff, Rng, limits};

use crate::crew::{MOST_THREADS, cores};
use crate::halt::Halt;
use crate::{Objective, Settings};
use bulletin::Bulletin;
use crew::Crew;
use knowledge::Knowledge;
use line::Walk;
use plan::Plan;

/// A game is long if one of this many random games lasts this many actions.
const TRIAL_GAMES: usize = 6;
const LONG_GAME: usize = 120;

/// What [`solve`] has proved. Payoffs are for the player to move, in counted units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution<A> {
    /// The exact payoff under best play, if it was found.
    pub value: Option<Payoff>,
    /// The least and the greatest that it can be.
    pub bounds: RangeInclusive<Payoff>,
    /// A move that makes sure of the lower bound. It is `None` only if the game is over.
    pub best: Option<Move<A>>,
    /// The texts of best play by both players. In a search that was stopped, only the best move.
    pub line: Vec<String>,
    /// For a win or a loss, a number of whole moves within which the winner can force it.
    pub distance: Option<u32>,
    /// Whether there is no exact value, because best play goes on past the limit on moves.
    pub endless: bool,
    /// Positions visited between moves, the root and repeat visits included.
    pub nodes: u64,
    /// Time taken.
    pub seconds: f64,
}

/// Finds the exact value of the last position of `line`. No estimate has any part in a proof.
///
/// Of the settings it uses `threads`, `memory`, `objective` and the limits `time` and `nodes`.
/// Without a limit it goes on until it is done or `stop` is set. With [`Objective::Outcome`] it is
/// done once it knows who wins. `progress` is called on this thread.
pub fn solve<G: Game>(
    line: &Line<'_, G>,
    settings: &Settings,
    stop: &AtomicBool,
    mut progress: impl FnMut(&Solution<G::Action>),
) -> Result<Solution<G::Action>, Fault> {
    solve_in(line.clone(), settings, stop, &mut progress)
}

fn solve_in<G: Game>(
    mut line: Line<'_, G>,
    settings: &Settings,
    stop: &AtomicBool,
    progress: &mut dyn FnMut(&Solution<G::Action>),
) -> Result<Solution<G::Action>, Fault> {
    let (game, started) = (line.game(), Instant::now());
    let mover = game.to_move(line.state());
    let mut solution = Solution {
        value: None,
        bounds: 0..=0,
        best: None,
        line: Vec::new(),
        distance: None,
        endless: false,
        nodes: 1,
        seconds: 0.0,
    };
    if let Some(payoff) = line.payoff()?.map(|payoff| payoff * mover.sign()) {
        (solution.value, solution.bounds) = (Some(payoff), payoff..=payoff);
        return Ok(Solution { distance: (payoff != 0).then_some(0), ..solution });
    }

    let bulletin = RefCell::new(Bulletin::new(solution, started, progress));
    let mut watcher = |nodes| bulletin.borrow_mut().count(nodes);
    let deadline = settings.limits.time.and_then(|time| started.checked_add(time));
    Halt::within(stop, deadline, |halt| {
        let threads = settings.threads.unwrap_or_else(cores).clamp(1, MOST_THREADS);
        let most_work = settings.limits.nodes.map_or(u64::MAX, |nodes| nodes.saturating_sub(1));
        let mut crew = Crew::new(game, halt, threads, settings.memory, most_work, &mut watcher);
        let objective = settings.objective.unwrap_or(Objective::Payoff);
        let result = prove(&mut line, objective, &mut crew, &bulletin);
        bulletin.borrow_mut().solution.nodes = 1 + crew.effort.nodes();
        bulletin.borrow_mut().solution.seconds = started.elapsed().as_secs_f64();
        result
    })?;
    Ok(bulletin.into_inner().solution)
}

/// Asks questions until enough is known, and puts each new result in the bulletin.
fn prove<G: Game>(
    line: &mut Line<'_, G>,
    objective: Objective,
    crew: &mut Crew<'_, G>,
    bulletin: &RefCell<Bulletin<'_, G::Action>>,
) -> Result<(), Fault> {
    let (game, played) = (line.game(), line.moves().len());
    let (mover, (least, most)) = (game.to_move(line.state()), game.payoff_bounds().into_inner());
    let mut known = Knowledge::new(mover, least.max(-MAX_PAYOFF), most.min(MAX_PAYOFF));
    let mut walk = Walk::new(line, &known, 0);
    let root = walk.spot();
    walk.step(crew)?;
    bulletin.borrow_mut().show(&known, Some(&walk.line.moves()[played..]));

    let last_ply = limits::MOVES_PER_GAME.saturating_sub(played).max(1) as u32;
    let mut plan = Plan::new(&known, objective, last_ply, is_long(line, crew.halt)?);
    while !known.is_enough(objective) {
        let Some((question, work)) = plan.next(&known) else {
            bulletin.borrow_mut().solution.endless = true;
            return Ok(());
        };
        if crew.must_stop() {
            return Ok(());
        }
        let before = crew.effort;
        let answer = crew.ask(&root, question, work).map_err(|fault| line.trace(fault))?;
        let answer = answer.map(|answer| answer.bound);
        plan.note(question, crew.effort.since(before), answer, mover);
        match answer.filter(|_| !question.is_rehearsal) {
            Some(bound) if bound.is_proved() => {
                // A better lower bound counts only with the whole move that gives it.
                let mut walk =
                    (known.learn(question, bound) == mover).then(|| Walk::new(line, &known, 0));
                if walk.as_mut().map(|walk| walk.step(crew)).transpose()? == Some(false) {
                    return Ok(());
                }
                bulletin
                    .borrow_mut()
                    .show(&known, walk.as_ref().map(|walk| &walk.line.moves()[played..]));
            }
            // Until a move is proved good, the best is one that isn't yet proved bad.
            Some(_) if question.prover != mover && !known.forced(mover).is_proved() => {
                let mut walk = Walk::new(line, &known, 0);
                if walk.answer(crew, Some(question))? {
                    bulletin.borrow_mut().set_line(&walk.line.moves()[played..]);
                }
            }
            _ => {}
        }
    }

    let (mut walk, mut distance) = (Walk::new(line, &known, plan.work_to_hurry()), None);
    while walk.line.moves().len() < played + last_ply as usize
        && walk.line.payoff()?.is_none()
        && walk.step(crew)?
    {
        distance = distance.or(known.winner().and_then(|winner| walk.end(winner)));
    }
    if let moves @ [_, ..] = &walk.line.moves()[played..] {
        let mut bulletin = bulletin.borrow_mut();
        bulletin.set_line(moves);
        bulletin.solution.distance = distance;
    }
    Ok(())
}

/// Whether random games from here tend to last long.
fn is_long<G: Game>(line: &mut Line<'_, G>, halt: Halt<'_>) -> Result<bool, Fault> {
    let (rng, mut spare) = (&mut Rng::new(0), Vec::new());
    for _ in 0..TRIAL_GAMES {
        let lasts = line.ask(|game, root, cx| {
            let (mut here, mut next, mark) = (root.clone(), root.clone(), cx.history().mark());
            let mut actions = Vec::new();
            while actions.len() < LONG_GAME && !halt.is_due() {
                let drawn = game.outcome(&here, cx).and_then(|outcome| match outcome {
                    Some(_) => Ok(None),
                    None => game.play_random(&here, &mut next, rng, &mut spare, cx),
                });
                let drawn = drawn.map_err(|proof| {
                    cx.leave(mark);
                    cx.blame_all(proof, game, root, &actions)
                })?;
                let Some(action) = drawn else { return Ok(false) };
                actions.push(action);
                std::mem::swap(&mut here, &mut next);
                cx.enter(game, &here);
            }
            Ok(true)
        })?;
        if lasts {
            return Ok(true);
        }
    }
    Ok(false)
}

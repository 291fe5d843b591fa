//! A whole playtest: the order of its stages, and their shares of the budget.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use plyground_core::{Fault, limits::MOVES_PER_GAME};
use plyground_search::Settings;
use serde_json::json;

use super::{Plan, Played, Playtest, Reach, Stage, Subject};
use crate::ArenaError;
use crate::cluster::{Cluster, Spread};
use crate::pool::{Jobs, Listener, Pool};

/// More games than these would add nothing that a designer could use.
const MOST_RANDOM: u64 = 20_000;
const MOST_WATCHED: u64 = 300;
const MOST_SKILLED: u64 = 10_000;
const MOST_PERFECT: u64 = 400;
/// With fixed games: the random games, and the solver's nodes, for each skilled one.
const RANDOM_PER_GAME: u64 = 20;
const NODES_PER_GAME: u64 = 10_000;
/// A game with more digits in its number of lines is solved only if somebody wins quickly.
const SOLVABLE_DIGITS: f64 = 45.0;
/// A thinking player's game may last this many moves, or thrice as long as random games do.
const PATIENCE: u32 = 1000;

/// How much to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// What fits in this time.
    Time(Duration),
    /// This many skilled games, and other work in proportion. No clock has any part in the result,
    /// unless the player has a time limit.
    Games(u64),
}

/// Says what became of a search for positions in which the rules with these names are legal.
pub type Hunt<'a> = &'a (dyn Fn(&[String], &AtomicBool) -> Result<Vec<Reach>, Fault> + Sync);

/// What is asked of a playtest.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The source of every random choice.
    pub seed: u64,
    /// How much to do.
    pub budget: Budget,
    /// How many games to play at once on this machine.
    pub threads: usize,
    /// Plays the games that need thought. Each batch has the plan and the stage as its details.
    pub cluster: Option<&'a dyn Cluster>,
    /// Whether to leave out the ladder, as a sweep does.
    pub balance_only: bool,
    /// A number of nodes to prefer, if the effort that suits the game is near it.
    pub usual_nodes: Option<u64>,
    /// The search for rules that no game has used.
    pub hunt: Option<Hunt<'a>>,
    /// Ends the playtest with what it has.
    pub stop: &'a AtomicBool,
}

/// Runs a playtest. `progress` is called on this thread after each game, with what is being done.
pub fn run(
    subject: &dyn Subject,
    request: &Request<'_>,
    progress: &mut dyn FnMut(&Playtest, &'static str),
) -> Result<Playtest, ArenaError> {
    let test = Playtest::new(subject, Plan::new(request.seed));
    let mut run = Run { subject, request, began: Instant::now(), test, progress };
    run.random_play()?;
    run.prove()?;
    run.hunt()?;
    run.skilled_play()?;
    run.test.seconds = run.began.elapsed().as_secs_f64();
    Ok(run.test)
}

pub(super) struct Run<'a> {
    pub subject: &'a dyn Subject,
    pub request: &'a Request<'a>,
    began: Instant,
    pub test: Playtest,
    progress: &'a mut dyn FnMut(&Playtest, &'static str),
}

/// When a stage begins no more jobs, and when it gives up those in hand.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub last_start: Option<Instant>,
    pub end: Option<Instant>,
}

impl Times {
    pub fn until(end: Option<Instant>) -> Times {
        Times { last_start: end, end }
    }
}

impl Run<'_> {
    fn random_play(&mut self) -> Result<(), ArenaError> {
        let games = self.games().map_or(MOST_RANDOM, |games| games.saturating_mul(RANDOM_PER_GAME));
        // Where one random game takes most of the time, nothing else could finish either.
        let times = Times { last_start: self.after(0.05), end: self.at(0.85) };
        self.play(Stage::Random, games.clamp(200, MOST_RANDOM), times)?;
        if self.test.random.tally.games() >= 50 {
            self.subject.check_texts()?;
        }
        let watched = self.games().map_or(MOST_WATCHED, |games| games.clamp(20, MOST_WATCHED));
        let times = Times { last_start: self.after(0.02), end: self.after(0.05) };
        self.play(Stage::Survey, watched, times)
    }

    fn prove(&mut self) -> Result<(), ArenaError> {
        self.report("Trying to solve it");
        let digits: f64 = self.test.survey.choices_by_move().into_iter().map(f64::log10).sum();
        let (share, mut means) =
            (if digits < SOLVABLE_DIGITS { 0.12 } else { 0.02 }, Settings::default());
        let end = self.after(share);
        means.limits.time = end.map(|end| end.saturating_duration_since(Instant::now()));
        means.limits.nodes = self.games().map(|games| games.max(20).saturating_mul(NODES_PER_GAME));
        means.threads = Some(if self.games().is_some() { 1 } else { self.request.threads });
        let subject = self.subject;
        self.test.proof = self.once(end, &|halt| subject.prove(&means, halt))?.flatten();
        Ok(())
    }

    fn hunt(&mut self) -> Result<(), ArenaError> {
        let unused = self.test.rules().into_iter().filter(|(_, reach)| *reach != Reach::Played);
        let names: Vec<_> = unused.map(|(rule, _)| rule.name.clone()).collect();
        if let Some(hunt) = self.request.hunt.filter(|_| !names.is_empty()) {
            self.report("Looking for rare rules");
            let reach = self.once(self.after(0.15), &|halt| hunt(&names, halt))?;
            self.test.reach = names.into_iter().zip(reach.unwrap_or_default()).collect();
        }
        Ok(())
    }

    fn skilled_play(&mut self) -> Result<(), ArenaError> {
        if self.is_over() {
            return Ok(());
        }
        self.report("Fitting the skilled player");
        let longest = self.test.random.plies_at(0.99).unwrap_or(0);
        self.test.plan.most_moves = (3 * longest).clamp(PATIENCE, MOVES_PER_GAME as u32);
        let share = if self.request.balance_only { 0.94 } else { 0.62 };
        let perfect = self.fit(share)?;
        let most = self.games().unwrap_or(if perfect { MOST_PERFECT } else { MOST_SKILLED });
        // Games in hand may run a little past the budget, which is better than losing their results.
        let end = self.at(1.08);
        self.play(Stage::Skilled, most, Times { last_start: self.after_part_of_rest(share), end })?;
        if self.request.balance_only {
            return Ok(());
        }
        let games = most.div_ceil(4).saturating_mul(2 * self.test.plan.steps().len() as u64);
        self.play(Stage::Ladder, games, Times { last_start: self.after_part_of_rest(0.94), end })
    }

    fn play(&mut self, stage: Stage, games: u64, times: Times) -> Result<(), ArenaError> {
        let doing = match stage {
            Stage::Random | Stage::Survey => "Playing at random",
            Stage::Skilled => "Playing skilled games",
            Stage::Ladder => "Comparing efforts",
        };
        let (subject, plan) = (self.subject, self.test.plan.clone());
        let request = self.request;
        let done = &mut |number, played: Played| {
            self.test.add(stage, number, &played);
            self.report(doing);
        };
        // A random game is over sooner than it could be sent.
        match request.cluster.filter(|_| matches!(stage, Stage::Skilled | Stage::Ladder)) {
            Some(cluster) => gather(games, times, done, |jobs, hear| {
                let Times { last_start, end } = times;
                let spread = Spread { cluster, stop: request.stop, last_start, end };
                spread.watch(jobs, games, &|_| Ok(json!((&plan, stage))), hear)
            }),
            None => {
                let play = |number, halt: &AtomicBool| subject.play(&plan.job(stage, number), halt);
                each(request, games, times, &play, done)
            }
        }
    }

    /// Does one piece of work, unless its time is over before it begins.
    pub fn once<T: Send>(
        &self,
        end: Option<Instant>,
        work: &(dyn Fn(&AtomicBool) -> Result<T, Fault> + Sync),
    ) -> Result<Option<T>, ArenaError> {
        let mut result = None;
        let keep = &mut |_, done| result = Some(done);
        each(self.request, 1, Times::until(end), &|_, halt| work(halt), keep)?;
        Ok(result)
    }

    fn report(&mut self, doing: &'static str) {
        self.test.seconds = self.began.elapsed().as_secs_f64();
        (self.progress)(&self.test, doing);
    }

    pub fn games(&self) -> Option<u64> {
        if let Budget::Games(games) = self.request.budget { Some(games) } else { None }
    }

    fn part(&self, share: f64) -> Option<Duration> {
        let Budget::Time(time) = self.request.budget else { return None };
        Duration::try_from_secs_f64(time.as_secs_f64() * share).ok()
    }

    /// When this share of the time is gone.
    fn at(&self, share: f64) -> Option<Instant> {
        self.began.checked_add(self.part(share)?)
    }

    /// This share of the time from now, but not past its end.
    pub fn after(&self, share: f64) -> Option<Instant> {
        Instant::now().checked_add(self.part(share)?).min(self.at(1.0))
    }

    pub fn rest(&self) -> Option<Duration> {
        Some(self.at(1.0)?.saturating_duration_since(Instant::now()))
    }

    fn after_part_of_rest(&self, share: f64) -> Option<Instant> {
        Instant::now().checked_add(self.rest()?.mul_f64(share))
    }

    pub fn is_over(&self) -> bool {
        self.request.stop.load(Relaxed) || self.rest().is_some_and(|rest| rest.is_zero())
    }
}

/// Does the jobs from 0 to `count` on this machine, as far as the times allow.
pub(super) fn each<T: Send>(
    request: &Request<'_>,
    count: u64,
    times: Times,
    work: &(dyn Fn(u64, &AtomicBool) -> Result<T, Fault> + Sync),
    done: &mut dyn FnMut(u64, T),
) -> Result<(), ArenaError> {
    let threads = request.threads.min(count.try_into().unwrap_or(usize::MAX));
    let pool = Pool { threads, stop: request.stop, deadline: times.end };
    gather(count, times, done, |jobs, hear| {
        pool.watch(jobs, &|| Box::new(|job, halt| Some(work(job, halt).map_err(Into::into))), hear)
    })
}

/// Lets `run` do jobs, and passes their results on. Of several faults it gives that of the lowest
/// job, which doesn't depend on who did them.
fn gather<T>(
    count: u64,
    times: Times,
    done: &mut dyn FnMut(u64, T),
    run: impl FnOnce(Jobs<'_>, Listener<'_, Result<T, ArenaError>>) -> Result<(), ArenaError>,
) -> Result<(), ArenaError> {
    let (faulted, mut fault) = (AtomicBool::new(false), None::<(u64, ArenaError)>);
    let in_time =
        |&job: &u64| job == 0 || times.last_start.is_none_or(|last| Instant::now() < last);
    let mut jobs = (0..count).take_while(in_time).take_while(|_| !faulted.load(Relaxed));
    run(&mut jobs, &mut |news| {
        match news {
            Some((job, Ok(result))) => done(job, result),
            Some((job, Err(new))) if fault.as_ref().is_none_or(|old| job < old.0) => {
                fault = Some((job, new));
            }
            _ => {}
        }
        faulted.store(fault.is_some(), Relaxed);
        // A run against the clock doesn't repeat anyway, so it needn't wait for the other jobs.
        match fault.is_some() && times.end.is_some() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })?;
    fault.map_or(Ok(()), |(_, fault)| Err(fault))
}

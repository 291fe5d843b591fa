//! A whole match.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{ArenaError, Finished, Standings, Store};
use crate::cluster::{Cluster, Details, Spread};
use crate::pool::{Pool, Worker};

/// The standings are shown at most this often.
const PAUSE: Duration = Duration::from_millis(50);

/// What there is to tell while a match runs.
#[derive(Clone, Copy, Debug)]
pub enum News<'a> {
    /// The standings at the start, and then every so often as games end.
    Standings(&'a Standings<'a>),
    /// The standings as soon as the match is stopped, which its players may be slow to notice.
    Stopped(&'a Standings<'a>),
    /// A remark for the user. Each comes once.
    Note(&'a str),
}

/// Where the games are played.
#[derive(Clone, Copy)]
pub enum Hands<'a, 'w> {
    /// On this many threads, each with a [`Referee::worker`](super::Referee::worker).
    Threads(usize, &'a (dyn Fn() -> Worker<'w, Result<Finished, ArenaError>> + Sync)),
    /// By workers that get [`Referee::openings_for`](super::Referee::openings_for) their games.
    Cluster(&'a dyn Cluster, Details<'a>),
}

/// Plays those games of the plan that `store` lacks, and adds all of them to `standings`.
///
/// It ends early at the decision of a test, or when `stop` is set. Games in progress are then
/// given up.
pub fn run(
    standings: &mut Standings<'_>,
    mut store: Option<&mut Store>,
    hands: Hands<'_, '_>,
    stop: &AtomicBool,
    tell: &mut dyn FnMut(News<'_>),
) -> Result<(), ArenaError> {
    let (plan, mut stored) = (standings.plan, HashSet::new());
    if let Some(store) = &mut store {
        let notes = store.read(&mut |result| {
            if stored.insert(result.number) {
                standings.add(result);
            }
        })?;
        notes.iter().for_each(|note| tell(News::Note(note)));
    }
    tell(News::Standings(standings));
    if standings.accepted().is_some() {
        return Ok(());
    }

    let (mut failure, mut noted, mut told_of_stop) = (None, HashSet::new(), false);
    let (mut shown, mut next_showing) = (standings.games(), Instant::now());
    let mut jobs = plan.numbers().filter(|number| !stored.contains(number));
    let left = plan.total().saturating_sub(stored.len() as u64);
    let hear = &mut |done: Option<(u64, Result<Finished, ArenaError>)>| {
        let stopped = stop.load(Relaxed);
        match done.map(|(_, finished)| finished) {
            // Whatever stops the match may have ended its engines, which is no fault of theirs.
            Some(Ok(finished)) if stopped && finished.result.ending.is_forfeit() => {}
            Some(Ok(finished)) => {
                for note in finished.notes.iter().filter(|&note| noted.insert(note.clone())) {
                    tell(News::Note(note));
                }
                match store.as_mut().map_or(Ok(()), |store| store.add(&finished)) {
                    Ok(()) => standings.add(finished.result),
                    Err(error) => drop(failure.get_or_insert(error)),
                }
            }
            Some(Err(error)) if !stopped => drop(failure.get_or_insert(error)),
            _ => {}
        }
        let now = Instant::now();
        if stopped && (!std::mem::replace(&mut told_of_stop, true) || standings.games() > shown) {
            tell(News::Stopped(standings));
            shown = standings.games();
        } else if now >= next_showing && standings.games() > shown {
            tell(News::Standings(standings));
            (shown, next_showing) = (standings.games(), now + PAUSE.max(now.elapsed() * 20));
        }
        match failure.is_some() || standings.accepted().is_some() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    };
    let ran = match hands {
        Hands::Threads(threads, worker) => {
            Pool { threads, stop, deadline: None }.watch(&mut jobs, worker, hear)
        }
        Hands::Cluster(cluster, details) => {
            Spread::untimed(cluster, stop).watch(&mut jobs, left, details, hear)
        }
    };
    ran.and(store.map_or(Ok(()), Store::flush))?;
    failure.map_or(Ok(()), Err)
}

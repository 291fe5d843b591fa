//! Numbered jobs on other machines. Scheduling, transport and retries are the [`Cluster`]'s own; this
//! only puts jobs in batches, so that short ones are worth sending.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::ArenaError;
use crate::pool::{Jobs, Listener, Pool, Worker};

/// A batch should take about this long, since Dask spends some 20 ms on each. The last ones are shorter.
const BATCH_SECONDS: f64 = 2.0;
const LARGEST_BATCH: u64 = 2000;
/// How long to wait for an answer before looking at the stop flag.
const GLANCE: Duration = Duration::from_millis(20);
/// How often to ask for the number of slots, since workers come and go.
const RECOUNT: Duration = Duration::from_secs(2);
/// How long answers may take after the end of a timed run.
const GRACE: Duration = Duration::from_secs(1);

/// Workers that call [`Batch::work`].
pub trait Cluster: Sync {
    /// How many batches can run at once now, which may be 0.
    fn slots(&self) -> Result<usize, ArenaError>;

    /// Whether more batches than that may be submitted, to wait their turn.
    fn may_queue(&self) -> bool;

    /// Hands a batch over.
    fn submit(&self, batch: Batch) -> Result<(), ArenaError>;

    /// The answer to any batch, if one comes in time. Each has one answer.
    fn receive(&self, wait: Duration) -> Result<Option<String>, ArenaError>;
}

/// What a worker must know of some jobs, besides their numbers.
pub type Details<'a> = &'a dyn Fn(&[u64]) -> Result<Json, ArenaError>;

/// Jobs for one worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    id: u64,
    jobs: Vec<u64>,
    details: Json,
    /// Counted from its arrival, since clocks differ.
    last_start: Option<Duration>,
    end: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
struct Answer<T> {
    id: u64,
    seconds: f64,
    results: T,
}

/// How jobs are run on a cluster.
#[derive(Clone, Copy)]
pub struct Spread<'a> {
    /// Who does them.
    pub cluster: &'a dyn Cluster,
    /// Ends the run when it is set.
    pub stop: &'a AtomicBool,
    /// Workers begin no job after this, but for the first of a batch.
    pub last_start: Option<Instant>,
    /// Workers give up their jobs then.
    pub end: Option<Instant>,
}

impl<'a> Spread<'a> {
    /// A run that takes as long as its jobs do.
    pub fn untimed(cluster: &'a dyn Cluster, stop: &'a AtomicBool) -> Self {
        Spread { cluster, stop, last_start: None, end: None }
    }

    /// Like [`Pool::watch`], for about `count` jobs. It doesn't wait for batches once the run is ended.
    pub fn watch<T: DeserializeOwned>(
        self,
        jobs: Jobs<'_>,
        count: u64,
        details: Details<'_>,
        done: Listener<'_, Result<T, ArenaError>>,
    ) -> Result<(), ArenaError> {
        let (mut pending, mut again) = (HashMap::new(), Vec::new());
        let (mut pace, mut left, mut ended) = (Pace::default(), count, false);
        let (mut room, mut next_count) = (0, Instant::now());
        loop {
            if Instant::now() >= next_count {
                // A second batch for each slot hides the time in transit, but would begin late.
                let depth = if self.cluster.may_queue() && self.end.is_none() { 2 } else { 1 };
                (room, next_count) =
                    (depth * self.cluster.slots()?.max(1), Instant::now() + RECOUNT);
            }
            while pending.len() < room && !ended && !self.stop.load(Relaxed) {
                let size = pace.size().min(left / room as u64).max(1) as usize;
                let next = || again.pop().or_else(|| jobs.next());
                let numbers: Vec<_> = std::iter::from_fn(next).take(size).collect();
                if numbers.is_empty() {
                    break;
                }
                left = left.saturating_sub(numbers.len() as u64);
                let batch = self.batch(&numbers, details(&numbers)?);
                pending.insert(batch.id, numbers);
                self.cluster.submit(batch)?;
            }
            let late = self.end.is_some_and(|end| Instant::now() >= end + GRACE);
            let over = ended || self.stop.load(Relaxed) || late || pending.is_empty();
            if done(None).is_break() || over {
                return Ok(());
            }

            let Some(text) = self.cluster.receive(GLANCE)? else { continue };
            let Answer { id, seconds, results } = serde_json::from_str(&text).map_err(garbled)?;
            // It may answer a run that has been given up.
            let Some(mut missing) = pending.remove(&id) else { continue };
            let results: Vec<(u64, Result<T, ArenaError>)> = unpack(results)?;
            pace.add(results.len() as u64, seconds);
            missing.drain(..results.len().min(missing.len()));
            if self.end.is_none() && results.iter().all(|(_, result)| result.is_ok()) {
                // Its worker was told to stop, though not by us.
                again.extend(missing.into_iter().rev());
            }
            for result in results {
                ended |= done(Some(result)).is_break();
            }
        }
    }

    fn batch(&self, jobs: &[u64], details: Json) -> Batch {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let [last_start, end] = [self.last_start, self.end]
            .map(|time| Some(time?.saturating_duration_since(Instant::now())));
        Batch { id: NEXT.fetch_add(1, Relaxed), jobs: jobs.into(), details, last_start, end }
    }
}

/// The jobs that have been answered, and the time that they took.
#[derive(Default)]
struct Pace {
    jobs: u64,
    seconds: f64,
}

impl Pace {
    fn add(&mut self, jobs: u64, seconds: f64) {
        (self.jobs, self.seconds) = (self.jobs + jobs, self.seconds + seconds);
    }

    /// Batches grow with the evidence, since the first jobs may have been unusually short.
    fn size(&self) -> u64 {
        let fitting = BATCH_SECONDS * self.jobs as f64 / self.seconds.max(1e-9);
        (fitting as u64).min(2 * self.jobs).min(LARGEST_BATCH)
    }
}

impl Batch {
    /// What [`Details`] gave.
    pub fn details<T: DeserializeOwned>(&self) -> Result<T, ArenaError> {
        unpack(self.details.clone())
    }

    /// Does the jobs in order, up to the first error, and gives the answer.
    pub fn work<'w, T: Serialize + Send>(
        &self,
        stop: &AtomicBool,
        worker: &(dyn Fn() -> Worker<'w, Result<T, ArenaError>> + Sync),
    ) -> Result<String, ArenaError> {
        let (began, mut results) = (Instant::now(), Vec::new());
        let in_time = |&(place, _): &(usize, u64)| {
            place == 0 || self.last_start.is_none_or(|last| began.elapsed() < last)
        };
        let jobs = self.jobs.iter().copied().enumerate().take_while(in_time);
        let pool =
            Pool { threads: 1, stop, deadline: self.end.and_then(|it| began.checked_add(it)) };
        pool.watch(&mut jobs.map(|(_, job)| job), worker, &mut |news| {
            let has_failed =
                |results: &[(u64, Result<T, _>)]| results.last().is_some_and(|it| it.1.is_err());
            // What was cut short by `stop` is no result.
            if !stop.load(Relaxed) && !has_failed(&results) {
                results.extend(news);
            }
            if has_failed(&results) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let answer = Answer { id: self.id, seconds: began.elapsed().as_secs_f64(), results };
        serde_json::to_string(&answer).map_err(garbled)
    }
}

fn unpack<T: DeserializeOwned>(json: Json) -> Result<T, ArenaError> {
    serde_json::from_value(json).map_err(garbled)
}

fn garbled(error: serde_json::Error) -> ArenaError {
    format!("a message to or from a worker is garbled: {error}").into()
}

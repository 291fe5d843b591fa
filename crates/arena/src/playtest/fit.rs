//! Choosing the skilled player's effort, by trial games that don't count.
//!
//! Strength and the number of games compete for the time, so both grow with its square root.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::plan::LEAST_EFFORT;
use super::schedule::{Run, Times, each};
use super::{Effort, End, Played, Stage};
use crate::ArenaError;
use crate::seeds::seed_of;

/// The nodes for each move, for each game that is played.
const NODES_PER_GAME: f64 = 12.0;
/// The effort falls so that there are this many games, if it can.
const FEWEST_GAMES: f64 = 16.0;
/// Perfect play is worth having if there is time for this many games of it.
const FEWEST_PERFECT: f64 = 40.0;
const FIRST_EFFORT: u64 = 32;
const MOST_EFFORT: u64 = 1 << 26;
/// With fixed games: the work for one, in nodes, and the most effort for perfect play.
const WORK: f64 = 400_000.0;
const MOST_FIXED_EFFORT: u64 = 1 << 21;
/// Search proves less with a node than the solver does, and `auto` spends only a part on proofs.
const NODES_PER_SOLVER_NODE: u64 = 256;
/// The positions that the slack is gauged in, and how many moves into the game they lie.
const GAUGES: (u64, u64) = (12, 6);
/// The seeds of trial games are apart from those of the stages.
const TRIALS: u64 = u64::MAX;

/// What trial games showed.
struct Trial {
    /// Of one game: in seconds or, with fixed games, in nodes.
    cost: f64,
    perfect: bool,
}

impl Run<'_> {
    /// Completes the plan, for skilled games that get this share of the remaining time. It says
    /// whether they will be perfect.
    pub(super) fn fit(&mut self, share: f64) -> Result<bool, ArenaError> {
        let subject = self.subject;
        let prepare = |halt: &AtomicBool| {
            subject.prepare(halt);
            Ok(())
        };
        self.once(self.after(0.05), &prepare)?;
        self.test.plan.slack = self.slack()?;
        if let Some(effort) = Effort::of(&subject.player().limits) {
            self.test.plan.set_effort(effort, 4);
            return Ok(false);
        }
        let (nodes, perfect) = match self.perfect_effort(share)? {
            Some(nodes) => (nodes, true),
            None => self.affordable_effort(share)?,
        };
        // Where the top of the ladder is perfect, its foot must be low enough to err.
        let factor = if perfect { 1 << (nodes / LEAST_EFFORT).ilog2().div_euclid(3) } else { 4 };
        self.test.plan.set_effort(Effort::Nodes(nodes), factor.max(4));
        Ok(perfect)
    }

    /// The slack that lets in about three moves in half of all early positions.
    fn slack(&self) -> Result<i32, ArenaError> {
        let (subject, seed, mut gaps) =
            (self.subject, seed_of(self.request.seed, TRIALS), Vec::new());
        let gap = |number, halt: &AtomicBool| {
            subject.gap(seed_of(seed, number), (number % GAUGES.1) as u32, halt)
        };
        let times = Times::until(self.after(0.03));
        each(self.request, GAUGES.0, times, &gap, &mut |_, gap| gaps.extend(gap))?;
        gaps.sort_unstable();
        Ok(gaps.get(gaps.len() / 2).copied().unwrap_or(0))
    }

    /// In a game that has been solved, an effort that proves every move, if there is time for that.
    fn perfect_effort(&self, share: f64) -> Result<Option<u64>, ArenaError> {
        let proof = self.test.proof.as_ref().filter(|proof| proof.end != End::Unfinished);
        let most = if self.games().is_some() { MOST_FIXED_EFFORT } else { MOST_EFFORT };
        let Some(proof) = proof.filter(|proof| proof.nodes <= most / 16) else { return Ok(None) };
        let nodes = (proof.nodes * NODES_PER_SOLVER_NODE).next_power_of_two().clamp(1 << 12, most);
        let time = self.capacity(share).map(|seconds| seconds / FEWEST_PERFECT);
        let time = time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let end = time.and_then(|time| Instant::now().checked_add(time)).min(self.after(0.05));
        Ok(self.try_effort(nodes, end)?.perfect.then_some(nodes))
    }

    /// Raises the effort until the next step would be too much, and says whether it is perfect.
    fn affordable_effort(&self, share: f64) -> Result<(u64, bool), ArenaError> {
        let (mut nodes, mut earlier, end) = (FIRST_EFFORT, None, self.after(0.1));
        loop {
            let Trial { cost, perfect } = self.try_effort(nodes, end)?;
            let cost_per_node = cost.max(1e-9) / nodes as f64;
            let wanted = match self.capacity(share) {
                Some(seconds) => self.balanced(seconds / cost_per_node),
                None => WORK / cost_per_node,
            };
            let wanted = wanted.clamp(LEAST_EFFORT as f64, MOST_EFFORT as f64);
            let late = self.is_over() || end.is_some_and(|end| Instant::now() >= end);
            if perfect || late || wanted <= 3.0 * nodes as f64 {
                // Games that were cut off tell less than the whole ones before them.
                let wanted = earlier.filter(|_| late).unwrap_or(wanted).min(4.0 * nodes as f64);
                let is_near = |usual: &u64| (*usual as f64 / wanted).log2().abs() < 1.0;
                let usual = self.request.usual_nodes.filter(is_near);
                return Ok((usual.unwrap_or(1 << wanted.log2().round() as u32), perfect));
            }
            earlier = Some(wanted);
            nodes = (wanted as u64 / 2).min(16 * nodes).next_power_of_two();
        }
    }

    /// The effort, where it and the number of games multiply to `product`.
    fn balanced(&self, product: f64) -> f64 {
        // A search should at least see each move a few times.
        let least = 4.0 * self.test.survey.mean_choices().unwrap_or(0.0);
        (product * NODES_PER_GAME).sqrt().max(least).min(product / FEWEST_GAMES)
    }

    /// The seconds for skilled games, over all threads.
    fn capacity(&self, share: f64) -> Option<f64> {
        let hands = self.request.cluster.map_or(Ok(self.request.threads), |it| it.slots());
        // A cluster that has failed will say so again.
        Some(self.rest()?.as_secs_f64() * share * hands.unwrap_or(1).max(1) as f64)
    }

    fn try_effort(&self, nodes: u64, end: Option<Instant>) -> Result<Trial, ArenaError> {
        let (subject, mut plan) = (self.subject, self.test.plan.clone());
        (plan.seed, plan.efforts) = (seed_of(plan.seed, TRIALS), vec![Effort::Nodes(nodes)]);
        let play = |number, halt: &AtomicBool| {
            let began = Instant::now();
            let played = subject.play(&plan.job(Stage::Skilled, number), halt)?;
            Ok((played, began.elapsed().as_secs_f64()))
        };
        // Timed games keep every thread busy, as they will be.
        let count = if self.games().is_some() { 2 } else { self.request.threads.max(2) as u64 };
        let mut games = Vec::new();
        each(self.request, count, Times::until(end), &play, &mut |_, game| games.push(game))?;
        let usual_length = self.test.random.mean_plies().map_or(1.0, |mean| mean.value);
        let cost = |(played, seconds): &(Played, f64)| match (self.games(), played.end) {
            // A playout is half a game of moves that cost less than nodes.
            (Some(_), _) => (played.work[0] + played.work[1] * (usual_length as u64 / 8)) as f64,
            (None, End::CutOff) => seconds * (usual_length / f64::from(played.plies + 1)).max(2.0),
            (None, _) => *seconds,
        };
        Ok(match games.len() {
            0 => Trial { cost: f64::MAX, perfect: false },
            count => Trial {
                cost: games.iter().map(cost).sum::<f64>() / count as f64,
                perfect: games.iter().all(|(played, _)| played.perfect && played.payoff.is_some()),
            },
        })
    }
}

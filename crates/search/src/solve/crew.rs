//! Puts one question at a time to all the threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use plyground_core::{Context, Fault, Game, Payoff, Player};

use super::effort::Effort;
use super::level::Level;
use super::prover::{BUSY, Memory, Prover, Team};
use super::question::{Bound, Place, Question, handed_down};
use super::table::{AIMS, Table};
use crate::crew::gather;
use crate::halt::{Halt, Halted};

/// One thread does this much of a question alone, since most are answered sooner than others start.
const WORK_ALONE: u64 = 2000;
/// Each thread's small table, which should fit in its processor's cache.
const NEAR_BYTES: usize = 256 << 10;
/// Random bits, which set the histories of a rehearsal apart from real ones.
const REHEARSAL: u64 = 0xc0ac_29b7_c97c_50dd;
/// Failures are shared among histories only in a large problem, where that is worth a win that isn't
/// the shortest, and never where a failure would end the search.
const WORK_TO_BORROW: u64 = 300_000;
const HORIZON_TO_BORROW: u32 = 200;

/// A position whose [`Game::outcome`] is `None`, with its history.
pub(super) struct Spot<G: Game> {
    pub state: G::State,
    pub cx: Context,
    pub place: Place,
}

/// The answer to a question.
pub(super) struct Answer<A> {
    pub bound: Bound,
    /// The action that reaches the target or, if none does, one that comes nearest.
    pub action: Option<A>,
}

pub(super) struct Crew<'a, G: Game> {
    pub game: &'a G,
    pub halt: Halt<'a>,
    /// Of all questions so far.
    pub effort: Effort,
    /// Told from time to time how many positions have been visited.
    watcher: &'a mut dyn FnMut(u64),
    most_work: u64,
    threads: usize,
    near_bytes: usize,
    table: Table,
    busy: Vec<AtomicU64>,
    workers: Vec<(Memory, Level<G>)>,
    /// The aims that have a number in the table: a prover, the payoff to be forced, and whether its
    /// failures may be borrowed ones.
    aims: Vec<(Player, Payoff, bool)>,
}

impl<'a, G: Game> Crew<'a, G> {
    pub fn new(
        game: &'a G,
        halt: Halt<'a>,
        threads: usize,
        memory: usize,
        most_work: u64,
        watcher: &'a mut dyn FnMut(u64),
    ) -> Self {
        let near_bytes = NEAR_BYTES.min(memory / 4 / threads);
        Crew {
            near_bytes,
            game,
            halt,
            effort: Effort::default(),
            watcher,
            most_work,
            threads,
            table: Table::new(memory - threads * near_bytes),
            busy: (0..if threads > 1 { BUSY } else { 0 }).map(|_| AtomicU64::new(0)).collect(),
            workers: Vec::new(),
            aims: Vec::new(),
        }
    }

    /// Whether a limit has been reached.
    pub fn must_stop(&self) -> bool {
        self.halt.is_due() || self.effort.work >= self.most_work
    }

    /// Works on a question, and gives `None` if this much work isn't enough. The table keeps what
    /// was done, so asking again goes on from there.
    pub fn ask(
        &mut self,
        spot: &Spot<G>,
        question: Question,
        work: u64,
    ) -> Result<Option<Answer<G::Action>>, Fault> {
        let last = self.effort.work.saturating_add(work).min(self.most_work);
        let (mut slice, mut may_borrow) = (WORK_ALONE, question.horizon < HORIZON_TO_BORROW);
        while self.effort.work < last && !self.halt.is_due() {
            // The table can grow only between slices. They grow too, or a full table could stall them.
            let work = slice.min(last - self.effort.work);
            let expected = self.effort.records + work.min(self.effort.work + 64) / 64;
            self.table.grow(64 + 2 * expected, || !self.halt.is_due());
            let borrows = may_borrow && self.effort.work > WORK_TO_BORROW;
            if let Some(answer) = self.slice(spot, question, work, borrows)? {
                let is_granted = question.is_granted(answer.bound, spot.place.mover);
                if is_granted || !(borrows && question.is_promised) {
                    return Ok(Some(answer));
                }
                // A borrowed failure has hidden the proof.
                may_borrow = false;
            }
            slice = slice.saturating_mul(2).max(self.effort.work / 4);
        }
        Ok(None)
    }

    fn slice(
        &mut self,
        spot: &Spot<G>,
        question: Question,
        work: u64,
        borrows: bool,
    ) -> Result<Option<Answer<G::Action>>, Fault> {
        let (game, halt) = (self.game, self.halt);
        let id = self.number(question, spot.place.mover, borrows);
        // The first thread to use up its share ends the slice, so a share must outlast starting them all.
        let threads = (1 + ((work - 1) / WORK_ALONE).isqrt()).min(self.threads as u64) as usize;
        while self.workers.len() < threads {
            self.workers.push((Memory::new(self.near_bytes), Level::new(&spot.state)));
        }
        let busy = if threads > 1 { &self.busy[..] } else { &[] };
        let history = spot.place.history ^ if question.is_rehearsal { REHEARSAL } else { 0 };
        let place = Place { target: question.target, history, ..spot.place };
        let team =
            &Team { table: &self.table, busy, done: &AtomicBool::new(false), aim: id, borrows };
        let run = move |(memory, level): &mut (Memory, Level<G>), watcher: &mut dyn FnMut(u64)| {
            memory.near.grow(work / 4, || true);
            let limits = (halt, work / threads as u64, watcher as &mut dyn FnMut(u64));
            let mut prover = Prover::new((game, spot.cx.clone()), question, memory, team, limits);
            let result = prover.search(&spot.state, &place, level);
            team.done.store(true, Relaxed);
            let answer = match result {
                Ok(bound) => Ok(Some(Answer { bound, action: prover.chosen })),
                Err(Halted::Limit) => Ok(None),
                Err(Halted::Fault(proof)) => Err(prover.cx.take_fault(proof)),
            };
            (answer, prover.effort)
        };
        let earlier = self.effort.nodes();
        let (own, others) = self.workers[..threads].split_at_mut(1);
        let mut watcher = |nodes| (self.watcher)(earlier + nodes * threads as u64);
        let lead = || run(&mut own[0], &mut watcher);
        let results = gather(lead, others.iter_mut(), |worker| run(worker, &mut |_| ()));
        let mut found = None;
        for (answer, effort) in results {
            self.effort += effort;
            found = found.or(answer?);
        }
        (self.watcher)(self.effort.nodes());
        Ok(found)
    }

    /// The number of a question's aim, under which the table keeps its failures.
    fn number(&mut self, question: Question, mover: Player, borrows: bool) -> u8 {
        let payoff = handed_down(question.target, question.prover != mover);
        let aim = (question.prover, payoff, borrows);
        self.aims.iter().position(|&other| other == aim).unwrap_or_else(|| {
            if self.aims.len() == AIMS.into() {
                self.aims.clear();
                let near = self.workers.iter_mut().map(|(memory, _)| &mut memory.near);
                near.chain([&mut self.table])
                    .for_each(|table| table.forget_failures(|| !self.halt.is_due()));
            }
            self.aims.push(aim);
            self.aims.len() - 1
        }) as u8
    }
}

#[cfg(test)]
mod tests {
    use plyground_core::{Checked, Line, Played};

    use super::super::key::Key;
    use super::super::knowledge::Knowledge;
    use super::super::line::Walk;
    use super::super::table::Record;
    use super::*;

    /// The first player wins after two forced moves. The candidate `false` is illegal.
    struct Forced;

    impl Game for Forced {
        type State = usize;
        type Action = bool;

        fn start(&self) -> usize {
            0
        }

        fn to_move(&self, &moves: &usize) -> Player {
            Player::BOTH[moves % 2]
        }

        fn outcome(&self, &moves: &usize, _: &mut Context) -> Checked<Option<Payoff>> {
            Ok((moves == 2).then_some(1))
        }

        fn actions(&self, _: &usize, out: &mut Vec<bool>, _: &mut Context) -> Checked<()> {
            out.extend([false, true]);
            Ok(())
        }

        fn play(
            &self,
            from: &usize,
            legal: bool,
            to: &mut usize,
            _: &mut Context,
        ) -> Checked<Played> {
            *to = from + 1;
            Ok(if legal { Played::Legal } else { Played::Illegal })
        }
    }

    /// Plays a move that keeps the first player's win, in a large problem whose table has this
    /// record of the middle position after another history.
    fn steps_on(line: &Line<'_, Forced>, record: Record) -> bool {
        Halt::within(&AtomicBool::new(false), None, |halt| {
            let watcher = &mut |_| ();
            let mut crew = Crew::new(&Forced, halt, 1, 1 << 16, u64::MAX, watcher);
            crew.effort.work = 2 * WORK_TO_BORROW;
            crew.table.grow(64, || true);
            crew.table.put(Key::new(&1_usize, 77), &record);
            let (mover, left) = (Forced.to_move(line.state()), 2 - *line.state() as u32);
            let mut known = Knowledge::new(mover, -1, 1);
            let win = Bound { payoff: mover.sign(), end: left };
            known.learn(Question::new(Player::First, 1, left, mover), win);
            Walk::new(line, &known, 0).step(&mut crew).unwrap()
        })
    }

    #[test]
    fn a_borrowed_failure_does_not_take_back_a_proof() {
        let failed = Record { failure: Some((0, 9)), ..Record::default() };
        assert!(steps_on(&Line::new(&Forced), failed));
    }

    #[test]
    fn the_best_move_of_another_history_is_not_played_where_it_is_illegal() {
        let mut line = Line::new(&Forced);
        line.play(&[true]).unwrap();
        assert!(steps_on(&line, Record { best: Some(0), ..Record::default() }));
    }
}

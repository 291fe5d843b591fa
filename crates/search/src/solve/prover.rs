//! Alpha-beta with a null window, for one thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use plyground_core::{Context, Game, Mark, Player, endless_move, hash_of, limits, try_action};

use super::effort::Effort;
use super::finish::Finishes;
use super::key::Key;
use super::level::Level;
use super::order::{Lessons, bring_forward};
use super::question::{Bound, Place, Question, handed_down};
use super::table::{Proof, Record, Table};
use crate::halt::{Going, Halt, Halted};

/// Subtrees that usually take less work than this are skimmed.
const SMALL: f32 = 16.0;
/// From this much work on, a subtree is worth the wait for the large table.
const LARGE: f32 = 100.0;
/// The moves that each player has in a rehearsal.
const REHEARSED_MOVES: usize = 2;
/// A subtree that was expected to be small is given up after this much work, and searched in full.
const MOST_SKIMMED: u64 = 256;
/// How many positions can be marked as taken by a thread.
pub(super) const BUSY: usize = 4096;
/// A path of this many actions, or with this many candidates listed, goes no further.
const MOST_ACTIONS: usize = 1 << 17;
const MOST_LISTED: usize = 1 << 21;

/// What the threads that work on one question share.
pub(super) struct Team<'a> {
    pub table: &'a Table,
    /// The positions that some thread is in; empty for a thread alone.
    pub busy: &'a [AtomicU64],
    /// Some thread has finished.
    pub done: &'a AtomicBool,
    /// The number of the prover's aim in the table.
    pub aim: u8,
    /// Whether a failure after one history counts for another. It may hide a win, but can't prove one.
    pub borrows: bool,
}

impl Team<'_> {
    /// The aim whose failures are taken from other histories.
    #[inline]
    pub fn borrowed(&self) -> Option<u8> {
        self.borrows.then_some(self.aim)
    }
}

/// What a thread keeps from one question to the next.
pub(super) struct Memory {
    /// The usual work for a position, by its moves to the horizon.
    sizes: Vec<f32>,
    lessons: Lessons,
    /// For small searches. It stays in the processor's cache, and most transpositions are recent.
    pub near: Table,
}

impl Memory {
    pub fn new(bytes: usize) -> Memory {
        Memory {
            sizes: vec![LARGE; limits::MOVES_PER_GAME + 1],
            lessons: Lessons::default(),
            near: Table::new(bytes),
        }
    }
}

pub(super) struct Prover<'a, G: Game> {
    pub game: &'a G,
    pub cx: Context,
    pub effort: Effort,
    /// The best action of the position that was last searched.
    pub chosen: Option<G::Action>,
    pub(super) lessons: &'a mut Lessons,
    pub(super) team: &'a Team<'a>,
    pub(super) halt: Halt<'a>,
    pub(super) question: Question,
    pub(super) most_work: u64,
    pub(super) finishes: Finishes<G::Action>,
    /// The position after each choice, while a large search is being ranked.
    pub(super) keys: Vec<(Key, Place)>,
    pub(super) keeps_history: bool,
    near: &'a Table,
    watcher: &'a mut dyn FnMut(u64),
    sizes: &'a mut [f32],
    /// The actions on the path, and their candidates.
    height: usize,
    listed: usize,
}

impl<'a, G: Game> Prover<'a, G> {
    pub fn new(
        (game, cx): (&'a G, Context),
        question: Question,
        memory: &'a mut Memory,
        team: &'a Team<'a>,
        (halt, most_work, watcher): (Halt<'a>, u64, &'a mut dyn FnMut(u64)),
    ) -> Self {
        let (Memory { sizes, lessons, near }, effort) = (memory, Effort::default());
        Prover {
            keeps_history: !cx.history().is_empty(),
            game,
            cx,
            effort,
            chosen: None,
            lessons,
            team,
            halt,
            question,
            most_work,
            watcher,
            sizes,
            height: 0,
            listed: 0,
            finishes: Finishes::default(),
            keys: Vec::new(),
            near,
        }
    }

    /// Answers the question for a position whose [`Game::outcome`] is `None`.
    pub fn search(&mut self, state: &G::State, at: &Place, level: &mut Level<G>) -> Going<Bound> {
        let left = (self.question.horizon - at.ply) as usize;
        let too_far = self.height >= MOST_ACTIONS || self.listed >= MOST_LISTED;
        if at.steps == 0 && (left == 0 || too_far) {
            return self.at_horizon(state, at.target, at.ply, level);
        }
        let (before, size) = (self.effort.work, self.sizes[left]);
        if size < SMALL && at.steps == 0 && self.height > 0 {
            let (most_work, mark) = (self.most_work, self.cx.history().mark());
            self.most_work = most_work.min(before + MOST_SKIMMED);
            let skimmed = self.skim(state, at.target, at.ply, level);
            self.most_work = most_work;
            self.cx.leave(mark);
            if !matches!(skimmed, Err(Halted::Limit)) {
                // Games that end at once say nothing of the work that the others take.
                if !matches!(skimmed, Ok(bound) if bound.end == at.ply + 1) {
                    self.measure(left, before);
                }
                return skimmed;
            }
        }

        let is_large = size >= LARGE || self.height == 0;
        let (table, key) =
            (if is_large { self.team.table } else { self.near }, Key::new(state, at.history));
        // Listing the candidates passes the time that the table takes to answer.
        if !self.finishes.are_common() {
            table.expect(key);
        }
        level.actions.clear();
        self.game.actions(state, &mut level.actions, &mut self.cx)?;
        if self.height > 0
            && let Some(bound) = self.finish(state, at.target, at.ply, level)?
        {
            return Ok(bound);
        }
        let mut record = table.get(key, self.team.borrowed());
        if let Some(bound) = self.recall(&record, at).filter(|_| self.height > 0) {
            return Ok(bound);
        }
        (self.height, self.listed) = (self.height + 1, self.listed + level.actions.len());
        let result = stacker::maybe_grow(1 << 20, 8 << 20, || {
            self.choose(state, at, size, &mut record.best, level)
        });
        (self.height, self.listed) = (self.height - 1, self.listed - level.actions.len());

        // A search that was cut short leaves the move that it was on, and so goes on from there.
        if let Ok(bound) = result {
            self.note(&mut record, bound, at);
            self.chosen = record.best.and_then(|best| level.actions.get(best).copied());
            if at.steps == 0 {
                self.measure(left, before);
            }
        }
        record.worth = record.worth.max((self.effort.work - before + 1).ilog2() as u8);
        table.put(key, &record);
        self.effort.records += u64::from(is_large);
        if self.effort.work >> 14 != before >> 14 {
            (self.watcher)(self.effort.nodes());
        }
        result
    }

    /// Tries the listed candidates until one reaches the target, with `best` on the one in hand.
    #[inline]
    fn choose(
        &mut self,
        state: &G::State,
        at: &Place,
        size: f32,
        best: &mut Option<usize>,
        level: &mut Level<G>,
    ) -> Going<Bound> {
        let (mut first, mut most) = (best.filter(|&best| best < level.actions.len()), Bound::NONE);
        // A move from another history may be illegal in this one, and must not stay the best.
        if let Some(index) = first
            && !self.play(state, level.actions[index], level)?
        {
            (first, *best) = (None, None);
        }
        if let Some(index) = first {
            self.count(&level.next)?;
            most = self.descend(state, at, level.actions[index], level)?;
            if most.payoff >= at.target {
                return Ok(most);
            }
        }

        if let Some((index, bound)) = self.rank(state, at, size, first, &mut most, level)? {
            *best = Some(index);
            return Ok(bound);
        }

        let ranked = level.choices.len();
        let width = match self.question.is_rehearsal {
            true => REHEARSED_MOVES - usize::from(first.is_some()),
            false => usize::MAX,
        };
        let mut turn = 0;
        while turn < level.choices.len().min(width) {
            if turn < ranked {
                bring_forward(&mut level.choices[..ranked], turn);
            }
            let choice = level.choices[turn];
            let (index, key) = (choice.index as usize, u64::from(choice.key));
            turn += 1;
            let busy = self.team.busy.get(key as usize % BUSY).filter(|_| key != 0);
            // The first move usually settles it, so all threads help there. Later ones are shared out.
            if let Some(busy) = busy {
                if most != Bound::NONE && turn <= ranked && busy.load(Relaxed) == key {
                    level.choices.push(choice);
                    continue;
                }
                busy.store(key, Relaxed);
            }
            let (action, earlier) = (level.actions[index], best.replace(index));
            self.play(state, action, level)?;
            let before = self.effort.work;
            let result = self.descend(state, at, action, level);
            level.choices[turn - 1].work = (self.effort.work - before + 1) as f32;
            busy.inspect(|busy| _ = busy.compare_exchange(key, 0, Relaxed, Relaxed));
            let bound = result?;
            if bound.payoff >= at.target {
                self.lessons.learn(&level.choices[..turn.min(ranked)], level.choices[turn - 1]);
                return Ok(bound);
            }
            // Among moves that fall short, the best comes nearest and then holds out longest.
            if (bound.payoff, bound.end) <= (most.payoff, most.end) {
                *best = earlier;
            }
            most = most.or(bound);
        }
        if most == Bound::NONE {
            return self.stuck(state, at.mover, at.ply);
        }
        Ok(most)
    }

    /// The bound for the player at `at` of the action that has just been played.
    #[inline]
    fn descend(
        &mut self,
        from: &G::State,
        at: &Place,
        action: G::Action,
        level: &mut Level<G>,
    ) -> Going<Bound> {
        let (next, deeper) = level.down();
        let (there, mark) = self.enter(from, at, action, next)?;
        let result = match self.outcome(next, at.mover, there.ply) {
            Ok(None) => {
                let bound = self.search(next, &there, deeper);
                bound.map(|bound| bound.backed_up(there.mover != at.mover))
            }
            Ok(Some(bound)) => Ok(bound),
            Err(halted) => Err(halted),
        };
        self.cx.leave(mark);
        result.map_err(|halted| self.blame(halted, from, action, next))
    }

    /// Enters the position after an action.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        from: &G::State,
        at: &Place,
        action: G::Action,
        next: &G::State,
    ) -> Going<(Place, Mark)> {
        let mover = self.game.to_move(next);
        let mut there = Place {
            mover,
            target: handed_down(at.target, mover != at.mover),
            recent: [(hash_of(&action) >> 16) as u16, at.recent[0]],
            ..*at
        };
        if !self.game.mid_move(next) {
            (there.ply, there.steps) = (at.ply + 1, 0);
            if self.keeps_history {
                let mark = self.cx.enter(self.game, next);
                there.history = at.history.wrapping_add(self.cx.history().digest(Some(mark)));
                return Ok((there, mark));
            }
        } else if usize::from(at.steps) + 1 < limits::STEPS_PER_MOVE {
            there.steps += 1;
        } else {
            return Err(endless_move(self.game, from, action, &mut self.cx).into());
        }
        Ok((there, self.cx.history().mark()))
    }

    /// Plays a candidate into the level, and says whether it is legal.
    #[inline(always)]
    pub(super) fn play(
        &mut self,
        from: &G::State,
        action: G::Action,
        level: &mut Level<G>,
    ) -> Going<bool> {
        self.halt.check()?;
        Ok(try_action(self.game, from, action, &mut level.next, &mut self.cx)?)
    }

    /// Counts a new position.
    #[inline(always)]
    pub(super) fn count(&mut self, state: &G::State) -> Going<()> {
        if self.effort.work >= self.most_work || self.team.done.load(Relaxed) {
            return Err(Halted::Limit);
        }
        self.effort.work += 1;
        self.effort.steps += u64::from(self.game.mid_move(state));
        Ok(())
    }

    /// A player's payoff if the game is over.
    #[inline(always)]
    pub(super) fn outcome(
        &mut self,
        state: &G::State,
        player: Player,
        ply: u32,
    ) -> Going<Option<Bound>> {
        let Some(payoff) = self.game.outcome(state, &mut self.cx)? else { return Ok(None) };
        self.effort.ended += 1;
        Ok(Some(Bound { payoff: payoff * player.sign(), end: ply }))
    }

    /// A player's payoff where there is no legal move.
    #[inline]
    pub(super) fn stuck(&mut self, state: &G::State, player: Player, ply: u32) -> Going<Bound> {
        self.effort.ended += 1;
        Ok(Bound { payoff: self.game.stuck(state, &mut self.cx)? * player.sign(), end: ply })
    }

    /// Puts the action into the trail of a fault.
    #[inline]
    pub(super) fn blame(
        &mut self,
        halted: Halted,
        from: &G::State,
        action: G::Action,
        next: &G::State,
    ) -> Halted {
        let Halted::Fault(proof) = halted else { return halted };
        self.cx.blame(proof, self.game, from, action, !self.game.mid_move(next)).into()
    }

    /// The bound of a record, if it answers the question here.
    #[inline]
    pub(super) fn recall(&self, record: &Record, at: &Place) -> Option<Bound> {
        let left = self.question.horizon - at.ply;
        let at_least = record.at_least.filter(|proof| proof.payoff >= at.target);
        let at_most = record.at_most.filter(|proof| proof.payoff < at.target);
        if let Some(Proof { payoff, moves }) = at_least.or(at_most) {
            // The prover must end the game in time, or else a win could go round in circles.
            if moves <= left || at_least.is_some() != (at.mover == self.question.prover) {
                let end = (at.ply + moves).min(limits::MOVES_PER_GAME as u32);
                return Some(Bound { payoff, end });
            }
        }
        let fails =
            record.failure.is_some_and(|(aim, moves)| aim == self.team.aim && moves >= left);
        fails.then(|| self.unproved(at.mover, at.target))
    }

    #[inline]
    fn note(&self, record: &mut Record, bound: Bound, at: &Place) {
        if !bound.is_proved() {
            record.failure = Some((self.team.aim, self.question.horizon - at.ply));
            return;
        }
        let proof = Some(Proof { payoff: bound.payoff, moves: bound.end - at.ply });
        *if bound.payoff >= at.target { &mut record.at_least } else { &mut record.at_most } = proof;
    }

    /// The answer that goes against the prover.
    #[inline]
    pub(super) fn unproved(&self, mover: Player, target: i64) -> Bound {
        Bound { payoff: target - i64::from(mover == self.question.prover), end: Bound::UNPROVED }
    }

    #[inline]
    fn measure(&mut self, left: usize, before: u64) {
        let size = &mut self.sizes[left];
        *size += ((self.effort.work - before) as f32 - *size) / 32.0;
    }
}

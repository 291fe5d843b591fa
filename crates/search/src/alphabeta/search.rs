//! Fail-soft principal variation search to a fixed depth, and quiescence past it.
//!
//! The recursion is unrolled over frames on the heap. A position goes through [`Searcher::open`],
//! then [`Searcher::descend`] and [`Searcher::ascend`] for each child, then [`Searcher::close`].

use std::sync::Arc;

use plyground_core::{Game, hash_of};

use super::Means;
use super::order::{Credits, Order};
use super::selection::{Experience, Forecast, reduction};
use super::table::{Hit, Key, Record, Table};
use super::team::Board;
use crate::Evaluator;
use crate::evaluate::{guess, leaf};
use crate::halt::{Going, Halted};
use crate::judge::Judge;
use crate::path::{Path, Step};
use crate::score::{Score, Stakes, Verdict, Window};
use crate::task::Task;

/// Noisy moves may never run out. So each position at the depth has an allowance, which is shared
/// among the noisy candidates at each step, and a line stops where its share is 0 or it is this long.
/// Neither depends on the window, so the score is the same in any order and on any thread.
const NOISY_ALLOWANCE: usize = 1 << 14;
const MOST_NOISY_MOVES: u32 = 64;
/// Searches with fewer moves left than this are too short for threads to keep out of each other's.
const DEPTH_TO_CLAIM: u32 = 3;

/// A position on the path.
struct Frame<A> {
    window: Window,
    /// The ply at which its depth ends. Reductions bring it nearer.
    horizon: u32,
    key: Key,
    /// The digest of the history. Rules see only how often each key has occurred, so it stands for all.
    history: u64,
    order: Order<A>,
    /// The index of the candidate being searched, and whether it has a null window.
    current: usize,
    scouting: bool,
    /// How many children have been begun.
    tried: u32,
    /// The forecast that its search puts to the test.
    forecast: Option<Forecast>,
    /// Whether its quiet moves are taken to be too little, and left out.
    hopeless: bool,
    /// Its name on the team's board, if it is there.
    claim: Option<u64>,
    /// Past the depth, the allowance of each child.
    allowance: usize,
    best: Verdict,
    best_index: Option<usize>,
    /// The best play from here, last step first. Kept only in open windows.
    line: Vec<Step<A>>,
}

impl<A> Frame<A> {
    /// The window that is left after the children so far.
    #[inline]
    fn remaining(&self) -> Window {
        Window { alpha: self.window.alpha.max(self.best.score), ..self.window }
    }
}

pub(crate) struct Searcher<'a, G: Game, E> {
    pub(super) path: Path<'a, G>,
    pub(super) evaluator: &'a mut E,
    /// A search with a limit on depth uses nothing that lies beyond it, nor anything found after
    /// another history, so it gives exactly what minimax would.
    strict: bool,
    /// Whether this pass may reduce and prune. Then it can miss a shorter win, but its proofs hold.
    pub(super) selective: bool,
    experience: Experience,
    /// The move to try first at the root.
    pub(super) favourite: Vec<Step<G::Action>>,
    pub(super) board: Option<Arc<Board>>,
    table: &'a Table,
    /// See [`Table::put`].
    added: usize,
    credits: Credits,
    frames: Vec<Frame<G::Action>>,
    stakes: Stakes,
    quiescence: bool,
    /// The history at the root, if the rules can look at it.
    root_history: Option<u64>,
    /// The top of the path at the position being judged.
    base: usize,
}

impl<'a, G: Game, E: Evaluator<G>> Judge<'a, G> for Searcher<'a, G, E> {
    type Evaluator = E;

    fn tools(&mut self) -> (&mut Path<'a, G>, &mut E) {
        (&mut self.path, self.evaluator)
    }

    fn judge(&mut self, depth: u32, window: Window) -> Going<Verdict> {
        self.base = self.path.top();
        while self.frames.len() <= self.base {
            self.add_frame();
        }
        let frame = &mut self.frames[self.base];
        frame.history = self.root_history.unwrap_or(0).wrapping_add(self.path.history_after(0));
        frame.best = Verdict::NO_MOVE;

        let mut judged = self.open(window, depth)?;
        loop {
            judged = match judged {
                None => self.descend()?,
                Some(verdict) if self.path.top() > self.base => self.ascend(verdict)?,
                Some(verdict) => return Ok(verdict),
            };
        }
    }

    fn line(&self) -> &[Step<G::Action>] {
        &self.frames[self.base].line
    }
}

impl<'a, G: Game, E: Evaluator<G>> Searcher<'a, G, E> {
    pub fn new(task: &Task<'a, G>, means: Means<'a>, evaluator: &'a mut E) -> Self {
        let (game, history) = (task.line.game(), task.line.context().history());
        Searcher {
            path: task.path(),
            evaluator,
            strict: task.limits.depth.is_some(),
            selective: false,
            experience: Experience::new(),
            favourite: Vec::new(),
            board: None,
            table: means.table,
            added: 0,
            credits: Credits::new(game),
            frames: Vec::new(),
            stakes: task.stakes,
            quiescence: means.quiescence && game.has_noisy_moves(),
            root_history: (!history.is_empty()).then(|| history.digest(None)),
            base: 0,
        }
    }

    /// A searcher for another thread, which starts with what this one has learned.
    pub(super) fn helper(&self, task: &Task<'a, G>, evaluator: &'a mut E) -> Self {
        let (path, credits, board) = (task.path(), self.credits.clone(), None);
        Searcher {
            path,
            evaluator,
            credits,
            board,
            experience: self.experience.clone(),
            favourite: Vec::new(),
            frames: Vec::new(),
            ..*self
        }
    }

    /// The verdict on the best child so far of a position whose judging was cut short.
    pub(super) fn best_so_far(&self) -> Verdict {
        Verdict { at_most: false, ..self.frames[self.base].best }
    }

    /// Begins on the position in hand. Gives its verdict if that needs no search.
    #[inline]
    fn open(&mut self, window: Window, horizon: u32) -> Going<Option<Verdict>> {
        let (top, ply) = (self.path.top(), self.path.ply());
        if self.frames.len() == top {
            self.add_frame();
        }
        let frame = &mut self.frames[top];
        frame.line.clear();
        (frame.horizon, frame.tried, frame.forecast, frame.hopeless) = (horizon, 0, None, false);

        // 1. No depth is left, or the game is over.
        if ply >= horizon || self.path.at_cap() {
            return self.open_past_depth(window);
        }
        if let Some(payoff) = self.path.outcome()? {
            return Ok(Some(self.stakes.ending(payoff, ply)));
        }

        // 2. Even the best win, at once, would be no better than one already found.
        let ceiling = self.stakes.ceiling(self.path.mover(), ply);
        if ceiling <= window.alpha {
            return Ok(Some(Verdict { score: ceiling, at_least: false, at_most: true }));
        }

        // 3. The table knows enough. Open windows go on regardless, to keep the line whole.
        let key = self.key();
        let hit = self.table.get(key, ply);
        if !window.is_open()
            && let Some(verdict) =
                hit.as_ref().and_then(|hit| self.reuse(hit, window, horizon - ply))
        {
            return Ok(Some(verdict));
        }

        // 4. Search the children, the last best one first.
        let first = hit.and_then(|hit| hit.record.best);
        let frame = &mut self.frames[top];
        (frame.window, frame.key) = (window, key);
        (frame.best, frame.best_index) = (Verdict::NO_MOVE, first);
        frame.order.open(&mut self.path, first)?;
        if let Some(step) = self.favourite.get(top).filter(|_| ply == 0) {
            frame.order.begin_with(step.action);
        }
        if self.selective && !window.is_open() && window.alpha.payoff() == 0 {
            return self.forecast(window, horizon - ply);
        }
        Ok(None)
    }

    /// Gives a verdict by the estimate alone, if that is so far outside the null window that search
    /// has hardly ever brought it back. One that is far below may still be saved by a noisy move.
    #[inline]
    fn forecast(&mut self, window: Window, left: u32) -> Going<Option<Verdict>> {
        let frame = &mut self.frames[self.path.top()];
        if !Forecast::reaches(left)
            || !self.path.between_moves()
            || !frame.order.has_quiet(&mut self.path)?
        {
            return Ok(None);
        }
        let estimate = guess(&mut self.path, self.evaluator)?.score;
        let forecast = Forecast::new(estimate.as_estimate() - window.alpha.as_estimate(), left);
        if !self.experience.trusts(forecast) {
            frame.forecast = Some(forecast);
            return Ok(None);
        }
        frame.best = Verdict::guess(if forecast.is_ahead { window.beta } else { window.alpha });
        frame.hopeless = !forecast.is_ahead && self.quiescence;
        Ok((!frame.hopeless).then_some(frame.best))
    }

    /// Quiescence. A player with a quiet move may stand on the estimate, or try the noisy ones; one
    /// without must move. A move is noisy if its first step is.
    #[inline]
    fn open_past_depth(&mut self, window: Window) -> Going<Option<Verdict>> {
        let (top, ply, between_moves) =
            (self.path.top(), self.path.ply(), self.path.between_moves());
        let horizon = self.frames[top].horizon;
        let is_first = ply <= horizon && between_moves || top == self.base;
        let allowance = if is_first { NOISY_ALLOWANCE } else { self.frames[top - 1].allowance };
        let goes_on = self.quiescence && allowance > 0 && !self.path.at_cap();
        if between_moves && !(goes_on && ply - horizon < MOST_NOISY_MOVES) {
            return leaf(&mut self.path, 0, self.stakes, self.evaluator);
        }
        if let Some(payoff) = self.path.outcome()? {
            return Ok(Some(self.stakes.ending(payoff, ply)));
        }

        let frame = &mut self.frames[top];
        (frame.window, frame.best) = (window, Verdict::NO_MOVE);
        frame.order.open(&mut self.path, None)?;
        if between_moves {
            if frame.order.has_quiet(&mut self.path)? {
                frame.best = guess(&mut self.path, self.evaluator)?;
                if frame.best.score >= window.beta {
                    return Ok(Some(frame.best));
                }
            }
            frame.order.keep_noisy(&mut self.path)?;
            if frame.order.len() == 0 && frame.best.has_move() {
                return Ok(Some(frame.best));
            }
        }
        frame.allowance = allowance / frame.order.len().max(1);
        Ok(None)
    }

    /// Goes into the next legal child, or closes the position if there is none.
    #[inline]
    fn descend(&mut self) -> Going<Option<Verdict>> {
        let frame = &mut self.frames[self.path.top()];
        let (horizon, left) = (frame.horizon, frame.horizon.saturating_sub(self.path.ply()));
        let is_long = left >= DEPTH_TO_CLAIM;
        while let Some((index, action)) = frame.order.next(&mut self.path, &mut self.credits)? {
            if frame.hopeless && frame.order.is_quiet() {
                continue;
            }
            if let Some(board) = &self.board {
                if board.is_over() {
                    return Err(Halted::Limit);
                }
                frame.claim.take().into_iter().for_each(|name| board.release(name));
                // Every thread needs the first child's score before it can try the others.
                if is_long && frame.best.has_move() && frame.order.can_put_off() {
                    let name = hash_of(&(frame.key.hash, index));
                    if !board.claim(name) {
                        frame.order.put_off();
                        continue;
                    }
                    frame.claim = Some(name);
                }
            }
            if !self.path.push(action)? {
                continue;
            }
            // After the first child, it is cheaper to ask only whether each is better.
            let mut window = frame.remaining();
            frame.current = index;
            frame.scouting = frame.best.has_move() && self.path.ply() < horizon;
            let mut cut = 0;
            if frame.scouting {
                window.beta = window.alpha.next();
                if self.selective && window.alpha.payoff() == 0 && frame.order.is_ordinary() {
                    cut =
                        reduction(left, frame.tried).saturating_sub(frame.window.is_open().into());
                }
            }
            frame.tried += 1;
            return self.open(window.handed_down(self.path.turned()), horizon - cut);
        }
        if frame.best.has_move() {
            return Ok(Some(self.close()));
        }
        Ok(Some(self.stakes.ending(self.path.stuck()?, self.path.ply())))
    }

    /// Hands a child's verdict to its parent. Gives the parent's if that settles it.
    #[inline]
    fn ascend(&mut self, verdict: Verdict) -> Going<Option<Verdict>> {
        let (top, turned) = (self.path.top(), self.path.turned());
        let [frame, child] = &mut self.frames[top - 1..=top] else { unreachable!() };
        let (verdict, window) = (verdict.backed_up(turned), frame.remaining());
        let beats_alpha = verdict.score > window.alpha;
        // A child that does well in a cheaper search is searched again: in full depth, and then in
        // the full window.
        let (horizon, was_reduced) = (frame.horizon, child.horizon < frame.horizon);
        if beats_alpha && (was_reduced || frame.scouting && verdict.score < window.beta) {
            frame.scouting = was_reduced;
            let beta = if was_reduced { window.alpha.next() } else { window.beta };
            self.path.visit()?;
            return self.open(Window { beta, ..window }.handed_down(turned), horizon);
        }

        let step = self.path.pop();
        if frame.best.consider(verdict) && frame.window.is_open() {
            std::mem::swap(&mut frame.line, &mut child.line);
            frame.line.push(step);
        }
        if beats_alpha {
            frame.best_index = Some(frame.current);
        }
        let (mover, ply) = (self.path.mover(), self.path.ply());
        if verdict.score < window.beta.min(self.stakes.ceiling(mover, ply + 1)) {
            frame.order.note_failure(step.action);
            return Ok(None);
        }
        // The children that are cut off might have been better still.
        frame.best.at_most = false;
        if ply < horizon {
            frame.order.note_cut_off(&self.path, &mut self.credits, step.action, horizon - ply);
        }
        Ok(Some(self.close()))
    }

    /// Stores and gives the verdict on a position that has a legal action.
    #[inline]
    fn close(&mut self) -> Verdict {
        let (frame, ply) = (&mut self.frames[self.path.top()], self.path.ply());
        let verdict = self.stakes.sharpen(frame.best, self.path.mover());
        if let Some((board, name)) = self.board.as_ref().zip(frame.claim.take()) {
            board.release(name);
        }
        if ply >= frame.horizon || self.path.is_restricted() {
            return verdict;
        }
        if let Some(forecast) = frame.forecast {
            let rose = verdict.score > frame.window.alpha;
            let missed = if forecast.is_ahead {
                !rose
            } else {
                rose && (!self.quiescence || frame.order.is_quiet())
            };
            self.experience.note(forecast, missed);
        }
        let record = Record {
            verdict,
            is_lower: verdict.score > frame.window.alpha,
            is_upper: verdict.score < frame.window.beta,
            depth: frame.horizon - ply,
            selective: self.selective,
            best: frame.best_index,
        };
        self.table.put(frame.key, ply, record, &mut self.added);
        verdict
    }

    /// The key of the position in hand. Strict searches have keys of their own.
    #[inline]
    fn key(&mut self) -> Key {
        let top = self.path.top();
        if top > self.base && self.root_history.is_some() {
            let added = self.path.history_after(top - 1);
            self.frames[top].history = self.frames[top - 1].history.wrapping_add(added);
        }
        let (game, history) = (self.path.game, self.frames[top].history);
        let (state, _) = self.path.here();
        // Seeding the second hash makes it independent of the first, even where that is `hash_of`.
        Key { hash: game.hash(state), check: hash_of(&(history ^ u64::from(self.strict), state)) }
    }

    /// The verdict of a stored record, if it puts the position in hand outside the window.
    #[inline]
    fn reuse(&mut self, hit: &Hit, window: Window, left: u32) -> Option<Verdict> {
        let Record { verdict, is_lower, is_upper, selective, .. } = hit.record;
        // To a full pass, the depth of a selective one counts for nothing.
        let depth = if selective && !self.selective { 0 } else { hit.record.depth };
        // Seen from the side that the bound favours, every bound is a lower bound.
        let bound = if is_lower && verdict.score >= window.beta {
            verdict
        } else if is_upper && verdict.score <= window.alpha {
            verdict.backed_up(true)
        } else {
            return None;
        };
        let ply = self.path.ply();
        let deep_enough = depth == left || depth > left && !self.strict;
        if hit.certain {
            // A proof holds at any depth, but "no sooner loss" only as far as was searched.
            let lasting = bound.at_least
                && match bound.score.end_ply().map(|end| end - ply) {
                    Some(moves) if bound.score.payoff() > 0 => !self.strict || moves <= left,
                    Some(moves) => moves <= depth,
                    None => !self.strict && bound.score == Score::estimate(0),
                };
            return (deep_enough || lasting).then_some(verdict);
        }
        // After another history, a record is only a guess. It must be one that this pass made at
        // its own horizon: or else guesses could feed each other for ever and block every proof.
        let is_guess = hit.fresh && !bound.at_least && bound.score.payoff() == 0;
        (is_guess && deep_enough && self.root_history.is_some() && !self.strict && !self.repeats())
            .then_some(Verdict::guess(verdict.score))
    }

    /// Whether the position in hand has occurred before.
    fn repeats(&mut self) -> bool {
        let game = self.path.game;
        let (state, cx) = self.path.here();
        game.repetition_key(state).is_some_and(|key| cx.history().count(key) > 1)
    }

    #[cold]
    fn add_frame(&mut self) {
        self.frames.push(Frame {
            window: Window::FULL,
            horizon: 0,
            key: Key::default(),
            history: 0,
            order: Order::new(),
            current: 0,
            scouting: false,
            tried: 0,
            forecast: None,
            hopeless: false,
            claim: None,
            allowance: 0,
            best: Verdict::NO_MOVE,
            best_index: None,
            line: Vec::new(),
        });
    }
}

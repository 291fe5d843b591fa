//! One pass of fail-soft alpha-beta to a fixed depth.
//!
//! The recursion is unrolled over frames on the heap. A position goes through [`Searcher::open`],
//! then [`Searcher::descend`] and [`Searcher::ascend`] for each child, then [`Searcher::close`].

use plyground_core::{Game, hash_of};

use super::order::{Credits, Order};
use super::table::{Hit, Key, Record, Table};
use crate::Evaluator;
use crate::evaluate::leaf;
use crate::halt::Going;
use crate::path::{Path, Step};
use crate::score::{Score, Stakes, Verdict};
use crate::task::Task;

/// A score at or below `alpha` is an upper bound; one at or above `beta` is a lower bound.
#[derive(Clone, Copy, Default)]
struct Window {
    alpha: Score,
    beta: Score,
}

impl Window {
    /// Whether a score can lie within. Only such positions can be on the best line.
    #[inline]
    fn is_open(self) -> bool {
        self.alpha.next() < self.beta
    }

    #[inline]
    fn handed_down(self, turned: bool) -> Window {
        if turned { Window { alpha: -self.beta, beta: -self.alpha } } else { self }
    }
}

/// A position on the path.
struct Frame<A> {
    window: Window,
    key: Key,
    /// The sum of [`history_term`] over the game so far.
    history: u64,
    order: Order<A>,
    /// The index of the candidate being searched, and whether it has a null window.
    current: usize,
    scouting: bool,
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

/// What a position between moves adds to the history. Rules see only how often each key has
/// occurred, so a sum of these stands for the whole history.
#[inline]
fn history_term<G: Game>(game: &G, state: &G::State) -> u64 {
    hash_of(&[game.repetition_key(state).unwrap_or(0), game.board_key(state).unwrap_or(0)])
}

pub(crate) struct Searcher<'a, G: Game, E> {
    pub path: Path<'a, G>,
    evaluator: &'a mut E,
    table: &'a mut Table,
    credits: Credits,
    frames: Vec<Frame<G::Action>>,
    stakes: Stakes,
    /// The history at the root, if the rules can look at it.
    root_history: Option<u64>,
    /// The best candidate at the root in the last finished pass.
    favourite: Option<usize>,
    depth: u32,
    strict: bool,
}

impl<'a, G: Game, E: Evaluator<G>> Searcher<'a, G, E> {
    pub fn new(task: &Task<'a, G>, evaluator: &'a mut E, table: &'a mut Table) -> Self {
        let game = task.line.game();
        let terms = task.line.states().iter().map(|state| history_term(game, state));
        let has_history = !task.line.context().history().is_empty();
        Searcher {
            path: task.path(),
            evaluator,
            table,
            credits: Credits::new(game),
            frames: Vec::new(),
            stakes: task.stakes,
            root_history: has_history.then(|| terms.fold(0, u64::wrapping_add)),
            favourite: None,
            depth: 0,
            strict: false,
        }
    }

    /// Searches the root. A `strict` pass reuses a score only at the same depth and with the same
    /// history, so it gives exactly what minimax would.
    pub fn pass(&mut self, depth: u32, strict: bool) -> Going<Verdict> {
        (self.depth, self.strict) = (depth, strict);
        self.table.begin_pass();
        if let Some(root) = self.frames.first_mut() {
            root.best = Verdict::NO_MOVE;
        }
        self.path.visit()?;
        let mut judged = self.open(Window { alpha: -Score::INFINITE, beta: Score::INFINITE })?;
        loop {
            judged = match judged {
                None => self.descend()?,
                Some(verdict) if self.path.top() > 0 => self.ascend(verdict)?,
                Some(verdict) => {
                    self.favourite = self.frames[0].best_index;
                    return Ok(verdict);
                }
            };
        }
    }

    /// The best play that the last pass found, even if it was cut short, and its verdict.
    pub fn best_so_far(&self) -> Option<(Vec<Step<G::Action>>, Verdict)> {
        let root = self.frames.first().filter(|root| root.best.has_move())?;
        Some((root.line.iter().rev().copied().collect(), Verdict { at_most: false, ..root.best }))
    }

    /// Begins on the position in hand. Gives its verdict if that needs no search.
    #[inline]
    fn open(&mut self, window: Window) -> Going<Option<Verdict>> {
        let (top, ply) = (self.path.top(), self.path.ply());
        if self.frames.len() == top {
            self.add_frame();
        }
        self.frames[top].line.clear();

        // 1. The game is over, or no depth is left.
        if let Some(verdict) = leaf(&mut self.path, self.depth, self.stakes, self.evaluator)? {
            return Ok(Some(verdict));
        }

        // 2. Even the best win, at once, would be no better than one already found.
        let ceiling = self.stakes.ceiling(self.path.mover(), ply);
        if ceiling <= window.alpha {
            return Ok(Some(Verdict { score: ceiling, at_least: false, at_most: true }));
        }

        // 3. The table knows enough. Open windows go on regardless, to keep the line whole.
        let (plain, key) = self.keys();
        let hit = self.table.get(key, ply);
        if !window.is_open()
            && let Some(verdict) = hit.as_ref().and_then(|hit| self.reuse(hit, window))
        {
            return Ok(Some(verdict));
        }

        // 4. Search the children, the last best one first.
        let hit = hit.or_else(|| self.strict.then(|| self.table.get(plain, ply))?);
        let first = self.favourite.filter(|_| top == 0).or(hit.and_then(|hit| hit.record.best));
        let frame = &mut self.frames[top];
        (frame.window, frame.key) = (window, key);
        (frame.best, frame.best_index) = (Verdict::NO_MOVE, first);
        frame.order.open(&mut self.path, first)?;
        Ok(None)
    }

    /// Goes into the next legal child, or closes the position if there is none.
    #[inline]
    fn descend(&mut self) -> Going<Option<Verdict>> {
        let frame = &mut self.frames[self.path.top()];
        while let Some((index, action)) = frame.order.next(&mut self.path, &mut self.credits)? {
            if !self.path.push(action)? {
                continue;
            }
            // After the first child, it is cheaper to ask only whether each is better.
            let mut window = frame.remaining();
            frame.current = index;
            frame.scouting = frame.best.has_move() && self.path.ply() < self.depth;
            if frame.scouting {
                window.beta = window.alpha.next();
            }
            return self.open(window.handed_down(self.path.turned()));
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
        if frame.scouting && beats_alpha && verdict.score < window.beta {
            frame.scouting = false;
            self.path.visit()?;
            return self.open(window.handed_down(turned));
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
            return Ok(None);
        }
        // The children that are cut off might have been better still.
        frame.best.at_most = false;
        frame.order.note_killer(step.action);
        self.credits.add(self.path.game, mover, step.action, self.depth - ply);
        Ok(Some(self.close()))
    }

    /// Stores and gives the verdict on a position that has a legal action.
    #[inline]
    fn close(&mut self) -> Verdict {
        let (frame, ply) = (&self.frames[self.path.top()], self.path.ply());
        let verdict = self.stakes.sharpen(frame.best, self.path.mover());
        let record = Record {
            verdict,
            is_lower: verdict.score > frame.window.alpha,
            is_upper: verdict.score < frame.window.beta,
            depth: self.depth - ply,
            best: frame.best_index,
        };
        if !self.path.is_restricted() {
            self.table.put(frame.key, ply, record);
        }
        verdict
    }

    /// The key of the position in hand for ordinary passes, and the key for this pass.
    #[inline]
    fn keys(&mut self) -> (Key, Key) {
        let (game, top, between_moves) =
            (self.path.game, self.path.top(), self.path.between_moves());
        let left = self.depth - self.path.ply();
        let (state, _) = self.path.here();
        let history = match self.root_history {
            None => 0,
            Some(history) if top == 0 => history,
            Some(_) if !between_moves => self.frames[top - 1].history,
            Some(_) => self.frames[top - 1].history.wrapping_add(history_term(game, state)),
        };
        self.frames[top].history = history;
        // Seeding the second hash makes it independent of the first, even where that is `hash_of`.
        let plain = Key { hash: game.hash(state), check: hash_of(&(history, state)) };
        let salt = if self.strict { hash_of(&[history, left.into()]) } else { 0 };
        (plain, Key { hash: plain.hash ^ salt, check: plain.check ^ salt })
    }

    /// The verdict of a stored record, if it puts the position in hand outside the window.
    #[inline]
    fn reuse(&mut self, hit: &Hit, window: Window) -> Option<Verdict> {
        let Record { verdict, is_lower, is_upper, depth, .. } = hit.record;
        // Seen from the side that the bound favours, every bound is a lower bound.
        let bound = if is_lower && verdict.score >= window.beta {
            verdict
        } else if is_upper && verdict.score <= window.alpha {
            verdict.backed_up(true)
        } else {
            return None;
        };
        let ply = self.path.ply();
        let deep_enough = depth >= self.depth - ply;
        if hit.certain {
            // A proof holds at any depth, but "no sooner loss" only as far as was searched.
            let lasting = bound.at_least
                && match bound.score.end_ply() {
                    Some(end) => bound.score.payoff() > 0 || end - ply <= depth,
                    None => bound.score == Score::estimate(0),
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
            window: Window::default(),
            key: Key::default(),
            history: 0,
            order: Order::new(),
            current: 0,
            scouting: false,
            best: Verdict::NO_MOVE,
            best_index: None,
            line: Vec::new(),
        });
    }
}

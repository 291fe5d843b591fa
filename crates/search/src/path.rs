//! The positions from the root to the one in hand. Every method walks the game through this.

use std::collections::HashSet;

use plyground_core::{
    Context, Fault, Faulted, Game, Line, Mark, Move, Payoff, Player, endless_move, limits,
    try_action,
};

use crate::halt::{Going, Halt, Halted};

/// A path of this many actions goes no further, so that long moves can't exhaust memory.
const MOST_ACTIONS: usize = 1 << 17;

/// More whole moves than this aren't listed, for the same reason.
const MOST_MOVES: usize = 1 << 17;
const NODES_PER_GLANCE: u64 = 256;

/// An action in a line of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step<A> {
    pub action: A,
    pub ends_move: bool,
}

struct Level<G: Game> {
    state: G::State,
    mover: Player,
    /// The action that led here; `None` at the root.
    action: Option<G::Action>,
    /// The history before this state.
    mark: Mark,
    /// Whole moves from the root.
    ply: u32,
    /// Actions so far in the move in hand.
    steps: usize,
}

impl<G: Game> Level<G> {
    #[inline]
    fn step(&self) -> Step<G::Action> {
        Step { action: self.action.expect("no step leads to the root"), ends_move: self.steps == 0 }
    }
}

/// A stack of positions on the heap, so any depth is safe. Levels are kept and reused.
///
/// It keeps the history, counts nodes, and enforces the limits on time, nodes and steps.
pub(crate) struct Path<'a, G: Game> {
    pub game: &'a G,
    pub halt: Halt<'a>,
    /// Positions visited between moves.
    pub nodes: u64,
    pub node_limit: u64,
    cx: Context,
    /// Always one more than `top` needs, as a place to try actions.
    levels: Vec<Level<G>>,
    top: usize,
    last_ply: u32,
    deepest: u32,
    spare: Vec<G::Action>,
    /// The moves allowed at the root, or none for all.
    only: &'a [Move<G::Action>],
}

impl<'a, G: Game> Path<'a, G> {
    pub fn new(line: &Line<'a, G>, node_limit: Option<u64>, halt: Halt<'a>) -> Self {
        let (game, cx) = (line.game(), line.context().clone());
        let level = || Level {
            state: line.state().clone(),
            mover: game.to_move(line.state()),
            action: None,
            mark: line.context().history().mark(),
            ply: 0,
            steps: 0,
        };
        Path {
            game,
            halt,
            nodes: 0,
            node_limit: node_limit.unwrap_or(u64::MAX),
            cx,
            levels: vec![level(), level()],
            top: 0,
            last_ply: limits::MOVES_PER_GAME.saturating_sub(line.moves().len()).max(1) as u32,
            deepest: 0,
            spare: Vec::new(),
            only: &[],
        }
    }

    /// Allows only these legal moves at the root, unless there are none.
    pub fn among(self, only: &'a [Move<G::Action>]) -> Self {
        Path { only, ..self }
    }

    /// Whether some candidates of the position in hand may be left out of its list.
    #[inline]
    pub fn is_restricted(&self) -> bool {
        !self.only.is_empty() && self.ply() == 0
    }

    /// Actions from the root.
    #[inline]
    pub fn top(&self) -> usize {
        self.top
    }

    /// Whole moves from the root.
    #[inline]
    pub fn ply(&self) -> u32 {
        self.levels[self.top].ply
    }

    /// The greatest ply so far.
    pub fn deepest(&self) -> u32 {
        self.deepest
    }

    /// The ply at which the game is stopped as unfinished.
    pub fn last_ply(&self) -> u32 {
        self.last_ply
    }

    /// Actions so far in the move in hand.
    #[inline]
    pub fn steps(&self) -> usize {
        self.levels[self.top].steps
    }

    #[inline]
    pub fn between_moves(&self) -> bool {
        self.steps() == 0
    }

    /// Whether a limit forbids looking further.
    #[inline]
    pub fn at_cap(&self) -> bool {
        self.between_moves() && (self.ply() >= self.last_ply || self.top >= MOST_ACTIONS)
    }

    #[inline]
    pub fn mover(&self) -> Player {
        self.levels[self.top].mover
    }

    /// Whether the last action handed the turn over. Not for the root.
    #[inline]
    pub fn turned(&self) -> bool {
        self.mover() != self.levels[self.top - 1].mover
    }

    /// The position in hand, and the context that goes with it.
    #[inline]
    pub fn here(&mut self) -> (&G::State, &mut Context) {
        (&self.levels[self.top].state, &mut self.cx)
    }

    /// Counts a visit to the position in hand.
    #[inline]
    pub fn visit(&mut self) -> Going<()> {
        if self.between_moves() {
            if self.nodes >= self.node_limit {
                return Err(Halted::Limit);
            }
            self.nodes += 1;
            if self.nodes.is_multiple_of(NODES_PER_GLANCE) {
                self.halt.glance();
            }
        }
        Ok(())
    }

    /// Plays a candidate and visits the new position, or gives `false` if it is illegal.
    #[inline]
    pub fn push(&mut self, action: G::Action) -> Going<bool> {
        let is_legal = self.enter(action)?;
        if is_legal {
            self.visit()?;
        }
        Ok(is_legal)
    }

    #[inline]
    fn enter(&mut self, action: G::Action) -> Going<bool> {
        if !self.attempt(action)? {
            return Ok(false);
        }
        let game = self.game;
        let [here, next] = &mut self.levels[self.top..self.top + 2] else { unreachable!() };
        (next.ply, next.steps) = match game.mid_move(&next.state) {
            true => (here.ply, here.steps + 1),
            false => (here.ply + 1, 0),
        };
        if next.steps == limits::STEPS_PER_MOVE {
            return Err(endless_move(game, &here.state, action, &mut self.cx).into());
        }
        self.deepest = self.deepest.max(next.ply);
        next.mover = game.to_move(&next.state);
        next.action = Some(action);
        next.mark = self.cx.enter(game, &next.state);
        self.top += 1;
        if self.levels.len() == self.top + 1 {
            let last = &self.levels[self.top];
            self.levels.push(Level { state: last.state.clone(), ..*last });
        }
        Ok(true)
    }

    /// [`Path::push`], for an action that has been legal here before.
    #[inline]
    pub fn replay(&mut self, action: G::Action) -> Going<()> {
        if self.push(action)? {
            return Ok(());
        }
        Err(self.cx.fail(Fault::refused_move()).into())
    }

    /// Takes back the last action, and gives it.
    #[inline]
    pub fn pop(&mut self) -> Step<G::Action> {
        let level = &self.levels[self.top];
        self.cx.leave(level.mark);
        self.top -= 1;
        level.step()
    }

    /// The action that led to the position in hand, unless that is the root.
    pub fn last_action(&self) -> Option<G::Action> {
        self.levels[self.top].action
    }

    /// Plays legal steps, and says whether the other player is then to move.
    pub fn follow(&mut self, steps: &[Step<G::Action>]) -> Going<bool> {
        let mover = self.mover();
        steps.iter().try_for_each(|step| self.replay(step.action))?;
        Ok(self.mover() != mover)
    }

    /// Takes back all but the first `top` actions.
    pub fn back_to(&mut self, top: usize) {
        if top < self.top {
            self.cx.leave(self.levels[top + 1].mark);
            self.top = top;
        }
    }

    /// Goes back to the root.
    pub fn rewind(&mut self) {
        self.cx.leave(self.levels[0].mark);
        self.top = 0;
    }

    /// The digest of the history that the actions after the first `top` have added.
    #[inline]
    pub fn history_after(&self, top: usize) -> u64 {
        if top < self.top { self.cx.history().digest(Some(self.levels[top + 1].mark)) } else { 0 }
    }

    /// The legal whole moves here in the game's own order, or none if there are too many.
    pub fn all_moves(&mut self) -> Going<Vec<Vec<Step<G::Action>>>> {
        self.first_moves(MOST_MOVES + 1)
            .map(|all| if all.len() > MOST_MOVES { Vec::new() } else { all })
    }

    /// The first `most` legal whole moves here. Listing them counts no nodes.
    pub fn first_moves(&mut self, most: usize) -> Going<Vec<Vec<Step<G::Action>>>> {
        let (base, mut moves, mut untried) = (self.top, Vec::new(), Vec::new());
        let mut arrived = true;
        while moves.len() < most {
            if std::mem::take(&mut arrived) {
                let mut candidates = Vec::new();
                self.list(&mut candidates)?;
                untried.push(candidates.into_iter());
            }
            let Some(level) = untried.len().checked_sub(1) else { break };
            self.back_to(base + level);
            match untried[level].next() {
                None => drop(untried.pop()),
                Some(action) if !self.enter(action)? => {}
                Some(_) if !self.between_moves() => arrived = true,
                Some(_) => {
                    moves.push(self.levels[base + 1..=self.top].iter().map(Level::step).collect())
                }
            }
        }
        self.back_to(base);
        Ok(moves)
    }

    /// Whether a candidate is legal here.
    #[inline]
    pub fn attempt(&mut self, action: G::Action) -> Going<bool> {
        self.halt.check()?;
        let [here, next] = &mut self.levels[self.top..self.top + 2] else { unreachable!() };
        Ok(try_action(self.game, &here.state, action, &mut next.state, &mut self.cx)?)
    }

    /// Replaces `out` with the candidates here.
    #[inline]
    pub fn list(&mut self, out: &mut Vec<G::Action>) -> Going<()> {
        self.halt.check()?;
        out.clear();
        self.game.actions(&self.levels[self.top].state, out, &mut self.cx)?;
        if self.is_restricted() {
            self.restrict(out);
        }
        Ok(())
    }

    #[cold]
    fn restrict(&self, candidates: &mut Vec<G::Action>) {
        let begun: Vec<_> = self.levels[..=self.top].iter().filter_map(|at| at.action).collect();
        let rests = self.only.iter().filter_map(|whole| whole.actions.strip_prefix(&begun[..]));
        let allowed: HashSet<_> = rests.filter_map(<[_]>::first).collect();
        candidates.retain(|action| allowed.contains(action));
    }

    /// [`Game::outcome`], for the player to move.
    #[inline]
    pub fn outcome(&mut self) -> Going<Option<Payoff>> {
        let Level { state, mover, .. } = &self.levels[self.top];
        Ok(self.game.outcome(state, &mut self.cx)?.map(|payoff| payoff * mover.sign()))
    }

    /// [`Game::stuck`], for the player to move.
    pub fn stuck(&mut self) -> Going<Payoff> {
        let Level { state, mover, .. } = &self.levels[self.top];
        Ok(self.game.stuck(state, &mut self.cx)? * mover.sign())
    }

    /// Whether there is a legal action here, where the outcome is `None`.
    #[inline]
    pub fn has_move(&mut self) -> Going<bool> {
        if !self.between_moves() {
            return Ok(true);
        }
        let state = &self.levels[self.top].state;
        if let Some(count) = self.game.count_moves(state, &mut self.cx) {
            return Ok(count > 0);
        }
        self.spare.clear();
        self.game.actions(state, &mut self.spare, &mut self.cx)?;
        for index in 0..self.spare.len() {
            if self.attempt(self.spare[index])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes back to the root after work that may have been cut short. A limit gives `None`; a
    /// fault comes out with the actions from the root in its trail.
    pub fn settle<T>(&mut self, result: Going<T>) -> Result<Option<T>, Fault> {
        let top = self.top;
        self.rewind();
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Halted::Limit) => Ok(None),
            Err(Halted::Fault(proof)) => {
                let trail: Vec<_> = self.levels[..=top].iter().filter_map(|at| at.action).collect();
                let proof = self.cx.blame_all(proof, self.game, &self.levels[0].state, &trail);
                Err(self.cx.take_fault(proof))
            }
        }
    }
}

/// [`Game::priority`], naming the action in the trail if it faults.
#[inline]
pub(crate) fn priority<G: Game>(
    game: &G,
    state: &G::State,
    action: G::Action,
    cx: &mut Context,
) -> Result<i32, Faulted> {
    game.priority(state, action, cx).map_err(|proof| cx.blame(proof, game, state, action, true))
}

/// [`Game::noisy`] for a candidate of the position in hand.
#[inline]
pub(crate) fn noisy<G: Game>(path: &mut Path<'_, G>, action: G::Action) -> Going<bool> {
    path.halt.check()?;
    let (game, (state, cx)) = (path.game, path.here());
    Ok(game.noisy(state, action, cx).map_err(|proof| cx.blame(proof, game, state, action, true))?)
}

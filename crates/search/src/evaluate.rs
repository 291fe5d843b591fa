//! Guessing the worth of a position where search stops.

use plyground_core::{Checked, Context, Game, try_action};

use crate::halt::Going;
use crate::material::Material;
use crate::opinion::Opinion;
use crate::path::Path;
use crate::score::{Score, Stakes, Verdict};

/// A judge of positions, for minimax and alpha-beta.
pub trait Evaluator<G: Game>: Send {
    /// How good a position is for the player to move; larger is better, and 0 is as good as a draw.
    /// The position is between moves, and has a legal move.
    fn evaluate(&mut self, game: &G, state: &G::State, cx: &mut Context) -> Checked<i32>;

    /// Called before each search that may evaluate. It should return soon after `go_on` gives
    /// `false`.
    fn prepare(&mut self, _game: &G, _go_on: &dyn Fn() -> bool) {}

    /// Whether it knows enough of the game for `auto` to trust it over random playouts.
    fn is_informed(&self) -> bool {
        true
    }

    /// An evaluator for another thread, which gives the same numbers. Without one, alpha-beta
    /// keeps to one thread.
    fn fork(&self) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }
}

/// The default evaluator: [`Game::estimate`] or, without one, mobility and material.
///
/// Material counts only in games where random play shows that it matters.
pub struct Hints<G: Game> {
    has_estimate: bool,
    /// Outranks all the rest. It is here because another type of evaluator would be another copy of
    /// each search.
    opinion: Option<Opinion<G>>,
    material: Material,
    actions: Vec<G::Action>,
    played: Vec<G::Action>,
    here: G::State,
    next: G::State,
}

/// How many candidates mobility may play in looking for the opponent's turn.
const MOST_TRIES: usize = 16;

impl<G: Game> Hints<G> {
    /// An evaluator for this game.
    pub fn new(game: &G) -> Self {
        let start = game.start();
        Hints {
            has_estimate: game.estimate(&start, &mut Context::starting_at(game, &start))
                != Ok(None),
            opinion: None,
            material: Material::default(),
            actions: Vec::new(),
            played: Vec::new(),
            here: start.clone(),
            next: start,
        }
    }

    /// An evaluator that only asks `opinion`.
    #[doc(hidden)]
    pub fn asking(game: &G, opinion: Opinion<G>) -> Self {
        Hints { has_estimate: true, opinion: Some(opinion), ..Hints::new(game) }
    }

    /// What the cheapest piece that moves adds to an estimate, once [`Evaluator::prepare`] has
    /// found that material matters.
    #[doc(hidden)]
    pub fn cheapest_piece(&self) -> Option<i32> {
        self.material.least_worth()
    }

    /// The mover's candidates less the opponent's. No game has a way to skip a turn, so the
    /// opponent's are counted after the first legal move.
    fn mobility(&mut self, game: &G, state: &G::State, cx: &mut Context) -> Checked<i32> {
        let Hints { actions, played, here, next, .. } = self;
        here.clone_from(state);
        actions.clear();
        game.actions(here, actions, cx)?;
        let (mine, mut index) = (actions.len() as i32, 0);
        for _ in 0..MOST_TRIES {
            let Some(&action) = actions.get(index) else { break };
            index += 1;
            if !try_action(game, here, action, next, cx)? {
                continue;
            }
            played.push(action);
            std::mem::swap(here, next);
            cx.enter(game, here);
            if game.outcome(here, cx)?.is_some() {
                break;
            }
            actions.clear();
            game.actions(here, actions, cx)?;
            if game.to_move(here) != game.to_move(state) {
                return Ok(mine - actions.len() as i32);
            }
            index = 0;
        }
        Ok(0)
    }
}

impl<G: Game> Evaluator<G> for Hints<G> {
    #[inline]
    fn evaluate(&mut self, game: &G, state: &G::State, cx: &mut Context) -> Checked<i32> {
        if let Some(opinion) = &mut self.opinion {
            return opinion.estimate(state, cx);
        } else if self.has_estimate {
            return Ok(game.estimate(state, cx)?.unwrap_or(0));
        }
        let mark = cx.history().mark();
        self.played.clear();
        let mobility = self.mobility(game, state, cx);
        cx.leave(mark);
        let mobility = mobility.map_err(|proof| cx.blame_all(proof, game, state, &self.played))?;
        Ok(mobility.saturating_add(self.material.lead(game, state)))
    }

    fn prepare(&mut self, game: &G, go_on: &dyn Fn() -> bool) {
        if !self.has_estimate {
            self.material.learn(game, go_on);
        }
    }

    fn is_informed(&self) -> bool {
        self.has_estimate || self.material.matters()
    }

    fn fork(&self) -> Option<Self> {
        let (material, here, next) = (self.material.clone(), self.here.clone(), self.next.clone());
        let (actions, played) = (Vec::new(), Vec::new());
        let (has_estimate, opinion) = (self.has_estimate, None);
        let fork = Hints { has_estimate, opinion, material, actions, played, here, next };
        self.opinion.is_none().then_some(fork)
    }
}

/// Finds all positions equal, which is the fastest way to look for a proof.
pub(crate) struct Level;

impl<G: Game> Evaluator<G> for Level {
    #[inline]
    fn evaluate(&mut self, _: &G, _: &G::State, _: &mut Context) -> Checked<i32> {
        Ok(0)
    }

    fn is_informed(&self) -> bool {
        false
    }

    fn fork(&self) -> Option<Level> {
        Some(Level)
    }
}

/// The verdict on the position in hand if search stops there: the game is over, or no depth is left.
#[inline]
pub(crate) fn leaf<G: Game>(
    path: &mut Path<'_, G>,
    depth: u32,
    stakes: Stakes,
    evaluator: &mut impl Evaluator<G>,
) -> Going<Option<Verdict>> {
    if let Some(payoff) = path.outcome()? {
        return Ok(Some(stakes.ending(payoff, path.ply())));
    }
    if path.ply() < depth && !path.at_cap() {
        return Ok(None);
    }
    if !path.has_move()? {
        return Ok(Some(stakes.ending(path.stuck()?, path.ply())));
    }
    guess(path, evaluator).map(Some)
}

/// The estimate of the position in hand, which is between moves and has a legal one.
#[inline]
pub(crate) fn guess<G: Game>(
    path: &mut Path<'_, G>,
    evaluator: &mut impl Evaluator<G>,
) -> Going<Verdict> {
    let (game, (state, cx)) = (path.game, path.here());
    Ok(Verdict::guess(Score::estimate(evaluator.evaluate(game, state, cx)?.into())))
}

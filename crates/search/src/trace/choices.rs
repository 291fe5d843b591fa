//! The whole moves of a position, one at a time, so that a cut-off doesn't pay for the rest.

use plyground_core::{Checked, Context, Fault, Game, Played, endless_move, limits};

/// A whole legal move.
pub(super) struct Choice<G: Game> {
    /// Its place in the game's own order.
    pub index: usize,
    pub actions: Vec<G::Action>,
    pub after: G::State,
}

pub(super) struct Choices<G: Game> {
    from: G::State,
    /// For each step of the move in hand: its state, and its untried candidates, last first.
    levels: Vec<(G::State, Vec<G::Action>)>,
    begun: Vec<G::Action>,
    found: usize,
    /// Moves that were found ahead of time, last first.
    sorted: Vec<Choice<G>>,
}

impl<G: Game> Choices<G> {
    /// For a position whose [`Game::outcome`] is `None`.
    pub fn new(game: &G, from: G::State, cx: &mut Context) -> Checked<Self> {
        let levels = vec![level(game, from.clone(), cx)?];
        Ok(Choices { from, levels, begun: Vec::new(), found: 0, sorted: Vec::new() })
    }

    /// Makes the moves come in the rising order of `key`, which is given their index.
    pub fn sort_by<K: Ord>(
        &mut self,
        game: &G,
        cx: &mut Context,
        key: impl Fn(usize) -> K,
    ) -> Checked<()> {
        let mut all = Vec::new();
        while let Some(choice) = self.next(game, cx)? {
            if all.len() == limits::ACTIONS_PER_POSITION {
                return Err(cx.fail(Fault::too_many_actions()));
            }
            all.push(choice);
        }
        all.sort_by_key(|choice| key(choice.index));
        all.reverse();
        self.sorted = all;
        Ok(())
    }

    pub fn next(&mut self, game: &G, cx: &mut Context) -> Checked<Option<Choice<G>>> {
        if let Some(choice) = self.sorted.pop() {
            return Ok(Some(choice));
        }
        self.find(game, cx).map_err(|proof| cx.blame_all(proof, game, &self.from, &self.begun))
    }

    fn find(&mut self, game: &G, cx: &mut Context) -> Checked<Option<Choice<G>>> {
        while let Some(steps) = self.levels.len().checked_sub(1) {
            let (here, untried) = &mut self.levels[steps];
            let Some(action) = untried.pop() else {
                self.levels.pop();
                continue;
            };
            self.begun.truncate(steps);
            self.begun.push(action);
            let mut after = here.clone();
            if game.play(here, action, &mut after, cx)? == Played::Illegal {
                continue;
            }
            if !game.mid_move(&after) {
                self.found += 1;
                let (index, actions) = (self.found - 1, self.begun.clone());
                return Ok(Some(Choice { index, actions, after }));
            }
            if self.begun.len() == limits::STEPS_PER_MOVE {
                return Err(endless_move(game, here, action, cx));
            }
            self.levels.push(level(game, after, cx)?);
        }
        Ok(None)
    }

    /// The text of one of these moves, and its label.
    pub fn names(
        &self,
        game: &G,
        choice: &Choice<G>,
        cx: &mut Context,
    ) -> Checked<(String, String)> {
        let (mut here, mut next) = (self.from.clone(), self.from.clone());
        let (mut text, mut label) = (String::new(), String::new());
        for &action in &choice.actions {
            let step = game.action_text(&here, action, cx)?;
            label += game.action_label(&here, action).unwrap_or(&step);
            text += &step;
            let _legal = game.play(&here, action, &mut next, cx)?;
            std::mem::swap(&mut here, &mut next);
        }
        Ok((text, label))
    }
}

fn level<G: Game>(
    game: &G,
    state: G::State,
    cx: &mut Context,
) -> Checked<(G::State, Vec<G::Action>)> {
    let mut candidates = Vec::new();
    game.actions(&state, &mut candidates, cx)?;
    candidates.reverse();
    Ok((state, candidates))
}

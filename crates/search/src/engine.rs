//! The front door: one player of one game.

use std::sync::atomic::AtomicBool;

use plyground_core::{Fault, Game, Line, Rng};

use crate::{Analysis, Method, Settings, Value};

/// A player of one game. It keeps its tables from one search to the next.
pub struct Engine<'g, G: Game> {
    game: &'g G,
    settings: Settings,
    rng: Rng,
}

impl<'g, G: Game> Engine<'g, G> {
    /// An engine for this game. It allocates nothing until it searches.
    pub fn new(game: &'g G, settings: Settings) -> Self {
        Engine { game, rng: Rng::new(settings.seed), settings }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Searches the last position of `line`, until a limit is reached or `stop` is set.
    ///
    /// `progress` is called on this thread as the result improves.
    pub fn search(
        &mut self,
        line: &Line<'_, G>,
        _stop: &AtomicBool,
        _progress: impl FnMut(&Analysis<G::Action>),
    ) -> Result<Analysis<G::Action>, Fault> {
        let moves = line.clone().legal_moves()?;
        let best = moves.get(self.rng.below(moves.len() as u64) as usize).cloned();
        Ok(Analysis {
            line: best.iter().map(|best| best.text.clone()).collect(),
            best,
            value: Value::Estimate(0),
            proven: false,
            bounds: self.game.payoff_bounds(),
            distance: None,
            method: Method::Random,
            depth: 0,
            nodes: 1,
            playouts: 0,
            seconds: 0.0,
        })
    }
}

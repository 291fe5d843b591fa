//! Every method, through the public API.

mod cases;
mod depth;
mod games;
mod graph;
mod limits;
mod playouts;
mod solver;
mod threads;
mod trace;
mod traps;
mod twins;

use std::sync::atomic::AtomicBool;

use plyground_core::{Fault, Game, Line};
use plyground_search::{Analysis, Engine, Limits, Method, Settings};

const SEARCHES: [Method; 4] = [Method::Auto, Method::Minimax, Method::AlphaBeta, Method::Mcts];

/// Repeatable settings. The node limit is there to keep the clock out of it.
fn settings(method: Method, change: impl FnOnce(&mut Limits)) -> Settings {
    let mut settings = Settings::new(method);
    settings.threads = Some(1);
    settings.limits.nodes = Some(20_000_000);
    change(&mut settings.limits);
    settings
}

fn ask<G: Game>(
    engine: &mut Engine<'_, G>,
    line: &Line<'_, G>,
) -> Result<Analysis<G::Action>, Fault> {
    engine.analyze(line, &AtomicBool::new(false), |_| {})
}

/// Searches with a new engine, and checks that the line can be played and starts with the best move.
fn analyze<G: Game>(line: &Line<'_, G>, settings: Settings) -> Analysis<G::Action> {
    let analysis = ask(&mut Engine::new(line.game(), settings), line).unwrap();
    assert_eq!(analysis.best.as_ref().map(|best| &best.text), analysis.line.first());
    let mut line = line.clone();
    assert_eq!(analysis.best.is_none(), line.payoff().unwrap().is_some());
    analysis.line.iter().for_each(|text| line.play_text(text).unwrap());
    analysis
}

fn after<'g, G: Game>(game: &'g G, moves: &str) -> Line<'g, G> {
    let mut line = Line::new(game);
    moves.split_whitespace().for_each(|text| line.play_text(text).unwrap());
    line
}

//! The computer as a player and as an adviser.

use std::time::Duration;

use plyground::{
    Analysis, Engine, Evaluation, Fault, Game, Line, Method, Player, RankedMove, Settings,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::place::{Asking, Question};
use super::{Answer, choices, position};
use crate::cli::report::shares_a_sum;
use crate::cli::review::Scale;
use crate::cli::worth::Worth;

const MEMORY: usize = 128 << 20;
const LONGEST: Duration = Duration::from_secs(60);
const MOST_RANKED: usize = 32;
const LONGEST_LINE: usize = 8;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    Random,
    Beginner,
    Casual,
    Strong,
    Master,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Think {
    level: Level,
}

fn settings(method: Method, time: Duration, asking: &Asking<'_>) -> Settings {
    let mut settings = Settings::new(method);
    (settings.limits.time, settings.memory) = (Some(time), MEMORY);
    settings.seed = asking.studio.seed();
    settings
}

impl Question for Think {
    fn answer<G: Game>(self, line: Line<'_, G>, asking: &Asking<'_>) -> Answer {
        let (method, seconds, playouts, nodes) = match self.level {
            Level::Random => (Method::Random, 1, None, None),
            Level::Beginner => (Method::MonteCarlo, 1, Some(100), None),
            Level::Casual => (Method::Auto, 1, None, Some(3000)),
            Level::Strong => (Method::Auto, 1, None, None),
            Level::Master => (Method::Auto, 5, None, None),
        };
        let mut settings = settings(method, Duration::from_secs(seconds), asking);
        // Under `--seed`, each move still needs random numbers of its own.
        settings.seed = settings.seed.wrapping_add(line.moves().len() as u64);
        (settings.limits.playouts, settings.limits.nodes) = (playouts, nodes);
        let found = Engine::new(line.game(), settings).analyze(&line, asking.job.stop(), |_| {})?;
        Ok(json!({ "move": found.best.map(|best| best.text) }))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Analyse {
    milliseconds: u64,
    /// How many of the best moves to give.
    rank: usize,
}

impl Question for Analyse {
    fn answer<G: Game>(self, line: Line<'_, G>, asking: &Asking<'_>) -> Answer {
        let time = Duration::from_millis(self.milliseconds).min(LONGEST);
        let (game, mut settings) = (line.game(), settings(Method::Auto, time, asking));
        settings.top = self.rank.min(MOST_RANKED);
        let scale = asking.loaded.scale.get_or_init(|| Scale::of(game));
        let mut writer = Writer { line: line.onward(), scale, paths: Vec::new() };
        let found = Engine::new(game, settings).analyze(&line, asking.job.stop(), |so_far| {
            writer.json(so_far).into_iter().for_each(|json| asking.job.report(json));
        })?;
        Ok(writer.json(&found)?)
    }
}

struct Writer<'a, G: Game> {
    line: Line<'a, G>,
    scale: &'a Scale,
    /// The cells of each move met so far, by its text.
    paths: Vec<(String, Vec<usize>)>,
}

impl<G: Game> Writer<'_, G> {
    fn json(&mut self, analysis: &Analysis<G::Action>) -> Result<Json, Fault> {
        let (game, chances) = (self.line.game(), self.scale.chances(analysis, 0.0));
        let moves = analysis.moves.iter().map(|ranked| self.ranked(ranked));
        let moves = moves.collect::<Result<Json, _>>()?;
        Ok(json!({
            "value": Worth::of(analysis).text(game),
            "chances": if self.line.to_move() == Player::First { chances } else { 1.0 - chances },
            "depth": analysis.depth,
            "nodes": analysis.nodes,
            "playouts": analysis.playouts,
            "moves": moves,
        }))
    }

    fn ranked(&mut self, ranked: &RankedMove<G::Action>) -> Result<Json, Fault> {
        let (game, &RankedMove { ref play, value, proven, distance, .. }) =
            (self.line.game(), ranked);
        if self.paths.iter().all(|(text, _)| *text != play.text) {
            let cells = self.line.ask(|game, at, cx| choices::path(game, at, &play.actions, cx))?;
            self.paths.push((play.text.clone(), position::indexes(&game.info(), &cells)));
        }
        Ok(json!({
            "text": play.text,
            "cells": self.paths.iter().find(|(text, _)| *text == play.text).map(|it| &it.1),
            "value": Worth { value, proven, distance }.text(game),
            "brief": brief(game, value),
            "line": ranked.line.iter().take(LONGEST_LINE).collect::<Vec<_>>(),
        }))
    }
}

/// A value that fits on a cell.
fn brief<G: Game>(game: &G, value: Evaluation) -> String {
    match value {
        Evaluation::Payoff(payoff) if shares_a_sum(game) => game.payoff_text(payoff),
        Evaluation::Payoff(payoff) => {
            ["loss", "draw", "win"][(payoff.signum() + 1) as usize].into()
        }
        Evaluation::WinRate(rate) => format!("{:.0}%", 100.0 * rate),
        Evaluation::MeanPayoff(mean) => format!("{mean:+.1}"),
        other => format!("{:+}", other.number(game)),
    }
}

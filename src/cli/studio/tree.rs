//! A trace of alpha-beta, to step through.

use plyground::{
    AnyGame, Bound, Event, Game, Hints, Line, Pruning, Trace, TraceError, TraceNode, TraceSettings,
    TraceStep, Worth,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Answer;
use super::place::{Asking, Question};
use crate::cli::report::{Failure, grouped};
use crate::cli::tree::{Order, glance_depth};

/// The most nodes that are drawn, and that minimax may visit to be compared.
const DRAWN: usize = 2000;
const COUNTED: usize = 30_000;
/// The most nodes of a tree that is made deeper unasked.
const READABLE: usize = 200;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Cuts {
    Ties,
    Strict,
    Off,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Explain {
    depth: Option<u32>,
    pruning: Cuts,
    order: Order,
}

impl Question for Explain {
    fn answer<G: Game>(self, mut line: Line<'_, G>, asking: &Asking<'_>) -> Answer {
        line.check_texts()?;
        let (mut hints, stop) = (Hints::new(line.game()), asking.job.stop());
        let mut settings = TraceSettings::default();
        let numbers = matches!(asking.loaded.game, AnyGame::Tree(_));
        (settings.pruning, settings.depth) = (Pruning::Off, self.depth);
        if self.depth.is_none() && !numbers {
            let glance = glance_depth(&line, &mut hints, stop).map_err(refusal)?;
            // Skipped moves are drawn too, so the whole tree counts. Depth 1 has no cut-offs.
            let fits = |&depth: &u32| {
                let mut trial = settings;
                trial.depth = Some(depth);
                trial.most_nodes = if depth == 2 { DRAWN } else { READABLE };
                Trace::with_evaluator(&line, trial, &mut hints, stop).is_ok()
            };
            settings.depth = (2..=glance.max(2)).rev().find(fits).or(Some(glance.min(2)));
        }
        settings.most_nodes = COUNTED;
        let minimax = match Trace::with_evaluator(&line, settings, &mut hints, stop) {
            Err(TraceError::TooLarge(_)) => None,
            other => Some(other.map_err(refusal)?),
        };
        let fits = minimax.as_ref().is_some_and(|whole| whole.visited <= DRAWN);
        settings.pruning = [Pruning::OnTies, Pruning::Strict, Pruning::Off][self.pruning as usize];
        (settings.order, settings.most_nodes) = (self.order.into(), DRAWN);
        settings.unfold = if fits { DRAWN } else { 0 };
        let trace = &Trace::with_evaluator(&line, settings, &mut hints, stop).map_err(refusal)?;

        let whole = minimax.as_ref().filter(|_| fits);
        let twins = whole.map_or(Vec::new(), |whole| twins(trace, whole));
        let node = |(index, node)| node_json(trace, node, whole.zip(twins.get(index).copied()));
        Ok(json!({
            "players": trace.info.players,
            "numbers": numbers,
            "depth": settings.depth,
            "summary": trace.summary(),
            "visited": trace.visited,
            "leaves": trace.leaves,
            "cutoffs": trace.cutoffs.len(),
            "minimax": minimax.as_ref().map(|whole| whole.visited),
            "whole": fits,
            "nodes": trace.nodes.iter().enumerate().map(node).collect::<Json>(),
            "steps": trace.steps.iter().map(|step| step_json(trace, step)).collect::<Json>(),
        }))
    }
}

fn refusal(error: TraceError) -> Failure {
    match error {
        TraceError::TooLarge(most) => Failure::new(format!(
            "the search visits more than {} nodes, too many to draw; choose a smaller depth",
            grouped(most as u64)
        )),
        TraceError::Fault(fault) => fault.into(),
        other => Failure::new(other),
    }
}

/// For each node of a trace, the same node in minimax's, which has the values of skipped leaves.
fn twins(trace: &Trace, whole: &Trace) -> Vec<usize> {
    let mut twins = vec![0];
    for node in &trace.nodes[1..] {
        let siblings = &whole.nodes[twins[node.parent.unwrap_or(0)]].children;
        let twin = siblings.iter().find(|&&twin| whole.nodes[twin].text == node.text);
        twins.push(twin.copied().unwrap_or(0));
    }
    twins
}

fn text(trace: &Trace, worth: Option<Worth>) -> Option<String> {
    worth.map(|worth| trace.value_text(worth))
}

fn node_json(trace: &Trace, node: &TraceNode, twin: Option<(&Trace, usize)>) -> Json {
    let (leaf, value) = match twin.map(|(whole, twin)| (whole, &whole.nodes[twin])) {
        Some((whole, twin)) if node.pruned && twin.leaf => (true, text(whole, twin.value)),
        _ => (node.leaf, text(trace, node.value)),
    };
    json!({
        "parent": node.parent,
        "text": node.text,
        "label": node.label,
        "name": node.name.as_ref().filter(|&name| *name != node.label),
        "mover": node.mover.index(),
        "pruned": node.pruned,
        "leaf": leaf,
        "value": value,
        "bound": match node.bound {
            Bound::Exact => "",
            Bound::AtLeast => "≥",
            Bound::AtMost => "≤",
        },
        "best": node.best,
    })
}

fn step_json(trace: &Trace, step: &TraceStep) -> Json {
    json!({
        "event": match step.event {
            Event::Cut(_) => "cut",
            Event::Leaf | Event::Leave => "settle",
            _ => "work",
        },
        "node": step.node,
        "window": trace.window_texts(step.window),
        "value": text(trace, step.value),
        "sentence": trace.sentence(step),
    })
}

//! Requests about a position, which they give as the moves that led to it.

use plyground::{Checked, Context, Game, Line, MoveError, WithGame, read_position};
use plyground_core::legal_actions;
use plyground_formats::record::{Mistyped, play_typed};
use plyground_studio::Job;
use serde::Deserialize;

use super::games::{Loaded, Rules};
use super::{Answer, Studio};
use crate::cli::report::Failure;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request<Q> {
    rules: Rules,
    /// The text of the first position, unless it is the game's own.
    start: Option<String>,
    moves: Vec<String>,
    question: Q,
}

/// What a question has to hand.
pub struct Asking<'a> {
    pub studio: &'a Studio,
    pub loaded: &'a Loaded,
    pub job: &'a Job,
}

pub trait Question {
    /// Whether a move that can't be played only ends the line, as it may after an edit of the rules.
    const LENIENT: bool = false;

    fn answer<G: Game>(self, line: Line<'_, G>, asking: &Asking<'_>) -> Answer;
}

pub fn ask<Q: Question>(studio: &Studio, request: Request<Q>, job: &Job) -> Answer {
    let loaded = &studio.games.load(&request.rules)?;
    let answer = loaded.game.visit(Visit(request, &Asking { studio, loaded, job }));
    loaded.game.broken().map_or(answer, |fault| Err(fault.clone().into()))
}

struct Visit<'a, Q>(Request<Q>, &'a Asking<'a>);

impl<Q: Question> WithGame for Visit<'_, Q> {
    type Output = Answer;

    fn with<G: Game>(self, game: &G) -> Answer {
        let Visit(Request { start, moves, question, .. }, asking) = self;
        let mut line = match read_position(game, start.as_deref().unwrap_or("")) {
            Ok(position) => Line::starting_at(game, position.state),
            Err(_) if Q::LENIENT => Line::new(game),
            Err(error) => return Err(Failure::new(format!("in the first position: {error}"))),
        };
        for text in &moves {
            match play(&mut line, text) {
                Ok(()) => {}
                Err(_) if Q::LENIENT => break,
                Err(Mistyped::Other(MoveError::Fault(fault))) => return Err(fault.into()),
                Err(_) => return Err(Failure::new(format!("`{text}` is no legal move"))),
            }
        }
        question.answer(line, asking)
    }
}

/// Like [`play_typed`], but it lists all moves only if the text isn't exactly that of one.
fn play<G: Game>(line: &mut Line<'_, G>, text: &str) -> Result<(), Mistyped> {
    if line.at_move_limit() {
        return Err(MoveError::Over.into());
    }
    match line.ask(|game, state, cx| spelt(game, state, text, cx)).map_err(MoveError::Fault)? {
        Some(actions) => Ok(line.play(&actions)?),
        None => play_typed(line, text),
    }
}

/// The steps of the move with this text, found by following only those that fit it.
fn spelt<G: Game>(
    game: &G,
    state: &G::State,
    text: &str,
    cx: &mut Context,
) -> Checked<Option<Vec<G::Action>>> {
    const MOST_TRIES: usize = 10_000;
    let mut begun = vec![(state.clone(), Vec::new(), text)];
    for _ in 0..if game.outcome(state, cx)?.is_some() { 0 } else { MOST_TRIES } {
        let Some((state, steps, rest)) = begun.pop() else { break };
        for action in legal_actions(game, &state, cx)? {
            let Some(rest) = rest.strip_prefix(&game.action_text(&state, action, cx)?) else {
                continue;
            };
            let (mut next, steps) = (state.clone(), [&steps[..], &[action]].concat());
            let _legal = game.play(&state, action, &mut next, cx)?;
            if game.mid_move(&next) {
                begun.push((next, steps, rest));
            } else if rest.is_empty() {
                return Ok(Some(steps));
            }
        }
    }
    Ok(None)
}

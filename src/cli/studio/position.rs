//! A position to look at and to move in.

use plyground::{Cell, Fault, Game, Info, Line, Picture};
use plyground_draw::Scene;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::choices::{self, Choice};
use super::place::{Asking, Question};
use super::{Answer, scene};
use crate::cli::report::{Failure, result_text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Show {
    /// How many of the moves lie behind the position.
    at: usize,
    /// The choices made so far in the next move, each by its index.
    steps: Vec<usize>,
    turned: bool,
}

pub fn indexes(info: &Info, cells: &[Cell]) -> Vec<usize> {
    cells.iter().filter_map(|cell| info.board.as_ref()?.cells.binary_search(cell).ok()).collect()
}

impl Question for Show {
    const LENIENT: bool = true;

    fn answer<G: Game>(self, mut line: Line<'_, G>, _: &Asking<'_>) -> Answer {
        let (game, info) = (line.game(), line.game().info());
        let played = line.moves().iter().zip(line.states());
        let played: Json = played
            .map(|(it, from)| json!({ "text": it.text, "mover": game.to_move(from).index() }))
            .collect();
        while line.moves().len() > self.at {
            line.undo();
        }
        let mut json = json!({
            "played": played,
            "at": line.moves().len(),
            "mover": line.to_move().index(),
            "last": indexes(&info, &last_path(&mut line).unwrap_or_default()),
            "result": null,
            "choices": [],
            "cut": false,
            "steps": [],
            "begun": "",
            "held": null,
            "fault": null,
        });
        // The board is worth seeing even where the rules fail.
        let mut picture = Picture::new(&line);
        if let Err(fault) = self.add_choices(&mut line, &info, &mut picture, &mut json) {
            json["fault"] = Failure::from(fault).problems.pop().into();
        }
        json["picture"] = scene::picture_json(&picture, &info, self.turned);
        Ok(json)
    }
}

fn last_path<G: Game>(line: &mut Line<'_, G>) -> Option<Vec<Cell>> {
    let last = line.undo()?;
    let path = line.ask(|game, state, cx| choices::path(game, state, &last.actions, cx));
    line.play(&last.actions).ok().and(path.ok())
}

impl Show {
    fn add_choices<G: Game>(
        &self,
        line: &mut Line<'_, G>,
        info: &Info,
        picture: &mut Picture,
        json: &mut Json,
    ) -> Result<(), Fault> {
        let game = line.game();
        if let Some(payoff) = line.payoff()? {
            json["result"] = result_text(game, payoff).into();
            return Ok(());
        } else if line.at_move_limit() {
            json["result"] = "The game is unfinished: it has reached the limit of moves.".into();
            return Ok(());
        }
        line.check_texts()?;
        let mut choices = line.ask(choices::of)?;
        let (mut steps, mut begun, mut cells) = (Vec::new(), String::new(), Vec::new());
        for &step in &self.steps {
            let Some(choice) = choices.list.get(step).filter(|it| game.mid_move(&it.next)) else {
                break;
            };
            steps.push(step);
            begun += &choice.text;
            cells.extend(&choice.cells);
            *picture =
                picture.clone().midway(game.view(&choice.next), cells.iter().copied().collect());
            choices = line.ask(|game, _, cx| choices::of(game, &choice.next, cx))?;
        }
        let choice = |choice: &Choice<G>| {
            json!({
                "text": choice.text,
                "label": choice.label,
                "cells": indexes(info, &choice.cells),
                "figure": choice.piece.map(Scene::figure_of),
                "ends": !game.mid_move(&choice.next),
            })
        };
        json["choices"] = choices.list.iter().map(choice).collect();
        json["held"] = indexes(info, choices.held.as_slice()).pop().into();
        (json["cut"], json["steps"], json["begun"]) =
            (choices.cut.into(), steps.into(), begun.into());
        Ok(())
    }
}

//! What the block editor asks about rules.

use plyground::{Game, Line, LoadError};
use plyground_blocks::{Error, Program, Spotlight, constants, examples, forms, groups};
use serde::Deserialize;
use serde_json::json;

use super::Answer;
use super::editor::Text;
use super::place::{Asking, Question};
use crate::cli::report::Failure;

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::Syntax(problems) => LoadError::Problems(problems).into(),
            other => Failure::new(other),
        }
    }
}

pub fn table() -> Answer {
    Ok(
        json!({ "forms": forms(), "constants": constants(), "groups": groups(), "examples": examples() }),
    )
}

pub fn read(Text { text }: &Text) -> Answer {
    Ok(json!(plyground_blocks::read(text)?))
}

pub fn write(program: &Program) -> Answer {
    Ok(json!(plyground_blocks::write(program)?))
}

/// The cells of a block: one that needs no locals, or the one at some bytes of the rules.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Light {
    Blocks(Program),
    Span([u32; 2]),
}

impl Question for Light {
    fn answer<G: Game>(self, line: Line<'_, G>, asking: &Asking<'_>) -> Answer {
        let file = asking.loaded.file().ok_or(Failure::new("this game has no rule text"))?;
        let spotlight = match self {
            Light::Blocks(program) => Spotlight::Text(plyground_blocks::write_value(&program)?),
            Light::Span(span) => Spotlight::Span(span),
        };
        let options = asking.loaded.game.option_values();
        let view = line.game().view(line.state());
        Ok(match plyground_blocks::light(file.text(), &options, &view, &spotlight) {
            Ok(cases) => json!({ "cases": cases, "why": null }),
            Err(why) => json!({ "cases": [], "why": why }),
        })
    }
}

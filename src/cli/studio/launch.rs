//! GAME of the command line, which alone may be a path or a plug-in.

use std::path::Path;

use plyground::{AnyGame, RecordFormat};
use serde_json::json;

use super::games::{Loaded, Options, Rules};
use super::{Answer, Studio, records};
use crate::cli::game_name::GameName;
use crate::cli::report::Failure;
use crate::cli::source::{Source, file_hash};

/// What the page should open.
pub fn open(game: &str, studio: &mut Studio) -> Answer {
    let mut json = json!({ "key": game, "saved": null, "record": null, "view": "play" });
    if RecordFormat::of_path(game).is_some() {
        let bytes = std::fs::read(game);
        let bytes = bytes.map_err(|error| Failure::new(format!("can't read {game}: {error}")))?;
        json["record"] = records::read(studio, game, &bytes, 1, None)?;
        json["rules"] = json["record"]["rules"].clone();
        return Ok(json);
    }
    let GameName { short: name, path, options } = GameName::new(game)?;
    let options = Options::from_iter(options);
    let is_rule_file = name.to_lowercase().ends_with(".game");
    let rules = match (Source::named(game, studio.games.backend), path) {
        // The editor is the place to mend its mistakes.
        (_, Some(path)) if is_rule_file && Path::new(&path).is_file() => {
            let saved = studio.work.admit(Path::new(&path))?;
            (json["key"], json["saved"]) = (format!("{}:{game}", saved.id).into(), json!(saved));
            Rules::Text { name, text: saved.text, options }
        }
        (source, path) => match (source?, path) {
            (Source { game: AnyGame::Rules(_), .. }, None) => Rules::Bundled { name, options },
            (Source { game: AnyGame::Rules(compiled), .. }, Some(_)) => {
                Rules::Text { name, text: compiled.file.text().into(), options }
            }
            (Source { game, mut rules, file, .. }, _) => {
                if matches!(game, AnyGame::Tree(_)) {
                    json["view"] = "tree".into();
                }
                rules.hash = file.as_deref().and_then(file_hash);
                studio.games.launched = Some(Loaded::new(game, rules));
                Rules::Launched
            }
        },
    };
    json["rules"] = json!(rules);
    Ok(json)
}

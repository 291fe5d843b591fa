//! Opening and saving records.

use plyground::{
    Game, Line, RecordError, RecordFormat, RecordInfo, Records, RuleFile, StoredGame, TreeGame,
    WithGame, general_position_text, write_record,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::editor::Upload;
use super::games::{Options, Rules};
use super::place::{Asking, Question};
use super::{Answer, Studio};
use crate::cli::report::{Failure, counted};
use crate::cli::save::today;
use crate::cli::source::{DRAW_RULES, same_lines};

pub const ENDINGS: [&str; 5] = ["record", "pgn", "sgf", "pdn", "oth"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Write {
    /// One of [`ENDINGS`].
    format: String,
    players: [String; 2],
}

impl Question for Write {
    fn answer<G: Game>(self, line: Line<'_, G>, asking: &Asking<'_>) -> Answer {
        let format = RecordFormat::of_path(format!("a.{}", self.format));
        let format = format.ok_or_else(|| Failure::new("there is no such format"))?;
        let mut info = RecordInfo::default();
        (info.rules, info.players) = (asking.loaded.recorded.clone(), self.players);
        info.tags.push(today());
        Ok(json!({ "text": write_record(format, &line, &info).map_err(Failure::new)? }))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Open {
    file: Upload,
    /// The game of a collection, counted from 1.
    number: usize,
    /// The game that is open, which serves a record that names no rules of its own.
    rules: Option<Rules>,
}

pub fn open(studio: &Studio, Open { file, number, rules }: &Open) -> Answer {
    read(studio, &file.name, &file.bytes()?, *number, rules.as_ref())
}

pub fn read(
    studio: &Studio,
    name: &str,
    bytes: &[u8],
    number: usize,
    open: Option<&Rules>,
) -> Answer {
    let refusal = |error: RecordError| Failure::new(format!("in {name}: {error}"));
    let (mut count, mut wanted) = (0, None);
    for game in Records::new(bytes, RecordFormat::of_path(name)).map_err(refusal)? {
        count += 1;
        if count == number {
            wanted = Some(game);
        }
    }
    let missing = || Failure::new(format!("{name} has {}", counted(count as u64, "game")));
    let stored = wanted.ok_or_else(missing)?.map_err(refusal)?;
    let mut first_failure = None;
    for rules in own_rules(&stored).iter().chain(open) {
        match replay(studio, &stored, rules, &refusal) {
            Ok(mut json) => {
                (json["games"], json["number"]) = (count.into(), number.into());
                return Ok(json);
            }
            Err(failure) => drop(first_failure.get_or_insert(failure)),
        }
    }
    let unknown =
        format!("{name} doesn't hold its rules; open the game first, and then the record");
    Err(first_failure.unwrap_or(Failure::new(unknown)))
}

/// No file is loaded because a record names it.
fn own_rules(stored: &StoredGame) -> Option<Rules> {
    let wanted = stored.rules();
    let (name, mut options) = (wanted.name, Options::from_iter(wanted.options));
    let bundled = RuleFile::bundled(name.strip_prefix("native:").unwrap_or(&name)).ok();
    match (wanted.text, bundled) {
        (Some(text), bundled)
            if !bundled.as_ref().is_some_and(|it| same_lines(it.text(), &text)) =>
        {
            Some(Rules::Text { name, text, options })
        }
        (_, Some(file)) => {
            let known = file.outline().ok()?.1;
            options.retain(|name, _| known.iter().any(|option| option.name == *name));
            Some(Rules::Bundled { name: name.trim_start_matches("native:").into(), options })
        }
        _ => TreeGame::resembles_lists(&name).then_some(Rules::Tree { text: name }),
    }
}

fn replay(
    studio: &Studio,
    stored: &StoredGame,
    rules: &Rules,
    refusal: &dyn Fn(RecordError) -> Failure,
) -> Answer {
    let (loaded, mut rules) = (studio.games.load(rules)?, rules.clone());
    let has_draws = loaded.recorded.option(DRAW_RULES) == Some("true");
    match (loaded.game.visit(Replay(stored)), &mut rules) {
        (Err(error), Rules::Bundled { options, .. } | Rules::Text { options, .. })
            if error.past_the_end && has_draws =>
        {
            options.insert(DRAW_RULES.into(), "false".into());
            replay(studio, stored, &rules, refusal)
        }
        (replayed, _) => {
            let mut json = replayed.map_err(refusal)?;
            json["rules"] = json!(rules);
            Ok(json)
        }
    }
}

struct Replay<'a>(&'a StoredGame);

impl WithGame for Replay<'_> {
    type Output = Result<Json, RecordError>;

    fn with<G: Game>(self, game: &G) -> Self::Output {
        let record = self.0.replay(game, None)?;
        let first = &record.line.states()[0];
        Ok(json!({
            "start": (*first != game.start()).then(|| general_position_text(game, first)),
            "moves": record.line.moves().iter().map(|it| &it.text).collect::<Vec<_>>(),
            "players": record.info.players,
            "notes": record.notes,
        }))
    }
}

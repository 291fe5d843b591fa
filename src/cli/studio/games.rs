//! From what a request says of its rules to a game.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use plyground::{
    AnyGame, Backend, Game, GameOption, Line, Picture, RecordFormat, RecordedRules, RuleFile,
    Severity, TreeGame, WithGame, bundled_games,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Answer, Studio, records, scene};
use crate::cli::report::{Failure, problems_json};
use crate::cli::review::Scale;

/// How many compiled games are kept.
const KEPT: usize = 8;

pub type Options = BTreeMap<String, String>;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Rules {
    Bundled {
        name: String,
        options: Options,
    },
    /// `name` stands for the file in messages and records.
    Text {
        name: String,
        text: String,
        options: Options,
    },
    /// Nested lists, or the text of an `.efg` file.
    Tree {
        text: String,
    },
    /// The game of the command line, where that has no rule text.
    Launched,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    pub rules: Rules,
}

pub struct Loaded {
    pub game: AnyGame,
    /// What a record says of it.
    pub recorded: RecordedRules,
    pub scale: OnceLock<Scale>,
}

impl Loaded {
    pub fn new(game: AnyGame, mut recorded: RecordedRules) -> Arc<Loaded> {
        if let AnyGame::Rules(compiled) = &game {
            (recorded.options, recorded.text) =
                (game.option_values(), Some(compiled.file.text().into()));
        }
        Arc::new(Loaded { game, recorded, scale: OnceLock::new() })
    }

    pub fn file(&self) -> Option<&RuleFile> {
        if let AnyGame::Rules(compiled) = &self.game { Some(&compiled.file) } else { None }
    }
}

pub struct Games {
    pub backend: Backend,
    pub launched: Option<Arc<Loaded>>,
    /// The latest last.
    recent: Mutex<Vec<(Rules, Arc<Loaded>)>>,
}

impl Games {
    pub fn new(backend: Backend) -> Games {
        Games { backend, launched: None, recent: Mutex::default() }
    }

    pub fn load(&self, rules: &Rules) -> Result<Arc<Loaded>, Failure> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent().iter().find(|(known, _)| known == rules).map(|it| it.1.clone());
        let loaded = known.map_or_else(|| self.compile(rules), Ok)?;
        let mut recent = recent();
        recent.retain(|(known, _)| known != rules);
        if recent.len() == KEPT {
            recent.remove(0);
        }
        recent.push((rules.clone(), loaded.clone()));
        Ok(loaded)
    }

    fn compile(&self, rules: &Rules) -> Result<Arc<Loaded>, Failure> {
        let (name, file, options) = match rules {
            Rules::Bundled { name, options } => (name, RuleFile::bundled(name)?, options),
            Rules::Text { name, text, options } => (name, RuleFile::from_text(name, text), options),
            Rules::Tree { text } => return tree(text),
            Rules::Launched => {
                let gone = || Failure::new("the studio wasn't started with this game");
                return self.launched.clone().ok_or_else(gone);
            }
        };
        let file = options.iter().fold(file, |file, (name, value)| file.with_option(name, value));
        let game = AnyGame::Rules(file.compile(self.backend)?.into());
        Ok(Loaded::new(game, RecordedRules::named(name)))
    }
}

fn tree(text: &str) -> Result<Arc<Loaded>, Failure> {
    let (game, name) = match TreeGame::resembles_efg(text) {
        true => (TreeGame::from_efg("tree", text), "tree.efg".into()),
        false => {
            (TreeGame::from_lists(text), text.split_whitespace().collect::<Vec<_>>().join(" "))
        }
    };
    let game = game.map_err(plyground::LoadError::Tree)?;
    Ok(Loaded::new(AnyGame::Tree(game.into()), RecordedRules::named(&name)))
}

pub fn describe(studio: &Studio, About { rules }: &About) -> Answer {
    struct Describe;
    impl WithGame for Describe {
        type Output = plyground::Info;
        fn with<G: Game>(self, game: &G) -> plyground::Info {
            game.info()
        }
    }
    let loaded = studio.games.load(rules)?;
    let info = loaded.game.visit(Describe);
    let option = |it: &GameOption| json!({ "name": it.name, "value": it.value, "range": it.range });
    let suits = |ending: &&str| {
        RecordFormat::of_path(format!("a.{ending}")).is_some_and(|it| it.suits(info.notation))
    };
    Ok(json!({
        "title": info.title,
        "about": info.about,
        "players": info.players,
        "options": loaded.game.options().iter().map(option).collect::<Json>(),
        "warnings": problems_json(&loaded.game.warnings(), Severity::Warning),
        "formats": records::ENDINGS.into_iter().filter(suits).collect::<Json>(),
        "text": loaded.file().map(RuleFile::text),
    }))
}

/// The bundled games and the user's own, each with a picture unless its rules have a mistake.
pub fn gallery(studio: &Studio) -> Answer {
    static BUNDLED: OnceLock<Json> = OnceLock::new();
    let bundled = |name| Some(card(name, &RuleFile::bundled(name).ok()?));
    let own = |saved: &super::work::Saved| card(&saved.id, &RuleFile::from_text("", &saved.text));
    Ok(json!({
        "bundled": BUNDLED.get_or_init(|| bundled_games().filter_map(bundled).collect()),
        "own": studio.work.list().iter().map(own).collect::<Json>(),
    }))
}

fn card(id: &str, file: &RuleFile) -> Json {
    // The interpreter is ready soonest.
    let Ok(compiled) = file.compile(Backend::Interpreter) else {
        let about = "These rules aren't finished.";
        return json!({ "id": id, "title": id, "about": about, "picture": null });
    };
    let (game, mut rng) = (&compiled.game, plyground::Rng::new(3));
    let (info, mut line) = (game.info(), Line::new(game));
    // An empty board says little, so it gets a few moves.
    let cells = info.board.as_ref().map_or(0, |board| board.cells.len());
    let is_bare = game.view(line.state()).pieces.len() * 8 < cells && !info.kinds.is_empty();
    for _ in 0..if is_bare { (cells / 2).min(22) } else { 0 } {
        let moves = line.legal_moves().unwrap_or_default();
        let Some(chosen) = moves.get(rng.below(moves.len().max(1) as u64) as usize) else { break };
        if chosen.actions.len() > 1 || line.play(&chosen.actions).is_err() {
            break;
        }
    }
    let picture = scene::picture_json(&Picture::new(&line.onward()), &info, false);
    json!({ "id": id, "title": info.title, "about": info.about, "picture": picture })
}

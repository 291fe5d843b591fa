//! A game as plain data, from which another process makes the same game.

use std::fs;
use std::time::{Duration, Instant};

use plyground::{AnyGame, Backend, LoadError, RecordedRules, RuleFile, TreeGame};
use serde::{Deserialize, Serialize};

use crate::cli::report::Failure;
use crate::cli::source::{Source, file_hash};

pub type Options = [(String, String)];

/// Pickles hold this, so later versions must read it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Recipe {
    /// As in records.
    name: String,
    origin: Origin,
    options: Vec<(String, String)>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Origin {
    /// `file` stands in messages, and is never read.
    Rules {
        file: String,
        text: String,
    },
    Tree {
        file: String,
        text: String,
        hash: Option<String>,
    },
    /// The name says it all: a hand-written game or nested lists.
    Name,
    /// The one sort that must be a file wherever it is made.
    Plugin {
        path: String,
        hash: Option<String>,
    },
}

/// A game that has been made.
pub struct Made {
    pub recipe: Recipe,
    pub game: AnyGame,
    pub rules: RecordedRules,
    pub compile_time: Duration,
}

impl Made {
    /// The game of a source that began to load at `began`.
    pub fn of(Source { game, rules, file, .. }: Source, began: Instant) -> Result<Made, Failure> {
        let hash = file.as_deref().and_then(file_hash);
        let origin = match (&game, file) {
            (AnyGame::Rules(compiled), _) => Origin::of_rules(&compiled.file),
            (AnyGame::Tree(_), Some(file)) => {
                let bytes = fs::read(&file).map_err(|it| LoadError::Read((&file).into(), it))?;
                let text = plyground_lang::decode(&file, &bytes).map_err(LoadError::Problems)?;
                Origin::Tree { file, text, hash }
            }
            (AnyGame::Plugin(_), Some(file)) => {
                let path = fs::canonicalize(&file).map_or(file, |it| it.to_string_lossy().into());
                Origin::Plugin { path, hash }
            }
            _ => Origin::Name,
        };
        Ok(Recipe { name: rules.name, origin, options: rules.options }.made(game, began))
    }
}

impl Origin {
    fn of_rules(file: &RuleFile) -> Origin {
        Origin::Rules { file: file.source.name().into(), text: file.text().into() }
    }
}

impl Recipe {
    pub fn of_rules(name: &str, file: &RuleFile) -> Recipe {
        Recipe { name: name.into(), origin: Origin::of_rules(file), options: Vec::new() }
    }

    pub fn with_options(&self, options: &Options) -> Recipe {
        let mut recipe = self.clone();
        for (name, value) in options {
            match recipe.options.iter_mut().find(|(known, _)| known == name) {
                Some((_, old)) => old.clone_from(value),
                None => recipe.options.push((name.clone(), value.clone())),
            }
        }
        recipe
    }

    pub fn make(&self) -> Result<Made, Failure> {
        let (began, backend) = (Instant::now(), Backend::default());
        let game = match &self.origin {
            Origin::Rules { file, text } => {
                let file = RuleFile::from_text(file, text).with_options(&self.options);
                AnyGame::Rules(file.compile(backend)?.into())
            }
            Origin::Tree { file, text, .. } => {
                AnyGame::Tree(TreeGame::from_efg(file, text).map_err(LoadError::Tree)?.into())
            }
            Origin::Name => AnyGame::load(&self.name, backend)?,
            Origin::Plugin { path, hash } if file_hash(path) == *hash => {
                AnyGame::load_with(path, &self.options, backend)?
            }
            Origin::Plugin { path, .. } => {
                return Err(Failure::new(format!(
                    "the plug-in {path} is missing or has changed; a plug-in isn't sent, so each \
                     machine needs the same file at that path"
                )));
            }
        };
        Ok(self.clone().made(game, began))
    }

    /// It gets the values of all options, spelt as the rules spell them.
    fn made(mut self, game: AnyGame, began: Instant) -> Made {
        let mut rules = RecordedRules::named(&self.name);
        match &self.origin {
            Origin::Rules { text, .. } => {
                (self.options, rules.text) = (game.option_values(), Some(text.clone()));
            }
            Origin::Tree { hash, .. } | Origin::Plugin { hash, .. } => rules.hash.clone_from(hash),
            Origin::Name => {}
        }
        rules.options.clone_from(&self.options);
        Made { recipe: self, game, rules, compile_time: began.elapsed() }
    }
}

//! What the editor asks about rules.

use std::env::consts::DLL_EXTENSION;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use plyground::{BuildSettings, Game, LoadError, RuleFile, Settings, WithGame};
use plyground::{Trial, check_rules};
use plyground_arena::playtest::{Budget, Playtest, Request};
use plyground_core::look::{COLOURS, HINTS, Hint, SHAPES, STYLES};
use plyground_lang::builtins::{BUILTINS, Builtin};
use plyground_lang::{KEYWORDS, RESERVED};
use plyground_studio::Job;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::games::{About, Rules};
use super::{Answer, Studio};
use crate::cli::check::finding_json;
use crate::cli::report::Failure;
use crate::cli::{new, playtest};

const LONGEST_PLAYTEST: u64 = 600;

/// The words of the language, for colours and completion.
pub fn language() -> Json {
    let builtin = |builtin: &Builtin| {
        let usages: Vec<_> = builtin.signatures.iter().map(|it| builtin.usage(it)).collect();
        json!({ "name": builtin.name, "usage": usages.join(" or "), "meaning": builtin.meaning })
    };
    let hint = |it: &Hint| json!({ "name": it.name, "usage": it.example, "meaning": it.meaning });
    let look_words = [&STYLES[..], &SHAPES, &COLOURS.map(|(name, _)| name)].concat();
    json!({
        "declarations": KEYWORDS[..],
        "reserved": RESERVED[..],
        "builtins": BUILTINS.iter().map(builtin).collect::<Json>(),
        "hints": HINTS.iter().map(hint).collect::<Json>(),
        "lookWords": look_words,
        "template": new::TEMPLATE,
    })
}

/// A file that the user chose in the browser. Its name is only for messages and its ending.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    pub name: String,
    base64: String,
}

impl Upload {
    pub fn bytes(&self) -> Result<Vec<u8>, Failure> {
        BASE64_STANDARD.decode(&self.base64).map_err(Failure::new)
    }
}

/// The text of a rule file or a tree, or the translation of a classic script.
pub fn decode(file: &Upload) -> Answer {
    let bytes = file.bytes()?;
    let text = match file.name.to_lowercase().ends_with(".sgs") {
        true => RuleFile::from_script(&file.name, &bytes)?.formatted()?,
        false => plyground_lang::decode(&file.name, &bytes).map_err(LoadError::Problems)?,
    };
    Ok(json!({ "text": super::work::plain(&text) }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Text {
    pub text: String,
}

pub fn format(Text { text }: &Text) -> Answer {
    Ok(json!({ "text": RuleFile::from_text("", text).formatted()? }))
}

/// The rules as a plug-in for any processor of this machine's kind.
pub fn plugin(studio: &Studio, About { rules }: &About) -> Answer {
    let loaded = studio.games.load(rules)?;
    let file = loaded.file().ok_or(Failure::new("this game has no rule text"))?;
    let module = file.build(&BuildSettings::default()).map_err(Failure::new)?;
    Ok(json!({ "ending": DLL_EXTENSION, "base64": BASE64_STANDARD.encode(module.bytes) }))
}

/// What `check` finds in random games.
pub fn trial(studio: &Studio, About { rules }: &About, job: &Job) -> Answer {
    struct Try<'a>(&'a RuleFile, &'a Job);
    impl WithGame for Try<'_> {
        type Output = Trial;
        fn with<G: Game>(self, game: &G) -> Trial {
            check_rules(game, self.0, 0, self.1.stop())
        }
    }
    let loaded = studio.games.load(rules)?;
    let trial = loaded.file().map(|file| loaded.game.visit(Try(file, job))).unwrap_or_default();
    let [problems, warnings] = [trial.faults, trial.warnings]
        .map(|found| found.iter().map(finding_json).collect::<Json>());
    Ok(json!({ "problems": problems, "warnings": warnings }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Testing {
    rules: Rules,
    seconds: u64,
}

pub fn playtest(studio: &Studio, Testing { rules, seconds }: &Testing, job: &Job) -> Answer {
    let request = Request {
        seed: studio.seed() % 1_000_000_000,
        budget: Budget::Time(Duration::from_secs(*seconds.clamp(&1, &LONGEST_PLAYTEST))),
        threads: crate::cli::cores(),
        cluster: None,
        balance_only: false,
        usual_nodes: None,
        hunt: None,
        stop: job.stop(),
    };
    let mut progress =
        |test: &Playtest, doing| job.report(json!({ "doing": doing, "games": test.games() }));
    let (game, player) = (&studio.games.load(rules)?.game, playtest::modest(Settings::default()));
    let test = playtest::test(game, &player, request, &mut progress)?;
    Ok(json!({ "html": test.html() }))
}

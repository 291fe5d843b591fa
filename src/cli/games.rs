//! `games`.

use plyground::native::Builtin;
use plyground::{GameOption, RuleFile, bundled_games};
use serde_json::{Value as Json, json};

use super::report::{Failure, Report};

pub fn run() -> Result<Report, Failure> {
    let (mut games, mut text) = (Vec::new(), format!("{:18}{:20}{}\n", "NAME", "GAME", "OPTIONS"));
    for name in bundled_games() {
        let (info, options) = RuleFile::bundled(name)?.outline()?;
        let defaults = options.iter().map(|option| format!("{}={}", option.name, option.default));
        let defaults = defaults.collect::<Vec<_>>().join(",");
        text += format!("{name:18}{:20}{}", info.title, defaults).trim_end();
        text.push('\n');
        games.push(json!({
            "name": name,
            "title": info.title,
            "about": info.about,
            "players": info.players,
            "options": options.iter().map(option_json).collect::<Json>(),
        }));
    }
    let native: Vec<_> = Builtin::NAMES.iter().map(|name| format!("native:{name}")).collect();
    text += &format!("\nAlso written by hand in Rust: {}.\n", native.join(", "));
    text += "\nTry `plyground play reversi` or, with an option, `plyground play go:size=13`.";
    Ok(Report::new(json!({ "games": games, "native": native }), text))
}

fn option_json(option: &GameOption) -> Json {
    let value = |text: &str| text.parse::<Json>().unwrap_or_else(|_| text.into());
    let (min, max) = option.range.as_ref().map(|(min, max)| (value(min), value(max))).unzip();
    json!({ "name": option.name, "default": value(&option.default), "min": min, "max": max })
}

//! The bundled games, compiled once for all inputs.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use plyground_compile::{Backend, RuleGame};
use plyground_lang::{Source, check};

type Options = [(String, String)];
type Loaded = Result<Arc<RuleGame>, String>;

pub static BUNDLED: LazyLock<Vec<(String, String)>> = LazyLock::new(plyground_testkit::bundled);

pub fn compile(text: &str, options: &Options) -> Loaded {
    let checked = check(&Source::new("fuzz.game", text), options).map_err(|it| it.to_string())?;
    let game = RuleGame::compile(checked.rules, Backend::Interpreter);
    game.map(Arc::new).map_err(|error| error.to_string())
}

pub fn bundled(name: &str, options: &Options) -> Loaded {
    static KEPT: LazyLock<Mutex<HashMap<String, Loaded>>> = LazyLock::new(Mutex::default);
    let (_, text) = BUNDLED.iter().find(|(known, _)| known == name).ok_or("no such game")?;
    let mut kept = KEPT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if kept.len() > 200 {
        kept.clear();
    }
    kept.entry(format!("{name} {options:?}")).or_insert_with(|| compile(text, options)).clone()
}

/// Splits off the first line, which names the game.
pub fn named(data: &[u8]) -> Option<(&str, &[u8])> {
    let end = data.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&data[..end]).ok()?, &data[end + 1..]))
}

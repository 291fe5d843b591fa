//! A GAME, taken apart.

use plyground::LoadError;

use crate::any_game::after_native;
use crate::load::{is_path, is_tree, is_typed_tree, read_options, split};

/// The parts of a GAME of the command line.
pub struct GameName {
    /// Without its options and its folders, which mean nothing on another machine.
    pub short: String,
    /// The file, if it is one.
    pub path: Option<String>,
    /// The options that it sets.
    pub options: Vec<(String, String)>,
}

impl GameName {
    /// This reads no file.
    pub fn new(game: &str) -> Result<GameName, LoadError> {
        if after_native(game).is_some() || is_typed_tree(game) {
            return Ok(GameName { short: game.trim().into(), path: None, options: Vec::new() });
        }
        let (name, options) = split(game);
        let short = match is_path(name) {
            true => name.rsplit(['/', '\\']).next().unwrap_or(name).into(),
            false => name.trim().to_lowercase(),
        };
        let options = if is_tree(game) { Vec::new() } else { read_options(name, options)? };
        Ok(GameName { short, path: is_path(name).then(|| name.into()), options })
    }
}

//! From a name, a path or a text to a game that can be played.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use plyground_compile::CompileError;
use plyground_lang::{MAX_FILE_BYTES, Source, classic};

use crate::{
    Backend, Fault, GameOption, Info, Problems, RuleGame, TreeError, TreeGame, bundled,
    bundled_games, spec,
};

/// Compiles a game to machine code. `game` is as on the command line: `reversi`,
/// `go:size=13,komi=6.5` or `my/rules.game`. [`RuleFile`] gives more control, and
/// [`AnyGame`](crate::AnyGame) takes every kind of game.
pub fn load(game: &str) -> Result<RuleGame, LoadError> {
    Ok(RuleFile::find(game)?.compile(Backend::default())?.game)
}

/// Reads a tree. `game` is as on the command line: nested lists such as `[[3, 5], [2, 9]]`, or the
/// path of a file in UTF-8 or UTF-16 that holds such lists or a Gambit game.
pub fn load_tree(game: &str) -> Result<TreeGame, LoadError> {
    if is_typed_tree(game) {
        return TreeGame::from_lists(game).map_err(LoadError::Tree);
    }
    let (path, options) = split(game);
    if !options.trim().is_empty() {
        return Err(LoadError::Name(format!("a tree has no options; leave out `:{options}`")));
    }
    let bytes = read_past(Path::new(path), TreeGame::MAX_BYTES)?;
    if bytes.len() > TreeGame::MAX_BYTES {
        return Err(LoadError::Tree(TreeError::too_large(path)));
    }
    let text = plyground_lang::decode(path, &bytes).map_err(LoadError::Problems)?;
    drop(bytes);
    TreeGame::from_text(path, &text).map_err(LoadError::Tree)
}

/// The text of some rules, with values for their options.
///
/// ```
/// use plyground::{Backend, Line, RuleFile};
///
/// let text = r#"
///     game "Last one wins"
///     option size = 5 in 1..99
///     players First, Second
///     var pile = size
///     move take(n in 1..min(3, pile)) { pile -= n; if pile == 0 { win } }
/// "#;
/// let rules = RuleFile::from_text("last.game", text).with_option("size", "2");
/// let game = rules.compile(Backend::Native)?.game;
/// assert_eq!(Line::new(&game).legal_moves()?.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RuleFile {
    pub(crate) source: Source,
    options: Vec<(String, String)>,
    /// The warnings about the classic script that the rules were translated from, if any.
    script_warnings: Option<Problems>,
}

/// Rules that were compiled.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The game.
    pub game: RuleGame,
    /// What is allowed, but probably not meant.
    pub warnings: Problems,
    /// The options, with their values.
    pub options: Vec<GameOption>,
    /// What it was made from.
    pub file: RuleFile,
}

/// Why there is no game.
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadError {
    /// The text names no game, or its options are misspelt. This is the message.
    Name(String),
    /// This file can't be read.
    Read(PathBuf, io::Error),
    /// The rules or the values of their options have mistakes.
    Problems(Problems),
    /// The rules failed while they set up the start position.
    Fault(Fault),
    /// A tree has a mistake, or is of a sort that can't be played.
    Tree(TreeError),
    /// A plug-in can't be loaded.
    #[cfg(feature = "plugins")]
    Plugin(crate::PluginError),
}

impl RuleFile {
    /// The rules that a bundled name or a path stands for, with the options after a colon. It is a
    /// path exactly when it has a slash or an extension.
    pub fn find(game: &str) -> Result<RuleFile, LoadError> {
        if is_tree(game) {
            return Err(LoadError::Name(format!("{game} is a tree, which has no rule file")));
        }
        let (name, options) = split(game);
        if name == "native" {
            return Err(LoadError::Name(format!(
                "{game} is written by hand, and has no rule file; leave out `native:`"
            )));
        }
        let file = if is_path(name) { RuleFile::read(name)? } else { RuleFile::bundled(name)? };
        Ok(RuleFile { options: read_options(name, options)?, ..file })
    }

    /// The rules of one of the [`bundled_games`], in any letter case.
    pub fn bundled(name: &str) -> Result<RuleFile, LoadError> {
        match bundled::GAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())) {
            Some((name, text)) => Ok(RuleFile::from_text(&format!("{name}.game"), text)),
            None => Err(LoadError::Name(unknown_game(name))),
        }
    }

    /// The rules in a file, in UTF-8 or UTF-16. A name that ends in `.sgs` is a classic script.
    pub fn read(path: impl AsRef<Path>) -> Result<RuleFile, LoadError> {
        let path = path.as_ref();
        if is_plugin(&path.to_string_lossy()) {
            let path = path.display();
            return Err(LoadError::Name(format!("{path} is a plug-in, which has no rule file")));
        }
        let bytes = read_past(path, MAX_FILE_BYTES)?;
        let name = path.to_string_lossy();
        if extension(path).as_deref() == Some("sgs") {
            return RuleFile::from_script(&name, &bytes);
        }
        let source = Source::from_bytes(&name, &bytes).map_err(LoadError::Problems)?;
        Ok(RuleFile { source, options: Vec::new(), script_warnings: None })
    }

    /// The translation of a classic script in UTF-8, UTF-16 or Windows-1251. `name` stands for the
    /// file in messages, which point at the script's own lines, and its stem is the game's title.
    pub fn from_script(name: &str, bytes: &[u8]) -> Result<RuleFile, LoadError> {
        let title = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let translation = classic::read(name, bytes)
            .and_then(|script| classic::translate(&script, &title))
            .map_err(LoadError::Problems)?;
        let script_warnings = Some(translation.warnings);
        Ok(RuleFile { source: translation.rules, options: Vec::new(), script_warnings })
    }

    /// Rules from text. `name` stands for the file in messages.
    pub fn from_text(name: &str, text: &str) -> RuleFile {
        RuleFile { source: Source::new(name, text), options: Vec::new(), script_warnings: None }
    }

    /// Sets an option, as `name=value` does on the command line.
    #[must_use]
    pub fn with_option(mut self, name: &str, value: &str) -> RuleFile {
        self.options.retain(|(known, _)| known != name);
        self.options.push((name.into(), value.into()));
        self
    }

    #[cfg(feature = "plugins")]
    pub(crate) fn with_options(self, options: &[(String, String)]) -> RuleFile {
        options.iter().fold(self, |file, (name, value)| file.with_option(name, value))
    }

    /// The text of the rules, which for a classic script is its translation.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// What the game is, and what options it has. This checks the rules without compiling them.
    pub fn outline(&self) -> Result<(Info, Vec<GameOption>), LoadError> {
        self.check().map(|checked| (checked.rules.info, checked.options))
    }

    pub(crate) fn check(&self) -> Result<plyground_lang::Checked, LoadError> {
        let mut checked =
            plyground_lang::check(&self.source, &self.options).map_err(LoadError::Problems)?;
        if let Some(warnings) = &self.script_warnings {
            checked.warnings = warnings.clone();
        }
        Ok(checked)
    }

    /// Checks and compiles the rules. All their mistakes are reported together.
    pub fn compile(&self, backend: Backend) -> Result<Compiled, LoadError> {
        let checked = self.check()?;
        let game = RuleGame::compile(checked.rules, backend).map_err(|error| match error {
            CompileError::Problems(problems) => LoadError::Problems(problems),
            CompileError::Fault(fault) => LoadError::Fault(fault),
            other => LoadError::Fault(Fault::new(other.to_string())),
        })?;
        Ok(Compiled {
            game,
            warnings: checked.warnings,
            options: checked.options,
            file: self.clone(),
        })
    }
}

/// Whether the path names a plug-in: by its extension or, failing that, by its first bytes. A file
/// whose extension promises text is never run.
pub(crate) fn is_plugin(path: &str) -> bool {
    const LIBRARIES: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0"];
    match extension(Path::new(path)).as_deref() {
        Some("so" | "dll" | "dylib") => true,
        Some("game" | "sgs" | "efg" | "txt") => false,
        // A pipe can be read only once.
        _ if !is_path(path) || !Path::new(path).is_file() => false,
        _ => read_past(Path::new(path), 3).is_ok_and(|start| LIBRARIES.contains(&&start[..])),
    }
}

pub(crate) fn is_path(name: &str) -> bool {
    name.contains(['/', '\\', '.'])
}

/// The name or the path of a game, and its options.
pub(crate) fn split(game: &str) -> (&str, &str) {
    if is_path(game) && Path::new(game).is_file() { (game, "") } else { spec::split_options(game) }
}

pub(crate) fn read_options(name: &str, text: &str) -> Result<Vec<(String, String)>, LoadError> {
    spec::settings(text)
        .map_err(|error| LoadError::Name(format!("in the options of `{name}`: {error}")))
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

/// Whether [`load_tree`] is the way to read this game.
pub(crate) fn is_tree(game: &str) -> bool {
    let path = Path::new(split(game).0);
    match extension(path).as_deref() {
        _ if is_typed_tree(game) => true,
        Some("efg") => true,
        // What an editor calls any new file. No rule file begins as a tree does.
        Some("txt") if path.is_file() => read_past(path, 1000).is_ok_and(|start| {
            let ascii = start.into_iter().filter(|byte| (1..128).contains(byte));
            let start: String = ascii.map(char::from).collect();
            TreeGame::resembles_lists(&start) || TreeGame::resembles_efg(&start)
        }),
        _ => false,
    }
}

/// Lists may hold slashes and points, and a file's name may start with a bracket.
pub(crate) fn is_typed_tree(game: &str) -> bool {
    let path = Path::new(split(game).0);
    let has_extension = extension(path).is_some_and(|end| end.starts_with(char::is_alphabetic));
    TreeGame::resembles_lists(game) && !has_extension && !(is_path(game) && path.is_file())
}

/// The bytes of a file, up to one past `limit`: enough to refuse it.
fn read_past(path: &Path, limit: usize) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| LoadError::Read(path.into(), error))?;
    Ok(bytes)
}

fn unknown_game(name: &str) -> String {
    let files = [format!("./{name}.game"), format!("./{name}")];
    let file = files.iter().map(String::as_str).find(|file| Path::new(file).is_file());
    let alias = match name.to_lowercase().as_str() {
        "othello" => Some("reversi"),
        "draughts" => Some("checkers"),
        "mancala" => Some("kalah"),
        _ => None,
    };
    match file.or(alias).or_else(|| spec::nearest(name, bundled_games())) {
        Some(meant) => format!("there is no game `{name}`; did you mean `{meant}`?"),
        None => {
            let names = bundled_games().collect::<Vec<_>>().join(", ");
            format!("there is no game `{name}`; give the path of a rule file, or one of: {names}")
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::Name(message) => f.write_str(message),
            LoadError::Read(path, error) => {
                write!(f, "can't read {}: {error}", path.display())?;
                match bundled_games()
                    .find(|&name| path.file_stem().is_some_and(|stem| stem == name))
                {
                    Some(name) => write!(f, "; the bundled game is just `{name}`"),
                    None => Ok(()),
                }
            }
            LoadError::Problems(problems) => problems.fmt(f),
            LoadError::Fault(fault) => fault.fmt(f),
            LoadError::Tree(error) => error.fmt(f),
            #[cfg(feature = "plugins")]
            LoadError::Plugin(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for LoadError {}

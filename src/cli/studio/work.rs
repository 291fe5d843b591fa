//! The user's games: plain rule files in one folder, and the file of the command line.
//!
//! A save names the version that it changes. If the file is no longer that, nothing is written.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use etcetera::BaseStrategy;
use plyground::LoadError;
use plyground_lang::{MAX_FILE_BYTES, decode};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Answer;
use crate::cli::encoding::Encoding;
use crate::cli::output;
use crate::cli::report::Failure;

pub struct Work {
    folder: PathBuf,
    /// The rule file of the command line, and its id.
    launched: Option<(String, PathBuf)>,
    /// Held from reading a version to writing the next.
    writing: Mutex<()>,
}

#[derive(Serialize)]
pub struct Saved {
    pub id: String,
    /// The file's name.
    pub name: String,
    pub text: String,
    version: String,
    #[serde(skip)]
    encoding: Encoding,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Which {
    pub id: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// The id and the version that the text grew from, unless it is a new game.
    over: Option<(String, String)>,
    /// What a new game is named after.
    name: String,
    text: String,
}

/// Text as the editor has it.
pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

fn digest(bytes: &[u8]) -> String {
    format!("{:.16x}", Sha256::digest(bytes))
}

impl Work {
    pub fn new() -> Result<Work, Failure> {
        let home = match env::var_os("PLYGROUND_HOME").filter(|home| !home.is_empty()) {
            Some(home) => PathBuf::from(home),
            None => etcetera::choose_base_strategy()
                .map_err(|_| Failure::new("there is no home folder; name one in PLYGROUND_HOME"))?
                .data_dir()
                .join("plyground"),
        };
        Ok(Work { folder: home.join("games"), launched: None, writing: Mutex::new(()) })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Lets the page edit this file. The id is its own, so that a page from an earlier launch can't
    /// write one file's text over another's.
    pub fn admit(&mut self, path: &Path) -> Result<Saved, Failure> {
        let path = fs::canonicalize(path).map_err(|error| LoadError::Read(path.into(), error))?;
        let id = format!("/{}", digest(path.as_os_str().as_encoded_bytes()));
        self.launched = Some((id.clone(), path));
        self.read(&Which { id })
    }

    /// An id is looked up, and never joined to a path.
    fn files(&self) -> Vec<(String, PathBuf)> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.filter(|entry| entry.path().is_file()).collect();
        let changed = |entry: &fs::DirEntry| entry.metadata().and_then(|it| it.modified()).ok();
        entries.sort_by_cached_key(|entry| std::cmp::Reverse(changed(entry)));
        let file = |entry: fs::DirEntry| {
            Some((entry.file_name().to_str()?.strip_suffix(".game")?.into(), entry.path()))
        };
        self.launched.clone().into_iter().chain(entries.into_iter().filter_map(file)).collect()
    }

    fn path(&self, id: &str) -> Option<PathBuf> {
        self.files().into_iter().find(|(known, _)| known == id).map(|(_, path)| path)
    }

    /// The latest first.
    pub fn list(&self) -> Vec<Saved> {
        self.files().iter().filter_map(|(id, path)| load(id, path).ok()).collect()
    }

    pub fn read(&self, Which { id }: &Which) -> Result<Saved, Failure> {
        load(id, &self.path(id).ok_or_else(|| Failure::new("this game is no longer there"))?)
    }

    /// Gives the file as it now is, and whether that is somebody else's change.
    pub fn save(&self, Save { over, name, text }: &Save) -> Answer {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let old = over.as_ref().and_then(|(id, version)| Some((id, self.path(id)?, version)));
        let (id, path, encoding) = match old {
            // Only the launched file is known after it has gone. It comes back, if its folder is there.
            Some((id, path, _)) if !path.exists() => (id.clone(), path, Encoding::default()),
            Some((id, path, version)) => match load(id, &path)? {
                now if now.text == *text || now.version != *version => {
                    return Ok(json!({ "conflict": now.text != *text, "saved": now }));
                }
                now => (id.clone(), path, now.encoding),
            },
            None => {
                let (id, path) = free_name(&self.folder, name)?;
                (id, path, Encoding::default())
            }
        };
        encoding.save(&path, text)?;
        let saved = Saved {
            text: text.clone(),
            version: digest(&encoding.bytes(text)),
            ..load(&id, &path)?
        };
        Ok(json!({ "conflict": false, "saved": saved }))
    }

    /// Moves a game to the folder `removed`.
    pub fn remove(&self, Which { id }: &Which) -> Answer {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let path = self.path(id).filter(|_| !id.starts_with('/'));
        let path = path.ok_or_else(|| Failure::new("this game isn't the studio's to remove"))?;
        let (_, grave) = free_name(&self.folder.join("removed"), id)?;
        fs::rename(path, &grave).map_err(|error| output::cannot_write(&grave, error))?;
        Ok(json!({ "to": grave.display().to_string() }))
    }
}

fn load(id: &str, path: &Path) -> Result<Saved, Failure> {
    let (name, mut bytes) = (path.file_name().unwrap_or_default().to_string_lossy(), Vec::new());
    let read = |file: fs::File| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    match fs::File::open(path).and_then(read) {
        Ok(length) if length > MAX_FILE_BYTES => {
            return Err(Failure::new(format!("{name} is larger than the limit of 1 MiB")));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(Failure::new(format!("{name} is no longer there")));
        }
        other => other.map_err(|error| LoadError::Read(path.into(), error))?,
    };
    let text = decode(&name, &bytes).map_err(LoadError::Problems)?;
    let (encoding, version) = (Encoding::of(&bytes, &text), digest(&bytes));
    Ok(Saved { id: id.into(), name: name.into(), text: plain(&text), version, encoding })
}

/// An id that no file in the folder has, made of the letters and digits of a name, and its path.
fn free_name(folder: &Path, name: &str) -> Result<(String, PathBuf), Failure> {
    fs::create_dir_all(folder).map_err(|error| output::cannot_write(folder, error))?;
    let name: String = name.trim_end_matches(".game").to_lowercase().chars().take(40).collect();
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let stem = if words.is_empty() { "game".into() } else { words.join("-") };
    let ids =
        (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
    let mut places = ids.map(|id| (folder.join(format!("{id}.game")), id));
    let (path, id) =
        places.find(|(path, _)| path.symlink_metadata().is_err()).expect("ids don't end");
    Ok((id, path))
}

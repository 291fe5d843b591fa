//! The folder in which a match is kept.
//!
//! A game is in the match once its line in the results is whole. Its record is put in place before
//! that, in one step, so a program that is killed at any moment leaves at worst the start of a line.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{ArenaError, Finished, GameResult};

const FORMAT: &str = "plyground match";
const VERSION: u32 = 1;
const TERMS: &str = "match.json";
const RESULTS: &str = "results.jsonl";
const RECORDS: &str = "games";
const LOCK: &str = ".plyground-lock";
const DRAFT: &str = ".plyground-draft";
/// Games that come faster than this are handed to the system without waiting for the disk.
const SYNC: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
struct Head {
    format: String,
    version: u32,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    terms: Map<String, Json>,
}

/// A match on disk, which no other run can open meanwhile.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    results: File,
    seed: u64,
    synced: Option<Instant>,
    /// After a failed write, the results may end in half a line.
    failed: bool,
    _lock: File,
}

impl Store {
    /// Opens the match in `folder`, or begins one. Other files there are left alone.
    ///
    /// `terms` name all that decides the games but the seed. They must be those of any stored games,
    /// as must a `seed` that is given. Without one, a new match takes `fresh_seed`.
    pub fn open(
        folder: &Path,
        terms: &[(String, String)],
        seed: Option<u64>,
        fresh_seed: u64,
    ) -> Result<Store, ArenaError> {
        let trouble = |error| cannot_use(folder, error);
        // Nothing is made in a folder that must be refused.
        read_head(folder)?;
        fs::create_dir_all(folder).map_err(trouble)?;
        let append = |name| File::options().create(true).append(true).open(folder.join(name));
        let lock = append(LOCK).map_err(trouble)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(format!("another match is running in {}", folder.display()).into());
            }
            Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                return Err(trouble(error));
            }
            _ => {}
        }
        let terms = terms.iter().map(|(name, value)| (name.clone(), value.as_str().into()));
        let (format, terms) = (FORMAT.into(), terms.collect());
        let mut head = Head { format, version: VERSION, seed: seed.unwrap_or(fresh_seed), terms };
        // Terms bind only once there are games, so a misspelt engine can be put right.
        if let Some(old) = read_head(folder)?.filter(|_| has_games(folder)) {
            head.seed = seed.unwrap_or(old.seed);
            compare(&old, &head).map_err(|difference| {
                format!(
                    "{} holds another match: {difference}; give the same command to go on with it, \
                     or another folder",
                    folder.display()
                )
            })?;
        } else {
            let text = serde_json::to_string_pretty(&head).map_err(|it| trouble(it.into()))? + "\n";
            put(folder, &folder.join(TERMS), &text, true).map_err(trouble)?;
        }
        fs::create_dir_all(folder.join(RECORDS)).map_err(trouble)?;
        let results = append(RESULTS).map_err(trouble)?;
        let (folder, seed) = (folder.into(), head.seed);
        Ok(Store { folder, results, seed, synced: None, failed: false, _lock: lock })
    }

    /// The seed of the match.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Goes through the stored games, and mends the end of the file. It gives notes on damage.
    /// Call it before [`Store::add`].
    pub fn read(&mut self, each: &mut dyn FnMut(GameResult)) -> Result<Vec<String>, ArenaError> {
        let path = self.folder.join(RESULTS);
        let trouble = |error| cannot_use(&path, error);
        let mut reader = BufReader::new(File::open(&path).map_err(trouble)?);
        let (mut bytes, mut whole, mut damaged) = (Vec::new(), 0, Vec::new());
        for number in 1_u64.. {
            bytes.clear();
            if reader.read_until(b'\n', &mut bytes).map_err(trouble)? == 0 {
                break;
            }
            let result = serde_json::from_slice::<GameResult>(unmarked(&bytes)).ok();
            let result = result.filter(|result| result.winner.is_none_or(|side| side < 2));
            match (&result, bytes.ends_with(b"\n")) {
                (Some(_), false) => self.results.write_all(b"\n").map_err(trouble)?,
                (None, false) => {
                    let file = File::options().write(true).open(&path);
                    file.and_then(|file| file.set_len(whole)).map_err(trouble)?;
                }
                (None, true) if !bytes.trim_ascii().is_empty() => damaged.push(number),
                _ => {}
            }
            result.into_iter().for_each(&mut *each);
            whole += bytes.len() as u64;
        }
        let note = |first| match damaged.len() - 1 {
            0 => format!("line {first} of {} is damaged, so it is left out", path.display()),
            more => format!(
                "line {first} of {} and {more} more are damaged, so they are left out",
                path.display()
            ),
        };
        Ok(damaged.first().map(note).into_iter().collect())
    }

    /// Stores a game.
    pub fn add(&mut self, finished: &Finished) -> Result<(), ArenaError> {
        let written = match self.failed {
            true => Err(io::Error::other("an earlier game couldn't be written")),
            false => self.write(finished),
        };
        self.failed = written.is_err();
        written.map_err(|error| cannot_use(&self.folder, error))
    }

    fn write(&mut self, Finished { result, record, .. }: &Finished) -> io::Result<()> {
        let sync = self.synced.is_none_or(|synced| synced.elapsed() > SYNC);
        if let Some(record) = record {
            let path = self.folder.join(RECORDS).join(format!("{:06}.record", result.number));
            put(&self.folder, &path, record, sync)?;
        }
        self.results.write_all((serde_json::to_string(result)? + "\n").as_bytes())?;
        if sync {
            self.results.sync_data()?;
            self.synced = Some(Instant::now());
        }
        Ok(())
    }

    /// Waits until the results are on the disk.
    pub fn flush(&mut self) -> Result<(), ArenaError> {
        self.results.sync_data().map_err(|error| cannot_use(&self.folder, error))
    }
}

fn cannot_use(path: &Path, error: io::Error) -> ArenaError {
    format!("can't keep the match in {}: {error}", path.display()).into()
}

/// Without the mark that some editors put first.
fn unmarked(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Writes a file in one step.
fn put(folder: &Path, path: &Path, text: &str, sync: bool) -> io::Result<()> {
    let mut draft = File::create(folder.join(DRAFT))?;
    draft.write_all(text.as_bytes())?;
    if sync {
        draft.sync_data()?;
    }
    drop(draft);
    fs::rename(folder.join(DRAFT), path)
}

fn has_games(folder: &Path) -> bool {
    fs::metadata(folder.join(RESULTS)).is_ok_and(|file| file.len() > 0)
        || fs::read_dir(folder.join(RECORDS)).is_ok_and(|mut files| files.next().is_some())
}

/// The head of the match in a folder, or `None` if there is room for one.
fn read_head(folder: &Path) -> Result<Option<Head>, ArenaError> {
    let foreign = |name: &str, why: &str| {
        let path = folder.join(name);
        Err(format!("won't touch {}: {why}; choose another folder", path.display()).into())
    };
    if folder.exists() && !folder.is_dir() {
        return Err(cannot_use(folder, io::Error::other("it is a file, not a folder")));
    }
    // A run that is just beginning writes its head before these.
    let taken = [RESULTS, RECORDS].into_iter().find(|name| folder.join(name).exists());
    let bytes = match fs::read(folder.join(TERMS)) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let why = format!("there is no {TERMS} beside it, so it is no part of a match");
            return taken.map_or(Ok(None), |name| foreign(name, &why));
        }
        read => read.map_err(|error| cannot_use(folder, error))?,
    };
    match serde_json::from_slice::<Head>(unmarked(&bytes)).ok().filter(|it| it.format == FORMAT) {
        None => foreign(TERMS, "it is damaged, or isn't that of a Plyground match"),
        Some(head) if head.version > VERSION => foreign(
            TERMS,
            &format!("it is of version {}, which needs a newer Plyground", head.version),
        ),
        head => Ok(head),
    }
}

/// Names the first difference.
fn compare(old: &Head, new: &Head) -> Result<(), String> {
    let shown = |head: &Head, name: &str| match head.terms.get(name).and_then(Json::as_str) {
        Some(value) => format!("`{value}`"),
        None => "none".into(),
    };
    let mut names = new.terms.keys().chain(old.terms.keys());
    match names.find(|&name| old.terms.get(name) != new.terms.get(name)) {
        Some(name) => Err(format!("its {name} is {}, not {}", shown(old, name), shown(new, name))),
        None if old.seed != new.seed => Err(format!("its seed is {}, not {}", old.seed, new.seed)),
        None => Ok(()),
    }
}

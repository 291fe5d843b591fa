//! Oracles and shared checks for Plyground's tests. Internal, and only ever a dev-dependency.
//!
//! - [`Oracle`] plays a checked rule file directly. It knows nothing of the compiler.
//! - [`conformance`] is the suite that every game goes through.
//! - [`agree`] plays two implementations of one game side by side.

mod agree;
mod conformance;
mod oracle;
pub mod outside;

use std::fmt;
use std::path::Path;

pub use agree::agree;
pub use conformance::conformance;
pub use oracle::{Oracle, OracleAction, OracleState};

/// A random game is left after this many moves, so that endless games can be tested too.
const MOST_MOVES: usize = 400;

/// A check that failed, with the moves that led there. `unwrap` prints it readably.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure(String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

impl Failure {
    fn new(title: &str, seed: u64, game: u64, moves: &str, cause: &str) -> Failure {
        Failure(format!(
            "{title}, seed {seed}, game {game}: {cause}\n  moves so far: [{}]",
            moves.trim_end()
        ))
    }
}

/// The name and text of each file in `games/`, sorted by name.
///
/// # Panics
///
/// If the folder can't be read.
pub fn bundled() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    let paths = std::fs::read_dir(folder)
        .expect("games/ exists")
        .map(|entry| entry.expect("games/ is readable").path());
    let read = |path: &Path| {
        let name = path.file_name()?.to_str()?.strip_suffix(".game")?;
        Some((name.to_owned(), std::fs::read_to_string(path).expect("a game is UTF-8")))
    };
    let mut games: Vec<_> = paths.filter_map(|path| read(&path)).collect();
    games.sort();
    games
}

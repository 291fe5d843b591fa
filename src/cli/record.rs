//! `--record`, `--game` and `--move`: one game of a file.

use std::fs::File;
use std::path::{Path, PathBuf};

use plyground::{Game, Record, RecordError, RecordFormat, Records, StoredGame};
use serde_json::json;

use super::report::{Failure, counted};

pub struct Opened {
    pub path: PathBuf,
    pub stored: StoredGame,
    /// How many moves to play, if not all.
    most: Option<usize>,
}

impl Opened {
    /// Reads the game with this number, counted from 1, or else the first.
    pub fn new(
        path: &Path,
        number: Option<u64>,
        most: Option<usize>,
        note: &dyn Fn(&str),
    ) -> Result<Opened, Failure> {
        let mut games = games_of(path)?;
        let (mut count, mut broken) = (0, None);
        let stored = loop {
            match games.next() {
                Some(game) if count + 1 == number.unwrap_or(1) => break game,
                Some(game) => (count, broken) = (count + 1, game.err()),
                // A broken game may have hidden those after it.
                None => {
                    let after = broken.map(|error| format!(", the last of them broken: {error}"));
                    let (path, games) = (path.display(), counted(count, "game"));
                    let after = after.unwrap_or_default();
                    return Err(Failure::new(format!("{path} has only {games}{after}")));
                }
            }
        };
        let stored = stored.map_err(|error| refusal(path, error))?;
        if number.is_none() && games.next().is_some_and(|next| next.is_ok()) {
            let path = path.display();
            note(&format!("this is the first game of {path}; `--game 2` is the next"));
        }
        Ok(Opened { path: path.into(), stored, most })
    }

    pub fn replay<'g, G: Game>(&self, game: &'g G) -> Result<Record<'g, G>, Failure> {
        let record = self.stored.replay(game, self.most).map_err(|it| refusal(&self.path, it))?;
        let played = record.line.moves().len();
        if let Some(most) = self.most.filter(|&most| most > played) {
            let moves = counted(played as u64, "move");
            return Err(Failure::new(format!("in --move: the game has only {moves}, not {most}")));
        }
        Ok(record)
    }

    /// Whether the replay stops before the game does.
    pub fn is_cut<G: Game>(&self, record: &Record<'_, G>) -> bool {
        let whole = || self.stored.replay(record.line.game(), None);
        self.most.is_some()
            && !whole().is_ok_and(|whole| whole.line.moves().len() == record.line.moves().len())
    }
}

pub fn games_of(path: &Path) -> Result<Records<'static>, Failure> {
    let file = File::open(path)
        .map_err(|error| Failure::new(format!("can't read {}: {error}", path.display())))?;
    Records::new(file, RecordFormat::of_path(path)).map_err(|error| refusal(path, error))
}

fn refusal(path: &Path, error: RecordError) -> Failure {
    let file = path.display().to_string();
    let mut failure = Failure::new(format!("in {file}: {error}"));
    let problem =
        json!({ "file": file, "line": error.line, "column": null, "message": error.message });
    failure.problems.push(problem);
    failure
}

//! `--save`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plyground::{
    Backend, Game, Line, RecordFormat, RecordInfo, Remark, StoredGame, WithGame, write_record,
};

use super::args::StartArgs;
use super::report::{Failure, Report};
use super::source::{Source, file_hash};
use super::start::Start;
use super::{Session, output, record};

/// A file that a game may be written to, again and again.
pub struct Saver {
    path: PathBuf,
    format: RecordFormat,
    /// What the record says besides its moves.
    pub info: RecordInfo,
}

impl Saver {
    /// Refuses a file that holds more than a new record would. `info` is that of the start.
    pub fn new<G: Game>(
        path: &Path,
        game: &G,
        info: &RecordInfo,
        session: &Session,
    ) -> Result<Saver, Failure> {
        if let Some(loss) = what_is_lost(path, game) {
            let path = path.display();
            return Err(Failure::new(format!("won't replace {path}: {loss}; choose another name")));
        }
        let mut info = info.clone();
        info.rules = session.rules.clone();
        info.rules.hash = session.file.and_then(file_hash);
        if session.record.is_none() {
            info.tags.push(today());
        }
        let format = RecordFormat::of_path(path).unwrap_or(RecordFormat::Plyground);
        Ok(Saver { path: path.into(), format, info })
    }

    pub fn write<G: Game>(&self, line: &Line<'_, G>) -> Result<(), Failure> {
        output::save(&self.path, self.text(line)?)
    }

    fn text<G: Game>(&self, line: &Line<'_, G>) -> Result<String, Failure> {
        write_record(self.format, line, &self.info)
            .map_err(|error| Failure::new(format!("can't write {}: {error}", self.path.display())))
    }
}

/// The tag that dates a new record.
pub fn today() -> (String, String) {
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    ("Date".into(), now[..10].replace('-', "."))
}

/// Runs a review, and adds its remarks to those of the game in a record at `path`.
pub fn with_review<'g, G: Game>(
    start: Start<'g, G>,
    path: Option<&Path>,
    session: &Session,
    review: impl FnOnce(Start<'g, G>) -> Result<(Report, BTreeMap<usize, Remark>), Failure>,
) -> Result<Report, Failure> {
    let line = start.line.clone();
    let saver = path.map(|path| Saver::new(path, line.game(), &start.info, session)).transpose()?;
    // A file that can't be written should say so before the long part.
    if let Some(saver) = &saver {
        saver.text(&line)?;
        output::expect_writable(&saver.path)?;
    }
    let (report, remarks) = review(start)?;
    if let Some(mut saver) = saver {
        for (index, new) in remarks {
            let old = saver.info.remarks.entry(index).or_default();
            old.judgement = old.judgement.or(new.judgement);
            if !old.comment.contains(&new.comment) {
                old.comment = format!("{} {}", old.comment, new.comment).trim().into();
            }
        }
        saver.write(&line)?;
    }
    Ok(report)
}

fn what_is_lost<G: Game>(path: &Path, game: &G) -> Option<String> {
    std::fs::metadata(path).ok().filter(|file| file.is_file() && file.len() > 0)?;
    let Some(mut games) = record::games_of(path).ok() else {
        return Some("it is not a record".into());
    };
    match (games.next()?, games.next()) {
        (_, Some(_)) => Some("it holds several games".into()),
        (Err(error), _) => Some(format!("it is not a whole record ({error})")),
        (Ok(old), None) => {
            let notes = match old.replay(game, None) {
                Ok(record) => record.notes,
                // Our own format holds nothing that we would leave out.
                Err(_) if old.format() == RecordFormat::Plyground => return None,
                Err(_) => match notes_by_its_own_rules(path, &old) {
                    Ok(notes) => notes,
                    Err(failure) => return Some(format!("it can't be read ({})", failure.cause())),
                },
            };
            (!notes.is_empty()).then(|| format!("it has more than we keep ({})", notes.join("; ")))
        }
    }
}

fn notes_by_its_own_rules(path: &Path, old: &StoredGame) -> Result<Vec<String>, Failure> {
    struct Notes<'a>(&'a StoredGame);

    impl WithGame for Notes<'_> {
        type Output = Result<Vec<String>, Failure>;

        fn with<G: Game>(self, game: &G) -> Self::Output {
            Ok(self.0.replay(game, None).map_err(Failure::new)?.notes)
        }
    }

    let args = StartArgs { record: Some(path.into()), ..StartArgs::default() };
    Source::of(&args, Backend::Interpreter, &|_| {})?.game.visit(Notes(old))
}

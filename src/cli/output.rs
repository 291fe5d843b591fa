//! Everything that the program writes: standard output, standard error and files.
//!
//! Text from rule files and arguments passes through [`printable`] here, so that it can't send
//! escape codes to the terminal.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, process};

use anstream::AutoStream;
use clap::ColorChoice;
use plyground::Colour;
use plyground_draw::printable;
use plyground_protocol::client::end_all_engines;

use super::report::{Failure, Report, Status};

/// Held by whoever writes the final report or a file, so that Ctrl-C neither prints a second
/// report nor leaves half a file.
static EXIT: Mutex<()> = Mutex::new(());

fn hold_exit() -> MutexGuard<'static, ()> {
    EXIT.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
    /// For the stream that people read: standard output, or with `--json` standard error.
    pub colour: Colour,
}

impl Output {
    pub fn new(json: bool, choice: ColorChoice) -> Output {
        let automatic = match json {
            true => AutoStream::choice(&io::stderr()),
            false => AutoStream::choice(&io::stdout()),
        };
        let colour = match choice {
            ColorChoice::Always => Colour::On,
            ColorChoice::Auto if automatic != anstream::ColorChoice::Never => Colour::On,
            _ => Colour::Off,
        };
        Output { json, colour }
    }

    /// Shows a drawing and text to a person who is playing. It fails if nobody reads any more.
    pub fn show(self, picture: &str, text: &str) -> io::Result<()> {
        let all = picture.to_owned() + &printable(text);
        if self.json { to_stderr(&all) } else { to_stdout(&all) }
    }

    /// A remark that is no part of the result.
    pub fn note(self, text: &str) {
        // With standard error gone, there is nowhere to report that it is.
        let _ = to_stderr(&line(&printable(text)));
    }

    /// A line of progress, if a person is watching.
    pub fn progress(self, text: impl FnOnce() -> String) {
        if io::stderr().is_terminal() {
            self.note(&text());
        }
    }

    /// Prints the report of a command that goes on running, whether or not anybody reads it.
    pub fn announce(self, report: &Report) {
        let _ = self.print(report);
    }

    fn print(self, report: &Report) -> io::Result<()> {
        match self.json {
            true if report.json.is_null() => Ok(()),
            true => to_stdout(&format!("{}\n", report.json)),
            false => to_stdout(&(report.picture.clone() + &line(&printable(&report.text)))),
        }
    }

    /// Prints the report, and ends the program and its outside engines.
    pub fn finish(self, report: Report) -> ! {
        let _exit = hold_exit();
        end_all_engines();
        let written = self.print(&report);
        self.note(&report.message);
        match written {
            // A reader such as `head` may leave when it has seen enough.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                self.note(&format!("error: can't write to standard output: {error}"));
                process::exit(Status::Failed as i32)
            }
            _ => process::exit(report.status as i32),
        }
    }
}

/// The text with one line end, unless it is empty.
fn line(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{}\n", text.trim_end()) }
}

fn to_stdout(text: &str) -> io::Result<()> {
    let mut stream = AutoStream::always(io::stdout().lock());
    stream.write_all(text.as_bytes()).and_then(|()| stream.flush())
}

fn to_stderr(text: &str) -> io::Result<()> {
    AutoStream::always(io::stderr().lock()).write_all(text.as_bytes())
}

/// Refuses a name that promises something else than SVG, or that can't be written.
pub fn expect_writable_svg(path: &Path) -> Result<(), Failure> {
    expect_ending(path, &["svg"]).and_then(|()| expect_writable(path))
}

/// Whether a name has one of these endings, in any letter case.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// Whether two paths lead to one file that exists.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}

/// Refuses a name with none of these endings, of which the first is the usual one.
pub fn expect_ending(path: &Path, endings: &[&str]) -> Result<(), Failure> {
    if has_ending(path, endings) {
        return Ok(());
    }
    let (name, usual) = (path.display(), endings[0]);
    Err(Failure::new(format!("can't write {name}: the name must end in `.{usual}`")))
}

/// Refuses a file that [`save`] couldn't write, so that this is known before long work.
pub fn expect_writable(path: &Path) -> Result<(), Failure> {
    let tried = match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::Error::other("it is a folder")),
        // A device or a pipe is written as it is.
        Ok(old) if !old.is_file() => Ok(()),
        _ => expect_unlocked(path).and_then(|()| tempfile::tempfile_in(folder_of(path)).map(drop)),
    };
    tried.map_err(|error| cannot_write(path, error))
}

/// Replacing a file asks only its folder for leave.
fn expect_unlocked(path: &Path) -> io::Result<()> {
    let is_locked = fs::metadata(path).is_ok_and(|file| file.permissions().readonly());
    if is_locked { Err(io::Error::other("it is read-only")) } else { Ok(()) }
}

pub fn cannot_write(path: &Path, error: io::Error) -> Failure {
    Failure::new(format!("can't write {}: {error}", path.display()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file that the user asked for.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    write_file(path, contents.as_ref()).map_err(|error| cannot_write(path, error))
}

/// Replaces a file in one step, so that a reader sees all of the old or all of the new.
/// A link keeps pointing at the file, and the file keeps its permissions.
fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let _exit = hold_exit();
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(&path, bytes);
    }
    expect_unlocked(&path)?;
    let create = |draft: &Path| fs::File::create_new(draft);
    let mut draft = tempfile::Builder::new().make_in(folder_of(&path), create)?;
    draft.write_all(bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

//! `new`: a first rule file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, is_separator};

use clap::Args;
use plyground::{RuleFile, bundled_games};
use serde_json::json;

use super::output::Output;
use super::report::{Failure, Report};

pub const TEMPLATE: &str = include_str!("template.game");
const TEMPLATE_TITLE: &str = "My game";

#[derive(Args)]
pub struct NewArgs {
    /// The name of the game, which is written to NAME.game
    name: String,
    /// Start from a copy of this bundled game
    #[arg(long, value_name = "GAME")]
    from: Option<String>,
}

pub fn run(args: &NewArgs, output: Output) -> Result<Report, Failure> {
    let (file, name) = file_and_name(&args.name)?;
    let rules = match &args.from {
        Some(bundled) => bundled_text(bundled)?,
        None => TEMPLATE.replacen(TEMPLATE_TITLE, &title(name), 1),
    };
    create(Path::new(&file), &rules)?;

    let typed = shell_word(&file);
    if let Some(bundled) = bundled_games().find(|known| known.eq_ignore_ascii_case(name)) {
        let copy = match args.from {
            Some(_) => String::new(),
            None => format!(". To start from its rules, use `--from {bundled}`"),
        };
        output
            .note(&format!("note: `{name}` alone means the bundled game; yours is {typed}{copy}"));
    }
    let text = format!(
        "Wrote {file}. Try it:\n\n  plyground play {typed}\n\n\
         Then change it in any text editor, and look for mistakes with:\n\n  plyground check {typed}"
    );
    Ok(Report::new(json!({ "file": file, "from": args.from }), text))
}

/// The path to write, and the name in it without folders and extension.
fn file_and_name(typed: &str) -> Result<(String, &str), Failure> {
    let typed = typed.trim();
    let (stem, file) = match typed.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("game") => (stem, typed.into()),
        _ => (typed, format!("{typed}.game")),
    };
    let name = stem.rsplit(is_separator).next().unwrap_or(stem);
    if name.trim_matches(['.', ' ']).is_empty() || stem.contains(char::is_control) {
        return Err(Failure::new(format!(
            "`{typed}` is no name for a game; write one such as `plyground new stones`"
        )));
    }
    Ok((file, name))
}

fn bundled_text(name: &str) -> Result<String, Failure> {
    let rules = RuleFile::bundled(name).map_err(|_| {
        let advice = match crate::spec::nearest(name, bundled_games()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("write one of: {}", bundled_games().collect::<Vec<_>>().join(", ")),
        };
        Failure::new(format!("in --from: there is no bundled game `{name}`; {advice}"))
    })?;
    Ok(rules.text().into())
}

/// A name with a capital, and without the characters that quoted text can't hold.
fn title(name: &str) -> String {
    let mut characters = name.trim().chars().map(|character| match character {
        '"' | '“' | '”' | '„' => '\'',
        '\\' => '/',
        space if space == '_' || space.is_whitespace() => ' ',
        other => other,
    });
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// A path as it must be typed in a shell to reach the program as one argument that is no flag.
fn shell_word(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    if path.chars().all(|c| c.is_alphanumeric() || is_separator(c) || "-_.:+".contains(c)) {
        path
    } else if cfg!(windows) || !path.contains(['"', '$', '`', '\\', '!']) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}

/// Writes a file that isn't there yet, in folders that needn't be.
fn create(path: &Path, text: &str) -> Result<(), Failure> {
    let shown = path.display();
    let failure = |error: io::Error| Failure::new(format!("can't write {shown}: {error}"));
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failure)?;
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Failure::new(format!(
            "{shown} is already there, and was left as it is; choose another name"
        )),
        _ => failure(error),
    })?;
    file.write_all(text.as_bytes()).map_err(|error| {
        // Half a file would only stand in the way of the next try.
        let _ = fs::remove_file(path);
        failure(error)
    })
}

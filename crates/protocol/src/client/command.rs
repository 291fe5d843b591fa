//! From the text of a command to a program and its arguments, without a shell.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where Debian keeps engines. Not every PATH has these.
const GAME_FOLDERS: [&str; 2] = ["/usr/games", "/usr/local/games"];

pub(super) fn parse(text: &str) -> Result<Command, String> {
    let text = text.trim();
    // A path with spaces needs no quotes of its own.
    let words = if at_home(text).is_file() { vec![text.to_owned()] } else { split(text)? };
    let (program, arguments) = words.split_first().ok_or("the command is empty")?;
    let mut command = Command::new(locate(program));
    command.args(arguments.iter().map(|argument| at_home(argument)));
    Ok(command)
}

fn split(text: &str) -> Result<Vec<String>, String> {
    // In a Windows path a backslash escapes nothing. No argument can hold its stand-in.
    let has_paths = cfg!(windows) || text.contains(":\\");
    let masked = if has_paths { text.replace('\\', "\0") } else { text.into() };
    let words = shlex::split(&masked).ok_or("a quote isn't closed, or a backslash ends it")?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

fn at_home(word: &str) -> PathBuf {
    let inside = word.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
    inside.unwrap_or_else(|| word.into())
}

fn locate(program: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    if program.contains(std::path::is_separator)
        || env::split_paths(&path).any(|folder| folder.join(program).is_file())
    {
        return at_home(program);
    }
    let mut elsewhere = GAME_FOLDERS.iter().map(|folder| Path::new(folder).join(program));
    elsewhere.find(|file| file.is_file()).unwrap_or_else(|| program.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_as_a_shell_would_but_mean_nothing() {
        for (text, words) in [
            ("gnugo  --mode gtp", &["gnugo", "--mode", "gtp"][..]),
            ("'My Engine' \"a b\" $HOME; *", &["My Engine", "a b", "$HOME;", "*"]),
            (r"C:\Engines\new.exe -w nets\a", &[r"C:\Engines\new.exe", "-w", r"nets\a"]),
            (r#""C:\Program Files\x.exe" 'D:\'"#, &[r"C:\Program Files\x.exe", r"D:\"]),
        ] {
            assert_eq!(split(text).unwrap(), words);
        }
        assert!(split("'open").is_err() && parse(" ").is_err());
    }
}

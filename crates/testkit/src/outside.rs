//! Other people's programs, which `scripts/test` installs. Where one is missing its test is skipped
//! with a notice, but not if `CI` is set.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The path of a program. Debian keeps games where root's PATH doesn't look.
pub fn program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(["/usr/games".into()]);
    folders.map(|folder| folder.join(name)).find(|file| file.is_file()).or_else(|| missing(name))
}

/// Python with this module, about to run a script of `tests/peers/`.
pub fn python(module: &str, script: &str) -> Option<Command> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let has_module = |python: &PathBuf| {
        let tried = Command::new(python).args(["-c", &format!("import {module}")]).output();
        tried.is_ok_and(|output| output.status.success())
    };
    let candidates = [root.join("target/python/bin/python"), "python3".into()];
    let mut command =
        Command::new(candidates.into_iter().find(has_module).or_else(|| missing(module))?);
    command.arg("-B").arg(root.join("tests/peers").join(script));
    Some(command)
}

fn missing(name: &str) -> Option<PathBuf> {
    assert!(env::var_os("CI").is_none(), "`{name}` is missing; `scripts/test` installs it");
    // The test harness would swallow `eprintln!`.
    let _ = writeln!(std::io::stderr(), "skipped: `{name}` is missing; `scripts/test` installs it");
    None
}

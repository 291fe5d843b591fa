//! The manual: its commands and those of `--help` run, and its links lead somewhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fs, thread};

use plyground::{RecordFormat, RecordInfo, write_record};
use plyground_testkit::outside;

use crate::support::{Folder, ROOT, load, program, random_games, run};

/// A command that is still at work after this long has accepted its input, and is interrupted.
const PATIENCE: Duration = Duration::from_millis(700);

static CHESS: LazyLock<String> = LazyLock::new(|| {
    let (game, mut text) = (load("chess"), String::new());
    random_games(&game, 1, |line| {
        if line.moves().len() == 40 {
            text = write_record(RecordFormat::Pgn, line, &RecordInfo::default()).unwrap();
        }
    });
    text
});

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let pages = docs.chain([Path::new(ROOT).join("README.md")]);
    let pages = pages.filter(|path| path.extension().is_some_and(|end| end == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The words of each indented command of ours, up to any comment, pipe or redirection.
fn commands(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\\\n", " ");
    let lines = text.lines().filter(|line| line.starts_with("  "));
    let lines = lines.filter_map(|line| {
        let line = line.trim_start().trim_start_matches("$ ");
        line.strip_prefix("plyground ").or(line.strip_prefix("cargo run --release -- "))
    });
    let words = lines.filter(|line| !line.starts_with('=')).map(|line| shlex::split(line).unwrap());
    words.map(|it| it.into_iter().take_while(|word| word != "|" && word != ">").collect()).collect()
}

/// The files that the examples speak of.
fn desk() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("my")).unwrap();
    for name in ["examples", "tests"] {
        std::os::unix::fs::symlink(Path::new(ROOT).join(name), folder.path(name)).unwrap();
    }
    for name in ["my.game", "three.game", "my/rules.game", "my/variant.game"] {
        folder.file(name, include_str!("../../games/tictactoe.game"));
    }
    folder.file("old.sgs", include_str!("../../examples/classic/four.sgs"));
    folder.file("game.oth", "f5d6c3");
    folder.file("games.pgn", CHESS.repeat(12));
    folder
}

fn assert_runs(folder: &Folder, words: &[String]) {
    let mut words: Vec<_> = words.iter().map(String::as_str).collect();
    // Each plug-in has its own test.
    if words.iter().any(|word| word.contains("tapatan.so") || word.contains("libsquares.so")) {
        return;
    }
    let mut path = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    for engine in
        words.iter().filter_map(|word| word.split_once("cmd=")?.1.split([' ', ',']).next())
    {
        let Some(engine) = outside::program(engine) else { return };
        path.extend(engine.parent().map(PathBuf::from));
    }
    if words[0] == "studio" {
        if plyground_studio::missing().is_some() {
            return;
        }
        words.extend(["--no-open", "--port=0"]);
    }
    // An earlier `play` may have saved a game in which nobody moved.
    folder.file("game.pgn", &*CHESS);
    let (mut command, errors) = (program(&words), folder.path("errors"));
    command.env("PATH", std::env::join_paths(path).unwrap()).env("PLYGROUND_HOME", folder.root());
    command.current_dir(folder.root()).stdin(Stdio::null()).stdout(Stdio::null());
    let mut child = command.stderr(fs::File::create(&errors).unwrap()).spawn().unwrap();
    let (began, writes_for_later) = (Instant::now(), ["build", "new", "show"].contains(&words[0]));
    while child.try_wait().unwrap().is_none() && (writes_for_later || began.elapsed() < PATIENCE) {
        thread::sleep(Duration::from_millis(10));
    }
    let is_at_work = child.try_wait().unwrap().is_none();
    if is_at_work {
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    }
    let (status, errors) = (child.wait().unwrap().code(), fs::read_to_string(errors).unwrap());
    assert!(status == Some(0) || is_at_work && status == Some(130), "{words:?}: {errors}");
}

#[test]
fn the_commands_of_the_docs_run() {
    let mut count = 0;
    for commands in pages().iter().map(|(_, text)| commands(text)).filter(|it| !it.is_empty()) {
        let folder = desk();
        commands.iter().for_each(|words| assert_runs(&folder, words));
        count += commands.len();
    }
    assert!(count > 60, "{count}");
}

fn command_names() -> Vec<String> {
    let help = run(&["--help"]).out;
    let lines = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|it| !it.is_empty());
    let names = lines.map(|line| line.split_whitespace().next().unwrap().to_owned());
    names.filter(|name| name != "help").collect()
}

#[test]
fn every_command_has_examples_that_run() {
    let folder = desk();
    commands(&run(&["--help"]).out).iter().for_each(|words| assert_runs(&folder, words));
    fs::remove_file(folder.path("stones.game")).unwrap();
    for name in command_names() {
        let examples = commands(&run(&[&name, "--help"]).out);
        assert!(!examples.is_empty() && examples.iter().all(|words| words[0] == name), "{name}");
        examples.iter().for_each(|words| assert_runs(&folder, words));
    }
}

#[test]
fn every_command_and_flag_is_in_the_docs() {
    let (docs, mut missing) = (pages().into_iter().map(|it| it.1).collect::<String>(), Vec::new());
    for name in command_names() {
        let help = run(&[&name, "--help"]).out;
        let flags = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let flags = flags.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")));
        let own = format!("`{name}");
        missing.extend(flags.chain([&*own]).filter(|&it| !docs.contains(it)).map(String::from));
    }
    assert_eq!(missing, [""; 0]);
}

fn anchors(text: &str) -> BTreeSet<String> {
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let heading = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        heading.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let readme = include_str!("../../README.md");
    for (path, text) in pages() {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("[docs/{name}]")), "{name}");
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&file).unwrap()).contains(anchor);
            assert!(file.exists() && (anchor.is_empty() || has_anchor()), "{name}: {link}");
        }
    }
}

#[test]
fn bash_completes_commands_flags_games_and_players() {
    let folder = Folder::new();
    let script = folder.file("plyground.bash", run(&["completions", "bash"]).out);
    let ask = r#"source "$1"; shift; COMP_WORDS=(plyground "$@"); COMP_CWORD=$#
        _plyground plyground "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[*]}""#;
    for (typed, offered) in [
        ("ana", "analyze"),
        ("play rev", "reversi"),
        ("play go --sec", "--second"),
        ("play go --second al", "alphabeta"),
        ("match go mc", "mcts"),
    ] {
        let mut bash = Command::new("bash");
        let said = bash.args(["-c", ask, "bash", &script]).args(typed.split(' ')).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&said.stdout).trim(), offered, "{said:?}");
    }
    for (shell, part) in [("zsh", "\"files:file:_files\""), ("fish", "-a \"amazons ")] {
        assert!(run(&["completions", shell]).out.contains(part), "{shell}");
    }
}

//! Each crate knows only what `docs/architecture.md` allows.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::ROOT;

/// A folder of `crates/`, the crates of ours that it may use, and what else it may touch.
const LAYERS: &[(&str, &[&str], &[&str])] = &[
    ("arena", &["core", "draw", "formats", "protocol", "search"], &[FILES, JSON]),
    ("blocks", &["core", "lang"], &[]),
    ("compile", &["core", "lang", "plugin"], &[FILES, PROGRAMS]),
    ("core", &[], &[]),
    ("draw", &["core", "formats"], &[]),
    ("formats", &["core"], &[]),
    ("lang", &["core"], &[]),
    ("plugin", &["core"], &[FILES]),
    ("protocol", &["core", "draw", "formats", "search"], &[FILES, PROGRAMS]),
    ("search", &["core"], &[]),
    ("studio", &[], &[JSON, NETWORK]),
    ("testkit", &["core", "lang"], &[FILES, PROGRAMS, TERMINAL]),
];

/// Ways out of a crate, each as the words that show it.
const FILES: &str = "fs::|File::open|File::create";
const PROGRAMS: &str = "process::Command|Command::new";
const NETWORK: &str = "TcpListener|TcpStream";
const TERMINAL: &str = "println!|io::stdout|io::stderr|io::stdin";
const JSON: &str = "serde_json";

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each line of a crate's own code with its file, without comments and unit tests.
fn code(name: &str) -> Vec<(PathBuf, String)> {
    let files = sources(&Path::new(ROOT).join("crates").join(name).join("src")).into_iter();
    let files =
        files.filter(|path| path.extension().unwrap() == "rs" && !path.ends_with("tests.rs"));
    let lines = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        lines
            .map(|line| (path.clone(), line.split("//").next().unwrap().into()))
            .collect::<Vec<_>>()
    };
    files.flat_map(lines).collect()
}

#[test]
fn each_crate_uses_only_its_own_layers() {
    assert_eq!(fs::read_dir(Path::new(ROOT).join("crates")).unwrap().count(), LAYERS.len());
    for (name, crates, ways) in LAYERS {
        let manifest = fs::read_to_string(format!("{ROOT}/crates/{name}/Cargo.toml")).unwrap();
        let tables = manifest.split("\n[").filter(|table| !table.starts_with("dev-dependencies"));
        let used = tables.flat_map(str::lines).filter_map(|line| line.strip_prefix("plyground-"));
        let used: Vec<_> = used.filter_map(|line| line.split(['.', ' ']).next()).collect();
        assert_eq!(used, *crates, "{name}");
        let closed = [FILES, PROGRAMS, NETWORK, TERMINAL, JSON].into_iter();
        let signs: Vec<_> =
            closed.filter(|way| !ways.contains(way)).flat_map(|way| way.split('|')).collect();
        for (path, line) in code(name) {
            assert!(!signs.iter().any(|sign| line.contains(sign)), "{}: {line}", path.display());
        }
    }
}

#[test]
fn search_and_the_compiler_name_no_game() {
    for (path, line) in ["search", "compile"].into_iter().flat_map(code) {
        let lower = line.to_lowercase();
        let mut words = lower.split(|c: char| !c.is_alphanumeric());
        // These two are also a plain word and the shape of a cell.
        let is_game = |word| {
            !["go", "hex"].contains(&word) && plyground::bundled_games().any(|it| it == word)
        };
        assert!(!words.any(is_game), "{}: {line}", path.display());
    }
}

//! The games in `bench/games`, which aren't bundled. Their perft counts were computed with
//! OpenSpiel 2.0.2 (Marc Lanctot and others), in whole moves: from the start, from the middle of
//! random games, and from two moves before their end.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use plyground::{Backend, RuleFile, RuleGame, perft};
use plyground_lang::{Source, check};
use plyground_testkit::{Oracle, agree, conformance};

use crate::support::{ROOT, line_at};

/// A game's name and its options.
type Variant = (&'static str, &'static str);

/// Each variant in the table, in machine code and for the tree evaluator.
static GAMES: LazyLock<BTreeMap<Variant, (RuleGame, Oracle)>> = LazyLock::new(|| {
    let variants: BTreeSet<_> = rows().map(|[name, options, ..]| (name, options)).collect();
    variants.into_iter().map(|variant| (variant, build(variant))).collect()
});

fn folder() -> PathBuf {
    Path::new(ROOT).join("bench/games")
}

/// Game, options, moves, depth and leaves.
fn rows() -> impl Iterator<Item = [&'static str; 5]> {
    let lines = include_str!("../../bench/games/perft.tsv").lines().skip(1);
    lines.map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

fn build((name, options): Variant) -> (RuleGame, Oracle) {
    let name = format!("{name}.game");
    let file = RuleFile::from_text(&name, &std::fs::read_to_string(folder().join(&name)).unwrap());
    let pairs = options.split_terminator(',').map(|option| option.split_once('=').unwrap());
    let pairs: Vec<(String, String)> =
        pairs.map(|(key, value)| (key.into(), value.into())).collect();
    let rules = check(&Source::new(&name, file.text()), &pairs).unwrap().rules;
    let file = pairs.iter().fold(file, |file, (key, value)| file.with_option(key, value));
    (file.compile(Backend::Native).unwrap().game, Oracle::new(rules).unwrap())
}

#[test]
fn every_file_has_counts() {
    let paths = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let files: BTreeSet<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "game")).collect();
    assert_eq!(files, rows().map(|[name, ..]| folder().join(format!("{name}.game"))).collect());
}

#[test]
fn perft_matches_openspiel() {
    let stop = AtomicBool::new(false);
    for [name, options, moves, depth, leaves] in rows() {
        let (game, _) = &GAMES[&(name, options)];
        let found = perft(&line_at(game, "", moves), depth.parse().unwrap(), &stop);
        assert_eq!(found, Ok(Some(leaves.parse().unwrap())), "{name}:{options} after `{moves}`");
    }
}

#[test]
fn every_game_conforms() {
    for (variant, (game, _)) in &*GAMES {
        conformance(game, 1, 2).unwrap_or_else(|failure| panic!("{variant:?}: {failure}"));
    }
}

/// The tree evaluator is slow, so a game that is listed with options plays only with those.
#[test]
fn machine_code_and_the_tree_evaluator_agree() {
    let last_of_each: BTreeMap<_, _> = GAMES.keys().copied().collect();
    for variant in last_of_each {
        let (game, oracle) = &GAMES[&variant];
        agree(game, oracle, 3, 1).unwrap_or_else(|failure| panic!("{variant:?}: {failure}"));
    }
}

//! Classic scripts as games, and `convert`.

use std::path::Path;

use plyground::{Backend, Game, Line, RuleFile};

use crate::support::{Folder, ROOT, failure, json, legal, load, random_games, run};

const FOUR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/classic/four.sgs");
const FLIP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/classic/flip.sgs");

/// Tic-tac-toe that leaves `win` to us.
const NOUGHTS: &str = "function init { setWidth({3}) setHeight({3}) setDepth({2}) }
function checkMove { return cellEmpty(param0[{1}], param0[{2}]) }
function makeMove {
  setCell(param0[{1}], param0[{2}], param0[{0}])
  setScore($win(), {1})
}
function endGame { return $win() }
";

fn complete_games<G: Game>(line: &mut Line<'_, G>) -> u64 {
    let moves = line.legal_moves().unwrap();
    let mut games = u64::from(moves.is_empty());
    for legal in moves {
        line.play(&legal.actions).unwrap();
        games += complete_games(line);
        line.undo();
    }
    games
}

#[test]
fn tic_tac_toe_has_its_games_and_is_a_draw() {
    let folder = Folder::new();
    let article = Path::new(ROOT).join("../shared/data/classic/article.sgs");
    let article = article.is_file().then(|| article.to_str().unwrap().to_owned());
    for script in article.into_iter().chain([folder.file("noughts.sgs", NOUGHTS)]) {
        assert_eq!(complete_games(&mut Line::new(&load(&script))), 255_168);
        assert!(run(&["solve", &script]).out.contains("draw"));
        let warnings = json(&["check", &script])["warnings"].clone();
        assert_eq!(warnings.as_array().unwrap().len(), 1, "{warnings}");
        assert!(warnings[0]["message"].as_str().unwrap().contains("`win`"));
    }
}

#[test]
fn the_example_is_connect_four() {
    let leaves = |game| json(&["perft", game, "8"])["leaves"].as_u64().unwrap();
    assert_eq!(leaves(FOUR), leaves("connect4"));
}

#[test]
fn a_converted_script_is_the_same_game_with_the_same_depth() {
    let folder = Folder::new();
    let converted = folder.path("flip.game");
    json(&["convert", FLIP, "-o", &converted]);
    json(&["fmt", "--check", &converted]);
    let rules = load(&converted);
    random_games(&load(FLIP), 3, |line| {
        let mut twin = Line::new(&rules);
        line.moves().iter().for_each(|played| twin.play_text(&played.text).unwrap());
        assert_eq!(legal(&mut twin), legal(&mut line.onward()));
        assert_eq!(twin.payoff(), line.onward().payoff());
    });
    for game in [FLIP, &converted] {
        for (player, depth) in [("minimax", 4), ("alphabeta", 4), ("alphabeta:depth=2", 2)] {
            assert_eq!(json(&["analyze", game, "--player", player])["depth"], depth, "{player}");
        }
    }
}

#[test]
fn mistakes_and_faults_are_placed_in_the_script() {
    let folder = Folder::new();
    let with = |line: &str| folder.file("bad.sgs", NOUGHTS.replace("setScore($win(), {1})", line));
    let converted = folder.path("bad.game");
    failure(&["convert", &with("x = 1"), "-o", &converted], 1, "bad.sgs:5:7");
    assert!(!Path::new(&converted).exists());
    failure(&["check", &with("x = divn({1}, param0[{1}])")], 1, "bad.sgs:5:7: division by zero");
    failure(&["check", &with("$makeMove(param0)")], 1, "bad.sgs:3:1: the recursion of `$makeMove`");
    failure(&["convert", FLIP, "-o", &folder.path("flip.sgs")], 1, "must end in `.game`");
}

#[test]
fn the_manual_has_a_script_that_runs() {
    let (_, rest) = include_str!("../../docs/classic.md").split_once("```sgs").unwrap();
    let (script, _) = rest.split_once("```").unwrap();
    let rules = RuleFile::from_script("rows.sgs", script.as_bytes()).unwrap();
    let game = rules.compile(Backend::Interpreter).unwrap().game;
    let mut line = Line::new(&game);
    ["a1", "b1", "c1"].iter().for_each(|text| line.play_text(text).unwrap());
    assert_eq!(line.payoff(), Ok(Some(1)));
}

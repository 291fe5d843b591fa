//! What must hold for every bundled game, in seeded random games.

use plyground::{
    Backend, Game, Notation, RuleFile, general_position_text, line_position_text, position_text,
    read_position,
};
use plyground_lang::{Source, check};
use plyground_testkit::{Oracle, agree, conformance};

use crate::support::random_games;

/// Options that change a game's rules, or the number of words in its sets.
const OPTIONS: &[(&str, &[(&str, &str)])] = &[
    ("connect4", &[("width", "12"), ("height", "11")]),
    ("go", &[("size", "2")]),
    ("go", &[("size", "13"), ("komi", "-0.5")]),
    ("gomoku", &[("size", "8"), ("exact", "true")]),
    ("hex", &[("size", "2"), ("swap", "true")]),
    ("hex", &[("size", "19")]),
    ("kalah", &[("stock", "12")]),
    ("morris", &[("flying", "false")]),
];

fn rule_files() -> impl Iterator<Item = (RuleFile, Oracle)> {
    let plain = plyground::bundled_games().map(|name| (name, &[][..]));
    plain.chain(OPTIONS.iter().copied()).map(|(name, options)| {
        let file = RuleFile::bundled(name).unwrap();
        let pairs: Vec<_> =
            options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        let rules =
            check(&Source::new(&format!("{name}.game"), file.text()), &pairs).unwrap().rules;
        let file = options.iter().fold(file, |file, (key, value)| file.with_option(key, value));
        (file, Oracle::new(rules).unwrap())
    })
}

#[test]
fn every_game_conforms_on_both_back_ends() {
    for (file, _) in rule_files() {
        conformance(&file.compile(Backend::Native).unwrap().game, 1, 4).unwrap();
        conformance(&file.compile(Backend::Interpreter).unwrap().game, 2, 1).unwrap();
    }
}

#[test]
fn machine_code_the_interpreter_and_the_tree_evaluator_agree() {
    for (file, oracle) in rule_files() {
        let native = file.compile(Backend::Native).unwrap().game;
        let interpreted = file.compile(Backend::Interpreter).unwrap().game;
        // The evaluator goes cell by cell, in games that last as many moves as there are cells.
        let is_large = native.info().board.is_some_and(|board| board.cells.len() >= 100);
        agree(&native, &oracle, 3, if is_large { 1 } else { 4 }).unwrap();
        agree(&native, &interpreted, 4, 4).unwrap();
    }
}

#[test]
fn position_and_move_texts_round_trip() {
    for (file, _) in rule_files() {
        let game = file.compile(Backend::Native).unwrap().game;
        let notation = game.info().notation;
        let conventional =
            matches!(notation, Some(Notation::Chess | Notation::Draughts | Notation::Othello));
        random_games(&game, 5, |line| {
            let (general, text) =
                (general_position_text(&game, line.state()), line_position_text(line, 1));
            assert_eq!(text != general, conventional, "{text}");
            assert_eq!(read_position(&game, &general).unwrap().state, *line.state(), "{general}");

            let read = read_position(&game, &text).unwrap();
            assert_eq!(position_text(&game, &read.state, read.move_number), text);
            assert!(read.repairs.is_empty(), "{text}");
            let mut expected = game.view(line.state());
            if notation == Some(Notation::Draughts) {
                expected.set_variable("quiet", plyground::Value::Int(0));
            }
            assert_eq!(game.view(&read.state), expected, "{text}");

            let mut again = line.clone();
            if let Some(last) = again.undo() {
                again.play_text(&last.text.to_uppercase()).unwrap();
                assert_eq!(again.state(), line.state(), "{}", last.text);
            }
        });
    }
}

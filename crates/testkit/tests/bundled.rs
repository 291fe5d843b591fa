//! The oracle on the bundled games, against counts from other programs.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use plyground_core::{Line, perft};
use plyground_lang::{Source, check};
use plyground_testkit::{Oracle, bundled, conformance};

fn oracle(name: &str, options: &[(&str, &str)]) -> Oracle {
    let (_, text) = bundled().into_iter().find(|(known, _)| known == name).unwrap();
    let options: Vec<_> =
        options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Oracle::new(check(&Source::new(name, &text), &options).unwrap().rules).unwrap()
}

fn line<'g>(game: &'g Oracle, moves: &str) -> Line<'g, Oracle> {
    let mut line = Line::new(game);
    moves.split_whitespace().for_each(|text| line.play_text(text).unwrap());
    line
}

fn leaves(name: &str, moves: &str, depth: usize) -> u64 {
    let by_rule = matches!(name, "chess" | "checkers" | "russian-draughts" | "morris");
    let game = oracle(name, if by_rule { &[("draw_rules", "false")] } else { &[] });
    let stop = AtomicBool::new(false);
    line(&game, moves).ask(|game, state, cx| perft(game, state, depth, &stop, cx)).unwrap().unwrap()
}

#[test]
fn perft_from_the_start() {
    let counts = [
        ("tictactoe", 5, 15120),
        ("connect4", 4, 2401),
        ("reversi", 5, 1396),
        ("breakthrough", 2, 484),
        ("hex", 1, 121),
        ("gomoku", 1, 225),
        ("chess", 3, 8902),
        ("checkers", 5, 7361),
        ("russian-draughts", 5, 7482),
        ("go", 2, 6643),
        ("amazons", 1, 2176),
        ("kalah", 5, 4690),
        ("morris", 2, 552),
    ];
    for (name, depth, count) in counts {
        assert_eq!(leaves(name, "", depth), count, "{name}");
    }
}

#[test]
fn small_rows_of_the_reference_table() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/perft.tsv");
    let table = std::fs::read_to_string(path).unwrap();
    for row in table.lines().skip(1) {
        let [name, position, moves, depth, count, ..] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let (depth, count) = (depth.parse().unwrap(), count.parse().unwrap());
        if position.is_empty() && (1..3000).contains(&count) {
            assert_eq!(leaves(name, moves, depth), count, "{row}");
        }
    }
}

fn texts(game: &Oracle, moves: &str) -> Vec<String> {
    line(game, moves).legal_moves().unwrap().into_iter().map(|legal| legal.text).collect()
}

#[test]
fn superko_forbids_more_than_simple_ko() {
    assert_eq!(texts(&oracle("go", &[("size", "2")]), "a1 b2 b1 a2 a1 b1"), ["pass"]);
}

#[test]
fn a_player_without_a_disc_to_place_passes() {
    let reversi = oracle("reversi", &[]);
    assert_eq!(texts(&reversi, "d3 c3 b3 b2 e6 a3 a1 c1"), ["pass"]);
    assert_eq!(texts(&reversi, "d3 c3 b3 b2 e6 a3 a1 c1 pass"), ["e3", "f6"]);
}

#[test]
fn chess_ends_by_mate_and_by_repetition() {
    let chess = oracle("chess", &[]);
    assert_eq!(line(&chess, "f2f3 e7e5 g2g4 d8h4").payoff(), Ok(Some(-1)));
    let shuffle = "g1f3 g8f6 f3g1 f6g8 ";
    assert_eq!(line(&chess, shuffle).payoff(), Ok(None));
    assert_eq!(line(&chess, &shuffle.repeat(2)).payoff(), Ok(Some(0)));
}

#[test]
fn every_game_conforms() {
    for (name, _) in bundled() {
        let options: &[_] = match name.as_str() {
            "go" | "hex" | "gomoku" => &[("size", "5")],
            _ => &[],
        };
        conformance(&oracle(&name, options), 1, 1).unwrap();
    }
}

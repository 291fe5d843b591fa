//! `solve`, against other programs' answers and as people use it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use plyground::{Game, Settings, solve};

use crate::reference::rows;
use crate::support::{Folder, failure, json, line_at, load, run};

#[test]
fn values_and_best_moves_match_the_reference() {
    let full = std::env::var_os("PLYGROUND_FULL_SOLVE").is_some();
    let (mut games, mut settings, mut checked) = (BTreeMap::new(), Settings::default(), 0);
    for (number, row) in rows("solve.tsv", 8).into_iter().enumerate() {
        let [name, position, moves, value, plies, best, level, source] = &row[..] else {
            panic!("{row:?}")
        };
        let is_slow = match name.as_str() {
            "reversi" => level.parse::<u32>().unwrap() > 16,
            _ => plies.parse::<u32>().unwrap() > 17,
        };
        if is_slow && !full {
            continue;
        }
        let game = &*games.entry(name.clone()).or_insert_with(|| load(name));
        let mut line = line_at(game, position, moves);
        settings.threads = Some(1 + number % 2);
        let solution = solve(&line, &settings, &AtomicBool::new(false), |_| ()).unwrap();
        let (case, value) = (format!("{row:?}: {solution:?}"), value.parse().unwrap());
        assert_eq!(solution.value, Some(value), "{case}");
        let keeping = source.split_once("keep=").map_or(best.as_str(), |(_, moves)| moves);
        assert!(keeping.split(' ').any(|text| text == solution.line[0]), "{case}");
        let sign = game.to_move(line.state()).sign();
        solution.line.iter().for_each(|text| line.play_text(text).unwrap());
        assert_eq!(line.payoff().unwrap(), Some(value * sign), "{case}");
        if name == "chess" || name == "tictactoe" {
            assert_eq!(solution.line.len().to_string(), *plies, "{case}");
            assert!(best.split(' ').any(|text| text == solution.line[0]), "{case}");
            assert!(solution.nodes < 100_000, "{case}");
        }
        checked += 1;
    }
    assert!(checked >= 22, "{checked}");
}

#[test]
fn the_answer_is_for_the_player_to_move_in_shown_units() {
    let lost = json(&["solve", "tictactoe", "--moves", "b2 b1 a1", "--threads", "1"]);
    assert!(lost["value"] == -1 && lost["best"] == "c3" && lost["distance"] == 4, "{lost}");
    assert!(lost["proven"] == true && lost["nodes"].as_u64() > Some(1) && lost["seconds"].is_f64());
    // With superko and no komi, Black wins 2x2 Go by one point.
    assert_eq!(json(&["solve", "go:size=2,komi=0.5"])["value"], 0.5);
    assert_eq!(json(&["solve", "[[3, 5], [2, 9]]", "--moves", "a"])["value"], -3);
    let over = json(&["solve", "tictactoe", "--moves", "a1 a2 b1 b2 c1"]);
    assert!(over["value"] == -1 && over["best"].is_null(), "{over}");
    let text = run(&["solve", "tictactoe", "--moves", "a1 a2 b1 b2"]).out;
    assert!(text.starts_with("Value:     win within 1 move, for X\nBest move: c1\n"), "{text}");
}

#[test]
fn a_limit_gives_bounds_and_no_value() {
    for limit in [["--nodes", "30k"], ["--time", "50ms"]] {
        let stopped = json(&[&["solve", "chess"], &limit[..]].concat());
        assert!(stopped["value"].is_null() && stopped["proven"] == false, "{stopped}");
        assert!(
            stopped["bounds"][0] == -1 && stopped["bounds"][1] == 1 && stopped["best"].is_string()
        );
    }
    let text = run(&["solve", "kalah", "--nodes", "5"]).out;
    assert!(text.starts_with("Value:     unknown, for South"), "{text}");
    failure(&["solve", "nim", "--time", "soon"], 1, "--time takes");
    failure(&["solve", "nim", "--threads", "0"], 2, "--threads");
}

#[test]
fn a_game_that_need_not_end_has_no_value() {
    let folder = Folder::new();
    let file = folder.file("wait.game", "players A, B\nmove wait {}\nmove resign { lose }");
    let answer = json(&["solve", &file]);
    assert!(answer["value"].is_null() && answer["endless"] == true, "{answer}");
    assert!(run(&["solve", &file]).out.contains("limit of 10,000 moves"));
}

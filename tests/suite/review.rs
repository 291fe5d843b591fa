//! `analyze --review`.

use std::io::{BufRead, BufReader};

use serde_json::Value as Json;

use crate::support::{Folder, Run, failure, json, program, run};

fn review(game: &str, moves: &str, player: &str) -> Json {
    json(&["analyze", game, "--review", "--moves", moves, "--player", player, "--seed", "1"])
}

/// The moves with their marks.
fn marked(review: &Json) -> String {
    let text = |entry: &Json, key: &str| entry[key].as_str().unwrap_or("").to_owned();
    let moves = review["moves"].as_array().unwrap().iter();
    moves.map(|entry| text(entry, "move") + &text(entry, "mark")).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_move_that_changes_the_proved_result_is_a_blunder() {
    let found = review("tictactoe", "b2 a2 c2 a1 a3 c1 b1 b3 c3", "alphabeta:depth=9");
    assert_eq!(marked(&found), "b2 a2?? c2?? a1 a3 c1 b1 b3 c3");
    let (third, last) = (&found["moves"][2], &found["moves"][8]);
    assert!(third["value"] == 0 && third["best"]["value"] == 1 && third["loss"] == 0.5, "{third}");
    assert_eq!(third["best"]["line"][0], third["best"]["move"]);
    assert!(last["forced"] == true && last["number"] == 9, "{last}");
    let first = &found["players"][0];
    assert!(first["moves"] == 5 && first["blunders"] == 1 && first["best"] == 3, "{first}");
}

#[test]
fn an_extra_turn_keeps_its_sign_and_a_smaller_win_is_dubious() {
    let rules = r#"
        game "Twice"
        players Ann, Bob
        var taken = 0
        move take(n in 1..2) {
          if taken == 0 { taken = n; again } else { taken += n; if taken == 2 { lose } else { win } }
        }
    "#;
    let folder = Folder::new();
    let game = folder.file("twice.game", rules);
    let found = review(&game, "1 1", "auto:depth=4");
    assert_eq!(marked(&found), "1 1??");
    assert!(found["players"][0]["moves"] == 2 && found["players"][1]["moves"] == 0, "{found}");

    let tree = "[[3, 5], [2, 9], [-1, 4]]";
    let moves = json(&["show", tree])["moves"].clone();
    for (at, mark) in [(0, Json::Null), (1, "?!".into()), (2, "??".into())] {
        let found = review(tree, moves[at].as_str().unwrap(), "auto:depth=2");
        assert_eq!(found["moves"][0]["mark"], mark, "{found}");
    }
}

#[test]
fn estimates_are_judged_whatever_their_scale() {
    let found = review("chess", "e2e4 e7e5 d1h5 b8c6 h5f7 e8f7", "auto:depth=3");
    let marks = marked(&found);
    assert!(marks.starts_with("e2e4 e7e5 d1h5 ") && marks.ends_with(" h5f7?? e8f7"), "{marks}");

    let folder = Folder::new();
    let rules = include_str!("../../games/reversi.game");
    let scaled = rules.replace(
        "return strength - opponent(strength)",
        "return 1000 * (strength - opponent(strength))",
    );
    assert_ne!(rules, scaled);
    let moves = "d3 c3 b3 b2 e6 a3 a1 c1 pass e3";
    let plain = review("reversi", moves, "alphabeta:depth=3");
    assert!(marked(&plain).contains('?'), "{plain}");
    assert_eq!(
        marked(&review(&folder.file("large.game", scaled), moves, "alphabeta:depth=3")),
        marked(&plain)
    );
    assert!(plain["moves"][8]["forced"] == true && plain["moves"][8]["mark"].is_null(), "{plain}");
}

#[test]
fn the_marks_are_saved_with_the_game() {
    let folder = Folder::new();
    let path = folder.path("reviewed.record");
    json(&["analyze", "tictactoe", "--review", "--moves", "a1 b2 b1 c3", "--save", &path]);
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(saved.contains("??") && saved.contains("better: c1"), "{saved}");
    assert_eq!(marked(&json(&["analyze", "--record", &path, "--review"])), "a1 b2 b1 c3??");
}

#[test]
fn win_rates_are_judged_too() {
    let found = review("hex:size=7", "d4 a1", "mcts:playouts=5000");
    assert!(marked(&found).starts_with("d4 a1?"), "{found}");
    assert_eq!(found["moves"][1]["value_kind"], "win_rate");
}

#[test]
fn the_text_names_the_better_move() {
    let args = [
        "analyze",
        "tictactoe",
        "--review",
        "--moves",
        "a1 b2 b1 c3",
        "--player",
        "minimax:depth=9",
    ];
    let Run { out, err, status } = run(&args);
    assert_eq!(status, 0);
    let row = out.lines().nth(3).unwrap();
    assert!(
        row.contains("c3??") && row.contains("proven loss") && row.contains("better: c1"),
        "{out}"
    );
    assert!(
        out.contains("1 blunder, 0 mistakes") && err.contains("move 4 of 4: c3??"),
        "{out}{err}"
    );
    assert_eq!(run(&[&args[..], &["--quiet"]].concat()).err, "");

    failure(&["analyze", "nim", "--review"], 1, "no moves to review");
    failure(
        &["analyze", "tictactoe", "--review", "--moves", "a1", "--player", "random"],
        1,
        "can't judge",
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_moves_so_far() {
    let moves = "e2e4 e7e5 ".to_owned()
        + "a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6 f2f3 f7f6 g2g3 g7g6 h2h3 h7h6";
    let args = [
        "analyze",
        "chess",
        "--review",
        "--json",
        "--moves",
        &moves,
        "--player",
        "auto:time=400ms",
    ];
    let mut child = program(&args).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().starts_with("move 1 of 16"));
    let signal = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    let run = Run::from(child.wait_with_output().unwrap());
    let found = run.json();
    assert!(run.status == 130 && found["interrupted"] == true, "{run:?}");
    assert!((1..16).contains(&found["moves"].as_array().unwrap().len()), "{found}");
}

//! `play`, with a script in place of the person.

use serde_json::json;

use crate::support::{Folder, json, run_typing};

#[test]
fn two_people_play_to_the_end() {
    let input =
        b"\xef\xbb\xbfA1\r\n\nz9\n\xff\xfe\nmoves\nb2\nundo\n a2 \nb1\nb2\nhint\nposition\nc1\n";
    let run = run_typing(&["play", "tictactoe", "--second", "human"], input);
    assert_eq!(run.status, 0, "{run:?}");
    let mut rest = run.out.as_str();
    for part in [
        "[X]",
        "`z9` is not a legal move.\nLegal moves: b1 c1 a2 b2 c2 a3 b3 c3",
        "Took back b2.",
        "Hint: c1 (proven win",
        "3/OO1/XX1 X",
        "Moves: a1 a2 b1 b2 c1\nX wins.",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in {}", run.out)).1;
    }
}

#[test]
fn undo_takes_back_the_reply_too() {
    let args = ["play", "reversi", "--second", "alphabeta:depth=2", "--json"];
    let run = run_typing(&args, b"undo\nf5\nundo\nd3\nQUIT\nc4\n");
    let moves = run.json()["moves"].as_array().unwrap().clone();
    assert_eq!((run.status, moves.len(), &moves[0]), (0, 2, &json!("d3")), "{run:?}");
    assert!(run.err.contains("no move of yours") && run.err.contains("Took back f5 "), "{run:?}");
}

#[test]
fn the_end_of_the_input_leaves_the_game() {
    let run = run_typing(&["play", "nim", "--second", "human", "--moves", "1", "--json"], b"2");
    let left = run.json();
    assert_eq!(
        (run.status, &left["moves"], &left["payoff"]),
        (0, &json!(["1", "2"]), &json!(null))
    );
}

#[test]
fn an_endless_line_is_one_wrong_move() {
    let input = [&vec![b'x'; 300_000][..], b"\n1\n"].concat();
    let run = run_typing(&["play", "nim", "--second", "human", "--json"], &input);
    assert_eq!(
        (run.err.matches("not a legal move").count(), &run.json()["moves"]),
        (1, &json!(["1"]))
    );
}

#[test]
fn a_move_may_be_named_like_a_command() {
    let folder = Folder::new();
    let path = folder.file("quit.game", "game \"G\"\nplayers A, B\nmove quit { lose }\n");
    let payoff = |input| run_typing(&["play", &path, "--json"], input).json()["payoff"].clone();
    assert_eq!([payoff(&b"quit\n"[..]), payoff(b"/quit\n")], [json!(-1), json!(null)]);
}

#[test]
fn a_game_between_programs_replays_to_its_payoff() {
    for name in plyground::bundled_games() {
        let played =
            json(&["play", name, "--first", "random", "--second", "auto:nodes=30", "--seed", "3"]);
        let moves: Vec<_> =
            played["moves"].as_array().unwrap().iter().filter_map(|text| text.as_str()).collect();
        let shown = json(&["show", name, "--moves", &moves.join(" ")]);
        assert!(
            played["payoff"].is_number() && shown["payoff"] == played["payoff"],
            "{name}: {played}"
        );
    }
}

//! `match`: its counts, its openings, and its folder.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use crate::support::{Folder, failure, json, program, run};

const PLAYERS: [&str; 2] = ["mcts:playouts=60", "alphabeta:depth=1"];

fn arguments<'a>(game: &'a str, players: &[&'a str], more: &[&'a str]) -> Vec<&'a str> {
    [&["match", game, "--seed", "5"], players, more].concat()
}

fn played(game: &str, players: &[&str], more: &[&str]) -> Json {
    json(&arguments(game, players, more))
}

fn counts(result: &Json) -> [u64; 5] {
    ["games", "distinct", "wins", "draws", "losses"].map(|key| result[key].as_u64().unwrap())
}

/// The stored games by their numbers, without their times.
fn stored(folder: &str) -> Vec<Json> {
    let text = fs::read_to_string(format!("{folder}/results.jsonl")).unwrap();
    let mut games: Vec<Json> = text.lines().map(|line| line.parse().unwrap()).collect();
    games.iter_mut().for_each(|game| game["thinking"] = Json::Null);
    games.sort_by_key(|game| game["number"].as_u64());
    games
}

#[test]
fn the_stronger_player_wins_from_either_place() {
    let strong = played("reversi", &["alphabeta:depth=3", "random"], &["--games", "20"]);
    assert_eq!(counts(&strong), [20, 20, 20, 0, 0]);
    assert!(strong["elo"].is_null() && strong["elo_high"].is_null(), "{strong}");
    assert!(strong["elo_low"].as_f64() > Some(100.0) && strong["forfeits"] == 0, "{strong}");
    assert!(strong["as_first"]["wins"] == 10 && strong["as_second"]["wins"] == 10, "{strong}");
    let weak = played("reversi", &["random", "alphabeta:depth=3"], &["--games", "7"]);
    assert_eq!(counts(&weak), [7, 7, 0, 0, 7]);
    assert!(weak["elo_low"].is_null() && weak["elo_high"].is_f64(), "{weak}");
}

#[test]
fn games_depend_on_the_seed_and_not_on_the_jobs() {
    let folder = Folder::new();
    let games = |name: &str, more: &[&str]| {
        let out = folder.path(name);
        played("connect4", &PLAYERS, &[&["--games", "12", "--out", &out], more].concat());
        stored(&out)
    };
    let alone = games("one", &["--jobs", "1"]);
    assert_eq!(alone, games("five", &["--jobs", "5"]));
    assert_ne!(alone, games("other", &["--seed", "6"]));
    for pair in alone.chunks(2) {
        assert_eq!(pair[0]["opening"], pair[1]["opening"]);
        assert_eq!([&pair[0]["players"][0], &pair[1]["players"][0]], PLAYERS);
    }
    for game in &alone {
        let record =
            folder.path(&format!("one/games/{:06}.record", game["number"].as_u64().unwrap()));
        assert_eq!(json(&["show", &record])["payoff"].as_f64(), game["payoff"].as_f64());
    }
}

#[test]
fn repeated_games_are_no_more_evidence() {
    let players = ["alphabeta:depth=3", "alphabeta:depth=1"];
    let [two, many] = ["2", "30"]
        .map(|games| played("reversi", &players, &["--games", games, "--opening-moves", "0"]));
    assert_eq!(counts(&many)[..2], [30, 2]);
    let low = |result: &Json| result["score_low"].as_f64().unwrap();
    assert!((low(&two) - low(&many)).abs() < 1e-6, "{two} {many}");
}

#[test]
fn a_killed_match_resumes_with_nothing_lost_or_counted_twice() {
    let folder = Folder::new();
    let [whole, broken] = ["whole", "broken"].map(|name| folder.path(name));
    let args = |out| arguments("reversi", &PLAYERS, &["--games", "60", "--out", out]);
    let expected = json(&args(&whole));

    let (mut child, began) = (program(&args(&broken)).spawn().unwrap(), Instant::now());
    let results = format!("{broken}/results.jsonl");
    while !fs::read_to_string(&results).is_ok_and(|text| text.contains('\n')) {
        assert!(began.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = fs::read_to_string(&results).unwrap();
    fs::write(&results, kept.clone() + r#"{"number":59,"play"#).unwrap();

    assert_eq!(counts(&json(&args(&broken))), counts(&expected));
    assert_eq!(stored(&broken), stored(&whole));
    assert!(fs::read_to_string(&results).unwrap().starts_with(&kept), "no game is played again");
}

#[test]
fn a_folder_keeps_its_seed_and_refuses_another_match() {
    let folder = Folder::new();
    let out = folder.path("kept");
    let args = |player, games| ["match", "nim", player, "random", "--games", games, "--out", &out];
    let seed = json(&args("random", "4"))["seed"].clone();
    let first = stored(&out);
    let longer = json(&args("random", "10"));
    assert!(longer["seed"] == seed && longer["games"] == 10 && stored(&out)[..4] == first);
    failure(&args("minimax:depth=1", "10"), 1, "its player 1 is `random`, not `minimax:depth=1`");
    assert_eq!(stored(&out).len(), 10);

    let foreign = folder.file("results.jsonl", "mine");
    failure(&["match", "nim", "random", "random", "--out", &folder.path("")], 1, "won't touch");
    assert_eq!(fs::read_to_string(foreign).unwrap(), "mine");
}

#[test]
fn openings_come_from_lines_or_records() {
    let folder = Folder::new();
    let fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let lines = format!("\u{feff}# Ours\r\ne2e4 e7e5\r\n\r\n1. d4 Nf6\r\n{fen} moves c2c4\r\n");
    let pgn = "[Event \"a\"]\n\n1. e4 e5 2. Nf3 *\n\n[Event \"b\"]\n\n1. d4 Nf6 *\n\n[Event \"c\"]\n\n1. c4 *\n";
    for (name, text) in [("book.txt", lines.as_str()), ("book.pgn", pgn)] {
        let (book, out) = (folder.file(name, text), folder.path(&format!("{name}.out")));
        let more =
            ["--games", "8", "--openings", &book, "--opening-moves", "2", "--max-moves", "6"];
        let result = played("chess", &["random"; 2], &[&more[..], &["--out", &out]].concat());
        let openings: Vec<_> =
            stored(&out).iter().step_by(2).map(|it| it["opening"].clone()).collect();
        assert_eq!(openings, ["e2e4 e7e5", "d2d4 g8f6", "c2c4", "e2e4 e7e5"]);
        assert!(result["unfinished"] == 8 && result["draws"] == 0 && result["score"].is_null());
    }
    let wrong = folder.file("wrong.txt", "e2e4\ne2e4 e2e4\n");
    failure(&arguments("chess", &["random"; 2], &["--openings", &wrong]), 1, "line 2: move 2");
}

#[test]
fn a_round_robin_ranks_its_players() {
    let players = ["random", "alphabeta:depth=4", "alphabeta:depth=1"];
    let result = played("reversi", &players, &["--games", "10"]);
    assert!(result["games"] == 30 && result["pairings"].as_array().unwrap().len() == 3);
    let [worst, best, middle] = [0, 1, 2].map(|at| result["players"][at]["elo"].as_f64().unwrap());
    assert!(worst < middle && middle < best && (worst + middle + best).abs() < 1e-6, "{result}");
    let table = run(&arguments("reversi", &players, &["--games", "10"])).out;
    assert!(table.contains("1  alphabeta:depth=4") && table.contains("3  random"), "{table}");
}

#[test]
fn a_test_stops_at_the_same_game_on_any_number_of_jobs() {
    let test =
        |players: [&str; 2], jobs| played("reversi", &players, &["--sprt", "0,50", "-j", jobs]);
    let [one, four] = ["1", "4"].map(|jobs| test(["alphabeta:depth=2", "random"], jobs));
    assert!(one["sprt"]["accepted"] == "H1" && counts(&one) == counts(&four), "{one} {four}");
    assert_eq!(test(["random", "alphabeta:depth=2"], "2")["sprt"]["accepted"], "H0");
}

#[test]
fn a_sweep_plots_each_value() {
    let (folder, players) = (Folder::new(), ["montecarlo", "random"]);
    let plot = folder.path("sweep.svg");
    let result =
        played("connect4", &players, &["--sweep", "playouts=7,1k", "--games", "40", "-o", &plot]);
    let [few, many] = [0, 1].map(|at| &result["sweep"]["points"][at]);
    assert_eq!([&few["value"], &many["value"]], [&json!(7), &json!("1k")]);
    assert!(few["score"].as_f64() < many["score"].as_f64() && many["games"] == 40, "{result}");
    let svg = fs::read_to_string(plot).unwrap();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    assert!(svg.descendants().any(|node| node.text() == Some("against random")));
}

#[test]
fn mistakes_are_explained_before_any_game() {
    for (players, more, status, part) in [
        (&["random"][..], &[][..], 2, "at least two players"),
        (&["random", "human"], &[], 1, "`human` can use `play`"),
        (&["random", "mtcs"], &[], 1, "did you mean `mcts`"),
        (&["random", "uci:cmd=/no/such/engine"], &[], 1, "/no/such/engine"),
        (&["random"; 3], &["--sprt", "0,5"], 2, "one player against one other"),
        (&["random"; 2], &["--sprt", "5,0"], 2, "the lesser first"),
        (&["mcts", "random"], &["--sweep", "depth=1,2"], 1, "no setting `depth`"),
        (&["mcts", "random"], &["--sweep", "playouts"], 2, "one name and its values"),
        (&["mcts", "random"], &["--sweep", "nodes=9", "-o", "/no/such/x.svg"], 1, "can't write"),
    ] {
        failure(&arguments("tictactoe", players, more), status, part);
    }
}

//! `compare`.

use serde_json::{Value as Json, json as j};

use crate::support::{Folder, failure, json, run};

const PLAYERS: [&str; 2] = ["minimax:depth=2", "alphabeta:depth=2"];

fn compare(game: &str, flags: &[&str]) -> Json {
    json(&[&["compare", game], &PLAYERS[..], flags].concat())
}

/// The value at `pointer` in each row.
fn column(report: &Json, pointer: &str) -> Json {
    let rows = report["positions"].as_array().unwrap().iter();
    rows.map(|row| row.pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn the_first_rows_of_the_articles_table_are_reproduced() {
    let players = ["minimax:depth=6", "alphabeta:depth=6"];
    let flags = ["--moves", "f5 d6 c5", "--side", "second"];
    let report = json(&[&["compare", "reversi"], &players[..], &flags].concat());
    assert_eq!(column(&report, "/after"), j!(["f5", "c5"]));
    assert_eq!(column(&report, "/results/0/nodes"), j!([16251, 61734]));
    assert_eq!(report["totals"][0]["nodes"], 16251 + 61734);
    assert!(report["totals"][1]["nodes"].as_u64() < Some(16251));
}

#[test]
fn the_first_player_goes_on_where_the_moves_end() {
    assert_eq!(column(&compare("connect4", &[]), "/move"), (1..=10).collect::<Json>());
    let report = compare("tictactoe", &["--moves", "a1 a2", "--skip", "2", "--positions", "2"]);
    assert_eq!(column(&report, "/move"), j!([3, 4]));
    assert_eq!(column(&report, "/after"), j!(["a2", column(&report, "/results/0/best")[0]]));
    assert_eq!(column(&compare("connect4", &["--side", "second"]), "/to_move"), j!(vec![1; 10]));
    // The game ends before the tenth position.
    assert_eq!(column(&compare("[[3,5],[2,9]]", &[]), "/results/1/value"), j!([3, -3]));
}

#[test]
fn the_table_has_totals_and_the_chart_a_marker_for_each_search() {
    let folder = Folder::new();
    let file = folder.path("chart.svg");
    let ran = run(&["compare", "[[3,5],[2,9]]", PLAYERS[0], "mcts:playouts=50", "-o", &file]);
    let total = ran.out.lines().find(|line| line.starts_with("Total")).unwrap();
    assert_eq!(total.split_whitespace().nth(1), Some("10"), "{ran:?}");
    let svg = std::fs::read_to_string(file).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    // Minimax has one in the legend, and one for each position in the plots of nodes and of time.
    assert_eq!(document.descendants().filter(|part| part.has_tag_name("circle")).count(), 5);
    assert!(svg.contains("mcts:playouts=50") && !svg.contains("NaN") && !svg.contains("inf"));
}

#[test]
fn a_textbook_search_without_a_depth_says_that_its_passes_add_up() {
    let players = ["minimax:depth=2", "alphabeta:plain=true", "alphabeta"];
    let ran = run(&[&["compare", "[[3,5],[2,9]]"][..], &players].concat());
    let notes: Vec<_> = ran.err.lines().filter(|line| line.contains("all passes count")).collect();
    assert!(matches!(notes[..], [note] if note.contains(players[1])), "{ran:?}");
}

#[test]
fn what_cannot_be_compared_is_explained() {
    failure(&["compare", "nim", "auto"], 2, "two or more players");
    failure(&["compare", "nim", "auto", "human"], 1, "`human` can't be compared");
    failure(&["compare", "nim", "auto", "mtcs"], 1, "did you mean `mcts`");
    failure(&["compare", "nim", "auto", "auto", "-o", "chart.png"], 1, "must end in `.svg`");
    failure(&["compare", "[1,2]", "auto", "auto", "--skip", "1"], 1, "no position to search");
}

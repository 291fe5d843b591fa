//! `tree`.

use serde_json::{Value as Json, json as j};

use crate::support::{Folder, failure, json, run};
use crate::tree_games::{chain, reference_trees, sample};

fn counts(report: &Json) -> Json {
    j!([report["value"], report["best"], report["nodes"], report["leaves"], report["cutoffs"]])
}

/// A tree of one player's moves, which prunes nothing.
fn fan(leaves: usize) -> String {
    format!("[{}]", "1,".repeat(leaves))
}

#[test]
fn the_lectures_tree_is_cut_where_the_lecture_says() {
    let report = json(&["tree", &sample("lecture.efg")]);
    assert_eq!(counts(&report), j!([3, "m", 16, 9, 3]));
    assert_eq!(report["line"], j!(["m", "d", "b"]));
    let cuts = report["cuts"].as_array().unwrap().iter().map(|cut| j!([cut["name"], cut["kind"]]));
    assert_eq!(cuts.collect::<Json>(), j!([["h", "beta"], ["l", "beta"], ["z", "alpha"]]));
    assert_eq!(
        report["cuts"][2]["reason"],
        "Alpha cut-off at z: Black can hold White to 2 by playing “q”, but White can already get 3 \
         (α) by playing “m” at the root, so “u” and “y” are skipped."
    );
}

#[test]
fn reference_trees_have_their_values() {
    for (path, wanted) in reference_trees() {
        let ran = run(&["tree", &path, "--json"]);
        let (above, below) = wanted.split_once('/').unwrap_or((&wanted, "1"));
        let wanted = above.parse().ok().map(|above: f64| above / below.parse::<f64>().unwrap());
        assert_eq!(ran.json()["value"].as_f64(), wanted, "{path}");
        assert_eq!(ran.status, i32::from(wanted.is_none()), "{path}");
    }
}

#[test]
fn the_known_traps_are_avoided() {
    let tie = "max(min(5, 7), min(5, 1), min(2, 9))";
    assert_eq!(counts(&json(&["tree", tie])), j!([5, "a", 8, 4, 2]));
    assert_eq!(counts(&json(&["tree", tie, "--strict"])), j!([5, "a", 9, 5, 1]));
    assert_eq!(counts(&json(&["tree", tie, "--no-pruning"])), j!([5, "a", 10, 6, 0]));
    let shared = json(&["tree", "max(min(3, max(4, 9)), min(max(4, 9), 8), 6)"]);
    assert_eq!((&shared["value"], &shared["best"]), (&j!(8), &j!("b")));
    assert_eq!(json(&["tree", "max(max(1, -1), 0)"])["value"], 1);
    // An equal payoff is a tie, even if it comes sooner.
    assert_eq!(counts(&json(&["tree", "[[[3]], [3, 5]]"])), j!([3, "a", 6, 2, 1]));
}

#[test]
fn the_best_order_gives_the_minimal_tree() {
    let leaves: Vec<_> = (0..27).map(|leaf| (leaf * 10 % 27).to_string()).collect();
    let group = |items: Vec<String>| -> Vec<_> {
        items.chunks(3).map(|three| format!("[{}]", three.join(","))).collect()
    };
    let tree = group(group(group(leaves))).concat();
    // Knuth and Moore: 3² + 3 - 1.
    assert_eq!(json(&["tree", &tree, "--order", "best"])["leaves"], 11);
    assert!(json(&["tree", &tree, "--order", "worst"])["leaves"].as_u64() > Some(22));
    assert_eq!(json(&["tree", "[[3,5],[2,9]]", "--order", "reversed"])["leaves"], 4);
}

#[test]
fn text_tells_values_from_bounds() {
    let wanted = "\
Game tree

[3] *   α = -∞, β = +∞
├── a (3) *   α = -∞, β = +∞
│   ├── a [3] *
│   └── b [5]
└── b (≤2)   α = 3, β = +∞   cut-off α₁
    ├── a [2]
    └╌╌ b [9]   pruned
";
    let out = run(&["tree", "[[3,5],[2,9]]", "--steps"]).out;
    assert!(out.starts_with(wanted), "{out}");
    assert!(
        out.contains("After “a”, “a” gives 3, the best so far for Min, so β falls to 3."),
        "{out}"
    );
    let report = json(&["tree", "[[3,5],[2,9]]", "--steps"]);
    let cut =
        report["steps"].as_array().unwrap().iter().find(|step| step["event"] == "cut").unwrap();
    assert_eq!((&cut["alpha"], &cut["value"]), (&j!(3), &j!(2)));
    assert_eq!(report["tree"][cut["node"].as_u64().unwrap() as usize]["kind"], "at_most");
}

#[test]
fn board_games_have_the_first_players_minimax_value() {
    for (game, position, moves, sign) in [
        ("tictactoe", "", "a1 a2 b1 b2 c3", -1.0),
        ("reversi", "", "f5", -1.0),
        ("kalah", "", "", 1.0),
        ("checkers", "B:W14,16,23,32:B9,12", "", 1.0),
    ] {
        let start = [game, "--position", position, "--moves", moves];
        let tree =
            |flags: &[&str]| json(&[&["tree"], &start[..], &["--depth", "3"], flags].concat());
        let minimax = json(&[&["analyze"], &start[..], &["--player", "minimax:depth=3"]].concat());
        let wanted = minimax["value"].as_f64().map(|value| sign * value);
        assert_eq!(tree(&[])["value"].as_f64(), wanted, "{game}");
        assert_eq!(tree(&["--no-pruning"])["nodes"], minimax["nodes"], "{game}");
        let plain = ["--player", "alphabeta:depth=3,plain=true"];
        let plain = json(&[&["analyze"], &start[..], &plain].concat());
        assert_eq!(tree(&[])["nodes"], plain["nodes"], "{game}");
    }
    let ending = json(&["tree", "tictactoe", "--moves", "b2 a1 a2 c2 b1"]);
    assert_eq!((&ending["value_kind"], &ending["estimates"]), (&j!("payoff"), &j!(0)));
    let over = json(&["tree", "tictactoe", "--moves", "a1 a2 b1 b2 c1"]);
    assert_eq!(counts(&over), j!([1, null, 1, 1, 0]));
}

#[test]
fn a_picture_has_a_shape_for_each_node_and_keeps_text_as_text() {
    let folder = Folder::new();
    let text = std::fs::read_to_string(sample("lecture.efg")).unwrap();
    let file = folder.file("odd.efg", text.replace("\"h\"", "\"<b>&amp;\\\"ы\u{1b}\\\\\""));
    let [svg, dot] = ["tree.svg", "tree.dot"].map(|name| {
        assert_eq!(json(&["tree", &file, "-o", &folder.path(name)])["value"], 3);
        std::fs::read_to_string(folder.path(name)).unwrap()
    });
    let document = roxmltree::Document::parse(&svg).unwrap();
    let in_node = |tag: &'static str| {
        let nodes = document.descendants().filter(|element| element.has_tag_name("g"));
        nodes.flat_map(|node| node.children()).filter(move |part| part.has_tag_name(tag))
    };
    assert_eq!((in_node("rect").count(), in_node("circle").count()), (7, 20));
    let shapes = in_node("rect").chain(in_node("circle"));
    assert_eq!(shapes.filter(|shape| shape.has_attribute("stroke-dasharray")).count(), 11);
    let texts: Vec<_> = document.descendants().filter_map(|element| element.text()).collect();
    for wanted in ["<b>&amp;\"ы\\u{1b}\\", "≥5", "≤2", "β₁", "α₃", "White maximises"] {
        assert!(texts.iter().any(|text| text.starts_with(wanted)), "{wanted}");
    }
    assert_eq!((dot.matches("shape=square").count(), dot.matches(" -> ").count()), (7, 26));
    assert!(dot.contains(r#"<b>&amp;amp;\"ы\\u{1b}\\"#), "{dot}");
    assert_eq!(run(&["tree", &file, "--format", "dot"]).out, dot);
    assert!(!run(&["tree", &file, "--steps"]).out.contains('\u{1b}'));
}

#[test]
fn limits_are_named_and_leave_no_file() {
    let folder = Folder::new();
    let picture = folder.path("tree.svg");
    failure(&["tree", &fan(2000), "-o", &picture], 1, "2,000 nodes in a picture");
    failure(&["tree", "[1]", "-o", &folder.path("tree.png")], 1, "`.svg`, `.dot` or `.txt`");
    assert_eq!(folder.root().read_dir().unwrap().count(), 0);
    assert_eq!(json(&["tree", &fan(1999), "-o", &picture])["nodes"], 2000);
    failure(&["tree", "connect4", "--depth", "40"], 1, "100,000 nodes");
    failure(&["tree", "connect4", "--depth", "6", "--order", "best"], 1, "needs the whole tree");

    let deep = folder.file("deep.efg", chain(99_999));
    assert_eq!(counts(&json(&["tree", &deep])), j!([7, "on", 100_000, 1, 0]));
    assert!(run(&["tree", &deep]).out.len() < 200 * 100_000);
    failure(&["tree", &folder.file("deeper.efg", chain(100_000))], 1, "100,000 nodes");
}

#[test]
fn a_drawing_doesnt_replace_a_game() {
    let folder = Folder::new();
    let (tree, rules) = (folder.file("tree.txt", "[[3, 5], [2, 9]]"), folder.file("my.game", "#"));
    failure(&["tree", &tree, "-o", &tree], 1, "choose another name");
    failure(&["tree", &tree, "--format", "text", "-o", &rules], 1, "choose another name");
    assert_eq!(json(&["tree", &tree])["value"], 3);
}

#[test]
fn a_game_isnt_over_at_depth_zero() {
    assert!(run(&["tree", "tictactoe", "--depth", "0"]).out.contains("no move is searched"));
}

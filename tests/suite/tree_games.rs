//! `.efg` files and nested lists as games.

use std::fmt::Write;
use std::path::Path;

use plyground::{Game, Line, TreeGame, load_tree};
use plyground_testkit::conformance;

use crate::support::{Folder, ROOT, failure, json, line_at, run, run_typing};

const HEADER: &str = "EFG 2 R \"Test\" { \"One\" \"Two\" }\n";

pub fn sample(file: &str) -> String {
    format!("{ROOT}/tests/data/trees/{file}")
}

/// The path and the value of each tree in `tests/data`, and in `../shared/data` if that is there.
pub fn reference_trees() -> Vec<(String, String)> {
    let root = Path::new(ROOT);
    let mut trees = Vec::new();
    for folder in [root.join("tests/data/trees"), root.join("../shared/data/trees")] {
        let table = std::fs::read_to_string(folder.join("trees.tsv")).unwrap_or_default();
        for row in table.lines().skip(1) {
            let fields: Vec<_> = row.split('\t').collect();
            trees.push((folder.join(fields[0]).to_str().unwrap().into(), fields[1].into()));
        }
    }
    assert!(trees.len() >= 12);
    trees
}

fn efg(body: &str) -> TreeGame {
    TreeGame::from_efg("test.efg", &format!("{HEADER}{body}")).unwrap_or_else(|e| panic!("{e}"))
}

/// The first player's counted payoff under best play.
fn minimax(line: &mut Line<'_, TreeGame>) -> i64 {
    let sign = line.game().to_move(line.state()).sign();
    let values = line.legal_moves().unwrap().into_iter().map(|choice| {
        line.play(&choice.actions).unwrap();
        let value = sign * minimax(line);
        line.undo();
        value
    });
    values.max().map_or_else(|| line.payoff().unwrap().unwrap(), |best| sign * best)
}

fn value(game: &TreeGame) -> String {
    game.payoff_text(minimax(&mut Line::new(game)))
}

fn texts(game: &TreeGame) -> Vec<String> {
    Line::new(game).legal_moves().unwrap().into_iter().map(|legal| legal.text).collect()
}

#[test]
fn reference_trees_have_gambits_values() {
    for (path, wanted) in reference_trees() {
        let Ok(game) = load_tree(&path) else {
            assert_eq!(wanted, "refuse", "{path}");
            continue;
        };
        assert_eq!(value(&game), if wanted == "-1/8" { "-0.125" } else { &wanted }, "{path}");
        conformance(&game, 0, 10).unwrap();
    }
}

#[test]
fn unplayable_files_are_refused_at_their_place() {
    for (file, line, cause) in [
        ("refuse-chance.efg", 5, "chance node"),
        ("refuse-infoset.efg", 8, "information set 1 of player 2 with the node at line 5"),
        ("refuse-general-sum.efg", 10, "sum to 4 at this leaf and to 0 at line 6"),
    ] {
        let place = format!("{file}:{line}:1: ");
        failure(&["show", &sample(file)], 1, &place);
        let report = failure(&["check", &sample(file)], 1, cause);
        assert_eq!((&report["ok"], &report["problems"][0]["line"]), (&false.into(), &line.into()));
    }
}

#[test]
fn mistakes_in_a_file_are_explained() {
    let fork = "p \"\" 1 1 \"\" { \"a\" \"b\" } 0\n";
    let leaf = "t \"\" 1 \"\" { 1 -1 }\n";
    for (text, part) in [
        (String::new(), "1:1: expected the header `EFG 2 R`, but found the end"),
        ("NFG 1 R".into(), "strategic form"),
        ("EFG 2 R \"\" { \"A\" \"B\" \"C\" }".into(), "1:12: only games of two players"),
        ("EFG 2 R \"\" { \"A\" }".into(), "but this has 1"),
        ("EFG 2 R “T” {}".into(), "straight double quotes"),
        ("EFG 2 R \"T { }".into(), "1:9: this label has no closing quote"),
        (HEADER.into(), "expected a node"),
        (format!("{HEADER}{fork}{leaf}"), "2:1: the file ends too soon"),
        (format!("{HEADER}{leaf}{leaf}"), "3:1: expected the end of the file"),
        (format!("{HEADER}p \"é\" 3 1"), "2:7: there is no player 3"),
        (format!("{HEADER}p \"\" 1 1 \"\" {{ }} 0"), "no moves"),
        (format!("{HEADER}t \"\" 7"), "outcome 7 has no payoffs"),
        (format!("{HEADER}t \"\" 0 \"\" {{ 1 -1 }}"), "outcome 0 pays nothing"),
        (format!("{HEADER}t \"\" 1 \"\" {{ 0,5 -0,5 }}"), "decimals with a point"),
        (format!("{HEADER}t \"\" 1 \"\" {{ 1/0 1 }}"), "divides by zero"),
        (format!("{HEADER}{fork}{leaf}t \"\" 1 \"\" {{ 2 -2 }}"), "other payoffs at line 3"),
        (format!("{HEADER}{fork}{leaf}x").replace('\n', "\r"), "4:1: expected a node"),
    ] {
        let error = TreeGame::from_efg("f.efg", &text).unwrap_err().to_string();
        assert!(error.starts_with("f.efg:") && error.contains(part), "{text}: {error}");
    }
    // A text that is cut anywhere is a mistake or a tree, and never a panic.
    let whole = std::fs::read_to_string(sample("labels.efg")).unwrap();
    let read = |end| TreeGame::from_efg("f.efg", &whole[..end]).is_ok();
    assert!((0..whole.len()).filter(|&end| read(end)).count() < 10);
}

#[test]
fn mistakes_in_lists_are_explained() {
    for (text, part) in [
        ("[[3,5],[2,9]", "`]` to close the list at line 1, column 1"),
        ("[(3,5],2]", "1:6: expected `)`"),
        ("[3,[]]", "1:4: this list is empty"),
        ("[3,,5]", "1:4: expected a number or a list"),
        ("[3,x]", "`x` is not a number"),
        ("[3][5]", "nothing after the outermost list"),
        ("[max 3]", "expected a list"),
    ] {
        failure(&["show", text], 1, part);
    }
}

#[test]
fn lists_take_turns_unless_they_name_their_player() {
    for (text, wanted) in [
        ("[[3,5],[2,9]]", "3"),
        (" ( (3 5) (2 9,) ) ", "3"),
        ("min[[3,5],[2,9]]", "5"),
        ("MAX(max(1, −1), 0)", "1"),
        ("[[1/3, 1/2], 2/7]", "1/3"),
        ("[[0.1, 1/2], -7]", "0.1"),
    ] {
        assert_eq!(value(&load_tree(text).unwrap()), wanted, "{text}");
    }
    let wide = load_tree(&format!("[{}]", "1 ".repeat(28))).unwrap();
    assert_eq!(texts(&wide)[24..], ["y", "z", "aa", "ab"]);
}

#[test]
fn payoffs_stay_exact_without_a_common_denominator() {
    let primes = (2..200).filter(|&n| (2..n).all(|divisor| n % divisor != 0));
    let parts: Vec<_> = primes.map(|prime| format!("[-1/{prime}, 1/{prime}]")).collect();
    let game = load_tree(&format!("[{}]", parts.join(","))).unwrap();
    assert_eq!(value(&game), "-1/199");
    assert_eq!(game.payoff_number(-minimax(&mut Line::new(&game))), 1.0 / 199.0);
    let close = load_tree("[1000.00000000000000000001, 1000.00000000000000000002, 0]").unwrap();
    assert_eq!(value(&close), "1000.00000000000000000002");
    conformance(&close, 0, 5).unwrap();
}

#[test]
fn every_move_has_a_text_of_its_own() {
    for (labels, wanted) in [
        (r#""say \"hi\"" "a\\" " два	слова ""#, ["say_\"hi\"", "a\\", "два_слова"]),
        (r#""" "" """#, ["a", "b", "c"]),
        (r#""x" "y" "x""#, ["x#1", "y", "x#3"]),
        (r#""b" "" "a b""#, ["b#1", "b#2", "a_b"]),
        (r#""x" "x" "x#1""#, ["x#1", "x#2", "x#1#3"]),
    ] {
        let game = efg(&format!("p \"\" 1 1 {{ {labels} }} 0 t \"\" 0 t \"\" 0 t \"\" 0"));
        assert_eq!(texts(&game), wanted);
    }
}

#[test]
fn outcomes_are_shared_and_add_up() {
    let game = efg(r#"p "" 2 1 "" {"a" "b"} 5 "toll" {1/2, 1/2} t "" 5 t "" 9 {-2 3}"#);
    assert_eq!(value(&game), "-3/2");
    assert_eq!(game.payoff_text(line_at(&game, "", "a").payoff().unwrap().unwrap()), "1");
}

#[test]
fn files_are_read_however_they_were_saved() {
    let (folder, text) = (Folder::new(), std::fs::read_to_string(sample("basic.efg")).unwrap());
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("bom.efg", format!("\u{feff}{}\u{1a}", text.replace('\n', "\r\n")).into_bytes()),
        ("[1] one line.EFG", text.replace('\n', " ").replace("{ ", "{").into_bytes()),
        ("wide.efg", utf16),
    ] {
        assert_eq!(value(&load_tree(&folder.file(name, bytes)).unwrap()), "3", "{name}");
    }
    failure(&["show", &folder.file("old.efg", b"EFG 2 R \"\xe9\"")], 1, "UTF-8");
    failure(&["show", "[1] missing.efg"], 1, "can't read");
    failure(&["show", &format!("{}:size=3", sample("basic.efg"))], 1, "a tree has no options");
    let huge = std::fs::File::create(folder.path("huge.efg")).unwrap();
    huge.set_len(TreeGame::MAX_BYTES as u64 + 1).unwrap();
    failure(&["show", &folder.path("huge.efg")], 1, "limit of 64 MiB");
}

/// A chain of this many single moves, which ends with a payoff of 7.
pub fn chain(moves: usize) -> String {
    let mut text = HEADER.to_owned();
    for number in 1..=moves {
        writeln!(text, "p \"\" {} {number} \"\" {{ \"on\" }} 0", 1 + number % 2).unwrap();
    }
    text + "t \"\" 1 \"\" { 7 -7 }"
}

#[test]
fn any_nesting_is_safe() {
    let deep = 200_000;
    assert_eq!(TreeGame::from_efg("deep.efg", &chain(deep)).unwrap().node_count(), deep + 1);
    let lists = format!("{}1{}", "[".repeat(deep), "]".repeat(deep));
    assert_eq!(TreeGame::from_lists(&lists).unwrap().node_count(), deep + 1);
    assert!(TreeGame::from_lists(&lists[..deep]).unwrap_err().to_string().len() < 300);
}

#[test]
fn every_command_takes_a_tree() {
    let lecture = sample("lecture.efg");
    let shown = json(&["show", &lecture, "--moves", "m h"]);
    assert_eq!(shown["moves"], serde_json::json!(["e", "f", "g"]));
    let position = shown["position"].as_str().unwrap();
    assert_eq!(json(&["analyze", &lecture, "--position", position])["value"], 7);
    failure(&["show", &lecture, "--position", "White node=99"], 1, "from 1 to 27");
    failure(&["show", &lecture, "--position", "White node=2"], 1, "Black who moves");
    assert_eq!(json(&["perft", &lecture, "3"])["leaves"], 18);
    assert_eq!(json(&["bench", "[[3,5],[2,9]]", "--games", "50"])["mean_plies"], 2.0);
    assert_eq!(json(&["check", &lecture])["ok"], true);
    assert_eq!(json(&["play", &lecture, "--first", "auto"])["payoff"], 3);
    let typed = run_typing(&["play", &sample("labels.efg"), "--json"], b"go {a} now\n");
    assert_eq!(typed.json()["payoff"], -1);
}

#[test]
fn a_constant_sum_shows_each_players_own_payoff() {
    let file = sample("constant-sum.efg");
    assert_eq!(json(&["analyze", &file])["value"], 6);
    assert_eq!(json(&["analyze", &file, "--moves", "b"])["value"], 4);
    assert!(run(&["analyze", &file, "--moves", "b"]).out.contains("payoff 4, for Player 2"));
    assert_eq!(json(&["show", &file, "--moves", "a b"])["payoff"], 4);
    let ended = run(&["show", &file, "--moves", "a b"]).out;
    assert!(ended.contains("Player 1 gets 4, and Player 2 gets 6."), "{ended}");
}

#[test]
fn playouts_go_for_the_payoff_where_every_leaf_wins() {
    for (tree, best) in [("[[3,5],[2,6]]", "a"), ("[[2,6],[3,5]]", "b"), ("[[-6,-9],[-2,-3]]", "b")]
    {
        let found = json(&["analyze", tree, "--player", "mcts:playouts=100"]);
        assert!(found["best"] == best && found["proven"] == true, "{found}");
    }
    let flat = json(&["analyze", "[[1,2],[8,9],[3,4]]", "--player", "montecarlo:playouts=30"]);
    assert_eq!(flat["best"], "b");
}

#[test]
fn a_text_file_may_hold_either_kind_of_tree() {
    let folder = Folder::new();
    let wide = "\u{feff}min[[3,5],\r\n[2,9]]".encode_utf16().flat_map(u16::to_le_bytes);
    let lists = folder.file("lesson.txt", wide.collect::<Vec<_>>());
    assert_eq!(json(&["tree", &lists])["value"], 5);
    let gambit = folder.file("lecture.efg.txt", std::fs::read(sample("lecture.efg")).unwrap());
    assert_eq!(json(&["tree", &gambit]), json(&["tree", &sample("lecture.efg")]));
    failure(&["tree", &folder.file("open.txt", "[[3,5],\n[2,x]]")], 1, "open.txt:2:4");
    let rules = folder.file("rules.txt", std::fs::read(format!("{ROOT}/games/nim.game")).unwrap());
    assert_eq!(json(&["check", &rules])["ok"], true);
}

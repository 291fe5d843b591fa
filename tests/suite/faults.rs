//! Every fault and every limit gives a message and status 1, on both back ends.

use serde_json::json;

use crate::support::{Folder, failure, json, run};

const BACKENDS: [&str; 2] = ["native", "interpreter"];

/// Rules whose line 7, `rule`, first applies after the moves `wait wait`. Then `n` is 2.
/// Any payoff seems possible, so a search has to get that far.
fn rules_with(rule: &str) -> String {
    format!(
        "game \"Faulty\"\nplayers A, B\nboard square(3, 3) only all - [c3]\npiece man\nvar n = 0\n\
         move wait if n < 2 {{ n += 1 }}; otherwise\n{rule}\n\
         when n < 0 {{ finish(n) }}\n"
    )
}

#[track_caller]
fn assert_fault(rule: &str, part: &str, commands: &[&[&str]]) {
    let folder = Folder::new();
    let path = folder.file("faulty.game", rules_with(rule));
    for backend in BACKENDS {
        for command in commands {
            let args = [&[command[0], &path, "--backend", backend], &command[1..]].concat();
            let failed = failure(&args, 1, part);
            let error = failed["error"].as_str().unwrap();
            assert!(
                error.contains("faulty.game:7:") && error.contains("wait wait"),
                "{args:?}: {error}"
            );
            assert_eq!(failed["problems"][0]["line"], 7, "{args:?}: {failed}");
        }
        assert_eq!(json(&["show", &path, "--backend", backend])["moves"], json!(["wait"]));
    }
}

/// The commands that need the text of every move.
const WRITING: &[&[&str]] = &[
    &["check"],
    &["show", "--moves", "wait wait"],
    &["play", "--second", "human", "--moves", "wait wait"],
    &["play", "--first", "random", "--second", "random"],
    &["analyze", "--moves", "wait wait"],
];

const ALL: &[&[&str]] = &[
    &["check"],
    &["show", "--moves", "wait wait"],
    &["perft", "4"],
    &["bench"],
    &["analyze", "--player", "alphabeta:depth=5"],
    &["analyze", "--player", "mcts:playouts=50"],
    &["play", "--first", "random", "--second", "random"],
];

#[test]
fn arithmetic() {
    assert_fault("move go { n = n * 2000000000 }", "overflow", ALL);
    assert_fault("move go { n = 2147483647 + n }", "overflow", ALL);
    assert_fault("move go { n = (-2147483646 - n) / (1 - n) }", "overflow", ALL);
    assert_fault("move go { n = 1 / (n - 2) }", "by zero", ALL);
    assert_fault("move go { n = 1 % (n - 2) }", "by zero", ALL);
    assert_fault("move go { finish(999999 + n) }", "million", ALL);
    assert_fault("move go { finish(-999999 - n) }", "million", ALL);
}

#[test]
fn cells_and_pieces() {
    assert_fault("move go { put(man, first(mine)) }", "first", ALL);
    assert_fault("move go { put(kind_at(a1), b1) }", "empty", ALL);
    assert_fault("move go { carry(a1, b1) }", "empty", ALL);
    assert_fault("move go { put(man, cell(n + 2, 1)) }", "cell", ALL);
    assert_fault("move go { put(man, cell(n + 1, 3)) }", "cell", ALL);
    assert_fault("move go { put(man, opponent(home(cell(n + 1, 1)))) }", "home", ALL);
}

#[test]
fn move_texts() {
    assert_fault("move go(to in empty) written \"x\" { win }", "share the text", WRITING);
    assert_fault("move go(k in [1, 1]) { win }", "share the text", WRITING);
    assert_fault("move go written \"\" { win }", "empty text", WRITING);
}

#[test]
fn hints_are_checked_too() {
    let commands: &[&[&str]] = &[&["check"]];
    assert_fault("move go { win }; evaluate { return 1 / (n - 2) }", "by zero", commands);
    assert_fault("move go priority 1 / (n - 2) { win }", "by zero", commands);
}

#[test]
fn steps_in_one_call() {
    assert_fault("move go { while n > 0 { n = 2 } }", "limit", ALL);
}

#[test]
fn steps_in_one_move() {
    let rule = "move go { continue with more() }; step more written \"+\" { continue with more() }";
    assert_fault(rule, "steps in one move", ALL);
}

#[test]
fn actions_in_one_position() {
    let rule = "move go(x in 1..1025, y in 1..512 * n) written \"{x},{y}\" { win }";
    assert_fault(rule, "in one position", &ALL[..4]);
}

#[test]
fn a_fault_in_setup() {
    let folder = Folder::new();
    let path = folder.file("setup.game", rules_with("move go { win }; setup { carry(a1, b1) }"));
    for backend in BACKENDS {
        failure(&["show", &path, "--backend", backend], 1, "setup.game:7:");
    }
}

#[test]
fn the_size_of_rules() {
    let folder = Folder::new();
    let deep = format!("def deep = {}1{}", "(".repeat(100_000), ")".repeat(100_000));
    let wide = "game \"Wide\"\nplayers A, B\nboard square(26, 26)\npiece man\nmove go {\n"
        .to_owned()
        + &"put(man, lines(shift(mine, compass), 9))\n".repeat(20_000)
        + "win }\n";
    for (text, part) in [
        (rules_with(&"#".repeat(1 << 20)), "1 MiB"),
        (rules_with(&deep), "200"),
        (wide, "operations"),
    ] {
        let path = folder.file("large.game", text);
        for backend in BACKENDS {
            failure(&["check", &path, "--backend", backend], 1, part);
        }
    }
    let rules = rules_with("move go { win }");
    let largest =
        folder.file("largest.game", format!("{rules}{}", "#".repeat((1 << 20) - rules.len())));
    assert_eq!(json(&["check", &largest])["ok"], true);
}

#[test]
fn a_game_without_an_end_is_unfinished_and_no_draw() {
    let folder = Folder::new();
    let path = folder.file("endless.game", "game \"Endless\"\nplayers A, B\nmove wait {}\n");
    for backend in BACKENDS {
        let bench = json(&["bench", &path, "--games", "3", "--backend", backend]);
        assert_eq!(
            [&bench["unfinished"], &bench["draws"], &bench["mean_plies"]],
            [1.0, 0.0, 10_000.0]
        );
    }
    let most = "wait ".repeat(9_900);
    let played =
        json(&["play", &path, "--first", "random", "--second", "random", "--moves", &most]);
    assert_eq!(played["moves"].as_array().unwrap().len(), 10_000);
    assert_eq!([&played["payoff"], &played["unfinished"]], [&json!(null), &json!(true)]);
    assert!(run(&["check", &path]).err.contains("unfinished at the limit of 10,000 moves"));
    failure(&["show", &path, "--moves", &"wait ".repeat(10_001)], 1, "limit of 10,000 moves");
}

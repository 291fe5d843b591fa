//! Each limit of `docs/architecture.md` from both sides, under a cap on memory and on time.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

use crate::support::{Folder, Run};

const MIB: usize = 1 << 20;
const EFG: &str = "EFG 2 R \"Limit\" { \"A\" \"B\" }\n";

/// Runs the program with at most this many MiB of data, and two minutes of processor time.
fn capped(mib: usize, args: &[&str]) -> Run {
    let script = format!("ulimit -d {} && ulimit -t 120 && exec \"$@\" --json", mib * 1024);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_plyground")]).args(args);
    let output = shell.stdin(Stdio::null()).output().unwrap();
    assert!(output.status.code().is_some(), "{:.200}: {output:?}", args.join(" "));
    output.into()
}

/// `command` takes the file that `text` gives for `most`, and refuses that for one more.
#[track_caller]
fn both_sides(
    name: &str,
    text: impl Fn(usize) -> String,
    most: usize,
    command: &[&str],
    refusal: &str,
) -> Json {
    let folder = Folder::new();
    let [within, past] = [most, most + 1].map(|size| {
        let path = folder.file(name, text(size));
        let mut command = command.iter().map(|word| word.replace("OUT", &folder.path("out")));
        let words: Vec<_> = command.next().into_iter().chain([path]).chain(command).collect();
        capped(1024, &words.iter().map(String::as_str).collect::<Vec<_>>())
    });
    assert_eq!(within.status, 0, "{:.2000}", within.err);
    assert!(past.status == 1 && past.err.contains(refusal), "{:.2000}", past.err);
    within.json()
}

fn padded(start: &str, filler: &str, end: &str, size: usize) -> String {
    format!("{start}{}{end}", filler.repeat(size - start.len() - end.len()))
}

#[test]
fn the_size_and_nesting_of_a_rule_file() {
    let large = |size| padded("players A, B\nmove go { win }\n#", "x", "\n", size);
    both_sides("large.game", large, MIB, &["show"], "limit of 1 MiB");
    let deep = |levels| {
        let (open, close) = ("(".repeat(levels), ")".repeat(levels));
        format!("players A, B\ndef deep = {open}1{close}\nmove go {{ finish(deep) }}")
    };
    both_sides("deep.game", deep, 200, &["show"], "limit of 200 levels");
}

#[test]
fn the_size_of_a_position() {
    let rules = |count| {
        let vars: String = (0..count).map(|at| format!("var set_{at} per cell = all\n")).collect();
        format!("players A, B\nboard square(26, 26)\n{vars}move go {{ win }}")
    };
    both_sides("wide.game", rules, 16, &["perft", "1"], "limit of 1 MiB");
}

#[test]
fn operations_once_compiled() {
    let folder = Folder::new();
    let rules = |lines| {
        let body = "put(man, shift(mine, compass) & empty)\n".repeat(lines);
        folder.file(
            "long.game",
            format!("players A, B\nboard square(26, 26)\npiece man\nmove go {{\n{body}win }}"),
        )
    };
    assert_eq!(capped(1024, &["perft", &rules(500), "1"]).json()["leaves"], 1);
    let past = capped(1024, &["perft", &rules(25_000), "1"]);
    assert!(past.err.contains("limit of 1000000 operations"), "{past:?}");
}

#[test]
fn calls_are_kept_where_inlining_would_explode() {
    let defs: String = (1..=60)
        .map(|at| {
            format!("def f{at}(x: int) = if x > n then f{0}(x - 1) else f{0}(x + 1)\n", at - 1)
        })
        .collect();
    let rules =
        format!("players A, B\nvar n = 0\ndef f0(x: int) = x\n{defs}move go {{ n = f60(n); win }}");
    let folder = Folder::new();
    assert_eq!(
        capped(1024, &["perft", &folder.file("calls.game", rules), "1"]).json()["leaves"],
        1
    );
}

#[test]
fn steps_in_one_call() {
    let folder = Folder::new();
    for backend in ["native", "interpreter"] {
        // Compiled code counts steps in batches, so the edge is not sharp.
        let [within, past] = [9_990_000, 10_010_000].map(|turns| {
            let rules = format!(
                "players A, B\nvar n = 0\nmove go {{ while n < {turns} {{ n += 1 }}; win }}"
            );
            capped(256, &["perft", &folder.file("loop.game", rules), "1", "--backend", backend])
        });
        assert_eq!(within.json()["leaves"], 1);
        assert!(past.err.contains("limit of 10000000 steps"), "{past:?}");
    }
}

#[test]
fn steps_in_one_move_and_actions_in_one_position() {
    let long = |steps| {
        format!(
            "players A, B\nvar n = 0\nmove go if n < {steps} written \"+\" {{ n += 1; continue with go() }}"
        )
    };
    let wide = |count| format!("players A, B\nmove go(n in 1..{count}) {{ win }}");
    for backend in ["--backend=native", "--backend=interpreter"] {
        for command in [&["show", backend][..], &["bench", "--games=1", backend]] {
            both_sides("long.game", long, 1024, command, "limit of 1024 steps");
            both_sides("wide.game", wide, 1 << 20, command, "limit of 1048576");
        }
        let counted = both_sides("wide.game", wide, 1 << 20, &["perft", "1", backend], "limit");
        assert_eq!(counted["leaves"], 1 << 20);
    }
}

#[test]
fn moves_in_one_game_and_the_depth_of_search() {
    let folder = Folder::new();
    let [within, past] = [10_000, 10_001].map(|moves| {
        let rules =
            format!("players A, B\nvar n = 0\nmove go {{ n += 1; if n == {moves} {{ win }} }}");
        folder.file(&format!("{moves}.game"), rules)
    });
    for (game, ends) in [(&within, true), (&past, false)] {
        let bench = capped(256, &["bench", game, "--games=1"]).json();
        assert_eq!((bench["unfinished"] == 0.0, bench["draws"] == 0.0), (ends, true), "{bench}");
        assert_eq!(capped(512, &["solve", game]).json()["proven"], ends);
    }
    assert_eq!(capped(256, &["perft", &within, "10000"]).json()["leaves"], 1);
    for player in [
        "minimax:depth=10000",
        "alphabeta:depth=10000,plain=true",
        "alphabeta:depth=10000",
        "mcts:playouts=100",
    ] {
        let found = capped(512, &["analyze", &within, "--player", player]).json();
        assert_eq!(found["best"], "go", "{player}");
    }
}

#[test]
fn search_keeps_to_its_memory() {
    for player in
        ["mcts:playouts=1m,memory=8MiB,threads=2", "alphabeta:nodes=2m,memory=8MiB,threads=2"]
    {
        assert!(
            capped(96, &["analyze", "connect4", "--player", player]).json()["best"].is_string()
        );
    }
    assert!(capped(96, &["solve", "connect4", "--nodes=2m", "--memory=8MiB", "--threads=2"]).json()["nodes"].is_u64());
}

#[test]
fn the_nodes_of_a_tree_and_of_its_picture() {
    let flat = |nodes: usize| format!("players A, B\nmove go(n in 1..{}) {{ draw }}", nodes - 1);
    let drawn = both_sides("flat.game", flat, 100_000, &["tree", "--depth=1"], "limit of 100,000");
    assert_eq!(drawn["nodes"], 100_000);
    both_sides("flat.game", flat, 2000, &["tree", "--depth=1", "-o", "OUT.svg"], "limit of 2,000");
}

#[test]
fn the_size_and_nesting_of_a_tree_file() {
    let (chain, leaf) = ("p \"\" 1 1 \"\" { \"a\" } 0\n", "t \"\" 1 \"\" { 1 -1 }\n");
    let deep = |size: usize| {
        let nodes = (1..).map(|set| chain.replacen(" 1 \"\"", &format!(" {set} \"\""), 1));
        let nodes: String = nodes.take(size / (chain.len() + 7)).collect();
        padded(&format!("{EFG}{nodes}{leaf}"), " ", "\n", size)
    };
    both_sides("deep.efg", deep, 64 * MIB, &["show"], "limit of 64 MiB");
}

#[test]
fn the_size_and_nesting_of_a_record() {
    for (name, start, end) in [
        ("long.pgn", "[Event \"?\"]\n\n1. e4 {", "} e5 *"),
        ("long.sgf", "(;GM[1]SZ[9];B[aa]C[", "];W[bb])"),
        ("long.record", "plyground record 1\ngame: nim\nmoves:\n1. 1 # ", "\n"),
    ] {
        both_sides(
            name,
            |size| padded(start, "x", end, size),
            64 * MIB,
            &["show"],
            "limit of 64 MiB",
        );
    }
    let folder = Folder::new();
    for (name, start, open, close, end) in [
        ("deep.pgn", "1. e4 ", "(1. d4 ", ")", " e5 *"),
        ("deep.sgf", "(;GM[1]SZ[9];B[aa];W[bb]", "(;", ")", ")"),
    ] {
        let text = format!("{start}{}{}{end}", open.repeat(500_000), close.repeat(500_000));
        assert_eq!(capped(256, &["show", &folder.file(name, text)]).json()["to_move"], 0);
    }
}

#[test]
fn a_collection_is_streamed() {
    let folder = Folder::new();
    let game = format!("[Event \"?\"]\n\n1. e4 {{{}}} e5 *\n\n", "x".repeat(MIB));
    let path = folder.file("many.pgn", game.repeat(160));
    assert!(fs::metadata(&path).unwrap().len() as usize > 160 * MIB);
    assert_eq!(capped(96, &["show", &path, "--game=160"]).json()["to_move"], 0);
}

#[test]
fn the_lines_of_an_outside_engine() {
    let folder = Folder::new();
    let [within, past] = [64 << 10, (64 << 10) + 1].map(|length| {
        let said = folder.file("said", padded("info string ", "x", "", length) + "\nbestmove a1\n");
        let script = "while read -r word rest; do case $word in uci) echo uciok;; \
                      isready) echo readyok;; go) cat \"$1\";; quit) exit;; esac; done";
        let player = format!("uci:cmd=sh '{}' '{said}'", folder.file("engine", script));
        capped(256, &["analyze", "tictactoe", "--player", &player])
    });
    assert_eq!(within.json()["best"], "a1");
    assert!(past.status == 1 && past.err.contains("64 KiB"), "{past:?}");
}

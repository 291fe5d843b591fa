//! Each command from outside: its JSON keys, its text and its exit status.

use serde_json::json;

use crate::support::{Folder, ROOT, failure, json, program, run};

const NIM: &str = include_str!("../../games/nim.game");

#[test]
fn games_lists_every_file_in_the_games_folder() {
    let folder = std::fs::read_dir(format!("{ROOT}/games")).unwrap();
    let names = folder.filter_map(|entry| entry.unwrap().file_name().into_string().ok());
    let mut files: Vec<_> =
        names.filter_map(|name| Some(name.strip_suffix(".game")?.to_owned())).collect();
    files.sort();
    let listed = json(&["games"]);
    let games = listed["games"].as_array().unwrap();
    assert_eq!(games.iter().map(|game| game["name"].as_str().unwrap()).collect::<Vec<_>>(), files);
    assert!(games.iter().all(|game| game["about"].as_str().is_some_and(|about| !about.is_empty())));
    assert!(run(&["games"]).out.contains("komi=7.5"));
}

#[test]
fn show_gives_the_position_and_its_moves() {
    let shown = json(&["show", "reversi", "--moves", "F5"]);
    assert_eq!(shown["moves"], json!(["f4", "d6", "f6"]));
    assert_eq!(
        [&shown["to_move"], &shown["over"], &shown["payoff"]],
        [&json!(1), &json!(false), &json!(null)]
    );
    // This position starts with hyphens, like a flag.
    assert_eq!(
        json(&["show", "reversi", "--position", shown["position"].as_str().unwrap()]),
        shown
    );

    let ended = json(&["show", "go:size=3,komi=6.5", "--moves", "pass, pass"]);
    assert_eq!(
        [&ended["over"], &ended["payoff"], &ended["moves"]],
        [&json!(true), &json!(-6.5), &json!([])]
    );
    assert!(
        run(&["show", "go:size=3,komi=6.5", "--moves", "pass pass"])
            .out
            .contains("White wins by 6.5.")
    );

    let later = json(&[
        "show",
        "chess",
        "--position",
        "4k3/8/8/8/8/8/8/R3K3 b - - 7 30",
        "--moves",
        "e8e7 a1a2",
    ]);
    assert_eq!(later["position"], "8/4k3/8/8/8/8/R7/4K3 b - - 9 31");
}

#[test]
fn show_replaces_an_svg_file_and_leaves_nothing_else() {
    let folder = Folder::new();
    let path = folder.file("board.svg", "old");
    assert_eq!(run(&["show", "hex", "-o", &path]).status, 0);
    failure(&["show", "hex", "--moves", "z9", "-o", &path], 1, "not legal");
    failure(&["show", "hex", "-o", &folder.path("board.png")], 1, ".svg");
    failure(&["show", "hex", "-o", &folder.path("missing/board.svg")], 1, "can't write");
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("<svg"));
    assert_eq!(std::fs::read_dir(folder.root()).unwrap().count(), 1);
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let coloured = |args: &[&str], variables: &[(&str, &str)]| {
        let output =
            program(&[&["show", "chess"], args].concat()).envs(variables.iter().copied()).output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert!(!coloured(&[], &[]));
    assert!(coloured(&["--color", "always"], &[]));
    assert!(coloured(&[], &[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn analyze_proves_a_win_with_every_method() {
    for player in ["auto", "minimax:depth=5", "alphabeta:depth=5", "mcts:playouts=500"] {
        let found = json(&["analyze", "tictactoe", "--moves", "a1 a2 b1 b2", "--player", player]);
        for (key, value) in [
            ("best", json!("c1")),
            ("value", json!(1)),
            ("value_kind", json!("payoff")),
            ("proven", json!(true)),
            ("line", json!(["c1"])),
        ] {
            assert_eq!(found[key], value, "{player}: {found}");
        }
        assert!(found["method"].is_string() && found["seconds"].is_number(), "{found}");
        assert!(found["depth"].is_u64() && found["nodes"].is_u64(), "{found}");
    }
    let over = json(&["analyze", "tictactoe", "--moves", "a1 a2 b1 b2 c1"]);
    assert_eq!([&over["best"], &over["value"]], [&json!(null), &json!(-1)]);
}

#[test]
fn mcts_sees_the_obvious_for_every_seed() {
    for seed in 0..8 {
        for moves in ["a1 a2 b1 b2", "a1 b2 b1"] {
            let (seed, player) = (seed.to_string(), "mcts:playouts=1000");
            let found = json(&[
                "analyze",
                "tictactoe",
                "--moves",
                moves,
                "--player",
                player,
                "--seed",
                &seed,
            ]);
            assert_eq!(found["best"], "c1", "{moves}, seed {seed}");
        }
    }
}

#[test]
fn a_seed_repeats_a_run() {
    let without_times = |args: &[&str], seed| {
        let mut found = json(&[args, &["--seed", seed]].concat());
        found
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["seconds", "playouts_per_s", "compile_ms"].contains(&&**key));
        found
    };
    for args in [
        &["analyze", "hex:size=7", "--player", "mcts:playouts=500,threads=1"][..],
        &["play", "reversi", "--first", "random", "--second", "mcts:playouts=20"],
        &["bench", "connect4", "--games", "1000"],
    ] {
        assert_eq!(without_times(args, "1"), without_times(args, "1"));
        assert_ne!(without_times(args, "1"), without_times(args, "2"));
    }
}

#[test]
fn perft_counts_on_both_back_ends() {
    for backend in ["native", "interpreter"] {
        let counted = json(&["perft", "chess", "3", "--backend", backend]);
        assert!(counted["leaves"] == 8902 && counted["seconds"].is_number(), "{counted}");
    }
    assert_eq!(json(&["perft", "nim", "0"])["leaves"], 1);
    assert!(run(&["perft", "tictactoe", "2", "--moves", "b2"]).out.starts_with("56 leaves"));
}

#[test]
fn bench_gives_fractions() {
    let bench = json(&["bench", "tictactoe", "--seconds", "0.05"]);
    let number = |key: &str| bench[key].as_f64().unwrap();
    assert!((number("first_wins") + number("second_wins") + number("draws") - 1.0).abs() < 1e-9);
    assert!((5.0..=9.0).contains(&number("mean_plies")));
    assert!(number("playouts_per_s") > 0.0 && number("compile_ms") > 0.0);
}

#[test]
fn check_reports_all_mistakes_with_their_places() {
    let folder = Folder::new();
    let rules = "game \"G\"\nplayers A, B\nboard square(3, 3)\npiece mark\nmove place(to in emty) {\n  put(mrak, to)\n}\n";
    let path = folder.file("mistakes.game", rules);
    let checked = failure(&["check", &path], 1, "emty");
    let problems = checked["problems"].as_array().unwrap();
    let places: Vec<_> =
        problems.iter().map(|problem| json!([problem["line"], problem["column"]])).collect();
    assert_eq!((&checked["ok"], places), (&json!(false), vec![json!([5, 18]), json!([6, 7])]));
    assert!(problems[1]["message"].as_str().unwrap().contains("mrak"));
    let text = run(&["show", &path]).err;
    for part in ["mistakes.game:5:18", "put(mrak, to)", "`empty`"] {
        assert!(text.contains(part), "{text}");
    }
    assert_eq!(failure(&["check", &folder.path("absent.game")], 1, "can't read")["ok"], false);
}

#[test]
fn check_passes_every_bundled_game() {
    for name in plyground::bundled_games() {
        let checked = json(&["check", name]);
        assert_eq!(
            [&checked["ok"], &checked["problems"], &checked["warnings"]],
            [&json!(true), &json!([]), &json!([])]
        );
    }
}

#[test]
fn the_game_in_the_readme_is_sound() {
    let rules = include_str!("../../README.md").split("```").nth(1).unwrap();
    let folder = Folder::new();
    assert_eq!(json(&["perft", &folder.file("three.game", rules), "6"])["leaves"], 54720);
}

#[test]
fn rule_files_are_read_however_they_were_saved() {
    let folder = Folder::new();
    let utf16: Vec<u8> =
        format!("\u{feff}{NIM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for path in [
        folder.file("with space, and comma.game", format!("\u{feff}{}", NIM.replace('\n', "\r\n"))),
        folder.file("wide.GAME", utf16),
        folder.file("no-extension", NIM),
    ] {
        assert_eq!(json(&["show", &format!("{path}:size=2")])["moves"], json!(["1", "2"]));
    }
}

#[test]
fn bad_input_gives_status_one() {
    for (args, part) in [
        (&["show", "revresi"][..], "did you mean `reversi`?"),
        (&["show", "zzz"], "tictactoe"),
        (&["show", ""], "no game"),
        (&["show", "chess.game"], "the bundled game is just `chess`"),
        (&["show", "./"], "can't read"),
        (&["show", "native:revrsi"], "native:reversi"),
        (&["show", "script.sgs"], "can't read"),
        (&["show", "go:size=99"], "size"),
        (&["show", "go:sise=9"], "size"),
        (&["show", "go:13"], "name=value"),
        (&["show", "go", "--moves", "e5 e5"], "move 2, `e5`, is not legal"),
        (&["show", "nim:size=1", "--moves", "1 1"], "the game is over"),
        (&["show", "go", "--position", "9/9"], "9 rows"),
        (&["analyze", "go", "--player", "human"], "can't analyze"),
        (&["analyze", "go", "--player", "mcts:speed=9"], "no setting `speed`"),
        (&["perft", "nim", "10001"], "limit"),
    ] {
        failure(args, 1, part);
        let plain = run(args);
        assert_eq!((plain.status, plain.out.as_str()), (1, ""), "{args:?}");
    }
}

#[test]
fn wrong_usage_gives_status_two() {
    failure(&[], 2, "subcommand");
    failure(&["shwo", "go"], 2, "show");
    failure(&["show"], 2, "<GAME>");
    failure(&["show", "go", "--nope"], 2, "--nope");
    failure(&["show", "go", "--backend", "magic"], 2, "interpreter");
    failure(&["perft", "go", "deep"], 2, "deep");
    failure(&["bench", "go", "--seconds", "-1"], 2, "above 0");
    assert_eq!(run(&[]).status, 2);
    assert!(json(&["--help"])["text"].as_str().unwrap().contains("analyze"));
}

#[test]
fn escape_codes_never_reach_the_terminal() {
    let folder = Folder::new();
    let path = folder.file("loud.game", "game \"G\"\nplayers A, B\nmove go { oops } # \x1b[2J\n");
    for args in [
        &["show", "\x1b[2J"][..],
        &["show", "go", "--moves", "\x1b[2J"],
        &["\x1b[2J"],
        &["check", &path],
    ] {
        let run = run(args);
        assert!(
            run.status > 0 && !run.err.contains('\x1b') && !run.out.contains('\x1b'),
            "{run:?}"
        );
    }
}

#[test]
fn dashes_between_cells_are_optional() {
    let position = |game, moves| json(&["show", game, "--moves", moves])["position"].clone();
    assert_eq!(position("breakthrough", "A2-A3; b7-b6"), position("breakthrough", "a2a3 b7b6"));
    assert_eq!(position("russian-draughts", "c3d4"), position("russian-draughts", "c3-d4"));
    failure(&["show", "checkers", "--moves", "1-115"], 1, "`1-115`, is not legal");
    failure(&["show", "connect4", "--moves=-3"], 1, "`-3`, is not legal");
}

#[test]
fn chess_moves_may_be_typed_as_players_write_them() {
    let position = |moves| json(&["show", "chess", "--moves", moves])["position"].clone();
    let own = position("e2e4 d7d5 e4d5 g8f6 g1f3 f6d5 f1b5 c7c6 e1g1");
    assert_eq!(position("1. e4 d5 2.exd5 2...nf6 3. Nf3 Nxd5 4. Bb5+! c6 5. O-O"), own);
    failure(&["show", "chess", "--moves", "1. e4 Ne4"], 1, "move 2, `Ne4`, is not legal");
    failure(
        &["show", "chess", "--moves", "Nf3 a6 d4 a5 Nd2"],
        1,
        "`Nd2`, is ambiguous: it could be ",
    );
    assert_eq!(
        json(&["analyze", "chess", "--only=Nf3", "--player=minimax:depth=1"])["best"],
        "g1f3"
    );
    let typed =
        crate::support::run_typing(&["play", "chess", "--second=human", "--json"], b"e4\nNc6\n");
    assert_eq!(typed.json()["moves"], json!(["e2e4", "b8c6"]));
}

//! The example plug-ins, and plug-ins that go wrong. Rust links with `cc`, so it is always there.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::process::Command;

use plyground::{Game, Line, Plugin, perft};
use plyground_testkit::{conformance, outside};

use crate::support::{Folder, ROOT, Run, compile, failure, json, program, run};

/// Compiles C with the header that the program prints.
fn cc(folder: &Folder, source: &str, name: &str, flags: &[&str]) -> String {
    folder.file("plyground.h", run(&["header"]).out);
    let mut cc = Command::new("cc");
    cc.args(["-std=c11", "-Wall", "-Werror", "-shared", "-fPIC", "-I"]).arg(folder.root());
    cc.args(flags).arg(Path::new(ROOT).join(source)).args(["-o", &folder.path(name)]);
    let done = Run::from(cc.output().unwrap());
    assert_eq!(done.status, 0, "{done:?}");
    folder.path(name)
}

fn tapatan(folder: &Folder) -> String {
    cc(folder, "examples/plugins/c/tapatan.c", "my tapatan.so", &["-O2"])
}

/// The example has the library without its default features, so this shows that it builds so.
fn squares() -> String {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugin");
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(ROOT)
        .args(["build", "--locked", "-p", "squares", "--target-dir"])
        .arg(&target);
    // It is small, and only the time to compile matters.
    cargo.args([
        "--config",
        "profile.dev.opt-level=0",
        "--config",
        "profile.dev.package.'*'.opt-level=0",
    ]);
    let done = Run::from(cargo.output().unwrap());
    assert_eq!(done.status, 0, "{done:?}");
    target.join(format!("debug/{DLL_PREFIX}squares{DLL_SUFFIX}")).to_str().unwrap().into()
}

fn load(path: &str, options: &[(&str, &str)]) -> Plugin {
    let options: Vec<_> = options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    Plugin::load(path, &options).unwrap()
}

fn leaves<G: Game>(game: &G, depth: usize) -> u64 {
    perft(&Line::new(game), depth, &false.into()).unwrap().unwrap()
}

/// Every command and every method takes the game.
fn works_everywhere(folder: &Folder, game: &str) {
    let shown = json(&["show", game, "--moves", "a1 b2", "-o", &folder.path("board.svg")]);
    let position = shown["position"].as_str().unwrap();
    assert_eq!(json(&["show", game, "--position", position])["moves"], shown["moves"]);
    for player in ["auto:nodes=500", "minimax:depth=2", "alphabeta:depth=3,threads=2"]
        .into_iter()
        .chain(["montecarlo:playouts=50", "mcts:playouts=200,threads=2", "random"])
    {
        let played = json(&["play", game, "--first", player, "--second", "random", "--seed", "1"]);
        assert_eq!(played["over"], true, "{player}");
    }
    assert_eq!(json(&["tree", game, "--depth", "1"])["leaves"], 9);
    json(&["compare", game, "minimax:depth=2", "alphabeta:depth=2"]);
    json(&["bench", game, "--games", "20"]);
    assert_eq!(json(&["check", game])["warnings"], serde_json::json!([]));
}

const TAPATAN: &str = r#"
    players White, Black
    board square(3, 3)
    piece stone
    def near(at: cell) = shift(at, orthogonal) | (if at in [a1, c1, b2, a3, c3] then shift(at, diagonal) else [])
    move place(to in empty) if count(mine) < 3 { put(stone, to) }
    move travel(from in mine, to in near(from) & empty) if count(mine) == 3 { carry(from, to) }
    when has_line(theirs, 3) { lose }
    when repeated 2 { draw }
"#;

#[test]
fn the_example_in_c_is_a_whole_game() {
    let folder = Folder::new();
    let path = tapatan(&folder);
    conformance(&load(&path, &[]), 1, 100).unwrap();
    let as_rules = leaves(&compile(TAPATAN), 11);
    assert_eq!(leaves(&load(&path, &[("repeats", "2")]), 11), as_rules);
    assert!(leaves(&load(&path, &[]), 11) > as_rules);
    works_everywhere(&folder, &path);
    let solved = json(&["solve", &path, "--moves", "b2 b1"]);
    assert_eq!(solved["value"], 1);

    failure(&["show", &format!("{path}:repeats=1")], 1, "`repeats` takes a number from 2 to 9");
    failure(&["show", &format!("{path}:size=4")], 1, "no option `size`; it has: repeats");
}

#[test]
fn the_example_in_rust_is_a_whole_game() {
    let (folder, path) = (Folder::new(), squares());
    conformance(&load(&path, &[]), 1, 5).unwrap();
    let small = format!("{path}:size=3");
    works_everywhere(&folder, &small);
    // The fourth cell of a block scores, and its player moves again.
    assert_eq!(json(&["show", &small, "--moves", "a1 a2 b1 b2"])["to_move"], 1);
    // Whoever gets the centre after all the rest takes the four blocks.
    let solved = json(&["solve", &small, "--moves", "a1 a2 a3 b1 b3 c1 c2 c3"]);
    assert_eq!(solved["value"], 4);
    failure(&["show", &format!("{path}:size=1")], 1, "`size` takes a number from 2 to 12");
}

#[test]
fn without_default_features_the_library_needs_no_compiler() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(["tree", "--locked", "-p", "plyground", "-e", "normal,build"]);
    let tree = Run::from(cargo.arg("--no-default-features").output().unwrap());
    assert!(tree.out.contains("plyground-search"), "{tree:?}");
    for heavy in ["cranelift", "clap", "libloading", "plyground-lang"] {
        assert!(!tree.out.contains(heavy), "{heavy} in {}", tree.out);
    }
}

#[test]
fn a_plug_in_is_found_by_a_bare_name_and_under_any_extension() {
    let folder = Folder::new();
    let bytes = std::fs::read(tapatan(&folder)).unwrap();
    for (name, loads) in [("here.so", true), ("here.plugin", true), ("here.game", false)] {
        folder.file(name, &bytes);
        let done = program(&["perft", name, "1"]).current_dir(folder.root()).output().unwrap();
        assert_eq!(done.status.success(), loads, "{name}: {done:?}");
    }
}

#[test]
fn what_is_no_plug_in_is_refused() {
    let folder = Folder::new();
    let unruly = |name, flags: &[&str]| cc(&folder, "tests/data/unruly.c", name, flags);
    let whole = std::fs::read(unruly("whole.so", &[])).unwrap();
    std::fs::create_dir(folder.path("folder.so")).unwrap();
    let mut cases = vec![
        (folder.file("text.so", "players A, B"), "not a plug-in"),
        (folder.file("empty.so", ""), "not a plug-in"),
        (folder.file("cut.so", &whole[..whole.len() / 3]), "damaged or cut short"),
        (folder.path("folder.so"), "not a file"),
        (folder.path("absent.so"), "can't load"),
        (unruly("object.so", &["-c"]), "an object file"),
        (unruly("mute.so", &["-DNO_ENTRY", "-w"]), "doesn't export the symbol `plyground_plugin`"),
        (unruly("new.so", &["-DVERSION=2", "-DGAME_SIZE=999"]), "version 2 of the plug-in ABI"),
        (unruly("zero.so", &["-DVERSION=0", "-DGAME_SIZE=0"]), "version 0"),
        (unruly("short.so", &["-DVERSION=1", "-DGAME_SIZE=8"]), "`game_size` 8"),
    ];
    if cfg!(target_os = "linux") {
        cases.push((unruly("needy.so", &["-DIMPORT", "-w"]), "nowhere_to_be_found"));
        assert!(Command::new("mkfifo").arg(folder.path("pipe.so")).status().unwrap().success());
        cases.push((folder.path("pipe.so"), "not a file"));
    }
    for (path, part) in cases {
        let error = failure(&["show", &path], 1, part);
        assert!(error["error"].as_str().unwrap().contains(&path), "{error}");
    }
}

#[test]
fn impossible_answers_are_refused() {
    let folder = Folder::new();
    let path = cc(&folder, "tests/data/unruly.c", "unruly.so", &[]);
    assert_eq!(json(&["solve", &path])["value"], -1);
    let game = load(&path, &[]);
    assert_eq!(game.estimate(&game.start(), &mut Default::default()), Ok(None));
    let (show, perft) = (&["show", "--moves", "2"][..], &["perft", "3"][..]);
    let search = &["analyze", "--player", "alphabeta:depth=6"][..];
    for (sin, command, part) in [
        ("no_game", show, "`open` gives NULL"),
        ("no_play", show, "`play` is NULL"),
        ("no_state", show, "`state_size` 0"),
        ("huge_state", show, "not from 1 to 1048576"),
        ("align", show, "`state_align` 3"),
        ("null_title", show, "NULL for a title"),
        ("board", show, "board width 27"),
        ("bounds", show, "greatest payoff -2"),
        ("tag", show, "tag 999"),
        ("third_player", show, "the player 2, but the players are 0 and 1"),
        ("first_player", show, "`to_move` gives the player -1"),
        ("player", perft, "`to_move` gives the player 2"),
        ("starts_mid_move", show, "before the first move"),
        ("mid_move_player", perft, "another player in the middle of a move"),
        ("status", search, "`outcome` gives 7"),
        ("silent_fault", search, "without telling `fail` why"),
        ("fault", show, "count.c:12:3: the count is too \u{fffd}[31mhigh"),
        ("payoff", &["solve"], "the payoff 5, which is not from -1 to 1"),
        ("negative_count", show, "`actions` gives -5"),
        ("huge_count", search, "past the limit of 1048576 actions"),
        ("growing_count", show, "past the limit of 1048576 actions"),
        ("count_moves", perft, "`count_moves` gives the count -9"),
        ("index", search, "`action_index` gives 99"),
        ("tally", &["bench"], "`playouts` gives"),
        ("long_text", show, "past the limit of 1048576 bytes"),
        ("latin_text", show, "\"caf\\xe9\", which is not UTF-8"),
        ("control_text", show, "control character"),
        ("spaced_text", show, "has a space in it"),
        ("empty_text", show, "empty text"),
        ("same_text", show, "share the text"),
        ("cell", show, "column 2 and row 0, which is not on the board"),
        ("kind", show, "kind of piece 1"),
        ("owner", show, "the player 3"),
        ("nesting", show, "nested past the limit"),
        ("no_value", show, "too few items"),
    ] {
        let game = format!("{path}:sin={sin}");
        failure(&[&[command[0], &game], &command[1..]].concat(), 1, part);
        assert_eq!(run(&["check", &game, "--json"]).json()["ok"], false, "{sin}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_c_boundary_is_clean_under_valgrind() {
    let Some(valgrind) = outside::program("valgrind") else { return };
    let folder = Folder::new();
    let (module, unruly) =
        (folder.path("kalah.so"), cc(&folder, "tests/data/unruly.c", "u.so", &[]));
    json(&["build", "kalah:stock=1", "-o", &module]);
    let run = |args: &[&str], status| {
        let mut command = Command::new(&valgrind);
        command.arg(format!("--suppressions={ROOT}/tests/data/valgrind.supp"));
        command.args([
            "-q",
            "--error-exitcode=99",
            "--leak-check=full",
            "--show-leak-kinds=definite",
        ]);
        command.args(["--errors-for-leak-kinds=definite", env!("CARGO_BIN_EXE_plyground")]);
        let done = Run::from(command.args(args).output().unwrap());
        assert_eq!(done.status, status, "{args:?}: {}", done.err);
    };
    for game in [tapatan(&folder), format!("{}:size=2", squares()), module] {
        let position = json(&["show", &game])["position"].as_str().unwrap().to_owned();
        let players = [
            "alphabeta:depth=2,memory=1",
            "mcts:playouts=9,rave=9,memory=1",
            "montecarlo:playouts=20",
        ];
        run(
            &[
                &["match", &game, "--position", &position, "--games=1", "--max-moves=8"][..],
                &players,
            ]
            .concat(),
            0,
        );
    }
    for sin in ["growing_count", "long_text", "nesting", "fault"] {
        run(&["show", &format!("{unruly}:sin={sin}"), "--moves=2"], 1);
    }
}

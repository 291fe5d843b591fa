//! Records on the command line. The formats of others are tested in their crate.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{Folder, failure, json, program, run, run_typing};

const RANDOM: [&str; 6] = ["--first", "random", "--second", "random", "--seed", "5"];

const RACE: &str = "game \"Race\"\noption goal = 5\nplayers A, B\nvar n = 0\n\
    move add(k in 1..2) { n += k; if n >= goal { win } }\n";

#[test]
fn a_saved_game_opens_as_it_ended() {
    let folder = Folder::new();
    let bundled = plyground::bundled_games().map(|name| (name, "record"));
    let others = [
        ("go:size=5,komi=0.5", "record"),
        ("native:reversi", "game.txt"),
        ("[[3, 5], [2, 9]]", "record"),
        ("examples/classic/flip.sgs", "record"),
        ("chess", "PGN"),
        ("chess", "pgn"),
        ("checkers", "pdn"),
        ("russian-draughts", "pdn"),
        ("go:size=5,komi=0.5", "sgf"),
        ("hex:size=4,swap=true", "sgf"),
        ("gomoku:size=7", "sgf"),
        ("reversi", "sgf"),
        ("reversi", "oth"),
    ];
    for (number, (game, extension)) in bundled.chain(others).enumerate() {
        let path = folder.path(&format!("{number}.{extension}"));
        let start = if extension == "PGN" { "r3k3/1P6/8/8/8/8/6p1/4K2R w Kq - 0 1" } else { "" };
        let play = ["play", game, "--save", &path, "--position", start];
        let played = json(&[&play[..], &RANDOM[..]].concat());
        for shown in [json(&["show", "--record", &path]), json(&["show", game, "--record", &path])]
        {
            assert_eq!(shown["record"]["moves"], played["moves"], "{game} as {extension}");
            assert_eq!(shown["payoff"], played["payoff"], "{game} as {extension}");
            assert_eq!(shown["record"]["result"]["ending"], "normal", "{game} as {extension}");
        }
    }
}

#[test]
fn a_game_is_saved_after_every_move_and_resumes_after_a_kill() {
    let folder = Folder::new();
    let path = folder.path("game.record");
    let args = ["play", "tictactoe", "--second", "human", "--save", &path];
    let mut child = program(&args).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"a1\na2\nb1\nposition\n").unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut lines = lines.map(Result::unwrap);
    assert!(lines.by_ref().any(|line| line.ends_with("> position")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(json(&["show", &path])["record"]["moves"], json!(["a1", "a2", "b1"]));

    let resumed = ["play", "--record", &path, "--second", "human", "--save", &path, "--json"];
    let played = run_typing(&resumed, b"undo\nb1\nb2\nc1\n").json();
    assert_eq!(played["moves"], json!(["a1", "a2", "b1", "b2", "c1"]));
    assert_eq!(json(&["show", &path])["record"]["result"]["winner"], 0);
}

#[test]
fn a_record_outlives_its_rule_file() {
    let folder = Folder::new();
    let (rules, path) = (folder.file("race.game", RACE), folder.path("race.record"));
    json(&["show", &format!("{rules}:goal=4"), "--moves", "2 2", "--save", &path]);
    assert!(!fs::read_to_string(&path).unwrap().contains(folder.root().to_str().unwrap()));
    let args = ["show", &rules, "--record", &path];
    assert_eq!(run(&args).err, "");

    for edited in [RACE.replace("1..2", "3..4"), RACE.replace("Race", "Dash"), "}".into()] {
        fs::write(&rules, edited).unwrap();
        assert_eq!(json(&args)["payoff"], -1);
        assert!(run(&args).err.contains("whose own rules are used"));
    }
    fs::write(&rules, RACE.replace("win", "lose")).unwrap();
    assert_eq!(json(&[&args[..], &["--new-rules"]].concat())["payoff"], 1);
    fs::remove_file(&rules).unwrap();
    assert_eq!(json(&args)["payoff"], -1);
    assert_eq!(json(&["show", &path])["payoff"], -1);
    failure(&["show", "nim", "--record", &path], 1, "is a game of race.game, not of nim");
}

#[test]
fn no_file_is_loaded_because_a_record_names_it() {
    let folder = Folder::new();
    let (module, path) = (folder.path("nim.so"), folder.path("nim.record"));
    json(&["build", "nim", "-o", &module]);
    json(&["show", &module, "--moves", "3", "--save", &path]);
    let named = folder.file("named.record", format!("plyground record 1\ngame: {module}\n"));
    for record in [&path, &named] {
        failure(&["show", record], 1, "no file is loaded because a record names it");
    }
    assert_eq!(run(&["show", &module, "--record", &path]).err, "");
    json(&["build", "nim:size=9", "-o", &module]);
    assert!(run(&["show", &module, "--record", &path]).err.contains("nim.so has changed"));
}

const TWO_GAMES: &str = "[White \"Anna\"]\n[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n\
    [White \"Boris\"]\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4\nKe7 *\n";

#[test]
fn a_game_and_a_move_are_picked_from_a_collection() {
    let folder = Folder::new();
    let path = folder.file("two.pgn", TWO_GAMES);
    let first = json(&["show", "chess", "--record", &path]);
    assert_eq!((&first["payoff"], &first["record"]["players"][0]), (&json!(-1), &json!("Anna")));
    assert!(run(&["show", &path]).err.contains("`--game 2` is the next"));
    let cut = json(&["show", &path, "--move", "3"]);
    assert_eq!(cut["record"]["moves"], json!(["f2f3", "e7e5", "g2g4"]));
    let search = ["--move", "3", "--player", "alphabeta:depth=2"];
    assert_eq!(json(&[&["analyze", "--record", &path], &search[..]].concat())["best"], "d8h4");
    assert_eq!(json(&["perft", &path, "1", "--move", "0", "--moves", "e2e4"])["leaves"], 20);

    // The second game goes on after a repetition, and then breaks the rules.
    let broken = failure(&["show", &path, "--game", "2"], 1, "Ke7");
    assert_eq!(broken["problems"][0]["line"], 9);
    assert_eq!(json(&["show", &path, "--game", "2", "--move", "9"])["record"]["moves"][8], "e2e4");

    failure(&["show", &path, "--game", "3"], 1, "has only 2 games");
    failure(&["show", &path, "--move", "5"], 1, "has only 4 moves");
    failure(&["show", "go", "--record", &path], 1, "can't hold a game of Go");
    failure(&["show", "chess", "--move", "1"], 2, "need `--record`");
    failure(&["show", &path, "--position", "startpos"], 2, "leave out `--position`");
    failure(&["show", "--record", &folder.path("none.pgn")], 1, "can't read");
}

#[test]
fn saving_destroys_nothing_but_a_single_game() {
    let folder = Folder::new();
    for (name, text, part) in [
        ("two.pgn", TWO_GAMES, "several games"),
        ("race.game", RACE, "not a record"),
        ("study.pgn", "1. e4 (1. d4) e5 *", "variation"),
        ("slip.pgn", "1. e4 (1. d4) e4 *", "can't be read"),
    ] {
        let path = folder.file(name, text);
        failure(&[&["play", "chess", "--save", &path], &RANDOM[..]].concat(), 1, part);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    // A game on another board is judged by its own rules.
    let study = folder.file("study.sgf", "(;GM[1]SZ[19];B[pp](;W[dd])(;W[dp]))");
    failure(&["show", "go", "--save", &study], 1, "variation");
    json(&["show", "go", "--save", &folder.file("plain.sgf", "(;GM[1]SZ[19];B[pp])")]);
    // These fail before anybody has played.
    for (game, name, part) in [("nim", "nim.pgn", "`.record`"), ("nim", "no/folder", "can't write")]
    {
        assert!(!run(&["play", game, "--save", &folder.path(name)]).out.contains("to move"));
        failure(&["play", game, "--save", &folder.path(name)], 1, part);
    }
}

#[test]
fn a_command_that_fails_or_plays_no_move_leaves_the_record_whole() {
    let folder = Folder::new();
    let text = "[Black \"Anna\"]\n\n1. f3 e5 2. g4 Qh4# 0-1";
    let path = folder.file("game.pgn", text);
    failure(&["analyze", "chess", "--review", "--save", &path], 1, "no moves to review");
    failure(&["show", "chess", "--save", &path, "-o", &folder.path("a.png")], 1, "`.svg`");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    assert_eq!(run(&["play", &path, "--save", &path]).status, 0);
    assert_eq!(json(&["show", &path])["record"]["players"][1], "Anna");

    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    failure(&["show", "chess", "--save", &path], 1, "read-only");
}

#[test]
fn a_servers_words_for_an_ending_are_written_back() {
    let folder = Folder::new();
    for said in ["Abandoned", "Anna won on time"] {
        let tag = format!("[Termination \"{said}\"]");
        let path = folder.file("game.pgn", format!("{tag}\n\n1. e4 1-0"));
        json(&["show", &path, "--save", &path]);
        assert!(fs::read_to_string(&path).unwrap().contains(&tag));
    }
}

#[test]
fn sgf_refuses_a_start_that_stones_alone_dont_give() {
    let (folder, passed) = (Folder::new(), json(&["show", "go", "--moves", "pass"]));
    let (position, path) = (passed["position"].as_str().unwrap(), folder.path("game.sgf"));
    failure(&["show", "go", "--position", position, "--save", &path], 1, "can't hold this start");
}

const WRITTEN: &str = "plyground record 1\ngame: tictactoe\nfirst: Ren\u{e9}e \"R\" [x]\\n\\\\n\nsecond:\n\
    tag Event: Club: final\nresult: second wins (time)\nposition: 3/1x1/3 O\n\n\
    moves:\n1. a1 ?! # too slow\n2. a2\n";

#[test]
fn our_format_reads_as_people_save_it_and_writes_back_the_same() {
    let folder = Folder::new();
    let position = json(&["show", "tictactoe", "--moves", "b2"])["general_position"].clone();
    let written = WRITTEN.replace("3/1x1/3 O", position.as_str().unwrap());
    let clean = json(&["show", &folder.file("clean.record", &written)]);
    assert_eq!(clean["record"]["players"][0], "Ren\u{e9}e \"R\" [x]\n\\n");
    assert_eq!(clean["record"]["result"], json!({"winner": 1, "margin": null, "ending": "time"}));

    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let spaced = written.replace(": s", " :\t S").replace("\n1. a1", "\n\n  1.A1 ");
    for bytes in [
        format!("\u{feff}{}", written.replace('\n', "\r\n")).into_bytes(),
        written.replace('\n', "\r").into_bytes(),
        utf16(&format!("\u{feff}{written}")),
        utf16(&written),
        written.chars().map(|c| c as u8).collect(),
        spaced.replace("plyground record", "\n Plyground  Record").trim_end().into(),
    ] {
        assert_eq!(json(&["show", "--record", &folder.file("saved.txt", &bytes)]), clean);
    }

    let copy = folder.path("copy.record");
    json(&["show", &folder.path("clean.record"), "--save", &copy]);
    let copy = fs::read_to_string(copy).unwrap();
    assert_eq!(copy.split_once("\nrules:\n| game").unwrap().0, written);
    assert_eq!(json(&["show", &folder.file("two.record", copy.repeat(2)), "--game", "2"]), clean);
}

#[test]
fn a_broken_record_names_the_line_and_the_cause() {
    let folder = Folder::new();
    let good = "plyground record 1\ngame: nim\nmoves:\n1. 3\n2. 1\n";
    for (old, new, part) in [
        ("record 1", "record 2", "line 1: the record is of version 2"),
        ("record 1", "record", "line 1: a record starts with"),
        ("game: nim\n", "", "no line `game: NAME`"),
        ("game: nim", "game nim", "line 2: `game nim` is not `name: value`"),
        ("moves:", "result: lost", "line 3: `lost` is not a result"),
        ("moves:", "position: x\nmoves:", "line 3: in the position"),
        ("2. 1", "2. 7", "line 5: move 2, `7`, is not legal"),
        ("2. 1", "3. 1", "line 5: move 2 belongs here"),
        ("2. 1", "2.", "line 5: move 2 has only its number"),
        ("2. 1", "2. 1 2", "line 5: `2` follows move 2"),
        (good, " \n", "the file is empty"),
    ] {
        failure(&["show", &folder.file("broken.record", good.replace(old, new))], 1, part);
    }
}

//! Outside engines as players: real ones, our own, and a fake that misbehaves.
#![cfg(unix)]

use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{fs, thread};

use plyground::{Ending, Line, RecordedRules};
use plyground_protocol::client::{Competitor, Entrant, NoMove, OutsideSettings, Protocol};
use plyground_testkit::outside;
use serde_json::{Value as Json, json};

use crate::support::{Folder, failure, json, load, program, run_typing};

const PROTOCOLS: [&str; 2] = ["uci", "gtp"];
const STOCKFISH: &str = "uci:cmd=stockfish,option.hash=4,option.Skill Level=20,depth=4";
const GNUGO: &str = "gtp:cmd=gnugo --mode gtp --chinese-rules --capture-all-dead --positional-superko --seed 1,option.level=1";
const RHINO: &str = "gtp:cmd=gtp-rhino -l 1 -b 0";

/// `tests/peers/fake_engine.py`, with a folder for its traces.
struct Fake {
    folder: Folder,
    command: String,
    player: String,
}

impl Fake {
    fn new(protocol: &str, habit: &str, settings: &str) -> Option<Fake> {
        let (python, folder) = (outside::python("sys", "fake_engine.py")?, Folder::new());
        let words = [python.get_program()].into_iter().chain(python.get_args());
        let words: String = words.map(|word| format!("'{}' ", word.display())).collect();
        let command = format!("{words}{protocol} {habit} '{}'", folder.root().display());
        let player = format!("{protocol}:cmd=\"{command}\",{settings}");
        Some(Fake { folder, command, player })
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path(name)).unwrap_or_default()
    }

    /// Waits until neither it nor its child runs. An orphan may stay a zombie in a container.
    #[track_caller]
    fn assert_gone(&self) {
        let pids = self.file("pids");
        assert!(!pids.is_empty(), "{}", self.player);
        let is_gone = |pid: &str| match fs::read_to_string(format!("/proc/{pid}/stat")) {
            Ok(stat) => stat.contains(") Z"),
            Err(_) => !signal("0", pid),
        };
        eventually(&self.player, || pids.split_whitespace().all(is_gone));
    }
}

fn signal(name: &str, pid: &str) -> bool {
    let kill = Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).output();
    kill.unwrap().status.success()
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(30), "{what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// A game that must come to its end by the rules, or by a resignation.
#[track_caller]
fn whole_game(game: &str, first: &str, second: &str, more: &[&str]) -> Json {
    let played = json(
        &[&["play", game, "--first", first, "--second", second, "--seed", "1"], more].concat(),
    );
    assert!(played["over"] == true && played["forfeit"].is_null(), "{played}");
    played
}

#[test]
fn stockfish_plays_whole_games() {
    let Some(_) = outside::program("stockfish") else { return };
    let white = whole_game("chess", STOCKFISH, "random", &[]);
    assert!(white["payoff"] == 1 && white["engines"][0].as_str().unwrap().contains("Stockfish"));
    let clock = "uci:cmd=stockfish,clock=300ms,increment=10ms,margin=1min";
    let position = ["--position", "r3k3/8/8/8/8/8/7p/4K3 b q - 0 1"];
    assert_eq!(whole_game("chess", "random", clock, &position)["payoff"], -1);
}

#[test]
fn stockfish_analyzes_and_is_compared() {
    let Some(_) = outside::program("stockfish") else { return };
    let analyze =
        |more: &[&str]| json(&[&["analyze", "chess", "--player", STOCKFISH], more].concat());
    let mate = analyze(&["--moves", "f2f3 e7e5 g2g4"]);
    assert_eq!((&mate["line"], &mate["mate"]), (&json!(["d8h4"]), &json!(1)), "{mate}");
    assert!(mate["depth"] == 4 && mate["nodes"].is_u64() && mate["proven"] == false, "{mate}");
    let ranked = analyze(&["--top", "3", "--only", "g1f3 g2g4"]);
    assert_eq!([&ranked["moves"][0]["move"], &ranked["moves"][1]["move"]], ["g1f3", "g2g4"]);
    assert!(ranked["moves"][2].is_null() && ranked["value"].is_i64(), "{ranked}");
    assert_eq!(analyze(&["--all"])["moves"].as_array().unwrap().len(), 20);
    assert_eq!(analyze(&["--moves", "f2f3 e7e5 g2g4 d8h4"])["best"], Json::Null);
    let compared = json(&["compare", "chess", STOCKFISH, "alphabeta:depth=2", "--positions", "3"]);
    assert!(compared["positions"][2]["results"][0]["nodes"].as_u64() > Some(20), "{compared}");
}

#[test]
fn stockfish_reviews_a_game() {
    let Some(_) = outside::program("stockfish") else { return };
    let args = [
        "analyze",
        "chess",
        "--review",
        "--moves",
        "e2e4 e7e5 d1h5 b8c6 f1c4 g8f6 h5f7",
        "--player",
    ];
    let run = run_typing(&[&args[..], &[STOCKFISH]].concat(), b"");
    assert!(run.status == 0 && run.out.contains("g8f6??") && !run.out.contains("h5f7?"), "{run:?}");
    failure(&[&args[..], &[GNUGO]].concat(), 1, "no scores");
}

#[test]
fn gnu_go_plays_whole_games_and_from_setup_stones() {
    let Some(_) = outside::program("gnugo") else { return };
    let played = whole_game("go:size=5,komi=0.5", GNUGO, "random", &[]);
    assert!(
        played["payoff"].as_f64() > Some(0.0) && played["engines"][0] == "GNU Go 3.8",
        "{played}"
    );
    whole_game("go:size=5", "random", GNUGO, &["--position", "5/1X3/2O2/3X1/5 White"]);
    // Only the last column, which is J, has room.
    let wall = format!("{} Black", ["XXXXXXXX1"; 9].join("/"));
    let best = json(&["analyze", "go", "--position", &wall, "--player", GNUGO]);
    assert!(best["best"].is_string() && best["value"].is_null(), "{best}");
    failure(&["analyze", "go", "--player", GNUGO, "--top", "2"], 1, "can neither rank");
    failure(&["play", "go", "--first", &format!("{GNUGO},option.wit=1")], 1, "refused `wit 1`");
}

#[test]
fn rhino_plays_whole_games_with_forced_passes() {
    let Some(_) = outside::program("gtp-rhino") else { return };
    let must_pass = ["--moves", "d3 c3 b3 b2 e6 a3 a1 c1"];
    for (first, second) in [(RHINO, "random"), ("random", RHINO)] {
        assert_eq!(whole_game("reversi", first, second, &must_pass)["moves"][8], "pass");
    }
    let position = json(&["show", "reversi", "--moves", "f5"])["position"].clone();
    let args = ["play", "reversi", "--second", RHINO, "--position", position.as_str().unwrap()];
    failure(&args, 1, "can't set up a position");
    failure(&["play", "go", "--first", RHINO], 1, "refused `boardsize 9`");
    let compared = json(&["compare", "reversi", RHINO, "alphabeta:depth=2", "--positions", "2"]);
    assert!(compared["totals"][0]["nodes"].is_null(), "{compared}");
}

#[test]
fn our_engine_plays_through_both_protocols() {
    let ours = |protocol, game| {
        let program = env!("CARGO_BIN_EXE_plyground");
        format!("{protocol}:cmd=\"'{program}' {protocol} {game}\",time=10ms,margin=1min")
    };
    for game in ["reversi", "hex:size=4,swap=true", "go:size=3"] {
        whole_game(game, &ours("uci", game), &ours("gtp", game), &[]);
    }
    whole_game("kalah", "random", &ours("uci", "kalah"), &[]);
    let mate = ["--position", "6k1/8/6K1/8/8/8/8/R7 w - - 0 1"];
    whole_game("chess", &ours("uci", ""), "random", &mate);
}

#[test]
fn each_kind_of_misbehaviour_is_reported_as_itself() {
    for (habit, settings, ending, part) in [
        ("crash", "", "crash", "exit status 3"),
        ("crash", "time=1h", "crash", "out of cheese"),
        ("killed", "", "crash", "SIGKILL"),
        ("stall", "timeout=100ms", "stall", "no answer to `g"),
        ("stall", "time=10ms,timeout=100ms", "stall", "no answer to `g"),
        ("late", "time=100ms,timeout=1min", "time", "with 100 ms"),
        ("late", "clock=100ms,timeout=1min", "time", "with 100 ms"),
        ("lines", "time=10ms,timeout=1min", "flood", "its output with"),
        ("long", "", "flood", "64 KiB"),
        ("stderr", "", "flood", "its standard error"),
        ("illegal", "", "illegal_move", "`z9`"),
        ("none", "", "illegal_move", "`(none)`"),
        ("resign", "", "resignation", ""),
    ] {
        for protocol in PROTOCOLS {
            let Some(fake) = Fake::new(protocol, habit, settings) else { return };
            let played =
                json(&["play", "tictactoe", "--first", "random", "--second", &fake.player]);
            let (result, forfeit) = (&played["result"], &played["forfeit"]);
            assert!(result["ending"] == ending && result["winner"] == 0, "{habit}: {played}");
            assert!(played["payoff"] == 1 && played["moves"][1].is_null(), "{habit}: {played}");
            let is_blamed =
                forfeit["player"] == 1 && forfeit["reason"].as_str().unwrap().contains(part);
            assert_eq!(is_blamed, habit != "resign", "{habit}: {played}");
            fake.assert_gone();
        }
    }
    let Some(fake) = Fake::new("gtp", "refuse", "") else { return };
    let played = json(&["play", "tictactoe", "--first", "random", "--second", &fake.player]);
    assert_eq!(played["result"]["ending"], "forfeit", "{played}");
}

#[test]
fn a_match_counts_each_kind_of_loss_apart_and_goes_on() {
    for (protocol, habit, settings, ending) in [
        ("uci", "crash", "", "crash"),
        ("gtp", "stall", "timeout=100ms", "stall"),
        ("uci", "late", "clock=100ms,timeout=1min", "time"),
        ("gtp", "illegal", "", "illegal_move"),
        ("gtp", "resign", "", "resignation"),
    ] {
        let Some(fake) = Fake::new(protocol, habit, settings) else { return };
        let result = json(&["match", "tictactoe", "random", &fake.player, "--games", "3", "-j1"]);
        assert!(result["wins"] == 3 && result["players"][1]["lost_by"][ending] == 3, "{result}");
        assert_eq!(result["forfeits"], if habit == "resign" { 0 } else { 3 }, "{result}");
        fake.assert_gone();
    }
}

#[test]
fn an_engine_that_cannot_begin_is_an_error() {
    let refused = |player: &str, part| failure(&["play", "tictactoe", "--second", player], 1, part);
    for protocol in PROTOCOLS {
        refused(&format!("{protocol}:cmd=No-Such-Engine -x"), "`No-Such-Engine` was not found");
        refused(&format!("{protocol}:cmd=false"), "crashed (exit status 1)");
        refused(&format!("{protocol}:cmd=yes"), "flooded");
        refused(&format!("{protocol}:cmd=sleep 600,startup=100ms"), "stalled");
    }
    for (settings, part) in [
        ("option.Hash=1", "no option `Hash`; it has: Move Overhead"),
        ("option.move overhead=10", "from 0 to 9"),
        ("option.Move Overhead=1\nquit", "line end"),
    ] {
        let Some(fake) = Fake::new("uci", "plain", settings) else { return };
        refused(&fake.player, part);
    }
}

#[test]
fn an_engine_that_reads_nothing_cannot_block_us() {
    let option = format!("option.Move Overhead={}1,startup=3s", "0".repeat(100_000));
    let Some(fake) = Fake::new("uci", "deaf", &option) else { return };
    failure(&["analyze", "tictactoe", "--player", &fake.player], 1, "no answer to `isready`");
    fake.assert_gone();
}

#[test]
fn untidy_output_and_undo_do_no_harm() {
    for protocol in PROTOCOLS {
        let Some(fake) = Fake::new(protocol, "untidy", "") else { return };
        let args = ["play", "tictactoe", "--second", &fake.player, "--json"];
        let played = run_typing(&args, b"a1\nundo\nc3\nb3\na3\n").json();
        assert_eq!(played["moves"], json!(["c3", "a1", "b3", "b1", "a3"]), "{played}");
        assert_eq!(played["engines"], json!([null, "Caf\u{fffd} 1"]));
        fake.assert_gone();
    }
}

#[test]
fn an_engine_is_told_its_limits_and_held_to_no_more() {
    for (protocol, habit, settings, heard) in [
        ("uci", "late", "margin=0", "go movetime 1000\n"),
        (
            "uci",
            "plain",
            "depth=3,nodes=5k,option.move  overhead=7",
            "name Move Overhead value 7\n",
        ),
        (
            "uci",
            "plain",
            "clock=1min,increment=1s,moves_to_go=9",
            "btime 60000 winc 1000 binc 1000 movestogo 9\n",
        ),
        ("gtp", "plain", "clock=90.5s", "time_left black 90 0\n"),
        ("gtp", "plain", "time=250ms,margin=1min", "time_settings 0 0.25 1\n"),
    ] {
        let Some(fake) = Fake::new(protocol, habit, settings) else { return };
        assert_eq!(json(&["analyze", "tictactoe", "--player", &fake.player])["best"], "a1");
        assert!(fake.file("heard").contains(heard), "{}", fake.file("heard"));
    }
    // It refuses 0.1 s and is told 1 s, so that is what it would be late for.
    let Some(fake) = Fake::new("gtp", "late", "time=100ms,margin=0,option.whole=") else { return };
    let run = run_typing(&["analyze", "tictactoe", "--player", &fake.player], b"");
    assert!(run.status == 0 || run.err.contains("with 1000 ms"), "{run:?}");
    assert!(run.err.contains("it has 1 s a move"), "{run:?}");
}

#[test]
fn no_engine_outlives_a_signal() {
    for (name, protocol) in [("INT", "uci"), ("INT", "gtp"), ("TERM", "gtp"), ("KILL", "uci")] {
        let Some(fake) = Fake::new(protocol, "stall", "") else { return };
        let mut ours = program(&["play", "tictactoe", "--first", &fake.player]).spawn().unwrap();
        eventually("a question", || {
            ["\ngo ", "genmove"].iter().any(|it| fake.file("heard").contains(it))
        });
        assert!(signal(name, &ours.id().to_string()));
        assert_eq!(ours.wait().unwrap().code(), (name == "INT").then_some(130));
        fake.assert_gone();
    }
}

#[test]
fn a_competitor_is_started_again_only_after_a_forfeit() {
    let (game, stop) = (load("tictactoe"), AtomicBool::new(false));
    for (habit, ending, starts) in [("resign", Ending::Resignation, 1), ("crash", Ending::Crash, 3)]
    {
        let Some(fake) = Fake::new("gtp", habit, "") else { return };
        let entrant = Entrant::Outside(OutsideSettings::new(Protocol::Gtp, &fake.command));
        let mut competitor = Competitor::new(&game, entrant, &RecordedRules::default());
        // Each game has a thread of its own, which the engine outlives.
        for _ in 0..3 {
            let play = || {
                competitor.new_game(&Line::new(&game), 0, &stop).unwrap();
                competitor.choose(&Line::new(&game), None, &stop)
            };
            let answer = thread::scope(|scope| scope.spawn(play).join().unwrap());
            assert!(matches!(answer, Err(NoMove::Lost(how, _)) if how == ending), "{answer:?}");
        }
        drop(competitor);
        assert_eq!(fake.file("pids").lines().count(), starts);
        fake.assert_gone();
    }
}

//! Ctrl-C and closed pipes.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};

use crate::support::{Run, program};

/// Starts the program with `--json`, and presses Ctrl-C once `sign` has appeared on standard error.
fn interrupted(args: &[&str], sign: &str) -> Run {
    let mut child: Child = program(&[args, &["--json"]].concat()).spawn().unwrap();
    let _open_input = child.stdin.take();
    let (mut errors, mut seen) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    while !seen.contains(sign) {
        assert!(errors.read_line(&mut seen).unwrap() > 0, "{seen}");
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    errors.read_to_string(&mut seen).unwrap();
    let run = Run::from(child.wait_with_output().unwrap());
    assert!(run.status == 130 && seen.to_lowercase().contains("interrupted"), "{run:?} {seen}");
    run
}

/// The note about this position's castling rights shows that the command has begun.
const NOTED: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBN1 w KQkq - 0 1";

#[test]
fn ctrl_c_stops_long_work() {
    let perft = interrupted(&["perft", "chess", "12", "--position", NOTED], "note:").json();
    assert!(perft["error"] == "interrupted" && perft["leaves"].is_null(), "{perft}");
    for (args, key) in [
        (["analyze", "chess", "--player", "auto:time=1h", "--position", NOTED], "best"),
        (["solve", "chess", "--threads", "2", "--position", NOTED], "bounds"),
        (["bench", "chess", "--seconds", "3600", "--position", NOTED], "playouts"),
    ] {
        let json = interrupted(&args, "note:").json();
        // On a busy machine, the signal may come before there is any result.
        let has_result = json["interrupted"] == true && !json[key].is_null();
        assert!(has_result || json["error"] == "interrupted", "{json}");
    }
}

#[test]
fn ctrl_c_at_the_prompt_keeps_the_moves() {
    let run =
        interrupted(&["play", "nim", "--first", "random", "--second", "human"], "First plays");
    assert_eq!(run.json()["interrupted"], true, "{run:?}");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for args in [&["show", "amazons"][..], &["play", "go", "--first", "auto:time=1h"], &["--help"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::from(program(args).stdout(writer).output().unwrap());
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{args:?}");
    }
}

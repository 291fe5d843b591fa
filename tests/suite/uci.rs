//! `uci`, as a program. The protocol's details are tested in `crates/protocol`.

use plyground_testkit::outside;

use crate::support::{Run, failure, run_typing};

fn python_chess(task: &str) {
    let Some(mut python) = outside::python("chess", "uci_driver.py") else { return };
    let run = Run::from(python.args([env!("CARGO_BIN_EXE_plyground"), task]).output().unwrap());
    assert!(run.status == 0 && run.out.ends_with("ok\n"), "{}{}", run.out, run.err);
}

#[test]
fn python_chess_plays_whole_games_on_a_clock() {
    python_chess("games");
}

#[test]
fn python_chess_analyses() {
    python_chess("analysis");
}

#[test]
fn every_kind_of_game_answers_a_piped_search() {
    let won = "position startpos moves a1 a2 b1 b2\ngo depth 5";
    for (args, script, end) in [
        (&["uci"][..], "position fen k7/8/1K6/8/8/8/8/7R w - - 150 90\ngo depth 2", "h1h8"),
        (&["uci", "tictactoe", "--player", "mcts"], won, "c1"),
        (&["uci", "native:tictactoe"], won, "c1"),
        (&["uci", "checkers"], "position fen B:W26,27:B22\ngo depth 1", "22x31"),
    ] {
        let run = run_typing(args, script.as_bytes());
        assert!(run.status == 0 && run.out.ends_with(&format!("\nbestmove {end}\n")), "{run:?}");
    }
    failure(&["uci"], 2, "no --json");
    for args in [&["uci", "chesss"][..], &["uci", "--player", "human"]] {
        let run = run_typing(args, b"uci\n");
        assert!(run.status == 1 && run.out.is_empty() && run.err.starts_with("error"), "{run:?}");
    }
}

#[test]
fn an_interface_needs_to_give_no_arguments() {
    let said = crate::support::run_typing(&[], b"uci\r\nposition startpos\r\ngo depth 1\r\n");
    assert!(said.status == 0 && said.out.contains("uciok") && said.out.contains("bestmove"));
    assert_eq!(crate::support::run_typing(&[], b"hello\n").status, 2);
}

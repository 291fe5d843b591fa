//! `gtp`, as a program. Each command is tested in `crates/protocol/tests/gtp.rs`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use plyground_testkit::outside;

use crate::support::{Folder, failure, program, run, run_typing};

/// An engine that is asked one command at a time, as an interface does.
struct Engine(Child, BufReader<ChildStdout>);

impl Engine {
    fn start(command: &mut Command) -> Engine {
        let pipes = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = pipes.spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Engine(child, replies)
    }

    fn ours(game: &str, player: &str) -> Engine {
        Engine::start(&mut program(&["gtp", game, "--player", player, "--seed", "1"]))
    }

    #[track_caller]
    fn ask(&mut self, command: &str) -> String {
        writeln!(self.0.stdin.as_mut().unwrap(), "{command}").unwrap();
        let mut reply = String::new();
        while !reply.ends_with("\n\n") {
            assert!(self.1.read_line(&mut reply).unwrap() > 0, "{command}: {reply}");
        }
        assert!(reply.starts_with('='), "{command}: {reply}");
        reply[1..].trim().into()
    }

    /// The words of a reply, in order.
    #[track_caller]
    fn sorted(&mut self, commands: &[&str]) -> Vec<String> {
        let replies: Vec<_> = commands.iter().map(|command| self.ask(command)).collect();
        let mut words: Vec<_> = replies.join(" ").split_whitespace().map(String::from).collect();
        words.sort();
        words
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.0.wait();
    }
}

fn gnugo() -> Option<Engine> {
    let flags = ["--mode", "gtp", "--chinese-rules", "--positional-superko", "--level", "0"];
    Some(Engine::start(Command::new(outside::program("gnugo")?).args(flags)))
}

const STONES: [&str; 2] = ["list_stones b", "list_stones w"];

#[test]
fn go_is_the_default_and_only_replies_are_printed() {
    let run =
        run_typing(&["gtp"], b"1 boardsize 3\nboardsize 30\nkomi 1\nplay b b2\n2 final_score\n");
    assert_eq!(run.out, "=1 \n\n? unacceptable size\n\n= \n\n= \n\n=2 B+8\n\n");
    assert!(run.status == 0 && run.err.contains("`size`"), "{run:?}");
}

#[test]
fn what_cannot_be_served_is_refused() {
    failure(&["gtp"], 2, "no `--json`");
    for (args, part) in [
        (&["gtp", "nim"][..], "has no board"),
        (&["gtp", "--player", "human"], "needs a method"),
        (&["gtp", "go:size=99"], "size"),
    ] {
        let run = run(args);
        assert!(run.status == 1 && run.out.is_empty() && run.err.contains(part), "{run:?}");
    }
}

#[test]
fn every_kind_of_game_is_played_to_its_end() {
    for (game, size) in
        [("native:connect4", 7), ("native:tictactoe", 3), ("hex:swap=true", 4), ("gomoku", 9)]
    {
        let [mut one, mut other] = [(); 2].map(|()| Engine::ours(game, "auto:nodes=200"));
        for command in [&format!("boardsize {size}"), "komi 6.5", "time_settings 60 10 5"] {
            assert_eq!((one.ask(command), other.ask(command)), (String::new(), String::new()));
        }
        while !one.ask("gogui-rules_legal_moves").is_empty() {
            let colour = one.ask("gogui-rules_side_to_move");
            other.ask(&format!("play {colour} {}", one.ask(&format!("genmove {colour}"))));
            std::mem::swap(&mut one, &mut other);
        }
        assert_eq!(one.ask("final_score"), other.ask("final_score"), "{game}");
        assert_eq!(one.ask("showboard"), other.ask("showboard"), "{game}");
    }
}

#[test]
fn gnu_go_agrees_on_handicaps_and_on_each_board_of_a_game() {
    let Some(mut theirs) = gnugo() else { return };
    let mut ours = Engine::ours("go", "random");
    for (size, most) in [(7, 4), (8, 4), (13, 9), (19, 9), (9, 9)] {
        for stones in 2..=most {
            let commands =
                [&format!("boardsize {size}"), "clear_board", &format!("fixed_handicap {stones}")];
            assert_eq!(ours.sorted(&commands), theirs.sorted(&commands), "{commands:?}");
        }
    }
    for colour in ["w", "b", "w", "w", "b"].repeat(30) {
        theirs.ask(&format!("play {colour} {}", ours.ask(&format!("genmove {colour}"))));
        assert_eq!(ours.sorted(&["final_status_list alive"]), theirs.sorted(&STONES));
    }
}

#[test]
fn gnu_go_loads_a_record_to_the_same_moves() {
    let Some(mut theirs) = gnugo() else { return };
    let (mut ours, folder) = (Engine::ours("go", "random"), Folder::new());
    let file = folder.file("game.sgf", "(;GM[1]SZ[13]HA[2]AB[dj][jd];W[aa];B[ab];W[];B[ba];W[im])");
    for number in ["1", "2", "4", "5", "99", ""] {
        let command = format!("loadsgf {file} {number}");
        assert_eq!(theirs.ask(&command), ours.sorted(&[&command, "gogui-rules_side_to_move"])[0]);
        assert_eq!(ours.sorted(&["final_status_list alive"]), theirs.sorted(&STONES), "{number}");
    }
}

#[test]
fn a_record_doesnt_inherit_the_rules_of_the_last() {
    let (mut ours, folder) = (Engine::ours("gomoku", "random"), Folder::new());
    let six = ";B[aa];W[ac];B[ba];W[cc];B[ca];W[ec];B[ea];W[gc];B[fa];W[ic];B[da]";
    for (rules, is_over) in [("RU[Standard]", false), ("", true)] {
        let file = folder.file("game.sgf", format!("(;GM[4]SZ[15]{rules}{six})"));
        ours.ask(&format!("loadsgf {file}"));
        assert_eq!(ours.ask("gogui-rules_legal_moves").is_empty(), is_over, "{rules}");
    }
}

#[test]
fn rhino_takes_our_moves_of_reversi() {
    let Some(rhino) = outside::program("gtp-rhino") else { return };
    let mut theirs = Engine::start(&mut Command::new(rhino));
    let mut ours = Engine::ours("reversi", "random");
    while !ours.ask("gogui-rules_legal_moves").is_empty() {
        let colour = ours.ask("gogui-rules_side_to_move");
        let vertex = ours.ask(&format!("genmove {colour}"));
        if vertex != "pass" {
            theirs.ask(&format!("play {colour} {vertex}"));
        }
    }
    assert_eq!(ours.ask("final_score"), theirs.ask("final_score"));
}

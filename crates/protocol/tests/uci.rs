//! The UCI engine, in this process.

use std::io::{self, BufRead, BufReader, Cursor, Lines, PipeReader, PipeWriter, Write};
use std::sync::LazyLock;
use std::thread;

use plyground_compile::{Backend, RuleGame};
use plyground_core::{Game, Line};
use plyground_formats::{TreeGame, read_position};
use plyground_lang::Source;
use plyground_protocol::uci::serve;
use plyground_search::{Method, Settings};

static CHESS: LazyLock<RuleGame> = LazyLock::new(|| bundled("chess", &[]));
static UNDRAWN: LazyLock<RuleGame> = LazyLock::new(|| bundled("chess", &[("draw_rules", "false")]));

const MATE_IN_2: &str = "fen k7/8/2K5/8/8/8/8/7R w - - 0 1";
const MATE_IN_1: &str = "fen k7/8/1K6/8/8/8/8/7R w - - 0 1";
const TWICE_ROUND: &str = "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8";

fn compile(text: &str, options: &[(&str, &str)]) -> RuleGame {
    let options: Vec<_> =
        options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let checked = plyground_lang::check(&Source::new("test.game", text), &options).unwrap();
    RuleGame::compile(checked.rules, Backend::Native).unwrap()
}

fn bundled(name: &str, options: &[(&str, &str)]) -> RuleGame {
    let games = plyground_testkit::bundled();
    compile(&games.iter().find(|(known, _)| known == name).unwrap().1, options)
}

/// All that the engine says to a script.
fn piped<G: Game>(
    game: &G,
    undrawn: Option<&G>,
    method: Method,
    script: impl Into<Vec<u8>>,
) -> String {
    let mut said = Vec::new();
    serve(game, undrawn, Settings::new(method), Cursor::new(script.into()), &mut said).unwrap();
    String::from_utf8(said).unwrap()
}

fn chess(script: impl Into<Vec<u8>>) -> String {
    piped(&*CHESS, Some(&*UNDRAWN), Method::Auto, script)
}

/// The move and the last score of each search. Every move must come right after a score.
fn answers(said: &str) -> Vec<(&str, String)> {
    let lines: Vec<_> = said.lines().filter(|&line| line != "readyok").collect();
    let pairs = lines.windows(2).filter(|pair| pair[1].starts_with("bestmove "));
    pairs
        .map(|pair| (after(pair[1], "bestmove")[0], after(pair[0], "score")[..2].join(" ")))
        .collect()
}

fn after<'l>(line: &'l str, key: &str) -> Vec<&'l str> {
    let words: Vec<_> = line.split(' ').skip_while(|&word| word != key).skip(1).collect();
    assert!(!words.is_empty(), "no `{key}` in: {line}");
    words
}

fn centipawns(score: &str) -> i64 {
    after(score, "cp")[0].parse().unwrap()
}

/// An interface that hears the engine as it goes.
struct Interface(PipeWriter, Lines<BufReader<PipeReader>>);

impl Interface {
    /// Sends commands, and gives all that is said up to a line that holds `part`.
    fn ask(&mut self, commands: &str, part: &str) -> String {
        writeln!(self.0, "{commands}").unwrap();
        let mut said = String::new();
        while !said.contains(part) {
            said += &(self.1.next().unwrap_or_else(|| panic!("{said}")).unwrap() + "\n");
        }
        said
    }
}

fn converse<G: Game>(game: &G, talk: impl FnOnce(&mut Interface)) {
    let ((input, commands), (replies, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    thread::scope(|scope| {
        let engine = scope.spawn(|| serve(game, None, Settings::default(), input, output));
        let mut interface = Interface(commands, BufReader::new(replies).lines());
        talk(&mut interface);
        writeln!(interface.0, "quit").unwrap();
        assert_eq!(interface.1.map(Result::unwrap).find(|line| line.starts_with("bestmove")), None);
        engine.join().unwrap().unwrap();
    });
}

#[test]
fn it_introduces_itself_and_takes_options() {
    let said = chess(
        "uci\nsetoption name move  OVERHEAD value 50\nsetoption name Ponder value true\n\
         setoption name Clear Hash\nsetoption name Hash value 0\nsetoption name Threads value two\n\
         setoption name Big Book value a b\ndebug on\nstop\nponderhit\nisready",
    );
    let (introduction, rest) = said.split_once("uciok\n").unwrap();
    assert!(introduction.starts_with("id name Plyground"), "{said}");
    for name in ["Hash", "Threads", "MultiPV", "Move Overhead", "Ponder"] {
        assert!(introduction.contains(&format!("\noption name {name} type ")), "{said}");
    }
    let expected = "\
        info string error: `Hash` takes a whole number from 1 to 1048576, not `0`; it is 1\n\
        info string error: `Threads` takes a whole number from 1 to 256, not `two`; it is 1\n\
        info string error: there is no option `Big Book`\nreadyok\n";
    assert_eq!(rest, expected);
}

#[test]
fn every_go_gets_one_legal_move_after_a_score() {
    let limits = [
        "depth 2",
        "depth 0",
        "nodes 1",
        "nodes 500",
        "movetime 0",
        "movetime 20",
        "mate 1",
        "wtime 1 btime 1",
        "wtime 0",
        "wtime -300 btime -5 winc 100",
        "btime 200",
        "wtime 100 btime 9999999999 movestogo 1",
        "wtime 1e40 winc 1e40 depth 1",
        "infinite",
        "ponder wtime 1000",
        "depth x nodes 9",
        "infinite",
    ];
    let said = chess(limits.map(|limit| format!("go {limit}\n")).concat());
    assert_eq!(answers(&said).len(), limits.len(), "{said}");
    for (best, _) in answers(&said) {
        Line::new(&*CHESS).play_text(best).unwrap();
    }
    assert!(said.contains("`depth` needs a number"), "{said}");
}

#[test]
fn info_lines_are_full_and_rank_the_moves_asked_for() {
    let said = chess("setoption name multipv value 3\ngo searchmoves a2a3 e2e4 e2e5 E2E4 depth 3");
    assert!(said.contains("`e2e5` is not legal"), "{said}");
    let last: Vec<_> = said.lines().rev().take(3).collect();
    for (line, place, first) in [(last[2], "1", "e2e4"), (last[1], "2", "a2a3")] {
        assert_eq!([after(line, "depth")[0], after(line, "multipv")[0]], ["3", place], "{said}");
        assert_eq!((after(line, "pv")[0], after(line, "pv").len()), (first, 3), "{said}");
        for key in ["nodes", "nps", "time"] {
            after(line, key)[0].parse::<u64>().unwrap();
        }
    }
    assert_eq!(last[0], format!("bestmove e2e4 ponder {}", after(last[2], "pv")[1]));
}

#[test]
fn scores_are_the_movers_in_pawns_and_in_moves() {
    let said = chess(format!(
        "position {MATE_IN_2}\ngo mate 2\ngo mate 50\nposition {MATE_IN_2} moves c6b6\ngo depth 4\n\
         position {MATE_IN_1} moves h1h8\ngo depth 1\nposition fen k7/2Q5/1K6/8/8/8/8/8 b - -\ngo\n\
         position fen 4k3/8/8/8/8/8/P6P/4K3 w - -\ngo depth 2\n\
         position fen 4k3/8/8/8/8/8/P6P/4K3 b - -\ngo depth 2"
    ));
    let found = answers(&said);
    let scores: Vec<_> = found.iter().map(|(_, score)| score.as_str()).collect();
    assert_eq!(scores[..5], ["mate 2", "mate 2", "mate -1", "mate 0", "cp 0"], "{said}");
    assert_eq!([found[3].0, found[4].0], ["(none)"; 2]);
    assert!((180..260).contains(&centipawns(scores[5])), "{said}");
    assert!((180..260).contains(&-centipawns(scores[6])), "{said}");
}

#[test]
fn a_refused_position_is_never_played() {
    let too_long = format!("startpos moves e2e4{}e7e5", " ".repeat(5 << 20));
    let cases = [
        ("startpos moves e2e4 e2e4", "move 2, `e2e4`, is not legal"),
        ("startpos moves 0000", "move 1, `0000`, is not legal"),
        ("startpos e2e4", "`moves` must come before"),
        ("fen 8/8/8/8/8/8/8/8 w - - 0 1", "king"),
        ("fen", "write `startpos`"),
        (&format!("{MATE_IN_1} moves h1h8 a8a7"), "the game is over"),
        (&format!("startpos moves {TWICE_ROUND} e2e5"), "move 9, `e2e5`, is not legal"),
        (&too_long, "over 4 MiB"),
    ];
    let script = cases.map(|(words, _)| format!("position {words}\ngo depth 1\n")).concat();
    let said = chess(script + &format!("position {MATE_IN_1}\ngo depth 1"));
    let parts: Vec<_> = said.split("bestmove (none)\n").collect();
    assert_eq!(parts.len(), cases.len() + 1, "{said}");
    for (part, (_, cause)) in parts.iter().zip(cases) {
        assert!(
            part.starts_with("info string error: in position") && part.contains(cause),
            "{part}"
        );
    }
    assert!(said.lines().all(|line| line.starts_with("info ") || line.starts_with("bestmove ")));
    assert!(said.ends_with("bestmove h1h8\n"), "{said}");
}

#[test]
fn play_goes_on_past_a_draw_by_rule() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let cases = [
        (start, TWICE_ROUND.to_owned(), None),
        (start, format!("{TWICE_ROUND} {TWICE_ROUND} f2f3 e7e5 g2g4"), Some("d8h4")),
        ("k7/8/1K6/8/8/8/8/7R w - - 120 90", String::new(), Some("h1h8")),
        ("k7/8/8/8/8/8/q7/R3K3 b - - 99 90", "a8b8 e1d1 b8c8".into(), Some("a1a2")),
        ("k7/8/8/8/8/8/1r6/KB6 w - - 0 1", "a1b2 a8b8".into(), None),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1", String::new(), None),
    ];
    let script = cases
        .each_ref()
        .map(|(fen, moves, _)| format!("position fen {fen} moves {moves}\ngo depth 3\n"));
    let said = chess(script.concat());
    let found = answers(&said);
    assert_eq!(found.len(), cases.len());
    for ((fen, moves, expected), (best, _)) in cases.iter().zip(&found) {
        let mut line = Line::starting_at(&*UNDRAWN, read_position(&*UNDRAWN, fen).unwrap().state);
        for text in moves.split_whitespace().chain([*best]) {
            line.play_text(text).unwrap_or_else(|error| panic!("{error}\n{said}"));
        }
        assert!(expected.is_none_or(|expected| expected == *best), "{said}");
    }
    assert_eq!(found[4].1, "cp 0");

    // Rules without the option can still forget a repetition.
    let script = format!("position startpos moves {TWICE_ROUND} f2f3 e7e5 g2g4\ngo depth 1");
    assert_eq!(answers(&piped(&*CHESS, None, Method::Auto, script))[0].0, "d8h4");
}

#[test]
fn a_loser_takes_a_repetition_even_after_one_was_passed_over() {
    let round = "a8b8 h1h2 b8a8 h2h1 ";
    let script = [round.to_owned() + "a8b8 h1h2 b8a8 h2h1", round.repeat(3)].map(|moves| {
        let moves = moves.trim_end().strip_suffix(" b8a8 h2h1").unwrap();
        format!("position fen k7/8/8/8/8/8/8/4K2R b - - moves {moves}\ngo depth 2\n")
    });
    let said = chess(script.concat());
    assert!(centipawns(&answers(&said)[0].1) < -300, "{said}");
    assert_eq!(answers(&said)[1], ("b8a8", "cp 0".into()), "{said}");
}

#[test]
fn any_spacing_and_stray_bytes_are_read() {
    let mut script = b"\xef\xbb\xbfisready\r\n\r\n\xff\xfe\x1b[0m\rjoho \t isready\r".to_vec();
    script.extend(
        format!("{}\n position\t{MATE_IN_1}  moves \r\ngo  fast depth\t1", "x".repeat(9999))
            .bytes(),
    );
    let said = chess(script);
    assert_eq!(said.matches("readyok").count(), 2, "{said}");
    assert!(!said.contains('\x1b') && said.len() < 1000, "{said}");
    assert_eq!(answers(&said), [("h1h8", "mate 1".into())]);
}

#[test]
fn infinite_and_ponder_wait_even_after_a_mate() {
    converse(&*CHESS, |interface| {
        for (go, release) in
            [("infinite", "stop"), ("ponder", "stop"), ("ponder wtime 9999999", "ponderhit")]
        {
            let mut said = interface.ask(&format!("position {MATE_IN_1}\ngo {go}"), "mate 1");
            said += &interface.ask("", "mate 1");
            said += &interface.ask("isready", "readyok");
            assert!(!said.contains("bestmove"), "{said}");
            // An interface may heed only what comes after `ponderhit`.
            let said = interface.ask(release, "bestmove");
            assert_eq!(answers(&said), [("h1h8", "mate 1".into())]);
        }
        let said = interface.ask("position fen ?\ngo infinite\nisready", "readyok");
        assert!(!said.contains("bestmove"), "{said}");
        interface.ask("stop", "bestmove (none)");
    });
}

#[test]
fn commands_are_heard_during_a_search() {
    converse(&*CHESS, |interface| {
        interface.ask("go depth 99", "info depth 2");
        let said = interface.ask(&format!("position {MATE_IN_1}\nisready"), "readyok");
        assert!(!said.contains("bestmove"), "{said}");
        let said = interface.ask("stop\nisready", "readyok");
        Line::new(&*CHESS).play_text(answers(&said)[0].0).unwrap();
        interface.ask("go depth 1", "bestmove h1h8");

        interface.ask("position startpos\ngo ponder wtime 500 btime 500", "info depth 2");
        interface.ask("ponderhit", "bestmove");
    });
    assert_eq!(answers(&chess("go depth 99\ngo movetime 9999999\nquit\ngo depth 1\n")).len(), 2);
}

#[test]
fn a_closed_output_ends_the_search() {
    let ((input, mut commands), (replies, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    drop(replies);
    writeln!(commands, "go infinite").unwrap();
    let served = serve(&*CHESS, None, Settings::default(), input, output);
    assert_eq!(served.unwrap_err().kind(), io::ErrorKind::BrokenPipe);
}

#[test]
fn an_extra_turn_counts_towards_mate_and_has_no_reply() {
    let rules = r#"
        game "Three in a row"
        players First, Second
        var steps = 0
        move stride() { steps += 1; if steps == 3 { win } else { again } }
    "#;
    let said = piped(&compile(rules, &[]), None, Method::Auto, "go depth 5");
    assert_eq!(answers(&said), [("stride", "mate 3".into())]);
    assert!(!said.contains("ponder"), "{said}");
}

#[test]
fn other_games_have_their_own_moves_and_scores() {
    let tree = TreeGame::from_lists("[[3, 5], [2, 9]]").unwrap();
    assert_eq!(answers(&piped(&tree, None, Method::Auto, "go"))[0].1, "cp 300");

    let passing = "position startpos moves d3 c3 b3 b2 e6 a3 a1 c1";
    let script = format!("{passing}\ngo depth 2\n{passing} 0000\ngo depth 2");
    let said = piped(&bundled("reversi", &[]), None, Method::Auto, script);
    assert!(matches!(answers(&said)[..], [("pass", _), ("e3" | "f6", _)]), "{said}");

    let hex = bundled("hex", &[("size", "7")]);
    let script = "position startpos moves d4 a1 d3 b1\ngo nodes 5000";
    let said = piped(&hex, None, Method::Mcts, script);
    assert!((100..1200).contains(&centipawns(&answers(&said)[0].1)), "{said}");
    // An endless search must get past its attempt at a proof, and past its first stretch of time.
    converse(&hex, |interface| {
        let mut said = interface.ask("go ponder movetime 40", " pv ");
        while after(&said, "time")[0].parse::<u64>().unwrap() < 100 {
            said = interface.ask("", " pv ");
        }
        interface.ask("ponderhit", "bestmove");
    });
}

#[test]
fn a_fault_of_the_rules_is_told() {
    let rules = r#"
        game "Faulty"
        players First, Second
        var left = 2
        move tick() { left -= 1; if 6 / left == 0 { win } }
    "#;
    let said = piped(&compile(rules, &[]), None, Method::Auto, "go depth 5\nisready");
    assert!(said.contains("info string error: ") && said.contains("test.game"), "{said}");
    assert_eq!(answers(&said)[0].0, "(none)");
}

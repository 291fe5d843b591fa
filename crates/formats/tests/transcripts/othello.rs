//! Othello transcripts.

use plyground_core::Player;
use plyground_formats::record::RecordFormat;

use crate::{REVERSI, all_moves, games, line, read, refusal, round_trip, texts, variant, written};

const WITH_PASS: &str = "d3 c3 b3 b2 e6 a3 a1 c1 pass e3";

#[test]
fn random_games_read_back() {
    round_trip(&REVERSI, RecordFormat::Othello, 90, 200);
    let large = variant("reversi", &[("square(8, 8)", "square(10, 10)"), ("[d5, e4]", "[e6, f5]")]);
    assert!(round_trip(&large, RecordFormat::Othello, 6, 200).contains("j10"));
    let text = written(RecordFormat::Othello, &line(&REVERSI, "", WITH_PASS));
    assert_eq!(text, "d3c3b3b2e6a3a1c1e3\n");
}

#[test]
fn cells_are_read_however_they_are_set_out() {
    let start = "---------------------------OX------XO---------------------------";
    for text in [
        "D3c3B3b2E6a3A1c1e3",
        "d3c3b3b2e6a3a1c1PAe3\n",
        "d3 c3 b3 b2 e6 a3 a1 c1 -- e3",
        "1. d3 c3\n2. b3 b2\n3. e6 a3\n4. a1 c1\n5. pass e3\n",
        "1.d3c32.b3b23.e6a34.a1c15.e3",
        "d3c3b3b2\r\ne6a3a1c1\r\ne3",
        "d3\n\nc3\n\nb3\n\nb2\n\ne6\n\na3\n\na1\n\nc1\n\ne3",
        "\u{feff}# my game\nClub night\nd3, c3, b3, b2, e6, a3, a1, c1, e3 33-31",
        &format!("{start} X; d3c3b3b2e6a3a1c1e3"),
        &format!("{} Black\nd3c3b3b2e6a3a1c1e3", start.replace('-', ".").replace('X', "*")),
        "[Event \"x\"]\n\n1. D3 C3 2. B3 B2 3. E6 A3 4. A1 C1 5. E3 *",
    ] {
        assert_eq!(texts(&read(&REVERSI, text).line), WITH_PASS, "{text}");
    }
    assert_eq!(texts(&read(&REVERSI, format!("{start} O; E3:+0; F4:+0;")).line), "");
}

#[test]
fn collections_are_cut_into_games() {
    assert_eq!(all_moves(&REVERSI, "f5d6\nc4e3\nf5f6\nd3"), ["f5 d6", "c4 e3", "f5 f6", "d3"]);
    assert_eq!(all_moves(&REVERSI, "f5d6\nc3d3\nf5f6\ne6f4"), ["f5 d6 c3 d3", "f5 f6 e6 f4"]);
    assert_eq!(all_moves(&REVERSI, "f5d6\n\nc4e3"), ["f5 d6", "c4 e3"]);
    let found = all_moves(&REVERSI, "f5d6\nf5a1\nf5f4");
    assert!(found[1].starts_with("line 2: move 2, White's `a1`, is not legal"), "{found:?}");
    assert_eq!(found[2], "f5 f4");
}

#[test]
fn tagged_games_have_names_and_scores() {
    let text = "[Black \"B\"]\n[White \"W\"]\n[Result \"22-42\"]\n1. F5 D6\n2. C3 D3\n\n".repeat(2);
    let games = games(text);
    assert_eq!(games.len(), 2);
    let info = games[1].as_ref().unwrap().replay(&*REVERSI, None).unwrap().info;
    let verdict = info.verdict.unwrap();
    assert_eq!((verdict.winner, verdict.margin), (Some(Player::Second), Some(20.0)));
    assert_eq!(info.players, ["B", "W"]);
    assert_eq!(crate::games("1. c4 e5 2. d3").remove(0).unwrap().format(), RecordFormat::Pgn);
}

#[test]
fn errors_name_the_move() {
    assert_eq!(
        refusal(&REVERSI, "f5d6z9"),
        "line 1: move 3, Black's `z9`, is not a cell of the board"
    );
    assert!(refusal(&REVERSI, "f5d6pass").contains("`pass`, is not legal"));
    assert!(refusal(&REVERSI, "f5d6c").contains("`c`, is not a cell"));
}

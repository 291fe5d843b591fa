//! PDN.

use plyground_core::Player;
use plyground_formats::record::{RecordFormat, Records};

use crate::{
    CHECKERS, RUSSIAN, all_moves, games, line, read, refusal, round_trip, texts, variant, written,
};

#[test]
fn random_games_read_back() {
    assert!(round_trip(&CHECKERS, RecordFormat::Pdn, 60, 200).contains("[GameType \"21\"]"));
    assert!(round_trip(&RUSSIAN, RecordFormat::Pdn, 60, 200).contains("[GameType \"25\"]"));
}

#[test]
fn moves_are_read_as_people_write_them() {
    for text in [
        "1. 11-15 22-18 2. 15x22 25x18 *",
        "1.11-15! 22–18?! 2.15-22* (2. 10-14) 25:18 {even} 1-1",
        "1. 11 - 15 22- 18 2. 15X 22 25\nx18 1/2-1/2",
        "[GameType \"21,B,8,8,N1,0\"]\n11-15 22-18 15×22 25x18",
        "[GameType \"21\"]\n1. c3-d4 f6-e5 2. d4xf6 g7xe5",
        "[GameType \"21\"]\n1. f6-e5 c3-d4 2. e5xc3 b2xd4",
    ] {
        assert_eq!(texts(&read(&CHECKERS, text).line), "11-15 22-18 15x22 25x18", "{text}");
    }
    for text in [
        "1. c3-d4 f6-e5 2. d4:f6 g7:e5 2-0",
        "1. C3-D4 F6-E5 2. D4XF6 G7XE5",
        "[GameType \"25\"] 1. cd4 fe5 2. d:f6 g7e5",
        "[GameType \"25,W,8,8,N2,0\"] 1. 22-18 11-15 2. 18x11 8x15",
    ] {
        assert_eq!(texts(&read(&RUSSIAN, text).line), "c3-d4 f6-e5 d4:f6 g7:e5", "{text}");
    }
}

#[test]
fn a_capture_may_leave_out_squares_while_it_stays_clear() {
    let from = |position: &str, text: &str| format!("[FEN \"{position}\"]\n{text}");
    let played = |position, text| texts(&read(&CHECKERS, from(position, text)).line);
    assert_eq!(played("B:W14,16,23:B9,12", "9x27"), "9x18x27");
    assert_eq!(
        refusal(&CHECKERS, &from("B:W14,16,23:B9,12", "9x18")),
        "line 2: move 1, Black's `9x18`, is not legal; the legal moves are 12x19x26 9x18x27"
    );
    let fork = "B:W6,7,14,15,23:B2.";
    let message = refusal(&CHECKERS, &from(fork, "2x27"));
    assert!(["is ambiguous", "2x9x18x27", "2x11x18x27"].iter().all(|it| message.contains(it)));
    assert_eq!(played(fork, "2x11x27"), "2x11x18x27");
    // Both ways round the ring take the same men.
    assert_eq!(played("B:W14,15,22,23:BK10", "10x10").matches('x').count(), 4);
    assert_eq!(played("B:W14,15,22,23:BK10", "10x19x10").matches('x').count(), 4);
}

#[test]
fn results_are_not_moves_and_count_for_the_side_that_starts() {
    let text = "[FEN \"B:W6,15,32:B1\"] 1. 1x19 1-1\n[FEN \"B:W6,14,32:B1\"] 1. 1-17 1-1";
    assert_eq!(all_moves(&CHECKERS, text), ["1x10x19", "1x10x17"]);
    assert!(refusal(&CHECKERS, "1. 1-18").contains("`1-18`, is not legal"));
    let (first, second) = (Some(Some(Player::First)), Some(Some(Player::Second)));
    for (result, winner) in [
        ("2-0", first),
        ("1-0", first),
        ("0-2", second),
        ("0-1", second),
        ("1-1", Some(None)),
        ("*", None),
    ] {
        let tags = "[White \"W\"][Black \"B\"]";
        let english = read(&CHECKERS, format!("{tags} 1. 11-15 {result}")).info;
        let russian = read(&RUSSIAN, format!("{tags} 1. c3-d4 {result}")).info;
        assert_eq!(
            [english.verdict, russian.verdict].map(|it| it.map(|it| it.winner)),
            [winner; 2]
        );
        assert_eq!([english.players, russian.players], [["B", "W"], ["W", "B"]]);
    }
}

#[test]
fn the_game_is_told_by_its_tag_or_its_moves() {
    for (text, name) in [
        ("[Event \"x\"]\n1. 9-13", "checkers"),
        ("[FEN \"W:W21-32:B1-12\"]", "checkers"),
        ("[gametype \"25\"]", "russian-draughts"),
        ("[Variant \"Russian\"] 1. 22-18", "russian-draughts"),
        ("1. g3-h4", "russian-draughts"),
        ("[FEN \"W:Wa1,Kc3:Bh8\"]", "russian-draughts"),
    ] {
        for expected in [None, Some(RecordFormat::Pgn)] {
            let game = Records::new(text.as_bytes(), expected).unwrap().next().unwrap().unwrap();
            assert_eq!(
                (game.format(), game.rules().name),
                (RecordFormat::Pdn, name.into()),
                "{text}"
            );
        }
    }
    assert_eq!(games("1. e2-e4").remove(0).unwrap().format(), RecordFormat::Pgn);
    for (text, part) in [
        ("[GameType \"20\"] 1. 32-28", "GameType `20` (international draughts), not Checkers"),
        ("1. 32-28", "international draughts, to judge by its squares"),
        ("[GameType \"23\"] 1. 11-15", "it needs a rule file of its own"),
        ("[GameType \"25\"] 1. c3-d4", "its rules are `russian-draughts`"),
        ("1. 11-15 33-28", "names `33`, which is no square"),
    ] {
        assert!(refusal(&CHECKERS, text).contains(part), "{}", refusal(&CHECKERS, text));
    }
}

#[test]
fn other_rules_serve_where_they_fit() {
    let game = variant(
        "russian-draughts",
        &[
            ("game \"Russian draughts\"", "game \"House rules\""),
            (" written \"{from}:{to}\"", ""),
            ("  written \"{from}-{to}\"\n", ""),
        ],
    );
    assert_eq!(read(&game, "[GameType \"26\"] 1. c3-d4 f6-e5 2. d4xf6").line.moves().len(), 3);
    assert!(refusal(&game, "[GameType \"20\"] 1. 32-28").contains("not House rules"));
    assert!(written(RecordFormat::Pdn, &line(&game, "", "c3d4 f6e5 d4f6")).contains("2. d4xf6 *"));
    round_trip(&game, RecordFormat::Pdn, 12, 200);
}

//! Position text as people write it, and the known traps in moves.

use plyground::{Game, general_position_text, line_position_text, position_text, read_position};

use crate::support::{legal, line_at, load};

const CHESS: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const REVERSI: &str = "---------------------------OX------XO--------------------------- X";

/// Each text must be read as the position that is written as its partner.
#[track_caller]
fn reads_as(name: &str, cases: &[(&str, &str)]) {
    let game = load(name);
    for (text, clean) in cases {
        let read = read_position(&game, text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(position_text(&game, &read.state, read.move_number), *clean, "{text}");
    }
}

/// Each text must be refused with a message that holds its partner.
#[track_caller]
fn refuses(name: &str, cases: &[(&str, &str)]) {
    let game = load(name);
    for (text, part) in cases {
        let error = read_position(&game, text).expect_err(text).to_string();
        assert!(error.contains(part), "{text}: {error}");
    }
}

#[test]
fn positions_are_written_as_players_know_them() {
    for (name, moves, text) in [
        ("chess", "", CHESS),
        ("chess", "e2e4", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"),
        (
            "chess",
            "e2e4 g8f6 e4e5 d7d5",
            "rnbqkb1r/ppp1pppp/5n2/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3",
        ),
        (
            "chess",
            "g1f3 b8c6 h1g1 a8b8",
            "1rbqkbnr/pppppppp/2n5/8/8/5N2/PPPPPPPP/RNBQKBR1 w Qk - 4 3",
        ),
        ("reversi", "", REVERSI),
        ("checkers", "11-15", "W:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,15"),
        (
            "russian-draughts",
            "",
            "W:Wa1,a3,b2,c1,c3,d2,e1,e3,f2,g1,g3,h2:Ba7,b6,b8,c7,d6,d8,e7,f6,f8,g7,h6,h8",
        ),
        ("tictactoe", "b2 a1", "3/1X1/O2 X"),
        ("tictactoe", "a1 a2 b1 b2 c1", "3/OO1/XXX O ended:1"),
        ("hex:size=3", "a1", "X2/3/3 White"),
        ("go:size=3", "a1 pass", "3/3/X2 Black passes=1"),
        ("kalah", "3", "South seeds=0,4,4,4,4,4,4/4,4,0,5,5,5,1"),
        ("nim", "3", "Second pile=18"),
        ("market", "enter", "Incumbent entered=true round=0 price=0/0 profit=-10/0"),
    ] {
        assert_eq!(line_position_text(&line_at(&load(name), "", moves), 1), text);
    }
}

#[test]
fn fen_is_read_as_people_write_it() {
    let board = CHESS.split(' ').next().unwrap();
    let bare = format!("{board} w - - 0 1");
    reads_as(
        "chess",
        &[
            ("startpos", CHESS),
            (&format!("{board} w KQkq -"), CHESS),
            (&format!("{board} w KQkq - 0"), CHESS),
            (&format!("{board} w KQkq - 0 0"), CHESS),
            (&format!("{board} w"), &bare),
            (&format!("\u{feff} {board}\tW\u{a0} qkQK  – 0 1\r\n"), CHESS),
            (&format!("{board} w HAha - 0 1"), CHESS),
            (&format!("[FEN \"{CHESS}\"]"), CHESS),
            (&format!("'{CHESS}'"), CHESS),
            (&CHESS.replace(' ', "_"), CHESS),
            (&format!("{board} w KQkq - bm e8=Q; id \"1\";"), CHESS),
            (&format!("{board} White castling=a1,h1,a8,h8"), CHESS),
        ],
    );
}

#[test]
fn a_fen_equals_the_position_that_play_reaches() {
    let chess = load("chess");
    let played = line_at(&chess, "", "e2e4");
    let text = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1";
    let read = read_position(&chess, text).unwrap();
    assert_eq!((&read.state, read.repairs.len()), (played.state(), 0));
}

#[test]
fn impossible_rights_are_dropped() {
    let cases = [
        ("4k3/8/8/8/8/8/8/4K2R w KQkq - 0 1", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("4k3/8/8/8/8/8/8/R2K3R w KQ - 0 1", "4k3/8/8/8/8/8/8/R2K3R w - - 0 1"),
        ("4k3/8/8/8/8/8/8/N3K1Br w KQ - 0 1", "4k3/8/8/8/8/8/8/N3K1Br w - - 0 1"),
        // Nothing, or a knight, stands where the pawn would; the square is in the wrong rank.
        ("4k3/8/8/4P3/8/8/8/4K3 w - d6 0 1", "4k3/8/8/4P3/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/3nP3/8/8/8/4K3 w - d6 0 1", "4k3/8/8/3nP3/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/8/3pP3/8/8/4K3 w - d5 0 1", "4k3/8/8/8/3pP3/8/8/4K3 w - - 0 1"),
    ];
    reads_as("chess", &cases);
    let chess = load("chess");
    for (text, _) in cases {
        assert!(!read_position(&chess, text).unwrap().repairs.is_empty(), "{text}");
    }
    // The king shields the other one from the queen.
    let shielded = "8/k2K1Q2/8/8/8/8/8/8 w - - 0 1";
    reads_as("chess", &[(shielded, shielded)]);
    // The capture would uncover the king.
    reads_as("chess", &[("4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1", "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 1")]);
}

#[test]
fn impossible_fens_are_refused() {
    refuses(
        "chess",
        &[
            ("8/8/8/8/8/8/8/4K3 w - - 0 1", "Black needs one king, not 0"),
            ("4k3/8/8/8/8/8/8/K3K3 w - - 0 1", "White needs one king, not 2"),
            ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "a8"),
            ("4k3/8/8/8/8/8/8/P3K3 w - - 0 1", "a1"),
            ("4k3/8/8/8/8/8/8/K3R3 w - - 100 1", "Black is in check"),
            ("4k3/8/8/8/8/8/8/K3R2r w - - 0 1", "Black is in check"),
            ("8/8/8/8/8/8/r3k3/4K3 w - - 0 1", "Black is in check"),
            ("4k3/8/8/8/8/8/4K3 w - - 0 1", "8 rows"),
            ("4k3/9/8/8/8/8/8/4K3 w - - 0 1", "row 7"),
            ("4k3/99999999999999999999/8/8/8/8/8/4K3 w", "row 7"),
            ("4k3/7z/8/8/8/8/8/4K3 w - - 0 1", "`z` is not a piece"),
            ("4k3/8/8/8/8/8/8/4K3", "side to move"),
            ("4k3/8/8/8/8/8/8/4K3 x - - 0 1", "side to move"),
            ("4k3/8/8/8/8/8/8/4K3 w Z - 0 1", "castling"),
            ("4k3/8/8/8/8/8/8/4K3 w - z9 0 1", "en passant"),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "half-move clock"),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 e2e4", "`e2e4` follows"),
        ],
    );
}

#[test]
fn pdn_fen_is_read_as_people_write_it() {
    let clean = "B:W21,K22:B1,2,3";
    reads_as(
        "checkers",
        &[
            ("B:W21,K22:B1-3.", clean),
            ("b : b3, 1 - 2 : wk22 , 21", clean),
            ("[FEN \"B:W21,K22:B1,2,3:H0:F1\"]", clean),
            ("B:Wh6,Kf6:Bg1,e1,c1", clean),
            ("W:WK1-2:B", "W:WK1,K2:B"),
            ("W:B5", "W:W:B5"),
        ],
    );
    reads_as(
        "russian-draughts",
        &[("W:WKC3,A1:BH8.", "W:Wa1,Kc3:Bh8"), ("W:W29,K22:B4", "W:Wa1,Kc3:Bh8")],
    );
    refuses(
        "checkers",
        &[
            ("B:W33:B1", "1 to 32"),
            ("B:W0:B1", "1 to 32"),
            ("B:W12-5:B1", "`12-5`"),
            ("B:Wa2:B1", "not a playing square"),
            ("B:W5:B5", "second piece"),
            ("B:W5:W6", "twice"),
            ("B:W1:B5", "write `K1`"),
            ("X:W5:B6", "side to move"),
            ("B:é5", "starts with `W` or `B`"),
        ],
    );
}

#[test]
fn obf_is_read_as_people_write_it() {
    let rows: Vec<_> = (0..8).map(|row| &REVERSI[8 * row..8 * row + 8]).collect();
    reads_as(
        "reversi",
        &[
            (&format!("{REVERSI}; F5:+0; % 1/2"), REVERSI),
            (&REVERSI.replace('X', "*").replace('-', "."), REVERSI),
            (&REVERSI.replace('X', "b").replace('O', "w"), REVERSI),
            (&REVERSI.to_lowercase().replace(' ', ""), REVERSI),
            (&format!("{}\nBlack", rows.join("\r\n")), REVERSI),
            (&format!("{} X", rows.join("/")), REVERSI),
            ("8/8/8/3OX3/3XO3/8/8/8 Black", REVERSI),
        ],
    );
    refuses(
        "reversi",
        &[
            (&REVERSI[..64], "side to move"),
            (&REVERSI[1..], "64 cells"),
            (&REVERSI.replacen('-', "?", 1), "a1"),
            (&REVERSI.replace(" X", " Z"), "side to move"),
        ],
    );
}

#[test]
fn the_general_format_explains_its_mistakes() {
    reads_as("tictactoe", &[("x.o / ... / -X- o", "X1O/3/1X1 O")]);
    reads_as("nim", &[("second PILE = 4", "Second pile=4"), ("First", "First pile=21")]);
    refuses(
        "tictactoe",
        &[
            ("3/3 X", "3 rows"),
            ("3/4/3 X", "row 2"),
            ("3/3/3", "player to move is missing"),
            ("3/3/3 Z", "`Z` is not a player"),
            ("3/3/2_ X", "c1 is not a hole"),
            ("3/3/3 X n=1", "no variable `n`"),
            ("3/3/3 X ended:0.5", "not a payoff"),
            ("nonsense", "the start position is written: 3/3/3 X"),
        ],
    );
    refuses(
        "morris",
        &[("7/7/7/7/7/7/1X5 White", "hole"), ("7/7/7/7/7/7/7 White in_hand=9", "two values")],
    );
    refuses("nim", &[("First pile=3000000000", "whole number"), ("First pile=1 pile=2", "twice")]);
    refuses(
        "kalah",
        &[("South seeds=1,2/3", "7 values"), ("South seeds=a1:3", "`a1` is not a cell")],
    );
}

#[test]
fn damaged_text_is_refused_or_read_but_never_fatal() {
    let mut rng = plyground::Rng::new(7);
    let marks: Vec<char> = "0199/:,=-_() ;.[]\"Kkéİ♞".chars().collect();
    for name in ["chess", "checkers", "russian-draughts", "reversi", "kalah", "morris", "market"] {
        let game = load(name);
        let texts =
            [position_text(&game, &game.start(), 1), general_position_text(&game, &game.start())];
        for round in 0..600 {
            let mut text: Vec<char> = texts[round % 2].chars().collect();
            for _ in 0..=rng.below(3) {
                let at = rng.below(text.len() as u64) as usize;
                let mark =
                    (rng.below(4) > 0).then(|| marks[rng.below(marks.len() as u64) as usize]);
                text.splice(at..at + rng.below(2) as usize, mark);
            }
            let text: String = text.into_iter().collect();
            if let Ok(read) = read_position(&game, &text) {
                let again = read_position(&game, &general_position_text(&game, &read.state));
                assert_eq!(again.map(|again| again.state), Ok(read.state), "{text}");
            }
        }
    }
}

#[test]
fn known_traps_in_the_rules() {
    for (name, position, moves, expected) in [
        ("reversi", "", "d3 c3 b3 b2 e6 a3 a1 c1", "pass"),
        ("reversi", "", "d3 c3 b3 b2 e6 a3 a1 c1 pass", "e3 f6"),
        ("checkers", "B:W14,16,23:B9,12", "", "12x19x26 9x18x27"),
        ("checkers", "B:W26,27:B22", "", "22x31"),
        ("checkers", "B:W14,15,22,23:BK10", "", "10x17x26x19x10 10x19x26x17x10"),
    ] {
        assert_eq!(legal(&mut line_at(&load(name), position, moves)).join(" "), expected);
    }
    let superko = legal(&mut line_at(&load("go:size=2"), "", "a1 b2 b1 a2 a1 b1"));
    assert_eq!(superko, ["pass"]);
}

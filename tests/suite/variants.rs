//! Position text for games that users make from the bundled ones, or from nothing.

use plyground::{Game, RuleFile, RuleGame, line_position_text, position_text, read_position};

use crate::support::{compile, line_at, random_games};

/// A bundled game with some of its text replaced.
fn variant(name: &str, changes: &[(&str, &str)]) -> RuleGame {
    let mut text = RuleFile::bundled(name).unwrap().text().to_owned();
    for (old, new) in changes {
        assert!(text.contains(old), "{name} has no `{old}`");
        text = text.replace(old, new);
    }
    compile(&text)
}

fn text_after(game: &RuleGame, moves: &str) -> String {
    line_position_text(&line_at(game, "", moves), 1)
}

fn assert_round_trips(game: &RuleGame) {
    random_games(game, 3, |line| {
        let text = line_position_text(line, 1);
        assert_eq!(
            read_position(game, &text).map(|read| read.state).as_ref(),
            Ok(line.state()),
            "{text}"
        );
    });
}

#[test]
fn fen_gives_way_when_it_would_lose_something() {
    let counting = variant(
        "chess",
        &[("after move {", "var moves per player = 0\nafter move { my.moves += 1;")],
    );
    assert!(text_after(&counting, "").ends_with(" w KQkq - 0 1"));
    assert!(
        text_after(&counting, "e2e4")
            .ends_with(" Black castling=a1,h1,a8,h8 passed=- quiet=0 moves=1/0")
    );
    assert_round_trips(&counting);

    let hill =
        variant("chess", &[("after move {", "after move { if any(my.pawn & rank(4)) { win };")]);
    assert!(text_after(&hill, "e2e4").ends_with("ended:1"));
    assert_round_trips(&hill);
}

#[test]
fn kings_may_be_missing_where_the_rules_take_them() {
    let game = variant("chess", &[("after move { if attacked(my.king) { illegal } }", "")]);
    for fen in ["8/p7/8/8/8/8/8/4K3 w - - 0 1", "4k3/8/8/8/8/8/8/K3R3 w - - 0 1"] {
        assert_eq!(position_text(&game, &read_position(&game, fen).unwrap().state, 1), fen);
    }
}

#[test]
fn squares_are_numbered_as_the_moves_are() {
    let international = variant(
        "checkers",
        &[
            ("players Black, White", "players White, Black"),
            ("square(8, 8)", "square(10, 10)"),
            ("rank(3))", "rank(3) | rank(4))"),
            ("rank(8)", "rank(10)"),
            (
                "4 * (row_of(c) - 1) + (8 - column_of(c)) / 2 + 1",
                "5 * (10 - row_of(c)) + (column_of(c) + 1) / 2",
            ),
        ],
    );
    assert_eq!(
        read_position(&international, "W:W31-50:B1-20").unwrap().state,
        international.start()
    );
    let line = line_at(&international, "W:W32:BK5", "32-28");
    assert_eq!(line_position_text(&line, 1), "B:W28:BK5");

    let renamed = variant("checkers", &[("players Black, White", "players Red, Blue")]);
    assert_eq!(read_position(&renamed, "B:W21-32:B1-12").unwrap().state, renamed.start());

    let lettered = variant("checkers", &[("{number(from)}", "{from}"), ("{number(to)}", "{to}")]);
    assert!(text_after(&lettered, "").starts_with("B:Wa7,b6,"));
}

#[test]
fn on_a_wide_board_k_is_a_column_too() {
    let game =
        variant("russian-draughts", &[("square(8, 8)", "square(12, 12)"), ("rank(8)", "rank(12)")]);
    let text = "W:Wk1,Kk3:BKa1";
    assert_eq!(position_text(&game, &read_position(&game, text).unwrap().state, 1), text);
}

#[test]
fn obf_gives_way_when_it_would_lose_something() {
    let game = variant(
        "reversi",
        &[("piece disc", "piece disc\nvar turns = 0\nafter move { turns += 1 }")],
    );
    assert!(text_after(&game, "").ends_with("- X"));
    assert_eq!(text_after(&game, "f5"), "8/8/8/3OX3/3XXX2/8/8/8 White turns=1");
    assert_round_trips(&game);
}

#[test]
fn obf_fits_any_size_of_board() {
    let game = variant(
        "reversi",
        &[("square(8, 8)", "square(6, 6)"), ("d5, e4", "c4, d3"), ("h1, a8, h8", "f1, a6, f6")],
    );
    assert_eq!(text_after(&game, ""), "--------------OX----XO-------------- X");
    assert_round_trips(&game);
}

#[test]
fn fen_fits_a_wider_board_with_more_pieces() {
    let game = variant(
        "chess",
        &[
            ("square(8, 8)", "square(10, 8)"),
            ("king \"k\"", "king \"k\", archbishop \"a\", chancellor \"c\""),
            ("put(queen,", "put(archbishop, home(i1)); put(chancellor, home(j1)); put(queen,"),
        ],
    );
    assert_eq!(
        text_after(&game, "j2j4"),
        "rnbqkbnrac/pppppppppp/10/10/9P/10/PPPPPPPPP1/RNBQKBNRAC b KQkq - 0 1"
    );
    assert_round_trips(&game);
}

#[test]
fn a_notation_gives_way_to_pieces_that_it_lacks() {
    let walls = "neutral piece wall\nsetup { put(wall, b2) }\nnotation";
    let go = variant("go", &[("notation", walls), ("size = 9", "size = 3")]);
    assert_eq!(text_after(&go, "a1"), "3/1*1/X2 White passes=0");
    assert_round_trips(&go);
    for name in ["reversi", "gomoku", "hex", "checkers"] {
        let game = variant(name, &[("notation", &walls.replace("b2", "b4"))]);
        assert!(text_after(&game, "").contains('*'), "{name}");
        assert_round_trips(&game);
    }
}

#[test]
fn draughts_may_use_every_square() {
    let game = variant("russian-draughts", &[(" only dark", "")]);
    assert!(text_after(&game, "").starts_with("W:Wa1,a2,a3,b1,"));
    assert_eq!(read_position(&game, &text_after(&game, "")).unwrap().state, game.start());
}

#[test]
fn one_row_is_told_from_a_conventional_text() {
    for notation in ["othello", "draughts"] {
        assert_round_trips(&compile(&format!(
            "players Red, Blue; board square(3, 1); piece man, king; neutral piece wall\n\
             notation {notation}; move place(to in empty, kind in [man, wall]) {{ put(kind, to) }}"
        )));
    }
}

#[test]
fn fen_keeps_its_letters_whatever_the_moves_use() {
    let game = variant("chess", &[("knight \"n\"", "knight \"s\""), ("pawn \"p\"", "pawn")]);
    assert!(text_after(&game, "").starts_with("rnbqkbnr/pppppppp/"));
}

#[test]
fn the_general_format_holds_every_kind_of_piece_and_variable() {
    let kinds: Vec<_> = (0..30).map(|number| format!("k{number}x")).collect();
    let kinds = kinds.join(", ");
    let game = compile(&format!(
        r#"game "Everything"
        players Белые, 黒
        board hex(4, 3) only all - [b2] flipped
        piece 駒, слон "с", {kinds}
        neutral piece rock, tree
        payoff scale 3
        var ended = 0
        var on per cell = false
        var age per cell = 5
        var seen: cells per player = []
        var ready per player = false
        clock ticks = -2
        move place(to in empty, kind in [駒, слон, k0x, k29x, rock, tree]) {{
          put(kind, to)
          on[to] = true
          age[to] = ticks
          my.seen |= to
          my.ready = not my.ready
          ticks += 1
          if count(empty) == 1 {{ finish(7) }}
        }}"#
    ));
    assert_round_trips(&game);
}

//! Boards as text and SVG.

use plyground::{Colour, Picture, bundled_games};

use crate::support::{compile, line_at, load};

fn plain(name: &str, moves: &str) -> String {
    Picture::new(&line_at(&load(name), "", moves)).text(Colour::Off)
}

#[test]
fn a_plain_board_has_coordinates_and_the_last_move() {
    let expected = "    a  b  c
 3  .  .  .  3
 2  .  X  .  2
 1 [O] .  .  1
    a  b  c

X: 1 on the board
O: 1 on the board
";
    assert_eq!(plain("tictactoe", "b2 a1"), expected);
}

#[test]
fn hex_leans_and_has_row_one_at_the_top() {
    let expected = "     a   b
 1   .  [X] 1
   2   .   .  2
       a   b
";
    assert!(plain("hex:size=2", "b1").starts_with(expected), "{}", plain("hex:size=2", "b1"));
}

#[test]
fn numbers_and_variables_are_shown() {
    assert!(plain("go", "").starts_with("    a  b  c  d  e  f  g  h  j\n"));
    assert!(plain("kalah", "3").contains(" 1       4   4  [0] [5] [5] [5] [1] 1"));
    assert!(plain("checkers", "").contains("4     3     2     1\n"));
    assert!(plain("morris", "a1").contains("X White: 1 on the board, in_hand 8"));
    assert_eq!(plain("nim", "2"), "pile: 19\n");
}

#[test]
fn the_letters_of_a_new_game_are_explained() {
    let game =
        compile("players A, B\nboard square(2, 2)\npiece wolf, sheep \"e\"\nmove go { win }");
    assert!(Picture::new(&line_at(&game, "", "")).text(Colour::Off).ends_with("W wolf, E sheep\n"));
}

#[test]
fn every_game_is_drawn_in_all_three_ways() {
    for name in bundled_games() {
        let game = load(name);
        let line = line_at(&game, "", "");
        let picture = Picture::new(&line);
        let has_board = plyground::Game::info(&game).board.is_some();
        assert!(!picture.text(Colour::Off).contains('\x1b'), "{name}");
        assert_eq!(picture.text(Colour::On).contains('\x1b'), has_board, "{name}");
        let svg = picture.svg("caption");
        let document =
            roxmltree::Document::parse(&svg).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(document.descendants().any(|node| node.text() == Some("caption")), "{name}");
    }
}

#[test]
fn markup_in_titles_and_captions_stays_text() {
    let game = compile("game \"<script>&amp;]]>\"\nplayers A, B\nmove go { win }");
    let svg = Picture::new(&line_at(&game, "", "")).svg("</text>\u{1}");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = document.descendants().filter_map(|node| node.text()).collect();
    assert!(texts.contains(&"<script>&amp;]]>") && texts.contains(&"</text>\\u{1}"), "{texts:?}");
}

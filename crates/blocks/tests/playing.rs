//! What the ready-made groups do, and the cells that blocks light.

use plyground_blocks::{Spotlight, examples, groups, light};
use plyground_core::{Game, Line};
use plyground_lang::{Source, check};
use plyground_testkit::Oracle;

const HEAD: &str = "players Red, Blue\nboard square(4, 4)\npiece stone\n";

fn game(text: &str) -> Oracle {
    let checked = check(&Source::new("", text), &[]).unwrap_or_else(|it| panic!("{text}\n{it}"));
    Oracle::new(checked.rules).unwrap()
}

fn after<'g>(game: &'g Oracle, moves: &str) -> Line<'g, Oracle> {
    let mut line = Line::new(game);
    moves.split_whitespace().for_each(|it| line.play_text(it).unwrap_or_else(|_| panic!("{it}")));
    line
}

/// The groups that each test names, by a word of their titles.
const PLAYS: [(&str, &str, &str, Option<i64>, usize); 10] = [
    ("Place n_in", "", "a1 a2 b1 b2 c1", Some(1), 5),
    ("Drop n_in", "", "a1 b1 a2 b2 c1 b3", Some(-1), 6),
    ("Start Step reaching", "", "a1a2 d4d3 a2a3 d3d2 a3b4", Some(1), 7),
    ("Start Step reaching", "", "a1a2 d4d3 a2b2 d3d2 b2a2 d2d1", Some(-1), 7),
    ("Start Slide", "", "a1a4 b4a4", None, 6),
    ("Jump can't", "setup { put(stone, a1); put(stone, b2, Blue) }", "a1c3", Some(1), 1),
    ("line, Most", "setup { put(stone, a1); put(stone, [b1, c1], Blue) }", "d1", Some(1), 4),
    ("Place sides", "", "a2 a1 b1", None, 2),
    ("Place connecting", "", "a1 b1 a2 c1 a3 d1 a4", Some(1), 7),
    ("Place connecting", "", "a1 a2 b1 b2 c1 c2 d1 d2", Some(-1), 8),
];

#[test]
fn each_ready_made_group_plays_as_its_title_says() {
    let groups = groups();
    let mut unused: Vec<_> = groups.iter().map(|group| group.title).collect();
    for (words, setup, moves, payoff, pieces) in PLAYS {
        let named =
            |word: &str| groups.iter().find(|it| it.title.contains(&word.replace('_', " ")));
        let chosen: Vec<_> = words.split(' ').map(|word| named(word).unwrap()).collect();
        unused.retain(|title| chosen.iter().all(|group| group.title != *title));
        let rules: Vec<_> = chosen.iter().map(|group| group.text).collect();
        let game = game(&format!("{HEAD}{setup}\n{}", rules.join("\n")));
        let mut line = after(&game, moves);
        let found = (line.payoff().unwrap(), game.view(line.state()).pieces.len());
        assert_eq!(found, (payoff, pieces), "{words}: {moves}");
    }
    assert_eq!(unused, [""; 0]);
    let programs = groups.iter().map(|it| it.program.clone()).chain(examples().into_values());
    programs.for_each(|program| assert_eq!(program.stacks.len(), 1));
}

/// The cases of the last `value` in the text.
fn lit(text: &str, moves: &str, value: &str, loose: bool) -> Result<Vec<String>, String> {
    let game = game(text);
    let spotlight = match text.rfind(value).filter(|_| !loose) {
        Some(at) => Spotlight::Span([at, at + value.len()].map(|it| it as u32)),
        None => Spotlight::Text(value.into()),
    };
    let cases = light(text, &[], &game.view(after(&game, moves).state()), &spotlight)?;
    Ok(cases.iter().map(|case| format!("{}: {}", case.label, case.cells.join(" "))).collect())
}

#[test]
fn a_value_lights_its_cells_for_the_player_to_move() {
    let chess = include_str!("../../../games/chess.game");
    assert_eq!(lit(chess, "e2e4", "my.knight | castling & row(1)", true).ok(), None);
    assert_eq!(lit(chess, "e2e4", "my.knight", true).unwrap(), [": b8 g8"]);
    assert_eq!(lit(chess, "e2e4 e7e5 e1e2", "castling", true).unwrap(), [": a8 h8"]);
    assert_eq!(lit(chess, "", "first(passed)", true).map_err(|it| it.contains("first")), Err(true));
    assert!(lit(chess, "", "shift(?, north)", true).unwrap_err().contains("empty slot"));
}

#[test]
fn a_value_with_locals_has_a_case_for_each_choice() {
    let chess = include_str!("../../../games/chess.game");
    let leaps = lit(chess, "e2e4 e7e5", "shift(from, leaps(1, 2)) - mine", false);
    assert_eq!(leaps.unwrap(), ["from b1: a3 c3", "from g1: e2 f3 h3"]);
    let bracketed = "(shift(from, forward) & empty) | (shift(from, slants) & theirs)";
    assert!(lit(chess, "e2e4 d7d5", bracketed, false).unwrap().contains(&"from e4: d5 e5".into()));
    let unreached = lit(chess, "", "shift(to, backward)", false);
    assert!(unreached.unwrap_err().contains("don't come to it"));

    let reversi = include_str!("../../../games/reversi.game");
    let lines = lit(reversi, "", "run(to, d, theirs)", false).unwrap();
    assert!(lines.len() == 4 * 8 && lines.contains(&"to d3, d north: d4".into()), "{lines:?}");
}

#[test]
fn lighting_stops_at_the_limit_of_steps_in_a_move() {
    let text =
        "players A, B\nboard square(3, 3)\nmove m { continue with m }\nmove n(to in empty) {}";
    assert!(lit(text, "", "empty", false).unwrap_err().contains("1024"));
}

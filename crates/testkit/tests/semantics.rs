//! The meaning of each construct, as the checker and the oracle give it.

use plyground_core::{Fault, Game, Line, MoveError, Player, Value};
use plyground_lang::{Source, check};
use plyground_testkit::{Oracle, conformance};

fn load(text: &str) -> Result<Oracle, Fault> {
    let source = Source::new("test.game", &format!("players A, B\n{text}"));
    Oracle::new(check(&source, &[]).unwrap_or_else(|problems| panic!("{problems}")).rules)
}

fn after<'g>(game: &'g Oracle, moves: &str) -> Line<'g, Oracle> {
    let mut line = Line::new(game);
    moves.split_whitespace().for_each(|text| line.play_text(text).unwrap());
    line
}

fn legal(text: &str, moves: &str) -> String {
    let game = load(text).unwrap();
    let legal = after(&game, moves).legal_moves().unwrap();
    legal.into_iter().map(|legal| legal.text).collect::<Vec<_>>().join(" ")
}

/// Asserts that each line of `claims` holds at the start of a game.
fn hold(rules: &str, claims: &str) {
    for claim in claims.lines().map(str::trim) {
        assert_eq!(legal(&format!("{rules}\nmove holds if {claim} {{ }}"), ""), "holds", "{claim}");
    }
}

#[test]
fn numbers_and_lists() {
    hold(
        "",
        "[7 / 2, -7 / 2, 7 / -2, -7 / -2] == [3, -4, -4, 3]
        [7 % 3, -7 % 3, 7 % -3, -2147483648 % -1] == [1, 2, -2, 0]
        1 + 2 * 3 - 4 - 5 == -2 and -abs(-3) == min(max(-3, -9), 0)
        not 1 > 2 and 3 in 1..1 + 2 and 0 not in 1..0
        true or 1 / 0 == 0
        not (false and 1 / 0 == 0)
        any(6 / n == 6 for n in [1, 0]) and not every(6 / n == 0 for n in [1, 0])
        sum(n for n in [1] + [2, 2]) == 5 and sum(n for n in 3..2) == 0
        (if false then 1 else if true then 2 else 3) == 2
        2 * north - -east == dir(1, 2) and opponent(forward) == backward and opponent(me) == B
        leaps(0, -1) == [west, south, north, east] and leaps(0, 0) == [dir(0, 0)]
        compass == [north, east, south, west, dir(1, 1), dir(1, -1), dir(-1, -1), dir(-1, 1)]",
    );
}

#[test]
fn sets_on_a_board_with_holes() {
    hold(
        "board square(5, 4) only all - holes; def holes = [c2, e1]
        piece man; neutral piece rock
        setup { put(man, a1); put(man, a3, B); put(rock, d1, B) }",
        "count(all) == 18 and row(1) == [a1, b1, c1, d1] and none(row(5) | column(0))
        mine == a1 and their.man == a3 and occupied == [a1, a3, d1] and kind_at(d1) == rock
        opponent(rank(1)) == row(4) and opponent(home(b1)) == b4 and a1 in dark and b1 in light
        none(shift(b2, east)) and shift(b2, 2 * east) == d2 and around(c1) == [b1, d1]
        slide(a1, orthogonal) == [a2, a3, b1, c1, d1] and slide(a2, east) == b2
        run(a1, compass, empty) == [a2, b1, c1, b2, c3, d4] and run(b1, dir(0, 0), all) == b1
        flood(a2, row(2)) == [a2, b2] and none(flood(a1, empty)) and flood(a1, all, north) == column(1)
        between(a2, e2) == [b2, d2] and none(between(a1, b3) | between(a1, a1))
        lines(row(2) | row(3), 3, east) == row(3) and not has_line(row(2), 3) and lines(a1, 0) == a1
        first([a2, d1]) == d1 and [c in row(1) if column_of(c) > 2] == [c1, d1]",
    );
    hold(
        "board hex(3, 3)",
        "around(b2) == all - [a1, b2, c3]\nbetween(a3, c1) == b2 and none(between(a1, c3))",
    );
}

#[test]
fn procedures() {
    hold(
        "board square(3, 3)
        def root(n: int) { var r = 0; while true { if r * r >= n { return r }; r += 1 } }
        def some(wide: bool) { if wide { return row(1) }; return a1 }
        def before(stop: cell) { var n = 0; for c in all { if c == stop { break }; n += 1 }; return n }",
        "root(10) == 4\nsome(false) == [a1] and count(some(true)) == 3\nbefore(b2) == 4",
    );
}

#[test]
fn long_chains_keep_their_meaning() {
    let arms: String = (0..700).map(|n| format!("if n <= {n} {{ return {n} }} else ")).collect();
    let rules = format!("board square(3, 3)\ndef pick(n: int) {{ {arms}{{ return -1 }} }}");
    hold(&rules, "[pick(0), pick(256), pick(699), pick(700)] == [0, 256, 699, -1]");
    hold(&rules, &format!("5{} == 1005", " + 3 - 2".repeat(1000)));
    hold(&rules, &format!("all{} - b1 == all - [a1, b1]", " - a1".repeat(1000)));
}

#[test]
fn only_the_reserved_words_are_taken() {
    let rules = "board square(2, 2)
        piece piece,
          clock \"c\"
        var move = 1; var written = true; var win = 0; def a1 = 7; def count(step: int) = step + a1
        def lose { win = 5 }
        move draw(priority in [move, count(1)])
          if written
          written \"{priority}{clock}\"
          priority priority
        { let when = 2; move += when; lose; if move > 3 { draw } }
        draft { anything ( at all }";
    assert_eq!(legal(rules, ""), "1c 8c");
    assert_eq!(legal(rules, "8c"), "3c 8c");
    assert_eq!(legal(rules, "8c 3c"), "");
}

#[test]
fn default_and_joined_texts() {
    let rules = "board square(2, 2); piece pawn \"p\", rook
        move a(k in [pawn, rook], d in [north + west, dir(2, 0)], p in [B], b in [true], s in [row(1)]) { }
        move b(n in [1]) written \"{n}:\" { continue with c(n) }
        step c(n: int, m in 2..3) written \"{n}{n + m}{9}\" { }";
    assert_eq!(
        legal(rules, ""),
        "pnorthwestBtruea1b1 p(2,0)Btruea1b1 rooknorthwestBtruea1b1 rook(2,0)Btruea1b1 1:39 1:49"
    );
}

#[test]
fn legal_means_leading_to_a_whole_move() {
    let rules = "var n = 0
        move a(k in 1..3) { n = k; continue with b }
        step b(k in 1..2) { n += k }
        otherwise
        move pass { n = 0 }
        after move { if n >= 3 { illegal } }";
    // After 2 the step has no legal choice, so the move is complete. After 3 nothing is legal.
    assert_eq!(legal(rules, ""), "11 2");
    assert_eq!(legal(&rules.replace("n >= 3", "n >= 1"), ""), "pass");
}

#[test]
fn again_holds_until_the_move_is_complete_and_an_ending_overrides_it() {
    let game =
        load("move a { again; continue with b }; step b { }; move c { again; lose }").unwrap();
    assert_eq!(game.to_move(after(&game, "ab").state()), Player::First);
    let view = game.view(after(&game, "c").state());
    assert_eq!((view.to_move, view.ended), (Player::Second, Some(-1)));
    conformance(&game, 1, 10).unwrap();
}

#[test]
fn when_blocks_are_tried_in_file_order() {
    let payoff = |whens: &str| {
        Line::new(&load(&format!("move a if false {{ }}\n{whens}")).unwrap()).payoff().unwrap()
    };
    assert_eq!(payoff("when stuck { finish(2) }\nwhen true { finish(3) }"), Some(2));
    assert_eq!(payoff("when true { finish(3) }\nwhen stuck { finish(2) }"), Some(3));
    assert_eq!(payoff("when stuck { }"), Some(0));
}

#[test]
fn the_cell_of_a_target_is_computed_once() {
    let game = load(
        "board square(2, 1); var n = 0; var s per cell = 5
        def next { n += 1; return cell(n, 1) }
        setup { s[next] += n }",
    )
    .unwrap();
    let view = game.view(&game.start());
    let Some(Value::PerCell(seeds)) = view.variable("s") else { panic!("{view:?}") };
    assert_eq!(seeds.values().collect::<Vec<_>>(), [&Value::Int(6), &Value::Int(5)]);
}

#[test]
fn faults_name_their_line_and_cause() {
    let cases = [
        ("{ finish(2147483647 + 1) }", "overflow"),
        ("{ finish(-2147483648 / -1) }", "overflow"),
        ("{ finish(1 % 0) }", "division by zero"),
        ("{ finish(1000001) }", "a million"),
        ("{ remove(first([])) }", "`first`"),
        ("{ carry(a1, b1) }", "empty cell a1"),
        ("{ remove(cell(3, 1)) }", "off the board"),
        ("{ remove(opponent(home(all))) }", "hole"),
        ("{ while true { } }", "10000000 steps"),
        ("{ continue with a }", "1024 steps"),
        ("{ if false { illegal }; continue with a }", "1024 steps"),
        ("(n in 0..1048576) { }", "1048576"),
        ("(n in [1, 1]) { }", "share the text"),
    ];
    for (rule, cause) in cases {
        let game = load(&format!("board square(2, 2) only all - b2\nmove a {rule}")).unwrap();
        let Err(MoveError::Fault(fault)) = Line::new(&game).play_text("a") else {
            panic!("{rule}")
        };
        assert!(fault.message.contains(cause), "{rule}: {fault}");
        assert_eq!(fault.place.map(|place| place.line), Some(3), "{rule}");
    }
    assert!(load("var n = 0\nsetup { n = 1 / n }").is_err());
}

#[test]
fn looking_ahead_skips_an_effect_that_cannot_be_illegal() {
    assert_eq!(legal("step b { finish(1 / 0) }\nmove a if can(b) { }", ""), "a");
}

#[test]
fn a_count_of_repetitions_may_begin_with_a_bracket() {
    let counted = "move wait { }\nwhen repeated(1 + 1) * 1 { draw }";
    assert_eq!((legal(counted, "wait"), legal(counted, "wait wait")), ("wait".into(), "".into()));
    let called = "def repeated(n: int) = n == 1\nmove wait { }\nwhen repeated(2) { draw }";
    assert_eq!(legal(called, "wait wait"), "wait");
}

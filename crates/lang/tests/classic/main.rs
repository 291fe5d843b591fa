//! Classic scripts: their translation against the scripts run as they stand, and their mistakes.

mod mistakes;
mod twin;
mod writer;

use plyground_core::{Fault, Line};
use plyground_lang::classic::{self, Machine, Translation};
use plyground_lang::{Problems, Source, check};
use plyground_testkit::Oracle;

const EXAMPLES: [&str; 2] = [
    include_str!("../../../../examples/classic/four.sgs"),
    include_str!("../../../../examples/classic/flip.sgs"),
];

fn translate(text: &str) -> Result<Translation, Problems> {
    classic::translate(&Source::new("test.sgs", text), "Test")
}

#[track_caller]
fn game(text: &str) -> Oracle {
    let rules = translate(text).unwrap_or_else(|problems| panic!("{problems}\n{text}")).rules;
    let checked =
        check(&rules, &[]).unwrap_or_else(|problems| panic!("{problems}\n{}", rules.text()));
    Oracle::new(checked.rules).unwrap()
}

/// A script on 4 by 3 whose `makeMove` has this body, from line 5 on.
fn making(body: &str, functions: &str) -> String {
    format!(
        "function init {{ setWidth({{4}}) setHeight({{3}}) }}\n\
         function checkMove {{ return cellEmpty(param0[{{1}}], param0[{{2}}]) }}\n\
         function endGame {{ return getScore({{1}}) }}\n\
         function makeMove {{\n{body}\n}}\n{functions}"
    )
}

/// The first player's score after the move `c2`, by the translation.
fn score(text: &str) -> Result<i64, Fault> {
    let game = game(text);
    let mut line = Line::new(&game);
    let moves = line.legal_moves()?;
    if let Err(error) = line.play(&moves[6].actions) {
        let plyground_core::MoveError::Fault(fault) = error else { panic!("{error}") };
        return Err(fault);
    }
    assert_eq!(moves[6].text, "c2");
    Ok(line.payoff()?.unwrap_or(0))
}

#[test]
fn expressions_have_their_documented_values() {
    let stones = "setCell({0},{0},{1}) setCell({1},{1},{1}) setCell({2},{2},{1}) \
        setCell({3},{0},{2}) setCell({2},{1},{2}) setCell({0},{2},{1})\n\
        setCell({4},{0},{1}) setCell({1},{0},{3}) i = {5}";
    let functions = "set g = {1}\nfunction bump { g = muln(g, {2})\nreturn g }\nfunction nothing {}\n\
        function y { return param0[{2}] }\n\
        function factorial { if less(param0, {2}) return {1}\nreturn muln(param0, $factorial(dec(param0))) }";
    for (value, expected) in [
        ("add(muln(param0[{0}], {100}), muln(param0[{1}], {10}), param0[{2}])", 121),
        ("add($y(param0), param0[sub(i, {4})])", 3),
        ("sub({10}, sub({5}, {2}), {1})", 6),
        ("divn({-7}, {2})", -4),
        ("add(inc(i), dec(i), i, abs({-2}), negative({-1}))", 18),
        ("add(i, i = {1}, i)", 7),
        ("add(g, $bump(), g, $nothing())", 5),
        ("add(and({0}, $bump()), or({7}, $bump()), g)", 5),
        ("add(xor({2}, {3}), xor({0}, {3}), not({4}), true, false(), equal(i, {5}, {5}))", 3),
        ("$factorial(i)", 120),
        ("add(getCell({3}, {0}), getCell({4}, {0}), getCell({1}, {0}), cellEmpty({-1}, {0}))", 2),
        ("add(muln(VNum({1}, {0}), {10}), VMaxCNum({1}, {0}))", 21),
        ("add(muln(HNum({0}, {1}), {10}), HMaxCNum({0}, {0}))", 22),
        ("add(muln(DRNum({1}, {2}), {10}), DRMaxCNum({1}, {0}))", 31),
        ("add(muln(DLNum({2}, {2}), {10}), DLMaxCNum({1}, {3}))", 22),
        (
            "add(VNum({0}, {4}), DRNum({0}, {6}), DLNum({0}, {-1}), HNum({3}, {0}), getScore({0}))",
            0,
        ),
        ("$win()", 1),
    ] {
        let text = making(&format!("{stones}\nsetScore({{1}}, {value})"), functions);
        assert_eq!(score(&text), Ok(expected), "{value}");
        let script = classic::parse(&Source::new("test.sgs", &text)).unwrap();
        let mut machine = Machine::start(&script).unwrap();
        machine.call("makeMove", [1, 2, 1]).unwrap();
        assert_eq!(i64::from(machine.scores[0]), expected, "{value}");
    }
}

#[test]
fn faults_are_placed_in_the_script() {
    for (body, column, message) in [
        ("x = add({1}, divn({1}, param0[{2}]))", 14, "division by zero"),
        ("x = and({0}, divn({1}, {0}))", 14, "division by zero"),
        ("x = sub({1}, muln({65536}, {65536}))", 14, "overflow"),
        ("addScore({1}, {1}) addScore({1}, {2147483647})", 20, "overflow"),
    ] {
        let game = game(&making(body, ""));
        let error = Line::new(&game).play_text("a1").unwrap_err().to_string();
        assert!(error.contains(&format!("test.sgs:5:{column}: {message}")), "{error}");
        assert!(error.contains(body), "{error}");
    }
}

#[test]
fn recursion_goes_to_its_limit_and_no_further() {
    let down = "function down { if param0 return inc($down(dec(param0)))\nreturn {0} }";
    assert_eq!(score(&making("setScore({1}, $down({63}))", down)), Ok(63));
    let fault = score(&making("setScore({1}, $down({64}))", down)).unwrap_err();
    assert_eq!(fault.place.unwrap().line, 7);
}

#[test]
fn the_translation_keeps_names_and_comments() {
    let rules = translate(EXAMPLES[1]).unwrap().rules;
    let comments = EXAMPLES[1].lines().filter_map(|line| line.split_once('#'));
    for part in comments.map(|(_, comment)| comment).chain(["def size = 6", "for dx in -1..1 {"]) {
        assert!(rules.text().contains(part), "{part}");
    }
    assert!(!rules.text().contains("VNum"));
}

#[test]
fn scripts_are_read_as_people_save_them() {
    let text = format!("# Ход\n{}", making("ход = {1}", ""));
    let expected = translate(&text).unwrap().rules;
    let crlf = text.replace('\n', "\r\n");
    let windows = encoding_rs::WINDOWS_1251.encode(&crlf).0.into_owned();
    let utf16 = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let trailer = [text.as_bytes(), b"endprogram\r\n\0\xff {"].concat();
    for bytes in [windows, utf16, trailer, format!("\u{feff}{crlf}\u{1a}").into_bytes()] {
        let script = classic::read("test.sgs", &bytes).unwrap();
        assert_eq!(classic::translate(&script, "Test").unwrap().rules.text(), expected.text());
    }
}

#[test]
fn a_hosted_function_may_use_param1_as_a_local_and_ignore_its_move() {
    let text = making("param1 = {7} setScore({1}, param1)", "");
    assert_eq!(score(&text), Ok(7));
}

#[test]
fn an_endless_init_that_looks_for_a_winner_is_stopped() {
    let init = "setWidth({26}) setHeight({26}) while not($win()) { }";
    let text = making("", "").replace("setWidth({4}) setHeight({3})", init);
    assert!(translate(&text).unwrap_err().to_string().contains("past the limit"));
}

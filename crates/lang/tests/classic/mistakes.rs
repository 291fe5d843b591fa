//! What a script's mistakes are called, and where they are placed.

use crate::{EXAMPLES, making, translate};

#[track_caller]
fn refused(text: &str, place: &str, part: &str) {
    let message = translate(text).expect_err(text).to_string();
    assert!(
        message.contains(&format!("test.sgs:{place}\n")) && message.contains(part),
        "{message}"
    );
}

#[test]
fn mistakes_in_a_function() {
    for (body, column, part) in [
        ("x = 3", 5, "`{3}`"),
        ("x = {1} + {2}", 9, "`add(a, b)`"),
        ("return\nadd({1}, {2})", 1, "put its value on the same line"),
        ("x = {1.5}", 5, "fractions"),
        ("x = {1, 2}", 5, "vectors"),
        ("x = {3000000000}", 5, "too large"),
        ("x = {1", 5, "no closing `}`"),
        ("x = inc({1}", 9, "expected `,` or `)`"),
        ("x[{1}] = {1}", 1, "`x` holds one number"),
        ("x = param0[{3}]", 5, "only three numbers"),
        ("x = param1", 5, "`param0[{1}]`"),
        ("total = {1} x = totla", 17, "did you mean `total`?"),
        ("x = rand()", 5, "`rand` isn't supported: rules have no random numbers"),
        ("print({1})", 1, "`print` isn't supported"),
        ("x = concat({1}, {2})", 5, "`concat` isn't supported"),
        ("setcell({1}, {1}, {1})", 1, "did you mean `setCell`?"),
        ("setCell({1}, {1})", 1, "takes 3 values, but has 2"),
        ("$setCell({1}, {1}, {1})", 1, "takes no `$`"),
        ("x = endGame({1})", 5, "`$endGame(...)`"),
        ("$checkMove()", 1, "reads `param0`, but is given no values"),
        ("$absent()", 1, "no function `absent`"),
        ("setWidth({5})", 1, "from `init` only"),
        ("break", 1, "outside any `while`"),
        ("else return", 1, "has no `if`"),
        ("retrun {1}", 1, "did you mean `return`?"),
        ("block", 1, "never closed"),
    ] {
        let text = making(body, "");
        let text = if body == "block" { text.trim_end_matches(['}', '\n']) } else { &text };
        refused(text, &format!("5:{column}"), part);
    }
}

#[test]
fn mistakes_in_the_whole() {
    let good = making("", "");
    refused("", "1:1", "no function `init`");
    refused(&good.replace("endGame", "endgame"), "3:1", "no function `endGame`");
    refused(&making("", "function init {}"), "7:1", "defined twice");
    refused(&good.replace("setHeight({3})", ""), "1:1", "doesn't set the board's height");
    refused(&good.replace("{4}", "{27}"), "1:17", "from 1 to 26, not 27");
    refused(&good.replace("{4}", "divn({4}, {0})"), "1:26", "division by zero");
    refused(&good.replace("{4}", "$init()"), "1:26", "recursion");
    let deep = translate(&making(&"not(".repeat(100_000), "")).unwrap_err().to_string();
    assert!(deep.contains("nested past the limit"), "{deep}");
}

#[test]
fn a_supplied_win_is_a_warning() {
    let warnings = |functions| translate(&making("x = $win()", functions)).unwrap().warnings;
    assert!(warnings("").to_string().contains("test.sgs:5:5"));
    assert!(warnings("function win {}").is_empty());
}

#[test]
fn a_damaged_script_is_refused_or_becomes_sound_rules() {
    let text = EXAMPLES[0];
    for at in 0..text.len() {
        for damaged in [text[..at].to_owned(), format!("{}{}", &text[..at], &text[at + 1..])] {
            if let Ok(translation) = translate(&damaged) {
                plyground_lang::check(&translation.rules, &[]).expect(&damaged);
            }
        }
    }
}

//! The message for each kind of mistake.
//!
//! A file in `mistakes/` holds cases with a blank line between. Each case follows [`PRELUDE`],
//! unless it starts with `!`; `@ name=value` on its first line sets options.

use std::fmt::Write;

use plyground_lang::{Problems, Source, check};

const PRELUDE: &str = "players Black, White; board square(3, 3); piece stone; move wait { }\n";

fn problems(text: &str, options: &[(String, String)]) -> Problems {
    check(&Source::new("test.game", text), options)
        .map_or_else(|problems| problems, |checked| checked.warnings)
}

fn transcript(cases: &str) -> String {
    let mut out = String::new();
    for case in cases.trim_end().split("\n\n") {
        let (settings, body) =
            case.strip_prefix("@ ").and_then(|rest| rest.split_once('\n')).unwrap_or(("", case));
        let pairs = settings.split(' ').filter_map(|pair| pair.split_once('='));
        let options: Vec<_> = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        let (prelude, body) = body.strip_prefix('!').map_or((PRELUDE, body), |body| ("", body));
        let found = problems(&format!("{prelude}{body}\n"), &options);
        assert!(!found.is_empty(), "nothing is wrong with:\n{case}");
        writeln!(out, "{case}").unwrap();
        for problem in &found {
            let at = problem
                .place
                .as_ref()
                .map(|at| format!(" {}:{}", at.line - prelude.lines().count(), at.column));
            writeln!(
                out,
                "  => {:?}{}: {} | {}",
                problem.severity,
                at.unwrap_or_default(),
                problem.message,
                problem.help
            )
            .unwrap();
        }
        out.push('\n');
    }
    out
}

#[test]
fn syntax() {
    insta::assert_snapshot!(transcript(include_str!("mistakes/syntax.txt")));
}

#[test]
fn declarations() {
    insta::assert_snapshot!(transcript(include_str!("mistakes/declarations.txt")));
}

#[test]
fn values() {
    insta::assert_snapshot!(transcript(include_str!("mistakes/values.txt")));
}

#[test]
fn moves() {
    insta::assert_snapshot!(transcript(include_str!("mistakes/moves.txt")));
}

#[test]
fn looks() {
    insta::assert_snapshot!(transcript(include_str!("mistakes/looks.txt")));
}

#[test]
fn all_together_with_their_lines() {
    let text = "game “Noughts”\nplayers X, O\nboard square(3, 3)\npiece mark\n\n\
        move place(to in emtpy) {\n\tput(mark, to)\n  if count(mine) = 3 && to == d4 { win }\n}\n";
    let found = problems(text, &[("size".into(), "4".into())]);
    insta::assert_snapshot!(found.to_string());
    assert!(found.render(true).contains('\x1b'));
}

//! The mistakes of someone who follows the tutorial, and what they are told to write.
//!
//! Each line of a list is `right ==> wrong`, a change to the tutorial's finished game.

use std::collections::HashSet;
use std::fmt::Write;

use plyground_lang::{Problems, Source, check};

fn finished_game() -> String {
    let tutorial = include_str!("../../../docs/tutorial.md").replace("\r\n", "\n");
    let (_, last) = tutorial.rsplit_once("```game file\n").unwrap();
    last.split_once("```").unwrap().0.into()
}

fn problems(text: &str) -> Problems {
    check(&Source::new("stones.game", text), &[])
        .map_or_else(|problems| problems, |checked| checked.warnings)
}

fn problems_after(change: &str) -> Problems {
    let change = change.replace("\\n", "\n");
    let (right, wrong) = change.split_once(" ==>").unwrap();
    let game = finished_game();
    assert!(game.contains(right), "{change}");
    problems(&game.replacen(right, wrong.strip_prefix(' ').unwrap_or(wrong), 1))
}

#[test]
fn twenty_mistakes_get_one_message_each() {
    assert!(problems(&finished_game()).is_empty());
    let changes: Vec<_> = include_str!("mistakes/beginner.txt").lines().collect();
    assert_eq!(changes.len(), 20);
    let mut out = String::new();
    for change in changes {
        let found = problems_after(change);
        let messages: HashSet<_> = found.iter().map(|problem| &problem.message).collect();
        assert_eq!(messages.len(), 1, "{change}\n{found}");
        writeln!(out, "{}\n\n{found}\n\n", change.trim_end()).unwrap();
    }
    insta::assert_snapshot!(out);
}

#[test]
fn habits_get_advice() {
    let mut out = String::new();
    for change in include_str!("mistakes/habits.txt").lines() {
        let found = problems_after(change);
        assert!(!found.is_empty(), "{change}");
        writeln!(out, "{change}").unwrap();
        for problem in &found {
            writeln!(out, "  {} | {}", problem.message, problem.help).unwrap();
        }
    }
    insta::assert_snapshot!(out);
}

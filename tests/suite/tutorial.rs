//! The tutorial, followed from top to bottom.
//!
//! | Block | What is done with it |
//! | --- | --- |
//! | `console` | Each `$` line is run and the rest compared, with `...` for anything |
//! | `game file` | The file must say the same, apart from comments and blank lines |
//! | `game change` | Each line replaces the one that starts with the same word |
//! | `game add` | It goes below the line that the text before it names after "just below" |

use std::fs;
use std::io::Write;

use plyground::RuleFile;

use crate::support::{Folder, Run, program};

const FILE: &str = "stones.game";
const PROMPT: &str = " to move> ";

/// Whether `text` is `pattern`, with anything in place of each `...`.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    let rest = rest.strip_prefix('\n').unwrap_or(rest);
    (0..=text.len()).any(|at| text.get(at..).is_some_and(|text| matches(rest, text)))
}

fn run_command(folder: &Folder, session: &str) {
    let (command, shown) = session.split_once('\n').unwrap();
    let parts = command.split('"').enumerate();
    let words: Vec<_> = parts
        .flat_map(
            |(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        )
        .collect();
    assert_eq!(words[0], "plyground");
    let mut child = program(&words[1..]).current_dir(folder.root()).spawn().unwrap();
    let mut keys = child.stdin.take().unwrap();
    for (_, typed) in shown.lines().filter_map(|line| line.split_once(PROMPT)) {
        writeln!(keys, "{typed}").unwrap();
    }
    drop(keys);
    let run = Run::from(child.wait_with_output().unwrap());
    let printed = format!("{}{}", run.err, run.out);
    assert!(matches(shown, &printed), "{command} printed:\n{printed}");
    assert_eq!(run.status, i32::from(shown.starts_with("error")), "{command}");
}

fn code(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with('#')).collect()
}

/// The only line that `wanted` accepts, so that a reader can't pick the wrong one.
fn only_line(lines: &[&str], wanted: impl Fn(&str) -> bool) -> usize {
    let found: Vec<_> = (0..lines.len()).filter(|&at| wanted(lines[at].trim())).collect();
    assert_eq!(found.len(), 1, "{lines:#?}");
    found[0]
}

#[test]
fn the_tutorial_works_as_it_says() {
    let tutorial = include_str!("../../docs/tutorial.md").replace("\r\n", "\n");
    let parts: Vec<_> = tutorial.split("```").collect();
    let folder = Folder::new();
    let mut commands = 0;
    for [prose, block] in parts.as_chunks().0 {
        let (kind, body) = block.split_once('\n').unwrap();
        let text = fs::read_to_string(folder.path(FILE)).unwrap_or_default();
        let mut lines: Vec<_> = text.lines().collect();
        match kind {
            "console" => {
                for session in body.split("$ ").skip(1) {
                    run_command(&folder, session);
                    commands += 1;
                }
                continue;
            }
            "game file" => {
                assert_eq!(code(&text), code(body));
                assert_eq!(RuleFile::from_text(FILE, body).formatted().unwrap(), body);
            }
            "game change" => {
                for new in body.lines() {
                    let word = new.split_whitespace().next();
                    let at = only_line(&lines, |line| line.split(' ').next() == word);
                    lines[at] = new;
                }
            }
            "game add" => {
                let prose = prose.replace('\n', " ");
                let named = prose.rsplit_once("just below `").unwrap().1.split('`').next().unwrap();
                lines.insert(only_line(&lines, |line| line == named) + 1, body.trim_end());
            }
            _ => panic!("a block of the unknown kind `{kind}`"),
        }
        folder.file(FILE, lines.join("\n") + "\n");
    }
    assert!(commands >= 9);
    run_command(&folder, "plyground check stones.game\nSandwich: no problems ...");
    run_command(&folder, "plyground show stones.game --moves a1a2\n...Last move: a1a2...");
    run_command(&folder, "plyground new mine --from reversi\nWrote mine.game...");
}

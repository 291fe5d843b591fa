//! Blocks that come put together: the usual rules, and what the toolbox has in its slots.
//!
//! In them `stone` stands for the game's first kind of piece, and `Red` for its first player.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Program, Slot, forms, read};

/// Each is a comment with its title, and its rules.
const GROUPS: &str = include_str!("ready.game");

/// A usual rule.
#[derive(Debug, Serialize)]
pub struct Group {
    pub title: &'static str,
    #[serde(skip)]
    pub text: &'static str,
    pub program: Program,
}

/// The ready-made groups, each of them one stack.
pub fn groups() -> Vec<Group> {
    let group = |text: &'static str| {
        let (title, text) = text.split_once('\n').expect("a group has a title");
        Group { title: title.trim_start_matches("# "), text, program: blocks(text) }
    };
    GROUPS.split("\n\n").map(group).collect()
}

/// The example of each slot as a loose value, by its text.
pub fn examples() -> BTreeMap<&'static str, Program> {
    let ways = forms().iter().flat_map(|form| &form.parts).flat_map(|part| &part.ways);
    let examples = ways.flat_map(|way| &way.slots).filter_map(|slot| match slot {
        Slot::Value { example, .. } if !example.is_empty() => Some(*example),
        _ => None,
    });
    examples.map(|text| (text, blocks(&format!("draft {{ {text} }}")))).collect()
}

fn blocks(text: &str) -> Program {
    // With a board and a piece, the checker knows the types that choose among forms.
    let whole = format!("players Red, Blue\nboard square(8, 8)\npiece stone\n\n{text}");
    let mut program = read(&whole).expect("these rules parse").program;
    program.stacks.remove(0);
    program
}

//! Names in the translation. A script's own stay as they are unless they would clash.

use std::collections::{HashMap, HashSet};

use super::helpers::HELPERS;
use crate::lex::RESERVED;

/// The one built-in that a function's body may use.
const EVERYWHERE: &str = "abs";

/// What the declarations and the helpers use or declare, which a function or global would hide.
const OUTSIDE: &str = "First Second stone score over stuck repeated me all empty mine theirs \
    cell row column row_of column_of count any min max put remove finish illegal shift run dir \
    north east has_line";

/// The names that are taken in one scope.
#[derive(Clone)]
pub(super) struct Names {
    taken: HashSet<String>,
    /// The last number given to each stem.
    numbers: HashMap<String, usize>,
}

impl Names {
    fn of<'a>(names: impl Iterator<Item = &'a str>) -> Names {
        let taken = names.chain(RESERVED).chain([EVERYWHERE]).map(String::from).collect();
        Names { taken, numbers: HashMap::new() }
    }

    /// For functions and globals.
    pub fn outside<'a>(cells: impl Iterator<Item = &'a str>) -> Names {
        let helpers = HELPERS.iter().map(|helper| helper.name);
        Names::of(cells.chain(helpers).chain(OUTSIDE.split_whitespace()))
    }

    /// For the locals of a function that may use these names from outside it.
    pub fn inside<'a>(used: impl Iterator<Item = &'a str>) -> Names {
        Names::of(used)
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(name)
    }

    /// Takes the name, or else one like it.
    pub fn take(&mut self, stem: &str) -> String {
        let mut name = stem.to_owned();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.into()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }

    /// Takes each name, such that one that must change pushes no other aside.
    pub fn take_all(&mut self, wanted: &[&str]) -> Vec<String> {
        let kept: Vec<_> = wanted.iter().map(|&name| self.taken.insert(name.into())).collect();
        let name = |(&name, kept): (&&str, bool)| if kept { name.into() } else { self.take(name) };
        wanted.iter().zip(kept).map(name).collect()
    }
}

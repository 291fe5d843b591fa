//! Looking for the rules that a playtest never saw.

use std::sync::atomic::AtomicBool;

use super::rules::excuse;
use super::{Tester, hunt, length};
use crate::{Fault, Game, RuleFile, RuleInfo};

/// What a search for some rules found. Those that it doesn't name were legal somewhere.
#[derive(Clone, Debug, Default)]
pub struct Missing {
    /// The rules that were legal only with other values of the options.
    pub elsewhere: Vec<String>,
    /// Those that were legal nowhere.
    pub nowhere: Vec<String>,
    /// Whether every position was examined.
    pub seen_all: bool,
    /// Whether the search had all of its effort.
    pub thorough: bool,
}

/// Looks for positions in which the rules with these names are legal, also under other options if
/// the game was compiled from `rules`.
pub fn look_for_rules<G: Game>(
    game: &G,
    rules: Option<&RuleFile>,
    names: &[String],
    seed: u64,
    stop: &AtomicBool,
) -> Result<Missing, Fault> {
    let mut tester = Tester::new(game, seed, stop);
    tester.unused.retain(|rule| names.contains(&rule.name));
    tester.survey_openings();
    tester.hunt(hunt::SHORT);
    let mut elsewhere = tester.unused.clone();
    if let Some(rules) = rules {
        excuse(rules, &mut tester.unused, seed, stop);
    }
    elsewhere.retain(|rule| !tester.unused.contains(rule));
    tester.hunt(hunt::LONG);
    let names = |rules: Vec<RuleInfo>| rules.into_iter().map(|rule| rule.name).collect();
    let missing = Missing {
        elsewhere: names(elsewhere),
        nowhere: names(tester.unused),
        seen_all: tester.seen_all,
        thorough: tester.effort == 0,
    };
    tester.faults.into_iter().min_by_key(length).map_or(Ok(missing), Err)
}

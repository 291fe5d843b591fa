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
    Tester::new(game, seed, stop).look_for(names, |unused| {
        if let Some(rules) = rules {
            excuse(rules, unused, seed, stop);
        }
    })
}

impl<G: Game> Tester<'_, G> {
    /// `excuse` is as in [`Tester::run`].
    fn look_for(
        mut self,
        names: &[String],
        excuse: impl FnOnce(&mut Vec<RuleInfo>),
    ) -> Result<Missing, Fault> {
        self.unused.retain(|rule| names.contains(&rule.name));
        self.survey_openings();
        self.hunt(hunt::SHORT);
        let mut elsewhere = self.unused.clone();
        excuse(&mut self.unused);
        elsewhere.retain(|rule| !self.unused.contains(rule));
        self.hunt(hunt::LONG);
        let names = |rules: Vec<RuleInfo>| rules.into_iter().map(|rule| rule.name).collect();
        let missing = Missing {
            elsewhere: names(elsewhere),
            nowhere: names(self.unused),
            seen_all: self.seen_all,
            thorough: self.effort == 0,
        };
        self.faults.into_iter().min_by_key(length).map_or(Ok(missing), Err)
    }
}

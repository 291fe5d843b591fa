//! What a trial can do only when it has the rule file.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{TIME, Tester, Trial, hunt};
use crate::{Backend, Game, GameOption, RuleFile, RuleInfo};

/// The most other settings of the options to try.
const SETTINGS: usize = 16;

/// Like [`check`](super::check), for a game that was compiled from `rules`. A rule that only
/// waits for another value of an option, such as a swap that is switched off, gets no warning.
pub fn check_rules<G: Game>(game: &G, rules: &RuleFile, seed: u64, stop: &AtomicBool) -> Trial {
    Tester::new(game, seed, stop).run(|unused| excuse(rules, unused, seed, stop))
}

pub(super) fn excuse(rules: &RuleFile, unused: &mut Vec<RuleInfo>, seed: u64, stop: &AtomicBool) {
    let (began, options) = (Instant::now(), rules.outline().map(|(_, options)| options));
    for other in other_settings(rules, &options.unwrap_or_default()).iter().take(SETTINGS) {
        if unused.is_empty() || began.elapsed() >= TIME || stop.load(Ordering::Relaxed) {
            return;
        }
        // Mistakes under other options are for a check with those options to report.
        let Ok(compiled) = other.compile(Backend::Native) else { continue };
        let mut tester = Tester::new(&compiled.game, seed, stop);
        tester.unused = std::mem::take(unused);
        tester.hunt(hunt::SHORT);
        *unused = tester.unused;
    }
}

/// The rules with one option changed, switches first, and with every switch on.
fn other_settings(rules: &RuleFile, options: &[GameOption]) -> Vec<RuleFile> {
    let is_switch = |option: &&GameOption| option.value.parse::<bool>().is_ok();
    let (switches, numbers): (Vec<_>, Vec<_>) = options.iter().partition(is_switch);
    let with = |option: &GameOption, value: &str| rules.clone().with_option(&option.name, value);
    let mut settings = Vec::new();
    for switch in &switches {
        settings.push(with(switch, if switch.value == "true" { "false" } else { "true" }));
    }
    if switches.len() > 1 {
        let all_on =
            |rules: RuleFile, switch: &&GameOption| rules.with_option(&switch.name, "true");
        settings.push(switches.iter().fold(rules.clone(), all_on));
    }
    for number in numbers {
        let (least, most) = number.range.clone().unwrap_or(("0".into(), "1".into()));
        let next = number.value.parse::<i64>().ok().map(|value| (value + 1).to_string());
        let mut values: Vec<_> =
            [least, most, number.default.clone()].into_iter().chain(next).collect();
        values.sort();
        values.dedup();
        values.retain(|value| *value != number.value);
        settings.extend(values.iter().map(|value| with(number, value)));
    }
    settings
}

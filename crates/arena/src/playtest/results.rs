//! All that a playtest has found.

use std::collections::BTreeMap;

use plyground_core::{Info, RuleInfo};

use super::{Effort, End, Plan, Played, Proof, Sample, Stage, Subject};
use crate::stats::Scores;

/// The findings so far. Stages that haven't been played are empty.
#[derive(Clone, Debug)]
pub struct Playtest {
    /// The game.
    pub info: Info,
    /// The values of its options, for the report to show.
    pub options: Vec<(String, String)>,
    /// See [`Subject::even_payoff`].
    pub even_payoff: Option<f64>,
    /// The skilled player's method.
    pub method: &'static str,
    /// What the games follow from.
    pub plan: Plan,
    /// The games of [`Stage::Random`].
    pub random: Sample,
    /// The games of [`Stage::Survey`].
    pub survey: Sample,
    /// The games of [`Stage::Skilled`].
    pub skilled: Sample,
    /// How the games of [`Stage::Ladder`] ended, by their numbers.
    rungs: BTreeMap<u64, (End, u64)>,
    /// The result of best play, if the game was solved.
    pub proof: Option<Proof>,
    /// What a search found out about rules that no game had used.
    pub reach: BTreeMap<String, Reach>,
    /// The time taken.
    pub seconds: f64,
}

/// Whether a rule can fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It did, in some game.
    Played,
    /// It is legal somewhere, but no game used it.
    Rare,
    /// It was legal only with other values of the options.
    OtherOptions,
    /// It is legal in no position: all were tried.
    Never,
    /// It was legal in no position of a long search.
    NotFound,
    /// No game used it, and there was no time for a long search.
    Unknown,
}

/// One match of the ladder.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The greater effort, whose results these are.
    pub more: Effort,
    /// The lesser one, or `None` for random play.
    pub less: Option<Effort>,
    /// A game without a result counts as a draw, which can only hide a gain.
    pub scores: Scores,
}

impl Playtest {
    /// A playtest without games.
    pub fn new(subject: &dyn Subject, plan: Plan) -> Playtest {
        Playtest {
            info: subject.info(),
            options: Vec::new(),
            even_payoff: subject.even_payoff(),
            method: subject.player().method.name(),
            plan,
            random: Sample::default(),
            survey: Sample::default(),
            skilled: Sample::default(),
            rungs: BTreeMap::new(),
            proof: None,
            reach: BTreeMap::new(),
            seconds: 0.0,
        }
    }

    /// Counts the game that [`Plan::job`] gives for this stage and number. Each is added once.
    pub fn add(&mut self, stage: Stage, number: u64, played: &Played) {
        match stage {
            Stage::Random => self.random.add(played),
            Stage::Survey => self.survey.add(played),
            Stage::Skilled => self.skilled.add(played),
            Stage::Ladder => _ = self.rungs.insert(number, (played.end, played.digest)),
        }
    }

    /// Those of [`Plan::steps`] that have a pair of games.
    pub fn ladder(&self) -> Vec<Step> {
        let step = |(more, less)| Step { more, less, scores: Scores::default() };
        let mut steps: Vec<_> = self.plan.steps().into_iter().map(step).collect();
        let (count, mut seen) = (steps.len().max(1), std::collections::HashSet::new());
        for (&number, one) in self.rungs.iter().filter(|(number, _)| number.is_multiple_of(2)) {
            let at = (number / 2) as usize % count;
            if let (Some(other), Some(step)) = (self.rungs.get(&(number + 1)), steps.get_mut(at)) {
                step.scores.add_pair([one.0.half_points(), 2 - other.0.half_points()]);
                let repeats = !seen.insert((at, one.1, other.1)) && step.less.is_some();
                step.scores.repeats += u64::from(repeats);
            }
        }
        steps.retain(|step| step.scores.games() > 0);
        steps
    }

    /// Each rule that the game lists, and whether it can fire.
    pub fn rules(&self) -> Vec<(&RuleInfo, Reach)> {
        let fired =
            |name| [&self.survey, &self.skilled].iter().any(|it| it.rules.contains_key(name));
        let reach = |name| match fired(name) {
            true => Reach::Played,
            false => self.reach.get(name).copied().unwrap_or(Reach::Unknown),
        };
        self.info.rules.iter().map(|rule| (rule, reach(&rule.name))).collect()
    }

    /// How many games there were in all.
    pub fn games(&self) -> u64 {
        let samples = [&self.random, &self.survey, &self.skilled];
        samples.map(|sample| sample.tally.games()).iter().sum::<u64>() + self.rungs.len() as u64
    }

    /// The skilled player as the command line would name it, with its main limit.
    pub fn player(&self) -> Option<String> {
        self.plan.efforts.first().map(|effort| format!("{}:{}", self.method, effort.setting()))
    }
}

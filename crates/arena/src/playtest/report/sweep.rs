//! A sweep in words, as a table and as a page.

use plyground_draw::{Bars, Table};

use super::charts::{bar, sorts};
use super::numbers::{amount, counted, grouped, listed, percent, share};
use super::page::Page;
use super::single::{ABOUT_RANGES, ABOUT_SKILL};
use super::words::sentences;
use crate::playtest::{End, Playtest, Sample, Sweep};

const NOTHING: &str = "–";

impl Sweep {
    /// The game's title, and the option.
    pub fn title(&self) -> String {
        let title = self.tests.first().map(|(_, test)| test.info.title.as_str());
        format!("{} by {}", title.unwrap_or("A game"), self.option)
    }

    /// Which value is fairest, and how sure that is.
    pub fn verdict(&self) -> String {
        let Some(fairest) = self.fairest() else {
            return "Too few games came to an end, so no value can be called fairest.".into();
        };
        let (test, name) = (fairest.test, format!("{}={}", self.option, fairest.value));
        let is = if fairest.rivals.is_empty() { "is" } else { "looks" };
        let proof = test.proof.as_ref();
        let best = match proof {
            Some(proof) if proof.end == End::Draw => {
                format!("{name} is fair: {}.", test.best_play(proof))
            }
            _ if fairest.skilled => {
                format!(
                    "{name} {is} the fairest: in skilled play {}.",
                    test.leaning(&test.skilled.tally)
                )
            }
            _ => {
                let why = match test.skilled.tally.finished() {
                    0 => "Skilled games didn't end",
                    _ => "Under every value, one side won all the skilled games",
                };
                let leaning = test.leaning(&test.random.tally);
                format!("{why}. In random play {name} {is} the fairest: {leaning}.")
            }
        };
        let won = proof.filter(|proof| proof.end != End::Draw && fairest.skilled);
        let rivals = (!fairest.rivals.is_empty()).then(|| listed(&fairest.rivals));
        sentences([
            Some(best),
            won.map(|proof| format!("But {}.", test.best_play(proof))),
            rivals.map(|rivals| match proof.is_some_and(|proof| proof.end == End::Draw) {
                true => format!("So it is with {rivals}."),
                false => format!("The games can't tell it apart from {rivals}."),
            }),
        ])
    }

    /// How the findings were come by.
    pub fn effort(&self) -> String {
        let games = self.tests.iter().map(|(_, test)| test.games()).sum();
        let first = self.tests.first().map_or("", |(_, test)| &test.info.players[0]);
        format!(
            "{} in {:.1} s. Scores are the share of the points for {first}, who moves first. Ranges \
             are 95% intervals.",
            counted(games, "game"),
            self.seconds(),
        )
    }

    pub(super) fn seconds(&self) -> f64 {
        self.tests.iter().map(|(_, test)| test.seconds).sum()
    }

    /// The main figures of each value, for a terminal.
    pub fn table(&self) -> String {
        let mut table = Table::default();
        for (heading, cells) in self.columns().into_iter().take(6) {
            table.left(&heading, cells);
        }
        table.text()
    }

    fn columns(&self) -> Vec<(String, Vec<String>)> {
        let column = |heading: &str, cell: &dyn Fn(&Playtest) -> Option<String>| {
            let cells = self.tests.iter().map(|(_, test)| cell(test).unwrap_or(NOTHING.into()));
            (heading.to_owned(), cells.collect())
        };
        let played = |sample: &Sample| sample.tally.games() > sample.tally.count(End::CutOff);
        let score = |sample: &Sample| played(sample).then(|| share(sample.tally.score()));
        let ended = |test: &Playtest, end| {
            played(&test.skilled).then(|| percent(test.skilled.tally.share(end).value))
        };
        let mut columns = vec![
            (self.option.clone(), self.tests.iter().map(|(value, _)| value.clone()).collect()),
            column("Skilled score", &|test| score(&test.skilled)),
            column("Draws", &|test| ended(test, End::Draw)),
            column("Moves", &|test| {
                let at_least = test.skilled.tally.finished() < test.skilled.tally.games();
                Some(amount(test.skilled.mean_plies()?.value) + if at_least { "+" } else { "" })
            }),
            column("Random score", &|test| score(&test.random)),
            column("Best play", &|test| {
                Some(match test.proof.as_ref()?.end {
                    End::First => format!("{} wins", test.info.players[0]),
                    End::Second => format!("{} wins", test.info.players[1]),
                    End::Draw => "draw".into(),
                    End::Unfinished | End::CutOff => "endless".into(),
                })
            }),
            column("Games (distinct)", &|test| {
                let tally = &test.skilled.tally;
                Some(format!("{} ({})", grouped(tally.games()), grouped(tally.distinct())))
            }),
            column("Effort", &|test| test.plan.efforts.first().map(ToString::to_string)),
        ];
        if self.tests.iter().any(|(_, test)| test.skilled.tally.count(End::Unfinished) > 0) {
            columns.insert(3, column("Unfinished", &|test| ended(test, End::Unfinished)));
        }
        columns.retain(|(_, cells): &(_, Vec<_>)| cells.iter().any(|cell| cell != NOTHING));
        columns
    }

    /// The report, as one file without scripts.
    pub fn html(&self) -> String {
        let first = self.tests.first().map(|(_, test)| test);
        let mut options = first.map_or(Vec::new(), |test| test.options.clone());
        options.retain(|(name, _)| *name != self.option);
        let mut page =
            Page::new(&self.title(), &options, first.map_or("", |test| &test.info.about));
        page.verdict(&self.verdict());

        page.section("Balance");
        let rows = self.tests.iter().map(|(value, test)| {
            let tallies = [&test.skilled.tally, &test.random.tally];
            let bars = tallies.map(|tally| (tally.games() > 0).then(|| bar(tally.score())));
            (format!("{} = {value}", self.option), bars.into())
        });
        let chart = Bars {
            title: format!("Score for {}", first.map_or("", |test| &test.info.players[0])),
            about: "An even game lies on the dashed line.".into(),
            names: sorts(),
            rows: rows.collect(),
            reference: Some(0.5),
        };
        page.figures([chart.svg()]);

        page.section("Each value");
        let columns = self.columns();
        let headings: Vec<_> = columns.iter().map(|(heading, _)| heading.as_str()).collect();
        let row = |at: usize| columns.iter().map(|(_, cells)| cells[at].clone()).collect();
        page.table(&headings, (0..self.tests.len()).map(row));

        page.section("How this was measured");
        page.text(&self.effort());
        page.text(ABOUT_SKILL);
        page.text(ABOUT_RANGES);
        page.finish()
    }
}

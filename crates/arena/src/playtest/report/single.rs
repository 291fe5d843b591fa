//! The page of one playtest.

use super::numbers::{amount, counted, percent, share};
use super::page::Page;
use crate::playtest::{End, Playtest, Sample};

pub(super) const ABOUT_SKILL: &str = "The skilled player is a computer that thinks only for a \
    moment, so strong people may find a different balance. Its games vary because it chooses by \
    lot among early moves that it finds equally good; no random move is forced on it. Random play \
    takes each legal step with equal chance.";
pub(super) const ABOUT_RANGES: &str = "A win is a point and a draw is half of one. A range in \
    brackets, after ± or on an error bar holds the true value 19 times in 20. A skilled game that \
    repeats another makes no range narrower, unless all its moves were proved.";

impl Playtest {
    /// The report, as one file without scripts.
    pub fn html(&self) -> String {
        let mut page = Page::new(&self.info.title, &self.options, &self.info.about);
        page.verdict(&self.verdict());
        page.tiles(self.tiles());

        page.section("Balance");
        for (sample, sort) in [(&self.skilled, "Skilled"), (&self.random, "Random")] {
            page.text(&format!("{sort} play: {}", self.results(sample)));
        }
        page.figures(self.results_chart());

        page.section("Best play");
        page.text(&self.solution());
        let mut charted = |heading, text: String, charts: &dyn Fn() -> Vec<String>| {
            if !text.is_empty() {
                page.section(heading);
                page.text(&text);
                page.figures(charts());
            }
        };
        charted("Game length", self.length(), &|| vec![self.length_chart()]);
        charted("Branching", self.choices(), &|| vec![self.choices_chart()]);
        charted("Does thinking help?", self.thinking(), &|| vec![self.ladder_chart()]);
        charted("Openings", self.openings(), &|| {
            [self.opening_maps(), vec![self.openings_chart()]].concat()
        });
        let heading = if self.info.board.is_some() { "Cells used" } else { "Moves used" };
        charted(heading, self.spots(), &|| self.spot_charts());
        self.rules_section(&mut page);

        page.section("How this was measured");
        page.text(&format!("{} The seed was {}.", self.effort(), self.plan.seed));
        page.text(ABOUT_SKILL);
        page.text(ABOUT_RANGES);
        page.finish()
    }

    fn tiles(&self) -> Vec<[String; 3]> {
        let (sample, sort) = match self.watched() {
            (_, sort @ "random") => (&self.random, sort),
            skilled => skilled,
        };
        let (tally, [first, second]) = (&sample.tally, &self.info.players);
        if tally.games() == tally.count(End::CutOff) {
            return Vec::new();
        }
        let ended = |label: String, end| {
            let (text, figure) = (share(tally.share(end)), percent(tally.share(end).value));
            let range = text.rsplit('(').next().unwrap_or_default().trim_end_matches(')');
            [label, figure, format!("{range}, {sort}")]
        };
        let mut tiles = vec![
            ended(format!("{first} wins"), End::First),
            ended(format!("{second} wins"), End::Second),
            ended("Draws".into(), End::Draw),
        ];
        let remark =
            if tally.finished() < tally.games() { "moves or more" } else { "moves on average" };
        let length = sample
            .mean_plies()
            .map(|plies| ["Length", &amount(plies.value), remark].map(String::from));
        let choices = self.watched().0.mean_choices();
        let choices =
            choices.map(|it| ["Choices", &amount(it), "moves on average"].map(String::from));
        tiles.extend(length.into_iter().chain(choices));
        tiles
    }

    fn spots(&self) -> String {
        let (sample, sort) = self.watched();
        let used: std::collections::BTreeSet<_> =
            sample.spots.iter().flat_map(|it| it.keys()).collect();
        match &self.info.board {
            _ if used.is_empty() => String::new(),
            None => {
                format!("The {sort} games used {}.", counted(used.len() as u64, "different move"))
            }
            Some(board) => format!(
                "Moves of the {sort} games landed on {} of the {}. A move that names no cell counts \
                 for each that it changes.",
                used.len(),
                counted(board.cells.len() as u64, "cell"),
            ),
        }
    }

    fn rules_section(&self, page: &mut Page) {
        if self.info.rules.is_empty() {
            return;
        }
        page.section("Rules");
        page.text(&self.unused_rules());
        let rows = self.rules().into_iter().map(|(rule, _)| {
            let fired = |sample: &Sample| match sample.tally.games() {
                0 => "–".into(),
                all => {
                    let games = sample.rules.get(&rule.name).copied().unwrap_or(0);
                    format!("{} of {}", percent(games as f64 / all as f64), counted(all, "game"))
                }
            };
            let line = rule.place.as_ref().map_or("–".into(), |place| place.line.to_string());
            vec![rule.name.clone(), line, fired(&self.skilled), fired(&self.survey)]
        });
        page.table(&["Rule", "Line", "Fired in skilled play", "Fired in random play"], rows);
    }
}

//! The drawings of one playtest, as SVG. There are none of what no game has measured.

use std::collections::BTreeMap;

use plyground_core::Board;
use plyground_draw::{
    Axis, Bar, Bars, Chart, HeatMap, Histogram, Plot, Sample as Point, Shading, Spacing,
};

use super::numbers::{counted, percent, share};
use crate::playtest::{End, Playtest, Sample, Tally};
use crate::stats::Interval;

const MOST_BARS: usize = 8;
/// A cell with fewer games gets no score, which would be mostly luck.
const FEWEST_TO_SCORE: u64 = 5;
/// A longer line is thinned out by averaging.
const MOST_POINTS: usize = 120;

pub(super) fn bar(interval: Interval) -> Bar {
    Bar {
        share: interval.value,
        interval: Some([interval.low, interval.high]),
        note: share(interval),
    }
}

pub(super) fn sorts() -> Vec<String> {
    vec!["Skilled play".into(), "Random play".into()]
}

impl Playtest {
    pub(super) fn results_chart(&self) -> Option<String> {
        let (tallies, [first, second]) =
            ([&self.skilled.tally, &self.random.tally], &self.info.players);
        let mut ends = vec![
            (format!("{first} wins"), End::First),
            (format!("{second} wins"), End::Second),
            ("Draws".into(), End::Draw),
        ];
        let rare = [("Unfinished".into(), End::Unfinished), ("Cut off".into(), End::CutOff)];
        ends.extend(
            rare.into_iter().filter(|(_, end)| tallies.iter().any(|it| it.count(*end) > 0)),
        );
        let row = |(label, end)| {
            (label, tallies.map(|tally| (tally.games() > 0).then(|| bar(tally.share(end)))).into())
        };
        let (title, rows) = ("How games end".into(), ends.into_iter().map(row).collect());
        let chart = Bars { title, names: sorts(), rows, ..Bars::default() };
        (self.games() > 0).then(|| chart.svg())
    }

    pub(super) fn length_chart(&self) -> String {
        let chart = Histogram {
            title: "Share of games by length".into(),
            about: String::new(),
            unit: "Moves, counting both players'".into(),
            names: sorts(),
            series: vec![self.skilled.lengths.clone(), self.random.lengths.clone()],
        };
        chart.svg()
    }

    pub(super) fn choices_chart(&self) -> String {
        let means = [&self.skilled, &self.survey].map(Sample::choices_by_move);
        // An even number of moves together hides the zigzag between the players.
        let together = match means[0].len().max(means[1].len()).div_ceil(MOST_POINTS) {
            0 | 1 => 1,
            more => more.next_multiple_of(2),
        };
        let series = means.map(|means| {
            let point = |(at, means): (usize, &[f64])| {
                let count = means.len() as f64;
                let middle = (at * together) as f64 + (count + 1.0) / 2.0;
                Point::new(middle, means.iter().sum::<f64>() / count)
            };
            means.chunks(together).enumerate().map(point).collect()
        });
        let mut chart = Chart::new("Legal moves as the game goes on", "", sorts());
        let (x, y) = (Axis::new("Move", Spacing::Whole), Axis::new("Legal moves", Spacing::Whole));
        chart.plots.push(Plot::new(x, y, series.into()));
        chart.svg()
    }

    pub(super) fn ladder_chart(&self) -> String {
        let rows = self.ladder().into_iter().map(|step| {
            let less = step.less.map_or("random".into(), |less| less.to_string());
            let mut bar = bar(step.scores.score());
            bar.note += &format!(", {}", counted(step.scores.games(), "game"));
            (format!("{} v. {less}", step.more), vec![Some(bar)])
        });
        let chart = Bars {
            title: "Score of the player who thinks more".into(),
            about:
                "Each takes both sides equally often. At the dashed line, thinking gains nothing."
                    .into(),
            rows: rows.collect(),
            reference: Some(0.5),
            ..Bars::default()
        };
        chart.svg()
    }

    pub(super) fn openings_chart(&self) -> String {
        let (games, first) = (self.skilled.tally.games() as f64, &self.info.players[0]);
        let rows = self.favourite_openings().into_iter().take(MOST_BARS).map(|(text, tally)| {
            let (share, note) = (tally.games() as f64 / games, counted(tally.games(), "game"));
            (text.into(), vec![Some(Bar { share, interval: None, note }), Some(bar(tally.score()))])
        });
        let chart = Bars {
            title: "The most played first moves".into(),
            names: vec!["Share of skilled games".into(), format!("Score for {first}")],
            rows: rows.collect(),
            ..Bars::default()
        };
        chart.svg()
    }

    pub(super) fn opening_maps(&self) -> Vec<String> {
        let (cells, games) = (&self.skilled.opening_cells, self.skilled.tally.games());
        let placed: u64 = cells.values().map(Tally::games).sum();
        let Some(board) = self.info.board.as_ref().filter(|_| 2 * placed > games) else {
            return Vec::new();
        };
        let chosen = cells.iter().map(|(cell, tally)| {
            (cell, (tally.games() as f64 / games as f64, counted(tally.games(), "game")))
        });
        let scored = cells.iter().filter(|(_, tally)| tally.games() >= FEWEST_TO_SCORE);
        let scored = scored.map(|(cell, tally)| {
            let (score, games) = (tally.score(), counted(tally.games(), "game"));
            (cell, (score.value, format!("{} in {games}", share(score))))
        });
        let chosen =
            heat_map(board, "Where the first move lands", "Share of skilled games", chosen);
        let title = format!("How it scores for {}", self.info.players[0]);
        let about = format!("Cells with at least {FEWEST_TO_SCORE} games");
        let scored =
            HeatMap { shading: Shading::AroundHalf, ..heat_map(board, &title, &about, scored) };
        [chosen, scored].iter().filter(|map| !map.cells.is_empty()).map(HeatMap::svg).collect()
    }

    /// For each player a map on one scale or, without a board, bars of the commonest moves.
    pub(super) fn spot_charts(&self) -> Vec<String> {
        let (sample, sort) = self.watched();
        let part = |side: usize, count: u64| count as f64 / sample.moves[side].max(1) as f64;
        let Some(board) = &self.info.board else {
            let mut totals = BTreeMap::<_, u64>::new();
            sample
                .spots
                .iter()
                .flatten()
                .for_each(|(text, count)| *totals.entry(text).or_default() += count);
            let mut totals = Vec::from_iter(totals);
            totals.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            let rows = totals.into_iter().take(MOST_BARS).map(|(text, _)| {
                let shares =
                    [0, 1].map(|side| part(side, *sample.spots[side].get(text).unwrap_or(&0)));
                let bars =
                    shares.map(|share| Some(Bar { share, interval: None, note: percent(share) }));
                (text.clone(), bars.into())
            });
            let title = format!("Share of each player's moves in {sort} play");
            let (names, rows) = (self.info.players.to_vec(), rows.collect());
            return vec![Bars { title, names, rows, ..Bars::default() }.svg()];
        };
        let maps = [0, 1].map(|side| {
            let spots = sample.spots[side].iter();
            let cells =
                spots.map(|(cell, &count)| (cell, (part(side, count), counted(count, "move"))));
            let about = format!("Share of its moves in {sort} play");
            heat_map(board, &self.info.players[side], &about, cells)
        });
        let shading = up_to(maps.iter().flat_map(|map| map.cells.values()));
        maps.map(|map| HeatMap { shading, ..map }.svg()).into()
    }
}

fn heat_map<'b, 'n>(
    board: &'b Board,
    title: &str,
    about: &str,
    named: impl Iterator<Item = (&'n String, (f64, String))>,
) -> HeatMap<'b> {
    let cells: BTreeMap<_, _> =
        named.filter_map(|(name, heat)| Some((board.cell_named(name)?, heat))).collect();
    let shading = up_to(cells.values());
    HeatMap { title: title.into(), about: about.into(), board, cells, shading }
}

fn up_to<'h>(heats: impl Iterator<Item = &'h (f64, String)>) -> Shading {
    Shading::UpTo(heats.map(|heat| heat.0).fold(0.0, f64::max))
}

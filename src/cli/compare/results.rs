//! What `compare` measured: as a table, as JSON and as a chart.

use plyground::{Info, Player};
use plyground_draw::{Axis, Chart, Plot, Sample, Spacing, Table};
use serde_json::{Value as Json, json};

use crate::cli::report::{Report, grouped, number};

#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// An outside engine may not say.
    pub nodes: Option<u64>,
    pub playouts: u64,
    pub seconds: f64,
}

impl Effort {
    fn nodes_text(self) -> String {
        self.nodes.map_or("-".into(), grouped)
    }

    /// Ratios and charts leave out what is no number.
    fn nodes_number(self) -> f64 {
        self.nodes.map_or(f64::NAN, |nodes| nodes as f64)
    }
}

/// One search.
pub struct Finding {
    pub effort: Effort,
    pub best: String,
    /// With its kind.
    pub value: Option<(f64, &'static str)>,
    pub proven: bool,
    pub depth: Option<u32>,
}

/// One position.
pub struct Row {
    /// How many moves lead to it, and the last of them.
    pub played: usize,
    pub after: Option<String>,
    pub mover: Player,
    /// One for each player.
    pub findings: Vec<Finding>,
}

pub struct Results {
    info: Info,
    /// As they were typed.
    players: Vec<String>,
    rows: Vec<Row>,
    totals: Vec<Effort>,
}

impl Results {
    pub fn new(info: Info, players: &[String]) -> Results {
        let totals = vec![Effort::default(); players.len()];
        Results { info, players: players.into(), rows: Vec::new(), totals }
    }

    pub fn add(&mut self, row: Row) {
        for (total, Finding { effort, .. }) in self.totals.iter_mut().zip(&row.findings) {
            total.nodes = total.nodes.into_iter().chain(effort.nodes).reduce(u64::saturating_add);
            total.playouts += effort.playouts;
            total.seconds += effort.seconds;
        }
        self.rows.push(row);
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// A line about the last row.
    pub fn progress(&self) -> String {
        let Some(Row { played, findings, .. }) = self.rows.last() else { return String::new() };
        let nodes: Vec<_> = findings.iter().map(|found| found.effort.nodes_text()).collect();
        format!("move {}: {} nodes", played + 1, nodes.join(" and "))
    }

    pub fn report(&self) -> Report {
        Report::new(self.json(), self.table().text())
    }

    fn json(&self) -> Json {
        let effort = |player: &String, Effort { nodes, playouts, seconds }| json!({ "player": player, "nodes": nodes, "playouts": playouts, "seconds": seconds });
        let finding = |(player, found): (&String, &Finding)| {
            let mut json = effort(player, found.effort);
            json["best"] = found.best.as_str().into();
            json["value"] = found.value.map(|(value, _)| number(value)).into();
            json["value_kind"] = found.value.map(|(_, kind)| kind).into();
            json["proven"] = found.proven.into();
            json["depth"] = found.depth.into();
            json
        };
        let row = |row: &Row| {
            json!({
                "move": row.played + 1,
                "after": row.after,
                "to_move": row.mover.index(),
                "results": self.players.iter().zip(&row.findings).map(finding).collect::<Json>(),
            })
        };
        let totals = self.players.iter().zip(&self.totals);
        json!({
            "players": self.players,
            "positions": self.rows.iter().map(row).collect::<Json>(),
            "totals": totals.map(|(player, &total)| effort(player, total)).collect::<Json>(),
        })
    }

    fn table(&self) -> Table {
        let mut table = Table::default();
        let rows = || self.rows.iter();
        let numbers = rows().map(|row| (row.played + 1).to_string());
        table.group("").right("Move", numbers, ["Total".into(), "Ratio".into()]);
        table.left("After", rows().map(|row| row.after.clone().unwrap_or("start".into())));
        for (index, (name, total)) in self.players.iter().zip(&self.totals).enumerate() {
            let findings = || rows().map(|row| &row.findings[index]);
            let (efforts, first) = (|| findings().map(|found| found.effort), self.totals[0]);
            let footer = [total.nodes_text(), ratio(total.nodes_number(), first.nodes_number())];
            table.group(name).right("nodes", efforts().map(Effort::nodes_text), footer);
            if total.playouts > 0 {
                let counts = efforts().map(|spent| grouped(spent.playouts));
                table.right("playouts", counts, [grouped(total.playouts)]);
            }
            let footer = [milliseconds(total.seconds), ratio(total.seconds, first.seconds)];
            table.right("ms", efforts().map(|spent| milliseconds(spent.seconds)), footer);
            table.left("best", findings().map(|found| found.best.clone()));
        }
        table
    }

    pub fn chart(&self) -> Chart {
        let about = "What each method takes to choose a move, in the same positions of one game.";
        let mut chart = Chart::new(&self.info.title, about, self.players.clone());
        let mut plot = |title, format, measure: fn(Effort) -> f64| {
            let series = |index: usize| {
                let sample = |row: &Row| {
                    Sample::new((row.played + 1) as f64, measure(row.findings[index].effort))
                };
                self.rows.iter().map(sample).collect()
            };
            let (x, mut y) = (Axis::new("Move", Spacing::Whole), Axis::new(title, Spacing::Log));
            y.format = format;
            chart.plots.push(Plot::new(x, y, (0..self.players.len()).map(series).collect()));
        };
        plot("Nodes (log scale)", count_tick, Effort::nodes_number);
        plot("Time (log scale)", time_tick, |spent| spent.seconds);
        chart
    }
}

fn milliseconds(seconds: f64) -> String {
    let hundredths = (seconds * 1e5).round() as u64;
    format!("{}.{:02}", grouped(hundredths / 100), hundredths % 100)
}

/// `part` as a multiple of `whole`, to three digits.
fn ratio(part: f64, whole: f64) -> String {
    let ratio = part / whole;
    let decimals = (2.0 - ratio.log10().floor()).clamp(0.0, 9.0) as usize;
    if ratio.is_finite() { format!("{ratio:.decimals$}") } else { String::new() }
}

fn count_tick(count: f64) -> String {
    if count < 1e6 { grouped(count as u64) } else { format!("{} M", grouped((count / 1e6) as u64)) }
}

fn time_tick(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", grouped((seconds / size).round() as u64))
}

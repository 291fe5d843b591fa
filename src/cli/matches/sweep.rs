//! `--sweep`: one setting of a player, at several values.

use plyground_arena::matches::Standings;
use plyground_draw::{Axis, Chart, Plot, Sample, Spacing};

use crate::cli::report::{Failure, counted};
use crate::cli::{player, sweep};

/// Values whose greatest is this many times their least are plotted by their logarithms.
const WIDE: f64 = 16.0;

pub struct Sweep {
    /// As it was typed.
    pub player: String,
    pub setting: String,
    pub values: Vec<String>,
}

impl Sweep {
    pub fn read(text: &str, player: &str) -> Result<Sweep, Failure> {
        let (setting, values) = sweep::read(text, "playouts=10,100,1000")?;
        Ok(Sweep { player: player.into(), setting, values })
    }

    /// The score at each value, with a line for each opponent.
    pub fn chart(&self, title: &str, standings: &Standings<'_>) -> Chart {
        let (plan, (spacing, places)) = (standings.plan, self.places());
        let opponents = &plan.players[self.values.len()..];
        let mut series = vec![Vec::new(); opponents.len()];
        for ([value, opponent], duel) in standings.duels() {
            let (score, mut sample) = (duel.scores().score(), Sample::new(places[value], 0.0));
            (sample.y, sample.interval) = (score.value, Some([score.low, score.high]));
            series[opponent - self.values.len()].extend(duel.outcomes().score().map(|_| sample));
        }
        series.iter_mut().for_each(|samples| samples.sort_by(|a, b| a.x.total_cmp(&b.x)));

        let mut x = Axis::new(&self.setting, spacing);
        x.marks = places.into_iter().zip(self.values.iter().cloned()).collect();
        let mut y = Axis::new("Score", Spacing::Linear);
        y.marks = (0..=4).map(|step| (f64::from(step) / 4.0, format!("{}%", step * 25))).collect();
        let mut plot = Plot::new(x, y, series);
        plot.level = Some(0.5);

        let games = match standings.games() == plan.total() {
            true => format!("{} at each point", counted(plan.games, "game")),
            false => format!("{} so far", counted(standings.games(), "game")),
        };
        let about = format!("{games}, with 95% intervals. A draw counts as half a win.");
        let names = opponents.iter().map(|name| format!("against {name}")).collect();
        let mut chart =
            Chart::new(&format!("{title}: {} by {}", self.player, self.setting), &about, names);
        chart.plots.push(plot);
        chart
    }

    /// Where each value goes along the axis. Words are spaced evenly.
    fn places(&self) -> (Spacing, Vec<f64>) {
        let numbers = self.values.iter().map(|value| player::quantity(&self.setting, value));
        let Some(numbers) = numbers.collect::<Option<Vec<f64>>>() else {
            return (Spacing::Linear, (0..self.values.len()).map(|place| place as f64).collect());
        };
        let [least, most] =
            [f64::min, f64::max].map(|pick| numbers.iter().copied().fold(numbers[0], pick));
        (if least > 0.0 && most >= WIDE * least { Spacing::Log } else { Spacing::Linear }, numbers)
    }
}

//! The progress bar, with the running score.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use plyground_arena::matches::Standings;
use plyground_draw::printable;

use super::text::{percent, with_interval};
use crate::cli::caller::Caller;

const COUNTED: &str = "[{bar:20}] {pos}/{len}, {eta} left  {wide_msg}";
/// A test may end at any time.
const OPEN_ENDED: &str = "{pos} games in {elapsed}  {wide_msg}";

pub struct Progress<'a> {
    wanted: bool,
    bar: Option<ProgressBar>,
    caller: Caller<'a>,
}

impl<'a> Progress<'a> {
    pub fn new(quiet: bool, caller: Caller<'a>) -> Self {
        Progress { wanted: !quiet && io::stderr().is_terminal(), bar: None, caller }
    }

    pub fn show(&mut self, standings: &Standings<'_>) {
        if !self.wanted {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let template = if standings.sprt.is_some() { OPEN_ENDED } else { COUNTED };
            let style =
                ProgressStyle::with_template(template).expect("the template is well formed");
            let bar =
                ProgressBar::new(standings.plan.total()).with_style(style.progress_chars("=> "));
            // Stored games say nothing of the pace.
            let bar = bar.with_position(standings.games());
            bar.reset_eta();
            bar.enable_steady_tick(Duration::from_millis(500));
            bar
        });
        bar.set_position(standings.games());
        bar.set_message(printable(&running_score(standings)));
    }

    pub fn note(&self, note: &str) {
        let say = || self.caller.note(note);
        self.bar.as_ref().map_or_else(say, |bar| bar.suspend(say));
    }

    /// Takes the bar away for good.
    pub fn clear(&mut self) {
        self.wanted = false;
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

fn running_score(standings: &Standings<'_>) -> String {
    let [(_, duel)] = standings.duels().collect::<Vec<_>>()[..] else {
        let scores = (0..standings.plan.players.len()).map(|it| standings.of_player(it).0.score());
        return scores.map(|score| score.map_or("-".into(), percent)).collect::<Vec<_>>().join(" ");
    };
    let (outcomes, scores) = (duel.outcomes(), duel.scores());
    let doubt = match standings.sprt {
        _ if scores.games() == 0 => String::new(),
        Some(sprt) => {
            let ([low, high], ratio) = (sprt.bounds(), sprt.log_ratio(&scores));
            format!("{}  LLR {ratio:.2} ({low:.2} to {high:.2})", percent(scores.score().value))
        }
        None => with_interval(scores.score(), percent),
    };
    format!("+{} ={} -{}  {doubt}", outcomes.wins, outcomes.draws, outcomes.losses)
}

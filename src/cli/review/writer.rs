//! A review as text, as JSON and as the remarks of a record.

use std::collections::BTreeMap;

use plyground::{Analysis, Game, Judgement, Line, Player, Remark};
use serde_json::{Value as Json, json};

use super::Entry;
use crate::cli::report::{Report, counted, number};
use crate::cli::worth::Worth;

/// Moves of a line in the text; the JSON has all.
const SHORT_LINE: usize = 6;
/// Each mark, its key in JSON and its noun.
const KINDS: [(Judgement, &str, &str); 3] = [
    (Judgement::Blunder, "blunders", "blunder"),
    (Judgement::Mistake, "mistakes", "mistake"),
    (Judgement::Dubious, "dubious", "dubious move"),
];

pub struct Writer<'a, G> {
    game: &'a G,
    sides: [String; 2],
    /// Who played them; empty if unknown.
    names: &'a [String; 2],
    /// The moves of the whole game.
    total: usize,
}

impl<'a, G: Game> Writer<'a, G> {
    pub fn new(line: &Line<'a, G>, names: &'a [String; 2]) -> Self {
        let game = line.game();
        Writer { game, sides: game.info().players, names, total: line.moves().len() }
    }

    pub fn progress(&self, index: usize, entry: &Entry<G::Action>) -> String {
        format!("move {} of {}: {}", index + 1, self.total, marked(entry))
    }

    pub fn report(&self, entries: &[Entry<G::Action>]) -> Report {
        let [first, second] = Player::BOTH.map(|player| self.summary(player, entries));
        let moves: Json = (1..).zip(entries).map(|(at, entry)| self.json(at, entry)).collect();
        let json = json!({ "moves": moves, "players": [first.0, second.0] });
        let mut text = format!("{}\n{}\n{}", self.table(entries), first.1, second.1);
        if entries.len() < self.total {
            text +=
                &format!("\nReviewed {} of {}.", entries.len(), counted(self.total as u64, "move"));
        }
        Report::new(json, text)
    }

    pub fn remarks(&self, entries: &[Entry<G::Action>]) -> BTreeMap<usize, Remark> {
        let remark = |(index, entry): (usize, &Entry<_>)| {
            let mut remark = Remark::default();
            remark.comment = format!("{}; {}", self.worth(&entry.played), self.advice(entry)?);
            remark.judgement = entry.mark;
            Some((index, remark))
        };
        entries.iter().enumerate().filter_map(remark).collect()
    }

    fn worth(&self, analysis: &Analysis<G::Action>) -> String {
        Worth::of(analysis).text(self.game)
    }

    /// What should have been played instead of a marked move.
    fn advice(&self, entry: &Entry<G::Action>) -> Option<String> {
        let better = entry.mark.and(entry.better.as_ref())?;
        let line = better.line[..better.line.len().min(SHORT_LINE)].join(" ");
        Some(format!("better: {line} ({})", self.worth(better)))
    }

    fn table(&self, entries: &[Entry<G::Action>]) -> String {
        let cells = |(at, entry): (usize, &Entry<_>)| {
            let side = self.sides[entry.mover.index()].clone();
            let forced = entry.forced.then(|| "forced".into());
            let remark = self.advice(entry).or(forced).unwrap_or_default();
            [format!("{at}."), side, marked(entry), self.worth(&entry.played), remark]
        };
        let rows: Vec<_> = (1..).zip(entries).map(cells).collect();
        let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
        let [a, b, c, d] = [0, 1, 2, 3].map(width);
        let rows = rows.iter().map(|[at, side, text, value, remark]| {
            format!("{at:>a$} {side:b$}  {text:c$}  {value:d$}  {remark}").trim_end().to_owned()
                + "\n"
        });
        rows.collect()
    }

    fn json(&self, at: usize, entry: &Entry<G::Action>) -> Json {
        let best = entry.better.as_ref().unwrap_or(&entry.played);
        let (text, line) = (best.best.as_ref().map(|best| best.text.as_str()), &best.line);
        let more = json!({
            "line": entry.played.line,
            "number": at,
            "player": self.sides[entry.mover.index()],
            "forced": entry.forced,
            "mark": entry.mark.map(Judgement::sign),
            "loss": number(entry.loss),
            "best": Worth::of(best).json(self.game, "move", text, json!({ "line": line })),
        });
        Worth::of(&entry.played).json(self.game, "move", Some(&entry.text), more)
    }

    fn summary(&self, player: Player, entries: &[Entry<G::Action>]) -> (Json, String) {
        let own = || entries.iter().filter(move |entry| entry.mover == player);
        let (moves, choices) = (own().count(), own().filter(|entry| !entry.forced).count());
        let best = own().filter(|entry| !entry.forced && entry.better.is_none()).count();
        let loss = own().fold(0.0, |sum, entry| sum + entry.loss) / choices.max(1) as f64;
        let (side, name) = (&self.sides[player.index()], &self.names[player.index()]);
        let mut json = json!({
            "player": side,
            "name": (!name.is_empty()).then_some(name),
            "moves": moves,
            "forced": moves - choices,
            "best": best,
            "mean_loss": number(loss),
        });
        let counts = KINDS.map(|(mark, key, noun)| {
            let count = own().filter(|entry| entry.mark == Some(mark)).count();
            json[key] = count.into();
            counted(count as u64, noun)
        });
        let who = if name.is_empty() { side.clone() } else { format!("{side} ({name})") };
        let choices = counted(choices as u64, "choice");
        (json, format!("{who}: {}; the best move in {best} of {choices}", counts.join(", ")))
    }
}

fn marked<A>(entry: &Entry<A>) -> String {
    format!("{}{}", entry.text, entry.mark.map_or("", Judgement::sign))
}

//! The engine's `info` and `bestmove` lines.

use std::time::Duration;

use plyground_core::{Game, Payoff};
use plyground_draw::printable;
use plyground_search::{Analysis, Evaluation};

use super::position::Root;

/// The score of a win at no known distance. Every guess stays below it.
const WON: f64 = 20_000.0;
/// A win rate counts as no nearer to 0 or 1 than this.
const LEAST_RATE: f64 = 0.001;

/// The last word of a search that couldn't be made.
pub const NO_ANSWER: &str = "info depth 0 score cp 0\nbestmove (none)";

/// Any text as one `info string` line.
pub fn note(text: &str) -> String {
    format!("info string {}", one_line(text))
}

pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// A word of the interface's, cut to fit a message.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(60) {
        Some((end, _)) => format!("`{}...`", &word[..end]),
        None => format!("`{word}`"),
    }
}

/// Puts the analyses of one position into words.
pub struct Voice<'a, 'g, G: Game> {
    pub root: &'a Root<'g, G>,
    /// The estimate that is worth 100.
    pub pawn: f64,
}

impl<G: Game> Voice<'_, '_, G> {
    /// An `info` line for each ranked move, or else for the best.
    pub fn lines(&self, analysis: &Analysis<G::Action>, nodes: u64, time: Duration) -> Vec<String> {
        let Analysis { value, distance, line, depth, moves, .. } = analysis;
        if analysis.best.is_none() {
            return vec![format!("info depth 0 score {}", self.score(*value, *distance, line))];
        }
        let speed = (nodes as f64 / time.as_secs_f64().max(1e-6)) as u64;
        let work = format!("nodes {nodes} nps {speed} time {}", time.as_millis());
        let mut rows: Vec<_> = moves.iter().map(|m| (m.value, m.distance, &m.line)).collect();
        if rows.is_empty() {
            rows.push((*value, *distance, line));
        }
        let rows = (1..).zip(rows).map(|(place, (value, distance, line))| {
            let (score, line) = (self.score(value, distance, line), line.join(" "));
            format!("info depth {depth} multipv {place} score {score} {work} pv {line}")
        });
        rows.collect()
    }

    /// The move, and the reply to ponder on unless the same player moves again.
    pub fn best_move(&self, analysis: &Analysis<G::Action>) -> String {
        let Some(best) = &analysis.best else { return "bestmove (none)".into() };
        let mut after = self.root.line.onward();
        let turn_passes =
            after.play(&best.actions).is_ok() && after.to_move() != self.root.line.to_move();
        match analysis.line.get(1).filter(|_| turn_passes) {
            Some(reply) => format!("bestmove {best} ponder {reply}"),
            None => format!("bestmove {best}"),
        }
    }

    /// Whether the player to move is proved to win within this many moves of their own.
    pub fn mates_within(&self, analysis: &Analysis<G::Action>, moves: u32) -> bool {
        matches!(analysis.value, Evaluation::Payoff(payoff @ 1..) if self.is_decisive(payoff))
            && analysis.distance.is_some_and(|all| self.own_moves(all, &analysis.line) <= moves)
    }

    fn score(&self, value: Evaluation, distance: Option<u32>, line: &[String]) -> String {
        let guess = match value {
            Evaluation::Payoff(payoff) if self.is_decisive(payoff) => {
                return match distance.filter(|&all| all > 0 || payoff < 0) {
                    Some(all) => {
                        format!("mate {}", payoff.signum() * i64::from(self.own_moves(all, line)))
                    }
                    None => format!("cp {}", WON.copysign(payoff as f64)),
                };
            }
            _ if self.root.drawn => 0.0,
            Evaluation::Estimate(estimate) => 100.0 * f64::from(estimate) / self.pawn,
            Evaluation::WinRate(rate) => {
                let rate = rate.clamp(LEAST_RATE, 1.0 - LEAST_RATE);
                400.0 * (rate / (1.0 - rate)).log10()
            }
            payoff => 100.0 * payoff.number(self.root.line.game()),
        };
        format!("cp {}", guess.clamp(1.0 - WON, WON - 1.0).round() as i64)
    }

    /// Whether a payoff is a win or a loss, and not a share or a number in a game with one winner.
    fn is_decisive(&self, payoff: Payoff) -> bool {
        let game = self.root.line.game();
        payoff != 0 && game.payoff_number(0) == 0.0 && game.payoff_bounds().contains(&0)
    }

    /// How many of the next `all` moves are the mover's. Past the end of the line, turns alternate.
    fn own_moves(&self, all: u32, texts: &[String]) -> u32 {
        let (mut line, mover) = (self.root.line.onward(), self.root.line.to_move());
        let (mut own, mut left) = (0, all);
        for text in texts.iter().take(all as usize) {
            let is_own = line.to_move() == mover;
            if line.play_text(text).is_err() {
                break;
            }
            (own, left) = (own + u32::from(is_own), left - 1);
        }
        own + (left + u32::from(line.to_move() == mover)) / 2
    }
}

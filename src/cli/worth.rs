//! Values in words that tell a proof from a guess, and in JSON.

use plyground::{Analysis, Evaluation, Game};
use serde_json::{Value as Json, json};

use super::report::{counted, has_no_margins, number, shares_a_sum};

/// A value, and what is proved of it.
#[derive(Clone, Copy)]
pub struct Worth {
    pub value: Evaluation,
    pub proven: bool,
    pub distance: Option<u32>,
}

impl Worth {
    pub fn of<A>(&Analysis { value, proven, distance, .. }: &Analysis<A>) -> Worth {
        Worth { value, proven, distance }
    }

    pub fn text<G: Game>(self, game: &G) -> String {
        let payoff = match self.value {
            Evaluation::Payoff(payoff) => payoff,
            Evaluation::WinRate(rate) => return format!("win rate {:.1}%", 100.0 * rate),
            Evaluation::MeanPayoff(mean) => return format!("mean payoff {mean:+.2}"),
            other => return format!("estimate {:+}", other.number(game)),
        };
        let margin = match (payoff, self.proven) {
            (_, true) if shares_a_sum(game) => {
                return format!("proven payoff {}", game.payoff_text(payoff));
            }
            (_, false) if shares_a_sum(game) => {
                let bound = if payoff < 0 { "most" } else { "least" };
                return format!("payoff at {bound} {}", game.payoff_text(payoff));
            }
            (0, true) => return "proven draw".into(),
            (0, false) => return "payoff 0, not proven".into(),
            _ if has_no_margins(game) => String::new(),
            (_, true) => format!(" by {}", game.payoff_text(payoff.abs())),
            (_, false) => format!(" by at least {}", game.payoff_text(payoff.abs())),
        };
        let distance = self.distance.filter(|&moves| moves > 0);
        let distance = distance
            .map_or(String::new(), |moves| format!(" in {}", counted(moves.into(), "move")));
        format!("proven {}{margin}{distance}", if payoff > 0 { "win" } else { "loss" })
    }

    /// An object with the move under `key`, then the value, and then the keys of `more`.
    pub fn json<G: Game>(self, game: &G, key: &str, text: Option<&str>, more: Json) -> Json {
        let mut json = json!({
            key: text,
            "value": number(self.value.number(game)),
            "value_kind": self.value.kind(),
            "proven": self.proven,
            "distance": self.distance,
        });
        for (key, value) in more.as_object().into_iter().flatten() {
            json[key] = value.clone();
        }
        json
    }
}

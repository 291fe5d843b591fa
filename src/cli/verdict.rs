//! The result of a game as a record or a referee gives it, which the rules alone may not.

use plyground::{Ending, Game, Player, Verdict};
use serde_json::{Value as Json, json};

use super::report::number;

/// Its name in JSON, and what a sentence says of it.
fn words(ending: Ending) -> (&'static str, &'static str) {
    match ending {
        Ending::Normal => ("normal", ""),
        Ending::Resignation => ("resignation", " by resignation"),
        Ending::Time => ("time", " on time"),
        Ending::IllegalMove => ("illegal_move", " after an illegal move"),
        Ending::Crash => ("crash", " after a crash"),
        Ending::Stall => ("stall", " after a stall"),
        Ending::Flood => ("flood", " after a flood of output"),
        _ => ("forfeit", " by forfeit"),
    }
}

pub fn verdict_text<G: Game>(game: &G, verdict: Verdict) -> String {
    let Some(winner) = verdict.winner else { return "a draw".into() };
    let margin = verdict.margin.map_or(String::new(), |margin| format!(" by {margin}"));
    format!("{} wins{margin}{}", game.info().players[winner.index()], words(verdict.ending).1)
}

pub fn verdict_json(verdict: Option<Verdict>) -> Json {
    verdict.map_or(Json::Null, |Verdict { winner, margin, ending, .. }| {
        let (winner, margin) = (winner.map(Player::index), margin.map(number));
        json!({ "winner": winner, "margin": margin, "ending": words(ending).0 })
    })
}

//! What a stored match must have in common with the command that resumes it.

use plyground::{Game, Line, RecordedRules, general_position_text};
use sha2::{Digest, Sha256};

use super::args::MatchArgs;
use super::field::Field;

/// Names and values. Each name fits the sentence "its NAME is VALUE".
pub type Terms = Vec<(String, String)>;

/// The position and the moves that `--position`, `--moves` or `--record` give.
pub fn of_start<G: Game>(line: &Line<'_, G>) -> Option<String> {
    let (game, first) = (line.game(), &line.states()[0]);
    let position = (*first != game.start()).then(|| general_position_text(game, first));
    let moves = line.moves().iter().map(|played| played.text.clone());
    let words: Vec<_> = position.into_iter().chain(moves).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// A fingerprint that the ends of lines don't change.
pub fn of_text(text: &str) -> String {
    let mut hasher = Sha256::new();
    for line in text.trim_start_matches('\u{feff}').trim_end().lines() {
        hasher.update(line.trim_end());
        hasher.update("\n");
    }
    format!("{:x}", hasher.finalize())
}

/// `start` and `book` come from [`of_start`] and [`of_text`].
pub fn all(
    args: &MatchArgs,
    field: &Field,
    rules: &RecordedRules,
    start: Option<String>,
    book: Option<String>,
) -> Terms {
    let mut terms = Terms::new();
    let mut term =
        |name: &str, value: Option<String>| terms.extend(value.map(|it| (name.into(), it)));
    let short = |hash: String| hash[..16].to_owned();
    term("game", Some(rules.name.clone()));
    let hash = rules.text.as_deref().map(of_text).or_else(|| rules.hash.clone());
    term("fingerprint of the rules", hash.map(short));
    for (name, value) in &rules.options {
        term(&format!("option {name}"), Some(value.clone()));
    }
    term(
        "sweep",
        field
            .sweep
            .as_ref()
            .map(|it| format!("{}={}", it.setting, it.values.join(",")).to_lowercase()),
    );
    for (number, player) in (1..).zip(&field.spelt_out) {
        term(&format!("player {number}"), Some(player.clone()));
    }
    term("start", start);
    term("fingerprint of --openings", book.map(short));
    term("--opening-moves", args.opening_moves.map(|moves| moves.to_string()));
    term("--max-moves", Some(args.max_moves.to_string()));
    terms
}

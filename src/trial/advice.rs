//! The words of findings.

use plyground_draw::grouped;

use super::games::Circle;
use super::{Finding, FindingKind, TIME};
use crate::{Fault, Place, RuleInfo, Tally, limits};

/// A part of a fault's message, and what to write in the rules. The first that fits is taken.
const REMEDIES: &[(&str, &str)] = &[
    (
        "share the text",
        "give each move a text that shows all its choices and differs from other rules', such as \
         `written \"{from}x{to}\"` before the `{`; and list no choice twice",
    ),
    ("empty text", "give the move a text, such as `written \"pass\"` before the `{`"),
    ("by zero", "test the divisor first, as in `if n != 0 { ... }`"),
    ("overflow", "keep the number within bounds, as in `n = min(n, 1000)`, or end the game sooner"),
    ("million", "give `finish` a smaller number, or write `win` or `lose`"),
    ("`first`", "test the set first, as in `if any(cells) { ... first(cells) ... }`"),
    (
        "`carry`",
        "choose the cell among pieces, as in `from in mine`, and don't remove the piece before \
         `carry` moves it",
    ),
    ("`kind_at`", "test the cell first, as in `if c in occupied { ... kind_at(c) ... }`"),
    (
        "`cell`",
        "columns and rows count from 1; near an edge, write `shift(c, north)`, which drops what \
         leaves the board",
    ),
    ("`home`", "give `home` a set, as in `home([c1])`, which drops what lands in a hole"),
    (
        "in one call",
        "make each turn of the loop bring it nearer to its end, or leave it with `break`",
    ),
    (
        "in one move",
        "make each step use something up, or write `continue with` inside an `if` that comes to fail",
    ),
    ("in one position", "give the move fewer choices, or split it into steps with `continue with`"),
];

/// Whether advice in the rule language suits this place. A classic script has other words.
fn in_rule_language(place: Option<&Place>) -> bool {
    place.is_some_and(|place| !place.file.to_ascii_lowercase().ends_with(".sgs"))
}

fn warning(kind: FindingKind, message: String, place: Option<Place>, help: &str) -> Finding {
    Finding { kind, message, place, moves: None, help: help.into() }
}

pub(super) fn fault(fault: &Fault) -> Finding {
    let remedy = REMEDIES.iter().find(|(part, _)| fault.message.contains(part));
    let help = match remedy {
        Some((_, help)) if in_rule_language(fault.place.as_ref()) => help,
        Some(("share the text" | "empty text", _)) if fault.place.is_none() => {
            "make `action_text` tell the actions of a state apart"
        }
        _ => "",
    };
    Finding {
        kind: FindingKind::Fault,
        message: fault.message.clone(),
        place: fault.place.clone(),
        moves: Some(fault.trail.split_whitespace().map(String::from).collect()),
        help: help.into(),
    }
}

pub(super) fn unused(rule: &RuleInfo, certain: bool) -> Finding {
    let name = &rule.name;
    let message = match certain {
        true => format!("the rule `{name}` never fires: it is legal in no position of the game"),
        false => {
            format!("the rule `{name}` never fired: it was legal in no position that was tried")
        }
    };
    let help = match rule.place.as_ref().filter(|place| in_rule_language(Some(place))) {
        Some(place) if place.source_line.trim_start().starts_with("step") => format!(
            "a step needs a move that reaches `continue with {name}(...)`, and then a choice that \
             meets its `if`"
        ),
        Some(_) => "see that each `in` has something to choose, that the `if` can hold, and that \
                    no `illegal` or `otherwise` always rules it out"
            .into(),
        None => "see that its conditions can hold, or remove it".into(),
    };
    warning(FindingKind::UnusedRule, message, rule.place.clone(), &help)
}

pub(super) fn unfinished(tally: &Tally, circle: Option<&Circle>) -> Finding {
    let [count, games, limit] =
        [tally.unfinished, tally.games(), limits::MOVES_PER_GAME as u64].map(grouped);
    let noun = if tally.games() == 1 { "game" } else { "games" };
    let mut message =
        format!("{count} of {games} random {noun} stayed unfinished at the limit of {limit} moves");
    let place = circle.and_then(|circle| circle.place.clone());
    let moves = circle.and_then(|circle| circle.moves.clone());
    if moves.is_some() {
        message += "; a position can come back";
    }
    let help = match (in_rule_language(place.as_ref()), moves.is_some()) {
        (true, true) => "see that `win` can be reached, and add `when repeated 3 { draw }`",
        (true, false) => {
            "see that `win` can be reached, or limit the game with `clock turns = 0`, \
             `after move { turns += 1 }` and `when turns >= 200 { draw }`"
        }
        (false, _) => "give the game an ending that it must reach, such as a draw after 200 moves",
    };
    Finding { moves, ..warning(FindingKind::Unfinished, message, place, help) }
}

pub(super) fn no_moves(first_rule: Option<&RuleInfo>) -> Finding {
    let place = first_rule.and_then(|rule| rule.place.clone());
    let help = match in_rule_language(place.as_ref()) {
        true => {
            "a move needs something to choose: put pieces on the board first, as in \
             `setup each player { put(stone, rank(1)) }`, and see that no `when` holds at the start"
        }
        false => "see that the first player has a move, and that no ending holds at the start",
    };
    warning(FindingKind::NoMoves, "the game is over before its first move".into(), place, help)
}

pub(super) fn slow() -> Finding {
    let message =
        format!("the rules are so slow that no random game ended in {} s", TIME.as_secs());
    warning(FindingKind::Slow, message, None, "try a smaller board, and see that games can end")
}

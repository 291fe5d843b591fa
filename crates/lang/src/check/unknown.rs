//! What to say about a name that stands for nothing.

use super::name::Meaning;
use super::{Checker, Global};
use crate::builtins::BUILTINS;
use crate::suggest::{NO_PRINTING, listed, nearest};
use crate::syntax::Word;

/// Names that people expect, and what to write instead.
const EXPECTED: &[(&[&str], &str)] = &[
    (
        &["stuck"],
        "`stuck` stands alone in `when stuck { }`; put any further condition in an `if` inside",
    ),
    (&["repeated"], "write `when repeated 3 { }`; put any further condition in an `if` inside"),
    (&["full", "board_full"], "write `none(empty)`"),
    (&["board", "cells", "squares"], "write `all` for the cells of the board"),
    (&["free", "vacant"], "write `empty`"),
    (&["enemy", "enemies", "yours", "others"], "write `theirs` for the other player's pieces"),
    (&["you", "them", "other"], "write `opponent(me)` for the other player"),
    (&["player", "turn", "current_player"], "write `me` for the player to move"),
    (
        &["up", "down", "left", "right"],
        "the directions are `north`, `south`, `east`, `west`, `forward` and `backward`",
    ),
    (&["northeast", "northwest", "southeast", "southwest"], "add two directions: `north + east`"),
    (
        &["len", "size", "length"],
        "write `count(S)` for the number of cells in a set, or declare it",
    ),
    (&["neighbours", "neighbors", "adjacent"], "write `around(S)`"),
    (&["place", "add", "set"], "write `put(kind, cells)` to place pieces"),
    (&["move"], "write `carry(from, to)` to move a piece"),
    (&["capture", "take", "delete", "clear"], "write `remove(cells)` to take pieces off"),
    (&["tie"], "write `draw`"),
    (&["random", "rand", "dice", "roll"], "games have no chance: the players choose everything"),
    (&["print", "log", "say", "alert"], NO_PRINTING),
    (&["range"], "write `1..4` for the numbers from 1 to 4"),
    (&["directions", "dirs"], "write `orthogonal`, `diagonal` or `compass`"),
    (&["winner", "wins", "won"], "write `win` or `lose`, which speak of the player to move"),
    (&["pass", "nothing", "skip"], "to do nothing, leave the block empty: `{ }`"),
    (&["end", "endif", "done"], "a block ends with `}`"),
    (&["O"], "this is the letter O; write the digit `0`"),
    (
        &["to", "from"],
        "a move must name it first: `move place(to in empty)` or `move walk(from in mine, to in empty)`; outside a move, write a cell such as `a1`",
    ),
];

const NUMBERS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

impl Checker<'_> {
    pub(super) fn unknown<T>(&mut self, name: &Word) -> Option<T> {
        self.unknown_or(
            name,
            "declare it with `piece`, `var`, `def` or `option`, or above this line with `let`",
        )
    }

    /// Reports an unknown name where a kind of piece belongs.
    pub(super) fn unknown_piece<T>(&mut self, name: &Word) -> Option<T> {
        let kinds = listed(self.info.kinds.iter().map(|kind| kind.name.as_str()), "or");
        let known = if kinds.is_empty() { kinds } else { format!("write {kinds}, or ") };
        self.unknown_or(name, &format!("{known}add the line `piece {}`", name.text))
    }

    /// Reports an unknown name, with `advice` if nothing more likely comes to mind.
    pub(super) fn unknown_or<T>(&mut self, name: &Word, advice: &str) -> Option<T> {
        let text = name.text.as_str();
        if self.file.doubtful.contains(text) || self.report.is_full() {
            return None;
        }
        let (before, after) = self.source.text().split_at(name.span.end as usize);
        let before = &before[..name.span.start as usize];
        let apart = |c| !unicode_ident::is_xid_continue(c);
        let known = |joined: &String| !matches!(self.meaning(joined), Meaning::Unknown);
        // `has-line` is one mistake, which is reported at its first word.
        let first = before.strip_suffix('-').and_then(|before| before.rsplit(apart).next());
        let unknown = |first: &&str| matches!(self.meaning(first), Meaning::Unknown);
        if first.filter(unknown).is_some_and(|first| known(&format!("{first}_{text}"))) {
            return None;
        }
        let second = after.strip_prefix('-').and_then(|after| after.split(apart).next());
        let help = match second.map(|second| format!("{text}_{second}")).filter(known) {
            Some(joined) => format!("write `{joined}`, with `_`"),
            None => self.likely_advice(text, after.starts_with('(')).unwrap_or(advice.into()),
        };
        self.error(name.span, format!("unknown name `{text}`"), help)
    }

    fn likely_advice(&self, text: &str, called: bool) -> Option<String> {
        let mut locals: Vec<_> =
            self.frame.scopes.iter().flatten().map(|(name, id)| (*id, *name)).collect();
        locals.sort_unstable();
        let known = (locals.iter().rev().map(|&(_, name)| name).take(400))
            .chain(self.global_names.iter().copied().take(400))
            .chain(BUILTINS.iter().map(|builtin| builtin.name))
            .chain(["true", "false", "stuck"]);
        let expected = EXPECTED.iter().find(|(names, _)| names.contains(&text));
        let owned = text.split_once('_').filter(|(owner, name)| {
            matches!(*owner, "my" | "their")
                && matches!(self.meaning(name), Meaning::Global(Global::Var(_) | Global::Piece(_)))
        });
        Some(if self.frame.named.contains(text) {
            format!(
                "`{text}` is known only up to the `}}` of its own block; move this inside it, or name `{text}` before it"
            )
        } else if let Some((owner, name)) = owned {
            format!("write `{owner}.{name}`, with a dot")
        } else if let Some(near) = nearest(text, known) {
            format!("did you mean `{near}`?")
        } else if self.is_on_board(text) {
            format!("cells are written in small letters: `{}`", text.to_lowercase())
        } else if self.rule_ids.contains_key(text) && !(called && expected.is_some()) {
            format!(
                "`{text}` is a rule: ask `can({text})`, or go on to it with `continue with {text}`"
            )
        } else if let Some(number) = NUMBERS.iter().position(|&word| word == text) {
            format!("write numbers in digits: `{number}`")
        } else {
            expected?.1.into()
        })
    }
}

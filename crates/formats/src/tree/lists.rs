//! Trees typed as nested lists: `[[3, 5], [2, 9]]`, or `max(min(3, 5), min(2, 9))`.

use plyground_core::{Info, Player, limits};

use super::build::{Branch, Builder, too_wide};
use super::number::{Exact, too_long};
use super::scan::{Read, Scanner};
use super::{Span, TreeGame};

const BRACKETS: [(char, char); 3] = [('[', ']'), ('(', ')'), ('{', '}')];
const PLAYERS: [&str; 2] = ["Max", "Min"];

/// A list that hasn't been closed.
struct Open {
    node: u32,
    at: usize,
    closer: char,
}

/// Whether a list comes next.
pub(super) fn begins(scanner: &mut Scanner<'_>) -> bool {
    player(scanner);
    opener(scanner).is_some()
}

fn player(scanner: &mut Scanner<'_>) -> Option<Player> {
    let word = scanner.word();
    let index = PLAYERS.iter().position(|name| name.eq_ignore_ascii_case(word))?;
    scanner.skip(word.len());
    Some(Player::BOTH[index])
}

/// Passes an opening bracket, and gives the one that will close it.
fn opener(scanner: &mut Scanner<'_>) -> Option<char> {
    BRACKETS.iter().find(|(opener, _)| scanner.take(*opener)).map(|&(_, closer)| closer)
}

pub(super) fn read(scanner: &mut Scanner<'_>) -> Read<TreeGame> {
    let (mut tree, mut open) = (Builder::default(), Vec::<Open>::new());
    loop {
        let branch = open.last().map(|list| Branch { parent: list.node, label: Span::default() });
        let (at, named) = (scanner.at(), player(scanner));
        if let Some(closer) = opener(scanner) {
            if scanner.take(closer) {
                return Err(scanner.error(at, "this list is empty; a node needs at least one move"));
            }
            let mover = named.unwrap_or(tree.next_mover(branch));
            open.push(Open { node: tree.decision(branch, Span::default(), mover), at, closer });
            continue;
        }
        if named.is_some() || open.is_empty() {
            return Err(scanner.expected("a list, such as `[3, 5]`"));
        }
        tree.leaf(branch, Span::default(), scanner.number("a number or a list")?);
        close_lists(scanner, &tree, &mut open)?;
        if open.is_empty() {
            break;
        }
    }
    if !scanner.rest().is_empty() {
        return Err(scanner.expected("nothing after the outermost list"));
    }
    let mut info = Info::default();
    (info.title, info.players) = ("Game tree".into(), PLAYERS.map(String::from));
    tree.finish(info, Exact::from_integer(0), scanner.decimals)
        .ok_or_else(|| scanner.error(0, too_long("a payoff")))
}

/// Passes the commas and the closing brackets after an item.
fn close_lists(scanner: &mut Scanner<'_>, tree: &Builder, open: &mut Vec<Open>) -> Read<()> {
    while let Some(&Open { node, at, closer }) = open.last() {
        if tree.child_count(node) > limits::ACTIONS_PER_POSITION {
            return Err(scanner.error(at, too_wide()));
        }
        scanner.take(',');
        if scanner.take(closer) {
            open.pop();
        } else if scanner.rest().is_empty() || scanner.rest().starts_with([']', ')', '}']) {
            let start = scanner.place_text(at);
            return Err(scanner.expected(&format!("`{closer}` to close the list at {start}")));
        } else {
            break;
        }
    }
    Ok(())
}

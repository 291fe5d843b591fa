//! Gambit's extensive game format. After a header, each node comes before its children:
//!
//! ```text
//! EFG 2 R "title" { "player" "player" } "comment"
//! p "name" PLAYER INFOSET "infoset name" { "move" "move" } OUTCOME
//! t "name" OUTCOME "outcome name" { PAYOFF, PAYOFF }
//! ```
//!
//! Outcome 0 pays nothing. Any other has its name and payoffs after it, at least the first time.

use std::collections::HashMap;

use plyground_core::{Info, Player, limits};

use super::build::{Branch, Builder, tidy, too_wide};
use super::number::{Exact, add, decimal_text, too_long};
use super::scan::{Read, Scanner};
use super::{Span, TreeGame};

/// The first and the second player's.
type Payoffs = [Exact; 2];

const NOTHING: Payoffs = [Exact::new_raw(0, 1); 2];

/// A node with children still to come.
struct Open {
    node: u32,
    at: usize,
    /// The labels of the moves to those children, last first.
    labels: Vec<Span>,
    /// Collected from the root to here.
    payoffs: Payoffs,
}

struct Reader<'s, 't> {
    scanner: &'s mut Scanner<'t>,
    tree: Builder,
    open: Vec<Open>,
    /// Where each information set was first seen.
    infosets: HashMap<(Player, u64), usize>,
    /// Each outcome's payoffs and where they were given, as an index into `described`.
    outcomes: HashMap<u64, usize>,
    described: Vec<(Payoffs, usize)>,
    /// What the players share at the first leaf, and where that is.
    sum: Option<(Exact, usize)>,
}

pub(super) fn read(scanner: &mut Scanner<'_>) -> Read<TreeGame> {
    let mut reader = Reader {
        scanner,
        tree: Builder::default(),
        open: Vec::new(),
        infosets: HashMap::new(),
        outcomes: HashMap::new(),
        described: Vec::new(),
        sum: None,
    };
    let info = reader.header()?;
    reader.node()?;
    while let Some(Open { at, labels, .. }) = reader.open.last() {
        if reader.scanner.rest().is_empty() {
            let lacking = labels.len();
            let message =
                format!("the file ends too soon: this node lacks {lacking} of its children");
            return Err(reader.scanner.error(*at, message));
        }
        reader.node()?;
    }
    let Reader { scanner, tree, sum, .. } = reader;
    if !scanner.rest().is_empty() {
        return Err(scanner.expected("the end of the file, as every move now has its node"));
    }
    let (sum, at) = sum.unwrap_or((NOTHING[0], 0));
    tree.finish(info, sum, scanner.decimals)
        .ok_or_else(|| scanner.error(at, too_long("a payoff less half of this sum")))
}

impl Reader<'_, '_> {
    fn header(&mut self) -> Read<Info> {
        if self.scanner.word().eq_ignore_ascii_case("NFG") {
            let message = "this is a game in strategic form (NFG), not a tree (EFG)";
            return Err(self.scanner.error(self.scanner.at(), message));
        }
        for allowed in [&["EFG"][..], &["2"], &["R", "D"]] {
            let word = self.scanner.word();
            if !allowed.iter().any(|known| known.eq_ignore_ascii_case(word)) {
                return Err(self.scanner.expected("the header `EFG 2 R`"));
            }
            self.scanner.skip(word.len());
        }
        let title = tidy(&self.required_label("the title")?);
        let (at, mut names) = (self.scanner.at(), Vec::new());
        let count = self.labels("player", |_, name| {
            if names.len() < 2 {
                names.push(tidy(name));
            }
        })?;
        if count != 2 {
            let message = format!("only games of two players can be played, but this has {count}");
            return Err(self.scanner.error(at, message));
        }
        let mut info = Info::default();
        let file = self.scanner.name.rsplit(['/', '\\']).next().unwrap_or_default();
        info.title = if title.is_empty() { file.into() } else { title };
        info.players = [0, 1].map(|index| match names[index].is_empty() || names[0] == names[1] {
            true => format!("Player {}", index + 1),
            false => names[index].clone(),
        });
        info.about = self.label()?.unwrap_or_default();
        Ok(info)
    }

    fn node(&mut self) -> Read<()> {
        let at = self.scanner.at();
        let is_leaf = match self.scanner.word() {
            "t" | "T" => true,
            "p" | "P" => false,
            "c" | "C" => {
                let message = "this is a chance node, but only games without chance can be played";
                return Err(self.scanner.error(at, message));
            }
            _ => return Err(self.scanner.expected("a node, which starts with `p` or `t`")),
        };
        self.scanner.skip(1);
        let name = self.required_label("the node's name")?;
        let (name, (branch, before)) = (self.tree.label(&name), self.next_branch().unzip());
        let decision = if is_leaf { None } else { Some(self.decision(at)?) };
        let (before, here) = (before.unwrap_or(NOTHING), self.outcome()?);
        let (Some(first), Some(second)) = (add(before[0], here[0]), add(before[1], here[1])) else {
            return Err(self.scanner.error(at, too_long("the sum of the payoffs up to here")));
        };
        match decision {
            Some((mover, labels)) => {
                let node = self.tree.decision(branch, name, mover);
                self.open.push(Open { node, at, labels, payoffs: [first, second] });
            }
            None => {
                self.check_sum(at, [first, second])?;
                self.tree.leaf(branch, name, first);
            }
        }
        Ok(())
    }

    /// The move that leads to the next node, and the payoffs collected before it.
    fn next_branch(&mut self) -> Option<(Branch, Payoffs)> {
        let open = self.open.last_mut()?;
        let next = (Branch { parent: open.node, label: open.labels.pop()? }, open.payoffs);
        if open.labels.is_empty() {
            self.open.pop();
        }
        Some(next)
    }

    /// Who moves at the node that starts at `at`, and the labels of its moves, last first.
    fn decision(&mut self, at: usize) -> Read<(Player, Vec<Span>)> {
        let player_at = self.scanner.at();
        let mover = match self.whole_number("the player's number")? {
            1 => Player::First,
            2 => Player::Second,
            other => {
                let message = format!("there is no player {other}; write 1 or 2");
                return Err(self.scanner.error(player_at, message));
            }
        };
        let infoset = self.whole_number("the number of the information set")?;
        if let Some(earlier) = self.infosets.insert((mover, infoset), at) {
            let (player, earlier) = (mover.index() + 1, self.scanner.place_text(earlier));
            let message = format!(
                "this node shares information set {infoset} of player {player} with the node at \
                 {earlier}, but only games of perfect information can be played; \
                 if the player can tell the nodes apart, give each its own number"
            );
            return Err(self.scanner.error(at, message));
        }
        self.label()?;
        let mut labels = Vec::new();
        match self.labels("move", |tree, label| labels.push(tree.label(label)))? {
            0 => Err(self.scanner.error(at, "this node has no moves; write a leaf with `t`")),
            count if count > limits::ACTIONS_PER_POSITION => {
                Err(self.scanner.error(at, too_wide()))
            }
            _ => {
                labels.reverse();
                Ok((mover, labels))
            }
        }
    }

    fn outcome(&mut self) -> Read<Payoffs> {
        let at = self.scanner.at();
        let number = self.whole_number("the outcome's number (0 for none)")?;
        self.label()?;
        let given = self.payoffs()?;
        let known = self.outcomes.get(&number).map(|&index| self.described[index]);
        let message = match (given, known) {
            _ if number == 0 && given.is_none_or(|given| given == NOTHING) => return Ok(NOTHING),
            _ if number == 0 => "outcome 0 pays nothing; give these payoffs another number".into(),
            (None, None) => format!("outcome {number} has no payoffs, here or earlier"),
            (Some(given), Some((payoffs, earlier))) if given != payoffs => format!(
                "outcome {number} has other payoffs at {}; give each outcome its own number",
                self.scanner.place_text(earlier)
            ),
            (_, Some((payoffs, _))) => return Ok(payoffs),
            (Some(given), None) => {
                self.outcomes.insert(number, self.described.len());
                self.described.push((given, at));
                return Ok(given);
            }
        };
        Err(self.scanner.error(at, message))
    }

    /// The payoffs in braces, if they come next.
    fn payoffs(&mut self) -> Read<Option<Payoffs>> {
        let (at, mut payoffs, mut count) = (self.scanner.at(), NOTHING, 0usize);
        if !self.scanner.take('{') {
            return Ok(None);
        }
        while !self.scanner.take('}') {
            payoffs[count.min(1)] = self.scanner.number("a payoff or `}`")?;
            count += 1;
            self.scanner.take(',');
        }
        if count != 2 {
            let hint = if count > 2 { "; write decimals with a point, as in 0.5" } else { "" };
            let message = format!("an outcome needs 2 payoffs, but this has {count}{hint}");
            return Err(self.scanner.error(at, message));
        }
        Ok(Some(payoffs))
    }

    fn check_sum(&mut self, at: usize, [first, second]: Payoffs) -> Read<()> {
        let too_long = || self.scanner.error(at, too_long("the sum of these payoffs"));
        let sum = add(first, second).ok_or_else(too_long)?;
        let (usual, earlier) = *self.sum.get_or_insert((sum, at));
        if sum == usual {
            return Ok(());
        }
        let [sum, usual] = [sum, usual].map(|number| {
            decimal_text(number).filter(|_| self.scanner.decimals).unwrap_or(number.to_string())
        });
        let message = format!(
            "the payoffs sum to {sum} at this leaf and to {usual} at {}, \
             but only zero-sum and constant-sum games can be played",
            self.scanner.place_text(earlier)
        );
        Err(self.scanner.error(at, message))
    }

    fn whole_number(&mut self, wanted: &str) -> Read<u64> {
        let word = self.scanner.word();
        let number = word.parse().map_err(|_| self.scanner.expected(wanted))?;
        self.scanner.skip(word.len());
        Ok(number)
    }

    /// Hands over each label of a list in braces, and counts them.
    fn labels(&mut self, of: &str, mut each: impl FnMut(&mut Builder, &str)) -> Read<usize> {
        if !self.scanner.take('{') {
            return Err(self.scanner.expected(&format!("`{{` and the list of {of}s")));
        }
        let mut count = 0;
        while !self.scanner.take('}') {
            let Some(label) = self.label()? else {
                return Err(self.scanner.expected(&format!("`}}` or a {of}'s name in quotes")));
            };
            each(&mut self.tree, &label);
            count += 1;
            self.scanner.take(',');
        }
        Ok(count)
    }

    fn required_label(&mut self, what: &str) -> Read<String> {
        self.label()?.ok_or_else(|| self.scanner.expected(&format!("{what} in quotes")))
    }

    /// The text in quotes, if one comes next. A backslash guards a quote or another backslash.
    fn label(&mut self) -> Read<Option<String>> {
        let Some(inside) = self.scanner.rest().strip_prefix('"') else { return Ok(None) };
        let (mut label, mut characters) = (String::new(), inside.char_indices().peekable());
        while let Some((offset, c)) = characters.next() {
            if c == '"' {
                self.scanner.skip(offset + 2);
                return Ok(Some(label));
            }
            let guarded = characters.next_if(|&(_, next)| c == '\\' && matches!(next, '"' | '\\'));
            label.push(guarded.map_or(c, |(_, next)| next));
        }
        Err(self.scanner.error(self.scanner.at(), "this label has no closing quote"))
    }
}

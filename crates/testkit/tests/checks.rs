//! The shared checks must notice a game that is wrong, and the front end must survive any file.

use plyground_core::{
    Buffers, Checked, Context, Game, Line, Payoff, Played, Player, Rng, Tally,
    listed_playout_by_steps,
};
use plyground_lang::{Source, check};
use plyground_testkit::{Oracle, agree, bundled, conformance};

fn oracle(text: &str) -> Oracle {
    Oracle::new(check(&Source::new("test.game", text), &[]).unwrap().rules).unwrap()
}

#[test]
fn agree_notices_each_kind_of_difference() {
    let rules = "players A, B\nvar n = 0
        move a(k in 1..2) priority 1 noisy false { n += k }
        when n > 5 { finish(7) }
        evaluate { return 4 }";
    agree(&oracle(rules), &oracle(rules), 1, 5).unwrap();
    let changes = [
        ("1..2", "1..3", "the legal actions"),
        ("n += k", "n -= k", "the view"),
        ("finish(7)", "finish(8)", "the final payoff"),
        ("finish(7)", "finish(1 / 0)", "division by zero"),
        ("return 4", "return 5", "the estimate"),
        ("priority 1", "priority 2", "the priority"),
        ("noisy false", "noisy true", "is noisy"),
        ("move a", "move b", "description"),
    ];
    for (old, new, cause) in changes {
        let failure = agree(&oracle(rules), &oracle(&rules.replace(old, new)), 1, 5).unwrap_err();
        assert!(failure.to_string().contains(cause), "{failure}");
    }
    let faulty = oracle(&rules.replace("finish(7)", "finish(1 / 0)"));
    agree(&faulty, &faulty, 1, 5).unwrap();
}

/// Counting to five, with one promise broken.
struct Flawed(&'static str);

impl Game for Flawed {
    type State = (u8, u8);
    type Action = u8;

    fn start(&self) -> (u8, u8) {
        (0, 0)
    }

    fn to_move(&self, _: &(u8, u8)) -> Player {
        Player::First
    }

    fn outcome(&self, state: &(u8, u8), _: &mut Context) -> Checked<Option<Payoff>> {
        Ok((state.0 >= 5).then_some(if self.0 == "payoff" { Payoff::MAX } else { 1 }))
    }

    fn actions(&self, _: &(u8, u8), out: &mut Vec<u8>, _: &mut Context) -> Checked<()> {
        if self.0 == "append" {
            out.clear();
        }
        out.extend([1, 2]);
        Ok(())
    }

    fn play(
        &self,
        from: &(u8, u8),
        action: u8,
        to: &mut (u8, u8),
        _: &mut Context,
    ) -> Checked<Played> {
        *to = (from.0 + action, if self.0 == "its target held" { to.0 } else { 0 });
        Ok(Played::Legal)
    }

    fn count_moves(&self, _: &(u8, u8), _: &mut Context) -> Option<u64> {
        Some(if self.0 == "`count_moves`" { 3 } else { 2 })
    }

    fn action_count(&self) -> Option<usize> {
        (self.0 == "`action_index`").then_some(2)
    }

    fn listed_playout(
        &self,
        from: &(u8, u8),
        list: &mut Vec<(Player, u8)>,
        rng: &mut Rng,
        buffers: &mut Buffers<Self>,
        cx: &mut Context,
    ) -> Checked<Option<Tally>> {
        let tally = listed_playout_by_steps(self, from, list, rng, buffers, cx)?;
        match self.0 {
            "but its list" => drop(list.pop()),
            "for Second" => list.iter_mut().for_each(|step| step.0 = Player::Second),
            _ => {}
        }
        Ok(Some(tally))
    }
}

#[test]
fn conformance_notices_each_broken_promise() {
    conformance(&Flawed("nothing"), 1, 3).unwrap();
    for flaw in [
        "payoff",
        "append",
        "its target held",
        "`count_moves`",
        "`action_index`",
        "but its list",
        "for Second",
    ] {
        let failure = conformance(&Flawed(flaw), 1, 3).unwrap_err();
        assert!(failure.to_string().contains(flaw), "{failure}");
    }
}

/// The words, spaces and other characters of a file.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (piece, tail) = rest.split_at(rest.ceil_char_boundary(word.max(1)));
        pieces.push(piece);
        rest = tail;
    }
    pieces
}

#[test]
fn a_damaged_game_gets_a_message_or_runs() {
    let games = bundled();
    let stock: Vec<_> = games
        .iter()
        .flat_map(|(_, text)| pieces(text))
        .chain(["“", "'", "\\", "é", "\t", "?", ";"])
        .collect();
    let (mut rng, mut ran, mut refused) = (Rng::new(7), 0, 0);
    for round in 0..3000 {
        let (_, text) = &games[round % games.len()];
        let rules: Vec<_> = text.lines().filter(|line| !line.starts_with("about")).collect();
        let rules = rules.join("\n");
        let mut damaged = pieces(&rules);
        for _ in 0..=rng.below(3) {
            let at = rng.below(damaged.len() as u64) as usize;
            let other = stock[rng.below(stock.len() as u64) as usize];
            match rng.below(16) {
                0 => damaged.truncate(at + 1),
                1..=4 => damaged[at] = "",
                5..=8 => damaged.insert(at, other),
                _ => damaged[at] = other,
            }
        }
        match check(&Source::new("test.game", &damaged.concat()), &[]) {
            Ok(checked) => {
                let Ok(game) = Oracle::new(checked.rules) else { continue };
                ran += usize::from(Line::new(&game).payoff().is_ok());
            }
            Err(problems) => {
                assert!(problems.to_string().contains("test.game:"), "{}", damaged.concat());
                refused += 1;
            }
        }
    }
    assert!(ran > 100 && refused > 100, "{ran} ran, {refused} refused");
}

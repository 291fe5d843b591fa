//! Random games by the translation and by the script itself, which must agree at each move.

use plyground_core::{Game, Line, MoveError, Player, Rng, Value};
use plyground_lang::classic::{self, Machine, Stop};
use plyground_lang::format::format;
use plyground_lang::{Source, check};

use crate::{EXAMPLES, game, translate, writer};

/// The host: each legal move with the position that `checkMove` leaves. None means the end.
fn moves<'s>(machine: &mut Machine<'s>, colour: i32) -> Result<Vec<([i32; 3], Machine<'s>)>, Stop> {
    let mut legal = Vec::new();
    if machine.call("endGame", [colour, 0, 0])? != 0 {
        return Ok(legal);
    }
    for y in 0..machine.height {
        for x in 0..machine.width {
            let mut next = machine.clone();
            if next.call("checkMove", [colour, x, y])? != 0 {
                legal.push(([colour, x, y], next));
            }
        }
    }
    Ok(legal)
}

/// Gives the number of moves compared. A game is dropped where the script overflows.
fn compare(text: &str, games: u64, longest: usize) -> Result<usize, String> {
    let script = classic::parse(&Source::new("test.sgs", text)).unwrap();
    let (game, mut compared) = (game(text), 0);
    for seed in 0..games {
        let (mut line, mut rng) = (Line::new(&game), Rng::new(seed));
        let mut machine = Machine::start(&script).unwrap();
        for colour in [1, 2].into_iter().cycle().take(longest) {
            let Ok(mut legal) = moves(&mut machine, colour) else { break };
            let view = game.view(line.state());
            let cells = view.pieces.iter().map(|(cell, piece)| {
                let colour = if piece.owner == Some(Player::First) { 1 } else { 2 };
                ((cell.row.into(), cell.column.into()), colour)
            });
            same(cells.collect(), machine.cells.clone())?;
            same(&view.variables[0].1, &Value::PerPlayer(machine.scores.map(Value::Int).into()))?;
            for (name, value) in &view.variables[1..] {
                if let Some(&global) = machine.globals.get(name.as_str()) {
                    same(value, &Value::Int(global))?;
                }
            }
            // Listing the moves may try them all, and so meet a fault in any of them.
            let overflows = |fault: &dyn ToString| {
                ["overflow", "payoff"].iter().any(|part| fault.to_string().contains(part))
            };
            let (payoff, listed) =
                match line.payoff().and_then(|payoff| Ok((payoff, line.legal_moves()?))) {
                    Err(fault) if overflows(&fault) => break,
                    found => found.map_err(|fault| fault.to_string())?,
                };
            let lead = i64::from(machine.scores[0]) - i64::from(machine.scores[1]);
            same(payoff, legal.is_empty().then_some(lead))?;
            let name =
                |&([_, x, y], _): &([i32; 3], _)| format!("{}{}", (b'a' + x as u8) as char, y + 1);
            let texts: Vec<_> = listed.iter().map(|found| found.text.clone()).collect();
            same(texts, legal.iter().map(name).collect())?;
            if legal.is_empty() {
                break;
            }
            let chosen = rng.below(legal.len() as u64) as usize;
            let param0;
            (param0, machine) = legal.swap_remove(chosen);
            match (machine.call("makeMove", param0), line.play(&listed[chosen].actions)) {
                (Err(_), _) => break,
                (_, Err(MoveError::Fault(fault)))
                    if overflows(&fault) && moves(&mut machine, 3 - colour).is_err() =>
                {
                    break;
                }
                (_, played) => played.map_err(|error| error.to_string())?,
            }
            compared += 1;
        }
    }
    Ok(compared)
}

fn same<T: PartialEq + std::fmt::Debug>(translated: T, direct: T) -> Result<(), String> {
    if translated == direct {
        Ok(())
    } else {
        Err(format!("{translated:?}, but the script has {direct:?}"))
    }
}

#[test]
fn the_examples_play_as_their_scripts() {
    for text in EXAMPLES {
        assert!(compare(text, 2, 50).unwrap() > 20);
    }
}

#[test]
fn random_scripts_play_as_they_stand() {
    let scripts = std::env::var("PLYGROUND_SCRIPTS").map_or(60, |count| count.parse().unwrap());
    let mut compared = 0;
    for seed in 0..scripts {
        let text = writer::script(seed);
        let rules = match translate(&text) {
            Err(problems) if problems.to_string().contains("overflow") => continue,
            found => found.unwrap_or_else(|problems| panic!("{seed}: {problems}\n{text}")).rules,
        };
        compared += compare(&text, 2, 5)
            .unwrap_or_else(|error| panic!("{seed}: {error}\n{text}\n{}", rules.text()));
        let laid_out = format(&rules).unwrap_or_else(|problems| panic!("{seed}: {problems}"));
        assert_eq!(laid_out.matches("# note").count(), text.matches("# note").count(), "{seed}");
        check(&Source::new("test.game", &laid_out), &[]).unwrap();
    }
    assert!(compared as u64 > 3 * scripts, "only {compared} moves were compared");
}

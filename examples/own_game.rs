//! A whole game with an opponent: `cargo run --release --example own_game`.

use std::{error::Error, io::BufRead};

use plyground::{Checked, Context, Engine, Game, Line, Payoff, Played, Player, Settings};

/// Chomp: eat a square of chocolate, with all that is above it and to its right.
/// Whoever is left with only the poisoned square, a1, loses.
struct Chomp;

/// The squares left in each row, and who bites next.
type Bar = ([u8; 4], Player);
/// A column and a row, counted from 0.
type Bite = (u8, u8);

impl Game for Chomp {
    type State = Bar;
    type Action = Bite;

    fn start(&self) -> Bar {
        ([7; 4], Player::First)
    }
    fn to_move(&self, &(_, mover): &Bar) -> Player {
        mover
    }
    fn outcome(&self, &(rows, mover): &Bar, _: &mut Context) -> Checked<Option<Payoff>> {
        Ok((rows == [1, 0, 0, 0]).then(|| -mover.sign())) // Payoffs are the first player's.
    }
    fn actions(&self, &(rows, _): &Bar, out: &mut Vec<Bite>, _: &mut Context) -> Checked<()> {
        out.extend((0..).zip(rows).flat_map(|(y, left)| (0..left).map(move |x| (x, y))).skip(1));
        Ok(())
    }
    fn play(&self, from: &Bar, (x, y): Bite, to: &mut Bar, _: &mut Context) -> Checked<Played> {
        *to = (from.0, from.1.opponent());
        to.0[y.into()..].iter_mut().for_each(|left| *left = x.min(*left));
        Ok(Played::Legal)
    }
    fn action_text(&self, _: &Bar, (x, y): Bite, _: &mut Context) -> Checked<String> {
        Ok(format!("{}{}", char::from(b'a' + x), y + 1))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", play(std::io::stdin().lock())?);
    Ok(())
}

fn play(input: impl BufRead) -> Result<&'static str, Box<dyn Error>> {
    let (mut line, mut engine) = (Line::new(&Chomp), Engine::new(&Chomp, Settings::default()));
    let mut typed = input.lines();
    while line.payoff()?.is_none() {
        if line.to_move() == Player::First {
            for (y, &left) in line.state().0.iter().enumerate().rev() {
                println!("{} {}", y + 1, "# ".repeat(left.into()));
            }
            println!("  a b c d e f g\nYour bite, such as c3? Don't be left with a1.");
            let Some(text) = typed.next() else { return Ok("Goodbye.") };
            line.play_text(text?.trim()).unwrap_or_else(|error| println!("No: {error}"));
        } else if let Some(best) = engine.best_move(&line)? {
            println!("I bite {best}.");
            line.play(&best.actions)?;
        }
    }
    Ok(if line.payoff()? > Some(0) { "You win." } else { "I win." })
}

#[test]
fn the_opponent_punishes_a_mistake() {
    // Against a single row, the answer is to leave only the poison.
    assert_eq!(play(&b"z9\na2\n"[..]).unwrap(), "I win.");
}

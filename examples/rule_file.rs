//! Loads a rule file, and lets the computer play both sides:
//! `cargo run --release --example rule_file -- games/reversi.game`.

use std::process::ExitCode;
use std::time::Duration;

use plyground::{Colour, Engine, Game, Line, Payoff, Picture, Settings};

fn main() -> ExitCode {
    let path = std::env::args().nth(1).unwrap_or_else(|| "games/tictactoe.game".into());
    // A mistake in the rules shows its line when it is displayed, which `main` wouldn't do.
    let played = self_play(&path).inspect_err(|error| eprintln!("{error}"));
    if played.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn self_play(path: &str) -> Result<Option<Payoff>, Box<dyn std::error::Error>> {
    let game = plyground::load(path)?;
    let mut settings = Settings::default();
    settings.limits.time = Some(Duration::from_millis(200));
    let (mut line, mut engine) = (Line::new(&game), Engine::new(&game, settings));
    let players = game.info().players;

    while !line.at_move_limit()
        && let Some(best) = engine.best_move(&line)?
    {
        println!("{} plays {best}", players[line.to_move().index()]);
        line.play(&best.actions)?;
    }
    println!("{}", Picture::new(&line).text(Colour::Off));
    match line.payoff()? {
        Some(payoff) => println!("The payoff for {} is {}.", players[0], game.payoff_text(payoff)),
        None => println!("The game is unfinished."),
    }
    Ok(line.payoff()?)
}

#[test]
fn tic_tac_toe_is_a_draw() {
    assert_eq!(self_play("games/tictactoe.game").unwrap(), Some(0));
}

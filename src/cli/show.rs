//! `show`.

use plyground::{Game, Line, Payoff, Picture, general_position_text};
use serde_json::json;

use super::args::ShowArgs;
use super::report::{Failure, Report, grouped, payoff_json, result_text, wrapped};
use super::start::Start;
use super::{Session, output};

pub fn run<G: Game>(game: &G, args: &ShowArgs, session: &Session) -> Result<Report, Failure> {
    let mut start = Start::new(game, &args.start, session.output)?;
    let (position, line) = (start.position_text(), &mut start.line);
    let payoff = line.payoff()?;
    let moves: Vec<_> = line.legal_moves()?.into_iter().map(|legal| legal.text).collect();
    let (picture, status) = (Picture::new(line), status_text(line, payoff));
    if let Some(path) = &args.output {
        output::expect_svg(path)?;
        output::save(path, picture.svg(&status))?;
    }

    let mut text = format!("{status}\n");
    if !moves.is_empty() {
        let lead = format!("Legal moves ({}):", grouped(moves.len() as u64));
        text += &(wrapped(&lead, moves.iter().map(String::as_str), 2) + "\n");
    }
    text += &format!("Position: {position}");
    let json = json!({
        "position": position,
        "general_position": general_position_text(game, line.state()),
        "players": game.info().players,
        "to_move": game.to_move(line.state()).index(),
        "moves": moves,
        "over": payoff.is_some(),
        "payoff": payoff_json(game, payoff),
    });
    Ok(Report { picture: picture.text(session.output.colour), ..Report::new(json, text) })
}

/// The last move, and who moves next or how the game ended.
fn status_text<G: Game>(line: &Line<'_, G>, payoff: Option<Payoff>) -> String {
    let game = line.game();
    let last =
        line.moves().last().map_or(String::new(), |last| format!("Last move: {}. ", last.text));
    let next = || format!("{} to move.", game.info().players[game.to_move(line.state()).index()]);
    last + &payoff.map_or_else(next, |payoff| result_text(game, payoff))
}

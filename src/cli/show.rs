//! `show`.

use plyground::{Game, Line, Payoff, Picture, RecordInfo, general_position_text};
use serde_json::{Map, json};

use super::args::ShowArgs;
use super::report::{Failure, Report, grouped, payoff_json, result_text, wrapped};
use super::save::Saver;
use super::start::Start;
use super::verdict::{verdict_json, verdict_text};
use super::{Session, output};

pub fn run<G: Game>(game: &G, args: &ShowArgs, session: &Session) -> Result<Report, Failure> {
    args.output.as_deref().map(output::expect_writable_svg).transpose()?;
    let mut start = Start::new(game, &args.start, session)?;
    if let Some(path) = &args.save {
        Saver::new(path, game, &start.info, session)?.write(&start.line)?;
    }
    let (position, line) = (start.position_text(), &mut start.line);
    let payoff = line.payoff()?;
    let moves: Vec<_> = line.legal_moves()?.into_iter().map(|legal| legal.text).collect();
    let (picture, status) = (Picture::new(line), status_text(line, payoff));
    if let Some(path) = &args.output {
        output::save(path, picture.svg(&status))?;
    }

    let heading = session.record.map_or(String::new(), |_| heading(game, &start.info));
    let mut text = format!("{heading}{status}\n");
    if !moves.is_empty() {
        let lead = format!("Legal moves ({}):", grouped(moves.len() as u64));
        text += &(wrapped(&lead, moves.iter().map(String::as_str), 2) + "\n");
    }
    text += &format!("Position: {position}");
    let mut json = json!({
        "position": position,
        "general_position": general_position_text(game, line.state()),
        "players": game.info().players,
        "to_move": game.to_move(line.state()).index(),
        "moves": moves,
        "over": payoff.is_some(),
        "payoff": payoff_json(game, payoff),
    });
    if session.record.is_some() {
        let played: Vec<_> = line.moves().iter().map(|played| played.text.as_str()).collect();
        let RecordInfo { players, verdict, tags, .. } = &start.info;
        let tags: Map<_, _> = tags.iter().map(|(name, it)| (name.clone(), json!(it))).collect();
        json["record"] = json!({ "moves": played, "players": players, "result": verdict_json(*verdict), "tags": tags });
    }
    Ok(Report { picture: picture.text(session.output.colour), ..Report::new(json, text) })
}

/// Who played, where, when, and with what result, as far as the record says.
fn heading<G: Game>(game: &G, info: &RecordInfo) -> String {
    let sides = game.info().players.into_iter().zip(info.players.iter().cloned());
    let is_shown =
        |(name, _): &&(String, String)| ["Event", "Site", "Date"].contains(&name.as_str());
    let tags = info.tags.iter().filter(is_shown).cloned();
    let result = info.verdict.map(|verdict| ("Result".into(), verdict_text(game, verdict)));
    let is_known = |(_, value): &(String, String)| value.contains(|c| !matches!(c, '?' | '.'));
    let facts = sides.chain(tags).chain(result).filter(is_known);
    facts.map(|(name, value)| format!("{name}: {}\n", value.replace('\n', " "))).collect()
}

/// The last move, and who moves next or how the game ended.
pub fn status_text<G: Game>(line: &Line<'_, G>, payoff: Option<Payoff>) -> String {
    let game = line.game();
    let last =
        line.moves().last().map_or(String::new(), |last| format!("Last move: {}. ", last.text));
    let next = || format!("{} to move.", game.info().players[game.to_move(line.state()).index()]);
    last + &payoff.map_or_else(next, |payoff| result_text(game, payoff))
}

//! `analyze`.

use plyground::{Analysis, Engine, Game, Score};
use serde_json::json;

use super::args::AnalyzeArgs;
use super::player::{self, Contestant};
use super::report::{
    Failure, Report, counted, has_no_margins, number, payoff_json, shares_a_sum, wrapped,
};
use super::start::Start;
use super::{Session, interrupt};

pub fn run<G: Game>(game: &G, args: &AnalyzeArgs, session: &Session) -> Result<Report, Failure> {
    let Session { global, output, .. } = session;
    let Contestant::Computer(settings) =
        player::read("--player", &args.player, global, &mut global.rng())?
    else {
        return Err(Failure::new("in --player: `human` can't analyze; try `auto`"));
    };
    let mut line = Start::new(game, &args.start, *output)?.line;
    line.check_texts()?;
    let mover = &game.info().players[game.to_move(line.state()).index()];
    let mut engine = Engine::new(game, settings);
    let analysis = engine.search(&line, &interrupt::STOP, |so_far| {
        output.progress(|| {
            let line = so_far.line[..so_far.line.len().min(6)].join(" ");
            let (seconds, depth, value) = (so_far.seconds, so_far.depth, value_text(game, so_far));
            format!("{seconds:7.3} s  depth {depth:<3} {value:16} {line}")
        });
        interrupt::so_far(report(game, mover, so_far));
    })?;
    // Freeing large tables takes time that the end of the program doesn't.
    std::mem::forget(engine);
    Ok(interrupt::marked(report(game, mover, &analysis)))
}

fn report<G: Game>(game: &G, mover: &str, analysis: &Analysis<G::Action>) -> Report {
    let Analysis { best, value, bounds, line, depth, nodes, playouts, seconds, .. } = analysis;
    let best = best.as_ref().map(|best| best.text.as_str());
    let json = json!({
        "best": best,
        "value": number(value.number(game)),
        "value_kind": value.kind(),
        "proven": analysis.proven,
        "bounds": ([bounds.start(), bounds.end()].map(|&bound| payoff_json(game, Some(bound)))),
        "distance": analysis.distance,
        "line": line,
        "method": analysis.method.name(),
        "depth": depth,
        "nodes": nodes,
        "playouts": playouts,
        "seconds": seconds,
    });
    let mut lines = vec![
        format!("Best move: {}", best.unwrap_or("none, the game is over")),
        format!("Value:     {}, for {mover}", value_text(game, analysis)),
    ];
    if best.is_some() {
        let mut work = counted(*nodes, "node");
        if *playouts > 0 {
            work = format!("{work}, {}", counted(*playouts, "playout"));
        }
        lines.push(wrapped("Line:     ", line.iter().map(String::as_str), 11));
        let method = analysis.method.name();
        lines.push(format!("Search:    {method}, depth {depth}, {work}, {seconds:.3} s"));
    }
    Report::new(json, lines.join("\n"))
}

/// The value for the player to move, in words that tell a proof from a guess.
pub fn value_text<G: Game>(game: &G, analysis: &Analysis<G::Action>) -> String {
    let payoff = match analysis.value {
        Score::Payoff(payoff) => payoff,
        Score::WinRate(rate) => return format!("win rate {:.1}%", 100.0 * rate),
        Score::MeanPayoff(mean) => return format!("mean payoff {mean:+.2}"),
        other => return format!("estimate {:+}", other.number(game)),
    };
    let margin = match (payoff, analysis.proven) {
        (_, true) if shares_a_sum(game) => {
            return format!("proven payoff {}", game.payoff_text(payoff));
        }
        (_, false) if shares_a_sum(game) => {
            let bound = if payoff < 0 { "most" } else { "least" };
            return format!("payoff at {bound} {}", game.payoff_text(payoff));
        }
        (0, true) => return "proven draw".into(),
        (0, false) => return "payoff 0, not proven".into(),
        _ if has_no_margins(game) => String::new(),
        (_, true) => format!(" by {}", game.payoff_text(payoff.abs())),
        (_, false) => format!(" by at least {}", game.payoff_text(payoff.abs())),
    };
    let distance = analysis.distance.filter(|&moves| moves > 0);
    let distance =
        distance.map_or(String::new(), |moves| format!(" in {}", counted(moves.into(), "move")));
    format!("proven {}{margin}{distance}", if payoff > 0 { "win" } else { "loss" })
}

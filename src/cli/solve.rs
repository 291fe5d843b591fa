//! `solve`.

use clap::Args;
use plyground::{Game, Payoff, Player, Settings, Solution, limits, solve};
use serde_json::json;

use super::args::StartArgs;
use super::report::{
    Failure, Report, counted, grouped, has_no_margins, payoff_json, shares_a_sum, wrapped,
};
use super::start::Start;
use super::{Session, player};

/// Moves of the line in the text; the JSON has all.
const LONGEST_LINE: usize = 300;

#[derive(Args)]
pub struct SolveArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// How many threads to use [default: one on each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Stop after this long, such as 30s, and give the bounds found
    #[arg(long)]
    time: Option<String>,
    /// Stop after this many positions, such as 20m
    #[arg(long, value_name = "N")]
    nodes: Option<String>,
    /// The size of the table, such as 2GiB [default: 256MiB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<String>,
    /// `payoff` for the exact value, or `outcome` to learn only who wins [default: payoff]
    #[arg(long)]
    objective: Option<String>,
}

impl SolveArgs {
    fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = Settings::default();
        settings.threads = self.threads.map(usize::from);
        let SolveArgs { time, nodes, memory, objective, .. } = self;
        for (name, value) in
            [("time", time), ("nodes", nodes), ("memory", memory), ("objective", objective)]
        {
            let Some(value) = value else { continue };
            player::set(&mut settings, name, &value.to_lowercase()).map_err(|wanted| {
                Failure::new(format!("--{name} takes {wanted}, not `{value}`"))
            })?;
        }
        Ok(settings)
    }
}

pub fn run<G: Game>(
    start: Start<'_, G>,
    args: &SolveArgs,
    session: &Session,
) -> Result<Report, Failure> {
    let (settings, caller) = (args.settings()?, session.caller);
    let (game, mut line) = (start.line.game(), start.line);
    line.check_texts()?;
    let mover = game.to_move(line.state());
    let (mut shown, mut due) = (None, 0.5);
    let solution = solve(&line, &settings, caller.stop(), |so_far| {
        let Solution { bounds, nodes, seconds, .. } = so_far;
        // A quick solve shows nothing. A long one shows new bounds soon, and its counts seldom.
        let is_news = |(old, at): &(_, f64)| old != bounds && *seconds >= at + 0.2;
        if *seconds >= due || shown.as_ref().is_some_and(is_news) {
            let (value, best) =
                (value_text(game, so_far), so_far.line.first().map_or("", String::as_str));
            caller
                .row(|| format!("{seconds:8.1} s {:>15} nodes  {value}; {best}", grouped(*nodes)));
            shown = Some((bounds.clone(), *seconds));
            due = seconds + (seconds / 4.0).clamp(1.0, 30.0);
        }
        caller.so_far(|| report(game, mover, so_far));
    })?;
    Ok(caller.marked(report(game, mover, &solution)))
}

fn report<G: Game>(game: &G, mover: Player, solution: &Solution<G::Action>) -> Report {
    let Solution { value, bounds, best, line, distance, endless, nodes, seconds, .. } = solution;
    let best = best.as_ref().map(|best| best.text.as_str());
    let json = json!({
        "value": payoff_json(game, *value),
        "best": best,
        "proven": value.is_some(),
        "bounds": ([bounds.start(), bounds.end()].map(|&bound| payoff_json(game, Some(bound)))),
        "distance": distance,
        "line": line,
        "endless": endless,
        "nodes": nodes,
        "seconds": seconds,
    });
    let (name, range) = (&game.info().players[mover.index()], game.payoff_bounds());
    let worst = (range.start() * mover.sign()).min(range.end() * mover.sign());
    let mut lines = vec![format!("Value:     {}, for {name}", value_text(game, solution))];
    if *endless {
        let limit = grouped(limits::MOVES_PER_GAME as u64);
        lines.push(format!("           Best play doesn't end within the limit of {limit} moves."));
    }
    lines.push(match best {
        None => "Best move: none, the game is over".into(),
        Some(best) if value.is_some() || *bounds.start() > worst => format!("Best move: {best}"),
        Some(best) => format!("Best move: none proved; {best} is legal"),
    });
    if line.len() > 1 {
        let cut = (line.len() > LONGEST_LINE).then_some("...");
        let shown = line.iter().take(LONGEST_LINE).map(String::as_str).chain(cut);
        lines.push(wrapped("Line:     ", shown, 11));
    }
    lines.push(format!("Search:    {}, {seconds:.3} s", counted(*nodes, "node")));
    Report::new(json, lines.join("\n"))
}

/// What is proved for the player to move.
fn value_text<G: Game>(game: &G, solution: &Solution<G::Action>) -> String {
    let (least, most) = solution.bounds.clone().into_inner();
    let range = game.payoff_bounds();
    let text = |payoff: Payoff| game.payoff_text(payoff);
    let within = match solution.distance {
        Some(moves @ 1..) => format!(" within {}", counted(moves.into(), "move")),
        _ => String::new(),
    };
    let result = if least > 0 { "win" } else { "loss" };
    match solution.value {
        Some(value) if shares_a_sum(game) => text(value),
        Some(0) => "draw".into(),
        Some(_) if has_no_margins(game) => format!("{result}{within}"),
        Some(value) => format!("{result} by {}", text(value.abs())),
        None if has_no_margins(game) && least == 0 => "at least a draw".into(),
        None if has_no_margins(game) && most == 0 => "at most a draw".into(),
        None if has_no_margins(game) => "unknown".into(),
        None if least <= 0
            && most >= 0
            && most.abs_diff(least) == range.end().abs_diff(*range.start()) =>
        {
            "unknown".into()
        }
        None if shares_a_sum(game) || least <= 0 && most >= 0 => {
            format!("from {} to {}", text(least), text(most))
        }
        None => format!("{result} by at least {}", text(least.abs().min(most.abs()))),
    }
}

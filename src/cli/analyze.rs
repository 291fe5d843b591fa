//! `analyze`.

mod outside;
mod parts;

use std::ops::RangeInclusive;

use plyground::{Analysis, Engine, Game, Hints, Mistake, Payoff, RankedMove, Settings, Trap};
use plyground_protocol::client::{Guest, Question};
use plyground_search::restore_opinions;
use serde_json::{Value as Json, json};

use super::Session;
use super::args::AnalyzeArgs;
use super::guests::Guests;
use super::player::{self, Contestant};
use super::report::{Failure, Report, counted, number, payoff_json, wrapped};
use super::start::Start;
use super::worth::Worth;
pub use outside::claim_number;
pub use parts::Order;

/// Moves of a line in a row of progress or of the ranking.
const SHORT_LINE: usize = 6;
/// After this many rows of progress, the rest are at least this many seconds apart.
const FREE_ROWS: u32 = 30;
const ROW_GAP: f64 = 0.1;
/// Mistakes named in the text; the JSON has all.
const MISTAKES_SHOWN: usize = 8;

pub fn run<G: Game>(
    mut start: Start<'_, G>,
    args: &AnalyzeArgs,
    guests: &Guests<'_, G>,
    session: &Session,
) -> Result<Report, Failure> {
    let (game, global, caller) = (start.line.game(), session.global, session.caller);
    let mut player = player::read("--player", &args.player, global, &mut global.rng())?;
    match guests.role(0) {
        Some(role) if role.evaluates => role.fit(&mut player)?,
        Some(role) => {
            let name = &role.name;
            return Err(Failure::new(format!(
                "`{name}` only chooses a move; an analysis needs a method, with or without an evaluator"
            )));
        }
        None => {}
    }
    let (mut settings, other) = match player {
        Contestant::Computer(settings) => (settings, None),
        Contestant::Outside(other) => (Settings::default(), Some(other)),
        Contestant::Human => {
            return Err(Failure::new("in --player: `human` can't analyze; try `auto`"));
        }
    };
    settings.top = if args.all { usize::MAX } else { args.top.unwrap_or(0) as usize };
    let parts = parts::count(args, other.is_none().then_some(&settings), session)?;
    if args.review {
        return super::save::with_review(start, args.save.as_deref(), session, |start| {
            super::review::run(start, settings, other, args.quiet, session)
        });
    }
    start.line.check_texts()?;
    let only = args.only.as_deref().map_or(Ok(Vec::new()), |texts| start.only(texts))?;
    // A game that is over needs no engine.
    let goes_on = start.line.payoff()?.is_none();
    if let Some(other) = other.filter(|_| goes_on) {
        let mut question = Question::default();
        (question.rank, question.only) = (settings.top, only);
        return outside::run(&start.line, other, &question, args.quiet, session);
    }
    let mover = &game.info().players[game.to_move(start.line.state()).index()];
    let writer = Writer { game, mover, ranks: settings.top > 0, traps: settings.traps };

    if let Some(parts) = parts.filter(|_| goes_on) {
        let analysis = parts::search(&start.line, &only, (&args.player, &settings), parts, caller)?;
        let mut report = writer.report(&analysis);
        report.json["parts"] = parts.into();
        return Ok(caller.marked(report));
    }

    let hints = match (guests.invite)(0) {
        Some(Guest::Evaluator(opinion)) => Hints::asking(game, opinion),
        _ => Hints::new(game),
    };
    let (mut engine, mut rows) = (Engine::with_evaluator(game, settings, hints), Rows::default());
    let progress = |so_far: &Analysis<G::Action>| {
        if !rows.is_due(so_far.seconds) {
            return;
        }
        if !args.quiet {
            let value = || Worth::of(so_far).text(game);
            caller.row(|| row(so_far.seconds, so_far.depth, &value(), &so_far.line));
        }
        // A long ranking would take the search's time, and only slow rules need this report.
        caller.so_far(|| Writer { ranks: false, ..writer }.report(so_far));
    };
    let mut analysis =
        guests.attend(|| engine.analyze_among(&start.line, &only, caller.stop(), progress))?;
    if guests.role(0).is_some() {
        restore_opinions(&mut analysis);
    }
    if !caller.is_program() {
        // Freeing large tables takes time that the end of the process doesn't.
        std::mem::forget(engine);
    }
    Ok(caller.marked(writer.report(&analysis)))
}

/// Paces the rows of progress.
#[derive(Default)]
struct Rows {
    shown: u32,
    last: f64,
}

impl Rows {
    fn is_due(&mut self, seconds: f64) -> bool {
        let due = self.shown < FREE_ROWS || seconds >= self.last + ROW_GAP;
        if due {
            *self = Rows { shown: self.shown + 1, last: seconds };
        }
        due
    }
}

fn row(seconds: f64, depth: u32, value: &str, line: &[String]) -> String {
    format!("{seconds:7.3} s  depth {depth:<3} {value:16} {}", short(line))
}

fn short(line: &[String]) -> String {
    line[..line.len().min(SHORT_LINE)].join(" ")
}

struct Writer<'a, G> {
    game: &'a G,
    mover: &'a str,
    /// Whether these were asked for.
    ranks: bool,
    traps: bool,
}

impl<G: Game> Writer<'_, G> {
    fn report(&self, analysis: &Analysis<G::Action>) -> Report {
        let Analysis { best, line, depth, nodes, playouts, seconds, moves, trap, .. } = analysis;
        let (best, worth) = (best.as_ref().map(|best| best.text.as_str()), Worth::of(analysis));
        let method = analysis.method.name();
        let more = json!({
            "bounds": self.bounds(&analysis.bounds),
            "line": line,
            "method": method,
            "depth": depth,
            "nodes": nodes,
            "playouts": playouts,
            "seconds": seconds,
        });
        let mut json = worth.json(self.game, "best", best, more);
        if self.traps {
            json["trap"] = trap.as_ref().map(|trap| self.trap_json(best, trap)).into();
        }
        if self.ranks {
            json["moves"] = moves.iter().map(|ranked| self.ranked_json(ranked)).collect();
        }

        let mut lines = vec![
            format!("Best move: {}", best.unwrap_or("none, the game is over")),
            format!("Value:     {}, for {}", worth.text(self.game), self.mover),
        ];
        if let Some(best) = best {
            lines.push(wrapped("Line:     ", line.iter().map(String::as_str), 11));
            if self.traps {
                let text = trap.as_ref().map(|trap| self.trap_text(best, analysis, trap));
                lines.push(text.unwrap_or("Trap:      none found".into()));
            }
            let mut work = counted(*nodes, "node");
            if *playouts > 0 {
                work = format!("{work}, {}", counted(*playouts, "playout"));
            }
            lines.push(format!("Search:    {method}, depth {depth}, {work}, {seconds:.3} s"));
            if self.ranks {
                lines.push(format!("\n{}", self.ranking_text(moves)));
            }
        }
        Report::new(json, lines.join("\n"))
    }

    fn bounds(&self, bounds: &RangeInclusive<Payoff>) -> Json {
        json!([bounds.start(), bounds.end()].map(|&bound| payoff_json(self.game, Some(bound))))
    }

    fn ranked_json(&self, ranked: &RankedMove<G::Action>) -> Json {
        let RankedMove { play, bounds, line, playouts, .. } = ranked;
        let more = json!({ "bounds": self.bounds(bounds), "line": line, "playouts": playouts });
        ranked_worth(ranked).json(self.game, "move", Some(&play.text), more)
    }

    fn ranking_text(&self, moves: &[RankedMove<G::Action>]) -> String {
        let has_playouts = moves.iter().any(|ranked| ranked.playouts > 0);
        let cells = |(place, ranked): (u64, &RankedMove<_>)| {
            let value = ranked_worth(ranked).text(self.game);
            let games =
                if has_playouts { counted(ranked.playouts, "playout") } else { String::new() };
            [format!("{place}."), ranked.play.text.clone(), value, games]
        };
        let rows: Vec<_> = (1..).zip(moves).map(cells).collect();
        let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
        let [a, b, c, d] = [0, 1, 2, 3].map(width);
        let d = d + 2 * usize::from(has_playouts);
        let rows = rows.iter().zip(moves).map(|([place, text, value, games], ranked)| {
            let row = format!(
                "{place:>a$} {text:b$}  {value:c$}{games:>d$}  {}",
                short(&ranked.line[1..])
            );
            row.trim_end().to_owned()
        });
        rows.collect::<Vec<_>>().join("\n")
    }

    fn trap_json(&self, best: Option<&str>, trap: &Trap) -> Json {
        let mistake = |mistake: &Mistake| {
            let more = json!({ "line": mistake.line });
            mistake_worth(mistake).json(self.game, "move", Some(&mistake.reply), more)
        };
        json!({
            "move": best,
            "value": number(trap.value.number(self.game)),
            "value_kind": trap.value.kind(),
            "proven": trap.proven,
            "mean": number(trap.mean.number(self.game)),
            "likely_replies": trap.likely_replies,
            "mistakes": trap.mistakes.iter().map(mistake).collect::<Json>(),
        })
    }

    fn trap_text(&self, best: &str, analysis: &Analysis<G::Action>, trap: &Trap) -> String {
        let text = |value| Worth { value, proven: trap.proven, distance: None }.text(self.game);
        let mut replies: Vec<_> =
            trap.mistakes.iter().take(MISTAKES_SHOWN).map(|mistake| &mistake.reply[..]).collect();
        if trap.mistakes.len() > MISTAKES_SHOWN {
            replies.push("...");
        }
        let share = match (trap.mistakes.len(), trap.likely_replies) {
            (_, 1) => "the one reply that looks".to_owned(),
            (wrong, all) => format!("{wrong} of the {all} replies that look"),
        };
        let replies = replies.join(", ");
        let mut words = format!("{best} invites {replies}: {share} best two moves ahead.");
        if let Some(worst) = trap.mistakes.first() {
            let (reply, value) = (&worst.reply, mistake_worth(worst).text(self.game));
            words += &format!(" After {reply}: {value}, for {}.", self.mover);
        }
        if trap.likely_replies > 1 {
            words += &format!(" Over all {}: {}.", trap.likely_replies, text(trap.mean));
        }
        if trap.value != analysis.value {
            words += &format!(" Against the best reply, only: {}.", text(trap.value));
        }
        wrapped("Trap:     ", words.split_whitespace(), 11)
    }
}

fn ranked_worth<A>(&RankedMove { value, proven, distance, .. }: &RankedMove<A>) -> Worth {
    Worth { value, proven, distance }
}

fn mistake_worth(&Mistake { value, proven, distance, .. }: &Mistake) -> Worth {
    Worth { value, proven, distance }
}

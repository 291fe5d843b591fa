//! `analyze` with an outside engine, whose scores are its own claims.

use plyground::{Game, Line};
use plyground_protocol::client::{
    Choice, Claim, OutsideEngine, OutsideSettings, Question, Variation,
};
use serde_json::{Value as Json, json};

use crate::cli::Session;
use crate::cli::report::{Failure, Report, counted, wrapped};

/// As a number, a mate is this less its moves, which outranks every estimate.
const MATE: i64 = 1_000_000;

pub fn run<G: Game>(
    line: &Line<'_, G>,
    settings: OutsideSettings,
    question: &Question<G::Action>,
    quiet: bool,
    session: &Session,
) -> Result<Report, Failure> {
    let (method, caller) = (settings.protocol.name(), session.caller);
    let mut engine = OutsideEngine::new(settings, session.rules);
    engine.new_game(line, caller.stop())?;
    engine.note().inspect(|note| caller.note(note));
    let (name, mover) =
        (engine.name().to_owned(), &line.game().info().players[line.to_move().index()]);
    let writer = Writer { method, name: &name, mover, ranks: question.rank > 0 };
    let (mut rows, mut so_far) = (super::Rows::default(), None);
    let mut progress = |choice: &Choice<G::Action>| {
        let (seconds, best) = (choice.spent.as_secs_f64(), &choice.variations[0]);
        if rows.is_due(seconds) && !quiet {
            let depth = choice.depth.unwrap_or(0);
            caller.row(|| super::row(seconds, depth, &claim_text(best.claim), &best.line));
        }
        caller.so_far(|| so_far.insert(writer.report(choice)).clone());
    };
    match engine.choose(line, question, caller.stop(), Some(&mut progress)) {
        Ok(choice) => Ok(writer.report(&choice)),
        Err(_) if caller.stopped() => {
            so_far.map(Report::interrupted).ok_or_else(Failure::interrupted)
        }
        Err(no_move) => Err(no_move.into()),
    }
}

/// A claim as the `value` of a report, whose kind is `estimate`.
pub fn claim_number(claim: Claim) -> Option<f64> {
    match claim {
        Claim::Estimate(estimate) => Some(estimate.into()),
        Claim::Mate(moves @ 1..) => Some((MATE - i64::from(moves)) as f64),
        Claim::Mate(moves) => Some((-MATE - i64::from(moves)) as f64),
        _ => None,
    }
}

fn claim_text(claim: Option<Claim>) -> String {
    match claim {
        Some(Claim::Estimate(estimate)) => format!("estimate {estimate:+}"),
        Some(Claim::Mate(moves @ 1..)) => format!("mate in {moves}"),
        Some(Claim::Mate(moves)) => format!("mated in {}", moves.unsigned_abs()),
        _ => "not given".into(),
    }
}

struct Writer<'a> {
    method: &'a str,
    name: &'a str,
    mover: &'a str,
    ranks: bool,
}

impl Writer<'_> {
    fn report<A>(&self, choice: &Choice<A>) -> Report {
        let Choice { play, depth, nodes, variations, .. } = choice;
        let (best, seconds) = (&variations[0], choice.spent.as_secs_f64());
        let mut json = variation_json("best", best);
        json["method"] = self.method.into();
        json["engine"] = self.name.into();
        json["depth"] = (*depth).into();
        json["nodes"] = (*nodes).into();
        json["seconds"] = seconds.into();

        let mut lines = vec![format!("Best move: {play}")];
        if best.claim.is_some() {
            lines.push(format!("Value:     {}, for {}", claim_text(best.claim), self.mover));
            lines.push(wrapped("Line:     ", best.line.iter().map(String::as_str), 11));
        }
        let depth = depth.map_or(String::new(), |depth| format!(", depth {depth}"));
        let nodes = nodes.map_or(String::new(), |nodes| format!(", {}", counted(nodes, "node")));
        lines.push(format!("Search:    {}{depth}{nodes}, {seconds:.3} s", self.name));
        if self.ranks {
            json["moves"] = variations.iter().map(|it| variation_json("move", it)).collect();
            lines.push(String::new());
            lines.extend((1..).zip(variations).map(|(place, Variation { line, claim, .. })| {
                let (value, rest) = (claim_text(*claim), super::short(&line[1..]));
                format!("{place:2}. {:5}  {value:14}  {rest}", line[0]).trim_end().to_owned()
            }));
        }
        Report::new(json, lines.join("\n"))
    }
}

fn variation_json(key: &str, Variation { line, claim, .. }: &Variation) -> Json {
    let value = claim.and_then(claim_number);
    json!({
        key: line[0],
        "value": value.map(crate::cli::report::number),
        "value_kind": value.map(|_| "estimate"),
        "proven": false,
        "mate": if let Some(Claim::Mate(moves)) = claim { Some(moves) } else { None },
        "line": line,
    })
}

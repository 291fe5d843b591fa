//! `check`: the mistakes that the compiler finds, and then what a trial of the game finds.

use clap::Args;
use plyground::{Finding, check, check_rules};
use plyground::{Game, Place, Problems, RuleFile, Severity};
use serde_json::{Value as Json, json};

use super::args::GameArg;
use super::report::{Failure, Report, counted, placed, problems_json};
use super::{Session, interrupt};

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub game: GameArg,
    /// Fail on a warning too, such as a rule that never fires
    #[arg(long)]
    pub strict: bool,
}

pub fn run<G: Game>(game: &G, args: &CheckArgs, session: &Session) -> Report {
    let (seed, stop) = (session.global.seed.unwrap_or(0), &interrupt::STOP);
    let has_rules = game.info().rules.iter().any(|rule| rule.place.is_some());
    let trial = match has_rules.then(|| RuleFile::find(&args.game.game)) {
        Some(Ok(rules)) => check_rules(game, &rules, seed, stop),
        _ => check(game, seed, stop),
    };
    if !trial.faults.is_empty() {
        let mut failure = Failure::rendered(findings_text("error", &trial.faults));
        failure.problems = trial.faults.iter().map(finding_json).collect();
        return failed(failure, &session.warnings);
    }
    if interrupt::stopped() {
        return Failure::interrupted().into();
    }
    let mut warnings = problems_json(&session.warnings, Severity::Warning);
    warnings.extend(trial.warnings.iter().map(finding_json));
    let (title, games) = (game.info().title, trial.tally.games());
    let mut text =
        format!("{title}: no problems in the rules or in {}", counted(games, "random game"));
    if !warnings.is_empty() {
        text += &format!("; {}", counted(warnings.len() as u64, "warning"));
    }
    let message = warnings_text(&session.warnings) + &findings_text("warning", &trial.warnings);
    if args.strict && !warnings.is_empty() {
        let count = counted(warnings.len() as u64, "warning");
        let mut failure = Failure::new(format!("{title} has {count}, and `--strict` allows none"));
        failure.problems = warnings;
        let mut report = failed(failure, &Problems::default());
        report.message = format!("{}\n\n{}", message.trim_end(), report.message);
        return report;
    }
    let json = json!({ "ok": true, "problems": [], "warnings": warnings, "playouts": games });
    Report { message, ..Report::new(json, text + ".") }
}

/// The report of a check that found problems.
pub fn failed(mut failure: Failure, warnings: &Problems) -> Report {
    if failure.problems.is_empty() {
        failure.problems.push(placed(None, failure.cause()));
    }
    let listed = [problems_json(warnings, Severity::Warning), failure.warnings.clone()].concat();
    let mut report = Report::from(failure);
    report.json["ok"] = false.into();
    report.json["warnings"] = listed.into();
    report.message.insert_str(0, &warnings_text(warnings));
    report
}

fn warnings_text(warnings: &Problems) -> String {
    if warnings.is_empty() { String::new() } else { format!("{warnings}\n\n") }
}

pub fn finding_json(finding: &Finding) -> Json {
    let mut json = placed(finding.place.as_ref(), &finding.message);
    json["kind"] = finding.kind.name().into();
    json["help"] = finding.help.clone().into();
    if let Some(moves) = &finding.moves {
        json["moves"] = moves.clone().into();
    }
    json
}

fn findings_text(label: &str, findings: &[Finding]) -> String {
    let texts = findings.iter().map(|finding| format!("{label}: {}", finding_text(finding)));
    texts.collect::<Vec<_>>().join("\n\n")
}

/// Laid out as every command lays out a fault, and then the advice.
fn finding_text(Finding { message, place, moves, help, .. }: &Finding) -> String {
    let mut lines = vec![match place {
        Some(Place { file, line, column, source_line, .. }) => {
            format!("{file}:{line}:{column}: {message}\n  {line} | {}", source_line.trim())
        }
        None => message.clone(),
    }];
    lines.extend(moves.as_ref().map(|moves| match moves.is_empty() {
        true => "before any move".into(),
        false => format!("after the moves: {}", moves.join(" ")),
    }));
    lines.extend((!help.is_empty()).then(|| format!("help: {help}")));
    lines.join("\n  ")
}

//! `convert`: a classic script as a rule file.

use std::path::PathBuf;

use clap::Args;
use plyground::{Backend, RuleFile, Severity};
use serde_json::json;

use super::output::{expect_ending, has_ending, save};
use super::report::{Failure, Report, problems_json};

#[derive(Args)]
pub struct ConvertArgs {
    /// The classic script, a .sgs file
    file: PathBuf,
    /// The .game file to write; without it, the rules are printed
    #[arg(short, long, value_name = "FILE.game")]
    output: Option<PathBuf>,
}

pub fn run(args: &ConvertArgs) -> Result<Report, Failure> {
    if !has_ending(&args.file, &["sgs"]) {
        let file = args.file.display();
        return Err(Failure::new(format!(
            "{file} isn't a classic script, whose name ends in `.sgs`"
        )));
    }
    args.output.as_deref().map(|path| expect_ending(path, &["game"])).transpose()?;
    let script = RuleFile::read(&args.file)?;
    // Rules that don't compile are refused here, where messages still point at the script.
    let warnings = script.compile(Backend::Interpreter)?.warnings;
    let rules = script.formatted()?;
    let text = match &args.output {
        Some(path) => {
            save(path, &rules)?;
            format!("Wrote {}.", path.display())
        }
        None => rules.trim_end().into(),
    };
    let json = json!({
        "file": args.output.as_ref().map(|path| path.to_string_lossy()),
        "rules": rules,
        "warnings": problems_json(&warnings, Severity::Warning),
    });
    Ok(Report { message: warnings.to_string(), ..Report::new(json, text) })
}

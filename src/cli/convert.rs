//! `convert`: a classic script as a rule file.

use std::path::{Path, PathBuf};

use clap::Args;
use plyground::{Backend, RuleFile, Severity};
use serde_json::json;

use super::output::save;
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
    if !ends_in(&args.file, "sgs") {
        let file = args.file.display();
        return Err(Failure::new(format!(
            "{file} isn't a classic script, whose name ends in `.sgs`"
        )));
    }
    if let Some(path) = args.output.as_ref().filter(|path| !ends_in(path, "game")) {
        let path = path.display();
        return Err(Failure::new(format!("can't write {path}: the name must end in `.game`")));
    }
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

fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

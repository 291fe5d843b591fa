//! Classic scripts (`.sgs`), which run by translation to the rule language.
//!
//! A script is parsed and surveyed, its `init` is run by the [`Machine`] to learn the board and
//! the start position, and the other functions are written out as `def`s.

mod builtin;
mod lex;
mod machine;
mod origin;
mod parse;
mod survey;
mod syntax;
mod write;

pub use machine::{Machine, Stop};
pub(crate) use origin::Origin;
pub use syntax::Script;

use crate::problem::Report;
use crate::{Problems, Source, decode, with_stack};

/// A script in the rule language.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation {
    /// The rules. Their mistakes and faults are placed in the script.
    pub rules: Source,
    /// What runs, but perhaps not as meant. These stand in for the checker's warnings.
    pub warnings: Problems,
}

/// A script from the bytes of its file, in UTF-8, UTF-16 or Windows-1251.
pub fn read(name: &str, bytes: &[u8]) -> Result<Source, Problems> {
    decode::script(name, bytes)
}

/// Parses a script, for the [`Machine`]. Only [`translate`] finds all of its mistakes.
pub fn parse(script: &Source) -> Result<Script, Problems> {
    let mut report = Report::new(script);
    let parsed = with_stack(|| parse::script(script.text(), &mut report));
    if report.has_errors() { Err(report.finish()) } else { Ok(parsed) }
}

/// Translates a script into a game with this title.
pub fn translate(source: &Source, title: &str) -> Result<Translation, Problems> {
    let script = parse(source)?;
    let mut report = Report::new(source);
    let survey = survey::Survey::new(&script, &mut report);
    if report.has_errors() {
        return Err(report.finish());
    }
    let start = Machine::start(&script)
        .map_err(|stop| Problems::error(source, stop.span, stop.message, stop.help))?;
    let lines = with_stack(|| write::game(source, title, &survey, &start));
    Ok(Translation { rules: origin::join(source, &lines)?, warnings: report.finish() })
}

//! `fmt`: rule files in the standard layout.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use plyground::{LoadError, RuleFile, bundled_games};
use plyground_lang::{MAX_FILE_BYTES, Source, decode};
use serde_json::{Value as Json, json};
use similar::TextDiff;

use super::encoding::Encoding;
use super::report::{Failure, Report, counted};

const STDIN: &str = "standard input";

#[derive(Args)]
pub struct FmtArgs {
    /// Rule files to rewrite, or - to go from standard input to standard output
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write nothing: show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

pub fn run(args: &FmtArgs) -> Result<Report, Failure> {
    if args.files.len() > 1 && args.files.iter().any(|path| is_stdin(path)) {
        return Err(Failure::usage("`-` stands for standard input, and goes without other files"));
    }
    let (mut changed, mut failures, mut diffs) = (Vec::new(), Vec::new(), String::new());
    for path in &args.files {
        let done = Rewrite::of(path).and_then(|rewrite| {
            if rewrite.changes() && !args.check && !is_stdin(path) {
                rewrite.encoding.save(path, &rewrite.new)?;
            }
            Ok(rewrite)
        });
        match done {
            Ok(rewrite) if is_stdin(path) && !args.check => return Ok(rewrite.as_output()),
            Ok(rewrite) if rewrite.changes() => {
                diffs.extend(args.check.then(|| rewrite.diff()));
                changed.push(rewrite.name);
            }
            Ok(_) => {}
            Err(failure) => failures.push(failure),
        }
    }

    let tidy = args.files.len() - changed.len() - failures.len();
    let mut text = diffs;
    if args.check && !changed.is_empty() {
        let names = changed.join(", ");
        let message =
            format!("not in the standard layout: {names}; `fmt` without `--check` mends it");
        failures.push(Failure::new(message));
    } else {
        text.extend(changed.iter().map(|name| format!("Formatted {name}.\n")));
        if tidy > 0 {
            let verb = if tidy == 1 { "is" } else { "are" };
            text +=
                &format!("{} {verb} in the standard layout already.", counted(tidy as u64, "file"));
        }
    }
    let ok = failures.is_empty();
    let mut report =
        if ok { Report::new(json!({}), String::new()) } else { together(failures).into() };
    report.json["ok"] = ok.into();
    report.json["changed"] = changed.into();
    Ok(Report { text, ..report })
}

fn together(failures: Vec<Failure>) -> Failure {
    let causes: Vec<_> = failures.iter().map(Failure::cause).collect();
    let mut all = Failure::new(causes.join("\n\nerror: "));
    all.problems = failures.into_iter().flat_map(|failure| failure.problems).collect();
    all
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file as it is, and as it should be.
struct Rewrite {
    name: String,
    old: String,
    new: String,
    encoding: Encoding,
}

impl Rewrite {
    fn of(path: &Path) -> Result<Rewrite, Failure> {
        let name = if is_stdin(path) { STDIN.into() } else { path.display().to_string() };
        let bytes = read(path)?;
        let source = Source::from_bytes(&name, &bytes).map_err(LoadError::Problems)?;
        let formatted = RuleFile::from_text(&name, source.text()).formatted()?;
        let old = decode(&name, &bytes).map_err(LoadError::Problems)?;
        let encoding = Encoding::of(&bytes, &old);
        let old = old.trim_start_matches('\u{feff}').to_owned();
        Ok(Rewrite { name, old, new: encoding.with_line_ends(&formatted), encoding })
    }

    fn changes(&self) -> bool {
        self.old != self.new
    }

    fn diff(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|text| text.replace("\r\n", "\n"));
        if old == new {
            return format!("{} has line ends of two kinds.\n", self.name);
        }
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
        diff.unified_diff().header(&self.name, &self.name).to_string()
    }

    /// The new text, in UTF-8. An editor must get it exactly, and a terminal must not obey it.
    fn as_output(&self) -> Report {
        let changed: Json = self.changes().then_some(STDIN).into_iter().collect();
        let json = json!({ "ok": true, "changed": changed, "text": self.new });
        match io::stdout().is_terminal() {
            true => Report::new(json, self.new.replace("\r\n", "\n")),
            false => Report { picture: self.new.clone(), ..Report::new(json, String::new()) },
        }
    }
}

/// The bytes of a rule file, up to one past the limit: enough to refuse it.
fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    if let Some(refusal) = refusal(path) {
        return Err(Failure::new(format!("{} {refusal}", path.display())));
    }
    let failure = |error| Failure::new(format!("can't read {}: {error}", path.display()));
    let input: Box<dyn Read> = match is_stdin(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(failure)?),
    };
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failure)?;
    Ok(bytes)
}

/// Why this is nothing to lay out, and what to do instead.
fn refusal(path: &Path) -> Option<String> {
    let extension = path.extension().map(|end| end.to_string_lossy().to_lowercase());
    let shown = path.display();
    Some(match extension.as_deref() {
        _ if is_stdin(path) => return None,
        _ if path.is_dir() => {
            format!("is a folder; name the files in it: `{}`", path.join("*.game").display())
        }
        Some("sgs") => format!(
            "is a classic script, and `fmt` lays out rule files; `plyground convert {shown}` makes one"
        ),
        Some("so" | "dll" | "dylib") => {
            "is a plug-in, which has no text; name the rule file that it was built from".into()
        }
        Some("efg") => "is a tree, and `fmt` lays out only rule files".into(),
        _ if path.is_file() => return None,
        _ if path.exists() => "is no ordinary file; write `-` to read standard input".into(),
        None if path.with_extension("game").is_file() => {
            format!("is no file; did you mean `{shown}.game`?")
        }
        None if bundled_games().any(|name| path.as_os_str() == name) => {
            format!("is a bundled game; `plyground new NAME --from {shown}` makes a file of it")
        }
        _ => return None,
    })
}

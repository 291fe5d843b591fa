//! `build`: rules as a plug-in.

use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use plyground::{BuildError, BuildSettings, Cpu, RuleFile, Severity};
use serde_json::json;

use super::interrupt;
use super::output::{Output, has_ending, is_same_file, save};
use super::report::{Failure, Report, grouped, problems_json};

#[derive(Args)]
pub struct BuildArgs {
    /// A bundled name, a rule file or a classic script. Its options are fixed for good: go:size=13
    game: String,
    /// The plug-in to write
    #[arg(short, long, value_name = "FILE.so", allow_hyphen_values = true)]
    output: PathBuf,
    /// The processors that it must run on
    #[arg(long, value_enum, ignore_case = true, default_value_t = CpuName::Baseline)]
    cpu: CpuName,
    /// Short for `--cpu native`
    #[arg(long, conflicts_with = "cpu")]
    native: bool,
    /// The C compiler that calls the linker [default: $CC, or else cc]
    #[arg(long, value_name = "PROGRAM")]
    linker: Option<OsString>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CpuName {
    /// All of this machine's architecture
    Baseline,
    /// Those with the optional instructions of this one, which are faster
    Native,
}

pub fn run(args: &BuildArgs, output: Output) -> Result<Report, Failure> {
    let rules = RuleFile::find(&args.game)?;
    check_output(&args.output, &args.game)?;
    let native = args.native || args.cpu == CpuName::Native;
    let mut settings = BuildSettings::default();
    settings.cpu = if native { Cpu::Native } else { Cpu::Baseline };
    settings.linker = args.linker.clone();
    let built = rules.build(&settings);
    // Ctrl-C ends the linker too, which is no fault of the linker's.
    if interrupt::stopped() {
        return Err(Failure::interrupted());
    }
    let module = built.map_err(|error| match error {
        BuildError::Rules(error) => error.into(),
        other => Failure::new(other),
    })?;
    output.note(&module.warnings.to_string());
    save(&args.output, &module.bytes)?;

    let (file, features) = (args.output.to_string_lossy(), settings.cpu.feature_names());
    let (arch, bytes) = (std::env::consts::ARCH, module.bytes.len());
    let processors = match features.is_empty() {
        true => format!("any {arch} processor"),
        false => format!("{arch} processors with {}", features.join(", ")),
    };
    let (title, size) = (&module.info.title, grouped(bytes as u64));
    let text = format!("Wrote {file}: {title}, in {size} bytes, for {processors}.");
    let json = json!({
        "file": file,
        "title": title,
        "bytes": bytes,
        "cpu": if native { "native" } else { "baseline" },
        "features": features,
        "warnings": problems_json(&module.warnings, Severity::Warning),
    });
    Ok(Report::new(json, text))
}

/// Refuses to write over the rules, or under a name that wouldn't be opened as a plug-in.
fn check_output(output: &Path, game: &str) -> Result<(), Failure> {
    let refuse = |why: &str| Err(Failure::new(format!("can't write {}: {why}", output.display())));
    // The path of the rules ends where their options begin.
    let mut inputs = game.match_indices(':').map(|(at, _)| &game[..at]).chain([game]);
    if inputs.any(|input| is_same_file(Path::new(input), output)) {
        return refuse("it holds the rules that are being built; choose another name");
    }
    // A name may start with a dash, so a forgotten one takes the next option in its place.
    if output.extension().is_none() && output.to_string_lossy().starts_with("--") {
        return refuse("that looks like an option; write the name of a file after `-o`");
    }
    if has_ending(output, &["game", "sgs", "efg", "txt"]) {
        return refuse(&format!("that is a name for text; end a plug-in's in `.{DLL_EXTENSION}`"));
    }
    Ok(())
}

//! Calls the system's linker, through its C compiler as `rustc` does.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use super::ModuleError;

/// What `build.rs` made of `runtime/`. They are empty on a platform without modules.
const RUNTIME: [(&str, &[u8]); 3] = [
    ("play.o", include_bytes!(concat!(env!("OUT_DIR"), "/play.o"))),
    ("query.o", include_bytes!(concat!(env!("OUT_DIR"), "/query.o"))),
    ("view.o", include_bytes!(concat!(env!("OUT_DIR"), "/view.o"))),
];

const APPLE: bool = cfg!(target_vendor = "apple");
/// How a shared library begins.
const MAGIC: &[u8] = if APPLE { b"\xcf\xfa\xed\xfe" } else { b"\x7fELF" };
/// The most lines of the linker's own words in a message.
const MOST_LINES: usize = 20;

pub fn check_platform() -> Result<(), ModuleError> {
    if RUNTIME.iter().all(|(_, object)| !object.is_empty()) {
        return Ok(());
    }
    Err(ModuleError::Unsupported(format!(
        "modules can't be built on {} for {}, only on Linux, macOS and BSD for x86_64 and aarch64; \
         use the rule file itself",
        env::consts::OS,
        env::consts::ARCH
    )))
}

/// Links an object with the runtime, and gives the library. It leaves no file behind.
pub fn link(object: &[u8], linker: Option<&OsStr>) -> Result<Vec<u8>, ModuleError> {
    let linker = Linker::choose(linker);
    let no_room = |error: io::Error| {
        let folder = env::temp_dir();
        ModuleError::Linker(format!(
            "can't write the linker's input in {}: {error}; set TMPDIR to a folder that can be written",
            folder.display()
        ))
    };
    // Its path is absolute, so that no file in it looks like an option.
    let folder = tempfile::Builder::new().prefix("plyground-").tempdir().map_err(no_room)?;
    let (library, mut command) = (folder.path().join("module"), linker.command());
    command.arg("-shared").arg("-o").arg(&library);
    for (name, bytes) in [("rules.o", object)].into_iter().chain(RUNTIME) {
        fs::write(folder.path().join(name), bytes).map_err(no_room)?;
        command.arg(folder.path().join(name));
    }
    if APPLE {
        command.args(["-Wl,-exported_symbol,_plyground_plugin", "-Wl,-install_name,module"]);
    } else {
        let exports = folder.path().join("exports");
        fs::write(&exports, "{ global: plyground_plugin; local: *; };\n").map_err(no_room)?;
        command.args(["-Wl,-z,noexecstack,-z,relro,-z,now", "-Wl,--version-script", "-Xlinker"]);
        command.arg(exports);
    }
    let output = command.stdin(Stdio::null()).output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => linker.error("was not found", ""),
        _ => linker.error(&format!("can't be run: {error}"), ""),
    })?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if !output.status.success() {
        return Err(linker.error(&format!("failed ({})", output.status), &said));
    }
    let bytes = fs::read(library).ok().filter(|bytes| bytes.starts_with(MAGIC));
    bytes.ok_or_else(|| linker.error("wrote no shared library", &said))
}

struct Linker {
    /// A program, perhaps with arguments.
    line: OsString,
    /// Where the name came from, for messages.
    origin: &'static str,
}

impl Linker {
    fn choose(given: Option<&OsStr>) -> Linker {
        let blank = |line: &OsString| line.to_string_lossy().trim().is_empty();
        match (given, env::var_os("CC").filter(|line| !blank(line))) {
            (Some(line), _) => Linker { line: line.into(), origin: "" },
            (None, Some(line)) => Linker { line, origin: ", which CC names," },
            (None, None) => Linker { line: "cc".into(), origin: "" },
        }
    }

    /// The path of a file is taken whole, even with spaces in it. No shell is involved.
    fn command(&self) -> Command {
        let line = self.line.to_str().filter(|line| !Path::new(line).is_file());
        let mut words = line.unwrap_or("").split_whitespace();
        let mut command = Command::new(words.next().map_or(&*self.line, OsStr::new));
        command.args(words);
        command
    }

    fn error(&self, what: &str, said: &str) -> ModuleError {
        let mut message = format!("the linker `{}`{} {what}", self.line.display(), self.origin);
        for line in said.lines().take(MOST_LINES) {
            message += &format!("\n  | {line}");
        }
        let install = match APPLE {
            true => "run `xcode-select --install`",
            false => "install gcc or clang (on Debian or Ubuntu, `apt install gcc libc6-dev`)",
        };
        ModuleError::Linker(format!(
            "{message}\n  Linking goes through a C compiler: {install},\n  \
             or name one with `--linker` or the variable CC."
        ))
    }
}

//! From rules to a plug-in.

use std::fmt;

#[doc(inline)]
pub use plyground_compile::{BuildSettings, Cpu};
use plyground_compile::{ModuleError, build_module};

use crate::{Backend, Game, Info, LoadError, Problems, RuleFile};

/// Rules that were built into a plug-in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// A shared library. To replace one that may be in use, write a new file and rename it.
    pub bytes: Vec<u8>,
    /// What the game is.
    pub info: Info,
    /// What is allowed, but probably not meant.
    pub warnings: Problems,
}

/// Why there is no module.
#[derive(Debug)]
#[non_exhaustive]
pub enum BuildError {
    /// The rules can't be played.
    Rules(LoadError),
    /// The linker is missing, or failed. The message says what to install.
    Linker(String),
    /// There can be no module for this platform, or no machine code for these rules.
    Unsupported(String),
}

impl RuleFile {
    /// Compiles the rules, with their options fixed, to a plug-in. This runs the system's linker.
    ///
    /// ```no_run
    /// use plyground::{BuildSettings, Cpu, RuleFile};
    ///
    /// let mut settings = BuildSettings::default();
    /// settings.cpu = Cpu::Native;
    /// let module = RuleFile::find("go:size=13")?.build(&settings)?;
    /// std::fs::write("go13.so", module.bytes)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn build(&self, settings: &BuildSettings) -> Result<Module, BuildError> {
        let compiled = self.compile(Backend::Interpreter).map_err(BuildError::Rules)?;
        let bytes = build_module(&compiled.game, settings).map_err(|error| match error {
            ModuleError::Linker(message) => BuildError::Linker(message),
            other => BuildError::Unsupported(other.to_string()),
        })?;
        Ok(Module { bytes, info: compiled.game.info(), warnings: compiled.warnings })
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BuildError::Rules(error) => error.fmt(f),
            BuildError::Linker(message) | BuildError::Unsupported(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for BuildError {}

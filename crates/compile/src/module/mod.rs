//! Rules as a plug-in: generated code and tables in one object, linked with a fixed runtime.

mod image;
mod link;
mod processor;
mod tables;

use std::ffi::OsString;
use std::fmt;

use cranelift_codegen::isa;
use cranelift_module::{DataDescription, FuncId, Linkage, Module, default_libcall_names};
use cranelift_object::{ObjectBuilder, ObjectModule};

use crate::RuleGame;
use crate::flow::Host;
use crate::front::Entry;
use crate::program::{Compiled, compile};
use crate::run::codegen::{self, Defined};
use crate::run::emit::{Link, Target, signature};

pub use processor::Cpu;
use processor::Feature;

/// The entries of a game's own program that a module holds, in groups that are each optimised or
/// not. So long texts don't slow the rest, which gets the code that it has in memory.
const GROUPS: [&[Entry]; 2] = [
    &[
        Entry::Outcome,
        Entry::Stuck,
        Entry::Actions,
        Entry::Play,
        Entry::Estimate,
        Entry::Priority,
        Entry::Noisy,
        Entry::RepetitionKey,
        Entry::BoardKey,
        Entry::Count,
        Entry::PlayRandom,
        Entry::Playouts,
    ],
    &[Entry::Describe, Entry::Text],
];

/// How to build a module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildSettings {
    /// The processors that it is for.
    pub cpu: Cpu,
    /// The C compiler through which the linker is called, perhaps with arguments after spaces.
    /// By default it is the environment's `CC`, or else `cc`.
    pub linker: Option<OsString>,
}

/// Why sound rules didn't become a module. Each has its message.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ModuleError {
    /// There can be no module for this platform, or no machine code for these rules.
    Unsupported(String),
    /// The linker is missing, or failed.
    Linker(String),
}

impl fmt::Display for ModuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ModuleError::Unsupported(message) | ModuleError::Linker(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for ModuleError {}

/// The bytes of a shared library that plays this game, whatever its own back end is.
pub fn build_module(game: &RuleGame, settings: &BuildSettings) -> Result<Vec<u8>, ModuleError> {
    build_with(game, &settings.cpu.features(), settings)
}

fn build_with(
    game: &RuleGame,
    features: &[Feature],
    settings: &BuildSettings,
) -> Result<Vec<u8>, ModuleError> {
    link::check_platform()?;
    let object = object(game, features).map_err(|cause| {
        ModuleError::Unsupported(format!("can't make machine code for these rules: {cause}"))
    })?;
    link::link(&object, settings.linker.as_deref())
}

/// A program's entries in an object.
struct Code<'c> {
    compiled: &'c Compiled,
    entries: Vec<(Entry, Defined)>,
}

/// The object file with all that depends on the game.
fn object(game: &RuleGame, features: &[Feature]) -> Result<Vec<u8>, String> {
    let processor = processor::with(features)?;
    let isa = codegen::target_isa(&processor, false, true)?;
    let builder = ObjectBuilder::new(isa, "rules", default_libcall_names()).map_err(text)?;
    let mut object = Object { module: ObjectModule::new(builder), processor, features };
    let main = object.define(game.compiled(), &GROUPS)?;
    let logging = game.compiled().entries[Entry::Playouts as usize]
        .and_then(|_| compile(game.rules(), &[Entry::LoggedPlayouts], &[]).ok());
    let mut programs = vec![main];
    if let Some(logging) = &logging {
        programs.push(object.define(logging, &[&[Entry::LoggedPlayouts]])?);
    }
    let mut module = object.module;
    tables::write(game, &programs, features).define(&mut module, "plyground_rules")?;
    module.finish().emit().map_err(text)
}

struct Object<'f> {
    module: ObjectModule,
    processor: isa::Builder,
    features: &'f [Feature],
}

impl Object<'_> {
    fn define<'c>(
        &mut self,
        compiled: &'c Compiled,
        groups: &[&[Entry]],
    ) -> Result<Code<'c>, String> {
        let (program, target) = (&compiled.program, self.target(&compiled.program.tables)?);
        let mut entries = Vec::new();
        for group in groups {
            let present = |&entry: &Entry| Some((entry, compiled.entries[entry as usize]?));
            let (present, ids): (Vec<_>, Vec<_>) = group.iter().filter_map(present).unzip();
            let isa = codegen::target_isa(&self.processor, codegen::is_large(program, &ids), true)?;
            let defined = codegen::define(&mut self.module, &*isa, program, &ids, &target)?;
            entries.extend(present.into_iter().zip(defined));
        }
        Ok(Code { compiled, entries })
    }

    /// Adds a program's tables, and names the helpers in `runtime/play.c`.
    fn target(&mut self, words: &[u64]) -> Result<Target, String> {
        let (tables, mut data) = (
            self.module.declare_anonymous_data(false, false).map_err(text)?,
            DataDescription::new(),
        );
        // The last word keeps the data from being empty.
        data.define(words.iter().chain(&[0]).flat_map(|word| word.to_ne_bytes()).collect());
        data.set_align(64);
        self.module.define_data(tables, &data).map_err(text)?;
        let bmi2 = self.features.contains(&processor::BMI2);
        let nth_bit = self.helper(if bmi2 { "plyground_deposit" } else { "plyground_nth_bit" })?;
        let mut services = Host::ALL.map(|_| nth_bit);
        for service in Host::ALL {
            services[service as usize] = self.helper(match service {
                Host::Count => "plyground_count",
                Host::ReturnsTo => "plyground_returns_to",
                Host::Push => "plyground_push",
                Host::Rewind => "plyground_rewind",
            })?;
        }
        Ok(Target { tables: Link::Symbol(tables), nth_bit, services, rotates: bmi2 })
    }

    fn helper(&mut self, name: &str) -> Result<Link<FuncId>, String> {
        let signature = signature(&self.module, 2);
        self.module
            .declare_function(name, Linkage::Import, &signature)
            .map(Link::Symbol)
            .map_err(text)
    }
}

fn text(error: impl fmt::Display) -> String {
    error.to_string()
}

#[cfg(all(test, unix, target_arch = "x86_64"))]
mod tests {
    use plyground_lang::{Source, check};
    use plyground_plugin::Plugin;

    use super::*;
    use crate::Backend;

    #[test]
    fn a_module_refuses_a_processor_that_lacks_a_feature() {
        let source = Source::new("a.game", "game \"A\"\nplayers A, B\nmove end { win }");
        let game = RuleGame::compile(check(&source, &[]).unwrap().rules, Backend::Interpreter);
        // This bit is reserved, so no processor has it.
        let absent = Feature { name: "XYZ", flag: "has_sse3", leaf: 1, output: 2, bit: 16 };
        let features = [Cpu::Native.features(), vec![absent]].concat();
        let bytes = build_with(&game.unwrap(), &features, &BuildSettings::default()).unwrap();
        let file = tempfile::Builder::new().suffix(".so").tempfile().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let error = Plugin::load(&file, &[]).err().unwrap().to_string();
        assert!(error.contains("a processor with XYZ, which this one lacks"), "{error}");
    }
}

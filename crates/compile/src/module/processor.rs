//! The optional instructions that a module may use, and how it asks a processor for them.

use cranelift_codegen::isa;
use cranelift_codegen::settings::Configurable;

/// The processors that a module is for. They are always of this machine's architecture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cpu {
    /// All of them.
    #[default]
    Baseline,
    /// Those with the optional instructions of this one. On any other, it refuses to open.
    Native,
}

/// A feature, and where `cpuid` reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    pub name: &'static str,
    /// Cranelift's setting.
    pub flag: &'static str,
    pub leaf: u32,
    /// From 0 for eax to 3 for edx.
    pub output: usize,
    pub bit: u32,
}

pub const BMI2: Feature = Feature { name: "BMI2", flag: "has_bmi2", leaf: 7, output: 1, bit: 8 };

/// All that code on 64-bit words gains from. Cranelift uses `popcnt` only along with SSE4.2.
const X86: [Feature; 5] = [
    Feature { name: "SSE4.2", flag: "has_sse42", leaf: 1, output: 2, bit: 20 },
    Feature { name: "POPCNT", flag: "has_popcnt", leaf: 1, output: 2, bit: 23 },
    Feature { name: "LZCNT", flag: "has_lzcnt", leaf: 0x8000_0001, output: 2, bit: 5 },
    Feature { name: "BMI1", flag: "has_bmi1", leaf: 7, output: 1, bit: 3 },
    BMI2,
];

impl Cpu {
    /// The names of the optional features that such a module needs, as in `BMI2`.
    #[doc(hidden)]
    pub fn feature_names(self) -> Vec<&'static str> {
        self.features().iter().map(|feature| feature.name).collect()
    }

    pub(super) fn features(self) -> Vec<Feature> {
        let detected = cranelift_native::builder().ok().filter(|_| self == Cpu::Native);
        let isa = detected.and_then(|it| crate::run::codegen::target_isa(&it, false, true).ok());
        let flags = isa.map_or(Vec::new(), |isa| isa.isa_flags());
        let present = |feature: &Feature| {
            flags.iter().any(|flag| flag.name == feature.flag && flag.as_bool() == Some(true))
        };
        X86.into_iter().filter(present).collect()
    }
}

/// This machine's architecture, with these features and no others.
pub fn with(features: &[Feature]) -> Result<isa::Builder, String> {
    let mut processor = cranelift_native::builder_with_options(false)?;
    for feature in features {
        processor.enable(feature.flag).map_err(super::text)?;
    }
    Ok(processor)
}

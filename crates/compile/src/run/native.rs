//! Owns the machine code of a program, and calls it.
#![allow(unsafe_code, reason = "this is where generated code is called")]

use std::mem::{ManuallyDrop, offset_of};
use std::sync::Mutex;

use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::default_libcall_names;

use super::codegen::{self, Defined};
use super::emit::{Link, Target};
use super::{Failed, Services};
use crate::arith::nth_bit;
use crate::flow::{FunctionId, Host};
use crate::words::Program;

/// Which instructions machine code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Features {
    /// All that this processor has.
    Detected,
    /// Only those that every processor of its kind has.
    Baseline,
}

/// What generated code reads and writes through its first argument. A module's runtime begins its
/// frame in the same way.
#[repr(C)]
pub struct Frame<'a> {
    steps_left: i64,
    budget: i64,
    /// One more than the site of the fault, or 0.
    fault: u64,
    host: Services<'a>,
}

pub const STEPS_LEFT: i32 = offset_of!(Frame, steps_left) as i32;
pub const BUDGET: i32 = offset_of!(Frame, budget) as i32;
pub const FAULT: i32 = offset_of!(Frame, fault) as i32;

type Entry = unsafe extern "C" fn(*mut Frame, *const u64, *mut u64, u64) -> u64;

/// Stack that any thread is trusted to have left.
const SAFE_STACK: usize = 32 << 10;

pub struct Native {
    /// Locked never; the mutex only lets threads share the owner.
    module: ManuallyDrop<Mutex<JITModule>>,
    entries: Vec<Option<Machine>>,
    /// The code holds this address.
    tables: Box<[u64]>,
}

impl Native {
    /// Compiles these entries, and all that they call.
    pub fn compile(
        program: &Program,
        entries: &[FunctionId],
        features: Features,
    ) -> Result<Native, String> {
        let processor = cranelift_native::builder_with_options(features == Features::Detected)?;
        let isa = codegen::target_isa(&processor, codegen::is_large(program, entries), false)?;
        let module = JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names()));
        // From here on, dropping `native` frees the code, whatever goes wrong.
        let mut native = Native {
            module: ManuallyDrop::new(Mutex::new(module)),
            entries: vec![None; program.routines.len()],
            tables: program.tables.clone().into(),
        };
        let target = Target {
            tables: Link::Address(native.tables.as_ptr() as u64),
            nth_bit: Link::Address(bit_finder(features)),
            services: Host::ALL.map(|service| Link::Address(service_address(service))),
            rotates: has_bmi2(features),
        };
        let module = native.module.get_mut().map_err(|error| error.to_string())?;
        let defined = codegen::define(module, &*isa, program, entries, &target)?;
        module.finalize_definitions().map_err(|error| error.to_string())?;
        for (&id, Defined { function, stack }) in entries.iter().zip(defined) {
            let code = module.get_finalized_function(function);
            // SAFETY: an entry takes three words and returns one, and `emit` gives every function
            // the platform's C convention with the frame as its first argument.
            let code = unsafe { std::mem::transmute::<*const u8, Entry>(code) };
            native.entries[id] = Some(Machine { address: code, stack });
        }
        Ok(native)
    }

    /// The code of an entry, if it was compiled.
    pub fn entry(&self, id: FunctionId) -> Option<Machine> {
        self.entries[id]
    }
}

/// An entry in machine code.
#[derive(Clone, Copy)]
pub struct Machine {
    address: Entry,
    /// The most bytes of stack that a call can take.
    stack: usize,
}

impl Machine {
    /// # Safety
    /// The [`Native`] that gave it must be alive. The source must be a state of its game, and the
    /// target must have the room that this entry needs. The code checks no address.
    #[inline(always)]
    pub unsafe fn run(
        &self,
        source: *const u64,
        target: *mut u64,
        argument: u64,
        cx: Option<&mut plyground_core::Context>,
    ) -> Result<u64, Failed> {
        let host = Services::of(cx);
        let budget = host.budget.min(i64::MAX as u64) as i64;
        let mut frame = Frame { steps_left: budget, budget, fault: 0, host };
        // SAFETY: the caller vouches for the code and the buffers.
        let result = unsafe {
            match self.stack {
                0..=SAFE_STACK => (self.address)(&mut frame, source, target, argument),
                _ => self.run_with_stack(&mut frame, source, target, argument),
            }
        };
        if frame.fault == 0 { Ok(result) } else { Err(Failed(frame.fault as u32 - 1)) }
    }

    /// # Safety
    /// As for [`Machine::run`].
    #[inline(never)]
    unsafe fn run_with_stack(
        &self,
        frame: &mut Frame,
        source: *const u64,
        target: *mut u64,
        argument: u64,
    ) -> u64 {
        // SAFETY: the caller vouches for the code and the buffers.
        let go = || unsafe { (self.address)(frame, source, target, argument) };
        stacker::maybe_grow(self.stack + SAFE_STACK, self.stack + 2 * SAFE_STACK, go)
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: the module is taken once, here. No code is running or will, since whoever calls
        // `Machine::run` must keep `self` alive.
        unsafe {
            let module = ManuallyDrop::take(&mut self.module);
            module.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()).free_memory();
        }
    }
}

/// The address of the function that serves the history to generated code.
fn service_address(service: Host) -> u64 {
    macro_rules! address {
        ($service:expr) => {{
            extern "C" fn serve(frame: &mut Frame, key: u64) -> u64 {
                frame.host.serve($service, key)
            }
            serve as *const () as u64
        }};
    }
    match service {
        Host::Count => address!(Host::Count),
        Host::ReturnsTo => address!(Host::ReturnsTo),
        Host::Push => address!(Host::Push),
        Host::Rewind => address!(Host::Rewind),
    }
}

fn has_bmi2(features: Features) -> bool {
    #[cfg(target_arch = "x86_64")]
    let present = is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    let present = false;
    present && features == Features::Detected
}

/// The address of the fastest function here that finds the nth set bit. Cranelift has no `pdep`.
fn bit_finder(features: Features) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if has_bmi2(features) {
        #[target_feature(enable = "bmi2")]
        extern "C" fn deposit(word: u64, n: u64) -> u64 {
            std::arch::x86_64::_pdep_u64(1u64.wrapping_shl(n as u32), word)
        }
        return deposit as *const () as u64;
    }
    let _ = features;
    extern "C" fn portable(word: u64, n: u64) -> u64 {
        nth_bit(word, n)
    }
    portable as *const () as u64
}

//! Owns the machine code of a program, and calls it.
#![allow(unsafe_code, reason = "this is where generated code is called")]

use std::cmp::Reverse;
use std::mem::{ManuallyDrop, offset_of};
use std::sync::Mutex;
use std::thread;

use cranelift_codegen::Context;
use cranelift_codegen::isa::{self, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleReloc, default_libcall_names};
use plyground_core::limits;

use super::emit::{self, Target};
use super::{Failed, Services};
use crate::arith::nth_bit;
use crate::flow::{FunctionId, Host, Inst};
use crate::words::Program;

/// Which instructions machine code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Features {
    /// All that this processor has.
    Detected,
    /// Only those that every processor of its kind has.
    Baseline,
}

/// What generated code reads and writes through its first argument.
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

/// Past this many operations, the time to compile matters more than the speed of the result.
const LARGE_ROUTINE: usize = 30_000;
/// The instructions that take longer to compile than a thread takes to start.
const WORTH_A_THREAD: usize = 2000;
/// A cache line.
const FUNCTION_ALIGNMENT: u64 = 64;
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
        let wanted = reachable(program, entries);
        let large = wanted.iter().any(|&id| program.routines[id].size() > LARGE_ROUTINE);
        let isa = target_isa(features, large)?;
        let module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        // From here on, dropping `native` frees the code, whatever goes wrong.
        let mut native = Native {
            module: ManuallyDrop::new(Mutex::new(module)),
            entries: vec![None; program.routines.len()],
            tables: program.tables.clone().into(),
        };
        let target = Target {
            tables: native.tables.as_ptr() as u64,
            nth_bit: bit_finder(features),
            rotates: has_bmi2(features),
        };
        let module = native.module.get_mut().map_err(|error| error.to_string())?;
        let ids = emit::declare(module, program, &wanted)?;
        let mut contexts: Vec<_> = wanted
            .iter()
            .map(|&id| (id, emit::translate(module, program, id, &ids, &target)))
            .collect();
        compile_all(&mut contexts, module.isa())?;
        let mut stacks = vec![0; program.routines.len()];
        for (id, context) in &contexts {
            let code = context.compiled_code().ok_or("a function was not compiled")?;
            let link = |reloc| ModuleReloc::from_mach_reloc(reloc, &context.func, ids[id]);
            let relocs: Vec<_> = code.buffer.relocs().iter().map(link).collect();
            (module.define_function_bytes(
                ids[id],
                FUNCTION_ALIGNMENT,
                code.code_buffer(),
                &relocs,
            ))
            .map_err(|error| error.to_string())?;
            let frame = code.buffer.frame_layout().ok_or("the size of a stack frame is unknown")?;
            let bytes =
                frame.frame_to_fp_offset as usize + 8 * context.func.signature.params.len() + 64;
            stacks[*id] = bytes
                * if program.routines[*id].recursive { limits::STEPS_PER_MOVE + 1 } else { 1 };
        }
        module.finalize_definitions().map_err(|error| error.to_string())?;
        for &id in entries {
            let code = module.get_finalized_function(ids[&id]);
            // SAFETY: an entry takes three words and returns one, and `emit` gives every function
            // the platform's C convention with the frame as its first argument.
            let code = unsafe { std::mem::transmute::<*const u8, Entry>(code) };
            let stack = reachable(program, &[id]).into_iter().map(|callee| stacks[callee]).sum();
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
        // SAFETY: the module is taken once, here. No code is running, since every call borrows
        // `self`, and the entries go with it.
        unsafe {
            let module = ManuallyDrop::take(&mut self.module);
            module.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()).free_memory();
        }
    }
}

/// Runs Cranelift on several cores, since that is most of the time that compiling takes.
fn compile_all(contexts: &mut [(FunctionId, Context)], isa: &dyn TargetIsa) -> Result<(), String> {
    let size = |(_, context): &(_, Context)| context.func.dfg.num_insts();
    contexts.sort_by_key(|function| Reverse(size(function)));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let helpers = (cores - 1).min(contexts.iter().map(size).sum::<usize>() / WORTH_A_THREAD);
    let queue = Mutex::new(contexts.iter_mut());
    let work = || {
        while let Some((_, context)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            context
                .compile(isa, &mut Default::default())
                .map_err(|error| format!("{:?}", error.inner))?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        // A thread that can't start leaves its share to the others.
        let start = |_| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (0..helpers.min(7)).filter_map(start).collect();
        let own = work();
        let joined = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or(Err("Cranelift failed".into())));
        joined.fold(own, Result::and)
    })
}

fn reachable(program: &Program, entries: &[FunctionId]) -> Vec<FunctionId> {
    let (mut seen, mut open) = (vec![false; program.routines.len()], entries.to_vec());
    while let Some(id) = open.pop() {
        if !std::mem::replace(&mut seen[id], true) {
            for inst in program.routines[id].function.blocks.iter().flat_map(|block| &block.insts) {
                if let Inst::Call { function, .. } = inst {
                    open.push(*function);
                }
            }
        }
    }
    (0..seen.len()).filter(|&id| seen[id]).collect()
}

fn target_isa(features: Features, large: bool) -> Result<OwnedTargetIsa, String> {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", if large { "none" } else { "speed" }),
        ("regalloc_algorithm", if large { "single_pass" } else { "backtracking" }),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("enable_llvm_abi_extensions", "true"),
        ("unwind_info", "false"),
        ("is_pic", "false"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    let builder: isa::Builder =
        cranelift_native::builder_with_options(features == Features::Detected)?;
    builder.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
}

/// The address of the function that serves the history to generated code.
pub fn service_address(service: Host) -> u64 {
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

//! Runs Cranelift over a program, for this process or for an object file.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::thread;

use cranelift_codegen::Context;
use cranelift_codegen::isa::{self, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_module::{FuncId, Module, ModuleReloc};
use plyground_core::limits;

use super::emit::{self, Target};
use crate::flow::{FunctionId, Inst};
use crate::words::Program;

/// Past this many operations, the time to compile matters more than the speed of the result.
const LARGE_ROUTINE: usize = 30_000;
/// The instructions that take longer to compile than a thread takes to start.
const WORTH_A_THREAD: usize = 2000;
/// A cache line.
const FUNCTION_ALIGNMENT: u64 = 64;

/// An entry in a module.
pub struct Defined {
    pub function: FuncId,
    /// The most bytes of stack that a call can take.
    pub stack: usize,
}

/// Whether these entries are better compiled without the optimiser.
pub fn is_large(program: &Program, entries: &[FunctionId]) -> bool {
    reachable(program, entries).iter().any(|&id| program.routines[id].size() > LARGE_ROUTINE)
}

/// The settings for a processor. Code in a `shared` library works at any address.
pub fn target_isa(
    processor: &isa::Builder,
    large: bool,
    shared: bool,
) -> Result<OwnedTargetIsa, String> {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", if large { "none" } else { "speed" }),
        ("regalloc_algorithm", if large { "single_pass" } else { "backtracking" }),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("enable_llvm_abi_extensions", "true"),
        ("unwind_info", "false"),
        ("is_pic", if shared { "true" } else { "false" }),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    processor.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
}

/// Compiles these entries into a module, with all that they call. The results are in their order.
pub fn define(
    module: &mut impl Module,
    isa: &dyn TargetIsa,
    program: &Program,
    entries: &[FunctionId],
    target: &Target,
) -> Result<Vec<Defined>, String> {
    let wanted = reachable(program, entries);
    let ids = emit::declare(module, program, &wanted)?;
    let mut contexts: Vec<_> =
        wanted.iter().map(|&id| (id, emit::translate(module, program, id, &ids, target))).collect();
    compile_all(&mut contexts, isa)?;
    let mut stacks = vec![0; program.routines.len()];
    for (id, context) in &contexts {
        let code = context.compiled_code().ok_or("a function was not compiled")?;
        let link = |reloc| ModuleReloc::from_mach_reloc(reloc, &context.func, ids[id]);
        let relocs: Vec<_> = code.buffer.relocs().iter().map(link).collect();
        (module.define_function_bytes(ids[id], FUNCTION_ALIGNMENT, code.code_buffer(), &relocs))
            .map_err(|error| error.to_string())?;
        let frame = code.buffer.frame_layout().ok_or("the size of a stack frame is unknown")?;
        let bytes =
            frame.frame_to_fp_offset as usize + 8 * context.func.signature.params.len() + 64;
        stacks[*id] =
            bytes * if program.routines[*id].recursive { limits::STEPS_PER_MOVE + 1 } else { 1 };
    }
    let defined = |id: &FunctionId| Defined {
        function: ids[id],
        stack: reachable(program, &[*id]).into_iter().map(|callee| stacks[callee]).sum(),
    };
    Ok(entries.iter().map(defined).collect())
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

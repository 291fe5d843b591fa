//! Translates the word IR for Cranelift.
//!
//! Every function takes the frame first. One result is returned in a register, and more through a
//! pointer passed last. A fault is written to the frame, and every caller then returns at once.

use cranelift_codegen::Context;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64, I128};
use cranelift_codegen::ir::{
    self, AbiParam, BlockArg, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::{DataId, FuncId, Module};
use rustc_hash::FxHashMap;

use super::native::{BUDGET, FAULT, STEPS_LEFT};
use crate::arith::{Binary, Unary};
use crate::flow::{Address, Edge, Exit, FunctionId, Host, Inst, Site, Value};
use crate::words::{Op, Program, Routine};

const MEMORY: MemFlagsData = MemFlagsData::trusted();

/// Where something outside the code is.
#[derive(Clone, Copy)]
pub enum Link<Symbol> {
    /// In this process.
    Address(u64),
    /// Wherever the linker puts it.
    Symbol(Symbol),
}

/// What the code may count on.
pub struct Target {
    pub tables: Link<DataId>,
    pub nth_bit: Link<FuncId>,
    /// By [`Host`].
    pub services: [Link<FuncId>; Host::ALL.len()],
    /// Whether rotating is cheaper than shifting: with BMI2 it needs no copy of its operand.
    pub rotates: bool,
}

pub type Ids = FxHashMap<FunctionId, FuncId>;

/// That of a function from so many words to one.
pub fn signature(module: &impl Module, params: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params.resize(params, AbiParam::new(I64));
    signature.returns.push(AbiParam::new(I64));
    signature
}

fn signature_of(module: &impl Module, routine: &Routine) -> Signature {
    let params = routine.function.blocks[0].params.len();
    signature(module, 1 + params + usize::from(routine.results > 1))
}

pub fn declare(
    module: &mut impl Module,
    program: &Program,
    wanted: &[FunctionId],
) -> Result<Ids, String> {
    let declare = |&id: &FunctionId| {
        let signature = signature_of(module, &program.routines[id]);
        Ok((id, module.declare_anonymous_function(&signature).map_err(|e| e.to_string())?))
    };
    wanted.iter().map(declare).collect()
}

/// One function, ready for Cranelift to compile.
pub fn translate(
    module: &mut impl Module,
    program: &Program,
    id: FunctionId,
    ids: &Ids,
    target: &Target,
) -> Context {
    let (routine, mut context) = (&program.routines[id], module.make_context());
    context.func.signature = signature_of(module, routine);
    let mut scratch = FunctionBuilderContext::new();
    let mut code = FunctionBuilder::new(&mut context.func, &mut scratch);
    let entry = code.create_block();
    code.append_block_params_for_function_params(entry);
    code.switch_to_block(entry);
    let params = code.block_params(entry).to_vec();
    let mut emitter = Emitter {
        helper: code.import_signature(signature(module, 2)),
        blocks: routine.function.blocks.iter().map(|_| code.create_block()).collect(),
        slots: routine.function.slots.iter().map(|&words| stack_slot(&mut code, words)).collect(),
        values: vec![None; routine.ops.len()],
        faults: Vec::new(),
        tables: None,
        frame: params[0],
        out: params[params.len() - 1],
        code,
        module,
        ids,
        target,
        routine,
    };
    emitter.function(&params[1..]);
    let config = emitter.module.target_config();
    emitter.code.seal_all_blocks();
    emitter.code.finalize(config);
    context
}

fn stack_slot(code: &mut FunctionBuilder, words: usize) -> ir::StackSlot {
    let data = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * words as u32, 3);
    code.create_sized_stack_slot(data)
}

struct Emitter<'a, M> {
    code: FunctionBuilder<'a>,
    module: &'a mut M,
    ids: &'a Ids,
    target: &'a Target,
    routine: &'a Routine,
    /// The signature of the host's functions: two words to one.
    helper: ir::SigRef,
    tables: Option<ir::GlobalValue>,
    blocks: Vec<ir::Block>,
    slots: Vec<ir::StackSlot>,
    /// Tests stay one byte wide until they are needed as words.
    values: Vec<Option<ir::Value>>,
    /// The blocks that report a fault or, for `None`, pass on a callee's. Checks share none:
    /// Cranelift takes quadratic time over shared ones.
    faults: Vec<(Option<Site>, ir::Block)>,
    frame: ir::Value,
    out: ir::Value,
}

impl<M: Module> Emitter<'_, M> {
    fn function(&mut self, params: &[ir::Value]) {
        let blocks = &self.routine.function.blocks;
        for (param, &value) in blocks[0].params.iter().zip(params) {
            self.values[param.index()] = Some(value);
        }
        self.code.ins().jump(self.blocks[0], &[]);
        for (id, block) in blocks.iter().enumerate().skip(1) {
            for param in &block.params {
                self.values[param.index()] =
                    Some(self.code.append_block_param(self.blocks[id], I64));
            }
        }
        for (id, block) in blocks.iter().enumerate() {
            self.enter(self.blocks[id], block.cold && id > 0);
            block.insts.iter().for_each(|inst| self.inst(inst, block.cold));
            self.exit(&block.exit);
        }
        for (site, block) in std::mem::take(&mut self.faults) {
            self.enter(block, true);
            let code = self.code.ins().iconst(I64, site.map_or(0, |site| i64::from(site) + 1));
            if site.is_some() {
                self.code.ins().store(MEMORY, code, self.frame, FAULT);
            }
            self.code.ins().return_(&[code]);
        }
    }

    fn enter(&mut self, block: ir::Block, cold: bool) {
        self.code.switch_to_block(block);
        if cold {
            self.code.set_cold_block(block);
        }
    }

    /// A value that counts only as zero or not.
    fn test(&mut self, value: Value) -> ir::Value {
        match self.routine.ops[value.index()] {
            Op::Const(word) => self.code.ins().iconst(I64, word as i64),
            _ => self.values[value.index()].expect("a value is defined before it is used"),
        }
    }

    fn word(&mut self, value: Value) -> ir::Value {
        let value = self.test(value);
        match self.code.func.dfg.value_type(value) {
            I64 => value,
            _ => self.code.ins().uextend(I64, value),
        }
    }

    fn pointer(&mut self, base: ir::Value, index: Option<Value>) -> ir::Value {
        let Some(index) = index else { return base };
        let (index, three) = (self.word(index), self.code.ins().iconst(I64, 3));
        let bytes = self.code.ins().ishl(index, three);
        self.code.ins().iadd(base, bytes)
    }

    fn address(&mut self, address: &Address) -> (ir::Value, i32) {
        let base = self.word(address.base);
        (self.pointer(base, address.index), 8 * address.offset as i32)
    }

    fn fault_block(&mut self, site: Option<Site>) -> ir::Block {
        let block = self.code.create_block();
        self.faults.push((site, block));
        block
    }

    fn fault_if(&mut self, fails: ir::Value, site: Option<Site>, cold: bool) {
        let (fault, next) = (self.fault_block(site), self.code.create_block());
        self.code.ins().brif(fails, fault, &[], next, &[]);
        self.enter(next, cold);
    }

    fn call_helper(&mut self, helper: Link<FuncId>, args: [ir::Value; 2]) -> ir::Value {
        let call = match helper {
            Link::Address(address) => {
                let callee = self.code.ins().iconst(I64, address as i64);
                self.code.ins().call_indirect(self.helper, callee, &args)
            }
            Link::Symbol(function) => {
                let callee = self.module.declare_func_in_func(function, self.code.func);
                // The runtime is linked into the same library, so a direct call reaches it.
                self.code.func.dfg.ext_funcs[callee].colocated = true;
                self.code.ins().call(callee, &args)
            }
        };
        self.code.inst_results(call)[0]
    }

    fn tables(&mut self) -> ir::Value {
        match self.target.tables {
            Link::Address(address) => self.code.ins().iconst(I64, address as i64),
            Link::Symbol(data) => {
                let declare = || self.module.declare_data_in_func(data, self.code.func);
                let tables = *self.tables.get_or_insert_with(declare);
                self.code.ins().symbol_value(I64, tables)
            }
        }
    }

    fn inst(&mut self, inst: &Inst, cold: bool) {
        match inst {
            Inst::Compute(to) => {
                self.values[to.index()] = Some(self.op(self.routine.ops[to.index()]));
            }
            Inst::Load(to, address) => {
                let (pointer, offset) = self.address(address);
                self.values[to.index()] = Some(self.code.ins().load(I64, MEMORY, pointer, offset));
            }
            Inst::Store(address, value) => {
                let (value, (pointer, offset)) = (self.word(*value), self.address(address));
                self.code.ins().store(MEMORY, value, pointer, offset);
            }
            Inst::Check(fails, site) => {
                let fails = self.test(*fails);
                self.fault_if(fails, Some(*site), cold);
            }
            Inst::Charge(steps, site) => {
                let left = self.code.ins().load(I64, MEMORY, self.frame, STEPS_LEFT);
                let steps = self.code.ins().iconst(I64, i64::from(*steps));
                let fails = self.code.ins().icmp(IntCC::SignedLessThan, left, steps);
                let left = self.code.ins().isub(left, steps);
                self.code.ins().store(MEMORY, left, self.frame, STEPS_LEFT);
                self.fault_if(fails, Some(*site), cold);
            }
            Inst::Refill => {
                let budget = self.code.ins().load(I64, MEMORY, self.frame, BUDGET);
                self.code.ins().store(MEMORY, budget, self.frame, STEPS_LEFT);
            }
            Inst::Call { function, args, results } => self.call(*function, args, results, cold),
            Inst::Host { service, arg, result } => {
                let args = [self.frame, self.word(*arg)];
                self.values[result.index()] =
                    Some(self.call_helper(self.target.services[*service as usize], args));
            }
        }
    }

    fn call(&mut self, function: FunctionId, args: &[Value], results: &[Value], cold: bool) {
        let mut words = vec![self.frame];
        words.extend(args.iter().map(|&arg| self.word(arg)));
        let out = (results.len() > 1).then(|| {
            let slot = stack_slot(&mut self.code, results.len());
            self.code.ins().stack_addr(I64, slot, 0)
        });
        words.extend(out);
        let callee = self.module.declare_func_in_func(self.ids[&function], self.code.func);
        let call = self.code.ins().call(callee, &words);
        let returned = self.code.inst_results(call)[0];
        let fault = self.code.ins().load(I64, MEMORY, self.frame, FAULT);
        self.fault_if(fault, None, cold);
        for (at, result) in results.iter().enumerate() {
            let load = |out| self.code.ins().load(I64, MEMORY, out, 8 * at as i32);
            self.values[result.index()] = Some(out.map_or(returned, load));
        }
    }

    fn op(&mut self, op: Op) -> ir::Value {
        match op {
            Op::Const(_) | Op::Given => unreachable!("these are never computed"),
            Op::Unary(op, a) => {
                let a = self.word(a);
                match op {
                    Unary::Count => self.code.ins().popcnt(a),
                    Unary::TrailingZeros => self.code.ins().ctz(a),
                    Unary::LeadingZeros => self.code.ins().clz(a),
                    Unary::Narrow => {
                        let low = self.code.ins().ireduce(I32, a);
                        self.code.ins().sextend(I64, low)
                    }
                }
            }
            Op::Binary(Binary::And, a, b) if self.target.rotates => {
                // At most one, since each relies on the other to clear the bits that wrap round.
                let (a, b) = match self.routine.as_rotation(a, self.routine.possible[b.index()]) {
                    Some(_) => (self.masked(a, b), self.word(b)),
                    None => (self.word(a), self.masked(b, a)),
                };
                self.code.ins().band(a, b)
            }
            Op::Binary(op, a, b) => {
                let (a, b) = (self.word(a), self.word(b));
                self.binary(op, a, b)
            }
            Op::Select(test, a, b) => {
                let (test, a, b) = (self.test(test), self.word(a), self.word(b));
                self.code.ins().select(test, a, b)
            }
            Op::Table(index, offset) => {
                let tables = self.tables();
                let pointer = self.pointer(tables, Some(index));
                // Not `can_move`: the index may be in range only where the load stands.
                self.code.ins().load(I64, MEMORY.with_readonly(), pointer, 8 * offset as i32)
            }
            Op::Slot(slot) => self.code.ins().stack_addr(I64, self.slots[slot as usize], 0),
        }
    }

    /// A word of which only the bits that `mask` may have will count.
    fn masked(&mut self, value: Value, mask: Value) -> ir::Value {
        let Some((word, left)) =
            self.routine.as_rotation(value, self.routine.possible[mask.index()])
        else {
            return self.word(value);
        };
        let (word, left) = (self.word(word), self.code.ins().iconst(I64, i64::from(left)));
        self.code.ins().rotl(word, left)
    }

    fn binary(&mut self, op: Binary, a: ir::Value, b: ir::Value) -> ir::Value {
        let ins = self.code.ins();
        match op {
            Binary::Add => ins.iadd(a, b),
            Binary::Sub => ins.isub(a, b),
            Binary::Mul => ins.imul(a, b),
            Binary::MulHigh => ins.umulhi(a, b),
            Binary::Mix => {
                let (a, b) = (ins.uextend(I128, a), self.code.ins().uextend(I128, b));
                let product = self.code.ins().imul(a, b);
                let (low, high) = self.code.ins().isplit(product);
                self.code.ins().bxor(low, high)
            }
            Binary::Div => {
                // A zero divisor would trap, and a trap kills the process.
                let one = ins.iconst(I64, 1);
                let divisor = self.code.ins().select(b, b, one);
                self.code.ins().udiv(a, divisor)
            }
            Binary::And => ins.band(a, b),
            Binary::AndNot => ins.band_not(a, b),
            Binary::Or => ins.bor(a, b),
            Binary::Xor => ins.bxor(a, b),
            Binary::Shl => ins.ishl(a, b),
            Binary::Shr => ins.ushr(a, b),
            Binary::Sar => ins.sshr(a, b),
            Binary::Rotate => ins.rotl(a, b),
            Binary::Eq => ins.icmp(IntCC::Equal, a, b),
            Binary::Ne => ins.icmp(IntCC::NotEqual, a, b),
            Binary::Less => ins.icmp(IntCC::SignedLessThan, a, b),
            Binary::AtMost => ins.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Binary::Below => ins.icmp(IntCC::UnsignedLessThan, a, b),
            Binary::Min => ins.smin(a, b),
            Binary::Max => ins.smax(a, b),
            Binary::NthBit => self.call_helper(self.target.nth_bit, [a, b]),
        }
    }

    fn edge(&mut self, edge: &Edge) -> (ir::Block, Vec<BlockArg>) {
        (self.blocks[edge.to], edge.args.iter().map(|&arg| self.word(arg).into()).collect())
    }

    fn exit(&mut self, exit: &Exit) {
        match exit {
            Exit::Jump(edge) => {
                let (to, args) = self.edge(edge);
                self.code.ins().jump(to, &args);
            }
            Exit::Branch(test, [yes, no]) => {
                let (test, yes, no) = (self.test(*test), self.edge(yes), self.edge(no));
                self.code.ins().brif(test, yes.0, &yes.1, no.0, &no.1);
            }
            Exit::Return(values) => {
                let mut result = self.code.ins().iconst(I64, 0);
                for (at, &value) in values.iter().enumerate() {
                    result = self.word(value);
                    if values.len() > 1 {
                        self.code.ins().store(MEMORY, result, self.out, 8 * at as i32);
                    }
                }
                self.code.ins().return_(&[result]);
            }
            Exit::Fault(site) => {
                let block = self.fault_block(Some(*site));
                self.code.ins().jump(block, &[]);
            }
        }
    }
}

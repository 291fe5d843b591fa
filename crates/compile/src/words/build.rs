//! Builds word IR, folding constants, dropping masks that change nothing and reusing values.

use rustc_hash::FxHashMap;

use super::{Op, Routine};
use crate::arith::Binary::{self, *};
use crate::arith::Unary;
use crate::dominators::Dominators;
use crate::flow::{Address, BlockId, Edge, Exit, Flow, Inst, Pending, Site, Value};
use crate::prune::prune;

pub struct Builder {
    pub flow: Flow,
    ops: Vec<Op>,
    /// For each value, the bits that may be set.
    possible: Vec<u64>,
    /// The latest value of each operation, and its block.
    known: FxHashMap<Op, (BlockId, Value)>,
    dominators: Dominators,
    /// For each block, a number that changes wherever memory may.
    epochs: Vec<usize>,
    last_epoch: usize,
    /// The latest load from each address in an epoch, and the latest check of each value.
    loads: FxHashMap<(Address, usize), (BlockId, Value)>,
    checks: FxHashMap<Value, BlockId>,
}

impl Builder {
    /// A function whose parameters may have these bits set.
    pub fn new(name: &str, params: &[u64]) -> (Builder, Vec<Value>) {
        let values: Vec<Value> = (0..params.len() as u32).map(Value).collect();
        let builder = Builder {
            flow: Flow::new(name, values.clone()),
            ops: vec![Op::Given; params.len()],
            possible: params.to_vec(),
            known: FxHashMap::default(),
            dominators: Dominators::new(),
            epochs: vec![0],
            last_epoch: 0,
            loads: FxHashMap::default(),
            checks: FxHashMap::default(),
        };
        (builder, values)
    }

    pub fn finish(self, results: usize) -> Routine {
        let Builder { flow: Flow { mut function, .. }, ops, possible, .. } = self;
        prune(&mut function, |value| ops[value.index()].operands());
        Routine { function, ops, possible, results, recursive: false }
    }

    pub fn size(&self) -> usize {
        self.ops.len()
    }

    pub fn op(&self, value: Value) -> Op {
        self.ops[value.index()]
    }

    pub fn possible(&self, value: Value) -> u64 {
        self.possible[value.index()]
    }

    pub fn as_const(&self, value: Value) -> Option<u64> {
        if let Op::Const(word) = self.op(value) { Some(word) } else { None }
    }

    /// Whether what was computed in `block` can be used here.
    pub fn sees(&self, block: BlockId) -> bool {
        self.flow.current.is_none_or(|current| self.dominators.dominates(block, current))
    }

    /// A new parameter or result in which only these bits may be set.
    pub fn given(&mut self, possible: u64) -> Value {
        self.add_value(Op::Given, possible)
    }

    /// Notes that only these bits of a value matter, since no other is set wherever it is used.
    pub fn assume(&mut self, value: Value, possible: u64) -> Value {
        if self.as_const(value).is_none() && self.op(value) != Op::Given {
            self.possible[value.index()] &= possible;
        }
        value
    }

    fn add_value(&mut self, op: Op, possible: u64) -> Value {
        self.ops.push(op);
        self.possible.push(possible);
        Value(self.ops.len() as u32 - 1)
    }

    pub fn constant(&mut self, word: u64) -> Value {
        if let Some(&(_, value)) = self.known.get(&Op::Const(word)) {
            return value;
        }
        let value = self.add_value(Op::Const(word), word);
        self.known.insert(Op::Const(word), (0, value));
        value
    }

    /// The value of an operation, as it stands, in which only these bits may be set.
    pub fn compute(&mut self, op: Op, possible: u64) -> Value {
        if possible == 0 {
            return self.constant(0);
        }
        match self.known.get(&op) {
            Some(&(block, value)) if self.sees(block) => value,
            _ => {
                let value = self.add_value(op, possible);
                self.flow.push(Inst::Compute(value));
                self.known.insert(op, (self.flow.current.unwrap_or(0), value));
                value
            }
        }
    }

    fn new_epoch(&mut self) -> usize {
        self.last_epoch += 1;
        self.last_epoch
    }

    /// Adds an instruction with an effect.
    pub fn perform(&mut self, inst: Inst) {
        if let (Inst::Store(..) | Inst::Call { .. }, Some(block)) = (&inst, self.flow.current) {
            self.epochs[block] = self.new_epoch();
        }
        self.flow.push(inst);
    }

    /// A pointer to new words in the stack frame, which are zero when the function starts.
    pub fn zeroed_slot(&mut self, words: usize) -> Value {
        self.flow.function.slots.push(words);
        let slot = Op::Slot(self.flow.function.slots.len() as u32 - 1);
        let (base, zero) = (self.add_value(slot, u64::MAX), self.constant(0));
        let stores = (0..words).map(|at| Inst::Store(Address::at(base, at), zero));
        self.flow.function.blocks[0]
            .insts
            .splice(..0, [Inst::Compute(base)].into_iter().chain(stores));
        base
    }

    /// A word from memory, in which only these bits may be set.
    pub fn load(&mut self, address: Address, possible: u64) -> Value {
        let block = self.flow.current.unwrap_or(0);
        let key = (address, self.epochs[block]);
        match self.loads.get(&key) {
            Some(&(block, value)) if self.sees(block) => value,
            _ => {
                let value = self.given(possible);
                self.flow.push(Inst::Load(value, address));
                self.loads.insert(key, (block, value));
                value
            }
        }
    }

    /// Faults if a value isn't zero, unless it is known to be.
    pub fn check(&mut self, fails: Value, site: Site) {
        if self.possible(fails) != 0
            && !self.checks.get(&fails).is_some_and(|&block| self.sees(block))
        {
            self.checks.insert(fails, self.flow.current.unwrap_or(0));
            self.flow.push(Inst::Check(fails, site));
        }
    }

    pub fn unary(&mut self, op: Unary, a: Value) -> Value {
        let may = self.possible(a);
        let possible = match (op, self.as_const(a)) {
            (_, Some(word)) => return self.constant(op.apply(word)),
            (Unary::Count, _) if may == 1 => return a,
            (Unary::Narrow, _) if may < 1 << 31 => return a,
            (Unary::Count, _) => up_to(may.count_ones().into()),
            (Unary::TrailingZeros | Unary::LeadingZeros, _) => 127,
            (Unary::Narrow, _) => u64::MAX,
        };
        self.compute(Op::Unary(op, a), possible)
    }

    pub fn binary(&mut self, op: Binary, mut a: Value, mut b: Value) -> Value {
        let rank = |value| (self.as_const(value).is_some(), value);
        if op.commutes() && rank(a) > rank(b) {
            std::mem::swap(&mut a, &mut b);
        }
        if let Some(simpler) = self.simplify(op, a, b) {
            return simpler;
        }
        let (may_a, may_b) = (self.possible(a), self.possible(b));
        let possible = match (op, self.as_const(b)) {
            (And, _) => may_a & may_b,
            (AndNot | NthBit, _) => may_a,
            (Or | Xor | Min | Max, _) => may_a | may_b,
            (Shl | Shr | Rotate, Some(n)) => op.apply(may_a, n),
            (Shr | Div, _) => up_to(may_a),
            (MulHigh, _) => up_to(may_a.min(may_b)),
            (Add, _) => may_a.checked_add(may_b).map_or(u64::MAX, up_to),
            (Mul, _) => may_a.checked_mul(may_b).map_or(u64::MAX, up_to),
            _ if op.is_test() => 1,
            _ => u64::MAX,
        };
        self.compute(Op::Binary(op, a, b), possible)
    }

    /// An operation whose second operand is a constant.
    pub fn with(&mut self, op: Binary, a: Value, b: u64) -> Value {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    /// The operand and the constant of a value made by `op` with a constant.
    pub fn made_with(&self, op: Binary, value: Value) -> Option<(Value, u64)> {
        match self.op(value) {
            Op::Binary(made, a, b) if made == op => Some((a, self.as_const(b)?)),
            _ => None,
        }
    }

    /// `a` without its outermost mask, if that changes none of the bits that matter.
    fn unmasked(&self, a: Value, matter: u64) -> Option<Value> {
        let (inner, mask) = self.made_with(And, a)?;
        (self.possible(inner) & matter & !mask == 0).then_some(inner)
    }

    fn simplify(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        let (may_a, may_b) = (self.possible(a), self.possible(b));
        Some(match (op, self.as_const(a), self.as_const(b)) {
            (_, Some(a), Some(b)) => self.constant(op.apply(a, b)),
            (Add | Sub | Or | Xor | Shl | Shr | Sar | Rotate, _, Some(0)) => a,
            (Mul | Div, _, Some(1)) => a,
            (Mul, _, Some(0)) => b,
            (Mul, _, Some(n)) if n.is_power_of_two() => self.with(Shl, a, n.ilog2().into()),
            (Div, _, Some(n)) if n.is_power_of_two() => self.with(Shr, a, n.ilog2().into()),
            (Sub, _, Some(n)) => self.with(Add, a, n.wrapping_neg()),
            (Ne, _, Some(0)) if may_a == 1 => a,
            (Eq | Ne, _, Some(n)) if n & !may_a != 0 => self.constant((op == Ne).into()),
            (And, _, Some(mask)) if may_a & !mask == 0 => a,
            (AndNot, ..) if may_a & may_b == 0 => a,
            (AndNot, _, Some(mask)) => self.with(And, a, !mask),
            (And | Or, ..) if a == b => a,
            (Xor | Sub | AndNot, ..) if a == b => self.constant(0),
            (Xor, _, Some(1)) => match self.op(a) {
                Op::Binary(Eq, x, y) => self.binary(Ne, x, y),
                Op::Binary(Ne, x, y) => self.binary(Eq, x, y),
                Op::Binary(Less, x, y) => self.binary(AtMost, y, x),
                Op::Binary(AtMost, x, y) => self.binary(Less, y, x),
                _ => return None,
            },
            (And | Add, _, Some(n)) => {
                let (inner, m) = self.made_with(op, a)?;
                self.with(op, inner, op.apply(m, n))
            }
            (And, ..) => match (self.unmasked(a, may_b), self.unmasked(b, may_a)) {
                (Some(a), _) => self.binary(And, a, b),
                (_, Some(b)) => self.binary(And, a, b),
                _ => return None,
            },
            (AndNot, ..) => self.binary(AndNot, a, self.unmasked(b, may_a)?),
            _ => return None,
        })
    }

    pub fn select(&mut self, test: Value, a: Value, b: Value) -> Value {
        match (self.as_const(test), self.as_const(a), self.as_const(b)) {
            (Some(0), ..) => b,
            (Some(_), ..) => a,
            _ if a == b => a,
            (_, Some(1), Some(0)) if self.possible(test) == 1 => test,
            (_, _, Some(0)) if self.possible(test) | self.possible(a) == 1 => {
                self.binary(And, test, a)
            }
            (_, Some(1), _) if self.possible(test) | self.possible(b) == 1 => {
                self.binary(Or, test, b)
            }
            _ => self.compute(Op::Select(test, a, b), self.possible(a) | self.possible(b)),
        }
    }

    /// Joins values in a balanced tree, so that the processor can work on several at once.
    pub fn join(&mut self, op: Binary, values: &[Value]) -> Value {
        match values {
            [] => self.constant(0),
            [only] => *only,
            _ => {
                let (left, right) = values.split_at(values.len() / 2);
                let (left, right) = (self.join(op, left), self.join(op, right));
                self.binary(op, left, right)
            }
        }
    }

    /// Ends the block, and gives the edges for true and for false that can be taken.
    pub fn branch(&mut self, test: Value) -> [Option<Pending>; 2] {
        match self.as_const(test) {
            Some(0) => [None, self.flow.leave(Vec::new())],
            Some(_) => [self.flow.leave(Vec::new()), None],
            None => self.flow.branch(test).map_or([None, None], |edges| edges.map(Some)),
        }
    }

    /// Goes on where the edges meet, and gives the values there; `None` if there is no edge.
    pub fn land(&mut self, edges: impl IntoIterator<Item = Pending>) -> Option<Vec<Value>> {
        let edges: Vec<Pending> = edges.into_iter().collect();
        let sources: Vec<BlockId> = edges.iter().map(|edge| edge.from).collect();
        let blocks = self.flow.function.blocks.len();
        let (ops, possible) = (&mut self.ops, &mut self.possible);
        let values = self.flow.land(edges, |args| {
            possible.push(args.iter().fold(0, |bits, arg| bits | possible[arg.index()]));
            ops.push(Op::Given);
            Ok(Value(ops.len() as u32 - 1))
        });
        if self.flow.function.blocks.len() > blocks {
            self.dominators.add(&sources);
            let first = self.epochs[sources[0]];
            let same = sources.iter().all(|&source| self.epochs[source] == first);
            let epoch = if same { first } else { self.new_epoch() };
            self.epochs.push(epoch);
        }
        values
    }

    /// Enters a loop with these first values, of which only the given bits will ever be set.
    pub fn enter_loop(&mut self, first: Vec<Value>, possible: &[u64]) -> (BlockId, Vec<Value>) {
        let params: Vec<Value> = possible.iter().map(|&bits| self.given(bits)).collect();
        let source = self.flow.current;
        let head = self.flow.enter_loop(params.clone(), first);
        if let Some(source) = source {
            self.dominators.add(&[source]);
            let epoch = self.new_epoch();
            self.epochs.push(epoch);
        }
        (head.unwrap_or(0), params)
    }

    /// Goes back to the head of a loop along an edge, if there is one.
    pub fn repeat(&mut self, edge: Option<Pending>, head: BlockId, args: Vec<Value>) {
        if self.land(edge).is_some() {
            self.flow.end(Exit::Jump(Edge { to: head, args }));
        }
    }
}

/// Every bit that a number up to `n` may have.
pub fn up_to(n: u64) -> u64 {
    u64::MAX.checked_shr(n.leading_zeros()).unwrap_or(0)
}

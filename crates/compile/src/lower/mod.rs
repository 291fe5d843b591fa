//! Lowers the set IR to words.
//!
//! A pure value is computed where it is first needed, and reused wherever that place dominates.

mod branches;
mod cells;
mod checks;
mod enclosed;
mod floods;
mod head_start;
mod last_flood;
mod meets;
mod rays;
mod shifts;
mod tables;
mod tabulate;

use rustc_hash::FxHashMap;

use crate::arith::{Binary, Unary};
use crate::flow::{Address, BlockId, Edge, Exit, Function, Inst, Pending, Value};
use crate::sets::{Graph, Node, Sort};
use crate::words::{Builder, Op, Routine, up_to};

pub use tables::Tables;

/// The words of a value: one, or those of a set.
type Words = Vec<Value>;

/// Lowers a function, unless that takes more than `most` operations.
pub fn lower(
    graph: &mut Graph,
    tables: &mut Tables,
    function: &Function,
    results: &[Sort],
    most: usize,
) -> Option<Routine> {
    let params = &function.blocks[0].params;
    let possible: Vec<u64> = params.iter().flat_map(|&p| possible(graph, graph.sort(p))).collect();
    let (mut code, words) = Builder::new(&function.name, &possible);
    code.flow.function.slots.clone_from(&function.slots);
    let mut lowering = Lowering {
        arrivals: vec![Vec::new(); function.blocks.len()],
        loops: FxHashMap::default(),
        known: FxHashMap::default(),
        inputs: FxHashMap::default(),
        uses: meets::count_uses(graph, function),
        graph,
        tables,
        code,
        function,
        most,
        in_loop: false,
    };
    lowering.define(params, &words);
    for (id, in_loop) in function.in_loops().into_iter().enumerate() {
        lowering.in_loop = in_loop;
        lowering.block(id);
    }
    let results = results.iter().map(|&sort| self::possible(lowering.graph, sort).len()).sum();
    (lowering.code.size() <= most).then(|| lowering.code.finish(results))
}

/// The bits that may be set in each word of a value.
fn possible(graph: &Graph, sort: Sort) -> Vec<u64> {
    match sort {
        Sort::Set => graph.grid.all.0[..graph.grid.words].to_vec(),
        Sort::Word(0.., high) => vec![up_to(high as u64)],
        Sort::Word(..) => vec![u64::MAX],
    }
}

struct Lowering<'a> {
    graph: &'a mut Graph,
    tables: &'a mut Tables,
    code: Builder,
    function: &'a Function,
    most: usize,
    /// Whether the block being lowered lies in a loop.
    in_loop: bool,
    /// For each block of the set IR, the edges that wait for it.
    arrivals: Vec<Vec<Pending>>,
    /// For each loop, its head in words and which of its parameters change.
    loops: FxHashMap<BlockId, (BlockId, Vec<bool>)>,
    /// Each place where a value has been computed.
    known: FxHashMap<Value, Vec<(BlockId, Words)>>,
    inputs: FxHashMap<Value, tabulate::Input>,
    uses: FxHashMap<Value, usize>,
}

impl Lowering<'_> {
    fn width(&self, value: Value) -> usize {
        if self.graph.sort(value) == Sort::Set { self.graph.grid.words } else { 1 }
    }

    fn remember(&mut self, value: Value, words: Words) {
        let block = self.code.flow.current.unwrap_or(0);
        self.known.entry(value).or_default().push((block, words));
    }

    fn recall(&self, value: Value) -> Option<&Words> {
        let places = self.known.get(&value)?;
        // A value that nothing recomputes has one place. For the others, recent places will do.
        let mut recent = places.iter().rev().take(8);
        recent.find(|(block, _)| self.code.sees(*block)).map(|(_, words)| words)
    }

    fn define(&mut self, values: &[Value], mut words: &[Value]) {
        for &value in values {
            let (own, rest) = words.split_at(self.width(value));
            // The set IR has seen to it that this place dominates every use.
            self.known.insert(value, vec![(0, own.to_vec())]);
            words = rest;
        }
    }

    /// New words for the results of an instruction.
    fn results(&mut self, values: &[Value]) -> Words {
        let bits = values.iter().flat_map(|&value| possible(self.graph, self.graph.sort(value)));
        let words: Words = bits.map(|bits| self.code.given(bits)).collect();
        self.define(values, &words);
        words
    }

    fn block(&mut self, id: BlockId) {
        let block = &self.function.blocks[id];
        if id > 0 {
            let arrivals = std::mem::take(&mut self.arrivals[id]);
            let Some(words) = self.code.land(arrivals) else { return };
            self.define(&block.params, &words);
        }
        if block.is_loop {
            self.enter_loop(id);
        }
        if block.cold {
            self.code.flow.mark_cold();
        }
        for inst in &block.insts {
            self.inst(inst);
        }
        match &block.exit {
            Exit::Jump(edge) => self.jump(edge),
            Exit::Branch(test, edges) => {
                for (arm, edge) in self.branch(*test).into_iter().zip(edges) {
                    if edge.args.is_empty() && edge.to > id {
                        self.arrivals[edge.to].extend(arm);
                    } else if self.code.land(arm).is_some() {
                        self.jump(edge);
                    }
                }
            }
            Exit::Return(values) => {
                let words = self.all_words(values);
                self.code.flow.end(Exit::Return(words));
            }
            Exit::Fault(site) => self.code.flow.end(Exit::Fault(*site)),
        }
    }

    fn enter_loop(&mut self, id: BlockId) {
        let params = &self.function.blocks[id].params;
        let mut changes = vec![false; params.len()];
        let edges = self.function.blocks[id..].iter().flat_map(|block| block.exit.edges());
        for edge in edges.filter(|edge| edge.to == id) {
            changes
                .iter_mut()
                .zip(params.iter().zip(&edge.args))
                .for_each(|(c, (p, a))| *c |= p != a);
        }
        let changing = kept(params, &changes);
        let bits: Vec<u64> =
            changing.iter().flat_map(|&p| possible(self.graph, self.graph.sort(p))).collect();
        let first = self.all_words(&changing);
        let (head, words) = self.code.enter_loop(first, &bits);
        self.define(&changing, &words);
        self.loops.insert(id, (head, changes));
    }

    fn jump(&mut self, edge: &Edge) {
        if let Some((head, changes)) = self.loops.get(&edge.to) {
            let (to, args) = (*head, kept(&edge.args, changes));
            let args = self.all_words(&args);
            self.code.flow.end(Exit::Jump(Edge { to, args }));
        } else {
            let words = self.all_words(&edge.args);
            self.arrivals[edge.to].extend(self.code.flow.leave(words));
        }
    }

    fn address(&mut self, address: &Address, word: usize) -> Address {
        let (base, offset) = (self.word(address.base), address.offset + word);
        match address.index.map(|index| self.word(index)) {
            None => Address::at(base, offset),
            Some(index) => match self.code.as_const(index) {
                Some(index) => Address::at(base, offset + index as usize),
                None => Address::indexed(base, index, offset),
            },
        }
    }

    fn inst(&mut self, inst: &Inst) {
        let inst = match inst {
            Inst::Compute(value) => return drop(self.words(*value)),
            Inst::Load(value, address) => {
                let bits = possible(self.graph, self.graph.sort(*value)).into_iter().enumerate();
                let load = |(at, bits)| {
                    let address = self.address(address, at);
                    self.code.load(address, bits)
                };
                let words: Words = bits.map(load).collect();
                return self.define(&[*value], &words);
            }
            Inst::Store(address, value) => {
                for (at, word) in self.words(*value).into_iter().enumerate() {
                    let address = self.address(address, at);
                    self.code.perform(Inst::Store(address, word));
                }
                return;
            }
            Inst::Check(fails, site) => return self.check(*fails, *site),
            Inst::Charge(..) | Inst::Refill => inst.clone(),
            Inst::Call { function, args, results } => {
                let args = self.all_words(args);
                Inst::Call { function: *function, args, results: self.results(results) }
            }
            Inst::Host { service, arg, result } => {
                let arg = self.word(*arg);
                Inst::Host { service: *service, arg, result: self.results(&[*result])[0] }
            }
        };
        self.code.perform(inst);
    }

    fn all_words(&mut self, values: &[Value]) -> Words {
        values.iter().flat_map(|&value| self.words(value)).collect()
    }

    fn word(&mut self, value: Value) -> Value {
        self.words(value)[0]
    }

    fn words(&mut self, value: Value) -> Words {
        if let Some(words) = self.recall(value) {
            return words.clone();
        }
        if self.code.size() > self.most {
            return vec![self.code.given(u64::MAX); self.width(value)];
        }
        let words = crate::deep(|| self.compute(value));
        self.remember(value, words.clone());
        words
    }

    fn zip(&mut self, op: Binary, a: &[Value], b: &[Value]) -> Words {
        a.iter().zip(b).map(|(&a, &b)| self.code.binary(op, a, b)).collect()
    }

    fn wordwise(&mut self, op: Binary, a: Value, b: Value) -> Words {
        let (a, b) = (self.words(a), self.words(b));
        self.zip(op, &a, &b)
    }

    fn compute(&mut self, value: Value) -> Words {
        let node = self.graph.node(value);
        if let Some(words) = self.tabulated(value).or_else(|| self.by_ray(node)) {
            return words;
        }
        let word = match node {
            Node::Given => unreachable!("a value is defined before it is used"),
            Node::Word(word) => self.code.constant(word as u64),
            Node::Set(_) => {
                let bits = self.graph.as_set(value).unwrap_or_default();
                let words = bits.0[..self.graph.grid.words].iter();
                return words.map(|&word| self.code.constant(word)).collect();
            }
            Node::Slot(slot) => self.code.compute(Op::Slot(slot), u64::MAX),
            Node::Unary(op, a) => {
                let a = self.word(a);
                self.code.unary(op, a)
            }
            Node::Binary(op, a, b) => return self.wordwise(op, a, b),
            Node::Select(test, a, b) => return self.select(test, a, b),
            Node::Lookup(table, index) => {
                let index = self.word(index);
                return self.lookup(table, index);
            }
            Node::Member(same, _) | Node::Rarely(same) => self.word(same),
            Node::First(set) => self.first(set),
            Node::Last(set) => self.last(set),
            Node::CellOf(bit, base) => {
                let (bit, base) = (self.word(bit), self.word(base));
                let within = self.code.unary(Unary::TrailingZeros, bit);
                self.code.binary(Binary::Add, within, base)
            }
            Node::Offset(cell, by) => return self.wordwise(Binary::Add, cell, by),
            Node::Single(cell) => return self.single(cell),
            Node::Or(a, b) => return self.wordwise(Binary::Or, a, b),
            Node::And(a, b) => {
                return self.guarded(a, b).unwrap_or_else(|| self.wordwise(Binary::And, a, b));
            }
            Node::Minus(a, b) => return self.wordwise(Binary::AndNot, a, b),
            Node::Xor(a, b) => return self.wordwise(Binary::Xor, a, b),
            Node::Carry(first, open) => {
                let (sum, open) = (self.wordwise(Binary::Add, open, first), self.words(open));
                return self.zip(Binary::AndNot, &open, &sum);
            }
            Node::Rest(set) => return self.rest(set),
            Node::Shift(set, dir) => {
                if self.recall(set).is_none()
                    && let Some(simpler) = self.graph.expand(node)
                {
                    return self.words(simpler);
                }
                let words = self.words(set);
                return self.shift(&words, dir);
            }
            Node::ShiftBy(set, dx, dy) => return self.shift_by(set, dx, dy),
            Node::Flood(from, within, dirs) => return self.flood(from, within, dirs, None),
            Node::Run(..) | Node::Slide(..) | Node::HasLine(..) => {
                let simpler = self.graph.expand(node).expect("these nodes expand");
                return self.words(simpler);
            }
            Node::Count(set) => {
                let words = self.words(set);
                self.size(&words)
            }
            Node::Any(set) => {
                if let Some(words) = self.meets(set) {
                    return words;
                }
                let words = self.words(set);
                self.any(&words)
            }
            Node::Part(set, at) => self.words(set)[at as usize],
        };
        vec![word]
    }

    fn size(&mut self, words: &[Value]) -> Value {
        let counts: Words = words.iter().map(|&word| self.code.unary(Unary::Count, word)).collect();
        self.code.join(Binary::Add, &counts)
    }

    fn any(&mut self, words: &[Value]) -> Value {
        let joined = self.code.join(Binary::Or, words);
        self.code.with(Binary::Ne, joined, 0)
    }
}

fn kept(values: &[Value], keep: &[bool]) -> Vec<Value> {
    values.iter().zip(keep).filter(|(_, keep)| **keep).map(|(&value, _)| value).collect()
}

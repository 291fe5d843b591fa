//! Control flow and effects, which the set IR and the word IR share.
//!
//! A function is blocks of instructions over SSA values. Blocks are numbered so that every edge
//! goes forward, except those that repeat a loop.

/// An SSA value: an index into the nodes of the set IR, or the operations of the word IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type BlockId = usize;
pub type FunctionId = usize;
/// An index into the program's list of possible faults.
pub type Site = u32;

/// The word `index + offset` words past the pointer `base`. Pointers take no other arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Value,
    pub index: Option<Value>,
    pub offset: usize,
}

impl Address {
    pub fn at(base: Value, offset: usize) -> Address {
        Address { base, index: None, offset }
    }

    pub fn indexed(base: Value, index: Value, offset: usize) -> Address {
        Address { base, index: Some(index), offset }
    }
}

/// A service of the history, which lives in the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    /// `(key)`: how often it has occurred.
    Count,
    /// `(board key)`: whether it breaks superko.
    ReturnsTo,
    /// `(key)`: notes it, and gives how often it has now occurred.
    Push,
    /// `(anything)`: forgets what this call of the rules has noted.
    Rewind,
}

impl Host {
    pub const ALL: [Host; 4] = [Host::Count, Host::ReturnsTo, Host::Push, Host::Rewind];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inst {
    /// Computes a pure value. In the set IR, a pure value has no place unless this gives it one.
    Compute(Value),
    Load(Value, Address),
    Store(Address, Value),
    /// Faults if the value isn't zero.
    Check(Value, Site),
    /// Takes steps from the budget, and faults if it runs out.
    Charge(u32, Site),
    /// Gives the budget back in full.
    Refill,
    Call {
        function: FunctionId,
        args: Vec<Value>,
        results: Vec<Value>,
    },
    Host {
        service: Host,
        arg: Value,
        result: Value,
    },
}

impl Inst {
    /// The values that it reads, apart from the operands of a pure value.
    pub fn uses(&self) -> Vec<Value> {
        let parts = |address: &Address| [Some(address.base), address.index].into_iter().flatten();
        match self {
            Inst::Compute(_) | Inst::Charge(..) | Inst::Refill => Vec::new(),
            Inst::Load(_, address) => parts(address).collect(),
            Inst::Store(address, value) => parts(address).chain([*value]).collect(),
            Inst::Check(value, _) | Inst::Host { arg: value, .. } => vec![*value],
            Inst::Call { args, .. } => args.clone(),
        }
    }

    pub fn may_fault(&self) -> bool {
        matches!(self, Inst::Check(..) | Inst::Charge(..) | Inst::Call { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: BlockId,
    pub args: Vec<Value>,
}

impl Edge {
    const OPEN: Edge = Edge { to: usize::MAX, args: Vec::new() };

    /// Whether it still waits for its label to land.
    pub fn is_open(&self) -> bool {
        self.to == usize::MAX
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Jump(Edge),
    /// Takes the first edge if the value isn't zero.
    Branch(Value, [Edge; 2]),
    Return(Vec<Value>),
    Fault(Site),
}

impl Exit {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Exit::Jump(edge) => std::slice::from_ref(edge),
            Exit::Branch(_, edges) => edges,
            Exit::Return(_) | Exit::Fault(_) => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Exit::Jump(edge) => std::slice::from_mut(edge),
            Exit::Branch(_, edges) => edges,
            Exit::Return(_) | Exit::Fault(_) => &mut [],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// Whether edges come back to it.
    pub is_loop: bool,
    /// Whether it seldom runs.
    pub cold: bool,
}

/// The parameters of a function are those of its first block.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub blocks: Vec<Block>,
    /// The size in words of each area of its stack frame.
    pub slots: Vec<usize>,
}

impl Function {
    /// For each block, whether it lies between the head of a loop and an edge back to that.
    pub fn in_loops(&self) -> Vec<bool> {
        let (mut inside, mut head) = (vec![false; self.blocks.len()], usize::MAX);
        for (id, block) in self.blocks.iter().enumerate().rev() {
            head = block.exit.edges().iter().fold(head, |head, edge| head.min(edge.to));
            inside[id] = head <= id;
        }
        inside
    }
}

/// An edge whose target doesn't exist yet, with the values that it may carry.
#[derive(Clone, Debug)]
pub struct Pending {
    pub from: BlockId,
    pub arm: usize,
    pub values: Vec<Value>,
}

/// A point in building, to undo to.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    pub block: BlockId,
    pub insts: usize,
    pub blocks: usize,
}

/// Builds a function's blocks.
#[derive(Debug)]
pub struct Flow {
    pub function: Function,
    /// `None` where no path leads.
    pub current: Option<BlockId>,
}

impl Flow {
    pub fn new(name: &str, params: Vec<Value>) -> Flow {
        let function = Function { name: name.into(), ..Function::default() };
        let mut flow = Flow { function, current: None };
        flow.start_block(params, false);
        flow
    }

    fn start_block(&mut self, params: Vec<Value>, cold: bool) -> BlockId {
        let exit = Exit::Jump(Edge::OPEN);
        self.function.blocks.push(Block { params, insts: Vec::new(), exit, is_loop: false, cold });
        *self.current.insert(self.function.blocks.len() - 1)
    }

    pub fn push(&mut self, inst: Inst) {
        if let Some(block) = self.current {
            self.function.blocks[block].insts.push(inst);
        }
    }

    pub fn end(&mut self, exit: Exit) {
        if let Some(block) = self.current.take() {
            self.function.blocks[block].exit = exit;
        }
    }

    pub fn mark_cold(&mut self) {
        if let Some(block) = self.current {
            self.function.blocks[block].cold = true;
        }
    }

    /// Ends the block with a jump to somewhere still to come.
    pub fn leave(&mut self, values: Vec<Value>) -> Option<Pending> {
        Some(Pending { from: self.current.take()?, arm: 0, values })
    }

    /// Ends the block with a branch, and gives the edges for true and for false.
    pub fn branch(&mut self, condition: Value) -> Option<[Pending; 2]> {
        let from = self.current?;
        self.end(Exit::Branch(condition, [Edge::OPEN, Edge::OPEN]));
        Some([0, 1].map(|arm| Pending { from, arm, values: Vec::new() }))
    }

    /// Goes on where the edges meet, and gives the values there. `fresh` makes a parameter for
    /// each position where the edges differ, or gives a stand-in that needs none.
    pub fn land(
        &mut self,
        mut edges: Vec<Pending>,
        mut fresh: impl FnMut(&[Value]) -> Result<Value, Value>,
    ) -> Option<Vec<Value>> {
        debug_assert!(self.current.is_none(), "the block before a landing must have ended");
        if let [only] = &edges[..]
            && matches!(self.function.blocks[only.from].exit, Exit::Jump(_))
        {
            self.current = Some(only.from);
            return edges.pop().map(|edge| edge.values);
        }
        let mut values = edges.first()?.values.clone();
        let (mut params, mut args) = (Vec::new(), vec![Vec::new(); edges.len()]);
        for (at, value) in values.iter_mut().enumerate() {
            if edges.iter().all(|edge| edge.values[at] == *value) {
                continue;
            }
            let column: Vec<Value> = edges.iter().map(|edge| edge.values[at]).collect();
            *value = fresh(&column).map_or_else(
                |stand_in| stand_in,
                |param| {
                    params.push(param);
                    args.iter_mut().zip(&column).for_each(|(args, &arg)| args.push(arg));
                    param
                },
            );
        }
        let cold = edges.iter().all(|edge| self.function.blocks[edge.from].cold);
        let to = self.start_block(params, cold);
        for (edge, args) in edges.iter().zip(args) {
            self.function.blocks[edge.from].exit.edges_mut()[edge.arm] = Edge { to, args };
        }
        Some(values)
    }

    /// Enters a loop whose head has these parameters.
    pub fn enter_loop(&mut self, params: Vec<Value>, args: Vec<Value>) -> Option<BlockId> {
        let cold = self.function.blocks[self.current?].cold;
        self.end(Exit::Jump(Edge { to: self.function.blocks.len(), args }));
        let head = self.start_block(params, cold);
        self.function.blocks[head].is_loop = true;
        Some(head)
    }

    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let block = self.current?;
        let blocks = &self.function.blocks;
        Some(Checkpoint { block, insts: blocks[block].insts.len(), blocks: blocks.len() })
    }

    /// Whether anything has been built since the checkpoint.
    pub fn moved_since(&self, point: Checkpoint) -> bool {
        self.current != Some(point.block)
            || self.function.blocks.len() != point.blocks
            || self.function.blocks[point.block].insts.len() != point.insts
    }

    /// Whether anything built since the checkpoint can fault.
    pub fn may_fault_since(&self, point: Checkpoint) -> bool {
        let blocks = &self.function.blocks;
        let risky = |block: &Block, from: usize| {
            matches!(block.exit, Exit::Fault(_)) || block.insts[from..].iter().any(Inst::may_fault)
        };
        risky(&blocks[point.block], point.insts)
            || blocks[point.blocks..].iter().any(|block| risky(block, 0))
    }

    /// Drops what was built since the checkpoint. No pending edge may come from there.
    pub fn undo(&mut self, point: Checkpoint) {
        self.function.blocks.truncate(point.blocks);
        let block = &mut self.function.blocks[point.block];
        block.insts.truncate(point.insts);
        block.exit = Exit::Jump(Edge::OPEN);
        self.current = Some(point.block);
    }
}

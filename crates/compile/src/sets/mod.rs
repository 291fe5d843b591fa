//! The set IR: pure values as a graph in which equal expressions are one node.
//!
//! Nodes have no place in the control flow, and are computed only where something needs them. So
//! each has a harmless result for any input, and faults are separate instructions. A cell is its
//! index in the [`Grid`], a truth value is 0 or 1, and every set lies within the board.

mod evaluate;
mod expand;
mod facts;
mod invert;
mod paths;
mod patterns;
mod ranges;
mod rays;
mod simplify;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::grid::{Bits, Dir, Grid};

pub use evaluate::Const;
pub use invert::Inverter;
pub use paths::Paths;

/// What a value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Set,
    /// A signed word between these bounds, both included.
    Word(i64, i64),
}

impl Sort {
    pub const ANY: Sort = Sort::Word(i64::MIN, i64::MAX);
    pub const INT: Sort = Sort::Word(i32::MIN as i64, i32::MAX as i64);
    pub const BOOL: Sort = Sort::Word(0, 1);
    /// A number of moves or games, far from overflow.
    pub const COUNT: Sort = Sort::Word(0, 1 << 50);

    /// The least sort that holds both.
    pub fn hull(self, other: Sort) -> Sort {
        match (self, other) {
            (Sort::Word(a, b), Sort::Word(c, d)) => Sort::Word(a.min(c), b.max(d)),
            _ => Sort::Set,
        }
    }
}

/// An index into the lists of a [`Graph`].
pub type Id = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Word(i64),
    Set(Id),
    /// A parameter, or the result of an instruction.
    Given,
    /// A pointer to an area of the stack frame.
    Slot(u32),
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
    /// The second value if the first is true, or else the third. Words or sets.
    Select(Value, Value, Value),
    /// A test that is hardly ever true.
    Rarely(Value),
    /// A member of a table of constants. The index must be in range.
    Lookup(Id, Value),

    /// A cell, which is known to lie in a set. The set is never computed for it.
    Member(Value, Value),
    /// The first cell of a set; of the empty set, the index past the last word.
    First(Value),
    /// The last cell of a set; of the empty set, 0.
    Last(Value),
    /// The cell of a word's only bit, given the index of that word's lowest bit.
    CellOf(Value, Value),
    /// The cell at a distance in bits from another, which must be on the board.
    Offset(Value, Value),

    /// The set of one cell.
    Single(Value),
    Or(Value, Value),
    And(Value, Value),
    Minus(Value, Value),
    Xor(Value, Value),
    /// The cells of the second set that a carry passes, from those of the first in it. One word.
    Carry(Value, Value),
    /// A set without its first cell.
    Rest(Value),
    Shift(Value, Dir),
    /// A shift by columns and rows that aren't constant.
    ShiftBy(Value, Value, Value),
    /// `run(S, d, T)`, for a direction that isn't zero.
    Run(Value, Dir, Value),
    /// That run, and one step more.
    Slide(Value, Dir, Value),
    /// `flood(S, T, directions)`.
    Flood(Value, Value, Id),

    /// `has_line(S, n, directions)`, for `n` of at least 2.
    HasLine(Value, u32, Id),
    Count(Value),
    Any(Value),
    /// One word of a set.
    Part(Value, u32),
}

impl Node {
    /// The values that computing it takes.
    pub fn operands(self) -> impl Iterator<Item = Value> {
        use Node::*;
        let operands = match self {
            Word(_) | Set(_) | Given | Slot(_) => [None; 3],
            Unary(_, a)
            | Lookup(_, a)
            | Member(a, _)
            | First(a)
            | Last(a)
            | Single(a)
            | Rest(a) => [Some(a), None, None],
            Rarely(a) | Shift(a, _) | HasLine(a, ..) | Count(a) | Any(a) | Part(a, _) => {
                [Some(a), None, None]
            }
            Binary(_, a, b) | CellOf(a, b) | Offset(a, b) | Run(a, _, b) | Slide(a, _, b) => {
                [Some(a), Some(b), None]
            }
            Or(a, b) | And(a, b) | Minus(a, b) | Xor(a, b) | Carry(a, b) | Flood(a, b, _) => {
                [Some(a), Some(b), None]
            }
            Select(a, b, c) | ShiftBy(a, b, c) => [Some(a), Some(b), Some(c)],
        };
        operands.into_iter().flatten()
    }

    /// The same node on other operands.
    pub fn map(mut self, change: impl Fn(Value) -> Value) -> Node {
        use Node::*;
        match &mut self {
            Word(_) | Set(_) | Given | Slot(_) => {}
            Unary(_, a)
            | Lookup(_, a)
            | Member(a, _)
            | First(a)
            | Last(a)
            | Single(a)
            | Rest(a) => *a = change(*a),
            Rarely(a) | Shift(a, _) | HasLine(a, ..) | Count(a) | Any(a) | Part(a, _) => {
                *a = change(*a)
            }
            Binary(_, a, b)
            | CellOf(a, b)
            | Offset(a, b)
            | Run(a, _, b)
            | Slide(a, _, b)
            | Or(a, b)
            | And(a, b)
            | Minus(a, b)
            | Xor(a, b)
            | Carry(a, b)
            | Flood(a, b, _) => {
                (*a, *b) = (change(*a), change(*b));
            }
            Select(a, b, c) | ShiftBy(a, b, c) => {
                (*a, *b, *c) = (change(*a), change(*b), change(*c))
            }
        }
        self
    }
}

/// Values stored once each, and named by their index.
#[derive(Debug)]
struct Interned<T> {
    items: Vec<T>,
    ids: FxHashMap<T, Id>,
}

impl<T: Clone + Eq + std::hash::Hash> Interned<T> {
    fn new() -> Self {
        Interned { items: Vec::new(), ids: FxHashMap::default() }
    }

    fn id(&mut self, item: T) -> Id {
        *self.ids.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as Id - 1
        })
    }
}

/// All the pure values of a program. A node's operands always come before it.
pub struct Graph {
    pub grid: Grid,
    nodes: Vec<Node>,
    sorts: Vec<Sort>,
    values: FxHashMap<Node, Value>,
    sets: Interned<Bits>,
    dirs: Interned<Rc<[Dir]>>,
    tables: Interned<Rc<[Value]>>,
    table_sorts: Vec<Sort>,
    named_tables: FxHashMap<(&'static str, Vec<Dir>), Id>,
    /// The table of each recipe, by its nodes with operands counted within the recipe.
    recipe_tables: FxHashMap<(Vec<Node>, Sort), Id>,
    /// Pairs of sets known to share no cell, the earlier first.
    apart: FxHashSet<(Value, Value)>,
    /// For a set, another that is known to hold it.
    within: FxHashMap<Value, Value>,
    /// The empty set.
    pub none: Value,
    /// The whole board.
    pub all: Value,
    /// Also false.
    pub zero: Value,
    /// Also true.
    pub one: Value,
}

impl Graph {
    pub fn new(grid: Grid) -> Graph {
        let mut graph = Graph {
            nodes: Vec::new(),
            sorts: Vec::new(),
            values: FxHashMap::default(),
            sets: Interned::new(),
            dirs: Interned::new(),
            tables: Interned::new(),
            table_sorts: Vec::new(),
            named_tables: FxHashMap::default(),
            recipe_tables: FxHashMap::default(),
            apart: FxHashSet::default(),
            within: FxHashMap::default(),
            none: Value(0),
            all: Value(0),
            zero: Value(0),
            one: Value(0),
            grid,
        };
        (graph.none, graph.all) = (graph.set(Bits::NONE), graph.set(graph.grid.all));
        (graph.zero, graph.one) = (graph.word(0), graph.word(1));
        graph
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, value: Value) -> Node {
        self.nodes[value.index()]
    }

    pub fn sort(&self, value: Value) -> Sort {
        self.sorts[value.index()]
    }

    pub fn cell_sort(&self) -> Sort {
        Sort::Word(0, 64 * self.grid.words as i64)
    }

    pub fn dirs(&self, id: Id) -> Rc<[Dir]> {
        self.dirs.items[id as usize].clone()
    }

    pub fn table(&self, id: Id) -> Rc<[Value]> {
        self.tables.items[id as usize].clone()
    }

    pub fn as_word(&self, value: Value) -> Option<i64> {
        if let Node::Word(word) = self.node(value) { Some(word) } else { None }
    }

    pub fn as_set(&self, value: Value) -> Option<Bits> {
        if let Node::Set(id) = self.node(value) { Some(self.sets.items[id as usize]) } else { None }
    }

    pub fn is_const(&self, value: Value) -> bool {
        matches!(self.node(value), Node::Word(_) | Node::Set(_))
    }

    fn push(&mut self, node: Node, sort: Sort) -> Value {
        self.nodes.push(node);
        self.sorts.push(sort);
        Value(self.nodes.len() as u32 - 1)
    }

    fn intern(&mut self, node: Node, sort: Sort) -> Value {
        if let Some(&value) = self.values.get(&node) {
            return value;
        }
        let value = self.push(node, sort);
        self.values.insert(node, value);
        value
    }

    /// A new parameter or result. It must never leave its sort.
    pub fn given(&mut self, sort: Sort) -> Value {
        self.push(Node::Given, sort)
    }

    /// Notes that a value keeps within a sort after all.
    pub fn narrow(&mut self, given: Value, sort: Sort) {
        if let (Sort::Word(a, b), Sort::Word(c, d)) = (self.sort(given), sort)
            && a.max(c) <= b.min(d)
        {
            self.sorts[given.index()] = Sort::Word(a.max(c), b.min(d));
        }
    }

    pub fn word(&mut self, word: i64) -> Value {
        self.intern(Node::Word(word), Sort::Word(word, word))
    }

    pub fn set(&mut self, bits: Bits) -> Value {
        let id = self.sets.id(bits);
        self.intern(Node::Set(id), Sort::Set)
    }

    /// The value of a node, folded or simplified where it can be.
    pub fn make(&mut self, node: Node) -> Value {
        if let Some(&value) = self.values.get(&node) {
            return value;
        }
        let folds = node.operands().all(|operand| self.is_const(operand));
        let folded = folds.then(|| self.evaluate(node, |operand| self.constant(operand))).flatten();
        let value = match folded {
            Some(constant) => self.of(constant),
            None => match crate::deep(|| self.simplify(node)) {
                Some(simpler) => simpler,
                None => match self.sort_of(node) {
                    Sort::Word(low, high) if low == high => self.word(low),
                    sort => self.push(node, sort),
                },
            },
        };
        self.values.insert(node, value);
        value
    }

    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.make(Node::Binary(op, a, b))
    }

    /// An operation whose second operand is a constant.
    pub fn with(&mut self, op: Binary, a: Value, b: i64) -> Value {
        let b = self.word(b);
        self.binary(op, a, b)
    }

    pub fn select(&mut self, test: Value, a: Value, b: Value) -> Value {
        self.make(Node::Select(test, a, b))
    }

    pub fn not(&mut self, test: Value) -> Value {
        self.binary(Binary::Xor, test, self.one)
    }

    pub fn both(&mut self, a: Value, b: Value) -> Value {
        self.select(a, b, self.zero)
    }

    pub fn either(&mut self, a: Value, b: Value) -> Value {
        self.select(a, self.one, b)
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        self.make(Node::Or(a, b))
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        self.make(Node::And(a, b))
    }

    pub fn minus(&mut self, a: Value, b: Value) -> Value {
        self.make(Node::Minus(a, b))
    }

    pub fn shift(&mut self, set: Value, dir: Dir) -> Value {
        self.make(Node::Shift(set, dir))
    }

    pub fn single(&mut self, cell: Value) -> Value {
        self.make(Node::Single(cell))
    }

    pub fn any(&mut self, set: Value) -> Value {
        self.make(Node::Any(set))
    }

    /// The union of sets, as a balanced tree.
    pub fn union(&mut self, sets: &[Value]) -> Value {
        self.balanced(sets, self.none, &Node::Or)
    }

    /// The sum of words, as a balanced tree.
    pub fn sum(&mut self, words: &[Value]) -> Value {
        self.balanced(words, self.zero, &|a, b| Node::Binary(Binary::Add, a, b))
    }

    pub fn balanced(
        &mut self,
        values: &[Value],
        empty: Value,
        join: &impl Fn(Value, Value) -> Node,
    ) -> Value {
        if values.len() < 2 {
            return values.first().copied().unwrap_or(empty);
        }
        let (left, right) = values.split_at(values.len() / 2);
        let (left, right) = (self.balanced(left, empty, join), self.balanced(right, empty, join));
        self.make(join(left, right))
    }

    /// Names a list of directions, without repeats or zero.
    pub fn dirs_id(&mut self, dirs: &[Dir]) -> Id {
        let mut dirs: Vec<Dir> = dirs.iter().copied().filter(|&dir| dir != Dir::ZERO).collect();
        dirs.sort();
        dirs.dedup();
        self.dirs.id(dirs.into())
    }

    /// Names the reverses of some directions.
    pub fn reversed(&mut self, dirs: Id) -> Id {
        self.dirs_id(&self.dirs(dirs).iter().map(|dir| dir.reverse()).collect::<Vec<_>>())
    }

    /// Names a table of constants of one sort.
    pub fn table_id(&mut self, members: Vec<Value>) -> Id {
        let sort = members.iter().map(|&member| self.sort(member)).reduce(Sort::hull);
        let id = self.tables.id(members.into());
        if id as usize == self.table_sorts.len() {
            self.table_sorts.push(sort.expect("a table has a member"));
        }
        id
    }

    /// Names a table that depends only on the board and some directions, and is made once.
    pub fn named_table(
        &mut self,
        name: &'static str,
        dirs: &[Dir],
        make: impl FnOnce(&mut Graph) -> Vec<Value>,
    ) -> Id {
        let key = (name, dirs.to_vec());
        if let Some(&id) = self.named_tables.get(&key) {
            return id;
        }
        let members = make(self);
        let id = self.table_id(members);
        self.named_tables.insert(key, id);
        id
    }

    /// [`Graph::named_table`] with a set for each index of a cell, and none for any other index.
    pub fn sets_by_cell(
        &mut self,
        name: &'static str,
        dirs: &[Dir],
        cells: impl Fn(&Grid, usize) -> Bits,
    ) -> Id {
        self.named_table(name, dirs, |graph| {
            let grid = graph.grid.clone();
            let cells = |at| if grid.all.contains(at) { cells(&grid, at) } else { Bits::NONE };
            (0..=64 * grid.words).map(|at| graph.set(cells(at))).collect()
        })
    }

    /// The words of a set.
    pub fn parts(&mut self, set: Value) -> Vec<Value> {
        (0..self.grid.words as u32).map(|at| self.make(Node::Part(set, at))).collect()
    }

    /// Names a table by cell. What isn't a cell of the board gets the first cell's member.
    pub fn cell_table(&mut self, mut member: impl FnMut(&mut Graph, usize) -> Value) -> Id {
        let all = self.grid.all;
        let filler = member(self, all.iter().next().unwrap_or(0));
        let indexes = 0..=64 * self.grid.words;
        let members = indexes.map(|at| if all.contains(at) { member(self, at) } else { filler });
        let members = members.collect();
        self.table_id(members)
    }

    /// The member of a list at an index, which is clamped to the list.
    pub fn pick(&mut self, members: &[Value], index: Value) -> Value {
        let index = self.with(Binary::Max, index, 0);
        let index = self.with(Binary::Min, index, members.len() as i64 - 1);
        if members.len() > 2 && members.iter().all(|&member| self.is_const(member)) {
            let table = self.table_id(members.to_vec());
            return self.make(Node::Lookup(table, index));
        }
        self.pick_from(members, 0, index)
    }

    fn pick_from(&mut self, members: &[Value], first: usize, index: Value) -> Value {
        if let [only] = members {
            return *only;
        }
        let half = members.len() / 2;
        let early = self.with(Binary::Less, index, (first + half) as i64);
        let left = self.pick_from(&members[..half], first, index);
        let right = self.pick_from(&members[half..], first + half, index);
        self.select(early, left, right)
    }
}

//! What each node means, on constants.

use super::{Graph, Id, Node, Sort};
use crate::flow::Value;
use crate::grid::{Bits, Dir};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Const {
    Word(i64),
    Set(Bits),
}

impl Const {
    fn word(self) -> i64 {
        let Const::Word(word) = self else { unreachable!("a set where a word belongs") };
        word
    }

    fn set(self) -> Bits {
        let Const::Set(bits) = self else { unreachable!("a word where a set belongs") };
        bits
    }
}

impl Graph {
    pub fn of(&mut self, constant: Const) -> Value {
        match constant {
            Const::Word(word) => self.word(word),
            Const::Set(bits) => self.set(bits),
        }
    }

    /// The value of a node that is a constant.
    pub fn constant(&self, value: Value) -> Const {
        match self.node(value) {
            Node::Word(word) => Const::Word(word),
            Node::Set(id) => Const::Set(self.sets.items[id as usize]),
            _ => unreachable!("not a constant"),
        }
    }

    /// The value of a node, given those of its operands; `None` if it isn't theirs alone.
    pub(super) fn evaluate(&self, node: Node, get: impl Fn(Value) -> Const) -> Option<Const> {
        let (grid, word, set) = (&self.grid, |v| get(v).word(), |v| get(v).set());
        let run = |from, dir, within| grid.reach(set(from), &[dir], set(within));
        Some(match node {
            Node::Given | Node::Slot(_) => return None,
            Node::Word(word) => Const::Word(word),
            Node::Set(id) => Const::Set(self.sets.items[id as usize]),
            Node::Unary(op, a) => Const::Word(op.apply(word(a) as u64) as i64),
            Node::Binary(op, a, b) => Const::Word(op.apply(word(a) as u64, word(b) as u64) as i64),
            Node::Select(test, a, b) => get(if word(test) != 0 { a } else { b }),
            Node::Lookup(table, index) => {
                let table = &self.tables.items[table as usize];
                self.constant(*table.get(word(index) as usize).unwrap_or(&table[0]))
            }
            Node::Member(same, _) | Node::Rarely(same) => get(same),
            Node::First(a) => Const::Word(set(a).iter().next().unwrap_or(64 * grid.words) as i64),
            Node::Last(a) => Const::Word(set(a).iter().last().unwrap_or(0) as i64),
            Node::CellOf(bit, base) => {
                Const::Word(word(base).wrapping_add(word(bit).trailing_zeros().into()))
            }
            Node::Offset(cell, by) => Const::Word(word(cell).wrapping_add(word(by))),
            Node::Single(cell) => Const::Set(Bits::single(word(cell) as usize) & grid.all),
            Node::Or(a, b) => Const::Set(set(a) | set(b)),
            Node::And(a, b) => Const::Set(set(a) & set(b)),
            Node::Minus(a, b) => Const::Set(set(a) - set(b)),
            Node::Xor(a, b) => Const::Set((set(a) | set(b)) - (set(a) & set(b))),
            Node::Carry(first, open) => {
                let (first, open) = (set(first).0[0], set(open).0[0]);
                Const::Set(Bits::from_words(&[open & !open.wrapping_add(first)]))
            }
            Node::Rest(a) => Const::Set(set(a).iter().skip(1).collect()),
            Node::Shift(a, dir) => Const::Set(grid.shift(set(a), dir)),
            Node::ShiftBy(a, x, y) => Const::Set(grid.shift(set(a), Dir::new(word(x), word(y)))),
            Node::Run(from, dir, within) => Const::Set(run(from, dir, within)),
            Node::Slide(from, dir, within) => {
                Const::Set(grid.shift(set(from) | run(from, dir, within), dir))
            }
            Node::Flood(from, within, dirs) => {
                let seeds = set(from) & set(within);
                Const::Set(seeds | grid.reach(seeds, &self.dirs(dirs), set(within)))
            }
            Node::HasLine(a, n, dirs) => {
                let cells = set(a);
                let starts_line = |at, dir| {
                    1 + grid.ray(at, dir).take_while(|&at| cells.contains(at)).count() >= n as usize
                };
                let found = |&dir: &Dir| cells.iter().any(|at| starts_line(at, dir));
                Const::Word(self.dirs(dirs).iter().any(found).into())
            }
            Node::Count(a) => Const::Word(set(a).count() as i64),
            Node::Any(a) => Const::Word((!set(a).is_empty()).into()),
            Node::Part(a, at) => Const::Word(set(a).0[at as usize] as i64),
        })
    }

    /// The nodes that `value` is computed from, itself included and in order, if `input` is the
    /// only thing that varies in it and there are at most `most`.
    pub fn recipe(&self, value: Value, input: Value, most: usize) -> Option<Vec<Value>> {
        let (mut steps, mut open) = (Vec::new(), vec![value]);
        while let Some(next) = open.pop() {
            if next == input || self.is_const(next) || steps.contains(&next) {
                continue;
            }
            if next < input || steps.len() == most || self.node(next).operands().count() == 0 {
                return None;
            }
            steps.push(next);
            open.extend(self.node(next).operands());
        }
        steps.sort();
        Some(steps)
    }

    /// The least and greatest word of an input; a set is the word of its bits.
    pub fn inputs(&self, input: Value) -> (i64, i64) {
        match self.sort(input) {
            Sort::Word(low, high) => (low, high),
            Sort::Set if self.grid.words == 1 => {
                (0, self.grid.all.0[0].min(i64::MAX as u64) as i64)
            }
            Sort::Set => (0, i64::MAX),
        }
    }

    /// The result of a [`Graph::recipe`] for one word of its input.
    pub fn follow(&self, recipe: &[Value], input: Value, word: i64) -> Const {
        let as_set = || Const::Set(Bits::from_words(&[word as u64]) & self.grid.all);
        let given = if self.sort(input) == Sort::Set { as_set() } else { Const::Word(word) };
        let mut known = Vec::with_capacity(recipe.len());
        for &step in recipe {
            let get = |value| match recipe.binary_search(&value) {
                Ok(at) => known[at],
                Err(_) if value == input => given,
                Err(_) => self.constant(value),
            };
            let result = self.evaluate(self.node(step), get).expect("a recipe has one input");
            known.push(result);
        }
        known.pop().unwrap_or(given)
    }

    /// The results of a recipe for every value in the range of its input.
    pub fn tabulate(&mut self, recipe: &[Value], input: Value) -> Id {
        let rename = |value| match recipe.binary_search(&value) {
            Ok(at) => Value(u32::MAX - 1 - at as u32),
            Err(_) if value == input => Value(u32::MAX),
            Err(_) => value,
        };
        let shape = recipe.iter().map(|&step| match self.node(step).map(rename) {
            Node::Member(cell, _) => Node::Member(cell, cell),
            node => node,
        });
        let key = (shape.collect(), self.sort(input));
        if let Some(&table) = self.recipe_tables.get(&key) {
            return table;
        }
        let (low, high) = self.inputs(input);
        let members = (low..=high).map(|word| self.of(self.follow(recipe, input, word))).collect();
        let table = self.table_id(members);
        self.recipe_tables.insert(key, table);
        table
    }
}

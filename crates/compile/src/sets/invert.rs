//! Turns loops over cells inside out: what is computed for one cell becomes one computation for
//! all cells at once. Each method gives `None` where the expression has no such form.

use rustc_hash::FxHashMap;

use super::{Const, Graph, Node};
use crate::arith::Binary;
use crate::flow::Value;
use crate::grid::Bits;

/// The most nodes that one inversion may visit.
const STEPS: usize = 2000;
/// The most nodes of a test that is tried on every cell while compiling.
const TRIED_NODES: usize = 60;

/// Inverts expressions in one cell.
pub struct Inverter<'a> {
    pub(super) graph: &'a mut Graph,
    pub(super) cell: Value,
    varies: FxHashMap<Value, bool>,
    steps: usize,
}

impl<'a> Inverter<'a> {
    pub fn new(graph: &'a mut Graph, cell: Value) -> Inverter<'a> {
        Inverter { graph, cell, varies: FxHashMap::default(), steps: STEPS }
    }

    /// Whether a value depends on the cell.
    pub(super) fn varies(&mut self, value: Value) -> bool {
        if value <= self.cell {
            return value == self.cell;
        }
        if let Some(&known) = self.varies.get(&value) {
            return known;
        }
        let mut operands = self.graph.node(value).operands();
        let varies = crate::deep(|| operands.any(|operand| self.varies(operand)));
        self.varies.insert(value, varies);
        varies
    }

    pub(super) fn visit<T>(&mut self, then: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.steps = self.steps.checked_sub(1)?;
        crate::deep(|| then(self))
    }

    /// The operands of an intersection, the one that varies first, unless both do.
    pub(super) fn masked(&mut self, a: Value, b: Value) -> Option<(Value, Value)> {
        match (self.varies(a), self.varies(b)) {
            (_, false) => Some((a, b)),
            (false, true) => Some((b, a)),
            (true, true) => None,
        }
    }

    /// `yes` where the test passes, and `no` elsewhere.
    fn blend(&mut self, test: Value, yes: Value, no: Value) -> Option<Value> {
        let passing = self.passing(test)?;
        let yes = self.graph.and(yes, passing);
        let no = if self.graph.as_set(yes).is_none() && yes == passing {
            no
        } else {
            self.graph.minus(no, passing)
        };
        Some(self.graph.or(yes, no))
    }

    /// The cells for which a test is true.
    pub fn passing(&mut self, test: Value) -> Option<Value> {
        let (all, none) = (self.graph.all, self.graph.none);
        if !self.varies(test) {
            return Some(self.graph.select(test, all, none));
        }
        if let Some(recipe) = self.graph.recipe(test, self.cell, TRIED_NODES) {
            let graph = &*self.graph;
            let passes =
                |&at: &usize| graph.follow(&recipe, self.cell, at as i64) != Const::Word(0);
            let cells: Bits = graph.grid.all.iter().filter(passes).collect();
            return Some(self.graph.set(cells));
        }
        self.visit(|this| {
            if let Some(inner) = this.graph.denied(test) {
                let passing = this.passing(inner)?;
                return Some(this.graph.minus(all, passing));
            }
            match this.graph.node(test) {
                Node::Select(first, a, b) => {
                    let (a, b) = (this.passing(a)?, this.passing(b)?);
                    this.blend(first, a, b)
                }
                Node::Any(set) => this.reaching(set, all),
                Node::Binary(Binary::Eq, a, b) => {
                    let (cell, other) = this.masked(a, b)?;
                    (cell == this.cell).then(|| this.graph.single(other))
                }
                _ => None,
            }
        })
    }

    /// The cells whose `set` meets `goal`, which doesn't vary.
    fn reaching(&mut self, set: Value, goal: Value) -> Option<Value> {
        if !self.varies(set) {
            let met = self.graph.and(set, goal);
            let met = self.graph.any(met);
            return self.passing(met);
        }
        self.visit(|this| {
            let (inner, goal) = match this.graph.node(set) {
                Node::Single(cell) => return (cell == this.cell).then_some(goal),
                Node::Or(a, b) => {
                    let (a, b) = (this.reaching(a, goal)?, this.reaching(b, goal)?);
                    return Some(this.graph.or(a, b));
                }
                Node::Select(test, a, b) => {
                    let (a, b) = (this.reaching(a, goal)?, this.reaching(b, goal)?);
                    return this.blend(test, a, b);
                }
                Node::And(a, b) => {
                    let (inner, mask) = this.masked(a, b)?;
                    (inner, this.graph.and(goal, mask))
                }
                Node::Minus(a, b) if !this.varies(b) => (a, this.graph.minus(goal, b)),
                Node::Shift(a, dir) => (a, this.graph.shift(goal, dir.reverse())),
                Node::Run(a, dir, within) if !this.varies(within) => {
                    let goal = this.graph.and(goal, within);
                    (a, this.graph.make(Node::Slide(goal, dir.reverse(), within)))
                }
                Node::Slide(a, dir, within) if !this.varies(within) => {
                    (a, this.graph.make(Node::Slide(goal, dir.reverse(), within)))
                }
                Node::Flood(a, within, dirs) if !this.varies(within) => {
                    let back = this.graph.reversed(dirs);
                    (a, this.graph.make(Node::Flood(goal, within, back)))
                }
                _ => return None,
            };
            this.reaching(inner, goal)
        })
    }

    /// The union of `set` over the cells of `over`, which doesn't vary.
    pub fn union_over(&mut self, set: Value, over: Value) -> Option<Value> {
        if !self.varies(set) {
            let some = self.graph.any(over);
            return Some(self.graph.select(some, set, self.graph.none));
        }
        self.visit(|this| {
            let node = match this.graph.node(set) {
                Node::Single(cell) => return (cell == this.cell).then_some(over),
                Node::Or(a, b) => Node::Or(this.union_over(a, over)?, this.union_over(b, over)?),
                Node::Select(test, a, b) => {
                    let passing = this.passing(test)?;
                    let (yes, no) =
                        (this.graph.and(over, passing), this.graph.minus(over, passing));
                    Node::Or(this.union_over(a, yes)?, this.union_over(b, no)?)
                }
                Node::And(a, b) => {
                    let (inner, mask) = this.masked(a, b)?;
                    Node::And(this.union_over(inner, over)?, mask)
                }
                Node::Minus(a, b) if !this.varies(b) => Node::Minus(this.union_over(a, over)?, b),
                Node::Shift(a, dir) => Node::Shift(this.union_over(a, over)?, dir),
                Node::Run(a, dir, within) if !this.varies(within) => {
                    Node::Run(this.union_over(a, over)?, dir, within)
                }
                Node::Slide(a, dir, within) if !this.varies(within) => {
                    Node::Slide(this.union_over(a, over)?, dir, within)
                }
                Node::Flood(a, within, dirs) if !this.varies(within) => {
                    Node::Flood(this.union_over(a, over)?, within, dirs)
                }
                _ => return None,
            };
            Some(this.graph.make(node))
        })
    }
}

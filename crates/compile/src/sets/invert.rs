//! Turns loops over cells inside out: what is computed for one cell becomes one computation for
//! all cells at once. Each method gives `None` where the expression has no such form.

use rustc_hash::FxHashMap;

use super::{Const, Graph, Node};
use crate::arith::Binary;
use crate::flow::Value;
use crate::grid::{Bits, Dir};

/// The most nodes that one inversion may visit.
const STEPS: usize = 2000;
/// The most nodes of a test that is tried on every cell while compiling.
const TRIED_NODES: usize = 60;

/// The set `shift(cell, dir) & mask`, where the mask doesn't depend on the cell.
pub type Leap = (Dir, Value);

/// Inverts expressions in one cell.
pub struct Inverter<'a> {
    graph: &'a mut Graph,
    cell: Value,
    varies: FxHashMap<Value, bool>,
    steps: usize,
}

impl<'a> Inverter<'a> {
    pub fn new(graph: &'a mut Graph, cell: Value) -> Inverter<'a> {
        Inverter { graph, cell, varies: FxHashMap::default(), steps: STEPS }
    }

    /// Whether a value depends on the cell.
    fn varies(&mut self, value: Value) -> bool {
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

    fn visit<T>(&mut self, then: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.steps = self.steps.checked_sub(1)?;
        crate::deep(|| then(self))
    }

    /// The operands of an intersection, the one that varies first, unless both do.
    fn masked(&mut self, a: Value, b: Value) -> Option<(Value, Value)> {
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
                    let back: Vec<Dir> =
                        this.graph.dirs(dirs).iter().map(|d| d.reverse()).collect();
                    let back = this.graph.dirs_id(&back);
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

    /// `set` as a union of leaps from the cell, each in a direction of its own.
    pub fn leaps(&mut self, set: Value) -> Option<Vec<Leap>> {
        if !self.varies(set) {
            return (set == self.graph.none).then(Vec::new);
        }
        self.visit(|this| match this.graph.node(set) {
            Node::Single(cell) => (cell == this.cell).then(|| vec![(Dir::ZERO, this.graph.all)]),
            Node::Or(a, b) => this.combine(a, b, |graph, _, a, b| graph.or(a, b)),
            Node::Select(test, a, b) => {
                let passing = this.passing(test)?;
                this.combine(a, b, |graph, dir, a, b| {
                    let landings = graph.shift(passing, dir);
                    let (a, b) = (graph.and(a, landings), graph.minus(b, landings));
                    graph.or(a, b)
                })
            }
            Node::And(a, b) => match this.masked(a, b) {
                Some((inner, mask)) => this.map(inner, |graph, dir, a| (dir, graph.and(a, mask))),
                None => this.combine(a, b, |graph, _, a, b| graph.and(a, b)),
            },
            Node::Minus(a, b) if this.varies(b) => {
                this.combine(a, b, |graph, _, a, b| graph.minus(a, b))
            }
            Node::Minus(a, b) => this.map(a, |graph, dir, a| (dir, graph.minus(a, b))),
            Node::Shift(a, step) => {
                this.map(a, |graph, dir, a| (dir.plus(step), graph.shift(a, step)))
            }
            _ => None,
        })
    }

    fn map(
        &mut self,
        set: Value,
        change: impl Fn(&mut Graph, Dir, Value) -> Leap,
    ) -> Option<Vec<Leap>> {
        let mut leaps = self.leaps(set)?;
        leaps.iter_mut().for_each(|leap| *leap = change(self.graph, leap.0, leap.1));
        leaps.retain(|&(dir, mask)| {
            mask != self.graph.none && (dir == Dir::ZERO || self.graph.grid.longest_ray(dir) > 0)
        });
        Some(leaps)
    }

    /// Joins the masks that two sets have for each direction.
    fn combine(
        &mut self,
        a: Value,
        b: Value,
        join: impl Fn(&mut Graph, Dir, Value, Value) -> Value,
    ) -> Option<Vec<Leap>> {
        let (a, b, none) = (self.leaps(a)?, self.leaps(b)?, self.graph.none);
        let mask = |of: &[Leap], dir| of.iter().find(|leap| leap.0 == dir).map_or(none, |l| l.1);
        let mut dirs: Vec<Dir> = a.iter().chain(&b).map(|leap| leap.0).collect();
        dirs.sort();
        dirs.dedup();
        let joined = dirs.iter().map(|&d| (d, join(self.graph, d, mask(&a, d), mask(&b, d))));
        Some(joined.filter(|leap| leap.1 != none).collect())
    }
}

//! Whether two sets meet can often be told without computing one of them in full.

use rustc_hash::FxHashMap;

use super::{Lowering, Words};
use crate::flow::{Exit, Function, Inst, Pending, Value};
use crate::sets::{Graph, Id, Node};

/// The fewest rays that are worth a test of whether any of them can matter.
const MANY_RAYS: usize = 4;

/// How many nodes and instructions of a function use each value.
pub fn count_uses(graph: &Graph, function: &Function) -> FxHashMap<Value, usize> {
    let mut open: Vec<Value> = Vec::new();
    for block in &function.blocks {
        open.extend(block.insts.iter().flat_map(Inst::uses));
        open.extend(block.exit.edges().iter().flat_map(|edge| &edge.args));
        match &block.exit {
            Exit::Branch(test, _) => open.push(*test),
            Exit::Return(values) => open.extend(values),
            Exit::Jump(_) | Exit::Fault(_) => {}
        }
    }
    let mut uses = FxHashMap::default();
    while let Some(value) = open.pop() {
        let count = uses.entry(value).or_insert(0);
        *count += 1;
        if *count == 1 {
            open.extend(graph.node(value).operands());
        }
    }
    uses
}

impl Lowering<'_> {
    /// Whether a set isn't empty, if it is an intersection that has a shorter way.
    pub(super) fn meets(&mut self, set: Value) -> Option<Words> {
        let Node::And(a, b) = self.graph.node(set) else { return None };
        [(a, b), (b, a)].into_iter().find_map(|(costly, other)| {
            self.recall(costly).is_none().then_some(())?;
            (self.flood_meets(set, costly, other))
                .or_else(|| self.rays_meet(set, costly, other))
                .or_else(|| self.pattern_meets(costly, other))
        })
    }

    fn pattern_meets(&mut self, union: Value, goal: Value) -> Option<Words> {
        let test = self.graph.pattern_holds(union, self.graph.only_cell(goal)?)?;
        Some(self.words(test))
    }

    /// Whether one cell is among some steps from a set, told by the steps back from that cell.
    fn steps_meet(&mut self, steps: Value, goal: Value) -> Option<Value> {
        let (source, dirs) = self.as_steps(steps)?;
        let back: Vec<Value> =
            dirs.iter().map(|dir| self.graph.shift(goal, dir.reverse())).collect();
        let near = self.graph.union(&back);
        let met = self.graph.and(near, source);
        Some(self.graph.any(met))
    }

    /// Whether one cell is in a flood. Often it is a seed, which shows before the others are known.
    fn flood_holds(&mut self, goal: Value, from: Value, within: Value, dirs: Id) -> Words {
        let (back, mut ends) = (self.graph.reversed(dirs), Vec::new());
        if self.graph.grid.words > 1
            && self.recall(from).is_none()
            && self.graph.surely_within(goal, within)
            && let Some(is_seed) = self.steps_meet(from, goal)
        {
            let is_seed = self.word(is_seed);
            let [yes, no] = self.code.branch(is_seed);
            ends.extend(yes.map(|edge| Pending { values: vec![self.code.constant(1)], ..edge }));
            if self.code.land(no).is_none() {
                return self.code.land(ends).expect("one side of a branch is taken");
            }
        }
        let found = self.flood(goal, within, back, Some(from));
        ends.extend(self.code.flow.leave(found));
        self.code.land(ends).expect("a flood ends")
    }

    /// A flood that nothing else needs stops when it arrives. One cell is best sought from itself.
    fn flood_meets(&mut self, set: Value, flood: Value, goal: Value) -> Option<Words> {
        let Node::Flood(from, within, dirs) = self.graph.node(flood) else { return None };
        if self.graph.only_cell(goal).is_some() {
            return Some(self.flood_holds(goal, from, within, dirs));
        }
        let alone = [set, flood].iter().all(|value| self.uses.get(value) == Some(&1));
        alone.then(|| self.flood(from, within, dirs, Some(goal)))
    }

    /// Rays from one cell are followed only if the goal lies on one of them, blockers aside.
    fn rays_meet(&mut self, set: Value, rays: Value, goal: Value) -> Option<Words> {
        let (mut open, mut found) = (vec![rays], Vec::new());
        while let Some(part) = open.pop().filter(|_| found.len() < 64 && open.len() < 64) {
            match self.graph.node(part) {
                Node::Or(a, b) => open.extend([a, b]),
                Node::Run(from, dir, _) | Node::Slide(from, dir, _) => {
                    found.push((self.graph.only_cell(from)?, dir))
                }
                _ => return None,
            }
        }
        let cell = found.first()?.0;
        if !open.is_empty()
            || !(MANY_RAYS..64).contains(&found.len())
            || found.iter().any(|ray| ray.0 != cell)
        {
            return None;
        }
        let table = self.graph.rays(&found.iter().map(|ray| ray.1).collect::<Vec<_>>());
        let star = self.graph.make(Node::Lookup(table, cell));
        let near = self.graph.and(star, goal);
        let near = self.words(near);
        let possible = self.any(&near);
        let [yes, no] = self.code.branch(possible);
        let mut ends = Vec::from_iter(no);
        ends.iter_mut().for_each(|edge| edge.values = vec![self.code.constant(0)]);
        if self.code.land(yes).is_some() {
            let words = self.words(set);
            let meets = self.any(&words);
            ends.extend(self.code.flow.leave(vec![meets]));
        }
        self.code.land(ends)
    }
}

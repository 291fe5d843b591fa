//! Whether two sets meet can often be told without computing one of them in full.

use rustc_hash::FxHashMap;

use super::{Lowering, Words};
use crate::flow::{Exit, Function, Inst, Value};
use crate::sets::{Graph, Node};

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
            self.flood_meets(set, costly, other).or_else(|| self.rays_meet(set, costly, other))
        })
    }

    /// A flood that nothing else needs stops when it arrives. One cell is best sought from itself.
    fn flood_meets(&mut self, set: Value, flood: Value, goal: Value) -> Option<Words> {
        let Node::Flood(from, within, dirs) = self.graph.node(flood) else { return None };
        if self.graph.only_cell(goal).is_some() {
            let back = self.graph.reversed(dirs);
            return Some(self.flood(goal, within, back, Some(from)));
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

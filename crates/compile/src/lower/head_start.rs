//! A flood from a fixed set, round some obstacles, is known beforehand as far as the first
//! obstacle, and from the last one on. Where the obstacles lie close together, little is left to do.

use super::Lowering;
use crate::flow::Value;
use crate::grid::{Bits, Dir};
use crate::sets::{Graph, Id, Node};

impl Lowering<'_> {
    /// Cells that a flood surely reaches, from tables.
    pub(super) fn head_start(&mut self, from: Value, within: Value, dirs: Id) -> Option<Value> {
        let graph = &mut *self.graph;
        let Node::Minus(region, obstacles) = graph.node(within) else { return None };
        let (seeds, open) = (graph.as_set(from)?, graph.as_set(region)?);
        let tables = self.tables.head_starts.entry((from, region, dirs)).or_insert_with(|| {
            let (steps, indexes) = (graph.dirs(dirs), 0..=64 * graph.grid.words);
            let before = floods(graph, seeds, open, &steps, indexes.clone());
            let mut after = floods(graph, seeds, open, &steps, indexes.rev());
            after.reverse();
            [before, after].map(|members| graph.table_id(members))
        });
        let (first, last) = (graph.make(Node::First(obstacles)), graph.make(Node::Last(obstacles)));
        let before = graph.make(Node::Lookup(tables[0], first));
        let after = graph.make(Node::Lookup(tables[1], last));
        Some(graph.or(before, after))
    }
}

/// For each index, the flood within those cells of `open` that come before it in this order.
fn floods(
    graph: &mut Graph,
    seeds: Bits,
    open: Bits,
    dirs: &[Dir],
    order: impl Iterator<Item = usize>,
) -> Vec<Value> {
    let (mut reached, mut waiting, mut all) = (Bits::NONE, Bits::NONE, Vec::new());
    for at in order {
        all.push(graph.set(reached));
        if !open.contains(at) {
            continue;
        }
        waiting = waiting | Bits::single(at);
        let grid = &graph.grid;
        let mut sources = dirs.iter().filter_map(|dir| grid.step(at, dir.reverse()));
        let joins = seeds.contains(at) || sources.any(|source| reached.contains(source));
        let mut next = Vec::from_iter(joins.then_some(at));
        while let Some(cell) = next.pop() {
            if waiting.contains(cell) {
                (reached, waiting) = (reached | Bits::single(cell), waiting - Bits::single(cell));
                next.extend(dirs.iter().filter_map(|&dir| grid.step(cell, dir)));
            }
        }
    }
    all
}

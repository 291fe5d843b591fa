//! Turns branches that only choose values into selections, which later passes can see through.

use rustc_hash::FxHashMap;

use super::control::LabelId;
use super::{Front, MEMORY, UNSET, Values};
use crate::arith::Binary;
use crate::flow::{Address, Block, BlockId, Checkpoint, Exit, Inst, Value};
use crate::sets::Sort;

/// The most per-cell values that are worth reading in vain to save a branch.
const MOST_LOADS: usize = 16;

impl Front<'_> {
    /// Lands on a label. If every path from `start` leads there, with nothing on the way but
    /// checks and a few reads, the branches between are replaced by selections.
    pub(super) fn land_flat(&mut self, start: Checkpoint, label: LabelId) -> Option<Values> {
        let blocks = &self.flow.function.blocks;
        let region: Vec<BlockId> =
            [start.block].into_iter().chain(start.blocks..blocks.len()).collect();
        let plain = |block: &Block| {
            !block.is_loop
                && block.params.is_empty()
                && block
                    .insts
                    .iter()
                    .all(|inst| matches!(inst, Inst::Check(..)) || self.reads_array(inst))
        };
        let edges = || region.iter().flat_map(|&id| blocks[id].exit.edges());
        let flattens = region.len() > 1
            && !self.labels[label].edges.is_empty()
            && region[1..].iter().all(|&id| plain(&blocks[id]))
            && region[1..]
                .iter()
                .flat_map(|&id| &blocks[id].insts)
                .filter(|inst| self.reads_array(inst))
                .count()
                <= MOST_LOADS
            && region.iter().all(|&id| !matches!(blocks[id].exit, Exit::Return(_)))
            && edges().all(|edge| edge.to >= start.blocks)
            && edges().filter(|edge| edge.is_open()).count() == self.labels[label].edges.len();
        if !flattens {
            return self.land(label);
        }
        let checks = self.guarded_checks(&region);
        let values = self.selected_values(&region, label);
        let insts = self.flow.function.blocks[start.block].insts.len();
        self.flow.undo(Checkpoint { insts, ..start });
        checks.into_iter().for_each(|check| self.flow.push(check));
        Some(self.arrive(label, values))
    }

    /// Whether an instruction reads a number or a truth value of a cell.
    fn reads_array(&self, inst: &Inst) -> bool {
        let Inst::Load(value, at) = inst else { return false };
        let per_cell = at.index.is_some() && self.layout.arrays.contains(&at.offset);
        per_cell
            && at.base == self.env[MEMORY]
            && [Sort::INT, Sort::BOOL].contains(&self.graph.sort(*value))
    }

    /// The reads of a region, and its checks and faults, each with the condition under which it is reached.
    fn guarded_checks(&mut self, region: &[BlockId]) -> Vec<Inst> {
        let (blocks, graph) = (&self.flow.function.blocks, &mut self.graph);
        let mut reached = FxHashMap::from_iter([(region[0], graph.one)]);
        let mut checks = Vec::new();
        for (at, &id) in region.iter().enumerate() {
            let (here, block) = (reached[&id], &blocks[id]);
            for inst in block.insts.iter().filter(|_| at > 0) {
                checks.push(match *inst {
                    Inst::Check(fails, site) => Inst::Check(graph.both(here, fails), site),
                    // The cell may be no cell where the read wasn't meant to happen.
                    Inst::Load(value, at) => {
                        let last = graph.grid.span() as i64 - 1;
                        Inst::Load(
                            value,
                            Address {
                                index: at.index.map(|cell| graph.with(Binary::Min, cell, last)),
                                ..at
                            },
                        )
                    }
                    _ => unreachable!("the region has nothing else"),
                });
            }
            let taken = match block.exit {
                Exit::Branch(test, _) => [test, graph.not(test)],
                _ => [graph.one; 2],
            };
            if let Exit::Fault(site) = block.exit {
                checks.push(Inst::Check(here, site));
            }
            for (edge, taken) in block.exit.edges().iter().zip(taken).filter(|e| !e.0.is_open()) {
                let (way, other) = (graph.both(here, taken), reached.get(&edge.to).copied());
                reached.insert(edge.to, other.map_or(way, |other| graph.either(other, way)));
            }
        }
        checks
    }

    /// What arrives at the label from the start of a region.
    fn selected_values(&mut self, region: &[BlockId], label: LabelId) -> Values {
        let edges = std::mem::take(&mut self.labels[label].edges).into_iter();
        let mut carried: FxHashMap<_, _> = edges.map(|e| ((e.from, e.arm), e.values)).collect();
        // Missing for a block from which every path faults.
        let mut from: FxHashMap<BlockId, Values> = FxHashMap::default();
        for &id in region.iter().rev() {
            let exit = &self.flow.function.blocks[id].exit;
            let arms = exit.edges().iter().enumerate();
            let mut arms = arms.filter_map(|(arm, edge)| {
                carried.remove(&(id, arm)).or_else(|| from.get(&edge.to).cloned())
            });
            let values = match (arms.next(), arms.next(), exit) {
                (Some(yes), Some(no), Exit::Branch(test, _)) => {
                    let select = |(a, b): (Value, Value)| match a == UNSET || b == UNSET {
                        true => UNSET,
                        false if a == b => a,
                        false => self.graph.select(*test, a, b),
                    };
                    yes.into_iter().zip(no).map(select).collect()
                }
                (Some(only), ..) => only,
                _ => continue,
            };
            self.work += values.len() / 16;
            from.insert(id, values);
        }
        from.remove(&region[0]).expect("an edge reaches the label")
    }
}

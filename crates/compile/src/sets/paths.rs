//! Finds the directions by which a set of cells follows from one cell.

use std::collections::BTreeMap;

use super::{Graph, Id, Inverter, Node};
use crate::flow::Value;
use crate::grid::{Bits, Dir};

/// The most directions that are looked for in a table.
const MOST_TABLED_LEAPS: usize = 16;

/// The set `shift(cell, dir) & mask`, where the mask doesn't depend on the cell.
pub type Leap = (Dir, Value);

/// The set `run(cell & from, dir, within) & mask`, or the same with a slide. None of the three
/// sets depends on the cell.
pub struct Run {
    pub from: Value,
    pub dir: Dir,
    pub within: Value,
    pub slides: bool,
    pub mask: Value,
}

/// A union of leaps, each in a direction of its own, and of runs.
pub struct Paths {
    pub leaps: Vec<Leap>,
    pub runs: Vec<Run>,
}

impl Paths {
    fn mask(mut self, mut change: impl FnMut(Value) -> Value) -> Paths {
        let masks = self.leaps.iter_mut().map(|leap| &mut leap.1);
        masks
            .chain(self.runs.iter_mut().map(|run| &mut run.mask))
            .for_each(|mask| *mask = change(*mask));
        self
    }

    /// The paths from those cells only that lie in a set.
    fn only_from(mut self, graph: &mut Graph, cells: Value) -> Paths {
        for (dir, mask) in &mut self.leaps {
            let landings = graph.shift(cells, *dir);
            *mask = graph.and(*mask, landings);
        }
        self.runs.iter_mut().for_each(|run| run.from = graph.and(run.from, cells));
        self
    }

    fn union(mut self, graph: &mut Graph, other: Paths) -> Paths {
        for (dir, mask) in other.leaps {
            match self.leaps.iter_mut().find(|leap| leap.0 == dir) {
                Some(leap) => leap.1 = graph.or(leap.1, mask),
                None => self.leaps.push((dir, mask)),
            }
        }
        self.runs.extend(other.runs);
        self
    }
}

impl Graph {
    /// A table of sets by cell as leaps, if it takes few.
    fn leaps_in(&mut self, table: Id) -> Option<Vec<Leap>> {
        let (members, stride) = (self.table(table), self.grid.stride as i64);
        let mut landings = BTreeMap::<Dir, Bits>::new();
        for from in self.grid.all.iter() {
            for to in self.as_set(*members.get(from)?)?.iter() {
                let (a, b) = (from as i64, to as i64);
                let dir = Dir::new(b % stride - a % stride, b / stride - a / stride);
                let cells = landings.entry(dir).or_default();
                *cells = *cells | Bits::single(to);
                (landings.len() <= MOST_TABLED_LEAPS).then_some(())?;
            }
        }
        Some(landings.into_iter().map(|(dir, cells)| (dir, self.set(cells))).collect())
    }
}

impl Inverter<'_> {
    pub fn paths(&mut self, set: Value) -> Option<Paths> {
        if let Some(leaps) = self.leaps(set) {
            return Some(Paths { leaps, runs: Vec::new() });
        }
        self.varies(set).then_some(())?;
        self.visit(|this| match this.graph.node(set) {
            Node::Or(a, b) => {
                let (a, b) = (this.paths(a)?, this.paths(b)?);
                Some(a.union(this.graph, b))
            }
            Node::Select(test, a, b) => {
                let (passing, a, b) = (this.passing(test)?, this.paths(a)?, this.paths(b)?);
                let failing = this.graph.minus(this.graph.all, passing);
                let (a, b) = (a.only_from(this.graph, passing), b.only_from(this.graph, failing));
                Some(a.union(this.graph, b))
            }
            Node::And(a, b) => {
                let (inner, kept) = this.masked(a, b)?;
                Some(this.paths(inner)?.mask(|mask| this.graph.and(mask, kept)))
            }
            Node::Minus(a, b) if !this.varies(b) => {
                Some(this.paths(a)?.mask(|mask| this.graph.minus(mask, b)))
            }
            node @ (Node::Run(from, dir, within) | Node::Slide(from, dir, within))
                if !this.varies(within) =>
            {
                let [(Dir::ZERO, from)] = this.leaps(from)?[..] else { return None };
                let run = Run {
                    from,
                    dir,
                    within,
                    slides: matches!(node, Node::Slide(..)),
                    mask: this.graph.all,
                };
                Some(Paths { leaps: Vec::new(), runs: vec![run] })
            }
            _ => None,
        })
    }

    /// `set` as a union of leaps from the cell, each in a direction of its own.
    fn leaps(&mut self, set: Value) -> Option<Vec<Leap>> {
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
            Node::Lookup(table, cell) if cell == this.cell => this.graph.leaps_in(table),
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

//! A union of fixed groups of cells, each there if a set fills or meets some fixed cells, as mills
//! and winning lines are. Whether one cell is in it depends only on the groups that hold that cell.

use super::{Graph, Node};
use crate::flow::Value;
use crate::grid::Bits;

/// The most groups that are looked at.
const MOST_GROUPS: usize = 512;
/// Looking a group up pays if there are this many times more groups than any cell has.
const LEAST_SAVING: usize = 3;

/// What decides on each group, apart from the fixed cells that it looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Test {
    set: Value,
    /// Whether it asks for cells outside the set, or else inside.
    outside: bool,
    /// Whether the group is there if there are some, or else if there are none.
    some: bool,
}

impl Graph {
    /// Whether a cell lies in such a union.
    pub fn pattern_holds(&mut self, union: Value, cell: Value) -> Option<Value> {
        let (test, groups) = self.groups(union)?;
        let of_cell = |at| groups.iter().filter(move |(group, _)| group.contains(at));
        let most = self.grid.all.iter().map(|at| of_cell(at).count()).max()?;
        (most * LEAST_SAVING <= groups.len()).then_some(())?;
        let mut found = self.zero;
        for nth in 0..most {
            // A cell with fewer groups asks about its first again.
            let table = self.cell_table(|graph, at| {
                let group = of_cell(at).nth(nth).or(of_cell(at).next());
                group.map_or(graph.none, |&(_, tested)| tested)
            });
            let tested = self.make(Node::Lookup(table, cell));
            let join = if test.outside { Node::Minus } else { Node::And };
            let cells = self.make(join(tested, test.set));
            let some = self.any(cells);
            let there = if test.some { some } else { self.not(some) };
            found = self.either(found, there);
        }
        let covered = self.set(groups.iter().fold(Bits::NONE, |all, &(group, _)| all | group));
        let covered = self.holds(covered, cell);
        Some(self.both(covered, found))
    }

    /// The test that the groups of a union share, and each with the constant that it is tested on.
    fn groups(&self, union: Value) -> Option<(Test, Vec<(Bits, Value)>)> {
        let (mut shared, mut groups, mut open) = (None, Vec::new(), vec![union]);
        while let Some(part) = open.pop() {
            (groups.len() + open.len() < MOST_GROUPS).then_some(())?;
            let (test, group, some) = match self.node(part) {
                Node::Or(a, b) => {
                    open.extend([a, b]);
                    continue;
                }
                Node::Select(test, group, no) if no == self.none => (test, group, true),
                Node::Select(test, no, group) if no == self.none => (test, group, false),
                _ => return None,
            };
            let Node::Any(cells) = self.node(test) else { return None };
            let (tested, set, outside) = match self.node(cells) {
                Node::Minus(tested, set) => (tested, set, true),
                Node::And(set, tested) => (tested, set, false),
                _ => return None,
            };
            let test = Test { set, outside, some };
            (self.is_const(tested) && *shared.get_or_insert(test) == test).then_some(())?;
            groups.push((self.as_set(group)?, tested));
        }
        Some((shared?, groups))
    }
}

//! Runs and lines as shifts, doubling their reach at each step.

use super::{Graph, Id, Node};
use crate::flow::Value;
use crate::grid::Dir;

impl Graph {
    /// `run(from, dir, within)`, as far as `longest` steps at least.
    pub fn fill(&mut self, from: Value, dir: Dir, within: Value, longest: usize) -> Value {
        let entered = self.columns_after(dir.dx);
        // The cells that end `stride` steps in a row within the set.
        let (mut open, mut stride) = (self.and(within, entered), 1);
        let first = self.shift(from, dir);
        let (mut reached, mut length) = (self.and(first, open), 1);
        if self.grid.words == 1 && dir == Dir::new(1, 0) {
            // A second start within a run takes the carry's place, and so is added back.
            let passed = self.make(Node::Carry(reached, open));
            return self.or(reached, passed);
        }
        while length < longest {
            if length >= 2 * stride && length + stride < longest {
                let before = self.shift(open, dir.times(stride as i64));
                (open, stride) = (self.and(open, before), 2 * stride);
            }
            let further = self.shift(reached, dir.times(stride as i64));
            let further = self.and(further, open);
            (reached, length) = (self.or(reached, further), length + stride);
        }
        reached
    }

    /// A run without the cells at the far edge, which is all that the step after it needs. A
    /// direction and its reverse then share one mask.
    pub fn inner_run(&mut self, from: Value, dir: Dir, within: Value) -> Value {
        let inside = |at: usize, step: i16, side: usize| {
            (step.unsigned_abs().into()..side.saturating_sub(step.unsigned_abs().into()))
                .contains(&at)
        };
        let grid = &self.grid;
        let inner = self.set(grid.cells_where(|column, row| {
            inside(column, dir.dx, grid.width) && inside(row, dir.dy, grid.height)
        }));
        let within = self.and(within, inner);
        self.fill(from, dir, within, self.grid.longest_ray(dir) - 1)
    }

    /// The cells in the columns that a step sideways can land in. Directions share these masks.
    fn columns_after(&mut self, dx: i16) -> Value {
        let width = self.grid.width as i64;
        self.set(
            self.grid
                .cells_where(|column, _| (0..width).contains(&(column as i64 - i64::from(dx)))),
        )
    }

    /// The cells that end `n` or more in a row, for `n` of at least 2.
    pub fn line_ends(&mut self, set: Value, n: usize, dir: Dir) -> Value {
        if self.grid.longest_ray(dir) + 1 < n {
            return self.none;
        }
        let (mut ends, mut length) = (set, 1);
        while length < n {
            let more = length.min(n - length);
            let before = self.shift(ends, dir.times(more as i64));
            (ends, length) = (self.and(ends, before), length + more);
        }
        ends
    }

    /// The cells that lie in `n` or more in a row, for `n` of at least 2.
    pub fn lines(&mut self, set: Value, n: usize, dir: Dir) -> Value {
        let ends = self.line_ends(set, n, dir);
        let rest = self.make(Node::Run(ends, dir.reverse(), set));
        self.or(ends, rest)
    }

    /// Names the directions of lines, of which a direction and its reverse are one.
    pub fn axes(&mut self, dirs: &[Dir]) -> Id {
        let upward = |&dir: &Dir| if (dir.dy, dir.dx) < (0, 0) { dir.reverse() } else { dir };
        self.dirs_id(&dirs.iter().map(upward).collect::<Vec<_>>())
    }

    /// A node in terms of simpler ones, where that is the way to compute it.
    pub fn expand(&mut self, node: Node) -> Option<Value> {
        Some(match node {
            Node::Run(from, dir, within) => {
                self.fill(from, dir, within, self.grid.longest_ray(dir))
            }
            Node::Slide(from, dir, within) => {
                let run = self.fill(from, dir, within, self.grid.longest_ray(dir) - 1);
                let passed = self.or(from, run);
                self.shift(passed, dir)
            }
            Node::Shift(run, step) => match self.node(run) {
                Node::Run(from, dir, within) if dir == step && self.only_cell(from).is_none() => {
                    let run = self.inner_run(from, dir, within);
                    self.shift(run, dir)
                }
                _ => return None,
            },
            Node::HasLine(set, n, dirs) => {
                let dirs = self.dirs(dirs);
                let ends: Vec<_> =
                    dirs.iter().map(|&d| self.line_ends(set, n as usize, d)).collect();
                let ends = self.union(&ends);
                self.any(ends)
            }
            _ => return None,
        })
    }
}

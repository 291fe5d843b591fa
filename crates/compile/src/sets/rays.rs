//! Rays from one cell never meet, so a change along one ray can't matter along another.
//!
//! Without this, a rule that flips or captures in each direction in turn would make every
//! direction wait for the one before.

use super::{Graph, Id, Node};
use crate::flow::Value;
use crate::grid::Dir;

/// How far into a set, or back through its changes, to look.
const DEPTH: usize = 24;

/// A cell, and a direction from it.
type Ray = (Value, Dir);

impl Graph {
    /// A table by cell of all that lies in these directions, up to an edge or a hole.
    pub fn rays(&mut self, dirs: &[Dir]) -> Id {
        self.sets_by_cell("rays", dirs, |grid, at| {
            dirs.iter().flat_map(|&dir| grid.ray(at, dir)).collect()
        })
    }

    /// The same node without the changes to its operands that lie off its ray, if there are any.
    pub(super) fn skip_other_rays(&mut self, node: Node) -> Option<Value> {
        let simpler = match node {
            Node::Run(from, dir, within) => {
                Node::Run(from, dir, self.along(within, (self.only_cell(from)?, dir), DEPTH))
            }
            Node::Slide(from, dir, within) => {
                Node::Slide(from, dir, self.along(within, (self.only_cell(from)?, dir), DEPTH))
            }
            Node::And(a, b) => match self.ray_of(a, DEPTH) {
                Some(ray) => Node::And(a, self.along(b, ray, DEPTH)),
                None => Node::And(self.along(a, self.ray_of(b, DEPTH)?, DEPTH), b),
            },
            _ => return None,
        };
        (simpler != node).then(|| self.make(simpler))
    }

    /// A set that equals this one on a ray.
    fn along(&self, set: Value, ray: Ray, depth: usize) -> Value {
        match self.node(set) {
            Node::Or(a, b) | Node::Minus(a, b) if depth > 0 && self.off(b, ray, DEPTH) => {
                self.along(a, ray, depth - 1)
            }
            Node::Or(a, b) if depth > 0 && self.off(a, ray, DEPTH) => self.along(b, ray, depth - 1),
            _ => set,
        }
    }

    /// Whether a set surely has no cell on a ray.
    fn off(&self, set: Value, ray @ (cell, dir): Ray, depth: usize) -> bool {
        let other_ray = |other: Ray| other.0 == cell && !dir.heads_like(other.1);
        match self.node(set) {
            Node::Single(start) => start == cell,
            Node::Or(a, b) => {
                depth > 0 && self.off(b, ray, depth / 4) && self.off(a, ray, depth - 1)
            }
            _ => self.ray_of(set, DEPTH).is_some_and(other_ray),
        }
    }

    /// A ray that holds the whole of a set, without its first cell.
    fn ray_of(&self, set: Value, depth: usize) -> Option<Ray> {
        let inner = |set| self.ray_of(set, depth.checked_sub(4)?);
        match self.node(set) {
            Node::Run(from, dir, _) | Node::Slide(from, dir, _) | Node::Shift(from, dir) => {
                let further = || inner(from).filter(|ray| ray.1 == dir);
                self.only_cell(from).map(|cell| (cell, dir)).or_else(further)
            }
            Node::And(a, b) => inner(a).or_else(|| inner(b)),
            Node::Minus(a, _) => inner(a),
            Node::Select(_, a, b) if b == self.none => inner(a),
            Node::Or(a, b) => inner(a).filter(|&ray| inner(b) == Some(ray)),
            _ => None,
        }
    }
}

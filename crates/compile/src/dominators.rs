//! Which blocks lie on every path to which, kept up to date as blocks are added.

use crate::flow::BlockId;

/// The dominator tree, with a long jump from each block so that any ancestor is a few steps away.
pub struct Dominators(Vec<Link>);

#[derive(Clone, Copy)]
struct Link {
    parent: BlockId,
    jump: BlockId,
    depth: usize,
}

impl Dominators {
    /// The tree of a function that has only its first block.
    pub fn new() -> Dominators {
        Dominators(vec![Link { parent: 0, jump: 0, depth: 0 }])
    }

    /// Adds the next block, which forward edges reach from these.
    pub fn add(&mut self, sources: &[BlockId]) {
        let parent = sources.iter().copied().reduce(|a, b| self.common(a, b)).unwrap_or(0);
        let near = self.0[parent];
        let far = self.0[near.jump];
        let even = near.depth - far.depth == far.depth - self.0[far.jump].depth;
        let jump = if even { far.jump } else { parent };
        self.0.push(Link { parent, jump, depth: near.depth + 1 });
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.ancestor(b, self.0[a].depth) == a
    }

    fn ancestor(&self, mut block: BlockId, depth: usize) -> BlockId {
        while self.0[block].depth > depth {
            let Link { parent, jump, .. } = self.0[block];
            block = if self.0[jump].depth >= depth { jump } else { parent };
        }
        block
    }

    fn common(&self, a: BlockId, b: BlockId) -> BlockId {
        let (mut a, mut b) = (self.ancestor(a, self.0[b].depth), self.ancestor(b, self.0[a].depth));
        while a != b {
            let (above_a, above_b) = (self.0[a], self.0[b]);
            (a, b) = match above_a.jump == above_b.jump {
                true => (above_a.parent, above_b.parent),
                false => (above_a.jump, above_b.jump),
            };
        }
        a
    }
}

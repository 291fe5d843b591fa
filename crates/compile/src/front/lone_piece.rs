//! A definition that follows many rays from the pieces of one kind, such as a test for check, gets
//! a version for when there is just one such piece. Rays from one cell come from tables.

use plyground_lang::tree::DefId;
use rustc_hash::FxHashSet;

use super::{Front, Values};
use crate::arith::Binary;
use crate::flow::Value;
use crate::sets::Node;

/// The fewest rays that make a second version worth its test.
const MANY_RAYS: usize = 4;

impl Front<'_> {
    /// Which argument of a call is worth a version for one piece.
    pub(super) fn lone_argument(&mut self, def: DefId, args: &[Values]) -> Option<usize> {
        let at = args.iter().position(|arg| matches!(arg[..], [set] if self.is_one_kind(set)))?;
        self.summaries.of_def(def).only_answers().then_some(())?;
        if !self.lone_pieces.contains_key(&(def, at)) {
            let owed = self.owed;
            let result = self.if_pure(|this| this.inline_def(def, &args.concat()));
            let rays = result.map_or(0, |result| self.rays_from(args[at][0], result));
            self.lone_pieces.insert((def, at), rays >= MANY_RAYS);
            self.owed = owed;
        }
        self.lone_pieces[&(def, at)].then_some(at)
    }

    /// Calls a definition in place for one piece, and as a subroutine for any other number.
    pub(super) fn call_for_lone(
        &mut self,
        def: DefId,
        args: &[Values],
        at: usize,
    ) -> Option<Values> {
        let count = self.graph.make(Node::Count(args[at][0]));
        let lone = self.graph.with(Binary::Eq, count, 1);
        self.choose(lone, |this, lone| {
            if !lone {
                return this.call_subroutine(def, args);
            }
            let (mut args, first) = (args.to_vec(), this.graph.make(Node::First(args[at][0])));
            args[at][0] = this.graph.single(first);
            this.inline_def(def, &args.concat())
        })
    }

    fn rays_from(&self, set: Value, mut open: Values) -> usize {
        let (mut seen, mut rays) = (FxHashSet::default(), 0);
        while let Some(value) = open.pop() {
            if value > set && seen.insert(value) {
                let node = self.graph.node(value);
                rays += usize::from(
                    matches!(node, Node::Run(from, ..) | Node::Slide(from, ..) if from == set),
                );
                open.extend(node.operands());
            }
        }
        rays
    }
}

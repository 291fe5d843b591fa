//! Proves that sets lie inside or apart from each other, so that moving a piece touches only the
//! sets that may hold it. A proof that would take long is given up.

use std::cell::Cell;

use super::{Graph, Node};
use crate::flow::Value;

const STEPS: u32 = 150;

impl Graph {
    /// Notes that two sets never share a cell.
    pub fn note_apart(&mut self, a: Value, b: Value) {
        self.apart.insert((a.min(b), a.max(b)));
    }

    /// Notes that a set always lies within another.
    pub fn note_within(&mut self, inner: Value, outer: Value) {
        self.within.insert(inner, outer);
    }

    /// A cell, with the knowledge that it lies in a set wherever it is used.
    pub fn member(&mut self, cell: Value, set: Value) -> Value {
        self.make(Node::Member(cell, set))
    }

    pub fn surely_within(&self, inner: Value, outer: Value) -> bool {
        Prover { graph: self, steps: Cell::new(STEPS) }.within(inner, outer)
    }

    pub fn surely_apart(&self, a: Value, b: Value) -> bool {
        Prover { graph: self, steps: Cell::new(STEPS) }.apart(a, b)
    }

    /// Whether a cell lies in a set.
    pub fn holds(&mut self, set: Value, cell: Value) -> Value {
        let cell = self.single(cell);
        if self.surely_apart(cell, set) {
            return self.zero;
        }
        if self.surely_within(cell, set) {
            return self.one;
        }
        let common = self.and(cell, set);
        self.any(common)
    }

    /// `set | added`, unless that surely changes nothing.
    pub fn adding(&mut self, set: Value, added: Value) -> Value {
        if self.surely_within(added, set) { set } else { self.or(set, added) }
    }

    /// `set - removed`, unless that surely changes nothing.
    pub fn removing(&mut self, set: Value, removed: Value) -> Value {
        if self.surely_apart(removed, set) { set } else { self.minus(set, removed) }
    }
}

struct Prover<'a> {
    graph: &'a Graph,
    steps: Cell<u32>,
}

impl Prover<'_> {
    fn step(&self) -> bool {
        self.steps.replace(self.steps.get().saturating_sub(1)) > 0
    }

    /// Whether a claim that holds for all parts of a set, if for the set, follows from its form.
    fn inherits(&self, set: Value, claim: impl Fn(Value) -> bool) -> bool {
        match self.graph.node(set) {
            Node::And(a, b) => claim(a) || claim(b),
            Node::Or(a, b) | Node::Xor(a, b) | Node::Select(_, a, b) => claim(a) && claim(b),
            Node::Minus(a, _) | Node::Rest(a) | Node::Run(_, _, a) | Node::Flood(_, a, _) => {
                claim(a)
            }
            Node::Single(cell) => matches!(self.graph.node(cell), Node::Member(_, a) if claim(a)),
            _ => self.graph.within.get(&set).is_some_and(|&outer| claim(outer)),
        }
    }

    fn within(&self, inner: Value, outer: Value) -> bool {
        let graph = self.graph;
        if inner == outer || inner == graph.none || outer == graph.all {
            return true;
        }
        if let (Some(inner), Some(outer)) = (graph.as_set(inner), graph.as_set(outer)) {
            return (inner - outer).is_empty();
        }
        let by_outer = || match graph.node(outer) {
            Node::Or(a, b) => self.within(inner, b) || self.within(inner, a),
            Node::And(a, b) => self.within(inner, a) && self.within(inner, b),
            Node::Minus(a, b) => self.within(inner, a) && self.apart(inner, b),
            _ => false,
        };
        self.step() && (by_outer() || self.inherits(inner, |part| self.within(part, outer)))
    }

    fn apart(&self, a: Value, b: Value) -> bool {
        let graph = self.graph;
        if a == graph.none || b == graph.none || graph.apart.contains(&(a.min(b), a.max(b))) {
            return true;
        }
        if let (Some(a), Some(b)) = (graph.as_set(a), graph.as_set(b)) {
            return (a & b).is_empty();
        }
        let excludes = |a, b| matches!(graph.node(a), Node::Minus(_, out) if self.within(b, out));
        a != b
            && self.step()
            && (excludes(a, b)
                || excludes(b, a)
                || self.inherits(a, |part| self.apart(part, b))
                || self.inherits(b, |part| self.apart(a, part)))
    }
}

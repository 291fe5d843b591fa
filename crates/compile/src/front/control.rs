//! Jumps, branches and faults, with the environment carried along in SSA form.

use plyground_lang::Span;

use super::{Front, UNSET, Values};
use crate::arith::Binary;
use crate::flow::{Exit, Inst, Pending, Value};
use crate::sets::{Node, Sort};

pub(super) type LabelId = usize;

/// A place still to come. Each edge carries the first `width` values of the environment, and then
/// any others that its users agree on.
pub(super) struct Label {
    pub edges: Vec<Pending>,
    pub width: usize,
}

impl Front<'_> {
    /// A label that keeps the environment as it is now laid out.
    pub(super) fn label(&mut self) -> LabelId {
        self.labels.push(Label { edges: Vec::new(), width: self.env.len() });
        self.labels.len() - 1
    }

    /// A label that keeps nothing: whoever lands on it sets the environment.
    pub(super) fn bare_label(&mut self) -> LabelId {
        self.labels.push(Label { edges: Vec::new(), width: 0 });
        self.labels.len() - 1
    }

    /// A label that keeps what another keeps.
    pub(super) fn label_like(&mut self, other: LabelId) -> LabelId {
        self.labels.push(Label { edges: Vec::new(), width: self.labels[other].width });
        self.labels.len() - 1
    }

    fn attach(&mut self, edge: Option<Pending>, label: LabelId, extra: &[Value]) {
        let Label { edges, width } = &mut self.labels[label];
        self.work += *width / 16;
        edges.extend(
            edge.map(|edge| Pending { values: [&self.env[..*width], extra].concat(), ..edge }),
        );
    }

    pub(super) fn goto<T>(&mut self, label: LabelId, extra: &[Value]) -> Option<T> {
        let edge = self.flow.leave(Vec::new());
        self.attach(edge, label, extra);
        None
    }

    /// Goes to the label if the test is true, and otherwise on.
    pub(super) fn goto_if(&mut self, test: Value, label: LabelId, extra: &[Value]) -> Option<()> {
        match self.graph.as_word(test) {
            Some(0) => self.flow.current.map(drop),
            Some(_) => self.goto(label, extra),
            None => {
                let [yes, no] = self.flow.branch(test)?;
                self.attach(Some(yes), label, extra);
                self.flow.land(vec![no], |_| unreachable!("one edge has nothing to join")).map(drop)
            }
        }
    }

    pub(super) fn goto_unless(
        &mut self,
        test: Value,
        label: LabelId,
        extra: &[Value],
    ) -> Option<()> {
        let fails = self.graph.not(test);
        self.goto_if(fails, label, extra)
    }

    /// Goes on from a label, and gives the extra values of its edges.
    pub(super) fn land(&mut self, label: LabelId) -> Option<Values> {
        let (edges, graph) = (std::mem::take(&mut self.labels[label].edges), &mut self.graph);
        let mut fresh = Vec::new();
        let values = self.flow.land(edges, |args| {
            if args.contains(&UNSET) {
                return Err(UNSET);
            }
            let sort = args.iter().map(|&arg| graph.sort(arg)).reduce(Sort::hull);
            fresh.push(graph.given(sort.unwrap_or(Sort::ANY)));
            Ok(fresh[fresh.len() - 1])
        })?;
        let extra = self.arrive(label, values);
        if let (Some(&first), true) = (fresh.first(), self.labels[label].width > 0) {
            self.note_planes(first);
        }
        Some(extra)
    }

    /// Takes up the values that a label's edges carried.
    pub(super) fn arrive(&mut self, label: LabelId, mut values: Values) -> Values {
        let width = self.labels[label].width;
        let extra = values.split_off(width);
        if width > 0 {
            self.env = values;
            self.sorts.truncate(width);
        }
        extra
    }

    /// Builds a part that can leave early through the label that it is given.
    pub(super) fn block(
        &mut self,
        build: impl FnOnce(&mut Self, LabelId) -> Option<Values>,
    ) -> Option<Values> {
        let (start, end) = (self.flow.checkpoint()?, self.label());
        if let Some(values) = build(self, end) {
            self.goto::<()>(end, &values);
        }
        self.land_flat(start, end)
    }

    /// Builds `arm(true)` where the test is true and `arm(false)` where it isn't.
    pub(super) fn choose(
        &mut self,
        test: Value,
        mut arm: impl FnMut(&mut Self, bool) -> Option<Values>,
    ) -> Option<Values> {
        if let Some(word) = self.graph.as_word(test) {
            return arm(self, word != 0);
        }
        self.block(|this, end| {
            let (otherwise, owed) = (this.label(), this.owed);
            this.goto_unless(test, otherwise, &[])?;
            let assumed = this.assumed.len();
            this.assume(test);
            if let Some(values) = arm(this, true) {
                this.goto::<()>(end, &values);
            }
            this.assumed.truncate(assumed);
            let owed_first = std::mem::replace(&mut this.owed, owed);
            this.land(otherwise)?;
            let values = arm(this, false);
            // Never charge for steps that weren't taken.
            this.owed = this.owed.min(owed_first);
            values
        })
    }

    /// Notes that a test is true, and with it the first few that it joins by `and`.
    pub(super) fn assume(&mut self, test: Value) {
        let first = |&test: &Value| match self.graph.node(test) {
            Node::Select(first, _, otherwise) if otherwise == self.graph.zero => Some(first),
            _ => None,
        };
        self.assumed.extend(std::iter::successors(Some(test), first).take(8));
    }

    /// Builds each case where the value is its number; the value must be one of them. Each case
    /// must leave the flow.
    pub(super) fn switch(
        &mut self,
        value: Value,
        cases: &[usize],
        case: &mut dyn FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        if let [only] = cases {
            return case(self, *only);
        }
        let (low, high) = cases.split_at(cases.len() / 2);
        let (late, later) = (self.graph.word(*high.first()? as i64), self.label());
        let late = self.graph.binary(Binary::AtMost, late, value);
        if self.goto_if(late, later, &[]).is_some() {
            self.switch(value, low, case);
        }
        self.land(later)?;
        self.switch(value, high, case)
    }

    /// Faults where the test is true.
    pub(super) fn fault_if(&mut self, test: Value, span: Span, message: &str) -> Option<()> {
        if self.graph.as_word(test) != Some(0) {
            let site = self.site(span, message);
            match self.graph.as_word(test) {
                Some(_) => self.flow.end(Exit::Fault(site)),
                None => self.flow.push(Inst::Check(test, site)),
            }
        }
        self.flow.current.map(drop)
    }

    pub(super) fn fault_unless(&mut self, test: Value, span: Span, message: &str) -> Option<()> {
        let fails = self.graph.not(test);
        self.fault_if(fails, span, message)
    }

    pub(super) fn give<T>(&mut self, results: &[Value]) -> Option<T> {
        self.flow.end(Exit::Return(results.to_vec()));
        None
    }

    /// Builds something, and keeps it only if it needed no instruction and no branch. It must
    /// jump to no label outside itself.
    pub(super) fn if_pure<T>(&mut self, build: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (start, saved, owed) = (self.flow.checkpoint()?, self.save(), self.owed);
        let result = build(self).filter(|_| !self.flow.moved_since(start));
        if result.is_none() {
            self.flow.undo(start);
            self.restore(&saved);
            self.owed = owed;
        }
        result
    }

    pub(super) fn save(&self) -> (Values, Vec<Sort>) {
        (self.env.clone(), self.sorts.clone())
    }

    pub(super) fn restore(&mut self, (env, sorts): &(Values, Vec<Sort>)) {
        self.env.clone_from(env);
        self.sorts.clone_from(sorts);
    }

    /// A new variable of the generated code, as its place in the environment. It lasts until a
    /// label made before it lands.
    pub(super) fn register(&mut self, sort: Sort, value: Value) -> usize {
        self.env.push(value);
        self.sorts.push(sort);
        self.env.len() - 1
    }

    /// Builds something, and drops the locals and registers that it made.
    pub(super) fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let width = self.env.len();
        let result = build(self);
        self.env.truncate(width);
        self.sorts.truncate(width);
        result
    }
}

//! Batches: candidates that differ only in their last choices, as the bits of one word. They are
//! counted and drawn without a list.

use super::choices::Visit;
use super::loops::Turns;
use super::{Front, Values};
use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::sets::{Id, Node, Sort};

/// What the members of a batch stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The word is true if the known numbers are a whole candidate.
    Whole,
    /// The word is a count, and each number below it is a last choice.
    Span,
    /// Each bit is a last choice.
    Numbers,
    /// Each bit is a last cell. The last known value is the index of the word's lowest bit.
    Cells,
    /// As `Cells`, but the value before that is the number of a choice after the cell.
    CellsBefore,
    /// As `Cells`, and the value before that is the distance from it to the cell chosen before.
    Leaps,
    /// As `Cells`, and the value before that is where a table by cell begins within `ways_back`.
    /// The cell chosen before is the nearest of `starts` on the way back. From `downward` on, the
    /// ways lead to lower cells.
    Rays { starts: Value, ways_back: Id, downward: i64 },
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub kind: Kind,
    pub word: Value,
    /// The numbers of the earlier choices, and then what the kind needs.
    pub known: Values,
}

impl<'r> Front<'r> {
    pub(super) fn cell_batches(&mut self, kind: Kind, known: &[Value], cells: Value) -> Vec<Batch> {
        let words = self.graph.parts(cells).into_iter().zip(0i64..);
        let batch =
            |(word, at)| Batch { kind, word, known: [known, &[self.graph.word(64 * at)]].concat() };
        words.map(batch).collect()
    }

    pub(super) fn batch_size(&mut self, batch: &Batch) -> Value {
        match batch.kind {
            Kind::Whole | Kind::Span => batch.word,
            _ => self.graph.make(Node::Unary(Unary::Count, batch.word)),
        }
    }

    pub(super) fn total_size(&mut self, batches: &[Batch]) -> Value {
        let sizes: Values = batches.iter().map(|batch| self.batch_size(batch)).collect();
        self.graph.sum(&sizes)
    }

    pub(super) fn each_in_batch(
        &mut self,
        batch: &Batch,
        turns: &Turns,
        visit: Visit<'_, 'r>,
    ) -> Option<()> {
        let mut turn = |this: &mut Self, member: Value| {
            let numbers = this.numbers(batch, member);
            visit(this, &numbers)
        };
        match batch.kind {
            Kind::Whole => {
                let arm = |this: &mut Self, passes: bool| match passes {
                    true => turn(this, batch.word).map(|()| Vec::new()),
                    false => Some(Vec::new()),
                };
                self.choose(batch.word, arm).map(drop)
            }
            Kind::Span => {
                let last = self.graph.with(Binary::Sub, batch.word, 1);
                self.each_number(self.graph.zero, last, turns, &mut |this, _, n| turn(this, n))
            }
            _ => self.each_bit(batch.word, turns, turn),
        }
    }

    /// The numbers of all the choices of a member of a batch: a bit, or a number in a span.
    fn numbers(&mut self, batch: &Batch, member: Value) -> Values {
        let (graph, mut numbers) = (&mut self.graph, batch.known.clone());
        let mut needed = || numbers.pop().expect("a batch has what its kind needs");
        let last = match batch.kind {
            Kind::Whole => vec![],
            Kind::Span => vec![member],
            Kind::Numbers => vec![graph.make(Node::Unary(Unary::TrailingZeros, member))],
            Kind::Cells => vec![graph.make(Node::CellOf(member, needed()))],
            Kind::CellsBefore => vec![graph.make(Node::CellOf(member, needed())), needed()],
            Kind::Leaps => {
                let to = graph.make(Node::CellOf(member, needed()));
                vec![graph.make(Node::Offset(to, needed())), to]
            }
            Kind::Rays { starts, ways_back, downward } => {
                let (to, table) = (graph.make(Node::CellOf(member, needed())), needed());
                let index = graph.binary(Binary::Add, table, to);
                let way = graph.make(Node::Lookup(ways_back, index));
                let met = graph.and(way, starts);
                let (first, last) = (graph.make(Node::First(met)), graph.make(Node::Last(met)));
                let upward = graph.with(Binary::Less, table, downward);
                vec![graph.select(upward, first, last), to]
            }
        };
        [numbers, last].concat()
    }

    /// The numbers of the candidate at a place in batches of one kind, found without a branch.
    pub(super) fn pick(&mut self, batches: &[Batch], place: Value) -> Values {
        let (batch, place) = self.pick_batch(batches, place);
        if let Some(number) = self.nth_of_few(&batch, place) {
            return [batch.known, vec![number]].concat();
        }
        let member = match batch.kind {
            Kind::Whole | Kind::Span => place,
            _ => self.graph.binary(Binary::NthBit, batch.word, place),
        };
        self.numbers(&batch, member)
    }

    /// The last choice at a place among a few numbers, from a table that lists those of each word.
    fn nth_of_few(&mut self, batch: &Batch, place: Value) -> Option<Value> {
        let graph = &mut self.graph;
        let (Kind::Numbers, (0.., most @ ..256)) = (batch.kind, graph.range(batch.word)) else {
            return None;
        };
        let list = |word: i64| {
            (0..8).rev().filter(|bit| word >> bit & 1 == 1).fold(0, |list, bit| list << 4 | bit)
        };
        let lists = (0..=most).map(|word| graph.word(list(word))).collect();
        let lists = graph.table_id(lists);
        let (list, skipped) =
            (graph.make(Node::Lookup(lists, batch.word)), graph.with(Binary::Shl, place, 2));
        let rest = graph.binary(Binary::Shr, list, skipped);
        let number = graph.with(Binary::And, rest, 7);
        graph.narrow(number, Sort::Word(0, most.max(1).ilog2().into()));
        Some(number)
    }

    /// The batch that holds a place, and the place within it. Every test looks at the place alone,
    /// so none waits for another.
    fn pick_batch(&mut self, batches: &[Batch], place: Value) -> (Batch, Value) {
        let (mut passed, mut starts, mut earlier) =
            (self.graph.zero, vec![self.graph.zero], Vec::new());
        for batch in &batches[..batches.len() - 1] {
            let size = self.batch_size(batch);
            passed = self.graph.binary(Binary::Add, passed, size);
            starts.push(passed);
            earlier.push(self.graph.binary(Binary::Less, place, passed));
        }
        let graph = &mut self.graph;
        let choose = |graph: &mut crate::sets::Graph, values: Values| {
            let later = values[1..].iter().zip(&earlier);
            later.fold(values[0], |old, (&new, &earlier)| graph.select(earlier, old, new))
        };
        let numbers = (0..batches.len() as i64).map(|number| graph.word(number)).collect();
        let number = choose(graph, numbers);
        let known = |at: usize| {
            let values: Values = batches.iter().map(|batch| batch.known[at]).collect();
            // Among many constants, one choice of a number and a table do for all.
            let tabled = values.len() > 4 && values.iter().all(|&value| graph.is_const(value));
            if tabled { graph.pick(&values, number) } else { choose(graph, values) }
        };
        let known = (0..batches[0].known.len()).map(known).collect();
        let (word, start) = (
            choose(graph, batches.iter().map(|batch| batch.word).collect()),
            choose(graph, starts),
        );
        (Batch { kind: batches[0].kind, word, known }, graph.binary(Binary::Sub, place, start))
    }
}

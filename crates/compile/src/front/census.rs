//! Counts the candidates of a form, and finds the one at a place without going through them again.

use super::batches::{Batch, Kind};
use super::choices::Walk;
use super::codes::Coding;
use super::loops::Turns;
use super::{Front, Values};
use crate::arith::Binary;
use crate::flow::{Address, Inst, Value};
use crate::layout::FormId;
use crate::sets::{Node, Sort};

/// The most words of stack for the batches of one form.
const LONGEST_SHELF: usize = 1 << 13;

/// The candidates of a form.
pub(super) struct Census {
    pub form: FormId,
    pub count: Value,
    kept: Kept,
}

/// How the batches are kept for the draw.
enum Kept {
    /// As values, where they took no loop to find.
    Batches(Vec<Batch>),
    /// On the stack, each as the count before it, its word and what is known of it.
    Shelf { base: Value, end: Value, kind: Kind, sorts: Vec<Sort> },
    /// Not at all: they are found again.
    Nothing,
}

impl Census {
    pub fn batches(&self) -> Option<&[Batch]> {
        if let Kept::Batches(batches) = &self.kept { Some(batches) } else { None }
    }
}

impl Front<'_> {
    pub(super) fn any_candidate(&mut self, form: FormId, fixed: &[Value]) -> Option<Value> {
        let found = self.block(|this, found| {
            this.each_batch(
                Walk { form, fixed, registers: &[], weight: 4 },
                &mut |this, batches| {
                    let words: Values = batches.iter().map(|batch| batch.word).collect();
                    let joined = this
                        .graph
                        .balanced(&words, this.graph.zero, &|a, b| Node::Binary(Binary::Or, a, b));
                    let some = this.graph.with(Binary::Ne, joined, 0);
                    this.goto_if(some, found, &[this.graph.one])
                },
            )?;
            Some(vec![this.graph.zero])
        })?;
        Some(found[0])
    }

    pub(super) fn count_candidates(&mut self, form: FormId, fixed: &[Value]) -> Option<Value> {
        Some(self.count_batches(form, fixed)?.0)
    }

    /// The count, and each batch that was built, with a bound on how often it can be met.
    fn count_batches(
        &mut self,
        form: FormId,
        fixed: &[Value],
    ) -> Option<(Value, Vec<(Batch, usize)>)> {
        self.scoped(|this| {
            let (total, mut all) = (this.register(Sort::COUNT, this.graph.zero), Vec::new());
            let outer = std::mem::replace(&mut this.repeats, 1);
            let done = this.each_batch(
                Walk { form, fixed, registers: &[total], weight: 8 },
                &mut |this, batches| {
                    let size = this.total_size(&batches);
                    this.increase(total, size);
                    all.extend(batches.into_iter().map(|batch| (batch, this.repeats)));
                    Some(())
                },
            );
            this.repeats = outer;
            done.map(|()| (this.env[total], all))
        })
    }

    pub(super) fn census(&mut self, form: FormId, fixed: &[Value]) -> Option<Census> {
        let (start, saved) = (self.flow.checkpoint()?, self.save());
        let (count, all) = self.count_batches(form, fixed)?;
        let Some((first, _)) = all.first().filter(|_| self.codings[form] != Coding::Place) else {
            return Some(Census { form, count, kept: Kept::Nothing });
        };
        let (kind, width) = (first.kind, 2 + first.known.len());
        let room = all
            .iter()
            .fold(width, |room, (_, repeats)| room.saturating_add(repeats.saturating_mul(width)));
        let kept = if all.iter().any(|(batch, _)| batch.kind != kind) {
            Kept::Nothing
        } else if all.iter().all(|&(_, repeats)| repeats == 1) {
            Kept::Batches(all.into_iter().map(|(batch, _)| batch).collect())
        } else if room <= LONGEST_SHELF {
            self.flow.undo(start);
            self.restore(&saved);
            return self.shelve(form, fixed, room);
        } else {
            Kept::Nothing
        };
        Some(Census { form, count, kept })
    }

    /// Counts again, and puts each batch that isn't empty on the stack, if they fit `room` words.
    fn shelve(&mut self, form: FormId, fixed: &[Value], room: usize) -> Option<Census> {
        let (base, mut layout, mut needed) =
            (self.stack_words(room), None::<(Kind, Vec<Sort>)>, 0usize);
        let (start, saved, outer) =
            (self.flow.checkpoint()?, self.save(), std::mem::replace(&mut self.repeats, 1));
        let counted = self.scoped(|this| {
            let [total, end] = [(); 2].map(|()| this.register(Sort::COUNT, this.graph.zero));
            this.each_batch(
                Walk { form, fixed, registers: &[total, end], weight: 8 },
                &mut |this, batches| {
                    for batch in batches {
                        let entry = [&[this.env[total], batch.word], &batch.known[..]].concat();
                        let (kind, sorts) = layout.get_or_insert_with(|| {
                            (batch.kind, entry.iter().map(|&v| this.graph.sort(v)).collect())
                        });
                        let words = if *kind == batch.kind { entry.len() } else { usize::MAX };
                        needed = needed.saturating_add(this.repeats.saturating_mul(words));
                        for (at, (&value, sort)) in entry.iter().zip(sorts).enumerate() {
                            *sort = sort.hull(this.graph.sort(value));
                            this.flow.push(Inst::Store(
                                Address::indexed(base, this.env[end], at),
                                value,
                            ));
                        }
                        let (size, width) =
                            (this.batch_size(&batch), this.graph.word(entry.len() as i64));
                        let some = this.graph.with(Binary::Ne, batch.word, 0);
                        let taken = this.graph.select(some, width, this.graph.zero);
                        this.increase(total, size);
                        this.increase(end, taken);
                    }
                    Some(())
                },
            )?;
            Some((this.env[total], this.env[end]))
        });
        self.repeats = outer;
        let (count, end) = counted?;
        if let Some((kind, sorts)) = layout.filter(|_| needed <= room) {
            return Some(Census { form, count, kept: Kept::Shelf { base, end, kind, sorts } });
        }
        // Loops were unrolled in another way this time.
        self.flow.undo(start);
        self.restore(&saved);
        Some(Census { form, count: self.count_candidates(form, fixed)?, kept: Kept::Nothing })
    }

    /// The numbers of the candidate at a place below their count.
    pub(super) fn candidate(
        &mut self,
        census: &Census,
        fixed: &[Value],
        place: Value,
    ) -> Option<Values> {
        match &census.kept {
            Kept::Batches(batches) => Some(self.pick(batches, place)),
            Kept::Shelf { base, end, kind, sorts } => self.scoped(|this| {
                let at = this.register(Sort::ANY, *end);
                let load = |this: &mut Self, offset: usize| {
                    this.load(sorts[offset], Address::indexed(*base, this.env[at], offset))
                };
                this.unbudgeted(&Turns { slots: vec![at], ..Turns::default() }, |this| {
                    this.env[at] = this.graph.with(Binary::Sub, this.env[at], sorts.len() as i64);
                    let before = load(this, 0);
                    Some(this.graph.binary(Binary::Less, place, before))
                })?;
                let entry: Values = (0..sorts.len()).map(|offset| load(this, offset)).collect();
                let place = this.graph.binary(Binary::Sub, place, entry[0]);
                Some(this.pick(
                    &[Batch { kind: *kind, word: entry[1], known: entry[2..].to_vec() }],
                    place,
                ))
            }),
            Kept::Nothing => self.find_again(census.form, fixed, place),
        }
    }

    fn find_again(&mut self, form: FormId, fixed: &[Value], place: Value) -> Option<Values> {
        let (lost, found) = (self.bare_label(), self.label());
        if self.codings[form] == Coding::Place {
            self.candidate_at(form, fixed, place, lost)
                .and_then(|numbers| self.goto::<()>(found, &numbers));
        } else {
            let left = self.register(Sort::ANY, place);
            self.each_batch(
                Walk { form, fixed, registers: &[left], weight: 24 },
                &mut |this, batches| {
                    let (size, later) = (this.total_size(&batches), this.label());
                    let here = this.graph.binary(Binary::Below, this.env[left], size);
                    if !batches.is_empty() && this.goto_unless(here, later, &[]).is_some() {
                        let numbers = this.pick(&batches, this.env[left]);
                        this.goto::<()>(found, &numbers);
                    }
                    this.goto::<()>(later, &[]);
                    this.land(later)?;
                    this.env[left] = this.graph.binary(Binary::Sub, this.env[left], size);
                    Some(())
                },
            );
            self.goto::<()>(lost, &[]);
        }
        if self.land(lost).is_some() {
            self.flow.mark_cold();
            self.fault_if(
                self.graph.one,
                self.span_of(form),
                "a move was counted and then not found",
            );
        }
        self.land(found)
    }
}

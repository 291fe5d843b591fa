//! Constant tables, laid out once for the whole program.

use rustc_hash::FxHashMap;

use super::{Lowering, Words};
use crate::arith::Binary;
use crate::flow::Value;
use crate::sets::{Const, Id};
use crate::words::Op;

#[derive(Default)]
pub struct Tables {
    pub words: Vec<u64>,
    columns: FxHashMap<Vec<u64>, u32>,
    /// For each table of the graph, how to find each word of a member.
    placed: FxHashMap<Id, Vec<Column>>,
    /// The tables of each flood from a fixed set, by that set, its region and its directions.
    pub(super) head_starts: FxHashMap<(Value, Value, Id), [Id; 2]>,
}

/// One word of every member of a table.
#[derive(Clone, Copy)]
pub enum Column {
    Same(u64),
    At { offset: u32, possible: u64 },
}

impl Tables {
    pub(super) fn column(&mut self, words: Vec<u64>) -> Column {
        if words.iter().all(|&word| word == words[0]) {
            return Column::Same(words[0]);
        }
        let possible = words.iter().fold(0, |bits, word| bits | word);
        let offset = *self.columns.entry(words).or_insert_with_key(|words| {
            self.words.extend(words);
            (self.words.len() - words.len()) as u32
        });
        Column::At { offset, possible }
    }
}

impl Lowering<'_> {
    /// A member of a table, at an index that is already a word.
    pub(super) fn lookup(&mut self, table: Id, index: Value) -> Words {
        if !self.tables.placed.contains_key(&table) {
            let members = self.graph.table(table);
            let word = |at: usize, &member: &Value| match self.graph.constant(member) {
                Const::Word(word) => word as u64,
                Const::Set(bits) => bits.0[at],
            };
            let columns = (0..self.width(members[0]))
                .map(|at| self.tables.column(members.iter().map(|m| word(at, m)).collect()))
                .collect();
            self.tables.placed.insert(table, columns);
        }
        let columns = self.tables.placed[&table].clone();
        columns.into_iter().map(|column| self.read(column, index)).collect()
    }

    pub(super) fn read(&mut self, column: Column, index: Value) -> Value {
        match (column, self.code.as_const(index)) {
            (Column::Same(word), _) => self.code.constant(word),
            (Column::At { offset, possible }, Some(index)) => {
                // An index out of range can stand only in code that never runs.
                let word = self.tables.words.get((index as usize).wrapping_add(offset as usize));
                let word = self.code.constant(word.copied().unwrap_or(0));
                self.code.with(Binary::And, word, possible)
            }
            (Column::At { offset, possible }, None) => {
                // What is taken from the index can as well be taken from the offset.
                let nearer = self.code.made_with(Binary::Add, index).and_then(|(inner, added)| {
                    Some((inner, offset.checked_sub(added.wrapping_neg().try_into().ok()?)?))
                });
                let (index, offset) = nearer.unwrap_or((index, offset));
                self.code.compute(Op::Table(index, offset), possible)
            }
        }
    }
}

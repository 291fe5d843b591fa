//! A definition that reads no state and loops to find something about one cell, such as its
//! neighbours, is run for every cell while compiling, and then looked up.

use plyground_lang::tree::{DefId, Type};

use super::{Front, UNSET, Values};
use crate::flow::Value;
use crate::sets::{Id, Node};

/// The most weight that is run to fill the tables of one call.
const MOST_WEIGHT: usize = 60_000;

impl Front<'_> {
    /// The result of a call from tables, if one of its arguments is a cell and the rest are constant.
    pub(super) fn tabled_call(&mut self, def: DefId, args: &[Values]) -> Option<Values> {
        let (summary, cells) = (self.summaries.of_def(def), self.graph.grid.all.count());
        let fixed = summary.only_answers() && !summary.reads_state;
        if !(fixed && summary.loops && summary.weight * cells <= MOST_WEIGHT) {
            return None;
        }
        let mut varying =
            (0..args.len()).filter(|&at| args[at].iter().any(|&v| !self.graph.is_const(v)));
        let at = varying.next().filter(|&at| self.rules.defs[def].body.locals[at] == Type::Cell)?;
        varying.next().is_none().then_some(())?;
        let mut pattern = args.to_vec();
        let cell = std::mem::replace(&mut pattern[at][0], UNSET);
        let key = (def, self.me, pattern.concat());
        if !self.def_tables.contains_key(&key) {
            let tables = self.tables_of(def, &key.2, cell);
            self.def_tables.insert(key.clone(), tables);
        }
        let tables = self.def_tables[&key].clone()?;
        Some(tables.into_iter().map(|table| self.graph.make(Node::Lookup(table, cell))).collect())
    }

    /// A table for each part of the result, where the cell stands for `UNSET` in the arguments.
    fn tables_of(&mut self, def: DefId, pattern: &[Value], cell: Value) -> Option<Vec<Id>> {
        let owed = self.owed;
        let call = |this: &mut Self, cell: Value| {
            let args: Values =
                pattern.iter().map(|&arg| if arg == UNSET { cell } else { arg }).collect();
            let result = this.if_pure(|this| this.inline_def(def, &args));
            this.owed = owed;
            result
        };
        // What needs no loop is better left in the open, for the passes on sets.
        call(self, cell).is_none().then_some(())?;
        let mut results = vec![Vec::new(); self.graph.grid.span()];
        for at in self.graph.grid.all.iter() {
            let cell = self.graph.word(at as i64);
            results[at] = call(self, cell)?;
            results[at].iter().all(|&part| self.graph.is_const(part)).then_some(())?;
        }
        let parts = results.iter().map(Vec::len).max()?;
        Some((0..parts).map(|part| self.graph.cell_table(|_, at| results[at][part])).collect())
    }
}

//! Calls of definitions: inlined, or real where inlining would make too much code.

use plyground_core::Player;
use plyground_lang::Span;
use plyground_lang::tree::DefId;

use super::effects::Ends;
use super::{Built, Front, MEMORY, Subroutine, Values};
use crate::arith::Binary;
use crate::flow::{FunctionId, Inst, Value};
use crate::sets::Sort;

/// How a call of a definition ended: its first result.
const RETURNED: i64 = 0;
const ILLEGAL: i64 = 1;
const FINISHED: i64 = 2;

impl Front<'_> {
    pub(super) fn call_def(&mut self, def: DefId, args: &[Values], span: Span) -> Option<Values> {
        if !self.summaries.inlines_def(def) {
            return self.call_subroutine(def, args);
        }
        self.spend(span);
        if let Some(at) = self.lone_argument(def, args) {
            return self.call_for_lone(def, args, at);
        }
        self.tabled_call(def, args).or_else(|| self.inline_def(def, &args.concat()))
    }

    pub(super) fn call_subroutine(&mut self, def: DefId, args: &[Values]) -> Option<Values> {
        let (sorts, changed) = (self.def_results(def), self.changed_by(def));
        let results = self.call(Subroutine::Def(def, self.me), &args.concat(), &sorts);
        let (ending, payoff, rest) = (results[0], results[1], &results[2..]);
        let before = self.planes();
        changed.iter().zip(rest).for_each(|(&at, &value)| self.env[at] = value);
        self.note_planes(ending);
        self.track(&before, None);
        let summary = self.summaries.of_def(def).clone();
        if summary.rejects {
            let illegal = self.graph.with(Binary::Eq, ending, ILLEGAL);
            self.goto_if(illegal, self.ends.illegal?, &[])?;
        }
        if summary.finishes {
            let finished = self.graph.with(Binary::Eq, ending, FINISHED);
            self.goto_if(finished, self.ends.finished?, &[payoff])?;
        }
        Some(rest[changed.len()..].to_vec())
    }

    pub(super) fn inline_def(&mut self, def: DefId, args: &[Value]) -> Option<Values> {
        let body = &self.rules.defs[def].body;
        self.within(body, |this| {
            // The parameters are the first locals.
            let start = this.scope.locals.first().map_or(0, |first| first.start);
            this.env[start..start + args.len()].copy_from_slice(args);
            this.run(body)
        })
    }

    /// The places in the environment that a call of a definition gives back.
    fn changed_by(&mut self, def: DefId) -> Vec<usize> {
        let summary = self.summaries.of_def(def);
        let changes = summary.writes_pieces || summary.writes_vars || summary.again;
        self.state_slots().filter(|&at| changes && at != MEMORY).collect()
    }

    /// How it ended, the payoff, the changed state, and then its own result.
    fn def_results(&mut self, def: DefId) -> Vec<Sort> {
        let changed = self.changed_by(def).into_iter().map(|at| self.sorts[at]);
        let result = self.layout.sorts(self.rules, &self.rules.defs[def].result);
        [Sort::Word(RETURNED, FINISHED), Sort::INT]
            .into_iter()
            .chain(changed)
            .chain(result)
            .collect()
    }

    /// Calls a subroutine with the state and these arguments.
    pub(super) fn call(&mut self, callee: Subroutine, args: &[Value], results: &[Sort]) -> Values {
        let function = *self.subroutines.entry(callee).or_insert_with(|| {
            self.unbuilt.push((callee, self.functions));
            self.functions += 1;
            self.functions - 1
        });
        let args = [&self.env[self.state_slots()], args].concat();
        let results: Values = results.iter().map(|&sort| self.graph.given(sort)).collect();
        self.work += args.len();
        self.flow.push(Inst::Call { function, args, results: results.clone() });
        results
    }

    /// Starts a subroutine with its state set, and gives its other parameters.
    pub(super) fn begin_subroutine(&mut self, name: &str, me: Player, params: &[Sort]) -> Values {
        let fields = self.layout.fields.iter().map(|field| field.sort);
        let sorts = [Sort::BOOL, Sort::ANY].into_iter().chain(fields).chain(params.iter().copied());
        let mut state = self.begin(&format!("{name} for {me:?}"), &sorts.collect::<Vec<_>>());
        let params = state.split_off(self.env.len());
        (self.env, self.me, self.depth) = (state, me, 1);
        self.note_planes(self.env[0]);
        params
    }

    /// Builds one of the subroutines that have been called, if any is left.
    pub fn next_subroutine(&mut self) -> Option<(FunctionId, Built)> {
        let (subroutine, id) = self.unbuilt.pop()?;
        Some(match subroutine {
            Subroutine::Def(def, me) => (id, self.build_def(def, me)),
            Subroutine::Moves(form, me) => (id, self.build_moves(form, me)),
        })
    }

    fn build_def(&mut self, id: DefId, me: Player) -> Built {
        let def = &self.rules.defs[id];
        let types = def.body.locals[..def.parameters].iter();
        let sorts: Vec<Sort> = types.flat_map(|ty| self.layout.sorts(self.rules, ty)).collect();
        let args = self.begin_subroutine(&def.name, me, &sorts);
        let (sorts, changed) = (self.def_results(id), self.changed_by(id));
        let (illegal, finished) = (self.label(), self.label());
        self.ends = Ends { illegal: Some(illegal), finished: Some(finished), ..Ends::default() };
        let give = |this: &mut Self, ending: i64, payoff: Value, result: Values| {
            this.charge(def.body.span);
            let mut results = vec![this.graph.word(ending), payoff];
            results.extend(changed.iter().map(|&at| this.env[at]).chain(result));
            let unused =
                |&sort: &Sort| if sort == Sort::Set { this.graph.none } else { this.graph.zero };
            results.extend(sorts[results.len()..].iter().map(unused));
            this.give::<()>(&results);
        };
        if let Some(result) = self.inline_def(id, &args) {
            give(self, RETURNED, self.graph.zero, result);
        }
        if self.land(illegal).is_some() {
            give(self, ILLEGAL, self.graph.zero, Vec::new());
        }
        if let Some(payoff) = self.land(finished) {
            give(self, FINISHED, payoff[0], Vec::new());
        }
        self.end(sorts, false)
    }
}

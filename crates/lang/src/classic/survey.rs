//! What must be known of a whole script before it is written out, and the mistakes that shows.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::builtin::Builtin;
use super::syntax::{
    Expr, ExprKind, MOVE_PARTS, Script, Stmt, StmtKind, expressions, parameter, statements,
};
use crate::Span;
use crate::problem::Report;
use crate::suggest::{counted, did_you_mean};

const MAX_FUNCTIONS: usize = 1000;

/// The functions that the host calls, what each is for, and how many values it is given.
const HOSTED: [(&str, &str, usize); 4] = [
    ("init", "sets the board's size with `setWidth` and `setHeight`", 0),
    ("checkMove", "returns whether a colour may play on a cell", 1),
    ("makeMove", "plays a move", 1),
    ("endGame", "returns whether the game is over", 1),
];

/// What a function returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gives {
    Nothing,
    /// Only 0 or 1.
    Truth,
    Number,
}

/// What is known of one function.
pub(super) struct Facts<'s> {
    /// One more than the last `param` that it names.
    pub parameters: usize,
    /// The variables that it assigns.
    pub assigned: HashSet<&'s str>,
    /// The locals that may hold a whole move: a colour, x and y.
    pub moves: HashSet<&'s str>,
    /// The functions that it calls, directly or not.
    pub reaches: BTreeSet<usize>,
    /// Whether it, or what it calls, may change a cell, a score or a global.
    pub changes: bool,
    /// Whether it, or what it calls, divides.
    pub divides: bool,
    pub gives: Gives,
}

pub(super) struct Survey<'s> {
    pub script: &'s Script,
    /// One for each function, and a last for the `set` lines.
    pub facts: Vec<Facts<'s>>,
    pub ids: HashMap<&'s str, usize>,
    pub globals: HashSet<&'s str>,
    /// The functions that may run after `init`.
    pub in_play: BTreeSet<usize>,
    /// The globals that those may change.
    pub changing: HashSet<&'s str>,
}

impl<'s> Survey<'s> {
    /// The result is of use only if nothing was reported as an error.
    pub fn new(script: &'s Script, report: &mut Report) -> Survey<'s> {
        let mut survey = Survey {
            script,
            facts: Vec::new(),
            ids: function_ids(script, report),
            globals: script.globals.iter().map(|(name, _)| name.as_str()).collect(),
            in_play: BTreeSet::new(),
            changing: HashSet::new(),
        };
        if let Some(extra) = script.functions.get(MAX_FUNCTIONS) {
            let message = format!("there are more functions than the limit of {MAX_FUNCTIONS}");
            report.error(extra.head, message, "join those that are alike");
            return survey;
        }
        survey.facts = survey.bodies().map(|body| survey.own_facts(body)).collect();
        survey.follow_calls();
        survey.follow_moves();
        survey.check(report);
        survey
    }

    fn bodies(&self) -> impl Iterator<Item = &'s [Stmt]> + use<'s> {
        let script = self.script;
        script.functions.iter().map(|function| &function.body[..]).chain([&script.prelude[..]])
    }

    /// The function that a call names. It is `None` for the `win` that we supply.
    pub fn callee(&self, name: &str) -> Option<&Facts<'s>> {
        self.ids.get(name).map(|&id| &self.facts[id])
    }

    /// Whether the function calls itself, directly or not.
    pub fn is_recursive(&self, id: usize) -> bool {
        self.facts[id].reaches.contains(&id)
    }

    /// Whether this expression, without what is inside it, may change the position.
    pub fn changes(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Assign(name, ..) => self.globals.contains(name.as_str()),
            ExprKind::Builtin(builtin, _) => builtin.changes_position(),
            ExprKind::Call(name, _) => self.callee(name).is_some_and(|facts| facts.changes),
            _ => false,
        }
    }

    fn own_facts(&self, body: &'s [Stmt]) -> Facts<'s> {
        let all = expressions(body);
        let assigned: HashSet<_> = all.iter().filter_map(|expr| expr.assigns()).collect();
        let (mut reaches, mut builtins) = (BTreeSet::new(), Vec::new());
        for expr in &all {
            match &expr.kind {
                ExprKind::Call(name, _) => reaches.extend(self.ids.get(name.as_str())),
                ExprKind::Builtin(builtin, _) => builtins.push(*builtin),
                _ => {}
            }
        }
        let mut gives = Gives::Nothing;
        for stmt in statements(body) {
            let StmtKind::Return(Some(value)) = &stmt.kind else { continue };
            let is_truth = match value.kind {
                ExprKind::Number(number) => matches!(number, 0 | 1),
                ExprKind::Builtin(builtin, _) => builtin.is_test(),
                _ => false,
            };
            gives = if is_truth && gives != Gives::Number { Gives::Truth } else { Gives::Number };
        }
        let named = all.iter().filter_map(|expr| parameter(expr.mentions()?));
        Facts {
            parameters: named.max().map_or(0, |last| last + 1),
            changes: builtins.iter().any(|builtin| builtin.changes_position())
                || !assigned.is_disjoint(&self.globals),
            divides: builtins.contains(&Builtin::Div),
            moves: HashSet::new(),
            assigned,
            reaches,
            gives,
        }
    }

    fn follow_calls(&mut self) {
        let direct: Vec<_> = self.facts.iter().map(|facts| facts.reaches.clone()).collect();
        for id in 0..direct.len() {
            let mut waiting = Vec::from_iter(direct[id].iter().copied());
            while let Some(callee) = waiting.pop() {
                let (changes, divides) = (self.facts[callee].changes, self.facts[callee].divides);
                let facts = &mut self.facts[id];
                facts.changes |= changes;
                facts.divides |= divides;
                waiting.extend(direct[callee].iter().filter(|&&next| facts.reaches.insert(next)));
            }
        }
        for &id in HOSTED[1..].iter().filter_map(|(name, ..)| self.ids.get(name)) {
            self.in_play.extend(self.facts[id].reaches.iter().chain([&id]));
        }
        for &id in &self.in_play {
            self.changing.extend(self.facts[id].assigned.intersection(&self.globals));
        }
    }

    /// Finds the locals that the host's `param0` is copied or passed to.
    fn follow_moves(&mut self) {
        let mut copies: HashMap<(usize, &str), Vec<(usize, &str)>> = HashMap::new();
        let mut parameters = HashMap::new();
        for (id, body) in self.bodies().enumerate() {
            let names = expressions(body).into_iter().filter_map(Expr::mentions);
            parameters.extend(names.filter_map(|name| Some(((id, parameter(name)?), (id, name)))));
        }
        for (id, body) in self.bodies().enumerate() {
            let mut copy = |from: &'s Expr, to: Option<(usize, &'s str)>| {
                if let Some(from) = from.variable() {
                    copies.entry((id, from)).or_default().extend(to);
                }
            };
            for expr in expressions(body) {
                match &expr.kind {
                    ExprKind::Assign(name, None, value) if !self.changes(expr) => {
                        copy(value, Some((id, name)));
                    }
                    ExprKind::Call(name, values) => {
                        let Some(&callee) = self.ids.get(name.as_str()) else { continue };
                        for (at, value) in values.iter().enumerate() {
                            copy(value, parameters.get(&(callee, at)).copied());
                        }
                    }
                    _ => {}
                }
            }
        }
        let hosted = ["checkMove", "makeMove"].into_iter().filter_map(|name| self.ids.get(name));
        let mut waiting: Vec<_> = hosted.map(|&id| (id, "param0")).collect();
        while let Some((id, name)) = waiting.pop() {
            if self.facts[id].moves.insert(name) {
                waiting.extend(copies.remove(&(id, name)).unwrap_or_default());
            }
        }
    }

    fn check(&self, report: &mut Report) {
        let mut supplied = None;
        for (id, body) in self.bodies().enumerate() {
            let name = self.script.functions.get(id).map_or("", |function| &function.name);
            let hosted = HOSTED.iter().find(|hosted| hosted.0 == name).map(|hosted| hosted.2);
            let given = if name.is_empty() { Some(0) } else { hosted };
            for expr in expressions(body) {
                if report.is_full() {
                    return;
                }
                match &expr.kind {
                    ExprKind::Call(name, _) if name == "win" && self.callee(name).is_none() => {
                        supplied = supplied.or(Some(expr.span));
                    }
                    ExprKind::Call(name, values) => {
                        self.check_call(name, values.len(), expr.span, report);
                    }
                    ExprKind::Builtin(
                        builtin @ (Builtin::SetWidth | Builtin::SetHeight | Builtin::SetDepth),
                        _,
                    ) if self.in_play.contains(&id) => {
                        let message = format!("`{}` can't be used during a game", builtin.name());
                        report.error(expr.span, message, "call it from `init` only");
                    }
                    // No move calls this function, so nothing says what its parameters hold.
                    ExprKind::Read(name, _)
                        if given.is_none()
                            && !self.in_play.contains(&id)
                            && parameter(name).is_some() => {}
                    _ => self.check_variable(expr, &self.facts[id], given, report),
                }
            }
        }
        if let Some(span) = supplied {
            let message = "the script doesn't define `win`, so Plyground supplies it";
            let help = "`$win()` returns the colour with min(width, height) in a line, or 0; \
                write `function win` for another rule";
            report.warning(span, message, help);
        }
    }

    fn check_call(&self, name: &str, given: usize, span: Span, report: &mut Report) {
        let Some(facts) = self.callee(name) else {
            let known = self.script.functions.iter().map(|function| function.name.as_str());
            let help = match Builtin::named(name) {
                Some(builtin) => format!("a built-in takes no `$`: `{}`", builtin.usage()),
                None => did_you_mean(name, known, &format!("define it with `function {name}`")),
            };
            return report.error(span, format!("there is no function `{name}`"), help);
        };
        let mut missing = (given..facts.parameters).map(|at| format!("param{at}"));
        if let Some(last) = missing.rfind(|name| !facts.assigned.contains(name.as_str())) {
            let given = counted(given, "value");
            let message = format!("`${name}` reads `{last}`, but is given {given} here");
            report.error(
                span,
                message,
                "the first value is `param0`, the second `param1`, and so on",
            );
        }
    }

    /// `given` is how many values the function gets, if the host calls it.
    fn check_variable(
        &self,
        expr: &Expr,
        facts: &Facts,
        given: Option<usize>,
        report: &mut Report,
    ) {
        let Some(name) = expr.mentions() else { return };
        let is_given = parameter(name).is_some_and(|at| given.is_none_or(|given| at < given));
        if !is_given && !facts.assigned.contains(name) && !self.globals.contains(name) {
            let mut known = Vec::from_iter(facts.assigned.union(&self.globals).copied());
            known.sort_unstable();
            let help = match (parameter(name), given) {
                (Some(_), Some(1)) => "the colour, x and y are `param0[{0}]`, `param0[{1}]` and `param0[{2}]`; `endGame` gets only the colour".into(),
                _ if self.ids.contains_key(name) => format!("call the function with `${name}()`"),
                _ => did_you_mean(name, known, "assign it in this function, or declare a global with `set`"),
            };
            return report.error(expr.span, format!("`{name}` is never given a value"), help);
        }
        let index = match &expr.kind {
            ExprKind::Read(_, Some(index)) => match index.kind {
                ExprKind::Number(at) => Some(usize::try_from(at).unwrap_or(usize::MAX)),
                _ => None,
            },
            ExprKind::Assign(_, Some(at), _) => Some(*at),
            _ => return,
        };
        if facts.moves.contains(name) {
            if index.is_some_and(|at| at >= MOVE_PARTS) {
                let help = "the colour is at `{0}`, x at `{1}` and y at `{2}`";
                report.error(expr.span, format!("`{name}` holds only three numbers"), help);
            }
        } else if index != Some(0) {
            let message = format!("vectors aren't supported: `{name}` holds one number");
            let help = "only the `param0` of `checkMove` and `makeMove` holds more, also when it is passed on";
            report.error(expr.span, message, help);
        }
    }
}

fn function_ids<'s>(script: &'s Script, report: &mut Report) -> HashMap<&'s str, usize> {
    let mut ids = HashMap::new();
    for (id, function) in script.functions.iter().enumerate() {
        if *ids.entry(function.name.as_str()).or_insert(id) != id {
            let message = format!("the function `{}` is defined twice", function.name);
            report.error(function.head, message, "remove one, or give it another name");
        }
    }
    for (name, job, _) in HOSTED.into_iter().filter(|(name, ..)| !ids.contains_key(name)) {
        let alike = script
            .functions
            .iter()
            .find(|function| crate::suggest::nearest(&function.name, [name]).is_some());
        let span = alike.map_or(Span::default(), |function| function.head);
        let help = format!("write `function {name}`, which {job}");
        report.error(span, format!("the script has no function `{name}`"), help);
    }
    ids
}

//! One function as a `def`: its head, and the names and declarations of its locals.

use std::collections::{HashMap, HashSet};

use super::Game;
use super::code::with_values;
use super::comments::Comments;
use super::names::Names;
use super::stmt::counting;
use crate::Span;
use crate::classic::builtin::Builtin;
use crate::classic::origin::Line;
use crate::classic::survey::{Facts, Gives};
use crate::classic::syntax::{
    ExprKind, Function, MOVE_PARTS, Stmt, StmtKind, expressions, parameter, statements,
};

/// Writes the body of one function.
pub(super) struct Writer<'g, 's> {
    pub game: &'g mut Game<'s>,
    pub id: usize,
    pub facts: &'s Facts<'s>,
    /// How many calls within its own recursion lie above it.
    pub level: usize,
    pub comments: Comments<'g>,
    pub lines: Vec<Line>,
    /// The statement being written.
    pub span: Span,
    pub names: Names,
    /// The name of each local, or three names if it holds a move.
    pub locals: HashMap<&'s str, Vec<String>>,
    /// The locals that do nothing but count the turns of loops.
    pub counters: HashSet<&'s str>,
    /// The locals that their first assignment declares, with `let` or `var`.
    pub undeclared: HashMap<&'s str, &'static str>,
    /// For each loop around this place, the local that stands for its `continue`, once needed.
    pub skips: Vec<Option<String>>,
}

/// How many numbers a parameter holds.
pub(super) fn width(facts: &Facts, at: usize) -> usize {
    if facts.moves.contains(format!("param{at}").as_str()) { MOVE_PARTS } else { 1 }
}

/// The `def` for one level of a function.
pub(super) fn write<'g>(
    game: &'g mut Game,
    id: usize,
    level: usize,
    comments: Comments<'g>,
) -> Vec<Line> {
    let function = &game.survey.script.functions[id];
    let mut writer = Writer {
        names: outer_names(game, function),
        facts: &game.survey.facts[id],
        game,
        id,
        level,
        comments,
        lines: vec![Line::default()],
        span: function.head,
        locals: HashMap::new(),
        counters: HashSet::new(),
        undeclared: HashMap::new(),
        skips: Vec::new(),
    };
    writer.function(function);
    writer.lines
}

/// The names from outside that the function's locals must not hide.
fn outer_names(game: &Game, function: &Function) -> Names {
    let mut used = Vec::new();
    for expr in expressions(&function.body) {
        match &expr.kind {
            ExprKind::Builtin(Builtin::AddScore, _) => used.extend(["getScore", "setScore"]),
            ExprKind::Builtin(builtin, _) if super::expr::has_helper(*builtin) => {
                used.push(builtin.name());
            }
            ExprKind::Call(name, _) => match game.survey.ids.get(name.as_str()) {
                Some(&id) => used.extend(game.functions[id].iter().map(String::as_str)),
                None => used.push(&game.win),
            },
            _ => used.extend(
                expr.mentions().and_then(|name| game.globals.get(name)).map(String::as_str),
            ),
        }
    }
    Names::inside(used.into_iter())
}

impl<'s> Writer<'_, 's> {
    pub fn line(&mut self, code: impl Into<String>) {
        self.lines.push(Line::new(code, self.span));
    }

    fn function(&mut self, function: &'s Function) {
        let order = self.name_locals(function);
        let (mut parameters, mut copies) = (Vec::new(), Vec::new());
        for at in 0..self.facts.parameters {
            let name = format!("param{at}");
            let unused = || (0..width(self.facts, at)).map(|_| self.names.take(&name)).collect();
            for mut part in self.locals.get(name.as_str()).cloned().unwrap_or_else(unused) {
                // The rule language's parameters can't be assigned.
                if self.facts.assigned.contains(name.as_str()) {
                    let given = self.names.take(&format!("given_{part}"));
                    copies.push(format!("var {part} = {given}"));
                    part = given;
                }
                parameters.push(format!("{part}: int"));
            }
        }
        self.lines.extend(self.comments.before(function.head).lines());
        let levels = &self.game.functions[self.id];
        let (name, too_deep) =
            (&levels[self.level], self.level > 0 && self.level + 1 == levels.len());
        let head = Line::new(format!("def {} {{", with_values(name, &parameters)), self.span);
        self.lines.push(Line { comment: self.comments.beside(function.head), ..head });
        if too_deep {
            return self.too_deep(function);
        }

        self.find_counters(&function.body);
        self.find_declaring_assignments(&function.body);
        for name in order.into_iter().filter(|name| parameter(name).is_none()) {
            if !self.counters.contains(name) && !self.undeclared.contains_key(name) {
                copies.extend(self.locals[name].iter().map(|part| format!("var {part} = 0")));
            }
        }
        copies.into_iter().for_each(|copy| self.line(copy));
        let leaves = self.block(&function.body);
        self.span = function.end;
        if !leaves && self.facts.gives != Gives::Nothing {
            self.return_stmt(None);
        }
        self.lines.extend(self.comments.lines());
        self.line("}");
    }

    /// The body of the level past the last. The rule language has no other way to raise a fault.
    fn too_deep(&mut self, function: &Function) {
        let code = match self.facts.gives {
            Gives::Nothing => "let fault = 1 / 0",
            Gives::Truth => "return 1 / 0 == 0",
            Gives::Number => "return 1 / 0",
        };
        let (name, levels) = (&function.name, self.level);
        let fault = format!("the recursion of `${name}` goes past the limit of {levels} calls");
        let comment = format!("# A fault on purpose: {fault}.");
        self.lines.push(Line { comment, fault: Some(fault), ..Line::new(code, self.span) });
        self.line("}");
    }

    /// Gives the locals in the order of their first use.
    fn name_locals(&mut self, function: &'s Function) -> Vec<&'s str> {
        let mut seen = HashSet::new();
        let mut order: Vec<_> =
            expressions(&function.body).into_iter().filter_map(|expr| expr.mentions()).collect();
        order.retain(|name| !self.game.globals.contains_key(name) && seen.insert(*name));
        for (&name, taken) in order.iter().zip(self.names.take_all(&order)) {
            let mut part = |part: &str| match self.names.is_free(part) && name == "param0" {
                true => self.names.take(part),
                false => self.names.take(&format!("{name}_{part}")),
            };
            let parts = match (function.name.as_str(), name) {
                _ if self.facts.moves.contains(name) => ["colour", "x", "y"].map(part).into(),
                ("endGame", "param0") => vec![part("colour")],
                _ => vec![taken],
            };
            self.locals.insert(name, parts);
        }
        order
    }

    /// A counter is named nowhere but in loops that count with it.
    fn find_counters(&mut self, body: &'s [Stmt]) {
        let mut within = HashMap::<&str, usize>::new();
        for block in statements(body).into_iter().flat_map(Stmt::blocks).chain([body]) {
            for pair in block.windows(2) {
                if let Some(found) = counting(pair, self.game.survey) {
                    let all = expressions(pair).into_iter();
                    let uses = all.filter(|expr| expr.mentions() == Some(found.counter)).count();
                    *within.entry(found.counter).or_default() += uses;
                }
            }
        }
        let uses = tally(expressions(body).into_iter().filter_map(|expr| expr.mentions()));
        within.retain(|name, count| uses[name] == *count && self.is_plain_local(name));
        self.counters = within.into_keys().collect();
    }

    fn is_plain_local(&self, name: &str) -> bool {
        parameter(name).is_none() && self.locals.get(name).is_some_and(|parts| parts.len() == 1)
    }

    /// Finds the locals that are first named by an assignment that always runs.
    fn find_declaring_assignments(&mut self, body: &'s [Stmt]) {
        let assignments = tally(expressions(body).into_iter().filter_map(|expr| expr.assigns()));
        let mut seen = HashSet::new();
        for stmt in body {
            let all = expressions(std::slice::from_ref(stmt));
            seen.extend(all.iter().skip(1).filter_map(|expr| expr.mentions()));
            let Some(name) = all.first().and_then(|expr| expr.mentions()) else { continue };
            let assigns = matches!(&stmt.kind, StmtKind::Do(expr) if expr.assigns().is_some());
            if seen.insert(name) && assigns && self.is_plain_local(name) {
                self.undeclared.insert(name, if assignments[name] == 1 { "let" } else { "var" });
            }
        }
    }
}

fn tally<'s>(names: impl Iterator<Item = &'s str>) -> HashMap<&'s str, usize> {
    let mut counts = HashMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

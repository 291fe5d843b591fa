//! What a piece of the rules may do, and how large it is, without running it.

use std::collections::BTreeSet;

use plyground_lang::tree::{
    Body, Expr, ExprKind, LocalId, Prim, Rule, RuleId, Rules, Stmt, StmtKind, Target, TextPart,
    Trigger, Type,
};

/// Anything larger is called rather than inlined.
const LARGEST_INLINED: usize = 2500;
const LARGEST_INLINED_CHOICES: usize = 250;
/// So is anything whose copies would add up to more, unless it is tiny.
const ALL_COPIES: usize = 25_000;
const TINY: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Nodes of the tree, with those of what is inlined.
    pub weight: usize,
    pub writes_pieces: bool,
    pub writes_vars: bool,
    pub writes_arrays: bool,
    pub reads_state: bool,
    pub loops: bool,
    /// Whether it has a `break`, `return` or `continue with` of its own.
    pub leaves: bool,
    pub again: bool,
    pub rejects: bool,
    pub finishes: bool,
    /// Its own locals that it assigns.
    pub assigns: BTreeSet<LocalId>,
    /// The rules that it may continue with, and how many parameters it fixes.
    pub continues: BTreeSet<(RuleId, usize)>,
}

impl Summary {
    /// Whether it does nothing but give a value.
    pub fn only_answers(&self) -> bool {
        let writes = self.writes_pieces || self.writes_vars || self.writes_arrays;
        !(writes || self.again || self.rejects || self.finishes)
    }

    /// Counts what was added since the weight was `before` once for each member of a short list.
    fn unroll(&mut self, before: usize, over: &Type) {
        if let Type::List(_, length) = over {
            let body = self.weight - before;
            self.weight = before + body.saturating_mul(*length).min(body.max(LARGEST_INLINED / 2));
        }
    }

    /// Adds what a call does to its caller.
    fn call(&mut self, callee: &Summary) {
        self.writes_pieces |= callee.writes_pieces;
        self.writes_vars |= callee.writes_vars;
        self.writes_arrays |= callee.writes_arrays;
        self.reads_state |= callee.reads_state;
        self.loops |= callee.loops;
        self.again |= callee.again;
        self.rejects |= callee.rejects;
        self.finishes |= callee.finishes;
    }
}

pub struct Summaries<'r> {
    rules: &'r Rules,
    /// How often each definition is named; only while that is being counted.
    counting: bool,
    calls: Vec<usize>,
    defs: Vec<Option<Summary>>,
    choices: Vec<Option<usize>>,
    /// The effect of each rule.
    pub effects: Vec<Summary>,
    pub after_move: Summary,
    /// The steps that `can` names.
    pub asked_steps: BTreeSet<(RuleId, usize)>,
}

impl<'r> Summaries<'r> {
    pub fn new(rules: &'r Rules) -> Summaries<'r> {
        let mut all = Summaries {
            rules,
            counting: true,
            calls: vec![0; rules.defs.len()],
            defs: vec![None; rules.defs.len()],
            choices: vec![None; rules.rules.len()],
            effects: Vec::new(),
            after_move: Summary::default(),
            asked_steps: BTreeSet::new(),
        };
        all.count_calls();
        all.counting = false;
        all.effects = rules.rules.iter().map(|rule| all.of_stmts(&rule.body.stmts)).collect();
        let mut after_move = Summary::default();
        rules.after_move.iter().for_each(|body| all.stmts(&body.stmts, &mut after_move));
        all.after_move = after_move;
        all
    }

    fn count_calls(&mut self) {
        let (rules, sink) = (self.rules, &mut Summary::default());
        let bodies = (rules.defs.iter().map(|def| &def.body))
            .chain(rules.rules.iter().map(|rule| &rule.body))
            .chain(rules.setup.iter().map(|setup| &setup.body))
            .chain(rules.whens.iter().map(|when| &when.body))
            .chain(&rules.after_move)
            .chain(&rules.evaluate);
        bodies.for_each(|body: &Body| self.stmts(&body.stmts, sink));
        rules.rules.iter().flat_map(choosing).for_each(|expr| self.expr(expr, sink));
        for rule in &rules.rules {
            let shown = rule.text.iter().filter_map(|part| match part {
                TextPart::Placeholder { value, .. } => Some(value),
                TextPart::Literal(_) => None,
            });
            shown.chain(&rule.priority).chain(&rule.noisy).for_each(|expr| self.expr(expr, sink));
        }
        for when in &rules.whens {
            if let Trigger::Holds(condition) = &when.trigger {
                self.expr(condition, sink);
            }
        }
    }

    pub fn of_stmts(&mut self, stmts: &[Stmt]) -> Summary {
        let mut summary = Summary::default();
        self.stmts(stmts, &mut summary);
        summary
    }

    pub fn of_expr(&mut self, expr: &Expr) -> Summary {
        let mut summary = Summary::default();
        self.expr(expr, &mut summary);
        summary
    }

    pub fn of_def(&mut self, def: usize) -> &Summary {
        if self.defs[def].is_none() {
            self.defs[def] = Some(self.of_stmts(&self.rules.defs[def].body.stmts));
        }
        self.defs[def].as_ref().expect("it was just made")
    }

    pub fn inlines_def(&mut self, def: usize) -> bool {
        let weight = self.of_def(def).weight;
        weight <= TINY || (weight <= LARGEST_INLINED && weight * self.calls[def] <= ALL_COPIES)
    }

    /// The weight of a rule's choices and guard.
    pub fn choices_weight(&mut self, rule: RuleId) -> usize {
        if self.choices[rule].is_none() {
            let weights = choosing(&self.rules.rules[rule]).map(|expr| self.of_expr(expr).weight);
            self.choices[rule] = Some(weights.sum());
        }
        self.choices[rule].unwrap_or(0)
    }

    /// Whether `can` looks at this rule's choices in place.
    pub fn inlines_choices(&mut self, rule: RuleId) -> bool {
        self.choices_weight(rule) <= LARGEST_INLINED_CHOICES
    }

    /// Whether a choice that passes this rule's guard may yet be illegal.
    pub fn fallible(&self, rule: RuleId) -> bool {
        self.effects[rule].rejects || self.after_move.rejects || self.rules.forbid_repeated_board
    }

    fn stmts(&mut self, stmts: &[Stmt], sum: &mut Summary) {
        stmts.iter().for_each(|stmt| crate::deep(|| self.stmt(stmt, sum)));
    }

    fn stmt(&mut self, stmt: &Stmt, sum: &mut Summary) {
        sum.weight += 1;
        sum.leaves |=
            matches!(stmt.kind, StmtKind::Break | StmtKind::Return(_) | StmtKind::Continue(..));
        match &stmt.kind {
            StmtKind::Assign(target, value) => {
                match target {
                    Target::Local(local) => _ = sum.assigns.insert(*local),
                    Target::Var(_) | Target::My(_) | Target::Their(_) => sum.writes_vars = true,
                    Target::At(_, cell) => {
                        sum.writes_arrays = true;
                        self.expr(cell, sum);
                    }
                }
                self.expr(value, sum);
            }
            StmtKind::If(test, yes, no) => {
                self.expr(test, sum);
                self.stmts(yes, sum);
                self.stmts(no, sum);
            }
            StmtKind::For(_, head, body) | StmtKind::While(head, body) => {
                sum.loops = true;
                self.expr(head, sum);
                let before = sum.weight;
                self.stmts(body, sum);
                sum.unroll(before, &head.ty);
            }
            StmtKind::Break | StmtKind::Return(None) => {}
            StmtKind::Return(Some(value)) | StmtKind::Do(value) => self.expr(value, sum),
            StmtKind::Illegal => sum.rejects = true,
            StmtKind::Again => sum.again = true,
            StmtKind::Finish(payoff) => {
                sum.finishes = true;
                self.expr(payoff, sum);
            }
            StmtKind::Continue(rule, args) => {
                sum.continues.insert((*rule, args.len()));
                self.exprs(args, sum);
            }
        }
    }

    fn exprs(&mut self, exprs: &[Expr], sum: &mut Summary) {
        exprs.iter().for_each(|expr| self.expr(expr, sum));
    }

    fn expr(&mut self, expr: &Expr, sum: &mut Summary) {
        sum.weight += 1;
        crate::deep(|| match &expr.kind {
            ExprKind::Int(_)
            | ExprKind::Bool(_)
            | ExprKind::Cell(_)
            | ExprKind::Cells(_)
            | ExprKind::Dir(..)
            | ExprKind::Piece(_)
            | ExprKind::Player(_)
            | ExprKind::Read(Target::Local(_)) => {}
            ExprKind::Read(Target::At(_, cell)) => {
                sum.reads_state = true;
                self.expr(cell, sum);
            }
            ExprKind::Read(_) => sum.reads_state = true,
            ExprKind::List(members) => self.exprs(members, sum),
            ExprKind::Prim(prim, args) => {
                use Prim::*;
                let writes = matches!(prim, Put | Remove | Carry);
                sum.writes_pieces |= writes;
                sum.reads_state |= writes
                    || matches!(prim, Empty | Occupied | Mine | Theirs | Slide | KindAt)
                    || matches!(prim, MyPieces | TheirPieces | Pieces);
                self.exprs(args, sum);
            }
            ExprKind::Call(def, args) => {
                self.exprs(args, sum);
                if self.counting {
                    self.calls[*def] += 1;
                    return;
                }
                let inlined = self.inlines_def(*def);
                let callee = self.of_def(*def);
                sum.call(callee);
                sum.weight += if inlined { callee.weight } else { TINY / 4 };
            }
            ExprKind::If(parts) => self.exprs(&parts[..], sum),
            ExprKind::Opponent(inner) => self.expr(inner, sum),
            ExprKind::Can(rule) => {
                sum.reads_state = true;
                if self.rules.rules[*rule].tier.is_none() {
                    self.asked_steps.insert((*rule, 0));
                }
                if !self.counting && self.inlines_choices(*rule) {
                    // Choices may be built twice over, as a trial and then for good.
                    sum.weight += 2 * self.choices_weight(*rule);
                }
            }
            ExprKind::Fold { over, body, .. } => {
                sum.loops = true;
                self.expr(over, sum);
                let before = sum.weight;
                self.expr(body, sum);
                sum.unroll(before, &over.ty);
            }
        });
    }
}

/// The expressions that decide what a rule's candidates are.
fn choosing(rule: &Rule) -> impl Iterator<Item = &Expr> {
    rule.parameters.iter().filter_map(|parameter| parameter.choices.as_ref()).chain(&rule.guard)
}

//! Which rules can never be illegal. Looking ahead doesn't run their effects, so it can't meet
//! their faults either.

use plyground_lang::tree::{Expr, ExprKind, RuleId, Rules, Stmt, StmtKind, Target};

/// For each rule, whether `illegal` or `forbid` can be reached from its effect.
pub(super) fn refusable(rules: &Rules) -> Vec<bool> {
    let refuses = |stmts: &[Stmt]| Reach::from(rules, stmts).illegal;
    let always =
        rules.forbid_repeated_board || rules.after_move.iter().any(|body| refuses(&body.stmts));
    rules.rules.iter().map(|rule| always || refuses(&rule.body.stmts)).collect()
}

/// A walk through some statements and all that they call or continue with.
struct Reach<'a> {
    rules: &'a Rules,
    seen_defs: Vec<bool>,
    seen_rules: Vec<bool>,
    stmts: Vec<&'a Stmt>,
    exprs: Vec<&'a Expr>,
    illegal: bool,
}

impl<'a> Reach<'a> {
    fn from(rules: &'a Rules, stmts: &'a [Stmt]) -> Self {
        let (seen_defs, seen_rules) =
            (vec![false; rules.defs.len()], vec![false; rules.rules.len()]);
        let mut reach = Reach {
            rules,
            seen_defs,
            seen_rules,
            stmts: stmts.iter().collect(),
            exprs: Vec::new(),
            illegal: false,
        };
        loop {
            if let Some(expr) = reach.exprs.pop() {
                reach.expr(expr);
            } else if let Some(stmt) = reach.stmts.pop() {
                reach.stmt(stmt);
            } else {
                return reach;
            }
        }
    }

    fn rule(&mut self, id: RuleId) {
        if !std::mem::replace(&mut self.seen_rules[id], true) {
            self.stmts.extend(&self.rules.rules[id].body.stmts);
        }
    }

    fn target(&mut self, target: &'a Target) {
        if let Target::At(_, cell) = target {
            self.exprs.push(cell);
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Illegal => self.illegal = true,
            StmtKind::Assign(target, value) => {
                self.target(target);
                self.exprs.push(value);
            }
            StmtKind::If(condition, yes, no) => {
                self.exprs.push(condition);
                self.stmts.extend(yes.iter().chain(no));
            }
            StmtKind::For(_, value, body) | StmtKind::While(value, body) => {
                self.exprs.push(value);
                self.stmts.extend(body);
            }
            StmtKind::Return(value) => self.exprs.extend(value),
            StmtKind::Do(value) | StmtKind::Finish(value) => self.exprs.push(value),
            StmtKind::Continue(rule, values) => {
                self.rule(*rule);
                self.exprs.extend(values);
            }
            StmtKind::Break | StmtKind::Again => {}
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Call(def, values) => {
                if !std::mem::replace(&mut self.seen_defs[*def], true) {
                    self.stmts.extend(&self.rules.defs[*def].body.stmts);
                }
                self.exprs.extend(values);
            }
            ExprKind::List(values) | ExprKind::Prim(_, values) => self.exprs.extend(values),
            ExprKind::Read(target) => self.target(target),
            ExprKind::If(parts) => self.exprs.extend(&**parts),
            ExprKind::Fold { over, body, .. } => self.exprs.extend([&**over, body]),
            _ => {}
        }
    }
}

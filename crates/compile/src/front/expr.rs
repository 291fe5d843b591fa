//! Expressions and comprehensions.

use plyground_lang::tree::{Expr, ExprKind, Fold, LocalId, Type};

use super::loops::Turns;
use super::{Front, Values};
use crate::flow::Value;
use crate::sets::{Inverter, Sort};

impl Front<'_> {
    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Option<Vec<Values>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// An expression that is one value.
    pub(super) fn scalar(&mut self, expr: &Expr) -> Option<Value> {
        Some(self.expr(expr)?[0])
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Option<Values> {
        self.labour(1, expr.span)?;
        let graph = &mut self.graph;
        let word = match &expr.kind {
            ExprKind::Int(n) => i64::from(*n),
            ExprKind::Bool(truth) => i64::from(*truth),
            ExprKind::Cell(cell) => graph.grid.index(*cell) as i64,
            ExprKind::Piece(kind) => *kind as i64,
            ExprKind::Player(player) => player.index() as i64,
            ExprKind::Cells(cells) => return Some(vec![graph.set(graph.grid.bits(cells))]),
            ExprKind::Dir(dx, dy) => return Some([dx, dy].map(|&n| graph.word(n.into())).into()),
            _ => {
                let values = crate::deep(|| self.compound(expr))?;
                self.work += values.len() / 16;
                return Some(values);
            }
        };
        Some(vec![graph.word(word)])
    }

    fn compound(&mut self, expr: &Expr) -> Option<Values> {
        match &expr.kind {
            ExprKind::List(members) => Some(self.exprs(members)?.concat()),
            ExprKind::Read(target) => self.read(target),
            ExprKind::Prim(prim, args) => {
                let values = self.exprs(args)?;
                self.prim(*prim, &values, args, expr.span)
            }
            ExprKind::Call(def, args) => {
                let values = self.exprs(args)?;
                self.call_def(*def, &values, expr.span)
            }
            ExprKind::If(parts) => {
                let test = self.scalar(&parts[0])?;
                self.choose(test, |this, arm| this.expr(&parts[if arm { 1 } else { 2 }]))
            }
            ExprKind::Opponent(inner) => self.playing(self.me.opponent(), |this| this.expr(inner)),
            ExprKind::Can(rule) => Some(vec![self.can_rule(*rule)?]),
            ExprKind::Fold { fold, local, over, body } => {
                let members = self.expr(over)?;
                Some(vec![self.fold(*fold, *local, (&members, &over.ty), body)?])
            }
            _ => unreachable!("constants are no compounds"),
        }
    }

    /// A comprehension. Over cells, it becomes operations on whole sets where it can.
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        local: LocalId,
        (over, ty): (&[Value], &Type),
        body: &Expr,
    ) -> Option<Value> {
        let (start, saved, owed) = (self.flow.checkpoint()?, self.save(), self.owed);
        let summary = self.summaries.of_expr(body);
        let mut turns = self.turns(&summary, body.span);
        // The cell and the result of a body that was built once, and needed no instruction.
        let mut pure = None;
        // The terms of an unrolled sum, which are added up at the end.
        let (mut terms, depth) = (Vec::new(), self.depth);
        let assumed = self.assumed.len();
        let result = self.block(|this, decided| {
            let total = match fold {
                Fold::Filter | Fold::Union => this.register(Sort::Set, this.graph.none),
                Fold::Sum => this.register(Sort::INT, this.graph.zero),
                Fold::Any => this.register(Sort::BOOL, this.graph.zero),
                Fold::Every => this.register(Sort::BOOL, this.graph.one),
            };
            let changes_nothing = turns.slots.is_empty();
            turns = Turns { slots: [&turns.slots[..], &[total]].concat(), ..turns };
            this.each(over, ty, &turns, &mut |this, member, _| {
                this.set_local(local, member);
                let before = this.flow.checkpoint()?;
                let value = this.scalar(body)?;
                let inverts = *ty == Type::Cells && !this.graph.is_const(member[0]);
                if inverts && changes_nothing && !this.flow.moved_since(before) {
                    pure = Some((member[0], value));
                }
                let so_far = this.env[total];
                this.env[total] = match fold {
                    Fold::Filter => {
                        let cell = this.graph.single(member[0]);
                        let kept = this.graph.select(value, cell, this.graph.none);
                        this.graph.or(so_far, kept)
                    }
                    Fold::Union => this.graph.or(so_far, value),
                    Fold::Sum if this.depth == depth && summary.only_answers() => {
                        terms.push(value);
                        so_far
                    }
                    Fold::Sum => this.add(so_far, value, body.span)?,
                    Fold::Any => return this.goto_if(value, decided, &[this.graph.one]),
                    Fold::Every => {
                        this.goto_unless(value, decided, &[this.graph.zero])?;
                        this.assume(value);
                        so_far
                    }
                };
                Some(())
            })?;
            if !terms.is_empty() {
                return Some(vec![this.add_up(&terms, body.span)?]);
            }
            let undecided = if fold == Fold::Any { this.graph.zero } else { this.graph.one };
            Some(vec![if matches!(fold, Fold::Any | Fold::Every) {
                undecided
            } else {
                this.env[total]
            }])
        });
        self.assumed.truncate(assumed);
        let quiet = !(summary.rejects || summary.finishes);
        let at_once =
            pure.filter(|_| quiet).and_then(|body| self.fold_at_once(fold, over[0], body));
        if at_once.is_some() {
            self.flow.undo(start);
            self.restore(&saved);
            self.owed = owed;
        }
        at_once.or(result.map(|values| values[0]))
    }

    fn fold_at_once(
        &mut self,
        fold: Fold,
        over: Value,
        (cell, body): (Value, Value),
    ) -> Option<Value> {
        let mut inverter = Inverter::new(&mut self.graph, cell);
        let passing = match fold {
            Fold::Union => return inverter.union_over(body, over),
            Fold::Sum => return None,
            Fold::Filter | Fold::Any | Fold::Every => inverter.passing(body)?,
        };
        let graph = &mut self.graph;
        let kept =
            if fold == Fold::Every { graph.minus(over, passing) } else { graph.and(over, passing) };
        let some = graph.any(kept);
        Some(match fold {
            Fold::Any => some,
            Fold::Every => graph.not(some),
            _ => kept,
        })
    }
}

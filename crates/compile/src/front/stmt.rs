//! Statements, locals and variables.

use plyground_core::Player;
use plyground_lang::tree::{Body, LocalId, Stmt, StmtKind, Target, Type};

use super::{AGAIN, FIELDS, Front, MEMORY, Scope, UNSET, Values};
use crate::arith::Binary;
use crate::flow::{Address, Inst, Value};

impl Front<'_> {
    /// Builds something with the locals of a body in scope, all unset.
    pub(super) fn within<T>(&mut self, body: &Body, build: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            let mut scope = Scope::default();
            for ty in &body.locals {
                let start = this.env.len();
                this.sorts.extend(this.layout.sorts(this.rules, ty));
                this.env.resize(this.sorts.len(), UNSET);
                scope.locals.push(start..this.env.len());
            }
            this.work += body.locals.len() / 4;
            let outer = std::mem::replace(&mut this.scope, scope);
            let result = build(this);
            this.scope = outer;
            result
        })
    }

    /// Runs the statements of the body in scope, and gives what it returns.
    pub(super) fn run(&mut self, body: &Body) -> Option<Values> {
        self.block(|this, end| {
            this.scope.on_return = Some(end);
            this.stmts(&body.stmts).map(|()| Vec::new())
        })
    }

    pub(super) fn set_local(&mut self, local: LocalId, values: &[Value]) {
        self.env[self.scope.locals[local].clone()].copy_from_slice(values);
    }

    fn stmts(&mut self, stmts: &[Stmt]) -> Option<()> {
        stmts.iter().try_for_each(|stmt| crate::deep(|| self.stmt(stmt)))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Option<()> {
        self.labour(1, stmt.span)?;
        match &stmt.kind {
            StmtKind::Assign(Target::At(var, cell), value) => {
                let (cell, value) = (self.scalar(cell)?, self.scalar(value)?);
                let address = self.array_address(*var, cell);
                self.flow.push(Inst::Store(address, value));
            }
            StmtKind::Assign(target, value) => {
                let values = self.expr(value)?;
                let start = self.slot(target);
                self.env[start..start + values.len()].copy_from_slice(&values);
            }
            StmtKind::If(test, yes, no) => {
                let test = self.scalar(test)?;
                self.choose(test, |this, arm| {
                    this.stmts(if arm { yes } else { no }).map(|()| Vec::new())
                })?;
            }
            StmtKind::For(local, over, body) => {
                let (members, summary) = (self.expr(over)?, self.summaries.of_stmts(body));
                let turns = self.turns(&summary, stmt.span);
                let mut turn = |this: &mut Self, member: &[Value], _| {
                    this.set_local(*local, member);
                    this.stmts(body)
                };
                let simple = over.ty == Type::Cells
                    && !(summary.loops || summary.rejects || summary.finishes || summary.leaves);
                if !(simple && self.each_possible_cell(members[0], &turns, &mut turn)) {
                    self.breakable(|this| this.each(&members, &over.ty, &turns, &mut turn))?;
                }
            }
            StmtKind::While(test, body) => {
                let summary = self.summaries.of_stmts(std::slice::from_ref(stmt));
                let turns = self.turns(&summary, stmt.span);
                self.breakable(|this| {
                    this.looping(&turns, false, |this| {
                        let holds = this.scalar(test)?;
                        this.goto_unless(holds, this.scope.on_break?, &[])?;
                        this.assume(holds);
                        this.stmts(body).map(|()| this.graph.one)
                    })
                })?;
            }
            StmtKind::Break => self.goto(self.scope.on_break?, &[])?,
            StmtKind::Return(value) => {
                let values = value.as_ref().map_or(Some(Vec::new()), |value| self.expr(value))?;
                self.goto(self.scope.on_return?, &values)?
            }
            StmtKind::Do(value) => drop(self.expr(value)?),
            StmtKind::Illegal => self.goto(self.ends.illegal?, &[])?,
            StmtKind::Again => self.env[AGAIN] = self.graph.one,
            StmtKind::Finish(payoff) => {
                let payoff = self.scalar(payoff)?;
                self.finish(payoff, stmt.span)?
            }
            StmtKind::Continue(rule, args) => {
                let values = self.exprs(args)?.concat();
                self.continue_with(*rule, args.len(), &values)?
            }
        }
        Some(())
    }

    fn breakable(&mut self, build: impl FnOnce(&mut Self) -> Option<()>) -> Option<Values> {
        self.block(|this, end| {
            let outer = this.scope.on_break.replace(end);
            let done = build(this);
            this.scope.on_break = outer;
            done.map(|()| Vec::new())
        })
    }

    /// Where a local or a variable that isn't per cell starts in the environment.
    fn slot(&self, target: &Target) -> usize {
        let field = |var: usize, player: Player| FIELDS + self.layout.vars[var] + player.index();
        match *target {
            Target::Local(local) => self.scope.locals[local].start,
            Target::Var(var) => field(var, Player::First),
            Target::My(var) => field(var, self.me),
            Target::Their(var) => field(var, self.me.opponent()),
            Target::At(..) => unreachable!("per-cell variables are in memory"),
        }
    }

    fn array_address(&mut self, var: usize, cell: Value) -> Address {
        let index = self.graph.with(
            Binary::Mul,
            cell,
            self.layout.cell_words(&self.rules.vars[var]) as i64,
        );
        Address::indexed(self.env[MEMORY], index, self.layout.vars[var])
    }

    pub(super) fn read(&mut self, target: &Target) -> Option<Values> {
        Some(match target {
            Target::Local(local) => self.env[self.scope.locals[*local].clone()].to_vec(),
            Target::At(var, cell) => {
                let cell = self.scalar(cell)?;
                let sort = self.layout.sorts(self.rules, &self.rules.vars[*var].ty)[0];
                let address = self.array_address(*var, cell);
                vec![self.load(sort, address)]
            }
            _ => vec![self.env[self.slot(target)]],
        })
    }

    /// Adds to a register.
    pub(super) fn increase(&mut self, register: usize, by: Value) {
        self.env[register] = self.graph.binary(Binary::Add, self.env[register], by);
    }
}

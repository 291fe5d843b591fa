//! A slow and obvious evaluator of the checked tree.
//!
//! The checker computes constants with it, and tests use it as the compiler's oracle. It shares
//! nothing with the compiler: a set of cells is a plain set. It knows statements and expressions,
//! and leaves what makes a move legal to its caller.

mod geometry;
mod prim;
mod value;

use std::collections::BTreeMap;

use plyground_core::{Cell, Info, Payoff, Piece, Player};

use crate::tree::{
    Def, Expr, ExprKind, Fold, LocalId, Rule, RuleId, Stmt, StmtKind, Target, VarId,
};
use crate::{Span, with_stack};
pub use value::{Set, Val};

/// No payoff of a rule file lies beyond this, either way.
pub const PAYOFF_LIMIT: i32 = 1_000_000;

/// The values of the locals of one body.
pub type Locals = BTreeMap<LocalId, Val>;

/// The locals of a rule whose first parameters have these values.
pub fn parameters(rule: &Rule, values: &[Val]) -> Locals {
    rule.parameters.iter().map(|parameter| parameter.local).zip(values.iter().cloned()).collect()
}

/// Which of a variable's values is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// The only one.
    Game,
    /// That player's.
    Player(Player),
    /// That cell's.
    Cell(Cell),
}

/// What statements can change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The occupied cells.
    pub pieces: BTreeMap<Cell, Piece>,
    /// Every value of every variable.
    pub vars: BTreeMap<(VarId, Key), Val>,
}

/// Why evaluation left the code in hand.
#[derive(Clone, Debug)]
pub enum Stop {
    /// A fault, with its place and message.
    Fault(Span, String),
    /// `illegal`.
    Illegal,
    /// An ending, with the first player's payoff.
    Finish(Payoff),
    /// `continue with`.
    Continue(RuleId, Vec<Val>),
    /// `return`, which [`Machine::body`] catches.
    Return(Val),
    /// `break`, which its loop catches.
    Break,
}

/// The result of evaluating something.
pub type Flow<T> = Result<T, Stop>;

/// Answers `can(rule)`, and leaves the machine's position and player as they were.
pub type Can<'a> = &'a dyn Fn(&mut Machine<'_>, RuleId) -> Flow<bool>;

/// Is told each value that is computed, with the player and the locals.
pub type Observer<'a> = &'a dyn Fn(&Expr, &Val, Player, &Locals);

/// Looks at a choice, and says whether to stop there.
pub type Visit<'v> = &'v mut dyn FnMut(&mut Machine<'_>, &[Val]) -> Flow<bool>;

/// One call of the rules.
pub struct Machine<'a> {
    /// The pieces and variables.
    pub position: Position,
    /// The player from whose side the rules are read.
    pub me: Player,
    /// Whether `again` has run.
    pub again: bool,
    /// Who looks on.
    pub observer: Option<Observer<'a>>,
    info: &'a Info,
    defs: &'a [Def],
    can: Can<'a>,
    steps: u64,
    budget: u64,
    /// For constants, the operations left. One step can take long, and checking must be quick.
    pub(crate) fuel: Option<u64>,
}

impl<'a> Machine<'a> {
    /// A machine on an empty position, as the first player, that may take `budget` steps.
    pub fn new(info: &'a Info, defs: &'a [Def], can: Can<'a>, budget: u64) -> Self {
        let (position, me) = (Position::default(), Player::First);
        let (again, observer) = (false, None);
        Machine { position, me, again, observer, info, defs, can, steps: 0, budget, fuel: None }
    }

    /// Counts a loop turn or a call.
    pub fn step(&mut self, span: Span) -> Flow<()> {
        self.steps += 1;
        if self.steps <= self.budget {
            return Ok(());
        }
        Err(Stop::Fault(span, format!("the rules go past the limit of {} steps", self.budget)))
    }

    fn burn(&mut self, span: Span, work: impl FnOnce() -> usize) -> Flow<()> {
        let Some(fuel) = &mut self.fuel else { return Ok(()) };
        *fuel = fuel.saturating_sub(work() as u64);
        if *fuel == 0 { Err(Stop::Fault(span, "it takes too many steps".into())) } else { Ok(()) }
    }

    /// Runs the statements of a body, and gives what it returns.
    pub fn body(&mut self, stmts: &[Stmt], locals: &mut Locals) -> Flow<Val> {
        match self.block(stmts, locals) {
            Ok(()) => Ok(Val::Nothing),
            Err(Stop::Return(value)) => Ok(value),
            Err(stop) => Err(stop),
        }
    }

    /// Visits, in order, the choices of a rule that begin with `values` and pass its guard.
    /// Gives whether the visitor stopped.
    pub fn choices(&mut self, rule: &Rule, values: &mut Vec<Val>, visitor: Visit) -> Flow<bool> {
        let mut locals = parameters(rule, values);
        let Some(parameter) = rule.parameters.get(values.len()) else {
            let guard = rule.guard.as_ref().map(|guard| self.eval(guard, &mut locals));
            return Ok(guard.transpose()?.is_none_or(|it| it.bool()) && visitor(self, values)?);
        };
        let choices = parameter.choices.as_ref().expect("a parameter that isn't fixed has choices");
        for member in self.eval(choices, &mut locals)?.members() {
            self.step(rule.body.span)?;
            values.push(member);
            let stopped = with_stack(|| self.choices(rule, values, visitor))?;
            values.pop();
            if stopped {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn block(&mut self, stmts: &[Stmt], locals: &mut Locals) -> Flow<()> {
        with_stack(|| stmts.iter().try_for_each(|stmt| self.stmt(stmt, locals)))
    }

    /// Runs one turn of a loop, and says whether to go on.
    fn turn(&mut self, span: Span, stmts: &[Stmt], locals: &mut Locals) -> Flow<bool> {
        self.step(span)?;
        match self.block(stmts, locals) {
            Err(Stop::Break) => Ok(false),
            other => other.map(|()| true),
        }
    }

    fn stmt(&mut self, stmt: &Stmt, locals: &mut Locals) -> Flow<()> {
        match &stmt.kind {
            StmtKind::Assign(Target::Local(local), value) => {
                let value = self.eval(value, locals)?;
                locals.insert(*local, value);
            }
            StmtKind::Assign(target, value) => {
                let slot = self.slot(target, locals)?;
                let value = self.eval(value, locals)?;
                self.position.vars.insert(slot, value);
            }
            StmtKind::If(condition, yes, no) => {
                let holds = self.eval(condition, locals)?.bool();
                self.block(if holds { yes } else { no }, locals)?;
            }
            StmtKind::For(local, over, body) => {
                for member in self.eval(over, locals)?.members() {
                    locals.insert(*local, member);
                    if !self.turn(stmt.span, body, locals)? {
                        break;
                    }
                }
            }
            StmtKind::While(condition, body) => {
                while self.eval(condition, locals)?.bool() && self.turn(stmt.span, body, locals)? {}
            }
            StmtKind::Break => return Err(Stop::Break),
            StmtKind::Return(None) => return Err(Stop::Return(Val::Nothing)),
            StmtKind::Return(Some(value)) => return Err(Stop::Return(self.eval(value, locals)?)),
            StmtKind::Do(call) => drop(self.eval(call, locals)?),
            StmtKind::Illegal => return Err(Stop::Illegal),
            StmtKind::Again => self.again = true,
            StmtKind::Finish(payoff) => {
                let payoff = self.eval(payoff, locals)?.int();
                if !(-PAYOFF_LIMIT..=PAYOFF_LIMIT).contains(&payoff) {
                    let message = format!("the payoff {payoff} is beyond the limit of a million");
                    return Err(Stop::Fault(stmt.span, message));
                }
                return Err(Stop::Finish(Payoff::from(payoff) * self.me.sign()));
            }
            StmtKind::Continue(rule, values) => {
                return Err(Stop::Continue(*rule, self.eval_all(values, locals)?));
            }
        }
        Ok(())
    }

    fn slot(&mut self, target: &Target, locals: &mut Locals) -> Flow<(VarId, Key)> {
        Ok(match target {
            Target::Var(var) => (*var, Key::Game),
            Target::My(var) => (*var, Key::Player(self.me)),
            Target::Their(var) => (*var, Key::Player(self.me.opponent())),
            Target::At(var, cell) => (*var, Key::Cell(self.eval(cell, locals)?.cell())),
            Target::Local(_) => unreachable!("a local is no part of the position"),
        })
    }

    fn eval_all(&mut self, exprs: &[Expr], locals: &mut Locals) -> Flow<Vec<Val>> {
        exprs.iter().map(|expr| self.eval(expr, locals)).collect()
    }

    /// The value of an expression.
    pub fn eval(&mut self, expr: &Expr, locals: &mut Locals) -> Flow<Val> {
        let value = with_stack(|| self.compute(expr, locals))?;
        self.burn(expr.span, || value.size())?;
        self.observer.inspect(|observe| observe(expr, &value, self.me, locals));
        Ok(value)
    }

    fn compute(&mut self, expr: &Expr, locals: &mut Locals) -> Flow<Val> {
        Ok(match &expr.kind {
            ExprKind::Int(n) => Val::Int(*n),
            ExprKind::Bool(b) => Val::Bool(*b),
            ExprKind::Cell(cell) => Val::Cell(*cell),
            ExprKind::Cells(cells) => Val::Cells(cells.iter().copied().collect()),
            ExprKind::Dir(dx, dy) => Val::Dir(*dx, *dy),
            ExprKind::Piece(kind) => Val::Piece(*kind),
            ExprKind::Player(player) => Val::Player(*player),
            ExprKind::List(members) => Val::List(self.eval_all(members, locals)?),
            ExprKind::Read(Target::Local(local)) => locals[local].clone(),
            ExprKind::Read(target) => {
                let slot = self.slot(target, locals)?;
                self.position.vars[&slot].clone()
            }
            ExprKind::Prim(prim, values) => {
                let values = self.eval_all(values, locals)?;
                let cells = self.info.board.as_ref().map_or(0, |board| board.cells.len());
                self.burn(expr.span, || prim::cost(*prim, &values, cells))?;
                self.prim(*prim, &values).map_err(|message| Stop::Fault(expr.span, message))?
            }
            ExprKind::Call(def, values) => {
                let mut inner = self.eval_all(values, locals)?.into_iter().enumerate().collect();
                self.step(expr.span)?;
                self.body(&self.defs[*def].body.stmts, &mut inner)?
            }
            ExprKind::If(parts) => {
                let [condition, yes, no] = &**parts;
                let holds = self.eval(condition, locals)?.bool();
                self.eval(if holds { yes } else { no }, locals)?
            }
            ExprKind::Opponent(inner) => {
                self.me = self.me.opponent();
                let value = self.eval(inner, locals);
                self.me = self.me.opponent();
                value?
            }
            ExprKind::Can(rule) => {
                self.step(expr.span)?;
                Val::Bool((self.can)(self, *rule)?)
            }
            ExprKind::Fold { fold, local, over, body } => {
                let (mut cells, mut sum) = (Set::new(), 0);
                for member in self.eval(over, locals)?.members() {
                    self.step(expr.span)?;
                    locals.insert(*local, member.clone());
                    match (fold, self.eval(body, locals)?) {
                        (Fold::Filter, Val::Bool(true)) => cells.extend([member.cell()]),
                        (Fold::Union, more) => cells.extend(more.cells()),
                        (Fold::Sum, more) => {
                            sum = prim::narrow(i64::from(sum) + i64::from(more.int()))
                                .map_err(|message| Stop::Fault(expr.span, message))?;
                        }
                        (Fold::Any, Val::Bool(true)) => return Ok(Val::Bool(true)),
                        (Fold::Every, Val::Bool(false)) => return Ok(Val::Bool(false)),
                        _ => {}
                    }
                }
                match fold {
                    Fold::Filter | Fold::Union => Val::Cells(cells),
                    Fold::Sum => Val::Int(sum),
                    Fold::Any | Fold::Every => Val::Bool(*fold == Fold::Every),
                }
            }
        })
    }
}

pub(crate) use geometry::{DIAGONAL, ORTHOGONAL, compass, neighbours};

//! Expressions. What the rule language can only do in a statement, such as an assignment, is
//! written before the line that uses its value; earlier operands are then pinned with `let`.

use super::code::{Binds, Code};
use super::function::{Writer, width};
use super::helpers::WIN;
use crate::Span;
use crate::classic::builtin::Builtin::{self, *};
use crate::classic::origin::Line;
use crate::classic::survey::Gives;
use crate::classic::syntax::{Expr, ExprKind};

/// Whether a `def` of the same name stands for the built-in.
pub(super) fn has_helper(builtin: Builtin) -> bool {
    matches!(builtin, CellEmpty | GetCell | SetCell | Count(_) | Longest(_) | GetScore | SetScore)
}

impl<'s> Writer<'_, 's> {
    /// Computes an expression for its effects and faults alone.
    pub fn discard(&mut self, expr: &'s Expr) {
        let code = self.value(expr);
        let is_procedure = matches!(&expr.kind, ExprKind::Call(name, _) if self.game.survey.callee(name).is_some());
        if is_procedure && code.literal.is_none() {
            self.line(code.text());
        } else if code.binds != Binds::Word {
            self.pin(code);
        }
    }

    /// The value as it is now, whatever changes later.
    fn pin(&mut self, code: Code) -> Code {
        let (line, pinned) = self.pinning(code);
        self.lines.extend(line);
        pinned
    }

    fn pinning(&mut self, code: Code) -> (Option<Line>, Code) {
        if code.literal.is_some() {
            return (None, code);
        }
        let name = self.names.take("value");
        let line = Line::new(format!("let {name} = {}", code.text()), self.span);
        (Some(line), Code::new(name, Binds::Word, code.is_truth))
    }

    /// Values that may be used in any order, twice, or not at all.
    fn settle(&mut self, codes: Vec<Code>, exprs: &[Expr]) -> Vec<Code> {
        let changes = exprs.iter().flat_map(Expr::parts).any(|expr| self.game.survey.changes(expr));
        let settled =
            |code: Code| if code.binds == Binds::Word && !changes { code } else { self.pin(code) };
        codes.into_iter().map(settled).collect()
    }

    /// Whether skipping the expression could change the game or hide a division by zero.
    fn must_run(&self, expr: &Expr) -> bool {
        let survey = self.game.survey;
        expr.parts().into_iter().any(|expr| match &expr.kind {
            ExprKind::Builtin(Div, values) => !matches!(values[1].kind, ExprKind::Number(1..)),
            ExprKind::Call(name, _) => {
                survey.callee(name).is_some_and(|facts| facts.changes || facts.divides)
            }
            _ => false,
        })
    }

    /// The operands, computed from left to right. `width` says how many numbers each gives.
    fn operands(&mut self, exprs: &'s [Expr], width: impl Fn(usize) -> usize) -> Vec<Code> {
        let (mut codes, mut pinned) = (Vec::<Code>::new(), 0);
        for (at, expr) in exprs.iter().enumerate() {
            let before = self.lines.len();
            let parts = self.parts(expr, width(at));
            if self.lines.len() > before {
                let later = self.lines.split_off(before);
                for code in &mut codes[pinned..] {
                    *code = self.pin(code.clone());
                }
                pinned = codes.len();
                self.lines.extend(later);
            }
            codes.extend(parts);
        }
        codes
    }

    /// The names that hold a variable.
    fn slots(&self, name: &str) -> Vec<String> {
        self.locals.get(name).cloned().unwrap_or_else(|| vec![self.game.globals[name].clone()])
    }

    /// The first numbers of a value. Only a variable has more than one; the rest are zeros.
    fn parts(&mut self, expr: &'s Expr, count: usize) -> Vec<Code> {
        let mut parts = match expr.variable() {
            Some(name) => self.slots(name).iter().map(|slot| Code::variable(slot)).collect(),
            None => vec![self.value(expr)],
        };
        parts.resize(count, Code::int(0));
        parts
    }

    pub fn value(&mut self, expr: &'s Expr) -> Code {
        let code = match &expr.kind {
            ExprKind::Number(number) => Code::int(*number),
            ExprKind::Read(name, index) => self.read(name, index.as_deref()),
            ExprKind::Assign(name, index, value) => self.assign(name, *index, value),
            ExprKind::Call(name, values) => self.call(name, values, expr.span),
            ExprKind::Builtin(builtin, values) => self.builtin(*builtin, values, expr.span),
        };
        if code.binds == Binds::Word { code } else { code.at(expr.span) }
    }

    fn read(&mut self, name: &str, index: Option<&'s Expr>) -> Code {
        let slots = self.slots(name);
        let index = index.map_or(Code::int(0), |index| self.value(index).number());
        if let Some(at) = index.literal {
            return slots.get(at as usize).map_or(Code::int(0), |slot| Code::variable(slot));
        }
        let index = if index.binds == Binds::Word { index } else { self.pin(index) }.text();
        let arms = slots
            .iter()
            .enumerate()
            .map(|(at, slot)| format!("if {index} == {at} then {slot} else "));
        Code::new(arms.collect::<String>() + "0", Binds::If, false)
    }

    fn assign(&mut self, name: &str, index: Option<usize>, value: &'s Expr) -> Code {
        let mut slots = self.slots(name);
        if let Some(at) = index {
            slots = vec![slots.swap_remove(at)];
        }
        if let ([slot], None, Some((operator, change))) = (&slots[..], index, step(name, value))
            && change.is_none_or(|change| self.is_plain(change))
        {
            let change = change.map_or(Code::int(1), |change| self.value(change).number());
            // An overflow is the fault of the sum, and not of the assignment.
            self.lines.push(Line::new(format!("{slot} {operator} {}", change.text()), value.span));
            return Code::variable(slot);
        }
        let parts = self.parts(value, slots.len());
        let word = self.undeclared.remove(name).map_or(String::new(), |word| format!("{word} "));
        for (slot, part) in slots.iter().zip(parts) {
            self.line(format!("{word}{slot} = {}", part.number().text()));
        }
        Code::variable(&slots[0])
    }

    /// Whether the expression changes nothing, not even a local.
    fn is_plain(&self, expr: &Expr) -> bool {
        expr.parts().iter().all(|expr| expr.assigns().is_none() && !self.game.survey.changes(expr))
    }

    fn call(&mut self, name: &str, values: &'s [Expr], span: Span) -> Code {
        let survey = self.game.survey;
        let id = survey.ids.get(name).copied();
        let facts = id.map(|id| &survey.facts[id]);
        let width = |at| facts.map_or(1, |facts| width(facts, at));
        let wanted = (0..facts.map_or(0, |facts| facts.parameters)).map(width).sum();
        let mut codes = self.operands(values, width);
        if codes.iter().skip(wanted).any(|code| code.binds != Binds::Word) {
            codes = self.settle(codes, values);
        }
        codes.resize(wanted, Code::int(0));
        let (Some(id), Some(facts)) = (id, facts) else {
            self.game.used.entry(WIN).or_insert(span);
            return Code::call(&self.game.win, &[], false);
        };
        let level = if facts.reaches.contains(&self.id) { self.level + 1 } else { 0 };
        let call = Code::call(&self.game.functions[id][level], &codes, facts.gives == Gives::Truth);
        if facts.gives == Gives::Nothing { self.perform(call, span) } else { call }
    }

    /// Writes a call that has no result, and gives the zero that a script sees.
    fn perform(&mut self, call: Code, span: Span) -> Code {
        self.line(call.at(span).text());
        Code::int(0)
    }

    fn helper(&mut self, builtin: Builtin, values: &[Code], span: Span) -> Code {
        self.game.used.entry(builtin.name()).or_insert(span);
        Code::call(builtin.name(), values, builtin.is_test())
    }

    fn builtin(&mut self, builtin: Builtin, values: &'s [Expr], span: Span) -> Code {
        let mut codes = self.operands(values, |_| 1);
        let settles = match builtin {
            // The rule language's `and` and `or` stop early; a script's compute every operand.
            And | Or => values[1..].iter().any(|value| self.must_run(value)),
            Equal => values.len() > 2,
            AddScore => codes[0].binds != Binds::Word || !self.is_plain(&values[1]),
            SetWidth | SetHeight | SetDepth | SetCellSize => true,
            _ => false,
        };
        if settles {
            codes = self.settle(codes, values);
        }
        let number = |at: usize| codes[at].clone().number();
        let truth = |at: usize| codes[at].clone().truth();
        let compare = |operators, at| Code::compare(&number(0), operators, &number(at));
        match builtin {
            SetWidth | SetHeight | SetDepth | SetCellSize => Code::int(0),
            CellEmpty | GetCell | Count(_) | Longest(_) | GetScore => {
                self.helper(builtin, &codes, span)
            }
            SetCell | SetScore => {
                let call = self.helper(builtin, &codes, span);
                self.perform(call, span)
            }
            AddScore => {
                let old = self.helper(GetScore, &codes[..1], span);
                let new = Code::chain([old, number(1)], "+", Binds::Sum);
                let call = self.helper(SetScore, &[number(0), new], span);
                self.perform(call, span)
            }
            Add | Sub if codes.len() == 1 => number(0),
            Add => Code::chain(codes, "+", Binds::Sum),
            Sub => Code::chain(codes, "-", Binds::Sum),
            Mul => Code::chain(codes, "*", Binds::Product),
            Div => Code::chain(codes, "/", Binds::Product),
            Inc => Code::chain([number(0), Code::int(1)], "+", Binds::Sum),
            Dec => Code::chain([number(0), Code::int(1)], "-", Binds::Sum),
            Negative => {
                Code::new(format!("-{}", number(0).within(Binds::Call)), Binds::Sign, false)
            }
            Abs => Code::call("abs", &codes, false),
            Equal if codes.len() > 2 => {
                Code::chain((1..codes.len()).map(|at| compare(["==", "!="], at)), "and", Binds::And)
            }
            Equal => compare(["==", "!="], 1),
            NotEqual => compare(["!=", "=="], 1),
            Less => compare(["<", ">="], 1),
            More => compare([">", "<="], 1),
            LessEq => compare(["<=", ">"], 1),
            MoreEq => compare([">=", "<"], 1),
            And => Code::chain(codes, "and", Binds::And),
            Or => Code::chain(codes, "or", Binds::Or),
            Xor => Code::compare(&truth(0), ["!=", "=="], &truth(1)),
            Not => truth(0).negated(),
            True => Code::bool(true),
            False => Code::bool(false),
        }
    }
}

/// If the value is the variable plus or minus something: the operator, and that amount unless it is 1.
fn step<'s>(name: &str, value: &'s Expr) -> Option<(&'static str, Option<&'s Expr>)> {
    let ExprKind::Builtin(builtin, values) = &value.kind else { return None };
    let found = match (builtin, &values[..]) {
        (Inc, _) => ("+=", None),
        (Dec, _) => ("-=", None),
        (Add, [_, change]) => ("+=", Some(change)),
        (Sub, [_, change]) => ("-=", Some(change)),
        _ => return None,
    };
    (values[0].variable() == Some(name)).then_some(found)
}

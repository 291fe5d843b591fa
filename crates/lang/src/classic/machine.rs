//! Runs a script as it stands. It serves for `init`, and as the slow twin of the translation.

use std::collections::{BTreeMap, HashMap};

use plyground_core::Board;
use plyground_core::limits::STEPS_PER_CALL;

use super::builtin::{Builtin, Lines};
use super::syntax::{Expr, ExprKind, MOVE_PARTS, Script, Stmt, StmtKind};
use crate::{Span, with_stack};

const MAX_CALL_DEPTH: usize = 1000;

/// A script with a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Machine<'s> {
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
    /// What `setDepth` was given.
    pub depth: Option<i32>,
    /// The colour of each occupied cell, by y and x.
    pub cells: BTreeMap<(i32, i32), i32>,
    /// The scores of colours 1 and 2.
    pub scores: [i32; 2],
    /// The value of each global.
    pub globals: HashMap<&'s str, i32>,
    functions: HashMap<&'s str, &'s [Stmt]>,
    steps: u64,
    calls: usize,
}

/// Why a script can't go on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stop {
    /// Where in the script.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to do about it. It may be empty.
    pub help: &'static str,
}

fn stop<T>(span: Span, message: impl Into<String>, help: &'static str) -> Result<T, Stop> {
    Err(Stop { span, message: message.into(), help })
}

/// A number and zeros, or else a move.
type Value = [i32; MOVE_PARTS];
type Locals = HashMap<String, Value>;

enum Flow {
    Next,
    Break,
    Continue,
    Return(i32),
}

impl<'s> Machine<'s> {
    /// The start position: the `set` lines and `init` have run.
    pub fn start(script: &'s Script) -> Result<Machine<'s>, Stop> {
        let functions = script.functions.iter();
        let mut machine = Machine {
            width: 0,
            height: 0,
            depth: None,
            cells: BTreeMap::new(),
            scores: [0; 2],
            globals: script.globals.iter().map(|(name, _)| (name.as_str(), 0)).collect(),
            functions: functions.map(|function| (&function.name[..], &function.body[..])).collect(),
            steps: 0,
            calls: 0,
        };
        machine.block(&script.prelude, &mut Locals::new())?;
        machine.call("init", [0; MOVE_PARTS])?;
        let (width, height) = (machine.width, machine.height);
        if width == 0 || height == 0 {
            let init = script.functions.iter().find(|function| function.name == "init");
            let side = if width == 0 { "width" } else { "height" };
            let help = "call both `setWidth({3})` and `setHeight({3})`, with your own numbers";
            let span = init.map_or(Span::default(), |init| init.head);
            return stop(span, format!("`init` doesn't set the board's {side}"), help);
        }
        machine.cells.retain(|&(y, x), _| x < width && y < height);
        Ok(machine)
    }

    /// Calls a function as the host does, with the colour, x and y in `param0`.
    pub fn call(&mut self, function: &str, param0: [i32; 3]) -> Result<i32, Stop> {
        (self.steps, self.calls) = (0, 0);
        self.enter(function, vec![param0], Span::default())
    }

    fn step(&mut self, span: Span) -> Result<(), Stop> {
        self.steps += 1;
        if self.steps <= STEPS_PER_CALL {
            return Ok(());
        }
        let message = format!("the script goes past the limit of {STEPS_PER_CALL} steps");
        stop(span, message, "does a loop never end?")
    }

    fn enter(&mut self, name: &str, values: Vec<Value>, span: Span) -> Result<i32, Stop> {
        let Some(&body) = self.functions.get(name) else {
            return match name {
                "win" => {
                    self.steps += (self.width * self.height) as u64;
                    self.step(span).map(|()| self.winner())
                }
                _ => stop(span, format!("there is no function `{name}`"), ""),
            };
        };
        self.step(span)?;
        if self.calls == MAX_CALL_DEPTH {
            let message = format!("the recursion goes past the limit of {MAX_CALL_DEPTH} calls");
            return stop(span, message, "does it never end?");
        }
        let named = values.into_iter().enumerate().map(|(at, value)| (format!("param{at}"), value));
        self.calls += 1;
        let flow = with_stack(|| self.block(body, &mut named.collect()))?;
        self.calls -= 1;
        Ok(if let Flow::Return(value) = flow { value } else { 0 })
    }

    fn block(&mut self, block: &[Stmt], locals: &mut Locals) -> Result<Flow, Stop> {
        for stmt in block {
            match self.stmt(stmt, locals)? {
                Flow::Next => {}
                leaves => return Ok(leaves),
            }
        }
        Ok(Flow::Next)
    }

    fn stmt(&mut self, stmt: &Stmt, locals: &mut Locals) -> Result<Flow, Stop> {
        match &stmt.kind {
            StmtKind::Do(expr) => self.number(expr, locals).map(|_| Flow::Next),
            StmtKind::If(arms, last) => {
                for (condition, block) in arms {
                    if self.number(condition, locals)? != 0 {
                        return self.block(block, locals);
                    }
                }
                self.block(last, locals)
            }
            StmtKind::While(condition, body) => {
                while self.number(condition, locals)? != 0 {
                    self.step(stmt.span)?;
                    match self.block(body, locals)? {
                        Flow::Next | Flow::Continue => {}
                        Flow::Break => break,
                        returns => return Ok(returns),
                    }
                }
                Ok(Flow::Next)
            }
            StmtKind::Break => Ok(Flow::Break),
            StmtKind::Continue => Ok(Flow::Continue),
            StmtKind::Return(None) => Ok(Flow::Return(0)),
            StmtKind::Return(Some(value)) => self.number(value, locals).map(Flow::Return),
        }
    }

    fn read(&self, name: &str, locals: &Locals) -> Value {
        let global = self.globals.get(name).map(|&value| [value, 0, 0]);
        global.or_else(|| locals.get(name).copied()).unwrap_or_default()
    }

    fn value(&mut self, expr: &Expr, locals: &mut Locals) -> Result<Value, Stop> {
        match expr.variable() {
            Some(name) => Ok(self.read(name, locals)),
            None => Ok([self.number(expr, locals)?, 0, 0]),
        }
    }

    fn number(&mut self, expr: &Expr, locals: &mut Locals) -> Result<i32, Stop> {
        match &expr.kind {
            ExprKind::Number(number) => Ok(*number),
            ExprKind::Read(name, None) => Ok(self.read(name, locals)[0]),
            ExprKind::Read(name, Some(index)) => {
                let at = usize::try_from(self.number(index, locals)?).unwrap_or(usize::MAX);
                Ok(self.read(name, locals).get(at).copied().unwrap_or(0))
            }
            ExprKind::Assign(name, index, value) => {
                let value = self.value(value, locals)?;
                if let Some(global) = self.globals.get_mut(name.as_str()) {
                    *global = value[0];
                    return Ok(value[0]);
                }
                let local = locals.entry(name.clone()).or_default();
                match index.and_then(|at| local.get_mut(at)) {
                    Some(part) => *part = value[0],
                    None => *local = value,
                }
                Ok(value[0])
            }
            ExprKind::Call(name, values) => {
                let values = values.iter().map(|value| self.value(value, locals));
                let values = values.collect::<Result<_, _>>()?;
                self.enter(name, values, expr.span)
            }
            ExprKind::Builtin(builtin, values) => {
                let values = values.iter().map(|value| self.number(value, locals));
                let values: Vec<_> = values.collect::<Result<_, _>>()?;
                self.builtin(*builtin, &values, expr.span)
            }
        }
    }

    fn builtin(&mut self, builtin: Builtin, values: &[i32], span: Span) -> Result<i32, Stop> {
        use Builtin::*;
        let [a, b, c] = [0, 1, 2].map(|at| values.get(at).copied().unwrap_or(0));
        let player = [1, 2].iter().position(|&colour| colour == a);
        let mut rest = values.iter().skip(1);
        let result = match builtin {
            SetWidth | SetHeight if !(1..=Board::MAX_SIDE.into()).contains(&a) => {
                let most = Board::MAX_SIDE;
                return stop(span, format!("a side of the board is from 1 to {most}, not {a}"), "");
            }
            SetWidth | SetHeight | SetDepth | SetCellSize | SetCell | SetScore => {
                match (builtin, player) {
                    (SetWidth, _) => self.width = a,
                    (SetHeight, _) => self.height = a,
                    (SetDepth, _) => self.depth = Some(a),
                    (SetCell, _) => self.set_cell(a, b, c),
                    (SetScore, Some(player)) => self.scores[player] = b,
                    _ => {}
                }
                Some(0)
            }
            AddScore => player.map_or(Some(0), |player| {
                self.scores[player] = self.scores[player].checked_add(b)?;
                Some(0)
            }),
            GetScore => Some(player.map_or(0, |player| self.scores[player])),
            CellEmpty => Some((self.cell(a, b) == Some(0)).into()),
            GetCell => Some(self.cell(a, b).unwrap_or(0)),
            Count(lines) => Some(self.runs(lines, a, b).iter().sum()),
            Longest(lines) => self.runs(lines, a, b).into_iter().max(),
            Add => rest.try_fold(a, |sum, &next| sum.checked_add(next)),
            Sub => rest.try_fold(a, |sum, &next| sum.checked_sub(next)),
            Mul => a.checked_mul(b),
            Div if b == 0 => return stop(span, "division by zero", ""),
            Div => a.checked_div(b).map(|q| q - i32::from(a % b != 0 && (a < 0) != (b < 0))),
            Negative => a.checked_neg(),
            Inc => a.checked_add(1),
            Dec => a.checked_sub(1),
            Abs => a.checked_abs(),
            Equal => Some(rest.all(|&next| next == a).into()),
            NotEqual => Some((a != b).into()),
            Less => Some((a < b).into()),
            More => Some((a > b).into()),
            LessEq => Some((a <= b).into()),
            MoreEq => Some((a >= b).into()),
            And => Some(values.iter().all(|&value| value != 0).into()),
            Or => Some(values.iter().any(|&value| value != 0).into()),
            Xor => Some(((a != 0) != (b != 0)).into()),
            Not => Some((a == 0).into()),
            True => Some(1),
            False => Some(0),
        };
        let overflow = "overflow: a number goes beyond -2147483648..2147483647";
        result.map_or_else(|| stop(span, overflow, ""), Ok)
    }

    /// The colour of a cell, if the board has it.
    fn cell(&self, x: i32, y: i32) -> Option<i32> {
        let on_board = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        on_board.then(|| self.cells.get(&(y, x)).copied().unwrap_or(0))
    }

    fn set_cell(&mut self, x: i32, y: i32, colour: i32) {
        match (self.cell(x, y), colour) {
            (Some(_), 0) => self.cells.remove(&(y, x)),
            (Some(_), 1 | 2) => self.cells.insert((y, x), colour),
            _ => None,
        };
    }

    /// The lengths of the colour's runs on one line, among zeros.
    fn runs(&self, lines: Lines, colour: i32, line: i32) -> Vec<i32> {
        let (width, height) = (self.width, self.height);
        if !(0..width + height).contains(&line) {
            return vec![0];
        }
        let place = |at| match lines {
            Lines::Columns => (line, at),
            Lines::Rows => (at, line),
            Lines::DownRight => (line + at - height + 1, at),
            Lines::DownLeft => (width + height - 2 - at - line, at),
        };
        let on_line = (0..width.max(height)).map(place);
        let colours: Vec<_> = on_line.map(|(x, y)| self.cell(x, y)).collect();
        colours.split(|&found| found != Some(colour)).map(|run| run.len() as i32).collect()
    }

    /// The `win` that we supply.
    fn winner(&self) -> i32 {
        let needed = self.width.min(self.height).max(1);
        let wins = |&colour: &i32| {
            let families = [Lines::Columns, Lines::Rows, Lines::DownRight, Lines::DownLeft];
            families.into_iter().any(|lines| {
                let all = 0..self.width + self.height;
                all.flat_map(|line| self.runs(lines, colour, line)).any(|run| run >= needed)
            })
        };
        [1, 2].into_iter().find(wins).unwrap_or(0)
    }
}

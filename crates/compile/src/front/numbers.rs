//! Operators: arithmetic with its faults, comparisons and lists.

use plyground_lang::Span;
use plyground_lang::tree::{Expr, Prim, Type};

use super::{Front, Values};
use crate::arith::{Binary, Unary};
use crate::flow::Value;
use crate::sets::{Node, Sort};

const OVERFLOW: &str = "overflow: a number goes beyond -2147483648..2147483647";

impl Front<'_> {
    /// Applies an operator or a built-in to the values of its arguments.
    pub(super) fn prim(
        &mut self,
        prim: Prim,
        values: &[Values],
        args: &[Expr],
        span: Span,
    ) -> Option<Values> {
        let (zero, graph) = (self.graph.zero, &mut self.graph);
        let arg = |at: usize| values[at][0];
        let value = match prim {
            Prim::Add | Prim::Subtract => {
                let op = if prim == Prim::Add { Binary::Add } else { Binary::Sub };
                let parts = values[0].iter().zip(&values[1]);
                return parts.map(|(&a, &b)| self.checked(op, a, b, span)).collect();
            }
            Prim::Multiply => {
                return values[1]
                    .iter()
                    .map(|&b| self.checked(Binary::Mul, arg(0), b, span))
                    .collect();
            }
            Prim::Negate => {
                return values[0]
                    .iter()
                    .map(|&a| self.checked(Binary::Sub, zero, a, span))
                    .collect();
            }
            Prim::Divide => {
                let quotient = self.divide(arg(0), arg(1), span)?;
                self.narrow(quotient, span)?
            }
            Prim::Remainder => self.remainder(arg(0), arg(1), span)?,
            Prim::Min => graph.binary(Binary::Min, arg(0), arg(1)),
            Prim::Max => graph.binary(Binary::Max, arg(0), arg(1)),
            Prim::Abs => {
                let negated = graph.binary(Binary::Sub, zero, arg(0));
                let size = graph.binary(Binary::Max, arg(0), negated);
                let size = graph.binary(Binary::Max, size, zero);
                self.narrow(size, span)?
            }
            Prim::Equal => self.equal(&values[0], &values[1]),
            Prim::Less => graph.binary(Binary::Less, arg(0), arg(1)),
            Prim::LessOrEqual => graph.binary(Binary::AtMost, arg(0), arg(1)),
            Prim::Greater => graph.binary(Binary::Less, arg(1), arg(0)),
            Prim::GreaterOrEqual => graph.binary(Binary::AtMost, arg(1), arg(0)),
            Prim::Not => graph.not(arg(0)),
            Prim::In => match args[1].ty {
                Type::Cells => graph.holds(arg(1), arg(0)),
                Type::Range => self.is_between(arg(0), values[1][0], values[1][1]),
                _ => values[1].chunks(values[0].len()).fold(zero, |found, member| {
                    let same = self.equal(&values[0], member);
                    self.graph.binary(Binary::Or, found, same)
                }),
            },
            Prim::Range | Prim::Join | Prim::Dir => return Some(values.concat()),
            Prim::Me => graph.word(self.me.index() as i64),
            Prim::Forward => return Some(vec![zero, graph.word(self.me.sign())]),
            Prim::Put | Prim::Remove | Prim::Carry => {
                return self.change_pieces(prim, values, span).map(|()| Vec::new());
            }
            _ => {
                let value = self.board_prim(prim, values, args, span)?;
                self.by_tracking(value)
            }
        };
        Some(vec![value])
    }

    pub(super) fn add(&mut self, a: Value, b: Value, span: Span) -> Option<Value> {
        self.checked(Binary::Add, a, b, span)
    }

    /// A sum in which no partial sum may overflow. Small terms need no test one by one.
    pub(super) fn add_up(&mut self, terms: &[Value], span: Span) -> Option<Value> {
        let graph = &mut self.graph;
        let (mut partial, mut overflows) = (graph.zero, graph.zero);
        for &term in terms {
            partial = graph.binary(Binary::Add, partial, term);
            let narrow = graph.make(Node::Unary(Unary::Narrow, partial));
            let differs = graph.binary(Binary::Ne, narrow, partial);
            overflows = graph.binary(Binary::Or, overflows, differs);
        }
        let bits = graph.balanced(terms, graph.zero, &|a, b| Node::Binary(Binary::Or, a, b));
        let safe = graph.word(i64::from(i32::MAX) / terms.len() as i64);
        let large = graph.binary(Binary::Below, safe, bits);
        let large = graph.make(Node::Rarely(large));
        let (overflows, sum) = (graph.both(large, overflows), graph.sum(terms));
        self.fault_if(overflows, span, OVERFLOW)?;
        Some(self.graph.make(Node::Unary(Unary::Narrow, sum)))
    }

    fn checked(&mut self, op: Binary, a: Value, b: Value, span: Span) -> Option<Value> {
        // 32-bit operands can't overflow a word.
        let wide = self.graph.binary(op, a, b);
        self.narrow(wide, span)
    }

    fn narrow(&mut self, wide: Value, span: Span) -> Option<Value> {
        let narrow = self.graph.make(Node::Unary(Unary::Narrow, wide));
        if self.safe_step(wide).is_some() {
            return self.flow.current.map(|_| narrow);
        }
        let differs = self.graph.binary(Binary::Ne, narrow, wide);
        self.fault_if(differs, span, OVERFLOW).map(|()| narrow)
    }

    /// The quotient, rounded down and not yet narrowed.
    fn divide(&mut self, a: Value, b: Value, span: Span) -> Option<Value> {
        let by_zero = self.graph.with(Binary::Eq, b, 0);
        self.fault_if(by_zero, span, "division by zero")?;
        let graph = &mut self.graph;
        let negative = graph.with(Binary::Less, b, 0);
        let [a, b] = [a, b].map(|n| {
            let negated = graph.binary(Binary::Sub, graph.zero, n);
            graph.select(negative, negated, n)
        });
        // For a negative a, a / b rounded down is !(!a / b).
        let sign = graph.with(Binary::Sar, a, 63);
        let size = graph.binary(Binary::Xor, a, sign);
        let quotient = graph.binary(Binary::Div, size, b);
        let quotient = graph.binary(Binary::Xor, quotient, sign);
        let (low, high) = graph.range(a);
        Some(self.clamped(quotient, low.min(0), high.max(0)))
    }

    fn remainder(&mut self, a: Value, b: Value, span: Span) -> Option<Value> {
        let quotient = self.divide(a, b, span)?;
        let taken = self.graph.binary(Binary::Mul, quotient, b);
        let left = self.graph.binary(Binary::Sub, a, taken);
        let (low, high) = self.graph.range(b);
        Some(self.clamped(left, (low + 1).min(0), (high - 1).max(0)))
    }

    /// A value within bounds that it keeps anyway, so that its sort shows them.
    pub(super) fn clamped(&mut self, value: Value, low: i64, high: i64) -> Value {
        let value = self.graph.with(Binary::Max, value, low);
        self.graph.with(Binary::Min, value, high)
    }

    pub(super) fn is_between(&mut self, value: Value, low: Value, high: Value) -> Value {
        let above = self.graph.binary(Binary::AtMost, low, value);
        let below = self.graph.binary(Binary::AtMost, value, high);
        self.graph.both(above, below)
    }

    fn equal(&mut self, a: &[Value], b: &[Value]) -> Value {
        let graph = &mut self.graph;
        a.iter().zip(b).fold(graph.one, |so_far, (&a, &b)| {
            let same = if graph.sort(a) == Sort::Set {
                let difference = graph.make(Node::Xor(a, b));
                let differs = graph.any(difference);
                graph.not(differs)
            } else {
                graph.binary(Binary::Eq, a, b)
            };
            graph.both(so_far, same)
        })
    }
}

//! Expressions of the rule language, with the brackets that they need and no more.

use crate::Span;
use crate::classic::origin::marked;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binds {
    If,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    /// A call, or anything else that needs no brackets.
    Call,
    /// A number or a variable.
    Word,
}

#[derive(Clone, Debug)]
pub(super) struct Code {
    text: String,
    pub binds: Binds,
    /// Whether it is a `bool`, and not an `int`.
    pub is_truth: bool,
    /// Its value, if it is a literal.
    pub literal: Option<i32>,
    /// The opposite condition, if that is neater than a `not`.
    opposite: Option<(String, Binds)>,
    span: Option<Span>,
}

impl Code {
    pub fn new(text: impl Into<String>, binds: Binds, is_truth: bool) -> Code {
        Code { text: text.into(), binds, is_truth, literal: None, opposite: None, span: None }
    }

    pub fn variable(name: &str) -> Code {
        Code::new(name, Binds::Word, false)
    }

    pub fn int(value: i32) -> Code {
        let code = match value {
            i32::MIN => Code::new(format!("{} - 1", value + 1), Binds::Sum, false),
            _ if value < 0 => Code::new(value.to_string(), Binds::Sign, false),
            _ => Code::new(value.to_string(), Binds::Word, false),
        };
        Code { literal: Some(value), ..code }
    }

    pub fn bool(value: bool) -> Code {
        Code { literal: Some(value.into()), ..Code::new(value.to_string(), Binds::Word, true) }
    }

    pub fn call(name: &str, values: &[Code], is_truth: bool) -> Code {
        let values: Vec<_> = values.iter().map(|value| value.clone().number().text()).collect();
        Code::new(with_values(name, &values), Binds::Call, is_truth)
    }

    /// Operands with an operator between them that groups to the left.
    pub fn chain(operands: impl IntoIterator<Item = Code>, operator: &str, binds: Binds) -> Code {
        let is_truth = binds < Binds::Sum;
        let texts = operands.into_iter().enumerate().map(|(at, operand)| {
            let operand = if is_truth { operand.truth() } else { operand.number() };
            let regroups = at > 0 && operand.binds == binds && !is_truth;
            operand.within(if regroups { Binds::Call } else { binds })
        });
        Code::new(texts.collect::<Vec<_>>().join(&format!(" {operator} ")), binds, is_truth)
    }

    /// A comparison of two values of one type, by the first operator. The second is its opposite.
    pub fn compare(a: &Code, operators: [&str; 2], b: &Code) -> Code {
        let (a, b) = (a.within(Binds::Sum), b.within(Binds::Sum));
        let [text, opposite] = operators.map(|operator| format!("{a} {operator} {b}"));
        let opposite = Some((opposite, Binds::Comparison));
        Code { opposite, ..Code::new(text, Binds::Comparison, true) }
    }

    /// The same, as the translation of this span.
    pub fn at(self, span: Span) -> Code {
        Code { span: self.span.or(Some(span)), ..self }
    }

    pub fn text(&self) -> String {
        self.within(Binds::If)
    }

    /// The text, in brackets unless it holds together this tightly.
    pub fn within(&self, binds: Binds) -> String {
        let text = if self.binds < binds { format!("({})", self.text) } else { self.text.clone() };
        self.span.map(|span| marked(&text, span)).unwrap_or(text)
    }

    /// As an `int`.
    pub fn number(self) -> Code {
        match self.literal {
            _ if !self.is_truth => self,
            Some(value) => Code::int(value),
            None => Code::new(format!("if {} then 1 else 0", self.text()), Binds::If, false),
        }
    }

    /// As a `bool`.
    pub fn truth(self) -> Code {
        match self.literal {
            _ if self.is_truth => self,
            Some(value) => Code::bool(value != 0),
            None => Code::compare(&self, ["!=", "=="], &Code::int(0)),
        }
    }

    pub fn negated(self) -> Code {
        let mut code = self.truth();
        if let Some(value) = code.literal {
            return Code::bool(value == 0);
        }
        let plain = || (format!("not {}", code.within(Binds::Call)), Binds::Not);
        let (text, binds) = code.opposite.clone().unwrap_or_else(plain);
        code.opposite = Some((code.text, code.binds));
        Code { text, binds, ..code }
    }
}

/// A call or the head of a `def`, which has no brackets if it has no values.
pub(super) fn with_values(name: &str, values: &[String]) -> String {
    if values.is_empty() { name.into() } else { format!("{name}({})", values.join(", ")) }
}

//! Numbers, each with a bound on its size, so that overflow happens only where it is wanted.

use super::{STORED, Type, Writer};
use crate::shrink::{mark, plain};

const LARGEST: u64 = i32::MAX as u64;

/// An expression, and the largest size of its value.
pub(super) type Number = (String, u64);

fn literal(n: i64) -> Number {
    (if n < 0 { format!("({n})") } else { n.to_string() }, n.unsigned_abs())
}

impl Writer {
    pub(super) fn number(&mut self, depth: usize) -> Number {
        let (text, bound) =
            if depth == 0 { self.simple_number() } else { self.compound_number(depth - 1) };
        (mark('i', text), bound.min(LARGEST))
    }

    /// A number no larger than `most`, either way.
    pub(super) fn number_within(&mut self, depth: usize, most: u64) -> String {
        let number = self.number(depth);
        self.reduced(number, most).0
    }

    /// A number from `low` to `high`.
    pub(super) fn number_from(&mut self, depth: usize, low: i64, high: i64) -> String {
        one_of!(self,
            3 => literal(self.between(low, high)).0,
            3 => format!("({} % {} + {})", self.number(depth).0, high - low + 1, literal(low).0),
            1 => format!("max({low}, min({}, {high}))", self.number(depth).0),
        )
    }

    fn reduced(&self, (text, bound): Number, most: u64) -> Number {
        if bound <= most {
            return (text, bound);
        }
        let by = self.pick(&[most, most, 1 << most.ilog2(), most.min(7)]);
        let text = one_of!(self,
            4 => format!("({text} % {by})"),
            1 => format!("({text} % -{by})"),
            1 => format!("min({by}, max({text}, -{by}))"),
        );
        (text, by)
    }

    fn simple_number(&mut self) -> Number {
        let (board, reads) = (self.size() > 0, self.scope.rights.reads);
        let names = self.names_of(Type::Int);
        one_of!(self,
            8 => literal(self.between(-2, 9)),
            1 => literal(self.pick(&[
                31,
                32,
                63,
                64,
                65,
                255,
                256,
                -64,
                1000,
                65_536,
                46_341,
                1 << 30,
                2_147_483_647,
                -2_147_483_647,
            ])),
            16 if !names.is_empty() => {
                let name = self.recent(&names);
                (name.text, name.bound)
            },
            6 if board => {
                (format!("{}({})", self.word(&["row_of", "column_of"]), self.cell(0)), 26)
            },
            4 if board && reads => (format!("count({})", self.cells(0)), self.size() as u64),
        )
    }

    fn compound_number(&mut self, depth: usize) -> Number {
        let board = self.size() > 0;
        one_of!(self,
            3 => self.simple_number(),
            6 => {
                let (mut a, mut b) = (self.number(depth), self.number(depth));
                if a.1 + b.1 > LARGEST && !self.dares() {
                    (a, b) = (self.reduced(a, LARGEST / 2), self.reduced(b, LARGEST / 2));
                }
                (format!("({} {} {})", a.0, self.word(&["+", "-"]), b.0), a.1 + b.1)
            },
            3 => {
                let (mut a, mut b) = (self.number(depth), self.number(depth));
                if a.1 * b.1 > LARGEST && !self.dares() {
                    (a, b) = (self.reduced(a, 46_340), self.reduced(b, 46_340));
                }
                (format!("({} * {})", a.0, b.0), a.1 * b.1)
            },
            5 => self.division(depth),
            2 => {
                let (a, b) = (self.number(depth), self.number(depth));
                (format!("{}({}, {})", self.word(&["min", "max"]), a.0, b.0), a.1.max(b.1))
            },
            2 => {
                let (text, bound) = self.number(depth);
                (if self.one_in(2) { format!("abs({text})") } else { format!("(-{text})") }, bound)
            },
            5 if board => (format!("count({})", self.area(depth)), self.size() as u64),
            3 if board => {
                (format!("{}({})", self.word(&["row_of", "column_of"]), self.cell(depth)), 26)
            },
            4 if self.has_array(Type::Int) => (self.element(Type::Int, depth), STORED),
            3 => self.nested(|this| {
                let (head, most) = this.loop_head(depth);
                let term = this.number(depth);
                let (term, bound) =
                    if this.dares() { term } else { this.reduced(term, LARGEST / most.max(1)) };
                (format!("sum({term} for {head})"), bound * most)
            }),
            2 => {
                let (test, a, b) = (self.condition(depth), self.number(depth), self.number(depth));
                (format!("(if {test} then {} else {})", a.0, b.0), a.1.max(b.1))
            },
            1 => self.purely(|this| {
                let (text, bound) = this.number(depth);
                (format!("opponent({text})"), bound)
            }),
            4 if self.can_call(Some(Type::Int)) => (self.call(Some(Type::Int), depth), STORED),
        )
    }

    fn division(&mut self, depth: usize) -> Number {
        let ((a, bound), operator) = (self.number(depth), self.word(&["/", "%"]));
        let (b, most) = one_of!(self,
            4 => literal(self.pick(&[1, 2, 2, 3, 4, 5, 7, 8, 13, 64, 1000, -1, -2, -3, -8])),
            2 => (format!("(abs({}) + 1)", self.number_within(depth, 99)), 100),
            1 => (format!("(2 * {} - 1)", self.number_within(depth, 99)), 199),
            2 if self.dares() => self.number(depth),
            2 => {
                // Only the test keeps this from its fault.
                let (b, most) = self.purely(|this| this.number(depth.min(1)));
                let (a, bound) = self.purely(|this| this.number(depth.min(1)));
                let b = plain(&b);
                return (format!("(if {b} == 0 then 0 else {a} {operator} {b})"), bound.max(most));
            },
        );
        (format!("({a} {operator} {b})"), if operator == "/" { bound } else { most })
    }

    /// Zero, in so large a tree that what holds it is neither inlined nor unrolled.
    pub(super) fn ballast(&mut self) -> String {
        self.ballasts += 1;
        mark('i', "(ballast + ballast)")
    }
}

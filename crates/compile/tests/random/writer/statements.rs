//! Statements, and the definitions that are made of them.

use super::{Def, Name, Rights, STORED, Type, Writer, block, line};
use crate::shrink::plain;

impl Writer {
    /// Up to `most` statements, whose locals stay in scope.
    pub(super) fn statements(&mut self, most: usize, depth: usize) -> String {
        (0..=self.below(most)).map(|_| self.statement(depth)).collect()
    }

    fn inner_block(&mut self, depth: usize) -> String {
        block(self.nested(|this| this.statements(3, depth - 1)))
    }

    pub(super) fn statement(&mut self, depth: usize) -> String {
        let (rights, board) = (self.scope.rights, self.size() > 0);
        line(one_of!(self,
            4 => self.local(self.any_type(), self.one_in(2)),
            7 if !self.targets().is_empty() => self.assignment(),
            5 if rights.writes && self.variables.len() < 12 => self.observation(),
            3 if rights.writes && !self.arrays.is_empty() => {
                let ty = self.pick(&self.arrays).1;
                format!("{} = {}", self.element(ty, 1), self.value(ty, 2))
            },
            8 if rights.writes && board => self.change(),
            5 if depth > 0 => {
                let mut text = format!("if {} {}", self.condition(2), self.inner_block(depth));
                if self.one_in(4) {
                    text += &format!(" else if {} {}", self.condition(1), self.inner_block(depth));
                }
                if self.one_in(2) {
                    text += &format!(" else {}", self.inner_block(depth));
                }
                text
            },
            3 if depth > 0 && self.affords(3) => self.nested(|this| {
                let (head, _) = this.loop_head(1);
                this.scope.in_loop = true;
                let weight = if this.one_in(5) {
                    line(format!("let weight = {}", this.ballast()))
                } else {
                    String::new()
                };
                format!("for {head} {}", block(weight + &this.statements(3, depth - 1)))
            }),
            1 if depth > 0 && self.affords(5) => self.nested(|this| {
                let (name, start) = (this.fresh("left"), this.number_from(1, 0, 5));
                this.bind(&name, Type::Int, 5);
                this.repeats(5);
                let test = if this.one_in(2) {
                    format!(" and {}", this.condition(1))
                } else {
                    String::new()
                };
                this.scope.in_loop = true;
                let body = format!("{name} -= 1\n{}", this.statements(3, depth - 1));
                format!("var {name} = {start}\nwhile {name} > 0{test} {}", block(body))
            }),
            3 if self.scope.in_loop => format!("if {} {{ break }}", self.condition(1)),
            1 => {
                let test = self.condition(1);
                format!(
                    "if {test} {{ return {} }}",
                    self.scope.result.map_or(String::new(), |ty| self.value(ty, 2))
                )
            },
            4 if self.can_call(None) => self.call(None, 1),
            1 if rights.ends && self.scope.turns < 10 => {
                format!("if {} {{ {} }}", self.seldom(37), self.ending())
            },
            2 if rights.rejects => format!("if {} {{ illegal }}", self.seldom(self.between(3, 7))),
            1 if rights.ends && rights.writes => format!("if {} {{ again }}", self.condition(1)),
        ))
    }

    pub(super) fn ending(&mut self) -> String {
        one_of!(self,
            4 => self.word(&["win", "lose", "draw"]),
            3 => "finish(checksum())".into(),
            2 => format!("finish({})", self.number_within(2, 1_000_000)),
            2 if self.dares() => format!("finish({})", self.number(2).0),
        )
    }

    fn local(&mut self, ty: Type, changes: bool) -> String {
        // A direction that changed in a loop could grow until it overflowed.
        let changes = changes && (ty != Type::Dir || self.scope.turns == 1);
        let (value, bound) = match ty {
            Type::Int if !changes => self.number(2),
            _ => (self.value(ty, 2), STORED),
        };
        let text = self.fresh("v");
        let stated = if ty == Type::Cells || self.one_in(4) {
            format!(": {}", ty.name())
        } else {
            String::new()
        };
        self.scope.locals.push(Name { text: text.clone(), ty, bound, changes });
        format!("{} {text}{stated} = {value}", if changes { "var" } else { "let" })
    }

    fn targets(&self) -> Vec<Name> {
        let variables = self.variables.iter().filter(|_| self.scope.rights.writes);
        variables.chain(&self.scope.locals).filter(|name| name.changes).cloned().collect()
    }

    fn assignment(&mut self) -> String {
        let Name { text, ty, .. } = self.recent(&self.targets());
        one_of!(self,
            2 if ty != Type::Dir => format!("{text} = {}", self.value(ty, 2)),
            1 if ty == Type::Dir => {
                format!("{text} = {}", self.pick(&[format!("-{text}"), self.fixed_dir()]))
            },
            2 if ty == Type::Int => {
                format!("{text} = ({text} * 31 + {}) % 9973", self.number_within(3, 1 << 30))
            },
            2 if ty == Type::Int => format!(
                "if abs({text}) < 9000 {{ {text} {} {} }}",
                self.word(&["+=", "-="]),
                self.number_within(2, 99)
            ),
            3 if ty == Type::Cells => {
                format!("{text} {} {}", self.word(&["|=", "|=", "&=", "-="]), self.area(2))
            },
        )
    }

    /// Keeps a value in a variable of its own, where a wrong one shows.
    pub(super) fn observation(&mut self) -> String {
        let ty = one_of!(self,
            2 => Type::Int,
            1 => Type::Bool,
            4 if self.size() > 0 => Type::Cells,
        );
        let value = self.value(ty, 2 + self.below(2));
        format!("{} = {value}", self.variable(ty, self.one_in(5)))
    }

    /// A few cells, so that one change seldom fills or clears the board.
    fn patch(&mut self) -> String {
        one_of!(self,
            5 => self.cell(1),
            3 => format!("around({}) & {}", self.cell(1), self.cells(1)),
            2 => format!(
                "{}({}) & {}",
                self.word(&["row", "column"]),
                self.number_from(1, 1, 4),
                self.cells(2)
            ),
            1 => self.cells(2),
        )
    }

    pub(super) fn change(&mut self) -> String {
        one_of!(self,
            3 => format!("put({}, {})", self.value(Type::Piece, 1), self.patch()),
            2 => format!(
                "put({}, {}, {})",
                self.pick(&self.kinds[..self.owned]),
                self.patch(),
                self.value(Type::Player, 1)
            ),
            3 => format!("remove({})", self.patch()),
            3 => self.purely(|this| {
                let (from, to) = (plain(&this.cell(1)), this.cell(1));
                let carry = format!("carry({from}, {to})");
                if this.dares() {
                    carry
                } else {
                    format!("if {from} in {} {{ {carry} }}", this.word(&["occupied", "mine"]))
                }
            }),
        )
    }

    pub(super) fn random_def(&mut self) {
        let (changes, reads) = (self.one_in(3), !self.one_in(3));
        let needs = Rights {
            reads: reads || changes,
            writes: changes,
            ends: changes && self.one_in(2),
            rejects: changes && self.allowed.rejects && self.one_in(2),
            asks: reads && self.allowed.asks && !self.askable.is_empty(),
            faults: self.allowed.faults && self.one_in(2),
        };
        let result = (!changes || self.one_in(2)).then(|| self.any_type());
        let count = self.pick(&[0, 1, 1, 1, 2, 2, 3, 7]);
        let parameters = (0..count).map(|_| self.any_type()).collect();
        self.def(parameters, result, needs);
    }

    pub(super) fn def(&mut self, parameters: Vec<Type>, result: Option<Type>, needs: Rights) {
        let name = self.fresh("f");
        self.most_turns = 1;
        let text = self.at(needs, |this| {
            let mut head = Vec::new();
            for &ty in &parameters {
                let name = this.fresh("p");
                this.bind(&name, ty, STORED);
                head.push(format!("{name}: {}", ty.name()));
            }
            let (head, heavy) = (head.join(", "), this.one_in(3));
            if let Some(ty) = result.filter(|_| !needs.writes && this.one_in(2)) {
                let head = if head.is_empty() { head } else { format!("({head})") };
                let mut value = this.value(ty, 2 + this.below(2));
                if heavy {
                    value = format!(
                        "if {} == 0 then {value} else {}",
                        this.ballast(),
                        this.value(ty, 0)
                    );
                }
                return format!("def {name}{head} = {value}");
            }
            this.scope.result = result;
            let mut body = if heavy {
                line(format!("let weight = {}", this.ballast()))
            } else {
                String::new()
            };
            if let Some(ty) = result {
                body += &line(this.local(ty, true));
            }
            body += &this.statements(3, 2);
            if let Some(ty) = result {
                body += &format!("return {}\n", this.value(ty, this.below(3)));
            }
            format!("def {name}({head}) {}", block(body))
        });
        self.declare(text);
        self.defs.push(Def { name, parameters, result, needs, turns: self.most_turns });
    }
}

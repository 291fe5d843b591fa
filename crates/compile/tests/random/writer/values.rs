//! Values of any type: conditions, lists, calls, and what loops go through.

use super::{Def, Name, STORED, Type, Writer};
use crate::shrink::{mark, plain};

impl Writer {
    pub(super) fn any_type(&self) -> Type {
        let board = self.size() > 0;
        one_of!(self,
            5 => Type::Int,
            2 => Type::Bool,
            3 if board => Type::Cell,
            5 if board => Type::Cells,
            2 if board => Type::Dir,
            1 if board => Type::Piece,
            1 => Type::Player,
        )
    }

    pub(super) fn names_of(&self, ty: Type) -> Vec<Name> {
        let variables = self.variables.iter().filter(|_| self.scope.rights.reads);
        variables.chain(&self.scope.locals).filter(|name| name.ty == ty).cloned().collect()
    }

    /// One of the names, with a liking for the innermost.
    pub(super) fn recent(&self, names: &[Name]) -> Name {
        names[self.below(names.len()).max(self.below(names.len()))].clone()
    }

    pub(super) fn value(&mut self, ty: Type, depth: usize) -> String {
        match ty {
            Type::Int => self.number_within(depth, STORED),
            Type::Bool => self.condition(depth),
            Type::Cell => self.cell(depth),
            Type::Cells => self.cells(depth),
            Type::Dir => self.dir(depth),
            Type::Piece => mark('k', self.piece(depth)),
            Type::Player => mark('p', self.player(depth)),
        }
    }

    /// A form that every type has.
    pub(super) fn of_any_type(&mut self, ty: Type, depth: usize) -> String {
        one_of!(self,
            3 => format!(
                "(if {} then {} else {})",
                self.condition(depth),
                self.value(ty, depth),
                self.value(ty, depth)
            ),
            1 => format!("opponent({})", self.purely(|this| this.value(ty, depth))),
            6 if self.can_call(Some(ty)) => self.call(Some(ty), depth),
        )
    }

    fn piece(&mut self, depth: usize) -> String {
        let names = self.names_of(Type::Piece);
        one_of!(self,
            4 => self.word(&self.kinds),
            8 if !names.is_empty() => self.recent(&names).text,
            3 if self.scope.rights.reads => {
                let cell = plain(&self.purely(|this| this.cell(depth.min(1))));
                match self.dares() {
                    true => format!("kind_at({cell})"),
                    false => format!(
                        "(if {cell} in empty then {} else kind_at({cell}))",
                        self.pick(&self.kinds)
                    ),
                }
            },
            2 if depth > 0 => self.of_any_type(Type::Piece, depth - 1),
        )
    }

    fn player(&mut self, depth: usize) -> String {
        let names = self.names_of(Type::Player);
        one_of!(self,
            4 => self.word(&["me", "me", "opponent(me)", "Red", "Blue"]),
            6 if !names.is_empty() => self.recent(&names).text,
            2 if depth > 0 => self.of_any_type(Type::Player, depth - 1),
        )
    }

    pub(super) fn condition(&mut self, depth: usize) -> String {
        let (names, inner) = (self.names_of(Type::Bool), depth.saturating_sub(1));
        let (board, deep) = (self.size() > 0, depth > 0);
        let within = self.word(&["in", "in", "not in"]);
        let text = one_of!(self,
            1 => self.one_in(2).to_string(),
            4 if !names.is_empty() => self.recent(&names).text,
            6 => format!(
                "({} {} {})",
                self.number(inner).0,
                self.word(&["<", "<=", ">", ">=", "==", "!="]),
                self.number(inner).0
            ),
            4 => format!(
                "({} % {} {} 0)",
                self.number(inner).0,
                self.between(2, 4),
                self.word(&["==", "!="])
            ),
            8 if board => format!("({} {within} {})", self.cell(inner), self.cells(inner)),
            5 if board && deep => format!("{}({})", self.word(&["any", "none"]), self.cells(depth)),
            2 if board && deep => format!("has_line({})", self.line_arguments(inner)),
            3 if self.has_array(Type::Bool) => self.element(Type::Bool, inner),
            3 => {
                let ty = self.any_type();
                format!(
                    "({} {} {})",
                    self.value(ty, inner),
                    self.word(&["==", "!="]),
                    self.value(ty, inner)
                )
            },
            1 => format!("({} {within} {})", self.number(inner).0, self.range(inner).0),
            1 if deep => {
                let ty = self.pick(
                    &[Type::Int, Type::Player, Type::Bool, Type::Dir, Type::Piece]
                        [..if board { 5 } else { 4 }],
                );
                format!("({} {within} {})", self.value(ty, inner), self.list(ty, inner).0)
            },
            1 if deep => {
                let [a, b, c, d] = [(); 4].map(|()| self.number_from(0, 0, 2));
                self.pick(&[
                    format!("([{a}, {b}] == [{c}, {d}])"),
                    format!("({a}..{b} != {c}..{d})"),
                ])
            },
            7 if deep => format!(
                "({} {} {})",
                self.condition(inner),
                self.word(&["and", "or"]),
                self.condition(inner)
            ),
            2 if deep => format!("(not {})", self.condition(inner)),
            3 if deep => self.nested(|this| {
                let (head, _) = this.loop_head(inner);
                format!("{}({} for {head})", this.word(&["any", "every"]), this.condition(inner))
            }),
            3 if deep => self.of_any_type(Type::Bool, inner),
            3 if self.scope.rights.asks && !self.askable.is_empty() && self.scope.turns <= 8 => {
                let can = format!("can({})", self.pick(&self.askable));
                self.most_turns = self.most_turns.max(self.scope.turns * 100);
                if self.one_in(2) { format!("opponent({can})") } else { can }
            },
        );
        mark('b', text)
    }

    /// A condition that holds about once in `times`.
    pub(super) fn seldom(&mut self, times: i64) -> String {
        let (number, rest) = (self.number(2).0, self.between(1, times - 1));
        let test = format!("{number} % {times} == {rest}");
        mark(
            'b',
            if self.one_in(3) {
                format!("({} and {test})", self.condition(1))
            } else {
                format!("({test})")
            },
        )
    }

    pub(super) fn has_array(&self, ty: Type) -> bool {
        self.scope.rights.reads && self.arrays.iter().any(|array| array.1 == ty)
    }

    pub(super) fn element(&mut self, ty: Type, depth: usize) -> String {
        let arrays: Vec<_> = self.arrays.iter().filter(|array| array.1 == ty).cloned().collect();
        format!("{}[{}]", self.pick(&arrays).0, self.cell(depth))
    }

    /// A list, and its length.
    pub(super) fn list(&mut self, ty: Type, depth: usize) -> (String, u64) {
        let long = self.one_in(12) && self.affords(70);
        let length = if long { self.pick(&[17, 33, 64, 65, 70]) } else { 1 + self.below(4) };
        let mut members: Vec<_> =
            (0..length).map(|_| self.value(ty, if long { 0 } else { depth.min(1) })).collect();
        let joined = length > 1 && self.one_in(5);
        let rest = members.split_off(if joined { length / 2 } else { length });
        let text = format!("[{}]", members.join(", "));
        (if joined { format!("({text} + [{}])", rest.join(", ")) } else { text }, length as u64)
    }

    /// A range, and the most members that it has. None is larger than [`STORED`].
    pub(super) fn range(&mut self, depth: usize) -> (String, u64) {
        let most = if self.one_in(8) && self.affords(70) {
            self.pick(&[20, 63, 64, 70])
        } else {
            self.between(1, 5)
        };
        let text = one_of!(self,
            3 => format!("(1..{most})"),
            3 => format!("(1..{})", self.number_from(depth, 0, most)),
            2 => format!(
                "({}..{})",
                self.number_from(depth, -2, 1),
                self.number_from(depth, most - 4, most - 3)
            ),
            1 => {
                let low = plain(&self.purely(|this| this.number_within(depth.min(1), STORED / 2)));
                format!("({low}..{low} + {})", most - 1)
            },
        );
        (text, most as u64)
    }

    /// Something to go through, the type of its members, and the most that it has.
    pub(super) fn members(&mut self, depth: usize) -> (String, Type, u64) {
        let size = self.size();
        one_of!(self,
            6 if size > 0 && self.affords(size) => (self.cells(depth), Type::Cell, size as u64),
            2 if size > 0 && self.affords(6) => {
                (format!("(around({}) & {})", self.cell(depth), self.cells(depth)), Type::Cell, 6)
            },
            3 if size > 0 && self.affords(16) => (self.fixed_dirs(), Type::Dir, 16),
            4 => {
                let (range, most) = self.range(depth);
                (range, Type::Int, most)
            },
            3 => {
                let ty =
                    Some(self.any_type()).filter(|&ty| ty != Type::Cell).unwrap_or(Type::Cells);
                let (list, length) = self.list(ty, depth);
                (list, ty, length)
            },
        )
    }

    /// Writes `x in L` and enters its scope. Also gives the most turns.
    pub(super) fn loop_head(&mut self, depth: usize) -> (String, u64) {
        let (name, (members, ty, most)) = (self.fresh("x"), self.members(depth));
        self.bind(&name, ty, STORED);
        self.repeats(most as usize);
        (format!("{name} in {members}"), most)
    }

    fn callable(&self, result: Option<Type>) -> Vec<Def> {
        let fits = |def: &&Def| {
            def.result == result && self.scope.rights.cover(def.needs) && self.affords(def.turns)
        };
        self.defs.iter().filter(fits).cloned().collect()
    }

    pub(super) fn can_call(&self, result: Option<Type>) -> bool {
        !self.callable(result).is_empty()
    }

    pub(super) fn call(&mut self, result: Option<Type>, depth: usize) -> String {
        let def = self.pick(&self.callable(result));
        self.most_turns = self.most_turns.max(self.scope.turns * def.turns);
        let values: Vec<_> =
            def.parameters.iter().map(|&ty| self.value(ty, depth.min(1))).collect();
        if values.is_empty() { def.name } else { format!("{}({})", def.name, values.join(", ")) }
    }
}

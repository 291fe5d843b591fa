//! The board, the pieces, the variables and the start position.

use super::{Name, Rights, STORED, Type, Writer, block, line};

#[derive(Clone)]
pub(super) struct Board {
    pub width: i64,
    pub height: i64,
    /// The names of its cells, row by row.
    pub cells: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    Any,
    /// One or two words, for rules that make much work for the oracle.
    Modest,
    /// Most often several words.
    Large,
}

impl Board {
    pub fn has_holes(&self) -> bool {
        self.cells.len() as i64 != self.width * self.height
    }
}

impl Writer {
    pub(super) fn board(&self) -> &Board {
        self.board.as_ref().expect("only a game with a board has cells")
    }

    pub(super) fn size(&self) -> usize {
        self.board.as_ref().map_or(0, |board| board.cells.len())
    }

    pub(super) fn declare_board(&mut self, hex: bool, size: Size) {
        let (width, height) = one_of!(self,
            14 if size == Size::Large => (self.between(8, 15), self.between(8, 15)),
            1 => self.pick(&[(1, 1), (1, 7), (9, 1), (1, 26), (26, 1), (2, 2), (2, 26), (26, 2)]),
            7 => (self.between(3, 7), self.between(3, 7)),
            4 => (8, 8),
            2 => self.pick(&[(7, 6), (7, 8), (8, 7), (7, 9), (9, 7), (16, 4), (4, 16), (21, 3)]),
            4 => self.pick(&[(9, 9), (10, 10), (11, 11), (8, 9), (16, 8), (13, 5)]),
            2 if size != Size::Modest => (self.between(2, 15), self.between(2, 15)),
            1 if size != Size::Modest => self.pick(&[(13, 13), (15, 15), (16, 16), (19, 19)]),
            1 if size != Size::Modest => {
                self.pick(&[(26, 26), (self.between(14, 26), self.between(14, 26))])
            },
        );
        let without_i = width < 26 && self.one_in(10);
        let letters: Vec<char> = ('a'..='z').filter(|&c| c != 'i' || !without_i).collect();
        let name = |&(x, y): &(i64, i64)| format!("{}{}", letters[x as usize], y + 1);
        let mut cells: Vec<_> = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).collect();
        let only = one_of!(self,
            12 => String::new(),
            1 => {
                cells.retain(|(x, y)| (x + y) % 2 == 0);
                " only dark".into()
            },
            1 if width > 2 => {
                let gone = self.between(0, width - 1);
                cells.retain(|&(x, _)| x != gone);
                format!(" only all - column({})", gone + 1)
            },
            3 if cells.len() > 3 => {
                let holes = 1 + self.below((cells.len() / 4).min(10));
                let holes = (0..holes).map(|_| name(&cells.remove(self.below(cells.len()))));
                format!(" only all - [{}]", holes.collect::<Vec<_>>().join(", "))
            },
        );
        self.declarations += &format!(
            "board {}({width}, {height}){only}{}{}\n",
            if hex { "hex" } else { "square" },
            if self.one_in(10) { " flipped" } else { "" },
            if without_i { " without_i" } else { "" },
        );
        self.board = Some(Board { width, height, cells: cells.iter().map(name).collect() });
    }

    pub(super) fn declare_pieces(&mut self, owned: usize, neutral: usize) {
        let kinds = ["man", "king", "tower", "horse", "spy", "fool"].into_iter().take(owned);
        for (at, kind) in kinds.chain(["wall", "pit"].into_iter().take(neutral)).enumerate() {
            let letter =
                if self.one_in(2) { format!(" \"{}\"", &kind[..1]) } else { String::new() };
            self.declare(format!(
                "{}piece {kind}{letter}",
                if at < owned { "" } else { "neutral " }
            ));
            self.kinds.push(kind);
        }
        self.owned = owned;
    }

    /// Declares a variable of the game, and gives a way to name it.
    pub(super) fn variable(&mut self, ty: Type, per_player: bool) -> String {
        let name = self.fresh("held");
        let first = match ty {
            Type::Int => self.between(-2, 5).to_string(),
            Type::Bool => self.one_in(2).to_string(),
            _ => self.fixed_cells(),
        };
        self.declare(match per_player {
            true => format!("var {name}: {} per player = {first}", ty.name()),
            false if ty == Type::Int && self.one_in(3) => format!("clock {name} = {first}"),
            false => format!("var {name}: {} = {first}", ty.name()),
        });
        let owners: &[&str] = if per_player { &["their.", "my."] } else { &[""] };
        for owner in owners {
            self.variables.push(Name {
                text: format!("{owner}{name}"),
                ty,
                bound: STORED,
                changes: true,
            });
        }
        self.variables[self.variables.len() - 1].text.clone()
    }

    pub(super) fn declare_variables(&mut self, count: usize) {
        for _ in 0..count {
            one_of!(self,
                4 => drop(self.variable(Type::Int, self.one_in(3))),
                2 => drop(self.variable(Type::Bool, self.one_in(3))),
                3 if self.size() > 0 => drop(self.variable(Type::Cells, self.one_in(3))),
                3 if self.size() > 0 => {
                    let name = self.fresh("marks");
                    let (ty, first) = self.pick(&[
                        (Type::Int, "0"),
                        (Type::Int, "-3"),
                        (Type::Bool, "true"),
                        (Type::Bool, "false"),
                    ]);
                    self.declare(format!("var {name} per cell = {first}"));
                    self.arrays.push((name, ty));
                },
            );
        }
    }

    /// Starts with pieces on about `percent` of the cells.
    pub(super) fn scatter(&mut self, percent: i64) {
        let mut body = line(format!(
            "let n = (row_of(c) * {} + column_of(c) * {} + 7) * (row_of(c) * column_of(c) + {}) % \
             1009",
            self.between(50, 900),
            self.between(50, 900),
            self.between(1, 99),
        ));
        let kinds = self.kinds.join(", ");
        body += &line(format!(
            "var k = n / 2 % {}\nfor kind in [man, {kinds}] {{ if k == 0 and n % 101 < {percent} \
             {{ put(kind, c, if n % 2 == 0 then Red else Blue) }}; k -= 1 }}",
            self.kinds.len() + 1
        ));
        for (name, ty) in &self.arrays {
            body +=
                &line(format!("{name}[c] = n % {}", if *ty == Type::Int { "5" } else { "3 == 0" }));
        }
        self.declare(format!("setup {}", block(format!("for c in all {}\n", block(body)))));
    }

    pub(super) fn random_setup(&mut self) {
        let body = self.at(Rights { reads: true, writes: true, ..Rights::default() }, |this| {
            this.statements(2, 2)
        });
        self.declare(format!("setup {}{}", self.word(&["", "each player "]), block(body)));
    }

    /// Declares `checksum`, a small number that depends on the whole position.
    pub(super) fn declare_checksum(&mut self) {
        let weigh =
            |set: &str| format!("sum(row_of(c) * 31 + column_of(c) * column_of(c) for c in {set})");
        let mut terms = vec!["1".to_owned()];
        if self.size() > 0 {
            terms.extend([weigh("mine"), weigh("theirs")]);
            terms.extend(self.kinds[1..].iter().map(|kind| weigh(&format!("pieces({kind})"))));
        }
        terms.extend(self.variables.iter().map(|Name { text, ty, .. }| match ty {
            Type::Int => text.clone(),
            Type::Bool => format!("(if {text} then 1 else 0)"),
            _ => weigh(text),
        }));
        terms.extend(self.arrays.iter().map(|(name, ty)| match ty {
            Type::Int => format!("sum({name}[c] * (row_of(c) + column_of(c)) for c in all)"),
            _ => weigh(&format!("[c in all if {name}[c]]")),
        }));
        let steps: String =
            terms.iter().map(|term| line(format!("n = (n * 7 + {term}) % 1999"))).collect();
        self.declare(format!(
            "def checksum() {}",
            block(format!("var n = 0\n{steps}return n - 999\n"))
        ));
    }
}

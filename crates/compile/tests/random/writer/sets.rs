//! Cells, sets of cells and directions.

use super::{Type, Writer};
use crate::shrink::{mark, plain};

impl Writer {
    pub(super) fn fixed_cell(&self) -> String {
        self.pick(&self.board().cells)
    }

    /// A constant set.
    pub(super) fn fixed_cells(&self) -> String {
        let board = self.board();
        one_of!(self,
            4 => self.word(&["all", "dark", "light", "dark", "light", "[]"]),
            2 => {
                format!("row({})", self.pick(&[1, board.height, self.between(0, board.height + 1)]))
            },
            2 => format!(
                "column({})",
                self.pick(&[1, board.width, self.between(0, board.width + 1)])
            ),
            2 => {
                let cells: Vec<_> = (0..=self.below(6)).map(|_| self.fixed_cell()).collect();
                format!("[{}]", cells.join(", "))
            },
        )
    }

    /// A set that says where some pieces are.
    pub(super) fn holding(&self) -> String {
        one_of!(self,
            8 => self.word(&["mine", "theirs", "empty", "occupied", "mine", "theirs", "empty"]),
            2 => {
                format!("{}.{}", self.word(&["my", "their"]), self.pick(&self.kinds[..self.owned]))
            },
            1 => format!("pieces({})", self.pick(&self.kinds)),
        )
    }

    pub(super) fn cell(&mut self, depth: usize) -> String {
        let (names, inner) = (self.names_of(Type::Cell), depth.saturating_sub(1));
        let board = self.board().clone();
        let last = &board.cells[board.cells.len() - 1];
        let text = one_of!(self,
            2 => self.fixed_cell(),
            20 if !names.is_empty() => self.recent(&names).text,
            3 if depth > 0 => format!("first({} | {last})", self.area(inner)),
            2 if depth > 0 => {
                let set = plain(&self.purely(|this| this.cells(inner.min(1))));
                format!("(if any({set}) then first({set}) else {})", self.cell(inner))
            },
            3 if depth > 0 && self.dares() => format!("first({})", self.area(inner)),
            3 if depth > 0 && (!board.has_holes() || self.dares()) => {
                let column = self.number_from(inner, 1, board.width + i64::from(self.dares()));
                format!(
                    "cell({column}, {})",
                    self.number_from(inner, i64::from(!self.dares()), board.height)
                )
            },
            2 if depth > 0 && (!board.has_holes() || self.dares()) => {
                format!("home({})", self.cell(inner))
            },
            3 if depth > 0 => self.of_any_type(Type::Cell, inner),
        );
        mark('c', text)
    }

    /// A set, or a cell that stands for one.
    pub(super) fn area(&mut self, depth: usize) -> String {
        let odds = if self.names_of(Type::Cell).is_empty() { 8 } else { 3 };
        if self.one_in(odds) { self.cell(depth) } else { self.cells(depth) }
    }

    pub(super) fn cells(&mut self, depth: usize) -> String {
        mark('s', if depth == 0 { self.simple_cells() } else { self.compound_cells(depth - 1) })
    }

    fn simple_cells(&mut self) -> String {
        let names = self.names_of(Type::Cells);
        one_of!(self,
            3 => self.fixed_cells(),
            1 => format!("rank({})", self.between(0, self.board().height + 1)),
            10 if self.scope.rights.reads => self.holding(),
            5 if !names.is_empty() => self.recent(&names).text,
        )
    }

    fn compound_cells(&mut self, depth: usize) -> String {
        let (reads, size) = (self.scope.rights.reads, self.size());
        let side = self.board().width.max(self.board().height);
        one_of!(self,
            4 => self.simple_cells(),
            14 => format!(
                "({} {} {})",
                self.area(depth),
                self.word(&["|", "&", "-"]),
                self.cells(depth)
            ),
            1 => format!(
                "({} {} {})",
                self.cells(depth),
                self.word(&["|", "&", "-"]),
                self.cell(depth)
            ),
            1 => format!("(all - {})", self.area(depth)),
            1 => format!("[{}, {}]", self.cell(depth), self.cell(depth)),
            3 => format!(
                "{}({})",
                self.word(&["row", "column", "rank"]),
                one_of!(self,
                    3 => self.number_from(depth, 0, side + 1),
                    1 => self.number(depth).0,
                )
            ),
            7 => format!("shift({}, {})", self.area(depth), self.steps(depth)),
            3 => format!("around({})", self.area(depth)),
            4 => format!("run({}, {}, {})", self.area(depth), self.steps(depth), self.cells(depth)),
            3 if reads => format!("slide({}, {})", self.area(depth), self.steps(depth)),
            2 => format!("flood({}, {})", self.area(depth), self.cells(depth)),
            2 => {
                format!("flood({}, {}, {})", self.area(depth), self.cells(depth), self.steps(depth))
            },
            2 => format!("between({}, {})", self.cell(depth), self.cell(depth)),
            3 => format!("lines({})", self.line_arguments(depth)),
            1 if reads => format!("pieces({})", self.value(Type::Piece, depth)),
            2 if !self.board().has_holes() || self.dares() => {
                format!("home({})", self.cells(depth))
            },
            5 if self.affords(size) => self.nested(|this| {
                let (name, set) = (this.fresh("c"), this.cells(depth));
                this.bind(&name, Type::Cell, 0);
                this.repeats(size);
                format!("[{name} in {set} if {}]", this.condition(depth.max(1)))
            }),
            4 => self.nested(|this| {
                let (head, _) = this.loop_head(depth);
                format!("union({} for {head})", this.area(depth.max(1)))
            }),
            7 => self.of_any_type(Type::Cells, depth),
        )
    }

    pub(super) fn line_arguments(&mut self, depth: usize) -> String {
        let set = self.cells(depth);
        let length = one_of!(self,
            5 => self.between(2, 5).to_string(),
            3 => self.number_from(depth, -1, 7),
            1 => self.number(depth).0,
        );
        let along = if self.one_in(2) { format!(", {}", self.steps(depth)) } else { String::new() };
        format!("{set}, {length}{along}")
    }

    pub(super) fn fixed_dir(&self) -> String {
        one_of!(self,
            6 => self.word(&["north", "south", "east", "west", "forward", "backward"]),
            2 => format!(
                "({} + {})",
                self.word(&["forward", "backward", "north"]),
                self.word(&["east", "west"])
            ),
            3 => format!("dir({}, {})", self.between(-2, 2), self.between(-2, 2)),
            1 => {
                let (width, height) = self.board.as_ref().map_or((3, 3), |b| (b.width, b.height));
                format!("dir({}, {})", self.between(-width, width), self.between(-height, height))
            },
        )
    }

    pub(super) fn dir(&mut self, depth: usize) -> String {
        let (names, inner) = (self.names_of(Type::Dir), depth.saturating_sub(1));
        let text = one_of!(self,
            6 => self.fixed_dir(),
            12 if !names.is_empty() => self.recent(&names).text,
            3 if depth > 0 => format!(
                "dir({}, {})",
                self.number_from(inner, -2, 2),
                self.number_from(inner, -2, 2)
            ),
            1 if depth > 0 => {
                format!("dir({}, {})", self.number_within(inner, 70), self.number_within(inner, 30))
            },
            1 if depth > 0 => format!("(-{})", self.dir(inner)),
            1 if depth > 0 => {
                format!("({} {} {})", self.dir(inner), self.word(&["+", "-"]), self.dir(inner))
            },
            2 if depth > 0 => format!("({} * {})", self.number_from(inner, -2, 3), self.dir(inner)),
            2 if depth > 0 => self.of_any_type(Type::Dir, inner),
        );
        mark('d', text)
    }

    /// A list of directions that doesn't depend on the position.
    pub(super) fn fixed_dirs(&self) -> String {
        let text = one_of!(self,
            8 => self.word(&["orthogonal", "diagonal", "compass"]),
            2 => "[forward + east, forward + west]".into(),
            2 => format!("leaps({}, {})", self.between(0, 2), self.between(1, 3)),
            1 => format!("(compass + leaps({}, 2))", self.between(0, 3)),
            3 => {
                let dirs: Vec<_> = (0..=self.below(4)).map(|_| self.fixed_dir()).collect();
                format!("[{}]", dirs.join(", "))
            },
        );
        mark('D', text)
    }

    /// A direction or a list of them.
    pub(super) fn steps(&mut self, depth: usize) -> String {
        one_of!(self,
            12 => self.dir(depth),
            8 => self.fixed_dirs(),
            2 => mark('D', self.list(Type::Dir, depth).0),
            1 => format!("dir({}, {})", self.number(depth).0, self.number(depth).0),
        )
    }
}

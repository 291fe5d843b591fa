//! Many short rules about what one cell reaches, which the compiler turns inside out.
//!
//! One unusual part keeps a whole expression from that, so these files have few. They use only
//! two or three directions, so that paths often coincide.

use super::{Size, Type, Writer, block, line};
use crate::shrink::mark;

impl Writer {
    pub(super) fn paths_game(&mut self) {
        self.declare_board(self.one_in(7), if self.one_in(8) { Size::Large } else { Size::Modest });
        self.declare_pieces(2, self.below(2));
        self.scatter(self.between(20, 55));
        let mut dirs = vec![self.fixed_dir(), self.fixed_dir()];
        dirs.push(format!("({} * {})", self.pick(&[-1, 2]), dirs[0]));
        if !self.one_in(3) {
            for at in 0..self.between(3, 6) {
                let movers = self.word(&["mine", "mine", "my.man", "occupied", "theirs"]);
                let targets = self.path("from", &dirs, self.pick(&[0, 1, 1, 1, 2]));
                let guard = one_of!(self,
                    3 => String::new(),
                    1 => mark(
                        'l',
                        format!(" if {}", self.path_test(self.pick(&["from", "to"]), &dirs, 1)),
                    ),
                );
                let head = format!("move go_{at}(from in {movers}, to in {targets}){guard}");
                let effect = self.word(&["carry(from, to)", "carry(from, to); put(man, from)"]);
                self.add_move(format!("{head} written \"{at}:{{from}}{{to}}\" {{ {effect} }}"), 8);
            }
        } else {
            let surveys: String = (0..12).map(|_| line(self.path_survey(&dirs))).collect();
            let stir = "for c in row(n) | column(n + ply % 3) { if c in empty { put(man, c) } \
                        else { remove(c) } }\n";
            self.add_move(format!("move stir(n in 1..3) {}", block(stir.to_owned() + &surveys)), 1);
        }
        self.declare("clock ply = 0\nafter move { ply += 1 }");
        self.endings.push(line("when ply == 12 { finish(checksum()) }"));
        self.declare_checksum();
    }

    fn path_survey(&mut self, dirs: &[String]) -> String {
        let (set, depth) = (self.path_mask(), self.between(1, 2));
        let (path, test) = (self.path("c", dirs, depth), self.path_test("c", dirs, depth));
        let (ty, value) = one_of!(self,
            6 => (Type::Cells, format!("[c in {set} if {test}]")),
            4 => (Type::Cells, format!("union({path} for c in {set})")),
            1 => (Type::Int, format!("sum(count({path}) for c in {set})")),
            1 => {
                (Type::Int, format!("sum(if {test} then 3 else {} for c in {set})", self.below(2)))
            },
            1 => (
                Type::Bool,
                format!("{}({test} for c in {set} & row(2))", self.word(&["any", "every"])),
            ),
        );
        format!("{} = {value}", self.variable(ty, false))
    }

    fn path_mask(&self) -> String {
        let text = one_of!(self,
            5 => self.holding(),
            3 => self.word(&["empty", "(all - mine)", "(all - theirs)", "(empty | my.king)"]),
            1 => format!("(all - {})", self.fixed_cells()),
        );
        mark('s', text)
    }

    fn path(&self, cell: &str, dirs: &[String], depth: i64) -> String {
        let inner = || self.path(cell, dirs, depth - 1);
        let start = one_of!(self,
            8 => cell.to_owned(),
            1 => format!("{cell} & {}", self.path_mask()),
            1 if depth > 0 => inner(),
        );
        let steps = one_of!(self,
            5 => self.pick(dirs),
            2 => format!("[{}, {}]", self.pick(dirs), self.pick(dirs)),
            1 => self.word(&["orthogonal", "diagonal"]),
        );
        let within = if self.one_in(2) {
            self.word(&["empty", "empty", "(all - theirs)"])
        } else {
            self.path_mask()
        };
        let text = one_of!(self,
            5 => format!("shift({start}, {steps})"),
            3 => format!("slide({start}, {steps})"),
            4 => format!("run({start}, {steps}, {within})"),
            2 if cell == "c" => format!("flood({start}, {within}, {steps})"),
            2 if cell == "c" => {
                format!("flood(shift({start}, {steps}), {within}, {})", self.pick(dirs))
            },
            6 if depth > 0 => {
                format!("({} {} {})", inner(), self.word(&["&", "-"]), self.path_mask())
            },
            9 if depth > 0 => format!("({} | {})", inner(), inner()),
            2 if depth > 0 => format!("({} {} {})", inner(), self.word(&["&", "-"]), inner()),
            1 if depth > 0 => format!("({} | {})", inner(), self.fixed_cell()),
            7 if depth > 0 => {
                let test = self.path_test(cell, dirs, 0);
                format!("(if {test} then {} else {})", inner(), inner())
            },
        );
        mark('s', text)
    }

    fn path_test(&self, cell: &str, dirs: &[String], depth: i64) -> String {
        let inner = || self.path_test(cell, dirs, depth - 1);
        let path = || self.path(cell, dirs, (depth - 1).max(0));
        let text = one_of!(self,
            3 => format!("({cell} {} {})", self.word(&["in", "not in"]), self.path_mask()),
            7 => format!("{}({} & {})", self.word(&["any", "none"]), path(), self.path_mask()),
            1 => format!("({}({cell}) % 3 == 1)", self.word(&["row_of", "column_of"])),
            1 => format!("(count({}) % 2 == 0)", self.holding()),
            1 => format!("({cell} != first({} | {}))", self.holding(), self.fixed_cell()),
            1 if depth > 0 => format!("(count({} & {}) > 1)", path(), self.path_mask()),
            5 if depth > 0 => {
                format!("({} {} {})", inner(), self.word(&["and", "or", "=="]), inner())
            },
        );
        mark('b', text)
    }
}

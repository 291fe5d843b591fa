//! Rules like those of draughts, Reversi, Go, Kalah, morris and chess, with near misses.

use super::{Type, Writer, line};
use crate::shrink::mark;

impl Writer {
    pub(super) fn jump(&mut self, name: &str) -> String {
        let over = self.word(&["shift(from, d)", "shift(from, d)", "slide(from, d)"]);
        let dirs =
            self.word(&["diagonal", "orthogonal", "compass", "[forward + east, forward + west]"]);
        self.bind("from", Type::Cell, 0);
        self.bind("to", Type::Cell, 0);
        self.repeats(self.size());
        let head = format!(
            "(from in mine, to in union(shift({over} & theirs, d) & empty for d in {dirs}))"
        );
        let goes_on = one_of!(self,
            1 => String::new(),
            4 if self.looks_ahead => format!("if to in mine {{ continue with {name}(to) }}"),
            2 if self.looks_ahead => format!(
                "if to in rank(1) {{ put(man, to) }} else if to in mine {{ continue with \
                 {name}(to) }}"
            ),
        );
        self.rule(name, &head, &["carry(from, to); remove(between(from, to))", &goes_on])
    }

    pub(super) fn flips(&mut self, name: &str) -> String {
        let dirs = if self.one_in(3) { self.fixed_dirs() } else { "compass".into() };
        let through = if self.one_in(5) { self.holding() } else { "theirs".into() };
        let end = if self.one_in(5) { self.holding() } else { "mine".into() };
        let head = one_of!(self,
            4 => {
                format!("(to in empty & union(shift(run({end}, d, {through}), d) for d in {dirs}))")
            },
            1 => format!(
                "(to in empty) if any(any(shift(run(to, d, {through}), d) & {end}) for d in \
                 {dirs})"
            ),
            1 => "(to in empty & around(theirs))".into(),
        );
        self.bind("to", Type::Cell, 0);
        self.repeats(self.size());
        let turn = self.word(&[
            "put(man, line)",
            "put(man, line)",
            "put(man, line)",
            "remove(line)",
            "put(man, line); break",
            "put(man, line & dark)",
        ]);
        let flips = one_of!(self,
            3 => format!(
                "for d in {dirs} {{ let line = run(to, d, {through}); if any(shift(line, d) & \
                 {end}) {{ {turn} }} }}"
            ),
            1 => format!(
                "put(man, union(if any(shift(run(to, d, {through}), d) & {end}) then run(to, d, \
                 {through}) else [] for d in {dirs}))"
            ),
            1 => format!(
                "put(man, union(run(to, d, {through}) & run({end}, -d, {through}) for d in \
                 {dirs}))"
            ),
        );
        self.rule(name, &head, &self.shuffled(vec![&flips, "put(man, to)"]))
    }

    pub(super) fn captures(&mut self, name: &str) -> String {
        let along = if self.one_in(6) { format!(", {}", self.fixed_dirs()) } else { String::new() };
        let air = self.pick(&[
            "around(empty)",
            "around(empty)",
            "around(empty)",
            "around(empty) | row(1)",
            "shift(empty, diagonal)",
        ]);
        let breathing = |stones: &str| format!("flood({air}, {stones}{along})");
        let dead = one_of!(self,
            4 => format!("theirs - {}", breathing("theirs")),
            1 => format!("flood(around(to), theirs) - {}", breathing("theirs")),
            1 => "union(if none(around(flood(c, theirs)) & empty) then flood(c, theirs) else [] \
                  for c in around(to) & theirs)"
                .into(),
        );
        let take = format!("{}{dead})", self.word(&["remove(", "remove(", "remove(", "put(man, "]));
        let suicide = one_of!(self,
            4 if self.allowed.rejects => {
                format!("if to not in {} {{ illegal }}", breathing("mine"))
            },
            2 if self.allowed.rejects => {
                "if none(around(flood(to, mine)) & empty) { illegal }".into()
            },
            1 => format!("remove(mine - {})", breathing("mine")),
            1 => String::new(),
        );
        self.bind("to", Type::Cell, 0);
        self.repeats(self.size());
        self.rule(name, "(to in empty)", &["put(man, to)", &take, &suicide])
    }

    pub(super) fn sowing(&mut self, name: &str) -> String {
        let (seeds, pit) = (self.fresh("seeds"), self.fresh("pit"));
        let pits: Vec<_> = (0..self.between(2, 14)).map(|_| self.fixed_cell()).collect();
        let (count, width) = (pits.len(), self.board().width);
        let formula = one_of!(self,
            1 => pits.iter().enumerate().rev().fold(pits[0].clone(), |rest, (at, cell)| {
                format!("if n == {} then {cell} else {rest}", at + 1)
            }),
            2 if !self.board().has_holes() => format!(
                "home(cell((n - 1) % {width} + 1, (n - 1) / {width} % {} + 1))",
                self.board().height
            ),
        );
        self.declare(format!(
            "var {seeds} per cell = {}\ndef {pit}(n: int) = {formula}",
            self.between(1, 5)
        ));
        let score = self.variable(Type::Int, true);
        self.bind("n", Type::Int, 14);
        let sow = format!(
            "var hand = {seeds}[{pit}(n)] % 20\nvar at = n\n{seeds}[{pit}(n)] = 0\nwhile hand > 0 \
             {{ at = at % {count} + 1; {seeds}[{pit}(at)] += 1; hand -= 1 }}\nif at == {count} {{ \
             again }} else if {seeds}[{pit}(at)] == {} {{ {score} = ({score} + \
             {seeds}[{pit}({count} + 1 - at)]) % 999 }}",
            self.between(1, 3),
        );
        let total =
            format!("{score} = ({score} + sum(m * {seeds}[{pit}(m)] for m in 1..{count})) % 999");
        let (bound, step) = (self.between(1, count as _), self.pick(&[1, 1, 2, 3]));
        // The pit must exist wherever the loop reads it, but not where it stops.
        let (goes_on, step) = one_of!(self,
            2 => (format!("at > {bound}"), format!("-= {step}")),
            1 => (format!("at >= {bound}"), format!("-= {step}")),
            1 => (format!("at < {bound}"), format!("+= {step}")),
            1 => (format!("at <= {bound}"), format!("+= {step}")),
            1 => ("at < n".into(), format!("+= {step}")),
        );
        let reap = format!(
            "{sow}\nwhile {goes_on} and {seeds}[{pit}(at)] in 1..{} {{ {seeds}[{pit}(at)] -= 1; at \
             {step} }}\n{score} = ({score} + (at * at + 7) % 11 * 3 + at / 2) % 999",
            self.between(2, 9),
        );
        let effect = if self.one_in(3) { sow } else { reap };
        self.rule(name, &format!("(n in 1..{count}) if {seeds}[{pit}(n)] > 0"), &[&effect, &total])
    }

    pub(super) fn mills(&mut self, name: &str) -> String {
        let (mills, milled) = (self.fresh("mills"), self.fresh("milled"));
        let mill = |_| {
            let cells: Vec<_> = (0..self.between(2, 3)).map(|_| self.fixed_cell()).collect();
            format!("({})", cells.join(" | "))
        };
        let all: Vec<_> = (0..self.between(2, 14)).map(mill).collect();
        let stones = self.word(&["mine", "mine", "theirs", "occupied", "empty"]);
        let test = one_of!(self,
            4 => format!("none(mill - {stones})"),
            1 => format!("any(mill - {stones})"),
            1 => format!("{}(mill & {stones})", self.word(&["any", "none"])),
            1 => format!("none(around(mill) - {stones})"),
            1 => format!("none(mill - (if any(mill & dark) then {stones} else theirs))"),
        );
        self.declare(format!(
            "def {mills} = [{}]\ndef {milled} = union(if {test} then mill else [] for mill in \
             {mills})",
            all.join(", ")
        ));
        let score = self.variable(Type::Int, true);
        let head = one_of!(self,
            2 => "(to in empty)".into(),
            1 => format!("(to in all - {milled}) if {}{score} % 3 == 0", self.word(&["", "not "])),
            1 => format!("(to in union(mill for mill in {mills}))"),
        );
        self.bind("to", Type::Cell, 0);
        self.repeats(self.size());
        let close = format!("if to in {milled} {{ {score} = ({score} + 1) % 999 }}");
        self.rule(name, &head, &["put(man, to)", &close])
    }

    pub(super) fn king_safety(&mut self) {
        let (king, start) = (self.kinds[self.owned - 1], self.fixed_cell());
        let guarded = one_of!(self,
            4 if self.owned > 1 => {
                self.declare(format!(
                    "setup {{ remove(pieces({king})); put({king}, {start}); put({king}, {}, Blue) \
                     }}",
                    self.fixed_cell()
                ));
                format!("my.{king}")
            },
            1 => format!("mine & {}", self.fixed_cells()),
        );
        let attack = |_| {
            let kind = self.pick(&self.kinds[..self.owned]);
            let how = self.word(&["shift", "slide"]);
            mark('b', format!("any({how}(at, {}) & their.{kind})", self.fixed_steps()))
        };
        let attacks: Vec<_> = (0..=self.below(3)).map(attack).collect();
        self.declare(format!("def attacked(at: cells) = {}", attacks.join(" or ")));
        self.declare(format!("after move {{ if attacked({guarded}) {{ illegal }} }}"));
        self.endings.push(line(format!("when stuck {{ if attacked({guarded}) {{ lose }} }}")));
    }
}

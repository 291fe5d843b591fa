//! Games made of the ways in which people write real rules, with near misses.

use super::{Name, Rights, STORED, Type, Writer, block, line};
use crate::shrink::mark;

impl Writer {
    pub(super) fn idiom_game(&mut self) {
        self.declare_board(self.one_in(7));
        self.declare_pieces(self.pick(&[1, 2, 2, 3, 6]), self.pick(&[0, 0, 1]));
        self.declare_variables(self.pick(&[0, 0, 1, 2]));
        self.scatter(self.between(20, 65));
        // Functions of one cell or number that read no state can become tables.
        for _ in 0..self.below(3) {
            let result = self.pick(&[Type::Cells, Type::Cells, Type::Int, Type::Bool, Type::Cell]);
            self.def(
                vec![self.pick(&[Type::Cell, Type::Cell, Type::Int])],
                Some(result),
                Rights::default(),
            );
        }
        if self.allowed.rejects && self.one_in(2) {
            self.king_safety();
        }
        for _ in 0..self.pick(&[1, 1, 1, 2, 2, 3]) {
            let name = self.fresh("move");
            let text = self.at(self.choosing(), |this| {
                one_of!(this,
                    9 => this.travel(&name),
                    3 => this.heading(&name),
                    3 => this.chosen_cell(&name),
                    2 => this.jump(&name),
                    2 => this.flips(&name),
                    2 => this.captures(&name),
                    2 => this.sowing(&name),
                )
            });
            self.askable.push(name);
            self.add_move(text, 3);
        }
        one_of!(self,
            2 => (),
            1 => self.fallback(),
            1 if self.looks_ahead => self.add_move(format!("move pass if opponent(can({})) {{}}", self.pick(&self.askable)), 1),
        );
        self.common_endings(true);
    }

    /// A set that doesn't depend on the parameters.
    fn mask(&mut self) -> String {
        mark(
            's',
            one_of!(self,
                6 => self.word(&["empty", "empty", "theirs", "(all - mine)", "(empty | theirs)"]),
                1 => self.holding(),
                1 => format!("(all - {})", self.fixed_cells()),
                2 => self.at(self.choosing(), |this| this.cells(2)),
            ),
        )
    }

    fn fixed_steps(&self) -> String {
        if self.one_in(3) { self.fixed_dir() } else { self.fixed_dirs() }
    }

    /// Cells that the piece on a cell reaches.
    fn reach(&mut self, from: &str, depth: usize) -> String {
        let start =
            if self.one_in(6) { format!("{from} & {}", self.holding()) } else { from.into() };
        let inner = depth.saturating_sub(1);
        mark(
            's',
            one_of!(self,
                8 => format!("shift({start}, {})", self.fixed_steps()),
                2 => format!("around({start})"),
                3 => format!("slide({start}, {})", self.fixed_steps()),
                3 => format!("run({start}, {}, {})", self.fixed_steps(), self.mask()),
                1 => format!("shift({start}, {})", self.steps(1)),
                1 => format!("flood(around({start}), {})", self.mask()),
                2 => self.cells(2),
                2 => format!("union(shift(shift({start}, d) & {}, d) for d in {})", self.mask(), self.fixed_dirs()),
                1 => format!("union(shift(run({start}, d, {}), d) for d in {})", self.mask(), self.fixed_dirs()),
                8 if depth > 0 => format!("({} {} {})", self.reach(from, inner), self.word(&["&", "&", "-"]), self.mask()),
                6 if depth > 0 => format!("({} {} {})", self.reach(from, inner), self.word(&["|", "|", "|", "&", "-"]), self.reach(from, inner)),
                2 if depth > 0 => format!("shift({} & {}, {})", self.reach(from, inner), self.mask(), self.fixed_steps()),
                3 if depth > 0 => format!("(if {} then {} else {})", self.about(from), self.reach(from, inner), self.reach(from, inner)),
                1 if depth > 0 => format!("({} | {})", self.reach(from, inner), self.fixed_cell()),
                1 if depth > 0 && self.size() <= 81 => format!("[near in {} if {}]", self.reach(from, inner), self.about("near")),
            ),
        )
    }

    /// A condition on a cell.
    fn about(&mut self, cell: &str) -> String {
        let side = self.board().height;
        mark(
            'b',
            one_of!(self,
                5 => format!("({cell} {} {})", self.word(&["in", "not in"]), self.mask()),
                4 => format!("{}({} & {})", self.word(&["any", "none"]), self.reach(cell, 0), self.mask()),
                2 => format!("(count({} & {}) {} {})", self.reach(cell, 0), self.mask(), self.word(&["<", ">=", "==", "!="]), self.between(0, 3)),
                2 => format!("({}({cell}) {} {})", self.word(&["row_of", "column_of"]), self.word(&["<", ">=", "!="]), self.number_from(0, 1, side)),
                1 => format!("({cell} in occupied and kind_at({cell}) {} {})", self.word(&["==", "!="]), self.pick(&self.kinds)),
                1 => format!("({cell} != {})", self.cell(0)),
                3 => self.condition(1),
                2 => format!("({} {} {})", self.about(cell), self.word(&["and", "or", "or not"]), self.about(cell)),
            ),
        )
    }

    /// A filter, union, sum or test over cells, kept in a variable.
    fn survey(&mut self) -> String {
        let set = mark('s', self.holding());
        let (ty, value) = self.purely(|this| {
            this.bind("c", Type::Cell, 0);
            this.repeats(this.size());
            one_of!(this,
                3 => (Type::Cells, format!("[c in {set} if {}]", this.about("c"))),
                3 => (Type::Cells, format!("union({} for c in {set})", this.reach("c", 1))),
                2 => (Type::Int, format!("sum(count({}) for c in {set}) % {STORED}", this.reach("c", 1))),
                1 => (Type::Int, format!("sum(if {} then {} else {} for c in {set})", this.about("c"), this.between(-3, 9), this.between(0, 1))),
                1 => (Type::Int, format!("sum({} for c in {set}) % {STORED}", this.number_within(2, STORED))),
                2 => (Type::Bool, format!("{}({} for c in {set})", this.word(&["any", "every"]), this.about("c"))),
            )
        });
        format!("{} = {value}", self.variable(ty, false))
    }

    /// The rest of a rule whose parameters are in scope, with something more in its effect at times.
    fn rule(&mut self, name: &str, head: &str, effect: &[&str]) -> String {
        let cells = self.names_of(Type::Cell);
        let guard = match cells.is_empty() || head.contains(") if ") || !self.one_in(3) {
            true => String::new(),
            false => mark('l', format!(" if {}", self.about(&self.pick(&cells).text))),
        };
        let clauses = self.clauses(name);
        (self.scope.rights, self.scope.turns) = (self.allowed, 8);
        let mut body: Vec<String> =
            effect.iter().filter(|text| !text.is_empty()).map(line).collect();
        let more = one_of!(self,
            4 => String::new(),
            2 => self.statement(1),
            3 if !self.allowed.rejects || self.size() <= 81 => line(self.survey()),
        );
        // After the first line, on whose `carry` a random change could fault.
        body.insert(1 + self.below(body.len()), more);
        format!("move {name}{head}{guard}{clauses} {}", block(body.concat()))
    }

    fn movers(&mut self) -> String {
        mark(
            's',
            one_of!(self,
                6 => "mine".into(),
                3 => format!("my.{}", self.pick(&self.kinds[..self.owned])),
                1 => self.word(&["occupied", "theirs"]),
                2 => format!("(mine - {})", self.mask()),
            ),
        )
    }

    fn arrival(&mut self) -> String {
        let last = format!("rank({})", self.board().height);
        one_of!(self,
            5 => String::new(),
            2 => format!("if to in {last} {{ put({}, to) }}", self.pick(&self.kinds)),
            1 => format!("if to in {last} & column(1) or none(theirs) {{ win }}"),
            1 => "remove(between(from, to))".into(),
            1 => format!("put({}, from)", self.pick(&self.kinds)),
            1 if self.looks_ahead => {
                let step = self.fresh("step");
                let sites = self.at(self.choosing(), |this| {
                    this.bind("at", Type::Cell, 0);
                    this.repeats(this.size());
                    this.reach("at", 0)
                });
                let kind = self.pick(&self.kinds);
                self.declare(format!("step {step}(at: cell, site in {sites} & empty) written \"/{{site}}\" {{ put({kind}, site) }}"));
                format!("continue with {step}(to)")
            },
        )
    }

    fn travel(&mut self, name: &str) -> String {
        let movers = self.movers();
        self.bind("from", Type::Cell, 0);
        self.repeats(self.size());
        let targets = format!(
            "{}{}",
            self.reach("from", 2),
            mark('l', self.word(&["", " - mine", " & empty", " - from"]))
        );
        self.bind("to", Type::Cell, 0);
        let arrival = self.arrival();
        self.rule(
            name,
            &format!("(from in {movers}, to in {targets})"),
            &["carry(from, to)", &arrival],
        )
    }

    /// A move with a direction among its parameters.
    fn heading(&mut self, name: &str) -> String {
        let (from, d) =
            (format!("from in {}", self.movers()), format!("d in {}", self.fixed_dirs()));
        let first = if self.one_in(2) { format!("{from}, {d}") } else { format!("{d}, {from}") };
        self.bind("from", Type::Cell, 0);
        self.bind("d", Type::Dir, 0);
        self.repeats(self.size());
        let ahead = self.word(&[
            "shift(from, d)",
            "shift(from, d)",
            "slide(from, d)",
            "run(from, d, empty)",
            "shift(shift(from, d) & occupied, d)",
            "shift(from, 2 * d)",
        ]);
        let ahead = format!("{ahead} & {}", self.mask());
        if self.one_in(2) {
            let carry = format!("carry(from, first({ahead}))");
            return self.rule(
                name,
                &format!("({first}) if any({ahead})"),
                &[&crate::shrink::plain(&carry)],
            );
        }
        self.bind("to", Type::Cell, 0);
        let behind =
            self.word(&["", "remove(run(to, d, theirs))", "put(man, shift(from, -d) & theirs)"]);
        self.rule(name, &format!("({first}, to in {ahead})"), &["carry(from, to)", &behind])
    }

    fn chosen_cell(&mut self, name: &str) -> String {
        let set = self.mask();
        self.bind("c", Type::Cell, 0);
        self.repeats(self.size());
        let head = one_of!(self,
            2 => format!("(to in [c in {set} if {}])", self.about("c")),
            2 => format!("(to in union({} for c in mine) & {set})", self.reach("c", 1)),
            1 => format!("(to in {set})"),
        );
        self.scope.locals.clear();
        self.bind("to", Type::Cell, 0);
        let change = format!("put({}, to)", self.pick(&self.kinds));
        let taken = format!("remove({} & theirs)", self.reach("to", 0));
        self.rule(name, &head, &[&change, if self.one_in(2) { &taken } else { "" }])
    }

    fn jump(&mut self, name: &str) -> String {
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
            2 if self.looks_ahead => format!("if to in rank(1) {{ put(man, to) }} else if to in mine {{ continue with {name}(to) }}"),
        );
        self.rule(name, &head, &["carry(from, to); remove(between(from, to))", &goes_on])
    }

    fn flips(&mut self, name: &str) -> String {
        let dirs = if self.one_in(3) { self.fixed_dirs() } else { "compass".into() };
        let through = if self.one_in(5) { self.holding() } else { "theirs".into() };
        let end = if self.one_in(5) { self.holding() } else { "mine".into() };
        let head = one_of!(self,
            4 => format!("(to in empty & union(shift(run({end}, d, {through}), d) for d in {dirs}))"),
            1 => format!("(to in empty) if any(any(shift(run(to, d, {through}), d) & {end}) for d in {dirs})"),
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
            3 => format!("for d in {dirs} {{ let line = run(to, d, {through}); if any(shift(line, d) & {end}) {{ {turn} }} }}"),
            1 => format!("put(man, union(if any(shift(run(to, d, {through}), d) & {end}) then run(to, d, {through}) else [] for d in {dirs}))"),
            1 => format!("put(man, union(run(to, d, {through}) & run({end}, -d, {through}) for d in {dirs}))"),
        );
        self.rule(name, &head, &self.shuffled(vec![&flips, "put(man, to)"]))
    }

    fn captures(&mut self, name: &str) -> String {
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
            1 => "union(if none(around(flood(c, theirs)) & empty) then flood(c, theirs) else [] for c in around(to) & theirs)".into(),
        );
        let take = format!("{}{dead})", self.word(&["remove(", "remove(", "remove(", "put(man, "]));
        let suicide = one_of!(self,
            4 if self.allowed.rejects => format!("if to not in {} {{ illegal }}", breathing("mine")),
            2 if self.allowed.rejects => "if none(around(flood(to, mine)) & empty) { illegal }".into(),
            1 => format!("remove(mine - {})", breathing("mine")),
            1 => String::new(),
        );
        self.bind("to", Type::Cell, 0);
        self.repeats(self.size());
        self.rule(name, "(to in empty)", &["put(man, to)", &take, &suicide])
    }

    fn sowing(&mut self, name: &str) -> String {
        let (seeds, pit) = (self.fresh("seeds"), self.fresh("pit"));
        let pits: Vec<_> = (0..self.between(2, 14)).map(|_| self.fixed_cell()).collect();
        let (count, width) = (pits.len(), self.board().width);
        let formula = one_of!(self,
            1 => pits.iter().enumerate().rev().fold(pits[0].clone(), |rest, (at, cell)| format!("if n == {} then {cell} else {rest}", at + 1)),
            2 if !self.board().has_holes() => format!("home(cell((n - 1) % {width} + 1, (n - 1) / {width} % {} + 1))", self.board().height),
        );
        self.declare(format!(
            "var {seeds} per cell = {}\ndef {pit}(n: int) = {formula}",
            self.between(1, 5)
        ));
        let score = self.variable(Type::Int, true);
        self.scope.locals.push(Name { text: "n".into(), ty: Type::Int, bound: 14, changes: false });
        let sow = format!(
            "var hand = {seeds}[{pit}(n)] % 20\nvar at = n\n{seeds}[{pit}(n)] = 0\nwhile hand > 0 {{ at = at % {count} + 1; {seeds}[{pit}(at)] += 1; hand -= 1 }}\n\
             if at == {count} {{ again }} else if {seeds}[{pit}(at)] == {} {{ {score} = ({score} + {seeds}[{pit}({count} + 1 - at)]) % 999 }}",
            self.between(1, 3),
        );
        let total =
            format!("{score} = ({score} + sum(m * {seeds}[{pit}(m)] for m in 1..{count})) % 999");
        self.rule(name, &format!("(n in 1..{count}) if {seeds}[{pit}(n)] > 0"), &[&sow, &total])
    }

    fn king_safety(&mut self) {
        let (king, start) = (self.kinds[self.owned - 1], self.fixed_cell());
        let guarded = one_of!(self,
            4 if self.owned > 1 => {
                self.declare(format!("setup {{ remove(pieces({king})); put({king}, {start}); put({king}, {}, Blue) }}", self.fixed_cell()));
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

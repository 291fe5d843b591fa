//! Games made of the ways in which people write real rules, with near misses.

use super::{Def, Rights, STORED, Size, Type, Writer, block, line};
use crate::shrink::mark;

impl Writer {
    pub(super) fn idiom_game(&mut self) {
        self.declare_board(self.one_in(7), Size::Any);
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
        let near = self.one_in(3).then(|| self.neighbours()).flatten();
        if self.allowed.rejects && self.one_in(2) {
            self.king_safety();
        }
        for _ in 0..self.pick(&[1, 1, 1, 2, 2, 3]) {
            let name = self.fresh("move");
            let text = self.at(self.choosing(), |this| {
                one_of!(this,
                    9 => this.travel(&name),
                    20 if near.is_some() => this.walk(&name, near.as_deref().unwrap_or_default()),
                    3 => this.heading(&name),
                    3 => this.chosen_cell(&name),
                    2 => this.jump(&name),
                    2 => this.flips(&name),
                    2 => this.captures(&name),
                    3 => this.sowing(&name),
                    2 => this.mills(&name),
                )
            });
            self.askable.push(name);
            self.add_move(text, 3);
        }
        one_of!(self,
            2 => (),
            1 => self.fallback(),
            1 if self.looks_ahead => self.add_move(
                format!("move pass if opponent(can({})) {{}}", self.pick(&self.askable)),
                1,
            ),
        );
        self.common_endings(true);
    }

    /// Defines a function of a cell that needs a loop, but no state. Gives its name if it gives cells.
    fn neighbours(&mut self) -> Option<String> {
        let name = self.fresh("near");
        let among = one_of!(self,
            2 => format!("shift(at, {})", self.fixed_dirs()),
            1 => "rank(2) | column(column_of(at))".into(),
        );
        let (result, value) = self.at(Rights::default(), |this| {
            this.bind("at", Type::Cell, 0);
            this.bind("n", Type::Int, STORED);
            this.bind("c", Type::Cell, 0);
            this.repeats(this.size());
            let test = one_of!(this,
                1 => "none(between(at, c) & dark)".into(),
                1 => "(row_of(at) * column_of(c) + n) % 3 > 0".into(),
                1 => this.condition(2),
            );
            one_of!(this,
                3 => (Type::Cells, format!("[c in {among} if {test}]")),
                1 => (
                    Type::Int,
                    format!("sum(row_of(c) * column_of(c) for c in [c in {among} if {test}])"),
                ),
            )
        });
        self.declare(format!("def {name}_by(at: cell, n: int) = {value}"));
        self.declare(format!("def {name}(at: cell) = {name}_by(at, 1)"));
        let def = Def {
            name: name.clone(),
            parameters: vec![Type::Cell],
            result: Some(result),
            needs: Rights::default(),
            turns: 1,
        };
        self.defs.push(def);
        (result == Type::Cells).then_some(name)
    }

    /// A move to one of the cells that a function gives.
    fn walk(&mut self, name: &str, near: &str) -> String {
        let head = format!("(from in {}, to in {near}(from) & {})", self.movers(), self.mask());
        self.bind("from", Type::Cell, 0);
        self.bind("to", Type::Cell, 0);
        self.repeats(self.size());
        self.rule(name, &head, &["carry(from, to)"])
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

    pub(super) fn fixed_steps(&self) -> String {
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
                2 => format!(
                    "run({start}, {}, {})",
                    self.fixed_steps(),
                    self.word(&["empty", "empty", "all - mine", "all"])
                ),
                2 => format!("around({start})"),
                5 => format!("slide({start}, {})", self.fixed_steps()),
                3 => format!("run({start}, {}, {})", self.fixed_steps(), self.mask()),
                1 => format!("shift({start}, {})", self.steps(1)),
                1 => format!("flood(around({start}), {})", self.mask()),
                2 => self.cells(2),
                5 if self.can_call(Some(Type::Cells)) => self.call(Some(Type::Cells), 0),
                2 => format!(
                    "union(shift(shift({start}, d) & {}, d) for d in {})",
                    self.mask(),
                    self.fixed_dirs()
                ),
                1 => format!(
                    "union(shift(run({start}, d, {}), d) for d in {})",
                    self.mask(),
                    self.fixed_dirs()
                ),
                8 if depth > 0 => format!(
                    "({} {} {})",
                    self.reach(from, inner),
                    self.word(&["&", "&", "-"]),
                    self.mask()
                ),
                6 if depth > 0 => format!(
                    "({} {} {})",
                    self.reach(from, inner),
                    self.word(&["|", "|", "|", "&", "-"]),
                    self.reach(from, inner)
                ),
                2 if depth > 0 => format!(
                    "shift({} & {}, {})",
                    self.reach(from, inner),
                    self.mask(),
                    self.fixed_steps()
                ),
                3 if depth > 0 => format!(
                    "(if {} then {} else {})",
                    self.about(from),
                    self.reach(from, inner),
                    self.reach(from, inner)
                ),
                1 if depth > 0 => format!("({} | {})", self.reach(from, inner), self.fixed_cell()),
                1 if depth > 0 && self.size() <= 81 => {
                    format!("[near in {} if {}]", self.reach(from, inner), self.about("near"))
                },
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
                4 => format!(
                    "{}({} & {})",
                    self.word(&["any", "none"]),
                    self.reach(cell, 0),
                    self.mask()
                ),
                2 => format!(
                    "(count({} & {}) {} {})",
                    self.reach(cell, 0),
                    self.mask(),
                    self.word(&["<", ">=", "==", "!="]),
                    self.between(0, 3)
                ),
                2 => format!(
                    "({}({cell}) {} {})",
                    self.word(&["row_of", "column_of"]),
                    self.word(&["<", ">=", "!="]),
                    self.number_from(0, 1, side)
                ),
                1 => format!(
                    "({cell} in occupied and kind_at({cell}) {} {})",
                    self.word(&["==", "!="]),
                    self.pick(&self.kinds)
                ),
                1 => format!("({cell} != {})", self.cell(0)),
                3 => self.condition(1),
                3 if self.can_call(Some(Type::Int)) => {
                    format!("({} % 3 > 0)", self.call(Some(Type::Int), 0))
                },
                3 if self.can_call(Some(Type::Bool)) => self.call(Some(Type::Bool), 0),
                2 => format!(
                    "({} {} {})",
                    self.about(cell),
                    self.word(&["and", "or", "or not"]),
                    self.about(cell)
                ),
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
                2 => (
                    Type::Int,
                    format!("sum(count({}) for c in {set}) % {STORED}", this.reach("c", 1)),
                ),
                1 => (
                    Type::Int,
                    format!(
                        "sum(if {} then {} else {} for c in {set})",
                        this.about("c"),
                        this.between(-3, 9),
                        this.between(0, 1)
                    ),
                ),
                1 => (
                    Type::Int,
                    format!("sum({} for c in {set}) % {STORED}", this.number_within(2, STORED)),
                ),
                2 => (
                    Type::Bool,
                    format!("{}({} for c in {set})", this.word(&["any", "every"]), this.about("c")),
                ),
            )
        });
        format!("{} = {value}", self.variable(ty, false))
    }

    /// The rest of a rule whose parameters are in scope. At times its effect does something more.
    pub(super) fn rule(&mut self, name: &str, head: &str, effect: &[&str]) -> String {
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
                self.declare(format!(
                    "step {step}(at: cell, site in {sites} & empty) written \"/{{site}}\" {{ \
                     put({kind}, site) }}"
                ));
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
            self.reach("from", self.pick(&[0, 1, 1, 2, 2])),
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
}

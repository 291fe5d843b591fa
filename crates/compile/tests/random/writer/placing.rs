//! Games of placing stones for a line or a connection, and games that only look like them.

use super::{Size, Type, Writer, block, line};
use crate::shrink::mark;

impl Writer {
    pub(super) fn placing_game(&mut self) {
        let connects = self.one_in(2);
        self.declare_board(self.one_in(if connects { 2 } else { 6 }), Size::Large);
        self.declare_pieces(self.pick(&[1, 1, 1, 2]), self.pick(&[0, 0, 0, 0, 1]));
        if self.one_in(4) {
            self.scatter(self.pick(&[5, 15, 50]));
        }
        // Most files differ from the plain game in one way or none.
        let twist = self.below(26);
        let stones = one_of!(self,
            12 => "mine".to_owned(),
            2 => "my.man".into(),
            1 => self.word(&[
                "occupied",
                "theirs",
                "pieces(man)",
                "(mine | empty)",
                "(all - theirs)",
            ]),
            1 => format!("(mine {} {})", self.word(&["&", "|", "-"]), self.fixed_cells()),
        );
        let goal = if connects { self.connection(&stones) } else { self.line_goal(&stones) };
        let choices = one_of!(self,
            12 => "empty".to_owned(),
            3 => "empty & (row(1) | shift(occupied, north))".into(),
            1 => format!("empty - {}", self.fixed_cells()),
            1 => "empty & (around(occupied) | row(1))".into(),
            1 => self.word(&["all - mine", "all", "empty - around(theirs)"]),
        );
        let place = self.at(self.allowed, |this| {
            this.bind("to", Type::Cell, 0);
            let (before, after) = this.twist(twist, &goal);
            let put = match twist {
                0 => "put(man, to, opponent(me))".into(),
                1 => format!("put(man, to, if {} then me else Red)", this.condition(1)),
                2 | 21 => format!("put({}, to)", this.value(Type::Piece, 1)),
                _ => "put(man, to)".into(),
            };
            let ending = one_of!(this,
                6 => "win".to_owned(),
                4 => this.word(&["finish(checksum())", "finish(count(empty) + 1)", "lose", "draw"]),
            );
            let test = match twist {
                3 => format!("if {goal} and {} {{ {ending} }}", this.condition(1)),
                4 => format!("if {goal} {{ if to in dark {{ {ending} }} }}"),
                5 => {
                    format!("if {goal} {{ {0} = ({0} + 1) % 99 }}", this.variable(Type::Int, true))
                }
                6 => format!(
                    "if {goal} {{ {} }}",
                    if this.allowed.rejects { "illegal" } else { "again" }
                ),
                7 => {
                    let whole = goal
                        .replace("(to,", "(row(1),")
                        .replace("to in", "any")
                        .replace("any lines", "[] != lines");
                    this.endings.push(line(format!("when opponent({whole}) {{ {ending} }}")));
                    String::new()
                }
                8 => format!("if me == Red and {goal} {{ {ending} }}"),
                _ => format!("if {goal} {{ {ending} }}"),
            };
            let guard = match twist {
                9 => format!(
                    " if {}",
                    this.at(this.choosing(), |this| {
                        this.bind("to", Type::Cell, 0);
                        this.repeats(this.size());
                        format!("to in dark or {}", this.condition(1))
                    })
                ),
                _ => String::new(),
            };
            let body =
                [before, put, after, test].into_iter().filter(|text| !text.is_empty()).map(line);
            format!(
                "move place(to in {}){guard} {}",
                mark('s', choices),
                block(body.collect::<String>())
            )
        });
        self.add_move(place, 1);
        if self.one_in(3) {
            let other = self.other_move();
            self.add_move(other, 4);
        }
        if self.one_in(6) {
            self.common_endings(self.one_in(2));
        } else {
            if self.looks_ahead && self.one_in(2) {
                self.endings.push(line("when stuck { finish(checksum()) }"));
            }
            self.declare_checksum();
        }
    }

    /// What else the move does, before and after it places its stone.
    fn twist(&mut self, twist: usize, goal: &str) -> (String, String) {
        let near = format!("shift(to, {})", self.fixed_dir());
        let after = match twist {
            10 | 18 | 19 => format!("remove({near} & {})", self.word(&["mine", "theirs", "all"])),
            11 | 20 => {
                let kind = self.pick(&self.kinds);
                format!("put({kind}, {near} & {})", self.word(&["empty", "theirs", "all"]))
            }
            12 => format!("put(man, {near} & {}, opponent(me))", self.word(&["empty", "mine"])),
            13 => format!("if any({near} & empty) {{ carry(to, first({near})) }}"),
            14 => self.statement(1),
            15 => "if to in light { return }".into(),
            16 => "if to in column(2) { again }".into(),
            17 => return (format!("if {goal} {{ lose }}"), String::new()),
            _ => String::new(),
        };
        (String::new(), after)
    }

    fn other_move(&self) -> String {
        self.word(&[
            "move pass {}",
            "move swap if count(occupied) == 1 and any(theirs) { put(man, theirs) }",
            "move swap if me == Blue and count(theirs) == 1 { let c = first(theirs); remove(c); \
             put(man, shift(c, east)) }",
            "move quiet(to in empty & dark) written \"q{to}\" { put(man, to) }",
            "move gift(to in empty & light) written \"g{to}\" { put(man, to, opponent(me)) }",
            "move lift(c in occupied & row(2)) written \"x{c}\" { remove(c) }",
            "move turn(c in theirs & column(2)) written \"t{c}\" { put(man, c) }",
            "move walk(from in mine & row(1), to in around(from) & empty) { carry(from, to) }",
        ])
    }

    fn line_goal(&self, stones: &str) -> String {
        let side = self.board().width.max(self.board().height);
        let length = one_of!(self,
            12 => self.between(3, 5).min(side).to_string(),
            2 => self.between(1, 9).to_string(),
            1 => "(if me == Red then 3 else 4)".into(),
            1 => "(5 - count(theirs) % 3)".into(),
        );
        let along = if self.one_in(4) { format!(", {}", self.fixed_dirs()) } else { String::new() };
        let (has, lines) = (
            format!("has_line({stones}, {length}{along})"),
            format!("lines({stones}, {length}{along})"),
        );
        one_of!(self,
            10 => has,
            2 => format!("any({lines})"),
            2 => format!("(to in {lines})"),
            1 => format!("({has} and not has_line({stones}, {length} + 1{along}))"),
            1 => format!("({has} or has_line(theirs, 3, orthogonal))"),
            1 => format!("(count({lines}) > {length})"),
        )
    }

    /// Questions about one group: which edges it touches, and what it cuts off from them.
    fn group_goal(&mut self, group: &str, edges: &[String], along: &str) -> String {
        let sides = format!("[{}, {}]", edges.join(", "), self.fixed_cells());
        let (touches, from) = (format!("any({group} & side)"), self.pick(edges));
        let cut_off = format!("count(all - {group} - flood({from}, all - {group}{along}))");
        one_of!(self,
            2 => format!("every({touches} for side in {sides})"),
            1 => format!("({cut_off} % 23 == 2)"),
            1 => format!("(count(flood({from}, empty{along})) % 29 == 2)"),
            2 => format!(
                "(sum(if {touches} then 1 else 0 for side in {sides}) + {cut_off} % 2 > {})",
                edges.len()
            ),
        )
    }

    fn connection(&mut self, stones: &str) -> String {
        let (width, height) = (self.board().width, self.board().height);
        let mut edges = one_of!(self,
            5 => vec![
                "(if me == Red then row(1) else column(1))".to_owned(),
                format!("(if me == Red then row({height}) else column({width}))"),
            ],
            2 => vec!["rank(1)".into(), format!("rank({height})")],
            2 => vec![
                "row(1)".into(),
                "column(1)".into(),
                format!("(row({height}) | column({width}))"),
            ],
            2 => vec![self.fixed_cells(), self.fixed_cells()],
            1 => vec!["column(1)".into(), format!("(column({width}) & around(theirs))")],
        );
        if self.one_in(8) {
            edges.push(self.fixed_cells());
        }
        let along = one_of!(self,
            6 => String::new(),
            1 => format!(", {}", self.fixed_dirs()),
            1 => self.word(&[
                ", [north, east, south]",
                ", [east, west, forward]",
                ", orthogonal + [dir(1, 1)]",
            ]),
        );
        if self.one_in(6) {
            return format!("any(flood({}, {stones}{along}) & {})", edges[0], edges[1]);
        }
        if self.one_in(4) {
            return self.group_goal(&format!("flood(to, {stones}{along})"), &edges, &along);
        }
        let touches =
            |edge: &String| mark('b', format!("any(flood(to, {stones}{along}) & {edge})"));
        let mut touches: Vec<_> = edges.iter().map(touches).collect();
        if self.one_in(12) {
            touches[1] = format!("not {}", touches[1]);
        }
        if self.one_in(12) {
            touches.push(format!("count(flood(to, {stones}{along})) % 2 == 0"));
        }
        format!("({})", touches.join(if self.one_in(15) { " or " } else { " and " }))
    }
}

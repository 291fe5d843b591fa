//! Moves, steps and endings of no particular kind.

use super::{Name, Rights, STORED, Size, Type, Writer, block, line};
use crate::shrink::mark;

/// A rule that an effect can continue with.
#[derive(Clone)]
struct Sequel {
    name: String,
    parameters: Vec<Type>,
    /// How many of them have no choices.
    fixed: usize,
}

impl Writer {
    pub(super) fn free_game(&mut self) {
        if !self.one_in(8) {
            self.declare_board(self.one_in(5), Size::Any);
            self.declare_pieces(self.pick(&[1, 1, 2, 2, 3, 6]), self.pick(&[0, 0, 1, 2]));
        }
        self.variable(Type::Int, false);
        self.declare_variables(self.below(5));
        if self.size() > 0 {
            self.scatter(self.between(25, 70));
        }
        if self.one_in(3) {
            self.random_setup();
        }
        (0..self.below(4)).for_each(|_| self.random_def());
        if self.one_in(3) {
            let body = self.at(self.allowed, |this| this.statements(2, 1));
            self.declare(format!("after move {}", block(body)));
        }
        let mut sequels = Vec::new();
        for _ in 0..if self.looks_ahead { self.pick(&[0, 0, 1, 1, 2]) } else { 0 } {
            let step = self.random_rule(true, &mut sequels);
            self.declare(step);
        }
        let mut moves = Vec::new();
        for _ in 0..=self.below(3) {
            moves.push(self.random_rule(false, &mut sequels));
            if self.one_in(5) {
                self.random_def();
            }
        }
        self.shuffled(moves).into_iter().for_each(|text| self.add_move(text, 4));
        if self.one_in(2) {
            self.fallback();
        }
        self.common_endings(true);
    }

    /// Adds a move, once in `odds` as the first of a tier.
    pub(super) fn add_move(&mut self, text: String, odds: usize) {
        let divides = !self.moves.is_empty() && self.looks_ahead && self.one_in(odds);
        self.moves.push(line(if divides { line("otherwise") } else { String::new() } + &text));
    }

    /// A move that keeps a game from getting stuck.
    pub(super) fn fallback(&mut self) {
        let text = match self.size() {
            0 => format!(
                "move nudge(n in 1..3) written \"+{{n}}\" {{ {0} = ({0} + n) % 50 }}",
                self.variables[0].text
            ),
            _ => "move stir(c in all) written \"@{c}\" { if c in empty { put(man, c) } else { \
                  remove(c) } }"
                .into(),
        };
        self.add_move(text, 1);
    }

    fn random_rule(&mut self, is_step: bool, sequels: &mut Vec<Sequel>) -> String {
        let name = self.fresh(if is_step { "step" } else { "move" });
        let fixed = if is_step { self.below(4) } else { 0 };
        let (text, parameters) = self.at(self.choosing(), |this| {
            let mut head = Vec::new();
            for _ in 0..fixed {
                let (name, ty) = (this.fresh("p"), this.any_type());
                this.bind(&name, ty, STORED);
                head.push(format!("{name}: {}", ty.name()));
            }
            // Every choice of a step multiplies those of the move before it.
            this.scope.turns = if is_step { 20 } else { 1 };
            if this.size() > 0 && !is_step && this.one_in(30) {
                head.extend(this.wide_parameters());
            }
            for _ in 0..this.pick(&[0, 1, 1, 1, 1, 2, 2, 2, 3, 5]) {
                if this.affords(3) {
                    head.push(this.loop_head(2).0);
                }
            }
            let parameters: Vec<Type> = this.scope.locals.iter().map(|local| local.ty).collect();
            let guard = one_of!(this,
                6 => String::new(),
                3 => format!(" if {}", this.condition(2)),
                3 => format!(" if {} or {}", this.condition(2), this.condition(1)),
                1 => format!(" if {} == 0 and {}", this.ballast(), this.condition(1)),
            );
            let clauses = this.clauses(&name);
            (this.scope.rights, this.scope.turns) =
                (this.allowed, if this.allowed.rejects { 8 } else { 1 });
            let mut body = this.statements(4, 2);
            if this.variables.len() < 12 {
                body += &line(this.observation());
            }
            let itself = Sequel { name: name.clone(), parameters: parameters.clone(), fixed };
            body += &this.continuations(itself, sequels);
            let head =
                if head.is_empty() { String::new() } else { format!("({})", head.join(", ")) };
            let word = if is_step { "step" } else { "move" };
            (format!("{word} {name}{head}{guard}{clauses} {}", block(body)), parameters)
        });
        if fixed == 0 {
            self.askable.push(name.clone());
        }
        sequels.push(Sequel { name, parameters, fixed });
        text
    }

    /// Few choices, whose numbers are too wide for one action.
    fn wide_parameters(&mut self) -> Vec<String> {
        self.repeats(16);
        let write = |at| {
            let name = self.fresh("x");
            let choices = if at < 4 {
                format!("[{}, {}]", self.cell(0), self.cell(1))
            } else {
                format!("[{}]", self.cell(1))
            };
            self.bind(&name, Type::Cell, 0);
            format!("{name} in {choices}")
        };
        (0..9).map(write).collect()
    }

    /// The text and the hints of the rule whose parameters are in scope.
    pub(super) fn clauses(&mut self, name: &str) -> String {
        self.nested(|this| {
            (this.scope.rights, this.scope.turns) = (this.allowed.pure(), 8);
            let mut text = String::new();
            if !this.one_in(3) {
                let shown = |local: &Name| match local.ty {
                    Type::Int | Type::Cell | Type::Piece => format!(":{{{}}}", local.text),
                    _ => String::new(),
                };
                let parameters: String = this.scope.locals.iter().map(shown).collect();
                let more = one_of!(this,
                    4 => String::new(),
                    1 => format!("={{{}}}", this.number(1).0),
                    1 if this.size() > 0 => {
                        format!("={{letter({})}}{{{}}}", this.cell(1), this.value(Type::Piece, 1))
                    },
                );
                text += &mark('l', format!(" written \"/{name}{parameters}{more}\""));
            }
            if this.one_in(4) {
                text += &mark('l', format!(" priority {}", this.number(2).0));
            }
            if this.one_in(4) {
                text += &mark('l', format!(" noisy {}", this.condition(2)));
            }
            text
        })
    }

    fn continuations(&mut self, itself: Sequel, sequels: &[Sequel]) -> String {
        let mut text = String::new();
        if !self.looks_ahead {
            return text;
        }
        if self.one_in(6) {
            let hops = self.fresh("hops");
            self.declare(format!("var {hops} = 0"));
            let next = self.continuation(&itself);
            text += &line(format!("{hops} = ({hops} + 1) % 3\nif {hops} != 0 {{ {next} }}"));
        }
        for sequel in sequels {
            if self.one_in(if sequel.name.starts_with("step") { 2 } else { 8 }) {
                let test = if self.one_in(3) { "true".into() } else { self.condition(1) };
                text += &line(format!("if {test} {{ {} }}", self.continuation(sequel)));
            }
        }
        text
    }

    fn continuation(&mut self, Sequel { name, parameters, fixed }: &Sequel) -> String {
        let given = parameters.len().saturating_sub(self.pick(&[0, 1, 1, 1, 2])).max(*fixed);
        let values: Vec<_> = parameters[..given].iter().map(|&ty| self.value(ty, 1)).collect();
        format!("continue with {name}({})", values.join(", "))
    }

    /// Random endings and `evaluate`. With `timed`, the game ends after so many moves.
    pub(super) fn common_endings(&mut self, timed: bool) {
        if timed {
            self.declare("clock ply = 0\nafter move { ply += 1 }");
            self.endings.push(line(format!(
                "when ply >= {} {{ finish(checksum()) }}",
                self.between(12, 60)
            )));
        }
        let rights = Rights { ends: true, ..self.allowed.pure() };
        for _ in 0..self.pick(&[0, 1, 1, 2, 3]) {
            let text = self.at(rights, |this| {
                let trigger = one_of!(this,
                    3 => "stuck".into(),
                    2 => format!("repeated {}", this.between(2, 4)),
                    3 => this.seldom(29),
                );
                let mut body = if this.one_in(3) { this.statements(2, 1) } else { String::new() };
                body += &line(match this.one_in(3) {
                    true => format!("if {} {{ {} }}", this.condition(2), this.ending()),
                    false => this.ending(),
                });
                (trigger != "stuck" || this.looks_ahead)
                    .then(|| format!("when {trigger} {}", block(body)))
            });
            self.endings.extend(text.map(line));
        }
        if self.allowed.rejects && self.size() > 0 && self.one_in(5) {
            self.declare("forbid repeated board");
        }
        if self.one_in(10) {
            self.declare("payoff scale 2");
        }
        if self.one_in(2) {
            let body = self.at(self.allowed.pure(), |this| {
                this.scope.result = Some(Type::Int);
                format!("{}return {}\n", this.statements(2, 2), this.number(3).0)
            });
            self.declare(format!("evaluate {}", block(body)));
        }
        self.declare_checksum();
    }
}

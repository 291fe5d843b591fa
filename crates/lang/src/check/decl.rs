//! The file as a whole, in the order that its declarations depend on one another.

use std::collections::HashMap;

use plyground_core::{PieceKind, Player, RuleInfo, Value};

use super::frame::{Act, Frame, Site};
use super::recursion::Node;
use super::types::describe;
use super::{Checker, GameOption, Global, all, def};
use crate::Span;
use crate::suggest::did_you_mean;
use crate::syntax::{self, Block, DeclKind, ExprKind, Word};
use crate::tree::{Body, Per, Rule, Rules, Setup, Trigger, Type, Var, When};

impl<'a> Checker<'a> {
    pub(super) fn file(&mut self, given: &[(String, String)]) -> Option<(Rules, Vec<GameOption>)> {
        self.declare_names();
        self.titles();
        let payoff_scale = self.payoff_scale();
        let options = self.options(payoff_scale, given);
        self.build_board();
        let vars = self.each(|kind| if let DeclKind::Var(var) = kind { Some(var) } else { None });
        for (id, (var, _)) in vars.enumerate() {
            let checked = self.var(var);
            self.survey_type(var.name.span, checked.as_ref().map(|checked| &checked.ty));
            self.vars[id] = checked;
        }
        self.notation();
        self.looks();
        self.info.depth = self.depth();

        let (after_move, illegal_after) = self.after_move();
        let rules = self.rules(illegal_after);
        let (mut setup, mut whens) = (Vec::new(), Vec::new());
        for decl in &self.file.decls {
            match &decl.kind {
                &DeclKind::Setup { each_player, ref body } => {
                    let (stmts, frame) =
                        self.in_frame(Frame::new(Site::Setup, None), |c| c.block(body).stmts);
                    setup.push(Setup { each_player, body: frame.into_body(stmts, decl.head) });
                }
                DeclKind::When(condition, body) => {
                    whens.push(self.when(body, decl.head, |c| c.condition_of_when(condition)))
                }
                DeclKind::WhenRepeated(times, body) => {
                    whens.push(self.when(body, decl.head, |c| c.repeated(times)))
                }
                _ => {}
            }
        }
        let forbid = self.only_one("forbid", |kind| matches!(kind, DeclKind::Forbid).then_some(()));
        let evaluate = self.only_one("evaluate", |kind| {
            if let DeclKind::Evaluate(body) = kind { Some(body) } else { None }
        });
        let evaluate = evaluate.map(|(body, head)| self.evaluate(body, head));
        self.remaining_defs();
        self.find_recursion();
        self.warn_of_bare_board();

        let listed =
            |rule: &Rule| RuleInfo::new(&rule.name, Some(self.source.place(rule.body.span)));
        self.info.rules = rules.iter().flatten().map(listed).collect();
        let rules = Rules {
            source: self.source.clone(),
            info: self.info.clone(),
            payoff_scale: payoff_scale?,
            vars: all(std::mem::take(&mut self.vars))?,
            defs: std::mem::take(&mut self.defs),
            setup,
            rules: rules?,
            after_move,
            whens: all(whens)?,
            forbid_repeated_board: forbid.is_some(),
            evaluate,
        };
        Some((rules, options))
    }

    /// The declarations that `pick` accepts, each with its head.
    fn each<T, F: Fn(&'a DeclKind) -> Option<T>>(
        &self,
        pick: F,
    ) -> impl Iterator<Item = (T, Span)> + use<'a, T, F> {
        self.file.decls.iter().filter_map(move |decl| Some((pick(&decl.kind)?, decl.head)))
    }

    /// The first declaration that `pick` accepts. Any more are mistakes.
    pub(super) fn only_one<T>(
        &mut self,
        keyword: &str,
        pick: impl Fn(&'a DeclKind) -> Option<T>,
    ) -> Option<(T, Span)> {
        let mut found = self.each(pick);
        let first = found.next()?;
        for (_, head) in found {
            let help = format!("keep either this one or the one on line {}", self.line(first.1));
            self.complain(head, format!("a game has only one `{keyword}`"), help);
        }
        Some(first)
    }

    /// Whether a declaration of this kind failed to parse, so that its absence is no news.
    pub(super) fn has_broken(&self, keyword: &str) -> bool {
        self.file.doubtful.contains(keyword)
            || self
                .file
                .decls
                .iter()
                .any(|decl| matches!(decl.kind, DeclKind::Broken(Some(word)) if word == keyword))
    }

    fn declare(&mut self, name: &'a Word, meaning: Global) {
        if let Some(&(_, first)) = self.globals.get(name.text.as_str()) {
            let help = format!(
                "it is first declared on line {}; give one of them another name",
                self.line(first)
            );
            return self.complain(name.span, format!("`{}` is declared twice", name.text), help);
        }
        self.globals.insert(&name.text, (meaning, name.span));
        self.global_names.push(&name.text);
    }

    fn declare_names(&mut self) {
        let players = self.only_one("players", |kind| {
            if let DeclKind::Players(names) = kind { Some(names) } else { None }
        });
        let mut letters = HashMap::new();
        for decl in &self.file.decls {
            match &decl.kind {
                DeclKind::Option { name, .. } => self.declare(name, Global::Option(None)),
                DeclKind::Players(names) if players.is_some_and(|(_, head)| head == decl.head) => {
                    for (name, player) in names.iter().zip(Player::BOTH.into_iter().cycle()) {
                        self.declare(name, Global::Player(player));
                    }
                }
                DeclKind::Pieces { neutral, kinds } => {
                    for (name, letter) in kinds {
                        self.declare(name, Global::Piece(self.info.kinds.len()));
                        let letter = letter
                            .as_ref()
                            .and_then(|letter| self.piece_letter(name, letter, &mut letters));
                        self.info.kinds.push(PieceKind::new(&name.text, letter, *neutral));
                    }
                }
                DeclKind::Var(var) => {
                    self.declare(&var.name, Global::Var(self.vars.len()));
                    self.vars.push(None);
                }
                DeclKind::Def(def) => {
                    self.declare(&def.name, Global::Def(self.declared_defs.len()));
                    self.declared_defs.push((def, decl.head));
                    self.def_states.push(def::State::Unchecked);
                }
                _ => {}
            }
        }
        self.declare_rules();
        let help = "name both, the first to move first: `players Black, White`";
        match players.map(|(names, head)| (names.as_slice(), head)) {
            Some(([first, second], _)) => {
                self.info.players = [first.text.clone(), second.text.clone()]
            }
            Some((names, head)) => {
                self.complain(head, format!("a game has two players, not {}", names.len()), help)
            }
            None if self.has_broken("players") && self.report.has_errors() => {}
            None => {
                let top = self.file.decls.first().map_or(Span::default(), |decl| decl.head);
                self.complain(top, "the game has no `players` line", help);
            }
        }
    }

    /// `taken` has the piece of each letter so far.
    fn piece_letter(
        &mut self,
        piece: &'a Word,
        letter: &Word,
        taken: &mut HashMap<String, &'a str>,
    ) -> Option<char> {
        let mut chars = letter.text.chars();
        let (Some(only), None) = (chars.next().filter(|c| c.is_alphabetic()), chars.next()) else {
            let message = format!("the letter of `{}` must be one letter", piece.text);
            return self.error(
                letter.span,
                message,
                "write `piece pawn \"p\"`, or leave the letter out",
            );
        };
        let Some(other) = taken.insert(letter.text.to_lowercase(), &piece.text) else {
            return Some(only);
        };
        let message = format!("`{other}` and `{}` have the same letter", piece.text);
        self.error(
            letter.span,
            message,
            "give each kind its own; capitals don't count as different, as they show the owner",
        )
    }

    fn titles(&mut self) {
        let title = self.only_one("game", |kind| {
            if let DeclKind::Game(title) = kind { Some(title) } else { None }
        });
        if let Some((title, _)) = title {
            self.info.title = title.text.clone();
        }
        let about =
            self.each(
                |kind| if let DeclKind::About(text) = kind { Some(text.text.trim()) } else { None },
            );
        self.info.about = about.map(|(text, _)| text).collect::<Vec<_>>().join(" ");
    }

    fn warn_of_bare_board(&mut self) {
        let owned = self.info.kinds.iter().find(|kind| !kind.neutral);
        if let (false, Some(span), Some(kind)) = (self.puts, self.looks_for_pieces, owned) {
            let name = self.quote(span, "this");
            let message = format!("no piece is ever put on the board, so `{name}` has no cells");
            let help = format!(
                "write `put({0}, to)` in a move, or start with pieces: `setup each player {{ put({0}, rank(1)) }}`",
                kind.name
            );
            self.report.warning(span, message, help);
        }
    }

    fn depth(&mut self) -> Option<u32> {
        let (depth, _) = self.only_one("depth", |kind| match kind {
            DeclKind::Depth(depth) => Some(depth),
            _ => None,
        })?;
        match self.constant(depth, &Type::Int, "the depth")?.int() {
            moves @ 1.. => Some(moves as u32),
            _ => self.error(
                depth.span,
                "the depth must be at least 1",
                "write `depth 4` to look four moves ahead",
            ),
        }
    }

    fn var(&mut self, var: &'a syntax::Var) -> Option<Var> {
        let per = match &var.per {
            None => Some(Per::Game),
            Some(word) if var.clock => {
                self.error(word.span, "a clock is a single number", "use `var`, or leave out `per`")
            }
            Some(word) if word.text == "player" => Some(Per::Player),
            Some(word) if word.text == "cell" => {
                self.needs_board_for(&Type::Cell, word.span).map(|()| Per::Cell)
            }
            Some(word) => {
                let help = did_you_mean(
                    &word.text,
                    ["player", "cell"],
                    "write `per player` or `per cell`",
                );
                self.error(word.span, format!("a variable can't be `per {}`", word.text), help)
            }
        };
        let stated = match &var.ty {
            Some(name) => Some(self.named_type(name)?),
            None => None,
        };
        let what = "a variable's first value";
        let (found, value) = self.typed_constant(&var.initial, stated.as_ref(), what)?;
        let ty = if stated.is_none() && found == Type::Cell { Type::Cells } else { found };
        let per = per?;
        let (allowed, holder, help): (&[Type], _, _) = match var.clock {
            true => (&[Type::Int], "a clock", "a clock is a number; use `var` for anything else"),
            false => (
                &[Type::Int, Type::Bool, Type::Cells],
                "a variable",
                "the state holds `int`, `bool` and `cells`; keep one cell as a set, and name other constants with `def`",
            ),
        };
        if !allowed.contains(&ty) {
            let span = var.ty.as_ref().map_or(var.initial.span, |name| name.span);
            return self.error(span, format!("{holder} can't hold {}", describe(&ty)), help);
        }
        let initial = match value.to_value() {
            Value::Cell(cell) => Value::Cells(vec![cell]),
            other => other,
        };
        Some(Var { name: var.name.text.clone(), ty, per, clock: var.clock, initial })
    }

    /// The `after move` blocks, and the first place in them that may say `illegal`.
    fn after_move(&mut self) -> (Vec<Body>, Option<Span>) {
        let (mut bodies, mut illegal, mut ending) = (Vec::new(), None, None);
        for (block, head) in
            self.each(|kind| if let DeclKind::AfterMove(block) = kind { Some(block) } else { None })
        {
            let mut frame = Frame::new(Site::AfterMove, Some(Node::AfterMove));
            frame.ending_before = ending;
            let (stmts, frame) = self.in_frame(frame, |c| c.block(block).stmts);
            (illegal, ending) =
                (illegal.or(frame.acts[Act::Illegal as usize]), frame.ending_before);
            bodies.push(frame.into_body(stmts, head));
        }
        (bodies, illegal)
    }

    fn when(
        &mut self,
        block: &'a Block,
        head: Span,
        trigger: impl FnOnce(&mut Self) -> Option<Trigger>,
    ) -> Option<When> {
        let ((trigger, stmts), frame) =
            self.in_frame(Frame::new(Site::When, None), |c| (trigger(c), c.block(block).stmts));
        Some(When { trigger: trigger?, body: frame.into_body(stmts, head) })
    }

    fn condition_of_when(&mut self, condition: &'a syntax::Expr) -> Option<Trigger> {
        if let ExprKind::Name(name) = &condition.kind
            && name.text == "stuck"
        {
            if self.global_type("stuck", name.span) != Some(Type::Bool) {
                return Some(Trigger::Stuck);
            }
            let message = "this tests your own `stuck`, which hides the built-in `when stuck`";
            self.report.warning(name.span, message, "give yours another name");
        }
        let what = "the condition of `when`";
        self.at_site(Site::Pure(what), |c| c.typed(condition, &Type::Bool, what))
            .map(Trigger::Holds)
    }

    fn repeated(&mut self, times: &'a syntax::Expr) -> Option<Trigger> {
        match self.constant(times, &Type::Int, "the count of `when repeated`")?.int() {
            count @ 1.. => Some(Trigger::Repeated(count as u32)),
            _ => self.error(
                times.span,
                "the count of `when repeated` must be at least 1",
                "write `when repeated 3` for threefold repetition",
            ),
        }
    }
}

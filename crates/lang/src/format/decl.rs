//! Declarations.

use super::Printer;
use super::layout::{Layout, row, space};
use super::render::one_line;
use super::stmt::annotation;
use crate::Span;
use crate::lex::Kind;
use crate::parse::KEYWORDS;
use crate::syntax::{
    Board, Decl, DeclKind, Def, DefBody, Domain, Draft, Expr, File, LookValue, Parameter, Rule,
    TextPart, Word,
};

/// A part of a declaration that may start a line.
struct Clause<'t> {
    keyword: &'static str,
    /// A place in it, before any comment that it can hold.
    start: u32,
    content: Content<'t>,
}

enum Content<'t> {
    Nothing,
    Value(&'t Expr),
    Text(&'t [TextPart]),
}

impl<'t> Clause<'t> {
    fn of(keyword: &'static str, value: &'t Option<Expr>) -> Option<Self> {
        let value = value.as_ref()?;
        Some(Clause { keyword, start: value.span.start, content: Content::Value(value) })
    }
}

impl Printer<'_> {
    pub(super) fn file(&mut self, file: &File) -> Layout {
        self.lines(&file.decls, self.text.len() as u32, |decl| decl.span, Self::decl)
    }

    fn decl(&mut self, decl: &Decl) -> Layout {
        match &decl.kind {
            DeclKind::Game(title) => row!["game ", quoted(title)],
            DeclKind::About(text) => row!["about ", quoted(text)],
            DeclKind::Option { name, default, range } => {
                let head = row!["option ", name, " = ", self.expr(default)];
                row![head, range.as_ref().map(|range| row![" in ", self.expr(range)])]
            }
            DeclKind::Players(names) => {
                row!["players ", self.names(names.iter().map(|name| (name, None)))]
            }
            DeclKind::Board(board) => self.board(board, decl.span),
            DeclKind::Pieces { neutral, kinds } => row![
                if *neutral { "neutral piece " } else { "piece " },
                self.names(kinds.iter().map(|(name, letter)| (name, letter.as_ref()))),
            ],
            DeclKind::Var(var) => row![
                if var.clock { "clock " } else { "var " },
                row![&var.name, annotation(var.ty.as_ref())],
                var.per.as_ref().map(|per| row![" per ", per]),
                row![" =", self.value(&var.initial)],
            ],
            DeclKind::Def(def) => self.def(def),
            DeclKind::Setup { each_player, body } => {
                let head = if *each_player { "setup each player {" } else { "setup {" };
                row![head, self.block(body)].grouped()
            }
            DeclKind::Rule(rule) => self.rule(rule),
            DeclKind::Otherwise => "otherwise".into(),
            DeclKind::AfterMove(body) => row!["after move {", self.block(body)].grouped(),
            DeclKind::When(condition, body) => {
                self.headed("when ".into(), condition, body).grouped()
            }
            DeclKind::WhenRepeated(times, body) => {
                self.headed("when repeated ".into(), times, body).grouped()
            }
            DeclKind::Forbid => "forbid repeated board".into(),
            DeclKind::PayoffScale(scale) => row!["payoff scale ", self.expr(scale)],
            DeclKind::Evaluate(body) => row!["evaluate {", self.block(body)].grouped(),
            DeclKind::Depth(depth) => row!["depth ", self.expr(depth)],
            DeclKind::Notation(name) => row!["notation ", name],
            DeclKind::Look(hint, values) => {
                let print = |printer: &mut Self, value: &LookValue| match value {
                    LookValue::Value(value) => printer.expr(value),
                    LookValue::Text(text) => quoted(text),
                };
                let start = |value: &LookValue| value.span().start;
                row!["look ", hint, self.bracketed(values, decl.span.end, start, print)]
            }
            DeclKind::Draft(draft) => self.draft(draft),
            DeclKind::Broken(_) => self.text[decl.span.range()].into(),
        }
    }

    /// Players, or pieces with their letters, filling their lines.
    fn names<'t>(&mut self, names: impl Iterator<Item = (&'t Word, Option<&'t Word>)>) -> Layout {
        let mut parts = Vec::new();
        for (name, letter) in names {
            let item = row![name, letter.map(|letter| row![" ", quoted(letter)])];
            parts.push(if parts.is_empty() {
                item
            } else if KEYWORDS.contains(&name.text.as_str()) {
                row![", ", item]
            } else {
                row![",", row![self.gap(name.span.start, space()), item].grouped()]
            });
        }
        Layout::from(parts).indented()
    }

    fn board(&mut self, board: &Board, span: Span) -> Layout {
        let size = row!["(", self.expr(&board.width), ", ", self.expr(&board.height), ")"];
        let only = board.only.as_ref().map(|only| only.span);
        let switch = |keyword, set: bool| {
            let find = |from| self.find(from, |_, word| word == keyword);
            let start = set.then(|| find(board.height.span.end))?;
            // The cells after `only` may use the same word as a name.
            let start = only
                .filter(|only| only.range().contains(&(start as usize)))
                .map_or(start, |only| find(only.end));
            Some(Clause { keyword, start, content: Content::Nothing })
        };
        let clauses = [
            Clause::of("only", &board.only),
            switch("flipped", board.flipped),
            switch("without_i", board.without_i),
        ];
        let (clauses, comment) = self.clauses(clauses, self.find(span.end, |_, word| word != ";"));
        row!["board ", &board.shape, size, clauses.grouped(), comment]
    }

    fn def(&mut self, def: &Def) -> Layout {
        let head = row!["def ", &def.name, self.parameters(def.parameters.as_deref())];
        match &def.body {
            DefBody::Formula(value) => row![head, " =", self.value(value)],
            DefBody::Procedure(body) => row![head, " {", self.block(body)].grouped(),
        }
    }

    fn rule(&mut self, rule: &Rule) -> Layout {
        let keyword = if rule.step { "step " } else { "move " };
        let head = row![keyword, &rule.name, self.parameters(rule.parameters.as_deref())];
        let written = rule.written.as_deref().map(|parts| Clause {
            keyword: "written",
            start: self.find(rule.name.span.end, |kind, _| matches!(kind, Kind::Text(_))),
            content: Content::Text(parts),
        });
        let clauses = [
            Clause::of("if", &rule.guard),
            written,
            Clause::of("priority", &rule.priority),
            Clause::of("noisy", &rule.noisy),
        ];
        let opener = if clauses.iter().any(Option::is_some) {
            let (clauses, comment) = self.clauses(clauses, rule.effect.span.start);
            row![clauses, comment, space(), "{"].grouped()
        } else {
            " {".into()
        };
        row![head, opener, self.block(&rule.effect)].grouped()
    }

    fn parameters(&mut self, parameters: Option<&[Parameter]>) -> Option<Layout> {
        let parameters = parameters?;
        let last = parameters.last()?;
        let last = match &last.domain {
            Domain::Type(ty) => ty.span,
            Domain::Choices(choices) => choices.span,
            Domain::Missing => last.name.span,
        };
        let end = self.find(last.end, |_, symbol| symbol == ")") + 1;
        let print = |printer: &mut Self, Parameter { name, domain }: &Parameter| match domain {
            Domain::Type(ty) => row![name, annotation(Some(ty))],
            Domain::Choices(choices) => row![name, " in ", printer.expr(choices)],
            Domain::Missing => name.into(),
        };
        Some(self.bracketed(parameters, end, |parameter| parameter.name.span.start, print))
    }

    /// The clauses in the order given, each after a gap, and each with its own comments. The comment
    /// that ends the last line comes apart.
    fn clauses<const N: usize>(
        &mut self,
        clauses: [Option<Clause>; N],
        end: u32,
    ) -> (Layout, Option<Layout>) {
        let mut written: Vec<_> = clauses.into_iter().flatten().enumerate().collect();
        written.sort_by_key(|(_, clause)| clause.start);
        let start = |at: usize| written.get(at).map_or(end, |(_, clause)| clause.start);
        let opening = written.first().and_then(|(_, first)| self.trailing(first.start));
        let mut parts: Vec<_> = written.iter().map(|_| Layout::from("")).collect();
        let mut closing = None;
        for (at, (rank, clause)) in written.iter().enumerate() {
            let above = self.own_lines(clause.start);
            let content = match clause.content {
                Content::Nothing => None,
                Content::Value(value) => Some(row![" ", self.expr(value)]),
                Content::Text(parts) => Some(row![" \"", self.move_text(parts), "\""]),
            };
            let mut comment = self.trailing(start(at + 1));
            if rank + 1 == written.len() {
                closing = comment.take();
            }
            parts[*rank] = row![above, space(), clause.keyword, content, comment];
        }
        (row![opening, parts].indented(), closing)
    }

    fn move_text(&self, parts: &[TextPart]) -> String {
        let mut bare = Printer { comments: &[], ..*self };
        let texts = parts.iter().map(|part| match part {
            TextPart::Literal(word) => word.text.clone(),
            TextPart::Placeholder(value) => format!("{{{}}}", one_line(&bare.expr(value))),
        });
        texts.collect()
    }

    fn draft(&mut self, draft: &Draft) -> Layout {
        let inside = match draft {
            Draft::Decls(decls, braces) => {
                self.braced(decls, *braces, false, |decl| decl.span, Self::decl)
            }
            Draft::Stmts(block) => self.block(block),
            Draft::Text(braces) => return row!["draft", self.verbatim(*braces)],
        };
        row!["draft {", inside].grouped()
    }

    /// Text that can't be read stays as it is, but for spaces at the ends of its lines.
    fn verbatim(&mut self, span: Span) -> Layout {
        let gap = self.gap(span.start, " ");
        self.skip_comments(span.end);
        let lines: Vec<_> = self.text[span.range()].lines().map(str::trim_end).collect();
        row![gap, lines.join("\n")]
    }
}

fn quoted(text: &Word) -> Layout {
    row!["\"", text, "\""]
}

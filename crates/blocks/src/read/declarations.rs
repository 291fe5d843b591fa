//! Declarations as blocks.

use plyground_core::look::HINTS;
use plyground_lang::Span;
use plyground_lang::syntax::{
    Decl, DeclKind, Def, DefBody, Domain, Draft, Expr, ExprKind, LookValue, Parameter, Rule,
    TextPart, Word,
};

use super::{Made, Reader, each, made, once, row, said, word};
use crate::program::Row;
use crate::{Fill, Slot, table};

/// The names of values that a declaration declares.
pub(super) fn names(decl: &Decl) -> Vec<&Word> {
    match &decl.kind {
        DeclKind::Option { name, .. } => vec![name],
        DeclKind::Players(names) => names.iter().collect(),
        DeclKind::Pieces { kinds, .. } => kinds.iter().map(|(name, _)| name).collect(),
        DeclKind::Var(var) => vec![&var.name],
        DeclKind::Def(def) => vec![&def.name],
        _ => Vec::new(),
    }
}

/// The name of a procedure, if a declaration is one.
pub(super) fn procedure(decl: &Decl) -> Option<&str> {
    match &decl.kind {
        DeclKind::Def(Def { name, body: DefBody::Procedure(_), .. }) => Some(&name.text),
        _ => None,
    }
}

fn switch(is_on: bool) -> Vec<Row> {
    Vec::from_iter(is_on.then(|| row(0, [])))
}

impl<'a> Reader<'a> {
    pub(super) fn declarations(&mut self, decls: &'a [Decl], within: Span) -> Vec<usize> {
        self.stack(decls, within, "note", |decl| decl.span, Self::declaration)
    }

    fn declaration(&mut self, decl: &'a Decl) -> Made {
        self.locals.clear();
        let block = match &decl.kind {
            DeclKind::Game(title) => made("game", [once([word(title)])]),
            DeclKind::About(text) => made("about", [once([word(text)])]),
            DeclKind::Option { name, default, range } => {
                made("option", [once([word(name), self.value(default)]), self.values(range)])
            }
            DeclKind::Players(names) => made("players", [once([]), each(names.iter().map(word))]),
            DeclKind::Board(board) => {
                let size =
                    once([word(&board.shape), self.value(&board.width), self.value(&board.height)]);
                made(
                    "board",
                    [
                        size,
                        self.values(&board.only),
                        switch(board.flipped),
                        switch(board.without_i),
                    ],
                )
            }
            DeclKind::Pieces { neutral, kinds } => {
                let kind = |(name, letter): &(Word, Option<Word>)| match letter {
                    Some(letter) => row(1, [word(name), word(letter)]),
                    None => row(0, [word(name)]),
                };
                let keyword = said(if *neutral { "neutral piece" } else { "piece" });
                made("piece", [once([keyword]), kinds.iter().map(kind).collect()])
            }
            DeclKind::Var(var) => {
                let per = var.per.as_ref().map_or(String::new(), |per| format!("per {}", per.text));
                let first = once([said(&per), self.value(&var.initial)]);
                let parts = [once([word(&var.name)]), each(var.ty.iter().map(word)), first];
                made(if var.clock { "clock" } else { "var" }, parts)
            }
            DeclKind::Def(def) => return self.definition(def),
            DeclKind::Setup { each_player, body } => {
                let who = said(if *each_player { "each player" } else { "" });
                made("setup", [once([who]), self.body(body)])
            }
            DeclKind::Rule(rule) => return self.rule(rule),
            DeclKind::Otherwise => made("otherwise", [once([])]),
            DeclKind::AfterMove(body) => made("after", [once([]), self.body(body)]),
            DeclKind::When(condition, body) => match &condition.kind {
                ExprKind::Name(name) if name.text == "stuck" && !self.is_declared("stuck") => {
                    made("when_stuck", [once([]), self.body(body)])
                }
                _ => made("when", [self.values([condition]), self.body(body)]),
            },
            DeclKind::WhenRepeated(times, body) => {
                made("when_repeated", [self.values([times]), self.body(body)])
            }
            DeclKind::Forbid => made("forbid", [once([])]),
            DeclKind::PayoffScale(scale) => made("payoff", [self.values([scale])]),
            DeclKind::Evaluate(body) => made("evaluate", [once([]), self.body(body)]),
            DeclKind::Depth(depth) => made("depth", [self.values([depth])]),
            DeclKind::Notation(name) => made("notation", [once([word(name)])]),
            DeclKind::Look(hint, values) => self.look(hint, values),
            DeclKind::Draft(draft) => self.draft(draft),
            DeclKind::Broken(_) => unreachable!("only text that parses is read"),
        };
        block.declaring(names(decl))
    }

    fn parameters(&mut self, parameters: &'a [Parameter]) -> Vec<Row> {
        let parameter = |Parameter { name, domain }: &'a Parameter| {
            let row = match domain {
                Domain::Choices(choices) => row(0, [word(name), self.value(choices)]),
                Domain::Type(ty) => row(1, [word(name), word(ty)]),
                Domain::Missing => row(2, [word(name)]),
            };
            self.locals.insert(&name.text);
            row
        };
        parameters.iter().map(parameter).collect()
    }

    fn definition(&mut self, def: &'a Def) -> Made {
        let parameters = def.parameters.as_deref().unwrap_or_default();
        let (name, rows) = (once([word(&def.name)]), self.parameters(parameters));
        let block = match &def.body {
            DefBody::Formula(value) => made("formula", [name, rows, self.values([value])]),
            DefBody::Procedure(body) => made("procedure", [name, rows, self.body(body)]),
        };
        block.declaring([&def.name].into_iter().chain(parameters.iter().map(|it| &it.name)))
    }

    fn rule(&mut self, rule: &'a Rule) -> Made {
        let parameters = rule.parameters.as_deref().unwrap_or_default();
        let parts = [
            once([word(&rule.name)]),
            self.parameters(parameters),
            self.values(&rule.guard),
            rule.written.as_deref().map_or(Vec::new(), |parts| self.move_text(parts)),
            self.values(&rule.priority),
            self.values(&rule.noisy),
            self.body(&rule.effect),
        ];
        let names = [&rule.name].into_iter().chain(parameters.iter().map(|it| &it.name));
        made(if rule.step { "step" } else { "move" }, parts).declaring(names)
    }

    fn move_text(&mut self, parts: &'a [TextPart]) -> Vec<Row> {
        let part = |part: &'a TextPart| match part {
            TextPart::Placeholder(value) => row(0, [self.value(value)]),
            TextPart::Literal(text) => row(1, [word(text)]),
        };
        if parts.is_empty() { vec![row(1, [said("")])] } else { parts.iter().map(part).collect() }
    }

    fn look(&mut self, hint: &Word, values: &'a [LookValue]) -> Made {
        let fits = |(slot, value): (&Slot, &LookValue)| match (slot, value) {
            (Slot::Text { .. }, LookValue::Text(_)) | (Slot::Value { .. }, LookValue::Value(_)) => {
                true
            }
            (Slot::Menu { .. } | Slot::Use { .. }, LookValue::Value(value)) => {
                name_of(value).is_some()
            }
            _ => false,
        };
        let known = HINTS.iter().find(|it| it.name == hint.text && it.takes.len() == values.len());
        if let Some(form) = known.and_then(|hint| table::form(&format!("look.{}", hint.name))) {
            let mut ways = form.parts[0].ways.iter().enumerate();
            if let Some((at, way)) = ways.find(|(_, way)| way.slots.iter().zip(values).all(fits)) {
                let fill = |(slot, value): (&Slot, &'a LookValue)| match value {
                    LookValue::Text(text) => word(text),
                    LookValue::Value(value) => match name_of(value) {
                        Some(name) if !matches!(slot, Slot::Value { .. }) => word(name),
                        _ => self.value(value),
                    },
                };
                let fills: Vec<_> = way.slots.iter().zip(values).map(fill).collect();
                return made(&form.name, [vec![row(at, fills)]]);
            }
        }
        let value = |value: &'a LookValue| match value {
            LookValue::Value(value) => row(0, [self.value(value)]),
            LookValue::Text(text) => row(1, [word(text)]),
        };
        made("look", [once([word(hint)]), values.iter().map(value).collect()])
    }

    fn draft(&mut self, draft: &'a Draft) -> Made {
        match draft {
            Draft::Decls(decls, braces) => {
                made("draft", [once([Fill::Stack(self.declarations(decls, *braces))])])
            }
            Draft::Stmts(block) => made("draft_steps", [self.body(block)]),
            Draft::Text(braces) => {
                while let Some(comment) = self.comment_before(braces.end) {
                    self.remarks.extend((comment.place < braces.start).then_some(comment));
                }
                made("draft_text", [once([said(&self.text[braces.range()])])])
            }
        }
    }
}

pub(super) fn name_of(value: &Expr) -> Option<&Word> {
    if let ExprKind::Name(name) = &value.kind { Some(name) } else { None }
}

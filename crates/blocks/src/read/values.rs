//! Expressions as blocks.

use plyground_lang::builtins::{self, Builtin};
use plyground_lang::syntax::{Each, Expr, ExprKind, Link, Op, Word};
use plyground_lang::{is_cell_name, with_stack};

use super::declarations::name_of;
use super::{Made, Reader, each, made, once, row, said, word};
use crate::program::Row;
use crate::{Fill, Kind, Shape, directions, table};

impl<'a> Reader<'a> {
    /// A row for each value.
    pub(super) fn values(&mut self, values: impl IntoIterator<Item = &'a Expr>) -> Vec<Row> {
        each(values.into_iter().map(|value| self.value(value)))
    }

    pub(super) fn value(&mut self, written: &'a Expr) -> Fill {
        let (mut inner, mut brackets) = (written, 0);
        while let ExprKind::Brackets(inside) = &inner.kind {
            (inner, brackets) = (inside, brackets + 1);
        }
        if matches!(inner.kind, ExprKind::Slot) && brackets == 0 {
            return Fill::Value(None);
        }
        let block = with_stack(|| self.bare_value(inner));
        let id = self.add(block, written.span);
        self.nodes[id].brackets = brackets;
        Fill::Value(Some(id))
    }

    fn bare_value(&mut self, value: &'a Expr) -> Made {
        match &value.kind {
            ExprKind::Number(digits) => made("number", [once([said(digits)])]),
            ExprKind::Bool(truth) => made("truth", [once([said(&truth.to_string())])]),
            ExprKind::Name(name) if self.is_cell(name) => made("cell", [once([word(name)])]),
            ExprKind::Name(name) => made("name", [once([word(name)])]),
            ExprKind::Owned { mine, name } => {
                made("owned", [once([said(if *mine { "my" } else { "their" }), word(name)])])
            }
            ExprKind::Call(name, values) => self
                .builtin(name, values, Shape::Value)
                .unwrap_or_else(|| made("call", [once([word(name)]), self.values(values)])),
            ExprKind::Index(name, cell) => made("at", [once([word(name), self.value(cell)])]),
            ExprKind::List(members) => self
                .picked(members)
                .unwrap_or_else(|| made("list", [once([]), self.values(members)])),
            ExprKind::Filter(each) => {
                let [body, member, over] = self.each_member(each);
                made("filter", [once([member, over, body])]).declaring([&each.member])
            }
            ExprKind::Fold(name, each) => self.fold(name, each).declaring([&each.member]),
            ExprKind::Negate(inner) => match &inner.kind {
                ExprKind::Number(digits) => made("number", [once([said(&format!("-{digits}"))])]),
                _ if self.kind(inner) == Some(Kind::Dir) => {
                    made("reverse", [self.values([&**inner])])
                }
                _ => made("negate", [self.values([&**inner])]),
            },
            ExprKind::Not(inner) => made("not", [self.values([&**inner])]),
            ExprKind::Chain(first, links) => self.chain(first, links),
            ExprKind::If(arms, last) => {
                let arm =
                    |(condition, value): &'a _| row(0, [self.value(condition), self.value(value)]);
                made("choose", [arms.iter().map(arm).collect(), self.values([&**last])])
            }
            ExprKind::Slot => made("gap", [once([])]),
            ExprKind::Brackets(_) | ExprKind::Broken => unreachable!("neither is passed here"),
        }
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.globals.contains(name) || self.locals.contains(name)
    }

    fn is_cell(&self, name: &Word) -> bool {
        is_cell_name(&name.text) && !self.is_declared(&name.text)
    }

    /// A value's type: the checker's, or else, in a draft or beside a mistake, what its start shows.
    fn kind(&self, value: &Expr) -> Option<Kind> {
        let builtin = |name: &Word| table::builtin_gives(Builtin::named(&name.text)?);
        let checked = self.survey.types.get(&value.span).map(Kind::of);
        checked.or_else(|| match &value.kind {
            ExprKind::Brackets(inner) | ExprKind::Negate(inner) => with_stack(|| self.kind(inner)),
            ExprKind::Name(name) if self.is_cell(name) => Some(Kind::Cell),
            ExprKind::Name(name) | ExprKind::Call(name, _) | ExprKind::Fold(name, _) => {
                builtin(name).filter(|_| !self.is_declared(&name.text))
            }
            ExprKind::Filter(_) => Some(Kind::Cells),
            ExprKind::List(members) => {
                match members.first().and_then(|it| with_stack(|| self.kind(it))) {
                    Some(Kind::Dir) => Some(Kind::Dirs),
                    Some(Kind::Cell) => Some(Kind::Cells),
                    _ => Some(if members.is_empty() { Kind::Cells } else { Kind::List }),
                }
            }
            ExprKind::Chain(first, links) => {
                table::form(with_stack(|| self.chain_form(first, links)))?.gives
            }
            _ => None,
        })
    }

    /// A call of a built-in, if it has the values that one of its blocks has slots for.
    pub(super) fn builtin(
        &mut self,
        name: &Word,
        values: &'a [Expr],
        shape: Shape,
    ) -> Option<Made> {
        let builtin = Builtin::named(&name.text).filter(|_| !self.globals.contains(&*name.text))?;
        let mut fitting = builtin.signatures.iter().enumerate().filter(|(_, signature)| {
            signature.parameters.len() == values.len() && !signature.loops()
        });
        // One cell fits either way, so a signature for one cell is taken only for that.
        let is_cell = values.first().and_then(|first| self.kind(first)) == Some(Kind::Cell);
        let (at, signature) = if is_cell { fitting.next() } else { fitting.next_back() }?;
        let form = table::form(&table::builtin_form(builtin, at)).filter(|it| it.shape == shape)?;
        let fills = match (signature.parameters, values) {
            ([(_, builtins::Slot::Rule)], [rule]) => vec![word(name_of(rule)?)],
            _ => values.iter().map(|value| self.value(value)).collect(),
        };
        Some(made(&form.name, [once(fills)]))
    }

    /// The body, the member and what it goes through.
    fn each_member(&mut self, each: &'a Each) -> [Fill; 3] {
        let over = self.value(&each.over);
        self.locals.insert(&each.member.text);
        [self.value(&each.body), word(&each.member), over]
    }

    fn fold(&mut self, name: &Word, each: &'a Each) -> Made {
        let builtin = Builtin::named(&name.text).filter(|_| !self.globals.contains(&*name.text));
        let looping = |builtin: &Builtin| builtin.signatures.iter().position(|it| it.loops());
        let [body, member, over] = self.each_member(each);
        match builtin.and_then(|it| Some(table::builtin_form(it, looping(it)?))) {
            Some(form) => made(&form, [once([body, member, over])]),
            None => made("fold", [once([word(name), body, member, over])]),
        }
    }

    /// A list that can be picked on a picture.
    fn picked(&self, members: &[Expr]) -> Option<Made> {
        let all = |form, member: &dyn Fn(&Expr) -> Option<String>| {
            let words: Vec<_> = members.iter().map(member).collect::<Option<_>>()?;
            let is_repeated = (1..words.len()).any(|at| words[..at].contains(&words[at]));
            (!is_repeated).then(|| made(form, [once([said(&words.join(" "))])]))
        };
        let cell =
            |it: &Expr| name_of(it).filter(|name| self.is_cell(name)).map(|it| it.text.clone());
        let step = |member: &Expr, facing| {
            let short = Some(member.span).filter(|_| self.kind(member) == Some(Kind::Dir))?;
            let ink = self.ink.within(self.text, short);
            let is_hidden = ink.split(|c: char| !c.is_alphabetic()).any(|it| self.is_declared(it));
            directions::spelt(&ink.replace(',', ""), facing).filter(|_| !is_hidden)
        };
        // No board has more cells.
        if members.len() > usize::from(plyground_core::Board::MAX_SIDE).pow(2) {
            return None;
        }
        all("cells", &cell)
            .or_else(|| all("directions", &|member| step(member, false)))
            .or_else(|| all("facing", &|member| step(member, true)))
    }

    /// The same symbols work on several types, and each type has its own block.
    fn chain_form(&self, first: &Expr, links: &[Link]) -> &'static str {
        let operands = [first].into_iter().chain(links.iter().map(|link| &link.operand));
        let kinds: Vec<_> = operands.filter_map(|operand| self.kind(operand)).collect();
        let has = |kind| kinds.contains(&kind);
        let only = |op| links.iter().all(|link| link.op == op);
        match links[0].op {
            Op::Or => "or",
            Op::And => "and",
            Op::Equal | Op::NotEqual => "equal",
            Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual => "compare",
            Op::In | Op::NotIn => "in",
            Op::Range => "range",
            Op::Union => "union",
            Op::Intersection => "intersection",
            Op::Subtract if only(Op::Subtract) && (has(Kind::Cells) || has(Kind::Cell)) => {
                "difference"
            }
            Op::Add if only(Op::Add) && has(Kind::Dirs) => "join_ways",
            Op::Add if only(Op::Add) && has(Kind::List) => "join",
            Op::Add | Op::Subtract if has(Kind::Dir) => "add_steps",
            Op::Add | Op::Subtract => "add",
            Op::Multiply if only(Op::Multiply) && has(Kind::Dir) => "scale",
            Op::Multiply | Op::Divide | Op::Remainder => "multiply",
        }
    }

    fn chain(&mut self, first: &'a Expr, links: &'a [Link]) -> Made {
        let form = self.chain_form(first, links);
        let has_menu = table::form(form).is_some_and(|it| it.parts[1].ways[0].slots.len() == 2);
        let first = self.values([first]);
        let link = |link: &'a Link| {
            let symbol = has_menu.then(|| said(link.op.symbol()));
            row(0, symbol.into_iter().chain([self.value(&link.operand)]).collect::<Vec<_>>())
        };
        made(form, [first, links.iter().map(link).collect()])
    }
}

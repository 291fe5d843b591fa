//! What the runtime needs to know of a game. Each function here writes the struct of that name in
//! `runtime/runtime.h`, with its fields in the same order.

use plyground_core::{Game, limits};
use plyground_lang::tree::{Per, Rules, TextPart, Type, Var};
use plyground_plugin::abi::*;
use plyground_plugin::items::Writer;

use super::Code;
use super::image::{Field, Image, NULL, number};
use super::processor::Feature;
use crate::RuleGame;
use crate::arith::nth_bit;
use crate::front::Entry;
use crate::layout::{Form, Layout};

/// The fields of `Rules`, which the C compiler counts too.
const FIELDS: usize = 61;

const ENTRIES: [Entry; 15] = [
    Entry::Outcome,
    Entry::Stuck,
    Entry::Actions,
    Entry::Play,
    Entry::Estimate,
    Entry::Priority,
    Entry::Noisy,
    Entry::RepetitionKey,
    Entry::BoardKey,
    Entry::Describe,
    Entry::Text,
    Entry::Count,
    Entry::PlayRandom,
    Entry::Playouts,
    Entry::LoggedPlayouts,
];

/// The stack that the runtime and the host's services may take, besides generated code.
const RUNTIME_STACK: usize = 8 << 10;

/// The `Rules` of a game whose entries are in `programs`.
pub fn write(game: &RuleGame, programs: &[Code], features: &[Feature]) -> Image {
    let (rules, layout) = (game.rules(), &game.compiled().layout);
    let mut tables = Tables { image: Image::new(FIELDS), game, rules, layout };
    let fields = [tables.code(programs, features), tables.play(), tables.board()].concat();
    tables.image.set_root::<FIELDS>(fields.try_into().expect("`Rules` has that many fields"));
    tables.image
}

struct Tables<'g> {
    image: Image,
    game: &'g RuleGame,
    rules: &'g Rules,
    layout: &'g Layout,
}

impl Tables<'_> {
    /// From the entries to `info`.
    fn code(&mut self, programs: &[Code], features: &[Feature]) -> Vec<Field> {
        let (mut entries, mut stack) = (ENTRIES.map(|_| [NULL; 2]), 0);
        for Code { compiled, entries: defined } in programs {
            let sites = compiled.sites.iter().map(|(span, message)| {
                let fault = self.rules.source.fault(*span, message);
                let [at, count] = self.items(|items| items.place(&fault.place));
                [self.image.text(&fault.message), at, count]
            });
            let sites = sites.collect();
            let [sites, _] = self.image.list(sites);
            for (slot, wanted) in entries.iter_mut().zip(ENTRIES) {
                if let Some((_, code)) = defined.iter().find(|(entry, _)| *entry == wanted) {
                    *slot = [Field::Function(code.function), sites];
                    stack = code.stack.max(stack);
                }
            }
        }
        let features = features.iter().map(|feature| {
            let name = self.image.text(feature.name);
            [name, number(feature.leaf), number(feature.output), number(feature.bit)]
        });
        let (features, info) = (features.collect(), self.info());
        let features = self.image.list(features);
        [entries.as_flattened(), &[number(stack + RUNTIME_STACK)], &features, &info].concat()
    }

    /// From `start` to `has_indexes`.
    fn play(&mut self) -> Vec<Field> {
        let (game, payoffs) = (self.game, self.game.payoff_bounds());
        let mut fields = self.image.words(game.words(&game.start())).to_vec();
        fields.push(self.image.words(game.words(&game.bare_state()))[0]);
        fields.extend([*payoffs.start(), *payoffs.end()].map(number));
        fields.extend([number(self.rules.payoff_scale), number(limits::ACTIONS_PER_POSITION)]);
        let forms = self.layout.forms.iter().enumerate();
        let forms = forms.map(|(id, &form)| self.form(form, game.first_index(id))).collect();
        fields.extend(self.image.list(forms));
        fields.extend([number(self.layout.moves()), number(game.action_count().is_some())]);
        fields
    }

    /// From `cells` to the end.
    fn board(&mut self) -> Vec<Field> {
        let (info, layout, grid) = (&self.rules.info, self.layout, &self.layout.grid);
        let mut fields = self.image.words(&grid.all.0[..grid.words]).to_vec();
        let width = info.board.as_ref().map_or(0, |_| grid.width);
        fields.extend([width, grid.height, grid.stride].map(number));
        let letter = |column| info.board.as_ref().map_or('?', |board| board.letter(column));
        fields.push(self.image.text(&(0..PLY_ROW as u8).map(letter).collect::<String>()));
        fields.extend(info.players.iter().map(|name| self.image.text(name)));
        let plane = |at: usize| if at < layout.planes { layout.fields[at].offset } else { 0 };
        fields.extend([plane(0), plane(1)].map(number));
        let kinds = info.kinds.iter().zip(&layout.kinds).map(|(kind, field)| {
            let text = kind.letter.map_or(kind.name.clone(), String::from);
            let (name, text) = (self.image.text(&kind.name), self.image.text(&text));
            [name, text, number(kind.neutral), number(field.map_or(0, plane))]
        });
        let kinds = kinds.collect();
        fields.extend(self.image.list(kinds));
        let variables = self.rules.vars.iter().zip(&layout.vars);
        let variables = variables.map(|(var, &place)| self.variable(var, place)).collect();
        fields.extend(self.image.list(variables));
        let bits: Vec<u8> = (0..8 * 256).map(|at| nth_bit(at / 8, at % 8) as u8).collect();
        fields.push(self.image.bytes(&bits));
        fields
    }

    fn variable(&mut self, var: &Var, place: usize) -> [Field; 5] {
        let (per, offset) = match var.per {
            Per::Game => (0, self.layout.fields[place].offset),
            Per::Player => (PLY_PER_PLAYER, self.layout.fields[place].offset),
            Per::Cell => (PLY_PER_CELL, place),
        };
        let (name, ty) = (self.image.text(&var.name), self.ty(&var.ty));
        [name, ty, number(per), number(offset), number(self.layout.cell_words(var))]
    }

    fn form(&mut self, form: Form, first_index: usize) -> [Field; 9] {
        let rule = &self.rules.rules[form.rule];
        let place = Some(self.rules.source.place(rule.body.span));
        let [heading, items] = self.items(|items| {
            items.text(PLY_RULE, &rule.name);
            items.place(&place);
        });
        let parameters = rule.parameters.iter();
        let parameters =
            parameters.map(|p| (Some(&*p.name), Some(&rule.body.locals[p.local]), false));
        let [parameters, count, words] = self.template(parameters);
        let text = rule.text.iter().filter(|part| form.shows(part)).map(|part| match part {
            TextPart::Literal(literal) => (Some(&**literal), None, false),
            TextPart::Placeholder { value, letter, .. } => (None, Some(&value.ty), *letter),
        });
        let [text, parts, text_words] = self.template(text);
        [heading, items, parameters, count, words, text, parts, text_words, number(first_index)]
    }

    /// Each part is its text, its type, and whether it is a letter.
    fn template<'p>(
        &mut self,
        parts: impl Iterator<Item = (Option<&'p str>, Option<&'p Type>, bool)>,
    ) -> [Field; 3] {
        let mut words = 0;
        let parts = parts.map(|(text, ty, letter)| {
            words += ty.map_or(0, |ty| self.layout.words(&self.layout.sorts(self.rules, ty)));
            let text = text.map_or(NULL, |text| self.image.text(text));
            [text, ty.map_or(NULL, |ty| self.ty(ty)), number(letter)]
        });
        let parts = parts.collect();
        let [at, count] = self.image.list(parts);
        [at, count, number(words)]
    }

    /// A pointer to a `Type`.
    fn ty(&mut self, ty: &Type) -> Field {
        let (tag, length, member) = match ty {
            Type::Int => (PLY_INT, 0, NULL),
            Type::Bool => (PLY_BOOL, 0, NULL),
            Type::Cell => (PLY_CELL, 0, NULL),
            Type::Cells => (PLY_CELLS, 0, NULL),
            Type::Dir => (PLY_DIRECTION, 0, NULL),
            Type::Piece => (PLY_KIND, 0, NULL),
            Type::Player => (PLY_PLAYER, 0, NULL),
            Type::List(member, length) => (PLY_LIST, *length, self.ty(member)),
            Type::Range => (PLY_LIST, 2, self.ty(&Type::Int)),
            Type::Nothing => (PLY_LIST, 0, NULL),
        };
        self.image.array(vec![number(tag), number(length), member])
    }

    /// The `Items` that `write` gives. A tag and the padding after it make one little-endian word.
    fn items(&mut self, write: impl FnOnce(&mut Writer)) -> [Field; 2] {
        let mut items = Writer::default();
        write(&mut items);
        let items = items.0.into_iter().map(|item| {
            let text = item.text.map_or(NULL, |text| self.image.text(&text));
            [number(item.tag), number(item.a), number(item.b), number(item.c), text]
        });
        let items = items.collect();
        self.image.list(items)
    }

    /// The answer to `PLY_ASK_INFO`.
    fn info(&mut self) -> [Field; 2] {
        let (game, payoffs) = (self.game, self.game.payoff_bounds());
        self.items(|items| {
            items.info(&game.info());
            items.numbers(PLY_PAYOFF_BOUNDS, [*payoffs.start(), *payoffs.end(), 0]);
            items.number(PLY_PAYOFF_SCALE, game.rules().payoff_scale.into());
            if let Some(count) = game.action_count() {
                items.number(PLY_ACTION_COUNT, count as i64);
            }
        })
    }
}

//! Drawing hints.

use plyground_core::look::{COLOURS, HINTS, Hint, SHAPES, STYLES, Takes, colour};
use plyground_core::{Look, Value};

use super::types::describe;
use super::{Checker, Global};
use crate::suggest::{counted, did_you_mean, listed};
use crate::syntax::{DeclKind, ExprKind, LookValue, Word};
use crate::tree::{Per, Type};

impl<'a> Checker<'a> {
    pub(super) fn looks(&mut self) {
        for decl in &self.file.decls {
            if let DeclKind::Look(name, values) = &decl.kind {
                let look = self.look(name, values);
                self.info.looks.extend(look);
            }
        }
    }

    fn look(&mut self, name: &Word, values: &'a [LookValue]) -> Option<Look> {
        let Some(hint) = HINTS.iter().find(|hint| hint.name == name.text) else {
            let names = HINTS.iter().map(|hint| hint.name);
            let all = format!("write {}", listed(names.clone(), "or"));
            let message = format!("there is no `look {}`", name.text);
            return self.error(name.span, message, did_you_mean(&name.text, names, &all));
        };
        if values.len() != hint.takes.len() {
            let wanted = counted(hint.takes.len(), "value");
            let message = format!("`look {}` takes {wanted}, not {}", hint.name, values.len());
            return self.error(name.span, message, example(hint));
        }
        let mut look = Look::new(hint.name, Vec::new(), "");
        for (value, &takes) in values.iter().zip(hint.takes) {
            match takes {
                Takes::Style | Takes::Colour | Takes::Shape | Takes::Text | Takes::Variable => {
                    look.word = self.look_word(hint, takes, value)?.text.clone();
                }
                _ => look.values.push(self.look_value(hint, takes, value)?),
            }
        }
        Some(look)
    }

    fn look_value(&mut self, hint: &Hint, takes: Takes, value: &'a LookValue) -> Option<Value> {
        let (wanted, types, lists): (_, &[Type], _) = match takes {
            Takes::Player => ("a player", &[Type::Player], false),
            Takes::Pieces => ("a player or a kind of piece", &[Type::Player, Type::Piece], false),
            Takes::Directions => ("directions", &[Type::Dir], true),
            _ => ("cells", &[Type::Cell, Type::Cells], takes == Takes::Lines),
        };
        let found = match value {
            LookValue::Text(_) => "quoted text".into(),
            LookValue::Value(expr) => match self.typed_constant(expr, None, "a drawing hint")? {
                (Type::List(ty, _), list) if lists && types.contains(&ty) => {
                    return Some(list.to_value());
                }
                (ty, one) if types.contains(&ty) => return Some(one.to_value()),
                (ty, _) => describe(&ty).to_string(),
            },
        };
        let message = format!("`look {}` needs {wanted} here, not {found}", hint.name);
        self.error(value.span(), message, example(hint))
    }

    fn look_word(&mut self, hint: &Hint, takes: Takes, value: &'a LookValue) -> Option<&'a Word> {
        let (word, quoted) = match value {
            LookValue::Text(word) => (word, true),
            LookValue::Value(expr) => match &expr.kind {
                ExprKind::Name(word) => (word, false),
                ExprKind::Broken => return None,
                _ => return self.error(expr.span, "a word belongs here", example(hint)),
            },
        };
        let (text, colours) = (word.text.as_str(), COLOURS.map(|(name, _)| name));
        let is_sign = quoted && (1..=2).contains(&text.chars().count());
        let (noun, names, or_else): (_, &[&str], _) = match takes {
            Takes::Style if !STYLES.contains(&text) => ("style of board", &STYLES, ""),
            Takes::Colour if colour(text).is_none() => {
                ("colour", &colours, ", or red, green and blue in quotes: \"#ff8800\"")
            }
            Takes::Shape if !SHAPES.contains(&text) && !is_sign => {
                ("shape", &SHAPES, ", or a sign in quotes: \"W\"")
            }
            Takes::Variable => return self.look_variable(hint, word),
            _ => return Some(word),
        };
        let all = format!("write {}{or_else}", listed(names.iter().copied(), "or"));
        let help = did_you_mean(text, names.iter().copied(), &all);
        self.error(word.span, format!("`{text}` is no {noun}"), help)
    }

    fn look_variable(&mut self, hint: &Hint, name: &'a Word) -> Option<&'a Word> {
        let Some(&(Global::Var(id), _)) = self.globals.get(name.text.as_str()) else {
            let names = self.vars.iter().flatten().map(|var| var.name.as_str());
            let help = did_you_mean(&name.text, names, "name a `var` or a `clock`");
            return self.error(name.span, format!("`{}` is no variable", name.text), help);
        };
        let var = self.vars[id].as_ref()?;
        if hint.name == "counters" && (var.ty != Type::Int || var.per == Per::Cell) {
            let help = "name a number, or one for each player; for seeds, write `look board(pits)`";
            return self.error(name.span, format!("`{}` can't be counted", name.text), help);
        }
        Some(name)
    }
}

fn example(hint: &Hint) -> String {
    format!("write `look {}`, for example", hint.example)
}

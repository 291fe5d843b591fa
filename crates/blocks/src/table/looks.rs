//! A block for each drawing hint.

use plyground_core::look::{COLOURS, HINTS, Hint, SHAPES, STYLES, Takes};

use crate::form::Category::Looks;
use crate::form::{ANY, CELLS, DIRS, Form, Kind, Part, ROUND, Slot, Usage, value, way, words};

pub(super) fn forms() -> Vec<Form> {
    let values = [way("", "%1", "%1", [value(ANY, "")]), way("", "%1", "%1", [text("")])];
    let other = Form::declaration("look", Looks, "A drawing hint that isn't as it should be.")
        .once("look %1", "look %1", [words(HINTS.iter().map(|hint| hint.name))])
        .part(Part::many(0, 0, values).marked(ROUND).always())
        .hidden();
    HINTS.iter().map(form).chain([other]).collect()
}

fn form(hint: &Hint) -> Form {
    let values: Vec<_> = (1..=hint.takes.len()).map(|number| format!("%{number}")).collect();
    let written = format!("look {} ( {} )", hint.name, values.join(" , "));
    let with_last = |label, last: Option<Slot>| {
        let mut slots: Vec<_> = hint.takes.iter().copied().map(slot).collect();
        slots.splice(slots.len() - usize::from(last.is_some()).., last);
        way(label, hint.phrase, &written, slots)
    };
    let typed = match hint.takes.last() {
        Some(Takes::Colour) => Some(with_last("a colour by its code", Some(text("#ff8800")))),
        Some(Takes::Shape) => Some(with_last("a letter or sign", Some(text("W")))),
        _ => None,
    };
    let ways: Vec<_> = [with_last("one from the list", None)].into_iter().chain(typed).collect();
    Form::declaration(&format!("look.{}", hint.name), Looks, hint.meaning).part(Part::one_of(ways))
}

fn text(example: &'static str) -> Slot {
    Slot::Text { example }
}

fn slot(takes: Takes) -> Slot {
    match takes {
        Takes::Player => value(&[Kind::Player], "Red"),
        Takes::Pieces => value(&[Kind::Player, Kind::Piece], "Red"),
        Takes::Cells => value(CELLS, "row(1)"),
        Takes::Lines => value(&[Kind::Cells, Kind::Cell, Kind::List], "row(1)"),
        Takes::Directions => value(DIRS, "north"),
        Takes::Style => words(STYLES),
        Takes::Colour => words(COLOURS.map(|(name, _)| name)),
        Takes::Shape => words(SHAPES),
        Takes::Text => text("start"),
        Takes::Variable => Slot::Use { of: Usage::Variable },
    }
}

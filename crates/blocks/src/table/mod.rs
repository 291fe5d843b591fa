//! The table of forms. Built-ins and drawing hints come from the tables that the checker reads.

mod builtins;
mod declarations;
mod looks;
mod steps;
mod values;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use builtins::constants;
pub(crate) use builtins::{form_name as builtin_form, gives as builtin_gives};

use crate::Form;
use crate::form::{Slot, Way, menu, way};

/// Every kind of block, in the order of the toolbox.
pub fn forms() -> &'static [Form] {
    static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
        let sets =
            [declarations::forms, steps::forms, values::forms, builtins::forms, looks::forms];
        sets.iter().flat_map(|forms| forms()).collect()
    });
    &FORMS
}

pub(crate) fn form(name: &str) -> Option<&'static Form> {
    static BY_NAME: LazyLock<HashMap<&str, &Form>> =
        LazyLock::new(|| forms().iter().map(|form| (form.name.as_str(), form)).collect());
    BY_NAME.get(name).copied()
}

fn types() -> Slot {
    menu(plyground_lang::TYPES.map(|(name, _)| match name {
        "int" => ("a number", name),
        "bool" => ("true or false", name),
        "cell" => ("a cell", name),
        "dir" => ("a direction", name),
        "piece" => ("a kind of piece", name),
        "player" => ("a player", name),
        _ => (name, name),
    }))
}

fn annotation() -> Way {
    way("its type", "holding %1", ": %1", [types()])
}

//! A block for each way to use a built-in.

use plyground_lang::builtins::{self, BUILTINS, Builtin, Signature};
use serde::Serialize;

use crate::form::{
    ANY, BOOL, CELLS, Category, DIRS, Form, INT, Kind, MEMBERS, Role, Slot, Usage, declare, value,
};

/// A built-in that is a value by itself. Its block is the one for names, whose menu lists it.
#[derive(Debug, Serialize)]
pub struct Constant {
    pub name: &'static str,
    pub phrase: &'static str,
    pub gives: Kind,
    pub category: Category,
    pub tip: &'static str,
}

/// Every such built-in.
pub fn constants() -> Vec<Constant> {
    let constant = |builtin: &'static Builtin| {
        let signature = builtin.signatures.iter().find(|it| is_constant(it))?;
        Some(Constant {
            name: builtin.name,
            phrase: signature.phrase,
            gives: kind(signature.result)?,
            category: category(builtin, signature),
            tip: builtin.meaning,
        })
    };
    BUILTINS.iter().filter_map(constant).collect()
}

fn is_constant(signature: &Signature) -> bool {
    signature.parameters.is_empty() && signature.result != builtins::Slot::Nothing
}

/// The name of the form for a signature, by its index.
pub(crate) fn form_name(builtin: &Builtin, signature: usize) -> String {
    format!("{}.{signature}", builtin.name)
}

/// What a built-in gives in the most general way to use it.
pub(crate) fn gives(builtin: &Builtin) -> Option<Kind> {
    kind(builtin.signatures.last()?.result)
}

pub(super) fn forms() -> Vec<Form> {
    let uses = BUILTINS.iter().flat_map(|it| (0..it.signatures.len()).map(move |at| (it, at)));
    uses.filter(|&(it, at)| !is_constant(&it.signatures[at])).map(|(it, at)| form(it, at)).collect()
}

fn form(builtin: &Builtin, at: usize) -> Form {
    let signature = &builtin.signatures[at];
    let (name, category) = (form_name(builtin, at), category(builtin, signature));
    let form = match signature.result {
        builtins::Slot::Nothing => Form::step(&name, category, builtin.meaning),
        result => Form::value(&name, category, kind(result), builtin.meaning),
    };
    let mut slots: Vec<_> =
        signature.parameters.iter().map(|&parameter| slot(builtin, signature, parameter)).collect();
    let values: Vec<_> = (1..=slots.len()).map(|number| format!("%{number}")).collect();
    let mut text = builtin.name.to_owned();
    if signature.loops() {
        slots = slots.into_iter().map(Slot::inner).collect();
        slots.extend([declare(Role::Member, "spot"), value(MEMBERS, "mine")]);
        text += " ( %1 for %2 in %3 )";
    } else if !slots.is_empty() {
        text += &format!(" ( {} )", values.join(" , "));
    }
    form.once(signature.phrase, &text, slots)
}

fn kind(slot: builtins::Slot) -> Option<Kind> {
    use builtins::Slot as Is;
    Some(match slot {
        Is::Int => Kind::Int,
        Is::Bool => Kind::Bool,
        Is::Cell => Kind::Cell,
        Is::Cells => Kind::Cells,
        Is::Dir => Kind::Dir,
        Is::Dirs => Kind::Dirs,
        Is::Piece => Kind::Piece,
        Is::Player => Kind::Player,
        Is::Text => Kind::Text,
        Is::Rule | Is::Value | Is::Nothing => return None,
    })
}

fn category(builtin: &Builtin, signature: &Signature) -> Category {
    use builtins::Category as In;
    match (builtin.category, kind(signature.result)) {
        (_, Some(Kind::Bool)) => Category::Questions,
        (_, Some(Kind::Int | Kind::Text)) | (In::Numbers, _) => Category::Numbers,
        (In::Board | In::Pieces | In::Sets, _) => Category::Cells,
        (In::Directions, _) => Category::Directions,
        (In::Geometry, _) => Category::Lines,
        (In::Players, _) => Category::Control,
        (In::Endings, _) if !matches!(builtin.name, "illegal" | "again") => Category::Endings,
        (In::Changes | In::Endings, _) => Category::Moves,
    }
}

/// A parameter's slot. An example that names no built-in stands for the nearest name that fits.
fn slot(builtin: &Builtin, signature: &Signature, (name, slot): (&str, builtins::Slot)) -> Slot {
    use builtins::Slot as Is;
    match (slot, builtin.name, name) {
        (Is::Int, "lines" | "has_line", _) => value(INT, "3"),
        (Is::Int, "leaps", "b") => value(INT, "2"),
        (Is::Int, ..) => value(INT, "1"),
        (Is::Bool, ..) => value(BOOL, ""),
        (Is::Cell, _, "from" | "a") => value(&[Kind::Cell], "from"),
        (Is::Cell, ..) => value(&[Kind::Cell], "to"),
        (Is::Cells, ..) if signature.loops() => value(CELLS, ""),
        (Is::Cells, "run", "T") => value(CELLS, "theirs"),
        (Is::Cells, "put" | "remove" | "flood" | "run", "S") => value(CELLS, "to"),
        (Is::Cells, "shift" | "slide" | "around", _) => value(CELLS, "from"),
        (Is::Cells, ..) => value(CELLS, "mine"),
        (Is::Dir, ..) => value(&[Kind::Dir], "forward"),
        (Is::Dirs, ..) => value(DIRS, "compass"),
        (Is::Piece, ..) => value(&[Kind::Piece], "stone"),
        (Is::Player, ..) => value(&[Kind::Player], "me"),
        (Is::Rule, ..) => Slot::Use { of: Usage::Rule },
        (Is::Text | Is::Value | Is::Nothing, ..) => value(ANY, ""),
    }
}

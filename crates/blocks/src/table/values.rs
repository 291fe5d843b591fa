//! Values other than built-ins.

use plyground_lang::syntax::Op;

use crate::form::Category::{Cells, Control, Directions, Names, Numbers, Questions};
use crate::form::{
    ANY, BOOL, Binding, CELLS, Form, INT, Kind, MEMBERS, Part, Place, ROUND, Role, Slot, Usage,
    declare, menu, value, way,
};

/// Tighter than any operator.
const ATOM: u8 = u8::MAX;

pub(super) fn forms() -> Vec<Form> {
    [questions(), cells(), directions(), numbers(), names(), control()]
        .into_iter()
        .flatten()
        .collect()
}

pub(super) fn arguments(usual: usize) -> Part {
    Part::many(0, usual, [way("a value", "%1", "%1", [value(ANY, "")])]).marked(ROUND)
}

fn operand(op: Op, slot: Slot) -> Slot {
    slot.at(Place::Operand { least: op.strength() + 1, before: Some(op.strength()) })
}

/// Operands with operators of one strength between them, each given with its phrase.
fn chain(form: Form, operators: &[(&str, Op)], first: Slot, next: Slot) -> Form {
    let (phrase, op) = operators[0];
    let next = operand(op, next);
    let link = match operators {
        [_] => way("one more", &format!("{phrase} %1"), &format!("{} %1", op.symbol()), [next]),
        _ => {
            let menu = menu(operators.iter().map(|&(phrase, op)| (phrase, op.symbol())));
            way("one more", "%1 %2", "%1 %2", [menu, next])
        }
    };
    let links = match op.strength() == Op::Equal.strength() {
        true => Part::one_of([link]),
        false => Part::many(1, 1, [link]),
    };
    form.once("%1", "%1", [operand(op, first)]).part(links).binds(Binding::Chain(op.strength()))
}

fn prefix(form: Form, phrase: &str, text: &str, least: u8, slot: Slot) -> Form {
    let slot = slot.at(Place::Operand { least, before: None });
    form.once(phrase, text, [slot]).binds(Binding::Prefix(least))
}

#[rustfmt::skip]
fn questions() -> Vec<Form> {
    let question = |name, tip| Form::value(name, Questions, Kind::Bool, tip);
    let sizes = [(">", Op::Greater), ("≥", Op::GreaterOrEqual), ("<", Op::Less), ("≤", Op::LessOrEqual)];
    let member = &[Kind::Cell, Kind::Int, Kind::Dir, Kind::Piece, Kind::Player, Kind::Bool];
    vec![
        chain(question("in", "Whether a cell is in a set, a number in a range, or a value in a list."), &[("is in", Op::In), ("is not in", Op::NotIn)], value(member, "to"), value(MEMBERS, "theirs")),
        chain(question("equal", "Whether two values of one type are the same."), &[("=", Op::Equal), ("≠", Op::NotEqual)], value(ANY, "0"), value(ANY, "0")),
        chain(question("compare", "Compares two numbers."), &sizes, value(INT, "1"), value(INT, "0")),
        chain(question("and", "Whether all of them hold."), &[("and", Op::And)], value(BOOL, ""), value(BOOL, "")),
        chain(question("or", "Whether at least one of them holds."), &[("or", Op::Or)], value(BOOL, ""), value(BOOL, "")),
        prefix(question("not", "The opposite of a condition."), "not %1", "not %1", Op::Equal.strength(), value(BOOL, "")),
        question("truth", "Always yes, or always no.").once("%1", "%1", [menu([("true", "true"), ("false", "false")])]),
    ]
}

#[rustfmt::skip]
fn cells() -> Vec<Form> {
    let set = |name, tip| Form::value(name, Cells, Kind::Cells, tip);
    let over = value(CELLS, "empty").at(Place::Operand { least: Op::Range.strength(), before: None });
    vec![
        Form::value("owned", Cells, None, "The cells where a player has that kind of piece, or a player's own value of a variable.")
            .once("%1 %2", "%1 . %2", [menu([("my", "my"), ("their", "their")]), Slot::Use { of: Usage::Owned }]),
        set("cells", "Cells that you pick on the board.").once("cells %1", "[ %1 ]", [Slot::Cells]),
        Form::value("cell", Cells, Kind::Cell, "One cell that you pick on the board.").once("cell %1", "%1", [Slot::Cell]),
        chain(set("union", "The cells that are in at least one of them."), &[("together with", Op::Union)], value(CELLS, "empty"), value(CELLS, "theirs")),
        chain(set("intersection", "The cells that are in all of them."), &[("that are also", Op::Intersection)], value(CELLS, "dark"), value(CELLS, "empty")),
        chain(set("difference", "The cells of the first that are in none of the others."), &[("except", Op::Subtract)], value(CELLS, "all"), value(CELLS, "mine")),
        set("filter", "The cells of a set for which the condition holds.")
            .once("each %1 in %2 where %3", "[ %1 in %2 if %3 ]", [declare(Role::Member, "spot"), over, value(BOOL, "").inner()]),
    ]
}

const PLUS_MINUS: &[(&str, Op)] = &[("+", Op::Add), ("−", Op::Subtract)];

#[rustfmt::skip]
fn directions() -> Vec<Form> {
    let one = |name, tip| Form::value(name, Directions, Kind::Dir, tip);
    let list = |name, tip| Form::value(name, Directions, Kind::Dirs, tip);
    let (dir, dirs) = (&[Kind::Dir], &[Kind::Dirs]);
    vec![
        list("facing", "Directions that you pick, as the player to move sees them: up is forward.").once("my ways %1", "[ %1 ]", [Slot::Directions { facing: true }]),
        list("directions", "Directions that you pick, the same for both players: up is north.").once("ways %1", "[ %1 ]", [Slot::Directions { facing: false }]),
        chain(one("add_steps", "One step that goes as far as all of these together."), PLUS_MINUS, value(dir, "forward"), value(dir, "east")),
        chain(one("scale", "A step that is several times as long."), &[("×", Op::Multiply)], value(INT, "2"), value(&[Kind::Dir, Kind::Int], "forward")),
        prefix(one("reverse", "The step the other way."), "opposite of %1", "- %1", ATOM, value(dir, "forward")),
        chain(list("join_ways", "The directions of all these lists."), &[("and also", Op::Add)], value(dirs, "orthogonal"), value(dirs, "diagonal")),
    ]
}

#[rustfmt::skip]
fn numbers() -> Vec<Form> {
    let number = |name, tip| Form::value(name, Numbers, Kind::Int, tip);
    let products = [("×", Op::Multiply), ("÷", Op::Divide), ("mod", Op::Remainder)];
    vec![
        number("number", "A whole number.").once("%1", "%1", [Slot::Number]),
        chain(number("add", "Adds or subtracts."), PLUS_MINUS, value(INT, "1"), value(INT, "1")),
        chain(number("multiply", "Multiplies, divides and rounds down, or gives the remainder."), &products, value(INT, "2"), value(INT, "2")),
        prefix(number("negate", "The number with the other sign."), "minus %1", "- %1", ATOM, value(INT, "1")),
        chain(Form::value("range", Numbers, Kind::Range, "The numbers from one to the other, both included."), &[("up to", Op::Range)], value(INT, "1"), value(INT, "3")),
    ]
}

#[rustfmt::skip]
fn names() -> Vec<Form> {
    let named = |name, tip| Form::value(name, Names, None, tip).hidden();
    vec![
        named("name", "What this name stands for.").once("%1", "%1", [Slot::Use { of: Usage::Value }]),
        named("call", "What a definition gives for these values.")
            .once("%1", "%1", [Slot::Use { of: Usage::Call }])
            .part(arguments(1).always()),
        named("at", "The value of a variable for one cell.")
            .once("%1 at %2", "%1 [ %2 ]", [Slot::Use { of: Usage::PerCell }, value(&[Kind::Cell], "to")]),
        named("gap", "An empty slot in brackets.").once("?", "?", []),
        named("fold", "A loop that the language doesn't have.")
            .once("%1 of %2 for each %3 in %4", "%1 ( %2 for %3 in %4 )", [Slot::Use { of: Usage::Call }, value(ANY, "").inner(), declare(Role::Member, "spot"), value(MEMBERS, "mine")]),
    ]
}

#[rustfmt::skip]
fn control() -> Vec<Form> {
    let lists = &[Kind::List, Kind::Dirs];
    vec![
        Form::value("choose", Control, None, "The value after the first condition that holds, or else the last.")
            .part(Part::many(1, 1, [way("one more", "if %1 then %2 else", "if %1 then %2 else", [value(BOOL, ""), value(ANY, "1")])]))
            .once("%1", "%1", [value(ANY, "0")])
            .binds(Binding::Prefix(0)),
        Form::value("list", Control, None, "Values of one type. A list of single cells is a set.")
            .once("list of", "", [])
            .part(Part::many(0, 2, [way("a member", "%1", "%1", [value(ANY, "")])]).marked(["[", ",", "]"]).always()),
        chain(Form::value("join", Control, Kind::List, "The members of all these lists."), &[("followed by", Op::Add)], value(lists, ""), value(lists, "")),
    ]
}

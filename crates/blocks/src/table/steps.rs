//! Statements.

use super::annotation;
use super::values::arguments;
use crate::form::Category::{Control, Moves, Names, Notes};
use crate::form::{
    ANY, BOOL, Form, MEMBERS, Part, Place, Role, STEPS, Slot, Usage, declare, menu, value, way,
};

#[rustfmt::skip]
pub(super) fn forms() -> Vec<Form> {
    let local = |form: Form, phrase, keyword, example, verb, first| {
        form.once(phrase, keyword, [declare(Role::Local, example)]).maybe(annotation()).once(verb, "= %1", [value(ANY, first)])
    };
    let choice = |name, usual| {
        Form::step(name, Control, "Runs the steps of the first condition that holds.")
            .once("if %1 then %2", "if %1 { %2 }", [value(BOOL, ""), STEPS])
            .part(Part::many(0, 0, [way("else if", "else if %1 then %2", "else if %1 { %2 }", [value(BOOL, ""), STEPS])]))
            .part(Part { usual, ways: vec![way("else", "else %1", "else { %1 }", [STEPS])], ..Part::default() })
    };
    let target = Slot::Value { takes: ANY, example: "", inner: false, target: true, place: Place::Alone };
    let change = menu([("becomes", "="), ("goes up by", "+="), ("goes down by, or loses", "-="), ("gains the cells", "|="), ("keeps only", "&=")]);
    vec![
        choice("if", 0),
        choice("if_else", 1),
        Form::step("for", Control, "Runs its steps once for each cell of a set, or each member of a list or range.")
            .once("for each %1 in %2", "for %1 in %2", [declare(Role::Member, "spot"), value(MEMBERS, "mine")])
            .body(),
        Form::step("while", Control, "Runs its steps again and again, for as long as the condition holds.")
            .once("repeat while %1", "while %1", [value(BOOL, "")])
            .body(),
        Form::step("break", Control, "Leaves the innermost loop.").once("stop repeating", "break", []),
        Form::step("stop", Control, "Skips the remaining steps. A move is still made.").once("stop here", "return", []),
        Form::step("return", Control, "Ends a definition or the judging of a position, with this value.")
            .once("answer with %1", "return %1", [value(ANY, "0")]),
        Form::step("continue", Moves, "The same player goes on with that rule, if it has a choice. The values fix its first choices.")
            .once("go on with %1", "continue with %1", [Slot::Use { of: Usage::Rule }])
            .part(arguments(0)),
        Form::step("assign", Names, "Changes a variable.")
            .once("%1 %2 %3", "%1 %2 %3", [target, change, value(ANY, "1")]),
        local(Form::step("let", Names, "Gives a value a name, for the steps below."), "let %1", "let %1", "found", "be %1", "mine"),
        local(Form::step("local", Names, "A variable for the steps below, which is forgotten after them."), "keep %1", "var %1", "total", "starting as %1", "0"),
        Form::step("perform", Names, "Runs the steps of a definition.")
            .once("do %1", "%1", [Slot::Use { of: Usage::Procedure }])
            .part(arguments(0))
            .hidden(),
        Form::step("discard", Control, "Works out a value, and does nothing with it.")
            .once("work out %1", "%1", [value(ANY, "").at(Place::Alone)])
            .hidden(),
        Form::step("step_note", Notes, "A note for people, among steps.").once("note %1", "%1", [Slot::Note]),
    ]
}

//! Blocks that stand by themselves.

use plyground_lang::NOTATIONS;
use plyground_lang::syntax::Op;

use super::{annotation, types};
use crate::form::Category::{Endings, Game, Hints, Moves, Names, Notes};
use crate::form::{
    ANY, BOOL, CELLS, Form, INT, Kind, MEMBERS, Part, Place, ROUND, Role, Shape, Slot, declare,
    menu, value, way, words,
};

pub(super) fn forms() -> Vec<Form> {
    [game(), moves(), endings(), names(), others()].into_iter().flatten().collect()
}

#[rustfmt::skip]
fn game() -> Vec<Form> {
    let piece = || declare(Role::Piece, "stone king tower");
    let before_in = Place::Operand { least: Op::Range.strength(), before: Some(Op::In.strength()) };
    vec![
        Form::declaration("game", Game, "The name of the game.")
            .once("the game is called %1", "game %1", [Slot::Text { example: "My game" }]),
        Form::declaration("players", Game, "The two players. The first moves first.")
            .once("the players are", "players", [])
            .part(Part::many(1, 2, [way("a player", "%1", "%1", [declare(Role::Player, "Red Blue")])]).read("", "and").marked(["", ",", ""])),
        Form::declaration("board", Game, "The shape and size of the board. Each side is from 1 to 26.")
            .once("the board has %1 %2 wide and %3 high", "board %1 ( %2 , %3 )", [menu([("squares", "square"), ("hexagons", "hex")]), value(INT, "3"), value(INT, "3")])
            .maybe(way("which cells to keep", "\nbut only %1", "only %1", [value(CELLS, "dark")]))
            .maybe(way("row 1 at the top", "with row 1 at the top", "flipped", []))
            .maybe(way("skipping column i", "skipping column i", "without_i", [])),
        Form::declaration("piece", Game, "The kinds of piece. A letter stands for its piece in the text of moves.")
            .once("%1 called", "%1", [menu([("players have pieces", "piece"), ("nobody owns pieces", "neutral piece")])])
            .part(Part::many(1, 1, [
                way("a piece", "%1", "%1", [piece()]),
                way("a piece with a letter", "%1 with letter %2", "%1 %2", [piece(), Slot::Text { example: "s" }]),
            ]).read("", "and").marked(["", ",", ""])),
        Form::declaration("setup", Game, "Builds the start position. For each player, it runs once from each side of the board.")
            .once("at the start, %1", "setup %1", [menu([("for each player", "each player"), ("once", "")])])
            .body(),
        Form::declaration("about", Game, "The rules in words, for people. Several of these are joined.")
            .once("how to play: %1", "about %1", [Slot::Text { example: "Take turns." }]),
        Form::declaration("option", Game, "A number or a switch that players can set before a game.")
            .once("option %1 is usually %2", "option %1 = %2", [declare(Role::Option, "size"), value(&[Kind::Int, Kind::Bool], "5").at(before_in)])
            .maybe(way("its limits", "and may be %1", "in %1", [value(&[Kind::Range], "3..9")])),
        Form::declaration("notation", Game, "Reads and writes positions as players of that game do.")
            .once("write positions as in %1", "notation %1", [words(NOTATIONS.map(|(name, _)| name))]),
    ]
}

/// `labels` are those of a parameter with choices, and of one with a type.
fn parameters(usual: usize, labels: [&'static str; 2]) -> Part {
    let name = |examples| declare(Role::Member, examples);
    let ways = [
        way(labels[0], "\nchoose %1 among %2", "%1 in %2", [name("to"), value(MEMBERS, "empty")]),
        way(labels[1], "given %1 as %2", "%1 : %2", [name("at"), types()]),
        way("", "given %1", "%1", [name("at")]),
    ];
    Part::many(0, usual, ways).marked(ROUND)
}

#[rustfmt::skip]
fn rule(form: Form, phrase: &str, example: &'static str, given: &'static str) -> Form {
    let text = format!("{} %1", form.name);
    let spelling = Part::many(0, 0, [
        way("a value in the move's text", "%1", "{ %1 }", [value(&[Kind::Cell, Kind::Int, Kind::Piece, Kind::Text], "to")]),
        way("letters in the move's text", "%1", "%1", [Slot::Literal]),
    ]);
    form.once(phrase, &text, [declare(Role::Rule, example)])
        .part(parameters(1, ["a choice", given]))
        .maybe(way("a condition", "\nonly if %1", "if %1", [value(BOOL, "")]))
        .part(Part { quoted: true, ..spelling.read("\nwritten", "").marked(["written \"", "", "\""]) })
        .maybe(way("a priority for the computer", "\nwith priority %1", "priority %1", [value(INT, "1")]))
        .maybe(way("when the computer should look further", "\nlook further if %1", "noisy %1", [value(BOOL, "true")]))
        .body()
}

#[rustfmt::skip]
fn moves() -> Vec<Form> {
    vec![
        rule(Form::declaration("move", Moves, "A kind of move: what the player chooses, and what happens then."), "a move called %1", "place", ""),
        Form::declaration("after", Moves, "Runs after each whole move, still for the player who made it.")
            .once("after my move", "after move", [])
            .body(),
        Form::declaration("otherwise", Moves, "The moves below this are allowed only if none above it is.")
            .once("only if no move above is possible:", "otherwise", []),
        rule(Form::declaration("step", Moves, "A further part of a move, which “go on with” leads to."), "a further step called %1", "build", "a value that it is given"),
        Form::declaration("forbid", Moves, "No move may bring back an earlier arrangement of the pieces.")
            .once("no move may repeat a board", "forbid repeated board", []),
    ]
}

#[rustfmt::skip]
fn endings() -> Vec<Form> {
    vec![
        Form::declaration("when_stuck", Endings, "Runs if the player to move has no move. Unless it ends the game, that is a draw.")
            .once("when there is no move", "when stuck", [])
            .body(),
        Form::declaration("when", Endings, "Is tried at the start of each turn, for the player to move.")
            .once("when my turn starts and %1", "when %1", [value(BOOL, "")])
            .body(),
        Form::declaration("when_repeated", Endings, "Runs if this position has come up that often.")
            .once("when a position comes up %1 times", "when repeated %1", [value(INT, "3")])
            .body(),
        Form::declaration("payoff", Endings, "With 2, points are counted in halves: 15 is shown as 7.5.")
            .once("count %1 for each point", "payoff scale %1", [value(INT, "2")]),
    ]
}

#[rustfmt::skip]
fn variable(form: Form, phrase: &str, example: &'static str) -> Form {
    let text = format!("{} %1", form.name);
    let per = menu([("for the game", ""), ("for each player", "per player"), ("for each cell", "per cell")]);
    form.once(phrase, &text, [declare(Role::Variable, example)])
        .maybe(annotation())
        .once("%1 starts as %2", "%1 = %2", [per, value(&[Kind::Int, Kind::Bool, Kind::Cells, Kind::Cell], "0")])
}

#[rustfmt::skip]
fn names() -> Vec<Form> {
    let head = |form: Form, phrase, example| {
        form.once(phrase, "def %1", [declare(Role::Definition, example)]).part(parameters(0, ["", "a value that it is given"]))
    };
    vec![
        variable(Form::declaration("var", Names, "Something that the game remembers: a number, true or false, or cells."), "variable %1", "score"),
        variable(Form::declaration("clock", Names, "A number that doesn't count when positions are compared for repetition."), "clock %1", "quiet"),
        head(Form::declaration("formula", Names, "Gives a value a name. It is worked out afresh wherever the name is used."), "define %1", "goal")
            .once("as %1", "= %1", [value(ANY, "")]),
        head(Form::declaration("procedure", Names, "Gives some steps a name. They may answer with a value."), "to do %1", "task")
            .body(),
    ]
}

#[rustfmt::skip]
fn others() -> Vec<Form> {
    let draft = |name, slot| {
        Form::declaration(name, Notes, "The game ignores whatever is in here.").once("ignore for now %1", "draft { %1 }", [slot])
    };
    vec![
        Form::declaration("evaluate", Hints, "Tells the computer how good a position is for the player to move. Answer with a larger number for a better one.")
            .once("to judge my position", "evaluate", [])
            .body(),
        Form::declaration("depth", Hints, "How far minimax and alpha-beta look ahead when they are given no limit.")
            .once("look %1 moves ahead", "depth %1", [value(INT, "4")]),
        Form::declaration("note", Notes, "A note for people, among the rules.").once("note %1", "%1", [Slot::Note]),
        draft("draft", Slot::Stack { of: Shape::Declaration }),
        draft("draft_steps", Slot::Stack { of: Shape::Step }).hidden(),
        Form::declaration("draft_text", Notes, "Ignored text that isn't rules. It can be changed in the Rules view.")
            .once("ignore the text %1", "draft %1", [Slot::Raw])
            .hidden(),
    ]
}

//! Writes a surveyed script in the rule language.

mod code;
mod comments;
mod expr;
mod function;
mod helpers;
mod names;
mod stmt;

use std::collections::HashMap;

use plyground_core::{Board, Cell, Shape};

use super::machine::Machine;
use super::origin::Line;
use super::survey::{Gives, Survey};
use super::syntax::expressions;
use crate::source::printable;
use crate::{Source, Span};
use code::{Binds, Code};
use comments::Comments;
use names::Names;

/// Recursion is unrolled deep enough to visit every cell, within these bounds.
const RECURSION: (usize, usize) = (64, 400);
/// Fewer levels are written if all together would have more expressions than this.
const RECURSIVE_EXPRESSIONS: usize = 30_000;
/// No game is longer than this.
const MAX_DEPTH: i32 = plyground_core::limits::MOVES_PER_GAME as i32;

/// What the parts of a translation share.
struct Game<'s> {
    survey: &'s Survey<'s>,
    /// The names of each function: one for each level of recursion, and one for going too deep.
    functions: Vec<Vec<String>>,
    globals: HashMap<&'s str, String>,
    /// The name of the `win` that we supply.
    win: String,
    /// The helpers in use, each with its first use.
    used: HashMap<&'static str, Span>,
}

pub(super) fn game(source: &Source, title: &str, survey: &Survey, start: &Machine) -> Vec<Line> {
    let (script, stones) = (survey.script, start_cells(start));
    let mut game = Game::new(survey, start, &stones);
    let mut comments = Comments::new(source, &script.comments);
    let first_global = script.globals.first().map(|&(_, span)| span);
    let first = first_global.into_iter().fold(script.functions[0].head, Span::min);
    let mut lines = comments.before(first).lines();

    // Functions and globals take their comments in the script's order.
    let globals = script.globals.iter().enumerate().map(|(id, (_, span))| (*span, false, id));
    let functions =
        script.functions.iter().enumerate().map(|(id, function)| (function.head, true, id));
    let mut items: Vec<_> = globals.chain(functions).collect();
    items.sort_unstable();
    let (mut init, mut variables, mut defs, mut deeper) = (vec![], vec![], vec![], vec![]);
    for (span, is_function, id) in items {
        if !is_function {
            variables.extend(comments.before(span).lines());
            let line = game.global(&script.globals[id].0, start, span);
            variables.push(Line { comment: comments.beside(span), ..line });
            continue;
        }
        let function = &script.functions[id];
        let own = comments.through(function.end);
        if survey.in_play.contains(&id) {
            defs.extend(function::write(&mut game, id, 0, own));
            for level in 1..game.functions[id].len() {
                deeper.extend(function::write(&mut game, id, level, Comments::new(source, &[])));
            }
        } else if function.name == "init" {
            init = own.lines();
        } else {
            let note = format!("# `{}` is left out, since no move uses it.", function.name);
            defs.extend([Line::default(), Line::comment(note)]);
            defs.extend(own.lines());
        }
    }
    defs.extend(comments.lines());

    let span = script.functions[survey.ids["init"]].head;
    let title = printable(title).replace(['"', '\\', '\t'], " ");
    let title = Source::new("", &title).text().replace('\n', " ");
    lines.push(Line::new(format!("game \"{title}\""), span));
    lines.extend([Line::new("players First, Second", span), Line::default()]);
    lines.extend(init);
    lines.extend(declarations(start).into_iter().map(|code| Line::new(code, span)));
    lines.extend(variables);
    lines.extend(game.host(start, &stones));
    lines.extend(defs);
    lines.extend([Line::default(), Line::comment("# The built-ins of classic scripts.")]);
    lines.extend(helpers::definitions(game.used, (start.width, start.height), &game.win));
    if !deeper.is_empty() {
        let note = "# A `def` can't use itself, so each level of recursion has a copy.";
        lines.extend([Line::default(), Line::comment(note)]);
        lines.extend(deeper);
    }
    lines
}

/// The names of each colour's cells in the start position.
fn start_cells(start: &Machine) -> [Vec<String>; 2] {
    let board = Board::new(Shape::Square, start.width as u8, start.height as u8);
    [1, 2].map(|colour| {
        let own = start.cells.iter().filter(|&(_, &found)| found == colour);
        own.map(|(&(y, x), _)| board.name(Cell::new(x as u8, y as u8))).collect()
    })
}

fn declarations(start: &Machine) -> Vec<String> {
    let board = format!("board square({}, {}) flipped", start.width, start.height);
    let depth = start.depth.map(|depth| format!("depth {}", depth.clamp(0, MAX_DEPTH - 1) + 1));
    let rest = ["", "var score per player = 0"].map(String::from);
    [board, "piece stone".into()].into_iter().chain(depth).chain(rest).collect()
}

impl<'s> Game<'s> {
    fn new(survey: &'s Survey<'s>, start: &Machine, stones: &[Vec<String>; 2]) -> Game<'s> {
        let script = survey.script;
        let mut names = Names::outside(stones.iter().flatten().map(String::as_str));
        let globals = || script.globals.iter().map(|(name, _)| name.as_str());
        let functions = script.functions.iter().map(|function| function.name.as_str());
        let mut taken = names.take_all(&functions.chain(globals()).collect::<Vec<_>>());
        let globals = globals().zip(taken.split_off(script.functions.len())).collect();

        let recursive = survey.in_play.iter().filter(|&&id| survey.is_recursive(id));
        let size: usize = recursive.map(|&id| expressions(&script.functions[id].body).len()).sum();
        let levels = ((start.width * start.height + 2) as usize).clamp(RECURSION.0, RECURSION.1);
        let levels = levels.min(RECURSIVE_EXPRESSIONS / size.max(1)).max(2);
        let functions = taken.into_iter().enumerate().map(|(id, name)| {
            let mut all = vec![name.clone()];
            if survey.is_recursive(id) && survey.in_play.contains(&id) {
                all.extend((2..=levels).map(|level| names.take(&format!("{name}_{level}"))));
                all.push(names.take(&format!("{name}_too_deep")));
            }
            all
        });
        let functions = functions.collect();
        Game { survey, functions, globals, win: names.take("win"), used: HashMap::new() }
    }

    /// A global that only `init` assigns is a constant, and no part of the position.
    fn global(&self, name: &str, start: &Machine, span: Span) -> Line {
        let word = if self.survey.changing.contains(name) { "var" } else { "def" };
        let value = Code::int(start.globals[name]).text();
        Line::new(format!("{word} {} = {value}", self.globals[name]), span)
    }

    /// The statements and the result of a call by the host.
    fn hosted(&self, name: &str, param0: &[Code]) -> (Option<String>, Code) {
        let id = self.survey.ids[name];
        let facts = &self.survey.facts[id];
        let given = param0.iter().cloned().chain(std::iter::repeat(Code::int(0)));
        let widths: Vec<_> = (0..facts.parameters).map(|at| function::width(facts, at)).collect();
        let values: Vec<_> = given.take(widths.iter().sum()).collect();
        let call = Code::call(&self.functions[id][0], &values, facts.gives == Gives::Truth);
        if facts.gives == Gives::Nothing || name == "makeMove" {
            return (Some(call.text()), Code::bool(false));
        }
        (None, call.truth())
    }

    /// The declarations that do what the original's host program does.
    fn host(&mut self, start: &Machine, stones: &[Vec<String>; 2]) -> Vec<Line> {
        let survey = self.survey;
        let head = |name| survey.script.functions[survey.ids[name]].head;
        let is_question = |name| {
            let facts = &survey.facts[survey.ids[name]];
            !facts.changes && facts.gives != Gives::Nothing
        };
        let value = |text| Code::new(text, Binds::Sum, false);
        let mut lines = Vec::new();
        let mut add = |name, codes: Vec<String>| {
            lines.extend(codes.into_iter().map(|code| Line::new(code, head(name))));
        };
        self.used.insert("mover", head("checkMove"));
        let ask_end = |colour| {
            let (call, over) = self.hosted("endGame", &[value(colour)]);
            call.unwrap_or_else(|| format!("over = {}", over.text()))
        };

        let mut setup = Vec::new();
        for (side, (player, whose)) in [("First", "my"), ("Second", "their")].iter().enumerate() {
            if !stones[side].is_empty() {
                setup.push(format!("put(stone, [{}], {player})", stones[side].join(", ")));
            }
            if start.scores[side] != 0 {
                setup.push(format!("{whose}.score = {}", Code::int(start.scores[side]).text()));
            }
        }
        if !is_question("endGame") {
            add("endGame", vec!["var over = false".into()]);
            setup.push(ask_end("1"));
        }
        if !setup.is_empty() {
            add("init", [vec![String::new(), "setup {".into()], setup, vec!["}".into()]].concat());
        }

        let param0 = ["mover", "column_of(to) - 1", "row_of(to) - 1"].map(value);
        let (call, legal) = self.hosted("checkMove", &param0);
        let mut rule = vec![String::new()];
        if is_question("checkMove") {
            rule.push(format!("move place(to in all) if {} {{", legal.text()));
        } else {
            rule.push("move place(to in all) {".into());
            rule.extend(call);
            rule.push(format!("if {} {{ illegal }}", legal.negated().text()));
        }
        add("checkMove", rule);
        add("makeMove", self.hosted("makeMove", &param0).0.into_iter().collect());
        let mut over = self.hosted("endGame", &[value("mover")]).1.text();
        if !is_question("endGame") {
            add("endGame", vec![ask_end("3 - mover")]);
            over = "over".into();
        }
        let lead = "my.score - their.score";
        add("makeMove", vec!["}".into(), String::new()]);
        add("endGame", vec![format!("when {over} {{ finish({lead}) }}")]);
        add("endGame", vec![format!("when stuck {{ finish({lead}) }}"), String::new()]);
        add("makeMove", vec![format!("evaluate {{ return {lead} }}")]);
        lines
    }
}

//! Text to blocks and back.

use std::collections::BTreeSet;
use std::path::Path;

use plyground_blocks::{Error, Fill, Kind, Program, Shape, constants, forms, read, write};
use plyground_core::Rng;
use plyground_core::look::HINTS;
use plyground_lang::builtins::BUILTINS;
use plyground_lang::format::format;
use plyground_lang::{KEYWORDS, Source};

const UNTIDY: &str = include_str!("../../lang/tests/format/untidy.game");
const ODD: &str = include_str!("odd.game");

fn games() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["games", "bench/games"].map(|it| std::fs::read_dir(root.join(it)).unwrap());
    let mut paths: Vec<_> = folders.into_iter().flatten().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|end| end == "game"));
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// Holds the round trip against the formatter, and gives the blocks.
#[track_caller]
fn round_trip(text: &str) -> Program {
    let tidy = format(&Source::new("", text)).unwrap_or_else(|it| panic!("{text}\n{it}"));
    let program = read(text).unwrap_or_else(|it| panic!("{text}\n{it}")).program;
    let written = write(&program).unwrap_or_else(|it| panic!("{text}\n{it}")).text;
    let differing = tidy.lines().zip(written.lines()).find(|(ours, theirs)| ours != theirs);
    assert!(written == tidy, "{differing:#?}\n{tidy}\nbecame\n{written}");
    program
}

fn used(program: &Program) -> BTreeSet<&str> {
    program.nodes.iter().map(|node| node.form.as_str()).collect()
}

#[test]
fn every_game_comes_back_from_blocks_of_the_toolbox() {
    let games = games();
    assert!(games.len() >= 15);
    let own = ["name", "call", "at", "perform"];
    for text in games {
        for name in used(&round_trip(&text)) {
            let form = forms().iter().find(|form| form.name == name).unwrap();
            assert!(form.offered || own.contains(&name), "{name} in\n{text}");
        }
    }
}

#[test]
fn comments_come_back_from_anywhere() {
    let (rng, mut tried) = (&mut Rng::new(9), 0);
    let samples = [games(), vec![UNTIDY.into(), ODD.into()]].concat();
    let paragraphs = samples.iter().flat_map(|text| text.split("\n\n"));
    for paragraph in paragraphs.filter(|it| format(&Source::new("", it)).is_ok()) {
        let mut text = paragraph.to_owned();
        for number in 0..paragraph.len().min(400) / 10 {
            let places = text.match_indices([' ', ',', '(', ')', '[', ']', '{', '}', '\n']);
            let places: Vec<_> = places.flat_map(|(at, _)| [at, at + 1]).collect();
            let at = places[rng.below(places.len() as u64) as usize];
            let lead = [" ", "\n", "\n\n"][rng.below(3) as usize];
            let mark = ["# ", "#", "## ", "#  "][rng.below(4) as usize];
            let next = format!("{}{lead}{mark}c{number}\n{}", &text[..at], &text[at..]);
            if format(&Source::new("", &next)).is_ok() {
                round_trip(&next);
                (text, tried) = (next, tried + 1);
            }
        }
    }
    assert!(tried > 1500, "{tried}");
}

#[test]
fn every_construct_and_built_in_has_a_block() {
    let mut texts = [games(), vec![UNTIDY.into(), ODD.into()]].concat();
    for builtin in BUILTINS {
        for (at, signature) in builtin.signatures.iter().enumerate() {
            let usage = builtin.usage(signature).replace("(c)", "(a1)");
            let program = round_trip(&format!("draft {{ {usage} }}"));
            let block = &program.nodes[program.stacks[0][0]];
            let is_listed = block.form == "name" && constants().iter().any(|it| it.name == usage);
            assert!(
                is_listed || block.form == format!("{}.{at}", builtin.name),
                "{usage}: {block:?}"
            );
            texts.push(format!("draft {{ {usage} }}"));
        }
    }
    for hint in HINTS {
        let text = format!("look {}", hint.example);
        assert!(used(&round_trip(&text)).contains(&*format!("look.{}", hint.name)), "{text}");
        texts.push(text);
    }
    for keyword in KEYWORDS {
        assert!(
            texts.iter().any(|it| it.lines().any(|line| line.starts_with(keyword))),
            "{keyword}"
        );
    }
    // The reader matches on every node of the syntax tree, so here each form must be met.
    let programs: Vec<_> = texts.iter().map(|text| round_trip(text)).collect();
    let met: BTreeSet<_> = programs.iter().flat_map(used).chain(["if_else"]).collect();
    assert_eq!(met, forms().iter().map(|form| form.name.as_str()).collect());
}

#[test]
fn each_phrase_shows_each_slot_once() {
    for form in forms() {
        assert!(form.tip.ends_with('.'), "{}", form.name);
        for way in form.parts.iter().flat_map(|part| &part.ways) {
            let mut shown: Vec<_> = way.phrase.split('%').skip(1).map(|it| &it[..1]).collect();
            shown.sort();
            let slots: Vec<_> = (1..=way.slots.len()).map(|it| it.to_string()).collect();
            assert_eq!(shown, slots, "{}", form.name);
        }
    }
}

#[test]
fn a_symbol_becomes_the_block_for_its_type() {
    let head =
        "players A, B\nboard square(4, 4)\npiece p\ndef s = mine\ndef d = north\ndef n = 1\n\n";
    for (value, form) in [
        ("s - s", "difference"),
        ("n - n", "add"),
        ("d - d", "add_steps"),
        ("[d] + [d]", "join_ways"),
        ("[p] + [p]", "join"),
        ("n * d", "scale"),
        ("-d", "reverse"),
        ("-3", "number"),
        ("[a1, b2]", "cells"),
        ("[north + east, dir(-1, 2)]", "directions"),
        ("[2 * forward + west, east]", "facing"),
        ("[east + north]", "list"),
        ("home(a1)", "home.0"),
        ("home(s)", "home.1"),
    ] {
        let program = round_trip(&format!("{head}def it = {value}"));
        assert_eq!(program.nodes[program.nodes.len() - 2].form, form, "{value}");
    }
}

#[test]
fn loose_blocks_and_empty_slots_reopen_as_they_were() {
    let text = "move m(to in ?) { put(?, to) }\n\ndraft {\n  win\n  lose\n}\n\ndraft { all - ? }\n";
    let program = round_trip(text);
    let shape = |stack: &Vec<usize>| {
        let form = forms().iter().find(|it| it.name == program.nodes[stack[0]].form).unwrap();
        (form.name.as_str(), form.shape, stack.len())
    };
    let expected = [
        ("move", Shape::Declaration, 1),
        ("win.0", Shape::Step, 2),
        ("difference", Shape::Value, 1),
    ];
    assert_eq!(program.stacks.iter().map(shape).collect::<Vec<_>>(), expected);
}

/// Puts each value into each slot of each other, as dragging may.
#[test]
fn a_value_keeps_its_meaning_in_any_slot() {
    let values = [
        "a or b",
        "a and b",
        "not a",
        "a == b",
        "a in b",
        "a..b",
        "a | b",
        "a & b",
        "all - b",
        "a - b",
        "a + b",
        "a * b",
        "-a",
        "-1",
        "if a then b else c",
        "[x in a if b]",
        "f(a)",
    ];
    let shape = |program: &Program, id: usize| outline(program, &Fill::Value(Some(id)));
    for (outer, middle, inner) in values.iter().flat_map(|outer| {
        values.iter().flat_map(move |middle| {
            ["not a", "if a then b else c", "a & b"].map(|it| (outer, middle, it))
        })
    }) {
        let base =
            read(&format!("def i = {inner}\ndef m = {middle}\ndef o = {outer}")).unwrap().program;
        let [i, m, o] = [0, 1, 2].map(|at| base.stacks[0][at] - 1);
        let slots = |id: usize| {
            let fills = base.nodes[id].parts.iter().flatten().flat_map(|row| &row.fills);
            fills
                .enumerate()
                .filter(|(_, it)| matches!(it, Fill::Value(_)))
                .map(|it| it.0)
                .collect::<Vec<_>>()
        };
        for (in_outer, in_middle) in
            slots(o).into_iter().flat_map(|a| slots(m).pop().map(|b| (a, b)))
        {
            let mut program = Program { stacks: vec![vec![o]], ..base.clone() };
            for (parent, slot, child) in [(o, in_outer, m), (m, in_middle, i)] {
                let mut fills =
                    program.nodes[parent].parts.iter_mut().flatten().flat_map(|it| &mut it.fills);
                *fills.nth(slot).unwrap() = Fill::Value(Some(child));
            }
            let text = write(&program)
                .unwrap_or_else(|it| panic!("{outer}; {middle}; {inner}\n{it}"))
                .text;
            let again = read(&text).unwrap().program;
            let is_flattened = text.contains("else if");
            assert!(
                is_flattened || shape(&again, again.stacks[0][0]) == shape(&program, o),
                "{text}"
            );
            assert!(again.nodes.iter().all(|node| node.brackets == 0), "{text}");
        }
    }
}

/// The nesting of blocks, with the names in them.
fn outline(program: &Program, fill: &Fill) -> String {
    match fill {
        &Fill::Value(Some(id)) => {
            let fills = program.nodes[id].parts.iter().flatten().flat_map(|row| &row.fills);
            format!("({})", fills.map(|it| outline(program, it)).collect::<String>())
        }
        Fill::Word(word) if word.starts_with(char::is_alphabetic) => word.clone(),
        _ => String::new(),
    }
}

#[test]
fn facts_give_places_and_types_in_spite_of_mistakes() {
    let text = "players A,B;board square(3,3)\nmove мой(to in (empty)&?, n in 1..2){put(x,to)}";
    let found = read(text).unwrap();
    let written = write(&found.program).unwrap();
    for (findings, text) in [(&found.findings, text), (&written.findings, &written.text)] {
        let fact = |form| {
            &findings.facts[found.program.nodes.iter().position(|it| it.form == form).unwrap()]
        };
        let covered = |form| &text[fact(form).span[0] as usize..fact(form).span[1] as usize];
        assert_eq!((covered("name"), fact("name").gives), ("(empty)", Some(Kind::Cells)));
        assert_eq!(fact("move").declares, [None, None, Some(Kind::Int)]);
        assert!(covered("put.0").starts_with("put(") && findings.board.is_some());
    }
    assert_eq!(
        found.findings.facts.iter().find(|it| it.gives == Some(Kind::Cells)).unwrap().from,
        [2, 16]
    );
}

#[test]
fn typed_words_stay_words() {
    let refusal = |text: &str, form: &str, word: &str| {
        let mut program = read(text).unwrap().program;
        let node = program.nodes.iter_mut().find(|node| node.form == form).unwrap();
        let mut fills = node.parts.iter_mut().flatten().flat_map(|row| &mut row.fills);
        *fills.rfind(|fill| matches!(fill, Fill::Word(_))).unwrap() = Fill::Word(word.into());
        write(&program).map(|it| it.text).map_err(|it| it.to_string())
    };
    for (text, form, word) in [
        ("game \"a\"", "game", "a\"; players X, Y; about \"b"),
        ("game \"a\"", "game", "two\u{2028}lines"),
        ("def a = 1", "formula", "a = 2; def b"),
        ("def a = 1", "formula", "if"),
        ("def a = 1", "number", "1 + 1"),
        ("def a = [a1]", "cells", "a1]"),
        ("def a = [north]", "directions", "9,9"),
        ("move m written \"a\" {}", "move", "{to}"),
        ("notation go", "notation", "go; depth 1"),
    ] {
        assert!(refusal(text, form, word).unwrap_err().contains("can't be"), "{word}");
    }
    assert_eq!(refusal("# a", "note", "one\nplayers X, Y").unwrap(), "# one players X, Y\n");
}

#[test]
fn blocks_that_make_no_tree_are_refused() {
    let good = read("def a = -b").unwrap().program;
    let changes: [fn(&mut Program); 5] = [
        |it| it.nodes[1].parts[0][0].fills[0] = Fill::Value(Some(1)),
        |it| it.nodes[1].parts[0][0].fills[0] = Fill::Value(Some(7)),
        |it| it.nodes[1].parts[0].clear(),
        |it| it.nodes[1].form = "nothing".into(),
        |it| it.stacks[0].push(0),
    ];
    for change in changes {
        let mut program = good.clone();
        change(&mut program);
        assert!(matches!(write(&program), Err(Error::Block(_))), "{program:?}");
    }
    assert!(matches!(read("move ("), Err(Error::Syntax(_))));
}

#[test]
fn the_deepest_file_comes_back() {
    let (open, close) = ("a and b + (".repeat(198), ")".repeat(198));
    round_trip(&format!("def deep = {open}1{close}"));
    round_trip(&format!("setup {}{}", "{ if a ".repeat(198), "{}".to_owned() + &"}".repeat(198)));
    round_trip("");
}

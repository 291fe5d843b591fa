//! `docs/language.md` against the language. `UPDATE_DOCS=1` rewrites its table of built-ins.

use std::fmt::Write;

use plyground_lang::builtins::{BUILTINS, Builtin, Slot};
use plyground_lang::{Source, check};
use plyground_testkit::{Oracle, conformance};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/language.md");

fn page() -> String {
    std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n")
}

fn row(builtin: &Builtin) -> String {
    let usages: Vec<_> = builtin
        .signatures
        .iter()
        .map(|signature| format!("`{}`", builtin.usage(signature)))
        .collect();
    let types = builtin.signatures.iter().map(|signature| {
        let slots: Vec<_> = signature.parameters.iter().map(|(_, slot)| slot.to_string()).collect();
        match (slots.join(", "), signature.result) {
            (values, Slot::Nothing) => values,
            (values, result) if values.is_empty() => result.to_string(),
            (values, result) => format!("{values} → {result}"),
        }
    });
    let types: Vec<_> = types.collect();
    format!("| {} | {} | {} |", usages.join("<br>"), types.join("<br>"), builtin.meaning)
}

#[test]
fn the_table_of_built_ins_is_current() {
    let mut table = String::from("\n");
    for group in BUILTINS.chunk_by(|a, b| a.category == b.category) {
        writeln!(
            table,
            "\n**{:?}**\n\n| Name | Types | Meaning |\n| --- | --- | --- |",
            group[0].category
        )
        .unwrap();
        group.iter().for_each(|builtin| writeln!(table, "{}", row(builtin)).unwrap());
    }
    let (page, start, end) = (page(), "<!-- built-ins -->", "\n<!-- end of built-ins -->");
    let (before, rest) = page.split_once(start).unwrap();
    let (current, after) = rest.split_once(end).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, [before, start, &table, end, after].concat()).unwrap();
    } else {
        assert!(current == table, "run this test with UPDATE_DOCS=1 to bring the page up to date");
    }
}

/// The text of each code block with this tag.
fn blocks(page: &str, tag: &str) -> Vec<String> {
    let fenced = page.split("```").skip(1).step_by(2);
    let found: Vec<_> = fenced
        .filter_map(|block| Some(block.strip_prefix(tag)?.strip_prefix('\n')?.to_owned()))
        .collect();
    assert!(!found.is_empty(), "the page has no `{tag}` block");
    found
}

#[test]
fn each_example_is_a_game_that_runs() {
    for text in blocks(&page(), "game") {
        let checked = check(&Source::new("example", &text), &[])
            .unwrap_or_else(|problems| panic!("{problems}"));
        assert!(checked.warnings.is_empty(), "{}", checked.warnings);
        conformance(&Oracle::new(checked.rules).unwrap(), 1, 3).unwrap();
    }
}

#[test]
fn each_claim_holds() {
    for claim in blocks(&page(), "claims").concat().lines() {
        let text = format!("players A, B\nboard square(8, 8)\nvar holds = {claim}");
        let checked = check(&Source::new("claim", &text), &[])
            .unwrap_or_else(|problems| panic!("{problems}"));
        assert_eq!(checked.rules.vars[0].initial, plyground_core::Value::Bool(true), "{claim}");
    }
}

#[test]
fn the_message_shown_is_the_real_one() {
    let page = page();
    let wrong = blocks(&page, "game")[0].replace("to in empty", "to in emtpy");
    let problems = check(&Source::new("three.game", &wrong), &[]).unwrap_err();
    assert_eq!(blocks(&page, "text")[0].trim_end(), problems.to_string());
}

#[test]
fn the_page_on_looks_has_each_hint_and_word() {
    use plyground_core::look::{COLOURS, HINTS, SHAPES, STYLES};

    let page = include_str!("../../../docs/look.md");
    let words = STYLES.into_iter().chain(SHAPES).chain(COLOURS.map(|(name, _)| name));
    for word in HINTS.iter().map(|hint| hint.example).chain(words) {
        assert!(page.contains(&format!("`{word}`")), "the page lacks `{word}`");
    }
}

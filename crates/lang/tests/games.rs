//! The bundled games, and the examples of the design where they lie beside the repository.

use std::path::Path;

use plyground_lang::{Source, check};

fn check_folder(folder: &Path) -> usize {
    let mut count = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "game") {
            let bytes = std::fs::read(&path).unwrap();
            let source = Source::from_bytes(&path.to_string_lossy(), &bytes).unwrap();
            let checked = check(&source, &[]).unwrap_or_else(|problems| panic!("{problems}"));
            assert!(checked.warnings.is_empty(), "{}", checked.warnings);
            count += 1;
        }
    }
    count
}

#[test]
fn games_check_without_warnings() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    assert!(check_folder(&root.join("games")) >= 15);
    let examples = root.join("../shared/design/examples");
    if examples.is_dir() {
        assert!(check_folder(&examples) > 0);
    }
}

#[test]
fn info_has_the_depth_and_the_rules() {
    let text = "option depth = 3\nplayers A, B\ndepth depth + 1\n\
        move go { var depth = 0\ndepth += 1\ncontinue with on }\n  step on {}";
    let info = |text| check(&Source::new("a.game", text), &[]).unwrap().rules.info;
    let found = info(text);
    assert_eq!(found.depth, Some(4));
    let rules = found.rules.iter().map(|rule| (&*rule.name, rule.place.as_ref().unwrap().line));
    assert_eq!(rules.collect::<Vec<_>>(), [("go", 4), ("on", 7)]);
    assert_eq!(info("players A, B").depth, None);
}

#[test]
fn a_hex_board_has_six_directions_while_it_is_sized() {
    let text = "players A, B\nboard hex(sum(1 for d in compass), 3)\nmove go { win }";
    let info = check(&Source::new("a.game", text), &[]).unwrap().rules.info;
    assert_eq!(info.board.unwrap().width, 6);
}

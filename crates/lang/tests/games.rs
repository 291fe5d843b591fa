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

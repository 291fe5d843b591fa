//! `fmt`, as a command. The layout itself is tested in the language's crate.

use std::fs;

use serde_json::json;

use crate::support::{Folder, failure, json, run, run_typing};

const UNTIDY: &str = "players Ä,B # two\nmove pass{draw}";
const TIDY: &str = "players Ä, B  # two\nmove pass { draw }\n";

#[test]
fn files_are_rewritten_once() {
    let folder = Folder::new();
    let (untidy, tidy) = (folder.file("a.game", UNTIDY), folder.file("b.game", TIDY));
    let modified = || fs::metadata(&tidy).unwrap().modified().unwrap();
    let before = modified();
    assert_eq!(json(&["fmt", &untidy, &tidy]), json!({ "ok": true, "changed": [untidy] }));
    assert_eq!(fs::read_to_string(&untidy).unwrap(), TIDY);
    assert_eq!(modified(), before);
    assert_eq!(run(&["fmt", &untidy, &tidy]).out, "2 files are in the standard layout already.\n");
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 2);
}

#[test]
fn check_shows_the_changes_and_writes_nothing() {
    let folder = Folder::new();
    let (untidy, tidy) = (folder.file("a.game", UNTIDY), folder.file("b.game", TIDY));
    let checked = run(&["fmt", "--check", &tidy, &untidy]);
    assert_eq!(checked.status, 1);
    assert!(checked.out.contains("-players Ä,B # two\n"), "{checked:?}");
    assert!(checked.out.contains("+move pass { draw }\n"), "{checked:?}");
    assert!(checked.err.contains(&untidy) && !checked.err.contains(&tidy), "{checked:?}");
    assert_eq!(failure(&["fmt", "--check", &untidy], 1, "a.game")["changed"], json!([untidy]));
    assert_eq!(fs::read_to_string(&untidy).unwrap(), UNTIDY);
    assert_eq!(json(&["fmt", "--check", &tidy])["ok"], true);
}

#[test]
fn a_broken_file_stays_as_it_is_and_stops_no_other() {
    let folder = Folder::new();
    let (broken, untidy) = (folder.file("a.game", "\nmove  a {"), folder.file("b.game", UNTIDY));
    let report = failure(&["fmt", &broken, &folder.path("lost.game"), &untidy], 1, "never closed");
    assert_eq!(report["problems"][0]["line"], 2);
    assert!(report["error"].as_str().unwrap().contains("lost.game"));
    assert_eq!(fs::read_to_string(&broken).unwrap(), "\nmove  a {");
    assert_eq!(fs::read_to_string(&untidy).unwrap(), TIDY);
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = Folder::new();
    for encode in encodings {
        for (bom, line_end) in [("", "\n"), ("\u{feff}", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n")]
        {
            let saved = |text: &str| encode(&format!("{bom}{}", text.replace('\n', line_end)));
            let file = folder.file("a.game", saved(UNTIDY));
            json(&["fmt", &file]);
            assert_eq!(fs::read(&file).unwrap(), saved(TIDY));
            json(&["fmt", "--check", &file]);
        }
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let (file, link) = (folder.file("a.game", UNTIDY), folder.path("link.game"));
    symlink(&file, &link).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
    failure(&["fmt", &link], 1, "read-only");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    json(&["fmt", &link]);
    assert!(fs::symlink_metadata(&link).unwrap().is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_to_string(&file).unwrap(), TIDY);
}

#[test]
fn a_dash_reads_standard_input() {
    let piped = run_typing(&["fmt", "-"], UNTIDY.as_bytes());
    assert_eq!((piped.status, piped.out.as_str(), piped.err.as_str()), (0, TIDY, ""));
    assert_eq!(run_typing(&["fmt", "-", "--json"], UNTIDY.as_bytes()).json()["text"], TIDY);
    assert_eq!(run_typing(&["fmt", "-", "--check"], UNTIDY.as_bytes()).status, 1);
    assert_eq!(run_typing(&["fmt", "-", "--check"], TIDY.as_bytes()).status, 0);
    let broken = run_typing(&["fmt", "-"], b"move a {");
    assert_eq!((broken.status, broken.out.as_str()), (1, ""));
    failure(&["fmt", "-", "a.game"], 2, "without other files");
}

#[test]
fn other_things_are_refused_with_advice() {
    let folder = Folder::new();
    folder.file("mine.game", UNTIDY);
    for (name, advice) in [
        (folder.file("a.SGS", ""), "plyground convert"),
        (folder.file("a.so", ""), "is a plug-in"),
        (folder.file("a.efg", ""), "is a tree"),
        (folder.file("a.game", [0xff; 9]), "isn't in UTF-8"),
        (folder.file("big.game", vec![b' '; (1 << 20) + 1]), "1 MiB"),
        (folder.path(""), "is a folder"),
        (folder.path("mine"), "mine.game`?"),
        ("chess".into(), "--from chess"),
    ] {
        failure(&["fmt", &name], 1, advice);
    }
    failure(&["fmt"], 2, "FILE");
}

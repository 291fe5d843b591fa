//! What users of each release stored and typed: see `tests/frozen/README.md`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;

use crate::support::{Folder, ROOT, Run, program, run};

fn releases() -> Vec<PathBuf> {
    let all = fs::read_dir(Path::new(ROOT).join("tests/frozen")).unwrap();
    let releases: Vec<_> = all.map(|it| it.unwrap().path()).filter(|it| it.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        return fs::write(to, fs::read(from).unwrap()).unwrap();
    }
    fs::create_dir_all(to).unwrap();
    for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
        copy(&from.join(&name), &to.join(&name));
    }
}

/// The place of the first thing that `then` had and `now` lacks. New keys are no break.
fn lost(then: &Json, now: Option<&Json>) -> Option<String> {
    let Some(now) = now else { return Some(" is missing".into()) };
    match then {
        Json::Object(fields) => fields
            .iter()
            .find_map(|(key, value)| Some(format!(".{key}{}", lost(value, now.get(key))?))),
        Json::Array(items) => {
            let open = items.last().is_some_and(|last| last == "...");
            let items = &items[..items.len() - usize::from(open)];
            let grown = now.as_array().is_none_or(|now| !open && now.len() > items.len());
            let mut changed = (0..)
                .zip(items)
                .filter_map(|(at, item)| Some(format!("[{at}]{}", lost(item, now.get(at))?)));
            changed.next().or(grown.then(|| format!(" is {now}")))
        }
        _ => (then != "*" && then != now).then(|| format!(" is {now}, not {then}")),
    }
}

#[test]
fn stored_files_open_and_commands_give_what_they_gave() {
    for release in releases() {
        let folder = Folder::new();
        copy(&release, folder.root());
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-Iplugin", "plugin/tapatan.c", "-o", "tapatan.so"]);
        assert!(cc.current_dir(folder.root()).status().unwrap().success());
        for line in fs::read_to_string(release.join("answers.jsonl")).unwrap().lines() {
            let then: Json = serde_json::from_str(line).unwrap();
            let words = shlex::split(then["run"].as_str().unwrap()).unwrap();
            let mut command = program(&["--json"]);
            let now = Run::from(command.args(&words).current_dir(folder.root()).output().unwrap());
            assert_eq!(then["status"], now.status, "{words:?}: {now:?}");
            assert_eq!(lost(&then["gives"], Some(&now.json())), None, "{words:?}");
        }
    }
}

#[test]
fn every_command_keeps_its_flags() {
    for release in releases() {
        for line in fs::read_to_string(release.join("flags.txt")).unwrap().lines() {
            let (command, flags) = line.split_once(' ').unwrap();
            let help = run(&[command, "--help"]).out;
            let help = help.split("Examples:").next().unwrap();
            for flag in flags.split(' ') {
                assert!(help.split([' ', ',', '\n']).any(|word| word == flag), "{command} {flag}");
            }
        }
    }
}

#[test]
fn a_lost_key_or_a_changed_value_is_noticed() {
    let then = serde_json::json!({ "a": 1, "b": "*", "c": [{ "d": 2 }, "..."], "e": [] });
    for (now, place) in [
        (r#"{"a":1,"b":null,"c":[{"d":2,"new":0},5],"e":[],"new":0}"#, None),
        (r#"{"a":2,"b":0,"c":[{"d":2}],"e":[]}"#, Some(".a is 2, not 1")),
        (r#"{"a":1,"c":[{"d":2}],"e":[]}"#, Some(".b is missing")),
        (r#"{"a":1,"b":0,"c":[{}],"e":[]}"#, Some(".c[0].d is missing")),
        (r#"{"a":1,"b":0,"c":[{"d":2}],"e":[1]}"#, Some(".e is [1]")),
    ] {
        assert_eq!(lost(&then, Some(&now.parse().unwrap())).as_deref(), place);
    }
}

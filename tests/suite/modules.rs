//! `build`. That modules play as their rules do is tested in `crates/compile/tests/modules`.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::{Folder, ROOT, Run, failure, json, program};

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.root()).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Runs `build` in a folder that also takes its temporary files.
fn build_in(folder: &Folder, args: &[&str], cc: &str) -> Run {
    let mut command = program(&[&["build"], args].concat());
    command.current_dir(folder.root()).env("TMPDIR", folder.root()).env("CC", cc);
    command.output().unwrap().into()
}

fn script(folder: &Folder, name: &str, body: &str) -> String {
    // Another test's child would hold open a file that this process wrote, which then can't be run.
    let path = folder.path(name);
    let write = ["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\"", &path, body];
    assert!(Command::new("sh").args(write).status().unwrap().success());
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

#[test]
fn a_module_has_its_options_fixed_and_needs_no_rule_file() {
    let folder = Folder::new();
    let rules = "game \"Pile\"\noption size = 5 in 1..99\nplayers A, B\nvar pile = size\n\
                 move take(n in 1..pile) { pile -= n; if pile == 0 { win } }\n";
    let (rules, module) = (folder.file("my pile.game", rules), folder.path("my pile.so"));
    for (flags, cpu) in
        [(&[][..], "baseline"), (&["--native"], "native"), (&["--cpu=native"], "native")]
    {
        let built = json(&[&["build", &format!("{rules}:size=7"), "-o", &module], flags].concat());
        assert_eq!((&built["cpu"], &built["title"]), (&cpu.into(), &"Pile".into()));
        assert_eq!(built["bytes"], fs::metadata(&module).unwrap().len());
    }
    let expected = json(&["perft", &format!("{rules}:size=7"), "2"]);
    fs::remove_file(rules).unwrap();
    assert_eq!(json(&["perft", &module, "2"])["leaves"], expected["leaves"]);
    assert_eq!(expected["leaves"], 21);
    failure(&["show", &format!("{module}:size=3")], 1, "size");
    assert_eq!(names(&folder), ["my pile.so"]);
}

#[test]
fn a_title_may_hold_a_tab() {
    let folder = Folder::new();
    let rules = folder.file("tab.game", "game \"A\tB\"\nplayers A, B\nmove go { win }");
    json(&["build", &rules, "-o", &folder.path("tab.so")]);
    assert_eq!(json(&["perft", &folder.path("tab.so"), "1"])["leaves"], 1);
}

#[test]
fn a_classic_script_is_built_under_any_name() {
    let (folder, script) = (Folder::new(), &format!("{ROOT}/examples/classic/flip.sgs"));
    json(&["build", script, "-o", &folder.path("classic")]);
    let leaves = |game: &str| json(&["perft", game, "3"])["leaves"].as_u64().unwrap();
    assert!(leaves(script) > 1);
    assert_eq!(leaves(&folder.path("classic")), leaves(script));
}

#[test]
fn a_module_exports_one_symbol_and_is_the_same_each_time() {
    let folder = Folder::new();
    for name in ["-a b.so", "again.so"] {
        assert_eq!(build_in(&folder, &["tictactoe", "-o", name], "").status, 0);
    }
    assert_eq!(names(&folder), ["-a b.so", "again.so"]);
    assert!(
        fs::read(folder.path("-a b.so")).unwrap() == fs::read(folder.path("again.so")).unwrap()
    );
    // It comes with the linker.
    let mut readelf = Command::new("readelf");
    let elf = readelf.args(["-W", "--dyn-syms", "-l", "-d", &folder.path("again.so")]).output();
    let elf = Run::from(elf.unwrap()).out;
    let visible = |line: &&str| line.contains(" DEFAULT ") && !line.contains(" LOCAL ");
    let exported: Vec<_> = elf.lines().filter(visible).filter(|it| !it.contains(" UND ")).collect();
    assert!(exported.len() == 1 && exported[0].ends_with(" plyground_plugin"), "{exported:?}");
    assert!(elf.lines().any(|line| line.contains("GNU_STACK") && line.contains(" RW ")), "{elf}");
    assert!(!elf.contains("TEXTREL"), "{elf}");
}

#[test]
fn a_linker_that_is_missing_or_fails_leaves_the_old_file() {
    let (folder, tools) = (Folder::new(), Folder::new());
    let old = folder.file("old.so", "old");
    let angry = script(&tools, "angry cc", "echo cannot find crti.o >&2; exit 3");
    for (flags, cc, part) in [
        (&["--linker", "no-such-cc"][..], "cc", "the linker `no-such-cc` was not found"),
        (&[], "no-such-cc", "`no-such-cc`, which CC names, was not found"),
        (&[], &angry, "| cannot find crti.o"),
        (&["--linker", "true"], "", "wrote no shared library"),
        (&["--linker", &old], "", "can't be run"),
    ] {
        let run = build_in(&folder, &[&["nim", "-o", "old.so"], flags].concat(), cc);
        assert!(run.status == 1 && run.err.contains(part), "{run:?}");
        assert!(run.err.contains("install gcc or clang"), "{run:?}");
        assert_eq!(
            (names(&folder), fs::read(&old).unwrap()),
            (vec!["old.so".into()], b"old".into())
        );
    }
    assert_eq!(build_in(&folder, &["nim", "-o", "old.so"], "env cc -s").status, 0);
    assert_eq!(build_in(&folder, &["nim", "-o", "old.so", "--linker", "cc"], "false").status, 0);
}

#[test]
fn only_rules_are_built_and_never_over_themselves() {
    let folder = Folder::new();
    let module = folder.path("out.so");
    json(&["build", "nim", "-o", &module]);
    for game in ["native:reversi", "[[3,5],[2,9]]", &module] {
        failure(&["build", game, "-o", &folder.path("other.so")], 1, "no rule file");
    }
    let text = "game \"A\"\noption n = 1 in 1..2\nplayers A, B\nmove end { finish(n) }\n";
    let (rules, link) = (folder.file("a.game", text), folder.path("link.so"));
    symlink(&rules, &link).unwrap();
    for output in [&rules, &link] {
        failure(&["build", &format!("{rules}:n=2"), "-o", output], 1, "it holds the rules");
    }
    failure(&["build", "nim", "-o", &rules], 1, "end a plug-in's in `.so`");
    failure(&["build", "nim", "-o", "--native"], 1, "looks like an option");
    failure(&["build", "nim", "-o", &folder.path("missing/a.so")], 1, "can't write");
    failure(&["build", "nim"], 2, "--output");
    let wrong = failure(&["build", &folder.file("b.game", "game 3"), "-o", &module], 1, "b.game:1");
    assert_eq!(wrong["problems"][0]["line"], 1);
    assert_eq!(fs::read_to_string(rules).unwrap(), text);
    assert_eq!(names(&folder), ["a.game", "b.game", "link.so", "out.so"]);
}

#[test]
fn a_module_takes_the_same_seeds_from_the_middle_of_a_move() {
    let folder = Folder::new();
    let rules = "players A, B\nboard square(3, 3)\npiece man\n\
        move one(at in empty) { put(man, at); continue with two() }\n\
        step two(at in empty) { put(man, at); if has_line(mine, 3) { win } }";
    let (rules, module) = (folder.file("two.game", rules), folder.path("two.so"));
    json(&["build", &rules, "-o", &module]);
    let [ours, theirs] = [module, rules].map(|game| {
        let found = json(&["analyze", &game, "--player", "mcts:playouts=60", "--seed", "1"]);
        [found["value"].clone(), found["nodes"].clone(), found["line"].clone()]
    });
    assert_eq!(ours, theirs);
}

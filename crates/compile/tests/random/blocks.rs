//! The same random files, as blocks and back.

use plyground_blocks::{forms, read, write};
use plyground_lang::Source;
use plyground_lang::format::format;

use crate::{SEEDS, shrink, writer};

#[test]
fn random_files_come_back_from_blocks() {
    let own = ["name", "call", "at", "perform", "discard"];
    for seed in SEEDS {
        let plain = shrink::plain(&writer::file(seed).marked);
        let comment = |(at, line): (usize, &str)| match (at as u64 + seed) % 7 {
            0 => format!("{line} # after {at}\n"),
            1 => format!("{line}\n\n# before {at}\n"),
            _ => format!("{line}\n"),
        };
        let text: String = plain.lines().enumerate().map(comment).collect();
        let program = read(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}")).program;
        let written = write(&program).unwrap_or_else(|error| panic!("seed {seed}: {error}")).text;
        assert_eq!(written, format(&Source::new("", &text)).unwrap(), "seed {seed}");
        for node in &program.nodes {
            let is_offered = forms().iter().any(|form| form.name == node.form && form.offered);
            assert!(is_offered || own.contains(&node.form.as_str()), "seed {seed}: {node:?}");
        }
    }
}

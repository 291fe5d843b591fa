//! Every seed, and every input that once found a fault.

use std::path::Path;
use std::{fs, panic};

type Target = fn(&[u8]);

const TARGETS: [(&str, Target); 8] = [
    ("classic", plyground_fuzz::classic),
    ("gtp", plyground_fuzz::gtp),
    ("play", plyground_fuzz::play),
    ("positions", plyground_fuzz::positions),
    ("records", plyground_fuzz::records),
    ("rules", plyground_fuzz::rules),
    ("trees", plyground_fuzz::trees),
    ("uci", plyground_fuzz::uci),
];

#[test]
fn seeds_and_findings_pass() {
    let (mut failed, mut tried) = (Vec::new(), 0);
    for kind in ["seeds", "findings"] {
        for folder in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(kind)).into_iter().flatten()
        {
            let folder = folder.unwrap().path();
            let (_, target) = TARGETS.iter().find(|(name, _)| folder.ends_with(name)).unwrap();
            for path in fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
                let data = fs::read(&path).unwrap();
                failed.extend(panic::catch_unwind(|| target(&data)).err().map(|_| path));
                tried += 1;
            }
        }
    }
    assert!(failed.is_empty() && tried > 12, "of {tried}: {failed:#?}");
}

#[test]
fn reworded_games_play_alike_everywhere() {
    let games = plyground_testkit::bundled();
    let texts = games
        .iter()
        .zip(0..)
        .filter_map(|((_, text), seed)| plyground_fuzz::reword(text.as_bytes(), seed));
    assert!(texts.inspect(|text| plyground_fuzz::play(text.as_bytes())).count() > 5);
}

//! Rule files and classic scripts.

use plyground_lang::format::format;
use plyground_lang::{Source, check, classic};

use crate::play::play_rules;

/// Any bytes as a rule file. Layout must settle at once and keep the meaning, and blocks must give
/// the same layout back.
pub fn rules(data: &[u8]) {
    let Ok(source) = Source::from_bytes("fuzz.game", data).map_err(|it| it.to_string()) else {
        return;
    };
    let accepted = check(&source, &[]).map_err(|problems| problems.to_string()).is_ok();
    let Ok(tidy) = format(&source) else { return assert!(!accepted, "accepted, but not laid out") };
    let again = Source::new("fuzz.game", &tidy);
    assert_eq!(format(&again).map_err(|it| it.to_string()).as_ref(), Ok(&tidy));
    assert_eq!(check(&again, &[]).is_ok(), accepted, "{tidy}");
    if let Ok(blocks) = plyground_blocks::read(source.text()) {
        let written = plyground_blocks::write(&blocks.program).map_err(|it| it.to_string());
        assert_eq!(written.map(|it| it.text), Ok(tidy));
    }
}

/// Any bytes as a classic script. What is translated is also played.
pub fn classic(data: &[u8]) {
    let script = classic::read("fuzz.sgs", data);
    let translation = script.and_then(|script| classic::translate(&script, "Fuzz"));
    let Ok(translation) = translation.map_err(|problems| problems.to_string()) else { return };
    let _ = translation.warnings.to_string();
    play_rules(&translation.rules);
}

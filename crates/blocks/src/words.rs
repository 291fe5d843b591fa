//! What people type into blocks, as tokens. But for raw text, no word can become more than its slot
//! stands for.

use plyground_lang::{Source, is_cell_name, is_control, is_name};
use unicode_normalization::UnicodeNormalization;

use crate::{Slot, directions};

/// The tokens of a word in a slot, or what is wrong with it.
pub(crate) fn tokens(slot: &Slot, word: &str) -> Result<Vec<String>, String> {
    let clean: String = Source::new("", word).text().nfc().collect();
    let check = |fits: bool, what: &str| match fits {
        true => Ok(()),
        false => Err(format!("“{}” can't be {what}", word.escape_debug())),
    };
    let is_text = !clean.contains(|c| matches!(c, '"' | '\\') || is_control(c));
    let list = |members: Vec<Vec<String>>| members.join(&",".to_owned());
    let parts = || clean.split_whitespace();
    Ok(match slot {
        Slot::Declare { .. } | Slot::Use { .. } | Slot::Cell => {
            check(is_name(&clean), "a name")?;
            vec![clean]
        }
        Slot::Menu { options } => {
            let is_listed = options.iter().any(|(_, text)| *text == clean);
            check(is_listed || (parts().all(is_name) && parts().count() > 0), "chosen here")?;
            parts().map(String::from).collect()
        }
        Slot::Number => {
            let digits =
                |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
            let size = clean.strip_prefix('-').unwrap_or(&clean);
            check(size.splitn(2, '.').all(digits), "a number")?;
            vec![clean]
        }
        Slot::Text { .. } => {
            check(is_text, "text between quotes")?;
            vec![format!("\"{clean}\"")]
        }
        Slot::Literal => {
            check(is_text && !clean.contains(['{', '}']), "part of a move's text")?;
            vec![clean]
        }
        Slot::Cells => {
            check(parts().all(is_cell_name), "a set of cells")?;
            list(parts().map(|cell| vec![cell.into()]).collect())
        }
        &Slot::Directions { facing } => {
            let steps: Option<Vec<_>> = parts().map(directions::named).collect();
            check(steps.is_some(), "a list of directions")?;
            list(steps.iter().flatten().map(|&step| directions::tokens(step, facing)).collect())
        }
        Slot::Note => vec![comment(word)],
        Slot::Raw => {
            let text = Source::new("", word).text().to_owned();
            check(text.starts_with('{') && text.ends_with('}'), "a draft")?;
            vec![text]
        }
        Slot::Value { .. } | Slot::Stack { .. } => {
            return Err("a word stands in place of blocks".into());
        }
    })
}

/// The comment that says this, on one line.
pub(crate) fn comment(note: &str) -> String {
    let note = Source::new("", note).text().replace('\n', " ");
    let mark = if note.starts_with('#') { "" } else { "# " };
    format!("{mark}{note}").trim_end().into()
}

/// What a comment says. One that isn't `#`, a space and words keeps its `#`.
pub(crate) fn note(comment: &str) -> String {
    match comment.strip_prefix("# ") {
        Some(said) if !said.starts_with(['#', '\u{feff}']) => said.into(),
        _ if comment == "#" => String::new(),
        _ => comment.into(),
    }
}

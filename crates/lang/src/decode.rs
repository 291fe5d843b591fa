//! From the bytes of a file to its text.

use crate::{MAX_FILE_BYTES, Problems, Source, Span};

pub(crate) fn source(name: &str, bytes: &[u8]) -> Result<Source, Problems> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large(name));
    }
    decode(name, bytes).map(|text| Source::new(name, &text))
}

/// A classic script, which may also be in Windows-1251. What follows `endprogram` needn't be text.
pub(crate) fn script(name: &str, bytes: &[u8]) -> Result<Source, Problems> {
    let is_last = |line: &&[u8]| line.trim_ascii() == b"endprogram";
    let lines = || bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let before: usize = lines().take_while(|line| !is_last(line)).map(<[u8]>::len).sum();
    let bytes = &bytes[..before + lines().find(is_last).map_or(0, <[u8]>::len)];
    source(name, bytes).or_else(|problems| {
        let marked = encoding_rs::Encoding::for_bom(bytes).is_some();
        if marked || bytes.contains(&0) || bytes.len() > MAX_FILE_BYTES {
            return Err(problems);
        }
        Ok(Source::new(name, &encoding_rs::WINDOWS_1251.decode_without_bom_handling(bytes).0))
    })
}

/// The text of a file of any size, in UTF-8 or UTF-16. `name` stands for the file in messages.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Problems> {
    let decoded = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            Err((String::new(), "the file is in UTF-32, which can't be read".into()))
        }
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => unmarked(bytes),
    };
    let (good, message) = match decoded {
        Ok(text) => match text.split_once('\0') {
            None => return Ok(text),
            Some((good, _)) => {
                (good.into(), "the file isn't plain text: it has a zero byte".into())
            }
        },
        Err(failure) => failure,
    };
    let source = Source::new(name, &format!("{good}{}", char::REPLACEMENT_CHARACTER));
    let end = source.text().len();
    let span = Span::new(end - char::REPLACEMENT_CHARACTER.len_utf8(), end);
    Err(Problems::error(&source, span, message, "save the file as plain text in UTF-8"))
}

pub(crate) fn too_large(name: &str) -> Problems {
    Problems::error(
        &Source::new(name, ""),
        Span::default(),
        "the file is larger than the limit of 1 MiB for a rule file",
        "shorten it: a `def` or a loop can stand for text that repeats",
    )
}

/// The text, or else the text before the first bad byte and what is wrong there.
type Decoded = Result<String, (String, String)>;

/// Without a BOM, UTF-16 shows itself by the zero half of each ASCII character.
fn unmarked(bytes: &[u8]) -> Decoded {
    let zeros = |half| bytes.iter().skip(half).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) * 16 <= bytes.len() {
        utf8(bytes)
    } else if odd > even {
        utf16(bytes, u16::from_le_bytes)
    } else {
        utf16(bytes, u16::from_be_bytes)
    }
}

fn utf8(bytes: &[u8]) -> Decoded {
    let Some(chunk) = bytes.utf8_chunks().next() else { return Ok(String::new()) };
    let good = chunk.valid().to_owned();
    match chunk.invalid() {
        [] => Ok(good),
        [byte, ..] => {
            Err((good, format!("the file isn't in UTF-8 or UTF-16: it has the byte 0x{byte:02X}")))
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (pairs, left_over) = bytes.as_chunks::<2>();
    let broken = |good| Err((good, "the file looks like UTF-16, but has half a character".into()));
    let mut text = String::new();
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let Ok(c) = c else { return broken(text) };
        text.push(c);
    }
    if left_over.is_empty() { Ok(text) } else { broken(text) }
}

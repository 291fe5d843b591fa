//! The encoding of a game's text. It must be known while scanning: in Shift-JIS, GBK and Big5, the
//! second byte of a character may look like `\` or `]`.

use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};

/// How many bytes a choice is made from.
const SAMPLE: usize = 4096;

/// Chooses at a game's first byte outside ASCII, which `ahead` starts with. `declared` is the value
/// of `CA`, if that has come.
pub(super) fn choose(declared: Option<&str>, ahead: &[u8]) -> &'static Encoding {
    let ahead = &ahead[..ahead.len().min(SAMPLE)];
    // The next game may have another encoding.
    let sample = &ahead[..position(ahead, b"(;").unwrap_or(ahead.len())];
    let declared = declared.map(str::as_bytes).or_else(|| coming_label(sample)).and_then(named);
    let is_utf8 = str::from_utf8(sample).err().is_none_or(|error| error.error_len().is_none());
    match declared {
        // An editor that saves as UTF-8 leaves `CA` as it was. But a short name in a double-byte
        // encoding may pass for UTF-8, though hardly for its longer sequences.
        Some(wide)
            if !wide.is_single_byte()
                && sample.iter().all(|&byte| byte < 0xe0)
                && wide != UTF_8 =>
        {
            wide
        }
        _ if is_utf8 => UTF_8,
        Some(declared) if declared != UTF_8 => declared,
        _ if sample.split(u8::is_ascii).all(|run| run.len() <= 2) => WINDOWS_1252,
        _ => {
            let mut detector = chardetng::EncodingDetector::new();
            detector.feed(sample, false);
            detector.guess(None, false)
        }
    }
}

/// Whether the next byte belongs to this one, whatever it looks like.
pub(super) fn leads(encoding: &'static Encoding, byte: u8) -> bool {
    match byte {
        0x81..=0x9f | 0xe0..=0xfc if encoding == SHIFT_JIS => true,
        0x81..=0xfe => [GBK, GB18030, BIG5].contains(&encoding),
        _ => false,
    }
}

fn position(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    bytes.windows(wanted.len()).position(|window| window.eq_ignore_ascii_case(wanted))
}

fn coming_label(sample: &[u8]) -> Option<&[u8]> {
    sample[position(sample, b"CA[")? + 3..].split(|&byte| byte == b']').next()
}

fn named(label: &[u8]) -> Option<&'static Encoding> {
    match label.trim_ascii().to_ascii_lowercase().as_slice() {
        b"cp932" => Some(SHIFT_JIS),
        b"cp936" => Some(GBK),
        b"cp949" => Some(EUC_KR),
        b"cp950" => Some(BIG5),
        label => Encoding::for_label(label).map(Encoding::output_encoding),
    }
}

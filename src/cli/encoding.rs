//! How a rule file was saved, so that it can be saved in the same way.

use std::path::Path;

use plyground_lang::MAX_FILE_BYTES;

use super::output;
use super::report::Failure;

type ByteOrder = fn(u16) -> [u8; 2];

/// The default is UTF-8 without a BOM, with `\n`.
#[derive(Clone, Copy, Default)]
pub struct Encoding {
    bom: bool,
    /// The bytes of a UTF-16 unit, or `None` for UTF-8.
    unit: Option<ByteOrder>,
    crlf: bool,
}

impl Encoding {
    /// The one in which `text` comes out as `bytes`.
    pub fn of(bytes: &[u8], text: &str) -> Encoding {
        let text = text.trim_start_matches('\u{feff}');
        let crlf = text.matches("\r\n").count() * 2 > text.matches('\n').count();
        let units: [Option<ByteOrder>; 3] = [None, Some(u16::to_le_bytes), Some(u16::to_be_bytes)];
        let both = |unit| [false, true].map(|bom| Encoding { bom, unit, crlf });
        // Only a file with several BOMs matches none.
        let found = units.into_iter().flat_map(both).find(|it| it.encode(text) == bytes);
        found.unwrap_or(Encoding { bom: true, unit: None, crlf })
    }

    pub fn with_line_ends(self, text: &str) -> String {
        if self.crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.into() }
    }

    pub fn bytes(self, text: &str) -> Vec<u8> {
        self.encode(&self.with_line_ends(text))
    }

    pub fn save(self, path: &Path, text: &str) -> Result<(), Failure> {
        let bytes = self.bytes(text);
        if bytes.len() > MAX_FILE_BYTES {
            let refusal = "it would be larger than the limit of 1 MiB";
            return Err(Failure::new(format!("can't write {}: {refusal}", path.display())));
        }
        output::save(path, &bytes)
    }

    fn encode(self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.bom { "\u{feff}" } else { "" });
        match self.unit {
            Some(unit) => text.encode_utf16().flat_map(unit).collect(),
            None => text.into_bytes(),
        }
    }
}

//! Information, views and descriptions as the tagged items of the ABI. Both sides read and write.
#![allow(missing_docs, reason = "each name is that of a part of the ABI")]

mod read;
mod write;

use std::ffi::{CString, c_char};

use plyground_core::Notation;

use crate::abi::PlyItem;

pub(crate) use read::Reader;
#[cfg(feature = "load")]
pub(crate) use read::{Facts, player, within};
pub use write::Writer;

/// The most bytes in one text.
const LONGEST_TEXT: usize = 1 << 20;

const NOTATIONS: [(Notation, &str); 6] = [
    (Notation::Chess, "chess"),
    (Notation::Draughts, "draughts"),
    (Notation::Go, "go"),
    (Notation::Gomoku, "gomoku"),
    (Notation::Hex, "hex"),
    (Notation::Othello, "othello"),
];

/// A [`PlyItem`] that owns its text.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub tag: u32,
    pub a: i64,
    pub b: i64,
    pub c: i64,
    pub text: Option<String>,
}

impl Item {
    /// # Safety
    /// The text must be null or end with a zero byte.
    pub unsafe fn copy(&PlyItem { tag, a, b, c, text }: &PlyItem) -> Result<Item, String> {
        // SAFETY: the caller's promise.
        Ok(Item { tag, a, b, c, text: unsafe { read_text(text) }? })
    }

    /// Lends items to `work` in their C form.
    pub fn lend<T>(items: &[Item], work: impl FnOnce(&[PlyItem]) -> T) -> T {
        let texts: Vec<_> = items.iter().map(|item| item.text.as_deref().map(c_text)).collect();
        let raw = items.iter().zip(&texts).map(|(&Item { tag, a, b, c, .. }, text)| {
            let text = text.as_ref().map_or(std::ptr::null(), |text| text.as_ptr());
            PlyItem { tag, a, b, c, text }
        });
        work(&raw.collect::<Vec<_>>())
    }
}

/// A text for C, which can't hold a zero byte.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// # Safety
/// `text` must be null or end with a zero byte.
pub(crate) unsafe fn read_text(text: *const c_char) -> Result<Option<String>, String> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: no byte past the first zero is read.
    let bytes = (0..=LONGEST_TEXT).map(|at| unsafe { *text.cast::<u8>().add(at) });
    let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
    if bytes.len() > LONGEST_TEXT {
        return Err(format!("a text past the limit of {LONGEST_TEXT} bytes"));
    }
    String::from_utf8(bytes).map(Some).map_err(|error| {
        let start = &error.as_bytes()[..error.as_bytes().len().min(40)];
        format!("the text \"{}\", which is not UTF-8", start.escape_ascii())
    })
}

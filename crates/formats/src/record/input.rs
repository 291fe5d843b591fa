//! The bytes of a record, as a stream that counts its lines.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::RecordError;

/// The most bytes in one game of a file.
const LARGEST_GAME: usize = 64 << 20;
/// How far [`Input::ahead`] sees, at least.
const WINDOW: usize = 4096;

/// UTF-16 comes as UTF-8, a BOM is dropped, and every kind of line end comes as one `\n`. Other
/// bytes come as they are, since a format may name its own encoding.
///
/// After a failure, or past the limit for one game, the stream ends; [`Input::failure`] says why.
pub(super) struct Input<'r> {
    source: Box<dyn Read + 'r>,
    buffer: Vec<u8>,
    at: usize,
    ended: bool,
    after_return: bool,
    line: usize,
    /// The bytes taken since [`Input::begin_game`].
    taken: usize,
    failure: Option<RecordError>,
    /// Whether the file was marked as Unicode, which then outranks what it says of itself.
    pub unicode: bool,
}

impl<'r> Input<'r> {
    pub fn new(mut source: impl Read + 'r) -> Input<'r> {
        let mut start = Vec::new();
        let failure = source.by_ref().take(4).read_to_end(&mut start).err().map(unreadable);
        let unmarked = match start[..] {
            [1..128, 0, _, 0] => Some(UTF_16LE),
            [0, 1..128, 0, _] => Some(UTF_16BE),
            _ => None,
        };
        let unicode = unmarked.is_some() || encoding_rs::Encoding::for_bom(&start).is_some();
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(unmarked).utf8_passthru(true).strip_bom(true);
        Input {
            source: Box::new(decoder.build(Cursor::new(start).chain(source))),
            buffer: Vec::new(),
            at: 0,
            ended: failure.is_some(),
            after_return: false,
            line: 1,
            taken: 0,
            failure,
            unicode,
        }
    }

    /// The line of the next byte, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The next bytes, which are all the rest or at least 4,096.
    #[inline]
    pub fn ahead(&mut self) -> &[u8] {
        while !self.ended && self.buffer.len() - self.at < WINDOW {
            self.refill();
        }
        &self.buffer[self.at..]
    }

    #[cold]
    fn refill(&mut self) {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let mut chunk = Vec::new();
        self.failure =
            self.source.by_ref().take(1 << 16).read_to_end(&mut chunk).err().map(unreadable);
        self.ended = chunk.is_empty() || self.failure.is_some();
        for byte in chunk {
            if !(std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n') {
                self.buffer.push(if byte == b'\r' { b'\n' } else { byte });
            }
        }
    }

    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        self.ahead().first().copied()
    }

    #[inline]
    pub fn take(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.at += 1;
        self.taken += 1;
        self.line += usize::from(byte == b'\n');
        if self.taken > LARGEST_GAME {
            let message = format!("a game goes past the limit of {} MiB", LARGEST_GAME >> 20);
            self.failure = Some(RecordError::at(self.line, message));
            (self.at, self.ended) = (self.buffer.len(), true);
        }
        Some(byte)
    }

    /// Takes these bytes if they come next.
    pub fn take_if(&mut self, bytes: &[u8]) -> bool {
        self.ahead().starts_with(bytes) && bytes.iter().all(|_| self.take().is_some())
    }

    pub fn take_while(&mut self, mut wanted: impl FnMut(u8) -> bool) -> Vec<u8> {
        std::iter::from_fn(|| self.peek().filter(|&byte| wanted(byte)).and_then(|_| self.take()))
            .collect()
    }

    /// The rest of the line without its end, or `None` at the end of the file.
    pub fn take_line(&mut self) -> Option<Vec<u8>> {
        self.peek()?;
        let line = self.take_while(|byte| byte != b'\n');
        self.take();
        Some(line)
    }

    /// Skips white space, with no-break spaces, the end mark of DOS and the BOMs of joined files.
    pub fn skip_space(&mut self) {
        let odd = ["\u{feff}", "\u{a0}", "\u{200b}", "\u{202f}", "\u{3000}"];
        while let Some(byte) = self.peek() {
            if byte.is_ascii_whitespace() || matches!(byte, 0x0b | 0x1a | 0xa0) {
                self.take();
            } else if byte.is_ascii() || !odd.iter().any(|space| self.take_if(space.as_bytes())) {
                return;
            }
        }
    }

    pub fn begin_game(&mut self) {
        self.taken = 0;
    }

    /// Why the stream ended early, once.
    pub fn failure(&mut self) -> Option<RecordError> {
        self.failure.take()
    }
}

fn unreadable(error: io::Error) -> RecordError {
    RecordError::new(format!("the file can't be read: {error}"))
}

/// Bytes that name no encoding: UTF-8 if they are that, and otherwise Latin-1, as the formats
/// prescribe, unless they hold a whole word of some other alphabet.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut encoding = WINDOWS_1252;
    if bytes.split(u8::is_ascii).any(|run| run.len() > 2) {
        let mut detector = chardetng::EncodingDetector::new();
        detector.feed(bytes, true);
        encoding = detector.guess(None, false);
    }
    encoding.decode_without_bom_handling(bytes).0
}

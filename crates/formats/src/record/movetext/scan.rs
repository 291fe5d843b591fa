//! Cuts one game from a stream of bytes, without decoding it or looking at its moves.

use super::Dialect;
use crate::record::RecordError;
use crate::record::input::{Input, text};

/// How far the scanner looks ahead to settle a doubt.
const SIGHT: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece {
    TagName,
    TagValue,
    /// A value that isn't in plain double quotes.
    BareValue,
    Word,
    Comment,
    Result,
}

/// The tags and the main line of one game.
pub(in crate::record) struct Scanned {
    pub(super) dialect: Dialect,
    /// The pieces, each ended by a zero. They are kept together, since an encoding is best guessed
    /// from much text.
    pub(super) bytes: Vec<u8>,
    /// What each piece is, and its line.
    pub(super) pieces: Vec<(Piece, usize)>,
    pub(super) variations: usize,
    /// The first line of the text before the game that is no part of it.
    pub(super) prose: Option<usize>,
    /// What is wrong after the last piece.
    pub(super) flaw: Option<RecordError>,
}

/// The next game. It ends with its result, or else where the tags of another begin.
pub(in crate::record) fn scan(
    input: &mut Input<'_>,
    dialect: Dialect,
) -> Option<Result<Scanned, RecordError>> {
    let (bytes, pieces) = (Vec::with_capacity(1024), Vec::with_capacity(256));
    let game = Scanned { dialect, bytes, pieces, variations: 0, prose: None, flaw: None };
    let mut scanner = Scanner { input, game, tags: 0, in_moves: false, depth: 0, opened: None };
    let broken_tag = scanner.run();
    let Scanner { mut game, tags, in_moves, depth, opened, .. } = scanner;
    if let (1.., Some((line, _))) = (depth, opened) {
        game.flaw.get_or_insert(RecordError::at(line, "the variation after `(` is never closed"));
    }
    match broken_tag {
        Some(error) => Some(Err(error)),
        None if tags > 0 || in_moves => Some(Ok(game)),
        None => game.flaw.map(Err),
    }
}

struct Scanner<'i, 'r> {
    input: &'i mut Input<'r>,
    game: Scanned,
    tags: usize,
    in_moves: bool,
    /// How many variations are open.
    depth: usize,
    /// The line of the last variation off the main line, and whether it has shown a move.
    opened: Option<(usize, bool)>,
}

impl Scanner<'_, '_> {
    /// Reads to the end of the game, and gives the first tag that can't be read.
    fn run(&mut self) -> Option<RecordError> {
        let mut broken_tag = None;
        loop {
            let last_line = self.input.line();
            self.input.skip_space();
            let (line, Some(byte)) = (self.input.line(), self.input.peek()) else { break };
            match byte {
                b'[' => match tag_name(sight(self.input), self.in_moves).map(<[u8]>::to_vec) {
                    Some(_) if self.in_moves => break,
                    Some(name) if line > last_line + 1 && self.has_tag(&name) => break,
                    Some(name) => broken_tag = broken_tag.or(self.tag(&name).err()),
                    // An aside, such as the `[#]` that asks for a diagram.
                    None => {
                        self.input.take_while(|byte| !matches!(byte, b']' | b'\n'));
                        self.input.take_if(b"]");
                    }
                },
                b'{' if self.comment() => {}
                b'{' => break,
                b'%' => drop(self.input.take_line()),
                b';' => {
                    let comment = self.input.take_line().unwrap_or_default();
                    self.keep(Piece::Comment, line, &comment[1..]);
                }
                _ if self.tags == 0 && !self.in_moves && !begins_moves(self.input.ahead()) => {
                    self.game.prose.get_or_insert(line);
                    while self.input.take().is_some_and(|byte| byte != b'\n')
                        && tag_name(sight(self.input), true).is_none()
                    {}
                }
                b'(' => {
                    self.input.take();
                    if self.depth == 0 {
                        self.opened = Some((line, false));
                    }
                    self.depth += 1;
                }
                b')' if self.depth > 0 => {
                    self.input.take();
                    self.depth -= 1;
                }
                b')' | b'}' => {
                    self.input.take();
                    self.flaw(line, format!("`{}` closes nothing", char::from(byte)));
                }
                _ if self.word() => {
                    self.last_comment();
                    break;
                }
                _ => {}
            }
        }
        broken_tag
    }

    fn flaw(&mut self, line: usize, message: impl Into<String>) {
        self.game.flaw.get_or_insert(RecordError::at(line, message));
    }

    fn keep(&mut self, piece: Piece, line: usize, bytes: &[u8]) {
        if self.depth == 0 && self.game.flaw.is_none() {
            self.game.bytes.extend(bytes.iter().map(|&byte| if byte == 0 { b' ' } else { byte }));
            self.game.bytes.push(0);
            self.game.pieces.push((piece, line));
        }
    }

    /// Whether one of the first tags has this name. If so, a game without moves has ended.
    fn has_tag(&self, name: &[u8]) -> bool {
        let pieces = self.game.bytes.split(|&byte| byte == 0).zip(&self.game.pieces);
        let mut first = pieces.take(64);
        first
            .any(|(known, (piece, _))| *piece == Piece::TagName && known.eq_ignore_ascii_case(name))
    }

    fn tag(&mut self, name: &[u8]) -> Result<(), RecordError> {
        let line = self.input.line();
        self.tags += 1;
        self.input.take();
        self.input.skip_space();
        self.input.take_if(name);
        while self.input.take_if("\u{a0}".as_bytes()) || self.input.take_if(b"\xa0") {}
        self.input.take_while(|byte| matches!(byte, b' ' | b'\t'));
        let (piece, value) = if self.input.take_if(b"\"") {
            (Piece::TagValue, self.quoted_value())
        } else {
            let value = self.input.take_while(|byte| !matches!(byte, b']' | b'\n'));
            (Piece::BareValue, self.input.take_if(b"]").then_some(value))
        };
        let Some(value) = value else {
            let message = format!("the tag `{}` doesn't end with `\"]`", text(name));
            return Err(RecordError::at(line, message));
        };
        self.keep(Piece::TagName, line, name);
        self.keep(piece, line, &value);
        Ok(())
    }

    /// Many programs escape nothing, so a quote ends the value only where the tag ends too.
    fn quoted_value(&mut self) -> Option<Vec<u8>> {
        let mut value = Vec::new();
        loop {
            match self.input.take()? {
                b'\\' => {
                    let ahead = sight(self.input);
                    let is_last = ahead.starts_with(b"\"]") && is_blank(first_line(&ahead[2..]));
                    let escapes = matches!(ahead.first(), Some(b'"' | b'\\')) && !is_last;
                    value.push(if escapes { self.input.take()? } else { b'\\' });
                }
                b'"' if ends_tag(first_line(sight(self.input))) => {
                    self.input.take_while(|byte| matches!(byte, b' ' | b'\t'));
                    self.input.take_if(b"]");
                    return Some(value);
                }
                b'\n' => {
                    // Mail and editors wrap long lines.
                    let next = first_line(sight(self.input)).trim_ascii();
                    if next.starts_with(b"[") || !next.ends_with(b"\"]") {
                        return None;
                    }
                    value.push(b' ');
                }
                byte => value.push(byte),
            }
        }
    }

    /// Reads a comment in braces, and says whether it was closed.
    fn comment(&mut self) -> bool {
        let (line, mut comment) = (self.input.line(), Vec::new());
        self.input.take();
        while let Some(byte) = self.input.take() {
            if byte == b'}' {
                self.keep(Piece::Comment, line, &comment);
                return true;
            }
            comment.push(byte);
            if byte == b'\n' {
                // A tag begins the next game, unless the comment is seen to end after it.
                let ahead = sight(self.input);
                if tag_name(ahead, true).is_some()
                    && ahead.iter().find(|byte| matches!(byte, b'{' | b'}')) != Some(&b'}')
                {
                    break;
                }
            }
        }
        self.flaw(line, "the comment after `{` is never closed");
        false
    }

    /// A comment on the line of the result still belongs to the game.
    fn last_comment(&mut self) {
        self.input.take_while(|byte| matches!(byte, b' ' | b'\t'));
        if self.input.peek() == Some(b'{') {
            self.comment();
        }
    }

    /// Reads a word, and says whether it is the game's result.
    fn word(&mut self) -> bool {
        let (line, ahead) = (self.input.line(), sight(self.input));
        let mut length = 1;
        while let Some(&byte) = ahead.get(length) {
            length += match ahead[length..] {
                // A promotion, as in `e8(Q)`.
                [b'(', letter, b')', ..] if letter.is_ascii_alphabetic() => 3,
                _ if byte <= b' ' || b"{}()[;$".contains(&byte) => break,
                _ => 1,
            };
        }
        let (word, game) = (&ahead[..length], &mut self.game);
        let is_result = self.depth == 0
            && !word[0].is_ascii_alphabetic()
            && word[length - 1] != b'.'
            && game.dialect.score(&text(word)).is_some();
        if let (1.., Some((_, shown @ false))) = (self.depth, &mut self.opened) {
            *shown = word.iter().any(u8::is_ascii_alphanumeric);
            game.variations += usize::from(*shown);
        }
        if self.depth == 0 && game.flaw.is_none() && word[0] >= b' ' {
            game.bytes.extend_from_slice(word);
            game.bytes.push(0);
            game.pieces.push((if is_result { Piece::Result } else { Piece::Word }, line));
        } else if word[0] < b' ' {
            self.flaw(line, "a control character stands among the moves");
        }
        self.in_moves = true;
        for _ in 0..length {
            self.input.take();
        }
        is_result
    }
}

fn sight<'i>(input: &'i mut Input<'_>) -> &'i [u8] {
    let ahead = input.ahead();
    &ahead[..ahead.len().min(SIGHT)]
}

fn first_line(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == b'\n').next().unwrap_or_default()
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.trim_ascii().is_empty()
}

/// The name of the tag that these bytes begin, if they do; `strictly`, only before a quote.
fn tag_name(bytes: &[u8], strictly: bool) -> Option<&[u8]> {
    let rest = bytes.strip_prefix(b"[")?.trim_ascii_start();
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-+#.".contains(byte);
    let (name, rest) = rest.split_at(rest.iter().take_while(in_name).count());
    let has_quote = matches!(rest.trim_ascii_start().first(), Some(b'"' | b'\'' | 128..));
    (name.first()?.is_ascii_alphabetic() && (has_quote || !strictly)).then_some(name)
}

/// Whether a quote ends its tag, given the rest of its line.
fn ends_tag(rest: &[u8]) -> bool {
    match rest.trim_ascii_start() {
        [] => true,
        [b']', rest @ ..] => {
            let rest = rest.trim_ascii();
            let mut own = rest.split(|byte| matches!(byte, b'{' | b';' | b'[')).take(1);
            !own.any(|own| own.windows(2).any(|pair| pair == b"\"]"))
        }
        _ => false,
    }
}

/// Whether text without tags begins with a move or its number, unlike a heading or a signature.
fn begins_moves(bytes: &[u8]) -> bool {
    let word = bytes.iter().take(64).take_while(|byte| !byte.is_ascii_whitespace());
    let word = &bytes[..word.count()];
    let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let cell = word.windows(2).position(|at| at[0].is_ascii_alphabetic() && at[1].is_ascii_digit());
    matches!(digits, 1..=3) || cell.is_some_and(|at| at <= 3)
}

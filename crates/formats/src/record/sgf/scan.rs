//! From bytes to the properties of a game's main line. Nesting is only counted, so any depth will do.

use encoding_rs::{Encoding, UTF_8};

use super::charset;
use crate::record::RecordError;
use crate::record::input::{Input, text};
use crate::text::quoted;

/// The most values in the main line of one game.
const MOST_VALUES: usize = 1_000_000;

pub(super) struct Property {
    /// In capitals.
    pub name: String,
    /// At least one, without escapes.
    pub values: Vec<String>,
    /// Properties of one node have the same number.
    pub node: usize,
    pub line: usize,
}

impl Property {
    /// The first value, trimmed.
    pub fn value(&self) -> &str {
        self.values[0].trim()
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub properties: Vec<Property>,
    /// How many branches are not the main line.
    pub variations: usize,
}

impl Tree {
    /// The first property of this name that isn't empty.
    pub fn find(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|it| it.name == name && !it.value().is_empty())
    }

    /// Its value.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.find(name).map(Property::value)
    }
}

/// The next game. Text between games, such as the head of a mail, is skipped.
pub(super) fn next(input: &mut Input<'_>) -> Option<Result<Tree, RecordError>> {
    input.skip_space();
    let start = input.line();
    let after_node = input.ahead().strip_prefix(b";").map(<[u8]>::trim_ascii_start);
    if after_node.is_some_and(|rest| rest.starts_with(b"B[") || rest.starts_with(b"W[")) {
        input.take_while(|byte| byte != b'(');
        return Some(Err(RecordError::at(
            start,
            "a move stands outside the `(` and `)` of a game",
        )));
    }
    loop {
        let line = input.line();
        if input.take()? == b'(' {
            input.skip_space();
            // Some publishers leave out the first `;`.
            if matches!(input.ahead(), [b';', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..]) {
                let encoding = input.unicode.then_some(UTF_8);
                let (tree, error) = (Tree::default(), None);
                return Some(
                    Scanner { input, encoding, tree, error, moves: 0, values: 0 }.game(line),
                );
            }
        }
    }
}

struct Scanner<'i, 'r> {
    input: &'i mut Input<'r>,
    /// `None` while all is ASCII.
    encoding: Option<&'static Encoding>,
    tree: Tree,
    /// The first mistake. Scanning goes on after it, to find the next game.
    error: Option<RecordError>,
    moves: usize,
    values: usize,
}

impl Scanner<'_, '_> {
    fn game(mut self, first_line: usize) -> Result<Tree, RecordError> {
        let (mut depth, mut node, mut main) = (1_usize, 0, true);
        while depth > 0 {
            self.input.skip_space();
            let line = self.input.line();
            let Some(byte) = self.input.peek().filter(|_| !begins_game(self.input.ahead())) else {
                self.fail(
                    line,
                    &format!("the game that starts on line {first_line} has no closing `)`"),
                );
                break;
            };
            if byte.is_ascii_alphabetic() {
                self.property(main.then_some(node));
                continue;
            }
            self.input.take();
            match byte {
                b';' => node += 1,
                b'(' => depth += 1,
                b')' => {
                    (depth, main) = (depth - 1, false);
                    self.input.skip_space();
                    self.tree.variations +=
                        usize::from(depth > 0 && self.input.peek() == Some(b'('));
                }
                b'[' => {
                    self.fail(line, "a value has no property's name before it");
                    self.value();
                }
                _ if self.error.is_some() => {}
                _ => {
                    let sign = quoted(&byte.escape_ascii().to_string());
                    self.fail(
                        line,
                        &format!("{sign} is out of place; in text, `]` is written `\\]`"),
                    );
                }
            }
        }
        self.error.map_or(Ok(self.tree), Err)
    }

    fn fail(&mut self, line: usize, cause: &str) {
        let place = || match self.moves {
            0 => cause.into(),
            moves => format!("after move {moves}, {cause}"),
        };
        self.error.get_or_insert_with(|| RecordError::at(line, place()));
    }

    /// Reads a property, and keeps it if it has a node of the main line.
    fn property(&mut self, node: Option<usize>) {
        let line = self.input.line();
        let word = self.input.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let mut values = Vec::new();
        self.input.skip_space();
        if self.input.peek() != Some(b'[') {
            return self
                .fail(line, &format!("{} has no value in `[` and `]`", quoted(&text(&word))));
        }
        while self.input.take_if(b"[") {
            let value = self.value();
            self.values += usize::from(node.is_some());
            if self.values > MOST_VALUES {
                self.fail(line, "the game goes past the limit of a million values");
            } else if node.is_some() {
                values.push(value);
            }
            self.input.skip_space();
        }
        if let (Some(node), None) = (node, &self.error) {
            let name = name(&word);
            self.moves += usize::from(name == "B" || name == "W");
            self.tree.properties.push(Property { name, values, node, line });
        }
    }

    /// Reads from after `[` to after `]`.
    fn value(&mut self) -> String {
        let (line, mut bytes, mut escaped) = (self.input.line(), Vec::new(), false);
        loop {
            if self.encoding.is_none() && self.input.peek().is_some_and(|byte| !byte.is_ascii()) {
                self.encoding = Some(charset::choose(self.tree.text("CA"), self.input.ahead()));
            }
            let Some(byte) = self.input.take() else {
                self.fail(line, "a value has no closing `]`");
                return String::new();
            };
            match (std::mem::take(&mut escaped), byte) {
                (false, b']') => break,
                (false, b'\\') => escaped = true,
                (true, b'\n') => {}
                _ => bytes.push(byte),
            }
            if self.encoding.is_some_and(|encoding| charset::leads(encoding, byte)) {
                bytes.extend(self.input.take());
            }
        }
        match self.encoding.filter(|&encoding| encoding != UTF_8) {
            Some(encoding) => encoding.decode_without_bom_handling(&bytes).0.into(),
            None => text(&bytes).into(),
        }
    }
}

/// Whether a root node comes, which can only be that of the next game.
fn begins_game(ahead: &[u8]) -> bool {
    let node = ahead.strip_prefix(b"(").and_then(|rest| rest.trim_ascii_start().strip_prefix(b";"));
    let name = node.and_then(|node| node.trim_ascii_start().get(..3));
    name.is_some_and(|name| name.eq_ignore_ascii_case(b"GM[") || name.eq_ignore_ascii_case(b"FF["))
}

/// Old files spell names out, and only the capitals count: `AddBlack` is `AB`.
fn name(word: &[u8]) -> String {
    let kept = word.iter().filter(|byte| word.len() <= 2 || !byte.is_ascii_lowercase());
    kept.map(|byte| char::from(byte.to_ascii_uppercase())).collect()
}

//! A game as text: its tags, and its moves without their numbers and signs.

use super::scan::{Piece, Scanned};
use super::{Dialect, GLYPHS, OPTIONS, Score, plain_dash};
use crate::record::input::text;
use crate::record::{Judgement, RecordError, RecordedRules, Remark};
use crate::text::quoted;

/// Tags that are given their usual letter case.
const USUAL_TAGS: &str = "Event Site Date Round Time Annotator TimeControl Termination ECO Opening \
                          Variation WhiteElo BlackElo WhiteTitle BlackTitle EventDate";

pub(in crate::record) struct Tag {
    pub name: String,
    pub value: String,
    pub line: usize,
}

impl Tag {
    /// Whether the value is more than a placeholder.
    pub fn is_known(&self) -> bool {
        !matches!(self.value.as_str(), "" | "?" | "????.??.??")
    }
}

/// A move as the file has it.
pub(in crate::record) struct Written {
    pub text: String,
    pub line: usize,
    pub remark: Remark,
}

pub(in crate::record) struct Script {
    pub dialect: Dialect,
    pub tags: Vec<Tag>,
    pub moves: Vec<Written>,
    /// The result after the moves.
    pub(super) score: Option<Score>,
    pub notes: Vec<String>,
    /// What is wrong after the last move.
    pub flaw: Option<RecordError>,
}

impl Scanned {
    pub fn script(&self) -> Script {
        let mut script = Script::new(self.dialect);
        let (all, mut name) = (text(&self.bytes), "");
        let mut words: Vec<(Piece, usize, String)> = Vec::new();
        for (text, &(piece, line)) in all.split('\0').zip(&self.pieces) {
            match piece {
                Piece::TagName => name = text,
                Piece::TagValue => script.add_tag(name, text, line),
                Piece::BareValue => {
                    let is_quote = |c| "\"'“”„‘’«»".contains(c);
                    script.add_tag(name, text.trim().trim_matches(is_quote), line);
                }
                Piece::Comment => words.push((piece, line, text.into())),
                Piece::Word | Piece::Result => {
                    let is_gap = |c: char| c.is_whitespace() || ",\u{200b}\u{feff}".contains(c);
                    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
                        let word = plain(word);
                        match words.last_mut() {
                            Some((Piece::Word, _, last))
                                if piece == Piece::Word && self.dialect.joins(last, &word) =>
                            {
                                *last += &word;
                            }
                            _ => words.push((Piece::Word, line, word)),
                        }
                    }
                }
            }
        }
        for (piece, line, text) in words {
            match piece {
                _ if script.flaw.is_some() => break,
                Piece::Comment => script.add_comment(&text),
                _ => script.add_word(&text, line),
            }
        }
        script.flaw = script.flaw.or(self.flaw.clone());
        script.notes.extend(self.prose.map(|line| format!("line {line} is no part of a game")));
        script.notes.extend(match self.variations {
            0 => None,
            1 => Some("1 variation is left out".into()),
            count => Some(format!("{count} variations are left out")),
        });
        script
    }
}

impl Script {
    pub fn new(dialect: Dialect) -> Script {
        let (tags, moves, notes) = Default::default();
        Script { dialect, tags, moves, score: None, notes, flaw: None }
    }

    /// The tag of this name in any letter case, unless it is missing or says nothing.
    pub fn tag(&self, name: &str) -> Option<&Tag> {
        let named = |tag: &&Tag| tag.name.eq_ignore_ascii_case(name);
        self.tags.iter().rfind(named).filter(|tag| tag.is_known())
    }

    /// The game of this name, with the options that the tags give.
    pub fn rules(&self, name: &str) -> RecordedRules {
        let settings = self.tag(OPTIONS).into_iter().flat_map(|tag| tag.value.split(','));
        let options = settings.filter_map(|setting| setting.split_once('='));
        let options = options.map(|(name, value)| (name.trim().into(), value.trim().into()));
        RecordedRules { options: options.collect(), ..RecordedRules::named(name) }
    }

    pub fn add_tag(&mut self, name: &str, value: &str, line: usize) {
        let usual = USUAL_TAGS.split(' ').find(|usual| usual.eq_ignore_ascii_case(name));
        self.tags.push(Tag {
            name: usual.unwrap_or(name).into(),
            value: value.trim().into(),
            line,
        });
    }

    fn add_comment(&mut self, text: &str) {
        let Some(Written { remark: Remark { comment, .. }, .. }) = self.moves.last_mut() else {
            let note = "the comment before the first move is left out";
            if !self.notes.iter().any(|known| known == note) {
                self.notes.push(note.into());
            }
            return;
        };
        for word in text.split_ascii_whitespace() {
            if !comment.is_empty() {
                comment.push(' ');
            }
            *comment += word;
        }
    }

    fn add_word(&mut self, word: &str, line: usize) {
        if let Some(score) = self.dialect.score(word) {
            self.score = Some(score);
            return;
        }
        let (text, judgement) = self.dialect.bare_move(word);
        if !text.is_empty() && self.score.is_some() {
            self.flaw = Some(RecordError::at(line, format!("{} follows the result", quoted(text))));
        } else if !text.is_empty() {
            self.moves.push(Written { text: text.into(), line, remark: Remark::default() });
        }
        if let Some(last) = self.moves.last_mut() {
            last.remark.judgement = last.remark.judgement.or(judgement);
        }
    }
}

/// A word without what a typesetter has made of its signs.
fn plain(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    for c in word.chars().map(plain_dash) {
        match c {
            '…' => plain += "...",
            '×' => plain.push('x'),
            '‼' => plain += "!!",
            '⁇' => plain += "??",
            '⁉' => plain += "!?",
            '⁈' => plain += "?!",
            '\u{fe0e}' | '\u{fe0f}' | '\u{200e}' | '\u{200f}' | '\u{2060}' => {}
            _ => plain.push(c),
        }
    }
    plain
}

/// Whether a character marks a check, judges a move or evaluates a position.
fn is_sign(c: char) -> bool {
    "+#!?=/-~*.†‡±∓∞⩲⩱□⊙⨀○⟳↑→⇆⯹∆".contains(c)
}

impl Dialect {
    /// Whether two words are parts of one move or result, as in `11 - 15` and `5x 14`.
    fn joins(self, left: &str, right: &str) -> bool {
        let is_link = |c| matches!(c, '-' | 'x' | 'X' | ':');
        let is_part = |c: char| c.is_alphanumeric() && !is_link(c);
        let begins_part = |text: &str| text.starts_with(is_part) && !text.contains('.');
        match (left.strip_suffix(is_link), right.strip_prefix(is_link)) {
            // In chess, `ed4:` is a whole capture.
            (Some(_), _) if self == Dialect::Chess && left.ends_with(':') => false,
            (Some(left), None) => left.ends_with(is_part) && begins_part(right),
            (None, Some(right)) => {
                left.ends_with(is_part) && (right.is_empty() || begins_part(right))
            }
            _ => false,
        }
    }

    /// The move in a word, which is empty if there is none, and the judgement in it.
    pub(in crate::record) fn bare_move(self, word: &str) -> (&str, Option<Judgement>) {
        if let Some(Ok(glyph)) = word.strip_prefix('$').map(str::parse::<usize>) {
            return ("", GLYPHS.get(glyph.wrapping_sub(1)).copied());
        }
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_number = rest.starts_with('.')
            || !word.starts_with('0')
                && (rest.is_empty() && word.len() <= 3
                    || self != Dialect::Draughts && rest.starts_with(char::is_alphabetic));
        let word = if is_number { rest.trim_start_matches('.') } else { word };
        if word == "--" {
            return (word, None);
        }
        let mut text = word.trim_end_matches(is_sign);
        let signs: String = word[text.len()..].matches(['!', '?']).take(2).collect();
        if self == Dialect::Chess {
            let passant = ["e.p", "E.P", "ep", "EP"].iter().find_map(|end| text.strip_suffix(end));
            let is_whole = |rest: &&str| !rest.ends_with(char::is_alphabetic);
            text = passant.filter(is_whole).unwrap_or(text).trim_end_matches(is_sign);
            // A novelty, a diagram, and mate in words.
            if ["N", "TN", "D", "mate"].iter().any(|aside| aside.eq_ignore_ascii_case(text)) {
                text = "";
            }
        }
        (text, Judgement::of_sign(&signs))
    }
}

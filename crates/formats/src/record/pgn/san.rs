//! Standard algebraic notation: written strictly, and read as people write it.

use plyground_core::{Board, Cell, Game, Info, Line, Move, Piece, Player};

use super::shape::{Shape, in_check, shapes};
use crate::record::RecordError;
use crate::record::movetext::{Refusal, legal_moves};
use crate::text::{find_name, only};
use crate::{Symbols, probe};

const NULL_MOVES: [&str; 6] = ["--", "z0", "0000", "@@@@", "null", "pass"];

pub(super) struct San<'i> {
    info: &'i Info,
    board: &'i Board,
    /// The letters of FEN.
    symbols: Symbols,
    /// The letters that the rules give, where those differ.
    declared: Symbols,
    /// Whether the game's text shows that its letter case means nothing.
    caseless: bool,
    /// Whether it gives some piece a capital, so that an illegal `bxc3` is not meant as `Bxc3`.
    has_capitals: bool,
}

/// One way to understand a written move.
#[derive(Clone, Copy)]
struct Reading {
    /// `None` if no letter names it.
    kind: Option<usize>,
    column: Option<u8>,
    row: Option<u8>,
    to: Cell,
    captures: bool,
    drops: bool,
    promotion: Option<usize>,
}

impl<'i> San<'i> {
    pub fn new(info: &'i Info) -> Result<San<'i>, RecordError> {
        let board = info.board.as_ref().ok_or(RecordError::new("PGN needs a game with a board"))?;
        let (symbols, declared) = (Symbols::for_fen(info), Symbols::new(info));
        Ok(San { info, board, symbols, declared, caseless: false, has_capitals: false })
    }

    /// Looks for moves like `nf3` and `E4`. Beside those, `bxc3` may as well be a bishop's.
    pub fn learn_case<'t>(&mut self, mut moves: impl Iterator<Item = &'t str> + Clone) {
        let is_piece = |c: char| c.is_uppercase() && self.kind(c).is_some();
        self.has_capitals = moves.clone().any(|text| text.starts_with(is_piece));
        self.caseless = moves.any(|text| {
            let capital_file =
                |pair: &[u8]| pair[0].is_ascii_uppercase() && pair[1].is_ascii_digit();
            let small_piece =
                |c: char| c.is_lowercase() && self.column(c).is_none() && self.kind(c).is_some();
            let is_capitals = !text.contains(char::is_lowercase);
            is_capitals && text.as_bytes().windows(2).any(capital_file)
                || text.starts_with(small_piece) && text.contains(|c: char| c.is_ascii_digit())
        });
    }

    fn column(&self, letter: char) -> Option<u8> {
        (0..self.board.width).find(|&at| self.board.letter(at) == letter.to_ascii_lowercase())
    }

    /// The kind that a letter in either case, or a figurine, stands for.
    fn kind(&self, letter: char) -> Option<usize> {
        if let '♔'..='♟' = letter {
            let names = ["king", "queen", "rook", "bishop", "knight", "pawn"];
            return probe::kind(self.info, names[(letter as usize - '♔' as usize) % 6]);
        }
        self.symbols.piece(letter).or_else(|| self.declared.piece(letter)).map(|piece| piece.kind)
    }

    fn letter(&self, kind: usize) -> Option<char> {
        let piece = Piece::new(kind, Some(Player::First));
        let declared = || self.declared.of(piece).filter(|&it| self.kind(it) == Some(kind));
        self.symbols.of(piece).or_else(declared)
    }

    fn is(&self, kind: usize, name: &str) -> bool {
        self.info.kinds[kind].name == name
    }

    /// The readings of a move that isn't castling, with the one that its letter case asks for first.
    fn readings(&self, text: &str) -> Option<Vec<Reading>> {
        let text = text.trim_end_matches([':', ')']);
        let last = text.chars().next_back()?;
        let (body, promotion) = match last {
            '0'..='9' => (text, None),
            _ => {
                (text.strip_suffix(last)?.trim_end_matches(['=', '/', '(']), Some(self.kind(last)?))
            }
        };
        let (file, _) = body.char_indices().rfind(|(_, c)| !c.is_ascii_digit())?;
        let (head, to) = (&body[..file], self.board.cell_named(&body[file..])?);
        // A lone `X` may be a piece.
        let (head, link) = match head.strip_suffix(['x', 'X', ':', '-', '@']) {
            Some(rest) if head != "X" || self.kind('X').is_none() => (rest, &head[rest.len()..]),
            _ => (head, ""),
        };
        let (captures, drops) = (matches!(link, "x" | "X" | ":"), link == "@");
        let reading = |kind, origin: &str| {
            let column = origin.chars().next().and_then(|letter| self.column(letter));
            let row = match &origin[usize::from(column.is_some())..] {
                "" => None,
                digits => Some(digits.parse::<u8>().ok()?.checked_sub(1)?),
            };
            Some(Reading { kind, column, row, to, captures, drops, promotion })
        };
        let as_piece = head
            .chars()
            .next()
            .and_then(|letter| reading(Some(self.kind(letter)?), &head[letter.len_utf8()..]));
        let mut readings: Vec<_> = as_piece.into_iter().chain(reading(None, head)).collect();
        if head.starts_with(char::is_lowercase) {
            readings.reverse();
        }
        Some(readings).filter(|readings| !readings.is_empty())
    }

    fn fits(&self, reading: &Reading, shape: &Shape) -> bool {
        let has_origin = reading.column.is_some() && reading.row.is_some();
        let kind_fits = match reading.kind {
            Some(kind) => kind == shape.kind,
            None if has_origin => true,
            // `d5` is no way to write `exd5`.
            None => {
                self.is(shape.kind, "pawn")
                    && (reading.column.is_some() || reading.captures == shape.captures)
            }
        };
        let origin_fits = shape.from.map_or(reading.drops, |from| {
            !reading.drops
                && reading.column.is_none_or(|column| column == from.column)
                && reading.row.is_none_or(|row| row == from.row)
        });
        let end_fits = match shape.rook {
            Some(rook) => has_origin && (reading.to == shape.to || reading.to == rook),
            None => reading.to == shape.to,
        };
        let promotion_fits = reading.promotion.is_none() || reading.promotion == shape.promotion;
        kind_fits && origin_fits && end_fits && promotion_fits
    }

    /// The shapes that a reading fits. Where it fits one to the letter, that is the only one.
    fn fitting<'s>(&self, readings: &[Reading], shapes: &'s [Shape]) -> Vec<&'s Shape> {
        let mut found: Vec<(&Reading, &Shape)> = Vec::new();
        for (index, reading) in readings.iter().enumerate() {
            if index == 0 || self.caseless || found.is_empty() && !self.has_capitals {
                let fitting = shapes.iter().filter(|shape| self.fits(reading, shape));
                found.extend(fitting.map(|shape| (reading, shape)));
            }
        }
        let tests: [fn(&Reading, &Shape) -> bool; 3] = [
            |reading, _| reading.column.is_some() && reading.row.is_some(),
            |reading, shape| reading.captures == shape.captures,
            |reading, shape| reading.promotion == shape.promotion,
        ];
        for test in tests {
            if found.iter().any(|(reading, shape)| test(reading, shape)) {
                found.retain(|(reading, shape)| test(reading, shape));
            }
        }
        found.into_iter().map(|(_, shape)| shape).collect()
    }

    /// Plays a written move, which may also be in the game's own move text.
    pub fn play<G: Game + ?Sized>(
        &self,
        line: &mut Line<'_, G>,
        text: &str,
    ) -> Result<(), Refusal> {
        let legal = legal_moves(line)?;
        let index = match legal.iter().position(|legal| legal.text == text) {
            Some(index) => index,
            None => self.find(line, &legal, text).or_else(|refusal| {
                find_name(legal.iter().map(|legal| legal.text.as_str()), text).ok_or(refusal)
            })?,
        };
        Ok(line.play(&legal[index].actions)?)
    }

    fn find<G: Game + ?Sized>(
        &self,
        line: &mut Line<'_, G>,
        legal: &[Move<G::Action>],
        text: &str,
    ) -> Result<usize, Refusal> {
        let refuse = |why: &str| Err(Refusal::Because(why.into()));
        if NULL_MOVES.iter().any(|null| null.eq_ignore_ascii_case(text)) {
            return refuse("is a null move, which the rules don't allow");
        }
        let short = castling(text);
        let readings = self.readings(text).unwrap_or_default();
        if short.is_none() && readings.is_empty() {
            return refuse("is not a move in algebraic notation, such as `Nf3`");
        }
        let wanted = |kind, to| self.is(kind, "king") || readings.iter().any(|it| it.to == to);
        let shapes = shapes(line, self.info, legal, wanted)?;
        let found = match short {
            Some(_) => shapes.iter().filter(|shape| shape.castles_short() == short).collect(),
            None => self.fitting(&readings, &shapes),
        };
        match (&found[..], readings.first()) {
            ([shape], _) => Ok(shape.index),
            ([], None) => refuse("is not legal: the king can't castle on that side"),
            ([], Some(reading)) => {
                let has_origin = reading.column.is_some() && reading.row.is_some();
                let unnamed = if has_origin { "piece" } else { "pawn" };
                let piece = reading.kind.map_or(unnamed, |kind| &self.info.kinds[kind].name);
                let there = if reading.column.or(reading.row).is_some() { " there" } else { "" };
                let and = if reading.promotion.is_some() { " and be promoted so" } else { "" };
                let to = self.board.name(reading.to);
                refuse(&format!("is not legal: no {piece}{there} can go to {to}{and}"))
            }
            _ => {
                let text = |shape: &&Shape| {
                    self.text(shape, &shapes).unwrap_or_else(|| legal[shape.index].text.clone())
                };
                let texts: Vec<_> = found.iter().map(text).collect();
                Err(Refusal::ambiguous(texts.iter().map(String::as_str)))
            }
        }
    }

    /// The SAN of a move without its check mark, if there is one that tells it from the others.
    fn text(&self, shape: &Shape, shapes: &[Shape]) -> Option<String> {
        if let Some(short) = shape.castles_short() {
            only(shapes.iter().filter(|other| other.castles_short() == Some(short)))?;
            return Some(if short { "O-O" } else { "O-O-O" }.into());
        }
        let (is_pawn, to) = (self.is(shape.kind, "pawn"), self.board.name(shape.to));
        let Some(from) = shape.from else {
            let is_twin =
                |other: &&Shape| (other.kind, other.from, other.to) == (shape.kind, None, shape.to);
            only(shapes.iter().filter(is_twin))?;
            return Some(format!("{}@{to}", self.letter(shape.kind)?));
        };
        let piece = if is_pawn { String::new() } else { self.letter(shape.kind)?.into() };
        let takes = if shape.captures { "x" } else { "" };
        let promotion = match shape.promotion {
            Some(kind) => format!("={}", self.letter(kind)?),
            None => String::new(),
        };
        let (file, rank) = (self.board.letter(from.column), u32::from(from.row) + 1);
        let origins = [String::new(), file.into(), rank.to_string(), self.board.name(from)];
        // A pawn's capture always names its file, and a rank alone would look like a move number.
        let is_allowed =
            |&(at, _): &(usize, _)| !is_pawn || at % 2 == 1 || at == 0 && takes.is_empty();
        let mut texts = origins.iter().enumerate().filter(is_allowed);
        texts.find_map(|(_, origin)| {
            let text = format!("{piece}{origin}{takes}{to}{promotion}");
            let found = self.fitting(&self.readings(&text)?, shapes);
            matches!(found[..], [found] if found.index == shape.index).then_some(text)
        })
    }

    /// Plays a legal move, and gives its SAN, or the game's own text where SAN can't say it.
    pub fn write<G: Game + ?Sized>(
        &self,
        line: &mut Line<'_, G>,
        played: &Move<G::Action>,
    ) -> Result<String, RecordError> {
        let (legal, mover) = (line.legal_moves()?, line.to_move());
        let own = shapes(line, self.info, std::slice::from_ref(played), |_, _| true)?;
        let wanted = |kind, to| self.is(kind, "king") || own.iter().any(|own| own.to == to);
        let shapes = shapes(line, self.info, &legal, wanted)?;
        let shape = shapes.iter().find(|shape| legal[shape.index] == *played);
        let text = shape.and_then(|shape| self.text(shape, &shapes));
        let text = text.filter(|text| legal.iter().all(|it| it.text != *text || it == played));
        line.play(&played.actions).map_err(|error| RecordError::new(error.to_string()))?;
        let mut text = text.unwrap_or_else(|| played.text.clone());
        if line.to_move() != mover && in_check(line.game(), self.info, line.state()) {
            let wins = line.payoff()?.is_some_and(|payoff| payoff.signum() == mover.sign());
            text.push(if wins { '#' } else { '+' });
        }
        Ok(text)
    }
}

/// If the text is castling, whether that is the short one. Its rings may be zeros, or Cyrillic.
fn castling(text: &str) -> Option<bool> {
    let rings: Vec<_> = text.chars().filter(|&c| c != '-').collect();
    let is_castling = matches!(rings.len(), 2 | 3) && rings.iter().all(|&c| "Oo0Оо".contains(c));
    is_castling.then_some(rings.len() == 2)
}

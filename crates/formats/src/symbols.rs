//! The character that stands for each piece.

use plyground_core::{Info, Piece, Player};

use crate::probe;
use crate::text::only;

/// One character for each piece of a game, no two alike, for position text and plain drawings.
///
/// A kind with a letter has the capital for the first player and the small letter for the second
/// or for nobody. Without letters, a game's only owned kind is `X` and `O`, a neutral kind is `*`,
/// and any other takes a free letter of its name.
#[derive(Clone, Debug)]
pub struct Symbols(Vec<(Piece, char)>);

impl Symbols {
    /// The symbols of a game.
    pub fn new(info: &Info) -> Symbols {
        let mut symbols = Symbols(Vec::new()).with_declared(info);
        let sole = only(info.kinds.iter().enumerate().filter(|(_, kind)| !kind.neutral));
        if let Some((kind, _)) = sole {
            // Players who are named by a letter, as in tic-tac-toe, play that letter.
            let named = info.players.each_ref().map(|name| only(name.chars()));
            if let [Some(first), Some(second)] = named
                && first.is_alphabetic()
                && second.is_alphabetic()
            {
                symbols.offer(info, kind, [first, second]);
            }
            symbols.offer(info, kind, ['X', 'O']);
        }
        for (kind, about) in info.kinds.iter().enumerate() {
            if about.neutral {
                symbols.offer(info, kind, ['*', '*']);
            }
            for pair in about.name.chars().chain('a'..='z').filter_map(both_cases) {
                symbols.offer(info, kind, pair);
            }
        }
        symbols
    }

    /// The symbols of FEN: its own letters for the six chessmen, and declared ones for the rest.
    pub(crate) fn for_fen(info: &Info) -> Symbols {
        let mut symbols = Symbols(Vec::new());
        let names = ["pawn", "knight", "bishop", "rook", "queen", "king"];
        for (name, letter) in names.into_iter().zip("pnbrqk".chars()) {
            if let Some(kind) = probe::kind(info, name) {
                symbols.offer(info, kind, [letter.to_ascii_uppercase(), letter]);
            }
        }
        symbols.with_declared(info)
    }

    fn with_declared(mut self, info: &Info) -> Symbols {
        for (kind, about) in info.kinds.iter().enumerate() {
            if let Some(pair) = about.letter.and_then(both_cases) {
                self.offer(info, kind, pair);
            }
        }
        self
    }

    /// Gives a kind these symbols, unless it has some or they are taken in either case.
    fn offer(&mut self, info: &Info, kind: usize, pair: [char; 2]) {
        let clashes = |&(piece, symbol): &(Piece, char)| {
            piece.kind == kind || pair.iter().any(|&new| alike(new, symbol))
        };
        if self.0.iter().any(clashes) {
            return;
        }
        if info.kinds[kind].neutral {
            self.0.push((Piece::new(kind, None), pair[1]));
        } else if pair[0] != pair[1] {
            self.0.extend(Player::BOTH.map(|who| (Piece::new(kind, Some(who)), pair[who.index()])));
        }
    }

    /// The symbol of a piece. It has none only if the letters have run out.
    pub fn of(&self, piece: Piece) -> Option<char> {
        self.0.iter().find(|(known, _)| *known == piece).map(|&(_, symbol)| symbol)
    }

    /// The piece with this symbol. Letter case matters only where it tells pieces apart.
    pub(crate) fn piece(&self, symbol: char) -> Option<Piece> {
        let exact = self.0.iter().find(|&&(_, known)| known == symbol);
        let near = || only(self.0.iter().filter(|&&(_, known)| alike(known, symbol)));
        exact.or_else(near).map(|&(piece, _)| piece)
    }

    /// Every symbol, for messages.
    pub(crate) fn list(&self) -> String {
        self.0.iter().map(|(_, symbol)| symbol.to_string()).collect::<Vec<_>>().join(" ")
    }
}

fn alike(a: char, b: char) -> bool {
    a.to_lowercase().eq(b.to_lowercase())
}

/// The capital and the small form of a letter that has one of each.
fn both_cases(letter: char) -> Option<[char; 2]> {
    let pair = [only(letter.to_uppercase())?, only(letter.to_lowercase())?];
    (pair[0] != pair[1] && alike(pair[0], pair[1]) && letter.is_alphabetic()).then_some(pair)
}

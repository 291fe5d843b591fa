//! A game's `look` hints, with a guess for each that it leaves out.

use plyground_core::look::SHAPES;
use plyground_core::{Cell, Info, Look, Notation, Piece, Player, Value};

use super::mark::Rgb;
use crate::Picture;
use crate::picture::Figure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Squares,
    Chequered,
    Crossings,
    Points,
    Pits,
    Rack,
}

/// The hints of one name, in order.
pub(crate) fn hints<'i>(info: &'i Info, name: &str) -> impl DoubleEndedIterator<Item = &'i Look> {
    info.looks.iter().filter(move |look| look.hint == name)
}

/// The values of a hint, with each list replaced by its members.
pub(super) fn members(look: &Look) -> impl Iterator<Item = &Value> {
    look.values.iter().flat_map(|value| match value {
        Value::List(members) => members.as_slice(),
        one => std::slice::from_ref(one),
    })
}

pub(super) fn cells(value: &Value) -> &[Cell] {
    match value {
        Value::Cell(cell) => std::slice::from_ref(cell),
        Value::Cells(cells) => cells,
        _ => &[],
    }
}

pub(super) fn named(word: &str) -> Rgb {
    Rgb::named(word).unwrap_or(Rgb::BLACK)
}

impl Picture {
    pub(super) fn style(&self) -> Style {
        match hints(&self.info, "board").next_back().map(|look| look.word.as_str()) {
            Some("squares") => Style::Squares,
            Some("chequered") => Style::Chequered,
            Some("crossings") => Style::Crossings,
            Some("points") => Style::Points,
            Some("pits") => Style::Pits,
            Some("rack") => Style::Rack,
            _ if matches!(self.info.notation, Some(Notation::Go | Notation::Gomoku)) => {
                Style::Crossings
            }
            _ if self.theme.chequered() => Style::Chequered,
            _ => Style::Squares,
        }
    }

    pub(super) fn ground_colour(&self) -> Rgb {
        let given = hints(&self.info, "ground").rev().find_map(|look| Rgb::named(&look.word));
        given.unwrap_or_else(|| match self.style() {
            Style::Rack => named("blue"),
            Style::Pits => named("#b9824a"),
            Style::Chequered => named("#b98a5e"),
            _ if self.info.notation == Some(Notation::Othello) => named("green"),
            _ => named("wood"),
        })
    }

    /// The word of the last hint of this name about a player or a kind.
    fn word_for(&self, name: &str, subject: Value) -> Option<&str> {
        let look = hints(&self.info, name).rfind(|look| look.values.first() == Some(&subject))?;
        Some(&look.word)
    }

    pub(super) fn player_colour(&self, player: Player) -> Rgb {
        let own = |player: Player| {
            let name = self.info.players[player.index()].to_lowercase();
            let alias = match name.as_str() {
                "dark" => "black",
                "light" => "white",
                "gold" => "yellow",
                "silver" | "gray" => "grey",
                name => name,
            };
            Rgb::named(self.word_for("colour", Value::Player(player)).unwrap_or(alias))
        };
        own(player).unwrap_or_else(|| {
            let other_is_light = own(player.opponent()).map(Rgb::is_light);
            named(if other_is_light.unwrap_or(player == Player::First) { "black" } else { "white" })
        })
    }

    /// A colour for a kind that players own is mixed with the owner's, which must still show.
    pub(super) fn piece_colour(&self, piece: Piece) -> Rgb {
        let own = self.word_for("colour", Value::Kind(piece.kind)).and_then(Rgb::named);
        match (own, piece.owner.map(|owner| self.player_colour(owner))) {
            (Some(own), Some(owner)) => owner.mixed(own, 0.45),
            (own, owner) => own.or(owner).unwrap_or(named("purple")),
        }
    }

    /// One of the [`SHAPES`], or a sign.
    pub(super) fn piece_shape(&self, piece: Piece) -> String {
        let of_owner = || self.word_for("shape", Value::Player(piece.owner?));
        if let Some(word) = self.word_for("shape", Value::Kind(piece.kind)).or_else(of_owner) {
            return word.into();
        }
        let name = self.info.kinds.get(piece.kind).map_or("", |kind| &kind.name);
        match self.figure(piece) {
            Figure::Token('♛') => "crowned".into(),
            Figure::Sign('X') => "cross".into(),
            Figure::Sign('O') if piece.owner.is_some() => "ring".into(),
            _ if SHAPES.contains(&name) => name.into(),
            Figure::Disc => "disc".into(),
            Figure::Block => "diamond".into(),
            Figure::Token(sign) | Figure::Sign(sign) => sign.into(),
        }
    }
}

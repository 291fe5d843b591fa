//! Reading and moving pieces. There is a set for each player and a set for each kind.

use plyground_core::Player;
use plyground_lang::Span;
use plyground_lang::tree::Prim;

use super::{FIELDS, Front, UNSET, Values};
use crate::arith::Binary;
use crate::flow::Value;

/// With more sets than this, facts about each pair would cost too much.
const MOST_NOTED: usize = 24;

impl Front<'_> {
    fn side(&self, player: Player) -> Value {
        if self.layout.planes == 0 { self.graph.none } else { self.env[FIELDS + player.index()] }
    }

    /// The sets of pieces.
    pub(super) fn planes(&self) -> Values {
        self.env[FIELDS..FIELDS + self.layout.planes].to_vec()
    }

    fn owned(&mut self) -> Value {
        self.graph.or(self.side(Player::First), self.side(Player::Second))
    }

    pub(super) fn occupied(&mut self) -> Value {
        let owned = self.owned();
        let neutral = self.layout.neutral.iter();
        let occupied = neutral.fold(owned, |all, &at| self.graph.or(all, self.env[FIELDS + at]));
        if self.full == Some(occupied) { self.graph.all } else { occupied }
    }

    pub(super) fn empty(&mut self) -> Value {
        let occupied = self.occupied();
        self.graph.minus(self.graph.all, occupied)
    }

    /// Notes how the sets of pieces lie to each other, for those made since `first_new`.
    pub(super) fn note_planes(&mut self, first_new: Value) {
        let planes = self.planes();
        let is_new = planes.iter().any(|&plane| plane >= first_new);
        if planes.len() > MOST_NOTED || !is_new || planes.contains(&UNSET) {
            return;
        }
        let owned = self.owned();
        let is_neutral = |at| self.layout.neutral.contains(&at);
        for (at, &plane) in planes.iter().enumerate().filter(|(_, plane)| **plane >= first_new) {
            for (other, &set) in planes.iter().enumerate().filter(|(other, _)| *other != at) {
                if (at < 2) == (other < 2) || is_neutral(at) || is_neutral(other) {
                    self.graph.note_apart(plane, set);
                }
            }
            if at >= 2 && !is_neutral(at) {
                self.graph.note_within(plane, owned);
            }
        }
    }

    /// The cells that hold a kind, whoever owns them; `owned` stands for a kind without a set.
    fn of_kind(&mut self, kind: Value, owned: Value) -> Value {
        let set = |field: &Option<usize>| field.map_or(owned, |at| self.env[FIELDS + at]);
        let sets: Values = self.layout.kinds.iter().map(set).collect();
        match self.graph.as_word(kind) {
            Some(kind) => sets[kind as usize],
            None => self.graph.pick(&sets, kind),
        }
    }

    pub(super) fn read_pieces(
        &mut self,
        prim: Prim,
        values: &[Values],
        span: Span,
    ) -> Option<Value> {
        let (mine, theirs) = (self.side(self.me), self.side(self.me.opponent()));
        Some(match prim {
            Prim::Empty => self.empty(),
            Prim::Occupied => self.occupied(),
            Prim::Mine => mine,
            Prim::Theirs => theirs,
            Prim::MyPieces | Prim::TheirPieces => {
                let side = if prim == Prim::MyPieces { mine } else { theirs };
                let kind = self.of_kind(values[0][0], side);
                self.graph.and(side, kind)
            }
            Prim::Pieces => {
                let owned = self.owned();
                self.of_kind(values[0][0], owned)
            }
            Prim::KindAt => {
                let (cell, owned) = (values[0][0], self.owned());
                self.require_piece(cell, span, "`kind_at` is given an empty cell")?;
                (1..self.layout.kinds.len()).fold(self.graph.zero, |found, kind| {
                    let kind = self.graph.word(kind as i64);
                    let set = self.of_kind(kind, owned);
                    let here = self.graph.holds(set, cell);
                    self.graph.select(here, kind, found)
                })
            }
            _ => unreachable!("{prim:?} has nothing to do with pieces"),
        })
    }

    fn require_piece(&mut self, cell: Value, span: Span, message: &str) -> Option<()> {
        let occupied = self.occupied();
        let here = self.graph.holds(occupied, cell);
        self.fault_unless(here, span, message)
    }

    pub(super) fn change_pieces(
        &mut self,
        prim: Prim,
        values: &[Values],
        span: Span,
    ) -> Option<()> {
        let (arg, planes) = (|at: usize| values[at][0], self.layout.planes);
        self.labour(planes, span)?;
        // The cells that are emptied, those that are filled, and which sets gain them.
        let (left, filled, gains) = match prim {
            Prim::Put => (self.graph.none, arg(1), self.planes_of(arg(0), arg(2))),
            Prim::Remove => (arg(0), self.graph.none, vec![self.graph.zero; planes]),
            _ => {
                self.require_piece(
                    arg(0),
                    span,
                    "`carry` is given an empty cell to move a piece from",
                )?;
                let gains = (0..planes).map(|at| self.graph.holds(self.env[FIELDS + at], arg(0)));
                let gains = gains.collect();
                (self.graph.single(arg(0)), self.graph.single(arg(1)), gains)
            }
        };
        let (before, occupied) = (self.planes(), self.occupied());
        let adds = left == self.graph.none && self.graph.surely_apart(filled, occupied);
        for (at, gains) in gains.into_iter().enumerate() {
            let (graph, plane) = (&mut self.graph, &mut self.env[FIELDS + at]);
            *plane = graph.removing(*plane, left);
            *plane = if gains == graph.one {
                graph.adding(*plane, filled)
            } else {
                let (rest, gained) =
                    (graph.removing(*plane, filled), graph.select(gains, filled, graph.none));
                graph.or(rest, gained)
            };
        }
        self.track(&before, self.graph.only_cell(filled).filter(|_| adds));
        Some(())
    }

    /// For each set of pieces, whether it holds a player's pieces of a kind.
    fn planes_of(&mut self, kind: Value, player: Value) -> Values {
        let (mut gains, mut owned) = (vec![self.graph.zero; self.layout.planes], self.graph.one);
        for (id, field) in self.layout.kinds.iter().enumerate() {
            let Some(field) = *field else { continue };
            gains[field] = self.graph.with(Binary::Eq, kind, id as i64);
            if self.rules.info.kinds[id].neutral {
                owned = self.graph.select(gains[field], self.graph.zero, owned);
            }
        }
        for side in Player::BOTH {
            let theirs = self.graph.with(Binary::Eq, player, side.index() as i64);
            gains[side.index()] = self.graph.both(owned, theirs);
        }
        gains
    }
}

//! Moves and players as GTP names them, for the engine and the client alike.
//!
//! A row has the number that the rules give it, whichever way up the board is drawn. That is what
//! `gtp-rhino` and HexGui expect. Columns skip `I`, except in Hex.

use std::collections::HashMap;

use plyground_core::{Board, Cell, Fault, Game, Info, Line, Move, Notation, Player, Value};
use plyground_formats::record::black_player;

/// A move as GTP sees it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vertex {
    /// A piece is put here.
    Cell(Cell),
    /// A pass.
    Pass,
    /// The second player takes over the first stone, as in Hex.
    Swap,
    /// A move that no cell names, by the game's own text in lower case.
    Other(String),
}

/// The words of GTP for one game.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    /// With the column letters of the protocol.
    board: Board,
    black: Player,
}

impl Vocabulary {
    /// `None` if the game has no board.
    pub fn new(info: &Info) -> Option<Vocabulary> {
        let mut words = Vocabulary { board: info.board.clone()?, black: black_player(info) };
        words.board.without_i = false;
        Some(if info.notation == Some(Notation::Hex) { words } else { words.without_i() })
    }

    /// Skips `I` in any game whose columns the other letters can name, as GoGui does.
    #[must_use]
    pub fn without_i(mut self) -> Vocabulary {
        self.board.without_i = self.board.width < Board::MAX_SIDE;
        self
    }

    /// The board, with the column letters of the protocol.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// `black` or `white`. Black is the first player, unless the players' names say otherwise.
    pub fn colour(&self, player: Player) -> &'static str {
        if player == self.black { "black" } else { "white" }
    }

    /// The player of `b`, `black`, `w` or `white`, in any letter case.
    pub fn player(&self, colour: &str) -> Option<Player> {
        match colour.to_ascii_lowercase().as_str() {
            "b" | "black" => Some(self.black),
            "w" | "white" => Some(self.black.opponent()),
            _ => None,
        }
    }

    /// Such as `J1`, `pass` or `swap-pieces`.
    pub fn text(&self, vertex: &Vertex) -> String {
        match vertex {
            Vertex::Cell(cell) => self.board.name(*cell).to_ascii_uppercase(),
            Vertex::Pass => "pass".into(),
            Vertex::Swap => "swap-pieces".into(),
            Vertex::Other(text) => text.clone(),
        }
    }

    /// Reads a word in any letter case. What is no vertex of this board is [`Vertex::Other`].
    pub fn vertex(&self, word: &str) -> Vertex {
        let word = word.to_lowercase();
        match (self.board.cell_named(&word), word.as_str()) {
            (Some(cell), _) => Vertex::Cell(cell),
            (_, "pass") => Vertex::Pass,
            (_, "swap" | "swap-pieces") => Vertex::Swap,
            _ => Vertex::Other(word),
        }
    }

    /// The legal move that a word names, if there is one.
    pub fn find<G: Game + ?Sized>(
        &self,
        line: &mut Line<'_, G>,
        word: &str,
    ) -> Result<Option<Move<G::Action>>, Fault> {
        let (wanted, text) = (self.vertex(word), Vertex::Other(word.to_lowercase()));
        let mut legal = legal_vertices(line)?.into_iter();
        Ok(legal.find(|(vertex, _)| *vertex == wanted || *vertex == text).map(|(_, found)| found))
    }

    /// The word for a legal move of the current position.
    pub fn name<G: Game + ?Sized>(
        &self,
        line: &mut Line<'_, G>,
        actions: &[G::Action],
    ) -> Result<Option<String>, Fault> {
        let legal = legal_vertices(line)?;
        Ok(legal.iter().find(|(_, it)| it.actions == actions).map(|(vertex, _)| self.text(vertex)))
    }
}

/// The legal moves, each with its vertex. Moves that would share one keep their own texts.
#[allow(clippy::type_complexity, reason = "it is a plain list of pairs")]
pub fn legal_vertices<G: Game + ?Sized>(
    line: &mut Line<'_, G>,
) -> Result<Vec<(Vertex, Move<G::Action>)>, Fault> {
    let (mut named, mut uses) = (Vec::new(), HashMap::<_, usize>::new());
    for legal in line.legal_moves()? {
        let vertex = vertex_of(line, &legal)?;
        *uses.entry(vertex.clone()).or_default() += 1;
        named.push((vertex, legal));
    }
    let settle = |(vertex, legal): (Option<Vertex>, Move<G::Action>)| {
        let alone = uses[&vertex] == 1;
        (
            vertex.filter(|_| alone).unwrap_or_else(|| Vertex::Other(legal.text.to_lowercase())),
            legal,
        )
    };
    Ok(named.into_iter().map(settle).collect())
}

fn vertex_of<G: Game + ?Sized>(
    line: &mut Line<'_, G>,
    legal: &Move<G::Action>,
) -> Result<Option<Vertex>, Fault> {
    let [action] = legal.actions[..] else { return Ok(None) };
    let description = line.ask(|game, state, cx| game.describe(state, action, cx))?;
    let cells = description.parameters.iter().filter_map(|(_, value)| match value {
        Value::Cell(cell) => Some(*cell),
        _ => None,
    });
    let called = |name| description.rule == name || legal.text.eq_ignore_ascii_case(name);
    match cells.collect::<Vec<_>>()[..] {
        [cell] => return Ok(Some(Vertex::Cell(cell))),
        [] if called("pass") => return Ok(Some(Vertex::Pass)),
        [] if called("swap") => return Ok(Some(Vertex::Swap)),
        [] => {}
        _ => return Ok(None),
    }
    // The rule names no cell, as when it takes a column, so the board must tell.
    let mut after = line.onward();
    after.try_play(&legal.actions).map_err(|fault| line.trace(fault))?;
    let [before, after] = [line.state(), after.state()].map(|state| line.game().view(state).pieces);
    let added: Vec<_> = after.keys().filter(|cell| !before.contains_key(cell)).collect();
    Ok(match added[..] {
        [&cell] => Some(Vertex::Cell(cell)),
        [] if before == after && description.parameters.is_empty() => Some(Vertex::Pass),
        _ => None,
    })
}

//! What a move of chess does, as far as SAN cares. The rules are asked, since variants differ.

use plyground_core::{Cell, Fault, Game, Info, Line, Move, Piece, Value, View};

use crate::record::movetext::{Parameters, after};
use crate::{QUIET, probe};

/// A move of one piece, or castling.
pub(super) struct Shape {
    /// Its index among the legal moves.
    pub index: usize,
    pub kind: usize,
    /// `None` for a piece that is dropped onto the board.
    pub from: Option<Cell>,
    pub to: Cell,
    pub captures: bool,
    pub promotion: Option<usize>,
    /// The cell of the rook that the king castles with.
    pub rook: Option<Cell>,
}

impl Shape {
    /// If it is castling, whether that is towards the last file.
    pub fn castles_short(&self) -> Option<bool> {
        Some(self.rook?.column > self.from?.column)
    }
}

/// The shapes of those legal moves that have one. To save time, it may leave out the moves whose
/// kind of piece and destination aren't `wanted`.
pub(super) fn shapes<G: Game + ?Sized>(
    line: &mut Line<'_, G>,
    info: &Info,
    legal: &[Move<G::Action>],
    wanted: impl Fn(usize, Cell) -> bool,
) -> Result<Vec<Shape>, Fault> {
    line.ask(|game, state, cx| {
        let (before, mut shapes) = (game.view(state), Vec::new());
        for (index, Move { actions, .. }) in legal.iter().enumerate() {
            let parameters = Parameters::of(game, state, actions, cx)?;
            let named = named_ends(&before, &parameters);
            if named.is_none_or(|(from, to)| wanted(before.pieces[&from].kind, to)) {
                let after = game.view(&after(game, state, actions, cx)?);
                shapes.extend(shape(index, info, [&before, &after], named));
            }
        }
        Ok(shapes)
    })
}

/// The cells that a move names for its piece to leave and to reach.
fn named_ends(before: &View, parameters: &Parameters) -> Option<(Cell, Cell)> {
    let is_own = |cell| before.pieces.get(&cell).is_some_and(|it| it.owner == Some(before.to_move));
    let (_, from) = parameters.cells().find(|&(name, cell)| name != "to" && is_own(cell))?;
    let to = parameters.cells().rfind(|&(name, _)| name == "to");
    let (_, to) = to.or_else(|| parameters.cells().find(|&(_, cell)| cell != from))?;
    Some((from, to))
}

fn shape(
    index: usize,
    info: &Info,
    [before, after]: [&View; 2],
    named: Option<(Cell, Cell)>,
) -> Option<Shape> {
    let mover = Some(before.to_move);
    let only_in = |here: &View, there: &View| -> Vec<(Cell, usize)> {
        let own = here.pieces.iter().filter(|(_, piece)| piece.owner == mover);
        let changed = own.filter(|(cell, piece)| there.pieces.get(cell) != Some(piece));
        changed.map(|(&cell, piece)| (cell, piece.kind)).collect()
    };
    let (left, reached) = (only_in(before, after), only_in(after, before));
    let others = |view: &View| view.pieces.values().filter(|piece| piece.owner != mover).count();
    let captures = others(after) < others(before);
    let of_kind = |cells: &[(Cell, usize)], name| {
        cells.iter().find(|(_, kind)| Some(*kind) == probe::kind(info, name)).copied()
    };
    if let (Some((from, kind)), Some((to, _)), Some((rook, _)), false) =
        (of_kind(&left, "king"), of_kind(&reached, "king"), of_kind(&left, "rook"), captures)
    {
        let (from, rook) = (Some(from), Some(rook));
        return Some(Shape { index, kind, from, to, captures, promotion: None, rook });
    }
    let (kind, from, to) = match (named, &left[..], &reached[..]) {
        (Some((from, to)), ..) => (before.pieces[&from].kind, Some(from), to),
        (None, &[(from, kind)], &[(to, _)]) => (kind, Some(from), to),
        (None, [], &[(to, kind)]) => (kind, None, to),
        _ => return None,
    };
    let promotion = reached.iter().find(|&&(cell, new)| cell == to && new != kind);
    Some(Shape { index, kind, from, to, captures, promotion: promotion.map(|it| it.1), rook: None })
}

/// Whether the player to move would lose the king if the other moved again.
pub(super) fn in_check<G: Game + ?Sized>(game: &G, info: &Info, state: &G::State) -> bool {
    let (Some(king), Some(pawn)) = (probe::kind(info, "king"), probe::kind(info, "pawn")) else {
        return false;
    };
    let mut view = game.view(state);
    let (checked, checker) = (view.to_move, view.to_move.opponent());
    (view.to_move, view.ended) = (checker, None);
    for (name, value) in &mut view.variables {
        match name.as_str() {
            QUIET => *value = Value::Int(0),
            "passed" | "castling" => *value = Value::Cells(Vec::new()),
            _ => {}
        }
    }
    let kings = |view: &View| {
        view.pieces.values().filter(|&&piece| piece == Piece::new(king, Some(checked))).count()
    };
    // A pinned piece gives check too. With a pawn in place of its king, none is pinned.
    let mut unpinned = view.clone();
    for piece in unpinned.pieces.values_mut().filter(|it| **it == Piece::new(king, Some(checker))) {
        *piece = Piece::new(pawn, Some(checked));
    }
    let mut next = probe::successors(game, &unpinned);
    if next.is_empty() {
        // These rules can't do without a king.
        next = probe::successors(game, &view);
    }
    next.iter().any(|next| kings(next) < kings(&view))
}

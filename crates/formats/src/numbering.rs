//! The numbers of a draughts board's squares, and which player is Black, as the game has them.

use std::collections::BTreeMap;

use plyground_core::{Board, Cell, Game, Info, Line, Notation, Player};

/// How one game of draughts names its squares and its sides.
pub(crate) struct Numbering {
    /// Square 1 first.
    pub(crate) squares: Vec<Cell>,
    /// Whether moves are written in numbers, as `11-15`, and not in cells, as `c3-d4`.
    pub(crate) numeric: bool,
    /// The player whom PDN calls `B`.
    pub(crate) black: Player,
}

impl Numbering {
    /// Picks the numbering that the texts of the opening moves agree with. Where they don't tell,
    /// square 1 is the first from the left in Black's back row, as White sees it.
    pub(crate) fn new<G: Game + ?Sized>(game: &G, info: &Info, board: &Board) -> Numbering {
        let openings = numbered_openings(game);
        let colour = |cell: &Cell| (cell.row + cell.column) % 2;
        let start = game.view(&game.start()).pieces;
        let in_use =
            |cell: &Cell| start.is_empty() || start.keys().any(|at| colour(at) == colour(cell));
        let playing: Vec<Cell> = board.cells.iter().copied().filter(in_use).collect();
        let ordered = |cells: &[Cell], (rows, columns): (i16, i16)| {
            let mut cells = cells.to_vec();
            cells
                .sort_by_key(|cell| (rows * i16::from(cell.row), columns * i16::from(cell.column)));
            cells
        };
        let from_side_of = |player: Player| (player.sign() as i16, -player.sign() as i16);
        let named = black_by_name(info);
        let usual = ordered(&playing, from_side_of(named.unwrap_or(Player::Second)));
        let others = [&playing, &board.cells].into_iter().flat_map(|cells| {
            [(1, -1), (-1, 1), (1, 1), (-1, -1)].map(|order| ordered(cells, order))
        });
        let agrees = |squares: &Vec<Cell>| {
            let fits = |&(number, cell): &(usize, Cell)| {
                squares.get(number.wrapping_sub(1)) == Some(&cell)
            };
            !openings.is_empty() && openings.iter().all(fits)
        };
        let found = std::iter::once(usual.clone()).chain(others).find(agrees);
        let (numeric, squares) = (found.is_some(), found.unwrap_or(usual));
        let low_side =
            if squares.first() < squares.last() { Player::First } else { Player::Second };
        Numbering { squares, numeric, black: named.unwrap_or(low_side) }
    }
}

/// The number of each square, if this is a game of draughts whose moves are written in numbers.
pub fn square_numbers<G: Game + ?Sized>(game: &G) -> Option<BTreeMap<Cell, usize>> {
    let info = game.info();
    let board = info.board.as_ref().filter(|_| info.notation == Some(Notation::Draughts))?;
    let numbering = Numbering::new(game, &info, board);
    numbering.numeric.then(|| numbering.squares.into_iter().zip(1..).collect())
}

pub(crate) fn black_by_name(info: &Info) -> Option<Player> {
    let called = |name| {
        Player::BOTH.into_iter().find(|who| info.players[who.index()].eq_ignore_ascii_case(name))
    };
    called("black").or(called("white").map(Player::opponent))
}

/// The numbers in the texts of the opening moves, with the cells that the pieces leave and reach.
fn numbered_openings<G: Game + ?Sized>(game: &G) -> Vec<(usize, Cell)> {
    let mut line = Line::new(game);
    let before = game.view(line.state());
    let mut pairs = Vec::new();
    for opening in line.legal_moves().unwrap_or_default() {
        let numbers: Result<Vec<usize>, _> =
            opening.text.split(['-', 'x', ':']).map(str::parse).collect();
        let Ok([first, .., last]) = numbers.as_deref() else { continue };
        if line.play(&opening.actions).is_err() {
            continue;
        }
        let after = game.view(line.state());
        for (number, here, gone) in [(first, &before, &after), (last, &after, &before)] {
            let mut moved = here.pieces.iter().filter(|(cell, piece)| {
                piece.owner == Some(before.to_move) && !gone.pieces.contains_key(cell)
            });
            pairs.extend(moved.next().map(|(&cell, _)| (*number, cell)));
        }
        line.undo();
    }
    pairs
}

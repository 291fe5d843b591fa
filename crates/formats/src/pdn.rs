//! The FEN of PDN, for draughts: `B:W21,K22:B1-4` or `W:Wa1,Kc3:Bh8`.

use plyground_core::{Board, Cell, Game, Info, Piece, Player, Value, View};

use crate::general::{close_up, is_setting};
use crate::numbering::Numbering;
use crate::text::quoted;
use crate::{Parsed, Position, QUIET, probe, refuse};

/// Whether the text is meant as PDN FEN and not as the general format.
pub(crate) fn resembles(text: &str) -> bool {
    !text.contains('/') && !close_up(text).split(' ').any(is_setting)
}

fn man_and_king(info: &Info) -> [Option<usize>; 2] {
    [probe::kind(info, "man"), probe::kind(info, "king")]
}

pub(crate) fn write<G: Game + ?Sized>(game: &G, info: &Info, board: &Board, view: &View) -> String {
    let Numbering { squares, numeric, black } = Numbering::new(game, info, board);
    let [_, king] = man_and_king(info);
    let mut named: Vec<(Cell, String)> = match numeric {
        true => squares.into_iter().zip(1..).map(|(cell, n)| (cell, n.to_string())).collect(),
        false => board.cells.iter().map(|&cell| (cell, board.name(cell))).collect(),
    };
    if !numeric {
        named.sort_by_key(|(cell, _)| (cell.column, cell.row));
    }
    let side = |owner| {
        let listed = named.iter().filter_map(|(cell, name)| {
            let piece = view.pieces.get(cell).filter(|piece| piece.owner == Some(owner))?;
            Some(if Some(piece.kind) == king { format!("K{name}") } else { name.clone() })
        });
        listed.collect::<Vec<_>>().join(",")
    };
    let to_move = if view.to_move == black { 'B' } else { 'W' };
    format!("{to_move}:W{}:B{}", side(black.opponent()), side(black))
}

pub(crate) fn read<G: Game + ?Sized>(
    game: &G,
    info: &Info,
    board: &Board,
    text: &str,
) -> Parsed<Position<G::State>> {
    let numbering = Numbering::new(game, info, board);
    let side = |letter: &str| match letter {
        "B" | "b" => Some(numbering.black),
        "W" | "w" => Some(numbering.black.opponent()),
        _ => None,
    };
    let mut fields = text.trim_end_matches(['.', ' ']).split(':').map(str::trim);
    let first = fields.next().unwrap_or("");
    let Some(mut view) = side(first).map(View::new) else {
        refuse!("PDN FEN starts with the side to move, `W:` or `B:`, not {}", quoted(first));
    };
    let (mut listed, mut move_number) = (Vec::new(), 1);
    for field in fields.filter(|field| !field.is_empty()) {
        let (letter, rest) = field.split_at_checked(1).unwrap_or(("", field));
        match (side(letter), letter, rest.parse::<i32>()) {
            (Some(owner), ..) if listed.contains(&owner) => {
                refuse!("the pieces of `{letter}` are listed twice")
            }
            (Some(owner), ..) => {
                listed.push(owner);
                read_side(info, board, &numbering, owner, rest, &mut view)?;
            }
            // Some programs add the clock and the move number.
            (_, "H" | "h", Ok(quiet @ 0..)) => {
                if game.view(&game.start()).variable(QUIET).is_some() {
                    view.set_variable(QUIET, Value::Int(quiet));
                }
            }
            (_, "F" | "f", Ok(number @ 0..)) => move_number = number.max(1) as u32,
            _ => refuse!("a list of pieces starts with `W` or `B`, unlike {}", quoted(field)),
        }
    }
    if listed.is_empty() {
        refuse!("the pieces are missing: PDN FEN looks like `B:W21,K22:B1,2`");
    }
    refuse_uncrowned(game, info, board, &view)?;
    Ok(Position { move_number, ..Position::new(game.from_view(&view)?) })
}

fn read_side(
    info: &Info,
    board: &Board,
    numbering: &Numbering,
    owner: Player,
    list: &str,
    view: &mut View,
) -> Parsed<()> {
    let list = list.replace(" -", "-").replace("- ", "-").replace("K ", "K").replace("k ", "k");
    for item in list.split([',', ' ']).filter(|item| !item.is_empty()) {
        // On a wide board `k3` is a cell, unless the game counts its squares.
        let is_cell = !numbering.numeric && board.cell_named(item).is_some();
        let crowned = item.strip_prefix(['K', 'k']).filter(|_| !is_cell);
        let Some(kind) = man_and_king(info)[usize::from(crowned.is_some())] else {
            refuse!("the game has no such piece as {}", quoted(item));
        };
        for cell in read_squares(board, &numbering.squares, crowned.unwrap_or(item))? {
            if view.pieces.insert(cell, Piece::new(kind, Some(owner))).is_some() {
                refuse!("{} puts a second piece on a square", quoted(item));
            }
        }
    }
    Ok(())
}

/// A cell, a number or a range of numbers.
fn read_squares(board: &Board, squares: &[Cell], text: &str) -> Parsed<Vec<Cell>> {
    if let Some(cell) = board.cell_named(text) {
        return Ok(vec![cell]);
    }
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let range = match (low.parse::<usize>(), high.trim_start_matches(['K', 'k']).parse()) {
        (Ok(low @ 1..), Ok(high)) if low <= high => squares.get(low - 1..high),
        _ => None,
    };
    let Some(cells) = range else {
        let example = squares.first().map_or(String::new(), |&cell| board.name(cell));
        let (text, last) = (quoted(text), squares.len());
        refuse!("{text} is not a playing square: write 1 to {last}, or a cell such as {example}");
    };
    Ok(cells.to_vec())
}

/// Refuses a man in the row where he would have been crowned, unless these rules leave men there.
fn refuse_uncrowned<G: Game + ?Sized>(
    game: &G,
    info: &Info,
    board: &Board,
    view: &View,
) -> Parsed<()> {
    let [Some(man), Some(_)] = man_and_king(info) else { return Ok(()) };
    let uncrowned = |view: &View| {
        let far_row = |owner: Player| [board.height - 1, 0][owner.index()];
        let mut men = view.pieces.iter().filter(|(_, piece)| piece.kind == man);
        men.find(|(cell, piece)| piece.owner.map(far_row) == Some(cell.row)).map(|(&cell, _)| cell)
    };
    match uncrowned(view) {
        Some(cell) if !probe::ever(game, |view| uncrowned(view).is_some()) => {
            let number =
                crate::square_numbers(game).and_then(|numbers| numbers.get(&cell).copied());
            let square = number.map_or(board.name(cell), |number| number.to_string());
            refuse!("the man on {square} would have been crowned: write `K{square}`")
        }
        _ => Ok(()),
    }
}

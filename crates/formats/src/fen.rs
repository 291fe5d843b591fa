//! FEN, for games with the variables `castling` and `passed` and the clock `quiet`.

use plyground_core::{Board, Cell, Game, Info, Piece, Player, Value, View};

use crate::general::{close_up, is_setting, read_rows, write_rows};
use crate::text::quoted;
use crate::{Parsed, Position, QUIET, Symbols, probe, refuse};

/// The cells of the rooks that may still castle.
const CASTLING: &str = "castling";
/// The cell where a pawn may capture en passant.
const PASSED: &str = "passed";

/// Whether the text is meant as FEN and not as the general format.
pub(crate) fn resembles<G: Game + ?Sized>(game: &G, text: &str) -> bool {
    let text = close_up(text);
    let mut fields = text.split(' ').skip(1);
    match (fields.next(), fields.next()) {
        (_, Some(third)) => !is_setting(third),
        (Some(side), None) => side.len() == 1 || !game.view(&game.start()).variables.is_empty(),
        (None, None) => true,
    }
}

pub(crate) fn write<G: Game + ?Sized>(
    game: &G,
    info: &Info,
    board: &Board,
    view: &View,
    move_number: u32,
) -> Option<String> {
    let placement = write_rows(info, board, &Symbols::for_fen(info), (0..board.height).rev(), view);
    if placement.contains(['(', '_']) {
        return None;
    }
    let side = ["w", "b"][view.to_move.index()];
    let rights = rights(info, &game.view(&game.start()));
    let held = rights.iter().filter(|right| cells(view, CASTLING).contains(&right.rook.0));
    let castling: String = held.map(|right| right.letter).collect();
    let castling = if castling.is_empty() { "-" } else { &castling };
    let passed = cells(view, PASSED).first().map_or("-".into(), |&cell| board.name(cell));
    let quiet = if let Some(&Value::Int(quiet)) = view.variable(QUIET) { quiet } else { 0 };
    Some(format!("{placement} {side} {castling} {passed} {quiet} {move_number}"))
}

pub(crate) fn read<G: Game + ?Sized>(
    game: &G,
    info: &Info,
    board: &Board,
    text: &str,
) -> Parsed<Position<G::State>> {
    // Web addresses carry FEN with `_` for the spaces.
    let text = close_up(&if text.contains(' ') { text.into() } else { text.replace('_', " ") });
    let mut fields = text.trim_end_matches([';', ' ']).split(' ');
    let (placement, ranks) = (fields.next().unwrap_or(""), (0..board.height).rev());
    let pieces = read_rows(info, board, &Symbols::for_fen(info), ranks, placement)?;
    let mut view = View::new(match fields.next().map(str::to_ascii_lowercase).as_deref() {
        Some("w" | "white") => Player::First,
        Some("b" | "black") => Player::Second,
        Some(other) => refuse!("the side to move is `w` or `b`, not {}", quoted(other)),
        None => refuse!("the side to move is missing: write `w` or `b` after the board"),
    });
    view.pieces = pieces;
    let (castling, passed) = (fields.next().unwrap_or("-"), fields.next().unwrap_or("-"));
    let (quiet, move_number) = read_counters(&fields.collect::<Vec<_>>(), text.ends_with(';'))?;

    let (start, mut repairs) = (game.view(&game.start()), Vec::new());
    let set = |view: &mut View, name, value| {
        if start.variable(name).is_some() {
            view.set_variable(name, value);
        }
    };
    let rooks = read_castling(&rights(info, &start), board, &view, castling, &mut repairs)?;
    set(&mut view, CASTLING, Value::Cells(rooks));
    set(&mut view, PASSED, Value::Cells(Vec::new()));
    set(&mut view, QUIET, Value::Int(0));
    refuse_impossible(game, info, board, &view)?;
    if passed != "-" {
        let Some(cell) = board.cell_named(passed) else {
            refuse!("the en passant square is a cell or `-`, not {}", quoted(passed));
        };
        match after_double_step(game, info, board, &view, cell) {
            Some(after) => set(&mut view, PASSED, Value::Cells(cells(&after, PASSED).into())),
            None => repairs.push(format!(
                "no pawn can just have passed {}, so there is no capture en passant",
                board.name(cell)
            )),
        }
    }
    set(&mut view, QUIET, Value::Int(quiet));
    Ok(Position { state: game.from_view(&view)?, move_number, repairs })
}

/// The half-move clock and the move number. EPD has operations in their place, which end in `;`.
fn read_counters(fields: &[&str], epd: bool) -> Parsed<(i32, u32)> {
    let is_operation = |field: &&str| epd && field.starts_with(char::is_alphabetic);
    let counters = &fields[..fields.iter().position(is_operation).unwrap_or(fields.len())];
    if let Some(extra) = counters.get(2) {
        refuse!("FEN ends with the move number, but {} follows it", quoted(extra));
    }
    let counter = |at: usize, name: &str| match counters.get(at).map(|text| (text, text.parse())) {
        None | Some((&"-", _)) => Ok(0),
        Some((_, Ok(count @ 0..=1_000_000_000))) => Ok(count),
        Some((text, _)) => {
            refuse!("the {name} is a number from 0 to a billion, not {}", quoted(text))
        }
    };
    Ok((counter(0, "half-move clock")?, counter(1, "move number")?.max(1) as u32))
}

fn cells<'v>(view: &'v View, name: &str) -> &'v [Cell] {
    if let Some(Value::Cells(cells)) = view.variable(name) { cells } else { &[] }
}

fn standing(view: &View, kind: Option<usize>, owner: Player) -> impl Iterator<Item = Cell> {
    let wanted = move |piece: &Piece| Some(piece.kind) == kind && piece.owner == Some(owner);
    view.pieces.iter().filter(move |(_, piece)| wanted(piece)).map(|(&cell, _)| cell)
}

/// A right to castle, with the two pieces that must not have moved.
struct Right {
    letter: char,
    rook: (Cell, Piece),
    king: (Cell, Piece),
}

/// The rights of the start position, in the order `KQkq`.
fn rights(info: &Info, start: &View) -> Vec<Right> {
    let right = |&cell: &Cell| {
        let rook = *start.pieces.get(&cell)?;
        let king = standing(start, probe::kind(info, "king"), rook.owner?).next()?;
        let letter = [['K', 'Q'], ['k', 'q']][rook.owner?.index()][usize::from(cell < king)];
        Some(Right { letter, rook: (cell, rook), king: (king, start.pieces[&king]) })
    };
    let mut rights: Vec<_> = cells(start, CASTLING).iter().filter_map(right).collect();
    rights.sort_by_key(|right| right.letter);
    rights
}

/// Reads `KQkq`, or the rooks' files as in `HAha`, and keeps the rights that can still exist.
fn read_castling(
    rights: &[Right],
    board: &Board,
    view: &View,
    field: &str,
    repairs: &mut Vec<String>,
) -> Parsed<Vec<Cell>> {
    let mut rooks = Vec::new();
    for letter in field.chars().filter(|&letter| letter != '-') {
        let small = letter.to_ascii_lowercase();
        if !matches!(small, 'k' | 'q') && !(0..board.width).any(|at| board.letter(at) == small) {
            refuse!("castling rights are letters of `KQkq`, or `-`, not {}", quoted(field));
        }
        let on_file = |right: &&Right| {
            right.letter.is_uppercase() == letter.is_uppercase()
                && board.letter(right.rook.0.column) == small
        };
        let named = rights.iter().find(|right| right.letter == letter);
        let unmoved = |(cell, piece): (Cell, Piece)| view.pieces.get(&cell) == Some(&piece);
        let repair =
            format!("the king or the rook has moved, so there is no right to castle `{letter}`");
        match named.or_else(|| rights.iter().find(on_file)) {
            Some(right) if unmoved(right.rook) && unmoved(right.king) => rooks.push(right.rook.0),
            _ if repairs.contains(&repair) => {}
            _ => repairs.push(repair),
        }
    }
    rooks.sort();
    rooks.dedup();
    Ok(rooks)
}

/// Takes back the double step over `passed` and has the rules play it again. They then say
/// whether it leaves a capture, so the position equals the one that play would have reached.
fn after_double_step<G: Game + ?Sized>(
    game: &G,
    info: &Info,
    board: &Board,
    view: &View,
    passed: Cell,
) -> Option<View> {
    let mover = view.to_move.opponent();
    let along = |steps| board.cell_at(passed.column.into(), i64::from(passed.row) + steps);
    let (from, to) = (along(-mover.sign())?, along(mover.sign())?);
    let mut before = view.clone();
    before.to_move = mover;
    let pawn = before.pieces.remove(&to)?;
    if pawn != Piece::new(probe::kind(info, "pawn")?, Some(mover))
        || before.pieces.insert(from, pawn).is_some()
    {
        return None;
    }
    probe::successors(game, &before).into_iter().find(|after| after.pieces == view.pieces)
}

/// Refuses what chess can't reach and would play wrongly, unless these rules do reach it.
fn refuse_impossible<G: Game + ?Sized>(
    game: &G,
    info: &Info,
    board: &Board,
    view: &View,
) -> Parsed<()> {
    let (king, pawn) = (probe::kind(info, "king"), probe::kind(info, "pawn"));
    let kings = |view: &View, owner| standing(view, king, owner).count();
    let kings_vary =
        || probe::ever(game, |view| Player::BOTH.iter().any(|&who| kings(view, who) != 1));
    for owner in Player::BOTH {
        let name = &info.players[owner.index()];
        if kings(view, owner) != 1 && !kings_vary() {
            refuse!("{name} needs one king, not {}", kings(view, owner));
        }
        for row in [0, board.height - 1] {
            let stray = |view: &View| standing(view, pawn, owner).find(|cell| cell.row == row);
            if let Some(cell) = stray(view)
                && !probe::ever(game, |view| stray(view).is_some())
            {
                refuse!("a pawn can't stand on {}, in the first or last rank", board.name(cell));
            }
        }
    }
    let (mover, waiting) = (view.to_move, view.to_move.opponent());
    let (Some(own), Some(other)) =
        (standing(view, king, mover).next(), standing(view, king, waiting).next())
    else {
        return Ok(());
    };
    // A pinned piece gives check too. With a pawn in place of the mover's king, none is pinned.
    let mut unpinned = view.clone();
    unpinned.pieces.extend(pawn.map(|pawn| (own, Piece::new(pawn, Some(waiting)))));
    let takes_king =
        |view| probe::successors(game, view).iter().any(|next| kings(next, waiting) == 0);
    let touching = own.row.abs_diff(other.row) <= 1 && own.column.abs_diff(other.column) <= 1;
    if (touching || takes_king(view) || takes_king(&unpinned)) && !kings_vary() {
        let [waiting, mover] = [waiting, mover].map(|who| &info.players[who.index()]);
        refuse!("{waiting} is in check, but it is {mover}'s move");
    }
    Ok(())
}

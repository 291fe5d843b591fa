//! Handicap stones, which are part of the first position and can't be undone.

use plyground_core::{Board, Cell, Game, Line};
use plyground_formats::record::{black_player, fixed_handicap};

use super::Failure;
use super::commands::Seat;
use super::request::Request;
use super::table::{History, Table};
use super::vertex::Vertex;

const WRONG_NUMBER: &str = "invalid number of stones";
const BAD_LIST: &str = "bad vertex list";

/// Any of the three commands.
pub(super) fn place<G: Game>(seat: &mut Seat<'_, G>, request: &Request) -> Result<String, Failure> {
    let (board, given) = (seat.words.board(), request.name == "set_free_handicap");
    let fits = |stones: &usize| (2..board.cells.len()).contains(stones);
    let (cells, refusal) = if given {
        let cell = |word: &String| match seat.words.vertex(word) {
            Vertex::Cell(cell) => Some(cell),
            _ => None,
        };
        let cells: Option<Vec<_>> = request.arguments.iter().map(cell).collect();
        (cells.filter(|cells| fits(&cells.len())), BAD_LIST)
    } else {
        let stones = usize::try_from(request.number::<i64>(0)?).ok().filter(fits);
        let cells = match request.name.as_str() {
            "fixed_handicap" => stones.and_then(|stones| fixed_handicap(board, stones)),
            _ => stones.map(|stones| spread(board, stones)),
        };
        (cells, WRONG_NUMBER)
    };
    if !seat.table.view().pieces.is_empty() {
        return Err("board not empty".into());
    }
    let cells = cells.ok_or(refusal)?;

    // The stones are played as moves, so that the rules have their say on each.
    let game = seat.table.line.game();
    let (mut table, black) = (Table::new(game), black_player(&game.info()));
    let names: Vec<_> = cells.iter().map(|&cell| seat.words.text(&Vertex::Cell(cell))).collect();
    for name in &names {
        let find = |line: &mut Line<'_, G>| seat.words.find(line, name);
        let illegal = |_| Failure::because(refusal, format!("{name} can't take a stone"));
        table.turn(black, false, find).map_err(illegal)?;
    }
    let mut view = table.view();
    view.to_move = black.opponent();
    seat.table = Table::replay(game, &History::at(view))?;
    Ok(if given { String::new() } else { names.join(" ") })
}

/// The customary points as far as they go, and then each stone where it has most room.
fn spread(board: &Board, stones: usize) -> Vec<Cell> {
    let customary = (2..=stones.min(9)).rev().find_map(|stones| fixed_handicap(board, stones));
    let mut cells = customary.unwrap_or_default();
    while cells.len() < stones {
        let room = |cell: &&Cell| {
            let square = |length: u8| u32::from(length).pow(2);
            let apart = |other: &Cell| {
                square(cell.column.abs_diff(other.column)) + square(cell.row.abs_diff(other.row))
            };
            let edges =
                [cell.column + 1, cell.row + 1, board.width - cell.column, board.height - cell.row];
            let room = cells.iter().map(apart).chain(edges.map(square)).min();
            (room, edges.into_iter().min())
        };
        let Some(&best) = board.cells.iter().max_by_key(room) else { break };
        cells.push(best);
    }
    cells
}

//! OBF, the Othello format: every cell row by row from `a1`, and the side to move.

use plyground_core::{Board, Game, Info, Piece, Player, View};

use crate::general::is_setting;
use crate::text::quoted;
use crate::{Parsed, Position, refuse};

/// The position without the scores and comments that follow `;`.
fn body(text: &str) -> &str {
    text.split(';').next().unwrap_or("").trim()
}

/// Whether the text is meant as OBF and not as the general format.
pub(crate) fn resembles(text: &str) -> bool {
    let body = body(text);
    !body.contains(|c| matches!(c, '/' | '_' | '(' | '1'..='9')) && !body.split(' ').any(is_setting)
}

pub(crate) fn write(board: &Board, view: &View) -> Option<String> {
    let letter = |player: Player| ['X', 'O'][player.index()];
    let cell = |cell| view.pieces.get(cell).map_or(Some('-'), |disc| disc.owner.map(letter));
    let cells: String = board.cells.iter().map(cell).collect::<Option<_>>()?;
    Some(format!("{cells} {}", letter(view.to_move)))
}

pub(crate) fn read<G: Game + ?Sized>(
    game: &G,
    info: &Info,
    board: &Board,
    text: &str,
) -> Parsed<Position<G::State>> {
    let owned = || info.kinds.iter().position(|kind| !kind.neutral);
    let Some(disc) = info.kinds.iter().position(|kind| kind.name == "disc").or_else(owned) else {
        refuse!("the game has no discs");
    };
    let body = body(text);
    let mut letters: Vec<char> = match body.rsplit_once(' ') {
        Some((cells, side)) if ["black", "white"].contains(&side.to_lowercase().as_str()) => {
            cells.chars().chain(side.chars().take(1)).collect()
        }
        _ => body.chars().collect(),
    };
    letters.retain(|&letter| letter != ' ');
    let wanted = board.cells.len();
    if letters.len() != wanted + 1 {
        let given = letters.len();
        refuse!("OBF is {wanted} cells and then the side to move, but this has {given} characters");
    }
    let Some(to_move) = player(letters[wanted]) else {
        refuse!("the side to move is `X` or `O`, not {}", quoted(&letters[wanted].to_string()));
    };
    let mut view = View::new(to_move);
    for (&cell, &letter) in board.cells.iter().zip(&letters) {
        if let Some(owner) = player(letter) {
            view.pieces.insert(cell, Piece::new(disc, Some(owner)));
        } else if !matches!(letter, '-' | '.') {
            refuse!("{} is `X`, `O` or `-`, not {}", board.name(cell), quoted(&letter.to_string()));
        }
    }
    Ok(Position::new(game.from_view(&view)?))
}

fn player(letter: char) -> Option<Player> {
    match letter.to_ascii_uppercase() {
        'X' | '*' | 'B' => Some(Player::First),
        'O' | 'W' => Some(Player::Second),
        _ => None,
    }
}

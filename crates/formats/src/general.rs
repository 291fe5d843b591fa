//! The general format: `ROWS PLAYER name=value ... ended:PAYOFF`. Rows are left out if the game
//! has no pieces.

use std::collections::BTreeMap;

use plyground_core::{Board, Cell, Game, Info, Payoff, Piece, Player, View};

use crate::text::{find_name, only, quoted, strip_prefix_in_any_case};
use crate::value::{kind_named, read_value, value_text, word};
use crate::{Parsed, Position, PositionError, Symbols, refuse};

const HOLE: char = '_';
const ENDED: &str = "ended:";
/// For players whose names can't be used.
const ORDINALS: [&str; 2] = ["first", "second"];

pub(crate) fn write<G: Game + ?Sized>(game: &G, info: &Info, view: &View) -> String {
    let mut fields = Vec::new();
    if let Some(board) = board_with_pieces(info) {
        fields.push(write_rows(info, board, &Symbols::new(info), rows(board), view));
    }
    fields.push(player_text(info, view.to_move).into());
    for (name, value) in &view.variables {
        fields.push(format!("{}={}", word(name), value_text(info, value)));
    }
    fields.extend(view.ended.map(|payoff| format!("{ENDED}{}", game.payoff_number(payoff))));
    fields.join(" ")
}

pub(crate) fn read<G: Game + ?Sized>(
    game: &G,
    info: &Info,
    text: &str,
) -> Parsed<Position<G::State>> {
    let text = close_up(text);
    let mut fields = text.split(' ');
    let mut view = View::new(Player::First);
    if let Some(board) = board_with_pieces(info) {
        let placement = fields.next().unwrap_or("");
        view.pieces = read_rows(info, board, &Symbols::new(info), rows(board), placement)?;
    }
    let Some(player) = fields.next().filter(|field| !is_setting(field)) else {
        refuse!("the player to move is missing: {}", either_player(info));
    };
    view.to_move = player_named(info, player)?;
    let examples = game.view(&game.start()).variables;
    let names: Vec<_> = examples.iter().map(|(name, _)| word(name)).collect();
    for field in fields {
        if let Some(payoff) = strip_prefix_in_any_case(field, ENDED) {
            view.ended = Some(read_payoff(game, payoff)?);
            continue;
        }
        let Some((name, value)) = field.split_once('=') else {
            refuse!("{} is not a variable and its value, such as `name=1`", quoted(field));
        };
        let Some(at) = find_name(names.iter().map(String::as_str), name) else {
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            refuse!("there is no variable {}; the game has: {known}", quoted(name));
        };
        let (name, like) = &examples[at];
        if view.variable(name).is_some() {
            refuse!("the variable `{name}` is given twice");
        }
        let value = read_value(info, like, value)
            .map_err(|error| PositionError(format!("in the variable `{name}`: {error}")))?;
        view.set_variable(name, value);
    }
    Ok(Position::new(game.from_view(&view)?))
}

/// Whether a field gives a variable or the result, which only the general format does.
pub(crate) fn is_setting(field: &str) -> bool {
    field.contains('=') || strip_prefix_in_any_case(field, ENDED).is_some()
}

/// Removes the spaces around separators.
pub(crate) fn close_up(text: &str) -> String {
    ["/", ",", "=", ":"].iter().fold(text.to_owned(), |text, mark| {
        text.split(mark).map(str::trim).collect::<Vec<_>>().join(mark)
    })
}

fn board_with_pieces(info: &Info) -> Option<&Board> {
    info.board.as_ref().filter(|_| !info.kinds.is_empty())
}

/// The rows from the top of the drawing.
pub(crate) fn rows(board: &Board) -> impl Iterator<Item = u8> {
    (0..board.height).map(|n| if board.flipped { n } else { board.height - 1 - n })
}

/// Rows as in FEN, with `_` for a hole. A piece without a symbol is `(kind:player)` or `(kind)`.
pub(crate) fn write_rows(
    info: &Info,
    board: &Board,
    symbols: &Symbols,
    rows: impl Iterator<Item = u8>,
    view: &View,
) -> String {
    let piece_text = |&piece: &Piece| {
        let kind = || info.kinds.get(piece.kind).map_or("?".into(), |kind| word(&kind.name));
        match (symbols.of(piece), piece.owner) {
            (Some(symbol), _) => symbol.to_string(),
            (None, Some(owner)) => format!("({}:{})", kind(), player_text(info, owner)),
            (None, None) => format!("({})", kind()),
        }
    };
    let row_text = |row| {
        let cell_text = |column| match board.cell_at(column, i64::from(row)) {
            Some(cell) => view.pieces.get(&cell).map(piece_text),
            None => Some(HOLE.into()),
        };
        let cells: Vec<_> = (0..board.width.into()).map(cell_text).collect();
        let runs = cells.chunk_by(|left, right| left.is_none() && right.is_none());
        runs.map(|run| run[0].clone().unwrap_or_else(|| run.len().to_string())).collect::<String>()
    };
    rows.map(row_text).collect::<Vec<_>>().join("/")
}

/// Reads rows. `.` and `-` are one empty cell, and a hole may be counted as empty.
pub(crate) fn read_rows(
    info: &Info,
    board: &Board,
    symbols: &Symbols,
    rows: impl Iterator<Item = u8>,
    text: &str,
) -> Parsed<BTreeMap<Cell, Piece>> {
    let given: Vec<_> = text.strip_suffix('/').unwrap_or(text).split('/').collect();
    if given.len() != usize::from(board.height) {
        let (wanted, given) = (board.height, given.len());
        refuse!("the board needs {wanted} rows with `/` between them, not {given}");
    }
    let mut pieces = BTreeMap::new();
    for (row, text) in rows.zip(given) {
        let place = format!("row {} ({})", row + 1, quoted(text));
        let (mut rest, mut column) = (text, 0i64);
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '1'..='9' => rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()),
                '(' => rest.find(')').map_or(1, |close| close + 1),
                _ => first.len_utf8(),
            };
            let (token, cell) = (&rest[..length], board.cell_at(column, row.into()));
            rest = &rest[length..];
            column += token.parse::<u16>().map_or(1, i64::from);
            match (first, cell) {
                ('1'..='9', _) if token.len() > 3 => refuse!("{place} has too many cells"),
                ('1'..='9' | '.' | '-', _) | (HOLE, None) => continue,
                (HOLE, Some(cell)) => refuse!("{place}: {} is not a hole", board.name(cell)),
                _ => {}
            }
            let piece = read_piece(info, symbols, token)
                .map_err(|error| PositionError(format!("{place}: {error}")))?;
            match cell {
                Some(cell) => drop(pieces.insert(cell, piece)),
                None if column <= board.width.into() => refuse!("{place} has a piece in a hole"),
                None => {}
            }
        }
        if column != i64::from(board.width) {
            refuse!("{place} needs {} cells, not {column}", board.width);
        }
    }
    Ok(pieces)
}

fn read_piece(info: &Info, symbols: &Symbols, token: &str) -> Parsed<Piece> {
    if let Some(spelt) = token.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        let (kind, owner) = spelt.split_once(':').map_or((spelt, None), |(a, b)| (a, Some(b)));
        let owner = owner.map(|name| player_named(info, name)).transpose()?;
        return Ok(Piece::new(kind_named(info, kind)?, owner));
    }
    let Some(piece) = only(token.chars()).and_then(|symbol| symbols.piece(symbol)) else {
        refuse!("{} is not a piece; the pieces are: {}", quoted(token), symbols.list());
    };
    Ok(piece)
}

pub(crate) fn player_text(info: &Info, player: Player) -> &str {
    let usable = |name: &String| !name.is_empty() && word(name) == *name;
    if info.players.iter().all(usable) && info.players[0] != info.players[1] {
        &info.players[player.index()]
    } else {
        ORDINALS[player.index()]
    }
}

/// A player by name, by `first` or `second`, by the symbol of a piece or by the start of the name.
pub(crate) fn player_named(info: &Info, text: &str) -> Parsed<Player> {
    let names = Player::BOTH.map(|player| player_text(info, player));
    let among = |names: [&str; 2]| find_name(names.into_iter(), text).map(|at| Player::BOTH[at]);
    let by_start = || {
        let starts =
            |who: &Player| names[who.index()].to_lowercase().starts_with(&text.to_lowercase());
        only(Player::BOTH.into_iter().filter(starts))
    };
    let by_symbol = || Symbols::new(info).piece(only(text.chars())?)?.owner;
    let Some(player) =
        among(names).or_else(|| among(ORDINALS)).or_else(by_start).or_else(by_symbol)
    else {
        refuse!("{} is not a player: {}", quoted(text), either_player(info));
    };
    Ok(player)
}

fn either_player(info: &Info) -> String {
    let [first, second] = Player::BOTH.map(|player| player_text(info, player));
    format!("write `{first}` or `{second}`")
}

/// The payoff that is shown as this number, found by halving the range of payoffs.
fn read_payoff<G: Game + ?Sized>(game: &G, text: &str) -> Parsed<Payoff> {
    let shown = text.parse().unwrap_or(f64::NAN);
    let (mut low, mut high) = game.payoff_bounds().into_inner();
    while low < high {
        let middle = low + (high - low) / 2;
        if game.payoff_number(middle) < shown { low = middle + 1 } else { high = middle }
    }
    if game.payoff_number(low) != shown {
        refuse!("{} is not a payoff that this game can end with", quoted(text));
    }
    Ok(low)
}

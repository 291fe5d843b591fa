//! A line as FF\[4\] in UTF-8.

use plyground_core::{Cell, Game, Line, Notation, Piece};

use super::point::{Grid, Play};
use super::{KINDS, facts};
use crate::record::{RecordError, RecordInfo};

/// Moves are put on a line of the file until it is this long.
const WIDTH: usize = 72;

pub fn write<G: Game + ?Sized>(
    line: &Line<'_, G>,
    info: &RecordInfo,
) -> Result<String, RecordError> {
    let (game, about) = (line.game(), line.game().info());
    let unfit = |what: &str| {
        let title = &about.title;
        RecordError::new(format!(
            "SGF can't hold {what} of {title}; a `.record` file holds any game"
        ))
    };
    let kind = KINDS.iter().find(|kind| Some(kind.notation) == about.notation);
    let (kind, grid) = kind.zip(Grid::new(&about)).ok_or_else(|| unfit("the board"))?;
    let (width, height) = (grid.board.width, grid.board.height);
    let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
    let (program, version) = (facts::PROGRAM, env!("CARGO_PKG_VERSION"));
    let mut text = format!("(;FF[4]GM[{}]CA[UTF-8]AP[{program}:{version}]SZ[{size}]", kind.number);
    text += &property("KM", info.rules.option("komi").unwrap_or_default());
    for part in [root_facts(&grid, info), setup(&grid, line).ok_or_else(|| unfit("this start"))?] {
        if !part.is_empty() {
            text += &format!("\n{part}");
        }
    }

    let mut walk = Line::starting_at(game, line.states()[0].clone());
    let mut column = WIDTH;
    for (index, played) in line.moves().iter().enumerate() {
        let play = match played.actions[..] {
            [action] => Play::of(&walk.ask(|game, state, cx| game.describe(state, action, cx))?),
            _ => None,
        };
        let play = play.ok_or_else(|| unfit(&format!("the move `{played}`")))?;
        let mut node = format!(";{}[{}]", grid.letter(walk.to_move()), grid.play_text(play));
        if let Some(remark) = info.remarks.get(&index) {
            let mark = facts::JUDGEMENTS.iter().find(|(it, ..)| Some(*it) == remark.judgement);
            node.extend(mark.map(|(_, name, value)| format!("{name}[{value}]")));
            node += &property("C", &remark.comment);
        }
        if column + node.len() > WIDTH {
            text.push('\n');
            column = 0;
        }
        column += node.len();
        text += &node;
        walk.try_play(&played.actions)?;
    }
    Ok(text + ")\n")
}

/// Nothing if the value is empty.
fn property(name: &str, value: &str) -> String {
    if value.trim().is_empty() {
        return String::new();
    }
    let value = value.replace("\r\n", "\n").replace('\r', "\n");
    let value = if matches!(name, "C" | "GC") { value } else { facts::one_line(&value) };
    let value = value.replace(|c: char| c.is_control() && !c.is_whitespace(), "\u{fffd}");
    format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]"))
}

fn root_facts(grid: &Grid, info: &RecordInfo) -> String {
    let [black, white] = grid.sides.map(|side| &info.players[side.index()]);
    let result = info.verdict.map_or(String::new(), |verdict| match verdict.winner {
        Some(winner) => format!("{}+{}", grid.letter(winner), facts::ending_text(verdict)),
        None => "0".into(),
    });
    let tag = |wanted: &str| {
        let found = info.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        // PGN writes `?` for what is unknown.
        found.map(|(_, value)| value.as_str()).filter(|value| *value != "?").unwrap_or_default()
    };
    let switched_on = facts::RULES.iter().find(|(notation, option, _)| {
        *notation == grid.notation && info.rules.option(option) == Some("true")
    });
    let mut text = property("PB", black) + &property("PW", white) + &property("RE", &result);
    for (name, value) in facts::TAGS.map(|(name, wanted)| (name, tag(wanted))) {
        text += &match (name, switched_on) {
            ("DT", _) => property(name, &facts::date_text(value)),
            ("TM", _) if facts::number(value).is_none() => String::new(),
            ("RU", Some((_, _, words))) => property(name, words[0]),
            // Without it, most programs would count territory rather than area.
            ("RU", _) if value.is_empty() && info.rules.name == "go" => property(name, "Chinese"),
            _ => property(name, value),
        };
    }
    text + &property("C", tag(facts::COMMENT))
}

/// How the first position differs from the game's start, or `None` if that takes more than stones.
fn setup<G: Game + ?Sized>(grid: &Grid, line: &Line<'_, G>) -> Option<String> {
    let game = line.game();
    let (usual, first) = (game.view(&game.start()), game.view(&line.states()[0]));
    let mut bare = first.clone();
    bare.variables.clear();
    if first.variables != usual.variables
        && !game.from_view(&bare).is_ok_and(|state| game.view(&state).variables == first.variables)
    {
        return None;
    }
    if (&usual.pieces, usual.to_move) == (&first.pieces, first.to_move) {
        return Some(String::new());
    }
    let [black, white] = grid.sides.map(|side| Some(grid.stone(side)));
    let piece = |cell: &Cell| first.pieces.get(cell).copied();
    let changed = |cell: &Cell| piece(cell) != usual.pieces.get(cell).copied();
    if first.pieces.keys().any(|cell| changed(cell) && ![black, white].contains(&piece(cell))) {
        return None;
    }
    let list = |name: &str, wanted: Option<Piece>| {
        // Every stone is listed, since some programs start any game from an empty board.
        let listed = |cell: &&Cell| piece(cell) == wanted && (wanted.is_some() || changed(cell));
        let cells = grid.board.cells.iter().filter(listed);
        let points: String = cells.map(|&cell| format!("[{}]", grid.point_text(cell))).collect();
        if points.is_empty() { points } else { format!("{name}{points}") }
    };
    let stones = first.pieces.len();
    let is_handicap = grid.notation == Notation::Go
        && first.to_move == grid.sides[1]
        && stones > 1
        && first.pieces.keys().all(|cell| piece(cell) == black);
    let handicap = if is_handicap { format!("HA[{stones}]") } else { String::new() };
    let lists = [list("AB", black), list("AW", white), list("AE", None)].concat();
    Some(format!("{handicap}{lists}PL[{}]", grid.letter(first.to_move)))
}

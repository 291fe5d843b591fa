//! Othello transcripts: cells run together, as in `F5d6C3`, after an OBF position if the game has
//! one. Games with tags, as in PGN, are read too.

use std::collections::HashSet;

use plyground_core::{Board, Cell, Fault, Game, Line, Move, Player};

use super::input::{Input, text};
use super::movetext::{self, Dialect, Parameters, Refusal, Scanned, Script, Written, legal_moves};
use super::{Record, RecordError, RecordInfo, RecordedRules, Remark};
use crate::position_text;
use crate::text::strip_prefix_in_any_case;

const NAME: &str = "reversi";
const START: &str = "---------------------------OX------XO--------------------------- X";
pub(super) const OPENINGS: [&str; 4] = ["d3", "c4", "f5", "e6"];
/// The longest spelling comes first.
const PASSES: [&str; 4] = ["pass", "pa", "ps", "--"];

pub(super) enum Stored {
    Tagged(Scanned),
    /// Rows, each with its line.
    Plain(Vec<(usize, Row)>),
}

/// One line of a transcript.
#[derive(Default)]
pub(super) struct Row {
    pub position: Option<String>,
    /// Cells, passes, and any words that are neither.
    pub moves: Vec<String>,
    /// The number before its first move.
    number: Option<u32>,
}

impl Row {
    pub fn new(line: &str) -> Row {
        let line = line.split(['#', '%']).next().unwrap_or("").replace(['–', '−'], "-");
        let is_obf = |c: char| "xXoO*bBwW-.".contains(c) || c.is_whitespace();
        let mut length = line.len() - line.trim_start_matches(is_obf).len();
        // The `b` of a first move such as `b4` is no disc.
        if line[..length].ends_with(['b', 'B']) && line[length..].starts_with(char::is_numeric) {
            length -= 1;
        }
        let (head, rest) = line.split_at(length);
        if head.chars().filter(|c| !c.is_whitespace()).count() <= 16 {
            let moves = line.split(';').next().filter(|it| it.contains(char::is_alphanumeric));
            return Row::of_moves(moves.unwrap_or(if line.trim() == "--" { "--" } else { "" }));
        }
        // A rule of dashes has no discs.
        let position = head.contains(|c: char| c.is_alphabetic()).then(|| head.trim().to_owned());
        let mut sides = ["lack", "hite"].iter().filter_map(|it| strip_prefix_in_any_case(rest, it));
        let rest = sides.next().unwrap_or(rest);
        // OBF may go on with the worth of each move, as in `; G8:+18; H1:+12`.
        let has_scores = rest.starts_with(';') && rest.contains(':');
        Row { position, ..Row::of_moves(if has_scores { "" } else { rest }) }
    }

    fn of_moves(mut rest: &str) -> Row {
        let mut row = Row::default();
        while let Some(first) = rest.chars().next() {
            let digits = |from: usize| rest[from..].bytes().take_while(u8::is_ascii_digit).count();
            let is_pass = |pass: &&&str| strip_prefix_in_any_case(rest, pass).is_some();
            let (length, is_move) = if first.is_ascii_digit() {
                if row.moves.is_empty() {
                    row.number = rest[..digits(0)].parse().ok();
                }
                (digits(0), false)
            } else if first.is_ascii_alphabetic() && digits(1) > 0 {
                // In `d62.c3`, the number of a move follows the cell.
                let is_numbered = digits(1) > 1 && rest[1 + digits(1)..].starts_with('.');
                (if is_numbered { 2 } else { 1 + digits(1) }, true)
            } else if let Some(pass) = PASSES.iter().find(is_pass) {
                (pass.len(), true)
            } else if first.is_alphabetic() {
                (rest.len() - rest.trim_start_matches(char::is_alphanumeric).len(), true)
            } else {
                (first.len_utf8(), first.is_control() && !first.is_whitespace() && first != '\x1a')
            };
            row.moves.extend(is_move.then(|| rest[..length].to_ascii_lowercase()));
            rest = &rest[length..];
        }
        row
    }

    pub fn has_opening(&self) -> bool {
        self.moves.first().is_some_and(|first| OPENINGS.contains(&first.as_str()))
    }

    /// Whether it is part of a game, unlike a heading.
    pub fn has_cells(&self) -> bool {
        self.position.is_some() || self.moves.iter().any(|word| is_cell(word))
    }

    fn is_empty(&self) -> bool {
        self.position.is_none() && self.moves.is_empty()
    }
}

pub(super) fn is_cell(word: &str) -> bool {
    let row = word.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or("");
    !row.is_empty() && row.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_pass(word: &str) -> bool {
    PASSES.iter().any(|pass| pass.eq_ignore_ascii_case(word))
}

/// Whether the start of a file shows a game on each line: nearly every line opens like one, and
/// together they name some cell twice.
pub(super) fn has_a_game_a_line(start: &[u8]) -> bool {
    let rows: Vec<_> = text(start).lines().map(Row::new).filter(Row::has_cells).collect();
    let games = rows.iter().filter(|row| row.has_opening() || row.position.is_some()).count();
    let mut seen = HashSet::new();
    let mut cells = rows.iter().flat_map(|row| &row.moves).filter(|word| is_cell(word));
    games * 10 >= rows.len() * 9 && cells.any(|cell| !seen.insert(cell))
}

/// The next game, or `None` at the end of the file. It always takes some input, even on an error.
///
/// A game may run over several lines. No cell is played twice, which tells where the next begins.
pub(super) fn next(
    input: &mut Input<'_>,
    a_game_a_line: bool,
) -> Option<Result<Stored, RecordError>> {
    let (mut rows, mut played) = (Vec::<(usize, Row)>::new(), HashSet::new());
    loop {
        input.skip_space();
        let line = input.line();
        match (input.peek(), rows.last()) {
            (Some(b'['), None) => {
                return Some(movetext::scan(input, Dialect::Othello)?.map(Stored::Tagged));
            }
            (None | Some(b'['), _) => break,
            (_, Some(_)) if a_game_a_line => break,
            (_, Some((last_line, last))) => {
                let ahead = input.ahead();
                let ahead = ahead[..ahead.len().min(4096)].split(|&byte| byte == b'\n').next();
                let row = Row::new(&text(ahead.unwrap_or_default()));
                let repeats = row.moves.iter().filter(|&cell| played.contains(cell)).count();
                let is_apart = line > last_line + 1 || last.position.is_some();
                let restarts = repeats > 0
                    || row.number == Some(1)
                    || is_apart && row.number.is_none() && row.moves.len() > 1;
                if row.position.is_some()
                    || repeats > 2
                    || row.has_opening() && restarts && !played.is_empty()
                {
                    break;
                }
            }
            _ => {}
        }
        let row = Row::new(&text(&input.take_line()?));
        if row.has_cells() || !row.is_empty() && !rows.is_empty() {
            played.extend(row.moves.iter().filter(|word| is_cell(word)).cloned());
            rows.push((line, row));
        }
    }
    (!rows.is_empty()).then_some(Ok(Stored::Plain(rows)))
}

impl Stored {
    pub fn rules(&self) -> RecordedRules {
        self.script().rules(NAME)
    }

    fn script(&self) -> Script {
        let written =
            |text: &String, line| Written { text: text.clone(), line, remark: Remark::default() };
        match self {
            Stored::Tagged(scanned) => {
                let mut script = scanned.script();
                for word in std::mem::take(&mut script.moves) {
                    let cells = Row::of_moves(&word.text).moves;
                    script.moves.extend(cells.iter().map(|cell| written(cell, word.line)));
                    if let Some(last) = script.moves.last_mut().filter(|_| !cells.is_empty()) {
                        last.remark = word.remark;
                    }
                }
                script
            }
            Stored::Plain(rows) => {
                let mut script = Script::new(Dialect::Othello);
                for (line, row) in rows {
                    row.position.iter().for_each(|position| script.add_tag("FEN", position, *line));
                    script.moves.extend(row.moves.iter().map(|cell| written(cell, *line)));
                }
                script
            }
        }
    }

    pub fn replay<'g, G: Game + ?Sized>(
        &self,
        game: &'g G,
        most: Option<usize>,
    ) -> Result<Record<'g, G>, RecordError> {
        let (script, board) = (self.script(), board(game)?);
        let names = (script.rules(NAME), Player::Second);
        script.replay(game, most, names, |line, text| play(line, &board, text))
    }
}

fn board<G: Game + ?Sized>(game: &G) -> Result<Board, RecordError> {
    game.info().board.ok_or(RecordError::new("a transcript needs a game with a board"))
}

/// The cell that a legal move names; a pass has none.
fn cell_of<G: Game + ?Sized>(
    line: &mut Line<'_, G>,
    board: &Board,
    legal: &Move<G::Action>,
) -> Result<Option<Cell>, Fault> {
    if let Some(cell) = board.cell_named(&legal.text) {
        return Ok(Some(cell));
    }
    let parameters = line.ask(|game, state, cx| Parameters::of(game, state, &legal.actions, cx))?;
    Ok(parameters.cells().next().map(|(_, cell)| cell))
}

/// Plays a written move, after a forced pass if the file leaves that out.
fn play<G: Game + ?Sized>(
    line: &mut Line<'_, G>,
    board: &Board,
    text: &str,
) -> Result<(), Refusal> {
    let wanted = board.cell_named(text);
    if wanted.is_none() && !is_pass(text) {
        return Err(Refusal::Because("is not a cell of the board".into()));
    }
    let mut legal = match legal_moves(line) {
        // Some programs end every game with passes.
        Err(Refusal::Over) if wanted.is_none() => return Ok(()),
        legal => legal?,
    };
    if let ([forced], Some(_)) = (&legal[..], wanted)
        && cell_of(line, board, forced)?.is_none()
    {
        line.play(&forced.actions)?;
        legal = legal_moves(line)?;
    }
    let mut found = Vec::new();
    for candidate in &legal {
        if cell_of(line, board, candidate)? == wanted {
            found.push(candidate);
        }
    }
    match found[..] {
        [] => Err(Refusal::illegal(&legal)),
        [only] => Ok(line.play(&only.actions)?),
        _ => Err(Refusal::ambiguous(found.iter().map(|legal| legal.text.as_str()))),
    }
}

/// One line, without the forced passes. It has no room for names or a result.
pub(super) fn write<G: Game + ?Sized>(
    line: &Line<'_, G>,
    _: &RecordInfo,
) -> Result<String, RecordError> {
    let (game, start) = (line.game(), &line.states()[0]);
    let (board, mut again) = (board(game)?, Line::starting_at(game, start.clone()));
    let position = position_text(game, start, 1);
    let cannot = |what| {
        RecordError::new(format!("a transcript can't hold {what}; a `.record` file holds any game"))
    };
    let mut moves = String::new();
    for played in line.moves() {
        let (cell, legal) = (cell_of(&mut again, &board, played)?, again.legal_moves()?);
        let text = cell.map_or(PASSES[1].into(), |cell| board.name(cell));
        if cell.is_some() || legal.len() > 1 {
            moves += &text;
        }
        if play(&mut again, &board, &text).is_err() || again.moves().last() != Some(played) {
            return Err(cannot(format!("the move `{played}`")));
        }
    }
    match Row::new(&position).position {
        _ if position == START && *start == game.start() && !moves.is_empty() => Ok(moves + "\n"),
        Some(obf) if obf == position => {
            Ok(format!("{position}; {moves}").trim_end().to_owned() + "\n")
        }
        _ if *start == game.start() && !moves.is_empty() => Ok(moves + "\n"),
        _ => Err(cannot("this start position".into())),
    }
}

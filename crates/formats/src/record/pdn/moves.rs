//! Moves of draughts as the squares that a piece stops on.

use plyground_core::{Board, Cell, Fault, Game, Info, Line, Move, Player};

use crate::numbering::Numbering;
use crate::record::RecordError;
use crate::record::movetext::{Parameters, Refusal, after, legal_moves};
use crate::text::{find_name, quoted};

const LINKS: [char; 4] = ['-', 'x', 'X', ':'];

/// The names of a game's squares.
pub(super) struct Squares<'i> {
    board: &'i Board,
    numbering: Numbering,
    /// Whether the file names cells from the other side of the board.
    turned: bool,
}

/// A square of a written move.
#[derive(Clone, Copy)]
enum Stop {
    Cell(Cell),
    /// The start of a move in short notation, as in `cd4`.
    Column(u8),
}

impl Stop {
    fn is(self, cell: Cell) -> bool {
        match self {
            Stop::Cell(own) => own == cell,
            Stop::Column(column) => column == cell.column,
        }
    }
}

impl<'i> Squares<'i> {
    pub fn new<G: Game + ?Sized>(game: &G, info: &'i Info) -> Result<Squares<'i>, RecordError> {
        let board = info.board.as_ref().ok_or(RecordError::new("PDN needs a game with a board"))?;
        Ok(Squares { board, numbering: Numbering::new(game, info, board), turned: false })
    }

    pub fn white(&self) -> Player {
        self.numbering.black.opponent()
    }

    /// Where Black moves first, programs disagree on whose corner `a1` is. The opening move tells.
    pub fn orient(&mut self, opening: &str) {
        if let Ok([.., Stop::Cell(to)]) = self.stops(opening, false).as_deref() {
            self.turned = self.numbering.black == Player::First
                && opening.starts_with(char::is_alphabetic)
                && to.row >= self.board.height / 2;
        }
    }

    /// The squares of `11-15`, `9x18x27`, `c3:e5`, `c3d4` or `cd4`.
    fn stops(&self, text: &str, turned: bool) -> Result<Vec<Stop>, String> {
        let no_move = || "is not a move, such as `11-15`, `9x18x27` or `c3-d4`".to_owned();
        let (Board { width, height, .. }, mut stops, mut rest) = (self.board, Vec::new(), text);
        let turn = |at: u8, size: &u8| if turned { size - 1 - at } else { at };
        while let Some(first) = rest.chars().next() {
            let letters = usize::from(first.is_ascii_alphabetic());
            let digits = rest[letters..].bytes().take_while(u8::is_ascii_digit).count();
            let (name, next) = rest.split_at(letters + digits);
            let stop = match (letters, digits) {
                (0, 0) => return Err(no_move()),
                (0, _) => {
                    let index = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
                    index.and_then(|at| self.numbering.squares.get(at)).copied().map(Stop::Cell)
                }
                (_, 0) if stops.is_empty() => {
                    let is_named = |&at: &u8| self.board.letter(at) == first.to_ascii_lowercase();
                    Some(Stop::Column(turn((0..*width).find(is_named).ok_or_else(no_move)?, width)))
                }
                (_, 0) => return Err(no_move()),
                _ => self.board.cell_named(name).map(|cell| {
                    Stop::Cell(Cell::new(turn(cell.column, width), turn(cell.row, height)))
                }),
            };
            stops.push(stop.ok_or_else(|| format!("names {}, which is no square", quoted(name)))?);
            rest = next.strip_prefix(LINKS).unwrap_or(next);
        }
        if stops.len() < 2 { Err(no_move()) } else { Ok(stops) }
    }

    /// The squares that a legal move stops on: those of its text, or else of its parameters.
    fn path<G: Game + ?Sized>(
        &self,
        line: &mut Line<'_, G>,
        legal: &Move<G::Action>,
    ) -> Result<Vec<Cell>, Fault> {
        let cell = |stop| if let Stop::Cell(cell) = stop { Some(cell) } else { None };
        let stops = self.stops(&legal.text, false).ok();
        let mut path: Vec<_> = match stops.and_then(|stops| stops.into_iter().map(cell).collect()) {
            Some(path) => path,
            None => {
                let named =
                    line.ask(|game, state, cx| Parameters::of(game, state, &legal.actions, cx));
                named?.cells().map(|(_, cell)| cell).collect()
            }
        };
        path.dedup();
        Ok(path)
    }

    /// Plays a written move. A capture may leave out any squares between its ends.
    pub fn play<G: Game + ?Sized>(
        &self,
        line: &mut Line<'_, G>,
        text: &str,
    ) -> Result<(), Refusal> {
        let legal = legal_moves(line)?;
        let own = find_name(legal.iter().map(|legal| legal.text.as_str()), text);
        if let Some(index) = own.filter(|_| !self.turned) {
            return Ok(line.play(&legal[index].actions)?);
        }
        let stops = self.stops(text, self.turned).map_err(Refusal::Because)?;
        let mut found = Vec::new();
        for candidate in &legal {
            let path = self.path(line, candidate)?;
            if follows(&stops, &path) {
                found.push((path.len() == stops.len(), candidate));
            }
        }
        if found.iter().any(|&(is_whole, _)| is_whole) {
            found.retain(|&(is_whole, _)| is_whole);
        }
        // Paths that take the same pieces, as round a ring either way, are one move to a player.
        let ends = line.ask(|game, state, cx| {
            found.iter().map(|(_, it)| after(game, state, &it.actions, cx)).collect()
        });
        let ends: Vec<_> = ends?;
        match found.first() {
            None => Err(Refusal::illegal(&legal)),
            Some((_, first)) if ends.iter().all(|end| *end == ends[0]) => {
                Ok(line.play(&first.actions)?)
            }
            _ => Err(Refusal::ambiguous(found.iter().map(|(_, it)| it.text.as_str()))),
        }
    }

    /// Plays a legal move, and gives its whole path, which is never ambiguous.
    pub fn write<G: Game + ?Sized>(
        &self,
        line: &mut Line<'_, G>,
        played: &Move<G::Action>,
    ) -> Result<String, RecordError> {
        let mut trial = line.onward();
        let path = self.path(line, played)?;
        let pieces = |line: &Line<'_, G>| line.game().view(line.state()).pieces.len();
        line.play(&played.actions).map_err(|error| RecordError::new(error.to_string()))?;
        if played.text.contains(LINKS) && self.stops(&played.text, false).is_ok() {
            return Ok(played.text.clone());
        }
        let name = |cell: &Cell| match self.numbering.squares.iter().position(|it| it == cell) {
            Some(index) if self.numbering.numeric => (index + 1).to_string(),
            _ => self.board.name(*cell),
        };
        let link = if pieces(line) < pieces(&trial) { "x" } else { "-" };
        let text = path.iter().map(name).collect::<Vec<_>>().join(link);
        let reads_back = self.play(&mut trial, &text).is_ok() && trial.moves() == [played.clone()];
        Ok(if reads_back { text } else { played.text.clone() })
    }
}

/// Whether the written squares are the ends of a path and, in order, any of those between.
fn follows(stops: &[Stop], path: &[Cell]) -> bool {
    let ([first, stops @ .., last], [from, between @ .., to]) = (stops, path) else { return false };
    let mut between = between.iter();
    first.is(*from) && last.is(*to) && stops.iter().all(|stop| between.any(|&cell| stop.is(cell)))
}

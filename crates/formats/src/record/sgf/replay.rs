//! Plays a main line by the rules.
//!
//! SGF allows more than a [`Line`] holds. Where passes can bridge the gap, they are added or
//! dropped. Otherwise the line starts afresh at the position in hand. A note says which.

use plyground_core::{Fault, Game, Line, Notation, Player, View, limits};

use super::point::{Grid, Play};
use super::scan::Property;
use super::{Stored, facts, fixed_handicap};
use crate::record::{Ending, Record, RecordError, Verdict};
use crate::text::quoted;

/// Further notes of a game are not kept.
const MOST_NOTES: usize = 20;

pub(super) fn replay<'g, G: Game + ?Sized>(
    stored: &Stored,
    game: &'g G,
    most: usize,
) -> Result<Record<'g, G>, RecordError> {
    let about = game.info();
    let Some(grid) = Grid::new(&about).filter(|grid| grid.notation == stored.kind.notation) else {
        let (recorded, title) = (stored.kind.title, about.title);
        return Err(RecordError::new(format!("the record is of {recorded}, not of {title}")));
    };
    let ((width, height), board) = (stored.size, &grid.board);
    if (width, height) != (board.width, board.height) {
        return Err(RecordError::new(format!(
            "the record's board is {width}x{height}, but that of {} is {}x{}",
            about.title, board.width, board.height
        )));
    }
    let mut info = stored.info.clone();
    if grid.sides[0] == Player::Second {
        info.players.reverse();
        info.verdict.iter_mut().for_each(|it| it.winner = it.winner.map(Player::opponent));
    }
    let record = Record { line: Line::new(game), info, notes: stored.notes.clone() };
    let mut replay = Replay { stored, grid, record, number: 0, passes: 0 };
    replay.run(most)?;
    Ok(replay.record)
}

struct Replay<'s, 'g, G: Game + ?Sized> {
    stored: &'s Stored,
    grid: Grid,
    record: Record<'g, G>,
    /// How many of the file's moves have been met.
    number: usize,
    /// How many passes the line ends with.
    passes: usize,
}

impl<'g, G: Game + ?Sized> Replay<'_, 'g, G> {
    fn run(&mut self, most: usize) -> Result<(), RecordError> {
        let properties = &self.stored.tree.properties[..];
        let mut rest = properties;
        loop {
            // A node's setup comes before its move, and its comment after.
            let at = rest.iter().position(|it| self.mover(it).is_some());
            let next = at.map(|at| &rest[at]);
            let own = |it: &Property| next.is_some_and(|next| it.node == next.node);
            let (before, after) = rest.split_at(at.unwrap_or(rest.len()));
            let tail = after.iter().skip(1).take_while(|it| own(it) && self.mover(it).is_none());
            let taken = &rest[..before.len() + after.len().min(1) + tail.count()];
            rest = &rest[taken.len()..];

            if self.clears_the_dead(taken, rest) {
                self.note("the stones that are taken off after the last pass stay on".into());
            } else if self.number < most || most == 0 {
                self.set_up(taken, next.and_then(|next| self.mover(next)))?;
            }
            taken.iter().filter(|it| !own(it)).for_each(|it| self.remark(it));
            let Some(next) = next.filter(|_| self.number < most) else { return Ok(()) };
            self.number += 1;
            if !self.play(next)? {
                return Ok(());
            }
            taken.iter().filter(|it| own(it)).for_each(|it| self.remark(it));
        }
    }

    /// Whether `taken` only takes stones off as passes end the game, which is how some editors score
    /// it. Starting anew there would lose every move.
    fn clears_the_dead(&self, taken: &[Property], rest: &[Property]) -> bool {
        let has = |name: &str| taken.iter().any(|it| it.name == name);
        let is_pass =
            |it: &Property| self.grid.play(&it.value().to_lowercase()) == Some(Play::Pass);
        let is_quiet = |it: &Property| {
            !matches!(it.name.as_str(), "AB" | "AW") && (self.mover(it).is_none() || is_pass(it))
        };
        self.grid.notation == Notation::Go
            && self.number > 0
            && has("AE")
            && (self.passes > 0 || has("B") || has("W"))
            && taken.iter().chain(rest).all(is_quiet)
    }

    /// Whose move a property is, if it is one.
    fn mover(&self, property: &Property) -> Option<Player> {
        let side = ["B", "W"].iter().position(|name| *name == property.name)?;
        Some(self.grid.sides[side ^ usize::from(self.stored.reversed)])
    }

    fn note(&mut self, note: String) {
        if self.record.notes.len() < MOST_NOTES {
            self.record.notes.push(note);
        }
    }

    fn view(&self) -> View {
        self.record.line.game().view(self.record.line.state())
    }

    /// Applies the setup among some properties, after which `next` makes a move.
    fn set_up(&mut self, properties: &[Property], next: Option<Player>) -> Result<(), RecordError> {
        let is_setup = |it: &&Property| matches!(it.name.as_str(), "AB" | "AW" | "AE" | "PL");
        let first = properties.iter().find(is_setup);
        if first.is_none() && self.number > 0 {
            return Ok(());
        }
        let ([black, white], before) = (self.grid.sides, self.view());
        let (mut view, mut turn) = (before.clone(), None);
        for property in properties.iter().filter(is_setup) {
            if property.name == "PL" {
                let is_white = property.value().starts_with(['W', 'w', '2']);
                turn = Some(if is_white { white } else { black });
            } else {
                self.put(property, &mut view)?;
            }
        }
        let handicap = self.stored.tree.text("HA").filter(|_| self.number == 0);
        if let Some(stones @ 2..) = handicap.and_then(|stones| stones.parse().ok()) {
            // Old records give only the number, and leave the points to custom.
            let implied = view.pieces.is_empty() && next != Some(black);
            if implied && self.grid.notation == Notation::Go {
                let cells = fixed_handicap(&self.grid.board, stones).unwrap_or_default();
                view.pieces.extend(cells.into_iter().map(|cell| (cell, self.grid.stone(black))));
            }
            turn = turn.or(Some(white));
        }
        if view.pieces == before.pieces && self.number > 0 && next.is_some() {
            return Ok(());
        }
        view.to_move = next.or(turn).unwrap_or(view.to_move);
        if view == before {
            return Ok(());
        }
        let why = format!("the position is set up anew after move {}", self.number);
        let line = first.or(properties.first()).map_or(1, |property| property.line);
        self.start_at(view, &why).map_err(|cause| {
            RecordError::at(line, format!("the position can't be set up: {cause}"))
        })
    }

    fn put(&self, property: &Property, view: &mut View) -> Result<(), RecordError> {
        let side = ["AB", "AW"].iter().position(|name| *name == property.name);
        for value in property.values.iter().filter(|value| !value.trim().is_empty()) {
            let cells = self.grid.points(value).ok_or_else(|| {
                let (name, value) = (&property.name, quoted(value));
                RecordError::at(property.line, format!("in `{name}`, {value} {}", self.no_point()))
            })?;
            for cell in cells {
                match side {
                    Some(side) => view.pieces.insert(cell, self.grid.stone(self.grid.sides[side])),
                    None => view.pieces.remove(&cell),
                };
            }
        }
        Ok(())
    }

    fn no_point(&self) -> String {
        format!("is no point of the {}x{} board", self.grid.board.width, self.grid.board.height)
    }

    /// Starts the line at these stones, with the game not over and its variables as at first.
    fn start_at(&mut self, mut view: View, why: &str) -> Result<(), String> {
        let game = self.record.line.game();
        (view.ended, view.variables) = (None, Vec::new());
        let state = game.from_view(&view).map_err(|error| error.to_string())?;
        self.replace(Line::starting_at(game, state), why);
        Ok(())
    }

    fn replace(&mut self, line: Line<'g, G>, why: &str) {
        if !self.record.line.moves().is_empty() {
            self.note(format!("{why}, so the game is taken up from there"));
        }
        self.record.info.remarks.clear();
        (self.record.line, self.passes) = (line, 0);
    }

    /// Plays one of the file's moves, and says whether to read on.
    fn play(&mut self, property: &Property) -> Result<bool, RecordError> {
        let written = format!("{}[{}]", property.name, property.value());
        let place = format!("move {}, {},", self.number, quoted(&written));
        let refusal = |why: &str| RecordError::at(property.line, format!("{place} {why}"));
        if self.number > limits::MOVES_PER_GAME || self.record.line.at_move_limit() {
            return Err(refusal(&format!("is past the limit of {}", limits::MOVES_PER_GAME)));
        }
        let player = self.mover(property).unwrap_or(Player::First);
        let text = property.value().to_lowercase();
        match (text.as_str(), self.grid.play(&text)) {
            ("resign" | "forfeit", _) => {
                let ending = if text == "resign" { Ending::Resignation } else { Ending::Forfeit };
                let given = Verdict::new(Some(player.opponent()), ending);
                let verdict = self.record.info.verdict.get_or_insert(given);
                if verdict.winner == given.winner {
                    verdict.ending = ending;
                }
                Ok(true)
            }
            ("swap-sides", _) => {
                self.note(format!("{place} is left out, since it changes no stone"));
                Ok(true)
            }
            (_, None) => Err(refusal(&self.no_point())),
            (_, Some(play)) => self.make(player, play, &place).map_err(|error| match error {
                Refusal::Illegal(why) => refusal(&format!("is not legal{why}")),
                Refusal::Fault(fault) => refusal(&format!("can't be played: {fault}")),
            }),
        }
    }

    fn make(&mut self, player: Player, play: Play, place: &str) -> Result<bool, Refusal> {
        let over = self.record.line.payoff()?.is_some();
        let in_turn = self.record.line.to_move() == player;
        let strict = self.grid.notation == Notation::Othello;
        if play == Play::Pass {
            if !over && in_turn && !self.try_play(play)? && strict {
                return Err(Refusal::Illegal(": the player has a move"));
            }
            return Ok(true);
        }
        if over && strict {
            return Err(Refusal::Illegal(": the game is over"));
        }
        if over && self.passes == 0 {
            self.note(format!("{place} and what follows are left out, since the game is over"));
            return Ok(false);
        }
        if (over || !in_turn) && self.passes > 0 && !strict {
            self.note(format!("play goes on with {place} so the passes before it are left out"));
            self.drop_passes();
        }
        if self.record.line.to_move() != player {
            if !self.try_play(Play::Pass)? {
                let mut view = self.view();
                view.to_move = player;
                if strict || self.start_at(view, &format!("{place} is out of turn")).is_err() {
                    return Err(Refusal::Illegal(": it is the other player's turn"));
                }
            } else if !strict {
                self.note(format!("{place} is out of turn, so a pass is put before it"));
            }
        }
        if self.try_play(play)? {
            return Ok(true);
        }
        self.repeat(play, place).map(|()| true)
    }

    /// Plays a move that only the longer history forbids, since most rules of Go have no superko.
    fn repeat(&mut self, play: Play, place: &str) -> Result<(), Refusal> {
        if matches!(play, Play::Stone(cell) if self.view().pieces.contains_key(&cell)) {
            return Err(Refusal::Illegal(": the point is taken"));
        }
        let line = &self.record.line;
        let mut fresh = Line::starting_at(line.game(), line.state().clone());
        if !try_play(&mut fresh, play)? {
            return Err(Refusal::Illegal(""));
        }
        let board = |state| line.game().view(state).pieces;
        if line.states().iter().nth_back(1).map(board) == Some(board(fresh.state())) {
            return Err(Refusal::Illegal(": it takes back a ko at once"));
        }
        self.replace(fresh, &format!("{place} brings back an earlier board"));
        Ok(())
    }

    fn try_play(&mut self, play: Play) -> Result<bool, Fault> {
        let played = try_play(&mut self.record.line, play)?;
        if played {
            self.passes = if play == Play::Pass { self.passes + 1 } else { 0 };
        }
        Ok(played)
    }

    fn drop_passes(&mut self) {
        for _ in 0..std::mem::take(&mut self.passes) {
            self.record.line.undo();
        }
        let dropped = self.record.info.remarks.split_off(&self.record.line.moves().len());
        dropped.values().for_each(|remark| self.comment(&remark.comment));
    }

    /// Takes a comment or a judgement as being about the last move.
    fn remark(&mut self, property: &Property) {
        let last = self.record.line.moves().len().checked_sub(1);
        if property.name == "C" {
            self.comment(property.value());
        } else if let Some((last, judgement)) = last.zip(facts::judgement(property)) {
            self.record.info.remarks.entry(last).or_default().judgement = Some(judgement);
        }
    }

    fn comment(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let info = &mut self.record.info;
        let comment = match self.record.line.moves().len().checked_sub(1) {
            Some(last) => &mut info.remarks.entry(last).or_default().comment,
            None => match info.tags.last_mut().filter(|(name, _)| name == facts::COMMENT) {
                Some((_, comment)) => comment,
                None => return info.tags.push((facts::COMMENT.into(), text.into())),
            },
        };
        if !comment.is_empty() {
            comment.push('\n');
        }
        comment.push_str(text);
    }
}

enum Refusal {
    /// With what follows "is not legal".
    Illegal(&'static str),
    Fault(Fault),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        Refusal::Fault(fault)
    }
}

/// Plays the legal move that does this, if there is one.
fn try_play<G: Game + ?Sized>(line: &mut Line<'_, G>, play: Play) -> Result<bool, Fault> {
    let mut candidates = Vec::new();
    line.ask(|game, state, cx| match game.outcome(state, cx)? {
        None => game.actions(state, &mut candidates, cx),
        Some(_) => Ok(()),
    })?;
    for action in candidates {
        // A candidate that turns out to be illegal need not have a description.
        let description = line.ask(|game, state, cx| game.describe(state, action, cx));
        if description.is_ok_and(|it| Play::of(&it) == Some(play)) && line.try_play(&[action])? {
            return Ok(true);
        }
    }
    Ok(false)
}

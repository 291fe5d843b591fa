//! The game on the board. GTP allows more than a [`Line`] does: either colour may move at any time,
//! and play may go on after the passes that ended it.

use plyground_core::{Fault, Game, Line, Move, MoveError, Player, View, limits};

use super::vertex::{Vertex, legal_vertices};
use super::{Failure, ILLEGAL};

/// A game in terms that hold under other options too.
#[derive(Clone, Default)]
pub(super) struct History {
    /// The first position, unless it is the game's own.
    start: Option<View>,
    /// Each by the game's own text. A turn without one changed nothing.
    turns: Vec<(Player, Option<String>)>,
}

impl History {
    /// No moves yet from this position.
    pub fn at(start: View) -> History {
        History { start: Some(start), turns: Vec::new() }
    }

    fn of_line<G: Game>(line: &Line<'_, G>) -> History {
        let (game, states) = (line.game(), line.states());
        let turns = states.iter().zip(line.moves());
        History {
            start: (states[0] != game.start()).then(|| game.view(&states[0])),
            turns: turns.map(|(from, it)| (game.to_move(from), Some(it.text.clone()))).collect(),
        }
    }
}

/// How many lines there were before a turn, and how many moves the last of them had.
#[derive(Clone, Copy)]
struct Mark {
    earlier: usize,
    moves: usize,
}

pub(super) struct Table<'g, G: Game> {
    /// The moves since play last left the rules' own order.
    pub line: Line<'g, G>,
    earlier: Vec<Line<'g, G>>,
    history: History,
    /// One for each turn of the history.
    marks: Vec<Mark>,
}

impl<'g, G: Game> Table<'g, G> {
    pub fn new(game: &'g G) -> Self {
        let history = History::default();
        Table { line: Line::new(game), earlier: Vec::new(), history, marks: Vec::new() }
    }

    pub fn of_line(line: Line<'g, G>) -> Self {
        let marks = (0..line.moves().len()).map(|moves| Mark { earlier: 0, moves }).collect();
        Table { history: History::of_line(&line), line, earlier: Vec::new(), marks }
    }

    pub fn replay(game: &'g G, history: &History) -> Result<Self, Failure> {
        let mut table = Table::new(game);
        if let Some(view) = &history.start {
            let state = game.from_view(view).map_err(|error| Failure::from(&*error.to_string()))?;
            (table.line, table.history) =
                (Line::starting_at(game, state), History::at(view.clone()));
        }
        for (player, text) in &history.turns {
            let Some(text) = text else {
                table.idle(*player)?;
                continue;
            };
            table.turn(*player, true, |line| {
                Ok(line.legal_moves()?.into_iter().find(|legal| legal.text == *text))
            })?;
        }
        Ok(table)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn view(&self) -> View {
        self.line.game().view(self.line.state())
    }

    /// Gives `player` the turn, and plays the move that `choose` finds there. With `resume`, a game
    /// that passes have ended goes on. If there is no such move, all stays as it was.
    pub fn turn(
        &mut self,
        player: Player,
        resume: bool,
        choose: impl FnOnce(&mut Line<'g, G>) -> Result<Option<Move<G::Action>>, Fault>,
    ) -> Result<(), Failure> {
        let mark = self.mark()?;
        let play = || -> Result<String, Failure> {
            if !self.hand_to(player, resume)? {
                return Err(ILLEGAL.into());
            }
            let chosen = choose(&mut self.line)?.ok_or(ILLEGAL)?;
            self.line.play(&chosen.actions).map_err(|error| match error {
                MoveError::Fault(fault) => Failure::from(fault),
                _ => ILLEGAL.into(),
            })?;
            Ok(chosen.text)
        };
        let text = play().inspect_err(|_| self.go_back(mark))?;
        self.marks.push(mark);
        self.history.turns.push((player, Some(text)));
        Ok(())
    }

    /// A turn that changes nothing but can be undone, such as a pass after the end.
    pub fn idle(&mut self, player: Player) -> Result<(), Failure> {
        self.marks.push(self.mark()?);
        self.history.turns.push((player, None));
        Ok(())
    }

    /// Takes back the last turn, if there is one.
    pub fn undo(&mut self) -> bool {
        self.history.turns.pop();
        self.marks.pop().map(|mark| self.go_back(mark)).is_some()
    }

    fn mark(&self) -> Result<Mark, Failure> {
        if self.marks.len() >= limits::MOVES_PER_GAME {
            let limit = limits::MOVES_PER_GAME;
            return Err(Failure::because(ILLEGAL, format!("a game has at most {limit} moves")));
        }
        Ok(Mark { earlier: self.earlier.len(), moves: self.line.moves().len() })
    }

    fn go_back(&mut self, mark: Mark) {
        if let Some(line) = self.earlier.drain(mark.earlier..).next() {
            self.line = line;
        }
        while self.line.moves().len() > mark.moves {
            self.line.undo();
        }
    }

    fn go_on_in(&mut self, line: Line<'g, G>) {
        self.earlier.push(std::mem::replace(&mut self.line, line));
    }

    /// Makes it `player`'s turn on the same board, if the game allows that.
    fn hand_to(&mut self, player: Player, resume: bool) -> Result<bool, Fault> {
        if self.line.payoff()?.is_some() {
            let Some(line) = self.before_passes()?.filter(|_| resume) else { return Ok(false) };
            self.go_on_in(line);
        }
        if self.line.to_move() == player {
            return Ok(true);
        }
        // A forced pass may be left out. Any other would bring the end nearer, unasked.
        if let [(Vertex::Pass, pass)] = &legal_vertices(&mut self.line)?[..] {
            self.line.try_play(&pass.actions)?;
            if self.line.to_move() == player && self.line.payoff()?.is_none() {
                return Ok(true);
            }
            self.line.undo();
        }
        let (game, mut view) = (self.line.game(), self.view());
        view.to_move = player;
        let Ok(state) = game.from_view(&view) else { return Ok(false) };
        self.go_on_in(Line::starting_at(game, state));
        Ok(true)
    }

    /// The position before the passes that the line ends with, with its history.
    fn before_passes(&self) -> Result<Option<Line<'g, G>>, Fault> {
        let (mut line, mut before) = (self.line.clone(), None);
        while let Some(last) = line.undo() {
            if !legal_vertices(&mut line)?.contains(&(Vertex::Pass, last)) {
                break;
            }
            before = Some(line.onward());
        }
        Ok(before)
    }
}

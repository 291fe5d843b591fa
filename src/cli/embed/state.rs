//! States that never change. Each points at the one before it, so a move copies no history.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyground::{
    Cell, Checked, Colour, Context, Fault, Game, Line, Move, MoveError, Payoff, Picture, Player,
    RecordInfo, Value, limits, position_text,
};
use plyground_arena::{SentLine, earlier_keys};
use plyground_core::{final_payoff, hash_of, legal_actions, legal_moves, move_named};
use plyground_formats::record::{Mistyped, play_typed};

use super::call::{self, Call};
use super::planes::Planes;
use super::table::{SavedState, Table};
use super::{Error, refuse, to_text};
use crate::cli::report::{Failure, Report};
use crate::cli::show::status_text;
use crate::cli::start::{self, Start};

pub type State = Arc<dyn Position>;

/// What can be asked of any state. It may be in mid-move, after [`Position::step`].
pub trait Position: Any + Send + Sync {
    fn game(&self) -> super::Game;

    fn to_move(&self) -> usize;

    /// If the game is over: the first player's payoff in shown units, and the winner.
    fn result(&self) -> Result<Option<(f64, Option<usize>)>, Error>;

    /// Whole moves since the first state.
    fn ply(&self) -> usize;

    fn mid_move(&self) -> bool;

    fn history(&self) -> Vec<String>;

    /// The text for `--position`.
    fn text(&self) -> Result<String, Error>;

    /// The legal moves or, in mid-move, their rests.
    fn moves(&self) -> Result<Vec<String>, Error>;

    fn play(self: Arc<Self>, text: &str) -> Result<State, Error>;

    /// The numbers of the legal steps.
    fn actions(&self) -> Result<Vec<usize>, Error>;

    /// Their texts, in the same order.
    fn action_texts(&self) -> Result<Vec<String>, Error>;

    fn step(self: Arc<Self>, number: i64) -> Result<State, Error>;

    fn planes(&self) -> Result<Planes, Error>;

    /// As SVG, or else as text.
    fn picture(&self, svg: bool) -> Result<String, Error>;

    /// Whether every future is the same: the position is, and so are the earlier ones that the rules
    /// can still ask about.
    fn equals(&self, other: &dyn Position) -> bool;

    fn fingerprint(&self) -> u64;

    /// Text for [`super::Rules::revive`].
    fn saved(&self) -> Result<String, Error>;

    fn answer(&self, call: &Call<'_>) -> Result<Report, Failure>;
}

pub struct Node<G: Game + 'static> {
    table: Arc<Table<G>>,
    id: u64,
    state: G::State,
    /// The last state between moves before this, unless this is the first.
    parent: Option<Arc<Node<G>>>,
    /// The move from there, or its beginning.
    actions: Vec<G::Action>,
    text: String,
    /// What this adds to the history. The first state has the keys of any before it too.
    keys: Vec<u64>,
    /// Of all keys so far, in any order.
    digest: u64,
    ply: usize,
    move_number: u32,
}

/// Dropping a long game would otherwise recurse.
impl<G: Game> Drop for Node<G> {
    fn drop(&mut self) {
        let mut parent = self.parent.take();
        while let Some(mut node) = parent.and_then(Arc::into_inner) {
            parent = node.parent.take();
        }
    }
}

impl<G: Game> Node<G> {
    /// A first state, after positions that left these keys.
    pub fn root(
        table: Arc<Table<G>>,
        state: G::State,
        mut keys: Vec<u64>,
        move_number: u32,
    ) -> Arc<Self> {
        keys.extend(own_keys(table.game(), &state));
        let (id, digest, actions, text) = (new_id(), digest(0, &keys), Vec::new(), String::new());
        Arc::new(Node {
            table,
            id,
            state,
            parent: None,
            actions,
            text,
            keys,
            digest,
            ply: 0,
            move_number,
        })
    }

    pub fn of_line(table: Arc<Table<G>>, line: &Line<'_, G>, first_move_number: u32) -> Arc<Self> {
        let keys = earlier_keys(line.game(), line.states(), line.context().history());
        Node::root(table, line.states()[0].clone(), keys, first_move_number).catch_up(line)
    }

    /// The state at the end of a line that passes through this one.
    pub fn catch_up(self: Arc<Self>, line: &Line<'_, G>) -> Arc<Self> {
        let later = line.moves().iter().zip(&line.states()[1..]).skip(self.ply);
        later.fold(self, |node, (play, state)| node.then(&play.actions, &play.text, state.clone()))
    }

    fn then(self: Arc<Self>, actions: &[G::Action], text: &str, state: G::State) -> Arc<Self> {
        let (table, game) = (self.table.clone(), self.table.game());
        let (whole, keys) = (!game.mid_move(&state), own_keys(game, &state).collect::<Vec<_>>());
        let (parent, actions, text) = match &self.parent {
            Some(parent) if self.mid_move() => {
                (parent.clone(), [&self.actions, actions].concat(), self.text.clone() + text)
            }
            _ => (self.clone(), actions.into(), text.into()),
        };
        let movers = [&parent.state, &state].map(|state| game.to_move(state));
        let move_number =
            parent.move_number.saturating_add((movers == [Player::Second, Player::First]).into());
        let (id, digest, ply) =
            (new_id(), digest(parent.digest, &keys), parent.ply + usize::from(whole));
        Arc::new(Node {
            table,
            id,
            state,
            parent: Some(parent),
            actions,
            text,
            keys,
            digest,
            ply,
            move_number,
        })
    }

    /// From the first state to this.
    fn lineage(&self) -> Vec<&Node<G>> {
        let mut nodes: Vec<_> =
            std::iter::successors(Some(self), |it| it.parent.as_deref()).collect();
        nodes.reverse();
        nodes
    }

    /// Calls the rules on this state. A fault comes back with the moves so far.
    fn ask<T>(
        &self,
        question: impl FnOnce(&G, &G::State, &mut Context) -> Checked<T>,
    ) -> Result<T, Fault> {
        let mut cx = Context::default();
        if self.digest != 0 {
            let keys = self.lineage().into_iter().flat_map(|node| &node.keys);
            keys.for_each(|&key| cx.history_mut().push(Some(key), None));
        }
        self.table.sound(question(self.table.game(), &self.state, &mut cx))?.map_err(|proof| {
            let mut fault = cx.take_fault(proof);
            let texts: Vec<_> = self.lineage()[1..].iter().map(|it| it.text.as_str()).collect();
            fault.prepend(&texts.join(" "), !self.mid_move());
            fault
        })
    }

    /// The whole moves so far.
    fn line(&self) -> Result<Line<'_, G>, Fault> {
        let (game, nodes) = (self.table.game(), self.lineage());
        let earlier = nodes[0].keys.len() - own_keys(game, &nodes[0].state).count();
        let mut line = Line::resumed(game, nodes[0].state.clone(), &nodes[0].keys[..earlier]);
        for node in &nodes[1..=self.ply] {
            if !line.try_play(&node.actions)? {
                return Err(line.trace(Fault::refused_move()));
            }
        }
        Ok(line)
    }

    fn expect_between_moves(&self, what: &str) -> Result<(), Failure> {
        match self.mid_move() {
            true => Err(Failure::new(format!(
                "{what} needs a state between moves; finish `{}`",
                self.text
            ))),
            false => Ok(()),
        }
    }

    fn payoff(&self) -> Result<Option<Payoff>, Fault> {
        self.ask(final_payoff)
    }

    /// The legal move with this text, by the rule of [`play_typed`].
    pub fn find(&self, text: &str) -> Result<Move<G::Action>, Failure> {
        let legal = self.legal_moves()?;
        let found = match move_named(&legal, text) {
            // Only a line reads SAN, and it takes as long to make as the game is long.
            Err(MoveError::Illegal(_)) if !self.mid_move() => {
                let mut line = self.line()?;
                play_typed(&mut line, text).and_then(|()| line.undo().ok_or(MoveError::Over.into()))
            }
            found => found.cloned().map_err(Mistyped::from),
        };
        found.map_err(|mistyped| start::refusal(&format!("`{text}`"), text, mistyped))
    }

    fn legal_moves(&self) -> Result<Arc<[Move<G::Action>]>, Fault> {
        self.table.remembered(self.id, || self.ask(legal_moves))
    }

    fn legal_steps(&self) -> Result<Vec<G::Action>, Fault> {
        self.ask(|game, state, cx| match game.outcome(state, cx)? {
            Some(_) => Ok(Vec::new()),
            None => legal_actions(game, state, cx),
        })
    }

    fn number_of(&self, (place, &action): (usize, &G::Action)) -> usize {
        if self.table.numbers_actions() { self.table.game().action_index(action) } else { place }
    }

    /// The state after legal actions, which end with the move at the latest.
    fn after(self: Arc<Self>, actions: &[G::Action]) -> Result<Arc<Self>, Failure> {
        let (text, state) = self.ask(|game, state, cx| {
            let (mut here, mut next, mut text) = (state.clone(), state.clone(), String::new());
            for &action in actions {
                text += &game.action_text(&here, action, cx)?;
                let _legal = game.play(&here, action, &mut next, cx)?;
                std::mem::swap(&mut here, &mut next);
            }
            if game.mid_move(&here)
                && self.mid_move()
                && self.actions.len() + 1 >= limits::STEPS_PER_MOVE
            {
                return Err(cx.fail(Fault::endless_move()));
            }
            Ok((text, here))
        })?;
        if self.ply >= limits::MOVES_PER_GAME {
            start::expect_room(&format!("`{text}`"), self.ply)?;
        }
        Ok(self.then(actions, &text, state))
    }

    /// The state after the legal step that has this place in the list.
    pub fn step_at(self: Arc<Self>, place: usize) -> Result<Arc<Self>, Failure> {
        let action = self.legal_steps()?.get(place).copied();
        self.after(&[action.ok_or_else(|| Failure::new("the rules refuse their own step"))?])
    }

    /// For each step of a move that has been begun: its place among the legal ones, and its cells.
    fn begun(&self) -> Result<Vec<(usize, Vec<Cell>)>, Fault> {
        let Some(parent) = self.parent.as_ref().filter(|_| self.mid_move()) else {
            return Ok(Vec::new());
        };
        parent.ask(|game, state, cx| {
            let (mut here, mut next, mut steps) = (state.clone(), state.clone(), Vec::new());
            for &action in &self.actions {
                let place = legal_actions(game, &here, cx)?.iter().position(|&it| it == action);
                let parameters = game.describe(&here, action, cx)?.parameters.into_iter();
                let cells = parameters.filter_map(|(_, it)| {
                    if let Value::Cell(cell) = it { Some(cell) } else { None }
                });
                steps.push((place.unwrap_or(usize::MAX), cells.collect()));
                let _legal = game.play(&here, action, &mut next, cx)?;
                std::mem::swap(&mut here, &mut next);
            }
            Ok(steps)
        })
    }

    fn begun_cells(&self) -> Result<Vec<Cell>, Fault> {
        Ok(self.begun()?.into_iter().flat_map(|(_, cells)| cells).collect())
    }
}

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

fn own_keys<G: Game>(game: &G, state: &G::State) -> impl Iterator<Item = u64> + use<G> {
    let keys = (!game.mid_move(state)).then(|| [game.repetition_key(state), game.board_key(state)]);
    keys.into_iter().flatten().flatten()
}

/// It is 0 only without any keys.
fn digest(before: u64, keys: &[u64]) -> u64 {
    keys.iter().fold(before, |sum, key| sum.wrapping_add(hash_of(key) << 1) | 1)
}

impl<G: Game> Position for Node<G> {
    fn game(&self) -> super::Game {
        super::Game(self.table.clone())
    }

    fn to_move(&self) -> usize {
        self.table.game().to_move(&self.state).index()
    }

    fn result(&self) -> Result<Option<(f64, Option<usize>)>, Error> {
        let winner = |payoff: Payoff| (payoff != 0).then_some(usize::from(payoff < 0));
        Ok(self.payoff()?.map(|payoff| (self.table.game().payoff_number(payoff), winner(payoff))))
    }

    fn ply(&self) -> usize {
        self.ply
    }

    fn mid_move(&self) -> bool {
        self.table.game().mid_move(&self.state)
    }

    fn history(&self) -> Vec<String> {
        self.lineage()[1..=self.ply].iter().map(|node| node.text.clone()).collect()
    }

    fn text(&self) -> Result<String, Error> {
        self.expect_between_moves("a position's text")?;
        Ok(self.table.sound(position_text(self.table.game(), &self.state, self.move_number))?)
    }

    fn moves(&self) -> Result<Vec<String>, Error> {
        Ok(self.legal_moves()?.iter().map(|play| play.text.clone()).collect())
    }

    fn play(self: Arc<Self>, text: &str) -> Result<State, Error> {
        let play = self.find(text)?;
        Ok(self.after(&play.actions)?)
    }

    fn actions(&self) -> Result<Vec<usize>, Error> {
        Ok(self.legal_steps()?.iter().enumerate().map(|step| self.number_of(step)).collect())
    }

    fn action_texts(&self) -> Result<Vec<String>, Error> {
        let steps = self.legal_steps()?.into_iter();
        Ok(self.ask(|game, state, cx| steps.map(|it| game.action_text(state, it, cx)).collect())?)
    }

    fn step(self: Arc<Self>, number: i64) -> Result<State, Error> {
        let steps = self.legal_steps()?;
        match steps.iter().enumerate().find(|&step| self.number_of(step) as i64 == number) {
            Some((_, &action)) => Ok(self.after(&[action])?),
            None if steps.is_empty() => {
                refuse(format!("action {number} can't be played: the game is over"))
            }
            None => refuse(format!("action {number} is not legal; the mask shows those that are")),
        }
    }

    fn planes(&self) -> Result<Planes, Error> {
        let view = self.table.sound(self.table.game().view(&self.state))?;
        let begun = self.mid_move().then(|| self.begun_cells()).transpose()?;
        Ok(self.table.layout.fill(&view, begun.as_deref()))
    }

    fn picture(&self, svg: bool) -> Result<String, Error> {
        let line = self.line()?;
        let (mut picture, mut status) = (Picture::new(&line), status_text(&line, self.payoff()?));
        if self.mid_move() {
            picture = picture
                .midway(line.game().view(&self.state), self.begun_cells()?.into_iter().collect());
            status += &format!(" Begun: {}", self.text);
        }
        Ok(if svg {
            picture.svg(&status)
        } else {
            picture.text(Colour::Off) + &plyground_draw::printable(&status)
        })
    }

    fn equals(&self, other: &dyn Position) -> bool {
        (other as &dyn Any).downcast_ref::<Node<G>>().is_some_and(|other| {
            Arc::ptr_eq(&self.table, &other.table)
                && self.digest == other.digest
                && self.state == other.state
        })
    }

    fn fingerprint(&self) -> u64 {
        self.table.game().hash(&self.state) ^ self.digest
    }

    fn saved(&self) -> Result<String, Error> {
        let (line, first_move_number) =
            (SentLine::of(&self.line()?), self.lineage()[0].move_number);
        let begun = self.begun()?.into_iter().map(|(place, _)| place).collect();
        Ok(to_text(&SavedState { line, first_move_number, begun }))
    }

    fn answer(&self, call: &Call<'_>) -> Result<Report, Failure> {
        self.expect_between_moves("this")?;
        call::answer(&self.table, Start { line: self.line()?, info: RecordInfo::default() }, call)
    }
}

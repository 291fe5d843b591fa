use std::fmt;

use crate::{
    Checked, Context, Fault, Game, Mark, Move, Payoff, Player, final_payoff, legal_moves, limits,
};

/// A game in progress: a first position and the whole moves played from it.
///
/// It keeps the history that rules on repetition need, and gives faults their trail.
pub struct Line<'g, G: Game + ?Sized> {
    game: &'g G,
    /// One more than there are moves.
    states: Vec<G::State>,
    moves: Vec<Move<G::Action>>,
    marks: Vec<Mark>,
    cx: Context,
}

/// Why a move could not be played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// The game has ended.
    Over,
    /// No legal move has that text. These are the texts of the legal moves.
    Illegal(Vec<String>),
    /// The rules failed.
    Fault(Fault),
}

impl From<Fault> for MoveError {
    fn from(fault: Fault) -> MoveError {
        MoveError::Fault(fault)
    }
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            MoveError::Over => write!(f, "the game is over"),
            MoveError::Illegal(legal) => write!(f, "the legal moves are: {}", legal.join(" ")),
            MoveError::Fault(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for MoveError {}

impl<G: Game + ?Sized> Clone for Line<'_, G> {
    fn clone(&self) -> Self {
        Line {
            game: self.game,
            states: self.states.clone(),
            moves: self.moves.clone(),
            marks: self.marks.clone(),
            cx: self.cx.clone(),
        }
    }
}

impl<G: Game + ?Sized> fmt::Debug for Line<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<_> = self.moves.iter().map(|played| &played.text).collect();
        f.debug_struct("Line").field("moves", &texts).field("state", self.state()).finish()
    }
}

impl<'g, G: Game + ?Sized> Line<'g, G> {
    /// A game at its start.
    pub fn new(game: &'g G) -> Self {
        Line::starting_at(game, game.start())
    }

    /// A game that begins at a state between moves.
    pub fn starting_at(game: &'g G, state: G::State) -> Self {
        let cx = Context::starting_at(game, &state);
        Line { game, states: vec![state], moves: Vec::new(), marks: Vec::new(), cx }
    }

    /// A game that goes on from a state between moves, after positions that left these keys in the
    /// [`History`](crate::History).
    #[doc(hidden)]
    pub fn resumed(game: &'g G, state: G::State, earlier_keys: &[u64]) -> Self {
        let mut cx = Context::default();
        earlier_keys.iter().for_each(|&key| cx.history_mut().push(Some(key), None));
        cx.enter(game, &state);
        Line { game, states: vec![state], moves: Vec::new(), marks: Vec::new(), cx }
    }

    /// A line that starts at the current position and keeps its history. Unlike a clone, it copies
    /// no moves and states, so it is cheap in a long game.
    #[doc(hidden)]
    pub fn onward(&self) -> Self {
        let (states, cx) = (vec![self.state().clone()], self.cx.clone());
        Line { game: self.game, states, moves: Vec::new(), marks: Vec::new(), cx }
    }

    /// The rules.
    pub fn game(&self) -> &'g G {
        self.game
    }

    /// The current position.
    pub fn state(&self) -> &G::State {
        &self.states[self.moves.len()]
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Player {
        self.game.to_move(self.state())
    }

    /// The first position and the one after each move.
    pub fn states(&self) -> &[G::State] {
        &self.states
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move<G::Action>] {
        &self.moves
    }

    /// The context of the current position. A search takes a copy for each thread.
    #[doc(hidden)]
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// Whether the game has reached [`limits::MOVES_PER_GAME`].
    pub fn at_move_limit(&self) -> bool {
        self.moves.len() >= limits::MOVES_PER_GAME
    }

    /// Calls the rules on the current position. A fault comes back with the moves so far.
    pub fn ask<T>(
        &mut self,
        question: impl FnOnce(&G, &G::State, &mut Context) -> Checked<T>,
    ) -> Result<T, Fault> {
        let mark = self.cx.history().mark();
        let answer = question(self.game, &self.states[self.moves.len()], &mut self.cx);
        self.cx.leave(mark);
        answer.map_err(|proof| {
            let fault = self.cx.take_fault(proof);
            self.trace(fault)
        })
    }

    /// Puts the moves so far before the trail of a fault met further on.
    #[doc(hidden)]
    pub fn trace(&self, mut fault: Fault) -> Fault {
        let texts: Vec<&str> = self.moves.iter().map(|played| played.text.as_str()).collect();
        fault.prepend(&texts.join(" "), true);
        fault
    }

    /// The first player's payoff, if the game is over.
    pub fn payoff(&mut self) -> Result<Option<Payoff>, Fault> {
        self.ask(final_payoff)
    }

    /// The legal moves in the game's own order; none if the game is over.
    pub fn legal_moves(&mut self) -> Result<Vec<Move<G::Action>>, Fault> {
        self.ask(legal_moves)
    }

    /// Faults if legal moves have an empty or a shared text, so that a text would name no move.
    /// It looks at the first 10,000 only, since moves of many steps can be too many to list.
    #[doc(hidden)]
    pub fn check_texts(&mut self) -> Result<(), Fault> {
        self.ask(|game, state, cx| crate::moves::first_moves(game, state, 10_000, cx)).map(drop)
    }

    /// Plays the legal move with this text. Letter case matters only where it tells moves apart.
    pub fn play_text(&mut self, text: &str) -> Result<(), MoveError> {
        let legal = self.legal_moves()?;
        self.play(&move_named(&legal, text)?.actions)
    }

    /// Plays the whole move that has these actions.
    pub fn play(&mut self, actions: &[G::Action]) -> Result<(), MoveError> {
        if self.try_play(actions)? { Ok(()) } else { Err(refusal(&self.legal_moves()?)) }
    }

    /// Like [`Line::play`], but only says whether the move was legal, without listing the others.
    #[doc(hidden)]
    pub fn try_play(&mut self, actions: &[G::Action]) -> Result<bool, Fault> {
        let played = self.ask(|game, state, cx| follow(game, state, actions, cx))?;
        let Some((text, state)) = played else { return Ok(false) };
        self.marks.push(self.cx.enter(self.game, &state));
        self.moves.push(Move { actions: actions.to_vec(), text });
        self.states.push(state);
        Ok(true)
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move<G::Action>> {
        self.cx.leave(self.marks.pop()?);
        self.states.pop();
        self.moves.pop()
    }
}

/// The legal move that [`Line::play_text`] takes a text for.
pub fn move_named<'m, A>(legal: &'m [Move<A>], text: &str) -> Result<&'m Move<A>, MoveError> {
    if let Some(chosen) = legal.iter().find(|m| m.text == text) {
        return Ok(chosen);
    }
    let lower = text.to_lowercase();
    match legal.iter().filter(|m| m.text.to_lowercase() == lower).collect::<Vec<_>>()[..] {
        [chosen] => Ok(chosen),
        _ => Err(refusal(legal)),
    }
}

fn refusal<A>(legal: &[Move<A>]) -> MoveError {
    if legal.is_empty() {
        return MoveError::Over;
    }
    MoveError::Illegal(legal.iter().map(|legal| legal.text.clone()).collect())
}

/// The text of the actions and the state after them, if they are one whole legal move.
fn follow<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    actions: &[G::Action],
    cx: &mut Context,
) -> Checked<Option<(String, G::State)>> {
    if actions.is_empty() || game.outcome(state, cx)?.is_some() {
        return Ok(None);
    }
    let (mut here, mut next) = (state.clone(), state.clone());
    let (mut text, mut candidates) = (String::new(), Vec::new());
    for (done, &action) in actions.iter().enumerate() {
        candidates.clear();
        game.actions(&here, &mut candidates, cx)?;
        if !candidates.contains(&action)
            || !crate::moves::try_action(game, &here, action, &mut next, cx)?
            || game.mid_move(&next) != (done + 1 < actions.len())
        {
            return Ok(None);
        }
        text += &game.action_text(&here, action, cx)?;
        std::mem::swap(&mut here, &mut next);
    }
    Ok(Some((text, here)))
}

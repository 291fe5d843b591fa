//! Following the interface's game, even past a draw by rule.

use plyground_core::{Fault, Game, Line, Move, MoveError, limits};
use plyground_formats::read_position;

use super::command::Setup;
use super::info::quoted;

/// The position to search.
pub struct Root<'g, G: Game> {
    pub line: Line<'g, G>,
    /// Whether the position is itself a draw by rule, so that the line is of the undrawn game.
    pub drawn: bool,
}

/// Turns `position` commands into roots.
pub struct Follower<'g, G: Game> {
    game: Replay<'g, G>,
    undrawn: Option<Replay<'g, G>>,
}

/// The last line that was played. An interface repeats the whole game before every move, and only
/// the new part should cost time.
struct Replay<'g, G: Game>(Line<'g, G>);

impl<'g, G: Game> Follower<'g, G> {
    pub fn new(game: &'g G, undrawn: Option<&'g G>) -> Self {
        let replay = |game| Replay(Line::new(game));
        Follower { game: replay(game), undrawn: undrawn.map(replay) }
    }

    /// The root, or why there is none. What was repaired in the position goes to `notes`.
    pub fn follow(
        &mut self,
        setup: &Setup,
        notes: &mut Vec<String>,
    ) -> Result<Root<'g, G>, String> {
        if setup.moves.len() > limits::MOVES_PER_GAME {
            return Err(format!("a game has at most {} moves", limits::MOVES_PER_GAME));
        }
        let mut line = self.game.play(setup, notes)?;
        if let Some(undrawn) = self.undrawn.as_mut()
            && is_drawn(&mut line).map_err(|fault| fault.to_string())?
        {
            let mut free = undrawn.play(setup, &mut Vec::new())?;
            let done = free.moves().len();
            play_on(&mut free, &setup.moves, done)?;
            return Ok(match longest_undrawn_end(line.game(), &free) {
                Some(line) => Root { line, drawn: false },
                None => Root { line: free, drawn: true },
            });
        }
        let done = line.moves().len();
        play_on(&mut line, &setup.moves, done)?;
        Ok(Root { line, drawn: false })
    }
}

impl<'g, G: Game> Replay<'g, G> {
    /// Plays the moves, as far as the end of the game.
    fn play(&mut self, setup: &Setup, notes: &mut Vec<String>) -> Result<Line<'g, G>, String> {
        let line = &mut self.0;
        let first = read_position(line.game(), &setup.text).map_err(|error| error.to_string())?;
        notes.extend(first.repairs);
        if line.states()[0] != first.state {
            *line = Line::starting_at(line.game(), first.state);
        }
        let same = line.moves().iter().zip(&setup.moves).take_while(|(old, new)| old.text == **new);
        let same = same.count();
        while line.moves().len() > same {
            line.undo();
        }
        for (index, text) in setup.moves.iter().enumerate().skip(same) {
            match play(line, text) {
                Err(MoveError::Over) => break,
                played => played.map_err(|error| refusal(index, text, error))?,
            }
        }
        Ok(line.clone())
    }
}

/// Plays the moves after the first `done`, and forgets the history wherever it alone is a draw.
fn play_on<G: Game>(line: &mut Line<'_, G>, moves: &[String], done: usize) -> Result<(), String> {
    for index in done..=moves.len() {
        if is_drawn(line).map_err(|fault| fault.to_string())? {
            *line = Line::starting_at(line.game(), line.state().clone());
        }
        if let Some(text) = moves.get(index) {
            play(line, text).map_err(|error| refusal(index, text, error))?;
        }
    }
    Ok(())
}

fn is_drawn<G: Game>(line: &mut Line<'_, G>) -> Result<bool, Fault> {
    Ok(line.payoff()? == Some(0))
}

/// The longest end of an undrawn line that `game` plays without a draw. With it, search still
/// knows the rules on draws and as much of the history as it can.
fn longest_undrawn_end<'g, G: Game>(game: &'g G, free: &Line<'_, G>) -> Option<Line<'g, G>> {
    let from = |first: usize| {
        let state = game.from_view(&free.game().view(&free.states()[first])).ok()?;
        let mut line = Line::starting_at(game, state);
        for Move { text, .. } in &free.moves()[first..] {
            line.play_text(text).ok()?;
        }
        (!is_drawn(&mut line).ok()?).then_some(line)
    };
    // This is done on the clock, and repetitions are mostly of recent positions.
    const MOST_HISTORY: usize = 32;
    let last = free.moves().len();
    let firsts: Vec<_> = (last.saturating_sub(MOST_HISTORY)..last).collect();
    let shortest = from(last)?;
    let longest = firsts.get(firsts.partition_point(|&first| from(first).is_none()));
    Some(longest.and_then(|&first| from(first)).unwrap_or(shortest))
}

/// Plays a move by its text. The null move is a pass.
pub fn play<G: Game>(line: &mut Line<'_, G>, text: &str) -> Result<(), MoveError> {
    match line.play_text(text) {
        Err(MoveError::Illegal(_)) if text == "0000" => line.play_text("pass"),
        played => played,
    }
}

fn refusal(index: usize, text: &str, error: MoveError) -> String {
    let place = format!("move {}, {},", index + 1, quoted(text));
    match error {
        MoveError::Illegal(_) => format!("{place} is not legal"),
        other => format!("{place} can't be played: {other}"),
    }
}

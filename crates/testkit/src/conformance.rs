//! What every [`Game`] must keep to, whatever it is made of.

use std::collections::HashSet;
use std::error::Error;

use plyground_core::{
    Buffers, Context, Game, Line, Move, Payoff, Played, Rng, Tally, final_payoff, has_move,
    legal_actions, limits,
};

use crate::{Failure, MOST_MOVES};

type Verdict<T = ()> = Result<T, Box<dyn Error>>;

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+).into());
        }
    };
}

/// Calls the rules, and turns a fault into a verdict.
macro_rules! call {
    ($cx:ident, $call:expr) => {
        match $call {
            Ok(answer) => answer,
            Err(proof) => return Err($cx.take_fault(proof).into()),
        }
    };
}

/// Plays seeded random games, and checks the promises of the [`Game`] trait at every action.
/// A fault is a failure too.
pub fn conformance<G: Game + ?Sized>(game: &G, seed: u64, games: u64) -> Result<(), Failure> {
    let mut suite = Suite { game, rng: Rng::new(seed), stale: game.start() };
    for number in 0..games {
        let mut line = Line::new(game);
        if let Err(cause) = suite.one_game(&mut line) {
            let texts: Vec<_> = line.moves().iter().map(|played| played.text.as_str()).collect();
            return Err(Failure::new(
                &game.info().title,
                seed,
                number,
                &texts.join(" "),
                &cause.to_string(),
            ));
        }
    }
    Ok(())
}

struct Suite<'g, G: Game + ?Sized> {
    game: &'g G,
    rng: Rng,
    /// A buffer that holds whatever the last call left there, even in an earlier game.
    stale: G::State,
}

impl<G: Game + ?Sized> Suite<'_, G> {
    fn one_game(&mut self, line: &mut Line<G>) -> Verdict {
        let start = self.game.start();
        require!(*line.state() == start, "`start` gives different states");
        require!(!self.game.mid_move(&start), "the game starts in mid-move");
        let mut marks = Vec::new();
        while line.moves().len() < MOST_MOVES {
            let (payoff, moves) = (line.payoff()?, line.legal_moves()?);
            let mut cx = line.context().clone();
            self.position(line.state(), payoff, &moves, &mut cx)?;
            if payoff.is_some() || line.moves().len().is_multiple_of(50) {
                self.playouts(line.state(), payoff, &mut cx)?;
                self.listed_playout(line.state(), &mut cx.clone())?;
            }
            if payoff.is_some() {
                break;
            }
            let chosen = &moves[self.rng.below(moves.len() as u64) as usize];
            let reached = self.steps(line.state(), chosen, &mut cx)?;
            marks.push((line.state().clone(), line.context().history().mark(), moves.len()));
            line.play_text(&chosen.text)?;
            require!(
                line.moves().last() == Some(chosen),
                "the text `{}` plays another move",
                chosen.text
            );
            require!(
                *line.state() == reached,
                "the last move gives different states when played twice"
            );
            self.equal_states(line.state(), &reached)?;
        }
        while let Some((state, mark, count)) = marks.pop() {
            line.undo();
            require!(*line.state() == state, "undo doesn't restore the state");
            require!(line.context().history().mark() == mark, "undo doesn't restore the history");
            if marks.len().is_multiple_of(16) {
                require!(
                    line.legal_moves()?.len() == count,
                    "undo doesn't restore the legal moves"
                );
            }
        }
        Ok(())
    }

    /// A state between moves.
    fn position(
        &mut self,
        state: &G::State,
        payoff: Option<Payoff>,
        moves: &[Move<G::Action>],
        cx: &mut Context,
    ) -> Verdict {
        let game = self.game;
        require!(
            payoff.is_some() == moves.is_empty(),
            "the payoff is {payoff:?} with {} legal moves",
            moves.len()
        );
        let bounds = game.payoff_bounds();
        require!(
            payoff.is_none_or(|payoff| bounds.contains(&payoff)),
            "the payoff {payoff:?} is outside {bounds:?}"
        );

        let view = game.view(state);
        require!(view.to_move == game.to_move(state), "the view has the wrong player");
        require!(
            view.ended.is_none() || view.ended == payoff,
            "the view's payoff isn't {payoff:?}"
        );
        match game.from_view(&view) {
            Ok(rebuilt) => {
                require!(
                    rebuilt == *state,
                    "`from_view` of the view gives {rebuilt:?}, not {state:?}"
                );
                self.equal_states(state, &rebuilt)?;
            }
            // A game that shows nothing can't be set up from what it shows.
            Err(_) if game.info().board.is_none() && view.variables.is_empty() => {}
            Err(error) => {
                return Err(format!("`from_view` refuses the game's own view: {error}").into());
            }
        }

        let start = game.start();
        require!(
            game.repetition_key(state).is_some() == game.repetition_key(&start).is_some(),
            "only some states have a repetition key"
        );
        require!(
            game.board_key(state).is_some() == game.board_key(&start).is_some(),
            "only some states have a board key"
        );
        if call!(cx, game.outcome(state, cx)).is_some() {
            return Ok(());
        }
        let counted = game.count_moves(state, cx);
        require!(
            counted.is_none_or(|count| count == moves.len() as u64),
            "`count_moves` gives {counted:?}, but there are {}",
            moves.len()
        );
        if payoff.is_none() {
            call!(cx, game.estimate(state, cx));
        }
        self.actions(state, cx)
    }

    fn equal_states(&self, a: &G::State, b: &G::State) -> Verdict {
        let keys = |state| {
            (self.game.hash(state), self.game.repetition_key(state), self.game.board_key(state))
        };
        require!(keys(a) == keys(b), "equal states have different hashes or keys");
        Ok(())
    }

    /// The actions of a state whose outcome is `None`.
    fn actions(&mut self, state: &G::State, cx: &mut Context) -> Verdict {
        let (game, mark) = (self.game, cx.history().mark());
        let mut candidates = Vec::new();
        call!(cx, game.actions(state, &mut candidates, cx));
        require!(
            candidates.iter().collect::<HashSet<_>>().len() == candidates.len(),
            "an action is listed twice"
        );
        let mut twice = candidates.clone();
        call!(cx, game.actions(state, &mut twice, cx));
        require!(twice == candidates.repeat(2), "`actions` doesn't append the same list each time");
        if let Some(count) = game.action_count() {
            let indices: HashSet<_> =
                candidates.iter().map(|&action| game.action_index(action)).collect();
            require!(indices.len() == candidates.len(), "two actions share an `action_index`");
            require!(
                indices.iter().all(|&index| index < count),
                "an `action_index` isn't below {count}"
            );
        }

        let mut legal = Vec::new();
        for &action in &candidates {
            let mut next = state.clone();
            let played = call!(cx, game.play(state, action, &mut next, cx));
            let again = call!(cx, game.play(state, action, &mut self.stale, cx));
            require!(
                played == again && (played == Played::Illegal || next == self.stale),
                "`play` of {action:?} depends on what its target held"
            );
            call!(cx, game.priority(state, action, cx));
            call!(cx, game.noisy(state, action, cx));
            if played == Played::Legal {
                call!(cx, game.describe(state, action, cx));
                legal.push((action, next));
            }
        }

        let any = call!(cx, has_move(game, state, &mut twice, &mut self.stale, cx));
        require!(any != legal.is_empty(), "`has_move` disagrees with the list of legal actions");
        match call!(cx, game.play_random(state, &mut self.stale, &mut self.rng, &mut twice, cx)) {
            Some(action) => require!(
                legal.contains(&(action, self.stale.clone())),
                "`play_random` gives {action:?}, which is illegal or leads to another state"
            ),
            None => require!(
                legal.is_empty(),
                "`play_random` finds no action, but {} are legal",
                legal.len()
            ),
        }
        require!(cx.history().mark() == mark, "a question about actions changes the history");
        Ok(())
    }

    /// Follows a move through its states in mid-move, and gives the state after it.
    fn steps(
        &mut self,
        state: &G::State,
        chosen: &Move<G::Action>,
        cx: &mut Context,
    ) -> Verdict<G::State> {
        let (game, mut here, text) = (self.game, state.clone(), &chosen.text);
        for (done, &action) in chosen.actions.iter().enumerate() {
            if done > 0 {
                require!(game.mid_move(&here), "`{text}` is complete before its last step");
                require!(
                    game.to_move(&here) == game.to_move(state),
                    "the player changes within `{text}`"
                );
                require!(
                    call!(cx, game.outcome(&here, cx)).is_none(),
                    "the game ends within `{text}`"
                );
                self.actions(&here, cx)?;
            }
            // The list of whole moves can't show a dead end, so look at each first step too.
            for other in call!(cx, legal_actions(game, &here, cx)) {
                let _ = call!(cx, game.play(&here, other, &mut self.stale, cx));
                let goes_on = !game.mid_move(&self.stale)
                    || call!(
                        cx,
                        has_move(game, &self.stale, &mut Vec::new(), &mut here.clone(), cx)
                    );
                require!(goes_on, "{other:?} leaves its player in mid-move without a legal action");
            }
            let mut next = game.start();
            require!(
                call!(cx, game.play(&here, action, &mut next, cx)) == Played::Legal,
                "a step of `{text}` is illegal"
            );
            here = next;
        }
        Ok(here)
    }

    fn playouts(&mut self, state: &G::State, payoff: Option<Payoff>, cx: &mut Context) -> Verdict {
        let (game, mark) = (self.game, cx.history().mark());
        let keys = [game.repetition_key(state), game.board_key(state)];
        let counts = |cx: &Context| keys.map(|key| key.map(|key| cx.history().count(key)));
        let before = counts(cx);
        let tally = call!(cx, game.playouts(state, 2, &mut self.rng, &mut Buffers::new(game), cx));
        require!(
            cx.history().mark() == mark && counts(cx) == before,
            "`playouts` changes the history"
        );
        require!(tally.games() == 2, "two playouts give {tally:?}");
        let (low, high) = game.payoff_bounds().into_inner();
        let sound = match payoff {
            Some(payoff) => tally.moves == 0 && tally.payoff == 2 * i128::from(payoff),
            None => {
                tally.moves >= 2
                    && (tally.unfinished > 0
                        || (2 * i128::from(low)..=2 * i128::from(high)).contains(&tally.payoff))
            }
        };
        require!(sound, "playouts from a position with the payoff {payoff:?} give {tally:?}");
        Ok(())
    }

    /// Replays a listed playout, action by action.
    fn listed_playout(&mut self, state: &G::State, cx: &mut Context) -> Verdict {
        let (game, mark) = (self.game, cx.history().mark());
        let (mut list, buffers) = (Vec::new(), &mut Buffers::new(game));
        let tally = loop {
            let rng = self.rng.clone();
            match call!(cx, game.listed_playout(state, &mut list, &mut self.rng, buffers, cx)) {
                Some(tally) => break tally,
                None => std::thread::sleep(std::time::Duration::from_millis(1)),
            }
            require!(
                list.is_empty() && self.rng == rng,
                "`listed_playout` acts before it is ready"
            );
        };
        require!(cx.history().mark() == mark, "`listed_playout` changes the history");
        if tally.unfinished > 0 {
            let whole = tally.moves == limits::MOVES_PER_GAME as u64;
            require!(whole && tally.games() == 1, "`listed_playout` gives {tally:?}");
            return Ok(());
        }
        let (mut here, mut moves, mut candidates) = (state.clone(), 0, Vec::new());
        for (player, action) in list {
            candidates.clear();
            if call!(cx, game.outcome(&here, cx)).is_none() {
                call!(cx, game.actions(&here, &mut candidates, cx));
            }
            require!(
                player == game.to_move(&here)
                    && candidates.contains(&action)
                    && call!(cx, game.play(&here, action, &mut self.stale, cx)) == Played::Legal,
                "`listed_playout` has {action:?} for {player:?}, which is illegal after {moves} moves"
            );
            std::mem::swap(&mut here, &mut self.stale);
            cx.enter(game, &here);
            moves += u64::from(!game.mid_move(&here));
        }
        let mut replayed = Tally::default();
        replayed.record(call!(cx, final_payoff(game, &here, cx)), moves);
        require!(tally == replayed, "`listed_playout` gives {tally:?}, but its list {replayed:?}");
        Ok(())
    }
}

//! What pieces are worth, learned from a few random games.
//!
//! A kind is worth more the more moves its pieces have. Material matters if pieces move, and the
//! side that ends with more of it tends to be the winner.

use plyground_core::{Checked, Context, Game, Player, Rng, Value, View, try_action};

/// The survey ends after this many games or actions played, whichever comes first.
const GAMES: u32 = 96;
const ACTIONS: u32 = 50_000;
/// It gives up on a game in which no piece has moved after this many actions.
const ACTIONS_TO_SEE_A_PIECE_MOVE: u32 = 2000;
const ACTIONS_PER_GAME: u32 = 1000;
/// One position in this many has its moves counted.
const SAMPLE_EVERY: u64 = 32;
/// What a piece is worth for being there, and again for each move that it has on average.
const UNIT: u64 = 20;

#[derive(Clone, Copy, Default)]
struct Kind {
    pieces: u64,
    moves: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Material {
    kinds: Vec<Kind>,
    /// The worth of each kind; empty unless material matters.
    worth: Vec<i32>,
    games: u32,
    actions: u32,
    /// The last position of each game that somebody won, and the winner.
    wins: Vec<(View, Player)>,
    done: bool,
}

impl Material {
    pub fn matters(&self) -> bool {
        !self.worth.is_empty()
    }

    pub fn least_worth(&self) -> Option<i32> {
        let kinds = self.kinds.iter().zip(&self.worth);
        kinds.filter(|(kind, _)| kind.moves > 0).map(|(_, &worth)| worth).min()
    }

    /// The lead of the player to move, or 0 if material doesn't matter.
    #[inline]
    pub fn lead<G: Game>(&self, game: &G, state: &G::State) -> i32 {
        if self.matters() { game.material(state, &self.worth) } else { 0 }
    }

    /// Goes on with the survey. Its games are the same on every run.
    pub fn learn<G: Game>(&mut self, game: &G, go_on: &dyn Fn() -> bool) {
        if self.done {
            return;
        }
        self.kinds.resize(game.info().kinds.len(), Kind::default());
        while !self.kinds.is_empty() && self.games < GAMES && self.actions < ACTIONS {
            if self.actions > ACTIONS_TO_SEE_A_PIECE_MOVE && !self.pieces_move() {
                break;
            }
            match self.watch_game(game, go_on) {
                Ok(true) => {}
                Ok(false) => return,
                // These games begin at the start, so the fault may be out of the search's reach.
                // It is for the search to report if it gets there.
                Err(_) => break,
            }
            self.games += 1;
        }
        self.conclude();
    }

    fn pieces_move(&self) -> bool {
        self.kinds.iter().any(|kind| kind.moves > 0)
    }

    /// Plays one game, or gives `false` if there was no time for it.
    fn watch_game<G: Game>(&mut self, game: &G, go_on: &dyn Fn() -> bool) -> Checked<bool> {
        let (mut here, mut next, mut spare) = (game.start(), game.start(), Vec::new());
        let (cx, mut rng) = (&mut Context::starting_at(game, &here), Rng::new(self.games.into()));
        for _ in 0..ACTIONS_PER_GAME {
            if !go_on() {
                return Ok(false);
            }
            self.actions += 1;
            let mut payoff = game.outcome(&here, cx)?;
            if payoff.is_none()
                && game.play_random(&here, &mut next, &mut rng, &mut spare, cx)?.is_none()
            {
                payoff = Some(game.stuck(&here, cx)?);
            }
            if let Some(payoff) = payoff {
                if payoff != 0 {
                    self.wins.push((game.view(&here), Player::BOTH[usize::from(payoff < 0)]));
                }
                return Ok(true);
            }
            if rng.below(SAMPLE_EVERY) == 0 && !game.mid_move(&here) {
                self.count_moves(game, &here, go_on, cx)?;
            }
            std::mem::swap(&mut here, &mut next);
            cx.enter(game, &here);
        }
        Ok(true)
    }

    /// Credits each legal action to the first of the mover's pieces that it names.
    fn count_moves<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        go_on: &dyn Fn() -> bool,
        cx: &mut Context,
    ) -> Checked<()> {
        let (mut view, mover) = (game.view(state), game.to_move(state));
        view.pieces.retain(|_, piece| piece.owner == Some(mover) && piece.kind < self.kinds.len());
        view.pieces.values().for_each(|piece| self.kinds[piece.kind].pieces += 1);
        let (mut candidates, mut next) = (Vec::new(), state.clone());
        game.actions(state, &mut candidates, cx)?;
        for action in candidates.into_iter().take_while(|_| go_on()) {
            self.actions += 1;
            if !try_action(game, state, action, &mut next, cx)? {
                continue;
            }
            let parameters = game.describe(state, action, cx)?.parameters;
            let moved = parameters.iter().find_map(|(_, value)| match value {
                Value::Cell(cell) => view.pieces.get(cell),
                _ => None,
            });
            if let Some(piece) = moved {
                self.kinds[piece.kind].moves += 1;
            }
        }
        Ok(())
    }

    fn conclude(&mut self) {
        self.done = true;
        let worth = |kind: &Kind| (UNIT + UNIT * kind.moves / kind.pieces.max(1)) as i32;
        let worth: Vec<i32> = self.kinds.iter().map(worth).collect();
        let wins = std::mem::take(&mut self.wins);
        let leads = || wins.iter().map(|(view, winner)| view.material(&worth, *winner));
        let ahead = leads().filter(|&lead| lead > 0).count();
        // Where random games are mostly drawn, playouts say little, so weaker evidence will do.
        let quarters_needed = if 2 * wins.len() < self.games as usize { 2 } else { 3 };
        let decides = ahead > 0 && 4 * ahead >= quarters_needed * wins.len();
        // A lead of one piece may only show who moved last.
        let one = worth.iter().copied().min().unwrap_or(0);
        let [won, lost] = [1, -1].map(|sign| leads().filter(|lead| sign * lead > one).count());
        let helps = 4 * won >= wins.len().max(1) && 2 * won >= 3 * lost;
        if self.pieces_move() && (decides || helps) {
            self.worth = worth;
        }
    }
}

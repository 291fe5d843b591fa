//! Random play by way of lists: the defaults for a game's hints, and the twins of faster ones.

use crate::moves::{endless_move, try_action};
use crate::{Checked, Context, Game, Payoff, Player, Rng, limits};

/// Working space for [`Game::playouts`], so that it allocates nothing.
pub struct Buffers<G: Game + ?Sized> {
    actions: Vec<G::Action>,
    here: G::State,
    next: G::State,
    /// The actions of the game in hand, for the trail of a fault.
    played: Vec<G::Action>,
}

impl<G: Game + ?Sized> Buffers<G> {
    /// Buffers for this game.
    pub fn new(game: &G) -> Self {
        Buffers { actions: Vec::new(), here: game.start(), next: game.start(), played: Vec::new() }
    }
}

/// The results of some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Games with a positive payoff.
    pub first_wins: u64,
    /// Games with a negative payoff.
    pub second_wins: u64,
    /// Games with a payoff of zero.
    pub draws: u64,
    /// Games stopped at [`limits::MOVES_PER_GAME`].
    pub unfinished: u64,
    /// Whole moves in all the games.
    pub moves: u64,
    /// The sum of the payoffs.
    pub payoff: i128,
}

impl Tally {
    /// How many games there were.
    pub fn games(&self) -> u64 {
        self.first_wins + self.second_wins + self.draws + self.unfinished
    }

    /// Counts one game, which is unfinished if it has no payoff.
    pub fn record(&mut self, payoff: Option<Payoff>, moves: u64) {
        match payoff {
            Some(1..) => self.first_wins += 1,
            Some(0) => self.draws += 1,
            Some(_) => self.second_wins += 1,
            None => self.unfinished += 1,
        }
        self.moves += moves;
        self.payoff += i128::from(payoff.unwrap_or(0));
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.first_wins += other.first_wins;
        self.second_wins += other.second_wins;
        self.draws += other.draws;
        self.unfinished += other.unfinished;
        self.moves += other.moves;
        self.payoff += other.payoff;
    }
}

/// [`Game::play_random`] by drawing candidates without replacement, which keeps it uniform.
pub fn play_random_by_list<G: Game + ?Sized>(
    game: &G,
    from: &G::State,
    to: &mut G::State,
    rng: &mut Rng,
    spare: &mut Vec<G::Action>,
    cx: &mut Context,
) -> Checked<Option<G::Action>> {
    spare.clear();
    game.actions(from, spare, cx)?;
    while !spare.is_empty() {
        let action = spare.swap_remove(rng.below(spare.len() as u64) as usize);
        if try_action(game, from, action, to, cx)? {
            return Ok(Some(action));
        }
    }
    Ok(None)
}

/// [`Game::playouts`] by one [`Game::play_random`] after another.
pub fn playouts_by_steps<G: Game + ?Sized>(
    game: &G,
    from: &G::State,
    games: u64,
    rng: &mut Rng,
    buffers: &mut Buffers<G>,
    cx: &mut Context,
) -> Checked<Tally> {
    tally_games(game, (from, games), rng, buffers, cx, |_, _| ())
}

/// [`Game::listed_playout`] by one [`Game::play_random`] after another.
pub fn listed_playout_by_steps<G: Game + ?Sized>(
    game: &G,
    from: &G::State,
    list: &mut Vec<(Player, G::Action)>,
    rng: &mut Rng,
    buffers: &mut Buffers<G>,
    cx: &mut Context,
) -> Checked<Tally> {
    let note = |state: &G::State, action| list.push((game.to_move(state), action));
    tally_games(game, (from, 1), rng, buffers, cx, note)
}

fn tally_games<G: Game + ?Sized>(
    game: &G,
    (from, games): (&G::State, u64),
    rng: &mut Rng,
    buffers: &mut Buffers<G>,
    cx: &mut Context,
    mut note: impl FnMut(&G::State, G::Action),
) -> Checked<Tally> {
    let (mut tally, mark) = (Tally::default(), cx.history().mark());
    for _ in 0..games {
        let result = playout(game, from, rng, buffers, cx, &mut note);
        cx.leave(mark);
        match result {
            Ok((payoff, moves)) => tally.record(payoff, moves),
            Err(proof) => return Err(cx.blame_all(proof, game, from, &buffers.played)),
        }
    }
    Ok(tally)
}

fn playout<G: Game + ?Sized>(
    game: &G,
    from: &G::State,
    rng: &mut Rng,
    buffers: &mut Buffers<G>,
    cx: &mut Context,
    note: &mut impl FnMut(&G::State, G::Action),
) -> Checked<(Option<Payoff>, u64)> {
    let Buffers { actions, here, next, played } = buffers;
    here.clone_from(from);
    played.clear();
    let (mut moves, mut steps) = (0, 0);
    loop {
        if let Some(payoff) = game.outcome(here, cx)? {
            return Ok((Some(payoff), moves));
        }
        let Some(action) = game.play_random(here, next, rng, actions, cx)? else {
            return Ok((Some(game.stuck(here, cx)?), moves));
        };
        if moves == limits::MOVES_PER_GAME as u64 {
            return Ok((None, moves));
        }
        played.push(action);
        note(here, action);
        (moves, steps) = if game.mid_move(next) { (moves, steps + 1) } else { (moves + 1, 0) };
        if steps == limits::STEPS_PER_MOVE {
            return Err(endless_move(game, here, action, cx));
        }
        std::mem::swap(here, next);
        cx.enter(game, here);
    }
}

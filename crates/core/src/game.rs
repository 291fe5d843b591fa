use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeInclusive;

use crate::{
    Buffers, Checked, Context, Description, Info, Player, Rng, Tally, View, ViewError, hash_of,
    listed_playout_by_steps, play_random_by_list, playouts_by_steps,
};

/// The result of a finished game, always for the first player, in the game's counted units.
pub type Payoff = i64;

/// No payoff lies beyond this, either way.
pub const MAX_PAYOFF: Payoff = i64::MAX / 2;

/// What [`Game::play`] found a candidate action to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Played {
    /// The target state now holds the position after the action.
    Legal,
    /// The action can't be played. The target state holds nothing of use.
    Illegal,
}

/// The rules of a two-player, zero-sum game of perfect information.
///
/// Five methods are required. The rest are hints and descriptions with harmless defaults.
///
/// A *move* is one or more *actions* by one player, such as the hops of a multiple jump. Depth,
/// perft, text and records count whole moves. A pass is a move like any other.
///
/// Methods that take a [`Context`] expect its history to end with the last position between
/// moves: see [`Context::enter`]. [`Line`](crate::Line) does this bookkeeping for you.
pub trait Game: Send + Sync {
    /// A position, including who moves. It is copied, never undone, so keep it flat. Its
    /// `Hash` must cover all of it, since proofs tell positions apart by 128 bits of that.
    type State: Clone + Eq + Hash + Debug + Send + Sync;
    /// One step of a move. It has a meaning only in the state that gave it.
    type Action: Copy + Eq + Hash + Debug + Send + Sync;

    /// The position before the first move.
    fn start(&self) -> Self::State;

    /// Whose turn it is. A player may move several times in a row.
    fn to_move(&self, state: &Self::State) -> Player;

    /// The payoff if the game is over.
    ///
    /// This may be `None` when the player to move merely has no legal move: callers find that
    /// out as they go through the actions, and then ask [`Game::stuck`].
    fn outcome(&self, state: &Self::State, cx: &mut Context) -> Checked<Option<Payoff>>;

    /// Appends the candidate actions in the game's own order, each once. They include every legal
    /// action; [`Game::play`] rejects the rest. Called only where [`Game::outcome`] is `None`.
    fn actions(
        &self,
        state: &Self::State,
        out: &mut Vec<Self::Action>,
        cx: &mut Context,
    ) -> Checked<()>;

    /// Writes the position after a candidate action of `from` over `to`.
    ///
    /// An action is legal only if it leads to a whole legal move, so a state in mid-move always
    /// has a legal action.
    fn play(
        &self,
        from: &Self::State,
        action: Self::Action,
        to: &mut Self::State,
        cx: &mut Context,
    ) -> Checked<Played>;

    /// The payoff when the player to move has no legal move. By default a draw.
    fn stuck(&self, _state: &Self::State, _cx: &mut Context) -> Checked<Payoff> {
        Ok(0)
    }

    /// Whether the player has begun a move and must go on with it.
    fn mid_move(&self, _state: &Self::State) -> bool {
        false
    }

    /// A hash of the whole state, for transposition tables.
    fn hash(&self, state: &Self::State) -> u64 {
        hash_of(state)
    }

    /// For rules on repeated positions: a hash of the state without its clocks. A game that
    /// gives one gives it for every state.
    fn repetition_key(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// For rules such as superko: a hash of the pieces alone, unrelated to the repetition key.
    /// A game that gives one gives it for every state.
    fn board_key(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// Bounds on the payoff. Tight ones let search stop sooner; wrong ones make it wrong.
    fn payoff_bounds(&self) -> RangeInclusive<Payoff> {
        -MAX_PAYOFF..=MAX_PAYOFF
    }

    /// A payoff in the units that players see: 7.5 for 15 halves.
    fn payoff_number(&self, payoff: Payoff) -> f64 {
        payoff as f64
    }

    /// A payoff as players write it.
    fn payoff_text(&self, payoff: Payoff) -> String {
        self.payoff_number(payoff).to_string()
    }

    /// The title, players, board and pieces.
    fn info(&self) -> Info {
        Info::default()
    }

    /// The text of a legal action, without spaces. A move's text is that of its actions, joined.
    fn action_text(
        &self,
        _state: &Self::State,
        action: Self::Action,
        _cx: &mut Context,
    ) -> Checked<String> {
        Ok(format!("{action:?}").replace(' ', ""))
    }

    /// The name that a drawing gives a position, if it has one. It may hold spaces.
    fn state_label(&self, _state: &Self::State) -> Option<&str> {
        None
    }

    /// The name that a drawing gives an action in place of its text. It may hold spaces.
    fn action_label(&self, _state: &Self::State, _action: Self::Action) -> Option<&str> {
        None
    }

    /// The rule behind a legal action, and its parameters.
    fn describe(
        &self,
        _state: &Self::State,
        _action: Self::Action,
        _cx: &mut Context,
    ) -> Checked<Description> {
        Ok(Description::new("move"))
    }

    /// What a player sees of a state.
    fn view(&self, state: &Self::State) -> View {
        View::new(self.to_move(state))
    }

    /// The state between moves that looks like `view`. Variables left out have their first values.
    #[allow(clippy::wrong_self_convention, reason = "it is the state that is made from a view")]
    fn from_view(&self, _view: &View) -> Result<Self::State, ViewError> {
        Err(ViewError::new("this game can't be set up from a position"))
    }

    /// Hint: how many values [`Game::action_index`] takes, or `None` if it means nothing.
    fn action_count(&self) -> Option<usize> {
        None
    }

    /// Hint: a number below [`Game::action_count`], for tables of statistics by action. Different
    /// actions of one state have different numbers.
    fn action_index(&self, _action: Self::Action) -> usize {
        0
    }

    /// Hint: how good a position between moves is for the player to move; larger is better. It is
    /// never compared with a payoff. A game that gives one gives it for every state.
    fn estimate(&self, _state: &Self::State, _cx: &mut Context) -> Checked<Option<i32>> {
        Ok(None)
    }

    /// Hint: search tries candidates of higher priority first.
    fn priority(
        &self,
        _state: &Self::State,
        _action: Self::Action,
        _cx: &mut Context,
    ) -> Checked<i32> {
        Ok(0)
    }

    /// Hint: whether search should follow this candidate past its depth limit, as with a capture.
    fn noisy(
        &self,
        _state: &Self::State,
        _action: Self::Action,
        _cx: &mut Context,
    ) -> Checked<bool> {
        Ok(false)
    }

    /// Hint: `false` promises that no candidate is [`Game::noisy`], which spares search the asking.
    fn has_noisy_moves(&self) -> bool {
        true
    }

    /// Hint: the worth of the mover's pieces less the opponent's, given that of each kind. A game
    /// may know this sooner than it can make a [`Game::view`].
    fn material(&self, state: &Self::State, worth: &[i32]) -> i32 {
        self.view(state).material(worth, self.to_move(state))
    }

    /// Hint: the number of legal whole moves, where the game knows it without listing them.
    /// Called only between moves, where [`Game::outcome`] is `None`.
    fn count_moves(&self, _state: &Self::State, _cx: &mut Context) -> Option<u64> {
        None
    }

    /// Hint: plays one legal action, each equally likely, or gives `None` if there is none.
    /// Called only where [`Game::outcome`] is `None`. `spare` is working space.
    fn play_random(
        &self,
        from: &Self::State,
        to: &mut Self::State,
        rng: &mut Rng,
        spare: &mut Vec<Self::Action>,
        cx: &mut Context,
    ) -> Checked<Option<Self::Action>> {
        play_random_by_list(self, from, to, rng, spare, cx)
    }

    /// Hint: plays `games` games to their end, each legal action equally likely. It leaves the
    /// history as it was, and adds the moves that led to a fault to the fault's trail.
    fn playouts(
        &self,
        from: &Self::State,
        games: u64,
        rng: &mut Rng,
        buffers: &mut Buffers<Self>,
        cx: &mut Context,
    ) -> Checked<Tally> {
        playouts_by_steps(self, from, games, rng, buffers, cx)
    }

    /// Hint: one game of [`Game::playouts`], which also appends its actions to `list`, each with
    /// its player. The list of a game of over 200,000 actions may stop short.
    ///
    /// A game that is still preparing for this on another thread gives `None` at once, and changes
    /// nothing. It must be ready in the end.
    fn listed_playout(
        &self,
        from: &Self::State,
        list: &mut Vec<(Player, Self::Action)>,
        rng: &mut Rng,
        buffers: &mut Buffers<Self>,
        cx: &mut Context,
    ) -> Checked<Option<Tally>> {
        listed_playout_by_steps(self, from, list, rng, buffers, cx).map(Some)
    }
}

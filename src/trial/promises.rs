//! The promises of the [`Game`] trait that are cheap to check. Search relies on each of them.

use std::collections::HashSet;

use crate::{Checked, Context, Fault, Game, Move, Payoff, Played, Rng, Tally};

/// What stands before the first colon must not vary, since it tells faults apart.
macro_rules! require {
    ($cx:ident, $condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($cx.fail(Fault::new(format!($($message)+))));
        }
    };
}

/// The list of candidates. It goes first, since a repeated one would seem to be a shared text.
pub(super) fn candidates<G: Game>(game: &G, state: &G::State, cx: &mut Context) -> Checked<()> {
    require!(cx, !game.mid_move(state), "`mid_move` is true between moves");
    if game.outcome(state, cx)?.is_some() {
        return Ok(());
    }
    let mut actions = Vec::new();
    game.actions(state, &mut actions, cx)?;
    let (mut seen, mut indexes) = (HashSet::with_capacity(actions.len()), HashSet::new());
    let (count, has_noisy_moves) = (game.action_count(), game.has_noisy_moves());
    for &action in &actions {
        // Rules that list one choice twice are better told of the text that the two moves share.
        if !seen.insert(action) {
            let in_a_file = game.describe(state, action, cx)?.place.is_some();
            let text = game.action_text(state, action, cx)?;
            require!(cx, in_a_file, "`actions` lists an action twice: `{text}`");
            continue;
        }
        if let Some(count) = count {
            let index = game.action_index(action);
            require!(cx, index < count, "`action_index` isn't below `action_count`: {index}");
            require!(cx, indexes.insert(index), "two actions share an `action_index`: {index}");
        }
        game.priority(state, action, cx)?;
        let noisy = game.noisy(state, action, cx)?;
        require!(cx, has_noisy_moves || !noisy, "an action is `noisy` without `has_noisy_moves`");
    }
    let listed = actions.len();
    game.actions(state, &mut actions, cx)?;
    require!(
        cx,
        actions.split_at_checked(listed).is_some_and(|(first, second)| first == second),
        "`actions` doesn't append the same list each time"
    );
    Ok(())
}

/// The payoff and the view of a position between moves.
pub(super) fn position<G: Game>(
    game: &G,
    state: &G::State,
    payoff: Option<Payoff>,
    reads_views: bool,
    cx: &mut Context,
) -> Checked<()> {
    let (bounds, view) = (game.payoff_bounds(), game.view(state));
    match payoff {
        Some(payoff) => require!(
            cx,
            bounds.contains(&payoff),
            "a payoff is outside `payoff_bounds`: {payoff} is not in {bounds:?}"
        ),
        None => _ = game.estimate(state, cx)?,
    }
    require!(
        cx,
        view.to_move == game.to_move(state),
        "`view` and `to_move` name different players"
    );
    require!(
        cx,
        view.ended.is_none() || view.ended == payoff,
        "`view` and `outcome` give different payoffs: {:?} and {payoff:?}",
        view.ended
    );
    if !reads_views {
        return Ok(());
    }
    let rebuilt = game.from_view(&view).map_err(|error| {
        cx.fail(Fault::new(format!("`from_view` refuses the game's own view: {error}")))
    })?;
    require!(
        cx,
        rebuilt == *state,
        "`from_view` of a state's `view` gives another state: {rebuilt:?}, not {state:?}"
    );
    let keys = |state| (game.hash(state), game.repetition_key(state), game.board_key(state));
    require!(cx, keys(&rebuilt) == keys(state), "equal states have different hashes or keys");
    Ok(())
}

/// The shortcuts that must agree with the legal moves.
pub(super) fn moves<G: Game>(
    game: &G,
    state: &G::State,
    moves: &[Move<G::Action>],
    rng: &mut Rng,
    cx: &mut Context,
) -> Checked<()> {
    if game.outcome(state, cx)?.is_some() {
        return Ok(());
    }
    let legal = moves.len() as u64;
    let counted = game.count_moves(state, cx).unwrap_or(legal);
    require!(cx, counted == legal, "`count_moves` is wrong: {counted}, but {legal} are legal");

    // The two targets differ, so that a `play` that only changes its target is found out.
    let (mut drawn, mut played) = (state.clone(), game.start());
    let Some(action) = game.play_random(state, &mut drawn, rng, &mut Vec::new(), cx)? else {
        require!(cx, moves.is_empty(), "`play_random` finds no action: {legal} moves are legal");
        return Ok(());
    };
    require!(
        cx,
        moves.iter().any(|legal| legal.actions[0] == action),
        "an action that begins no whole legal move is played: {action:?}"
    );
    require!(
        cx,
        game.play(state, action, &mut played, cx)? == Played::Legal && played == drawn,
        "one action gives two states: {action:?}; `play` and `play_random` must write all of `to`"
    );
    Ok(())
}

/// The results of `games` playouts.
pub(super) fn playouts<G: Game>(
    game: &G,
    games: u64,
    tally: &Tally,
    cx: &mut Context,
) -> Checked<()> {
    let played = tally.games();
    require!(
        cx,
        played == games,
        "`playouts` plays another number of games: {played}, not {games}"
    );
    let (bounds, ended) = (game.payoff_bounds(), i128::from(games - tally.unfinished));
    let sums = ended * i128::from(*bounds.start())..=ended * i128::from(*bounds.end());
    let sum = tally.payoff;
    require!(
        cx,
        sums.contains(&sum),
        "a payoff is outside `payoff_bounds`: playouts give {sum} in {ended} games"
    );
    Ok(())
}

//! An evaluator that is chosen as the program runs, and gives numbers of any scale.
//!
//! Search only compares and negates estimates. The bits of a float keep both, so they stand in for it.

use plyground_core::{Checked, Context, Fault, Game};

use crate::{Analysis, Evaluation, Method, Settings};

/// A function that says how good a position is for the player to move.
pub struct Opinion<G: Game>(Box<Function<G>>);

type Function<G> = dyn FnMut(&<G as Game>::State, &Context) -> Result<f32, Fault> + Send;

impl<G: Game> Opinion<G> {
    /// The opinion of this function, which never gives NaN.
    pub fn new(
        function: impl FnMut(&G::State, &Context) -> Result<f32, Fault> + Send + 'static,
    ) -> Self {
        Opinion(Box::new(function))
    }

    #[inline(never)]
    pub(crate) fn estimate(&mut self, state: &G::State, cx: &mut Context) -> Checked<i32> {
        let number = (self.0)(state, cx).map_err(|fault| cx.fail(fault))?;
        let size = number.abs().min(f32::MAX).to_bits() as i32;
        Ok(if number < 0.0 { -size } else { size })
    }
}

/// Fits settings to an opinion, or says why they have no use for one.
pub fn fit_to_opinion(settings: &mut Settings) -> Result<(), &'static str> {
    if !matches!(settings.method, Method::Auto | Method::Minimax | Method::AlphaBeta) {
        return Err("only `minimax`, `alphabeta` and `auto` use an evaluator");
    } else if settings.limits.playouts.is_some() {
        return Err("playouts use no evaluator; limit `depth`, `nodes` or `time`");
    } else if settings.traps {
        return Err("`traps` weighs the game's own estimates, so it takes no evaluator");
    }
    // Selection measures the gaps between estimates.
    (settings.selective, settings.threads) = (false, Some(1));
    Ok(())
}

/// Turns the estimates of a search with an opinion back into its numbers.
pub fn restore_opinions<A>(analysis: &mut Analysis<A>) {
    let ranked = analysis.moves.iter_mut().map(|ranked| &mut ranked.value);
    for value in ranked.chain([&mut analysis.value]) {
        if let Evaluation::Estimate(bits) = *value {
            let number = f32::from_bits(bits.unsigned_abs()).copysign(bits as f32);
            // By way of its digits, 0.1 stays 0.1.
            *value = Evaluation::Opinion(number.to_string().parse().unwrap_or(number.into()));
        }
    }
}
